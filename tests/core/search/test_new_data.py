"""Limits held with confidence, and what a best threshold should deliver."""

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

import cutline as cl
from cutline.core.decision import Decision
from cutline.core.metrics.catalog import METRICS
from cutline.core.progress import finish
from cutline.core.sample import sample_of
from cutline.core.search.expectation import chance_of_holding, expected_best
from cutline.core.search.whole_policy import best_decision
from tests.core.samples import close, quick, samples

LOAN = {"tn": 1, "fn": -5, "review_neg": 0.6, "review_pos": -0.8}
RATES = [name for name, metric in METRICS.items() if metric.split]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("base_rate", [None, 0.01])
def test_a_limit_on_recall_keeps_what_the_binomial_test_asks(sign, base_rate):
    y, s = cl.simulate(2_000)
    ev = cl.Evaluation(y, sign * s, higher_is="positive" if sign > 0 else "negative")
    point = ev.at_base_rate(base_rate).best("specificity", at_least={"recall": 0.8}, confidence=0.9)
    needed = stats.binom.isf(0.1, y.sum(), 0.8) + 1
    assert point.recall == close(needed / y.sum())


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize(("side", "margin"), [("at_least", 0.8), ("at_most", 1.15)])
def test_every_rate_can_be_promised_from_either_side(rate, side, margin):
    ev = cl.Evaluation(*cl.simulate(20_000, 0.4))
    limits = {side: {rate: min(getattr(ev.at(0.5), rate) * margin, 0.99)}}
    for objective in ("flagged", "approved"):
        sure, plain = (ev.best(objective, confidence=c, **limits) for c in (0.95, None))
        assert getattr(sure, objective) <= getattr(plain, objective)
        assert getattr(sure, objective) > 0.9 * getattr(plain, objective)
        assert chance_of_holding(sample_of(ev), sure.threshold, **limits) >= 0.95


def test_a_common_factor_and_frequencies_change_no_promise():
    y, s = cl.simulate(3_000)
    s = s.round(1)
    goal = {"at_least": {"precision": 0.5}, "confidence": 0.95}
    scores = np.unique(s)
    counted = [[np.sum((s == score) & (y == label)) for score in scores] for label in (1, 0)]
    alike = [cl.Evaluation(y, s, sample_weight=np.full(len(y), w)) for w in (1e-3, 70)]
    alike.append(cl.Evaluation.from_counts(scores, *counted))
    plain = cl.Evaluation(y, s)
    for ev in alike:
        assert ev.best("recall", **goal).threshold == plain.best("recall", **goal).threshold
        assert ev.expected_best("ks") == close(plain.expected_best("ks"), 0.02)


def test_limits_on_a_band_can_be_promised():
    ev = cl.Evaluation(*cl.simulate(5_000, 0.2), payoff=LOAN)
    limits = {"at_least": {"precision": 0.6}, "at_most": {"bad_rate": 0.04}}
    point = ev.best("approval_rate", review=True, confidence=0.9, **limits)
    assert stats.binomtest(point.tp, point.tp + point.fp, 0.6, "greater").pvalue <= 0.05
    assert stats.binomtest(point.fn, point.fn + point.tn, 0.04, "less").pvalue <= 0.05
    goal = {"at_most": {"review_rate": 0.1}, "confidence": 0.95}
    found = best_decision(
        sample_of(ev), {}, Decision(0.5, 0.5), "precision", only="threshold", **goal
    )
    held = ev.at(*found.decision[:2])
    assert stats.binomtest(int(held.reviewed), 5_000, 0.1, "less").pvalue <= 0.05
    with pytest.raises(ValueError, match="both thresholds move it"):
        ev.best("profit", review=True, at_least={"accuracy": 0.5}, confidence=0.95)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_promised_band_fits_the_reviewers_in_the_population(weighted):
    payoff = LOAN | {"review_pos": -0.2, "review_neg": 0.9}
    goal = {"at_most": {"review_rate": 0.1, "bad_rate": 0.12}, "confidence": 0.9}
    shares = []
    for seed in range(60):
        weights = np.random.default_rng(seed).lognormal(0, 0.7, 4_000) if weighted else None
        ev = cl.Evaluation(
            *cl.simulate(4_000, 0.2, seed=seed), sample_weight=weights, payoff=payoff
        )
        point = ev.best("profit", review=True, **goal)
        cuts = [point.review_threshold, point.threshold]
        shares.append(np.diff(0.8 * stats.norm.cdf(cuts) + 0.2 * stats.norm.cdf(cuts, 1.5)))
    assert np.mean(np.greater(shares, 0.1)) <= 0.05
    assert np.mean(shares) > 0.06


def test_too_little_evidence_is_said_in_words():
    ev = cl.Evaluation([0, 0, 1, 1], [1, 2, 3, 4])
    for limit in ({"precision": 0.9}, {"recall": 1}):
        with pytest.raises(
            cl.UnreachableGoal, match=r"too little evidence.*95% confidence"
        ) as info:
            ev.best("f1", at_least=limit, confidence=0.95)
        assert info.value.nearest == ev.at(3)
    y = np.arange(200) >= 180
    assert (
        cl.Evaluation(y, y * 1.0).best("f1", at_least={"precision": 0.8}, confidence=0.95).f1 == 1
    )


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ({"confidence": 0.95}, "there is none"),
        ({"confidence": 95, "at_least": {"recall": 0.5}}, "write 0.95"),
        ({"confidence": 0.05, "at_least": {"recall": 0.5}}, "above 0.5"),
        ({"confidence": 0.95, "at_least": {"f1": 0.5}}, "cannot cover f1.*precision"),
        ({"confidence": 0.95, "at_most": {"flagged": 2}}, "cannot cover flagged.*flag_rate"),
        ({"step": 0}, "step must be above zero"),
        ({"at_lest": {}}, "at_lest"),
    ],
)
def test_refusals(goal, words):
    ev = cl.Evaluation([0, 0, 1, 1], [1, 2, 3, 4])
    for ask in (ev.best, ev.expected_best):
        with pytest.raises((ValueError, TypeError), match=words):
            ask("recall", **goal)


def test_the_chance_of_holding():
    y, s = cl.simulate(3_000)
    ev = cl.Evaluation(y, s)
    point, sample = ev.at(1), sample_of(ev)
    luck = stats.binomtest(point.tp, point.tp + point.fp, 0.5, "greater").pvalue
    assert chance_of_holding(sample, 1, {"precision": 0.5}) == close(1 - luck)
    # One standard error inside a limit on a count.
    error = np.sqrt(point.flagged * (1 - point.flag_rate))
    assert chance_of_holding(sample, 1, None, {"flagged": point.flagged + error}) == close(
        0.84, 0.05
    )
    assert chance_of_holding(sample, 1, {"f1": point.f1}) == 0.5
    assert chance_of_holding(sample, 1, {"reviewed": 10}, review_threshold=0) == 1


@quick(30)
@given(samples())
def test_any_small_sample_has_an_expectation(rows):
    ev = rows.evaluation()
    for goal in ({}, {"step": 0.5}):
        assert np.isfinite(ev.expected_best("profit", **goal))
        assert 0 <= ev.expected_best("precision", at_least={"recall": 0.5}, **goal) <= 1
    assert 0 <= ev.expected_best("ks") <= 1
    assert np.isfinite(finish(expected_best(sample_of(ev), "profit", review=True), ""))


def test_the_expectation_is_seeded_and_on_the_sober_side():
    ev = cl.Evaluation(*cl.simulate(1_000), payoff=LOAN)
    assert (
        ev.expected_best("profit")
        == ev.expected_best("profit")
        != ev.expected_best("profit", seed=1)
    )
    for goal in ({}, {"step": 0.1}, {"review": True, "at_most": {"review_rate": 0.1}}):
        here = ev.best("profit", **goal).profit
        assert 0.8 * here < ev.expected_best("profit", **goal) < here
    cost = ev.with_payoff({"fp": -1, "fn": -5})
    assert ev.expected_best(lambda c: -c.fp - 5 * c.fn) == close(cost.expected_best("profit"))
    with pytest.raises(cl.UnreachableGoal):
        ev.expected_best("recall", at_least={"precision": 1, "recall": 1})


def test_the_order_of_rows_changes_no_expectation():
    rng = np.random.default_rng(0)
    y, s = cl.simulate(20_000)
    columns = np.array([y, s.round(1), rng.lognormal(size=len(y)), rng.lognormal(size=len(y))])
    first, second = (
        cl.Evaluation(y, s, sample_weight=w, amount=a, payoff_per_amount=LOAN)
        for y, s, w, a in (columns, rng.permutation(columns, axis=1))
    )
    assert first.expected_best("profit") == close(second.expected_best("profit"))
