"""A decision through a notebook's life: a busy kernel, a reload, a restart and reruns."""

import json

import pytest
from playwright.sync_api import expect

from tests import pages
from tests.browser.samples import NOT_A_STOP, assert_counts, simulated

pytestmark = pytest.mark.slow

y, s = simulated()


def test_cells_and_acts_reach_a_busy_kernel_in_their_order(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s, threshold=0.8); seen = []; w")
    lab.sleep()
    dragged = pages.drag(widget, 70)[-1]
    lab.start("seen.append(w.threshold)")
    pages.type_threshold(widget, NOT_A_STOP)
    lab.start("seen.append(w.threshold)")
    pages.handle(widget).focus()
    for _ in range(4):
        lab.page.keyboard.down("ArrowRight")
    lab.page.keyboard.up("ArrowRight")
    pressed = pages.threshold(widget)
    last = lab.start("seen.append(w.threshold); w.threshold = 0.125")
    lab.wake()
    lab.finish(last)
    assert lab.value("seen") == [dragged, NOT_A_STOP, pressed]
    # The traits that the host held back come last, and must not undo that cell.
    assert lab.value("w.threshold") == 0.125
    pages.expect_threshold(widget, 0.125)
    lab.expect_point(widget)


def test_an_act_after_a_queued_cell_wins(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s, threshold=0.8); w")
    lab.sleep()
    pages.drag(widget, 40)
    cell = lab.start("w.threshold = 0.125")
    pages.type_threshold(widget, NOT_A_STOP)
    lab.wake()
    lab.finish(cell)
    lab.expect("w.threshold", NOT_A_STOP)
    pages.expect_threshold(widget, NOT_A_STOP)


def test_undo_needs_no_answer_and_leaves_the_notebook_alone(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s, threshold=0.8); w")
    lab.sleep()
    first, cells = pages.drag(widget, 40)[-1], lab.cells.count()
    pages.drag(widget, 40)
    lab.page.keyboard.press("Control+z")
    pages.expect_threshold(widget, first)
    assert lab.cells.count() == cells
    cell = lab.start("seen = w.threshold")
    pages.button(widget, "Undo").click()
    lab.wake()
    lab.finish(cell)
    lab.expect("(seen, w.threshold)", (first, 0.8))
    pages.expect_threshold(widget, 0.8)


def test_undo_goes_back_to_the_model_of_the_act(lab):
    widget = lab.show(
        "w = cl.KSCutoffPicker(y, {'a': s, 'b': 100 * s + 500}, 1, review_threshold=0.5); w"
    )
    pages.drag(widget, 40)
    pages.button(widget, "Focus on b").click()
    lab.until(lambda: pages.threshold(widget) > 100, True)
    pages.button(widget, "Undo").click()
    lab.expect("(w.focus, w.threshold, w.review_threshold)", ("a", 1, 0.5))
    pages.expect_threshold(widget, 1)
    assert pages.threshold(widget, "review_threshold") == 0.5


def test_a_reload_while_the_kernel_is_busy_keeps_the_drag(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s, threshold=0.8); w")
    lab.sleep()
    dragged = pages.drag(widget, 70)[-1]
    lab.reload(meanwhile=lab.wake)
    widget = lab.page.locator(".cutline")
    pages.expect_threshold(widget, dragged)
    lab.expect_point(widget)
    expect(lab.page.locator(".cl-still")).to_be_hidden()


def test_a_reopened_notebook_shows_a_picture_of_the_last_decision(lab, tmp_path):
    widget = lab.show("w = cl.ROCExplorer(y, s, threshold=0.8); w")
    picture = lab.page.locator(".cl-still img")
    expect(picture).to_be_hidden()
    pages.type_threshold(widget, 1.25)
    lab.until(lambda: "1.25" in picture.get_attribute("alt"), True)
    expect(picture).to_be_hidden()
    assert_counts(widget, y, s)
    lab.page.screenshot(path=tmp_path / "live.png")

    lab.restart()
    expect(picture).to_be_hidden()
    lab.reload()

    expect(lab.page.get_by_text("model not found")).to_be_attached()
    expect(lab.page.get_by_text("model not found")).to_be_hidden()
    expect(picture).to_be_visible()
    assert "1.25" in picture.get_attribute("alt")
    lab.page.screenshot(path=tmp_path / "reopened.png")


def test_a_widget_that_cannot_load_still_says_so(lab):
    cell = lab.run(
        """
        class Missing(cl.ROCExplorer):
            _model_module = traitlets.Unicode("not-installed").tag(sync=True)
        Missing(y, s)
        """
    )
    expect(cell.locator(".jupyter-widgets-error-widget")).to_be_visible()
    expect(cell.locator(".cl-still img")).to_be_visible()


def test_a_closed_widget_leaves_no_picture(lab):
    lab.show("w = cl.ROCExplorer(y, s); w")
    lab.run("w.close()")
    expect(lab.page.locator(".cutline, .cl-still img")).to_have_count(0)


def test_a_widget_off_screen_follows_the_theme(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    cell = widget.locator("xpath=ancestor::*[contains(@class, 'jp-CodeCell')]")
    cell.evaluate("(cell) => (cell.style.contentVisibility = 'auto')")  # as Lab's default has it
    end = lab.run("print('\\n' * 90)")
    lab.run("print('\\n' * 90)").locator(".jp-OutputArea").evaluate("(e) => e.scrollIntoView()")
    expect(end).not_to_be_in_viewport()
    try:
        lab.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
        cell.evaluate("(cell) => cell.scrollIntoView()")
        expect(widget).to_have_attribute("data-theme", "dark")
    finally:
        lab.command("apputils:change-theme", theme="JupyterLab Light")
        expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-light", "true")
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)


TRACKED = """
import weakref
alive = weakref.WeakSet()
def made():
    alive.add(w := cl.ROCExplorer(y, s))
    return w
"""


@pytest.mark.parametrize(
    "code",
    [
        "w = made(); w",
        "made()",
        "a, b = made(), ipywidgets.FloatText(); ipywidgets.jslink((a, 'threshold'), (b, 'value'))\n"
        "ipywidgets.VBox([ipywidgets.HBox([a]), b])",
    ],
    ids=["named", "bare", "boxed"],
)
def test_rerunning_a_cell_frees_its_earlier_widgets(lab, code):
    lab.run(TRACKED)
    other = lab.show("cl.KSCutoffPicker(y, s)")
    cell = lab.run(code)
    for _ in range(5):
        pages.handle(cell).wait_for()
        lab.rerun(cell)
    pages.handle(cell).wait_for()
    assert lab.value("len(alive)") <= 3
    lab.until(lambda: (lab.run("pass"), lab.value("len(alive)"))[1], 1)
    # Both widgets that are on screen still have their rows, though no variable holds one.
    for widget in (other, cell.locator(".cutline")):
        pages.type_threshold(widget, NOT_A_STOP)
        pages.expect_threshold(widget, NOT_A_STOP)
        assert_counts(widget, y, s)


def test_a_cleared_widget_is_freed_unless_a_variable_holds_it(lab):
    lab.run(TRACKED)
    lab.show("made()")
    lab.show("w = made(); w")
    lab.command("notebook:clear-all-cell-outputs")
    lab.until(lambda: (lab.run("pass"), lab.value("len(alive)"))[1], 1)
    lab.reload()
    widget = lab.show("w")
    pages.drag(widget, 40)
    lab.expect_point(widget)


def test_closing_the_notebooks_tab_frees_nothing(lab):
    lab.run(TRACKED)
    lab.show("made()")
    lab.reopen()
    lab.run("import gc; gc.collect()")
    widget = lab.page.locator(".cutline")
    pages.type_threshold(widget, NOT_A_STOP)
    lab.expect("[w.threshold for w in alive]", [NOT_A_STOP])


def test_half_an_emoji_in_a_row_is_listed(lab):
    text = json.dumps("cut \ud83d")
    widget = lab.show(
        f"""
        table = {{"y": y, "s": s, "text": np.array([{text}] * len(y), object)}}
        cl.ROCExplorer("y", "s", data=table)
        """
    )
    widget.locator('[data-cell="fp"]').click()
    expect(widget).to_contain_text("cut \ufffd")


@pytest.mark.parametrize("link", ["traitlets.link", "ipywidgets.jslink"])
def test_a_click_on_a_class_leaves_a_linked_widgets_classes(lab, link):
    cell = lab.run(
        f"""
        cuts = {{"a": 0.1, "b": 0.2, "c": 0.3}}
        P = np.random.default_rng(0).dirichlet([1, 1, 1], 600)
        options = dict(classes=list(cuts), thresholds=cuts)
        v, w = (cl.ROCExplorer(list(cuts) * 200, P, **options) for _ in range(2))
        {link}((v, "threshold"), (w, "threshold"))
        display(v, w)
        """
    )
    first, second = cell.locator(".cutline").nth(0), cell.locator(".cutline").nth(1)
    first.locator('[data-row="c"]').click()
    pages.expect_threshold(second, 0.3)
    lab.expect("(w.focus, v.thresholds == w.thresholds == cuts)", ("c", True))
    pages.type_threshold(first, 0.45)
    lab.expect("dict(w.thresholds)", {"a": 0.1, "b": 0.2, "c": 0.45})
