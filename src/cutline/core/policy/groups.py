"""The names of segments and classes, as a policy keeps and matches them."""

import re
from collections.abc import Iterable
from datetime import UTC
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np

from ..inputs.containers.columns import is_missing
from ..inputs.segments import MISSING_SEGMENT, moment_of, segment_key, segment_name

Kind: TypeAlias = Literal["text", "number", "boolean", "time", "zoned time"]
NUMBER_PATTERN = "[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"


def plain_name(name: Any) -> str | float:
    """A name as JSON can hold it. It reads the same as `segment_name`."""
    name = segment_name(name)
    if is_missing(name):  # not by its key: a class may be called "nan"
        return MISSING_SEGMENT
    if isinstance(name, bool | np.bool_):
        return bool(name)
    if isinstance(name, Integral):
        return int(name)
    return name if isinstance(name, float) and np.isfinite(name) else str(name)


def group_key(name: Any) -> str:
    """The same for every spelling of one name, and for a number and its text."""
    plain = plain_name(name)
    key = int(plain) if isinstance(plain, bool) else segment_key(plain)
    return MISSING_SEGMENT if key is None else str(key)


def _kind(name: str | float) -> Kind:
    if moment := moment_of(name):
        return "zoned time" if moment.tzinfo else "time"
    return "text" if isinstance(name, str) else "boolean" if isinstance(name, bool) else "number"


def kind_of(names: Iterable[Any]) -> Kind:
    """What a policy with these names takes a column of segments to hold. A mix is text."""
    kinds = {_kind(name) for name in map(plain_name, names) if group_key(name) != MISSING_SEGMENT}
    return kinds.pop() if len(kinds) == 1 else "text"


def _read_as(kind: Kind, value: Any) -> Any:
    """The value after SQL's cast to that kind."""
    name = plain_name(value)
    if kind == "number" and isinstance(name, str) and re.fullmatch(NUMBER_PATTERN, name):
        return int(name) if name.isdigit() else float(name)
    if kind == "time" and (moment := moment_of(name)):
        return moment.replace(tzinfo=None)
    if kind == "zoned time" and (moment := moment_of(name)):
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return name


def as_compared(names: Iterable[Any], values: Iterable[Any]) -> list[Any]:
    """Each of a column's values as it is looked up, by `group_key`, among a policy's `names`.

    Against the number 1, "01" is a number and matches. Against the text "1" it does not.
    """
    kind = kind_of(names)
    return [_read_as(kind, value) for value in values]


def check_distinct(argument: str, names: Iterable[Any]) -> None:
    seen: dict[str, Any] = {}
    for name in names:
        if (key := group_key(name)) in seen:
            raise ValueError(
                f"{argument} has both {seen[key]!r} and {name!r}, which are one name: case and "
                "surrounding spaces do not matter. Keep one."
            )
        seen[key] = name
