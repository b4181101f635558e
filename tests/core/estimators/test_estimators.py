"""Scores from a model: cross-validation, many classes, and knowing the model again."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as selection
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC

import cutline as cl
from cutline.core.direction import UPWARD
from cutline.core.estimators import classifiers, estimators
from cutline.core.policy.policy import policy_for, policy_for_classes
from cutline.core.sample import sample_of

RNG = np.random.default_rng(1)
X = RNG.normal(size=(150, 3))
EVENT = X @ [1, -1, 0.5] + RNG.normal(size=150) > 0.5
WORDS = np.where(EVENT, "bad", "good")
ANIMALS = np.array(["owl", "cat", "dog"])[(X + RNG.normal(size=X.shape)).argmax(axis=1)]
GROUPS = np.arange(150) // 5
from_estimator = cl.Evaluation.from_estimator


def aucs(samples):
    return [sample.ranks.auc for sample in samples.values()]


@pytest.mark.parametrize(
    ("cv", "groups", "splitter"),
    [
        (3, None, selection.StratifiedKFold(3)),
        (3, GROUPS, selection.StratifiedGroupKFold(3)),
        (selection.GroupKFold(4), GROUPS, None),
        (selection.TimeSeriesSplit(3), None, None),
        (selection.ShuffleSplit(3, test_size=0.3, random_state=0), None, None),
        (selection.RepeatedKFold(n_splits=2, n_repeats=2, random_state=0), None, None),
    ],
)
def test_each_row_counts_once_and_each_fold_is_scikit_learns(cv, groups, splitter):
    splits = list((splitter or cv).split(X, WORDS, groups))
    scores, expected = np.full(150, np.nan), []
    for train, test in splits:
        made = LogisticRegression().fit(X[train], WORDS[train]).predict_proba(X[test])[:, 0]
        scores[test] = np.where(np.isnan(scores[test]), made, scores[test])
        expected.append(roc_auc_score(EVENT[test], made))
    tested, model = ~np.isnan(scores), LogisticRegression()
    ev = from_estimator(model, X, WORDS, pos_label="bad", cv=cv, groups=groups)
    assert (ev.rows, ev.dropped) == (tested.sum(), 0)
    assert ev.auc == pytest.approx(roc_auc_score(EVENT[tested], scores[tested]))
    assert aucs(estimators.fold_samples(sample_of(ev))) == pytest.approx(expected)
    assert not hasattr(model, "classes_")


def test_cross_validation_trains_only_on_rows_with_a_label():
    y = pd.Series([None if i % 10 == 0 else w.upper() if i % 2 else w for i, w in enumerate(WORDS)])
    data = pd.DataFrame({"y": y, "g": GROUPS})
    options = {"data": data, "pos_label": "bad", "missing": "keep_unlabelled", "groups": "g"}
    ev = from_estimator(LogisticRegression(), X, "y", cv=3, **options)
    assert (ev.rows, ev.at(0).flagged) == (135, 150)
    refitted = ev.to_classifier(LogisticRegression(), 0.5)
    expected = LogisticRegression().fit(X[y.notna()], WORDS[y.notna()])
    assert refitted.predict_proba(X) == pytest.approx(expected.predict_proba(X))


def test_the_classifier_is_refitted_on_all_the_rows_as_they_were():
    frame = pd.DataFrame(X, columns=list("abc"))
    model = make_pipeline(FunctionTransformer(lambda rows: rows * 2), LogisticRegression())
    given = frame.copy()
    ev = from_estimator(model, given, EVENT, cv=3, response_method="auto")
    given.iloc[:] = 0
    classifier = ev.to_classifier(model, 0.3)
    expected = model.fit(frame, EVENT).predict_proba(frame)[:, 1] >= 0.3
    assert classifier.predict(frame).tolist() == expected.tolist()
    assert (classifier.n_features_in_, list(classifier.feature_names_in_)) == (3, ["a", "b", "c"])
    with pytest.raises(ValueError, match="settings have changed"):
        ev.to_classifier(model.set_params(logisticregression__C=9), 0.3)
    with pytest.raises(ValueError, match="response_method='predict_proba'"):
        pickle.loads(pickle.dumps(ev)).to_classifier(model, 0.3)


def test_naming_the_method_lets_out_of_fold_scores_through():
    model = LogisticRegression().fit(X, EVENT)
    p = selection.cross_val_predict(model, X, EVENT, method="predict_proba")[:, 1]
    ev, named = cl.Evaluation(EVENT, p), {"response_method": "predict_proba"}
    with pytest.raises(ValueError, match="response_method="):
        ev.to_classifier(model, 0.3, X=X, response_method="auto")
    for features in (None, X):
        predicted = ev.to_classifier(model, 0.3, X=features, **named).predict(X)
        assert predicted.tolist() == (model.predict_proba(X)[:, 1] >= 0.3).tolist()
    with pytest.raises(ValueError, match="not probabilities"):
        cl.Evaluation(EVENT, 100 * p).to_classifier(model, 30, **named)
    with pytest.raises(ValueError, match="other class's"):
        cl.Evaluation(EVENT, 1 - p).to_classifier(model, 0.3, X=X, **named)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        RandomForestClassifier(5, random_state=0),
        selection.GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=2),
    ],
)
def test_a_pickle_holds_no_row_and_still_knows_the_model(model):
    frame = pd.DataFrame(X, index=np.arange(150), columns=["salary", "b", "c"])
    model.fit(frame, EVENT)
    for cv in (2, None):
        stored = pickle.dumps(from_estimator(model, frame, EVENT, cv=cv))
        assert b"salary" not in stored
        assert not any(value.tobytes() in stored for value in X.ravel())
    ev = pickle.loads(stored)
    classifier = ev.to_classifier(pickle.loads(pickle.dumps(model)), 0.4)
    assert classifier.predict(frame).sum() == ev.at(0.4).flagged
    with pytest.raises(ValueError, match="refitted"):
        ev.to_classifier(model.fit(frame[:100], EVENT[:100]), 0.4)


@pytest.mark.parametrize("higher_is", ["positive", "negative"])
@pytest.mark.parametrize("positive", ["bad", "good"])
def test_the_rule_reads_decision_function_as_it_comes(positive, higher_is):
    import duckdb

    model = LinearSVC().fit(X, WORDS)
    ev = from_estimator(model, X, WORDS, pos_label=positive, higher_is=higher_is)
    margins = pd.DataFrame({"m": model.decision_function(X)})
    flags = ev.flag(margins["m"], 0.2)
    assert flags.tolist() == (ev.to_classifier(model, 0.2).predict(X) == positive).tolist()
    assert flags.sum() == ev.at(0.2).flagged
    in_sql = duckdb.from_df(margins).project(ev.to_sql("m", 0.2)).fetchall()
    assert [flag for (flag,) in in_sql] == flags.tolist()


def test_scores_negated_by_hand_or_the_other_column_are_refused():
    svm, logistic = LinearSVC().fit(X, WORDS), LogisticRegression().fit(X, ~EVENT)
    with pytest.raises(ValueError, match="already negated"):
        from_estimator(svm, X, WORDS, pos_label="bad").flag(-svm.decision_function(X), 0)
    P = logistic.predict_proba(X)
    with pytest.raises(ValueError, match="Pass that same column"):
        cl.Evaluation(EVENT, P[:, 0]).flag(P, 0.5)


@pytest.mark.parametrize("positive", ["bad", "good"])
@pytest.mark.parametrize(
    "model",
    [
        selection.FixedThresholdClassifier(LogisticRegression(), threshold=0.3),
        selection.FixedThresholdClassifier(LinearSVC(), threshold=0.2, pos_label="bad"),
        selection.FixedThresholdClassifier(
            LogisticRegression(), threshold=1, response_method="decision_function"
        ),
        selection.FixedThresholdClassifier(
            RandomForestClassifier(5, random_state=0), threshold=0.4
        ),
        make_pipeline(
            StandardScaler(),
            selection.TunedThresholdClassifierCV(LogisticRegression(), cv=2, thresholds=10),
        ),
    ],
)
def test_it_opens_where_the_models_own_predictions_change(model, positive):
    sample = sample_of(from_estimator(model.fit(X, WORDS), X, WORDS, pos_label=positive))
    threshold = estimators.opening_threshold(sample)
    assert sample.at(threshold).flagged == (model.predict(X) == positive).sum()


@pytest.mark.parametrize("cv", [None, 3])
@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC()])
def test_many_classes_equal_scikit_learn(model, cv):
    method = "predict_proba" if hasattr(model, "predict_proba") else "decision_function"
    P = getattr(model.fit(X, ANIMALS), method)(X)
    if cv:
        P = selection.cross_val_predict(model, X, ANIMALS, cv=cv, method=method)
    assert estimators.predicts_many(model)
    samples = estimators.scored_class_samples(model, X, ANIMALS, UPWARD, cv=cv)
    assert list(samples) == ["cat", "dog", "owl"]
    expected = [roc_auc_score(name == ANIMALS, P[:, j]) for j, name in enumerate(samples)]
    assert aucs(samples) == pytest.approx(expected)
    assert len(estimators.fold_samples(samples["dog"])) == (cv or 0)
    flags = policy_for_classes(samples, {"cat": 0.2, "owl": 0.6}).flag(P)
    assert flags.tolist() == (np.array([0.2, 0.5, 0.6]) <= P).tolist()
    one = from_estimator(model, X, ANIMALS, pos_label="cat", cv=cv)
    assert (one.auc, one.flag(P, 0.2).tolist()) == (aucs(samples)[0], flags[:, 0].tolist())
    with pytest.raises(ValueError, match="two classes"):
        one.to_classifier(model, 0.2)


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize(
    "model", [OneVsRestClassifier(LogisticRegression()), RandomForestClassifier(3, random_state=0)]
)
def test_many_labels_are_named_by_the_indicator(model, width):
    Y = pd.DataFrame(X + X[::-1] > 0, columns=["x", "y", "z"]).iloc[:, :width].astype(int)
    assert estimators.predicts_many(model.fit(X, Y), Y)
    P = model.predict_proba(X)
    P = np.column_stack([one[:, 1] for one in P]) if isinstance(P, list) else P
    samples = estimators.scored_class_samples(model, X, Y, UPWARD)
    assert list(samples) == list(Y)
    assert aucs(samples) == pytest.approx(roc_auc_score(Y, P, average=None))
    assert list(estimators.scored_class_samples(model, X, Y, UPWARD, cv=2)) == list(Y)


def test_a_class_may_be_absent_from_the_rows():
    model, some = LogisticRegression().fit(X, ANIMALS), ANIMALS != "dog"
    ev = from_estimator(model, X[some], ANIMALS[some], pos_label="owl")
    expected = roc_auc_score(ANIMALS[some] == "owl", model.predict_proba(X[some])[:, 2])
    assert ev.auc == pytest.approx(expected)


def test_scores_given_as_labels_are_refused_before_any_fit():
    with pytest.raises(ValueError, match="150 distinct values"):
        from_estimator(LogisticRegression(), X, X[:, 0], cv=3)


class Booster:
    def predict(self, rows):
        return rows[:, 0]


@pytest.mark.parametrize("cv", [None, 3])
@pytest.mark.parametrize(
    "model", [IsolationForest(n_estimators=2).fit(X), LinearRegression().fit(X, EVENT), Booster()]
)
def test_a_model_of_another_kind_is_asked_for_its_scores(model, cv):
    with pytest.raises(ValueError, match="its scores yourself"):
        from_estimator(model, X, EVENT, cv=cv)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"params": {"sample_weight": GROUPS}}, "needs cv="),
        ({"cv": 1}, "at least 2"),
        ({"cv": 3, "groups": GROUPS[1:]}, "groups has 149"),
        ({"cv": [(np.arange(150), np.arange(9))]}, "same fold trains on"),
        ({"cv": [(EVENT, ~EVENT)]}, "no row of the class False"),
        ({"logits": True}, "no use"),
        ({"classes": [True, False]}, "the model's are"),
    ],
)
def test_slips_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        from_estimator(LogisticRegression().fit(X, EVENT), X, EVENT, **options)


@pytest.mark.parametrize(
    ("cuts", "message"), [((0.5, 0.2), "review band"), ((0.5, None, {"a": 0.2}), "by segment")]
)
def test_a_classifier_cannot_hold_a_richer_policy(cuts, message):
    model = LogisticRegression().fit(X, EVENT)
    sample = sample_of(from_estimator(model, X, EVENT))
    with pytest.raises(ValueError, match=message):
        classifiers.to_classifier(sample, policy_for(sample, *cuts), model, None, None)
