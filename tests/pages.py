"""Read and drive a widget in a page, given the locator of its root."""

from playwright.sync_api import expect

CELLS = ("tp", "fp", "fn", "tn")


def handle(widget):
    return widget.locator('[data-handle="threshold"]')


def threshold(widget):
    return float(handle(widget).get_attribute("aria-valuenow"))


def cells(widget):
    """The matrix, once it is not pending."""
    expect(widget.locator("[data-cell][data-value]")).to_have_count(4, timeout=30_000)
    return {
        c: float(widget.locator(f'[data-cell="{c}"]').get_attribute("data-value")) for c in CELLS
    }


def metric(widget, name):
    return float(widget.locator(f'[data-metric="{name}"]').get_attribute("data-value"))


def drag(widget, dx, steps=8):
    """Drag the handle `dx` pixels with a real pointer. Returns the threshold after each step."""
    handle(widget).scroll_into_view_if_needed()
    handle(widget).hover()
    box, mouse = handle(widget).bounding_box(), widget.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.down()
    seen = []
    for step in range(1, steps + 1):
        mouse.move(x + dx * step / steps, y)
        seen.append(threshold(widget))
    mouse.up()
    return seen


def type_threshold(widget, text):
    box = widget.get_by_label("Threshold value")
    box.fill(str(text))
    box.press("Enter")
