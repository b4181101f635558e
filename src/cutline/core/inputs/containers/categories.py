"""Columns of names: their distinct values, the order declared for them, and their spellings."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ...types import Column, Ints
from .columns import as_array, check_flat
from .lookup import is_frame, names_in

_FEW_CATEGORIES = 8
_EDGE = r"-?(?:inf|\d+(?:\.\d+)?(?:e[-+]?\d+)?)"
_BAND = re.compile(rf"[(\[]({_EDGE}), ({_EDGE})[)\]]")


def folded(text: str) -> str:
    """The same for spellings that differ only in case, outer spaces or Unicode form."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def spelling(value: Any) -> Any:
    if isinstance(value, bytes):
        value = value.decode()
    if isinstance(value, str):
        return value.strip()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def commonest_spellings(keys: Sequence[Any], values: Sequence[Any], rows: Any) -> dict[Any, Any]:
    ranked = sorted(zip(keys, values, rows, strict=True), key=lambda e: (e[2], str(e[1])))
    return {key: spelling(value) for key, value, count in ranked if count}


def _only_column(column: Column) -> Column:
    if is_frame(column) and len(names := names_in(column)) == 1:
        return column[names[0]]
    return column


def _pandas_array(column: Column) -> Any:
    return getattr(column, "array", column)


def band_ends(name: str) -> tuple[float, float] | None:
    """The two edges of a band that is named as `cut` names it, such as "(2, 10]"."""
    band = _BAND.fullmatch(name)
    return (float(band[1]), float(band[2])) if band else None


def _bands_in_order(names: list[str]) -> list[str] | None:
    """Polars' `qcut` gives no order but the one that its names, such as "(2, 10]", spell out."""
    starts = {name: ends[0] for name in names if (ends := band_ends(name))}
    distinct = len(set(starts.values())) == len(names) > 0
    return sorted(starts, key=starts.__getitem__) if distinct else None


def declared_order(column: Column, *, ranked: bool = False) -> list[Any] | None:
    """The categories in the order that the column's type declares, unused ones included.

    pandas lists its categories in an order even where they have no rank; `ranked` leaves those out.
    """
    if isinstance(column, np.ndarray | list):
        return None
    column = _only_column(column)
    dtype: Any = getattr(column, "dtype", None)
    if nw.dependencies.is_polars_series(column):
        kind = type(dtype).__name__
        if kind == "Categorical":
            return _bands_in_order(column.drop_nulls().unique().to_list())
        return list(dtype.categories) if kind == "Enum" else None
    if hasattr(dtype, "categories"):
        return dtype.categories.tolist() if dtype.ordered or not ranked else None
    if getattr(getattr(dtype, "pyarrow_dtype", None), "ordered", False):
        column = _pandas_array(column).__arrow_array__()
    if not getattr(getattr(column, "type", None), "ordered", False):
        return None
    chunks = getattr(column, "chunks", [column])
    return list(dict.fromkeys(name for chunk in chunks for name in chunk.dictionary.to_pylist()))


def factorize(argument: str, column: Column) -> tuple[Ints, list[Any]]:
    """The distinct values, missing ones included, and each row's place among them."""
    column = _only_column(column)
    if hasattr(getattr(column, "dtype", None), "ordered"):  # a pandas Categorical
        categorical = _pandas_array(column)
        return categorical.codes.astype(np.intp) + 1, [None, *categorical.categories]
    if nw.dependencies.is_into_series(column):
        series = nw.from_native(column, series_only=True)
        # Comparing inside the frame library avoids making one Python string per row.
        if series.dtype in (nw.String, nw.Categorical, nw.Enum) and _is_typed(column):
            values = series.drop_nulls().unique().to_list()
            if len(values) <= _FEW_CATEGORIES:
                codes = np.zeros(len(series), np.int8)
                for code, value in enumerate(values, 1):
                    codes += (series == value).fill_null(False).to_numpy().astype(np.int8) * code
                return codes, [None, *values]
            column = series.to_list()
    array = as_array(argument, column, vectors=False)
    check_flat(argument, array)
    if array.dtype.kind in "biufUS" and (few := _factorize_few(array)):
        return few
    if array.dtype.kind in "biufM":
        distinct = np.unique(array)
        return np.searchsorted(distinct, array), list(
            distinct if array.dtype.kind == "M" else distinct.tolist()
        )
    items = array.tolist()
    try:
        places = {value: place for place, value in enumerate(dict.fromkeys(items))}
    except TypeError:
        raise TypeError(f"{argument} must hold one plain value a row, not lists.") from None
    return np.fromiter(map(places.__getitem__, items), np.intp, len(items)), list(places)


def _factorize_few(array: NDArray[Any]) -> tuple[Ints, list[Any]] | None:
    """One comparison per distinct value, which beats sorting or hashing when there are few."""
    if len(set(array[:100].tolist())) > _FEW_CATEGORIES:
        return None
    codes, unmatched = np.zeros(len(array), np.int8), np.ones(len(array), bool)
    values: list[Any] = []
    while unmatched.any():
        value = array[unmatched.argmax()]
        if len(values) == _FEW_CATEGORIES or value != value:
            return None
        values.append(value.item())
        unmatched &= array != value
        codes += unmatched
    return codes, values


def _is_typed(column: Column) -> bool:
    """False for pandas' object columns, which can hold anything."""
    return str(getattr(column, "dtype", "")) != "object"
