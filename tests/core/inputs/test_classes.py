"""Many classes and many labels, each against the rest."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.metrics import average_precision_score, roc_auc_score

import cutline as cl
from cutline.core.inputs.scores import read_new_class_scores, read_new_scores
from cutline.core.reading import are_class_columns, has_many_classes
from cutline.core.sample import sample_of
from tests.core.samples import close

RNG = np.random.default_rng(0)
NAMES = ["owl", "cat", "elk", "ant"]
Y = RNG.integers(4, size=300)
HOT = np.eye(4, dtype=int)[Y]
LOGITS = (RNG.normal(size=(300, 4)) + HOT * [1, 2, 0.5, 1.5]).round(1)
P = softmax(LOGITS, axis=1)
WORDS = np.array(NAMES)[Y]
FRAME = pd.DataFrame(P, columns=NAMES)
DATA = FRAME.assign(animal=WORDS, two=Y % 2)
TAGS = (RNG.random((300, 4)) < expit(LOGITS)).astype(int)
per_class = cl.Evaluation.per_class


def aucs(evaluations):
    return [ev.auc for ev in evaluations.values()]


FORMS = {
    "numbers": (Y, P, {}, range(4)),
    "lists": (Y.tolist(), P.tolist(), {}, range(4)),
    "vectors": (pl.Series(Y), pl.Series(P.tolist()), {}, range(4)),
    "classes": (WORDS, P, {"classes": np.array(NAMES)}, NAMES),
    "from one": (Y + 1, P, {"classes": range(1, 5)}, range(1, 5)),
    "headers": (pd.Series(WORDS, dtype="category"), FRAME, {}, NAMES),
    "numbers as headers": (4 - Y, pl.DataFrame(P, schema=list("4321")), {}, [4, 3, 2, 1]),
    "names": ("animal", NAMES, {"data": DATA}, NAMES),
    "indicator": (HOT, P, {}, range(4)),
    "sparse": (sparse.csr_array(HOT), FRAME, {}, NAMES),
    "dummies in another order": (pd.get_dummies(WORDS), FRAME, {}, NAMES),
}


@pytest.mark.parametrize(("y", "scores", "options", "names"), FORMS.values(), ids=FORMS)
def test_each_form_equals_scikit_learn(y, scores, options, names):
    weights = np.arange(300) % 3
    assert has_many_classes(y, scores, **options)
    found = per_class(y, scores, sample_weight=weights, **options)
    assert list(found) == list(names)
    how = {"average": None, "sample_weight": weights}
    assert aucs(found) == close(roc_auc_score(HOT, P, **how))
    precisions = [ev.average_precision for ev in found.values()]
    assert precisions == close(average_precision_score(HOT, P, **how))
    one = cl.Evaluation(y, scores, pos_label=names[2], sample_weight=weights, **options)
    assert one.at(0.3) == found[names[2]].at(0.3)
    assert not has_many_classes(y, scores, pos_label=names[2], **options)


@pytest.mark.parametrize(("y", "expected"), [(Y, P), (HOT, P), (TAGS, expit(LOGITS))])
def test_logits_compete_unless_the_labels_are_independent(y, expected):
    for place, ev in per_class(y, LOGITS, logits=True).items():
        rows, scoring = sample_of(ev).source.rows, sample_of(ev).scoring
        assert rows.scores == close(expected[:, place])
        assert (read_new_scores("new", LOGITS[:1], scoring) == rows.scores[:1]).all()
        assert (read_new_class_scores("new", LOGITS, scoring)[:, place] == rows.scores).all()


def test_two_independent_labels_are_many_classes():
    y, scores = TAGS[:, :2], LOGITS[:, :2]
    assert has_many_classes(y, scores)
    assert aucs(per_class(y, scores)) == close(roc_auc_score(y, scores, average=None))
    assert not has_many_classes(np.eye(2)[Y % 2], scores)
    assert not has_many_classes(Y % 2, scores)


def test_a_list_of_names_is_rival_models_unless_they_are_classes():
    assert are_class_columns("animal", NAMES, DATA)
    assert not are_class_columns("two", NAMES, DATA)
    assert not has_many_classes("two", NAMES, DATA)
    assert not has_many_classes("two", {"a": "owl"}, DATA)
    assert not has_many_classes("animal", NAMES, pl.from_pandas(DATA).lazy())
    owl = per_class("animal", NAMES, data=DATA)["owl"]
    assert sample_of(owl).scoring.column == "owl"
    assert sum(part.rows for part in owl.by("two").values()) == 300


def test_new_columns_are_found_by_their_headers():
    scoring = sample_of(per_class(WORDS, FRAME)["elk"]).scoring
    assert (read_new_class_scores("new", FRAME[NAMES[::-1]], scoring) == P).all()
    assert (read_new_scores("new", sorted(NAMES), scoring, DATA) == P[:, 2]).all()
    with pytest.raises(ValueError, match="one column for each"):
        read_new_scores("new", FRAME.rename(columns={"owl": "yak"}), scoring)


def test_a_class_with_no_rows_has_no_auc():
    found = per_class(np.minimum(Y, 2), P, higher_is="negative", payoff={"fp": -1})
    assert np.isnan([found[3].auc, found[3].average_precision]).all()
    assert found[3].at(0.2).profit == -(P[:, 3] < 0.2).sum()


def test_every_class_has_the_same_rows():
    y, scores = Y.astype(float), P.copy()
    y[:5], scores[4:8, 1] = np.nan, np.nan
    with pytest.raises(ValueError, match="y_score has 4 missing values, at positions 4, 5, 6, 7"):
        per_class(y, scores)
    for missing, left_out in (("drop", (8, 0)), ("keep_unlabelled", (4, 4))):
        found = per_class(y, scores, missing=missing)
        assert {(ev.dropped, sample_of(ev).unlabelled) for ev in found.values()} == {left_out}
        assert aucs(found) == close(roc_auc_score(HOT[8:], P[8:], average=None))


def test_a_thousand_classes():
    y, scores = np.arange(1_000), np.eye(1_000, dtype=np.float32)
    assert set(aucs(per_class(y, scores))) == {1}


@pytest.mark.parametrize(
    ("y", "scores", "options", "message"),
    [
        (WORDS, P, {}, "nothing says which column"),
        (Y + 1, P, {}, "nothing says which column"),
        (np.maximum(Y, 1), P, {}, "nothing says which column"),
        (Y % 2, P, {}, "nothing says which column"),
        (Y, FRAME, {}, "no column in y_score: 0, 1, 2, 3"),
        (WORDS, FRAME, {"classes": sorted(NAMES)}, "are headed"),
        (WORDS, P, {"classes": NAMES[:3]}, "3 names"),
        (WORDS, P, {"classes": ["a", "A", "b", "c"]}, "repeated name"),
        (HOT[:, :3], P, {}, "y_true has 3 columns"),
        (pd.get_dummies(WORDS), FRAME.rename(columns={"owl": "yak"}), {}, "same classes"),
        (P, HOT, {}, "swapped"),
        (P, Y, {}, "swapped"),
        (Y[1:], P, {}, "lengths"),
        (Y, np.ones((300, 1_001)), {}, "limit of 1,000"),
        (Y, P, {"pos_label": 1}, "no keyword 'pos_label'"),
        (Y, P, {"sample_wieght": Y}, "sample_wieght"),
        (pd.Series(Y)[::-1], pd.DataFrame(P), {}, "ambiguous"),
        ("animal", NAMES, {"data": pl.from_pandas(DATA).lazy()}, "collect the frame"),
    ],
)
def test_classes_are_never_guessed(y, scores, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        per_class(y, scores, **options)


def test_one_class_must_be_named_and_stay_the_same():
    with pytest.raises(ValueError, match=r"pos_label=.*per_class"):
        cl.Evaluation(Y, P)
    with pytest.raises(ValueError, match="not among the classes"):
        cl.Evaluation(Y, P, pos_label=4)
    with pytest.raises(ValueError, match="one pos_label"):
        cl.Evaluation(Y, P, pos_label=1).psi(cl.Evaluation(Y, P, pos_label=2))
