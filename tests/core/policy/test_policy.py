"""A Policy with no widget: its decisions, its words and its file."""

import copy
import json
import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl
from cutline.core.policy.policy import check_fits, policy_for, policy_for_classes
from cutline.core.sample import sample_of

FORMAT_1 = Path(__file__).with_name("format-1.json")
FORMAT_2 = FORMAT_1.with_name("format-2.json")
RNG = np.random.default_rng(2)
S = RNG.integers(0, 101, 400) / 100
Y = RNG.random(400) < S
LOANS = {"y": Y, "pd": S, "other": S**2, "amount": RNG.uniform(1e3, 9e3, 400).round(2)}
GRADES = ["AAA", "A", "B", "C"]
RATINGS = pd.Categorical.from_codes((S * 3.9).astype(int), GRADES, ordered=True)
GOAL = {"metric": "recall", "at_least": {"precision": 0.3}}
LOGITS = RNG.normal(size=(400, 3))


def sample(*arguments, **options):
    return sample_of(cl.Evaluation(*arguments or (Y, S), **options))


def by_class(**options):
    evaluations = cl.Evaluation.per_class(np.arange(400) % 3, LOGITS, **options)
    return {name: sample_of(ev) for name, ev in evaluations.items()}


@pytest.mark.parametrize("upward", [True, False])
@pytest.mark.parametrize("box", [list, pd.Series, pl.Series])
def test_decisions_equal_brute_force(box, upward):
    segments = RNG.choice(["own", " Own", "RENT", "new", None], 400).tolist()
    scores = [None if i % 50 == 0 else s for i, s in enumerate(S.tolist())]
    own = {"OWN ": 0.2, "rent": 0.8, "(missing)": 0.5}
    common, review = (0.6, 0.4) if upward else (0.4, 0.6)
    policy = cl.Policy(common, review, own, "positive" if upward else "negative", missing="drop")

    def action(score, segment):
        if score is None:
            return None
        cut = {"own": 0.2, " Own": 0.2, "RENT": 0.8, None: 0.5, "new": common}[segment]
        if (score >= cut) == upward:
            return "flag"
        return "review" if (score >= review) == upward else "pass"

    expected = list(map(action, scores, segments))
    assert policy.decide(box(scores), box(segments)).tolist() == expected
    assert policy.flag(box(scores), box(segments)).tolist() == [a and a == "flag" for a in expected]


@pytest.mark.parametrize("precision", ["float16", "float32", "float64"])
def test_actions_add_up_to_the_points_cells(precision):
    scores = S.astype(precision)
    narrow = sample(Y, scores)
    for cuts in [(0.7, 0.1), (0.3, 0.3), (0.9, 0.7)]:
        point = narrow.at(*cuts)
        for given in (scores, scores.astype(float)):
            actions = policy_for(narrow, *cuts).decide(given).tolist()
            counts = [actions.count(name) for name in ("flag", "review", "pass")]
            assert counts == [point.flagged, point.reviewed, point.approved]


def test_it_is_a_value():
    policy = policy_for(sample(), 0.5, 0.2, {"Own": 0.3}, action_names=("stop", "go"))
    assert {policy, cl.Policy(0.5, 0.2, {" own": 0.3}), copy.deepcopy(policy)} == {policy}
    others = [cl.Policy(0.5), cl.Policy(0.5, 0.2), cl.Policy(0.5, higher_is="negative"), 0.5]
    assert len({policy, *others}) == 5
    with pytest.raises(AttributeError):
        policy.threshold = 0.1
    with pytest.raises(AttributeError):
        del policy.threshold
    with pytest.raises(TypeError, match="cannot be changed"):
        policy.thresholds["rent"] = 0.1
    assert len(pickle.dumps(policy)) < 2_000


def test_classes_are_matched_by_name():
    policy = cl.Policy(0.5, thresholds={"Dog": 0.2}, classes=["cat", "dog"])
    assert policy.flag([[0.4, 0.4]]).tolist() == [[False, True]]
    assert policy.flag(pd.DataFrame({"dog": [0.1], "cat": [0.6]})).tolist() == [[True, False]]
    assert policy.decide([[np.nan, 0.1]]).tolist() == [[None, "pass"]]
    assert policy.for_class("dog").to_sql("p", "mysql") == "p >= 0.2"
    named = cl.Policy(0.5, thresholds={"cat": 0.7, "dog": 0.2})
    assert named.flag(pd.DataFrame({"dog": [0.4], "cat": [0.4]})).tolist() == [[True, False]]


def test_an_unknown_grade_gets_no_action():
    policy = policy_for(sample(Y, RATINGS), "B", "A")
    assert policy.decide(["AAA", "a", "C", "D", None]).tolist() == [
        *("pass", "review", "flag", None, None)
    ]
    with pytest.raises(ValueError, match="unknown grade"):
        policy.flag(["D"])


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        (
            cl.Policy(519, 560, higher_is="negative", column="points"),
            "Flag when points is below 519; else review when it is below 560; otherwise pass.",
        ),
        (
            cl.Policy("B", thresholds={"rent": "A"}, grades=GRADES),
            "Flag when the grade is B or above (A for rent); otherwise pass.",
        ),
        (
            cl.Policy(0.5, thresholds={"a": 0.1, "b": 0.2}, classes=["a", "b"]),
            "Flag each class when the score is at or above its threshold (0.1 for a, 0.2 for b); "
            "otherwise pass.",
        ),
    ],
)
def test_it_states_itself(policy, words):
    assert str(policy) == words


SEGMENTS = RNG.choice(["größe", 'a"\n', "c"], 400)
PAIR = np.column_stack([S, 1 - S])
POLICIES = {
    "band": (policy_for(sample(), 0.7, 0.1, action_names=("no", "yes", "ask")), S),
    "segments": (policy_for(sample(), 0.7, None, {"Größe": 0.9, 'a"\n': 0, 1: 2}), S, SEGMENTS),
    "float32": (policy_for(sample(Y, S.astype("f4"), higher_is="negative"), 0.7), S),
    "grades": (policy_for(sample(Y, RATINGS), 3.5, 0.5), RATINGS),
    "column": (policy_for(sample(Y, PAIR, classes=[1, 0]), 0.7), PAIR),
    "logit": (policy_for(sample(Y, LOGITS[:, 0], logits=True), 0.7), LOGITS[:, 0]),
    "softmax": (policy_for(sample(Y, LOGITS[:, :2], logits=True), 0.7), LOGITS[:, :2]),
    "negated": (cl.Policy(0.2, negate=True), LOGITS[:, 0]),
    "classes": (policy_for_classes(by_class(logits=True), {0: 0.2, 2: 0.4}), LOGITS),
    "margins": (policy_for_classes(by_class(), {0: -1, 1: 0, 2: 1}), LOGITS),
}


@pytest.mark.parametrize("name", POLICIES)
def test_a_file_a_pickle_and_pasted_code_decide_alike(name, tmp_path):
    (policy, *rows), pasted = POLICIES[name], {}
    policy.save(tmp_path / "p.json")
    kept = [cl.Policy.load(tmp_path / "p.json"), pickle.loads(pickle.dumps(policy))]
    exec(policy.to_python(), pasted)
    for again in (*kept, pasted["policy"], eval(f"cl.{policy!r}")):
        assert (again, str(again)) == (policy, str(policy))
        assert again.decide(*rows).tolist() == policy.decide(*rows).tolist()
    if not policy.classes:
        assert [again.to_sql_case() for again in kept] == [policy.to_sql_case()] * 2


def test_format_1_still_loads_and_format_2_is_what_is_written(tmp_path):
    money = {"payoff": {"fn": -5, "tn": 1}, "data": LOANS}
    chosen = sample("y", "pd", **money).with_base_rate(0.1)
    policy = policy_for(chosen, 0.7, 0.4, action_names=("decline", "approve", "refer"), goal=GOAL)
    loaded = cl.Policy.load(FORMAT_1)
    assert (loaded, loaded.payoff, loaded.base_rate) == (policy, {"fn": -5, "tn": 1}, 0.1)
    assert loaded.figures["profit"] == pytest.approx(chosen.at(0.7, 0.4).profit, rel=0.005)
    assert (loaded.goal, cl.Policy.load(FORMAT_2).goal) == (None, GOAL)
    policy.save(tmp_path / "p.json")
    written, kept = (json.loads(path.read_text()) for path in (tmp_path / "p.json", FORMAT_2))
    assert written == kept | {"date": written["date"], "cutline_version": cl.__version__}


def test_figures_tell_of_no_single_row():
    money = {"data": LOANS, "amount": "amount", "payoff_per_amount": {"fn": -1}}
    assert not {"profit", "fn_amount"} & set(policy_for(sample("y", "pd", **money), 0.5).figures)
    alone = policy_for(sample(Y, np.arange(400), payoff={"tp": 1}), 399)
    assert set(alone.figures) == {"rows", "flag_rate", "approval_rate", "auc"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 3', "newer cutline"),
        ('"format": 1', '"format": "1"', "damaged"),
        ("cutline policy", "recipe", "not a policy file"),
        ('"date"', '"date', "damaged"),
        ('"threshold": 0.7', '"threshold": NaN', "NaN is not JSON"),
        ('"threshold": 0.7', '"threshold": null', "threshold must be one number"),
        ('"threshold": 0.7', '"threshold": 0.1', "review_threshold is 0.4"),
        ('"threshold": 0.7', '"threshold": 0.7, "threshold": 0.8', "appears twice"),
        ('"threshold": 0.7', '"threshold": 0.7, "cap": 0.8', "unknown entry 'cap'"),
        ('"higher_is": "positive",', "", "lacks 'higher_is'"),
        ('"thresholds": []', '"thresholds": [1]', "damaged"),
        ('"0.6999999"', '"0.5"', "does not spell"),
        ('"0.6999999"', '"0.7 OR TRUE"', "does not spell"),
    ],
)
def test_a_damaged_newer_or_foreign_file_is_refused_and_left(old, new, message, tmp_path):
    path, text = tmp_path / "cutoff.json", FORMAT_1.read_text().replace(old, new)
    path.write_text(text)
    for attempt in (cl.Policy.load, cl.Policy(0.5).save):
        with pytest.raises(ValueError, match=message) as refusal:
            attempt(path)
        assert "cutoff.json" in str(refusal.value)
    assert path.read_text() == text


def test_saving_is_all_or_nothing(tmp_path, monkeypatch):
    path = tmp_path / "p.json"
    path.write_text(FORMAT_1.read_text().replace('"date": "2', '"date": "1'))
    before = path.read_text()
    cl.Policy.load(path).save(path)

    def full_disk(_):
        raise OSError("No space left")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        with pytest.raises(OSError, match="No space"):
            cl.Policy(0.1).save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (before, [path])
    cl.Policy(0.1).save(path)
    assert cl.Policy.load(path) == cl.Policy(0.1)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (sample(Y, S, higher_is="negative"), "higher_is='positive'"),
        (sample("y", "other", data=LOANS), "the score 'pd'"),
        (sample(Y, 300 + 500 * S), "run from 300 to 800"),
        (sample(Y, RATINGS), "the grades"),
        (sample(Y, S, logits=True), "logits"),
        (sample(Y, S, pos_label=False), "the other label"),
    ],
)
def test_a_policy_for_another_direction_or_score_does_not_fit(other, message):
    policy = cl.Policy.load(FORMAT_1)
    check_fits(policy, sample(Y[:50], S[:50] / 2), "cutoff.json")
    with pytest.raises(ValueError, match=f"cutoff.json is a policy for .*{message}"):
        check_fits(policy, other, "cutoff.json")


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: cl.Policy(np.nan), "threshold is NaN"),
        (lambda: cl.Policy(0.2, 0.5), "at or below"),
        (lambda: cl.Policy(0.2, higher_is="good"), "higher_is"),
        (lambda: cl.Policy(0.2, thresholds=[0.1]), "dict by segment"),
        (lambda: cl.Policy(0.2, thresholds={"a": 0.1, " A": 0.3}), "one name"),
        (lambda: cl.Policy(0.2, thresholds={"c": 0.1}, classes=["a", "b"]), "not among classes"),
        (lambda: cl.Policy(0.2, 0.1, action_names=("no", "yes", "no")), "three different"),
        (lambda: cl.Policy(0.2, action_names="no"), "action_names"),
        (lambda: cl.Policy(0.2, thresholds={"a": 0.1}).flag([0.1]), "Pass segments="),
        (lambda: cl.Policy(0.2, thresholds={"a": 0.1}).flag([0.1], ["a", "b"]), "lengths"),
        (lambda: cl.Policy(0.2).flag([0.1, None]), "missing value"),
        (lambda: cl.Policy(0.2, classes=["a", "b"]).to_sql("p"), "for_class"),
        (lambda: check_fits(cl.Policy(519), sample(), "policy"), "scores near 519"),
        (lambda: check_fits(0.5, sample(), "policy"), "must be a cl.Policy"),
    ],
)
def test_slips_are_named(slip, message):
    with pytest.raises((ValueError, TypeError), match=message):
        slip()


def test_a_point_is_strict_json_and_says_when_it_is_hypothetical():
    ev = cl.Evaluation(Y, S)
    assert json.loads(json.dumps(ev.at(2, 0.5).to_dict(), allow_nan=False))["precision"] is None
    assert "hypothetical" not in repr(ev.at(0.5))
    assert "hypothetical base rate of 2%" in repr(ev.at_base_rate(0.02).at(0.5))


def test_the_band_has_a_name_of_its_own_when_flagging_is_called_review():
    policy = cl.Policy(0.5, 0.2, action_names=("review", "pass"))
    assert policy.decide([0.6, 0.3]).tolist() == ["review", "refer"]
