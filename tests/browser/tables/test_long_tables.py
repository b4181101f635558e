"""A long table during a drag: exact where it is seen, and never stale anywhere."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages


def test_rows_far_out_of_sight_are_pending_until_the_drag_ends(export):
    y, s = cl.simulate(20_000, base_rate=0.3)
    segments = np.arange(len(y)) % 40
    widget = cl.KSCutoffPicker(y, s, segments=segments, metrics=["recall"])
    root = export(widget, min_group=1)
    near, far = (root.locator(f'[data-row="{n}"] [data-rate="recall"]') for n in (0, 39))

    def assert_exact(cell, segment):
        recall = (s[(segments == segment) & (y == 1)] >= pages.threshold(root)).mean()
        assert float(cell.get_attribute("data-value")) == pytest.approx(recall)

    pages.handle(root).hover()
    box, mouse = pages.handle(root).bounding_box(), root.page.mouse
    mouse.down()
    mouse.move(box["x"] + 60, box["y"], steps=3)
    expect(far).to_have_text("…")
    assert far.get_attribute("data-value") is None
    assert_exact(near, 0)
    mouse.up()
    assert_exact(far, 39)


@pytest.mark.parametrize("name", ["Against today", "Segments"])
def test_a_phone_shows_every_figure_of_a_short_table_whole(page, connect, name):
    page.set_viewport_size({"width": 390, "height": 800})
    y, s = cl.simulate(600, base_rate=0.3)
    money = {"payoff": {"tn": 1_234_567, "fn": -2_345_678}, "currency": "NT$"}
    root = connect(cl.KSCutoffPicker(y, s, segments=np.arange(600) % 5, current=0.5, **money)).root
    pages.tab(root, name).click()
    boxes = root.locator(".cl-details").locator(".cl-grid-table, .cl-live > div")
    hidden = "Math.max(e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight)"
    cut = boxes.evaluate_all(f"all => all.map(e => {hidden})")
    assert max(cut) <= 1
