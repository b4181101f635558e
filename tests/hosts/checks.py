"""The data that every host shows, and what a widget must do in each."""

import numpy as np
from playwright.sync_api import expect

import cutline as cl
from tests import pages

KINDS = ("ROCExplorer", "KSCutoffPicker", "CalibrationWidget")
PATIENCE = 90_000

# More distinct scores than stops, and probabilities, so that the calibration widget takes them.
DATA = """\
import numpy as np
import cutline as cl
y, s = cl.simulate(5_000, base_rate=0.2, seed=1)
p = 1 / (1 + np.exp(2.5 - 1.5 * s))
"""
_names = {}
exec(DATA, _names)
y, p = _names["y"], _names["p"]


def build(kind, **options):
    return getattr(cl, kind)(y, p, **options)


def find(scope, kind):
    widget = scope.locator(f'.cutline[aria-label="{kind}"]')
    expect(pages.handle(widget)).to_be_visible(timeout=PATIENCE)
    return widget


def counts_at(threshold):
    flagged, positive = p >= threshold, y == 1
    masks = (flagged & positive, flagged & ~positive, ~flagged & positive, ~flagged & ~positive)
    return {cell: np.count_nonzero(mask) for cell, mask in zip(pages.CELLS, masks, strict=True)}


def check_counts(widget):
    assert pages.cells(widget) == counts_at(pages.threshold(widget))


def check_drag(widget):
    """Drag the handle, which must move one way only, to a threshold with the right counts."""
    start = pages.threshold(widget)
    seen = [start, *pages.drag(widget, 60)]
    assert seen[-1] != start
    assert seen in (sorted(seen), sorted(seen, reverse=True))
    check_counts(widget)


def check_keys(widget):
    """Hosts want these keys for themselves: the handle must get them, and keep the focus."""
    handle = pages.handle(widget)
    handle.focus()
    for key, sign in [("ArrowDown", -1), ("ArrowUp", 1), ("Home", -1), ("PageUp", 1), ("End", 1)]:
        before = handle.get_attribute("aria-valuenow")
        widget.page.keyboard.press(key)
        expect(handle).not_to_have_attribute("aria-valuenow", before, timeout=PATIENCE)
        assert np.sign(pages.threshold(widget) - float(before)) == sign, key
        expect(handle).to_be_focused()
    check_counts(widget)


_CLIPPED_BY = """root => {
    const box = root.getBoundingClientRect();
    const outer = element => element.parentElement ?? element.getRootNode().host;
    for (let e = root; e && e !== document.body; e = outer(e)) {
        const style = getComputedStyle(e), room = e.getBoundingClientRect();
        const wide = box.left < room.left - 1 || box.right > room.right + 1;
        const tall = box.height > room.height + 1;
        if (style.display === "contents" || style.display === "inline") continue;
        if ((wide && style.overflowX !== "visible") || (tall && style.overflowY !== "visible"))
            return e.className || e.tagName;
    }
    return root.scrollWidth > root.clientWidth + 1 ? "its own border" : null;
}"""


def check_layout(widget):
    assert widget.bounding_box()["width"] > 600
    assert widget.evaluate(_CLIPPED_BY) is None
    expect(widget.page.locator(".cl-still:visible")).to_have_count(0)
