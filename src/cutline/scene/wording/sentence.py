"""The decision in words. The page fills in the same phrases as the threshold moves."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ...core.decision import Decision
from ...core.direction import Direction
from ...core.metrics.formulas import Symbol, Tree, apply
from ...core.table import typed
from .words import Action, Words

_MOST_NAMED = 3


@dataclass(frozen=True)
class Phrase:
    """Words, then perhaps a cut or a metric, then more words."""

    before: str
    value: str | None = None
    after: str = ""
    needs: Tree | None = None
    """A figure without which, at zero, the phrase is left out."""
    unit: Literal["percent", "count"] = "percent"


def filled(phrases: Iterable[Phrase], value: Callable[[str], str]) -> str:
    return "".join(p.before + (value(p.value) if p.value else "") + p.after for p in phrases)


def _side(action: Action, cut: str | None, upper: bool, lead: str = "") -> Phrase:
    """`cut` is None where each segment has its own."""
    start = (lead + _lowered(action) if lead else action.order) + " for" * (not action.is_verb)
    if cut is None:
        return Phrase(f"{start} {'at or above' if upper else 'below'} the segment’s cutoff")
    return Phrase(f"{start} ", cut, " and above") if upper else Phrase(f"{start} below ", cut)


def _lowered(action: Action) -> str:
    return action.name if action.is_verb else action.order


def rule_phrases(
    words: Words, direction: Direction, reviewing: bool, by_segment: bool = False
) -> list[Phrase]:
    """Such as "Approve 573 and above". With `by_segment`, a table of the cutoffs goes beside it."""
    threshold = None if by_segment else "threshold"
    flag = words.flag, threshold, direction.upward
    let_pass = words.let_pass, "review_threshold" if reviewing else threshold, not direction.upward
    if not reviewing:
        return [_side(*let_pass if words.subject == "passed" else flag)]
    rest = Phrase(f"; {_lowered(words.review)}{' for' * (not words.review.is_verb)} the rest")
    if by_segment:  # a segment's cutoff may lie past the review threshold, and then it decides
        return [_side(*flag), _side(*let_pass, "; else "), rest]
    first, second = (let_pass, flag) if words.subject == "passed" else (flag, let_pass)
    return [_side(*first), _side(*second, "; "), rest]


def rule_in_words(
    words: Words, direction: Direction, decision: Decision, grades: Sequence[str] | None
) -> str:
    """The rule on one line, where there is no room for a table of the segments' cutoffs."""
    own = decision.thresholds or {}
    phrases = rule_phrases(words, direction, decision.review_threshold is not None, bool(own))
    rule = filled(phrases, lambda cut: cut_name(getattr(decision, cut), grades))
    if not own:
        return rule
    named = [f"{name} {cut_name(cut, grades)}" for name, cut in own.items()]
    if len(own) > _MOST_NAMED:
        ends = dict.fromkeys(cut_name(end(own.values()), grades) for end in (min, max))
        named = [f"{' to '.join(ends)} for {len(own)} segments"]
    return f"{rule}. Cutoffs: {', '.join(named)}, any other {cut_name(decision.threshold, grades)}"


def outcome_phrases(
    words: Words, reviewing: bool, unknown: int = 0, labelled: int = 1
) -> list[Phrase]:
    """Such as "71.2% approved, 3.1% of them bad, 64% of bads declined."."""
    action, taken, positive = (
        (words.let_pass, "approval_rate", "bad_rate")
        if words.subject == "passed"
        else (words.flag, "flag_rate", "precision")
    )
    if unknown and not labelled:
        reviewed = [Phrase(", ", "review_rate", f" {words.review.done}")] if reviewing else []
        return [Phrase("", taken, f" {action.done}"), *reviewed, Phrase(".")]
    if unknown:
        return _with_unknown(words, action, taken, positive, reviewing)
    reviewed = [Phrase("", "review_rate", f" {words.review.done}, ")] if reviewing else []
    return [
        Phrase("", taken, f" {action.done}, "),
        Phrase("", positive, f" of them {words.positive}, ", needs=taken),
        *reviewed,
        Phrase("", "recall", f" of {words.positives} {words.flag.done}."),
    ]


def _with_unknown(
    words: Words, action: Action, taken: str, positive: str, reviewing: bool
) -> list[Phrase]:
    """Such as "84.6% approved, 3,296 of them with unknown outcomes."."""
    unknown = "approved_unknown" if words.subject == "passed" else "flagged_unknown"
    is_known = apply("otherwise", Symbol(positive) * 0 + 1, 0)
    are_all_elsewhere = 1 - apply("minimum", Symbol(unknown) * 1e9, 1)
    return [
        Phrase("", taken, f" {action.done}"),
        Phrase(", ", positive, f" of them {words.positive}", needs=is_known.tree),
        Phrase(", ", unknown, " of them with unknown outcomes", unknown, "count"),
        *([Phrase(", ", "review_rate", f" {words.review.done}")] if reviewing else []),
        Phrase(
            "; ", "unknown_weight", " others have unknown outcomes", are_all_elsewhere.tree, "count"
        ),
        Phrase("."),
    ]


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.3g}%"


def cut_name(cut: float, grades: Sequence[str] | None) -> str:
    """A threshold in full, or the lowest grade on its upper side."""
    if grades is None:
        return typed(cut)
    place = max(math.ceil(cut), 0)
    return grades[place] if place < len(grades) else f"beyond {grades[-1]}"
