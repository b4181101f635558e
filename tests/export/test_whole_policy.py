"""Figures under a review band and cutoffs by segment, against the rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import cutline as cl
from tests.export.test_figures import MONEY, legend, marks

CUTS = {"threshold": 0.5, "review_threshold": 0.3, "thresholds": {"rent": 0.35, "for free": 0.1}}


@pytest.fixture
def frame(loans):
    return pd.DataFrame(dict(loans))


def rings(figure):
    lines = figure.axes[0].lines
    return [
        line.get_xydata()[0] for line in lines if line.get_marker() == "o" and not line.get_label()
    ]


def passed(rows, threshold=0.5, rent=0.35):
    cuts = rows.housing.map({"rent": rent, "for free": 0.1}).fillna(threshold)
    return rows.pd_logit < np.minimum(cuts, min(threshold, 0.3))


def strategy_of(rows):
    return [passed(rows).mean(), rows.bad[passed(rows)].mean()]


def test_a_holdout_and_a_rival_stand_under_the_whole_policy(frame):
    first, later = frame[:600], frame[600:]
    w = cl.KSCutoffPicker(
        "bad", ["pd_logit", "pd_gbm"], data=first, holdout=later, segments="housing", **CUTS
    )
    figure = w.plot("strategy")
    assert marks(figure)["Thresholds by segment"][0] == pytest.approx(strategy_of(first))
    rival, holdout = rings(figure)
    assert holdout == pytest.approx(strategy_of(later))
    models = w.tables()["Models"]
    assert rival == pytest.approx([models["approval_rate"][1], models["bad_rate"][1]])


@pytest.mark.parametrize("segment", [None, "rent"])
def test_the_profit_curve_moves_one_cut_and_holds_the_others(frame, segment):
    w = cl.KSCutoffPicker("bad", "pd_logit", data=frame, segments="housing", **CUTS, **MONEY)
    w.segment = segment
    worth = frame.amount * np.where(frame.bad, -0.45, 0.12)
    drawn = marks(w.plot("profit"))
    inside = drawn["Model"][20:-20:40]
    moved = [passed(frame, **{"rent" if segment else "threshold": cut}) for cut, _ in inside]
    assert inside[:, 1] == pytest.approx([worth[rows].sum() for rows in moved])
    assert drawn["Threshold for rent"][0, 0] == 0.35
    assert drawn[""][0] == pytest.approx([0.35 if segment else 0.5, worth[passed(frame)].sum()])


def test_bqplot_marks_the_whole_policy_as_the_handle_moves(frame):
    w = cl.KSCutoffPicker("bad", "pd_logit", data=frame, segments="housing", view="strategy")
    figure = w.to_bqplot()
    assert len(figure.marks) == 2
    w.threshold, w.review_threshold, w.thresholds = CUTS.values()
    _, whole, handle = figure.marks
    assert [whole.x[0], whole.y[0]] == pytest.approx(strategy_of(frame))
    handle.set_state({"x": [0.9], "y": [0.3]})
    assert [whole.x[0], whole.y[0]] == pytest.approx([w.point.approval_rate, w.point.bad_rate])


def test_bqplot_has_the_reliability_diagrams_dots_and_diagonal(frame):
    bins, diagonal, _ = cl.CalibrationWidget("bad", "pd_gbm", data=frame).to_bqplot().marks
    assert (bins.marker, len(bins.x)) == ("circle", 10)
    assert diagonal.x.tolist() == diagonal.y.tolist()
    assert diagonal.x[0] <= bins.x.min() < bins.x.max() <= diagonal.x[1]


@pytest.mark.parametrize("Widget", [cl.ROCExplorer, cl.KSCutoffPicker])
def test_each_view_gives_its_own_figure_for_each_model(frame, Widget):
    models = ["pd_logit", "pd_gbm"]
    w = Widget("bad", models, data=frame)
    for view, name, figure in [
        ("pr", "AP", metrics.average_precision_score),
        ("cap", "Gini", lambda y, s: 2 * metrics.roc_auc_score(y, s) - 1),
    ]:
        expected = [f"{m}, {name} {figure(frame.bad, frame[m]):.3f}" for m in models]
        assert legend(w.plot(view))[:2] == expected


def test_log_and_zoom_are_kept(frame):
    w = cl.ROCExplorer("bad", "pd_logit", 0.3, data=frame, log_x={"roc": True}, zoom={"pr": 10})
    assert w.plot().axes[0].get_xscale() == "log"
    (ax,) = w.plot("pr").axes
    assert np.mean(ax.get_xlim()) == pytest.approx(w.point.recall)
    assert np.mean(ax.get_ylim()) == pytest.approx(w.point.precision)
    assert np.ptp(ax.get_xlim()) == pytest.approx(0.1, abs=0.01)
    with pytest.raises(TypeError, match="zoom must be a dict by view"):
        w.zoom = 3


def test_a_negative_net_benefit_is_said_and_on_the_axis(frame):
    w = cl.ROCExplorer("bad", "pd_gbm", 0.8, data=frame.assign(pd_gbm=frame.pd_gbm**0.3))
    flagged = frame.pd_gbm**0.3 >= 0.8
    benefit = np.where(frame.bad, 1, -4)[flagged].sum() / len(frame)
    figure = w.plot("net_benefit")
    assert f"Net benefit −{-benefit:.3f}" in legend(figure)
    assert figure.axes[0].get_ylim()[0] < benefit < -0.1
