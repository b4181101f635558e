"""Folds in a widget, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, model_selection
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression

import cutline as cl
from tests.widgets import wire

X, y = make_classification(300, flip_y=0.2, random_state=0)
s = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
fold = np.arange(300) % 3


@pytest.mark.parametrize(
    "cv",
    [
        4,
        model_selection.RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0),
        model_selection.ShuffleSplit(3, test_size=0.4, random_state=0),
        model_selection.TimeSeriesSplit(3),
    ],
    ids=lambda cv: type(cv).__name__,
)
def test_each_fold_scores_as_in_cross_validate(cv, tmp_path):
    w = cl.ROCExplorer.from_estimator(LogisticRegression(), X, y, cv=cv, threshold=0.5)
    scoring = {"auc": "roc_auc", "precision": "precision", "f1": "f1"}
    expected = model_selection.cross_validate(LogisticRegression(), X, y, cv=cv, scoring=scoring)
    table = w.tables()["Folds"]
    for name in scoring:
        np.testing.assert_allclose(table[name], expected[f"test_{name}"])
    _, *folds = wire.sent(w)["series"]
    assert [(f["label"], f["overlay"]) for f in folds] == [("Each fold", "faint")] * len(table)
    saved = wire.exported(w, tmp_path)["_saved"]["series"]
    assert [series["role"] for series in saved].count("fold") == len(table)


def test_folds_follow_the_class_in_focus():
    X, y = make_classification(300, n_classes=3, n_informative=4, random_state=0)
    w = cl.ROCExplorer.from_estimator(LogisticRegression(), X, y, cv=3)
    P = model_selection.cross_val_predict(LogisticRegression(), X, y, cv=3, method="predict_proba")
    tests = [test for _, test in model_selection.StratifiedKFold(3).split(X, y)]
    for w.focus in (0, 2):
        own = int(w.focus)
        expected = [metrics.roc_auc_score(y[test] == own, P[test, own]) for test in tests]
        np.testing.assert_allclose(w.tables()["Folds"]["auc"], expected)


def test_the_users_own_folds_are_under_the_whole_policy():
    frame = pd.DataFrame({"y": y, "s": s, "fold": fold, "kind": np.arange(300) % 2})
    cuts = {"threshold": 0.5, "thresholds": {1: 0.8}, "review_threshold": 0.2}
    w = cl.KSCutoffPicker("y", "s", data=frame, folds="fold", segments="kind", **cuts)
    frame["fold"] = 0
    flags = s >= np.where(frame["kind"], 0.8, 0.5)
    expected = [metrics.recall_score(y[fold == k], flags[fold == k]) for k in range(3)]
    np.testing.assert_allclose(w.tables()["Folds"]["recall"], expected)
    w.higher_is, w.review_threshold = "positive", None
    np.testing.assert_allclose(w.tables()["Folds"]["recall"], expected)


def test_wrong_folds_are_refused():
    with pytest.raises(TypeError, match="cv=5"):
        cl.ROCExplorer(y, s, folds=5)
    with pytest.raises(ValueError, match="folds"):
        cl.ROCExplorer(y, s, folds=fold[1:])
    with pytest.raises(ValueError, match="same value"):
        cl.ROCExplorer(y, s, folds=fold * 0)
    with pytest.raises(TypeError, match="Give one"):
        cl.ROCExplorer.from_estimator(LogisticRegression(), X, y, cv=3, folds=fold)
