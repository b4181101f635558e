"""How SQL finds a row's segment or grade by its name, exactly where Python finds it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, time
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

from ...inputs.segments import MISSING_SEGMENT, MISSING_TEXTS, SPACES, lowered, moment_of
from ..groups import Kind, group_key, kind_of
from .dialects import DIALECTS, Dialect, Times, for_tidy_names, string

_NO_BREAK = "\xa0"
_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)


class Match(NamedTuple):
    value: str
    """The column, in a form that can be compared."""
    literals: list[list[str]]
    """For each name, what that equals on its rows."""


def are_tidy(values: Iterable[Any]) -> bool:
    """Whether every engine's plain TRIM and LOWER read them as Python does."""
    return set("".join(map(str, values))).isdisjoint(SPACES.lstrip(" ") + "İ")


def _trimmed(column: str, dialect: Dialect) -> str:
    return dialect.trimmed.format(dialect.as_text.format(column))


def _spellings(name: Any, dialect: Dialect) -> list[str]:
    """What LOWER can make of the text that Python takes for this name."""
    key = lowered(group_key(name))
    if (moment := moment_of(name)) is not None:
        return [name, str(moment), moment.isoformat().lower()]
    if re.fullmatch(r"-?(0|[1-9][0-9]*)", key):  # a DOUBLE prints as 1.0
        return [key, f"{key}.0"]
    upper = "".join(c if len(c.upper()) > 1 else c.upper() for c in key)
    cased = [key, str(name).replace(_NO_BREAK, " "), upper, upper.title(), upper.capitalize()]
    found = [text.lower() for text in cased]
    if dialect.lowers_ascii_only:
        found += [text.translate(_ASCII_LOWER) for text in cased]
    # macOS writes "é" as "e" and an accent.
    found.append(unicodedata.normalize("NFD", key))
    return [text for text in found if lowered(text) == key]


def _as_text(names: Sequence[Any], column: str, dialect: Dialect) -> Match:
    text = _trimmed(column, dialect)
    if dialect.keeps_dot and any("i" in group_key(name) for name in names):
        text = f"REPLACE({text}, 'İ', 'i')"
    if dialect.keeps_no_break and any(" " in group_key(name) for name in names):
        text = f"{dialect.replace}({text}, /* no-break */ {string(_NO_BREAK, dialect)}, ' ')"
    literals = [
        [string(spelling, dialect) for spelling in dict.fromkeys(_spellings(name, dialect))]
        for name in names
    ]
    return Match(dialect.exactly.format(f"LOWER({text})"), literals)


def _time_literals(name: str, times: Times) -> list[str]:
    moment = moment_of(name)
    assert moment is not None
    if times.in_utc:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    elif moment.tzinfo is None and moment.time() == time():
        if times.day:
            return [times.day.format(name)]
        if times.column == "{0}":  # untyped, so a column of text needs both spellings
            return [times.literal.format(name), times.literal.format(moment)]
    return [times.literal.format(moment)]


def match_segments(names: Sequence[Any], column: str, dialect: Dialect) -> Match:
    """For a policy's names, without the missing segment's."""
    kind = kind_of(names)
    if kind == "boolean":
        spelt = (str(name).upper() if dialect.has_booleans else str(int(name)) for name in names)
        return Match(column, [[literal] for literal in spelt])
    if kind == "number":
        return Match(dialect.as_number.format(column), [[repr(name)] for name in names])
    if kind == "text":
        return _as_text(names, column, dialect)
    times = dialect.times if kind == "time" else dialect.zoned_times
    return Match(times.column.format(column), [_time_literals(name, times) for name in names])


def is_missing_segment(kind: Kind, column: str, dialect: Dialect) -> str:
    if dialect is DIALECTS["sas"]:  # it prints a missing number as a dot
        return f"{column} IS MISSING"
    if kind == "boolean":  # Redshift cannot cast one to text
        return f"{column} IS NULL"
    text = dialect.exactly.format(_trimmed(column, dialect))
    # To Oracle an empty text is NULL.
    listed = ", ".join(f"'{word}'" for word in MISSING_TEXTS)
    return f"COALESCE(NULLIF({text}, ''), '{MISSING_SEGMENT}') IN ({listed})"


def match_grades(grades: Sequence[str], column: str, dialect: Dialect) -> tuple[str, list[str]]:
    """A column of grades and their names, which match in any case unless that would merge two."""
    if all(re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", grade) for grade in grades):
        return dialect.as_number.format(column), list(grades)
    dialect = for_tidy_names(dialect) if are_tidy(grades) else dialect
    text, names = dialect.as_text.format(column), list(grades)
    if len({lowered(grade.strip(SPACES)) for grade in grades}) == len(grades):
        text, names = _trimmed(column, dialect), [grade.strip(SPACES) for grade in grades]
        if "".join(names).isascii():
            is_upper = all(name == name.upper() for name in names)
            text = f"{'UPPER' if is_upper else 'LOWER'}({text})"
            names = names if is_upper else [name.lower() for name in names]
    return dialect.exactly.format(text), [string(name, dialect) for name in names]
