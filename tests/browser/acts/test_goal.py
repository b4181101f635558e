"""A goal in the page: set by a search, in view during a drag, and told to Python."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.core.policy.test_retraining import COST, GOAL, PETS, book, pets
from tests.pages import button

ROWS = book(0)


def explorer(**options):
    return cl.ROCExplorer("y", "s", data=ROWS, **options)


def standing(root, metric="precision"):
    chip = root.locator(f'[data-limit="{metric}"]')
    return chip.get_attribute("data-standing"), float(chip.locator("b").get_attribute("data-value"))


def test_limits_follow_a_drag_while_python_is_silent_and_nothing_moves(connect):
    goal = {"metric": "tpr", "at_least": {"ppv": 0.5}, "at_most": {COST: 0.7}}
    root = connect(explorer(goal=goal)).root
    line = root.locator("[data-goal]")
    expect(line).to_contain_text("Goal: most recall with precision at least 50.0%")
    place, seen = button(root, "Drop goal").bounding_box(), set()
    for by in (0, -90, 330):
        cut = pages.drag(root, by, steps=2)[-1] if by else float(pages.threshold(root))
        flagged, y = ROWS["s"] >= cut, ROWS["y"]
        precision, cost = y[flagged].mean(), np.mean(5 * (y & ~flagged) + (~y & flagged))
        for name, value, is_met in (
            ("precision", precision, precision >= 0.5),
            ("Cost", cost, cost <= 0.7),
        ):
            assert standing(root, name) == ("met" if is_met else "broken", pytest.approx(value))
            seen.add((name, bool(is_met)))
        assert button(root, "Drop goal").bounding_box() == place
    assert len(seen) == 4


def test_find_sets_the_goal_which_a_drag_keeps_and_undo_takes_back(connect):
    bridge = connect(w := explorer(metrics=["precision", COST]))
    root, opened = bridge.root, w.threshold
    expect(root.locator("[data-goal]")).to_have_count(0)
    button(root, "Goal").click()
    root.get_by_label("Metric to make best").select_option("precision")
    root.get_by_label("Metric to limit").select_option("Cost")
    root.get_by_label("Kind of limit").select_option("most")
    root.get_by_label("Limit", exact=True).fill("0.55")
    root.get_by_label("Limit", exact=True).press("Enter")
    bridge.settle()
    assert w.goal == {"metric": "precision", "at_most": {"Cost": 0.55}}
    assert w.point == w.evaluation.best(**w.policy.goal)
    pages.drag(root, 200, steps=2)
    bridge.settle()
    assert (standing(root, "Cost")[0], w.policy.check(w.evaluation).verdict) == ("broken",) * 2
    for _ in range(2):
        button(root, "Undo").click()
    bridge.settle()
    assert (w.goal, w.threshold) == (None, opened)


def test_a_best_button_is_a_goal_until_the_cutoff_is_moved_by_hand(connect):
    bridge = connect(w := explorer(goal=GOAL))
    root = bridge.root
    button(root, "Drop goal").click()
    bridge.settle()
    assert w.goal is None
    root.locator('[data-best="f1"]').click()
    bridge.settle()
    assert w.policy.goal == {"metric": "f1"}
    pages.drag(root, 50, steps=2)
    bridge.settle()
    assert w.policy.goal is None
    button(root, "Undo").click()
    bridge.settle()
    assert (w.goal, w.point) == ({"metric": "f1"}, w.evaluation.best("f1"))


def test_a_goal_from_the_page_is_sought_alike_by_refit(connect):
    w = explorer(segments="region", thresholds={"north": 2}, segment="south", goal=GOAL, step=0.05)
    w.threshold = 1.2
    bridge = connect(w)
    button(bridge.root, "Goal").click()
    bridge.root.get_by_label("Hold on new data").check()
    bridge.settle()
    assert w.goal == GOAL | {"confidence": 0.95, "step": 0.05, "segment": "south"}
    assert w.policy.refit(w.evaluation) == w.policy


def test_the_goal_is_for_the_classes_that_it_set(connect):
    goal = {"metric": "recall", "at_least": {"precision": 0.7}}
    bridge = connect(w := cl.ROCExplorer(*pets(0), classes=PETS, goal=goal))
    root, opened = bridge.root, w.thresholds
    root.locator('[data-best="f1"]').click()
    bridge.settle()
    assert w.goal == goal | {"classes": ["dog", "emu"]}
    expect(root.locator("[data-goal]")).to_have_count(0)
    root.locator('[data-best="classes"]').click()
    bridge.settle()
    assert w.goal == {"metric": "f1"}
    assert all(w.thresholds[name] != opened[name] for name in PETS)


def test_a_file_shows_the_goal_and_not_the_authors_folder(export, tmp_path):
    explorer(goal=GOAL, remember=tmp_path / "cutoff.json")
    root = export(explorer(remember=tmp_path / "cutoff.json"))
    assert standing(root)[0] == "met"
    expect(root.locator("[data-remembered]")).to_have_count(0)


def test_a_widget_says_where_it_opened_from(connect, tmp_path):
    policy = explorer(threshold=1.5, remember=tmp_path / "<b>.json").policy
    root = connect(explorer(remember=tmp_path / "<b>.json")).root
    expect(root.locator("[data-remembered]")).to_contain_text("<b>.json, saved")
    root = connect(cl.ROCExplorer(ROWS["y"], ROWS["s"] + 1.5, policy=policy)).root
    then, now = np.mean(ROWS["s"] >= 1.5), np.mean(ROWS["s"] >= 0)
    expect(root.locator("[data-then]")).to_contain_text(f"flag rate {then:.1%} → {now:.1%}")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "the KS cutoff"),
        ({"payoff": {"tn": 1, "fn": -5}}, "the most profitable cutoff"),
        ({"goal": {"metric": "accuracy"}}, "its goal: the most accuracy"),
    ],
)
def test_the_page_says_why_it_opened_there_until_the_handle_moves(connect, options, reason):
    bridge = connect(cl.ROCExplorer(*cl.simulate(2_000, 0.3), **options))
    why = bridge.root.locator("[data-opened]")
    expect(why).to_contain_text(f"Opened at {reason}")
    height = bridge.root.bounding_box()["height"]
    pages.handle(bridge.root).press("ArrowRight")
    expect(why).to_be_hidden()
    assert bridge.root.bounding_box()["height"] == height


def test_a_threshold_that_was_given_needs_no_reason(connect):
    ev = cl.Evaluation(*cl.simulate(2_000, 0.3))
    root = connect(cl.ROCExplorer(ev, threshold=ev.ks_threshold)).root
    expect(root.locator("[data-notes]")).to_be_visible()
    expect(root.locator("[data-opened]")).to_have_count(0)
