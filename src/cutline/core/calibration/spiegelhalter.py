"""Spiegelhalter's test: is the Brier score what true probabilities would give?"""

import math

from ..counts.counts import Counts
from ..counts.groups import Entries, Groups
from ..counts.sorting import dot
from .reliability import quantile_edges
from .weights import class_ratio


def spiegelhalter(counts: Counts, entries: tuple[Entries, Entries], impossible: bool) -> float:
    """The z statistic. `impossible` says that some row was certain and wrong."""
    excess = variance = towards_neg = 0.0
    for outcome, (p, weights) in zip((1, 0), entries, strict=True):
        lever = 1 - 2 * p
        weighted = weights * lever
        excess += dot(weighted, outcome - p)
        weighted *= lever
        weighted *= p
        weighted *= 1 - p
        variance += float(weighted.sum())
        towards_neg += dot(weighted, p)
    if counts.weighted:
        squares = [Entries.of(tally, "squares") for tally in counts.sides.values()]
        pos, neg = map(_typical_weight, entries, squares, (1, 0))
        variance = (pos or neg) * (variance - towards_neg) + (neg or pos) * towards_neg
        variance = max(variance, _if_weights_ignore_outcomes(counts, squares))
    if variance <= 0:
        return math.inf if impossible else math.nan
    hit, miss = counts.pos.values, counts.neg.values
    effect = counts.design.of_mean(lambda: ((1 - hit) * (1 - 2 * hit), -miss * (1 - 2 * miss)))
    return excess / math.sqrt(variance * effect.at())


def _typical_weight(entries: Entries, squares: Entries, outcome: int) -> float:
    """A class's sum of w**2 over its sum of w, as they enter the variance."""
    p, weights = entries
    share = ((outcome - p) * (1 - 2 * p)) ** 2
    total = dot(weights, share)
    return dot(squares.weights, share) / total if total else 0.0


def _if_weights_ignore_outcomes(counts: Counts, squares: list[Entries]) -> float:
    """The variance given each row's weight, unless the classes are shown to be weighted apart.

    A few light positives would otherwise hide that a heavy row could have been one.
    """
    if class_ratio(Groups.cut_at(counts, quantile_edges(counts, 10))) != 1:
        return 0.0
    return sum(dot(squared, p * (1 - p) * (1 - 2 * p) ** 2) for p, squared in squares)
