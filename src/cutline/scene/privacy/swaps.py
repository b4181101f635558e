"""The rows that only one of two models flags: how many is no secret, and their outcomes are."""

import numpy as np

from ...core.ranking.comparison import swapped_weights
from ...core.sample import Sample
from ...core.types import Floats, Mask
from .estimates import KNOTS, NOISE, Floor
from .table import ratio

_NEAR = 0.08
"""As a share of all rows: how far from the cutoff the swapped ones usually lie."""


def _rate_near(pooled: Sample, thresholds: Floats) -> Floats:
    sums = pooled.counts.sums_at(thresholds, ["rows"])
    positives, rows = sums["pos_rows_below"], sums["pos_rows_below"] + sums["neg_rows_below"]
    low, high = ((rows + way * _NEAR * pooled.rows).clip(0, pooled.rows) for way in (-1, 1))
    return ratio(np.interp(high, rows, positives) - np.interp(low, rows, positives), high - low)


def estimated_swaps(
    live: tuple[Sample, Sample],
    pooled: Sample,
    cuts: tuple[Floats, Floats],
    is_exact: Mask,
    floor: Floor,
    rng: np.random.Generator,
) -> list[Floats]:
    """`SWAP_SUMS`, from a few noisy rates of sets that are not small."""
    usual, found = _rate_near(pooled, cuts[0]), []
    totals = pooled.counts.totals(["weight", "rows"])
    for only in swapped_weights(*live, *cuts):
        rows, rate = only["rows"], usual
        if len(large := np.flatnonzero(rows >= floor.rows)):
            at = large[:: -(-len(large) // KNOTS)]
            seen = only["pos_rows"][at] + rng.normal(0, NOISE * floor.unit, len(at))
            departures = (seen - rows[at] * usual[at]) / (rows[at] + floor.rows)
            rate = (usual + np.interp(np.arange(len(rows)), at, departures)).clip(0, 1)
        positives = np.where(is_exact, only["pos_rows"], np.rint(rows * rate * 4) / 4)
        for side, own in (("pos", positives), ("neg", rows - positives)):
            weight = own * ratio(totals[f"{side}_weight"], totals[f"{side}_rows"])
            found.append(np.where(np.isnan(only["pos_swapped"]), np.nan, weight))
    return found
