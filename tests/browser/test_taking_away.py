"""What people read at length or take with them: the rows behind a cell, and saved figures."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests.pages import button

y, s = cl.simulate(400, base_rate=0.4, seed=2)
LONG = "gradient_boosting_with_early_stopping_v"


def open_rows(bridge, cell="fp"):
    bridge.root.locator(f'[data-cell="{cell}"]').click()
    panel = bridge.root.locator('[data-panel="rows"]')
    while panel.get_attribute("aria-busy") == "true":
        bridge.settle()
    return panel


def test_long_text_is_read_whole_and_each_page_from_its_top(connect):
    notes = [f"{n} " + "word " * 700 + "the end" for n in range(len(y))]
    bridge = connect(cl.ROCExplorer("y", "s", 0.5, data={"y": y, "s": s, "note": notes}))
    panel = open_rows(bridge)
    first, scroller = panel.locator("td .cl-prose").first, panel.get_by_label("Rows", exact=True)
    assert first.bounding_box()["width"] > 0.6 * panel.bounding_box()["width"]
    button(first, "Read all").click()
    expect(first).to_contain_text("the end")
    scroller.evaluate("(list) => { list.scrollTop = 500 }")
    button(panel, "Next rows").click()
    while "11–20" not in panel.text_content():
        bridge.settle()
    assert scroller.evaluate("(list) => list.scrollTop") == 0
    expect(button(panel, "Read all")).to_have_count(10)


def test_very_sure_scores_keep_their_digits(connect):
    sure = 1 - (1 + np.arange(len(y))) * 1.01e-7
    panel = open_rows(connect(cl.ROCExplorer(y, sure, 0.5)))
    shown = panel.locator("td:nth-child(2)").all_text_contents()
    assert np.array(shown, float) == pytest.approx(sure[y == 0][:10], abs=5e-8)


def saved(root, title):
    with root.page.expect_download() as saving:
        button(root.locator(".cl-main-plot"), f"Save {title} as SVG").click()
    return ElementTree.parse(Path(saving.value.path())).getroot()


def texts(svg):
    return [e.text for e in svg.iterfind(".//{*}text") if e.get("visibility") != "hidden"]


def test_a_saved_figure_is_on_white_with_every_tick_and_whole_names(connect):
    models = {f"{LONG}{n}": s + n * np.sin(np.arange(len(y))) for n in (1, 2)}
    root = connect(cl.ROCExplorer(y, models, 0.5, theme="dark")).root
    on_screen = root.locator(".cl-main-plot [data-legend] text").all_text_contents()
    assert [label[-2:] for label in on_screen[:2]] == ["v1", "v2"]
    svg = saved(root, "ROC curve")
    assert svg.find("{*}rect").get("fill") == "#fff"
    assert root.get_attribute("data-theme") == "dark"
    assert set(models) <= set(texts(svg))
    assert "…" not in "".join(texts(svg))
    assert [texts(svg).count(f"{tick}%") for tick in range(0, 101, 20)] == [2] * 6
