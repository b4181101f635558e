"""What the page sends, and the form of what goes back.

While the kernel is busy, a host merges trait changes into one, and lets requests overtake them.
"""

from collections.abc import Mapping
from typing import Any

from ..scene.goals import answer_goal
from .state import CUT_NAMES, Plan


def in_order(changes: Mapping[str, Any], plan: Plan) -> dict[str, Any]:
    """Merged changes, in an order in which each is valid and means what it meant.

    Cuts that come with a new focus are the new model's, unless `_handover` says that they were
    chosen before it.
    """
    cuts = list(CUT_NAMES)
    review = plan.settings["review_threshold"]
    if review is not None and "threshold" in changes and "_handover" not in changes:
        plan = plan.changed("focus", changes.get("focus", plan.settings["focus"]))
        review = plan.settings["review_threshold"]
    if review is not None and "threshold" in changes:
        crosses = plan.stage.sample.direction.fewest([changes["threshold"], review]) == review
        cuts = cuts[::-1] if crosses else cuts
    if changes.get("review_threshold", 0) is None:
        first, cuts = ["review_threshold"], [cut for cut in cuts if cut != "review_threshold"]
    else:
        first = []
    others = [name for name in changes if name not in ("focus", *CUT_NAMES)]
    rest = [*others, *cuts, "focus"] if "_handover" in changes else ["focus", *others, *cuts]
    return {name: changes[name] for name in (*first, *rest) if name in changes}


def answer(plan: Plan, request: Mapping[str, Any]) -> Any:
    """A request is answered under the settings that it carries. They change nothing here."""
    ask = request.get("ask")
    for name, value in in_order(request.get("settings", {}), plan).items():
        plan = plan.changed(name, value)
    if ask == "best":
        return answer_goal(plan.stage, request)
    feature = next((feature for feature in plan.stage.features if feature.name == ask), None)
    return feature and feature.answer(plan.stage, plan.cuts, request)


def in_words(error: BaseException) -> str:
    """What the page says of a failure. A refusal is a sentence already."""
    if isinstance(error, TypeError | ValueError) and str(error):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "Python was interrupted."
    return f"Python raised {type(error).__name__}{f': {error}' if str(error) else '.'}"


def packed(message: Any) -> tuple[Any, list[bytes]]:
    """A message with each buffer replaced by its place among the buffers."""
    buffers: list[bytes] = []

    def pack(value: Any) -> Any:
        if isinstance(value, bytes):
            buffers.append(value)
            return len(buffers) - 1
        if isinstance(value, str) and not value.isascii():
            # Text that was cut in the middle of an emoji cannot be sent as UTF-8.
            return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if isinstance(value, dict):
            return {key: pack(item) for key, item in value.items()}
        return [pack(item) for item in value] if isinstance(value, list) else value

    return pack(message), buffers
