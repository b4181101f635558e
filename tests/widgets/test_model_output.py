"""Widgets on what models give: logits, a hair over 1, thresholds for each label, and counts."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.datasets import make_multilabel_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.multioutput import MultiOutputClassifier

import cutline as cl
from tests.browser.bridge import Bridge

RNG = np.random.default_rng(0)
Z = RNG.normal(0, 2, (400, 3))
CLASS = (Z / 2 + RNG.gumbel(size=Z.shape)).argmax(axis=1)
Y = (CLASS == 1).astype(int)


def shown(page, widget):
    return Bridge(page, widget).root.inner_text()


@pytest.mark.parametrize(
    ("y", "logits", "probabilities", "options"),
    [
        (Y, Z[:, 1], expit(Z[:, 1]), {}),
        (Y, Z[:, :2], softmax(Z[:, :2], axis=1), {}),
        (CLASS, Z, softmax(Z, axis=1), {}),
        (Y, Z[:, 1], expit(Z[:, 1]), {"fit_on": True}),
    ],
)
def test_a_repair_of_logits_is_that_of_their_probabilities(
    page, tmp_path, y, logits, probabilities, options
):
    def opened(scores, **how):
        other = {name: cl.Evaluation(y[:200], scores[:200], **how) for name in options}
        return cl.CalibrationWidget(y, scores, 0.3, method="logistic", **how, **other)

    given, plain = opened(logits, logits=True), opened(probabilities)
    assert shown(page, given) == shown(page, plain)
    np.testing.assert_allclose(
        given.recalibrator.predict(logits), plain.recalibrator.predict(probabilities)
    )
    texts = []
    for widget in (given, plain):
        page.goto(widget.to_html(tmp_path / "file.html").as_uri())
        page.locator(".cl-verdict").first.wait_for()
        texts.append(page.locator(".cutline").inner_text())
    assert texts[0] == texts[1]


def test_each_label_opens_at_its_tuned_threshold():
    X, labels = make_multilabel_classification(150, 6, n_classes=3, random_state=0)
    each = TunedThresholdClassifierCV(LogisticRegression(), cv=2)
    model = MultiOutputClassifier(each).fit(X, labels)
    w = cl.ROCExplorer.from_estimator(model, X, labels)
    assert list(w.thresholds.values()) == [one.best_threshold_ for one in model.estimators_]
    np.testing.assert_array_equal(w.flag(model.predict_proba(X)), model.predict(X))


def test_a_back_test_reads_a_hair_over_one_as_one():
    y, p = [0] * 9 + [1] * 11, np.array([0.1] * 10 + [1.00001] * 10, np.float32)
    table = cl.CalibrationWidget(y, p, grades=True).tables()["Back-test"]
    assert (table["predicted"][1], table["light"].tolist()) == (1, ["green"] * 3)


@pytest.mark.parametrize("grades", [None, True])
def test_the_page_points_counts_to_from_counts(page, grades):
    y, p, counts = [1, 1, 0, 0], [0.01, 0.04] * 2, [150, 240, 950, 860]
    w = cl.CalibrationWidget(y, p, sample_weight=counts, grades=grades, min_group=1)
    assert "from_counts" in shown(page, w)
