"""Estimates from a few hundred labels, against the outcomes of all the rows."""

from functools import cache
from statistics import NormalDist

import numpy as np
import pytest

import cutline as cl

pytestmark = pytest.mark.slow
KEEP = {"missing": "keep_unlabelled"}
RATES = ("precision", "recall", "fpr", "bad_rate", "base_rate")


@cache
def population(auc, base_rate, rows=20_000):
    rng = np.random.default_rng(0)
    y = rng.random(rows) < base_rate
    s = rng.normal(size=rows) + y * 2**0.5 * NormalDist().inv_cdf(auc)
    order = s.argsort()
    return y[order] * 1.0, s[order]


def by_band(y, s, rng):
    bands = np.split(np.arange(len(s)), s.searchsorted(np.quantile(s, [0.6, 0.9, 0.98])))
    return np.concatenate([rng.choice(band, 75, replace=False) for band in bands])


def smoothly(y, s, rng):
    odds = np.exp(np.minimum(s, 3))
    return np.flatnonzero(rng.random(len(s)) < 400 * odds / odds.sum())


def by_to_label(y, s, rng, rounds=(400,)):
    chosen = np.empty(0, int)
    for n in rounds:
        more = evaluated(y, s, chosen).to_label(n, seed=rng.integers(1 << 30))
        chosen = np.append(chosen, more)
    return chosen


def in_rounds(y, s, rng):
    return by_to_label(y, s, rng, (100, 300))


def evaluated(y, s, chosen):
    labels = np.full(len(s), np.nan)
    labels[chosen] = y[chosen]
    return cl.Evaluation(labels, s, **KEEP)


def trial(design, auc, base_rate, runs):
    """Each interval's coverage, and how often each confident goal is missed."""
    (y, s), rng = population(auc, base_rate), np.random.default_rng(1)
    truth, covered, missed = cl.Evaluation(y, s), [], []
    cuts = np.quantile(s, [1 - base_rate, 1 - 3 * base_rate])
    middle = truth.at(cuts[0])
    goals = [
        ("recall", "at_least", "precision", middle.precision),
        ("precision", "at_least", "recall", 0.6 * middle.recall),
        ("approval_rate", "at_most", "bad_rate", 1.5 * middle.bad_rate),
    ]
    for _ in range(runs):
        ev = evaluated(y, s, design(y, s, rng))
        low, high = ev.auc_interval()
        covered.append([low <= truth.auc <= high])
        for cut in cuts:
            table, point = ev.rate_intervals(cut), truth.at(cut)
            ends = dict(
                zip(table["metric"], zip(table["low"], table["high"], strict=True), strict=True)
            )
            covered[-1] += [ends[n][0] <= getattr(point, n) <= ends[n][1] for n in RATES]
        missed.append([])
        for metric, side, limited, bound in goals:
            try:
                found = ev.best(metric, **{side: {limited: bound}}, confidence=0.95)
                value = getattr(truth.at(found.threshold), limited)
                missed[-1].append(value < bound if side == "at_least" else value > bound)
            except cl.UnreachableGoal:
                missed[-1].append(False)
    return np.mean(covered, axis=0), np.mean(missed, axis=0)


@pytest.mark.parametrize("design", [by_band, smoothly, in_rounds])
@pytest.mark.parametrize(("auc", "base_rate"), [(0.9, 0.02), (0.78, 0.2)])
def test_intervals_and_confident_goals_keep_their_level(design, auc, base_rate):
    coverage, missed = trial(design, auc, base_rate, runs=100)
    assert coverage.mean() >= 0.94
    assert coverage.min() >= 0.89  # 93%, less what chance takes from 100 runs
    assert missed.max() <= 0.06


def error_ratios(auc, runs, design=by_to_label):
    """Of recall and of precision: the mean squared error, over that of random labelling."""
    (y, s), rng = population(auc, 0.02, 50_000), np.random.default_rng(2)
    whole = cl.Evaluation(y, s)
    truth = whole.best("f1")
    wanted, is_flagged = np.array([truth.recall, truth.precision]), s >= truth.threshold
    points = [evaluated(y, s, design(y, s, rng)).at(truth.threshold) for _ in range(runs)]
    ours = np.array([[point.recall, point.precision] for point in points])
    drawn = rng.integers(len(s), size=(4_000, 400))
    hits = (y * is_flagged)[drawn].sum(axis=1)
    with np.errstate(invalid="ignore"):
        random = np.column_stack(
            [hits / y[drawn].sum(axis=1), hits / is_flagged[drawn].sum(axis=1)]
        )
    return np.mean((ours - wanted) ** 2, axis=0) / np.nanmean((random - wanted) ** 2, axis=0)


@pytest.mark.parametrize("auc", [0.85, 0.96])
def test_chosen_labels_beat_random_ones(auc):
    recall, precision = error_ratios(auc, runs=150)
    assert recall <= 1 / 2
    assert precision <= 1 / 5
