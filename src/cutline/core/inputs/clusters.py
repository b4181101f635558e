"""Read `groups=`: which rows belong together. Only a number for each cluster is kept."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ..counts.clusters import renumbered
from ..types import Column, Ints, Mask
from .containers.categories import factorize, spelling
from .containers.columns import as_array, check_flat, is_missing


def _distinct(column: Column) -> tuple[Ints, list[Any]]:
    """As `factorize` does, by the frame's own library where that is many times as fast."""
    if nw.dependencies.is_pandas_series(column) and column.dtype != object:
        codes, values = column.factorize()
        return codes + 1, [None, *values.tolist()]
    return factorize("groups", column)


def _codes(column: Column) -> tuple[Ints, Mask | None]:
    if getattr(getattr(column, "dtype", None), "kind", "") in ("i", "u"):
        ids = as_array("groups", column, vectors=False)
        check_flat("groups", ids)
        if ids.dtype.kind in "iu" and len(ids):
            # Wide ids may wrap around in the subtraction, which keeps them distinct.
            return renumbered((ids - ids.min()).astype(f"u{ids.itemsize}", copy=False))[0], None
    codes, values = _distinct(column)
    # "A17" and "A17 " are one customer, as are 17 and 17.0.
    places: dict[Any, int] = {None: 0}
    names = (None if is_missing(value) else spelling(value) for value in values)
    codes = np.array([places.setdefault(name, len(places)) for name in names], np.intp)[codes]
    return codes, None if codes.all() else codes == 0


def read_clusters(column: Column) -> tuple[Ints, Mask | None]:
    """Each row's cluster, and the rows that have none.

    Clusters are numbered as they first appear, so that not even an id's rank is kept.
    """
    codes, absent = _codes(column)
    first = np.full(int(codes.max(initial=0)) + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    number = np.empty(len(first), np.int32)
    number[np.argsort(first)] = np.arange(len(first))
    return number[codes], absent
