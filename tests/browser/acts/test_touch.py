"""A finger that scrolls changes nothing, and one that drags or taps does."""

import math

import pytest

import cutline as cl
from tests import pages
from tests.browser.samples import simulated


class Phone:
    def __init__(self, page):
        self.page, self.device = page, page.context.new_cdp_session(page)
        page.set_viewport_size({"width": 360, "height": 640})
        self.device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def spot(self, target, across=0.5, down=0.5):
        """Scrolls to a place on the target, and returns it."""
        self.page.evaluate("document.body.style.padding = '4000px 0'")
        target.evaluate("(target) => target.scrollIntoView({ block: 'center' })")
        pages.drawn(self.page)
        box = target.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def send(self, kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def stroke(self, start, path):
        """Returns how far the page scrolled."""
        before = self.page.evaluate("scrollY")
        self.send("touchStart", start)
        for across, down in path:
            self.send("touchMove", (start[0] + across, start[1] + down))
            pages.drawn(self.page)
        self.page.wait_for_timeout(150)  # a finger at rest throws no page
        self.send("touchEnd")
        pages.drawn(self.page)
        return self.page.evaluate("scrollY") - before


@pytest.fixture
def phone(page):
    return Phone(page)


def line(across, down):
    return [(across * step / 6, down * step / 6) for step in range(1, 7)]


def arc(radius, degrees):
    """A thumb that sets off this far from level, and ends going straight up."""
    first = math.radians(degrees)
    angles = [first + (math.pi / 2 - first) * step / 12 for step in range(1, 13)]
    return [
        (radius * (math.sin(a) - math.sin(first)), radius * (math.cos(a) - math.cos(first)))
        for a in angles
    ]


def test_a_vertical_drag_that_starts_on_the_handle_moves_it(phone, export):
    root = export(cl.ROCExplorer(*simulated(), threshold=2))
    assert phone.stroke(phone.spot(pages.handle(root)), line(0, -60)) == 0
    assert pages.threshold(root) == 2  # that one moves only sideways
    dot = root.locator('[data-plot="ROC curve"] .cl-grip')
    assert phone.stroke(phone.spot(dot), line(0, -60)) == 0
    assert pages.threshold(root) < 1.8


@pytest.mark.parametrize(("radius", "degrees"), [(150, 30), (200, 15), (60, 0), (160, 0)])
def test_a_thumbs_arc_leaves_the_threshold(phone, export, radius, degrees):
    root = export(cl.ROCExplorer(*simulated(), threshold=1))
    phone.stroke(phone.spot(root.locator("[data-plot]").first, 0.4, 0.7), arc(radius, degrees))
    assert pages.threshold(root) == 1


def test_a_level_swipe_anywhere_on_a_plot_drags(phone, export):
    root = export(cl.ROCExplorer(*simulated(), threshold=1))
    phone.stroke(phone.spot(root.locator("[data-plot]").first, 0.6, 0.5), line(90, 6))
    assert pages.threshold(root) < 1


def test_a_touch_that_stops_a_flick_is_no_tap(phone, page, export):
    root = export(cl.ROCExplorer(*simulated(), threshold=1))
    plot = root.locator("[data-plot]").first
    x, y = phone.spot(plot, 0.8, 0.6)
    # Held in place, so that it is under the finger however far the page has flown.
    plot.evaluate(
        """(plot) => {
          const { x, y, width, height } = plot.firstChild.getBoundingClientRect();
          plot.firstChild.style.cssText =
            `position: fixed; inset: ${y}px ${x}px; width: ${width}px; height: ${height}px`;
          plot.addEventListener("pointerup", () => (window.touched = true));
        }"""
    )
    now = page.evaluate("Date.now() / 1000")
    for step in range(7):
        kind = "touchStart" if step == 0 else "touchEnd" if step == 6 else "touchMove"
        points = [] if step == 6 else [{"x": x, "y": y - 45 * step}]
        event = {"type": kind, "touchPoints": points, "timestamp": now + step / 100}
        phone.device.send("Input.dispatchTouchEvent", event)
    thrown_from = page.evaluate("scrollY")
    page.wait_for_function(f"scrollY > {thrown_from}")
    phone.send("touchStart", (x, y))
    phone.send("touchEnd")
    page.wait_for_function("window.touched")
    page.wait_for_timeout(400)
    assert pages.threshold(root) == 1
    phone.stroke((x, y), [])
    assert pages.threshold(root) != 1


def test_a_slider_takes_a_tap_or_a_level_drag_but_not_a_scroll(phone, connect):
    w = cl.ROCExplorer.simulated(n=2_000, separation=1.5)
    bridge = connect(w)
    slider = bridge.root.get_by_role("slider", name="Separation")

    def separation_after(across, path):
        scrolled = phone.stroke(phone.spot(slider, across), path)
        bridge.settle()
        return w.simulation["separation"], scrolled > 0

    assert separation_after(0.9, line(3, -90)) == (1.5, True)
    tapped, scrolled = separation_after(0.9, [])
    assert (tapped > 1.5, scrolled) == (True, False)
    dragged, scrolled = separation_after(0.9, line(-70, 4))
    assert (dragged < tapped, scrolled) == (True, False)
