"""Scores from two normal distributions, for which every figure is known in theory."""

import math

import numpy as np

from ..core.checks import check_count, check_number, check_share
from ..core.signatures import documented
from ..core.types import Floats, Ints

MAX_SIMULATED = 100_000_000


@documented
def simulate(
    n: int = 50_000, base_rate: float = 0.05, separation: float = 1.5, seed: int = 0
) -> tuple[Ints, Floats]:
    """Labels and scores: negatives N(0, 1), and `round(n * base_rate)` positives N(separation, 1).

    One seed gives each class the same draws whatever the other arguments are.

    >>> y, s = simulate(1_000, base_rate=0.05)
    >>> int(y.sum())
    50
    """
    n = check_count("n", n, MAX_SIMULATED)
    positives = round(n * check_share("base_rate", base_rate))
    for_labels, for_positives, for_negatives = np.random.default_rng(seed).spawn(3)
    is_positive = np.zeros(n, bool)
    is_positive[for_labels.choice(n, positives, replace=False, shuffle=False)] = True
    scores = np.empty(n)
    scores[is_positive] = for_positives.normal(check_number("separation", separation), 1, positives)
    scores[~is_positive] = for_negatives.standard_normal(n - positives)
    return is_positive.astype(np.int64), scores


def probabilities(
    scores: Floats, base_rate: float, separation: float, overconfidence: float = 1.0
) -> Floats:
    """The true probability behind each simulated score, with its logit times `overconfidence`."""
    logit = math.log(base_rate / (1 - base_rate)) + separation * (scores - separation / 2)
    result: Floats = np.exp(-np.logaddexp(0, -overconfidence * logit))
    return result
