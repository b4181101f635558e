"""`PooledCounts`: counts with one entry for each cell, which any algorithm of the core can read."""

from collections.abc import Mapping, Sequence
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
        np.diff(sum(sums[f"{side}_{name}_below"] for side in blind.disjoint))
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
    def __init__(
        self,
        tallies: Mapping[str, Tally],
        positions: Floats,
        design: Design | None,
        estimated: bool,
    ):
        super().__init__(**tallies, estimated=estimated, given_design=design)
        self.positions = positions

    def thresholds_for(self, cuts: Any) -> Floats:
        """The positions that split the entries as `cuts` do."""
        _, above = self.gaps(np.atleast_1d(np.asarray(cuts, np.float64)))
        cell = self.rounded(self.positions).searchsorted(above, "right")
        found: Floats = self.positions.take(cell - 1, mode="clip")
        return found


def _overlapping(live: Counts, sums: Floats, positions: Floats) -> dict[str, Floats]:
    """The sums of the tallies that repeat other tallies' rows, from the pooled ones."""
    found: dict[str, Floats] = {}
    if (labelled := live.tallies.get("labelled")) is not None:
        both = found["labelled"] = sums[:, 0] + sums[:, 1]
        if live.estimated:  # back to the rows' own weights, taken as alike
            weight = significant(labelled.total() / max(labelled.total("rows"), 1), 2)
            both[3:] *= ratio(weight * both[0], both[1])
            both[1:3] = both[0] * [[weight], [weight**2]]
    if (unknown := live.unknown) is not None:
        edges = unknown.scores.searchsorted(live.rounded(positions))
        rows = np.diff(unknown.before(np.concatenate([[0], edges, [len(unknown.scores)]]), "rows"))
        found["unknown"] = sums[:, 2] * ratio(rows, sums[0, 2])
        found["unknown"][0] = rows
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

    def tally(side: str, cells: Floats) -> Tally:
        used = cells[0] > 0
        own = dict(zip(summed, cells[:, used], strict=True))
        if not (live.counts.weighted if side in live.counts.sides else live.counts.has_own_weights):
            own = {name: own[name] for name in own if name not in ("weight", "squares")}
        rows = own["rows"]
        # Amounts that nothing shown depends on are left at zero.
        amounts = own.get("amount", 0 * rows) if live.counts.has_amounts else None
        return Tally(scores[used], own.get("weight", rows), amounts, rows, own.get("squares", rows))

    by_side = dict(zip(live.counts.disjoint, sums.swapaxes(0, 1), strict=False))
    by_side |= _overlapping(live.counts, sums, positions)
    tallies = {side: tally(side, cells) for side, cells in by_side.items()}
    counts = PooledCounts(tallies, positions, design, live.counts.estimated)
    source = Frequencies(counts, live.source.classes, live.source.read_as)
    return replace(live, source=source, ranks=Ranks(counts, live.direction))
