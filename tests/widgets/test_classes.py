"""Many classes in a widget, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import cutline as cl
from tests.widgets import wire

NAMES = ["cat", "dog", "eel", "fox"]


def animals(rows=400, classes=4, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(classes, size=rows)
    odds = np.exp(random.normal(size=(rows, classes)) + 1.5 * np.eye(classes)[y])
    return y, odds / odds.sum(axis=1, keepdims=True)


y, P = animals()
labels = np.array(NAMES)[y]


def explorer(**options):
    return cl.ROCExplorer(labels, P, classes=NAMES, **options)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("several", [False, True])
def test_figures_equal_scikit_learns(weighted, several):
    random = np.random.default_rng(1)
    marks = np.eye(4, dtype=int)[y] | (several * (random.random(P.shape) < 0.1))
    weight = random.uniform(0.5, 3, len(y)) if weighted else None
    scores = P.round(2)
    w = cl.ROCExplorer(marks if several else y, scores, sample_weight=weight, focus=2)
    w.thresholds, w.threshold = {0: 0.2, 1: 5}, 0.33  # class 1 flags nothing
    flags = w.flag(scores)
    assert (flags == (scores >= list(w.thresholds.values()))).all()

    tables = w.tables()
    for average, place in ((None, slice(None)), ("macro", 0), ("micro", 1)):
        options = {"average": average, "sample_weight": weight}
        *rates, support = metrics.precision_recall_fscore_support(
            marks, flags, zero_division=np.nan, **options
        )
        expected = dict(zip(("precision", "recall", "f1"), rates, strict=True))
        expected["auc"] = metrics.roc_auc_score(marks, scores, **options)
        expected["average_precision"] = metrics.average_precision_score(marks, scores, **options)
        expected |= {} if average else {"support": support}
        table = tables["Class averages" if average else "Classes"]
        for name, value in expected.items():
            np.testing.assert_allclose(table[name][place], value, rtol=1e-10, err_msg=name)


def test_each_class_keeps_its_threshold_and_a_drag_sends_no_scene():
    w = explorer(threshold=0.5, thresholds={"eel": 0.2})
    assert w.thresholds == {"cat": 0.5, "dog": 0.5, "eel": 0.2, "fox": 0.5}
    serial = wire.sent(w)["serial"]
    w.threshold = 0.4
    assert wire.sent(w)["serial"] == serial
    w.set_state({"threshold": 0.3, "focus": "eel", "_handover": 1})
    w.thresholds = {"fox": 0.1}
    assert (w.threshold, list(w.thresholds.values())) == (0.2, [0.3, 0.5, 0.2, 0.1])
    part = wire.sent(w, "classes")
    np.testing.assert_equal(part["thresholds"], [0.3, 0.5, np.nan, 0.1])
    assert part["figures"]["recall"][3] == metrics.recall_score(y == 3, P[:, 3] >= 0.1)
    assert wire.sent(w)["words"]["positive"] == "eel"


def test_best_for_all_is_each_class_alone_and_changes_nothing():
    w, each = explorer(), cl.Evaluation.per_class(labels, P, classes=NAMES)
    before, limit = w.policy, {"precision": 0.8}
    reply = wire.ask(w, ask="classes", metric="recall", at_least=limit)
    best = {name: ev.best("recall", at_least=limit).threshold for name, ev in each.items()}
    assert (reply["thresholds"], reply["missed"], w.policy) == (best, [], before)
    hopeless = wire.ask(
        w, ask="classes", metric="recall", at_least={"precision": 1}, confident=True
    )
    assert (hopeless["thresholds"], hopeless["missed"]) == ({}, NAMES)
    assert cl.ROCExplorer(each).thresholds == w.thresholds


@pytest.mark.parametrize("kind", [cl.ROCExplorer, cl.CalibrationWidget])
def test_a_class_with_no_positives_flags_nothing_and_can_have_the_focus(kind, tmp_path):
    w = kind(np.where(y == 3, "cat", labels), P, classes=NAMES, focus="fox")
    tables = w.tables()
    assert w.point.flagged == tables["Classes"]["support"][3] == 0
    assert np.isnan([tables["Classes"][name][3] for name in ("auc", "precision", "recall")]).all()
    assert tables["Class averages"]["auc"][0] == pytest.approx(tables["Classes"]["auc"][:3].mean())
    assert "fox" not in wire.ask(w, ask="classes", metric="f1")["thresholds"]
    assert wire.exported(w, tmp_path)["focus"] == "fox"


def test_a_policy_is_remembered_and_reopened(tmp_path):
    path = tmp_path / "policy.json"
    w = explorer(remember=path, payoff={"tp": 3, "fp": -1})
    w.thresholds = {"dog": 0.123}
    for again in (explorer(remember=path, focus="dog"), explorer(policy=w.policy, focus="dog")):
        assert (again.policy, again.threshold, again.payoff) == (w.policy, 0.123, w.payoff)
    assert (cl.Policy.load(path).flag(pd.DataFrame(P, columns=NAMES)) == w.flag(P)).all()
    with pytest.raises(ValueError, match="threshold for each class"):
        explorer(pos_label="cat", remember=path)
    with pytest.raises(ValueError, match="one score"):
        explorer(policy=cl.Policy(0.3))


@pytest.mark.parametrize(
    "given",
    [
        {"segments": y % 2},
        {"holdout": cl.Evaluation(y == 0, P[:, 0])},
        {"base_rate": 0.1},
        {"review_threshold": 0.01},
        {"current": 0.5},
        {"class_names": ("a", "b")},
    ],
    ids=lambda given: next(iter(given)),
)
def test_keywords_for_one_score_are_refused(given):
    with pytest.raises(ValueError, match=f"{next(iter(given))} needs one class"):
        explorer(**given)


def test_widgets_and_changes_for_one_score_are_refused():
    for kind in (cl.KSCutoffPicker, cl.Workbench):
        with pytest.raises(ValueError, match="ROCExplorer"):
            kind(y, P)
    with pytest.raises(ValueError, match="fit_on needs one class"):
        cl.CalibrationWidget(y, P, fit_on=cl.Evaluation(y == 0, P[:, 0]))
    w = explorer()
    for name, value in (("base_rate", 0.1), ("higher_is", "negative"), ("class_names", ("a", "b"))):
        with pytest.raises(ValueError, match=f"{name} needs one class"):
            setattr(w, name, value)
    assert w.policy == explorer().policy


def test_from_estimator_names_the_classes():
    X, kinds = load_iris(return_X_y=True)
    kinds = np.array(["setosa", "versicolor", "virginica"])[kinds]
    model = LogisticRegression(max_iter=500).fit(X, kinds)
    w = cl.CalibrationWidget.from_estimator(model, X, kinds, focus="virginica", threshold=0.5)
    assert list(w.thresholds) == list(model.classes_)
    brier = metrics.brier_score_loss(kinds == "virginica", model.predict_proba(X)[:, 2])
    assert w.calibration.brier == pytest.approx(brier)


def test_what_is_kept_does_not_rank_a_lone_member_of_a_class(tmp_path):
    """It may be either of two rows that lie side by side."""
    parts = []
    for row in np.argsort(P[:, 3])[[2, 3]]:
        rare = np.where(y == 3, 0, y)
        rare[row] = 3
        w = cl.CalibrationWidget(rare, P, threshold=0.3)
        parts.append(wire.exported(w, tmp_path)["_saved"]["parts"]["classes"])
        assert parts[-1]["is_rough"] == [False, False, False, True]
        assert parts[-1]["figures"]["ece"][1] == pytest.approx(
            w.tables()["Classes"]["ece"][1], abs=5e-4
        )
    first, second = ({name: own[3] for name, own in part["figures"].items()} for part in parts)
    np.testing.assert_equal(first, second)


def test_a_thousand_classes_stay_small():
    many, scores = animals(3_000, 1_000)
    w = cl.ROCExplorer(many, scores)
    assert len(wire.sent(w, "classes")["names"]) == 1_000
    assert wire.live_size(w) + wire.saved_size(w) < 1_000_000


def test_a_file_does_not_give_the_class_of_a_row_that_is_flagged_alone(tmp_path):
    mixed = y.copy()
    mixed[np.argsort(P[:, 1])[-4:]] = 0, 1, 0, 1
    w = cl.ROCExplorer(mixed, P, 0.3, thresholds={1: float(P[:, 1].max())})
    part = wire.exported(w, tmp_path)["_saved"]["parts"]["classes"]
    assert (part["doubts"] > 0).tolist() == [False, True, False, False]
    assert part["figures"]["auc"][2] == round(w.tables()["Classes"]["auc"][2], 3)
