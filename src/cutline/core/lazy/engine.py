"""Build and run queries, in the same way for every engine."""

import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import narwhals.stable.v2 as nw

from ..types import Floats

Frame: TypeAlias = nw.LazyFrame[Any]
Result: TypeAlias = nw.DataFrame[Any]

MAX_CATEGORIES = 10_000

ONE_AT_A_TIME = threading.RLock()
"""Held to build or run a query: a busy DuckDB connection refuses a widget's other thread."""


def collect(query: Frame) -> Result:
    options: dict[str, Any] = {"engine": "streaming"} if query.implementation.is_polars() else {}
    return query.collect(**options)


def count(condition: nw.Expr) -> nw.Expr:
    """How many rows meet a condition. Summed as floats, since integer sums vary in type."""
    return nw.when(condition).then(1).otherwise(0).cast(nw.Float64).sum()


def one_of(column: nw.Expr, values: Iterable[Any]) -> nw.Expr:
    tests = (column.is_null() if value is None else column == nw.lit(value) for value in values)
    return nw.any_horizontal(*tests, ignore_nulls=True)


def branch(edges: Floats, leaves: Sequence[nw.Expr]) -> nw.Expr:
    """`leaves[i]` for a score with `i` of the ascending `edges` at or below it, by bisection."""
    if not len(edges):
        return leaves[0]
    middle = len(edges) // 2
    return (
        nw.when(nw.col("score") < float(edges[middle]))
        .then(branch(edges[:middle], leaves[: middle + 1]))
        .otherwise(branch(edges[middle + 1 :], leaves[middle + 1 :]))
    )


def by_category(
    frame: Frame, column: str, check: Callable[[list[Any], list[int]], Any], **figures: nw.Expr
) -> Result:
    """Each value of a column that should have few, with its `rows` and other figures.

    `check` refuses values and their rows. It sees the first rows beforehand if they vary a lot,
    so that a column of scores or identifiers is never grouped in full.
    """

    def refuse(found: Result) -> None:
        try:
            check(found[column].to_list(), found["rows"].to_list())
        except ValueError as error:
            raise ValueError(f"{error} (Only part of the table was counted.)") from None

    first = collect(frame.select(column).head(MAX_CATEGORIES).group_by(column).agg(rows=nw.len()))
    if len(first) > MAX_CATEGORIES // 10 and first["rows"].sum() == MAX_CATEGORIES:
        refuse(first)
    found = collect(frame.group_by(column).agg(rows=nw.len(), **figures).head(MAX_CATEGORIES + 1))
    if len(found) > MAX_CATEGORIES:
        refuse(found)
        raise ValueError(f"{column} has over {MAX_CATEGORIES:,} spellings. Clean them up first.")
    return found
