"""Name and order the periods that a column's values make, with a place for each empty one."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ...checks import check_choice, listing
from ...types import Column, Ints
from ..containers.categories import declared_order, factorize, spelling
from ..containers.columns import MISSING_WORDS, as_array, pandas_index, resolve
from ..containers.glance import FEW_ROWS, head
from ..rows import Rows
from ..segments import name_segments, segment_key
from .date_columns import (
    as_counted_time,
    check_months_are_apart,
    fiscal_years,
    how_to_convert,
    is_date,
    read_dates,
)
from .dates import (
    UNITS,
    Dated,
    Every,
    has_time,
    is_pandas_period,
    local_times,
    period_name,
    period_number,
    without_time,
)

MAX_PERIODS = 400

_MOST_BY_DEFAULT = {"day": 45, "week": 30, "month": 144, "quarter": 120}
_FEWEST_DAYS = {"day": 1, "week": 7, "month": 28, "quarter": 89, "year": 365}
_DAYS_IN_CALENDAR = 3_652_059
_MANY_VALUES = 10_000
_NUMBER = re.compile(r"\d+")


class Timeline(NamedTuple):
    names: list[Any]
    """Every period from the first to the last, whether or not it has rows."""
    places: Ints
    """For each value that was read. A missing one is placed after the last period."""
    every: Every | None = None
    """None for labels."""
    first: int = 0
    """The first period's `period_number`."""


def _number(dated: Dated, every: Every) -> int:
    return int(period_number(dated.start.year, dated.start.month, dated.start.day, every))


def _fitting_units(dates: Sequence[Dated]) -> tuple[Every, ...]:
    """The units that each value lies wholly inside."""
    given = {dated.unit for dated in dates}
    if "week" in given:
        return ("week",) if given <= {"day", "week"} else ()
    return UNITS[max(map(UNITS.index, given)) :]


def _usual_unit(dates: Sequence[Dated], fitting: Sequence[Every]) -> Every:
    """Values such as months are kept as they are. Days are grouped until they chart well."""
    starts = sorted({dated.start for dated in dates})
    closest = min(((b - a).days for a, b in pairwise(starts)), default=1)
    spacing = max(place for place, unit in enumerate(UNITS) if _FEWEST_DAYS[unit] <= closest)
    ends = min(dates), max(dates)
    for unit in fitting:
        most = _MOST_BY_DEFAULT.get(unit, MAX_PERIODS) if fitting[0] == "day" else MAX_PERIODS
        is_coarse_enough = fitting[0] != "day" or UNITS.index(unit) >= spacing
        if is_coarse_enough and _number(ends[1], unit) - _number(ends[0], unit) < most:
            return unit
    return fitting[-1]


def _by_calendar(dates: Sequence[Dated], every: Every | None) -> Timeline:
    fitting = _fitting_units(dates)
    if not fitting:
        raise ValueError("period mixes weeks with longer periods. Give every row the same kind.")
    if every and every not in fitting:
        raise ValueError(
            f"every cannot be {every!r}, since period holds whole {fitting[0]}s. "
            f"Choose from {listing(fitting)}, or give dates."
        )
    every = every or _usual_unit(dates, fitting)
    numbers = np.array([_number(dated, every) for dated in dates])
    first, last = int(numbers.min()), int(numbers.max())
    if last - first >= MAX_PERIODS:
        longer = "" if every == fitting[-1] else "Pass a longer every=, or take fewer rows. "
        raise ValueError(
            f"period runs from {period_name(first, every)} to {period_name(last, every)}: "
            f"{last - first + 1:,} {every}s, past the limit of {MAX_PERIODS}. {longer}"
            "If either end stands for an unknown date, make it missing."
        )
    names = [period_name(number, every) for number in range(first, last + 1)]
    return Timeline(names, numbers - first, every, first)


def _numbered(labels: Sequence[Any]) -> list[Any] | None:
    """Text such as "wave 2" and "wave 10" in order, if its numbers leave no doubt of that."""
    if not all(isinstance(label, str) for label in labels):
        return None
    numbers = {label: tuple(map(int, _NUMBER.findall(label))) for label in labels}
    if len({_NUMBER.sub("0", label).casefold() for label in labels}) > 1:
        return None
    varying = [column for column in zip(*numbers.values(), strict=True) if len(set(column)) > 1]
    is_clear = len(varying) < 2 or (len(varying) == 2 and min(varying[0]) >= 1000)
    return sorted(numbers, key=numbers.__getitem__) if is_clear else None


def _order_of(labels: Sequence[Any], undated: Any) -> list[Any]:
    if all(isinstance(getattr(label, "left", label), Real | timedelta) for label in labels):
        check_months_are_apart(labels)
        return sorted(labels)
    if years := fiscal_years(labels):
        return years
    if numbers := as_counted_time(labels):
        return sorted(labels, key=dict(zip(labels, numbers, strict=True)).__getitem__)
    if all(map(is_pandas_period, labels)) and len({label.freqstr for label in labels}) == 1:
        first, last = min(labels), max(labels)
        return [first + step for step in range(min(last.ordinal - first.ordinal, MAX_PERIODS) + 1)]
    mostly_dates = 2 * sum(map(is_date, labels[:1000])) >= len(labels[:1000])
    if not mostly_dates and (order := _numbered(labels)):
        return order
    raise ValueError(
        f"period has {undated!r}, which is not a date, and its labels have no declared order. "
        'Give dates, text such as "2011-03", or pd.Categorical(column, order, ordered=True).'
    )


def _by_labels(labels: Sequence[Any], order: Sequence[Any]) -> Timeline:
    """A label with no rows is a gap if it lies between two that have some."""
    places, names = name_segments("period", labels, [1] * len(labels), order, len(labels))
    keys = list(dict.fromkeys(map(segment_key, [*order, *names])))
    position = {key: place for place, key in enumerate(keys)}
    held = np.array([position[segment_key(name)] for name in names])
    if held[-1] - held[0] >= MAX_PERIODS:
        raise ValueError(
            f"period has more labels than the limit of {MAX_PERIODS}. Group them into "
            f"fewer. {how_to_convert(labels)}"
        )
    spelt = {segment_key(name): spelling(name) for name in [*order, *names]}
    return Timeline([spelt[key] for key in keys[held[0] : held[-1] + 1]], held[places] - held[0])


def _is_missing(value: Any) -> bool:
    if isinstance(value, np.datetime64):
        return bool(np.isnat(value))
    key = segment_key(value)
    return key is None or (isinstance(key, str) and key in {*MISSING_WORDS, "nat"})


def check_every(every: Any) -> Every | None:
    if every is not None:
        check_choice("every", every, UNITS)
    checked: Every | None = every
    return checked


def name_periods(
    values: Sequence[Any], every: Every | None, declared: Sequence[Any] | None = None
) -> Timeline:
    """The periods of a column's distinct `values`. `declared` is the order that its type gives."""
    known = np.array([not _is_missing(value) for value in values], bool)
    labels = [spelling(value) for value, is_known in zip(values, known, strict=True) if is_known]
    if not labels:
        raise ValueError("period is missing in every row. Give each row's date.")
    try:
        dates = read_dates(labels)
    except ValueError:
        if every or not declared:
            raise
        dates = None  # their order is declared, so they serve as labels
    if dates:
        timeline = _by_calendar(dates, every)
    else:
        undated = next((label for label in labels if not is_date(label)), labels[0])
        order = declared or _order_of(labels, undated)
        if every:
            raise ValueError(
                f"every groups dates, but period has labels such as {undated!r}. "
                f"Leave every= out, or give dates. {how_to_convert(labels)}"
            )
        timeline = _by_labels(labels, order)
    places = np.full(len(values), len(timeline.names))
    places[known] = timeline.places
    return timeline._replace(places=places)


def _coded(column: Column) -> tuple[Ints, Sequence[Any]]:
    """Each row's place among some values. Timestamps are coded by their day, with no sort."""
    times = local_times(column)
    if times is None or times.ndim != 1:
        if hasattr(getattr(column, "dtype", None), "freq"):  # pandas Periods
            codes, periods = column.factorize()
            return codes + 1, [None, *periods]
        # Nearly every row may have a time of its own, and there are few days.
        first = as_array("period", head(column, FEW_ROWS), vectors=False).tolist()
        if any(map(has_time, first)):
            items = as_array("period", column, vectors=False).tolist()
            column = np.array(list(map(without_time, items)), object)
        return factorize("period", column)
    if np.datetime_data(times.dtype)[0] not in ("Y", "M"):
        times = times.astype("datetime64[D]", copy=False)
    absent, numbers = np.isnat(times), times.view(np.int64)
    last = int(numbers.max())
    before = int(numbers.min(where=~absent, initial=last)) - 1
    if absent.all() or last - before > _DAYS_IN_CALENDAR:
        return factorize("period", times)
    values = np.arange(before, last + 1).view(times.dtype)
    values[0] = "NaT"
    return np.maximum(numbers, before) - before, values  # type: ignore[return-value]


def split_rows(
    rows: Rows, period: Column, every: Every | None, data: Any = None
) -> tuple[Timeline, dict[int, Rows]]:
    """The rows of each period that has any, by its place."""
    if isinstance(period, str) and data is None:
        data = rows.unchanged_data("period")
    column = resolve("period", period, data)
    codes, values = _coded(column)
    held = rows.align("period", codes, pandas_index(column))
    if rows.unlabelled:
        held = np.append(held, codes[rows.unlabelled.kept])
    used, declared = np.flatnonzero(np.bincount(held)), declared_order(column, ranked=True)
    if len(used) > _MANY_VALUES:  # a column of identifiers is refused from its first few
        name_periods([values[i] for i in used[:_MANY_VALUES].tolist()], every, declared)
    timeline = name_periods([values[i] for i in used.tolist()], every, declared)
    places = np.zeros(len(values), np.int16)
    places[used] = timeline.places
    parts = rows.grouped(places[codes], len(timeline.names) + 1)
    return timeline, {place: parts[place] for place in np.unique(timeline.places).tolist()}
