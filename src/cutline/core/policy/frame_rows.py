"""Some rows of the caller's data, in its own type or as text."""

from collections.abc import Mapping, Sized
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ..inputs.containers.columns import is_missing, pandas_index
from ..inputs.containers.lookup import names_in
from ..table import Table
from ..types import Ints

MOST_COLUMNS = 60
LONGEST_TEXT = 2_000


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


def _text(value: Any) -> str:
    if np.isscalar(value) or not isinstance(value, Sized):
        if is_missing(value):
            return ""
        if isinstance(value, float):
            return f"{value:.12g}"
    text = str(value)
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


def as_text(data: Any) -> list[tuple[str, list[str]]]:
    """The first columns, each with its name."""
    names = names_in(data)[:MOST_COLUMNS]
    if nw.dependencies.is_pandas_dataframe(data):  # whose names may repeat
        columns = [data.iloc[:, place].array for place in range(len(names))]
    else:
        columns = [data[name] for name in names]
    listed = (c.to_pylist() if hasattr(c, "to_pylist") else c for c in columns)
    return [(str(name), list(map(_text, own))) for name, own in zip(names, listed, strict=True)]
