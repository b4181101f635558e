"""Probabilities a hair out of range, logits in a repair, and counts that are given as weights."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

import cutline as cl

RNG = np.random.default_rng(0)
Z = RNG.normal(0, 2, 400)
Y = (RNG.random(400) < expit(Z / 2 - 1)).astype(int)
Y[:4] = 1, 1, 0, 0
HAIR = np.append([1.00001, 1.000002, -1e-7, 0], expit(Z[4:])).astype(np.float32)
CLEAN = HAIR.clip(0, 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("higher_is", ["positive", "negative"])
def test_a_hair_out_is_read_as_the_end(higher_is):
    y = Y if higher_is == "positive" else 1 - Y
    hair, clean = (cl.Calibration(y, p, higher_is=higher_is) for p in (HAIR, CLEAN))
    assert hair.brier == pytest.approx(brier_score_loss(Y, CLEAN.astype(float)), abs=1e-12)
    assert repr(hair) == repr(clean)
    assert hair.reliability()["predicted"].tolist() == clean.reliability()["predicted"].tolist()
    for method in ("logistic", "isotonic"):
        assert hair.repair(method).brier == pytest.approx(clean.repair(method).brier, abs=1e-3)
        fits = [cl.Recalibrator(method, higher_is).fit(p, y).predict(p) for p in (HAIR, CLEAN)]
        np.testing.assert_allclose(*fits, atol=1e-9)


def test_a_hair_out_in_a_widget_or_a_lazy_frame():
    frame = pl.LazyFrame({"y": Y, "p": HAIR})
    brier = cl.Calibration(Y, CLEAN).brier
    assert cl.Calibration("y", "p", data=frame).brier == pytest.approx(brier)
    for widget in (cl.CalibrationWidget, cl.Workbench):
        w = widget(Y, HAIR, method="logistic")
        assert "Reliability" in w.tables()
        assert w.evaluation.auc == pytest.approx(roc_auc_score(Y, HAIR))


@pytest.mark.parametrize("scores", [[0.2, 1.02], [-1e-5, 2e-5], [-0.02, 0.5]])
def test_more_than_a_hair_is_refused(scores):
    with pytest.raises(ValueError, match="must hold probabilities"):
        cl.Calibration([0, 1], scores)


GRADES = np.array([0.01, 0.02, 0.04, 0.08, 0.16])
BAD, GOOD = np.array([150, 180, 240, 320, 480]), np.array([950, 920, 860, 780, 620])


@pytest.mark.parametrize("lazy", [False, True])
def test_counts_as_weights_are_pointed_to_from_counts(lazy):
    frame = pl.DataFrame({"y": [1] * 5 + [0] * 5, "p": [*GRADES, *GRADES], "n": [*BAD, *GOOD]})
    cal = cl.Calibration("y", "p", sample_weight="n", data=frame.lazy() if lazy else frame)
    assert "Evaluation.from_counts" in cal.verdict
    counted = cl.Calibration.of(cl.Evaluation.from_counts(GRADES, BAD, GOOD))
    assert set(counted.backtest()["light"].tolist()) == {"red"}
    assert "from_counts" not in counted.verdict


def test_a_long_frequency_table_is_known_but_sampling_weights_are_left_alone():
    p, counts = np.linspace(0.01, 0.5, 200), RNG.integers(10, 900, 400)
    table = cl.Calibration([1] * 200 + [0] * 200, [*p, *p], sample_weight=counts)
    assert "from_counts" in table.verdict
    for weights in (counts, np.where(Y, 1, 100)):
        assert "from_counts" not in cl.Calibration(Y, CLEAN, sample_weight=weights).verdict
    assert "from_counts" not in cl.Calibration(Y[:8], CLEAN[:8], sample_weight=[99.5] * 8).verdict
