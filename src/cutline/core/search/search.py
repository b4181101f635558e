"""Find the best threshold exactly, over every split of the rows."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ..checks import check_share
from ..counts.steps import MOST_ASKED, covers_every_multiple, nearest_multiple
from ..metrics.formulas import Formula, Scope
from ..metrics.point import OperatingPoint
from ..sample import Sample
from ..table import readable, typed
from ..types import Floats
from .confidence import Claim, quantities_for_tests, risk_for_each, shown_to_hold
from .goals import (
    LIMIT_ROUNDING,
    Goal,
    UnreachableGoal,
    read_goal,
    read_objective,
    tie_rounding,
    tolerance,
)
from .profit_bounds import can_bound, telling_cuts
from .review_band import GRID, Band
from .splits import Splits, every_candidate, point_at

__all__ = [
    "LIMIT_ROUNDING",
    "UnreachableGoal",
    "best",
    "near_best_range",
    "reach",
    "read_objective",
    "tie_rounding",
]


# Flagging one more negative always lowers these, so their best split has just flagged a positive.
_BEST_AT_A_CORNER = ("f1", "accuracy", "balanced_accuracy")


def _candidates(sample: Sample, goal: Goal) -> list[Floats] | Iterator[Floats]:
    chunks = every_candidate(sample, goal)
    if goal.step is None or covers_every_multiple(sample.counts, goal.step):
        return chunks
    # An engine is asked about a spread of the multiples, and about all those near the optimum.
    try:
        free = reach(sample, goal._replace(step=None))
    except UnreachableGoal as error:
        free = error.nearest
    centres = [t for t in (free.threshold, free.review_threshold) if t is not None]
    near = np.add.outer(centres, goal.step * np.arange(-MOST_ASKED // 8, MOST_ASKED // 8))
    near = near[(near >= sample.counts.span[0]) & (near <= sample.counts.span[1])]
    return [np.unique(np.concatenate([*chunks, nearest_multiple(near, goal.step)]))]


def _scopes(sample: Sample, goal: Goal, share: float = 0.0) -> Iterator[tuple[Floats, Scope]]:
    bounded = can_bound(sample, goal)
    for cuts in telling_cuts(sample, goal, share) if bounded else _candidates(sample, goal):
        splits = Splits.at(sample, cuts)
        yield splits.cuts, splits.scope()


def _corners(sample: Sample) -> Iterator[tuple[Floats, Scope]]:
    scores = sample.counts.steps.scores
    with np.errstate(over="ignore"):
        cuts = scores if sample.direction.upward else np.nextafter(scores, np.inf)
    yield cuts, sample.scope(sample.ranks.corner_sums())
    nobody = np.array([sample.direction.nobody])
    yield nobody, sample.scope_at(nobody)


def _best_point(
    sample: Sample,
    goal: Goal,
    splits: Iterable[tuple[Floats, Scope]],
    merit: Callable[[Scope], Any],
) -> OperatingPoint | None:
    """Of the splits with the highest merit, the one that flags fewest. None if all are NaN."""
    fewest = sample.direction.fewest
    finalists, slack = [], 0.0
    for cuts, scope in splits:
        values = np.broadcast_to(merit(scope), cuts.shape)
        top = np.fmax.reduce(values, initial=-np.inf)
        if top > -np.inf:
            slack = max(slack, tolerance(sample, values))
            finalists.append((top, fewest(cuts[values >= top - slack])))
    if not finalists:
        return None
    top = max(value for value, _ in finalists)
    return point_at(sample, goal, fewest([cut for value, cut in finalists if value >= top - slack]))


def _unreachable(sample: Sample, goal: Goal, nearest: OperatingPoint | None) -> ValueError:
    if nearest is None and sample.unknown:
        return ValueError(
            f"The metric, or one that limits it, is unknown at every threshold: it depends on "
            f"some of the {sample.unknown:,} rows with no outcome. A cutoff that is held, such as "
            "a segment's own, may be letting a few through: tighten it. Or label some, as "
            'to_label() chooses them, or leave them out with missing="drop".'
        )
    if nearest is None or not goal.limits:
        return ValueError("The metric, or one that limits it, is undefined at every threshold.")
    wanted = " and ".join(map(str, goal.limits))
    reached = ", ".join(f"{m.metric} {readable(m.value_at(nearest))}" for m in goal.limits)
    reached += f", at threshold {typed(nearest.threshold)}"
    if nearest.review_threshold is not None:
        reached += f" and review threshold {typed(nearest.review_threshold)}"
    if goal.confidence is None:
        which = "threshold" if goal.step is None else f"multiple of {typed(goal.step)}"
        message = f"No {which} has {wanted}. The nearest that can be reached is {reached}."
    else:
        message = (
            f"There is too little evidence to promise {wanted} on new data with "
            f"{100 * goal.confidence:g}% confidence. These rows come nearest with {reached}. "
            "Loosen the limit, lower the confidence, or use more rows."
        )
    error = UnreachableGoal(message)
    error.nearest = nearest
    return error


def _all_splits(sample: Sample, goal: Goal) -> Splits:
    quantities = None if goal.confidence is None else quantities_for_tests(sample)
    return Splits.at(sample, np.concatenate(list(_candidates(sample, goal))), quantities)


def _best_band(sample: Sample, goal: Goal) -> OperatingPoint:
    splits = _all_splits(sample, goal)
    band = Band(splits, goal)
    pair, exact = band.search()
    if pair is None:
        if goal.confidence is not None:
            raise _unreachable(sample, goal, _best_band(sample, goal._replace(confidence=None)))
        pair = band.nearest()
        raise _unreachable(sample, goal, pair and point_at(sample, goal, *splits.cuts[list(pair)]))
    point = point_at(sample, goal, *splits.cuts[list(pair)])
    if exact:
        return point
    return point.found_by(
        f"The best of all pairs of {GRID} thresholds, then improved by moving each through every "
        "split. A slightly better pair may exist."
    )


def _best_with_confidence(sample: Sample, goal: Goal, confidence: float) -> OperatingPoint:
    claims = [Claim.of(limit) for limit in goal.limits]
    columns = []
    for cuts in _candidates(sample, goal):
        splits = Splits.at(sample, cuts, quantities_for_tests(sample))
        scope = splits.scope()
        tests = (figure for claim in claims for figure in claim.trials(sample, scope))
        columns.append(np.broadcast_arrays(splits.cuts, goal.worth(scope), *tests))
    cuts, worth, *figures = map(np.concatenate, zip(*columns[sample.direction.order], strict=True))
    risk = risk_for_each(goal.limits, confidence)
    tested = list(zip(claims, figures[::2], figures[1::2], strict=True))
    shown = np.logical_and.reduce([shown_to_hold(*test, risk) for test in tested])
    whole = [(cuts, Scope({}, {}))]
    if found := _best_point(sample, goal, whole, lambda _: np.where(shown, worth, np.nan)):
        return found
    doubt = np.maximum.reduce([claim.p_values(*trials, up_to=0.49) for claim, *trials in tested])
    hopeful = np.where((doubt < 1) & ~np.isnan(worth), -doubt, np.nan)
    nearest = _best_point(sample, goal, whole, lambda _: hopeful)
    raise _unreachable(sample, goal, nearest or reach(sample, goal._replace(confidence=None)))


def _best_of_known(sample: Sample, goal: Goal) -> OperatingPoint:
    """For a metric such as KS or F1, which the unknown rows move at every threshold."""
    threshold = reach(sample.known, goal).threshold
    if goal.step is None:  # keep beside a known row, and out of the stretch
        low, high = sample.known.counts.gaps(np.array([threshold]))
        above = np.nextafter(sample.counts.rounded(low), np.inf)
        beside = np.concatenate([above[np.isfinite(low)], high[np.isfinite(high)]])
        threshold = point_at(sample, goal, sample.direction.fewest(beside)).threshold
    return sample.at(threshold).found_by(
        f"The best without the {sample.unknown:,} rows whose scores have no outcomes."
    )


def reach(sample: Sample, goal: Goal) -> OperatingPoint:
    """The best point for a goal that has already been read."""
    if goal.review:
        return _best_band(sample, goal)
    if goal.confidence is not None:
        return _best_with_confidence(sample, goal, goal.confidence)
    plain = not goal.limits and goal.step is None and sample.has_one_cut and goal.sign > 0
    shortcut = plain and sample.ranks.defined and not sample.shape.has_unlabelled
    if shortcut and goal.objective == "ks":
        return sample.at(sample.ranks.ks_threshold)
    cornered = shortcut and goal.objective in _BEST_AT_A_CORNER
    splits = _corners(sample) if cornered else _scopes(sample, goal)
    if found := _best_point(sample, goal, splits, goal.merit):
        return found
    if sample.known is not sample and sample.has_one_cut and not goal.limits:
        return _best_of_known(sample, goal)
    raise _unreachable(
        sample, goal, _best_point(sample, goal, _scopes(sample, goal), goal.nearness)
    )


def best(sample: Sample, metric: str | Formula, **goal: Any) -> OperatingPoint:
    """The best point for a metric. `goal` holds the keywords of `read_goal`."""
    return reach(sample, read_goal(sample, metric, **goal))


def near_best_range(
    sample: Sample,
    share: float = 0.02,
    step: float | None = None,
) -> tuple[float, float]:
    """The unbroken run around the most profitable cutoff that is all within `share` of it."""
    share = check_share("share", share)
    goal = read_goal(sample, "profit", step=step)
    scopes = _scopes(sample, goal, share)
    chunks = [np.broadcast_arrays(cuts, goal.worth(scope)) for cuts, scope in scopes]
    cuts, profit = map(np.concatenate, zip(*chunks[sample.direction.order], strict=True))
    top, slack = np.fmax.reduce(profit), tolerance(sample, profit)
    place = np.argmax(profit >= top - slack)
    outside = np.flatnonzero(~(profit >= top - share * abs(top) - slack))
    first = outside[outside < place].max(initial=-1) + 1
    last = outside[outside > place].min(initial=len(cuts)) - 1
    low, high = sorted(point_at(sample, goal, cuts[end]).threshold for end in (first, last))
    return low, high
