"""Scores as a Hugging Face pipeline or an ONNX classifier gives them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline as cl

P = np.array([0.65, 0.1, 0.4, 0.97, 0.55, 0.3])
Y = np.array([1, 0, 1, 1, 0, 0])
WORDS = np.where(Y, "POSITIVE", "NEGATIVE")


def every_label(p, names=("NEGATIVE", "POSITIVE")):
    both = [{"label": names[0], "score": round(1 - p, 2)}, {"label": names[1], "score": p}]
    return sorted(both, key=lambda record: -record["score"])


EVERY = [every_label(p) for p in P.tolist()]
TOP = [row[0] for row in EVERY]
FORMS = {
    "top": TOP,
    "top in lists": [[record] for record in TOP],
    "every": EVERY,
    "zero-shot": [
        {"labels": [r["label"] for r in row], "scores": [r["score"] for r in row]} for row in EVERY
    ],
    "by label": [{r["label"]: r["score"] for r in row} for row in EVERY],
    "pandas": pd.Series(TOP),
    "pandas lists": pd.Series(EVERY),
    "pandas frame": pd.DataFrame(TOP),
    "polars": pl.Series(TOP),
    "polars lists": pl.Series(EVERY),
    "polars frame": pl.DataFrame(TOP),
    "arrow": pa.array(TOP),
    "from parquet": pa.array(EVERY).to_pandas(),
}


@pytest.mark.parametrize("y", [WORDS, Y], ids=["words", "ones"])
@pytest.mark.parametrize("records", FORMS.values(), ids=FORMS)
def test_records_give_the_positive_labels_score(records, y):
    ev = cl.Evaluation(y, records, pos_label="POSITIVE")
    assert ev.auc == pytest.approx(8 / 9)
    assert [ev.flag(records, cut).tolist() for cut in P] == [(cut <= P).tolist() for cut in P]
    brier = cl.Calibration(y, records, pos_label="POSITIVE").brier
    assert brier == pytest.approx(np.mean((P - Y) ** 2))
    fitted = cl.Recalibrator(pos_label="POSITIVE").fit(records, y)
    np.testing.assert_allclose(fitted.predict(records), cl.Recalibrator().fit(P, Y).predict(P))


@pytest.mark.parametrize("y", [WORDS, Y], ids=["words", "ones"])
@pytest.mark.parametrize("widget", [cl.ROCExplorer, cl.CalibrationWidget, cl.KSCutoffPicker])
def test_a_saved_policy_reads_records_one_at_a_time(widget, y, tmp_path):
    frame = pd.DataFrame({"y": y, "out": TOP, "lang": list("ababab")})
    w = widget("y", "out", 0.4, data=frame, pos_label="POSITIVE", segments="lang")
    w.policy.save(tmp_path / "policy.json")
    policy = cl.Policy.load(tmp_path / "policy.json")
    assert [policy.flag(record) for record in TOP] == (P >= 0.4).tolist()
    assert "out" not in policy.to_sql()
    with pytest.raises(ValueError, match="NEUTRAL"):
        policy.flag([{"label": "NEUTRAL", "score": 0.9}])


def test_numbered_labels_need_no_pos_label():
    top = [every_label(p, ("LABEL_0", "LABEL_1"))[0] for p in P.tolist()]
    policy = cl.ROCExplorer(Y, top, 0.4).policy
    assert [policy.flag(record) for record in top] == (P >= 0.4).tolist()
    assert cl.Evaluation(Y, [{1: p, 0: 1 - p} for p in P]).auc == pytest.approx(8 / 9)


def test_a_model_with_one_label():
    ev = cl.Evaluation(Y, [{"label": "toxic", "score": p} for p in P], pos_label="toxic")
    assert ev.auc == pytest.approx(8 / 9)
    assert ev.flag({"label": "toxic", "score": 0.3}, 0.3) is True


def test_many_classes_in_any_order():
    y, scores = ["b", "a", "c", "a"], np.random.default_rng(0).dirichlet([1, 1, 1], 4)
    rows = [[{"label": "abc"[at], "score": row[at]} for at in np.argsort(-row)] for row in scores]
    np.testing.assert_array_equal(cl.ROCExplorer(y, rows, 0.3).flag(rows), scores >= 0.3)
    one = cl.Evaluation([0, 1, 0, 1], rows, pos_label="a")
    np.testing.assert_array_equal(one.flag(rows, 0.3), scores[:, 0] >= 0.3)
    for short in ([row[:2] for row in rows], [{"label": name, "score": 0.6} for name in y]):
        with pytest.raises(ValueError, match="top_k=None"):
            cl.ROCExplorer(y, short)


def test_a_missing_record_is_a_missing_score():
    ev = cl.Evaluation(WORDS, [None, *TOP[1:]], pos_label="POSITIVE", missing="drop")
    assert (ev.dropped, ev.auc) == (1, pytest.approx(5 / 6))


def test_what_records_cannot_tell_is_refused():
    with pytest.raises(ValueError, match="Say which 1 stands for with pos_label="):
        cl.Evaluation(Y, TOP)
    with pytest.raises(ValueError, match="another order"):
        cl.Evaluation(pd.Series(WORDS), pd.Series(TOP)[::-1], pos_label="POSITIVE")
    with pytest.raises(TypeError, match="Collect the frame"):
        cl.Evaluation("y", "out", data=pl.LazyFrame({"y": Y, "out": TOP}))
