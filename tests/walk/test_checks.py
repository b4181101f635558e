"""The walk's own tests: its reference agrees with scikit-learn, and it sees a page that lies."""

import numpy as np
import pytest
from sklearn import metrics

from tests.walk.books import Book
from tests.walk.brute import FLAGGED, Figures, Rule
from tests.walk.hosts import Wired
from tests.walk.walk import Step


@pytest.mark.parametrize("seed", range(8))
def test_brute_force_agrees_with_scikit_learn(seed):
    book = Book(seed)
    rows = book.rows(book.first)
    rows = rows.where(rows.y >= 0)
    zones = rows.zones(Rule(book.cut(book.first, 0.3)))
    figures, risk = Figures(rows.sums(zones)), rows.score if rows.upward else -rows.score
    for found, score, given in [
        (rows.ranking["auc"], metrics.roc_auc_score, risk),
        (rows.ranking["average_precision"], metrics.average_precision_score, risk),
        (figures["precision"], metrics.precision_score, zones == FLAGGED),
        (figures["f1"], metrics.f1_score, zones == FLAGGED),
        (figures["mcc"], metrics.matthews_corrcoef, zones == FLAGGED),
    ]:
        assert found == pytest.approx(score(rows.y, given, sample_weight=rows.weight))
    fpr, tpr, _ = metrics.roc_curve(rows.y, risk, sample_weight=rows.weight)
    assert rows.ranking["ks"] == pytest.approx(np.abs(tpr - fpr).max())


LIES = {
    "find('.cl-notes').append('Saves 12% more')": "no check knows “Saves 12% more”",
    "find('[data-metric] b').append(' or 7')": "no check knows",
    "find('[data-cell=tp] .cl-cell-figures b').textContent = '9,999'": "9,999”: should read",
    "find('[data-metric]').dataset.value = 0.123": "data-value is 0.123",
    "find('[data-table] td[data-value]').textContent = '…'": "“…”: should read",
    "find('[data-table] tbody tr').remove()": "has the rows",
}


def test_a_page_that_lies_is_found_out(page):
    host, book = Wired(page), Book(0)
    host.open(0, book)
    faults = Step(host, book).check()
    assert faults == []
    page.evaluate("window.find = (selector) => document.querySelector(selector); null")
    for lie, complaint in LIES.items():
        page.evaluate(lie)
        known, faults = faults, Step(host, book).check()
        assert complaint in "\n".join(set(faults) - set(known))
    host.close()
