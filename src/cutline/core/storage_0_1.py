"""Open the pickles of release 0.1.0, which name the private modules that it had.

Those names lead to stand-ins that only hold what they are given. `upgraded` then reads them.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .estimators.recognition import remember_scores
from .inputs.origin import Origin
from .metrics.formulas import Scope
from .metrics.point import OperatingPoint
from .sample import sample_of

KIND = "__kind__"

_CORE = "cutline.core."
_NOW_PACKAGES = ("estimators", "calibration", "counts", "ranking")
_HELD = {
    "calibration": (),
    "comparison": (),
    "counts": ("Counts", "Steps", "Tally"),
    "estimators": ("Origin",),
    "formulas": (),
    "groups": ("Entries", "Groups"),
    "labels": ("Classes",),
    "lazy.bins": ("Bins",),
    "lazy.counts": ("BinnedCounts", "Segment", "Segments"),
    "lazy.door": ("Selection",),
    "lazy.source": ("LazySource",),
    "logistic": ("Line",),
    "point": (),
    "ranking": ("Ranking",),
    "recalibrator": ("IsotonicMap", "LogisticMap"),
    "reliability": ("Binned",),
    "repair": (),
    "rows": ("Rows",),
}
"""Each old module, and its classes that an Evaluation, Calibration or Recalibrator held."""
_RESULTS = ("Change", "Comparison", "HosmerLemeshow", "Repair")


class _Held:
    """Takes an object's attributes, or a named tuple's items."""

    items: tuple[Any, ...]
    state: dict[str, Any]

    def __new__(cls, *items: Any) -> "_Held":
        held = super().__new__(cls)
        held.items = items
        return held

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.state = state


class _Point:
    def __new__(cls) -> Any:
        """The old attributes then replace those of a blank point."""
        return OperatingPoint(0.0, Scope({}, {}), ())


def _old_class(module: str, name: str) -> Any:
    if name in _HELD[module]:
        return _Held
    if (module, name) in (("calibration", "Calibration"), ("recalibrator", "Recalibrator")):
        return getattr(sys.modules["cutline"], name)
    if (module, name) in (("formulas", "Scope"), ("point", "OperatingPoint")):
        return Scope if name == "Scope" else _Point
    if name in _RESULTS:
        raise ValueError(
            f"This pickle holds a {name} from cutline 0.1.0, whose tests have changed since. "
            "Open it with that release, and compute it again from the evaluations."
        )
    raise AttributeError(f"module {_CORE + module!r} has no attribute {name!r}")


class _OldModules(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        old = fullname.startswith(_CORE) and fullname.removeprefix(_CORE) in _HELD
        return ModuleSpec(fullname, self) if old else None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix(_CORE)
        vars(module)["__getattr__"] = lambda name: _old_class(old, name)


# `pickle.loads` offers no hook, so the names have to be there as soon as cutline is imported.
sys.meta_path.append(_FINDER := _OldModules())
for _package in _NOW_PACKAGES:
    _FINDER.exec_module(import_module(_CORE + _package))


def _record(kind: str, held: _Held, *names: str, **more: Any) -> dict[str, Any]:
    return {KIND: kind, **{name: held.state[name] for name in names}, **more}


def _classes(held: _Held) -> dict[str, Any]:
    return _record("Classes", held, "positive", "negative", "names")


def _scoring(classes: _Held, column: int | None = None) -> dict[str, Any]:
    """New scores could be both columns of `predict_proba`, if it was clear which to read."""
    labels = positive, _ = classes.state["positive"], classes.state["negative"]
    if set(labels) not in ({0, 1}, {-1, 1}) and column is None:
        return {KIND: "Scoring"}
    names = tuple(sorted(labels, key=lambda label: (isinstance(label, str), label)))
    place = names.index(positive) if column is None else column
    return {KIND: "Scoring", "class_names": names, "class_column": place}


def _source(state: dict[str, Any], scoring: dict[str, Any]) -> dict[str, Any]:
    source, classes = state["_source"], _classes(state["_classes"])
    if source is None:
        columns = ("scores", "weights", "amounts", "rows", "squares", "means")
        sides = {
            side: _record("Tally", state["_counts"].state[side], *columns)
            for side in ("pos", "neg")
        }
        # from_counts gives frequencies. Only a repair's rows can have had weights.
        tallies = (tally for tally in sides.values() if tally["weights"] is not None)
        weighted = any((tally["weights"] != tally["rows"]).any() for tally in tallies)
        counts = {KIND: "Counts", **sides, "weighted": weighted}
        return {KIND: "Frequencies", "tallied": counts, "classes": classes}
    read_as = {KIND: "Scoring", "column": scoring["column"], "missing": scoring["missing"]}
    shared = {"classes": classes, "read_as": read_as}
    if "bins" not in source.state:
        columns = ("positive", "scores", "weights", "amounts", "given", "kept")
        return _record("Rows", source, *columns, "dropped", "index", **shared)
    bins = _record("Ranges", source.state["bins"], "low", "high", "sums")
    selection = _record("Selection", source.state["selection"], "precision")
    return _record("LazySource", source, "dropped", bins=bins, selection=selection, **shared)


def _origin(method: str, label: Any, column: int, probe: Any, probe_scores: Any) -> Origin:
    """Its rows of X still recognise the model in this process, and are never saved again."""
    origin = Origin(method, label, column, negated=method == "decision_function" and column == 0)
    remember_scores(origin, probe, probe_scores)
    return origin


def _evaluation(state: dict[str, Any]) -> dict[str, Any]:
    origin = state.get("_origin")
    made = origin.state if origin else {}
    column = made["column"] if made.get("method") == "predict_proba" else None
    scoring = _scoring(state["_classes"], column)
    scoring |= {"column": state.get("_column"), "missing": state.get("_missing", "raise")}
    if made:
        scoring["origin"] = _origin(**made)
    scales, target_rate = state.get("_scales"), state.get("_target_rate")
    unscaled = target_rate is None and set((scales or {}).values()) <= {1.0}
    payoffs = {"per_row": state["_payoff"], "per_amount": state["_payoff_per_amount"]}
    return {
        KIND: "Sample",
        "source": _source(state, scoring),
        "higher_is": state["_ranking"].state["higher_is"],
        "scoring": scoring,
        "payoffs": {KIND: "Payoffs", **payoffs},
        "target_rate": target_rate,
        "scales": None if unscaled else scales,
    }


def _recalibrator(state: dict[str, Any]) -> dict[str, Any]:
    if "map_" not in state:
        return state
    first, second = state["map_"].items
    fitted = {KIND: "IsotonicMap", "scores": first, "probabilities": second}
    if isinstance(first, _Held):
        line = dict(zip(("level", "slope", "centre"), first.items, strict=True))
        fitted = {KIND: "LogisticMap", "line": {KIND: "Line", **line}, "padding": second}
    others = {name: value for name, value in state.items() if name != "_classes"}
    classes = state["_classes"]
    return others | {"map_": fitted, "labels_": _classes(classes), "scoring_": _scoring(classes)}


def upgraded(state: dict[str, Any]) -> Any:
    """An old object's attributes as the value that version 2 stores. Cached figures are dropped."""
    if "_evaluation" in state:  # a Calibration, whose Evaluation is already open
        return sample_of(state["_evaluation"])
    return _evaluation(state) if "_source" in state else _recalibrator(state)
