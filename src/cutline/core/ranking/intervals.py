"""Intervals for the AUC."""

import math
from typing import NamedTuple

from ..checks import check_choice
from ..counts.design import Z_95
from ..progress import finish
from ..sample import Sample
from . import bootstrap
from .normal import two_sided_p, wald, wilson, z_for
from .sizes import independent_pairs, weight_allowance

_CAUTIOUS_SPREAD = 0.75
"""The variance assumed with no evidence, as a share of the most that an AUC can have."""


class AucAsShare(NamedTuple):
    """An AUC, taken as a share of `size` independent pairs."""

    auc: float
    size: float
    evidence: float
    """Roughly, how many rows the variance was estimated from: those ranked wrongly."""

    @classmethod
    def of(cls, sample: Sample, z: float | None = Z_95) -> "AucAsShare":
        """The size that DeLong's variance implies, or a cautious one if few rows inform that.

        It allows for clusters at `z` standard errors, or with None takes the rows as separate.
        """
        ranks, auc = sample.ranks, sample.ranks.auc
        if math.isnan(ranks.variance):
            return cls(auc, math.nan, 0.0)
        effect = 1.0 if z is None else float(ranks.effect.at(z))
        variance = ranks.row_variance * weight_allowance(sample.counts) * effect
        pairs = independent_pairs(sample.counts) / min(effect, ranks.effect.measured)
        evidence = pairs * auc * (1 - auc)
        doubt = 1 / (1 + evidence**2)
        spread = (pairs**2 * variance + doubt * _CAUTIOUS_SPREAD) / (evidence + doubt)
        return cls(auc, pairs / spread, evidence)

    def bounds(self, z: float) -> tuple[float, float]:
        if math.isnan(self.size):
            return math.nan, math.nan
        low, high = wilson(self.auc, self.size, z)

        def least(share: float) -> float:
            # Wilson's bound is too near a count of one or two, where Poisson's is right.
            return float(share * two_sided_p(z) ** (1 / max(share * self.size, 1)))

        return min(low, least(self.auc)), max(high, 1 - least(1 - self.auc))


def score_interval(sample: Sample, level: float = 0.95) -> tuple[float, float]:
    return AucAsShare.of(sample, z := z_for(level)).bounds(z)


def delong_interval(sample: Sample, level: float = 0.95) -> tuple[float, float]:
    return wald(sample.ranks.auc, sample.ranks.variance, level, least=0.0)


def auc_interval(sample: Sample, method: str | None, plan: bootstrap.Plan) -> tuple[float, float]:
    check_choice("method", "score" if method is None else method, ("score", "delong", "bootstrap"))
    if method == "bootstrap":
        return finish(bootstrap.auc_interval(sample, plan), "Resampling")
    return (delong_interval if method == "delong" else score_interval)(sample, plan.level)
