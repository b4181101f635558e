"""Figures about the whole ranking: AUC and its variance, average precision, KS."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import permutations

import numpy as np

from ..direction import Direction
from ..types import Floats
from .counts import Counts, Sums, Tally
from .design import Effect
from .sorting import chunks, dot, run_edges

ROUNDING = 1e-13
"""Values this close, relative to their size, are equally good."""

_REVERSED_Z = 1.645
"""One-sided, at 5%."""


def variance_of_mean(tally: Tally, weighted_squares: float) -> float:
    """The linearised variance of a class's weighted mean, from the sum of (w * residual)**2.

    Without weights this is the sample variance over n. With one row it is NaN.
    """
    pairs = tally.total() ** 2 - tally.total("squares")
    return weighted_squares / pairs if tally.total("rows") > 1 and pairs > 0 else math.nan


class Ranks:
    """Computes each figure when it is first asked for. All are NaN without both classes."""

    def __init__(self, counts: Counts, direction: Direction):
        self.counts, self.direction = counts, direction
        self.defined = bool(len(counts.pos.scores) and len(counts.neg.scores))

    def _weights(self, chunk: slice | None = None) -> tuple[Floats, Floats, Floats]:
        """The weight of positives below each step's edges, and of negatives before and through."""
        steps, neg = self.counts.steps, self.counts.neg
        chunk = chunk or slice(0, len(steps.scores))
        before = through = neg.before(steps.neg_before[chunk])
        if steps.neg_through is not steps.neg_before:
            through = neg.before(steps.neg_through[chunk])
        pos_below = self.counts.pos.before(steps.pos_edges[chunk.start : chunk.stop + 1])
        return pos_below, before, through

    def _chunks(self) -> Iterator[slice]:
        return chunks(len(self.counts.steps.scores))

    @cached_property
    def pairs(self) -> tuple[float, float, float]:
        """The weight of positive-negative pairs that are concordant, discordant and tied."""
        above = below = tied = 0.0
        for pos_below, before, through in map(self._weights, self._chunks()):
            step_weight = pos_below[1:] - pos_below[:-1]
            above += dot(step_weight, before)
            tied += 0.0 if through is before else dot(step_weight, through - before)
            below += dot(step_weight, self.counts.neg.total() - through)
        return self.direction.either((above, below, tied), (below, above, tied))

    @cached_property
    def auc(self) -> float:
        concordant, _, tied = self.pairs
        return (concordant + tied / 2) / sum(self.pairs) if self.defined else math.nan

    @cached_property
    def _under_design(self) -> tuple[float, Effect]:
        if not self.defined:
            return math.nan, Effect()
        return self.counts.design.of_ranking(
            lambda: (self.placements(True), self.placements(False)), self.row_variance
        )

    @property
    def variance(self) -> float:
        """Of the AUC: DeLong's, or Obuchowski's where the rows come in clusters."""
        return self._under_design[0]

    @property
    def effect(self) -> Effect:
        """The design effect on the AUC."""
        return self._under_design[1]

    @cached_property
    def row_variance(self) -> float:
        """DeLong's variance of the AUC, which takes each row for a separate case."""
        if not self.defined:
            return math.nan
        pos, neg, steps = self.counts.pos, self.counts.neg, self.counts.steps
        pos_below, before, through = self._weights()
        upward = self.direction.either(self.auc, 1 - self.auc)
        pos_residual = (before + through) / (2 * neg.total()) - upward
        pos_squares = np.diff(pos.before(steps.pos_edges, "squares"))
        # Negatives between two steps share one placement; those tied with a step share another.
        between = 1 - pos_below / pos.total() - upward
        tied = (between[:-1] + between[1:]) / 2
        starts, ends = (neg.before(i, "squares") for i in (steps.neg_before, steps.neg_through))
        between_squares = np.append(starts, neg.total("squares")) - np.append(0, ends)
        seen = variance_of_mean(pos, dot(pos_squares, pos_residual**2)) + variance_of_mean(
            neg, dot(between_squares, between**2) + dot(ends - starts, tied**2)
        )
        return seen + self._unseen_variance() if self.counts.estimated else seen

    def _unseen_variance(self) -> float:
        """What one more row of each class would add, if it lay among the other class.

        A few labels may stand for most of the rows, and by chance be all of one class.
        """
        total = 0.0
        for own, other in permutations(self.counts.sides.values()):
            edges = run_edges(other.scores)
            weights, squares = (np.diff(other.before(edges, q)) for q in ("weight", "squares"))
            each = squares / np.where(weights > 0, weights, np.inf)
            below = (weights.cumsum() - weights / 2) / other.total()
            right = below if (own is self.counts.pos) == self.direction.upward else 1 - below
            shifts = (right - self.auc) * each / (own.total() + each)
            total += dot(weights, shifts**2) / other.total()
        return total

    @property
    def is_reversed(self) -> bool:
        """Whether the scores run against the direction by more than chance."""
        return self.auc < 0.5 and not self.auc + _REVERSED_Z * math.sqrt(self.variance) >= 0.5

    def placements(self, positive: bool) -> Floats:
        """For each entry of one class, the share of the other that it is ranked right against."""
        pos_edges, neg_edges = self.counts.steps.run_edges(len(self.counts.neg.scores))
        own, others = (pos_edges, neg_edges) if positive else (neg_edges, pos_edges)
        other = self.counts.neg if positive else self.counts.pos
        below = other.before(others)
        share = (below[:-1] + below[1:]) / (2 * other.total())
        upward = positive == self.direction.upward
        return np.repeat(share if upward else 1 - share, np.diff(own))

    def corner_sums(self) -> Sums:
        """The weights at each split that has just flagged another positive score."""
        sums = self._corner_sums(*self._weights())
        if self.counts.unlabelled is None:
            return sums
        scores = self.counts.steps.scores
        with np.errstate(over="ignore"):
            cuts = scores if self.direction.upward else np.nextafter(scores, np.inf)
        return sums | self.counts.unlabelled_below(cuts, ["weight"])

    def _corner_sums(self, pos_below: Floats, before: Floats, through: Floats) -> Sums:
        upward = self.direction.upward
        return self.counts.totals(["weight"]) | {
            "pos_weight_below": pos_below[:-1] if upward else pos_below[1:],
            "neg_weight_below": before if upward else through,
        }

    def cut_at_step(self, step: int, above: bool) -> float:
        """The cut just below a step's score, or just above it."""
        score = self.counts.steps.scores[step]
        with np.errstate(over="ignore"):
            return float(np.nextafter(score, np.inf) if above else score)

    def average_precision(self, precision_at: Callable[[Sums], Floats]) -> float:
        if not self.defined:
            return math.nan
        total = 0.0
        for pos_below, before, through in map(self._weights, self._chunks()):
            precision = precision_at(self._corner_sums(pos_below, before, through))
            # It is undefined only at a step whose weight is lost in rounding.
            precision[~np.isfinite(precision)] = 0
            total += dot(pos_below[1:] - pos_below[:-1], precision)
        return min(total / self.counts.pos.total(), 1.0)

    def _gaps(self, chunk: slice) -> tuple[Floats, Floats]:
        """How far negatives lead just below each step, and positives lead just above it."""
        pos_below, before, through = self._weights(chunk)
        positives, negatives = self.counts.pos.total(), self.counts.neg.total()
        pos_share, neg_share = pos_below / positives, before / negatives
        through_share = neg_share if through is before else through / negatives
        return neg_share - pos_share[:-1], pos_share[1:] - through_share

    @cached_property
    def ks(self) -> float:
        if not self.defined:
            return math.nan
        return max(float(gap.max()) for chunk in self._chunks() for gap in self._gaps(chunk))

    @cached_property
    def ks_threshold(self) -> float:
        if not self.defined:
            return math.nan
        fewest = self.direction.fewest
        cuts = [
            self.cut_at_step(chunk.start + fewest(best), above)
            for chunk in self._chunks()
            for above, gap in zip((False, True), self._gaps(chunk), strict=True)
            if len(best := np.flatnonzero(gap >= self.ks - ROUNDING))
        ]
        cut = np.array([fewest(cuts)])
        if self.counts.unlabelled is not None:  # flag none of them that the gap does not need
            low, high = map(self.counts.rounded, self.counts.labelled.gaps(cut))
            cut = self.direction.either(high, np.nextafter(low, np.inf))
        return float(self.counts.thresholds_for(cut)[0])
