"""Each kind of input gets the same answer through every widget as through `Evaluation`."""

import io
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline as cl
from cutline.core.lazy import binning
from tests import reference
from tests.core.inputs.stand_ins import DataArray, Tensor
from tests.widgets.wire import exported, live_size, sent

Y, P = [0, 1, 0, 1, 1], [0.1, 0.4, 0.6, 0.5, 0.9]
TEXT = ["good", "Bad", "GOOD ", " bad", "BAD"]
REST = 1 - np.array(P)
GRADES = ["AAA", "AA", "A", "BBB", "BB", "B", "CCC"]

ACCEPTED = {
    "ties": ([0, 0, 1, 0, 1, 1], [0.1, 0.1, 0.1, 0.2, 0.2, 0.3], {}, 13 / 18),
    "tiny scores": ([0, 1, 0, 1], [1e-15, 3e-15, 2e-15, 4e-15], {}, 1),
    "constant score": ([1] + [0] * 9, [0.3] * 10, {}, 0.5),
    "certain and wrong": ([0, 1, 0, 1], [1, 0.8, 0.1, 0.7], {}, 0.5),
    "zero weight": (
        [0, 1, 0, 1, 0],
        [0.2, 0.4, 0.5, 0.7, 0.9],
        {"sample_weight": [1, 2, 1, 1, 0]},
        2 / 3,
    ),
    "narrow types": (
        np.uint8(Y),
        np.uint8([0, 1, 0, 1, 1]),
        {"sample_weight": np.float32([2**24, 1, 1, 1, 1])},
        1,
    ),
    "dropped": (Y, [0.1, None, 0.6, 0.5, 0.9], {"missing": "drop"}, 0.75),
    "masked": (Y, np.ma.array(P, mask=[0, 1, 0, 0, 0]), {"missing": "drop"}, 0.75),
    "labels as typed": (TEXT, P, {"pos_label": "bad"}, 2 / 3),
    "numbers as text": (list(map(str, Y)), ["0.1", Decimal("0.4"), " 0.6", 0.5, "9e-1"], {}, 2 / 3),
    "one column": (np.c_[Y], np.c_[P], {}, 2 / 3),
    "predict_proba": (Y, np.c_[1 - np.array(P), P], {}, 2 / 3),
    "unrelated indexes": (pd.Series(Y, index=range(10, 15)), pd.Series(P), {}, 2 / 3),
    "pandas": (
        pd.Series(TEXT, dtype="category"),
        pd.Series(P, dtype="Float64"),
        {"pos_label": "bad"},
        2 / 3,
    ),
    "polars": (pl.Series(Y).cast(bool), pl.Series(P, dtype=pl.Float32), {}, 2 / 3),
    "pyarrow": (pa.chunked_array([Y]), pa.array(P), {}, 2 / 3),
    "numbers as headers": (Y, pd.DataFrame({1: P, 0: REST}), {}, 2 / 3),
    "labels as headers": (
        TEXT,
        pl.DataFrame({"bad": P, "good": REST}),
        {"pos_label": "bad"},
        2 / 3,
    ),
    "classes": (TEXT, np.c_[P, REST], {"pos_label": "bad", "classes": ["bad", "good"]}, 2 / 3),
    "half precision": (Y, np.float16(P), {}, 2 / 3),
    "tensors": (Tensor(Y), Tensor(np.c_[REST, P], "bfloat16"), {}, 2 / 3),
    "two logits": (Y, np.log(np.c_[REST, P]) + np.c_[0:5], {"logits": True}, 2 / 3),
    "one logit": (Y, np.log(P / REST), {"logits": True}, 2 / 3),
    "vectors": (np.eye(2)[Y], pl.Series(np.c_[REST, P].tolist()), {}, 2 / 3),
    "one of three": ([0, 1, 2, 1, 1], np.c_[REST / 2, P, REST / 2], {"pos_label": 1}, 2 / 3),
}

REFUSED = {
    "pos_label": (TEXT, P, {}),
    "negative value": (Y, P, {"sample_weight": [1, -1, 1, 1, 1]}),
    "1 missing value, at position 1": (Y, [0.1, np.nan, 0.6, 0.5, 0.9], {}),
    "infinite": (Y, [0.1, np.inf, 0.6, 0.5, 0.9], {}),
    "one class": ([0] * 5, P, {}),
    "no rows": ([], [], {}),
    "another order": (pd.Series(Y, index=[2, 3, 0, 1, 4]), pd.Series(P), {}),
    "shape": (TEXT, np.c_[P, P], {"pos_label": "bad"}),
    "two labels": ([*TEXT[:4], "unsure"], P, {"pos_label": "bad"}),
    "'0,31'": (Y, ["0,31", *P[1:]], {}),
    "'31%'": (Y, ["31%", *P[1:]], {}),
    "swapped": (P, Y, {}),
    "lengths": (Y, P[1:], {}),
    "Did you mean 'score'": ("y", "scroe", {"data": {"y": Y, "score": P}}),
    "ordered=True": (Y, GRADES[:5], {}),
    "some of the same index": (pd.Series(Y, range(1, 6)), pd.Series(P, range(2, 7)), {}),
    "ambiguous": (DataArray(Y, case=range(5)), DataArray(P, case=range(4, -1, -1)), {}),
    "logits=True": (Y, np.log(np.c_[REST, P]), {}),
    "integers beyond": (Y, [0.5, 2**53 + 1, 0, 1, 2], {}),
    "soft labels": (REST, P, {}),
    "many classes": (range(5), P, {"pos_label": 3}),
    "MultiIndex": ("y", "p", {"data": pd.DataFrame({("a", "y"): Y, ("a", "p"): P})}),
}


@pytest.mark.parametrize("kind", ACCEPTED)
def test_accepted(Widget, kind, tmp_path):
    y, s, options, auc = ACCEPTED[kind]
    w = Widget(y, s, **options)
    assert w.point == cl.Evaluation(y, s, **options).at(w.threshold)
    for data in (sent(w), exported(w, tmp_path, min_group=1)["_saved"]):
        assert data["figures"]["auc"] == pytest.approx(auc)
        assert data["dropped"] == ("missing" in options)


@pytest.mark.parametrize("message", REFUSED)
def test_refused(Widget, message):
    y, s, options = REFUSED[message]
    if (Widget, message) == (cl.CalibrationWidget, "one class"):
        assert Widget(y, s).calibration.brier == pytest.approx(np.mean(np.square(s)))
        return
    with pytest.raises(ValueError, match=message):
        Widget(y, s, **options)


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_a_saved_table_gives_the_same_or_names_the_cause(Widget, loans, read):
    def widget(**how):
        text = loans.to_pandas().to_csv(index=False, **how)
        return Widget("bad", "pd_gbm", data=read(io.BytesIO(text.encode())), segments="housing")

    assert (
        widget(quoting=1, lineterminator="\r\n").point == Widget("bad", "pd_gbm", data=loans).point
    )
    with pytest.raises(ValueError, match="separator"):
        widget(sep=";")
    with pytest.raises(ValueError, match="decimal point"):
        widget(decimal=",")


def test_grades_keep_their_names_and_a_holdout_is_matched_by_them(Widget, tmp_path):
    places = np.arange(700) % 7
    y, names = np.arange(700) // 7 < 10 * (places + 1), np.array(GRADES)[places]
    first, later = (
        pd.DataFrame({"y": y, "grade": pd.Categorical(names, order, ordered=True)})
        for order in (GRADES, ["unused", *GRADES])
    )
    if Widget is cl.CalibrationWidget:
        with pytest.raises(ValueError, match="Recalibrator"):
            Widget("y", "grade", data=first)
        return
    w = Widget("y", "grade", data=first, holdout=later, threshold="BB")
    assert (w.point.flagged, w.point.tp) == (300, 180)
    w.threshold = "A"
    assert w.policy.flag(names).tolist() == (places >= 2).tolist()
    assert "'BBB'" in w.policy.to_sql()
    for scene in (sent(w), exported(w, tmp_path, min_group=1)["_saved"]):
        (holdout,) = scene["stops"]["holdouts"]
        assert (holdout["pos_weight_below"] == scene["stops"]["main"]["pos_weight_below"]).all()


def test_unlabelled_rows_count_in_volumes_and_segments_keep_their_order(Widget, loans, tmp_path):
    p, order = loans["pd_logit"], ["low", "mid", "high"]
    y = np.where(np.arange(1_000) % 5 == 0, np.nan, loans["bad"])
    risk = pd.cut(p, [0, 0.2, 0.6, 1], labels=order)
    w = Widget(y, p, missing="keep_unlabelled", segments=risk, threshold=0.3)
    assert w.point.approval_rate == (p < 0.3).mean()
    assert w.point.tp == np.nansum(y[p >= 0.3])
    assert [segment["name"] for segment in sent(w)["segments"]] == order
    for stops in (sent(w)["stops"], exported(w, tmp_path)["_saved"]["stops"]):
        below = [np.isnan(y[p < threshold]).sum() for threshold in stops["thresholds"]]
        assert stops["main"]["unlabelled_weight_below"].tolist() == below


def test_half_precision_and_a_tensor_as_threshold(Widget):
    s = np.float16([0.1, 0.05])
    w = Widget([1, 0], s, threshold=Tensor(0.1, "float64"))
    assert w.point.flagged == w.policy.flag(s).sum() == 1


def test_a_name_that_survived_arithmetic_is_not_put_in_sql(Widget, loans):
    frame = loans.to_pandas()
    assert "pd_logit" in Widget("bad", "pd_logit", data=frame).policy.to_sql()
    assert "pd_logit" not in Widget(frame.bad, frame.pd_logit**2).policy.to_sql()


def test_a_formula_that_reuses_a_term_stays_small(Widget, loans):
    def doubled(c):
        value = c.recall
        for _ in range(30):
            value = value + value
        return value

    w = Widget("bad", "pd_logit", data=loans, metrics=[("doubled", doubled)])
    assert w.point.doubled == 2**30 * w.point.recall
    assert live_size(w) < live_size(Widget("bad", "pd_logit", data=loans)) + 5_000


def test_a_binned_lazy_frame_opens_drags_and_exports(Widget, monkeypatch, tmp_path):
    monkeypatch.setattr(binning, "EXACT_UP_TO", 1_000)
    y, s = cl.simulate(60_000, 0.3)
    p = 1 / (1 + np.exp(-s))
    frame = pa.table({"y": y, "a": p, "b": p.round(1), "part": np.arange(len(y)) % 3})
    relation = duckdb.connect().from_arrow(frame)
    w = Widget("y", ["a", "b"], data=relation, segments="part", threshold=0.4321987)
    assert (w.point.tp, w.point.fp) == tuple(reference.cells(y, p, 0.4321987).values())[:2]
    data = exported(w, tmp_path)["_saved"]
    below = [y[p < threshold].sum() for threshold in data["stops"]["thresholds"]]
    assert data["stops"]["main"]["pos_weight_below"].tolist() == below
    assert 0 < data["figures"]["error_bound"] < 1e-4
    assert data["rivals"][0]["contrast"]["test"] == "paired DeLong"
