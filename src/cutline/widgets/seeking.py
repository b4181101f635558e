"""What a change from Python means for the goal. The page does the same by itself."""

from dataclasses import replace

from ..core.decision import Decision
from ..core.policy.goal import has_limits
from ..core.policy.groups import group_key
from ..core.policy.retraining.refitting import pursued, pursued_by_class
from ..core.policy.retraining.rows import NewRows
from .state import CUT_NAMES, Plan


def after_setting(name: str, plan: Plan, before: Plan) -> Plan:
    """A goal moves the cuts. Cuts that are set by hand end a goal that has no limit to watch."""
    if name == "goal":
        return at_its_goal(plan)
    if name in CUT_NAMES and plan is not before and not has_limits(plan.settings["goal"]):
        return plan.changed("goal", None)
    return plan


def at_its_goal(plan: Plan) -> Plan:
    stage, goal = plan.stage, plan.settings["goal"]
    if goal is None:
        return plan
    if step := goal.get("step", plan.settings["step"]):
        goal = goal | {"step": step}
        plan = plan.changed("goal", goal)
    is_class = stage.model.is_class
    parts = {n: m.sample for n, m in stage.models.items()} if is_class else stage.model.cut_segments
    priced = {
        stage.labels[name]: replace(stage.priced(part), scales=stage.sample.scales)
        for name, part in parts.items()
    }
    rows = NewRows.of(stage.sample, priced)
    if is_class:
        found = pursued_by_class(goal, rows)
        by_name = {n: found[key] for n in parts if (key := group_key(stage.labels[n])) in found}
        return replace(plan.changed("thresholds", by_name), automatic={**plan.automatic, **by_name})
    threshold, review, own = plan.cuts
    by_key = {group_key(stage.labels[name]): cut for name, cut in (own or {}).items()}
    threshold, review, moved = pursued(goal, rows, Decision(threshold, review, by_key))
    plan = plan.having({"threshold": threshold, "review_threshold": review})
    if moved:
        plan = plan.changed("thresholds", {rows.names[key]: cut for key, cut in moved.items()})
    return replace(plan, anchor=None)
