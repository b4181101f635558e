"""`Calibration`: whether predicted probabilities come true."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .bands import Bins
from .counts import Counts, Tally
from .evaluation import Evaluation
from .groups import Entries, Groups, isotonic_blocks
from .logistic import Line, fit_line, overlap
from .normal import two_sided_p
from .progress import finish
from .reliability import (
    Binned,
    HosmerLemeshow,
    Strategy,
    calibration_error,
    hosmer_lemeshow,
    into_bins,
    into_grades,
    reliability_table,
)
from .sorting import dot
from .sources import read_sources
from .table import Table, readable, typed
from .types import Column, Direction, Missing

if TYPE_CHECKING:
    from .recalibrator import Method
    from .repair import Repair


def _value_range(counts: Counts) -> tuple[float, float]:
    """Unlike `counts.span`, this reads a bin's mean, since its edge may lie outside the data."""
    columns = [t.scores if t.means is None else t.means for t in counts.sides.values()]
    ends = [float(values[end]) for values in columns if len(values) for end in (0, -1)]
    return min(ends), max(ends)


def are_probabilities(counts: Counts) -> bool:
    """Whether every score lies from 0 to 1."""
    least, most = _value_range(counts)
    return least >= 0 and most <= 1


def _check_probabilities(argument: str, counts: Counts) -> None:
    if are_probabilities(counts):
        return
    least, most = _value_range(counts)
    hint = "If they are percentages, divide by 100. " if least >= 0 and 2 < most <= 100 else ""
    if least > -1e-6 and most < 1 + 1e-6:
        hint = "If that is only rounding, clip them. "
    raise ValueError(
        f"{argument} must hold probabilities from 0 to 1, but runs from {typed(least)} to "
        f"{typed(most)}. {hint}To turn logits or points into probabilities, use cl.Recalibrator."
    )


def _of_positive_class(counts: Counts, higher_is: Direction) -> Counts:
    """Counts whose scores are the probability of the positive class."""
    if higher_is == "positive":
        return counts

    def complement(tally: Tally) -> Tally:
        weights, rows, squares = (
            None if column is None else column[::-1]
            for column in (tally.weights, tally.rows, tally.squares)
        )
        scores = 1 - tally.scores[::-1].astype(np.float64)
        means = None if tally.means is None else 1 - tally.values[::-1]
        return Tally(scores, weights if counts.weighted else rows, None, rows, squares, means)

    return Counts(complement(counts.pos), complement(counts.neg))


def _percent(share: float) -> str:
    """One decimal, or as many as show two digits of the distance from 0% or 100%."""
    distance = 100 * min(share, 1 - share)
    if distance <= 0:
        return f"{share:.0%}"
    decimals = max(1, 1 - math.floor(math.log10(distance)))
    return f"{share:.{decimals}%}" if decimals <= 10 else f"{100 * share:.3g}%"


class Calibration:
    """How well probabilities match outcomes. Each figure is computed when first asked for.

    The keywords are those of `Evaluation`. With `higher_is="negative"`, `y_prob` is the
    probability of the negative class, and every figure is about `1 - y_prob`.

    >>> cal = Calibration([1, 0, 1, 0, 0, 1, 0, 1], [0.2] * 8)
    >>> cal.verdict
    'Predicts 20.0% on average; 50.0% observed'
    >>> round(cal.brier, 2), round(cal.ece, 2)
    (0.34, 0.3)
    """

    def __init__(
        self,
        y_true: Column,
        y_prob: Column,
        *,
        data: Any = None,
        pos_label: Any = None,
        higher_is: Direction = "positive",
        sample_weight: Column = None,
        amount: Column = None,
        missing: Missing = "raise",
    ):
        (source,) = read_sources(
            y_true,
            {"y_prob": y_prob},
            data=data,
            pos_label=pos_label,
            sample_weight=sample_weight,
            amount=amount,
            missing=missing,
        )
        self._load(Evaluation._of(source, source.counts(), higher_is), "y_prob")

    @classmethod
    def of(cls, ev: Evaluation) -> Self:
        """From an evaluation of probabilities, without sorting again."""
        if not isinstance(ev, Evaluation):
            raise TypeError("ev must be an Evaluation. For columns, use cl.Calibration(y, p).")
        return cls._named(ev, "y_prob")

    @classmethod
    def _of_counts(cls, counts: Counts) -> Self:
        return cls.of(Evaluation._of(None, counts, "positive"))

    @classmethod
    def _named(cls, ev: Evaluation, argument: str) -> Self:
        cal = cls.__new__(cls)
        cal._load(ev, argument)
        return cal

    def _load(self, ev: Evaluation, argument: str) -> None:
        # A segment of a reweighted evaluation keeps its scales, though it has no target rate.
        if any(scale != 1 for scale in ev._scales.values()) or ev._target_rate is not None:
            raise ValueError(
                f"{argument} comes from an evaluation reweighted to another base rate, but "
                "calibration compares probabilities with the observed rate. Use "
                "at_base_rate(None), or give sample_weight= if a class was undersampled."
            )
        _check_probabilities(argument, ev._counts)
        self._evaluation = ev
        self._counts = _of_positive_class(ev._counts, ev.higher_is)
        self._weight = self._counts.pos.total() + self._counts.neg.total()

    @cached_property
    def _entries(self) -> tuple[Entries, Entries]:
        return Entries.of(self._counts.pos), Entries.of(self._counts.neg)

    # On average

    @property
    def rows(self) -> int:
        """How many rows count: those with no missing value and a weight above zero."""
        return self._evaluation.rows

    @property
    def dropped(self) -> int:
        """How many rows `missing="drop"` left out."""
        return self._evaluation.dropped

    @property
    def base_rate(self) -> float:
        return self._counts.pos.total() / self._weight

    @cached_property
    def mean_prediction(self) -> float:
        return min(sum(dot(*side) for side in self._entries) / self._weight, 1.0)

    @property
    def verdict(self) -> str:
        predicted, observed = _percent(self.mean_prediction), _percent(self.base_rate)
        return f"Predicts {predicted} on average; {observed} observed"

    # Scores

    @cached_property
    def brier(self) -> float:
        pos, neg = self._entries
        errors = dot(pos.weights, (1 - pos.values) ** 2) + dot(neg.weights, neg.values**2)
        return errors / self._weight

    @cached_property
    def certain_and_wrong(self) -> int:
        """How many rows had an outcome that was given a probability of exactly 0."""
        pos, neg = self._counts.pos, self._counts.neg
        missed = pos.before(pos.values.searchsorted(0, "right"), "rows")
        false_alarms = neg.total("rows") - neg.before(neg.values.searchsorted(1), "rows")
        return round(float(missed + false_alarms))

    @cached_property
    def log_loss(self) -> float:
        """Infinite if any row is `certain_and_wrong`: probabilities are never clipped."""
        if self.certain_and_wrong:
            return math.inf
        pos, neg = self._entries
        total = dot(pos.weights, np.log(pos.values)) + dot(neg.weights, np.log1p(-neg.values))
        return abs(total) / self._weight

    # The CORP split: brier = miscalibration - discrimination + uncertainty

    @cached_property
    def _blocks(self) -> Groups:
        return isotonic_blocks(self._counts)

    @property
    def uncertainty(self) -> float:
        """The Brier score of always predicting the base rate."""
        return self.base_rate * (1 - self.base_rate)

    @property
    def discrimination(self) -> float:
        """How far the isotonic fit's Brier score lies below `uncertainty`."""
        blocks = self._blocks
        return dot(blocks.total, (blocks.observed - self.base_rate) ** 2) / self._weight

    @property
    def miscalibration(self) -> float:
        """How far the Brier score lies above that of the isotonic fit."""
        return max(self.brier - self.uncertainty + self.discrimination, 0.0)

    def corp(self) -> Table:
        """The reliability curve that needs no bins: one row per block of the isotonic fit."""
        blocks = self._blocks
        return Table(
            {
                "lower": blocks.lowest,
                "upper": blocks.highest,
                "rows": blocks.rows.sum(axis=0).round().astype(np.int64),
                "predicted": blocks.predicted,
                "observed": blocks.observed,
            }
        )

    # The calibration line

    @cached_property
    def _line(self) -> Line:
        def logits(side: Entries) -> Entries:
            inner = slice(side.values.searchsorted(0, "right"), side.values.searchsorted(1))
            p = side.values[inner]
            return Entries(np.log(p / (1 - p)), side.weights[inner])

        pos, neg = map(logits, self._entries)
        return fit_line(pos, neg) if overlap(pos, neg) else Line(math.nan, math.nan, math.nan)

    @property
    def slope(self) -> float:
        """Of the outcome's log odds on the predicted log odds. Below 1 is overconfident."""
        return self._line.slope

    @property
    def intercept(self) -> float:
        """Fitted together with `slope`. Both leave out predictions of exactly 0 or 1."""
        return self._line.intercept

    # Tests

    @cached_property
    def spiegelhalter_z(self) -> float:
        """How many standard errors the Brier score lies above what true probabilities give."""
        excess = variance = towards_neg = 0.0
        for outcome, (p, weights) in zip((1, 0), self._entries, strict=True):
            lever = 1 - 2 * p
            weighted = weights * lever
            excess += dot(weighted, outcome - p)
            weighted *= lever
            weighted *= p
            weighted *= 1 - p
            variance += float(weighted.sum())
            towards_neg += dot(weighted, p)
        if self._counts.weighted:
            pos, neg = self._typical_weight(1), self._typical_weight(0)
            variance = (pos or neg) * (variance - towards_neg) + (neg or pos) * towards_neg
        if variance <= 0:
            return math.inf if self.certain_and_wrong else math.nan
        return excess / math.sqrt(variance)

    def _typical_weight(self, outcome: int) -> float:
        """A class's sum of w**2 over its sum of w, as they enter Spiegelhalter's variance."""
        p, weights = self._entries[1 - outcome]
        squares = Entries.of(self._counts.pos if outcome else self._counts.neg, "squares").weights
        share = ((outcome - p) * (1 - 2 * p)) ** 2
        total = dot(weights, share)
        return dot(squares, share) / total if total else 0.0

    @property
    def spiegelhalter_p(self) -> float:
        return two_sided_p(self.spiegelhalter_z)

    def hosmer_lemeshow(self, bins: Bins = 10, strategy: Strategy = "quantile") -> HosmerLemeshow:
        """One degree of freedom per group, since the probabilities were not fitted here."""
        return hosmer_lemeshow(self._counts, self._binned(bins, strategy).groups)

    # Bins

    def _binned(self, bins: Bins, strategy: Strategy) -> Binned:
        return into_bins(self._counts, bins, strategy)

    @cached_property
    def ece(self) -> float:
        """The expected calibration error over ten quantile bins."""
        return self.ece_for()

    def ece_for(self, bins: Bins = 10, strategy: Strategy = "quantile") -> float:
        """The mean distance between predicted and observed rates, weighted by bin size."""
        return calibration_error(self._binned(bins, strategy).groups)

    def reliability(
        self,
        bins: Bins = 10,
        *,
        strategy: Strategy = "quantile",
        level: float = 0.95,
        grades: Column = None,
        data: Any = None,
    ) -> Table:
        """Predicted and observed rates in bins of `lower <= p < upper`. Empty bins are left out.

        `bins` is a count or the edges. `strategy="grades"` gives each distinct probability a bin,
        and `grades=` groups by each row's rating grade instead. `low` and `high` are the
        Clopper-Pearson interval, and a small `jeffreys_p` says that the prediction is too low.
        """
        if grades is None:
            return reliability_table(self._counts, self._binned(bins, strategy), level)
        ev = self._evaluation
        if ev._source is None:
            raise ValueError(
                'grades needs rows, and this was made from counts. Use strategy="grades".'
            )
        parts = ev._source.split(grades, data, "grades")
        counts = {name: _of_positive_class(p.counts(), ev.higher_is) for name, p in parts.items()}
        return reliability_table(self._counts, into_grades(counts), level)

    # Repair

    def repair(
        self,
        method: "Method" = "isotonic",
        *,
        fit_on: "Evaluation | Calibration | None" = None,
        folds: int = 5,
        seed: int = 0,
    ) -> "Repair":
        """Recalibrate, and measure the change on rows that the map was not fitted on.

        The map is fitted on `fit_on`, a separate sample, or else cross-fitted in `folds` folds.
        """
        from .repair import repair

        sample = fit_on._evaluation if isinstance(fit_on, Calibration) else fit_on
        job = repair(self._evaluation, method, fit_on=sample, folds=folds, seed=seed)
        return finish(job, "Recalibrating")

    def __repr__(self) -> str:
        loss = readable(self.log_loss)
        if wrong := self.certain_and_wrong:
            loss = (
                f"infinite ({wrong:,} {'row is' if wrong == 1 else 'rows are'} certain and wrong)"
            )
        return (
            f"<Calibration of {self.rows:,} rows: {self.verdict}. "
            f"Brier {readable(self.brier)}, log loss {loss}, ECE {readable(self.ece)}>"
        )
