"""Two columns of scores, and logits."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.special import expit, log_softmax, softmax

import cutline as cl
from cutline.core.inputs.scores import read_new_scores
from cutline.core.sample import sample_of
from tests.core.inputs.containers import S, Y
from tests.core.samples import close, matrix


def test_predict_proba_output_takes_the_positive_column():
    both = np.column_stack([1 - np.array(S), S])
    ev = cl.Evaluation(Y, both)
    assert matrix(ev.at(0.5)) == (2, 1, 1, 1)
    assert ev.flag(both, 0.5).tolist() == ev.flag(S, 0.5).tolist()
    assert matrix(cl.Evaluation(Y, both, pos_label=0).at(0.6)) == (1, 1, 1, 2)


P = np.array(S)
WORDS = ["bad" if label else "good" for label in Y]


def read_like(ev, scores):
    return read_new_scores("scores", scores, sample_of(ev).scoring)


@pytest.mark.parametrize(
    ("y", "scores", "options"),
    [
        (Y, pd.DataFrame({1: P, 0: 1 - P}), {}),
        (Y, pd.DataFrame({True: P, False: 1 - P}), {}),
        (Y, pl.DataFrame({"1": P, "0": 1 - P}), {}),
        (Y, pl.DataFrame({"1": P, "0": 1 - P}).to_struct(), {}),
        (Y, pa.table({"other": P, "0": 1 - P}), {}),
        (Y, pd.DataFrame({"p0": 1 - P, "p1": P}), {}),
        (Y, pl.DataFrame(np.c_[1 - P, P]), {}),
        (WORDS, pd.DataFrame({"Bad": P, "good": 1 - P}), {"pos_label": "bad"}),
        (WORDS, pd.DataFrame({"good": 1 - P, "bad": P}), {"pos_label": "bad"}),
        (WORDS, np.c_[P, 1 - P], {"pos_label": "bad", "classes": np.array(["bad", "good"])}),
    ],
)
def test_a_header_that_is_a_label_says_whose_column_it_is(y, scores, options):
    ev = cl.Evaluation(y, scores, **options)
    assert ev.at(0.5) == cl.Evaluation(Y, S).at(0.5)
    assert read_like(ev, scores).tolist() == S


@pytest.mark.parametrize(
    ("y", "scores", "options", "message"),
    [
        (np.add(Y, 1), pd.DataFrame(np.c_[1 - P, P]), {"pos_label": 1}, "which column"),
        (Y, pd.DataFrame({"yes_1": P, "no_0": 1 - P}), {}, "which column"),
        (Y, pd.DataFrame({1: P, 0: 1 - P}), {"classes": [0, 1]}, "are headed 1, 0"),
        (Y, np.c_[1 - P, P], {"classes": ["a", "b"]}, "labels are 1 and 0"),
        (Y, P, {"classes": [0, 1]}, "classes has 2 names but y_score has 1 column"),
        (Y, P, {"classes": [1]}, "one column"),
        (Y, np.c_[1 - P, P], {"classes": {0, 1}}, "in their order"),
        (Y, np.log(np.c_[1 - P, P]), {}, "logits=True"),
        (Y, P, {"logits": P}, "True or False"),
        (Y, np.c_[P, P * np.inf], {"logits": True}, "infinite"),
    ],
)
def test_columns_are_never_guessed(y, scores, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cl.Evaluation(y, scores, **options)


def test_new_scores_are_read_as_the_first_were():
    named = cl.Evaluation(Y, pd.DataFrame({1: P, 0: 1 - P}))
    for new in (
        pd.DataFrame({0: 1 - P, 1: P}),
        pl.DataFrame({"0": 1 - P, "1": P}),
        np.c_[P, 1 - P],
        P,
    ):
        assert read_like(named, new).tolist() == S
    with pytest.raises(ValueError, match="single column"):
        read_like(cl.Evaluation(Y, 1 - P), np.c_[1 - P, P])
    with pytest.raises(ValueError, match="ambiguous"):
        read_like(cl.Evaluation(Y, np.c_[P, 1 - P], classes=[1, 0]), pd.DataFrame(np.c_[P, 1 - P]))
    with pytest.raises(ValueError, match="3 columns"):
        read_like(named, np.c_[P, P, P])


def test_logits_give_the_softmax_or_the_sigmoid():
    logits = np.random.default_rng(0).normal(size=(5, 2)) * 3 + 800
    kept = logits.copy()
    for given in (logits, log_softmax(logits, axis=1), np.asfortranarray(logits)):
        ev = cl.Evaluation(Y, given, logits=True)
        assert sample_of(ev).source.rows.scores == close(softmax(logits, axis=1)[:, 1])
        assert read_like(ev, given[:1]) == sample_of(ev).source.rows.scores[0]
    assert (logits == kept).all()
    with pytest.raises(ValueError, match="same form"):
        read_like(ev, logits[:, 1])
    single = [-800, 0.3, 2, -1, 800]
    assert read_like(cl.Evaluation(Y, single, logits=True), single) == close(expit(single))
    assert read_like(ev, [[0, -np.inf]]).tolist() == [0]
