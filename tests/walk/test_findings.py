"""Faults that a walk found, each as a case of its own."""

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
