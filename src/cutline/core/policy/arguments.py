"""Check what `Policy(...)` is given, whether by a caller or by a file."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

import numpy as np

from ..checks import check_choice, suggestion
from ..inputs.scoring import Scoring
from ..types import Missing
from .goal import stored_goal
from .groups import check_distinct, group_key, plain_name
from .rule import Actions, ReadOnlyDict, Rule
from .wording import ABOVE_EVERY_GRADE

_PRECISIONS = {"float64": np.float64, "float32": np.float32, "float16": np.float16}


def _read_cut(scoring: Scoring, argument: str, given: Any) -> float:
    if scoring.grades is None:
        return scoring.read_threshold(argument, given) + 0.0  # no negative zero
    if isinstance(given, str) and given == ABOVE_EVERY_GRADE:
        return float(len(scoring.grades))
    return scoring.read_threshold(argument, given)


def read_cuts(scoring: Scoring, threshold: Any, review: Any, thresholds: Any) -> dict[str, Any]:
    """`Rule`'s first three fields."""
    if thresholds is not None and not isinstance(thresholds, Mapping):
        raise TypeError('thresholds must be a dict by segment or class, such as {"rent": 0.3}.')
    check_distinct("thresholds", thresholds or ())
    own = ReadOnlyDict(
        (plain_name(name), _read_cut(scoring, f"thresholds[{name!r}]", cut))
        for name, cut in (thresholds or {}).items()
    )
    if review is not None:
        review = _read_cut(scoring, "review_threshold", review)
    return {
        "threshold": _read_cut(scoring, "threshold", threshold),
        "review_threshold": review,
        "thresholds": own or None,
    }


def _names(argument: str, given: Iterable[Any] | None) -> tuple[Any, ...] | None:
    if given is None:
        return None
    if isinstance(given, str | set | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"{argument} must be a list of names in order, not {given!r}.")
    names = tuple(given)
    if not names or len(set(names)) < len(names):
        raise ValueError(f"{argument} must list each name once.")
    return names


def place_of_class(argument: str, name: Any, classes: Iterable[Any]) -> int:
    keys = [group_key(known) for known in classes]
    if group_key(name) not in keys:
        raise ValueError(f"{argument}: {name!r} is not among classes. {suggestion(name, classes)}")
    return keys.index(group_key(name))


def _class_columns(given: Any, classes: tuple[Any, ...]) -> tuple[str, ...] | None:
    names = _names("column", given)
    if names and (len(names) != len(classes) or not all(isinstance(n, str) for n in names)):
        raise ValueError(f"column must name a column for each of the {len(classes):,} classes.")
    return names


def read_rule(threshold: Any, review_threshold: Any, thresholds: Any, **given: Any) -> Rule:
    for argument in ("logits", "independent", "negate"):
        check_choice(argument, given[argument], (False, True))
    check_choice("precision", given["precision"], _PRECISIONS)
    check_choice("missing", given["missing"], get_args(Missing))
    grades, classes = _names("grades", given["grades"]), _names("classes", given["classes"])
    if grades and (classes or given["logits"] or given["negate"]):
        raise ValueError("grades are names, so they go with none of classes, logits and negate.")
    check_distinct("classes", classes or ())
    classes, picked = classes and tuple(map(plain_name, classes)), given["score_of"]
    by_class = classes if picked is None else None
    columns = _class_columns(given["column"], by_class) if by_class else None
    for argument in ("segment_column", *([] if by_class else ["column"])):
        if not isinstance(given[argument], str | None):
            raise TypeError(f"{argument} must be a column's name, not {given[argument]!r}.")
    scoring = Scoring(
        column=None if by_class else given["column"],
        columns=columns,
        missing=given["missing"],
        grades=grades and tuple(map(str, grades)),
        logits=bool(given["logits"]),
        class_names=classes,
        class_column=None if picked is None else place_of_class("score_of", picked, classes or ()),
        independent=bool(given["independent"] or (by_class and not given["logits"])),
    )
    cuts = read_cuts(scoring, threshold, review_threshold, thresholds)
    if by_class and not set(map(group_key, by_class)) >= set(map(group_key, thresholds or ())):
        for name in thresholds:
            place_of_class("thresholds", name, by_class)
    return Rule(
        **cuts,
        higher_is=given["higher_is"],
        action_names=Actions.read(given["action_names"]),
        classes=by_class,
        segment_column=given["segment_column"],
        scoring=scoring,
        negates=bool(given["negate"]),
        precision=_PRECISIONS[given["precision"]],
        stored_goal=stored_goal(given["goal"]),
    )
