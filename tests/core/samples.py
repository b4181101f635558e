"""Small random samples with ties, weights, amounts and either direction."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import cutline as cl
from tests import reference


def quick(examples=40):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def close(expected, tolerance=1e-9):
    return pytest.approx(expected, rel=tolerance, abs=1e-12, nan_ok=True)


def matrix(point):
    return point.tp, point.fp, point.fn, point.tn


def columns(table):
    return {name: table[name].tolist() for name in table.columns}


@dataclass(frozen=True)
class Sample:
    y: np.ndarray
    s: np.ndarray
    higher_is: str = "positive"
    weights: np.ndarray | None = None
    amounts: np.ndarray | None = None
    base_rate: float | None = None

    @property
    def upward(self):
        """The scores, turned so that higher means positive."""
        return self.s if self.higher_is == "positive" else -self.s

    @property
    def row_weights(self):
        return reference.row_weights(self.y, self.weights, self.base_rate)

    @property
    def payoffs(self):
        per_amount = None if self.amounts is None else {"tn": 0.06, "fn": -0.45}
        return {"payoff": {"fp": -1, "tp": 0.5}, "payoff_per_amount": per_amount}

    def evaluation(self):
        return cl.Evaluation(
            self.y,
            self.s,
            higher_is=self.higher_is,
            sample_weight=self.weights,
            amount=self.amounts,
            **self.payoffs,
        ).at_base_rate(self.base_rate)

    def at(self, threshold):
        cells = reference.cells(
            self.y, self.s, threshold, self.higher_is, self.weights, self.amounts, self.base_rate
        )
        return reference.metrics(cells, **self.payoffs) | {"cut": threshold}

    def points(self):
        return [self.at(t) for t in reference.every_threshold(self.s, self.higher_is)]

    def take(self, rows):
        arrays = {k: v[rows] for k, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)


@st.composite
def samples(draw, least=2, most=40):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n = draw(st.integers(least, most))
    y = rng.permutation(np.arange(n) < rng.integers(least // 2, n - least // 2 + 1))
    s = rng.normal(y * rng.choice([-1, 0, 1, 1, 3]))
    s = s.round(draw(st.sampled_from([0, 1, 15]))).astype(draw(st.sampled_from(["f8", "f4"])))
    weights = [None, rng.integers(1, 4, n) / 10, rng.lognormal(size=n)]
    return Sample(
        y.astype(int),
        s,
        draw(st.sampled_from(["positive", "negative"])),
        weights[draw(st.integers(0, 2))],
        rng.integers(-5, 50, n) * 1.1 if draw(st.booleans()) else None,
        draw(st.sampled_from([None, None, 0.02, 0.5])),
    )
