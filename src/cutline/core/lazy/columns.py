"""A lazy frame's columns as expressions, read by the rules that hold in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ..inputs.containers.columns import MISSING_WORDS
from ..inputs.containers.lookup import find_column
from ..inputs.grades import grades_of
from ..inputs.refusals import LARGEST_INTEGER, LARGEST_NUMBER, WEIGHT_RANGE
from ..inputs.scoring import Scoring
from ..types import Column
from .engine import Frame

_PLAIN_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_INTEGER = r"^[+-]?\d+(\.0*)?$"
_TEXT = (nw.String, nw.Categorical, nw.Enum)
_NARROW_FLOATS = {"Float32": np.float32, "Float16": np.float16}
_LARGEST_EXPONENT = 708.0
"""PostgreSQL refuses an exponential that overflows or underflows."""


def find(data: Frame, argument: str, column: Column) -> tuple[nw.Expr, Any]:
    """A column by its name, and its type."""
    if not isinstance(column, str):
        raise TypeError(
            f"{argument} must be a column name when data is a lazy frame, whose rows have no "
            f"order to match a {type(column).__name__} against. Add the column to the frame."
        )
    schema = data.collect_schema()
    name = find_column(argument, column, schema.names())
    # Spark reads a bare dot as a path into a struct.
    quoted = "`" + name.replace("`", "``") + "`"
    return nw.col(quoted if data.implementation.is_spark_like() else name), schema[name]


def _nan_as_null(values: nw.Expr) -> nw.Expr:
    return nw.when(~values.is_nan()).then(values)


def read_category(data: Frame, argument: str, column: Column) -> tuple[nw.Expr, list[str] | None]:
    """Labels or segments, and the order that their type declares."""
    values, dtype = find(data, argument, column)
    if dtype.is_nested():
        raise TypeError(f"{argument} must hold one plain value a row, not {dtype}.")
    if dtype.is_float():
        return _nan_as_null(values.cast(nw.Float64)), None
    declared = list(dtype.categories) if dtype == nw.Enum else None
    return values.cast(nw.String) if dtype in _TEXT else values, declared


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column as float64 with nulls where missing, and the tests that find its bad rows."""

    argument: str
    values: nw.Expr
    faults: dict[str, nw.Expr] = field(default_factory=dict)
    unreadable: nw.Expr | None = None
    """The text that is no number, and null elsewhere."""
    precision: type = np.float64
    read_as: Scoring = field(default_factory=Scoring)

    @property
    def tests(self) -> list[nw.Expr]:
        unreadable = [] if self.unreadable is None else [~self.unreadable.is_null()]
        return [*self.faults.values(), *unreadable]


def _from_text(argument: str, given: nw.Expr) -> Numbers:
    text = given.str.strip_chars().str.to_lowercase().str.replace_all("−", "-", literal=True)
    plain = text.str.contains(_PLAIN_NUMBER)
    values = nw.when(plain).then(text).cast(nw.Float64)
    rounds_down = text.str.contains(f"^[+-]?0*{LARGEST_INTEGER + 1}")
    past = (values.abs() > float(LARGEST_INTEGER)) | rounds_down
    faults = {"huge": text.str.contains(_INTEGER) & past}
    unreadable = nw.when(~plain & ~text.is_in(sorted(MISSING_WORDS))).then(given)
    return Numbers(argument, values, faults, unreadable, read_as=Scoring(text=True))


def _parsed(data: Frame, argument: str, column: Column) -> Numbers:
    given, dtype = find(data, argument, column)
    if dtype in _TEXT:
        return _from_text(argument, given.cast(nw.String))
    if dtype == nw.Boolean:
        return Numbers(argument, given.cast(nw.Int32).cast(nw.Float64))
    if dtype.is_nested() and "label" in str(dtype):
        raise TypeError(f"{argument} holds records, which are read in memory. Collect the frame.")
    if not dtype.is_numeric():
        raise TypeError(f"{argument} must hold numbers, not {dtype}. Convert it first.")
    values = given.cast(nw.Float64)
    if dtype.is_float():
        precision = _NARROW_FLOATS.get(str(dtype), np.float64)
        return Numbers(argument, _nan_as_null(values), precision=precision)
    if not dtype.is_integer():
        values = _nan_as_null(values)
        return Numbers(argument, values, {"huge": values.abs() >= float(LARGEST_INTEGER)})
    if not str(dtype).endswith(("64", "128")):
        return Numbers(argument, values)
    # As integers, since the first one past the limit rounds down to it.
    huge = given > LARGEST_INTEGER
    if dtype.is_signed_integer():
        huge = huge | (given < -LARGEST_INTEGER)
    return Numbers(argument, values, {"huge": huge})


def read_numbers(data: Frame, argument: str, column: Column) -> Numbers:
    numbers = _parsed(data, argument, column)
    size = numbers.values.abs()
    faults = {"infinite": size >= LARGEST_NUMBER} | numbers.faults
    if argument == "sample_weight":
        faults |= {"negative": numbers.values < 0, "extreme": size >= WEIGHT_RANGE}
    return replace(numbers, faults=faults)


def _exp(values: nw.Expr) -> nw.Expr:
    return values.clip(-_LARGEST_EXPONENT, _LARGEST_EXPONENT).exp()


def read_scores(data: Frame, argument: str, column: Column, logits: bool) -> Numbers:
    """One column of numbers, logits or ordered grades."""
    given, dtype = find(data, argument, column)
    if dtype == nw.Enum and (grades := grades_of(argument, list(dtype.categories))):
        if logits:
            raise ValueError(f"{argument} holds grades, which are not logits. Leave logits= out.")
        name = given.cast(nw.String)
        places = (nw.when(name == nw.lit(grade)).then(at) for at, grade in enumerate(grades))
        scores = nw.coalesce(*places).cast(nw.Float64)
        return Numbers(argument, scores, read_as=Scoring(column, grades=grades))
    if not logits:
        numbers = read_numbers(data, argument, column)
        return replace(numbers, read_as=replace(numbers.read_as, column=column))
    numbers = _parsed(data, argument, column)
    sigmoid = 1 / (1 + _exp(0 - numbers.values))
    scores = nw.when(numbers.values < -_LARGEST_EXPONENT).then(0.0).otherwise(sigmoid)
    read_as = replace(numbers.read_as, logits=True)
    return replace(numbers, values=scores, precision=np.float64, read_as=read_as)


def read_class_scores(
    data: Frame,
    argument: str,
    columns: Sequence[str],
    names: Sequence[Any],
    place: int,
    logits: bool,
) -> Numbers:
    """One class's scores, from a column for each class."""
    read_as = Scoring(logits=logits, class_names=tuple(names), class_column=place)
    read_as = replace(read_as, headers=tuple(columns))
    every = [read_numbers(data, argument, column) for column in columns]
    if not logits:
        return replace(every[place], read_as=read_as)
    if any(numbers.unreadable is not None for numbers in every):
        raise TypeError(f"{argument} must hold logits as numbers, not text. Convert them first.")
    terms = [_exp(numbers.values - every[place].values) for numbers in every]
    faulty = nw.any_horizontal(*(t for n in every for t in n.tests), ignore_nulls=True)
    return Numbers(argument, 1 / sum(terms[1:], terms[0]), {"infinite": faulty}, read_as=read_as)
