"""With `groups=`, every interval, test, light, mark and confident goal keeps its level."""

from collections import defaultdict
from contextlib import suppress

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

import cutline as cl
from cutline.core.ranking.stability import shift
from cutline.core.sample import sample_of
from tests.simulations.clustered_rows import AUC, GAP, Clustered
from tests.simulations.scored_rows import report

pytestmark = pytest.mark.slow

POPULATIONS = {
    "30 pairs": Clustered(30, 2, 0.5, 0.5),
    "30 of 5, one outcome each": Clustered(30, 5, 1, 0.5),
    "30 uneven, mixed outcomes": Clustered(30, "uneven", 0.4, 0.5),
    "30 uneven, one outcome each": Clustered(30, "uneven", 1, 0.8),
    "30 of 200": Clustered(30, 200, 0.3, 0.3),
    "200 of 5, rare": Clustered(200, 5, 0.6, 0.6, 0.1),
}
every_population = pytest.mark.parametrize("population", POPULATIONS.values(), ids=POPULATIONS)


def check_level(errors, population, runs):
    """Each kind of error is at most 5%, give or take 2.5 standard errors of the simulation."""
    rng, found = np.random.default_rng(0), defaultdict(list)
    for _ in range(runs):
        for name, is_wrong in errors(population, rng):
            found[name].append(is_wrong)
    rates = {name: np.mean(own) for name, own in found.items()}
    report(**rates)
    most = 0.05 + 2.5 * np.sqrt(0.05 * 0.95 / runs)
    assert not {name: rate for name, rate in rates.items() if rate > most}


def misses(truth, low, high):
    return not low <= truth <= high


def of_intervals(population, rng):
    y, p, q, g = population.draw(rng)
    ev, cut = cl.Evaluation(y, p, groups=g), 1.3 * population.base_rate
    yield "auc", misses(AUC, *ev.auc_interval())
    yield "paired", ev.compare(cl.Evaluation(y, q, groups=g)).significant
    table, truth = ev.rate_intervals(cut), population.rates(cut)
    for name, *ends in zip(table["metric"], table["low"], table["high"], strict=True):
        if name in truth:
            yield str(name), ends[0] == ends[0] and misses(truth[name], *ends)


def of_calibration(population, rng):
    y, p, _, g = population.draw(rng)
    cal = cl.Calibration(y, p, groups=g)
    band = cal.consistency_band()
    yield "verdict", cal.test.finding == "miscalibrated"
    yield "spiegelhalter", cal.spiegelhalter_p < 0.05
    yield "hosmer_lemeshow", cal.hosmer_lemeshow().p_value < 0.05
    yield "band", ((band["observed"] < band["low"]) | (band["observed"] > band["high"])).any()
    yield "light", (cal.backtest(np.digitize(p, [0.05, 0.15, 0.4]))["light"] != "green").any()


def of_goals(population, rng):
    y, p, _, g = population.draw(rng)
    ev, truth = cl.Evaluation(y, p, groups=g), population.rates(0.35)
    for metric, name in (("precision", "recall"), ("recall", "precision")):
        limit, is_broken = {name: truth[name]}, False
        with suppress(cl.UnreachableGoal):
            cut = ev.best(metric, at_least=limit, confidence=0.95).threshold
            is_broken = population.rates(np.clip(cut, 1e-6, 1 - 1e-6))[name] < truth[name]
        yield name, is_broken


def of_histories(population, rng):
    y, p, _, g = population.draw(rng)
    ev, start = cl.Evaluation(y, p, groups=g), rng.integers(6, size=population.groups)[g]
    yield "within_a_period", ev.over_time(start, 0.3)["marked"].any()
    yield "spanning", ev.over_time(start + rng.integers(3, size=len(g)), 0.3)["marked"].any()
    y, p, _, g = population.draw(rng)
    later = cl.Evaluation(y, p, groups=g)
    yield "holdout_auc", ev.compare(later, paired=False).significant
    yield "holdout_psi", shift(sample_of(ev), sample_of(later)).p_value < 0.05


def of_resamples(population, rng):
    y, p, _, g = population.draw(rng)
    ev = cl.Evaluation(y, p, groups=g)
    band = ev.roc_band(resamples=100)
    yield "bootstrap", misses(AUC, *ev.auc_interval("bootstrap", resamples=100))
    yield "roc_band", misses(ndtr(GAP + ndtri(band["fpr"][50])), band["low"][50], band["high"][50])


def of_estimates(population, rng):
    """High scores are labelled far more often, so labelled rows stand for their neighbours."""
    y, p, _, g = population.draw(rng)
    known = rng.random(len(y)) < np.where(p > 0.35, 0.8, 0.15)
    ev = cl.Evaluation(np.where(known, y, np.nan), p, groups=g, missing="keep_unlabelled")
    assert ev.estimated
    yield "auc", misses(AUC, *ev.auc_interval())
    table, truth = ev.rate_intervals(0.4), population.rates(0.4)
    for name, *ends in zip(table["metric"], table["low"], table["high"], strict=True):
        if name in truth:
            yield str(name), misses(truth[name], *ends)


@every_population
@pytest.mark.parametrize(
    ("errors", "runs"),
    [(of_intervals, 800), (of_calibration, 150), (of_goals, 150), (of_histories, 150)],
)
def test_the_level_is_kept(errors, runs, population):
    check_level(errors, population, runs)


@pytest.mark.parametrize("name", ["30 of 5, one outcome each", "30 uneven, mixed outcomes"])
def test_resamples_keep_the_level(name):
    check_level(of_resamples, POPULATIONS[name], 150)


def test_estimates_for_rows_with_no_outcome_keep_the_level():
    check_level(of_estimates, Clustered(100, 20, 0.7, 0.6), 200)


def test_expected_best_does_not_count_a_group_twice():
    population, rng, gaps = Clustered(40, 10, 1, 0.95), np.random.default_rng(0), []
    for _ in range(120):
        y, p, _, g = population.draw(rng)
        ev = cl.Evaluation(y, p, groups=g)
        rates = population.rates(min(ev.best("accuracy").threshold, 1 - 1e-6))
        both = ev, cl.Evaluation(y, p)
        gaps.append([each.expected_best("accuracy") - rates["accuracy"] for each in both])
    grouped, plain = np.nanmean(gaps, axis=0)
    report(grouped=grouped, plain=plain)
    assert abs(grouped) < 0.02 < plain


def test_a_repair_learns_nothing_from_a_rows_own_group():
    population, rng, verdicts = Clustered(40, 20, 1, 1), np.random.default_rng(0), []
    for _ in range(60):
        y, p, _, g = population.draw(rng)
        verdicts.append([cl.Calibration(y, p, groups=own).repair().verdict for own in (g, None)])
    grouped, plain = np.mean(np.equal(verdicts, "better"), axis=0)
    assert grouped <= 0.05 < 0.5 < plain


def test_real_differences_are_still_found():
    population, rng, found = Clustered(300, 5, 0.6, 0.6), np.random.default_rng(0), []
    for _ in range(30):
        y, p, q, g = population.draw(rng)
        ev, month = cl.Evaluation(y, p, groups=g), g % 4
        weaker = cl.Evaluation(y, q + rng.normal(0, 0.3, len(y)), groups=g)
        moved = cl.Evaluation(y, np.where(month == 3, p + 0.2, p), groups=g)
        found.append(
            [
                ev.compare(weaker).significant,
                cl.Calibration(y, 0.65 * p, groups=g).test.finding == "miscalibrated",
                moved.over_time(month, 0.3)["marked"][3],
            ]
        )
    assert (np.mean(found, axis=0) > 0.8).all()
