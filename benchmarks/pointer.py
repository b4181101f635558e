"""From a pointer move to the updated page, in Chromium, with no kernel to answer."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cutline as cl
from tests import pages
from tests.chromium import chromium

from .document import at_most, duration, table
from .samples import MILLION, models, sample, segments

ROUNDS = 2
SWEEP = [*range(0, 120, 3), *range(120, -120, -3), *range(-120, 0, 3)]

# A real event runs microtasks, and so Preact's redraw, between one listener and the next.
STOPWATCH = """() => {
  const shown = () => document.querySelector("[data-handle=threshold]").ariaValueNow;
  let start, before;
  window.moves = [];
  addEventListener("pointermove", () => {
    before = shown();
    start = performance.now();
  }, true);
  addEventListener("pointermove", () => {
    document.body.getBoundingClientRect();
    const taken = performance.now() - start;
    if (shown() !== before) moves.push(taken / 1000);
  });
}"""


def widgets():
    for rows in (1_000, 10 * MILLION):
        y, p = sample(rows)
        yield f"ROCExplorer, {rows:,} rows", cl.ROCExplorer(y, p)
        yield f"KSCutoffPicker, {rows:,} rows", cl.KSCutoffPicker(y, p)
    y, p = sample(MILLION)
    yield "CalibrationWidget, 1,000,000 rows", cl.CalibrationWidget(y, p)
    yield "ROCExplorer, ten models", cl.ROCExplorer(y, models(p, 10))
    yield "KSCutoffPicker, fifty segments", cl.KSCutoffPicker(y, p, segments=segments(MILLION, 50))


def drag(browser, path):
    """The seconds taken by each move that changed the threshold."""
    page = browser.new_page(viewport={"width": 1_000, "height": 900})
    page.goto(path.as_uri())
    handle = pages.handle(page.locator(".cutline"))
    handle.hover()
    box = handle.bounding_box()
    page.evaluate(STOPWATCH)
    page.mouse.down()
    for dx in SWEEP:
        page.mouse.move(box["x"] + box["width"] / 2 + dx, box["y"] + box["height"] / 2)
    moves = page.evaluate("moves")
    page.close()
    assert len(moves) > len(SWEEP) / 4, "The drag did not move the threshold."
    return moves


def run():
    with TemporaryDirectory() as folder, chromium() as browser:
        paths = {}
        for name, widget in widgets():
            paths[name] = widget.to_html(Path(folder) / f"{len(paths)}.html", min_group=1)
            widget.close()
        moves = {name: [] for name in paths}
        for _ in range(ROUNDS):
            for name, path in paths.items():
                moves[name] += drag(browser, path)
        yield f"Chromium {browser.version}:"
    slow = {name: np.quantile(times, 0.95) for name, times in moves.items()}
    yield table(
        [
            {
                "page": name,
                "moves": str(len(times)),
                "median": duration(np.median(times)),
                "95th percentile": duration(slow[name]),
            }
            for name, times in moves.items()
        ]
    )
    for name in ("ROCExplorer", "KSCutoffPicker"):
        small, large = slow[f"{name}, 1,000 rows"], slow[f"{name}, 10,000,000 rows"]
        work = f"Pointer move in {name}, 10 million rows"
        yield at_most(f"{work}: 95th percentile", large * 1e3, 8, " ms")
        yield at_most(f"{work}: over that at 1,000 rows", large / small, 1)
