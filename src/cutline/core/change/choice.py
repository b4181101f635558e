"""Which of a rule's cuts were chosen on the rows at hand."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..decision import Decision
from ..sample import Sample
from ..search.whole_policy import best_decision, point_under


def cuts_chosen(
    sample: Sample,
    segments: Mapping[str, Sample],
    decision: Decision,
    has_goal: bool,
    step: float | None = None,
) -> int:
    """Those that sit at an optimum, which a cut from elsewhere rarely does. With a goal, all."""
    if has_goal:
        return len(decision.numbers)
    metrics = ("profit", "ks") if sample.payoffs.given else ("ks", "f1", "accuracy")
    here = point_under(sample, segments, decision)

    def is_best(metric: str, **moving: Any) -> bool:
        with suppress(ValueError):  # there is no optimum, as with one class
            found = best_decision(sample, segments, decision, metric, step=step, **moving)
            best = getattr(point_under(sample, segments, found.decision), metric)
            return bool(getattr(here, metric) >= best - 1e-9 * abs(best))
        return False

    own = [name for name in decision.thresholds or () if name in segments]
    cuts = [{"segment": name} for name in own]
    if not own or len(own) < len(segments):
        cuts.append({"only": "threshold"})
    if decision.review_threshold is not None:
        cuts.append({"only": "review_threshold"})
    return sum(any(is_best(metric, **cut) for metric in metrics) for cut in cuts)
