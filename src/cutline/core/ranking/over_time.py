"""A sample's figures period by period."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..counts.counts import Quantity
from ..counts.design import Share
from ..inputs.segments import MISSING_SEGMENT
from ..inputs.source import Frequencies, Source
from ..inputs.time.dates import Every
from ..inputs.time.periods import check_every, split_rows
from ..metrics.rate_intervals import interval_definitions, interval_values
from ..sample import Sample
from ..table import Table
from ..types import Column, Floats, Mask
from .bands import band_edges
from .departures import departing, effective_counts
from .intervals import AucAsShare
from .normal import z_for
from .sizes import independent_pairs
from .stability import Volumes, index_parts
from .summaries import headline

FALSE_ALARMS = 0.05
"""The chance that any period at all is marked when nothing has changed."""
CHARTED_RATES = ("approval_rate", "bad_rate", "base_rate")

_Z = z_for(0.95)
_Z_OF_A_MARK = 3.0
"""About how far a period must stray, once the false alarms are shared out."""
_BANDS = 10
_PSI_LIMITS = (0.025, 0.05, 0.1)
"""Up to the customary one. Two halves that are 0.1 apart are each 0.025 from the whole."""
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

    @classmethod
    def of(cls, sample: Sample, period: Column, every: Any = None, data: Any = None) -> "History":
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
        parts = {place: whole.part(own) for place, own in sources.items()}
        return cls(whole, timeline.names, timeline.every, parts)

    def facing(self, sample: Sample) -> "History":
        """In the direction of `sample`, which has the same rows."""
        if sample.direction == self.whole.direction:
            return self
        parts = {at: part.with_direction(sample.direction) for at, part in self.parts.items()}
        return replace(self, whole=self.whole.with_direction(sample.direction), parts=parts)

    def name_at(self, place: int) -> Any:
        return self.names[place] if place < len(self.names) else MISSING_SEGMENT

    @cached_property
    def _volumes(self) -> list[Volumes]:
        """The whole sample's by decile, and then each period's."""
        edges = band_edges(self.whole, _BANDS)
        return [Volumes.of(sample, edges) for sample in (self.whole, *self.parts.values())]

    @cached_property
    def psi(self) -> Floats:
        whole, *parts = self._volumes
        return np.array([index_parts(whole, part).sum() for part in parts])

    @cached_property
    def psi_limit(self) -> float:
        """The PSI that a marked period must exceed: well over the usual step between periods.

        Large periods nearly always differ by more than chance, and marks on most tell nothing.
        """
        volumes = zip(self.parts, self._volumes[1:], strict=True)
        dated = [own for place, own in volumes if place < len(self.names)]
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

    def _effects(self, share: Share) -> Floats:
        """Each period's own. A cluster that spans periods only makes them more alike."""
        designs = (part.design for part in self.parts.values())
        return np.array([[design.largest(share, z=_Z_OF_A_MARK)] for design in designs])

    @cached_property
    def marks(self) -> dict[str, Mask]:
        """The periods whose scores, base rate or Gini depart from the rest. No cutoff matters."""
        tallies = [part.counts.sides.values() for part in self.parts.values()]
        summed: tuple[Quantity, ...] = ("weight", "squares")
        classes = np.array([[[t.total(q) for t in both] for both in tallies] for q in summed])
        volumes = np.array(self._volumes[1:]).swapaxes(0, 1)
        tables = {
            "psi": effective_counts(*volumes) / self._effects("all"),
            "base_rate": effective_counts(*classes) / self._effects("classes"),
            "gini": self._pairs(),
        }
        is_period = (np.array(list(self.parts)) < len(self.names))[:, None]
        marks = {
            name: departing(counts * is_period, FALSE_ALARMS / len(tables))
            for name, counts in tables.items()
        }
        return marks | {"psi": marks["psi"] & (self.psi > self.psi_limit)}

    def departures(self) -> list[list[str]]:
        """For each of `parts`, the names of its marks."""
        places = range(len(self.parts))
        return [[name for name, marked in self.marks.items() if marked[at]] for at in places]


def period_table(sample: Sample, period: Column, threshold: float, every: Any, data: Any) -> Table:
    history = History.of(sample, period, every, data)
    quantities: tuple[Quantity, ...] = (*sample.counts.quantities, "squares")
    parts = list(history.parts.values())
    sums = [part.sums_at(threshold, None, quantities) for part in parts]
    each = [own | interval_values(part.counts, _Z) for own, part in zip(sums, parts, strict=True)]
    scope = sample.scope(
        {name: np.array([own[name] for own in each]) for name in each[0]},
        interval_definitions(sample.shape, part=True),
    )
    rates = ["flag_rate"]
    rates += [rate + end for rate in CHARTED_RATES for end in ("", "_low", "_high")]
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
    departures = with_gaps(map(", ".join, history.departures()), "")
    columns |= {"psi": with_gaps(history.psi), "marked": list(map(bool, departures))}
    return Table(columns | {"departs_in": departures})
