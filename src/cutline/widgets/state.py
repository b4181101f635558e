"""`State`: all that a widget knows. A change derives the next one whole, or raises."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.counts.steps import nearest_multiple
from ..core.decision import Decision
from ..core.direction import read_direction
from ..core.metrics.point import OperatingPoint
from ..core.policy.goal import names_limited
from ..core.policy.policy import Policy
from ..core.policy.rule import altered
from ..scene.codec import encode
from ..scene.decision import cuts_of, point_of, policy_of
from ..scene.describe import describe, stop_table
from ..scene.features.simulated import simulated_model
from ..scene.metric_list import speaks_of_a_test, uses_amounts
from ..scene.model import Model
from ..scene.privacy import disclosed
from ..scene.rivals import Scored, matched_decision
from ..scene.stage import Setting, Stage
from .frozen import frozen

CUT_NAMES = Decision._fields


class Anchor(NamedTuple):
    """The cuts as they were last chosen, and on which model. Looking at another moves none."""

    focus: str
    cuts: Decision


@dataclass(frozen=True, eq=False)
class Plan:
    """The settings and their stage, before anything is counted."""

    declared: Mapping[str, Setting]
    settings: Mapping[str, Any]
    stage: Stage
    anchor: Anchor | None = None
    by_model: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Settings that are on one model's scale, kept while another has the focus."""
    automatic: Mapping[str, float] = field(default_factory=dict)
    """By class, the thresholds that it opened with for want of a chosen one."""

    @property
    def cuts(self) -> Decision:
        return cuts_of(self.stage, self.settings)

    def changed(self, name: str, given: Any) -> "Plan":
        """With one setting checked and changed, and any others that must follow it."""
        old = self.settings[name]
        value = old if given is old else frozen(self.declared[name].check(self.stage, given))
        if same(value, old):
            return self
        if name == "focus":
            return self._refocused(value)
        changes, model = {name: value}, None
        if name == "higher_is":
            model = self.stage.model.with_direction(read_direction(value))
        elif name == "simulation":
            model = simulated_model(value).with_direction(self.stage.model.sample.direction)
        elif name in CUT_NAMES and self.stage.model.is_class:
            changes = self._class_cuts(changes)
        plan = self.having(changes, model)
        return replace(plan, anchor=None) if name in (*CUT_NAMES, "higher_is") else plan

    def having(self, changes: Mapping[str, Any], model: Model | None = None) -> "Plan":
        settings = {**self.settings, **{name: frozen(value) for name, value in changes.items()}}
        followed = {name for feature in self.stage.features for name in feature.follows}
        restages = any(self.declared[name].restages or name in followed for name in changes)
        # A goal needs a new scene only if the page has no amounts to count its limits with.
        restages |= any(map(uses_amounts, names_limited(changes.get("goal"))))
        # A test's intervals allow for the goal that its threshold was chosen for.
        restages |= "goal" in changes and speaks_of_a_test(settings["metrics"])
        restages |= self.stage.follows_cuts and not changes.keys().isdisjoint(CUT_NAMES)
        drawn_for = _other_classes if self.stage.model.is_class else _own_cutoffs
        if restages or drawn_for(settings) != drawn_for(self.settings):
            return replace(self, settings=settings, stage=self.stage.changed(settings, model))
        return replace(self, settings=settings)

    def _class_cuts(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """`threshold` is the entry of `thresholds` for the class in focus."""
        focus = self.settings["focus"]
        own = {focus: changes["threshold"]} if "threshold" in changes else changes["thresholds"]
        every = {**(self.settings["thresholds"] or {}), **own}
        return {"thresholds": every, "threshold": every.get(focus, self.settings["threshold"])}

    def _refocused(self, focus: str) -> "Plan":
        """The new model takes over at the flag rates of the anchor."""
        stage, settings, model = self.stage, self.settings, self.stage.models[focus]
        bands = settings["bands"]
        kept = {**self.by_model, settings["focus"]: {"bands": bands, "column": settings["column"]}}
        own = kept.get(focus, {"bands": 10 if np.ndim(bands) else bands, "column": None})
        changes = {"focus": focus, "higher_is": model.sample.direction.higher_is, **own}
        if model.is_class:
            changes["threshold"] = settings["thresholds"][focus]
            return replace(self.having(changes), by_model=kept)
        anchor = self.anchor or Anchor(settings["focus"], self.cuts)
        cuts = anchor.cuts if anchor.focus == focus else _matched(stage, anchor, model)
        return replace(self.having(changes | cuts._asdict()), anchor=anchor, by_model=kept)


def _own_cutoffs(settings: Mapping[str, Any]) -> list[str] | None:
    """Which segments have one. The rule's code is written anew when that changes."""
    return None if settings["thresholds"] is None else list(settings["thresholds"])


def _other_classes(settings: Mapping[str, Any]) -> dict[str, float]:
    """A scene counts each class that is not in focus at its threshold."""
    return {**(settings["thresholds"] or {}), settings["focus"]: 0.0}


def _matched(stage: Stage, anchor: Anchor, model: Model) -> Decision:
    rate, step = stage.settings["base_rate"], stage.settings["step"]
    new, old = (
        Scored(each.sample.with_base_rate(rate), each.cut_segments)
        for each in (model, stage.models[anchor.focus])
    )

    def on_step(cut: float) -> float:
        return float(nearest_multiple(cut, step)) if step else cut

    threshold, review, own = matched_decision(new, old, anchor.cuts)
    if review is not None:  # matched on other rows, the two may have crossed
        threshold = float(model.sample.direction.flagging_fewer(threshold, review))
    return Decision(
        on_step(threshold),
        None if review is None else on_step(review),
        own and {name: on_step(cut) for name, cut in own.items()},
    )


def same(first: Any, second: Any) -> bool:
    plain = (str, float, int, dict, list, tuple, OperatingPoint, Policy)
    return first is second or (
        isinstance(first, plain) and isinstance(second, plain) and first == second
    )


@dataclass(frozen=True, eq=False)
class State:
    plan: Plan
    serial: int
    scene: Any
    """Encoded, for a live page."""
    exact: Any
    """An encoded table of the cuts that are not stops, if any."""
    point: OperatingPoint
    policy: Policy

    @cached_property
    def saved(self) -> Any:
        """The disclosed scene, encoded. A notebook keeps it, and the picture is drawn from it."""
        return encode(disclosed(self.plan.stage, self.plan.cuts, self.serial))

    @classmethod
    def of(cls, plan: Plan, earlier: "State | None" = None, redraw: bool = False) -> "State":
        """`redraw` asks for a new scene of the same stage, whose long work has moved on."""
        stage, cuts, goal = plan.stage, plan.cuts, plan.settings["goal"]
        if cuts.review_threshold is not None:
            stage.sample.direction.check_band(cuts.threshold, cuts.review_threshold)
        serial = earlier.serial if earlier else 0
        if earlier and earlier.plan.stage is stage and not redraw:
            is_as_before = (earlier.plan.cuts, earlier.policy.stored_goal) == (cuts, goal)
            if is_as_before and not stage.model.is_class:
                return replace(earlier, plan=plan)
            scene = earlier.scene
        else:
            serial += 1
            scene = encode(describe(stage, serial))
        between = np.setdiff1d(cuts.numbers, stage.stops)
        exact = encode(stop_table(stage, between)) if len(between) else None
        policy = policy_of(stage, cuts, plan.settings["thresholds"])
        policy = Policy.of(altered(policy, stored_goal=goal)) if goal else policy
        return cls(plan, serial, scene, exact, point_of(stage, cuts), policy)
