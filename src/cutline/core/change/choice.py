"""Which of a rule's cuts were chosen on the rows at hand."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..counts.steps import nearest_multiple
from ..decision import Decision
from ..sample import Sample
from ..search.whole_policy import UnderPolicy, point_under

_SHARES = np.linspace(0, 1, 21)


def cuts_chosen(
    sample: Sample,
    segments: Mapping[str, Sample],
    decision: Decision,
    has_goal: bool,
    step: float | None = None,
) -> int:
    """Those that do as well as any of about 40 others. With a goal, all of them.

    That is true of an optimum and of most cuts dragged to near it, and seldom of any other.
    """
    if has_goal:
        return len(decision.numbers)
    metrics = ("profit", "ks") if sample.payoffs.given else ("ks", "f1", "accuracy")
    here, has_band = point_under(sample, segments, decision), decision.review_threshold is not None

    def is_near_best(decided: Sample, **moving: Any) -> bool:
        cuts = np.concatenate([own.quantiles(_SHARES) for own in decided.counts.sides.values()])
        cuts = np.unique(nearest_multiple(cuts, step) if step else cuts)
        rows = UnderPolicy.around(sample, segments=segments, start=decision, **moving)
        others = sample.scope(rows.sums_at(cuts), reviewing=has_band)
        bests = (np.fmax.reduce(others[metric], initial=-np.inf) for metric in metrics)
        return any(
            getattr(here, metric) >= best - 1e-9 * abs(best)
            for metric, best in zip(metrics, bests, strict=True)
        )

    own = [name for name in decision.thresholds or () if name in segments]
    common = ["threshold"] * (not own or len(own) < len(segments)) + ["review_threshold"] * has_band
    return sum(is_near_best(segments[name], segment=name) for name in own) + sum(
        is_near_best(sample, moving=(name,)) for name in common
    )
