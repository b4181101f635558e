"""The goal that a policy was chosen for: `Evaluation.best`'s arguments, kept as plain data."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from ..checks import check_choice, check_number, check_share
from ..counts.steps import check_step
from ..metrics.catalog import ALL_METRICS, SYNONYMS, public_names
from ..metrics.formulas import Tree
from ..metrics.own_metric import UNNAMED, OwnMetric, own_metric
from ..sample import Sample
from ..search.goals import Limit, read_limits
from .groups import group_key, plain_name

Arguments: TypeAlias = dict[str, Any]
"""As `best` takes them. A metric of the user's own is an `OwnMetric`."""
StoredGoal: TypeAlias = dict[str, Any]
"""The same as JSON: every metric is a name, and "formulas" has the trees of the user's own."""

SIDES = {"at_least": 1, "at_most": -1}
WHERE = ("segment", "each_segment", "only", "classes")
"""The keys that say which cutoffs a goal moves. The others are `best`'s."""
_KEYS = ("metric", *SIDES, "confidence", "review", "step", "sign", *WHERE)
_NAMES = public_names(has_amounts=True)
_BUILT_IN = (*ALL_METRICS, *SYNONYMS)


class _Namer:
    """Names each metric of a goal, and collects the formulas of the user's own."""

    def __init__(self, known: Mapping[str, Tree]):
        self._known = known
        self.formulas: dict[str, Tree] = {}

    def __call__(self, argument: str, given: Any) -> str:
        if type(given) is str and given in self._known:
            given = OwnMetric(given, self._known[given])
        if (own := own_metric(given, _NAMES)) is None:
            check_choice(argument, given, (*_BUILT_IN, *self._known))
            return str(given)
        name = str(own)
        if name == UNNAMED and self.formulas.get(name, own.tree) != own.tree:
            name = f"{name} {len(self.formulas) + 1}"
        if name in _BUILT_IN or self.formulas.setdefault(name, own.tree) != own.tree:
            raise ValueError(f"goal: the name {name!r} is taken. Choose another.")
        return name


def stored_goal(given: Any, known: Mapping[str, Tree] | None = None) -> StoredGoal | None:
    """Check all that needs no rows. `known` are formulas that the goal may call by name."""
    if given is None:
        return None
    if isinstance(given, str | tuple) or callable(given):
        given = {"metric": given}
    if not isinstance(given, Mapping) or not given:
        raise TypeError(
            'goal must hold the arguments of best(), such as {"metric": "recall", "at_least": '
            f'{{"precision": 0.5}}}}, not {given!r}.'
        )
    if not isinstance(formulas := given.get("formulas", {}), Mapping):
        raise TypeError("goal['formulas'] must be a dict by name.")
    given = {key: value for key, value in given.items() if value is not None and key != "formulas"}
    for key in given:
        check_choice("A key of goal", key, _KEYS)
    name = _Namer({**(known or {}), **formulas})
    goal: StoredGoal = {"metric": name("goal['metric']", given.get("metric", "ks"))}
    for side in SIDES:
        if not isinstance(bounds := given.get(side, {}), Mapping):
            raise TypeError(f'goal[{side!r}] must be a dict, such as {{"precision": 0.9}}.')
        for metric, bound in bounds.items():
            limited = name(f"A metric in goal[{side!r}]", metric)
            goal.setdefault(side, {})[limited] = check_number(f"{side}[{limited!r}]", bound)
    if given.get("each_segment") and (goal != {"metric": "profit"} or "segment" in given):
        raise ValueError(
            "goal: each_segment finds every segment's most profitable cutoff, so it goes with "
            'the metric "profit", no limit and no segment.'
        )
    return goal | _options(given) | ({"formulas": name.formulas} if name.formulas else {})


def _options(given: Mapping[str, Any]) -> StoredGoal:
    options: StoredGoal = {}
    if "confidence" in given:
        options["confidence"] = check_share("goal['confidence']", given["confidence"])
    if "step" in given:
        options["step"] = check_step(given["step"])
    if "sign" in given:
        check_choice("goal['sign']", given["sign"], (1, -1))
        options["sign"] = int(given["sign"])
    if "segment" in given:
        options["segment"] = plain_name(given["segment"])
    if "only" in given:
        check_choice("goal['only']", given["only"], ("threshold", "review_threshold"))
        options["only"] = given["only"]
    if "classes" in given:
        if not isinstance(given["classes"], list | tuple) or not given["classes"]:
            raise TypeError("goal['classes'] must list the classes that the goal is for.")
        options["classes"] = list(map(plain_name, given["classes"]))
    for switch in ("review", "each_segment"):
        check_choice(f"goal[{switch!r}]", given.get(switch, False), (False, True))
        if given.get(switch):
            options[switch] = True
    return options


def arguments_of(goal: StoredGoal) -> Arguments:
    formulas = goal.get("formulas", {})

    def metric(name: str) -> str:
        return OwnMetric(name, formulas[name]) if name in formulas else name

    arguments = {key: value for key, value in goal.items() if key != "formulas"}
    limits = {s: {metric(n): bound for n, bound in goal[s].items()} for s in SIDES if s in goal}
    return arguments | {"metric": metric(goal["metric"])} | limits


def for_page(goal: StoredGoal | None) -> StoredGoal | None:
    """With the formulas of the user's own metrics, and "recall" for a synonym such as "tpr"."""
    if goal is None:
        return None
    limits = {s: {SYNONYMS.get(n, n): b for n, b in goal[s].items()} for s in SIDES if s in goal}
    return goal | {"metric": SYNONYMS.get(goal["metric"], goal["metric"])} | limits


def has_limits(goal: StoredGoal | None) -> bool:
    return goal is not None and any(side in goal for side in SIDES)


def _names_in(tree: Tree) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, list):
        for operand in tree[1:]:
            yield from _names_in(operand)


def names_limited(goal: StoredGoal | None) -> list[str]:
    """The cells and metrics that its limits are made of."""
    formulas = (goal or {}).get("formulas", {})
    limited = (name for side in SIDES for name in (goal or {}).get(side, ()))
    return [name for metric in limited for name in _names_in(formulas.get(metric, metric))]


def limits_in(goal: StoredGoal | None, sample: Sample) -> list[Limit]:
    return read_limits(sample, *map(arguments_of(goal).get, SIDES)) if goal else []


def for_class(goal: StoredGoal | None, name: Any) -> StoredGoal | None:
    """One class's goal, from that of a policy with a threshold for each."""
    if goal is None or group_key(name) not in map(group_key, goal.get("classes", [name])):
        return None
    return {key: value for key, value in goal.items() if key != "classes"}
