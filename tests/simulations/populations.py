"""Populations whose true figures at any threshold are known, and what searches do on them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

import cutline as cl
from cutline.core.sample import sample_of
from cutline.core.search.expectation import chance_of_holding
from tests import reference

LOAN = {"tn": 1, "fn": -5}
REVIEW = {"review_neg": 0.6, "review_pos": -1.5}


@dataclass(frozen=True)
class Population:
    """Normal scores, with the positives' `separation` higher."""

    rows: int
    rate: float = 0.15
    separation: float = 1.3
    spread: float = 0
    """The standard deviation of the weights' logarithm."""
    thinning: float = 1
    """Negatives are sampled this many times more thinly, and weighted to make up for it."""
    by_base_rate: bool = False
    """Whether `at_base_rate` makes up for it instead."""
    amounts: bool = False
    """Whether the payoffs are per amount, which is lognormal with a mean of 1."""

    def draw(self, rng):
        odds = self.rate / (1 - self.rate) * self.thinning
        y = rng.random(self.rows) < odds / (1 + odds)
        return y, rng.normal(y * self.separation)

    def evaluation(self, rng):
        y, s = self.draw(rng)
        given = {"payoff": LOAN | REVIEW}
        if self.amounts:
            given = {"payoff_per_amount": LOAN, "amount": rng.lognormal(-0.5, 1, self.rows)}
        if self.by_base_rate:
            return cl.Evaluation(y, s, **given).at_base_rate(self.rate)
        if self.spread or self.thinning != 1:
            weights = rng.lognormal(0, self.spread, self.rows) * np.where(y, 1, self.thinning)
            given["sample_weight"] = weights / weights.mean()
        return cl.Evaluation(y, s, **given)

    def at(self, threshold):
        """The true figures, for a sample of this size."""
        pos, neg = self.rows * self.rate, self.rows * (1 - self.rate)
        tp, fp = pos * ndtr(self.separation - threshold), neg * ndtr(-threshold)
        return reference.metrics({"tp": tp, "fp": fp, "fn": pos - tp, "tn": neg - fp}, LOAN)

    def band_profit(self, threshold, review_threshold):
        outer, inner = self.at(threshold), self.at(review_threshold)
        reviewed = {
            "review_pos": inner["tp"] - outer["tp"],
            "review_neg": inner["fp"] - outer["fp"],
        }
        return inner["profit"] + sum(REVIEW[cell] * rows for cell, rows in reviewed.items())

    def best(self, metric, **limits):
        points = [self.at(t) for t in np.linspace(-4, 6, 2_001)]
        return (reference.best(points, metric, **limits) or {metric: np.nan})[metric]

    def holds(self, threshold, at_least=None, at_most=None):
        return reference.best([self.at(threshold)], "tp", 1, at_least, at_most) is not None

    def evaluations(self, runs):
        rng = np.random.default_rng(0)
        return (self.evaluation(rng) for _ in range(runs))


def outcome(population, thresholds, metric, **limits):
    """The share of runs that break a limit, and of the true optimum kept. None keeps nothing."""
    found = [t for t in thresholds if t is not None]
    missed = sum(not population.holds(t, **limits) for t in found) / len(thresholds)
    kept = sum(population.at(t)[metric] for t in found) / len(thresholds)
    return missed, kept / population.best(metric, **limits)


def threshold_or_none(ev, metric, **goal):
    try:
        return ev.best(metric, **goal).threshold
    except cl.UnreachableGoal:
        return None


def promises(population, runs, metric, confidence=0.95, step=None, **limits):
    goal = {"confidence": confidence, "step": step, **limits}
    thresholds = [threshold_or_none(ev, metric, **goal) for ev in population.evaluations(runs)]
    return outcome(population, thresholds, metric, **limits)


def chances(population, runs, metric, **limits):
    """At thresholds that just meet the limits: the mean stated chance, and how often they hold."""
    found = [
        (chance_of_holding(sample_of(ev), t, **limits), population.holds(t, **limits))
        for ev in population.evaluations(runs)
        if (t := threshold_or_none(ev, metric, **limits)) is not None
    ]
    return tuple(np.mean(found, axis=0))


def flattery(population, runs, metric, **goal):
    """Means of the best value on the sample, of `expected_best`, and of the threshold's true value.

    The first two are less their own error at a fixed threshold, which averages zero and is noise.
    """
    fixed = population.separation / 2
    steady = metric in ("profit", "ks") and population.separation > 0
    found = []
    for ev in population.evaluations(runs):
        point, expected = ev.best(metric, **goal), ev.expected_best(metric, **goal)
        noise = getattr(ev.at(fixed), metric) - population.at(fixed)[metric] if steady else 0
        true = population.at(point.threshold)[metric]
        if point.review_threshold is not None:
            true = population.band_profit(point.threshold, point.review_threshold)
        found.append((getattr(point, metric) - noise, expected - noise, true))
    return tuple(np.mean(found, axis=0))
