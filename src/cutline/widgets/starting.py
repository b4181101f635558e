"""Where a widget starts: at its code's values or at `policy=`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..core.checks import listing
from ..core.decision import Decision
from ..core.metrics.choices import own_formulas, read_choices
from ..core.policy.fitting import check_fits
from ..core.policy.goal import stored_goal
from ..core.policy.groups import group_key
from ..core.policy.policy import Policy
from ..core.policy.retraining.rows import NewRows
from ..core.policy.retraining.shift import figures_then
from ..core.policy.rule import Actions, Rule
from ..scene.features.origin import Origin
from ..scene.model import Model, model_named
from .seeking import at_its_goal
from .state import CUT_NAMES, Anchor, Plan

MONEY = ("payoff", "payoff_per_amount")


@dataclass(frozen=True)
class Start:
    settings: Mapping[str, Any]
    is_policy: bool = False
    """Whether the cuts are those of `policy=`."""
    seeks: bool = False
    """Whether the goal is to move the cuts."""
    focus: str | None = None
    """A model to turn to once the cuts are set, which then takes over at their flag rates."""
    chosen_on: Mapping[str, Any] | None = None
    """The model and cuts that the ones in `settings` were matched to."""
    from_file: str | None = None
    """The line that says what the file gave."""
    then: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each model or class, what `policy=` did on the rows that it was chosen on."""

    @property
    def origin(self) -> Origin:
        if self.seeks:
            return Origin(self.from_file, self.then, "goal")
        is_given = "threshold" in self.settings
        return Origin(self.from_file, self.then, "user" if is_given else "default")

    def plan(self, open_plan: Callable[[Mapping[str, Any]], Plan]) -> Plan:
        """A refusal of a value that may have come from a file names the file."""
        try:
            plan = open_plan(self.settings)
            if self.seeks:
                plan = at_its_goal(plan.changed("focus", self.focus) if self.focus else plan)
            elif self.chosen_on:
                cuts = Decision(*(self.chosen_on[name] for name in CUT_NAMES))
                plan = replace(plan, anchor=Anchor(self.chosen_on["focus"], cuts))
            return plan.changed("focus", self.focus) if self.focus else plan
        except (TypeError, ValueError) as refusal:
            if self.from_file:
                refusal.args = (f"{refusal} {self.from_file} It was left as it is.",)
            raise


def start_of(policy: Policy | None, models: Mapping[str, Model], given: dict[str, Any]) -> Start:
    """`given` holds the settings that were passed by keyword."""
    focused = model_named(None, models, str(given.get("focus")))
    code = _implied_by(focused) | given
    if "goal" in code:
        names = focused.sample.names
        known = own_formulas(read_choices(given.get("metrics"), names), names)
        code["goal"] = stored_goal(code["goal"], known)
    if policy is None:
        return Start(code, seeks="goal" in code and "threshold" not in code)
    return _at_policy(policy, models, code)


def _implied_by(model: Model) -> dict[str, Any]:
    """An Evaluation's payoffs and base rate are the code's too."""
    implied = dict(zip(MONEY, model.sample.payoffs, strict=True))
    return {n: v for n, v in (implied | {"base_rate": model.sample.target_rate}).items() if v}


def cuts_in(rule: Rule) -> dict[str, Any]:
    return {name: getattr(rule, name) for name in CUT_NAMES}


def chosen_under(rule: Rule, model: Model) -> dict[str, Any]:
    settings = {
        "goal": rule.stored_goal,
        "base_rate": rule.base_rate,
        "column": rule.sql_column,
        "segment_column": rule.sql_segments,
        "action_names": rule.action_names != Actions() and tuple(rule.action_names),
        **(dict(zip(MONEY, rule.payoffs, strict=True)) if can_price(rule, model) else {}),
    }
    return {name: value for name, value in settings.items() if value}


def can_price(rule: Rule, model: Model) -> bool:
    """Without the amounts, the payoffs per row alone would mislead."""
    return model.sample.counts.has_amounts or not rule.payoffs.per_amount


def check_suits(rule: Rule, model: Model, name: str, any_scale: bool = False) -> None:
    check_fits(rule, model.sample, name, any_scale=any_scale)
    if bool(rule.classes) != model.is_class:
        raise ValueError(
            f"{name} is a policy for one score, and these are for many classes. Start a new one."
            if model.is_class
            else f"{name} has a threshold for each class. Leave out pos_label=, or use for_class."
        )
    if not rule.by_segment:
        return
    column = rule.segment_column
    wanted = "segments=" if column is None else f"segments={column!r}"
    if not model.segments:
        raise ValueError(f"{name} has cutoffs by segment. Pass {wanted} to see what it does.")
    if column and model.segment_column not in (None, column):
        raise ValueError(
            f"{name} has cutoffs by {column!r}, but these segments are by "
            f"{model.segment_column!r}. It was left as it is. Pass {wanted}, or start a new one."
        )
    here = model.segment_labels.values()
    if absent := [n for n in rule.by_segment if group_key(n) not in set(map(group_key, here))]:
        raise ValueError(
            f"{name} has cutoffs for {listing(absent)}, but these rows' segments are "
            f"{listing(here)}. It was left as it is. Pass rows that have them, or start a new one."
        )


def rows_of(model: Model, models: Mapping[str, Model]) -> NewRows:
    if model.is_class:
        return NewRows.of(model.sample, {each.label: each.sample for each in models.values()})
    parts = {model.segment_labels[name]: part for name, part in model.cut_segments.items()}
    return NewRows.of(model.sample, parts)


def _at_policy(policy: Policy, models: Mapping[str, Model], code: dict[str, Any]) -> Start:
    if both := [name for name in CUT_NAMES if name in code]:
        raise TypeError(f"policy and {both[0]} both say where to open. Give one.")
    model = model_named(getattr(policy, "column", None), models, str(code.get("focus")))
    check_suits(policy, model, "policy")
    under = chosen_under(policy, model)
    if code.keys() & MONEY:
        under = {name: value for name, value in under.items() if name not in MONEY}
    judged = models.values() if model.is_class else [model]
    focus = {} if model.is_class else {"focus": model.name}
    return Start(
        under | code | focus | cuts_in(policy),
        is_policy=True,
        then={m.name: then for m in judged if (then := figures_then(policy, m.label))},
    )
