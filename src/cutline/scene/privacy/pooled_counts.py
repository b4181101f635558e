"""`PooledCounts`: counts with one entry for each cell, which any algorithm of the core can read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.counts.counts import Counts, Quantity, Tally
from ...core.counts.design import Design
from ...core.counts.ranks import Ranks
from ...core.inputs.source import Frequencies
from ...core.sample import Sample
from ...core.types import Floats
from .table import ratio, significant

_SCORE_DIGITS = 9


def centres(blind: Counts, positions: Floats) -> Floats:
    """A score for each cell: the mean of its rows, each counted once, short of the last digits."""
    bounds = np.concatenate([[-np.inf], positions, [np.inf]])
    sums = blind.sums_at(bounds, ["rows", "score"])
    rows, total = (
        np.diff(sum(sums[f"{side}_{name}_below"] for side in blind.tallies))
        for name in ("rows", "score")
    )
    mean = np.array([significant(each, _SCORE_DIGITS) for each in ratio(total, rows).tolist()])
    below, above = blind.gaps(bounds)
    # A cell of equal scores keeps that very score. An empty one, which only a series on other
    # rows can fill, takes its lower end.
    inside = np.where(rows > 0, np.minimum(np.maximum(mean, above[:-1]), below[1:]), bounds[:-1])
    found: Floats = inside.astype(blind.precision)
    return found


class PooledCounts(Counts):
    def __init__(self, tallies: Sequence[Tally], positions: Floats, design: Design | None):
        super().__init__(*tallies, given_design=design)
        self.positions = positions

    def thresholds_for(self, cuts: Any) -> Floats:
        """The positions that split the entries as `cuts` do."""
        _, above = self.gaps(np.atleast_1d(np.asarray(cuts, np.float64)))
        cell = self.rounded(self.positions).searchsorted(above, "right")
        found: Floats = self.positions.take(cell - 1, mode="clip")
        return found


def pooled_sample(
    live: Sample,
    sums: Floats,
    summed: Sequence[Quantity],
    scores: Floats,
    positions: Floats,
    design: Design | None = None,
) -> Sample:
    """`live` with these sums, by quantity, side and cell, and nothing else of its rows."""

    def tally(side: int) -> Tally:
        used = sums[0, side] > 0
        own = dict(zip(summed, sums[:, side, used], strict=True))
        rows = own["rows"]
        # Amounts that nothing shown depends on are left at zero.
        amounts = own.get("amount", 0 * rows) if live.counts.has_amounts else None
        return Tally(scores[used], own.get("weight", rows), amounts, rows, own.get("squares", rows))

    counts = PooledCounts(
        [tally(side) for side in range(len(live.counts.tallies))], positions, design
    )
    source = Frequencies(counts, live.source.classes, live.source.read_as)
    return replace(live, source=source, ranks=Ranks(counts, live.direction))
