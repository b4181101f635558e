"""Some rows of the caller's data, in its own type or as text."""

from collections.abc import Mapping, Sized
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ..inputs.containers.columns import is_missing, pandas_index
from ..inputs.containers.lookup import names_in
from ..table import Table
from ..types import Ints

FIRST_COLUMNS = 60
MOST_COLUMNS = 200
LONGEST_TEXT = 100_000


def _is_column(value: Any) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str | bytes | Mapping)


def columns_of(data: Any, rows: int) -> Any:
    """A frame as it is. Of a dict, the entries that have a value for each of the rows."""
    names_in(data)  # refuses anything else
    if isinstance(data, Table) or not isinstance(data, Mapping):
        return data
    return {name: own for name, own in data.items() if _is_column(own) and len(own) == rows}


def size_and_index(data: Any) -> tuple[int, Any]:
    if isinstance(data, Table) or not isinstance(data, Mapping):
        return len(data), pandas_index(data)
    return max(map(len, data.values()), default=0), None


def take(data: Any, positions: Ints) -> Any:
    if isinstance(data, Mapping):
        columns = {name: take(column, positions) for name, column in data.items()}
        return Table(columns) if isinstance(data, Table) else columns
    if isinstance(data, list | tuple | range):
        return [data[position] for position in positions.tolist()]
    if hasattr(type(data), "iloc"):
        return data.iloc[positions]
    return data.take(positions) if hasattr(type(data), "to_pylist") else data[positions]


def sendable(text: str) -> str:
    """Half an emoji, as a cut-off tweet has, cannot be encoded and would stop the whole message."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _text(value: Any) -> str:
    if np.isscalar(value) or not isinstance(value, Sized):
        if is_missing(value):
            return ""
        if isinstance(value, float) and (value == 1 or f"{value:.12g}" != "1"):
            return f"{value:.12g}"
    text = str(value)
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:LONGEST_TEXT]}… ({len(text) - LONGEST_TEXT:,} more characters)"


def as_text(data: Any) -> tuple[list[tuple[str, list[str]]], int]:
    """The first columns and any later ones that hold text, by name, and how many are left out."""
    names = names_in(data)
    if nw.dependencies.is_pandas_dataframe(data):  # whose names may repeat
        columns = [column.array for _, column in data.items()]
    else:
        columns = [data[name] for name in names]
    listed = (c.to_pylist() if hasattr(c, "to_pylist") else c for c in columns)
    shown = [
        (str(name), list(map(_text, own)))
        for place, (name, own) in enumerate(zip(names, listed, strict=True))
        if place < FIRST_COLUMNS or any(isinstance(value, str) for value in own)
    ][:MOST_COLUMNS]
    return shown, len(names) - len(shown)
