"""Naive Bayes gives 1e-43 and 1. The axis must show both classes, and the cutoff."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.naive_bayes import GaussianNB

import cutline as cl
from cutline.core.sample import sample_of
from cutline.scene.axis import score_axis

RNG = np.random.default_rng(0)
Y, U = RNG.random(1000) < 0.3, RNG.random(1000)


def zero_or_not():
    X, digit = load_digits(return_X_y=True)
    return digit == 0, GaussianNB().fit(X, digit).predict_proba(X)[:, 0]


@pytest.mark.parametrize(
    ("y", "p"),
    [
        (Y, np.where(Y, 1, 1e-43 * U)),
        (Y, np.where(Y, 1, 1e-43 * U).astype(np.float32)),
        (Y, np.where(Y, 1.00001, 1e-43 * U)),
        (~Y, np.where(Y, 1, 1e-43 * U)),
        (Y, np.where(Y, 0.5, 1e-43 * U)),
        (Y, np.where(Y, 1 - 1e-13 * U, 0)),
        (Y ^ (U < 0.05), np.where(Y, 1, 10 ** -(40 + 160 * U))),
        zero_or_not(),
    ],
)
def test_the_axis_holds_both_classes_and_the_cutoff(y, p):
    ev = cl.Evaluation(y, p, higher_is="positive" if p[y].mean() > p[~y].mean() else "negative")
    axis = score_axis(sample_of(ev).counts)
    assert axis.low < ev.ks_threshold <= axis.high
    lower, upper = sorted(min(np.median(p[members]), 1) for members in (y, ~y))
    assert axis.low <= lower or (lower == 0 and axis.kind == "log")
    assert upper <= axis.high <= 1
