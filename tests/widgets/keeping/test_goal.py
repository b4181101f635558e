"""`goal=`: a widget opens at its goal, keeps it with the policy, and remembers it."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from tests.core.policy.test_retraining import COST, GOAL, PETS, book, pets
from tests.widgets.wire import ask, sent

ROWS, LATER = book(0), book(1)
PAYOFF = {"fn": -4, "fp": -1}


def explorer(**options):
    return cl.ROCExplorer("y", "s", data=ROWS, **options)


def test_every_widget_opens_at_its_goal(Widget, loans):
    goal = GOAL | {"confidence": 0.95}
    w = Widget("bad", "pd_gbm", data=loans, goal=goal)
    assert (w.point, w.goal, w.policy.goal) == (w.evaluation.best(**goal), goal, goal)
    assert Widget("bad", "pd_gbm", data=loans, policy=w.policy).goal == goal
    assert Widget("bad", "pd_gbm", data=loans).goal is None


def test_limits_outlast_a_move_by_hand_and_a_bare_optimum_does_not():
    w = explorer(goal=GOAL, threshold=0.1)
    assert (w.threshold, w.policy.goal) == (0.1, GOAL)
    w.goal = w.goal
    assert w.point == w.evaluation.best(**GOAL)
    w.threshold = 0.2
    assert w.policy.goal == GOAL
    w.goal = {"metric": "f1"}
    assert (w.point, w.policy.goal) == (w.evaluation.best("f1"), {"metric": "f1"})
    w.threshold = 0.2
    assert (w.goal, w.policy.goal) == (None, None)


def test_the_page_sets_a_goal_and_moves_the_cuts_itself():
    w = explorer(threshold=0.1)
    w.set_state({"goal": GOAL})
    assert (w.threshold, w.policy.goal) == (0.1, GOAL)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"metric": "recall", "at_least": {"f1": 0.99}}, "nearest"),
        ({"metric": "recall", "at_least": {"precision": 50}}, "write 0.5"),
        ({"metric": "profit"}, "needs payoff"),
        ({"metric": "recall", "at_most": {"fn_amount": 5}}, "needs amount"),
        (GOAL | {"segment": "north"}, "segments="),
        (GOAL | {"classes": ["cat"]}, "many classes"),
    ],
)
def test_a_goal_that_is_refused_leaves_the_widget_as_it_was(goal, message):
    w = explorer(goal=GOAL)
    before = w.point
    with pytest.raises(ValueError, match=message):
        w.goal = goal
    assert (w.point, w.goal) == (before, GOAL)
    with pytest.raises(ValueError, match=message):
        explorer(goal=goal)
    with pytest.raises(TypeError, match="in place"):
        w.goal["at_least"]["precision"] = 0.9


def test_a_goal_finds_a_band_and_keeps_to_the_widgets_step():
    goal = {"metric": "approval_rate", "review": True}
    goal |= {"at_most": {"bad_rate": 0.07, "review_rate": 0.2}, "at_least": {"precision": 0.55}}
    w = explorer(goal=goal, step=0.1)
    assert w.point == w.evaluation.best(**goal, step=0.1)
    later = cl.Evaluation("y", "s", data=LATER)
    assert later.at(w.policy.refit(later)) == later.best(**goal, step=0.1)


def most_recall(rows, cuts, moved):
    """By brute force, with the rows of `moved` at each candidate and the others at `cuts`."""
    found = []
    for cut in np.unique(rows["s"][moved]):
        flagged = rows["s"] >= np.where(moved, cut, cuts)
        found.append((rows["y"] & flagged).sum() * (rows["y"][flagged].mean() >= 0.5))
    return max(found)


@pytest.mark.parametrize("segment", [None, "south"])
def test_a_goal_is_about_the_whole_policy_also_when_it_is_refitted(segment):
    goal = GOAL | {"segment": segment} if segment else GOAL
    w = explorer(segments="region", threshold=1, thresholds={"north": 2})
    w.goal = goal
    later = cl.Evaluation("y", "s", data=LATER)
    refitted = w.policy.refit(later)
    assert (w.thresholds["north"], refitted.goal) == (2, goal)
    for rows, policy, point in ((ROWS, w.policy, w.point), (LATER, refitted, later.at(refitted))):
        north = rows["region"] == "north"
        cuts = np.where(north, policy.thresholds["north"], policy.threshold)
        assert point.tp == most_recall(rows, cuts, rows["region"] == segment if segment else ~north)
        share = np.mean(ROWS["s"][ROWS["region"] == "north"] >= 2)
        assert np.mean(rows["s"][north] >= cuts[north]) == pytest.approx(share, abs=0.001)


def test_each_segments_most_profitable_cutoff_is_found_again():
    w = explorer(segments="region", payoff=PAYOFF, goal={"metric": "profit", "each_segment": True})
    later = cl.Evaluation("y", "s", data=LATER)
    for policy, ev in ((w.policy, w.evaluation), (w.policy.refit(later), later)):
        each = ev.with_payoff(PAYOFF).by("region")
        assert policy.thresholds == {name: e.best("profit").threshold for name, e in each.items()}


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("weighted", [False, True])
def test_with_no_goal_each_cut_keeps_its_share_of_the_rows(tmp_path, way, weighted):
    weights = {"sample_weight": "amount"} if weighted else {}
    w = explorer(segments="region", threshold=1.5, review_threshold=0.5, **weights)
    w.thresholds = {"north": 2.0, "west": 1.0}
    w.policy.save(tmp_path / "p.json")
    assert weighted or w.policy.refit(w.evaluation) == w.policy
    scores = way * np.exp(LATER["s"] + (LATER["region"] == "north"))
    higher_is = "positive" if way > 0 else "negative"
    ev = cl.Evaluation("y", scores, data=LATER, higher_is=higher_is, **weights)
    policy = cl.Policy.load(tmp_path / "p.json").refit(ev, LATER["region"])

    def shares(actions, rows):
        weight = rows["amount"] if weighted else np.ones(len(actions))
        flagged = (
            np.average(actions[own] == "flag", weights=weight[own])
            for own in (rows["region"] == name for name in ("north", "south", "west"))
        )
        return [*flagged, np.average(actions == "pass", weights=weight)]

    then = shares(w.policy.decide(ROWS["s"], ROWS["region"]), ROWS)
    now = shares(policy.decide(scores, LATER["region"]), LATER)
    assert now == pytest.approx(then, abs=0.006 if weighted else 0.001)


def test_each_class_meets_the_goal_and_those_outside_it_keep_their_shares():
    goal = {"metric": "recall", "at_least": {"precision": 0.7}}
    now, later = (cl.Evaluation.per_class(*pets(seed, lift=seed), PETS) for seed in (0, 1))
    w = cl.ROCExplorer(*pets(0), classes=PETS, goal=goal)
    for policy, each in ((w.policy, now), (w.policy.refit(later), later)):
        assert policy.thresholds == {name: ev.best(**goal).threshold for name, ev in each.items()}
    w.thresholds = {"dog": 2.0}
    w.goal = goal | {"classes": ["cat", "emu"]}
    policy = w.policy.refit(later)
    assert later["dog"].at(policy.for_class("dog")).flagged == now["dog"].at(2).flagged
    assert [policy.for_class(name).goal for name in PETS] == [goal, None, goal]
    with pytest.raises(cl.UnreachableGoal, match=r"class 'cat'.*'dog', 'emu'"):
        w.goal = {"metric": "recall", "at_least": {"f1": 0.99}}


def test_a_metric_of_ones_own_is_a_limit_by_its_name_and_needs_no_code_afterwards(tmp_path):
    goal = {"metric": "precision", "at_most": {"Cost": 0.55}}
    w = explorer(metrics=["recall", COST], goal=goal, remember=tmp_path / "p.json")
    best = w.evaluation.best("precision", at_most={COST: 0.55})
    assert (w.point, w.goal) == (best, goal)
    assert ask(w, ask="best", **goal)["cuts"]["threshold"] == best.threshold
    again = explorer(remember=tmp_path / "p.json")
    again.threshold = 3
    assert "Cost is 0.9" in again.policy.check(again.evaluation).sentence()
    again.goal = again.goal
    assert again.point == best


def test_a_limit_on_amounts_sends_them_to_the_page():
    w = explorer(amount="amount")
    assert not sent(w)["has_amounts"]
    w.goal = {"metric": "precision", "at_most": {"fn_amount": 50_000}}
    assert sent(w)["has_amounts"]


def test_the_later_of_a_goal_and_a_drag_wins_and_a_new_goal_suits_new_scores(tmp_path):
    def run(rows=ROWS, **code):
        return cl.ROCExplorer("y", "s", data=rows, remember=tmp_path / "p.json", **code)

    run(goal=GOAL).set_state({"threshold": 1.25})
    for code in ({"goal": GOAL}, {}):
        assert (run(**code).threshold, run(**code).goal) == (1.25, GOAL)
    run(goal=GOAL).set_state({"goal": None})
    assert run(goal=GOAL).goal is None
    stricter, shifted = GOAL | {"at_least": {"precision": 0.6}}, LATER | {"s": LATER["s"] + 5}
    with pytest.raises(ValueError, match="other scores"):
        run(shifted, goal=GOAL)
    w = run(shifted, goal=stricter)
    assert w.point == w.evaluation.best(**stricter)
    assert cl.Policy.load(tmp_path / "p.json") == w.policy


def test_one_line_says_what_came_from_the_file(loans, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def line(**code):
        w = cl.KSCutoffPicker("bad", "pd_gbm", data=loans, remember="cutoff.json", **code)
        part = sent(w, "origin")
        assert repr(w).endswith(part["from_file"] or "")
        return w, part and part["from_file"]

    w, first = line(payoff=PAYOFF)
    w.set_state({"dialect": "mysql", "goal": GOAL})
    path = tmp_path / "cutoff.json"
    path.write_text(path.read_text().replace(json.loads(path.read_text())["date"], "2024-03-05"))
    opened = "Opened from cutoff.json, saved 5 Mar 2024: "
    assert first is None
    assert line()[1] == opened + "the cutoff, the goal, the payoffs and the dialect."
    assert line(payoff=PAYOFF, threshold=0.4)[1] == opened + "the goal and the dialect."
    assert "Opened from" not in line()[0].to_html("page.html").read_text("utf-8")


def test_rows_in_an_engine_give_what_rows_in_memory_do(loans, tmp_path):
    def outcome(data, path):
        code = {"segments": "housing", "thresholds": {"rent": 0.3}, "goal": GOAL, "remember": path}
        _, w = (cl.KSCutoffPicker("bad", "pd_gbm", data=data, **code) for _ in range(2))
        later = cl.Evaluation("bad", "pd_logit", data=data)
        return w.policy, w.policy.check(later).sentence(), w.policy.refit(later)

    frame = loans.to_pandas()
    assert outcome(duckdb.from_df(frame), tmp_path / "a") == outcome(frame, tmp_path / "b")


def test_grades_are_remembered_by_name_and_refitted_to_a_score(loans, tmp_path):
    grades = pd.cut(loans["pd_gbm"], [0, 0.1, 0.3, 0.6, 1], labels=list("ABCD"))

    def run(threshold):
        return cl.KSCutoffPicker(loans["bad"], grades, threshold, remember=tmp_path / "p.json")

    run("C").review_threshold = "B"
    assert run("D").policy == cl.Policy("D", "B", grades=list("ABCD"))
    old = run("D").policy
    policy = old.refit(cl.Evaluation("bad", "pd_gbm", data=loans))
    assert (policy.decide(loans["pd_gbm"]) == old.decide(grades)).all()
