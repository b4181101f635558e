"""`Moves`: the rows, summed by their zone today and their zone under a proposal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..counts.counts import Sums, Tally
from ..decision import ZONES, Decision, Zone, sums_of_zones
from ..metrics.cells import SCALES
from ..metrics.formulas import Scope, Tree
from ..sample import Sample
from ..types import Floats, Ints

_NUDGE = 1e-7
_BETWEEN_ZONES = ~np.eye(len(ZONES), dtype=bool)


class Piece(NamedTuple):
    """Rows that share a zone today, and a segment if the proposal has cutoffs by segment."""

    today: Zone
    rows: Sample
    segment: str | None = None


class Members(NamedTuple):
    """The single rows of one cell of `Moves`, where they come in groups."""

    cell: tuple[int, int, int]
    groups: Ints
    weights: Floats
    amounts: Floats


def _columns(tally: Tally) -> tuple[Floats, Floats]:
    """Each row's weight, and its weight times its amount."""
    weights = np.ones(len(tally.scores)) if tally.weights is None else tally.weights
    return weights, np.zeros(len(weights)) if tally.amounts is None else tally.amounts


def _amount_products(rows: Sample, side: str, edges: Floats, ends: Ints) -> Floats:
    """In each of three ranges of scores, the sums of w * w * amount and of (w * amount) ** 2."""
    if rows.source.in_engine:
        from ..lazy.products import amount_products  # only engines' users pay for this import

        return amount_products(rows.source, side, rows.counts.rounded(edges))  # type: ignore[arg-type]
    weights, amounts = (np.split(column, ends) for column in _columns(rows.counts.tallies[side]))
    return np.array(
        [[a @ b for a, b in zip(own, amounts, strict=True)] for own in (weights, amounts)]
    )


@dataclass(frozen=True, eq=False)
class Moves:
    """Each array ends in the axes of a cell: its side, its zone today, and its proposed zone."""

    sample: Sample
    sides: list[str]
    rows: Floats
    sums: Floats
    """Of the weights, and of the amounts."""
    products: Floats
    """Of weight by weight, weight by amount, and amount by amount."""
    members: list[Members]

    @classmethod
    def of(cls, sample: Sample, pieces: Iterable[Piece], proposed: Decision) -> "Moves":
        sides, direction = list(sample.counts.tallies), sample.direction
        table = np.zeros((6, len(sides), len(ZONES), len(ZONES)))
        members: list[Members] = []
        ascending = np.arange(len(ZONES))[direction.order]
        for today, rows, segment in pieces:
            threshold, review = proposed.of_segment(segment, direction)
            edges = np.sort([threshold, threshold if review is None else review])
            found = rows.counts.sums_at(edges, ("rows", "squares", *rows.counts.quantities))
            for side, tally in rows.counts.tallies.items():
                own = table[:, sides.index(side), ZONES.index(today)]
                for place, quantity in enumerate(("rows", "weight", "amount", "squares")):
                    if (name := f"{side}_{quantity}") in found:
                        below = found[f"{name}_below"]
                        own[place, ascending] += np.diff(below, prepend=0, append=found[name])
                ends = found[f"{side}_rows_below"].astype(np.intp)
                if sample.payoffs.per_amount and side in rows.counts.sides:
                    own[4:, ascending] += _amount_products(rows, side, edges, ends)
                if tally.clusters is not None:
                    cells = ((sides.index(side), ZONES.index(today), zone) for zone in ascending)
                    columns = (np.split(c, ends) for c in (tally.clusters, *_columns(tally)))
                    members += map(Members, cells, *columns)
        return cls(sample, sides, table[0], table[1:3], table[3:], members)

    @property
    def moved(self) -> float:
        """How many rows with an outcome change zones."""
        return float(self.rows[:2, _BETWEEN_ZONES].sum())

    @property
    def is_still(self) -> bool:
        return not self.rows[:, _BETWEEN_ZONES].any()

    @property
    def has_reviews(self) -> bool:
        middle = ZONES.index("reviewed")
        return bool(self.rows[:, middle].any() or self.rows[:, :, middle].any())

    def _scope(self, by_zone: Floats) -> Scope:
        """`by_zone` has the axes of `sums`, less one of the zones, and then the nudges."""
        totals: dict[Zone, Sums] = {
            zone: {
                f"{side}_{quantity}": by_zone[q, s, z]
                for q, quantity in enumerate(("weight", "amount"))
                for s, side in enumerate(self.sides)
            }
            for z, zone in enumerate(ZONES)
        }
        sample = self.sample
        sums = sums_of_zones(sample.direction, totals)
        if sample.target_rate:  # the scales depend on the rows too
            scales = Scope(SCALES, sums | {"target_rate": sample.target_rate})
            sample = replace(sample, scales={name: scales[name] for name in SCALES})
        return sample.scope(sums, reviewing=True)

    def measured(self, metrics: Mapping[str, Tree]) -> dict[str, tuple[float, float, Floats]]:
        """Each metric today, as proposed, and how their difference moves with each of `sums`."""
        totals = np.abs(self.sums).sum(axis=(2, 3), keepdims=True)
        steps = np.broadcast_to(_NUDGE * np.where(totals > 0, totals, 1), self.sums.shape).ravel()
        nudges = np.column_stack([np.zeros(len(steps)), np.diag(steps)])
        nudged = self.sums[..., None] + nudges.reshape(*self.sums.shape, -1)
        today, proposed = (self._scope(nudged.sum(axis=axis)) for axis in (3, 2))
        found = {}
        for name, tree in metrics.items():
            before, after = (np.broadcast_to(s[tree], len(steps) + 1) for s in (today, proposed))
            change = after - before
            slopes = np.nan_to_num((change[1:] - change[0]) / steps).reshape(self.sums.shape)
            found[name] = float(before[0]), float(after[0]), slopes
        return found
