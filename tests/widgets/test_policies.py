"""Review bands, cutoffs by segment and today's rule, mixed at random, against the rows."""

import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from tests.policies import Lender
from tests.widgets.wire import ask, sent


@pytest.mark.parametrize("seed", range(60))
def test_every_mix_equals_brute_force(seed):
    lender = Lender(seed, may_be_lazy=True)
    w = lender.widget()
    expected = lender.figures(lender.zones())
    assert {name: getattr(w.point, name) for name in expected} == pytest.approx(
        expected, nan_ok=True
    )

    frame, names = lender.frame, np.array(["decline", "review", "approve"])
    assert w.policy.decide(frame.s, frame.region).tolist() == names[lender.zones()].tolist()
    with sqlite3.connect(":memory:") as database:
        frame.to_sql("loans", database)
        case = w.policy.to_sql_case(dialect="sqlite")
        actions = [action for (action,) in database.execute(f"SELECT {case} FROM loans")]
    assert actions == names[lender.zones()].tolist()

    today = lender.figures(lender.today)
    assert {n: getattr(w.current_point, n) for n in today} == pytest.approx(today, nan_ok=True)
    tables = w.tables()
    swaps, moves = tables["Swaps"].to_pandas().set_index("swapped"), lender.moves()
    assert set(swaps.index) >= {name for name, move in moves.items() if move["rows"]}
    for name, row in swaps.iterrows():
        assert row.to_dict() == pytest.approx(moves[name], nan_ok=True, abs=1e-9)
    affected = tables["Who is affected"]
    assert dict(zip(affected["segment"], affected["approval_ratio"], strict=True)) == pytest.approx(
        lender.approval_ratios(), nan_ok=True
    )


def test_today_can_be_a_rule_on_a_frequency_table():
    ev = cl.Evaluation.from_counts([1, 2, 3, 4], [1, 5, 20, 30], [50, 40, 20, 10])
    w = cl.KSCutoffPicker(ev, threshold=4, current=3)
    assert w.current_point == ev.at(3)
    assert w.tables()["Swaps"]["rows"].tolist() == [40, 0]


def test_today_stays_on_its_own_model_when_the_focus_moves(loans):
    models = {"new": "pd_gbm", "production": "points"}
    options = {"data": loans, "higher_is": {"production": "negative"}}
    w = cl.KSCutoffPicker("bad", models, current={"production": 490}, **options)
    rate = (loans["points"] >= 490).mean()
    for focus in models:
        w.focus = focus
        assert w.current_point.approval_rate == pytest.approx(rate)
    assert sent(w, "current")["place"] == 490
    with pytest.raises(ValueError, match="which model"):
        w.current = cl.Policy(0.3)
    assert w.current == {"production": 490}
    w.current = None
    assert (w.current_point, sent(w, "current")) == (None, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"current": ["yes", "no"] * 500}, "'no', 'yes'"),
        ({"current": [True, None] * 500}, "no decision"),
        ({"current": [True, False]}, "lengths"),
        ({"current": cl.Policy(500, higher_is="negative")}, "higher_is"),
        ({"thresholds": {"own": 0.3}}, "segments="),
        ({"segments": "housing", "thresholds": {"onw": 0.3}}, "Did you mean 'own'"),
        ({"segments": "housing", "reference": "onw"}, "Did you mean 'own'"),
        ({"reference": "own"}, "segments="),
        ({"threshold": 0.3, "review_threshold": 0.4}, "not flagged"),
        ({"step": 0}, "step"),
    ],
)
def test_what_makes_no_sense_is_refused(loans, options, message):
    with pytest.raises(ValueError, match=message):
        cl.KSCutoffPicker("bad", "pd_gbm", data=loans, **options)


@pytest.mark.parametrize(("score", "step"), [("pd_gbm", 0.01), ("points", 5)])
def test_with_a_step_every_stop_and_optimum_is_a_multiple(loans, score, step):
    w = cl.KSCutoffPicker("bad", score, data=loans, step=step, payoff={"fn": -5, "fp": -1})
    scene, goal = sent(w), ask(w, ask="best", metric="recall", at_most={"flagged": 333})
    cuts = [w.threshold, goal["cuts"]["threshold"], *scene["stops"]["thresholds"]]
    assert cuts == [round(round(cut / step) * step, 2) for cut in cuts]
    w.threshold = 0.231287
    assert w.threshold == 0.231287


def test_the_page_gets_the_best_cutoff_for_each_segment(loans):
    payoff = {"fn": -5, "fp": -1}
    w = cl.KSCutoffPicker(
        "bad", "pd_gbm", data=loans, segments="housing", thresholds={}, payoff=payoff
    )
    before = w.point.profit
    w.thresholds = ask(w, ask="best", metric="profit", by_segment=True)["cuts"]["thresholds"]
    each = [part.best("profit").profit for part in w.evaluation.by("housing").values()]
    assert w.point.profit == sum(each) > before


def test_a_goal_on_those_let_through_moves_the_review_threshold(loans):
    w = cl.KSCutoffPicker("bad", "pd_gbm", data=loans, threshold=0.6, review_threshold=0.5)
    goal = {"metric": "approval_rate", "at_most": {"bad_rate": 0.1}}
    cuts = ask(w, ask="best", threshold=0.6, review_threshold=0.5, **goal)["cuts"]
    review = w.evaluation.best(**goal).threshold
    assert cuts == {"threshold": 0.6, "review_threshold": review, "thresholds": None}


@pytest.mark.parametrize("names", [("Reject", "Accept"), ("decline", "approve"), ("Nein", "Ja")])
def test_a_picker_speaks_of_those_let_through_whatever_they_are_called(loans, names):
    scene = sent(cl.KSCutoffPicker("bad", "pd_gbm", data=loans, action_names=names))
    assert scene["plain"]["outcome"][0]["value"] == "approval_rate"
    assert next(v for v in scene["views"] if v["name"] == "strategy")["x"] == "approval_rate"


def test_cutoffs_by_segment_on_a_binned_lazy_frame_are_exact():
    y, s = cl.simulate(120_000, 0.2)
    frame = pd.DataFrame({"y": y, "s": s, "part": np.arange(len(y)) % 3})
    w = cl.KSCutoffPicker(
        "y",
        "s",
        data=duckdb.connect().from_df(frame),
        segments="part",
        thresholds={1: 0.123456},
        threshold=0.7654321,
        current=0.5,
    )
    flags = s >= np.where(frame.part == 1, 0.123456, 0.7654321)
    assert (w.point.tp, w.point.fp) == ((flags & (y == 1)).sum(), (flags & (y == 0)).sum())
    assert w.tables()["Swaps"]["rows"].tolist() == [
        (~flags & (s >= 0.5)).sum(),
        (flags & (s < 0.5)).sum(),
    ]
