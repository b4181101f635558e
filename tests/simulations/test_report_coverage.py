"""A test's report covers at a given threshold, and at one chosen for a rate."""

import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import norm

import cutline as cl
from tests.simulations.clustered_rows import GAP, Clustered
from tests.simulations.scored_rows import quick_and_long, report, weights_for


def figures(sensitivity, specificity, share):
    tp, fn = share * sensitivity, share * (1 - sensitivity)
    tn, fp = (1 - share) * specificity, (1 - share) * (1 - specificity)
    ratios = sensitivity / (1 - specificity), (1 - sensitivity) / specificity
    return np.array([sensitivity, specificity, tp / (tp + fp), tn / (tn + fn), *ratios])


def binormal(rows, share, gap, spread=1.0, weights=None, base_rate=None):
    def draw(rng):
        y = rng.random(rows) < share
        s = np.where(y, rng.normal(gap, spread, rows), rng.normal(size=rows))
        ev = cl.Evaluation(y, s, sample_weight=weights_for(rng, weights, y))
        return ev.at_base_rate(base_rate)

    return draw, gap, spread, base_rate or share


def clustered(rng):
    y, p, _, group = Clustered(50, 6, 0.5, 0.5).draw(rng)
    return cl.Evaluation(y, (logit(p) - logit(0.3)) / GAP + GAP / 2, groups=group)


def verified_unevenly(rng):
    """Those who score high are three times as likely to get the reference test."""
    y = rng.random(600) < 0.3
    s = rng.normal(1.5 * y)
    is_known = rng.random(600) < np.where(s > 0.5, 0.9, 0.3)
    return cl.Evaluation(np.where(is_known, y, np.nan), s, missing="keep_unlabelled")


POPULATIONS = {
    "50 rows": binormal(50, 0.5, 1.5),
    "50 of each": binormal(100, 0.5, 2.5),
    "few controls": binormal(550, 0.9, 1.5, 0.6),
    "few cases": binormal(1000, 0.05, 2.0, 1.5),
    "weights": binormal(300, 0.3, 1.5, weights=1),
    "base rate": binormal(200, 0.5, 1.5, base_rate=0.02),
    "missing outcomes": (verified_unevenly, 1.5, 1.0, 0.3),
    "groups": (clustered, GAP, 1.0, 0.3),
}


@quick_and_long
@pytest.mark.parametrize("asked", [{"specificity": 0.95}, {"sensitivity": 0.9}, {"threshold": 1}])
@pytest.mark.parametrize("population", POPULATIONS)
def test_every_figure_is_covered(population, asked, scale):
    draw, gap, spread, share = POPULATIONS[population]
    ((name, value),) = asked.items()
    cuts = {"specificity": norm.ppf(value), "sensitivity": norm.isf(value, gap, spread)}
    rng, covered = np.random.default_rng(0), []
    for _ in range(60 * scale):
        table = draw(rng).report(**asked)
        both = np.array([cuts.get(name, value), table.threshold])
        true = figures(norm.sf(both, gap, spread), norm.cdf(both), share).T
        covered.append((table["low"] <= true) & (true <= table["high"]))
    coverage = np.mean(covered, axis=0)
    report(at_the_target=coverage[0].min(), own=coverage[1].min(), sens_spec=coverage[0][:2].min())
    assert coverage.min() >= (0.93 if scale > 1 else 0.88)  # the least of twelve noisy figures


@quick_and_long
def test_among_a_few_grades_the_true_threshold_may_be_the_next(scale):
    """The second edge has 95.2% specificity, so half of all samples choose the third."""
    edges, rng, covered = np.array([0.5, 1.665, 2.4]), np.random.default_rng(0), []
    true = figures(norm.sf(edges[1], 2), norm.cdf(edges[1]), 0.5)
    for _ in range(100 * scale):
        y = rng.random(400) < 0.5
        table = cl.Evaluation(y, np.digitize(rng.normal(2 * y), edges)).report(specificity=0.95)
        covered.append((table["low"] <= true) & (true <= table["high"]))
    report(least=np.mean(covered, axis=0).min())
    assert np.mean(covered, axis=0).min() >= (0.93 if scale > 1 else 0.88)
