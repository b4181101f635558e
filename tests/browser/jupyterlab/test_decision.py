"""In a real JupyterLab, whatever happens in whatever order, there is one decision."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests import pages, reference
from tests.browser.samples import close_to, simulated
from tests.pages import button

pytestmark = pytest.mark.slow

y, s = simulated()
FRAME = pd.DataFrame({"y": y, "risk": s, "points": (600 - 40 * (s + np.roll(s, 1))).round()})
WAYS = {"risk": "positive", "points": "negative"}
OPEN = """
import pandas as pd
frame = pd.DataFrame({"y": y, "risk": s, "points": (600 - 40 * (s + np.roll(s, 1))).round()})
w = cl.KSCutoffPicker(
    "y", ["risk", "points"], data=frame, higher_is={"points": "negative"},
    payoff={"tn": 1, "fn": -5}, remember=%r,
)
w
"""


def act(random, widget):
    kind = random.choice(
        ["drag", "drag", "type", "base rate", "payoff", "best", "goal", "focus", "band"]
    )
    focus = widget.get_by_role("button", name=re.compile("^Focus on"))
    if kind == "drag":
        pages.drag(widget, int(random.integers(-150, 150)), steps=3)
    elif kind == "type":
        pages.type_threshold(widget, round(pages.threshold(widget) * (1 + random.normal() / 99), 7))
    elif kind == "base rate":
        pages.type_into(widget, "Base rate in percent", int(random.integers(2, 40)))
    elif kind == "payoff":
        button(widget, "Payoffs").click()
        pages.type_into(widget, "Bad approved, payoff per row", -int(random.integers(2, 9)))
        button(widget, "Payoffs").click()
    elif kind == "best":
        widget.locator('[data-best="profit"]').click()
    elif kind == "goal":
        button(widget, "Goal").click()
        pages.type_into(widget, "Limit", int(random.integers(1, 6)))
        button(widget, "Goal").click()
    elif kind == "focus":
        focus.click()
    else:
        button(widget, "Review band").click()


def assert_one_decision(lab, widget):
    def in_page():
        handles = widget.locator("[data-handle]").evaluate_all(
            "(all) => all.map((e) => +e.ariaValueNow)"
        )
        return [*handles, None][:2] if not widget.locator("[data-pending]").count() else "pending"

    # A reply to a search may still be on its way, so agreement must outlast another round trip.
    lab.until(
        lambda: all(in_page() == lab.value("[w.threshold, w.review_threshold]") for _ in range(3)),
        True,
    )
    focus, rate, sql, flags, cuts = lab.value(
        "(w.focus, w.base_rate, w.policy.to_sql(), w.flag(frame[w.focus]).tolist(),"
        " [w.policy.threshold, w.policy.review_threshold])"
    )
    assert cuts == in_page()
    assert FRAME[focus].min() - 200 < cuts[0] < FRAME[focus].max() + 200
    expected = reference.flags(FRAME[focus], cuts[0], WAYS[focus])
    assert (
        flags
        == expected.tolist()
        == duckdb.from_df(FRAME).select(sql).fetchnumpy().popitem()[1].tolist()
    )
    cells = reference.cells(y, FRAME[focus], cuts[0], WAYS[focus], base_rate=rate)
    shown = pages.cells(widget)
    assert (shown["tp"], shown["fp"]) == close_to((cells["tp"], cells["fp"]))
    assert shown == close_to(
        lab.value(f"{{cell: getattr(w.point, cell) for cell in {list(shown)}}}")
    )


@pytest.mark.parametrize("seed", range(2))
def test_page_policy_flags_and_sql_always_end_in_agreement(lab, seed):
    random, path = np.random.default_rng(seed), f"decision{seed}.json"
    widget = lab.show(OPEN % path)
    for round_ in range(4):
        cell = lab.sleep() if round_ % 2 == seed % 2 or round_ == 3 else None
        for _ in range(4):
            act(random, widget)
        if cell:
            lab.wake()
            lab.finish(cell)
        assert_one_decision(lab, widget)
        if round_ == 1:
            lab.reload()
            widget = lab.page.locator(".cutline").first
            assert_one_decision(lab, widget)

    pages.drag(widget, 30)
    assert_one_decision(lab, widget)
    chosen = lab.value("(w.focus, repr(w.policy), w.point.tp, w.point.fp)")
    lab.show(OPEN % path)
    assert lab.value("(w.focus, repr(w.policy), w.point.tp, w.point.fp)") == chosen


def test_a_goal_asked_of_a_busy_kernel_is_answered_for_the_settings_on_screen(lab):
    widget = lab.show("w = cl.KSCutoffPicker(y, s); w")
    cell = lab.sleep()
    for percent in (20, 30):  # the host sends one change, and holds back the rest
        pages.type_into(widget, "Base rate in percent", percent)
    button(widget, "Goal").click()
    pages.type_into(widget, "Limit", 10)
    expect(widget).to_have_attribute("data-kernel", "busy")
    expect(widget.locator('[data-notice="kernel"]')).to_have_count(0)
    lab.wake()
    lab.finish(cell)
    lab.expect('w.point == w.evaluation.best("approval_rate", at_most={"bad_rate": 0.1})', True)
    assert lab.value("w.base_rate") == 0.3
    expect(widget).to_have_attribute("data-kernel", "live")
    expect(widget.locator('[data-panel="goal"]')).to_contain_text(
        "Met, with bad rate of approved 10.0%"
    )


def test_a_widget_shown_by_a_busy_cell_still_gets_every_stop(lab):
    lab.value("1", after='w = cl.KSCutoffPicker("bad", "pd_gbm", data=loans, threshold=0.3)')
    widget = lab.sleep(first="display(w)").locator(".cutline")
    expect(widget).to_have_attribute("data-kernel", "busy")

    def rows_in_a_step():
        before = pages.cells(widget)
        pages.handle(widget).press("Shift+ArrowRight")
        after = pages.cells(widget)
        return before["tp"] + before["fp"] - after["tp"] - after["fp"]

    lab.until(rows_in_a_step, 1)


def test_a_lost_kernel_is_said_at_once_and_for_good(lab):
    widget = lab.show("w = cl.CalibrationWidget(y, 1 / (1 + np.exp(-s))); w")
    expect(widget).to_have_attribute("data-kernel", "live")
    lab.restart()
    pages.drag(widget, 60)
    expect(widget).to_have_attribute("data-kernel", "lost")
    expect(widget.locator('[data-notice="kernel"]')).to_contain_text("Run its cell again")
    expect(pages.tab(widget, "Logistic")).to_have_count(0)
