"""A diagnostic test's table in the page, and the user's own words for its metrics."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages

STUDY = ["sensitivity", "specificity", "ppv"]
Y, S = cl.simulate(1000, 0.3)
EV = cl.Evaluation(Y, S)
_CELLS = """(cells) => cells.map(({ dataset }) =>
  [dataset.value, ...dataset.interval.split(" ")].map(Number))"""


def shown(root):
    return np.array(
        root.locator('[data-table="Test accuracy"] td[data-value]').evaluate_all(_CELLS)
    )


def like(table, **tolerance):
    return pytest.approx(np.transpose([table[c] for c in ("value", "low", "high")]), **tolerance)


def test_the_table_shows_only_when_asked_for():
    assert "Test accuracy" not in cl.ROCExplorer(Y, S, metrics=["recall", "ppv"]).tables()


def test_the_users_words_are_kept(connect):
    bridge = connect(cl.ROCExplorer(Y, S, metrics=STUDY, segments=np.arange(1000) % 2))
    names = ["Sensitivity", "Specificity", "Positive predictive value"]
    expect(bridge.root.locator(".cl-metric-name")).to_have_text(names)
    assert "Recall" not in bridge.root.inner_text()
    assert bridge.widget.plot("roc").axes[0].get_ylabel() == "Sensitivity"
    assert bridge.widget.tables()["Segments"].columns[-3:] == STUDY


def test_it_follows_a_drag_and_allows_for_the_goal(connect):
    goal = {"metric": "sensitivity", "at_least": {"specificity": 0.95}}
    bridge = connect(cl.ROCExplorer(Y, S, metrics=STUDY, intervals=True))
    root, w = bridge.root, bridge.widget
    w.goal = goal
    w.threshold = EV.report(specificity=0.95).threshold
    bridge.settle()
    assert shown(root) == like(EV.report(specificity=0.95))
    assert shown(root) == like(w.tables()["Test accuracy"])
    expect(root.locator("[data-accuracy-note]")).to_contain_text("having been chosen")
    tile = root.locator('[data-metric="recall"] [data-interval]').get_attribute("data-interval")
    assert list(map(float, tile.split())) == shown(root)[0, 1:].tolist()

    threshold = pages.drag(root, 40)[-1]
    assert shown(root) == like(EV.report(threshold))
    expect(root.locator("[data-accuracy-note]")).to_contain_text("set beforehand")
    w.base_rate = 0.02
    bridge.settle()
    assert shown(root) == like(EV.at_base_rate(0.02).report(w.threshold))


@pytest.mark.parametrize("extra", ["none", "sample_weight", "groups", "missing"])
def test_a_whole_policy_live_and_in_a_file(connect, export, extra):
    rng, side = np.random.default_rng(0), np.where(np.arange(1000) % 2, "odd", "even")
    values = {"sample_weight": rng.uniform(1, 3, 1000), "groups": np.argsort(np.argsort(S)) // 4}
    options = {extra: values.get(extra, "keep_unlabelled")} if extra != "none" else {}
    y = np.where(rng.random(1000) < 0.3, np.nan, Y) if extra == "missing" else Y
    cuts = {"review_threshold": 0.2, "thresholds": {"odd": 0.7}}
    w = cl.ROCExplorer(y, S, 0.5, metrics=STUDY, segments=side, **cuts, **options)
    expected = cl.Evaluation(y, S, **options).report(w.policy, segments=side)
    for opened, rel in ((lambda: connect(w).root, 1e-6), (lambda: export(w), 0.03)):
        root = opened()
        pages.tab(root, "Test accuracy").click()
        assert shown(root) == like(expected, rel=rel)


def test_a_file_marks_the_intervals_of_a_chosen_cutoff_as_estimates(export):
    goal = {"metric": "specificity", "at_least": {"sensitivity": 0.9}}
    root = export(cl.ROCExplorer(Y, S, metrics=STUDY, goal=goal))
    expect(root.locator('[data-row="specificity"] .cl-range')).to_contain_text("≈")
    assert shown(root)[:4] == pytest.approx(like(EV.report(sensitivity=0.9)).expected[:4], abs=0.05)
