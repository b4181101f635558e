"""With `groups=`, the page's intervals are Python's, under any policy, live and in a file."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.widgets.test_groups import visits

ROWS = visits(groups=300)
RATES = ["precision", "recall", "approval_rate", "bad_rate"]
SHOWN = {"data": ROWS, "intervals": True, "metrics": RATES}


def interval(root, name):
    ends = root.locator(f'[data-metric="{name}"] [data-interval]').get_attribute("data-interval")
    return [float(end) for end in ends.split()]


def bootstrapped(cutoffs, review):
    """The width of each rate's interval, by a weighted bootstrap of patients."""
    cut, y = ROWS.site.map(dict(cutoffs)).fillna(0.45).to_numpy(), ROWS.y.to_numpy()
    flagged, passed = ROWS.p.values >= cut, ROWS.p.values < np.minimum(cut, review)
    times = np.random.default_rng(0).multinomial(300, np.full(300, 1 / 300), 1_000)
    draws = ROWS.w.values * times[:, ROWS.who.factorize()[0]]
    shares = (y, flagged), (flagged, y), (passed, y | ~y), (y, passed)
    return [3.92 * np.std(draws @ (hits & among) / (draws @ among)) for hits, among in shares]


@pytest.mark.parametrize("base_rate", [None, 0.1])
def test_intervals_follow_a_drag(connect, base_rate):
    bridge = connect(cl.ROCExplorer("y", "p", 0.3, groups="who", base_rate=base_rate, **SHOWN))
    pages.drag(bridge.root, 40)
    ev = cl.Evaluation("y", "p", data=ROWS, groups="who").at_base_rate(base_rate)
    table = ev.rate_intervals(pages.threshold(bridge.root))
    for name, low, high in zip(table["metric"], table["low"], table["high"], strict=True):
        if name in RATES:
            assert interval(bridge.root, name) == pytest.approx([low, high])
    expect(bridge.root.locator("[data-notes]")).to_contain_text("2,400 rows in 300 groups")


def test_with_weights_a_band_and_cutoffs_by_segment_live_and_in_a_file(connect, export):
    w = cl.Workbench(
        *("y", {"new": "p", "old": "q"}, 0.45),
        **{"groups": "who", "sample_weight": "w", "segments": "site", "holdout": visits(1)},
        **{"review_threshold": 0.3, "thresholds": {"east": 0.5}, "current": 0.4, **SHOWN},
    )
    bridge = connect(w)
    w.thresholds = {"east": 0.15, "west": 0.7}
    bridge.settle()
    live = [interval(bridge.root, name) for name in RATES]
    assert np.ptp(live, axis=1) == pytest.approx(bootstrapped(w.thresholds, 0.3), rel=0.15)
    root = export(w)
    kept = [interval(root, name) for name in RATES]
    assert np.ptp(kept, axis=1) == pytest.approx(np.ptp(live, axis=1), rel=0.1)
    expect(root).to_contain_text("Rows of one group are not counted as separate cases")


def test_without_groups_an_interval_says_that_rows_are_separate(connect):
    root = connect(cl.ROCExplorer("y", "p", 0.3, **SHOWN)).root
    about = root.locator('[data-metric="recall"] [data-interval]').get_attribute("title")
    assert "Each row counts as a separate case" in about
