"""Choose a policy's cuts again on new scores."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from ...checks import listing, suggestion
from ...counts.ranks import ROUNDING
from ...counts.steps import nearest_multiple
from ...decision import Decision
from ...sample import Sample
from ...search.goals import UnreachableGoal
from ...search.search import best
from ...search.whole_policy import best_decision, most_profitable_for_each
from ..goal import WHERE, StoredGoal, arguments_of, for_class
from ..groups import group_key
from ..rule import Rule
from ..shares import flagged_among, flagged_in, observed, under_common
from .rows import NewRows
from .shift import counted_as_then, shares_then


def pursued(goal: StoredGoal, rows: NewRows, start: Decision) -> Decision:
    """`start`, with the cuts that the goal moves at their best. It may raise `UnreachableGoal`."""
    if "classes" in goal:
        raise ValueError("goal['classes'] is for scores of many classes. Leave it out.")
    if not rows.parts and goal.keys() & {"segment", "each_segment"}:
        raise ValueError("This goal is for the cutoffs of segments. Pass segments= first.")
    if "each_segment" in goal:
        return most_profitable_for_each(rows.sample, rows.parts, start, goal.get("step")).decision
    segment = _key_of("segment", goal["segment"], rows) if "segment" in goal else None
    asked = {key: value for key, value in arguments_of(goal).items() if key not in WHERE}
    wants_band = "review" in goal
    only = goal.get("only") if wants_band or start.review_threshold is not None else None
    is_whole = segment is None and only is None and not start.thresholds
    if is_whole and (wants_band or start.review_threshold is None):
        point = best(rows.sample, **asked)
        return Decision(point.threshold, point.review_threshold, start.thresholds)
    if wants_band and start.review_threshold is None:
        start = start._replace(review_threshold=start.threshold)
    found = best_decision(rows.sample, rows.parts, start, segment=segment, only=only, **asked)
    if found.missed:
        raise found.missed
    return found.decision


def pursued_by_class(goal: StoredGoal, rows: NewRows) -> dict[str, float]:
    """The threshold of each class that the goal is for, if it has rows of both kinds."""
    if goal.keys() & {"segment", "each_segment", "only", "review"}:
        raise ValueError("With many classes, a goal has no segment and no review band.")
    for name in goal.get("classes", ()):
        _key_of("classes", name, rows)
    found, missed = {}, {}
    for key, sample in rows.parts.items():
        if sample.ranks.defined and (own := for_class(goal, rows.names[key])):
            try:
                found[key] = best(sample, **arguments_of(own)).threshold
            except UnreachableGoal as error:
                missed[rows.names[key]] = error
    for name, first in missed.items():
        also = f" So it is for {listing(list(missed)[1:])}." if len(missed) > 1 else ""
        first.args = (f"For the class {name!r}: {first}{also}",)
        raise first
    return found


def _key_of(argument: str, name: object, rows: NewRows) -> str:
    if (key := group_key(name)) not in rows.parts:
        hint = suggestion(name, rows.names.values())
        raise ValueError(f"goal[{argument!r}]: these rows have no {name!r}. {hint}")
    return key


def _cut_for(
    share: float, share_at: Callable[[float], float], sample: Sample, old: float, step: float | None
) -> float:
    """The cut whose share is nearest. `old` stays if it is as near, and else the fewest win."""
    sign, cuts = sample.direction.either(-1, 1), [np.inf]
    for tally in sample.counts.tallies.values():
        place = bisect_left(tally.scores, sign * share, key=lambda cut: sign * share_at(cut))
        cuts += tally.scores[max(place - 1, 0) : place + 1].tolist()
    spelt = sample.counts.thresholds_for(np.sort(cuts))[sample.direction.order]
    candidates = [old, *(nearest_multiple(spelt, step) if step else spelt).tolist()]
    distance = np.abs(np.array([share_at(cut) for cut in candidates]) - share)
    return float(candidates[np.argmax(distance <= distance.min() + ROUNDING)])


def _at_the_same_shares(rule: Rule, rows: NewRows) -> Decision | None:
    """None if the policy does not say what they were."""
    then, old = shares_then(rule), rule.decision
    cuts = dict.fromkeys(rows.parts, rule.threshold) if rule.classes else {}
    cuts |= rule.own_thresholds
    by_key: Mapping[str, float] = (
        {group_key(n): share for n, _, share in then["own"]} if then else {}
    )
    if then is None or not cuts.keys() <= by_key.keys():
        return None
    if absent := [name for name in rule.by_segment if group_key(name) not in rows.parts]:
        raise ValueError(
            f"This policy has cutoffs for {listing(absent)}, but the new rows have none of those. "
            "Refit it on rows that do."
        )
    sample, parts = counted_as_then(rule, rows).sample, rows.parts
    find = partial(_cut_for, step=(rule.stored_goal or {}).get("step"))
    own = {k: find(by_key[k], partial(flagged_in, parts[k]), parts[k], c) for k, c in cuts.items()}
    if then["common"] is None or then["flagged"] is None:
        return Decision(rule.threshold, None, own)
    rest = under_common(old, parts) if own else {}
    common = find(then["common"], partial(flagged_among, rest, sample), sample, old.threshold)
    if old.review_threshold is None:
        return Decision(common, None, own or None)

    def stopped(review: float) -> float:
        return 1 - float(observed(Decision(common, review, own), sample, parts)["approval_rate"])

    review = find(then["flagged"] + (then["reviewed"] or 0), stopped, sample, old.review_threshold)
    return Decision(common, float(sample.direction.flagging_more(common, review)), own or None)


def _moves_every_cut(rule: Rule, goal: StoredGoal) -> bool:
    has_band = rule.review_threshold is not None
    is_whole = not rule.by_segment and not goal.keys() & WHERE
    return is_whole and ("review" in goal or not has_band)


def refitted(rule: Rule, rows: NewRows) -> Decision:
    """The goal moves the cuts that it moved before. The others keep their shares of the rows."""
    goal, start = rule.stored_goal, _at_the_same_shares(rule, rows)
    if start is None and not (goal and _moves_every_cut(rule, goal)):
        raise ValueError(
            "This policy does not say what share of rows each of its cutoffs took. Open it with "
            "policy= on the scores that it was chosen for, and refit that widget's policy."
        )
    start = start or Decision(rule.threshold, None, rule.own_thresholds or None)
    if goal is None:
        return start
    if rule.classes:
        return start._replace(
            thresholds={**(start.thresholds or {}), **pursued_by_class(goal, rows)}
        )
    return pursued(goal, rows, start)
