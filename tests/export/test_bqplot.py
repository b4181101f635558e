import sys

import numpy as np
import pandas as pd
import pytest

import cutline as cl


def test_the_handle_is_linked_both_ways(Widget, loans):
    w = Widget("bad", "pd_gbm", data=loans)
    handle = w.to_bqplot().marks[-1]
    w.threshold = 0.6
    is_roc = Widget is cl.ROCExplorer
    assert handle.x[0] == (w.point.fpr if is_roc else 0.6)
    with handle.hold_trait_notifications():
        handle.x, handle.y = [0.2], [0.62]
    assert (w.point.fpr if is_roc else w.threshold) == pytest.approx(0.2, abs=0.02)


def test_the_curve_follows_a_flip(loans):
    w = cl.ROCExplorer("bad", "points", data=loans)
    lines, _ = w.to_bqplot().marks
    w.higher_is = "negative"
    assert lines.y.tolist() == w.evaluation.roc()["tpr"].tolist()


def test_without_bqplot_the_error_says_how_to_install_it(loans, monkeypatch):
    monkeypatch.setitem(sys.modules, "bqplot", None)
    with pytest.raises(ImportError, match="pip install"):
        cl.ROCExplorer("bad", "pd_gbm", data=loans).to_bqplot()


def test_it_draws_the_view_that_is_showing_and_follows_a_change_of_tab(loans):
    w = cl.Workbench("bad", "pd_gbm", 0.4, data=loans, view="pr")
    figure = w.to_bqplot()
    lines, handle = figure.marks
    assert [axis.label for axis in figure.axes] == ["Recall", "Precision"]
    assert (handle.x[0], handle.y[0]) == (w.point.recall, w.point.precision)
    assert -np.trapezoid(lines.y, lines.x) == pytest.approx(w.evaluation.average_precision)
    w.view = "ks"
    assert (figure.axes[0].label, lines.labels, handle.x[0]) == ("Score", ["Bads", "Goods"], 0.4)
    w.view = "roc"
    assert [axis.label for axis in figure.axes] == ["False positive rate", "Recall"]
    assert -np.trapezoid(lines.y, lines.x) == pytest.approx(w.evaluation.auc)


def test_a_position_that_arrives_after_the_release_is_put_back_on_the_curve(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", 0.5, data=loans, review_threshold=0.2)
    _, handle = w.to_bqplot().marks
    for event in ("drag_start", "drag_end"):
        handle._handle_custom_msg({"event": event}, [])
    for far in (0.3, 0.9):
        handle.set_state({name: [far] for name in "xy"})
        assert (handle.x[0], handle.y[0]) == (w.point.fpr, w.point.recall)
    assert 0.2 <= w.threshold < 0.21


def test_grades_name_the_axis():
    grades = pd.Categorical(list("ABC") * 20, ordered=True)
    figure = cl.KSCutoffPicker(np.arange(60) % 3 == 2, grades).to_bqplot()
    assert figure.axes[0].tick_labels == {0: "A", 1: "B", 2: "C"}
