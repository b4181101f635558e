"""From running a cell to its output on screen, in a real JupyterLab."""

from compileall import compile_dir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cutline as cl
from tests.browser.lab import Lab, lab_server
from tests.chromium import chromium

from .document import ahead, durations, table
from .samples import MILLION
from .widgets import WIDGETS

STATIC, EMPTY = "`RocCurveDisplay.from_predictions`", "an empty anywidget"
DATA = """
import numpy as np
rng = np.random.default_rng(0)
labels = (rng.random({rows}) < 0.05).astype(int)
scores = 1 / (1 + 19 * np.exp(1.125 - 1.5 * rng.normal(1.5 * labels)))
"""
EMPTY_WIDGET = """
import anywidget
class Empty(anywidget.AnyWidget):
    _esm = "export default { render({ el }) { el.innerHTML = '<hr data-empty>' } }"
Empty()
"""
STATIC_PLOT = """
from sklearn.metrics import RocCurveDisplay
RocCurveDisplay.from_predictions(labels, scores);
"""
# Each cell, and what shows that its output has arrived.
CELLS = {
    **{w: (f"import cutline as cl\ncl.{w}(labels, scores)", "[data-handle]") for w in WIDGETS},
    STATIC: (STATIC_PLOT, ".jp-RenderedImage img"),
    EMPTY: (EMPTY_WIDGET, "[data-empty]"),
}
STOPWATCH = """(selector) => {
  let start;
  window.taken = null;
  jupyterapp.commands.commandExecuted.connect((_, { id }) => {
    if (id === "notebook:run-cell") start ??= performance.now();
  });
  const watch = new MutationObserver(() => {
    if (!start || !document.querySelector(selector)) return;
    watch.disconnect();
    requestAnimationFrame(() => (window.taken = (performance.now() - start) / 1000));
  });
  watch.observe(document.body, { childList: true, subtree: true });
}"""


def seconds_to_show(lab, code, selector):
    lab.page.wait_for_selector(selector, state="detached")
    lab.page.wait_for_timeout(150)  # for Lab to finish drawing the empty notebook
    lab.page.evaluate(STOPWATCH, selector)
    cell = lab.start(code)
    seconds = lab.page.wait_for_function("window.taken", polling=100).json_value()
    lab.finish(cell)
    return seconds


def in_turns(lab, rows, peer, rounds, clear):
    """The median time of each widget and of the peer. `clear` gives an empty notebook."""

    def once(name):
        clear()
        lab.value("1", after=DATA.format(rows=rows))
        return seconds_to_show(lab, *CELLS[name])

    names = [*WIDGETS, peer]
    runs = [[once(name) for name in names] for _ in range(rounds)]
    return dict(zip(names, map(median, zip(*runs, strict=True)), strict=True))


def run():
    compile_dir(Path(cl.__file__).parent, quiet=1)  # as installing a package does
    with TemporaryDirectory() as folder, lab_server(Path(folder)) as server, chromium() as browser:
        lab = Lab(browser.new_page(viewport={"width": 1_280, "height": 1_000}), server)
        contests = {
            "A cell to a handle, 3,000 rows": (in_turns(lab, 3_000, EMPTY, 7, lab.reset), 1 / 1.4),
            "A cell to a handle": (in_turns(lab, MILLION, STATIC, 5, lab.reset), 2),
            "A kernel's first cell, 3,000 rows": (in_turns(lab, 3_000, STATIC, 3, lab.open), 2),
        }
        lab.close()
    yield table([{"work": work} | durations(times) for work, (times, _) in contests.items()])
    for work, (times, bound) in contests.items():
        peer = {name: times[name] for name in times if name not in WIDGETS}
        for name in WIDGETS:
            leading = (work, name) == ("A cell to a handle", "ROCExplorer")
            yield ahead(f"{work}, {name}", {"cutline": times[name], **peer}, bound, leading)
