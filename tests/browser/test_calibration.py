"""The calibration page: its verdict, its plot, its drawer and the back-test."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.browser.samples import assert_counts, close_to, probabilities
from tests.pages import button, tab

_BOXES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"


def graded():
    """Grade B goes bad three times as often as it predicts."""
    rows, bad, p = [400, 300, 200], [4, 45, 40], [0.01, 0.05, 0.2]
    y = np.concatenate([np.arange(n) < k for n, k in zip(rows, bad, strict=True)])
    return y, np.repeat(p, rows), np.repeat(["A", "</b>B", "C"], rows)


def test_the_page_leads_with_one_verdict_and_keeps_the_rest_in_a_drawer(connect):
    y, p = probabilities()
    bridge = connect(cl.CalibrationWidget(y, p))
    root, cal = bridge.root, bridge.widget.calibration
    expect(root.locator('[data-verdict="calibration"]')).to_have_text(f"{cal.verdict}.")
    expect(root.locator("[data-band]")).to_be_visible()
    expect(root.get_by_role("region", name="Before and after")).to_have_count(0)
    assert root.bounding_box()["height"] < 600

    root.get_by_role("slider", name="Bins").press("Home")
    bridge.settle()
    assert pages.values(root, "figure")["ece"] == close_to(cal.ece_for(2))
    expect(root.locator('[data-figure="ece"]')).to_contain_text(f"gives {cal.ece_by_chance(2):.2%}")

    button(root, "Details").click()
    threshold = pages.drag(root, 60)[-1]
    assert_counts(root, y, p)
    expected = pages.rows(root, "Expected and observed")["expected"]["flagged"]
    assert expected == close_to(p[p >= threshold].sum())
    button(root, "Bin-free curve").click()
    expect(root.locator(".cl-corp")).to_have_count(2)  # the curve and its key


def test_a_grade_that_fails_alone_is_not_plainly_green(connect, export):
    names, place = [f"G{grade}" for grade in range(15)], np.arange(12_000)
    grades = pd.Series(pd.Categorical.from_codes(place // 1000, names, ordered=True))
    y = place % 1000 < np.where(grades == "G2", 10, 4)
    w = cl.CalibrationWidget(y, np.full(len(y), 0.004), grades=grades)
    for opened in (lambda: connect(w).root, lambda: export(w)):
        root = opened()
        expect(root.locator('[data-row="G2"] .cl-light')).to_have_text("Red alone")
        expect(root.locator('[data-row="G3"] .cl-light')).to_have_text("Green")
        expect(root.locator('[data-verdict="backtest"] b')).to_have_text("Tested alone, G2 fails.")
        assert pages.values(root, "figure")["concentration"] == close_to(
            1 - np.log(12) / np.log(15)
        )


def test_with_a_repair_each_threshold_names_its_scale(connect, export):
    y, p = probabilities()
    side = np.where(np.arange(len(y)) % 2, "odd", "even")
    bridge = connect(cl.CalibrationWidget(y, p, 0.6, method="logistic", segments=side))
    root, w = bridge.root, bridge.widget
    upper, lower, own = (f"{each:.1%}" for each in w.recalibrator.predict([0.6, 0.3, 0.8]))
    sentence = root.locator("[data-sentence]")
    expect(sentence).to_contain_text(f"0.6 and above (raw scores; 0.6 is {upper} after repair)")
    expect(root.locator(".cl-rule")).to_contain_text("when raw score")
    expect(root.locator(".cl-tag")).to_have_text([f"repaired {upper}", "raw 0.6"])
    assert "raw scores; 0.6 is ≈" in repr(w)

    w.review_threshold = 0.3
    bridge.settle()
    expect(sentence).to_contain_text(f"0.6 is {upper} and 0.3 is {lower} after repair")
    w.thresholds = {"odd": 0.8}
    bridge.settle()
    expect(root.locator('[data-cutoffs] [data-row="odd"] td')).to_have_text(["0.8", own])

    button(root, "Copy rule").click()
    names = {"scores": p, "segments": side, "recalibrator": w.recalibrator}
    for label in ("Python", "with repair"):
        exec(root.locator(f'[data-rule="{label}"]').text_content(), names)
    assert (np.asarray(names["actions"]) == "flag").sum() == w.point.flagged
    assert names["probabilities"] == close_to(w.recalibrator.predict(p))

    root = export(w)
    expect(root.locator("[data-sentence]")).to_contain_text("raw scores; 0.3 is ≈")
    tab(root, "Raw").click()
    expect(root.locator("[data-sentence]")).not_to_contain_text("raw")


def test_after_a_repair_the_cutoff_lies_at_its_repaired_probability(connect):
    panels = ["plot", "matrix"]
    bridge = connect(cl.CalibrationWidget(*probabilities(), method="logistic", panels=panels))
    root, w = bridge.root, bridge.widget
    before = pages.handle(root).bounding_box()["x"]
    pages.drag(root, 40)
    bridge.settle()
    assert pages.handle(root).bounding_box()["x"] - before == pytest.approx(40, abs=4)
    repaired = w.recalibrator.predict([w.threshold])[0]
    assert abs(repaired - w.threshold) > 0.05
    expect(root.locator(".cl-tag")).to_have_text(f"repaired {repaired:.1%}")


@pytest.mark.parametrize("width", [360, 900])
def test_every_dot_has_a_place_of_its_own_below_the_key(page, connect, width):
    page.set_viewport_size({"width": width, "height": 900})
    w = cl.CalibrationWidget.simulated(n=5_000, base_rate=0.05, overconfidence=3, method="isotonic")
    root = connect(w).root
    keys = root.locator("[data-key]").evaluate_all(_BOXES)
    dots = root.locator(".cl-bins circle").evaluate_all(_BOXES)
    assert max(key["bottom"] for key in keys) <= min(dot["top"] for dot in dots)
    raw = root.locator(".cl-bins.cl-before circle").evaluate_all(_BOXES)
    assert np.diff([dot["x"] for dot in raw]).min() > 4


@pytest.mark.parametrize("kind", [cl.CalibrationWidget, cl.Workbench])
def test_grades_lead_with_the_back_test(connect, kind):
    y, p, grades = graded()
    bridge = connect(kind(y, p, grades=grades, reference_auc=0.9))
    root, expected = bridge.root, cl.Calibration(y, p).backtest(grades)
    shown = pages.rows(root, "Back-test")
    assert list(shown) == ["A", "</b>B", "C", "Portfolio"]
    for column in (
        "rows",
        "positives",
        "predicted",
        "observed",
        "jeffreys_p",
        "binomial_p",
        "adjusted_p",
    ):
        assert [row[column] for row in shown.values()] == close_to(expected[column])
    expect(root.locator(".cl-light")).to_have_text(["Green", "Red", "Green", "Red"])
    expect(root.locator('[data-verdict="backtest"]')).to_contain_text("1 of 3 grades fails. </b>B")
    expect(root.locator('[data-verdict="auc"]')).to_contain_text("significantly below")
    expect(pages.handle(root)).to_have_count(0)
    tab(root, "Raw").click()
    assert_counts(root, y, p)


@pytest.mark.parametrize("defaults", [True, False])
def test_the_file_opens_on_the_whole_back_test_on_a_phone(page, export, defaults):
    page.set_viewport_size({"width": 360, "height": 800})
    y, p, grades = graded()
    root = export(cl.CalibrationWidget(y & defaults, p, grades=grades, reference_auc=0.9))
    table = root.get_by_role("region", name="Back-test", exact=True)
    assert table.bounding_box()["y"] < pages.handle(root).bounding_box()["y"]
    assert table.evaluate("(table) => table.scrollWidth <= table.clientWidth")
    assert pages.rows(root, "Back-test")["Portfolio"]["positives"] == (y & defaults).sum()
    expect(root).not_to_contain_text("NaN")
