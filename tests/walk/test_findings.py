"""Faults that a walk found, each as a case of its own."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline as cl
from tests import pages
from tests.browser.bridge import Bridge


def test_the_menus_of_grades_offer_none_that_would_cross(page):
    grades = pd.Categorical(list("ABCDE") * 4, ordered=True)
    w = cl.KSCutoffPicker(np.arange(20) % 3 == 0, grades, threshold="D", review_threshold="C")
    root = Bridge(page, w).root

    def offered(label):
        return root.get_by_label(label).locator("option").all_text_contents()

    assert offered("Review value") == list("ABCD")
    assert offered("Threshold value") == [*"CDE", "beyond E"]


def test_the_repaired_probability_is_at_the_cutoff_that_is_being_moved(page, loans):
    options = {"segments": "housing", "thresholds": {"rent": 0.6}, "segment": "rent"}
    w = cl.CalibrationWidget("bad", "pd_gbm", 0.2, data=loans, method="logistic", **options)
    bridge = Bridge(page, w)
    pages.button(bridge.root, "Details").click()
    shown = bridge.root.locator("[data-recalibrated]").get_attribute("data-value")
    assert float(shown) == pytest.approx(w.recalibrator.predict([0.6])[0])


@pytest.mark.filterwarnings("error")
def test_matching_a_rival_around_a_segments_cutoff_raises_no_warning(loans):
    options = {"higher_is": {"points": "negative"}, "segments": "housing", "data": loans}
    w = cl.KSCutoffPicker("bad", ["pd_gbm", "points"], 0.3, thresholds={"own": 0.5}, **options)
    own, matched = w.tables()["Models"]["flag_rate"]
    assert matched == pytest.approx(own, abs=0.01)


def opened_file(page, widget, folder):
    page.goto(widget.to_html(folder / "file.html").as_uri())
    pages.drawn(page)
    return page.locator(".cutline")


def test_a_band_between_two_estimates_is_an_estimate(page, tmp_path, loans):
    w = cl.Workbench("bad", "pd_gbm", data=loans, sample_weight="duration")
    cells = opened_file(page, w, tmp_path).locator('[data-table="Gains table"] [data-column=rows]')
    assert {text[0] for text in cells.all_text_contents()[1:-1]} == {"≈"}


def test_swaps_away_from_the_proposal_are_estimates_at_the_same_grade(page, tmp_path, loans):
    scores = {"fine": loans["pd_gbm"], "coarse": (loans["pd_logit"] > 0.3) * 1}
    root = opened_file(page, cl.ROCExplorer(loans["bad"], scores, 0.3), tmp_path)
    rate = root.locator('[data-swap="fine"] b[data-value]')
    assert rate.get_attribute("data-estimate") is None
    pages.type_threshold(root, 0.2)
    assert rate.inner_text().startswith("≈")


def test_a_few_rows_in_one_of_todays_zones_leave_a_large_segment_its_ratio(page, tmp_path, loans):
    declined = np.zeros(1000, bool)
    declined[np.flatnonzero(loans["housing"] == "own")[:100]] = True
    declined[np.flatnonzero(loans["housing"] == "rent")[:3]] = True
    options = {"segments": "housing", "reference": "own", "current": declined}
    root = opened_file(page, cl.Workbench("bad", "pd_gbm", data=loans, **options), tmp_path)
    shown = pages.rows(root, "Who is affected")["rent"]["approval_ratio_today"]
    assert shown == pytest.approx((1 - 3 / 179) / (1 - 100 / 713))


@pytest.mark.parametrize("models", [["pd_gbm", "pd_logit"], ["pd_logit", "pd_gbm"]])
def test_a_rivals_review_threshold_is_the_one_that_its_segments_use(page, loans, models):
    options = {"review_threshold": 0.3, "segments": "housing", "thresholds": {"own": 0.6}}
    w = cl.KSCutoffPicker("bad", models, 0.3, data=loans, **options)
    shown = pages.rows(Bridge(page, w).root, "Models")[models[1]]
    assert shown["review_threshold"] == w.tables()["Models"]["review_threshold"][1]


def test_a_segment_of_one_class_in_an_engine_leaves_the_swap_sets_whole(loans):
    frame = loans.to_pandas()
    frame.loc[frame.housing == "rent", "bad"] = 0
    options = {"segments": "housing", "thresholds": {"own": 0.5}}
    lazy, in_memory = (
        cl.KSCutoffPicker("bad", ["pd_gbm", "pd_logit"], 0.3, data=data, **options).tables()
        for data in (duckdb.from_df(frame), frame)
    )
    assert lazy["Swap sets"]["rows"].tolist() == in_memory["Swap sets"]["rows"].tolist()
