"""Name and order the segments that a column's values make."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from numbers import Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ..checks import MAX_SEGMENTS
from ..types import Column, Ints
from .containers.categories import factorize
from .containers.columns import is_missing

MISSING_SEGMENT = "(missing)"
MISSING_TEXTS = (MISSING_SEGMENT, "(Missing)", "nan", "NaN", "-nan")
"""In this very case: engines print a float NaN so, but "Nan" is a province of Thailand."""
SPACES = " \t\xa0\u3000\r\n"
"""What does not count around a name. SQL trims the very same characters."""

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)?)?", re.ASCII)
_WHOLE_FLOAT = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0")


def moment_of(value: Any) -> datetime | None:
    """A date or a timestamp, of any library or as ISO text, to the microsecond. Else None."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]").item()
    if isinstance(value, date) and not is_missing(value):
        value = value.isoformat()
    if not isinstance(value, str) or not _MOMENT.fullmatch(text := value.strip(SPACES)):
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:  # 2024-13-01 is only a name
        return None


def _readable(moment: datetime) -> datetime | np.datetime64:
    """Midnight with no zone prints as its day, and still equals the timestamp that it came as."""
    is_day = moment.tzinfo is None and moment.time() == time()
    return np.datetime64(moment, "D") if is_day else moment


def segment_name(value: Any) -> Any:
    """The value in the form whose `str` is the segment's name, on screen and in a policy."""
    if isinstance(value, bytes):
        value = value.decode()
    if type(value) is not date and (moment := moment_of(value)):
        return str(_readable(moment)) if isinstance(value, str) else _readable(moment)
    if isinstance(value, str):
        return value.strip(SPACES)
    if isinstance(value, float | np.floating | Decimal) and np.isfinite(float(value)):
        return int(value) if value == int(value) else float(value)
    return value


def lowered(text: str) -> str:
    """Letter by letter, as most engines' LOWER does it: "İzmir" is "izmir", and "ß" stays.

    A no-break space becomes a plain one.
    """
    composed = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    return composed.replace("İ", "i").lower().replace("i\u0307", "i").replace("ς", "σ")  # noqa: RUF001


def segment_key(value: Any) -> Any:
    """The same for every spelling of one segment. None if missing.

    Two spellings are one segment only where a policy's SQL can also tell that they are.
    """
    if moment := moment_of(value):
        return str(moment.astimezone(UTC) if moment.tzinfo else _readable(moment))
    name = segment_name(value)
    if not isinstance(name, str):
        return None if is_missing(name) else name
    if not name or name in MISSING_TEXTS:
        return None
    if lowered(name) in MISSING_TEXTS:
        return name.upper()
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(name)) else lowered(name)


def factorize_segments(argument: str, column: Column) -> tuple[Ints, list[Any]]:
    """`factorize`, keeping the zone that Polars and PyArrow drop on the way to numpy."""
    arrow = nw.dependencies.get_pyarrow()
    chunked = arrow.chunked_array([column]) if arrow and isinstance(column, arrow.Array) else column
    series = nw.from_native(chunked, series_only=True, pass_through=True)
    if not isinstance(series, nw.Series) or not getattr(series.dtype, "time_zone", None):
        return factorize(argument, column)
    in_utc = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    _, firsts, codes = np.unique(in_utc.to_numpy(), return_index=True, return_inverse=True)
    return codes, series[firsts].to_list()


def _segment_order(key: Any) -> tuple[bool, tuple[int, Any]]:
    start = getattr(key, "left", key)  # the bands of pandas.cut
    return key is None, (0, start) if isinstance(start, Real) else (1, str(key))


def name_segments(
    argument: str,
    values: Sequence[Any],
    rows: Sequence[int],
    declared: Sequence[Any] | None = None,
    most: int = MAX_SEGMENTS,
) -> tuple[Ints, list[Any]]:
    """The segments' names in order, and the segment of each of the distinct `values`.

    Those in `declared` come first, in its order.
    """
    keys = [segment_key(value) for value in values]
    by_rows = sorted(zip(keys, values, rows, strict=True), key=lambda e: (e[2], str(e[1])))
    spelt = {key: value for key, value, count in by_rows if count}  # the commonest comes last
    if len(spelt) > most:
        raise ValueError(
            f"{argument} has {len(spelt):,} distinct values, past the limit of {most}. "
            f"Group them into fewer {argument}."
        )
    listed = (key for key in map(segment_key, declared or ()) if key is not None and key in spelt)
    order = list(dict.fromkeys([*listed, *sorted(spelt, key=_segment_order)]))
    places = {key: place for place, key in enumerate(order)}
    names = [MISSING_SEGMENT if key is None else segment_name(spelt[key]) for key in order]
    return np.array([places.get(key, -1) for key in keys]), names
