"""The metrics that a caller asks for: built-in ones by name, and the caller's own formulas."""

from collections.abc import Callable, Collection, Mapping
from operator import attrgetter
from typing import Any, TypeAlias

from .catalog import find_metric
from .formulas import Formula, Tree, trace
from .point import OperatingPoint

Choice: TypeAlias = str | tuple[str, Formula]


def read_choices(metrics: Any, names: Collection[str]) -> list[Choice] | None:
    """`metrics=`, checked against the `names` that a formula may use."""
    if metrics is None:
        return None
    choices: list[Choice] = []
    for entry in _entries(metrics):
        match entry:
            case str():
                name = find_metric("An entry of metrics", entry)[0]
                choices.append(str(entry))
                trace(attrgetter(name), names)  # refuses an amount where there are none
            case (str() as label, Callable() as formula):
                taken = (*names, *dir(OperatingPoint), *own_formulas(choices, names))
                if label in taken or label.startswith("_"):
                    raise ValueError(f"metrics: the name {label!r} is taken. Choose another.")
                trace(formula, names)
                choices.append((label, formula))
            case _:
                raise TypeError(
                    "metrics takes names and (name, formula) pairs, such as "
                    f'["precision", ("Misses", lambda c: c.fn)], not {entry!r}.'
                )
    return choices


def _entries(metrics: Any) -> list[Any]:
    if isinstance(metrics, Mapping):
        return list(metrics.items())
    several = hasattr(metrics, "__iter__") and not isinstance(metrics, str)
    return list(metrics) if several else [metrics]


def own_formulas(choices: list[Choice] | None, names: Collection[str]) -> dict[str, Tree]:
    return {c[0]: trace(c[1], names) for c in choices or () if not isinstance(c, str)}


def metric_columns(metrics: Any, names: Collection[str]) -> dict[str, Tree]:
    """A table's columns for `metrics=`, each under the name that it was asked for by."""
    entries = _entries(metrics)
    own = own_formulas(read_choices(entries, names), names)
    labels = (entry if isinstance(entry, str) else entry[0] for entry in entries)
    return {label: own.get(label, label) for label in labels}
