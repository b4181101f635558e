import gc
import math
import weakref

import ipywidgets
import numpy as np
import pytest
import traitlets

import cutline as cl
from tests import reference
from tests.widgets.wire import ask, exact, sent, work


def cells(point):
    return {cell: getattr(point, cell) for cell in reference.CELLS}


def test_opens_at_the_given_threshold_then_the_most_profitable_then_ks(Widget, loans):
    ev = cl.Evaluation("bad", "pd_logit", data=loans)
    payoff = {"fn": -5, "fp": -1}
    assert Widget(ev).threshold == ev.ks_threshold
    assert Widget(ev, payoff=payoff).threshold == ev.with_payoff(payoff).best("profit").threshold
    assert Widget(ev.with_payoff(payoff), threshold=0.123456).threshold == 0.123456


def test_scorecard_points(loans):
    w = cl.KSCutoffPicker("bad", "points", data=loans, higher_is="negative")
    assert (w.threshold, w.point.tp, w.point.fp) == (519, 233, 239)
    assert w.evaluation.ks == pytest.approx(0.435238, abs=1e-6)
    assert w.flag(loans["points"]).sum() == 233 + 239
    assert "points < 519" in w.to_sql("points")


@pytest.mark.parametrize("from_page", [False, True])
def test_point_is_current_when_threshold_observers_run(Widget, loans, from_page):
    w = Widget("bad", "pd_gbm", data=loans)
    seen = []
    w.observe(lambda _: seen.append(w.point), ["threshold", "point"])
    w.set_state({"threshold": 0.4321987}) if from_page else setattr(w, "threshold", 0.4321987)
    expected = reference.cells(loans["bad"], loans["pd_gbm"], 0.4321987)
    assert [cells(point) for point in seen] == [expected, expected]
    assert exact(w)["sums"]["main"]["pos_weight_below"] == [expected["fn"]]
    with pytest.raises(traitlets.TraitError, match="read-only"):
        w.point = None


def test_an_observer_that_raises_leaves_the_page_current(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", data=loans)
    w.observe(lambda _: 1 / 0, "point")
    with pytest.raises(ZeroDivisionError):
        w.threshold = 0.4321987
    assert w.point.threshold == exact(w)["thresholds"][0] == 0.4321987


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("threshold", math.nan, "threshold is NaN"),
        ("threshold", "0,31", "0,31"),
        ("base_rate", 5, "write 0.05"),
        ("higher_is", "negatve", "Did you mean 'negative'"),
        ("payoff", {"fq": 1}, "payoff"),
        ("payoff_per_amount", {"tn": 1}, "needs amount="),
        ("metrics", ["precison"], "Did you mean 'precision'"),
        ("metrics", [("Odd", lambda c: c.tp if c.tp > 1 else 0)], "cannot branch"),
        ("metrics", [("recall", lambda c: c.tp)], "is taken"),
        ("metrics", [lambda c: c.tp], "pairs"),
        ("panels", ["matrx"], "Did you mean 'matrix'"),
        ("view", "pie", "view"),
        ("bands", 5000, "limit of 1,000"),
        ("focus", "other", "focus"),
        ("segment", "own", "segments="),
        ("simulation", {"n": 10}, "simulated"),
        ("class_names", "bad", "two names"),
    ],
)
def test_a_refusal_leaves_the_widget_whole(Widget, loans, name, value, message):
    if name == "base_rate" and Widget is cl.CalibrationWidget:
        message = "sample_weight"
    w = Widget("bad", "pd_gbm", data=loans)
    state, point = w.get_state(), w.point
    with pytest.raises((ValueError, TypeError), match=message):
        setattr(w, name, value)
    assert (w.get_state(), w.point) == (state, point)


def test_slips_in_the_call_are_named(Widget, loans):
    with pytest.raises(TypeError, match="Did you mean 'threshold'"):
        Widget("bad", "pd_gbm", data=loans, treshold=0.3)
    with pytest.raises(ValueError, match="swapped"):
        Widget("pd_gbm", "bad", data=loans)
    with pytest.raises(TypeError, match="y_score is missing"):
        Widget(loans["bad"])
    with pytest.raises(TypeError, match="cannot change an Evaluation"):
        Widget(cl.Evaluation("bad", "pd_gbm", data=loans), pos_label=0)
    with pytest.raises(ValueError, match="limit of 12"):
        Widget("bad", dict.fromkeys(range(13), "pd_gbm"), data=loans)
    with pytest.raises(ValueError, match="limit of 200"):
        Widget("bad", "pd_gbm", data=loans, segments="amount")


def test_base_rate_moves_the_matrix_but_not_the_ranking(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", data=loans, threshold=0.3)
    auc = w.evaluation.auc
    w.base_rate = 0.02
    expected = reference.cells(loans["bad"], loans["pd_gbm"], 0.3, base_rate=0.02)
    assert cells(w.point) == pytest.approx(expected)
    assert (w.evaluation.auc, w.point.baseline_accuracy) == (auc, pytest.approx(0.98))
    assert cl.ROCExplorer(w.evaluation).base_rate == 0.02
    assert sent(w)["figures"]["base_rate"] == 0.3


def test_reversed_scores_are_pointed_out_and_flip(loans):
    w = cl.ROCExplorer("bad", "points", data=loans)
    assert sent(w)["reversed"]
    w.higher_is = "negative"
    assert not sent(w)["reversed"]
    assert (w.threshold, w.point.tp) == (519, 233)
    assert not sent(cl.ROCExplorer(*cl.simulate(200, 0.5, separation=-0.01)))["reversed"]


def test_own_metrics_are_on_the_point(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", data=loans, metrics=[("Cost", lambda c: 5 * c.fn + c.fp)])
    assert w.point.Cost == 5 * w.point.fn + w.point.fp


def test_a_new_focus_takes_over_at_the_same_flag_rate(loans):
    models = {"gbm": "pd_gbm", "card": "points"}
    w = cl.KSCutoffPicker("bad", models, data=loans, higher_is={"card": "negative"})
    before, seen = w.point.flag_rate, []
    w.observe(lambda change: seen.append(change["new"]), "point")
    w.focus = "card"
    assert (w.higher_is, seen) == ("negative", [w.point])
    assert cells(w.point) == reference.cells(loans["bad"], loans["points"], w.threshold, "negative")
    rates = [(loans["points"] < cutoff).mean() for cutoff in range(390, 650)]
    assert abs(w.point.flag_rate - before) == pytest.approx(min(abs(np.array(rates) - before)))


def test_models_drop_missing_rows_together():
    scores = {"a": [0.1, np.nan, 0.6, 0.5, 0.9, 0.2], "b": [0.2, 0.3, 0.4, 0.8, 0.7, None]}
    data = sent(cl.ROCExplorer([0, 1, 0, 1, 1, 0], scores, missing="drop"))
    assert (data["dropped"], data["rivals"][0]["contrast"]["test"]) == (2, "paired DeLong")


def test_links_keep_widgets_and_sliders_in_step(loans):
    ev = cl.Evaluation("bad", "pd_gbm", data=loans)
    first, second, slider = cl.ROCExplorer(ev), cl.CalibrationWidget(ev), ipywidgets.FloatSlider()
    traitlets.link((first, "threshold"), (second, "threshold"))
    traitlets.link((first, "threshold"), (slider, "value"))
    slider.value = 0.7
    assert first.point == second.point == ev.at(0.7)


def test_the_page_can_ask_for_an_exact_optimum():
    w = cl.ROCExplorer(*cl.simulate(20_000))
    reply = ask(w, ask="best", metric="recall", at_least={"precision": 0.4}, at_most=None)
    assert (
        reply["cuts"]["threshold"]
        == w.evaluation.best("recall", at_least={"precision": 0.4}).threshold
    )
    assert not ask(w, ask="best", metric="f1", at_least={"lift": 99}, at_most=None)["reached"]


def test_resampling_runs_in_slices_and_can_be_dropped(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", data=loans)
    w.set_state({"intervals": True})
    assert work(w) == "Resampling"
    w.set_state({"intervals": False})
    assert work(w) is None
    w.set_state({"intervals": True})
    while work(w):
        ask(w, ask="work")
    assert tuple(sent(w)["resampled"]["cutoff"]) == w.evaluation.threshold_interval()


def test_simulated_draws_stay_fixed(Widget):
    w = Widget.simulated(n=2_000, seed=3)
    w.simulation = {"separation": 2.5}
    assert w.simulation["n"] == 2_000
    assert w.evaluation.auc == cl.Evaluation(*cl.simulate(2_000, 0.05, 2.5, seed=3)).auc


def test_from_estimator_exports_a_classifier(Widget):
    from sklearn.linear_model import LogisticRegression

    y, s = cl.simulate(500, 0.3)
    X, labels = s[:, None], np.where(y, "bad", "good")
    model = LogisticRegression().fit(X, labels)
    w = Widget.from_estimator(model, X, labels, pos_label="bad", threshold=0.2)
    predicted = w.to_classifier(model).predict(X) == "bad"
    assert (predicted & (y == 1)).sum() == w.point.tp
    assert (predicted == w.flag(model.predict_proba(X)[:, 0])).all()


def test_the_text_output_is_a_summary(Widget, loans):
    w = Widget("bad", "pd_gbm", data=loans)
    text = w._repr_mimebundle_()[0]["text/plain"]
    assert all(
        part in text for part in ("AUC 0.783", "TP 213", "TN 511", "pd_gbm is 0.213 or above")
    )


def test_a_closed_widget_is_freed(Widget, loans):
    w = Widget("bad", "pd_gbm", data=loans, intervals=False)
    counts = weakref.ref(w.evaluation._sample.counts)
    w.close()
    del w
    gc.collect()
    assert counts() is None


@pytest.mark.parametrize(
    ("name", "value"), [("higher_is", "negative"), ("focus", "b"), ("threshold", 0.4321987)]
)
def test_an_interrupted_change_is_undone(loans, monkeypatch, name, value):
    def interrupt(*_):
        raise KeyboardInterrupt

    w = cl.Workbench("bad", {"a": "pd_gbm", "b": "pd_logit"}, data=loans)
    before = (w.get_state(), w.point, w.evaluation)
    with monkeypatch.context() as patch:
        patch.setattr("cutline.scene.describe.unusual_literals", interrupt)
        with pytest.raises(KeyboardInterrupt):
            setattr(w, name, value)
    assert (w.get_state(), w.point, w.evaluation) == before
    setattr(w, name, value)
    assert w.point == w.evaluation.at(w.threshold) != before[1]


def test_a_wrong_attribute_is_refused(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", data=loans)
    for name, message in (("cutoff", "'threshold'"), ("payof", "'payoff'"), ("segments", "new")):
        with pytest.raises(AttributeError, match=message):
            setattr(w, name, 0.3)
    w.my_note = "kept"
    assert w.my_note == "kept"


def test_the_rule_names_the_column_in_focus(loans):
    w = cl.KSCutoffPicker("bad", {"Trees": "pd_gbm", "my logit": loans["pd_logit"]}, data=loans)
    pieces = [p if isinstance(p, str) else "0.213" for p in sent(w)["plain"]["code"]["ansi"]]
    assert "pd_gbm >= 0.213" in w.to_sql() == "".join(pieces)
    w.focus = "my logit"
    assert '"my logit" >=' in w.to_sql()


def test_a_holdout_can_be_a_frame_of_the_same_columns(loans):
    frame = loans.to_pandas()
    models, directions = ["points", "pd_gbm"], {"points": "negative"}
    w = cl.ROCExplorer("bad", models, data=frame[:600], holdout=frame[600:], higher_is=directions)
    for name in models:
        w.focus = name
        later = cl.Evaluation("bad", name, data=frame[600:], higher_is=w.higher_is)
        assert sent(w)["holdouts"][0]["figures"]["auc"] == later.auc
    with pytest.raises(ValueError, match="In holdout: y_score: data has no column"):
        cl.ROCExplorer("bad", "points", data=frame, holdout=frame[["bad"]])
    with pytest.raises(TypeError, match="column names"):
        cl.ROCExplorer(frame["bad"], frame["points"], holdout=frame)


def two_scales(loans):
    models = {"gbm": "pd_gbm", "card": "points"}
    return cl.KSCutoffPicker("bad", models, data=loans, higher_is={"card": "negative"})


@pytest.mark.parametrize("names", [("threshold", "focus"), ("focus", "higher_is", "threshold")])
def test_linked_widgets_change_focus_together(loans, names):
    first, second, alone = (two_scales(loans) for _ in range(3))
    for name in names:
        traitlets.link((first, name), (second, name))
    first.focus = alone.focus = "card"
    assert first.point == second.point == alone.point


@pytest.mark.parametrize("names", [("threshold", "focus"), ("focus", "threshold")])
def test_a_threshold_set_along_with_the_focus_is_the_new_models(loans, names):
    w, values = two_scales(loans), {"focus": "card", "threshold": 600}
    w.set_state({name: values[name] for name in names})
    assert (w.threshold, w.higher_is) == (600, "negative")
    assert cells(w.point) == reference.cells(loans["bad"], loans["points"], 600, "negative")


def test_an_own_metric_may_have_any_free_name(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", data=loans, metrics=[("pos_weight", lambda c: c.fp / c.tp)])
    assert w.point.to_dict()["pos_weight"] == w.point.fp / w.point.tp


def test_an_evaluation_remembers_its_column(loans):
    assert "points >=" in cl.ROCExplorer(cl.Evaluation("bad", "points", data=loans)).to_sql()
