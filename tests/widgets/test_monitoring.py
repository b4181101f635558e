"""Periods in a widget, and the tables that a widget hands over."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from tests.widgets import wire

LOANS = pd.DataFrame(dict(cl.datasets.german_credit()))
LOANS["month"] = np.random.default_rng(0).choice(["2024-01", "2024-02", "2024-04"], len(LOANS))
MONEY = {"amount": "amount", "payoff_per_amount": {"tn": 0.1, "fn": -0.5}}


def frame(table, index):
    return table.to_pandas().set_index(index)


def test_periods_and_segments_follow_the_whole_policy():
    cuts = {"threshold": 0.5, "review_threshold": 0.3, "thresholds": {"rent": 0.35}}
    w = cl.Workbench(
        "bad", "pd_logit", data=LOANS, period="month", segments="housing", **cuts, **MONEY
    )
    flagged = LOANS["pd_logit"] >= np.where(LOANS["housing"] == "rent", 0.35, 0.5)
    passed = LOANS["pd_logit"] < 0.3
    profit = passed * LOANS["amount"] * np.where(LOANS["bad"], -0.5, 0.1)
    tables = w.tables()
    for name, index, by in (("Over time", "period", "month"), ("Segments", "segment", "housing")):
        found = frame(tables[name], index).query("rows > 0").sort_index()
        np.testing.assert_allclose(found["flag_rate"], flagged.groupby(LOANS[by]).mean())
        np.testing.assert_allclose(
            found["review_rate"], (~flagged & ~passed).groupby(LOANS[by]).mean()
        )
        np.testing.assert_allclose(found["bad_rate"], LOANS[passed].groupby(by)["bad"].mean())
        np.testing.assert_allclose(found["profit"], profit.groupby(LOANS[by]).sum())
    assert frame(tables["Segments"], "segment")["threshold"]["rent"] == 0.35


def test_the_gains_table_has_each_bands_exposure_and_profit():
    gains = cl.KSCutoffPicker("bad", "pd_logit", data=LOANS, **MONEY).tables()["Gains table"]
    band = np.digitize(LOANS["pd_logit"], gains["lower"][::-1])
    profit = LOANS["amount"] * np.where(LOANS["bad"], -0.5, 0.1)
    np.testing.assert_allclose(gains["exposure"][::-1], LOANS["amount"].groupby(band).sum())
    np.testing.assert_allclose(gains["profit"][::-1], profit.groupby(band).sum())


def test_models_are_held_at_one_flag_rate_unless_in_production():
    scores = ["pd_logit", "pd_gbm"]
    w = cl.ROCExplorer("bad", scores, data=LOANS, threshold=0.4)
    models = frame(w.tables()["Models"], "model")
    for name in scores:
        flagged = LOANS[name] >= models["threshold"][name]
        assert flagged.sum() == (LOANS["pd_logit"] >= 0.4).sum()
        assert models["precision"][name] == pytest.approx(LOANS["bad"][flagged].mean())
    w.current, w.metrics = {"pd_gbm": 0.7}, ["flagged", ("Misses", lambda c: c.fn)]
    running = frame(w.tables()["Models"], "model").loc["pd_gbm"]
    assert running["flagged"] == (LOANS["pd_gbm"] >= 0.7).sum()
    assert running["Misses"] == LOANS.query("pd_gbm < 0.7")["bad"].sum()
    flagged = [running["flagged"], w.point.flagged]
    assert w.tables()["Today and proposed"]["flagged"].tolist() == flagged


def test_each_holdout_has_a_row_at_its_own_base_rate():
    first, test, later = (cl.Evaluation(*cl.simulate(2_000, 0.2, seed=seed)) for seed in range(3))
    holdouts = {"test": test, "out of time": later.at_base_rate(0.02)}
    w = cl.KSCutoffPicker(first, holdout=holdouts, threshold=1, base_rate=0.1)
    table = w.tables()["Holdout"]
    assert table["sample"].tolist() == ["First sample", "test", "out of time"]
    rates = [0.1, 0.1, 0.02]
    np.testing.assert_allclose(table["base_rate"], rates)
    points = [ev.at_base_rate(r).at(1) for ev, r in zip((first, test, later), rates, strict=True)]
    np.testing.assert_allclose(table["bad_rate"], [point.bad_rate for point in points])
    np.testing.assert_allclose(table["psi"], [np.nan, first.psi(test), first.psi(later)])


def test_periods_follow_the_focus_and_the_direction():
    w = cl.ROCExplorer("bad", ["pd_logit", "points"], data=LOANS, period="month")
    w.selected_period = "2024-02"
    w.focus = "points"
    w.higher_is = "negative"
    ev = cl.Evaluation("bad", "points", data=LOANS, higher_is="negative")
    expected = ev.over_time("month", w.threshold).to_pandas()
    pd.testing.assert_frame_equal(w.tables()["Over time"].to_pandas(), expected)
    with pytest.raises(ValueError, match="selected_period cannot be '2024-03'"):
        w.selected_period = "2024-03"
    assert w.selected_period == "2024-02"


@pytest.mark.parametrize(
    "given", [{"every": "month"}, {"baseline": "2024-01"}, {"selected_period": "2024-01"}]
)
def test_what_needs_periods_says_so(given):
    with pytest.raises(ValueError, match="period="):
        cl.ROCExplorer("bad", "pd_logit", data=LOANS, **given)


def test_a_file_gives_a_period_of_two_rows_no_figures_of_its_own(tmp_path):
    months = LOANS["month"].mask(LOANS.index < 2, "2023-02")
    w = cl.KSCutoffPicker(LOANS["bad"], LOANS["pd_logit"], period=months)
    scene = wire.exported(w, tmp_path)["_saved"]
    (tiny,) = (series for series in scene["series"] if series["name"] == "2023-02")
    assert np.isnan([tiny["figures"]["base_rate"], tiny["figures"]["auc"]]).all()
    (table,) = (table for table in scene["tables"] if table["name"] == "Over time")
    indices = [row["values"]["psi"] for row in table["rows"] if row["source"]]
    assert indices == [round(psi, 4) for psi in indices]


def test_a_metric_and_its_interval_keep_the_users_word():
    w = cl.ROCExplorer("bad", "pd_logit", 0.4, data=LOANS, period="month", metrics=["sensitivity"])
    found, expected = w.tables()["Over time"], w.evaluation.over_time(LOANS["month"], 0.4)
    for end in ("", "_low", "_high"):
        np.testing.assert_allclose(found[f"sensitivity{end}"], expected[f"recall{end}"])
