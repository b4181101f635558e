"""The sums of squares that the variance of an amount of money needs."""

import narwhals.stable.v2 as nw
import numpy as np

from ..types import Floats
from .engine import ONE_AT_A_TIME, collect
from .frames import LazySource
from .selection import NEGATIVE, POSITIVE


def amount_products(source: LazySource, side: str, edges: Floats) -> Floats:
    """One class's sums of w * w * amount and (w * amount) ** 2: below, between and above edges."""
    columns = source.selection.columns
    weight = nw.col("sample_weight") if "sample_weight" in columns else 1.0
    amount = nw.col("amount") * weight
    low, high = (nw.col("score") < float(edge) for edge in edges)
    sums = [
        nw.when(inside).then(product).otherwise(0.0).sum()
        for product in (amount * weight, amount * amount)
        for inside in (low, high & ~low, ~high)
    ]
    with ONE_AT_A_TIME:
        rows = source.selection.frame()
        rows = rows.filter(nw.col("outcome") == (POSITIVE if side == "pos" else NEGATIVE))
        found = collect(rows.select(**{f"sum_{place}": own for place, own in enumerate(sums)}))
    return np.array([value or 0.0 for value in found.row(0)], np.float64).reshape(2, 3)
