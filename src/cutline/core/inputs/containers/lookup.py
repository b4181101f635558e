"""Find a column by its name in `data`, or say why it is not there."""

import re
from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ...checks import suggestion
from ...types import Column


def is_frame(value: Any) -> bool:
    """Whether it is a data frame in memory. Narwhals is slow to say no, so it is asked last."""
    return hasattr(type(value), "columns") and nw.dependencies.is_into_dataframe(value)


def find_column(argument: str, name: str, names: list[Any]) -> Any:
    """The column called `name`. Stray spaces around a header do not matter."""
    matches = [n for n in names if n == name] or [n for n in names if str(n).strip() == name]
    if len(matches) > 1:
        raise ValueError(f"{argument}: data has {len(matches)} columns called {name!r}. Keep one.")
    if not matches:
        raise ValueError(f"{argument}: data has no column {name!r}. {_why_absent(name, names)}")
    return matches[0]


def _why_absent(name: str, names: list[Any]) -> str:
    if levelled := [n for n in names if isinstance(n, tuple)]:
        nearest = next((n for n in levelled if name in n), levelled[0])
        return (
            f"Its columns are a MultiIndex, from a header of {len(nearest)} levels or rows. "
            f"Pass the column itself, as data[{nearest!r}], or flatten the header."
        )
    headers = [str(n) for n in names]
    for header in headers:
        parts = [part.strip(" \"'") for part in re.split(r"[,;\t|]", header)]
        if name in parts and len(parts) > len(headers):
            return (
                f"Its column {header!r} suggests that the file was read with the wrong separator."
            )
    hint = suggestion(name, names)
    # What pandas and Polars call a column whose header cell is empty.
    unnamed = sum(bool(re.fullmatch(r"Unnamed: \d+|_duplicated_\d+|", h)) for h in headers)
    if len(headers) <= 2 * unnamed or len(headers) == 1:
        hint += " If the file has a title or notes above the header, skip them when reading it."
    return hint


def names_in(data: Any) -> list[Any]:
    if isinstance(data, Mapping):
        return list(data.keys())
    if isinstance(data, np.ndarray) and data.dtype.names:
        return list(data.dtype.names)
    if hasattr(type(data), "column_names"):  # PyArrow's tables and record batches
        return list(data.column_names)
    if is_frame(data):
        return list(data.columns)
    raise TypeError(f"data must be a data frame or a dict of columns, not {type(data)}.")


def _in_first_row(name: str, data: Any) -> bool:
    if not is_frame(data):
        return False
    try:
        first = nw.from_native(data, eager_only=True).head(1).rows()
    except ValueError:  # repeated headers
        return False
    return any(isinstance(cell, str) and cell.strip() == name for row in first for cell in row)


def look_up(argument: str, name: str, data: Any) -> Column:
    if data is None:
        raise ValueError(f"{argument}={name!r} looks like a column name. Pass data= as well.")
    names = names_in(data)
    try:
        return data[find_column(argument, name, names)]
    except ValueError:
        if name in names or not _in_first_row(name, data):
            raise
    raise ValueError(
        f"{argument}: data has no column {name!r}, but its first row holds that name: the file "
        "has a header on two rows, or a title above the header. Skip a row when reading it."
    )


def lists_names(column: Column, data: Any) -> bool:
    """Whether `column` is a list of names in `data`, as opposed to a list of text values."""
    if data is None or not isinstance(column, list | tuple) or not column:
        return False
    if not all(isinstance(name, str) for name in column):
        return False
    names = {str(name).strip() for name in names_in(data)}
    return len(set(column)) == len(column) and not names.isdisjoint(column)
