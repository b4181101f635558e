"""Monotone maps from scores to probabilities."""

import math
import warnings
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..checks import check_choice
from ..counts.counts import Counts
from ..counts.groups import Entries, isotonic_blocks, pool_violators
from ..counts.sorting import dot
from ..direction import Direction
from ..types import Floats
from .logistic import Line, fit_line, overlap
from .probabilities import ROUNDING, are_probabilities

Method: TypeAlias = Literal["isotonic", "logistic"]

_NEAREST_TO_CERTAIN = 1e-15
_NO_PADDING = 1e-300


class IsotonicMap(NamedTuple):
    """Straight lines between knots, and flat beyond them."""

    scores: Floats
    probabilities: Floats

    @classmethod
    def fit(cls, counts: Counts, upward: bool, probabilities: bool) -> "IsotonicMap":
        blocks = isotonic_blocks(counts, upward)
        # A block of one class gets half a row of the other, so that it claims no certainty.
        half_rows = [[t.total() / t.total("rows") / 2] for t in counts.sides.values()]
        positives, negatives = np.where(blocks.weight > 0, blocks.weight, half_rows)
        rates = pool_violators(positives, positives + negatives, upward).x
        ends = np.column_stack([blocks.lowest, blocks.highest]).ravel()
        scores, first = np.unique(ends, return_index=True)
        return cls(scores, rates[first // 2])

    def __call__(self, scores: Floats) -> Floats:
        return np.interp(scores, self.scores, self.probabilities)


class LogisticMap(NamedTuple):
    line: Line
    padding: tuple[float, float] | None
    """For probabilities, what is added to p and to 1 - p so that 0 and 1 have finite logits."""

    @classmethod
    def fit(cls, counts: Counts, upward: bool, probabilities: bool) -> "LogisticMap":
        sides = [Entries.of(tally) for tally in counts.sides.values()]
        rows = [tally.total("rows") for tally in counts.sides.values()]
        padding = None
        if probabilities:
            p = np.concatenate([side.values for side in sides]).clip(0, 1)
            padding = _padding(p, sum(rows)), _padding(1 - p, sum(rows))
        pos, neg = (Entries(_predictor(values, padding), weights) for values, weights in sides)
        flat = Line(math.log(counts.pos.total() / counts.neg.total()), 0.0, 0.0)
        # The slope has the sign of this gap. Against the stated direction, flat fits best.
        pos_mean, neg_mean = (
            dot(x - pos.values[0], weights / weights.sum()) for x, weights in (pos, neg)
        )
        if pos_mean == neg_mean or (pos_mean > neg_mean) != upward:
            return cls(flat, padding)
        # Separated classes would make the slope infinite; Platt's targets keep it finite.
        platt = (rows[0] + 1) / (rows[0] + 2), 1 / (rows[1] + 2)
        line = fit_line(pos, neg, (1.0, 0.0) if overlap(pos, neg) else platt)
        return cls(line if (line.slope > 0) == upward else flat, padding)

    def __call__(self, scores: Floats) -> Floats:
        from scipy.special import expit

        if self.padding and (np.abs(scores - 0.5) > 0.5 + ROUNDING).any():
            warnings.warn(
                "scores has values outside 0 to 1, but this Recalibrator was fitted on "
                "probabilities. They are read as 0 or 1.",
                stacklevel=5,
            )
        level, slope, centre = self.line
        with np.errstate(over="ignore"):
            log_odds = level + slope * (_predictor(scores, self.padding) - centre)
        probabilities: Floats = expit(log_odds)
        return probabilities


def _padding(distances: Floats, rows: float) -> float:
    """Puts certain predictions just beyond the others, where they cannot dominate the fit."""
    if distances.all():
        return _NO_PADDING
    return max(float(distances.min(where=distances > 0, initial=1 / rows)) / 2, _NO_PADDING)


def _predictor(scores: Floats, padding: tuple[float, float] | None) -> Floats:
    if padding is None:
        return scores
    p = np.clip(scores, 0, 1)
    logits: Floats = np.log(p + padding[0]) - np.log(1 - p + padding[1])
    return logits


MAPS: dict[str, type[IsotonicMap] | type[LogisticMap]] = {
    "isotonic": IsotonicMap,
    "logistic": LogisticMap,
}


Map: TypeAlias = IsotonicMap | LogisticMap


def fit_map(counts: Counts, method: Method, direction: Direction, graded: bool = False) -> Map:
    """`graded` scores are positions, even if they happen to be 0 and 1."""
    check_choice("method", method, MAPS)
    if not (len(counts.pos.scores) and len(counts.neg.scores)):
        raise ValueError("The rows to fit on have only one class. Give rows of both classes.")
    probabilities = not graded and are_probabilities(counts)
    return MAPS[method].fit(counts.labelled, direction.upward, probabilities)


def apply_map(fitted: Map, scores: Floats) -> Floats:
    """Never exactly 0 or 1."""
    return np.clip(fitted(scores), _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)
