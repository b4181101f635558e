"""Pointer, keys, touch and typing, and what the page shows while Python has yet to answer."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.browser.samples import (
    NOT_A_STOP,
    PAYOFF,
    assert_counts,
    close_to,
    probabilities,
    simulated,
)
from tests.pages import button

y, s = simulated()


@pytest.mark.parametrize(
    "view", ["roc", "pr", "cap", "lift", "ks", "strategy", "profit", "reliability"]
)
def test_pressing_anywhere_in_a_plot_moves_the_threshold(connect, view):
    labels, p = probabilities()
    bridge = connect(cl.Workbench(labels, p, payoff=PAYOFF, view=view))
    plot, seen = bridge.root.locator("[data-plot]").first, set()
    box = plot.bounding_box()
    for across in (0.35, 0.6, 0.85):
        plot.click(position={"x": across * box["width"], "y": 0.45 * box["height"]})
        seen.add(pages.threshold(bridge.root))
        assert_counts(bridge.root, labels, p)
    bridge.settle()
    assert len(seen) == 3
    assert bridge.widget.threshold == pages.threshold(bridge.root)


def test_dragging_past_the_ends_flags_everyone_or_no_one(export):
    root = export(cl.ROCExplorer(y, np.append(s[1:], 9999), threshold=1))
    for dx, empty in ((600, ("tp", "fp")), (-1150, ("fn", "tn"))):
        pages.drag(root, dx, steps=3)
        assert [pages.cells(root)[cell] for cell in empty] == [0, 0]


def test_taking_hold_of_the_handle_does_not_move_it(connect):
    bridge = connect(cl.ROCExplorer(y, s, threshold=NOT_A_STOP))
    pages.handle(bridge.root).click()
    bridge.settle()
    assert pages.threshold(bridge.root) == bridge.widget.threshold == NOT_A_STOP


def test_a_threshold_from_python_is_ignored_while_the_pointer_is_down(page, connect):
    bridge = connect(cl.ROCExplorer(y, s, threshold=0))
    pages.handle(bridge.root).hover()
    box = pages.handle(bridge.root).bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"])
    bridge.settle()
    held = pages.threshold(bridge.root)
    bridge.widget.threshold = -2
    bridge.settle()
    assert pages.threshold(bridge.root) == held > 0
    page.mouse.up()
    bridge.settle()
    assert pages.threshold(bridge.root) == bridge.widget.threshold == held


def test_the_keyboard_reaches_and_moves_the_handle(page, export):
    labels, scores = [0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]
    root = export(cl.ROCExplorer(labels, scores, threshold=3), min_group=1)
    handle = pages.handle(root)
    for _ in range(40):
        page.keyboard.press("Tab")
        if handle.evaluate("(handle) => handle.matches(':focus-visible')"):
            break
    expect(handle).to_be_focused()
    for key, flagged in [
        ("Home", 6),
        ("ArrowLeft", 6),
        ("ArrowRight", 5),
        ("ArrowUp", 4),
        ("End", 0),
        ("ArrowRight", 0),
        ("ArrowDown", 1),
        ("Shift+ArrowLeft", 2),
    ]:
        page.keyboard.press(key)
        cells = assert_counts(root, labels, scores)
        assert cells["tp"] + cells["fp"] == flagged, key
    sentence = root.locator("[data-sentence]").text_content()
    expect(handle).to_have_attribute("aria-valuetext", sentence)
    expect(handle).to_have_role("slider")


def test_a_finger_drags_the_handle_without_scrolling(page, export):
    page.set_viewport_size({"width": 360, "height": 640})
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    root = export(cl.ROCExplorer(y, s, threshold=0))
    pages.handle(root).scroll_into_view_if_needed()
    box, scrolled = pages.handle(root).bounding_box(), page.evaluate("scrollY")
    assert min(box["width"], box["height"]) >= 24
    x, top = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    seen = []
    for step in range(5):
        finger = {"x": x + 22 * step, "y": top + 3 * step}
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        pages.drawn(page)
        seen.append(pages.threshold(root))
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert seen == sorted(set(seen))
    assert page.evaluate("scrollY") == scrolled
    assert_counts(root, y, s)


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("Threshold value", ["", "abc", "0,31", "31%", "NaN", "1e999"]),
        ("Base rate in percent", ["0", "100", "-3"]),
    ],
)
def test_bad_typing_is_refused_and_changes_nothing(connect, label, texts):
    bridge = connect(cl.ROCExplorer(y, s, threshold=1))
    for text in texts:
        pages.type_into(bridge.root, label, text)
        expect(bridge.root.get_by_role("alert")).to_be_visible()
        bridge.settle()
        assert (bridge.widget.threshold, bridge.widget.base_rate) == (1, None)
        bridge.page.keyboard.press("Escape")
        expect(bridge.root.get_by_role("alert")).to_have_count(0)


def test_reversed_scores_offer_a_flip(connect):
    bridge = connect(cl.ROCExplorer(y, -s))
    auc = pages.values(bridge.root, "figure")["auc"]
    bridge.root.get_by_role("note").get_by_role("button").click()
    bridge.settle()
    assert bridge.widget.higher_is == "negative"
    assert pages.values(bridge.root, "figure")["auc"] == close_to(1 - auc)
    expect(bridge.root.get_by_role("note")).to_have_count(0)
    assert_counts(bridge.root, y, -s, higher_is="negative")


def test_panels_reveal_one_part_at_a_time(connect):
    parts = {
        "tabs": '[aria-label="View"]',
        "figures": '[data-figure="auc"]',
        "rule": '[data-best="ks"]',
        "plot": '[data-plot="ROC curve"]',
        "matrix": '[data-cell="tp"]',
        "metrics": '[data-metric="recall"]',
        "distributions": '[data-plot="Score distributions"]',
        "controls": '[aria-label="Base rate"]',
        "details": '[aria-label="Segments"]',
    }
    bridge = connect(cl.ROCExplorer(y, s, segments=np.arange(len(y)) % 2, panels=[]))
    for panels in ([], *([name] for name in parts), ["plot", "distributions"], list(parts)):
        bridge.widget.panels = panels
        bridge.settle()
        assert [name for name in parts if bridge.root.locator(parts[name]).is_visible()] == panels
        assert pages.handle(bridge.root).count() == bool({"plot", "distributions"} & {*panels})


def test_figures_wait_for_python_after_a_base_rate_change(connect):
    bridge = connect(cl.ROCExplorer(y, s, view="pr"))
    pages.type_into(bridge.root, "Base rate in percent", 1)
    assert_counts(bridge.root, y, s, base_rate=0.01)
    assert pages.values(bridge.root, "figure")["average_precision"] is None
    bridge.settle()
    assert pages.values(bridge.root, "figure")["average_precision"] == close_to(
        cl.Evaluation(y, s).at_base_rate(0.01).average_precision
    )


@pytest.mark.parametrize("slider", ["Separation", "Sample size", "Overconfidence", "Bins"])
def test_a_slider_that_python_has_not_answered_is_visibly_pending(connect, slider):
    bridge = connect(cl.CalibrationWidget.simulated(n=2000))
    plot = bridge.root.locator("[data-plot] svg").first
    before = plot.inner_html()
    bridge.root.get_by_role("slider", name=slider).press("ArrowRight")
    expect(bridge.root.locator("[data-pending]")).to_be_visible()
    bridge.settle()
    expect(bridge.root.locator("[data-pending]")).to_have_count(0)
    assert plot.inner_html() != before


def test_stop_abandons_a_fit(connect):
    bridge = connect(cl.CalibrationWidget(*probabilities()))
    pages.tab(bridge.root, "Isotonic").click()
    expect(bridge.root.locator('[data-row="after"] [data-value]')).to_have_count(0)
    bridge.step()
    bridge.step()
    button(bridge.root, "Stop").click()
    bridge.settle()
    assert bridge.widget.method == "raw"
    expect(bridge.root.get_by_role("progressbar")).to_have_count(0)


def test_a_removed_view_stops_listening(page, connect):
    connect(cl.Workbench(*probabilities()))
    assert page.evaluate("host.listeners()") > 0
    page.evaluate("host.remove()")
    page.wait_for_function("host.listeners() === 0")
    expect(page.locator(".cutline")).to_have_count(0)


def test_a_goal_speaks_only_for_what_is_in_its_boxes(connect):
    bridge = connect(cl.ROCExplorer(*cl.simulate(20_000)))
    root, goal = bridge.root, bridge.root.locator('[data-panel="goal"]')
    pages.button(root, "Goal").click()
    root.get_by_label("Metric to limit").select_option("flagged")
    pages.type_into(root, "Limit", "1,000")
    bridge.settle()
    assert 990 < bridge.widget.point.flagged <= 1_000
    expect(goal).to_contain_text("Met")
    root.get_by_label("Kind of limit").select_option("least")
    expect(goal).not_to_contain_text("Met,")
    before = bridge.widget.threshold
    pages.type_into(root, "Limit", "5 k")
    pages.button(root, "Find").click()
    bridge.settle()
    assert bridge.widget.threshold == before


def test_payoffs_start_from_amounts_and_a_wrong_sign_is_pointed_out(connect):
    loans = cl.datasets.german_credit()
    bridge = connect(cl.KSCutoffPicker("bad", "pd_gbm", data=loans, amount="amount"))
    pages.button(bridge.root, "Payoffs").click()
    pages.type_into(bridge.root, "Bad approved, per unit of amount", 0.5)
    bridge.settle()
    approved = loans["pd_gbm"] < bridge.widget.threshold
    expected = 0.5 * loans["amount"][approved & (loans["bad"] == 1)].sum()
    assert pages.metric(bridge.root, "profit") == expected
    expect(bridge.root).to_contain_text("Write costs as negative numbers")
