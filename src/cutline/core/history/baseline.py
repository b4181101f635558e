"""The periods that the others are judged against."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..counts.counts import Counts, Tally
from ..inputs.containers.categories import spelling
from ..inputs.source import Frequencies
from ..inputs.time.dates import UNITS, Dated, Every, period_number, read_date
from ..inputs.time.periods import Timeline
from ..sample import Sample


class Span(NamedTuple):
    """Two places on the time axis, and all between them."""

    first: int
    last: int

    def holds(self, place: int) -> bool:
        return self.first <= place <= self.last


def _number(dated: Dated, every: Every) -> int:
    return int(period_number(dated.start.year, dated.start.month, dated.start.day, every))


def _places(value: Any, timeline: Timeline) -> list[int]:
    """A period by its name or by a day in it, or those that start in a longer one, such as 2023."""
    names = [str(name) for name in timeline.names]
    found = [place for place, name in enumerate(names) if name == str(spelling(value))]
    if not found and timeline.every and (dated := read_date(spelling(value))):
        unit = max(dated.unit, timeline.every, key=UNITS.index)
        numbers = [own and _number(own, unit) for own in map(read_date, names)]
        found = [place for place, number in enumerate(numbers) if number == _number(dated, unit)]
    if not found:
        raise ValueError(
            f"baseline has {value!r}, which is none of the periods. They run from {names[0]!r} to "
            f"{names[-1]!r}."
        )
    return found


def read_baseline(given: Any, timeline: Timeline, with_rows: Collection[int]) -> Span:
    ends = list(given) if np.ndim(given) else [given, given]
    if len(ends) != 2:
        raise ValueError(
            f"baseline takes one period, or (first, last), but has {len(ends)} values."
        )
    span = Span(_places(ends[0], timeline)[0], _places(ends[1], timeline)[-1])
    if span.first > span.last:
        raise ValueError(f"baseline is (first, last), but {ends[0]!r} comes after {ends[1]!r}.")
    if not any(map(span.holds, with_rows)):
        raise ValueError(f"baseline {given!r} has no rows. Choose periods that have some.")
    return span


def pooled_scores(parts: list[Sample]) -> Sample:
    """All their scores as one class, which is enough to find their deciles."""
    tallies = [tally for part in parts for tally in part.counts.volumes.values()]
    scores = np.concatenate([tally.scores for tally in tallies])
    if all(tally.weights is None for tally in tallies):
        pooled = Tally(np.sort(scores))
    else:
        order = scores.argsort()
        each = [np.ones(len(t.scores)) if t.weights is None else t.weights for t in tallies]
        pooled = Tally(scores[order], np.concatenate(each)[order])
    nobody = replace(
        pooled, scores=scores[:0], weights=None if pooled.weights is None else np.zeros(0)
    )
    return Sample.of(Frequencies(Counts(nobody, pooled)), parts[0].direction, parts[0].scoring)
