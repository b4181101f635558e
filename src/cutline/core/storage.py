"""What a pickle holds: a version and plain data, so that it names no private module.

A record is a dict of its fields, with its kind's name. Adding a field that has a default needs
nothing here. Renaming or removing one needs a new `VERSION`, and a step in `restored`.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from .counts.counts import Counts, Tally
from .counts.ranks import Ranks
from .direction import read_direction
from .inputs.containers.disguise import disguised
from .inputs.labels import Classes
from .inputs.origin import Origin
from .inputs.rows import Rows
from .inputs.scoring import Scoring
from .inputs.source import Frequencies
from .metrics.payoffs import Payoffs
from .sample import Sample
from .storage_0_1 import KIND, upgraded
from .version import __version__

VERSION = 2

KINDS = (Sample, Rows, Frequencies, Tally, Classes, Scoring, Origin, Payoffs)

LEFT_OUT = {
    "Sample": ("ranks",),
    "Rows": ("data", "named_in", "witness", "held"),
    "LazySource": ("key", "recount"),
    "Selection": ("data", "columns", "conditions", "names", "segments"),
}
"""The caller's frame, whose other columns may be private, queries on it, and what is derived."""

_LAZY_KINDS = ("LazySource", "Selection", "Ranges")


def _lazy_kinds() -> tuple[type, ...]:
    from .lazy import frames, ranges, selection  # only engines' users pay for this import

    return frames.LazySource, selection.Selection, ranges.Ranges


def _kind(name: str, more: Iterable[type]) -> Any:
    known = _lazy_kinds() if name in _LAZY_KINDS else (*KINDS, *more)
    return next((kind for kind in known if kind.__name__ == name), None)


def _fields(record: Any) -> dict[str, Any]:
    name = type(record).__name__
    names = [f.name for f in fields(record) if f.init] if is_dataclass(record) else record._fields
    values = {n: getattr(record, n) for n in names if n not in LEFT_OUT.get(name, ())}
    return values | {"higher_is": record.direction.higher_is} if name == "Sample" else values


def _index_fields(index: Any) -> dict[str, Any]:
    """Row labels may be people's names, so any but integers are kept only as hashes."""
    if hasattr(index, "step"):
        return {"labels": range(index.start, index.stop, index.step), "name": None}
    hidden = disguised(index)
    return {"labels": hidden.to_numpy(), "name": hidden.name}


def _plain(value: Any, more: tuple[type, ...]) -> Any:
    kind = type(value)
    if kind is Counts:
        record = value.tallies | {"weighted": value.weighted, "estimated": value.estimated}
    elif kind.__module__.startswith("cutline") and _kind(kind.__name__, more) is kind:
        record = _fields(value)
    elif nw.dependencies.is_pandas_index(value):
        return {KIND: "Index"} | _index_fields(value)
    elif isinstance(value, Mapping):
        return {key: _plain(item, more) for key, item in value.items()}
    elif kind in (list, tuple):
        return kind(_plain(item, more) for item in value)
    elif kind.__module__.startswith("cutline") or not (
        isinstance(value, Hashable | np.ndarray) or kind.__module__.startswith("sklearn")
    ):
        raise TypeError(f"cutline has no stored form for a {kind.__name__}.")
    else:
        return value
    return {KIND: kind.__name__} | _plain(record, more)


def _revived(value: Any, more: tuple[type, ...]) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_revived(item, more) for item in value)
    if not isinstance(value, dict):
        return value
    record = {key: _revived(item, more) for key, item in value.items()}
    name = record.pop(KIND, None)
    if name is None:
        return record
    if name == "Index":
        if find_spec("pandas") is None:
            return None  # then no column with an index can be passed either
        import pandas

        return pandas.Index(record["labels"], name=record["name"])
    if name == "Counts":
        if not record.pop("weighted"):
            for tally in (each for each in record.values() if isinstance(each, Tally)):
                tally.weights = tally.rows  # one array, which joblib would make two
        return Counts(**record)
    if name == "Sample":
        record["ranks"] = Ranks(record["source"].counts(), read_direction(record.pop("higher_is")))
    return _kind(name, more)(**record)


def stored(value: Any, *more: type) -> dict[str, Any]:
    """For `__getstate__`. `more` are the caller's own dataclasses and named tuples in `value`."""
    return {"version": VERSION, "written_by": __version__, "value": _plain(value, more)}


def restored(state: dict[str, Any], *more: type) -> Any:
    """For `__setstate__`: the value that `stored` was given, or that release 0.1.0 pickled."""
    if "version" not in state:
        return _revived(upgraded(state), more)
    if state["version"] > VERSION:
        raise ValueError(
            f"This pickle was written by cutline {state.get('written_by', 'of a later release')} "
            f"in version {state['version']} of its format, but cutline {__version__} reads up to "
            f"version {VERSION}. Upgrade cutline to open it."
        )
    return _revived(state["value"], more)
