"""Models inside wrappers: pairwise scores, frozen models, fit's arguments and own thresholds."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn import model_selection as selection
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, make_classification, make_multilabel_classification
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import cutline as cl
from cutline.core.direction import UPWARD
from cutline.core.estimators import estimators

X, Y = make_classification(300, 5, weights=[0.85], flip_y=0.1, random_state=0)
WEIGHTS, GROUPS = np.where(Y, 8.0, 1.0), np.arange(300) // 10
IRIS = load_iris(return_X_y=True)
from_estimator = cl.Evaluation.from_estimator

WRAPPERS = {
    "bare": lambda model: model,
    "pipeline": lambda model: make_pipeline(StandardScaler(), model),
    "search": lambda model: selection.GridSearchCV(model, {}, cv=2),
    "bagged": lambda model: BaggingClassifier(model, 2, random_state=0),
    "stacked": lambda model: StackingClassifier([("a", LogisticRegression(max_iter=999))], model),
}


@pytest.mark.parametrize("cv", [None, 3])
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_one_vs_one_scores_are_refused_and_the_advice_works(wrap, cv):
    options = {"cv": cv, "response_method": "decision_function"}
    pairwise = wrap(SVC(decision_function_shape="ovo")).fit(*IRIS)
    with pytest.raises(ValueError, match=r'each pair of classes.*"ovr"'):
        cl.ROCExplorer.from_estimator(pairwise, *IRIS, **options)
    with pytest.raises(ValueError, match="each pair of classes"):
        from_estimator(pairwise if cv else FrozenEstimator(pairwise), *IRIS, pos_label=2, **options)
    assert from_estimator(wrap(SVC()).fit(*IRIS), *IRIS, pos_label=2, **options).auc > 0.98


def test_one_vs_one_is_harmless_between_two_classes():
    model = SVC(decision_function_shape="ovo").fit(X, Y)
    assert from_estimator(model, X, Y).auc == pytest.approx(
        roc_auc_score(Y, model.decision_function(X))
    )
    assert from_estimator(OneVsRestClassifier(model).fit(*IRIS), *IRIS, pos_label=2).auc > 0.98


def _frozen_forms():
    tree = DecisionTreeClassifier(random_state=0).fit(X, Y)
    frozen = FrozenEstimator(tree)
    return {
        "frozen": frozen,
        "calibrated": CalibratedClassifierCV(frozen).fit(X, Y),
        "ours": from_estimator(tree, X, Y).to_classifier(tree, 0.5),
        "pipeline": make_pipeline(StandardScaler(), frozen),
        "vote": VotingClassifier([("a", LogisticRegression()), ("b", frozen)], voting="soft"),
        "grid": selection.GridSearchCV(CalibratedClassifierCV(), {"estimator": [frozen]}),
        "prefit": StackingClassifier([("a", tree)], LogisticRegression(), cv="prefit"),
    }


@pytest.mark.parametrize("form", _frozen_forms())
def test_a_model_that_will_not_refit_is_refused(form):
    for entry in (cl.Evaluation, cl.CalibrationWidget):
        with pytest.raises(ValueError, match="is frozen"):
            entry.from_estimator(_frozen_forms()[form], X, Y, cv=3)


def test_a_thawed_model_and_a_frozen_transformer_are_cross_validated():
    model = make_pipeline(FrozenEstimator(StandardScaler().fit(X)), LogisticRegression())
    for each in (model, _frozen_forms()["frozen"].estimator):
        expected = selection.cross_val_predict(each, X, Y, cv=3, method="predict_proba")[:, 1]
        assert from_estimator(each, X, Y, cv=3).auc == pytest.approx(roc_auc_score(Y, expected))


class EarlyStopping(LogisticRegression):
    def fit(self, X, y, eval_set=None):
        if eval_set is None:
            raise ValueError("Must have at least 1 validation dataset for early stopping.")
        return super().fit(np.vstack([X, eval_set[0][0]]), np.append(y, eval_set[0][1]))


def _search():
    return selection.GridSearchCV(
        LogisticRegression(), {"C": [0.01, 1]}, cv=selection.GroupKFold(2)
    )


NEEDS = {
    "weights": (LogisticRegression(), X, {"sample_weight": WEIGHTS}),
    "listed weights": (LogisticRegression(), X, {"sample_weight": WEIGHTS.tolist()}),
    "a step's weights": (
        make_pipeline(StandardScaler(), LogisticRegression()),
        pd.DataFrame(X),
        {"logisticregression__sample_weight": pd.Series(WEIGHTS)},
    ),
    "groups": (_search(), X, {"groups": GROUPS}),
    "kernel": (SVC(kernel="precomputed"), X @ X.T, None),
    "early stopping": (EarlyStopping(), X, {"eval_set": [(X[:40], Y[:40])]}),
}


def same_scores(ev, expected):
    np.testing.assert_allclose(ev.roc()["tpr"], cl.Evaluation(Y, expected).roc()["tpr"])
    cut = np.mean(np.unique(expected)[200:202])
    assert ev.at(cut).tp == Y[expected >= cut].sum()
    assert ev.at(cut).flagged == (expected >= cut).sum()
    return cut


@pytest.mark.parametrize(("model", "features", "params"), NEEDS.values(), ids=NEEDS)
def test_params_reach_every_fit_and_the_final_one(model, features, params):
    method = "predict_proba" if hasattr(model, "predict_proba") else "decision_function"
    made = selection.cross_val_predict(model, features, Y, cv=3, method=method, params=params)
    w = cl.ROCExplorer.from_estimator(model, features, Y, cv=3, params=params)
    w.threshold = same_scores(w.evaluation, made[:, 1] if made.ndim == 2 else made)
    final = sklearn.clone(model).fit(features, Y, **params or {})
    flags = w.flag(getattr(final, method)(features))
    np.testing.assert_array_equal(w.to_classifier(model).predict(features), flags)


def test_params_are_routed_when_scikit_learn_routes():
    with sklearn.config_context(enable_metadata_routing=True):
        model = LogisticRegression().set_fit_request(sample_weight=True)
        how = {
            "cv": selection.GroupKFold(3),
            "params": {"groups": GROUPS, "sample_weight": WEIGHTS},
        }
        made = selection.cross_val_predict(model, X, Y, method="predict_proba", **how)
        ev = from_estimator(model, X, Y, **how)
        assert ev.to_classifier(model, same_scores(ev, made[:, 1])).predict(X).any()


def test_params_reach_the_fits_of_many_classes():
    model, how = LogisticRegression(max_iter=999), {"params": {"sample_weight": 1 + IRIS[1] * 20}}
    made = selection.cross_val_predict(model, *IRIS, cv=3, method="predict_proba", **how)
    w = cl.ROCExplorer.from_estimator(model, *IRIS, cv=3, focus="1", threshold=0.5, **how)
    assert w.point.flagged == (made[:, 1] >= 0.5).sum()


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (_search(), {"cv": 3, "groups": GROUPS}, 'params={"groups": groups}'),
        (EarlyStopping(), {"cv": 3}, "early stopping.*params="),
        (SVC(kernel="precomputed"), {"cv": 3}, "X must be square"),
        (LogisticRegression().fit(X, Y), {"params": {"sample_weight": WEIGHTS}}, "needs cv="),
        (
            LogisticRegression(),
            {"cv": 3, "params": {"sample_weight": pd.Series(WEIGHTS)[::-1]}},
            "another order",
        ),
    ],
)
def test_a_fit_that_lacks_something_says_how_to_give_it(model, options, words):
    with pytest.raises(ValueError, match=words):
        from_estimator(model, pd.DataFrame(X), Y, **options)


@pytest.mark.filterwarnings("error")
def test_forgotten_weights_are_noticed():
    model = LogisticRegression().fit(X, Y, WEIGHTS)
    with pytest.warns(UserWarning, match="fitted with weights"):
        from_estimator(model, X, Y, cv=3)
    from_estimator(model, X, Y, cv=3, params={"sample_weight": WEIGHTS})
    from_estimator(DecisionTreeClassifier(random_state=0).fit(X, Y), X, Y, cv=3)


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
def test_a_frozen_tuned_classifier_opens_at_its_threshold(method):
    tuned = TunedThresholdClassifierCV(LogisticRegression(), response_method=method).fit(X, Y)
    for model in (FrozenEstimator(tuned), make_pipeline(FrozenEstimator(tuned))):
        w = cl.ROCExplorer.from_estimator(model, X, Y)
        assert w.threshold == tuned.best_threshold_
        np.testing.assert_array_equal(w.to_classifier(model).predict(X), tuned.predict(X))


FEATURES, LABELS = make_multilabel_classification(150, 6, n_classes=3, random_state=0)


@pytest.mark.parametrize(
    ("wrap", "members"),
    [
        (MultiOutputClassifier, [0, 1, 2]),
        (OneVsRestClassifier, [0, 1, 2]),
        (lambda each: ClassifierChain(each, order=[2, 0, 1]), [1, 2, 0]),
    ],
)
def test_each_label_opens_at_its_own_threshold(wrap, members):
    model = wrap(TunedThresholdClassifierCV(LogisticRegression(), cv=2)).fit(FEATURES, LABELS)
    samples = estimators.scored_class_samples(model, FEATURES, LABELS, UPWARD)
    own = [model.estimators_[place].best_threshold_ for place in members]
    assert [estimators.opening_threshold(sample) for sample in samples.values()] == own
    assert cl.ROCExplorer.from_estimator(model, FEATURES, LABELS, pos_label=1).threshold == own[1]


def test_rescaled_probabilities_do_not_open_at_a_members_threshold():
    model = OneVsRestClassifier(FixedThresholdClassifier(LogisticRegression(), threshold=0.123))
    assert cl.ROCExplorer.from_estimator(model.fit(*IRIS), *IRIS, pos_label=1).threshold != 0.123


class OwnObjective(ClassifierMixin, BaseEstimator):
    """As LightGBM before 4.7 behaves with a function as its objective."""

    objective = staticmethod(lambda y, raw: None)
    booster_ = property(lambda self: self.line_)

    def fit(self, X, y):
        self.line_, self.classes_ = LogisticRegression().fit(X, y), np.unique(y)
        return self

    def predict_proba(self, X):
        return self.line_.decision_function(X)


class OwnObjectiveWithMargins(OwnObjective):
    """LightGBM 4.7 has this method too."""

    def decision_function(self, X):
        return self.predict_proba(X)


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("kind", [OwnObjective, OwnObjectiveWithMargins])
def test_raw_scores_from_predict_proba(kind, positive):
    model = kind().fit(X, Y)
    w = cl.ROCExplorer.from_estimator(model, X, Y, pos_label=positive, threshold=1)
    flags = model.predict_proba(X) * (1 if positive else -1) >= 1
    np.testing.assert_array_equal(w.flag(model.predict_proba(X)), flags)
    if kind is OwnObjective:
        with pytest.raises(ValueError, match="objective of its own"):
            w.to_classifier(model)
    else:
        np.testing.assert_array_equal(w.to_classifier(model).predict(X) == positive, flags)
