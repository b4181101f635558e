"""A diagnostic test's report, and the partial AUC."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest
from sklearn import metrics as sk

import cutline as cl
from tests.core.samples import close

Y, S = cl.simulate(400, 0.3)
EV = cl.Evaluation(Y, S)


def rows(report):
    return {name: ends for name, *ends in zip(*report.values(), strict=True)}


def corrected_wilson(hits, misses):
    interval = binomtest(int(hits), int(hits + misses)).proportion_ci(method="wilsoncc")
    return [hits / (hits + misses), *interval]


def from_matrix(tp, fn, fp, tn):
    return cl.Evaluation.from_counts([1, 0], positives=[tp, fn], negatives=[fp, tn])


@pytest.mark.parametrize("cells", [(40, 10, 5, 95), (50, 0, 1, 49), (1, 49, 0, 50)])
def test_the_rates_have_scipys_intervals(cells):
    tp, fn, fp, tn = cells
    found = rows(from_matrix(*cells).report(1))
    splits = {"sensitivity": (tp, fn), "specificity": (tn, fp), "ppv": (tp, fp), "npv": (tn, fn)}
    for name, split in splits.items():
        assert found[name] == pytest.approx(corrected_wilson(*split))


def test_sensitivity_is_covered_whatever_its_true_value():
    ends = np.array(
        [rows(from_matrix(k, 50 - k, 9, 9).report(1))["sensitivity"] for k in range(51)]
    )
    for true in np.linspace(0.001, 0.999, 500):
        covers = (ends[:, 1] <= true) & (true <= ends[:, 2])
        assert binom.pmf(range(51), 50, true) @ covers >= 0.945


def test_on_many_rows_the_ratios_have_the_textbooks_intervals():
    tp, fn, fp, tn = 4000, 1000, 2000, 8000
    found = rows(from_matrix(tp, fn, fp, tn).report(1))
    for name, ratio, top, bottom in (("lr_pos", 4, tp, fp), ("lr_neg", 0.25, fn, tn)):
        reach = 1.96 * np.sqrt(1 / top - 1 / 5000 + 1 / bottom - 1 / 10000)
        assert found[name] == pytest.approx(ratio * np.exp([0, -reach, reach]), rel=2e-3)


def test_with_no_false_positives_the_ratio_has_only_a_lower_end():
    value, low, high = rows(from_matrix(40, 10, 0, 50).report(1))["lr_pos"]
    assert np.isnan(value)
    assert 5 < low < 15
    assert high == np.inf


@pytest.mark.parametrize("higher_is", ["positive", "negative"])
@pytest.mark.parametrize("target", [0.9, 1])
def test_a_chosen_threshold_is_the_best_and_its_intervals_are_wider(higher_is, target):
    ev = cl.Evaluation(Y, S if higher_is == "positive" else -S, higher_is=higher_is)
    fpr, tpr, _ = sk.roc_curve(Y, S, drop_intermediate=False)
    for held, other, most in (
        ("specificity", "sensitivity", tpr[1 - fpr >= target].max()),
        ("sensitivity", "specificity", 1 - fpr[tpr >= target].min()),
    ):
        chosen = ev.report(**{held: target})
        given = ev.report(chosen.threshold)
        assert rows(chosen)[other][0] == close(most)
        assert rows(chosen)[other][1] < rows(given)[other][1]
        assert rows(chosen)[other] == close(rows(EV.report(**{held: target}))[other])
        assert (chosen["low"] <= given["low"]).all()
        assert (chosen["high"] >= given["high"]).all()


def test_a_common_weight_or_copies_in_a_group_change_nothing():
    copies = cl.Evaluation(np.tile(Y, 3), np.tile(S, 3), groups=np.tile(np.arange(400), 3))
    for ev in (cl.Evaluation(Y, S, sample_weight=np.full(400, 7.0)), copies):
        for column in ("value", "low", "high"):
            assert ev.report(0.5)[column] == close(EV.report(0.5)[column])
            chosen = (each.report(sensitivity=0.9)[column] for each in (ev, EV))
            assert next(chosen) == pytest.approx(next(chosen), rel=0.02)


def test_a_whole_policy_is_reported():
    side = np.where(np.arange(400) % 2, "odd", "even")
    policy = cl.Policy(0.5, review_threshold=0.2, thresholds={"odd": 0.7})
    flagged, passed, ill = np.where(side == "odd", 0.7, 0.5) <= S, S < 0.2, Y == 1
    found = rows(EV.report(policy, segments=side))
    for name, hit, among in (
        ("sensitivity", flagged, ill),
        ("specificity", passed, ~ill),
        ("ppv", ill, flagged),
        ("npv", ~ill, passed),
    ):
        assert found[name] == close(corrected_wilson(hit[among].sum(), (~hit[among]).sum()))
    assert found["lr_neg"][0] == close(passed[ill].mean() / passed[~ill].mean())


def test_the_threshold_is_shown_and_kept():
    report = pickle.loads(pickle.dumps(EV.report(specificity=0.95, level=0.9)))
    assert report.columns == ["metric", "value", "low", "high"]
    assert repr(report).startswith(f"90% intervals at the threshold {report.threshold}, chosen")


def test_a_grade_is_named_and_stays_text():
    grades = pd.Series(pd.Categorical.from_codes(1 * (S > 0.5), ["A", "<b>"], ordered=True))
    assert "(grade &lt;b&gt;)" in cl.Evaluation(Y, grades).report("<b>")._repr_html_()


def test_bad_arguments_are_refused():
    for given in ({}, {"threshold": 0.5, "sensitivity": 0.9}):
        with pytest.raises(ValueError, match="exactly one"):
            EV.report(**given)
    with pytest.raises(ValueError, match="specificity"):
        EV.report(specificity=95)
    with pytest.raises(ValueError, match="max_fpr"):
        EV.partial_auc(0)


@pytest.mark.parametrize("max_fpr", [0.01, 0.1, 0.5, 1])
def test_partial_auc_is_scikit_learns(max_fpr):
    weights = np.random.default_rng(0).random(400)
    for scores in (S, S.round(1)):
        expected = sk.roc_auc_score(Y, scores, sample_weight=weights, max_fpr=max_fpr)
        ev = cl.Evaluation(Y, -scores, sample_weight=weights, higher_is="negative")
        assert ev.partial_auc(max_fpr) == close(expected)
