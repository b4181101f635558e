"""Exact answers to the optima that the page finds among its stops, and what they will be worth."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from ..core.decision import Decision
from ..core.metrics.point import OperatingPoint
from ..core.progress import finish
from ..core.sample import Sample
from ..core.search.expectation import chance_of_holding, expected_best
from ..core.search.goals import UnreachableGoal
from ..core.search.search import best, near_best_range
from ..core.search.whole_policy import most_profitable_for_each
from .decision import NEAR_BEST
from .metric_list import cuts_that_move
from .model import Model
from .schema import Estimate, Guard, Span
from .stage import Feature, Stage

CONFIDENCE = 0.95
_MATTERS = 0.02
"""An optimum that new data should come this close to needs no second figure."""


@dataclass(frozen=True)
class Answer:
    """The page moves the cuts itself, unless the user has moved on meanwhile."""

    cuts: dict[str, Any]
    reached: bool = True
    remark: str | None = None
    """Why a goal that must hold on new data was not met."""
    chance: float | None = None
    """That the limit holds on new data."""
    best: float | None = None
    expected: float | None = None
    searched: str | None = None
    error: str | None = None


def _expected(sample: Sample, metric: str, here: float, **goal: Any) -> float | None:
    with suppress(ValueError):  # too few rows to cross-validate
        expected = finish(expected_best(sample, metric, **goal), "Cross-validating")
        if abs(expected - here) > _MATTERS * abs(here):
            return expected
    return None


def answer_goal(stage: Stage, request: Mapping[str, Any]) -> Answer:
    metric, segment, review = (
        request["metric"],
        request.get("segment"),
        request.get("review_threshold"),
    )
    step = stage.settings["step"]
    parts = {s.segment: stage.sample_for(s) for s in stage.series if s.segment is not None}
    if request.get("by_segment"):
        found = most_profitable_for_each(
            stage.sample, parts, Decision(request.get("threshold", 0.0), review), step
        )
        return Answer(found.decision._asdict())
    sample = stage.sample if segment is None else parts[segment]
    limits = {name: request.get(name) for name in ("at_least", "at_most")}
    goal = {"sign": request.get("sign"), "step": step, **limits}
    goal["confidence"] = CONFIDENCE if request.get("confident") else None
    limited = [name for bounds in limits.values() for name in bounds or ()]
    moved = [] if review is None else cuts_that_move(metric, *limited)
    if segment is None and len(moved) > 1:
        goal["review"] = True

    def cuts(point: OperatingPoint) -> dict[str, Any]:
        if segment is not None:
            return {"thresholds": {segment: point.threshold}}
        if moved != ["review_threshold"]:
            return {"threshold": point.threshold, "review_threshold": point.review_threshold}
        # Those let through are the same as under a lone threshold in the review threshold's place.
        outer = sample.direction.fewest([request["threshold"], point.threshold])
        return {"threshold": float(outer), "review_threshold": point.threshold}

    try:
        point = best(sample, metric, **goal)
    except UnreachableGoal as missed:
        if goal["confidence"]:
            return Answer({}, reached=False, remark=str(missed))
        return Answer(cuts(missed.nearest), reached=False)
    here = getattr(point, metric)
    answer = Answer(cuts(point), best=here, searched=point.searched)
    if limited and not goal["confidence"]:
        chance = chance_of_holding(
            sample, point.threshold, **limits, review_threshold=point.review_threshold
        )
        answer = replace(answer, chance=chance if chance >= 0 else None)
    return replace(answer, expected=_expected(sample, metric, here, **goal))


@dataclass(frozen=True)
class OutlookPart:
    expected_profit: Estimate
    """What the most profitable cutoff should earn on new data, if that is much less."""
    expected_ks: Estimate
    near_best: Span


class Outlook(Feature):
    """What the optima that the cutoff views mark will be worth."""

    name = "outlook"
    part_type = OutlookPart

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self:
        return cls()

    def part(self, stage: Stage, guard: Guard | None) -> OutlookPart | None:
        return stage.once(Outlook, lambda: _outlook(stage)) if stage.sample.ranks.defined else None


def _outlook(stage: Stage) -> OutlookPart:
    sample, step, observed = stage.sample, stage.settings["step"], stage.model.sample
    ks = stage.model.once("expected KS", lambda: _expected(observed, "ks", observed.ranks.ks))
    if not sample.payoffs.given:
        return OutlookPart(None, ks, None)
    profit = _expected(sample, "profit", sample.at(stage.optima[0]).profit, step=step)
    # With every split among its stops, the page finds that range itself.
    near = (
        None
        if stage.offered[1] and stage.settings["min_group"] == 1
        else near_best_range(sample, NEAR_BEST, step)
    )
    return OutlookPart(profit, ks, near)
