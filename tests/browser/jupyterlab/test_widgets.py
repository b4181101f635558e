"""Each widget's work, in a real JupyterLab with a real pointer."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages, reference
from tests.browser.samples import NOT_A_STOP, PAYOFF, assert_counts, close_to, simulated
from tests.pages import button, tab

y, s = simulated()
loans = cl.datasets.german_credit()
bad, points = np.asarray(loans["bad"]), np.asarray(loans["points"])
PICKER = 'w = cl.KSCutoffPicker("bad", "points", data=loans, higher_is="negative"{}); w'


def test_quickstart_runs_and_a_drag_reaches_python(lab):
    notebook = Path(__file__).parents[3] / "notebooks" / "quickstart.ipynb"
    sources = [
        "".join(cell["source"])
        for cell in json.loads(notebook.read_text("utf-8"))["cells"]
        if cell["cell_type"] == "code"
    ]
    first = next(index for index, source in enumerate(sources) if "ROCExplorer(" in source)
    lab.run("%reset -f")
    widget = [lab.run(source) for source in sources[: first + 1]][-1].locator(".cutline")
    labels, scores = lab.value("(y.tolist(), s.tolist())")
    before = assert_counts(widget, labels, scores)

    pages.drag(widget, 90)

    assert assert_counts(widget, labels, scores) != before
    lab.expect_point(widget)
    for name in ("precision", "recall"):
        assert pages.metric(widget, name) == close_to(lab.value(f"w.point.{name}"))
    for source in sources[first + 1 :]:
        lab.run(source)


def test_thresholds_between_stops_are_exact_from_either_side(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    assert not lab.value(
        f"bool(np.isin([{NOT_A_STOP}, -0.4321987], w._state.plan.stage.stops).any())"
    )

    lab.run(f"w.threshold = {NOT_A_STOP}")
    pages.expect_threshold(widget, NOT_A_STOP)
    assert_counts(widget, y, s)
    lab.expect_point(widget)

    pages.type_threshold(widget, -0.4321987)
    pages.expect_threshold(widget, -0.4321987)
    assert_counts(widget, y, s)
    lab.expect_point(widget)


def test_two_widgets_keep_their_own_thresholds(lab):
    first = lab.show("w = cl.ROCExplorer(y, s, threshold=1); w")
    second = lab.show("other = cl.ROCExplorer(y, -s, threshold=0); other")
    pages.drag(first, -60)
    lab.expect_point(first)
    assert pages.threshold(first) < 1
    assert pages.threshold(second) == lab.value("other.threshold") == 0
    assert_counts(second, y, -s)
    ids = lab.page.locator(".cutline [id]").evaluate_all("(all) => all.map((e) => e.id)")
    assert len(set(ids)) == len(ids)


def test_two_views_of_one_widget_move_together(lab):
    first, second = lab.show("w = cl.ROCExplorer(y, s); w"), lab.show("w")
    for dragged, other in ((first, second), (second, first)):
        pages.expect_threshold(other, pages.drag(dragged, 50)[-1])
        assert pages.cells(other) == assert_counts(dragged, y, s)
    lab.expect_point(first)


@pytest.mark.parametrize("link", ["traitlets.link", "ipywidgets.jslink"])
def test_linked_widgets_move_together(lab, link):
    first = lab.show("w = cl.ROCExplorer(y, s); w")
    second = lab.show("other = cl.KSCutoffPicker(y, s); other")
    lab.run(f'link = {link}((w, "threshold"), (other, "threshold"))')
    for dragged, other, dx in ((first, second, 80), (second, first, -140)):
        shown = pages.record_thresholds(dragged)
        pages.expect_threshold(other, pages.drag(dragged, dx)[-1])
        lab.expect_point(first)
        lab.expect_point(second, "other")
        assert pages.cells(other) == assert_counts(dragged, y, s)
        assert shown() == sorted(shown(), reverse=dx < 0)


def test_theme_follows_labs(lab):
    widget = lab.show("cl.ROCExplorer(y, s)")
    expect(widget).to_have_attribute("data-theme", "light")
    for theme in ("Dark", "Light"):
        lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        expect(widget).to_have_attribute("data-theme", theme.lower())
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_lab_leaves_our_keys_alone(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    lab.run("below = 1")
    cells = lab.cells.count()
    pages.drag(widget, 10, steps=1)
    for key, sign in [("ArrowDown", -1), ("ArrowUp", 1), ("Home", -1), ("PageUp", 1), ("End", 1)]:
        before = pages.threshold(widget)
        lab.page.keyboard.press(key)
        assert np.sign(pages.threshold(widget) - before) == sign, key
        expect(pages.handle(widget)).to_be_focused()

    box = widget.get_by_label("Threshold value")
    for control in (pages.handle(widget), tab(widget, "CAP"), box):
        control.press_sequentially("abdd")  # to Lab: add a cell above, one below, delete this one
        expect(control).to_be_focused()
    expect(box).to_have_value(re.compile("abdd"))
    box.select_text()
    box.press_sequentially("1.25\n")  # to Lab, digits make headings
    lab.expect("w.threshold", 1.25)
    button(widget, "KS").press("Enter")
    lab.expect("w.threshold == w.evaluation.ks_threshold", True)
    assert lab.cells.count() == cells


def test_cutoff_picker_on_german_credit(lab):
    widget = lab.show(PICKER.format(""))
    assert pages.values(widget, "figure")["ks"] == pytest.approx(0.435238, abs=5e-7)
    assert pages.threshold(widget) == 519
    assert pages.cells(widget) == {"tp": 233, "fp": 239, "fn": 67, "tn": 461}
    expect(widget.locator("[data-sentence]")).to_contain_text("Approve 519 and above")
    lab.expect_point(widget)

    assert pages.drag(widget, 70)[-1] > 519
    assert_counts(widget, bad, points, higher_is="negative")
    lab.expect_point(widget)

    tab(widget, "Gains table").click()
    widget.get_by_role("region", name="Gains table").locator("[data-row]").nth(1).click()
    pages.expect_threshold(widget, lab.value('float(w.evaluation.gains_table()["upper"][1])'))
    lab.expect_point(widget)
    assert lab.value("w.view") == "gains"

    button(widget, "Copy rule").click()
    for language, code in (
        ("SQL", lab.value("w.to_sql()")),
        ("Python", lab.value("w.policy.to_python()")),
    ):
        button(widget, f"Copy {language}").click()
        lab.until(lambda: lab.page.evaluate("navigator.clipboard.readText()"), code)


def test_payoffs_and_goals_on_german_credit(lab):
    widget = lab.show(PICKER.format(f", payoff={PAYOFF}"))
    payoff = PAYOFF | {"fn": -2}
    every = [
        reference.metrics(reference.cells(bad, points, threshold, "negative"), payoff)
        for threshold in reference.every_threshold(points, "negative")
    ]
    button(widget, "Payoffs").click()
    pages.type_into(widget, "Bad approved, payoff per row", -2)
    lab.expect("w.payoff", payoff)
    widget.locator('[data-best="profit"]').click()
    assert pages.metric(widget, "profit") == reference.best(every, "profit")["profit"]
    lab.expect("w.point.profit", pages.metric(widget, "profit"))

    button(widget, "Goal").click()
    pages.type_into(widget, "Limit", 10)
    goal = reference.best(every, "approval_rate", at_most={"bad_rate": 0.1})
    expect(widget.locator('[data-panel="goal"]')).to_contain_text("Met")
    assert pages.cells(widget) == {cell: goal[cell] for cell in pages.CELLS}
    lab.expect_point(widget)


def test_calibration_is_repaired_and_rebinned(lab):
    widget = lab.show("w = cl.CalibrationWidget(y, 1 / (1 + np.exp(2 - 1.9 * s))); w")
    pages.button(widget, "Details").click()
    p = 1 / (1 + np.exp(2 - 1.9 * s))
    threshold = pages.drag(widget, 60)[-1]
    assert_counts(widget, y, p)
    expected = pages.rows(widget, "Expected and observed")["expected"]["flagged"]
    assert expected == close_to(p[p >= threshold].sum())

    for method in ("isotonic", "logistic"):
        with lab.watching(widget, "[data-progress]"):
            tab(widget, method.title()).click()
            expect(widget.locator('[data-row="after"] [data-value]')).to_have_count(3)
        table = pages.rows(widget, "Before and after")
        assert table["after"]["brier"] < table["before"]["brier"]
        assert table["before"]["brier"] == close_to(np.mean((p - y) ** 2))
        expect(widget.locator('[data-verdict="calibration"]')).to_contain_text("is better")
        assert lab.value("(w.method, w.threshold)") == (method, threshold)
        assert float(widget.locator("[data-recalibrated]").get_attribute("data-value")) == close_to(
            lab.value("w.recalibrator.predict([w.threshold]).item()")
        )

    plot = widget.locator('[data-plot^="Reliability"] svg')
    before = plot.inner_html()
    widget.get_by_role("slider", name="Bins").press("Home")
    lab.expect("w.bins", 2)
    lab.until(lambda: plot.inner_html() != before, True)
    lab.run('w.bins, w.method = 20, "raw"')
    expect(widget.get_by_role("slider", name="Bins")).to_have_attribute("aria-valuetext", "20")
    expect(tab(widget, "Raw")).to_have_attribute("aria-selected", "true")


def test_intervals_show_progress_and_can_be_stopped(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    lab.value(
        "1",
        after="""
        def endless():
            while True:
                time.sleep(0.01)
                yield 0.25

        # An observer runs once the task exists, and before the page can ask for any of it.
        def prolong(change):
            w._state.plan.stage.resampling._start = endless
            w.unobserve(prolong, "intervals")

        w.observe(prolong, "intervals")
        """,
    )
    button(widget, "Intervals").click()
    expect(widget.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    pages.drag(widget, 40)
    lab.expect_point(widget)
    button(widget, "Stop").click()
    expect(widget.get_by_role("progressbar")).to_have_count(0)
    lab.expect("w.intervals", False)

    button(widget, "Intervals").click()
    expect(widget.locator('[data-band="roc"]')).to_be_attached(timeout=90_000)
    expect(widget.locator('[data-range="cutoff"]')).to_be_attached()
    expect(widget.get_by_role("progressbar")).to_have_count(0)
    recall = widget.locator('[data-metric="recall"] [data-interval]')
    low, high = map(float, recall.get_attribute("data-interval").split())
    assert low < pages.metric(widget, "recall") < high


def test_models_segments_and_holdout(lab):
    widget = lab.show(
        """
        w = cl.ROCExplorer(
            y, {"champion": s, "points": 600 - 40 * (s + np.roll(s, 1))},
            higher_is={"points": "negative"},
            segments=np.where(np.arange(len(y)) % 3, "many", "few"),
            holdout=cl.Evaluation(y[::2], s[::2] + 0.3),
        )
        w
        """
    )
    rival, few = 600 - 40 * (s + np.roll(s, 1)), np.arange(len(y)) % 3 == 0
    threshold = pages.drag(widget, 50)[-1]

    def recall(labels, scores):
        return close_to(reference.metrics(reference.cells(labels, scores, threshold))["recall"])

    tab(widget, "Segments").click()
    assert pages.rows(widget, "Segments")["few"]["recall"] == recall(y[few], s[few])
    button(widget, "few").click()
    lab.expect("w.segment", "few")
    expect(widget.locator('[data-curve$="few"]')).to_be_attached()
    tab(widget, "Holdout").click()
    assert pages.rows(widget, "Holdout")["Holdout"]["recall"] == recall(y[::2], s[::2] + 0.3)

    tab(widget, "Models").click()
    expect(widget.locator('[data-verdict="models"]')).to_contain_text("champion ranks better")
    models = pages.rows(widget, "Models")
    assert models["points"]["flag_rate"] == close_to(models["champion"]["flag_rate"])
    button(widget, "Focus on points").click()
    pages.expect_threshold(widget, models["points"]["threshold"])
    assert_counts(widget, y, rival, higher_is="negative")
    lab.expect_point(widget)
    assert lab.value("(w.focus, w.higher_is)") == ("points", "negative")


def test_simulation_sliders_redraw_the_sample(lab):
    widget = lab.show("w = cl.ROCExplorer.simulated(n=5000, base_rate=0.1, seed=3); w")
    widget.get_by_role("slider", name="Separation").press("End")
    for _ in range(3):
        widget.get_by_role("slider", name="Sample size").press("ArrowLeft")
    lab.expect('(w.simulation["separation"], w.simulation["n"])', (4, 1000))
    labels, scores = cl.simulate(1000, 0.1, 4, 3)
    auc = close_to(reference.wins(labels, scores).mean())
    lab.until(lambda: pages.values(widget, "figure")["auc"], auc)
    assert_counts(widget, labels, scores)
    lab.expect_point(widget)


@pytest.mark.parametrize("start", ["button", "trait"])
def test_present_mode_fills_the_window_and_takes_arrows(lab, start):
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    cell = widget.locator('[data-cell="tp"]')
    usual, before = cell.bounding_box(), pages.threshold(widget)
    if start == "button":
        button(widget, "Present").click()
    else:
        lab.run("w.present = True")
    lab.expect("w.present", True)
    window = lab.page.evaluate("({ x: 0, y: 0, width: innerWidth, height: innerHeight })")
    lab.until(widget.bounding_box, window)
    lab.until(lambda: cell.bounding_box()["height"] > 1.2 * usual["height"], True)
    expect(pages.handle(widget)).to_be_focused()
    lab.page.keyboard.press("ArrowRight")
    assert pages.threshold(widget) > before
    assert pages.drag(widget, -120)[-1] < before
    lab.expect_point(widget)

    lab.page.keyboard.press("Escape")
    lab.expect("w.present", False)
    expect(widget).not_to_have_attribute("data-present", re.compile(""))
    lab.until(lambda: cell.bounding_box()["height"], usual["height"])


def test_bqplot_handle_is_linked_both_ways(lab):
    widget = lab.show("w = cl.KSCutoffPicker(y, s, threshold=0.5); w")
    dot = lab.run("w.to_bqplot()").locator(".bqplot .dot")
    dot.hover()
    start, mouse = dot.bounding_box(), lab.page.mouse
    mouse.down()
    mouse.move(start["x"] + 150, start["y"], steps=6)
    mouse.up()
    lab.expect("w.threshold > 1", True)
    lab.until(lambda: pages.threshold(widget) == lab.value("w.threshold"), True)
    assert_counts(widget, y, s)

    lab.run("w.threshold = -1")
    lab.until(lambda: dot.bounding_box()["x"] < start["x"] - 50, True)
