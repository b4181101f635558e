"""The decision is kept, and only a deliberate act changes it."""

import json

import numpy as np
import pytest
import traitlets

import cutline as cl
from tests.widgets.wire import ask, saved, sent

PAYOFF = {"fn": -5, "fp": -1}


def picker(loans, score="pd_logit", **options):
    return cl.KSCutoffPicker("bad", score, data=loans, **options)


def test_the_policy_is_read_only_observable_and_current(Widget, loans):
    w, seen = Widget("bad", "pd_gbm", data=loans), []
    w.observe(lambda change: seen.append(change["new"]), "policy")
    w.threshold = 0.36
    assert seen == [w.policy] == [cl.Policy(0.36)]
    assert w.policy.flag(loans["pd_gbm"]).sum() == w.point.flagged
    assert w.policy.to_sql() == w.to_sql()
    with pytest.raises(traitlets.TraitError, match="read-only"):
        w.policy = cl.Policy(0.5)


def test_a_rerun_reproduces_a_drag_and_the_payoffs_typed_in_the_page(loans, tmp_path):
    path = tmp_path / "cutoff.json"
    w = picker(loans, remember=path)
    opened = path.read_text()
    for step in (0.3, 0.33, 0.36):
        w.set_state({"threshold": step, "_dragging": True})
    assert path.read_text() == opened
    w.set_state({"_dragging": False})
    w.set_state({"payoff": PAYOFF, "base_rate": 0.1})
    again = picker(loans, remember=path)
    assert (again.threshold, again.payoff, again.base_rate) == (0.36, PAYOFF, 0.1)
    assert again.point == w.point
    assert picker(loans, remember=path, payoff={"fn": -2}).payoff == PAYOFF | {"fn": -2}


def test_payoffs_typed_over_the_codes_last_until_the_code_changes_them(loans, tmp_path):
    def rerun(**payoff):
        return picker(loans, remember=tmp_path / "cutoff.json", payoff=payoff)

    typed = {"fn": -8, "tn": 1, "review_pos": -0.5}
    rerun(fn=-5, tn=1).set_state({"payoff": typed, "base_rate": 0.1})
    for _ in range(2):
        again = rerun(fn=-5, tn=1)
        assert (again.payoff, again.base_rate) == (typed, 0.1)
    assert rerun(fn=-5, tn=2).payoff == typed | {"tn": 2}
    assert rerun(fn=-3).payoff == {"fn": -3, "review_pos": -0.5}


def test_a_linked_widget_settles_when_the_drag_ends(loans, tmp_path):
    first, second = picker(loans), picker(loans, remember=tmp_path / "p.json")
    traitlets.link((first, "threshold"), (second, "threshold"))
    first.set_state({"threshold": 0.41234, "_dragging": True})
    assert cl.Policy.load(tmp_path / "p.json").threshold != 0.41234
    first.set_state({"_dragging": False})
    assert cl.Policy.load(tmp_path / "p.json").threshold == 0.41234
    assert 0.41234 in saved(second)["stops"]["thresholds"]


def test_a_whole_policy_opens_as_it_was(loans, tmp_path):
    frame = loans.to_pandas().assign(band=lambda f: f.duration // 24)
    cuts = {"threshold": 0.5, "review_threshold": 0.2, "thresholds": {1: 0.4}}
    w = picker(frame, segments="band", action_names=("block", "pass", "check"), **cuts)
    w.policy.save(tmp_path / "p.json")
    again = picker(frame, segments="band", policy=cl.Policy.load(tmp_path / "p.json"))
    assert (again.policy, again.point, again.thresholds) == (w.policy, w.point, {1: 0.4})
    assert again.action_names == w.action_names
    with pytest.raises(ValueError, match="segments="):
        picker(frame, policy=w.policy)
    with pytest.raises(TypeError, match="Give one"):
        picker(frame, policy=w.policy, threshold=0.3)


@pytest.mark.parametrize("fault", ["damaged", "newer", "direction", "score"])
def test_a_file_that_does_not_fit_is_refused_by_name_and_left_alone(loans, tmp_path, fault):
    path = tmp_path / "cutoff.json"
    picker(loans, remember=path)
    if fault == "damaged":
        path.write_text(path.read_text()[:-20])
    elif fault == "newer":
        document = json.loads(path.read_text())
        path.write_text(json.dumps(document | {"format": 3}))
    other = {"direction": {"higher_is": "negative"}, "score": {"score": "pd_gbm"}}.get(fault, {})
    before = path.read_text()
    with pytest.raises(ValueError, match=r"cutoff\.json"):
        picker(loans, remember=path, **other)
    assert path.read_text() == before


def test_a_name_that_pandas_kept_through_arithmetic_is_not_trusted(loans):
    frame = loans.to_pandas()
    assert "points" not in cl.KSCutoffPicker(frame.bad, -frame.points).to_sql()


@pytest.mark.parametrize("with_data", [False, True])
def test_nor_is_a_models_name_that_a_column_has_too(loans, tmp_path, with_data):
    frame = loans.to_pandas()
    models = {"new": frame.pd_gbm, "points": -(frame.points.values if with_data else frame.points)}
    options = {"remember": tmp_path / "cutoff.json"} | ({"data": frame} if with_data else {})
    w = cl.KSCutoffPicker(frame.bad, models, **options)
    assert w.policy.column == "new"
    w.focus = "points"
    w.threshold = -500
    assert w.to_sql() == cl.Policy.load(options["remember"]).to_sql() == "points_score >= -500"
    again = cl.KSCutoffPicker(frame.bad, models, **options)
    assert (again.focus, again.threshold) == ("points", -500)


def test_nor_when_the_data_is_no_frame(loans):
    columns = {name: loans[name] for name in ("bad", "points")}
    for data in (columns, np.rec.fromarrays([*columns.values()], names=[*columns])):
        w = cl.KSCutoffPicker("bad", {"points": -loans["points"]}, -500, data=data)
        assert w.to_sql() == "points_score >= -500"


def test_a_policy_on_a_column_fits_the_model_that_is_named_after_it(loans):
    frame, running = loans.to_pandas(), picker(loans, threshold=0.4).policy
    w = cl.KSCutoffPicker(frame.bad, dict(frame[["pd_gbm", "pd_logit"]]), current=running)
    assert w.current_point.tp == (frame.bad & (frame.pd_logit >= 0.4)).sum()


def test_edits_in_place_work_or_raise(loans):
    w = picker(loans, payoff=PAYOFF, metrics=["profit"], threshold=0.3, bands=[0.2, 0.4])
    w.payoff |= {"fn": -50}
    w.metrics += ["f1"]
    assert w.point.profit == -50 * w.point.fn - w.point.fp
    assert sent(w)["chosen_metrics"] == ["profit", "f1"]
    for edit in (
        lambda: w.payoff.update(fn=1),
        lambda: w.payoff.__setitem__("fn", 1),
        lambda: w.metrics.append("mcc"),
        lambda: w.bands.pop(),
    ):
        with pytest.raises(TypeError, match="in place"):
            edit()
    assert (w.payoff["fn"], w.metrics, w.bands) == (-50, ["profit", "f1"], [0.2, 0.4])


def test_the_callers_own_dict_is_not_the_widgets(loans):
    payoff = dict(PAYOFF)
    w = picker(loans, payoff=payoff)
    payoff["fn"] = 0
    assert w.payoff == PAYOFF


def test_looking_at_another_model_changes_nothing(loans, tmp_path):
    models, path = {"fine": "pd_logit", "coarse": "duration"}, tmp_path / "p.json"
    w = picker(
        loans, models, threshold=0.14321, review_threshold=0.1, remember=path, bands=[0.1, 0.5]
    )
    before = w.policy, w.point, path.read_text()
    w.focus = "coarse"
    assert (w.bands, cl.Policy.load(path)) == (10, w.policy)
    w.focus = "fine"
    assert (w.policy, w.point, path.read_text()) == before
    assert w.bands == [0.1, 0.5]

    w.focus = "coarse"
    w.threshold = 30
    assert picker(loans, models, remember=path).focus == "coarse"


def test_a_drag_that_is_merged_with_a_later_focus_stays_on_its_own_scale(loans):
    def two():
        return picker(loans, {"card": "points", "gbm": "pd_gbm"}, higher_is={"card": "negative"})

    merged, in_turn = two(), two()
    merged.set_state({"focus": "gbm", "_handover": 0.5, "threshold": 485})
    in_turn.threshold = 485
    in_turn.focus = "gbm"
    assert merged.point == in_turn.point
    assert 0 < merged.threshold < 1


def test_a_request_is_answered_under_the_settings_that_it_carries():
    w = cl.KSCutoffPicker(*cl.simulate(20_000, 0.2))
    settings = {"base_rate": 0.4, "payoff": PAYOFF}
    ev = w.evaluation.at_base_rate(0.4).with_payoff(PAYOFF)
    for metric, limit in (("profit", None), ("approval_rate", {"bad_rate": 0.1})):
        reply = ask(w, ask="best", settings=settings, metric=metric, at_most=limit)
        assert reply["cuts"]["threshold"] == ev.best(metric, at_most=limit).threshold
    assert (w.base_rate, w.payoff) == (None, {})


@pytest.mark.parametrize("way", ["positive", "negative"])
def test_both_cuts_can_jump_past_each_other_in_one_message(way):
    sign = 1 if way == "positive" else -1
    y, s = cl.simulate(500, 0.3)
    w = cl.ROCExplorer(
        y, sign * s, higher_is=way, threshold=sign * 1.0, review_threshold=sign * 0.5
    )
    for outer, inner in ((3, 2), (-1, -2), (0.5, 0.5), (2, None)):
        review = None if inner is None else sign * inner
        w.set_state({"threshold": sign * outer, "review_threshold": review})
        assert w.point == w.evaluation.at(sign * outer, review)
    with pytest.raises(ValueError, match="not flagged"):
        w.review_threshold = sign * 3
    assert np.isfinite(w.point.recall)
    assert w.review_threshold is None
