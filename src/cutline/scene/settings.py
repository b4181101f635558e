"""Every setting that all widgets share: its default, and the check on a new value."""

from collections.abc import Mapping
from typing import Any

from ..core.checks import check_count
from ..core.counts.steps import check_step
from ..core.direction import read_direction
from ..core.metrics.choices import read_choices
from ..core.metrics.views import VIEWS
from ..core.policy.goal import StoredGoal, arguments_of, limits_in, stored_goal
from ..core.policy.groups import group_key
from ..core.policy.sql.dialects import DIALECTS, find_dialect
from .checks import count_or_edges, names_in, names_of, one_of
from .features.simulated import read_simulation
from .stage import Setting, Stage

PANELS = (
    *("tabs", "figures", "rule", "plot", "matrix", "metrics", "distributions"),
    *("simulation", "controls", "details"),
)


def _cut(argument: str, stage: Stage, value: Any) -> float:
    return stage.model.sample.scoring.read_threshold(argument, value)


def _thresholds(stage: Stage, value: Any) -> dict[str, float] | None:
    many = stage.model.is_class
    known = stage.models if many else stage.model.cut_segments
    if value is None and not many:
        return None
    if not known:
        raise ValueError("thresholds gives segments cutoffs of their own. Pass segments= first.")
    if not isinstance(value, Mapping):
        raise TypeError(f"thresholds must be a dict, such as {{{next(iter(known))!r}: 0.3}}.")
    by_key = {group_key(label): name for name, label in stage.labels.items()}
    given = {
        one_of("A key of thresholds", by_key.get(group_key(name), str(name)), known): cut
        for name, cut in value.items()
    }
    return {n: _cut(f"thresholds[{n!r}]", stage, given[n]) for n in known if n in given}


def _review(stage: Stage, value: Any) -> float | None:
    if value is not None and stage.model.is_class:
        raise ValueError("review_threshold needs one class against the rest. Pass pos_label=.")
    return None if value is None else _cut("review_threshold", stage, value)


def _segment(stage: Stage, segment: Any) -> str | None:
    names = [name for parts in stage.model.segments.values() for name in parts]
    if segment is not None and not names:
        raise ValueError("segment selects one of the segments. Pass segments= first.")
    alike = [name for name in names if group_key(name) == group_key(segment)]
    name = alike[0] if alike and str(segment) not in names else str(segment)
    return None if segment is None else one_of("segment", name, names)


def _segment_by(stage: Stage, column: Any) -> str | None:
    columns = stage.model.segments
    if column is not None and not columns:
        raise ValueError("segment_by chooses among the columns of segments=. Pass those first.")
    return (
        next(iter(columns), None) if column is None else one_of("segment_by", str(column), columns)
    )


def _view(stage: Stage, view: Any) -> str:
    if one_of("view", view, stage.views) == "net_benefit" and not stage.shows_probabilities:
        raise ValueError(
            'view="net_benefit" needs probabilities of the positive class, since a threshold is '
            "read as odds. Turn the scores into probabilities with cl.Recalibrator."
        )
    return str(view)


def _column(argument: str) -> Setting:
    def check(_: Stage, column: Any) -> str | None:
        if column is not None and (not isinstance(column, str) or not column or "\0" in column):
            raise ValueError(f"{argument} must be a column's name, not {column!r}.")
        return column

    return Setting(None, check)


def _by_view(argument: str, *choices: Any) -> Setting:
    def check(_: Stage, given: Any) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            raise TypeError(f"{argument} must be a dict by view, such as {{'roc': {choices[1]}}}.")
        return {
            one_of(f"A key of {argument}", view, VIEWS): choices[
                choices.index(one_of(argument, value, choices))
            ]
            for view, value in given.items()
        }

    return Setting({}, check, restages=False)


def _row_name(_: Stage, name: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f'row_name must say what the rows are, such as "loans", not {name!r}.')
    return name.strip()


def _goal(stage: Stage, given: Any) -> StoredGoal | None:
    goal = stored_goal(given, stage.own_metrics)
    # Payoffs may be taken away and typed again, and a limit on profit waits for them meanwhile.
    limits_in(goal, stage.sample.with_payoffs({"tp": 0}, None))
    return goal


def _choice(name: str, *choices: Any, restages: bool = False) -> Setting:
    return Setting(
        choices[0], lambda _, v: choices[choices.index(one_of(name, v, choices))], restages
    )


def _text() -> Setting:
    return Setting("", lambda _, value: "" if value is None else str(value), restages=False)


# A new widget takes them in this order, so each check may rely on those above it.
SETTINGS: dict[str, Setting] = {
    "focus": Setting(None, lambda stage, v: one_of("focus", str(v), stage.models)),
    "higher_is": Setting("positive", lambda _, v: read_direction(v).higher_is),
    "simulation": Setting(None, lambda stage, v: read_simulation(stage.settings["simulation"], v)),
    "base_rate": Setting(None, lambda stage, v: stage.model.sample.with_base_rate(v).target_rate),
    "payoff": Setting(
        {}, lambda stage, v: stage.model.sample.with_payoffs(v, None).payoffs.per_row
    ),
    "payoff_per_amount": Setting(
        {}, lambda stage, v: stage.model.sample.with_payoffs(None, v).payoffs.per_amount
    ),
    "step": Setting(None, lambda _, v: None if v is None else check_step(v)),
    "bands": Setting(10, lambda _, v: count_or_edges("bands", v)),
    "intervals": _choice("intervals", False, True, restages=True),
    "metrics": Setting(
        None, lambda stage, v: read_choices(v, stage.model.sample.names), sync=False
    ),
    "goal": Setting(None, _goal, restages=False, shown=lambda _, goal: goal and arguments_of(goal)),
    "class_names": Setting(
        ("positive", "negative"),
        lambda _, v: names_of("class_names", v, ("bad", "good")),
        sync=False,
    ),
    "action_names": Setting(
        ("flag", "pass"),
        lambda _, v: names_of("action_names", v, ("decline", "approve"), most=3),
        sync=False,
    ),
    "row_name": Setting("rows", _row_name, sync=False),
    "speak_of": _choice("speak_of", "flagged", "passed", restages=True),
    "column": _column("column"),
    "segment_column": _column("segment_column"),
    "dialect": Setting(
        "ansi", lambda _, v: next(k for k in DIALECTS if DIALECTS[k] is find_dialect(v))
    ),
    "min_group": Setting(10, lambda _, v: check_count("min_group", v)),
    "segment_by": Setting(None, _segment_by, restages=False),
    "segment": Setting(None, _segment, restages=False),
    "view": Setting(None, _view, restages=False),
    "log_x": _by_view("log_x", False, True),
    "zoom": _by_view("zoom", 1, 3, 10),
    "panels": Setting(None, lambda _, v: names_in("panels", v, PANELS), restages=False),
    "title": _text(),
    "notes": _text(),
    "currency": _text(),
    "theme": _choice("theme", "auto", "light", "dark"),
    "present": _choice("present", False, True),
    "trace": _choice("trace", False, True),
    "threshold": Setting(0.0, lambda stage, v: _cut("threshold", stage, v), restages=False),
    "review_threshold": Setting(None, _review, restages=False),
    "thresholds": Setting(None, _thresholds, restages=False, shown=Stage.by_label),
}
