"""A sample's figures period by period."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np

from ..counts.counts import Quantity
from ..counts.design import Share
from ..inputs.segments import MISSING_SEGMENT
from ..inputs.source import Frequencies, Source
from ..inputs.time.dates import Every
from ..inputs.time.periods import check_every, split_rows
from ..metrics.rate_intervals import interval_definitions, interval_values
from ..ranking.bands import band_edges
from ..ranking.intervals import AucAsShare
from ..ranking.normal import z_for
from ..ranking.sizes import independent_pairs
from ..ranking.stability import Volumes, index_parts
from ..ranking.summaries import headline
from ..sample import Sample
from ..table import Table
from ..types import Column, Floats, Ints
from .baseline import Span, pooled_scores, read_baseline
from .departures import Departure, PeriodCounts, effective_counts

FALSE_ALARMS = 0.05
"""The chance that any period at all is marked when nothing has changed."""
RATES = ("approval_rate", "bad_rate", "precision", "recall", "base_rate")
"""Those that the table gives with an interval."""

Measure: TypeAlias = Literal["psi", "base_rate", "gini"]
"""What is watched: the scores, the base rate and the ranking. No cutoff moves them."""

_Z = z_for(0.95)
_Z_OF_A_MARK = 3.0
"""About how far a period must stray, once the false alarms are shared out."""
_BANDS = 10
_PSI_LIMITS = (0.025, 0.05, 0.1)
"""Up to the customary one."""
_USUAL_STEPS = 3
_FIGURES = ("auc", "auc_low", "auc_high", "gini", "gini_low", "gini_high", "ks")


@dataclass(frozen=True, eq=False)
class History:
    """A sample in periods. Each array has one entry for each of `parts`."""

    whole: Sample
    names: list[Any]
    """Every period from the first to the last, whether or not it has rows."""
    every: Every | None
    parts: Mapping[int, Sample]
    """The rows as observed, by their period's place. Those with no period come after the last."""
    given_baseline: Span | None = None

    @classmethod
    def of(
        cls,
        sample: Sample,
        period: Column,
        every: Any = None,
        data: Any = None,
        baseline: Any = None,
    ) -> "History":
        whole, source, every = sample.with_base_rate(None), sample.source, check_every(every)
        sources: Mapping[int, Source]
        if source.rows:
            timeline, sources = split_rows(source.rows, period, every, data)
        elif isinstance(source, Frequencies) and source.lines:
            timeline, lines = split_rows(source.lines, period, every, data)
            sources = {place: Frequencies.of(own) for place, own in lines.items()}
        elif source.in_engine:
            from ..lazy.periods import split_frame  # only engines' users pay for this import

            timeline, sources = split_frame(source, period, every, data)  # type: ignore[arg-type]
        else:
            raise ValueError("period needs rows, and this has only their totals by score.")
        parts = whole.parts(sources)
        given = None if baseline is None else read_baseline(baseline, timeline, parts)
        return cls(whole, timeline.names, timeline.every, parts, given)

    def facing(self, sample: Sample) -> "History":
        """In the direction of `sample`, which has the same rows."""
        if sample.direction == self.whole.direction:
            return self
        parts = {at: part.with_direction(sample.direction) for at, part in self.parts.items()}
        return replace(self, whole=self.whole.with_direction(sample.direction), parts=parts)

    def name_at(self, place: int) -> Any:
        return self.names[place] if place < len(self.names) else MISSING_SEGMENT

    @cached_property
    def places(self) -> Ints:
        return np.array(list(self.parts))

    def _within(self, span: Span) -> Ints:
        return np.flatnonzero((self.places >= span.first) & (self.places <= span.last))

    def _by_decile(self, reference: Sample) -> Floats:
        """Each part's `Volumes` in the deciles of `reference`."""
        edges = band_edges(reference, _BANDS)
        return np.array([Volumes.of(part, edges) for part in self.parts.values()])

    @cached_property
    def _in_whole_deciles(self) -> Floats:
        return self._by_decile(self.whole)

    @cached_property
    def _in_baseline_deciles(self) -> Floats:
        parts = list(self.parts.values())
        own = [parts[at] for at in self._within(self.baseline)]
        if len(own) == len(parts):
            return self._in_whole_deciles
        return self._by_decile(pooled_scores(own))

    def volumes(self, periods: Ints) -> Volumes:
        """Of some of `parts` together, in the baseline's deciles."""
        return Volumes(*self._in_baseline_deciles[periods].sum(axis=0))

    @cached_property
    def baseline_volumes(self) -> Volumes:
        return self.volumes(self._within(self.baseline))

    @cached_property
    def psi(self) -> Floats:
        """Against the baseline."""
        each = (Volumes(*own) for own in self._in_baseline_deciles)
        return np.array([index_parts(self.baseline_volumes, own).sum() for own in each])

    @cached_property
    def psi_limit(self) -> float:
        """The least PSI that is reported: well over the usual step between periods.

        Large periods nearly always differ by more than chance, and marks on most tell nothing.
        """
        dated = [Volumes(*own) for own in self._in_whole_deciles[self.places < len(self.names)]]
        steps = [index_parts(*pair).sum() for pair in pairwise(dated)]
        # One or two steps may be the very change that is looked for.
        wanted = _USUAL_STEPS * np.median(steps) if len(steps) > 2 else 0
        return next((limit for limit in _PSI_LIMITS if limit >= wanted), _PSI_LIMITS[-1])

    def _pairs(self) -> Floats:
        """Each period's AUC, as so many independent pairs ranked rightly and wrongly."""
        pairs, whole = np.zeros((len(self.parts), 2)), AucAsShare.of(self.whole, None)
        for row, part in zip(pairs, self.parts.values(), strict=True):
            if (own := AucAsShare.of(part, None)).size > 0:
                # A variance that is small by luck must not count as evidence.
                share = independent_pairs(part.counts) / independent_pairs(self.whole.counts)
                row[:] = min(own.size, share * whole.size) * np.array([own.auc, 1 - own.auc])
                row /= part.ranks.effect.at(_Z_OF_A_MARK)
        return pairs

    def _watched(self, counts: Floats, overlap: float) -> PeriodCounts:
        is_period = (self.places < len(self.names))[:, None]
        return PeriodCounts(counts * is_period, FALSE_ALARMS / 3, max(overlap, 1.0))

    def _of_shares(self, weights: Floats, squares: Floats, share: Share) -> PeriodCounts:
        samples = (self.whole, *self.parts.values())
        whole, *own = (sample.design.largest(share, z=_Z_OF_A_MARK) for sample in samples)
        counts = effective_counts(weights, squares) / np.array(own)[:, None]
        return self._watched(counts, whole / float(np.mean(own)))

    def _scores_moved_far(self, first: Ints, second: Ints) -> bool:
        sides = (Volumes(*self._in_whole_deciles[own].sum(axis=0)) for own in (first, second))
        return bool(index_parts(*sides).sum() > self.psi_limit)

    @cached_property
    def watched(self) -> dict[Measure, PeriodCounts]:
        parts = self.parts.values()
        summed: tuple[Quantity, ...] = ("weight", "squares")
        tallies = [part.counts.sides.values() for part in parts]
        classes = np.array([[[t.total(q) for t in both] for both in tallies] for q in summed])
        classes *= np.isfinite([[part.base_rate] for part in parts])
        weights, squares = self._in_whole_deciles.swapaxes(0, 1)
        whole, *own = (float(s.ranks.effect.at(_Z_OF_A_MARK)) for s in (self.whole, *parts))
        scores = self._of_shares(weights, squares, "all")
        return {
            "psi": replace(scores, matters=self._scores_moved_far),
            "base_rate": self._of_shares(classes[0], classes[1], "classes"),
            "gini": self._watched(self._pairs(), whole / float(np.mean(own))),
        }

    @cached_property
    def departures(self) -> dict[Measure, list[Departure]]:
        """The figure with the clearest change is dated first, and the others may take its dates."""
        baseline = self._within(self.given_baseline) if self.given_baseline else None
        found: dict[Measure, list[Departure]] = {measure: [] for measure in self.watched}
        dates: set[int] = set()
        for measure in sorted(found, key=lambda each: -self.watched[each].strength):
            found[measure] = self.watched[measure].departures(baseline, dates)
            dates |= {int(own.periods[0]) for own in found[measure] if own.kind == "step"}
        return found

    def is_running(self, measure: Measure, departure: Departure) -> bool:
        """Whether it reaches the latest period that can tell."""
        return bool(departure.periods[-1] == self.watched[measure].periods[-1])

    @cached_property
    def baseline(self) -> Span:
        """The given one, or else the periods before the first change that lasted, or may yet."""
        starts = [
            int(self.places[own.periods[0]])
            for measure, found in self.departures.items()
            for own in found
            if own.kind != "odd" or self.is_running(measure, own)
        ]
        return self.given_baseline or Span(0, min(starts, default=len(self.names)) - 1)

    @property
    def baseline_has_outcomes(self) -> bool:
        both = self.watched["base_rate"], self.watched["gini"]
        return any(own.counts[self._within(self.baseline)].any() for own in both)

    def marks(self) -> list[dict[str, str]]:
        """For each of `parts`, what it departs in, and by which kind of change."""
        marks: list[dict[str, str]] = [{} for _ in self.parts]
        for measure, found in self.departures.items():
            for departure in found:
                for at in departure.periods:
                    marks[at][measure] = departure.kind
        return marks


def period_table(history: History, sample: Sample, threshold: float) -> Table:
    quantities: tuple[Quantity, ...] = (*sample.counts.quantities, "squares")
    parts = list(history.parts.values())
    sums = [part.sums_at(threshold, None, quantities) for part in parts]
    each = [own | interval_values(part.counts, _Z) for own, part in zip(sums, parts, strict=True)]
    scope = sample.scope(
        {name: np.array([own[name] for own in each]) for name in each[0]},
        interval_definitions(sample.shape, part=True),
    )
    rates = ["flagged", "flag_rate"]
    rates += [rate + end for rate in RATES for end in ("", "_low", "_high")]
    rates += ["amount_recall"] * sample.counts.has_amounts
    figures = list(map(headline, parts))
    places = list(history.parts)
    count = max(len(history.names), places[-1] + 1)

    def with_gaps(values: Any, empty: Any = np.nan) -> list[Any]:
        by_place = dict(zip(places, values, strict=True))
        return [by_place.get(place, empty) for place in range(count)]

    columns = {
        "period": [str(history.name_at(place)) for place in range(count)],
        "rows": with_gaps([part.rows + part.unlabelled for part in parts], 0),
    }
    if sample.unlabelled:
        columns["unlabelled"] = with_gaps([part.unlabelled for part in parts], 0)
    columns |= {name: with_gaps(scope[name]) for name in rates}
    if sample.payoffs.given:
        columns["profit"] = with_gaps(scope["profit"])
    columns |= {name: with_gaps([own[name] for own in figures]) for name in _FIGURES}
    marks = with_gaps(history.marks(), {})
    columns |= {
        "psi": with_gaps(history.psi),
        "baseline": [history.baseline.holds(place) for place in range(count)],
        "marked": list(map(bool, marks)),
        "departs_in": [", ".join(own) for own in marks],
        "change": [", ".join(own.values()) for own in marks],
    }
    return Table(columns)
