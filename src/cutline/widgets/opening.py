"""The settings that a new widget opens with."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..core.estimators.estimators import opening_threshold
from ..scene.features.classes import opening_thresholds
from ..scene.model import Model
from ..scene.stage import Feature, Setting, Stage
from .frozen import frozen
from .state import CUT_NAMES, Plan


def _observed(model: Model) -> Model:
    """A given Evaluation's base rate and payoffs become settings, so the model keeps neither."""
    if model.sample.scales is None:
        return model
    parts = {
        column: {name: part.with_base_rate(None) for name, part in by_name.items()}
        for column, by_name in model.segments.items()
    }
    return replace(model, sample=model.sample.with_base_rate(None), segments=parts)


def _implied_by(model: Model) -> dict[str, Any]:
    sample = model.sample
    implied = {
        "base_rate": None if sample.scales is None else sample.base_rate,
        "payoff": sample.payoffs.per_row,
        "payoff_per_amount": sample.payoffs.per_amount,
    }
    names = None if model.is_class else sample.source.classes.names
    return implied | ({"class_names": names} if names else {})


def open_plan(
    models: Mapping[str, Model],
    declared: Mapping[str, Setting],
    views: tuple[str, ...],
    features: tuple[Feature, ...],
    usual: Mapping[str, Any],
    given: Mapping[str, Any],
) -> Plan:
    """The user's settings win over what the data implies, and that over the widget's `usual`."""
    observed = {name: _observed(model) for name, model in models.items()}
    settings = {name: frozen(setting.default) for name, setting in declared.items()} | dict(usual)
    stage = Stage(observed, settings | {"focus": next(iter(models))}, views, features)
    focus = declared["focus"].check(stage, given.get("focus", next(iter(models))))
    model = observed[focus]
    settings |= {
        "focus": focus,
        "higher_is": model.sample.direction.higher_is,
        "view": views[0],
        "segment_by": next(iter(model.segments), None),
    }
    plan = Plan(declared, settings, Stage(observed, settings, views, features))
    wanted = _implied_by(models[focus])
    for feature in features:
        wanted |= feature.opening(plan.stage, given)
    wanted |= given
    for name in declared:
        if name in wanted and name not in CUT_NAMES:
            plan = plan.changed(name, wanted[name])
    if model.is_class:
        common = wanted.pop("threshold", None)  # for each class that `thresholds` leaves out
        if common is None:
            first = opening_thresholds(plan.stage)
        else:
            first = dict.fromkeys(observed, declared["threshold"].check(plan.stage, common))
        plan = plan.changed("thresholds", first)
        chosen = declared["thresholds"].check(plan.stage, wanted.get("thresholds") or {})
        plan = replace(plan, automatic={c: cut for c, cut in first.items() if c not in chosen})
    elif wanted.get("threshold") is None:
        plan = plan.having({"threshold": _usual_threshold(plan, wanted.get("review_threshold"))})
    for name in CUT_NAMES:
        if wanted.get(name) is not None:
            plan = plan.changed(name, wanted[name])
    return plan


def _usual_threshold(plan: Plan, review: Any) -> float:
    sample = plan.stage.sample
    own = opening_threshold(sample)
    best = plan.stage.optima[0] if own is None else own
    if review is None:
        return best
    return float(
        sample.direction.fewest([best, sample.scoring.read_threshold("review_threshold", review)])
    )
