"""What people read at length or take with them: rows, saved figures and copied code."""

from pathlib import Path
from xml.etree import ElementTree

import duckdb
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn import metrics

import cutline as cl
from tests import pages
from tests.pages import button, tab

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


def test_a_saved_figure_has_its_own_figure_for_each_model_and_every_cutoff(connect):
    models = {"plain": s, "noisy": s + np.sin(np.arange(len(y)))}
    own = {"segments": [LONG, "other"] * 200, "thresholds": {LONG: 1}}
    root = connect(cl.ROCExplorer(y, models, 0.5, view="pr", **own)).root
    words = " ".join(texts(saved(root, "Precision-recall curve")))
    for name, scores in models.items():
        assert (
            f"{name}: Average precision {metrics.average_precision_score(y, scores):.3f}" in words
        )
    assert "AUC" not in words
    assert f"{LONG} 1, any other 0.5" in words


def test_log_and_zoom_reach_python(connect):
    bridge = connect(cl.ROCExplorer(y, s, 0.5))
    for name in ("Log", "Zoom"):
        button(bridge.root.locator(".cl-main-plot"), name).click()
    bridge.settle()
    assert (bridge.widget.log_x, bridge.widget.zoom) == ({"roc": True}, {"roc": 3})
    tab(bridge.root, "Lift").click()
    expect(button(bridge.root, "Zoom")).to_have_attribute("aria-pressed", "false")


def test_the_decision_curve_says_the_net_benefit_and_keeps_its_handle_on_the_curve(connect):
    p = 1 / (1 + np.exp(-s - 2))
    plot = connect(cl.ROCExplorer(y, p, 0.9, view="net_benefit")).root.locator(".cl-main-plot")
    benefit = np.where(y, 1, -9)[p >= 0.9].sum() / len(y)
    assert benefit < -0.5
    shown = plot.locator(".cl-axes .cl-tag").last.text_content()
    assert float(shown.replace("−", "-")) == pytest.approx(benefit, abs=1e-3)
    dot, grip = (plot.locator(mark).bounding_box() for mark in ("circle.cl-drawn", ".cl-grip"))
    assert dot["y"] + dot["height"] / 2 == pytest.approx(grip["y"] + grip["height"] / 2, abs=1)


def test_a_class_is_chosen_above_the_plot(connect):
    P = np.random.default_rng(0).dirichlet(np.ones(10), 400)
    bridge = connect(cl.ROCExplorer(np.arange(400) % 10, P))
    choice = bridge.root.get_by_label("Class", exact=True)
    assert choice.bounding_box()["y"] < 60
    choice.select_option("7")
    bridge.settle()
    assert bridge.widget.focus == "7"


@pytest.mark.parametrize(
    "names",
    [
        ["rent\r", " Rent", "İzmir", "o'k", None],
        list(pd.date_range("2024-01-01", periods=5)),
        list(pd.date_range("2024-03-30", periods=5, freq="13h", tz="Europe/Berlin")),
        [1.0, 2.5, np.nan, 3.0, 4.0],
    ],
    ids=["text", "days", "zoned", "numbers"],
)
@pytest.mark.parametrize("logits", [False, True])
def test_the_copied_code_decides_as_the_screen_does(connect, names, logits):
    rows = pd.DataFrame({"z": s, "g": pd.Series(names * 80)})
    cuts = {"review_threshold": 0.3, "thresholds": {names[0]: 0.8, names[2]: 0.1}}
    w = cl.ROCExplorer(y, s, 0.6, segments=rows.g, logits=logits, dialect="duckdb", **cuts)
    bridge = connect(w)
    button(bridge.root, "Copy rule").click()
    expect(bridge.root.locator("[data-stand-ins]")).to_contain_text("segment is a stand-in")
    for box, name in {"Column": "z", "Segments’ column": "g"}.items():
        bridge.root.get_by_label(box, exact=True).fill(name)
        bridge.root.get_by_label(box, exact=True).blur()
        bridge.settle()
    expect(bridge.root.locator("[data-stand-ins]")).to_have_count(0)
    sql, python = (
        bridge.root.locator(f'[data-rule="{n}"]').text_content() for n in ("SQL", "Python")
    )
    exec(python, pasted := {})
    actions = pasted["policy"].decide(s, rows.g).tolist()
    assert [action for (action,) in duckdb.from_df(rows).project(sql).fetchall()] == actions
    cells = pages.cells(bridge.root)
    assert actions.count("flag") == cells["tp"] + cells["fp"]
    assert actions.count("pass") == cells["tn"] + cells["fn"]
