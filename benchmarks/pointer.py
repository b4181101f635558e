"""From a pointer move or a key to the updated page, in Chromium, with no kernel to answer."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cutline as cl
from tests import pages
from tests.chromium import chromium

from . import cases
from .document import at_most, durations, table
from .samples import MILLION, sample

SWEEP = [*range(0, 120, 3), *range(120, -120, -3), *range(-120, 0, 3)]

# A real event runs microtasks, and so Preact's redraw, between one listener and the next.
STOPWATCH = """(event) => {
  const shown = () => document.querySelector("[data-handle=threshold]").ariaValueNow;
  let start, before;
  window.moves = [];
  addEventListener(event, () => {
    before = shown();
    start = performance.now();
  }, true);
  // The widget keeps its keys from the elements around it.
  document.querySelector(".cutline").addEventListener(event, () => {
    document.body.getBoundingClientRect();
    const taken = performance.now() - start;
    if (shown() !== before) moves.push(taken / 1000);
  });
}"""


def by_pointer(page, handle):
    handle.hover()
    box = handle.bounding_box()
    page.evaluate(STOPWATCH, "pointermove")
    page.mouse.down()
    for dx in SWEEP:
        page.mouse.move(box["x"] + box["width"] / 2 + dx, box["y"] + box["height"] / 2)


def by_keys(page, handle):
    handle.focus()
    page.evaluate(STOPWATCH, "keydown")
    for before, after in pairwise(SWEEP):
        page.keyboard.press("ArrowRight" if after > before else "ArrowLeft")
        page.evaluate("new Promise(requestAnimationFrame)")


def measure(browser, open_widget, sweep=by_pointer):
    """The median and the 95th percentile, in seconds, of the steps that changed the threshold."""
    widget, page = open_widget(), browser.new_page(viewport={"width": 1_000, "height": 900})
    with TemporaryDirectory() as folder:
        page.goto(widget.to_html(Path(folder) / "page.html", min_group=1).as_uri())
    widget.close()
    sweep(page, pages.handle(page.locator(".cutline")))
    moves = page.evaluate("moves")
    page.close()
    assert len(moves) > len(SWEEP) / 4, "The drag did not move the threshold."
    return np.quantile(moves, [0.5, 0.95])


def run():
    small, large = sample(1_000), sample(10 * MILLION)
    plain = {
        "1,000 rows": partial(cl.ROCExplorer, *small),
        "10 million rows": partial(cl.ROCExplorer, *large),
        "KSCutoffPicker": partial(cl.KSCutoffPicker, *large),
        "CalibrationWidget": partial(cl.CalibrationWidget, *sample(MILLION)),
    }
    usual, limits = cases.usual(), cases.at_the_limits()
    with chromium() as browser:
        found = {name: measure(browser, call) for name, call in (plain | usual | limits).items()}
        found["50 segments, by keys"] = measure(browser, usual["50 segments"], by_keys)
        yield f"Chromium {browser.version}:"
    yield table(
        [
            {"page": name} | durations({"median": median, "95th percentile": slow})
            for name, (median, slow) in found.items()
        ]
    )
    for name in ("10 million rows", *usual, "50 segments, by keys", *limits):
        bound = 16 if name in limits else 8
        yield at_most(f"A drag step, {name}", found[name][1] * 1e3, bound, " ms", name in plain)
