"""Refuse a policy that was chosen for another direction, score or set of segments."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any

from ..checks import listing
from ..inputs.containers.categories import band_ends, spelling
from ..inputs.containers.columns import is_number
from ..inputs.labels import REST, label_key
from ..inputs.scoring import apart_from
from ..inputs.segments import MISSING_SEGMENT
from ..sample import Sample
from ..table import readable
from .groups import group_key, plain_name
from .rule import Rule


def _kind(grades: tuple[str, ...] | None, negated: bool, logits: bool) -> str:
    if grades:
        return f"the grades {listing(grades, len(grades))}"
    return "minus decision_function" if negated else "logits" if logits else "plain numbers"


def _on_another_scale(policy: Rule, sample: Sample) -> str | None:
    least, most = sample.counts.span
    found = f"these run from {readable(least)} to {readable(most)}"
    if scale := policy.evidence.findings.scale:
        if scale[1] < least or scale[0] > most:
            return (
                f"scores between about {readable(scale[0])} and {readable(scale[1])}, but {found}"
            )
    # A threshold that flags nobody lies beyond the scores, but not by orders of magnitude.
    elif least < most and abs(policy.threshold) > 100 * max(abs(least), abs(most)):
        return f"scores near {readable(policy.threshold)}, but {found}"
    return None


def _misfit(policy: Rule, sample: Sample, any_scale: bool) -> str | None:
    theirs, mine = policy.scoring, sample.scoring
    if policy.direction != sample.direction:
        here = sample.direction.higher_is
        return f"higher_is={policy.higher_is!r}, but these scores have higher_is={here!r}"
    if theirs.column and mine.column not in (None, theirs.column, apart_from(theirs.column)):
        return f"the score {theirs.column!r}, but this one is {mine.column!r}"
    kinds = (
        _kind(theirs.grades, policy.negates, theirs.logits),
        _kind(mine.grades, mine.origin is not None and mine.origin.negated, mine.logits),
    )
    # A bare Policy(0.3) says nothing of how its scores are made.
    bare = kinds[0] == "plain numbers" and not policy.evidence.findings.scale and not mine.grades
    if kinds[0] != kinds[1] and not bare:
        return f"{kinds[0]}, but these scores are {kinds[1]}"
    if policy.classes:
        if set(map(group_key, policy.classes)) == set(map(group_key, mine.class_names or ())):
            return None
        return f"the classes {listing(policy.classes)}, which these scores do not have"
    labels = sample.source.classes
    chosen = label_key(policy.positive)
    if chosen is not None and chosen == labels.negative:
        return "the other label as pos_label"
    # Two classes may be coded anew, as "bad" and then 1. Two words, or two of many, are not.
    are_words = isinstance(chosen, str) and isinstance(labels.positive, str)
    are_of_many = labels.negative == REST and len(theirs.class_names or ()) > 2
    if chosen not in (None, labels.positive) and (are_words or are_of_many):
        then, now = spelling(chosen), spelling(labels.positive)
        return f"pos_label={then!r}, but these scores are for {now!r}"
    return None if any_scale else _on_another_scale(policy, sample)


def _gist(name: str) -> tuple[float | str, ...]:
    """Its words, numbers and signs: the same for "[0, 680)" and "0.0-680.0", not "A+" and "A"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    parts = re.findall(r"(\d+(?:\.\d+)?)|([^\W\d_]+|[+*<>=≤≥]|(?<!\w)-|-(?!\w))", bare)
    return tuple(word or float(number) for number, word in parts) or (name,)


def _overlap(name: str, other: str) -> bool:
    first, second = band_ends(name), band_ends(other)
    return bool(first and second and max(first[0], second[0]) < min(first[1], second[1]))


def _are_coded_otherwise(own: list[str], given: list[str]) -> bool:
    """Whether `given` look like the same rows under other names, and not like other segments."""
    kinds = [{(is_number(name), bool(band_ends(name))) for name in names} for names in (own, given)]
    return (
        kinds[0].isdisjoint(kinds[1])
        or not set(map(_gist, own)).isdisjoint(map(_gist, given))
        or any(_overlap(name, other) for name in own for other in given)
    )


def check_segments(own: Iterable[Any], given: Iterable[Any], known: Iterable[Any] = ()) -> None:
    """Refuse rows that would all get the common cutoff only because their segments are misspelt.

    `own` have cutoffs of their own. A batch may well hold none of them: a policy with a cutoff for
    "rent" must still take rows that are all "own" or "free". `known` are all the segments that
    it was chosen on. A policy written by hand has none, so the look of the names must tell.
    """
    mine, theirs, seen = (
        {key: plain_name(n) for n in names if (key := group_key(n)) != MISSING_SEGMENT}
        for names in (own, given, known)
    )
    if not (mine and theirs and (mine | seen).keys().isdisjoint(theirs)):
        return
    found = (
        f"segments has {listing(theirs.values())}, but this policy's own cutoffs are for "
        f"{listing(mine.values())}"
    )
    if len(theirs) > 1 and (seen or _are_coded_otherwise(list(mine), list(theirs))):
        raise ValueError(
            f"{found}, so every row would get the common cutoff. Name the segments as they were "
            f"named when the policy was chosen{f': {listing(seen.values())}' if seen else ''}."
        )
    if _gist(next(iter(theirs))) in map(_gist, mine):
        warnings.warn(f"{found}. The names differ, so the common cutoff applies.", stacklevel=2)


def check_fits(policy: Rule, sample: Sample, name: str, *, any_scale: bool = False) -> None:
    """`name` is what the user calls the policy: its file, or its argument.

    `any_scale` is for callers that judge a shift in the scores themselves.
    """
    if not isinstance(policy, Rule):
        raise TypeError(f"{name} must be a cl.Policy, such as w.policy or cl.Policy.load(path).")
    if misfit := _misfit(policy, sample, any_scale):
        raise ValueError(
            f"{name} is a policy for {misfit}. It was left as it is. "
            "Give it the scores that it was chosen for, or start a new one. "
            "After retraining, policy.refit(ev) carries it over to the new scores."
        )
