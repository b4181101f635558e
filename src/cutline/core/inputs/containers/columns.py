"""Turn a column, or several side by side, in whatever container, into arrays and numbers."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ...checks import plain
from ...types import Column, Floats, Mask
from ..refusals import LARGEST_INTEGER, LARGEST_NUMBER, bad_values, not_a_number
from .lookup import is_frame, lists_names, look_up, names_in
from .outputs import lists_outputs, side_by_side
from .records import read_records

MISSING_WORDS = {"", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"}
_NARROW_FLOATS = (np.float16, np.float32)


@dataclass(frozen=True)
class Named:
    """Several columns of `data`, picked by a list of their names."""

    names: list[str]
    columns: list[Column]


@dataclass(frozen=True)
class Records(Named):
    """Each label's scores, from records. Their order says nothing, so they go by name alone."""

    index: Any


def resolve(argument: str, column: Column, data: Any) -> Column:
    """Look a column name up in `data`; leave anything else as it is."""
    if isinstance(column, tuple) and nw.dependencies.is_pandas_dataframe(data):
        levelled = data.columns.nlevels == len(column) > 1
        return data[column] if levelled and column in names_in(data) else column
    return look_up(argument, column, data) if isinstance(column, str) else column


def resolve_many(argument: str, column: Column, data: Any) -> Column:
    """Like `resolve`, where a list of names may stand for one column per class."""
    column = resolve(argument, column, data)
    if (records := read_records(argument, column)) is not None:
        by_label = [as_numbers(argument, scores) for scores in records.values()]
        return Records(list(records), by_label, pandas_index(column))
    if not lists_names(column, data):
        return column
    columns = [look_up(argument, name, data) for name in column]
    return columns[0] if len(columns) == 1 else Named(list(column), columns)


def column_name(column: Column) -> str | None:
    """The name that a column was given by. One that it carries survives arithmetic on it."""
    return column if isinstance(column, str) and column and "\0" not in column else None


def _coordinate(column: Column, axis: int) -> Any:
    """An xarray's labels along an axis, which it keeps as a pandas index."""
    kind = type(column)
    if hasattr(kind, "dims") and hasattr(kind, "indexes") and len(column.dims) > axis:
        return column.indexes.get(column.dims[axis])
    return None


def pandas_index(column: Column) -> Any:
    """The labels of the rows, if they have any."""
    if type(column) is np.ndarray:
        return None
    if isinstance(column, Records):
        return column.index
    if isinstance(column, Named):
        return pandas_index(column.columns[0])
    deps = nw.dependencies
    is_pandas = deps.is_pandas_series(column) or deps.is_pandas_dataframe(column)
    return column.index if is_pandas else _coordinate(column, 0)


def headers_of(column: Column, *, even_numbered: bool = False) -> list[Any] | None:
    """The names of several columns side by side, unless they may be a library's own numbering."""
    if isinstance(column, Named):
        return column.names
    if is_frame(column):
        names = names_in(column)
    elif nw.dependencies.is_polars_series(column) and hasattr(column.dtype, "fields"):
        names = column.struct.fields
    elif (labels := _coordinate(column, 1)) is not None:
        names = list(labels)
    else:
        return None
    names = [plain(name[-1] if isinstance(name, tuple) else name) for name in names]
    numbered = (str(name).removeprefix("column_") == str(place) for place, name in enumerate(names))
    return None if len(names) < 2 or (not even_numbered and all(numbered)) else names


def _from_tensor(tensor: Any) -> Any:
    tensor = tensor.detach().cpu()
    lacking_in_numpy = re.search("bfloat|float8", str(tensor.dtype))
    return (tensor.float() if lacking_in_numpy else tensor).numpy()


def _from_polars(series: Any) -> Any:
    kind = type(series.dtype).__name__
    if kind == "List" and len(widths := series.list.len().unique()) == 1 and widths[0]:
        return series.list.to_array(widths[0])  # which converts without an array per row
    return series.to_list() if kind.endswith("Int128") else series


def _unwrapped(argument: str, column: Column) -> Any:
    """Something that `np.asarray` reads rightly."""
    if isinstance(column, np.ma.MaskedArray):
        numeric = column.dtype.kind == "f"
        return column.filled(np.nan) if numeric else np.array(column.tolist(), dtype=object)
    kind = type(column)
    if isinstance(column, Named):
        parts = [as_array(argument, part) for part in column.columns]
        numeric = all(part.dtype.kind in "bf" for part in parts)
        return np.array(parts, None if numeric else object).T
    if hasattr(kind, "detach"):
        return _from_tensor(column)
    if hasattr(kind, "toarray"):  # a sparse matrix
        return column.toarray()
    if isinstance(column, list | tuple) and column and hasattr(column[0], "detach"):
        return [_unwrapped(argument, item) for item in column]
    if hasattr(getattr(column, "type", None), "index_type"):
        return column.cast(column.type.value_type)  # PyArrow's own decoding can fill in nulls
    return _from_polars(column) if nw.dependencies.is_polars_series(column) else column


def _is_vector(value: Any) -> bool:
    return not isinstance(value, str | bytes | dict) and np.ndim(value) == 1


def _stacked(argument: str, array: NDArray[Any]) -> NDArray[Any]:
    """A column that holds a vector in each row, as a matrix. Any other is left as it is."""
    first = next((item for item in array if np.ndim(item) or not is_missing(item)), None)
    if first is None or not _is_vector(first):
        return array
    gap = np.full(len(first), np.nan, np.float16)  # the narrowest, so that it widens nothing
    rows = [gap if not hasattr(v, "__len__") and is_missing(v) else v for v in array.tolist()]
    return np.asarray(_unwrapped(argument, rows))


def as_array(argument: str, column: Column, *, vectors: bool = True) -> NDArray[Any]:
    """A numpy view or copy, with masked entries as None and shape (n, 1) flattened.

    With `vectors`, a column that holds a vector in each row becomes a matrix.
    """
    if lists_outputs(column):
        column = side_by_side(argument, column)
    try:
        array = column if type(column) is np.ndarray else np.asarray(_unwrapped(argument, column))
        if array.dtype.kind in "US" and isinstance(column, list | tuple):
            array = np.array(column, dtype=object)  # numpy would turn a NaN among text into "nan"
        if vectors and array.dtype.kind == "O" and array.ndim and array.shape[1:] in ((), (1,)):
            array = _stacked(argument, array.reshape(-1))
    except ValueError:
        raise ValueError(f"{argument} has rows of unequal length. Give one value a row.") from None
    if array.ndim == 0:
        raise TypeError(
            f"{argument} must hold one value per row, as a list, array or Series, "
            f"not {type(column).__name__}."
        )
    if array.dtype.kind == "V" and "float" in array.dtype.name:  # JAX's and TensorFlow's bfloat16
        array = array.astype(np.float32)
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array


def check_flat(argument: str, array: NDArray[Any]) -> None:
    if array.ndim != 1:
        raise ValueError(f"{argument} has shape {array.shape}. Give one column: one value a row.")


def is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def parse_number(value: Any) -> float:
    """One value as a float, NaN when missing. Raises ValueError for anything else."""
    if isinstance(value, bytes):
        value = value.decode()
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        return math.nan if text.casefold() in MISSING_WORDS else float(text)
    if isinstance(value, Real | Decimal | np.bool_):
        return float(value)
    if np.ndim(value) == 0 and is_missing(value):
        return math.nan
    raise ValueError


def is_number(value: Any) -> bool:
    """Whether `parse_number` reads it."""
    try:
        parse_number(value)
    except ValueError:
        return False
    return True


def _parse_numbers(argument: str, array: NDArray[Any]) -> Floats:
    numbers = np.empty(array.size)
    for position, value in enumerate(array.ravel().tolist()):
        try:
            numbers[position] = parse_number(value)
        except OverflowError:
            numbers[position] = math.inf
        except ValueError:
            raise not_a_number(argument, value, position * len(array) // array.size) from None
    return numbers.reshape(array.shape)


def _is_huge_integer(value: Any) -> bool:
    if isinstance(value, str | bytes | Decimal):
        text = value.decode() if isinstance(value, bytes) else str(value)
        digits = re.fullmatch(r"[-+−]?(\d+)(\.0*)?", text.strip())
        return digits is not None and Decimal(digits[1]) > LARGEST_INTEGER
    return isinstance(value, int | np.integer) and abs(int(value)) > LARGEST_INTEGER


def _check_integers(argument: str, column: Column, numbers: Floats) -> None:
    """Refuse integers that became equal as floats, here or in their own library."""
    ends = (extreme.reduce(numbers, axis=None, initial=0) for extreme in (np.fmin, np.fmax))
    if all(abs(float(end)) < LARGEST_INTEGER for end in ends):
        return
    if is_frame(column):
        column = nw.from_native(column, eager_only=True).rows()
    elif isinstance(column, Named):
        column = as_array(argument, column)
    listers = (getattr(column, name, None) for name in ("to_pylist", "to_list", "tolist"))
    given = np.array(next(filter(None, listers), lambda: column)(), object)
    huge = np.vectorize(_is_huge_integer, otypes=[bool])(given)
    if huge.any():
        raise bad_values(argument, "huge", huge.reshape(len(huge), -1).any(axis=1))


def numbers_in(argument: str, column: Column, array: NDArray[Any]) -> Floats:
    """Like `as_numbers`, for any shape. `array` is the column's `as_array`."""
    if array.dtype.kind in "OUST":
        numbers = _parse_numbers(argument, array)
    elif array.dtype.kind in "biuf":
        precision = array.dtype.type if array.dtype.type in _NARROW_FLOATS else np.float64
        numbers = array.astype(precision, copy=False)
    else:
        raise TypeError(f"{argument} must hold numbers, not {array.dtype}. Convert it first.")
    if getattr(getattr(column, "dtype", None), "kind", None) not in ("b", "f"):
        _check_integers(argument, column, numbers)
    return numbers


def as_numbers(argument: str, column: Column) -> Floats:
    """Float64, or narrower if it came so, with NaN where missing. May share the caller's memory."""
    array = as_array(argument, column)
    check_flat(argument, array)
    return numbers_in(argument, column, array)


def in_any_column(found: Mask) -> Mask:
    """For each row, given one column or several along the first axis."""
    return np.asarray(np.atleast_2d(found).any(axis=0))


def find_missing(argument: str, numbers: Floats) -> Mask | None:
    """Where `numbers` is NaN, or None if nowhere. Infinite values are refused.

    Of several columns, which lie along the first axis, any one makes a row missing.
    """
    if not numbers.size or (
        float(numbers.min()) > -LARGEST_NUMBER and float(numbers.max()) < LARGEST_NUMBER
    ):
        return None
    infinite = in_any_column(np.abs(numbers) >= np.float64(LARGEST_NUMBER))
    if infinite.any():
        raise bad_values(argument, "infinite", infinite)
    return in_any_column(np.isnan(numbers))
