"""The walk on books whose outcomes are missing where it matters.

Volumes must be exact. So must a lender's cells, unless they hold declined rows. An estimate must be
marked, and be the one that Python has.
"""

import math

import numpy as np
import pytest

from tests.walk import truth as truths
from tests.walk.acts import Chooser
from tests.walk.books import Book
from tests.walk.brute import CELLS
from tests.walk.hosts import Wired
from tests.walk.walk import Step

VOLUMES = ("flagged", "reviewed", "approved", "flag_rate", "review_rate", "approval_rate")


class UnevenBook(Book):
    def __init__(self, seed, is_lender):
        self.is_lender = is_lender
        super().__init__(seed, sizes=(400,))
        self.keywords["missing"] = "keep_unlabelled"
        self.keywords.pop("base_rate", None)

    def _draw_shape(self):
        super()._draw_shape()
        if self.has_classes:
            self.has_classes, self.forms = False, {"risk": "probability"}
            self.first, self.upward = "risk", {"risk": True}
        self.unlabelled, self.engine, self.is_lazy = False, "pandas", False

    def _draw_data_keywords(self):
        super()._draw_data_keywords()
        self.may_reweight = False

    def _draw_rows(self, size, drift=0.0):
        frame = super()._draw_rows(size, drift)
        risk = self.scores(frame, self.first) * (1 if self.upward[self.first] else -1)
        is_risky = risk > np.quantile(risk, 0.7)
        by_chance = self.random.random(len(frame)) < 0.75
        return frame.assign(y=frame.y.mask(is_risky if self.is_lender else ~is_risky & by_chance))


def check(step):
    truth, screen, is_lender = step.truth, step.screen, step.book.is_lender
    point = {n: math.nan if value is None else value for n, value in step.python["point"].items()}
    for name in point.keys() & VOLUMES:
        assert point[name] == pytest.approx(truth.now[name]), name
    for name in point.keys() & CELLS if is_lender else ():
        is_unknown = np.isnan(truth.rows.y[truth.main.zones == CELLS[name][0]]).any()
        expected = math.nan if is_unknown else truth.now[name]
        assert point[name] == pytest.approx(expected, nan_ok=True, abs=1e-6), name
    for element in screen.find("[data-cell], [data-metric]"):
        name, value = (
            element.get("data-cell") or element.get("data-metric"),
            element.get("data-value"),
        )
        if name in point:
            assert float(value) == pytest.approx(point[name], nan_ok=True, abs=1e-6), (
                f"{name} of {step.book}, under {step.python['settings']}"
            )
            is_marked = element.get("data-estimate") is not None
            if is_lender or name in VOLUMES:
                assert not is_marked, name
            elif point[name] > 1e-6 and name in CELLS:
                assert is_marked, name
    assert not [box for box in screen.find("kbd, b, td") if "NaN" in box.text_content()]


@pytest.mark.parametrize("is_lender", [True, False])
@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 12))]
)
def test_a_walk_with_uneven_outcomes(page, seed, is_lender):
    host, book, random = Wired(page), UnevenBook(seed, is_lender), np.random.default_rng(seed)
    host.open(seed, book)
    try:
        for _ in range(12):
            check(step := Step(host, book))
            Chooser(random, step.screen, step.truth).next_act().perform(host)
    finally:
        host.close()
        truths.forget_books()
