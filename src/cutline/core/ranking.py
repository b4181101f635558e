"""Figures about the whole ranking: AUC and its variance, average precision, KS."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from .counts import Counts, Sums, Tally
from .formulas import Scope
from .types import Direction, Floats

ROUNDING = 1e-13
"""Values this close, relative to their size, are equally good."""


def variance_of_mean(tally: Tally, weighted_squares: float) -> float:
    """The linearised variance of a class's weighted mean, from the sum of (w * residual)**2.

    Without weights this is the sample variance over n. With one row it is NaN.
    """
    pairs = tally.total() ** 2 - tally.total("squares")
    return weighted_squares / pairs if tally.total("rows") > 1 and pairs > 0 else math.nan


class Ranking:
    """Computes each figure when it is first asked for. All are NaN without both classes."""

    def __init__(self, counts: Counts, higher_is: Direction):
        self.counts, self.higher_is = counts, higher_is
        self.defined = bool(len(counts.pos.scores) and len(counts.neg.scores))

    @cached_property
    def _weights(self) -> tuple[Floats, Floats, Floats]:
        """The weight of positives below each step's edges, and of negatives before and through."""
        steps, neg = self.counts.steps, self.counts.neg
        before = neg.before(steps.neg_before)
        through = before if steps.neg_through is steps.neg_before else neg.before(steps.neg_through)
        return self.counts.pos.before(steps.pos_edges), before, through

    @cached_property
    def _step_weight(self) -> Floats:
        return np.diff(self._weights[0])

    @cached_property
    def pairs(self) -> tuple[float, float, float]:
        """The weight of positive-negative pairs that are concordant, discordant and tied."""
        _, before, through = self._weights
        above = float(self._step_weight @ before)
        tied = 0.0 if through is before else float(self._step_weight @ (through - before))
        below = float(self._step_weight @ (self.counts.neg.total() - through))
        return (above, below, tied) if self.higher_is == "positive" else (below, above, tied)

    @cached_property
    def auc(self) -> float:
        concordant, _, tied = self.pairs
        return (concordant + tied / 2) / sum(self.pairs) if self.defined else math.nan

    @cached_property
    def variance(self) -> float:
        """DeLong's variance of the AUC."""
        if not self.defined:
            return math.nan
        pos, neg, steps = self.counts.pos, self.counts.neg, self.counts.steps
        pos_below, before, through = self._weights
        upward = self.auc if self.higher_is == "positive" else 1 - self.auc
        pos_residual = (before + through) / (2 * neg.total()) - upward
        pos_squares = np.diff(pos.before(steps.pos_edges, "squares"))
        # Negatives between two steps share one placement; those tied with a step share another.
        between = 1 - pos_below / pos.total() - upward
        tied = (between[:-1] + between[1:]) / 2
        starts, ends = (neg.before(i, "squares") for i in (steps.neg_before, steps.neg_through))
        between_squares = np.append(starts, neg.total("squares")) - np.append(0, ends)
        return variance_of_mean(pos, float(pos_squares @ pos_residual**2)) + variance_of_mean(
            neg, float(between_squares @ between**2 + (ends - starts) @ tied**2)
        )

    def placements(self, scores: Floats, positive: bool) -> Floats:
        """For rows of one class, the share of the other class that each is ranked right against."""
        other = self.counts.neg if positive else self.counts.pos
        order = np.argsort(scores)
        below = sum(
            other.before(other.scores.searchsorted(scores[order], side))
            for side in ("left", "right")
        )
        share = np.empty(len(scores))
        share[order] = below / (2 * other.total())
        return share if positive == (self.higher_is == "positive") else 1 - share

    def corner_sums(self) -> Sums:
        """The weights at each split that has just flagged another positive score."""
        pos_below, before, through = self._weights
        upward = self.higher_is == "positive"
        return self.counts.totals(["weight"]) | {
            "pos_weight_below": pos_below[:-1] if upward else pos_below[1:],
            "neg_weight_below": before if upward else through,
        }

    def cut_at_step(self, step: int, above: bool) -> float:
        """The cut just below a step's score, or just above it."""
        score = self.counts.steps.scores[step]
        with np.errstate(over="ignore"):
            return float(np.nextafter(score, np.inf) if above else score)

    def average_precision(self, scope: Callable[[Sums], Scope]) -> float:
        if not self.defined:
            return math.nan
        # Precision is undefined only at a step whose weight is lost in rounding.
        precision = np.nan_to_num(scope(self.corner_sums())["precision"], copy=False)
        return min(float(self._step_weight @ precision) / self.counts.pos.total(), 1.0)

    @cached_property
    def _gaps(self) -> tuple[Floats, Floats]:
        """How far negatives lead just below each step, and positives lead just above it."""
        pos_below, before, through = self._weights
        positives, negatives = self.counts.pos.total(), self.counts.neg.total()
        pos_share, neg_share = pos_below / positives, before / negatives
        through_share = neg_share if through is before else through / negatives
        return neg_share - pos_share[:-1], pos_share[1:] - through_share

    @cached_property
    def ks(self) -> float:
        return max(float(gap.max()) for gap in self._gaps) if self.defined else math.nan

    @cached_property
    def ks_threshold(self) -> float:
        if not self.defined:
            return math.nan
        fewest = max if self.higher_is == "positive" else min
        cuts = [
            self.cut_at_step(fewest(best[0], best[-1]), above)
            for above, gap in zip((False, True), self._gaps, strict=True)
            if len(best := np.flatnonzero(gap >= self.ks - ROUNDING))
        ]
        return float(self.counts.thresholds_for(fewest(cuts))[0])
