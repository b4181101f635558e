"""Split a lazy frame into periods, in as many queries for four hundred as for two."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import narwhals.stable.v2 as nw

from ..inputs.segments import segment_key
from ..inputs.time.dates import ANY_TIME, DAY_AND_MONTH, ISO_DAY, Every, period_number, read_date
from ..inputs.time.periods import Timeline, name_periods
from ..types import Column
from .columns import read_category
from .engine import ONE_AT_A_TIME, collect, one_of
from .frames import LazySource

_MOST_VALUES = 200_000
_Day = tuple[nw.Expr, nw.Expr, nw.Expr]
"""The year, month and day."""


def _distinct(source: LazySource, values: nw.Expr) -> list[Any]:
    query = source.selection.filtered().select(period=values).unique().head(_MOST_VALUES + 1)
    with ONE_AT_A_TIME:
        found: list[Any] = collect(query)["period"].to_list()
    if len(found) > _MOST_VALUES:
        raise ValueError(f"period has over {_MOST_VALUES:,} values. Cast the column to a date.")
    return found


def _whole(*parts: nw.Expr) -> _Day:
    year, month, day = (part.cast(nw.Int32) for part in parts)
    return year, month, day


def _day_in_text(text: nw.Expr) -> _Day:
    dated = nw.when(text.str.contains(ISO_DAY)).then(text)
    return _whole(dated.str.slice(0, 4), dated.str.slice(5, 2), dated.str.slice(8, 2))


def _place_by_value(values: nw.Expr, found: Sequence[Any], timeline: Timeline) -> nw.Expr:
    groups: dict[int, list[Any]] = {}
    for value, place in zip(found, timeline.places.tolist(), strict=True):
        groups.setdefault(place, []).append(value)
    cases = (nw.when(one_of(values, own)).then(place) for place, own in groups.items())
    return nw.coalesce(*cases, nw.lit(len(timeline.names)))


def split_frame(
    source: LazySource, period: Column, every: Every | None, data: Any = None
) -> tuple[Timeline, dict[int, LazySource]]:
    """One query lists the column's days or labels, and the split then groups by period."""
    source.check_data("period", data)
    values, dtype = source.column("period", period)
    day, declared = None, None
    found: list[Any]
    if dtype in (nw.Date, nw.Datetime):
        day = _whole(values.dt.year(), values.dt.month(), values.dt.day())
        stamps = _distinct(source, day[0] * 10_000 + day[1] * 100 + day[2])
        found = [n and date(int(n) // 10_000, int(n) // 100 % 100, int(n) % 100) for n in stamps]
    else:
        with ONE_AT_A_TIME:
            values, declared = read_category(source.selection.whole(), "period", period)
        if dtype == nw.String:
            text = values.str.strip_chars()
            untimed = text.str.replace_all(r"[ T]\d\d?:.*", ANY_TIME)
            other = nw.when(text.str.contains(DAY_AND_MONTH)).then(untimed).otherwise(text)
            is_iso = text.str.contains(ISO_DAY)
            values = nw.when(is_iso).then(text.str.slice(0, 10)).otherwise(other)
        found = _distinct(source, values)
    timeline = name_periods(found, every, declared)
    missing = len(timeline.names)
    known = [value for value, at in zip(found, timeline.places, strict=True) if at < missing]
    if dtype == nw.String and all(re.match(ISO_DAY, value) for value in known):
        day = _day_in_text(text)
    elif dtype.is_integer() and all(10**7 < n < 10**8 and read_date(n) for n in known):
        day = _whole(values // 10_000, values // 100 % 100, values % 100)

    if day and timeline.every:
        column = (period_number(*day, timeline.every) - timeline.first).cast(nw.Int32)
        places = {place: place for place in range(missing)} | {None: missing}
    elif len(set(timeline.places.tolist())) == len(found):
        column = values
        places = dict(zip(map(segment_key, found), timeline.places.tolist(), strict=True))
    else:
        column = _place_by_value(values, found, timeline)
        places = {place: place for place in range(missing + 1)}
    parts = source.split(column, None, "period", most=missing + 1)
    return timeline, dict(sorted((places[segment_key(n)], part) for n, part in parts.items()))
