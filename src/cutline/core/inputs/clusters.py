"""Read `groups=`: which rows belong together. Only a number for each cluster is kept."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ..counts.cluster_variance import renumbered
from ..types import Column, Ints, Mask
from .containers.categories import factorize, spelling
from .containers.columns import as_array, check_flat, is_missing

_POLARS_TEXT = ("String", "Categorical", "Enum")


def _of_integers(ids: Ints) -> Ints:
    # Wide ids may wrap around in the subtraction, which keeps them distinct.
    return renumbered((ids - ids.min()).view(f"u{ids.itemsize}"))[0] if len(ids) else ids


def _of_names(codes: Ints, names: list[Any]) -> tuple[Ints, Mask | None]:
    """From each row's place in `names`. "A17" and "A17 " are one customer."""
    spelt = [
        (name.strip() or None)
        if type(name) is str
        else None
        if is_missing(name)
        else spelling(name)
        for name in names
    ]
    if None not in (distinct := set(spelt)) and len(distinct) == len(spelt):
        return codes, None
    places: dict[Any, int] = {None: 0}
    codes = np.array([places.setdefault(name, len(places)) for name in spelt], np.intp)[codes]
    return codes, None if codes.all() else codes == 0


def _of_hashes(hashes: Ints, absent: Mask) -> tuple[Ints, Mask | None]:
    return _of_integers(hashes), absent if absent.any() else None


def _hashed(text: NDArray[np.str_]) -> Ints:
    """64 bits for each of numpy's strings, which are slow to sort or to turn into Python's."""
    letters = np.ascontiguousarray(text).view(np.uint32).reshape(len(text), text.itemsize // 4)
    factors = np.random.default_rng(0).integers(1 << 64, size=letters.shape[1], dtype=np.uint64)
    hashes: Ints = np.einsum("ij,j->i", letters, factors)
    return hashes


def _distinct(values: NDArray[Any]) -> tuple[Ints, list[Any]]:
    if (pandas := nw.dependencies.get_pandas()) is None:
        return factorize("groups", values)
    try:
        codes, names = pandas.factorize(values)
    except TypeError:
        raise TypeError("groups must hold one plain value a row, not lists.") from None
    return (codes + 1, [None, *names]) if (codes < 0).any() else (codes, names.tolist())


def _codes(column: Column) -> tuple[Ints, Mask | None]:
    """A frame's own library tells names apart several times as fast as a dict does."""
    if nw.dependencies.is_polars_series(column) and str(column.dtype).startswith(_POLARS_TEXT):
        text = column.cast(str).str.strip_chars().fill_null("")
        return _of_hashes(text.hash().to_numpy(), (text == "").to_numpy())
    if (
        nw.dependencies.is_pandas_series(column)
        and column.dtype.kind not in "iu"
        and column.dtype != object
    ):
        codes, distinct = column.factorize(use_na_sentinel=False)
        return _of_names(codes, distinct.tolist())
    array = as_array("groups", column, vectors=False)
    check_flat("groups", array)
    if array.dtype.kind in "iu":
        return _of_integers(array), None
    if array.dtype.kind in "fM":
        values, codes = np.unique(array, return_inverse=True)
        return _of_names(codes, list(values))
    if array.dtype.kind == "U":
        names = np.char.strip(array)
        return _of_hashes(_hashed(names), names == "")
    return _of_names(*_distinct(array))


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
