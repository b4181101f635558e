"""Pictures and figures in a real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests import pages

pytestmark = pytest.mark.slow

PICTURE = ".jp-OutputArea img"


def test_the_live_widget_shows_and_a_figure_shows_once(lab):
    cell = lab.run("w = cl.ROCExplorer(y, s); w")
    pages.handle(cell).wait_for()
    expect(cell.locator(PICTURE)).to_be_hidden()
    expect(lab.run("w.plot()").locator(PICTURE)).to_have_count(1)
    expect(lab.run("figure = w.plot()").locator(PICTURE)).to_have_count(0)
    beside_pyplot = "import matplotlib.pyplot as plt; plt.close(plt.figure()); w.plot('pr')"
    expect(lab.run(beside_pyplot).locator(PICTURE)).to_have_count(1)


def test_a_notebook_that_is_reopened_with_no_kernel_shows_the_picture(lab):
    lab.show("w = cl.ROCExplorer(y, s); w")
    saved = lab.page.evaluate("jupyterapp.shell.currentWidget.context.model.toString()")
    nbformat.write(nbformat.reads(saved, 4), lab.server.folder / "received.ipynb")
    lab.close()
    try:
        lab.command(
            "docmanager:open", path="received.ipynb", kernelPreference={"shouldStart": False}
        )
        expect(lab.cells.locator(PICTURE)).to_be_visible()
    finally:
        lab.open()


def test_a_bqplot_handle_that_is_released_while_moving_returns_to_its_curve(lab):
    lab.run("w = cl.ROCExplorer(y, s, threshold=1.0); figure = w.to_bqplot()")
    dot, mouse = lab.run("figure").locator(".bqplot .dot"), lab.page.mouse
    dot.hover()
    start = dot.bounding_box()
    mouse.down()
    mouse.move(start["x"] + 200, start["y"] + 120, steps=25)
    mouse.up()
    on_curve = """(dot) => {
      const box = dot.getBoundingClientRect(), line = dot.closest("svg").querySelector(".line");
      const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
      return line.isPointInStroke(middle.matrixTransform(line.getScreenCTM().inverse()));
    }"""
    lab.expect("w.threshold != 1", True)
    lab.until(lambda: dot.evaluate(on_curve), True)
    place = "[float(figure.marks[1].x[0]), float(figure.marks[1].y[0])]"
    lab.expect(f"{place} == [w.point.fpr, w.point.recall]", True)
    assert dot.evaluate(on_curve)
