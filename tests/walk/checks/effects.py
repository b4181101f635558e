"""What an act may change of the decision: only its own part of it."""

import re

from tests.walk.checks.searches import best_for_each
from tests.walk.printed import agrees
from tests.walk.screen import text_of
from tests.walk.truth import REVIEWED

_GOAL = ("Find", "Limit", "No worse than now", "Hold on new data", "Review capacity")
_GOAL += ("Most profitable for each",)


def _parts(rule):
    return {"threshold": rule.threshold, "review": rule.review} | {
        f"cutoff of {name}": cut for name, cut in rule.own.items()
    }


def _is_search(act):
    element = act.element
    return element.get("data-best") or element.getparent().get("data-optimum") or act.label in _GOAL


def _may_move(act, before, everything):
    element = act.element
    handle = "threshold" if before.selected is None else f"cutoff of {before.selected}"
    if act.label == "Most profitable for each":
        return everything
    if _is_search(act):
        return {handle, "review"} if before.selected is None else {handle}
    if act.kind == "drag":  # of two handles that overlap, either may be taken
        return {handle, "review"}
    if act.label in ("Threshold value", "threshold", "Use the common cutoff"):
        return {handle}
    if act.label in ("Review value", "review_threshold", "Review band"):
        return {"review"}
    if act.label == "A cutoff for each":
        return everything - {"threshold", "review"}
    is_band = any(e.get("data-table") == "Gains table" for e in element.iterancestors())
    return {handle} if is_band else set()


def _undone(screen, history, after):
    """It goes back to a decision that was on screen: the one before, if that has just changed."""
    earlier = [(truth.focus, truth.rule) for truth, _ in history]
    has_just_moved = (
        len(history) > 1 and history[-1][1] != "Undo" and earlier[-2][1] != earlier[-1][1]
    )
    is_same_model = has_just_moved and earlier[-2][0] == earlier[-1][0]
    if (after.focus, after.rule) not in (earlier[-2:-1] if is_same_model else earlier):
        screen.fault(f"Undo led to {after.rule}, after {earlier[-3:]}")


def check(screen, act, history, after):
    before = history[-1][0]
    if act.label == "Undo":
        _undone(screen, history, after)
    elif before.focus == after.focus and act.element.get("data-best") != "classes":
        _changed(screen, act, before, after)


def _changed(screen, act, before, after):
    old, new = _parts(before.rule), _parts(after.rule)
    moved = {part for part in old | new if old.get(part) != new.get(part)}
    if stray := moved - _may_move(act, before, {*old, *new}):
        screen.fault(f"{act} changed the {', '.join(sorted(stray))}: {old} became {new}")
    if act.label in ("Threshold value", "Review value"):
        cut = after.handle if act.label == "Threshold value" else after.rule.review
        if act.kind == "type" and cut != float(act.value) and not after.is_file:
            screen.fault(f"{act} set {cut}")
    if act.label == "Most profitable for each":
        most = best_for_each(after)
        here = after.now["profit"]
        is_most = here > most or agrees(most, here, estimated=after.is_file)
        screen.require(is_most, f"{act} earns {here}, but {most} can be had")
    if _is_search(act):
        _what_moved(screen, moved, after)


def _what_moved(screen, moved, truth):
    """Where the policy has several cuts, a search says which it moved."""
    said = text_of(screen.find(".cl-notes output")[0])
    if truth.rule.review is None and not truth.rule.own:
        return
    own = [part for part in moved if part.startswith("cutoff of")]
    claims = {
        "the review threshold": "review" in moved,
        "the (common )?cutoff(?! for)": "threshold" in moved,
        "the cutoff for|the segments’ cutoffs": bool(own),
        f"No row is {REVIEWED}": truth.rule.review is not None and not truth.now["reviewed"],
    }
    for pattern, is_so in claims.items():
        if moved and bool(re.search(pattern, said)) != is_so:
            screen.fault(f"“{said}”, after moving {sorted(moved)}")
