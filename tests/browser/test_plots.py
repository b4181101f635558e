"""Legends, zoom, saved plots, and the views along the threshold."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages

_COVERED = """(legend) => {
  const box = legend.getBoundingClientRect(), covered = [];
  for (const line of legend.parentElement.querySelectorAll("[clip-path] .cl-line")) {
    const frame = line.closest("svg").querySelector(".cl-grid").getBoundingClientRect();
    for (let along = 0; along < Math.min(line.getTotalLength(), 4000); along += 6) {
      const { x, y } = line.getPointAtLength(along).matrixTransform(line.getScreenCTM());
      if (x > box.left && x < box.right && y > box.top && y < Math.min(box.bottom, frame.bottom))
        covered.push([x, y]);
    }
  }
  return covered;
}"""


def main_plot(widget):
    plot = widget.locator(".cl-main-plot")
    plot.hover(position={"x": 2, "y": 2})
    return plot


def path_points(path):
    return np.array(re.findall(r"([-\d.]+),([-\d.]+)", path.get_attribute("d")), float)


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_a_legend_covers_no_line_keeps_still_and_leaves_a_crowded_plot(export, page):
    y, s = cl.simulate(300, base_rate=0.3)
    noise = np.random.default_rng(0).normal(size=(2, 300))
    models = {"A model with a long name": s, "Reversed": noise[0] - 2 * s, "Noise": noise[1]}
    widget, places = export(cl.ROCExplorer(y, models), min_group=1), set()
    legend = widget.locator("[data-legend]")
    for width, tabs in ((940, ("ROC", "Precision-recall", "Lift")), (360, ("ROC",))):
        page.set_viewport_size({"width": width, "height": 900})
        for tab in tabs:
            pages.tab(widget, tab).click()
            pages.drawn(page)
            assert legend.evaluate(_COVERED) == []
            places.add(legend.get_attribute("data-legend"))
    assert places == {"inside", "below"}
    tools = main_plot(widget).locator(".cl-lens").bounding_box()
    assert tools["y"] + tools["height"] <= legend.bounding_box()["y"] + 2
    before = legend.get_attribute("transform")
    assert len(set(pages.drag(widget, 60, steps=3))) > 1
    assert legend.get_attribute("transform") == before


def test_a_zoomed_plot_drags_finely_and_follows_its_handle(export, page):
    y, s = cl.simulate(20_000)
    widget = export(cl.ROCExplorer(y, s, 2.0))
    plot = main_plot(widget)
    grip = plot.locator("[data-cut] .cl-grip")

    def fpr_gained_by_dragging():
        before, start = pages.metric(widget, "fpr"), centre(grip)
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*start + np.array([8, -30]), steps=2)
        assert np.hypot(*centre(grip) - start - [8, -30]) < 20
        page.mouse.up()
        return pages.metric(widget, "fpr") - before

    coarse = fpr_gained_by_dragging()
    pages.button(plot, "Zoom").press("Enter")
    pages.button(plot, "Zoom 3×").press("Enter")
    assert 0 < fpr_gained_by_dragging() < coarse / 4
    assert pages.cells(widget)["tp"] == y[s >= pages.threshold(widget)].sum()

    pages.type_threshold(widget, -2)
    expect(plot.locator(".cl-axes")).to_contain_text("94%")
    pages.tab(widget, "Lift").click()
    expect(pages.button(plot, "Zoom")).to_have_attribute("aria-pressed", "false")


def test_a_saved_plot_stands_alone(export, page, loans):
    w = cl.ROCExplorer("bad", "pd_logit", 0.4, data=loans, base_rate=0.02, title="<b>&")
    plot = main_plot(export(w))
    with page.expect_download() as saving:
        pages.button(plot, "Save ROC curve as SVG").click()
    text = Path(saving.value.path()).read_text("utf-8")
    words = " ".join(ElementTree.fromstring(text).itertext())
    assert f"<b>&: ROC curve AUC {w.evaluation.auc:.3f}" in words
    assert "Flag 0.4 and above" in words
    assert "Hypothetical base rate of 2.0%" in words
    assert not re.search('cl-handle|cl-halo|role="(button|slider)"', text)


def test_precision_recall_has_its_first_step_and_the_sentence_stays_clear(export):
    y = np.arange(100) % 2
    words = {"class_names": ("fraudulent", "legitimate"), "action_names": ("investigate", "clear")}
    widget = export(cl.ROCExplorer(y, y, view="pr", **words), min_group=1)
    plot = main_plot(widget)
    x, height = path_points(plot.locator(".cl-area")).T
    frame = plot.locator("clipPath rect").first
    square = np.prod([float(frame.get_attribute(side)) - 8 for side in ("width", "height")])
    assert abs(np.trapezoid(np.r_[height, height[0]], np.r_[x, x[0]])) == pytest.approx(
        square, 0.01
    )
    said = widget.get_by_text("of them fraudulent").first.bounding_box()
    assert said["y"] + said["height"] <= plot.bounding_box()["y"]


def test_the_decision_curve_is_exact_between_few_probabilities(export, loans):
    y, p = np.asarray(loans["bad"]) == 1, np.asarray(loans["pd_logit"])
    p = np.array([0.1, 0.3, 0.8])[np.digitize(p, [0.2, 0.5])]
    models = {"Coarse": p, "Trees": loans["pd_gbm"], "Months": loans["duration"]}
    widget = export(cl.ROCExplorer(y, models, 0.2, view="net_benefit"), min_group=1)
    plot, zero = main_plot(widget), '[data-reference="Treat none"]'
    line, floor = path_points(plot.locator("[data-line]")), path_points(plot.locator(zero))[0, 1]
    ticks = {
        tick.text_content(): float(tick.get_attribute("x"))
        for tick in plot.locator(".cl-axes > text[x]:not([class])").all()
    }
    benefit = [((p >= t) & y).mean() - ((p >= t) & ~y).mean() * t / (1 - t) for t in (0.2, 0.4)]
    drawn = floor - np.interp([ticks["0.2"], ticks["0.4"]], *line.T)
    assert drawn[1] / drawn[0] == pytest.approx(benefit[1] / benefit[0], rel=0.02)
    expect(plot.locator("[data-curve]")).to_have_attribute("data-curve", "Trees")


def test_metrics_drag_along_grades(export, page):
    codes = np.arange(900) % 3
    y, grades = (
        np.arange(900) // 3 % 4 <= codes,
        pd.Categorical.from_codes(codes, list("ABC"), True),
    )
    widget = export(cl.ROCExplorer(y, grades, "A", view="metrics", metrics=["ppv", "fnr"]))
    plot = main_plot(widget)
    assert plot.locator("[data-legend] text").all_text_contents() == [
        "Positive predictive value",
        "False negative rate",
    ]
    page.mouse.click(*centre(plot.get_by_text("C", exact=True)) - [0, 60])
    assert pages.cells(widget)["tp"] == y[codes == 2].sum()
    expect(plot.locator(".cl-tag")).to_have_text("C")


def test_a_finger_zooms_and_then_moves_the_handle(browser, tmp_path):
    y, s = cl.simulate(5_000)
    with browser.new_context(
        has_touch=True, is_mobile=True, viewport={"width": 360, "height": 800}
    ) as phone:
        page = phone.new_page()
        page.goto(cl.KSCutoffPicker(y, s, 1.0).to_html(tmp_path / "page.html").as_uri())
        widget = page.locator(".cutline")
        plot = widget.locator(".cl-main-plot")
        expect(plot.locator(".cl-lens")).to_have_css("opacity", "1")
        pages.button(plot, "Zoom").tap()
        pages.button(plot, "Zoom 3×").tap()
        page.touchscreen.tap(*centre(plot.locator("[data-cut] .cl-grip")) + np.array([80, 0]))
        assert 1 < pages.threshold(widget) < 1.4
