"""A policy keeps its goal, is checked against it on new rows, and is chosen again by it."""

import json
import pickle
import re

import numpy as np
import pytest
from scipy import stats

import cutline as cl
from cutline.core.policy.policy import policy_for
from cutline.core.sample import sample_of

GOAL = {"metric": "recall", "at_least": {"precision": 0.5}}
COST = ("Cost", lambda c: (5 * c.fn + c.fp) / (c.tp + c.fp + c.fn + c.tn))
PETS = ["cat", "dog", "emu"]


def book(seed, rows=3_000, separation=1.5):
    rng = np.random.default_rng(seed)
    y, region = rng.random(rows) < 0.2, rng.choice(["north", "south", "west"], rows)
    score = rng.normal(size=rows) + separation * y
    return {"y": y, "s": score, "region": region, "amount": rng.lognormal(5, 1, rows)}


def evaluation(seed, **options):
    return cl.Evaluation("y", "s", data=book(seed), **options)


def pets(seed, lift=0.0):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=1_500)
    scores = rng.normal(size=(1_500, 3)) + 1.5 * np.eye(3)[y] + [0, lift, 0]
    return np.array(PETS)[y], scores


def at_precision(hits, flagged, rows=1_000):
    return cl.Evaluation.from_counts([0, 1], [100, hits], [rows - 100 - flagged, flagged - hits])


def test_a_goal_is_kept_in_a_file_and_a_pickle_as_bests_arguments(tmp_path):
    goal = {"metric": "sensitivity", "at_most": {COST: 0.5}, "at_least": {"ppv": 0.4}, "step": 0.1}
    policy, ev = cl.Policy(1, goal=goal), evaluation(0)
    policy.save(tmp_path / "p.json")
    for again in (policy, cl.Policy.load(tmp_path / "p.json"), pickle.loads(pickle.dumps(policy))):
        assert again.goal == goal | {"at_most": {"Cost": 0.5}}
        assert ev.best(**pickle.loads(pickle.dumps(again.goal))) == ev.best(**goal)
    policy.goal["at_least"].clear()
    assert (policy.goal["at_least"], cl.Policy(1).goal) == ({"ppv": 0.4}, None)


@pytest.mark.parametrize("review", [False, True])
def test_a_metric_of_ones_own_is_a_limit(review):
    ev = cl.Evaluation("y", "s", data=book(1, 60))
    cuts = ev.table()["threshold"]
    pairs = [(t, r) for t in cuts for r in (cuts[cuts <= t] if review else [None])]

    def harm(c):
        return 3 * c.fn + c.fp + (c.review_pos + c.review_neg) / 2

    points = (ev.at(*pair) for pair in pairs)
    most = max(point.recall for point in points if harm(point) <= 22)
    found = ev.best("recall", at_most={harm: 22}, review=review)
    assert (found.recall, harm(found) <= 22) == (most, True)
    with pytest.raises(cl.UnreachableGoal, match=r"harm at most -1.*is harm \d"):
        ev.best("recall", at_most={harm: -1}, review=review)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ({"metric": "recal"}, "Did you mean 'recall'"),
        ({"metric": "recall", "atleast": {"precision": 0.5}}, "Did you mean 'at_least'"),
        ({"metric": "recall", "at_least": 0.5}, "must be a dict"),
        (GOAL | {"confidence": 95}, "write 0.95"),
        ({"metric": ("recall", COST[1])}, "is taken"),
        ({"metric": "f1", "each_segment": True}, "profit"),
        (0.5, "arguments of best"),
    ],
)
def test_a_slip_in_a_goal_is_named(goal, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cl.Policy(0.5, goal=goal)


# check


@pytest.mark.parametrize("hits", [70, 84, 90, 100, 110, 116, 130])
def test_the_verdict_on_a_share_is_the_exact_binomial_tests(hits):
    check = cl.Policy(1, goal=GOAL).check(at_precision(hits, 200))
    less, more = (stats.binomtest(hits, 200, 0.5, side).pvalue for side in ("less", "greater"))
    verdict = "broken" if less < 0.04 else "holds" if more < 0.04 else "cannot tell"
    assert (check.verdict, check.passed, bool(check)) == (verdict, *[verdict != "broken"] * 2)
    assert check.point.precision == hits / 200
    assert check.sentence().startswith(
        f"{verdict.capitalize()}: on 1,000 rows, precision is {hits / 2:g}% (goal: at least 50%)"
    )


def test_a_few_rows_prove_nothing_and_a_policy_with_no_limit_has_nothing_to_break():
    assert cl.Policy(1, goal=GOAL).check(at_precision(0, 3)).verdict == "cannot tell"
    assert cl.Policy(1, goal=GOAL).check(at_precision(3, 3)).verdict == "cannot tell"
    assert "no goal" in cl.Policy(1).check(evaluation(0)).sentence()


def test_a_model_that_now_flags_nobody_does_not_pass():
    rows, old = book(1), sample_of(evaluation(0))
    for goal in (GOAL, None):
        check = policy_for(old, 1.0, goal=goal).check(cl.Evaluation(rows["y"], rows["s"] / 100))
        assert not check.passed
        assert "and 0% here" in check.sentence()


def test_the_whole_policy_is_checked_at_its_base_rate_and_payoffs():
    limits = {"at_most": {"bad_rate": 0.2, "review_rate": 0.01}}
    policy, ev = cl.Policy(2, 0.5, {"north": 1}, goal={"metric": "f1", **limits}), evaluation(0)
    check = policy.check(ev, "region")
    assert (check.point, check.verdict) == (ev.at(policy, "region"), "broken")
    assert "review_rate" in check.sentence()
    assert "bad_rate" not in check.sentence()
    rare = evaluation(0, payoff={"tp": 1}).at_base_rate(0.01)
    goal = {"metric": "recall", "at_least": {"precision": 0.3, "profit": 1}}
    check = policy_for(sample_of(rare), 1.0, goal=goal).check(ev)
    assert (check.point, check.verdict) == (rare.at(1.0), "broken")
    assert "base rate of 1%" in check.sentence()


def test_each_class_is_checked():
    y, scores = pets(0)
    policy = cl.Policy(1.5, classes=PETS, goal={"metric": "recall", "at_least": {"precision": 0.6}})
    assert policy.check(cl.Evaluation.per_class(y, scores, PETS)).verdict == "holds"
    worse = cl.Evaluation.per_class(*pets(0, lift=2), PETS)
    check = policy.check(worse)
    assert (check.verdict, check.point["dog"]) == ("broken", worse["dog"].at(1.5))
    assert re.findall("for '(.*?)'", check.sentence()) == ["dog"]
    assert policy.for_class("cat").check(worse["cat"]).verdict == "holds"
    with pytest.raises(TypeError, match="per_class"):
        policy.check(worse["cat"])


def test_trackers_get_finite_floats_under_plain_names():
    rows = book(0)
    bands = np.where(rows["region"] == "north", "[0, 680)", "(0, 680]")
    goal = {"metric": "recall", "at_most": {COST: 0.9}}
    policy = cl.Policy(9, thresholds={"[0, 680)": 8, "(0, 680]": 7}, goal=goal)
    numbers = policy.check(cl.Evaluation("y", "s", data=rows), bands).to_dict()
    assert all(type(v) is float and re.fullmatch(r"[\w ./-]+", k) for k, v in numbers.items())
    assert json.loads(json.dumps(numbers, allow_nan=False)) == numbers
    assert sorted(v for k, v in numbers.items() if k.endswith("threshold")) == [7, 8, 9]
    assert (numbers["Cost"], numbers["Cost_at_most"]) == (5 * rows["y"].mean(), 0.9)
    assert "precision" not in numbers


# refit


@pytest.mark.parametrize(
    "goal",
    [
        GOAL,
        GOAL | {"confidence": 0.95, "step": 0.05},
        {"metric": "f1"},
        {"metric": "flag_rate", "sign": -1, "at_least": {"recall": 0.8}},
        {"metric": "approval_rate", "at_most": {COST: 0.6}},
        {
            "metric": "tp",
            "at_most": {"review_rate": 0.1, "bad_rate": 0.05, "fpr": 0.35},
            "review": True,
        },
    ],
    ids=lambda goal: goal["metric"],
)
def test_refit_seeks_the_same_goal(goal):
    new, names = evaluation(1), ("decline", "approve", "refer")
    old = cl.Policy(700, higher_is="negative", action_names=names, goal=goal)
    policy = old.refit(new)
    assert (new.at(policy), policy.goal, policy.action_names) == (new.best(**goal), old.goal, names)
    assert policy.check(new).passed


def test_refit_refuses_a_goal_out_of_reach_and_another_event():
    with pytest.raises(cl.UnreachableGoal):
        cl.Policy(1, goal={"metric": "f1", "at_least": {"f1": 0.99}}).refit(evaluation(0))
    with pytest.raises(ValueError, match="other label"):
        policy_for(sample_of(evaluation(0)), 1.0).refit(evaluation(1, pos_label=False))
    with pytest.raises(ValueError, match="what share of rows"):
        cl.Policy(1).refit(evaluation(0))


def test_refit_by_profit_takes_the_payoffs_along():
    money = {"amount": "amount", "payoff": {"fp": -20}, "payoff_per_amount": {"fn": -0.5}}
    old = policy_for(sample_of(evaluation(0, **money)), 1.0, goal={"metric": "profit"})
    policy = old.refit(evaluation(1, amount="amount"))
    assert policy.threshold == evaluation(1, **money).best("profit").threshold
    assert (policy.payoff, policy.payoff_per_amount) == (old.payoff, old.payoff_per_amount)
    with pytest.raises(ValueError, match="amount="):
        old.refit(evaluation(1))


def test_with_no_goal_a_band_keeps_its_shares_even_from_a_file_of_format_1():
    from tests.core.stored import write_0_2

    rows = write_0_2.book()
    old = cl.Policy.load(write_0_2.FOLDER / "policy_files" / "points.json")
    policy = old.refit(cl.Evaluation("bad", -rows["points"] / 7, data=rows))
    assert (policy.decide(-rows["points"] / 7) == old.decide(rows["points"])).all()
