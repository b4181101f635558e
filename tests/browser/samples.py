"""Data for the browser tests, and the comparison that most of them make."""

import numpy as np
import pytest

import cutline as cl
from tests import pages, reference

WIDGETS = (cl.ROCExplorer, cl.KSCutoffPicker, cl.CalibrationWidget, cl.Workbench)
PAYOFF = {"tn": 1, "fn": -5}
NOT_A_STOP = 0.7123456


def simulated():
    """More distinct scores than there are stops."""
    return cl.simulate(20_000, base_rate=0.1, separation=1.5, seed=4)


def probabilities(n=3000):
    y, s = cl.simulate(n, base_rate=0.2, separation=1.5, seed=2)
    return y, 1 / (1 + np.exp(2 - 1.9 * s))


def with_everything(kind, n=3000, **options):
    """A widget with two models, segments, a holdout and money."""
    y, p = probabilities(n)
    random = np.random.default_rng(1)
    defaults = {
        "segments": random.choice(["north", "south", "west"], n),
        "holdout": cl.Evaluation(y[::2], p[::2] ** 1.1),
        "amount": random.integers(100, 9000, n),
        "payoff": PAYOFF,
        "payoff_per_amount": {"tn": 0.06, "fn": -0.45},
    }
    models = {"champion": p, "challenger": (p + random.random(n)) / 2}
    return kind(y, models, **defaults | options)


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-7, nan_ok=True)


def assert_counts(widget, y, s, **options):
    """The page's matrix is numpy's at the page's threshold. Returns it."""
    shown = pages.cells(widget)
    assert shown == close_to(reference.cells(y, s, pages.threshold(widget), **options))
    return shown
