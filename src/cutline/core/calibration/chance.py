"""How far groups stray from their predictions by chance, when the probabilities are true."""

import math
from typing import NamedTuple

import numpy as np

from ..counts.counts import Counts
from ..counts.groups import Groups
from ..types import Floats
from .weights import cautious_weights, effective_rows, tested_together

_ENOUGH_FOR_CHI_SQUARED = 5
"""Expected rows of the rarer class in a group."""
_NEVER_MISLEADS = 0.1
"""A p-value above this needs no correction."""


class Trials(NamedTuple):
    """Groups as binomial experiments among their rows.

    Weights that favour a class change the odds: where each good stands for ten, a row is ten
    times as likely to be bad. Uneven weights leave fewer rows, and fractions of a hit.
    """

    rows: Floats
    hits: Floats
    chance: Floats
    """Of a hit, if the probabilities are true."""
    units: Floats
    """The weight of a hit, and of a miss."""

    @classmethod
    def of(cls, counts: Counts, groups: Groups) -> "Trials":
        units = cautious_weights(counts, groups)
        hits, misses = groups.weight / units
        rows = np.maximum((hits + misses).round(), 1)
        chance = _share(groups.predicted * units[1], (1 - groups.predicted) * units[0])
        return cls(rows, (rows * _share(hits, misses)).round(9), chance, units)

    @property
    def variance(self) -> Floats:
        """Of each group's hits."""
        return self.rows * self.chance * (1 - self.chance)

    def rate_of(self, hits: Floats) -> Floats:
        """The weighted rate that so many hits would show."""
        return _share(hits * self.units[0], (self.rows - hits) * self.units[1])


def _share(part: Floats, rest: Floats) -> Floats:
    return part / (part + rest)


def at_least(hits: Floats, rows: Floats, rate: Floats) -> Floats:
    """The binomial chance of `hits` or more, extended to fractional counts."""
    from scipy.special import betainc

    tail = betainc(hits, np.maximum(rows - hits, 0) + 1, rate)
    return np.select([hits <= 0, hits > rows], [1.0, 0.0], tail)


def _most_hits(rows: Floats, rate: Floats, tail: float) -> Floats:
    """The smallest count that is exceeded with a chance of at most `tail`."""
    low, high = np.zeros(len(rows)), rows
    while (low < high).any():
        middle = (low + high) // 2
        enough = at_least(middle + 1, rows, rate) <= tail
        low, high = np.where(enough, low, middle + 1), np.where(enough, middle, high)
    return high


def consistency_band(trials: Trials, level: float) -> tuple[Floats, Floats]:
    """Limits that hold every group's observed rate at once, with a chance of `level` or more."""
    rows, _, chance, _ = trials
    tail = -math.expm1(math.log(level) / len(rows)) / 2
    # Half a row more puts each limit between two possible rates, so that no dot sits on it.
    most_hits, most_misses = (
        np.minimum(_most_hits(rows, side, tail) + 0.5, rows) for side in (chance, 1 - chance)
    )
    return trials.rate_of(rows - most_misses), trials.rate_of(most_hits)


def error_by_chance(counts: Counts, groups: Groups) -> tuple[float, float]:
    """The mean and the standard deviation of the expected calibration error."""
    rate, share = groups.predicted, groups.total / groups.total.sum()
    rows = np.maximum(effective_rows(counts, groups, rate).round(), 1)
    # De Moivre: the mean distance of a binomial count from its mean, in closed form.
    first = np.floor(rows * rate) + 1
    exactly = at_least(first, rows, rate) - at_least(first + 1, rows, rate)
    distance = 2 * first * (1 - rate) * exactly
    spread = (share / rows) ** 2 @ np.maximum(rows * rate * (1 - rate) - distance**2, 0)
    return float(share @ (distance / rows)), math.sqrt(spread)


class HosmerLemeshow(NamedTuple):
    statistic: float
    df: int
    p_value: float


def hosmer_lemeshow(counts: Counts, groups: Groups) -> HosmerLemeshow:
    from scipy.special import chdtrc, chdtri

    groups = tested_together(counts, groups)
    predicted, observed = groups.predicted, groups.observed
    gap, spread = observed - predicted, predicted * (1 - predicted)
    # A group that is certain and right could not have come out otherwise, so it tests nothing.
    free = (spread > 0) | (gap != 0)
    if not free.any():
        return HosmerLemeshow(math.nan, 0, math.nan)
    rows = effective_rows(counts, groups, predicted)
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        terms = rows * gap**2 / spread
    statistic, df = float(terms[free].sum()), int(free.sum())

    # One positive where 0.01 are expected adds 100, as if it could never happen. Such a group
    # adds only what its exact chance is worth.
    few, hits, chance, _ = Trials.of(counts, groups)
    hits, chance = np.where(gap > 0, [hits, chance], [few - hits, 1 - chance])
    mid_p = at_least(hits, few, chance) + at_least(hits + 1, few, chance)
    worth = chdtri(1, np.minimum(mid_p, 1))
    sparse = rows * np.minimum(predicted, 1 - predicted) < _ENOUGH_FOR_CHI_SQUARED
    tempered = np.where(sparse, worth, terms)[free].sum()
    p_value = max(chdtrc(df, statistic), min(chdtrc(df, tempered), _NEVER_MISLEADS))
    return HosmerLemeshow(statistic, df, float(p_value))
