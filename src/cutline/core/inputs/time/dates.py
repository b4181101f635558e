"""Read dates in whatever form they come, and number the calendar's periods."""

import re
from datetime import date, datetime
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ...types import Column

Every: TypeAlias = Literal["day", "week", "month", "quarter", "year"]
UNITS: tuple[Every, ...] = get_args(Every)

ISO_DAY = r"^[12]\d{3}[-/.]\d\d[-/.]\d\d"
DAY_AND_MONTH = r"^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)"
"""The day and the month, either way round, and then the year."""
ANY_TIME = " hh:mm"
"""Put in place of such a date's time, since there are many times and few days."""

_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september")
_MONTHS_BY_NAME = {
    spelt: number
    for number, name in enumerate((*_MONTHS, "october", "november", "december"), 1)
    for spelt in (name, name[:3], name[:4])
}
_YEAR, _RECENT = r"(?P<year>[12]\d{3})", r"(?P<year>(?:19|20)\d\d)"
_SHORT = r"['’]?(?P<year>\d\d)"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_NAME, _TIME = r"(?P<name>[a-z]{3,9})\.?", r"(?:[t :].*)?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){_TIME}",
        rf"{_YEAR}[-/m](?P<month>\d\d?)",
        rf"{_RECENT}(?:(?P<month>\d\d)(?P<day>\d\d)?)?",
        rf"{_RECENT}(?P<month>\d\d)(?P<day>\d\d)[012]\d(?:[0-5]\d){{0,2}}",
        rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
        *(rf"q(?P<quarter>[1-4])[-/ ]?{year}" for year in (_YEAR, f"(?<!\\d){_SHORT}")),
        *(rf"(?P<quarter>[1-4])q[-/ ]?{year}" for year in (_YEAR, _SHORT)),
        rf"{_YEAR}-?w(?P<week>\d\d?)",
        rf"(?P<month>\d\d?)(?:[-/]|\.(?=19|20)){_YEAR}",
        rf"(?:(?P<day>\d\d?)\.?[-/ ]?)?{_NAME},?[-/ ]?{_YEAR}{_TIME}",
        rf"{_NAME} (?P<day>\d\d?),? {_YEAR}{_TIME}",
        rf"{_YEAR}[- ]{_NAME}",
        rf"{_NAME}[-/ ]?{_SHORT}",
        rf"(?P<day>\d\d?)[-/ ]?{_NAME}[-/ ]?{_SHORT}{_TIME}",
    )
]
_BEFORE_TIME = re.compile(rf"{DAY_AND_MONTH}(?=[ T])")
_PANDAS_UNITS: dict[str, Every] = {"W-SUN": "week", "M": "month", "Q-DEC": "quarter"}
_PANDAS_UNITS |= {"Y-DEC": "year", "A-DEC": "year"}
_PANDAS_UNITS |= dict.fromkeys(("D", "B", "h", "H", "min", "T", "s", "S"), "day")
_NUMPY_UNITS: dict[str, Every] = {"Y": "year", "M": "month"}


class Dated(NamedTuple):
    start: date
    unit: Every
    """How long a time the value stands for."""


def full_year(digits: str) -> int:
    """Two digits are a year from 1969 to 2068, as they are to strptime and pandas."""
    return int(digits) if len(digits) > 2 else 1969 + (int(digits) - 69) % 100


def _from_text(text: str) -> Dated | None:
    text = _WEEKDAY.sub("", text)
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if found is None:
        return None
    parts = {name: part for name, part in found.groupdict().items() if part}
    if "name" in parts:
        parts["month"] = _MONTHS_BY_NAME.get(parts.pop("name"), 0)
    numbers = {name: int(part) for name, part in parts.items()} | {"year": full_year(parts["year"])}
    unit = next(unit for unit in UNITS if unit in numbers)
    try:
        if unit == "week":
            return Dated(date.fromisocalendar(numbers["year"], numbers["week"], 1), unit)
        month = numbers.get("month", 3 * numbers.get("quarter", 1) - 2)
        return Dated(date(numbers["year"], month, numbers.get("day", 1)), unit)
    except ValueError:
        return None


def read_date(value: Any) -> Dated | None:
    """None if it is no date. A timestamp falls on the day that its own zone's clock shows."""
    if isinstance(value, np.datetime64):
        unit = _NUMPY_UNITS.get(np.datetime_data(value.dtype)[0], "day")
        day = value.astype("datetime64[D]").item()
        return Dated(day, unit) if isinstance(day, date) else None
    if isinstance(value, date):
        return Dated(date(value.year, value.month, value.day), "day")
    if is_pandas_period(value):
        own = _PANDAS_UNITS.get(value.freqstr)
        first = value.asfreq("D", "start")
        return own and Dated(date(first.year, first.month, first.day), own)
    return _from_text(str(value).lower()) if isinstance(value, str | int) else None


def without_time(value: Any) -> Any:
    """A timestamp's day, be it text or not. Anything else stays as it is."""
    if isinstance(value, str):
        if day := _BEFORE_TIME.match(value):
            return day[0] + ANY_TIME
        return value[:10] if value[10:11] in ("T", " ") and value[4] in "-/." else value
    return value.date() if isinstance(value, datetime) and value == value else value


def is_pandas_period(value: Any) -> bool:
    return hasattr(value, "freqstr") and hasattr(value, "ordinal")


def has_time(value: Any) -> bool:
    is_cut = without_time(value) is not value
    return is_cut and bool(read_date(value) or _BEFORE_TIME.match(value))


def local_times(column: Column) -> NDArray[np.datetime64] | None:
    """A column whose type is a date or a timestamp, by the clock of its own zone."""
    if nw.dependencies.is_pandas_index(column):
        column = column.to_series()
    elif hasattr(column, "type") and not hasattr(column, "chunks"):  # a plain PyArrow array
        column = nw.dependencies.get_pyarrow().chunked_array([column])
    if nw.dependencies.is_into_series(column):
        series = nw.from_native(column, series_only=True)
        if series.dtype not in (nw.Date, nw.Datetime):
            return None
        if getattr(series.dtype, "time_zone", None):
            series = series.dt.replace_time_zone(None)
        column = series.to_numpy()
    return column if isinstance(column, np.ndarray) and column.dtype.kind == "M" else None


def period_number(year: Any, month: Any, day: Any, every: Every) -> Any:
    """Consecutive periods get consecutive numbers. It takes integers or an engine's expressions."""
    if every not in ("day", "week"):
        months = year * 12 + month - 1
        return months if every == "month" else months // (3 if every == "quarter" else 12)
    # Counted from March, a year ends with its leap day.
    years, since_march = year - (14 - month) // 12, (month + 9) % 12
    leap_days = years // 4 - years // 100 + years // 400
    ordinal = years * 365 + leap_days + (since_march * 306 + 5) // 10 + day - 306
    return ordinal if every == "day" else (ordinal - 1) // 7


def period_name(number: int, every: Every) -> str:
    if every == "day":
        return date.fromordinal(number).isoformat()
    if every == "week":
        year, week, _ = date.fromordinal(number * 7 + 1).isocalendar()
        return f"{year}-W{week:02}"
    if every == "month":
        return f"{number // 12}-{number % 12 + 1:02}"
    return f"{number // 4}-Q{number % 4 + 1}" if every == "quarter" else str(number)
