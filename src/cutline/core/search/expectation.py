"""What a threshold that was chosen on these rows should deliver on others."""

import math
from collections.abc import Mapping
from dataclasses import replace
from statistics import NormalDist
from typing import Any

import numpy as np

from ..checks import check_count, check_number
from ..counts.counts import Quantity
from ..counts.steps import nearest_multiple
from ..metrics.catalog import ALL_METRICS
from ..metrics.formulas import Formula, Scope
from ..progress import Job
from ..sample import Sample
from ..types import Floats, Ints
from .confidence import Claim, quantities_for_tests, risk_for_each
from .dealing import FOLDS, ladder, training_folds
from .goals import Goal, Limit, read_goal, read_limits, tolerance
from .review_band import Band
from .search import reach
from .splits import Splits, spelt

_COARSE, _FINE = 48, 128
"""How many cuts look for the optimum's neighbourhood, and how many then fill it."""
_MOST_ZOOMS = 3
_DEALS = 24


def _missed_by(sample: Sample, scope: Scope, goal: Goal) -> Any:
    if goal.confidence is None:
        return goal.shortfall(scope)
    risk = risk_for_each(goal.limits, goal.confidence)
    claims = map(Claim.of, goal.limits)
    return sum(
        np.maximum(c.p_values(*c.trials(sample, scope), up_to=risk) - risk, 0) for c in claims
    )


def _choose(folds: Splits, goal: Goal) -> tuple[Ints, Floats]:
    """For each fold, the places of its best cuts and what they are worth to it; NaN if none."""
    size = len(folds.sums["pos_weight"])
    if goal.review:
        places, found = np.zeros((2, size), np.intp), np.full(size, np.nan)
        for fold in range(size):
            own = {n: np.squeeze(v[fold]) if np.ndim(v) == 2 else v for n, v in folds.sums.items()}
            band = Band(replace(folds, sums=own), goal)
            if pair := band.search()[0]:
                places[:, fold], found[fold] = pair, goal.worth(band.splits.pairs(*pair))
        return places, found
    scope = folds.scope()
    worth = np.broadcast_to(goal.worth(scope), (size, len(folds.cuts)))
    if goal.limits:  # a fold that cannot meet them takes the nearest, as a user would
        missed = np.where(np.isnan(worth), np.nan, _missed_by(folds.sample, scope, goal))
        worth = np.where(missed <= np.fmin.reduce(missed, axis=1, keepdims=True), worth, np.nan)
    top = np.fmax.reduce(worth, axis=1)
    first = np.argmax(worth >= top[:, None] - tolerance(folds.sample, top), axis=1)
    return first[None], top


def _mid_gap(folds: Splits, places: Ints, rng: np.random.Generator) -> Ints:
    """A threshold is put midway between two rows, so a held-out row there falls to either side."""
    below = sum(folds.sums[f"{side}_rows_below"] for side in folds.sample.counts.tallies)
    moved = []
    for own in places:
        alike = np.equal(below, np.take_along_axis(below, own[:, None], axis=1))
        moved.append(
            alike.argmax(axis=1) + (alike.sum(axis=1) - rng.integers(2, size=len(own))) // 2
        )
    return np.maximum.accumulate(moved)


def _enclosing(sample: Sample, goal: Goal, parts: list[Floats]) -> Floats:
    cuts = np.unique(np.concatenate(parts))
    if goal.step is not None:  # the extremes may lie between multiples
        ends = sample.counts.thresholds_for([-np.inf, np.inf]) + np.array([-1, 1]) * goal.step
        cuts = np.union1d(cuts[np.isfinite(cuts)], nearest_multiple(ends, goal.step))
    if goal.reads_threshold:
        cuts = np.unique(spelt(sample, goal, cuts))
    return cuts


def _zoomed(sample: Sample, goal: Goal, rng: np.random.Generator, more: list[Quantity]) -> Floats:
    """Cuts over all the scores, and densest where the folds' choices fall."""
    counts = sample.counts
    overall = ladder(counts, counts.span[0], np.inf, _COARSE, goal.step)
    cuts, previous = _enclosing(sample, goal, [overall]), np.inf
    for _ in range(_MOST_ZOOMS):
        whole, folds = training_folds(sample, cuts, rng, 4, more)
        places = _choose(folds, goal)[0]
        ends = np.clip([places.min(axis=1) - 2, places.max(axis=1) + 2], 0, len(cuts) - 1).T
        near = [ladder(counts, lo, hi, _FINE, goal.step) for lo, hi in np.sort(whole.cuts[ends])]
        cuts = _enclosing(sample, goal, [overall, *near])
        below = sum(whole.sums[f"{side}_rows_below"] for side in counts.tallies)
        rows = np.ptp(np.take(below, ends), axis=1).max()
        if rows < 10 * _FINE or rows > previous / 4:
            break
        previous = rows
    return cuts


def expected_best(
    sample: Sample, metric: str | Formula, *, seed: int = 0, **asked: Any
) -> Job[float]:
    """Repeated cross-validation of the choice, on the sums between a few hundred cuts."""
    goal = read_goal(sample, metric, **asked)
    if sample.unknown and not goal.review and reach(sample, goal).searched:
        return math.nan  # it was chosen without the unknown rows, and they move it
    rng = np.random.default_rng(check_count("seed", seed, least=0))
    # Without limits the folds' own cuts come close enough, and no search of every split is needed.
    point = reach(sample, goal) if goal.limits or goal.review else None
    more: list[Quantity] = [] if goal.confidence is None else ["squares"]
    yield 0.1
    cuts = _zoomed(sample, goal, rng, more)
    yield 0.4
    whole, folds = training_folds(sample, cuts, rng, _DEALS // 3 if goal.review else _DEALS, more)
    places, promised = _choose(folds, goal)
    places = _mid_gap(folds, places, rng)
    if goal.review:
        delivered = goal.worth(whole.pairs(*places))
    else:
        delivered = np.broadcast_to(goal.worth(whole.scope()), cuts.shape)[places[0]]
    usable = np.isfinite(promised) & np.isfinite(delivered)
    if point is None and usable.any():
        here = delivered[usable].mean()
    else:
        point = point or reach(sample, goal)
        here = goal.worth(sample.scope_at(point.threshold, point.review_threshold))
    # Only one part of the whole sample is new to a choice, so it shows only that part of the fall.
    fall = (FOLDS - 1) * (promised[usable] - delivered[usable]).mean() if usable.any() else 0
    return _within_range(sample, goal, float(goal.sign * (here - fall)))


def _within_range(sample: Sample, goal: Goal, value: float) -> float:
    if goal.objective == "ks" and value < _gap_by_chance(sample):
        return 0.0  # merely cutting off the negative estimates would leave noise a KS of its own
    metric = ALL_METRICS.get(goal.objective) if isinstance(goal.objective, str) else None
    if metric and (metric.unit == "percent" or goal.objective in ("ks", "f1")):
        return min(max(value, 0.0), 1.0)
    return max(value, 0.0) if metric and metric.unit in ("count", "times") else value


def _gap_by_chance(sample: Sample) -> float:
    """The standard error of the gap between the classes at the median, if they are alike."""
    classes = sample.counts.sides.values()
    variance = sum(tally.total("squares") / tally.total() ** 2 for tally in classes)
    return math.sqrt(variance * sample.ranks.effect.at()) / 2


def _chance_for_any(sample: Sample, limit: Limit, threshold: float, review: float | None) -> float:
    """For a metric that is no share of rows: by its jackknife error over folds."""
    both = [threshold] if review is None else [threshold, review]
    cuts = np.unique([-np.inf, *both, np.inf])
    whole, folds = training_folds(sample, cuts, np.random.default_rng(0), 4 * _DEALS)
    places = [[int(np.argmax(whole.cuts == cut))] for cut in both]
    here, varied = (
        (splits.take(places[0]).scope() if review is None else splits.pairs(*places))[limit.tree]
        for splits in (whole, folds)
    )
    varied = np.ravel(varied)[np.isfinite(np.ravel(varied))]
    lead = limit.sign * (float(np.ravel(here)[0]) - limit.bound)
    error = float(np.std(varied)) * np.sqrt(FOLDS - 1) if len(varied) else 0
    return NormalDist().cdf(lead / error) if error > 0 and lead == lead else float(lead >= 0)


def chance_of_holding(
    sample: Sample,
    threshold: float,
    at_least: Mapping[str, float] | None = None,
    at_most: Mapping[str, float] | None = None,
    review_threshold: float | None = None,
) -> float:
    """How sure the rows make it that every limit holds in their population, at this threshold.

    A search stops at the edge of a limit, where this is about a half. Under cutoffs by segment it
    is known only for limits on shares of rows, and NaN for others.
    """
    threshold = check_number("threshold", threshold)
    sums = sample.sums_at(threshold, review_threshold, quantities_for_tests(sample))
    scope = sample.scope(sums, reviewing=review_threshold is not None)
    chance = 1.0
    for limit in read_limits(sample, at_least, at_most):
        if limit.is_share:
            claim = Claim.of(limit)
            chance *= 1 - float(claim.p_values(*claim.trials(sample, scope))[0])
        elif sample.has_one_cut:
            chance *= _chance_for_any(sample, limit, threshold, review_threshold)
        else:
            return math.nan
    return chance
