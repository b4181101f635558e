"""Two models side by side, or one beside its past: could the difference in AUC be chance?"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from ..checks import check_share
from ..counts.design import Effect
from ..counts.ranks import variance_of_mean
from ..counts.totals import running_total
from ..sample import Sample
from ..table import readable
from ..types import Floats
from .intervals import AucAsShare
from .normal import two_sided_p, z_for
from .pairing import Pairing, require, same_rows
from .sizes import smaller_class, weight_allowance
from .swaps import SWAP_FORMULAS, swap_set, swapped_weights

__all__ = [
    "SWAP_FORMULAS",
    "Comparison",
    "compare",
    "compare_with_value",
    "same_rows",
    "swap_set",
    "swapped_weights",
]

Test: TypeAlias = Literal["paired DeLong", "unpaired DeLong", "one-sample DeLong"]
Reach: TypeAlias = Callable[[float], tuple[float, float]]
"""How far an interval reaches below and above the difference, for a normal quantile."""

# From here up, DeLong's statistic is normal enough to keep its level.
_PLENTY_OF_ROWS = 100
_PLENTY_OF_EVIDENCE = 15
_SLIGHT_ALLOWANCE = 1.03
_FARTHEST_Z = 40.0


@dataclass(frozen=True)
class Comparison:
    """One model's AUC minus another's, or minus a known AUC.

    `z` is DeLong's statistic. `p_value` (two-sided) and `interval` follow from it on large
    samples, and allow for its uncertain variance on small ones.

    >>> import cutline as cl
    >>> ev = cl.Evaluation("bad", "pd_logit", data=cl.datasets.german_credit())
    >>> ev.compare(0.85).sentence("The model")
    'The model ranks worse than an AUC of 0.85: the difference is statistically significant.'
    """

    difference: float
    interval: tuple[float, float]
    z: float
    p_value: float
    test: Test
    level: float
    rows: int | None = None
    """How many rows a paired test found in common."""
    reference: float | None = None
    """The known AUC."""

    @property
    def paired(self) -> bool:
        return self.test == "paired DeLong"

    @property
    def significant(self) -> bool:
        return self.p_value < 1 - self.level

    @property
    def p_worse(self) -> float:
        """The one-sided p-value, which is small when the first AUC is the lower."""
        return self.p_value / 2 if self.difference < 0 else 1 - self.p_value / 2

    def sentence(self, first: str = "The first model", second: str | None = None) -> str:
        """Whether the difference could be chance, in words."""
        if second is None:
            known = self.reference is not None
            second = f"an AUC of {readable(self.reference)}" if known else "the second"
        if self.significant:
            verdict = "better" if self.difference > 0 else "worse"
            return (
                f"{first} ranks {verdict} than {second}: "
                "the difference is statistically significant."
            )
        few = math.isnan(self.p_value)
        why = "there are too few rows" if few else "the difference could be chance"
        return f"{first} against {second}: we cannot tell which ranks better, as {why}."

    def __repr__(self) -> str:
        low, high = map(readable, self.interval)
        rows = "" if self.rows is None else f" on {self.rows:,} rows"
        return (
            f"{self.sentence()}\nAUC difference {readable(self.difference)} ({low} to {high}), "
            f"z {readable(self.z)}, p {readable(self.p_value)}, {self.test} test{rows}."
        )


def _p_value(difference: float, reach: Reach) -> float:
    """The least error rate at which the interval leaves out zero."""
    low, high = 0.0, _FARTHEST_Z
    for _ in range(60):
        middle = (low + high) / 2
        excluded = reach(middle)[difference < 0] < abs(difference)
        low, high = (middle, high) if excluded else (low, middle)
    return two_sided_p(low)


def _judge(
    difference: float,
    variance: float,
    cautious: Reach | None,
    test: Test,
    level: float,
    rows: int | None = None,
    reference: float | None = None,
) -> Comparison:
    quantile = z_for(level)
    if variance < 1e-28:  # only rounding is left: the models agree on every pair, or on none
        difference = 0.0 if abs(difference) < 1e-14 else difference
        variance, z = 0.0, difference and math.copysign(math.inf, difference)
    else:
        z = difference / math.sqrt(variance)
    if cautious is None or math.isnan(z):
        below = above = quantile * math.sqrt(variance)
        p_value = two_sided_p(z)
    else:
        (below, above), p_value = cautious(quantile), _p_value(difference, cautious)
    interval = max(difference - below, -1.0), min(difference + above, 1.0)
    return Comparison(difference, interval, z, p_value, test, level, rows, reference)


def _has_plenty_of_rows(sample: Sample) -> bool:
    enough = round(smaller_class(sample.counts)) >= _PLENTY_OF_ROWS
    enough = enough and not sample.design.clustered
    return enough and weight_allowance(sample.counts) <= _SLIGHT_ALLOWANCE


def _residuals(pairing: Pairing, side: int, model: int = 0) -> Floats:
    """How each row's lead in one model strays from the mean lead, in that model's order."""
    own, other = pairing.samples[model].ranks, pairing.samples[1 - model].ranks
    rival = np.empty(len(pairing.positive))
    rival[pairing.orders[1 - model][side]] = other.placements(positive=side == 0)
    residual = own.placements(positive=side == 0) - (own.auc - other.auc)
    residual -= rival.take(pairing.orders[model][side])
    return residual


def _under_design(pairing: Pairing, of_rows: float) -> tuple[float, Effect]:
    """By whichever model's groups widen it most, since one may have been given none."""

    def by(model: int) -> tuple[float, Effect]:
        return pairing.samples[model].design.of_ranking(
            lambda: (_residuals(pairing, 0, model), _residuals(pairing, 1, model)), of_rows
        )

    models = [model for model in (0, 1) if pairing.samples[model].design.clustered]
    if math.isnan(of_rows):
        return of_rows, Effect()
    return max(map(by, models or [0]), key=lambda found: float(found[1].at()))


def _paired_variance(pairing: Pairing) -> float:
    first, variance = pairing.samples[0], 0.0
    for side, tally in enumerate((first.counts.pos, first.counts.neg)):
        residual = _residuals(pairing, side)
        residual *= residual
        if pairing.squares is not None:
            residual *= pairing.squares.take(pairing.orders[0][side])
        elif pairing.weights is not None:
            residual *= pairing.weights.take(pairing.orders[0][side]) ** 2
        variance += variance_of_mean(tally, float(running_total(residual)[-1]))
    return variance


def _compare_paired(pairing: Pairing, given: tuple[Sample, Sample], level: float) -> Comparison:
    first, second = pairing.samples
    difference = first.ranks.auc - second.ranks.auc
    of_rows = math.nan if math.isnan(difference) else _paired_variance(pairing)
    variance, design = _under_design(pairing, of_rows)
    if not pairing.exact and first.rows == given[0].rows == given[1].rows:
        # Each model's own bins are finer than the joint ones.
        difference = given[0].ranks.auc - given[1].ranks.auc
    size, for_weights = smaller_class(first.counts), weight_allowance(first.counts)

    def cautious(z: float) -> tuple[float, float]:
        effect = float(design.at(z))
        rows = size / (measured := min(effect, design.measured))
        # A score test takes the spread about the value tested, so n rows cannot pass z = sqrt(n).
        if rows <= max(z * z, 1):
            return math.inf, math.inf
        # Both allow for a variance that rests on few cases, so only the larger counts.
        allowance = for_weights * (rows - 1) / (rows - z * z) * measured
        allowance = max(allowance, effect) if effect > measured else allowance
        return (reach := z * math.sqrt(of_rows * allowance)), reach

    few = not _has_plenty_of_rows(first) or second.design.clustered
    return _judge(
        difference, variance, cautious if few else None, "paired DeLong", level, first.rows
    )


def _has_plenty(sample: Sample, share: AucAsShare) -> bool:
    return _has_plenty_of_rows(sample) and share.evidence >= _PLENTY_OF_EVIDENCE


def _reach(sample: Sample, z: float) -> tuple[float, float]:
    share = AucAsShare.of(sample, z)
    low, high = share.bounds(z)
    return share.auc - low, high - share.auc


def _compare_unpaired(first: Sample, second: Sample, level: float) -> Comparison:
    mine, theirs = AucAsShare.of(first), AucAsShare.of(second)

    def cautious(z: float) -> tuple[float, float]:
        (below, above), (rival_below, rival_above) = _reach(first, z), _reach(second, z)
        return math.hypot(below, rival_above), math.hypot(above, rival_below)

    plenty = _has_plenty(first, mine) and _has_plenty(second, theirs)
    variance = first.ranks.variance + second.ranks.variance
    return _judge(
        mine.auc - theirs.auc, variance, None if plenty else cautious, "unpaired DeLong", level
    )


def compare(
    first: Sample, second: Sample, level: float = 0.95, paired: bool | None = None
) -> Comparison:
    level = check_share("level", level)
    pairing = same_rows(first, second) if paired or paired is None else None
    if paired or pairing:
        return _compare_paired(require(pairing, "A paired test"), (first, second), level)
    return _compare_unpaired(first, second, level)


def compare_with_value(sample: Sample, auc: float, level: float = 0.95) -> Comparison:
    """The sample's AUC against one that is taken as known, such as its value at development."""
    share = AucAsShare.of(sample)
    cautious = None if _has_plenty(sample, share) else lambda z: _reach(sample, z)
    return _judge(
        share.auc - auc,
        sample.ranks.variance,
        cautious,
        "one-sample DeLong",
        check_share("level", level),
        reference=auc,
    )
