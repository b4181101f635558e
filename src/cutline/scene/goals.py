"""Exact answers to the goals that the page first tries among its stops."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..core.decision import Decision
from ..core.policy.goal import SIDES, Arguments, arguments_of, stored_goal
from ..core.progress import finish
from ..core.sample import Sample
from ..core.search.expectation import chance_of_holding, expected_best
from ..core.search.whole_policy import (
    Found,
    UnderPolicy,
    best_decision,
    most_profitable_for_each,
    point_under,
)
from .stage import Stage

CONFIDENCE = 0.95
_MATTERS = 0.02
"""An optimum that new data should come this close to needs no second figure."""


@dataclass(frozen=True)
class Answer:
    """The page moves the cuts itself, unless the user has moved on meanwhile."""

    cuts: dict[str, Any]
    """The whole policy that the rest is about."""
    reached: bool = True
    chance: float | None = None
    """That the limit holds on new data."""
    expected: float | None = None
    searched: str | None = None
    error: str | None = None


def _expected(sample: Sample, metric: str, **goal: Any) -> float:
    with suppress(ValueError):  # too few rows to cross-validate
        return finish(expected_best(sample, metric, **goal), "Cross-validating")
    return math.nan


def _if_apart(expected: float, here: float) -> float | None:
    return expected if abs(expected - here) > _MATTERS * abs(here) else None


def expected_if_lower(sample: Sample, metric: str, here: float, **goal: Any) -> float | None:
    """What the best threshold should deliver on new data, if that is not about `here`."""
    return _if_apart(_expected(sample, metric, **goal), here)


def _for_each(sample: Sample, parts: Mapping[str, Sample], start: Decision, step: Any) -> Answer:
    decision = most_profitable_for_each(sample, parts, start, step).decision
    if start.review_threshold is not None:
        return Answer(decision._asdict())
    # Profit adds up, and so does what each segment's own choice flatters it by.
    expected = sum(_expected(part, "profit", step=step) for part in parts.values())
    here = point_under(sample, parts, decision).profit
    return Answer(decision._asdict(), expected=_if_apart(expected, here))


def _chance(
    sample: Sample, parts: Mapping[str, Sample], decision: Decision, limits: Mapping[str, Any]
) -> float | None:
    if decision.thresholds:
        sample = UnderPolicy.around(sample, segments=parts, start=decision)
    chance = chance_of_holding(
        sample, decision.threshold, **limits, review_threshold=decision.review_threshold
    )
    return None if math.isnan(chance) else chance


def _on_new_data(
    sample: Sample, found: Found, metric: str, here: float, **goal: Any
) -> float | None:
    """A lone cut of a band splits the rows as one threshold does, so it is cross-validated so."""
    if found.decision.thresholds:
        return None
    return expected_if_lower(sample, metric, here, review=len(found.moved) > 1, **goal)


def arguments_in(stage: Stage, request: Mapping[str, Any]) -> Arguments:
    """A request's metric and limits, with the formula of each that is the user's own."""
    asked = {name: request.get(name) for name in ("metric", *SIDES)}
    return arguments_of(stored_goal(asked, stage.own_metrics) or {})


def answer_goal(stage: Stage, request: Mapping[str, Any]) -> Answer:
    """`request` holds the cuts on screen, `best()`'s arguments, and which cuts may move."""
    cuts = {name: request.get(name, stage.settings[name]) for name in Decision._fields}
    start = Decision(**cuts | {"thresholds": None} if stage.model.is_class else cuts)
    asked, step, sample = arguments_in(stage, request), stage.settings["step"], stage.sample
    metric = asked["metric"]
    parts = {s.segment: stage.sample_for(s) for s in stage.series if s.segment is not None}
    if request.get("by_segment"):
        return _for_each(sample, parts, start, step)
    limits = {name: asked.get(name) for name in SIDES}
    goal = {"sign": request.get("sign"), "step": step, **limits}
    goal["confidence"] = CONFIDENCE if request.get("confident") else None
    moving = {name: request.get(name) for name in ("segment", "only")}
    found = best_decision(sample, parts, start, metric, **moving, **goal)
    if found.missed:
        return Answer((start if goal["confidence"] else found.decision)._asdict(), reached=False)
    answer = Answer(found.decision._asdict(), searched=found.searched)
    if any(limits.values()) and not goal["confidence"]:
        answer = replace(answer, chance=_chance(sample, parts, found.decision, limits))
    if moving["only"] and start.review_threshold is not None:
        return answer
    point = point_under(sample, parts, found.decision)
    here = point.compute(metric) if callable(metric) else getattr(point, metric)
    return replace(answer, expected=_on_new_data(sample, found, metric, here, **goal))
