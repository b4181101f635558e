"""A class's column is found by its header, wherever it stands."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import cutline as cl

RNG = np.random.default_rng(0)
CODES = RNG.integers(3, size=90)
P = RNG.dirichlet([1, 1, 1], 90) * 0.8 + np.eye(3)[CODES] * 0.2
AUCS = [roc_auc_score(place == CODES, P[:, place]) for place in range(3)]
Y, S = (CODES == 1).astype(int), P[:, 1]
LETTERS = np.array(list("abc"))[CODES]


def aucs(y, scores, **options):
    each = cl.Evaluation.per_class(y, scores, **options)
    return [each[name].auc for name in sorted(each)]


def shuffled(headers, order=(2, 0, 1)):
    return pd.DataFrame({headers[place]: P[:, place] for place in order})


@pytest.mark.parametrize(
    ("y", "headers"),
    [
        (LETTERS, ["prob_a", "prob_b", "prob_c"]),
        (LETTERS, ["A_score", "B_score", "C_score"]),
        (np.array(["cat", "cod", "cow"])[CODES], ["P(cat)", "P(cod)", "P(cow)"]),
        (CODES, ["LABEL_0", "LABEL_1", "LABEL_2"]),
        (CODES + 10, ["p10", "p11", "p12"]),
        (pd.get_dummies(LETTERS), ["prob_a", "prob_b", "prob_c"]),
        (pd.get_dummies(LETTERS, prefix="y"), ["prob_a", "prob_b", "prob_c"]),
    ],
)
def test_many_classes_go_by_name(y, headers):
    assert aucs(y, shuffled(headers)) == pytest.approx(AUCS)
    w = cl.ROCExplorer(y, shuffled(headers), threshold=0.4)
    for order in [(2, 0, 1), (0, 1, 2), (1, 0, 2)]:
        np.testing.assert_array_equal(w.flag(shuffled(headers, order)), P[:, [2, 0, 1]] >= 0.4)


@pytest.mark.parametrize("lazy", [False, True])
def test_names_in_data_go_by_name_and_a_contradiction_is_refused(lazy):
    frame = pl.DataFrame({"y": LETTERS, "prob_c": P[:, 2], "prob_b": P[:, 1], "prob_a": P[:, 0]})
    options = {"data": frame.lazy() if lazy else frame, "pos_label": "a"}
    names = ["prob_c", "prob_b", "prob_a"]
    assert cl.Evaluation("y", names, **options).auc == pytest.approx(AUCS[0])
    for entry in (cl.Evaluation, cl.Calibration, cl.ROCExplorer):
        with pytest.raises(ValueError, match="Leave classes= out, or give the same order"):
            entry("y", names, classes=list("abc"), **options)


def test_numbers_out_of_order_cannot_be_matched_by_place():
    headers = ["LABEL_0", "LABEL_1", "LABEL_2"]
    policy = cl.ROCExplorer(LETTERS, P, classes=list("abc")).policy
    for refused in (
        lambda scores: aucs(LETTERS, scores, classes=list("abc")),
        lambda scores: aucs(np.eye(3)[CODES], scores),
        policy.flag,
    ):
        with pytest.raises(ValueError, match="in the order 'LABEL_0', 'LABEL_1', 'LABEL_2'"):
            refused(shuffled(headers))
    assert aucs(LETTERS, shuffled(headers)[headers], classes=list("abc")) == pytest.approx(AUCS)


@pytest.mark.parametrize("headers", [["p_0", "p_1"], ["pFalse", "pTrue"], ["stays", "leaves"]])
@pytest.mark.parametrize("by_name", [False, True])
def test_two_columns_in_another_order_decide_alike(headers, by_name, tmp_path):
    frame = pd.DataFrame({headers[0]: 1 - S, headers[1]: S})
    scores, data = (headers, frame) if by_name else (frame, None)
    ev, swapped = cl.Evaluation(Y, scores, data=data), frame[headers[::-1]]
    policy = cl.ROCExplorer(ev, threshold=0.4).policy
    policy.save(tmp_path / "policy.json")
    loaded = cl.Policy.load(tmp_path / "policy.json")
    for each in (policy, pickle.loads(pickle.dumps(policy)), loaded):
        np.testing.assert_array_equal(each.flag(swapped), S >= 0.4)
        np.testing.assert_array_equal(each.flag(headers[::-1], data=frame), S >= 0.4)
    fitted = cl.Recalibrator().fit(scores, Y, data=data)
    np.testing.assert_array_equal(fitted.predict(swapped), fitted.predict(S))


def test_two_columns_are_read_by_name_from_the_start():
    assert cl.Evaluation(Y, pd.DataFrame({"p_1": S, "p_0": 1 - S})).auc == pytest.approx(AUCS[1])
    words, frame = np.where(Y, "bad", "good"), pd.DataFrame({"p_bad": S, "p_good": 1 - S})
    assert cl.Evaluation(words, frame, pos_label="bad").auc == pytest.approx(AUCS[1])
    frame = pd.DataFrame({"p_1": S, "p_0": 1 - S})
    np.testing.assert_array_equal(cl.Evaluation(Y, np.c_[1 - S, S]).flag(frame, 0.4), S >= 0.4)
