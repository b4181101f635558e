"""What can be told about a column without reading all its rows."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...types import Column
from .columns import Named, as_array, pandas_index
from .outputs import lists_outputs

FEW_ROWS = 200


def is_one_value(given: Any) -> bool:
    """Whether it is a single number, name, date or missing value, as opposed to a column."""
    if isinstance(given, str | bytes) or getattr(given, "ndim", None) == 0:
        return True
    return not isinstance(given, Iterable | Named) and not hasattr(given, "__array__")


def head(column: Column, rows: int) -> Column:
    """The first rows, without converting the others."""
    if isinstance(column, Named):
        return Named(column.names, [head(part, rows) for part in column.columns])
    if lists_outputs(column):
        return [output[:rows] for output in column]
    try:
        return (column.iloc if hasattr(column, "iloc") else column)[:rows]
    except (TypeError, KeyError, IndexError):
        return column  # `as_array` says what is wrong with it


def fingerprint(column: Column) -> int:
    """A number that changes when a column's rows are reordered, added or removed."""
    index = pandas_index(column)
    parts = [head(part, FEW_ROWS) for part in (column, index) if part is not None]
    return zlib.crc32(repr([len(column), *(np.asarray(part).tolist() for part in parts)]).encode())


def holds_text(column: Column) -> bool:
    if getattr(getattr(column, "dtype", None), "kind", "O") in "biuf":
        return False
    first = as_array("", head(column, FEW_ROWS))
    return first.dtype.kind not in "biuf" and any(
        isinstance(item, str | bytes) for item in first.tolist()
    )


def width_of(argument: str, column: Column) -> int:
    """How many columns lie side by side."""
    shape: tuple[int, ...] = getattr(column, "shape", ())
    numeric = shape and getattr(getattr(column, "dtype", None), "kind", "O") in "biuf"
    if not numeric and shape[1:] in ((), (1,)):  # each row may hold a vector
        shape = as_array(argument, head(column, FEW_ROWS)).shape
    return int(shape[1]) if len(shape) == 2 else 1
