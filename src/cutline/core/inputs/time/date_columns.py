"""Dates that only their whole column explains: one 25/03/2024 tells that 01/02/2024 is February."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from numbers import Real
from typing import Any, NamedTuple

from ..containers.columns import is_number, parse_number
from .dates import DAY_AND_MONTH, Dated, full_year, read_date

_YEARS = range(1950, 2100)
"""What passes for a year among the digits of a number, as in 11.2023 or 112023."""
_FISCAL = re.compile(r"([12]\d{3})([-/])(\d\d)")
_ORDERS = {"dmy": "day", "mdy": "month", "ymd": "year"}
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_EXCEL_DAYS = range(25_569, 73_050)
"""From 1970 to 2099."""
_UNIX_SECONDS = range(10**8, 41 * 10**8)
"""From 1973 to 2099."""


class _Triple(NamedTuple):
    """A date as three numbers, in an order that is not yet known."""

    label: Any
    numbers: tuple[str, str, str]
    separator: str
    has_time: bool

    @classmethod
    def of(cls, label: Any) -> "_Triple | None":
        if found := re.fullmatch(rf"{DAY_AND_MONTH}([ T:].*)?", str(label)):
            return cls(label, (found[1], found[3], found[4]), found[2], bool(found[5]))
        # As a number, 01022024 has lost its first zero.
        found = re.fullmatch(r"(\d?\d)(\d\d)(\d{4})", str(label))
        is_date = found and int(found[3]) in _YEARS
        return cls(label, (found[1], found[2], found[3]), "", False) if found and is_date else None

    def read(self, order: str) -> date | None:
        parts = dict(zip(order, self.numbers, strict=True))
        try:
            day = date(full_year(parts["y"]), int(parts["m"]), int(parts["d"]))
        except ValueError:
            return None
        return day if len(parts["y"]) > 1 else None

    def call(self, order: str) -> str:
        year = "%Y" if len(self.numbers[2]) == 4 else "%y"
        form = self.separator.join(year if part == "y" else f"%{part}" for part in order)
        as_text = 'column.astype("Int64").astype("string").str.zfill(8)'
        column = "column" if self.separator else as_text
        return f'pd.to_datetime({column}, format="{form}"{", exact=False" * self.has_time})'


def _years_spanned(days: Sequence[date]) -> int:
    return max(days).year - min(days).year


def _in_one_order(triples: Sequence[_Triple]) -> list[date] | None:
    """The only reading that suits them all. None if some is no date in any order."""
    each = {order: [triple.read(order) for triple in triples] for order in _ORDERS}
    fitting = {order: list(filter(None, days)) for order, days in each.items() if all(days)}
    # 25/03/24 could be in 2025, but that is believed only where the first number is the steadier.
    others = [_years_spanned(days) for order, days in fitting.items() if order != "ymd"]
    if "ymd" in fitting and others and min(others) <= _years_spanned(fitting["ymd"]):
        del fitting["ymd"]
    if len(set(map(tuple, fitting.values()))) > 1:
        shown = next(t for t in triples if len({t.read(order) for order in fitting}) > 1)
        could = " or the ".join(_ORDERS[order] for order in fitting)
        calls = (f"If it is the {_ORDERS[o]}, pass {shown.call(o)}." for o in fitting)
        raise ValueError(
            f"period has dates such as {shown.label!r}, in which the {could} could come first. "
            + " ".join(calls)
        )
    if fitting:
        return next(iter(fitting.values()))
    if not all(map(any, zip(each["dmy"], each["mdy"], strict=True))):
        return None
    day_first, month_first = (triples[each[order].index(None)].label for order in ("mdy", "dmy"))
    raise ValueError(
        f"period has both {day_first!r}, with the day first, and {month_first!r}, with the month "
        "first, so the other dates could be either. Convert each source before joining them."
    )


def _month_and_year(number: Any) -> tuple[int, int] | None:
    """From 11.2023, a spreadsheet's month that was read as a float, or from 112023."""
    if isinstance(number, str) and number.isdecimal():
        number = int(number)
    if not isinstance(number, int | float) or not 0 < number < 130_000:
        return None
    digits = number if isinstance(number, int) else number * 10_000
    month, year = divmod(round(digits), 10_000)
    is_whole = abs(digits - round(digits)) < 0.02  # as near as float32 comes
    return (month, year) if is_whole and 1 <= month <= 12 and year in _YEARS else None


def _as_months(labels: Sequence[Any]) -> list[Dated] | None:
    months = list(filter(None, map(_month_and_year, labels)))
    # 1.2 and 2.2 are not months of 2000, nor are Excel's days 42005 to 42099 a run of Aprils.
    is_plain = all(year == 2000 for _, year in months) or (
        len({month for month, _ in months}) == 1 and not isinstance(labels[0], float)
    )
    if len(months) < len(labels) or is_plain:
        return None
    return [Dated(date(year, month, 1), "month") for month, year in months]


def fiscal_years(labels: Sequence[Any]) -> list[str] | None:
    """Every year from the first to the last, if the labels are such as 2009/10 and 2010/11."""
    found = list(filter(None, (_FISCAL.fullmatch(str(label)) for label in labels)))
    if not 1 < len(found) == len(labels) or any((int(f[1]) + 1) % 100 != int(f[3]) for f in found):
        return None
    years, separator = [int(f[1]) for f in found], found[0][2]
    if any(f[2] != separator for f in found):
        return sorted(labels, key=lambda label: label[:4])
    return [f"{y}{separator}{(y + 1) % 100:02}" for y in range(min(years), max(years) + 1)]


def is_date(label: Any) -> bool:
    """Whether it is one in some order of its day and month."""
    triple = _Triple.of(label)
    return bool(read_date(label) or (triple and any(map(triple.read, _ORDERS))))


def read_dates(labels: Sequence[Any]) -> list[Dated] | None:
    """None unless all are dates. Those that could be read in two ways are refused."""
    if fiscal_years(labels):
        return None
    dates: dict[Any, Dated] = {}
    triples: list[_Triple] = []
    for label in labels:
        if dated := read_date(label):
            dates[label] = dated
        elif triple := _Triple.of(label):
            triples.append(triple)
        else:
            return _as_months(labels)
    if triples and not triples[0].separator:  # 20112012 is then no day of 2011
        triples += filter(None, map(_Triple.of, dates))
    if triples:
        if (days := _in_one_order(triples)) is None:
            return None
        dates |= {t.label: Dated(day, "day") for t, day in zip(triples, days, strict=True)}
    return [dates[label] for label in labels]


def as_counted_time(labels: Sequence[Any]) -> list[float] | None:
    """The labels as numbers, if all are as large as days or seconds counted from an epoch."""
    if not all(isinstance(label, str | Real) and is_number(label) for label in labels):
        return None
    numbers = [parse_number(label) for label in labels]
    return numbers if _EXCEL_DAYS[0] <= min(numbers) <= max(numbers) < 1e19 else None


def how_to_convert(labels: Sequence[Any]) -> str:
    """For labels that may be times. pd.to_datetime alone would read numbers as nanoseconds."""
    numbers = as_counted_time(labels) or [0]
    first, last = int(min(numbers)), int(max(numbers))
    column = "pd.to_numeric(column)" if isinstance(labels[0], str) else "column"
    if first in _EXCEL_DAYS and last in _EXCEL_DAYS:
        return (
            f"If they are Excel's dates, from {_EXCEL_EPOCH + timedelta(first)} on, pass "
            f'pd.to_datetime({column}, unit="D", origin="{_EXCEL_EPOCH}").'
        )
    for power, unit in enumerate(("s", "ms", "us", "ns")):
        start, end = first // 1000**power, last // 1000**power
        if start in _UNIX_SECONDS and end in _UNIX_SECONDS:
            return (
                f"If they are Unix times, from {_UNIX_EPOCH + timedelta(seconds=start)} on, pass "
                f'pd.to_datetime({column}, unit="{unit}").'
            )
    how = "format=" if isinstance(labels[0], str) else "unit= and origin="
    return f"If they are times, convert them to dates, as with pd.to_datetime and its {how}."


def check_months_are_apart(labels: Sequence[Any]) -> None:
    """As floats, 2023.1 is both January and October, and 2023.11 comes before 2023.2."""
    if not all(isinstance(label, float) and int(label) in _YEARS for label in labels):
        return
    parts = {f"{label:g}".partition(".")[2] for label in labels}
    if parts & {"11", "12"} and parts & set("23456789") and parts <= set(map(str, range(1, 13))):
        raise ValueError(
            "period has years and months as decimal numbers, in which 2023.1 is both January and "
            "October. Read the column as text, as with pd.read_csv(..., dtype=str)."
        )
