"""Metrics at one threshold, built in or the user's own."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics as sk

import cutline as cl
from cutline.core.metrics.catalog import METRICS
from cutline.core.metrics.formulas import trace
from tests.core.samples import close, matrix, quick, samples

EV = cl.Evaluation([0, 0, 1, 1, 0], [0.1, 0.3, 0.3, 0.8, 0.6])


def test_a_score_at_the_threshold_is_on_the_upper_side():
    assert matrix(EV.at(0.3)) == (2, 2, 0, 1)
    assert matrix(EV.with_direction("negative").at(0.3)) == (0, 1, 2, 2)


def test_a_given_threshold_is_kept():
    ev = cl.Evaluation([0, 1], np.float32([0.1, 0.7]))
    assert (ev.at(0.7).threshold, ev.at(0.7).tp) == (0.7, 1)
    assert (ev.at(1e300).flagged, ev.at(-1e300).flagged) == (0, 2)


@quick(60)
@given(samples())
def test_every_metric_equals_brute_force(sample):
    ev = sample.evaluation()
    for threshold in (-99, 99, 0.7, float(sample.s[0])):
        expected, point = sample.at(threshold), ev.at(threshold)
        del expected["cut"]
        assert set(METRICS) <= set(expected)
        assert {name: getattr(point, name) for name in expected} == close(expected)


def test_metrics_agree_with_scikit_learn():
    y, s = cl.simulate(300, 0.3)
    w = np.random.default_rng(0).random(300)
    point = cl.Evaluation(y, s, sample_weight=w).at(0.5)
    for value, score in [
        (point.precision, sk.precision_score),
        (point.tpr, sk.recall_score),
        (point.f1, sk.f1_score),
        (point.accuracy, sk.accuracy_score),
        (point.balanced_accuracy, sk.balanced_accuracy_score),
        (point.mcc, sk.matthews_corrcoef),
    ]:
        assert value == close(score(y, s >= 0.5, sample_weight=w))


def test_likelihood_ratios_youden_and_amount_recall_agree_with_scikit_learn():
    y, s = cl.simulate(300, 0.3)
    w, amount = np.random.default_rng(0).random((2, 300))
    ev, flagged = cl.Evaluation(y, s, sample_weight=w, amount=amount), s >= 0.5
    point = ev.at(0.5)
    ratios = sk.class_likelihood_ratios(y, flagged, sample_weight=w)
    assert (point.lr_pos, point.lr_neg) == close(ratios)
    fpr, tpr, _ = sk.roc_curve(y, s, sample_weight=w)
    assert ev.best("youden").youden == close(max(tpr - fpr))
    by_amount = sk.recall_score(y, flagged, sample_weight=w * amount)
    assert point.amount_recall == close(by_amount)
    assert ev.at(0.5, review_threshold=0.2).amount_recall == close(by_amount)
    assert ev.best("precision", at_least={"amount_recall": 0.8}).amount_recall >= 0.8
    with pytest.raises(ValueError, match="needs amount="):
        EV.best("amount_recall")


def test_undefined_is_nan():
    nobody = EV.at(2)
    assert np.isnan([nobody.precision, nobody.mcc, nobody.lift, nobody.profit]).all()
    assert math.isnan(EV.at(0).bad_rate)
    assert math.isnan(nobody.compute(lambda c: c.fn / c.tp))
    assert "precision=–" in repr(nobody)


@pytest.mark.parametrize(
    "formula",
    [
        lambda c: 5 * c.tp / (5 * c.tp + 4 * c.fn + c.fp),
        lambda c: np.sqrt(c.recall * c.specificity),
        lambda c: (1 - c.precision) ** 2 + 2**c.tn + 3 / c.fp,
        lambda c: abs(-c.tp) + np.exp(c.fpr) - np.log(c.fp),
        lambda c: np.float32(2) * np.maximum(c.tp, 3) - np.minimum(c.fn, c.tn),
        lambda c: +c.tp - sum([c.fp, c.fn]),
    ],
)
def test_a_formula_computes_what_python_would(formula):
    point, tree = EV.at(0.3), trace(formula)
    assert point.compute(formula) == close(formula(point))
    assert json.loads(json.dumps(tree)) == tree


@pytest.mark.parametrize(
    "formula",
    [
        lambda c: c.tp / c.fp if c.fp else 0,
        lambda c: max(c.tp, 1),
        lambda c: c.tp == 0,
        lambda c: np.where(c.fp, c.tp, 0),
        lambda c: math.sqrt(c.tp),
        lambda c: np.floor(c.tp),
        lambda c: 10 // c.tp,
        lambda c: np.divide(c.tp, c.fp, where=c.fp),
    ],
)
def test_a_formula_that_is_not_arithmetic_is_refused(formula):
    with pytest.raises(TypeError, match="cannot branch"):
        EV.best(formula)


def test_unknown_names_get_a_hint():
    point = EV.at(0.3)
    with pytest.raises(AttributeError, match="Did you mean 'precision'"):
        _ = point.precison
    with pytest.raises(ValueError, match="Did you mean 'recall'"):
        point.compute(lambda c: c.recal)
    with pytest.raises(ValueError, match="Pass amount="):
        point.compute(lambda c: c.fn_amount)


def test_points_are_values():
    point = EV.at(0.3)
    assert len({point, EV.at(0.3), EV.at(0.29), EV.with_payoff({"fp": -1}).at(0.3)}) == 3
    assert isinstance(point.tp, int)
    assert point.to_dict()["precision"] == 0.5
    with pytest.raises(AttributeError):
        point.threshold = 0.5
