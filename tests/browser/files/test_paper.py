"""What a Workbench's file says to a committee, on a screen, a phone and paper."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.pages import button

loans = cl.datasets.german_credit().to_pandas().assign(month=np.arange(1000) % 6)
MONEY = {"amount": "amount", "payoff_per_amount": {"tn": 1.2, "fn": -4.5}, "currency": "€"}


def paper(**options):
    options = {"data": loans, "higher_is": "negative", "row_name": "loans", **MONEY, **options}
    return cl.Workbench("bad", "points", **options)


def test_a_round_cutoff_is_only_the_best_of_the_round_ones(export):
    w = paper(step=25)
    assert w.point.profit < w.evaluation.best("profit").profit
    said = export(w).locator("[data-expectations]")
    expect(said).to_contain_text("the most of any cutoff that is a multiple of 25")


def test_profit_names_the_rows_that_it_is_of(export):
    waiting = loans.assign(bad=loans["bad"].where(loans.index % 10 > 0))
    said = export(paper(data=waiting, missing="keep_unlabelled")).locator("[data-expectations]")
    expect(said).to_contain_text("On 1,000 loans")
    expect(said).to_contain_text("Profit, on the 900 with an outcome")


def test_the_readers_cutoff_is_not_called_the_proposal(export):
    root = export(paper(current=500))
    expect(root.locator('[data-row="proposed"] th')).to_have_text("Proposed")
    said = root.locator("[data-expectations]").inner_text()
    assert re.search(r"down from [\d.]+%.*profit up by ≈?€", said)
    pages.drag(root, -60)
    expect(root.locator('[data-row="proposed"] th')).to_have_text("Your cutoff")


def test_the_main_section_is_calm_until_more_is_asked_for(export):
    root = export(paper())
    expect(root.locator(".cl-layout [role=tab]:visible, .cl-metric:visible")).to_have_count(0)
    button(root, "More figures and views").click()
    expect(root.locator('[data-metric="recall"]')).to_be_visible()
    expect(pages.tab(root, "Ranking")).to_be_visible()


def test_each_printed_term_is_defined_once_in_the_users_words(export):
    root = export(paper())
    terms = root.locator(".cl-terms dt").all_inner_texts()
    assert {"Gini", "AUC", "KS", "Lift", "Exposure", "Recall"} <= set(terms)
    assert len(set(terms)) == len(terms)
    assert not {"PSI", "Holdout", "Brier score"} & set(terms)
    expect(root.locator(".cl-terms")).to_contain_text("The share of all loans that are approved.")


@pytest.mark.parametrize("currency", ["€", "CHF"])
def test_money_has_its_currency(export, currency):
    root = export(paper(currency=currency, segments="housing"))
    assert all(currency in text for text in root.locator('[data-unit="money"]').all_inner_texts())
    assert currency in root.locator('[aria-label="Profit curve"] .cl-axes').text_content()


def test_on_a_phone_cells_have_headings_and_the_matrix_is_beside_the_handle(page, export):
    page.set_viewport_size({"width": 360, "height": 640})
    root = export(paper(period="month", current=500))
    button(root, "Table").click()
    cell = root.locator('[data-table="Over time"] [data-column="bad_rate"]').first
    heading = cell.evaluate("cell => getComputedStyle(cell, '::before').content")
    assert heading == '"Bad rate of approved"'
    clipped = "all => all.filter((e) => e.scrollWidth > e.clientWidth + 1).length"
    assert root.locator('[data-unit="money"]').evaluate_all(clipped) == 0
    matrix, lower = (root.locator(s).bounding_box() for s in (".cl-matrix", ".cl-distributions"))
    assert 0 < lower["y"] + lower["height"] - matrix["y"] < 400


def test_print_has_no_controls(page, export):
    root = export(paper(period="month", segments="housing", thresholds={"own": 500}))
    page.emulate_media(media="print")
    # A row's name is a button too, and is printed as text.
    expect(root.locator("select:visible, button:visible:not(th *)")).to_have_count(0)


def test_the_very_best_cutoff_is_not_said_to_be_near_it(export):
    w = paper(view="profit")
    w.threshold = w.evaluation.best("profit").threshold
    root = export(w)
    expect(root.locator("[data-optimum=profit] text")).to_have_text(
        f"Most profit at {w.threshold:g}"
    )
    # The KS cutoff's profit is an estimate, and so is what it costs.
    expect(root.locator("[data-caption=profit]")).to_contain_text(re.compile("costs ≈€"))


def test_a_model_keeps_its_name_and_rows_with_no_outcome_are_not_passed_over(export):
    waiting = loans.assign(bad=loans["bad"].where(loans.index % 10 > 0))
    w = cl.Workbench(
        "bad",
        ["pd_gbm", "pd_logit"],
        data=waiting,
        missing="keep_unlabelled",
        current={"pd_logit": 0.5},
        threshold=0.6,
        **MONEY,
    )
    root = export(w)
    expect(root.locator("[data-expectations]")).to_contain_text("pd_logit at 0.5.")
    assert w.tables()["Swaps"]["rows"][0] > 0
    expect(root.locator("[data-table=Swaps] thead")).to_contain_text("profit, where known")
    expect(root.locator("[data-swap]")).to_have_count(0)
    w.current = None
    expect(export(w).locator("[data-swap=pd_gbm]")).to_contain_text("rows with an outcome")


def test_the_sql_says_which_name_is_a_stand_in(export):
    root = export(cl.Workbench(*cl.simulate(500)))
    expect(root.locator("[data-stand-ins]")).to_contain_text("score is a stand-in")


def test_the_base_rate_is_rounded_alike_everywhere(export):
    root = export(cl.ROCExplorer(np.arange(400) < 87, np.arange(400) % 50))
    expect(root).to_contain_text("21.8% positive")
    expect(root.get_by_label("Base rate in percent")).to_have_value("21.8")


def test_declined_applicants_keep_their_heading_and_hide_the_most_profit(export):
    declined = loans.assign(bad=loans["bad"].where(loans["points"] >= 500))
    w = paper(data=declined, missing="keep_unlabelled", threshold=510, review_threshold=530)
    root = export(w)
    heading = root.locator(".cl-unlabelled th")
    assert heading.evaluate("e => e.scrollWidth <= e.clientWidth")
    expect(root.locator(".cl-body [data-optimum=profit]")).to_have_count(0)
    expect(root.locator(".cl-gallery [data-optimum=profit]")).to_have_count(1)
