"""Ordered grades as scores. A grade's score is its position, and it is always found by name."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from ..checks import MAX_GRADES, listing, suggestion
from ..types import Column, Floats, Ints
from .containers.categories import declared_order, factorize, folded, spelling
from .containers.columns import is_missing, parse_number
from .refusals import describe_rows

Grades: TypeAlias = tuple[str, ...]


def _ascend_as_numbers(categories: Sequence[Any]) -> bool:
    try:
        numbers = [parse_number(category) for category in categories]
    except ValueError:
        return False
    return all(low < high for low, high in pairwise(numbers))


def declared_grades(argument: str, column: Column) -> Grades | None:
    return grades_of(argument, declared_order(column, ranked=True))


def grades_of(argument: str, categories: Sequence[Any] | None) -> Grades | None:
    """The grades that ordered categories make. Numbers in their natural order stay numbers."""
    if not categories or _ascend_as_numbers(categories):
        return None
    if len(categories) > MAX_GRADES:
        raise ValueError(
            f"{argument} has {len(categories):,} grades, past the limit of {MAX_GRADES:,}. "
            "Merge some, or give numbers."
        )
    grades = tuple(map(_name, categories))
    if len(set(grades)) < len(grades):
        twice = next(grade for grade in grades if grades.count(grade) > 1)
        raise ValueError(f"{argument} has two grades called {twice!r}. Merge or rename them.")
    return grades


def _name(value: Any) -> str:
    return value if isinstance(value, str) else str(spelling(value))


def places_of(values: Sequence[Any], grades: Grades) -> Floats:
    """Each value's position, or NaN. Case and spaces matter only where they tell grades apart."""
    exact = {grade: place for place, grade in enumerate(grades)}
    loose: dict[str, float] = {}
    for place, key in enumerate(map(folded, grades)):
        loose[key] = np.nan if key in loose else place
    names = (None if value is None else _name(value) for value in values)
    return np.array(
        [np.nan if n is None else exact.get(n, loose.get(folded(n), np.nan)) for n in names], float
    )


def read_grades(argument: str, column: Column, grades: Grades) -> Floats:
    """Each row's position among `grades`, whatever order the column has. NaN where missing."""
    codes, values = factorize(argument, column)
    places = places_of(values, grades)
    unknown = np.isnan(places) & ~np.array([is_missing(value) for value in values], bool)
    if unknown.any() and (rows := unknown[codes]).any():
        value = values[codes[rows.argmax()]]
        raise ValueError(
            f"{argument} has {describe_rows(rows, 'unknown grade')}, such as {value!r}. "
            f"The scores were grades, so give their names. {suggestion(value, grades)}"
        )
    return places[codes]


def regrading(argument: str, theirs: Grades, held: Ints, mine: Grades) -> Floats:
    """Where each of `theirs` lies among `mine`. Those at the ascending `held` must agree."""
    places = places_of(theirs, mine)
    if unknown := [theirs[place] for place in held if np.isnan(places[place])]:
        raise ValueError(
            f"{argument} has grades that the first sample lacks: {listing(unknown)}. "
            "Give both the same list of grades."
        )
    if (np.diff(places[held]) <= 0).any():
        raise ValueError(
            f"{argument} orders its grades as {listing(theirs)}, but the first sample as "
            f"{listing(mine)}. Give both the same order."
        )
    return places


def check_same_grades(argument: str, theirs: Grades | None, mine: Grades | None) -> None:
    if theirs != mine:
        other, first = (
            "numbers" if g is None else f"the grades {listing(g)}" for g in (theirs, mine)
        )
        raise ValueError(
            f"{argument} is scored in {other}, but the first sample in {first}. "
            "Give both the same list of grades."
        )
