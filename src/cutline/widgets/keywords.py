"""Catch a misspelt keyword or attribute, which would otherwise do nothing."""

import difflib
from collections.abc import Iterable

from ..core.checks import suggestion

PER_EVALUATION = ("pos_label", "sample_weight", "amount", "groups", "missing", "classes", "logits")
FIXED = (*PER_EVALUATION, "data", "segments", "holdout", "period", "every")
"""The keywords that say what the rows are. They have no trait."""

_OTHER_WORDS = {
    "cutoff": "threshold",
    "cost": "payoff",
    "costs": "payoff",
    "weights": "sample_weight",
    "cluster": "groups",
    "clusters": "groups",
}


def check_keywords(widget: str, given: Iterable[str], own: Iterable[str]) -> None:
    known = [*own, *FIXED, "policy", "remember", "layout"]
    for name in given:
        if name not in known:
            hint = suggestion(_OTHER_WORDS.get(name, name), known)
            raise TypeError(f"{widget} has no keyword {name!r}. {hint}")


def check_attribute(name: str, traits: list[str]) -> None:
    """Names that resemble nothing of ours are the user's own business."""
    if name in FIXED:
        raise AttributeError(f"{name} cannot be changed. Make a new widget with {name}=.")
    if close := difflib.get_close_matches(_OTHER_WORDS.get(name, name), traits, 1, cutoff=0.8):
        raise AttributeError(f"The widget has no trait {name!r}. Did you mean {close[0]!r}?")
