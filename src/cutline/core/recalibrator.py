"""`Recalibrator`: a monotone map from scores to probabilities."""

import math
import warnings
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .calibration import are_probabilities
from .checks import check_choice
from .columns import find_missing, resolve
from .counts import Counts
from .groups import Entries, isotonic_blocks, pool_violators
from .labels import Classes
from .logistic import Line, fit_line, overlap
from .ranking import Ranking
from .rows import find_incomplete, read_scores
from .rules import OPERATORS
from .sorting import dot
from .sources import read_sources
from .types import Column, Direction, Floats, Missing

Method: TypeAlias = Literal["isotonic", "logistic"]

_NEAREST_TO_CERTAIN = 1e-15
_NO_PADDING = 1e-300


class IsotonicMap(NamedTuple):
    """Straight lines between knots, and flat beyond them."""

    scores: Floats
    probabilities: Floats

    @classmethod
    def fit(cls, counts: Counts, upward: bool) -> "IsotonicMap":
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
    def fit(cls, counts: Counts, upward: bool) -> "LogisticMap":
        sides = [Entries.of(tally) for tally in counts.sides.values()]
        rows = [tally.total("rows") for tally in counts.sides.values()]
        padding = None
        if are_probabilities(counts):
            p = np.concatenate([side.values for side in sides])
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
        if self.padding and ((scores < 0) | (scores > 1)).any():
            warnings.warn(
                "scores has values outside 0 to 1, but this Recalibrator was fitted on "
                "probabilities. They are read as 0 or 1.",
                stacklevel=4,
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


class Recalibrator(BaseEstimator):  # type: ignore[misc]
    """Turns probabilities, logits or points into the probability of the positive class.

    The map never reverses the order that `higher_is` states, and never gives exactly 0 or 1.
    `"logistic"` fits a line to the scores, or to their logits if all lie from 0 to 1.

    >>> fitted = Recalibrator("logistic").fit([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1])
    >>> fitted.predict([1, 3.5, 6]).round(2).tolist()
    [0.05, 0.5, 0.95]
    """

    def __init__(
        self,
        method: Method = "isotonic",
        higher_is: Direction = "positive",
        *,
        pos_label: Any = None,
        missing: Missing = "raise",
    ):
        self.method = method
        self.higher_is = higher_is
        self.pos_label = pos_label
        self.missing = missing

    def fit(
        self,
        y_score: Column,
        y_true: Column,
        sample_weight: Column = None,
        *,
        data: Any = None,
        pos_label: Any = None,
    ) -> Self:
        """Scores come first, as X does in scikit-learn. `pos_label` overrides the constructor's."""
        (source,) = read_sources(
            y_true,
            {"y_score": y_score},
            data=data,
            pos_label=self.pos_label if pos_label is None else pos_label,
            sample_weight=sample_weight,
            missing=self.missing,
            scores_first=True,
        )
        counts = source.counts()
        self._fit(counts, source.classes)
        ranking = Ranking(counts, self.higher_is)
        if ranking.auc < 0.5 and ranking.auc + 3 * math.sqrt(ranking.variance) < 0.5:
            warnings.warn(
                f"y_score runs against higher_is={self.higher_is!r} (AUC {ranking.auc:.3f}), "
                "so the fitted map is nearly flat. Check higher_is and pos_label.",
                stacklevel=2,
            )
        return self

    @classmethod
    def _of_counts(
        cls, counts: Counts, method: Method, higher_is: Direction, classes: Classes | None = None
    ) -> Self:
        fitted = cls(method, higher_is)
        fitted._fit(counts, classes or Classes())
        return fitted

    def _fit(self, counts: Counts, classes: Classes) -> None:
        check_choice("method", self.method, MAPS)
        check_choice("higher_is", self.higher_is, OPERATORS)
        if not (len(counts.pos.scores) and len(counts.neg.scores)):
            raise ValueError("The rows to fit on have only one class. Give rows of both classes.")
        self.map_ = MAPS[self.method].fit(counts, self.higher_is == "positive")
        self._classes = classes

    def predict(self, scores: Column, *, data: Any = None) -> Floats:
        """One probability per score. Missing ones are refused, or give NaN if `missing="drop"`."""
        check_is_fitted(self)
        values = read_scores("scores", resolve("scores", scores, data), self._classes)
        absent = find_incomplete({"scores": find_missing("scores", values)}, self.missing)
        probabilities = self._apply(values.astype(np.float64, copy=False))
        return probabilities if absent is None else np.where(absent, np.nan, probabilities)

    def _apply(self, scores: Floats) -> Floats:
        return np.clip(self.map_(scores), _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)
