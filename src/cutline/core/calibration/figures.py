"""The figures and tests of whether predicted probabilities come true."""

import math
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np

from ..checks import check_share
from ..counts.counts import Counts
from ..counts.groups import Entries, Groups, isotonic_blocks
from ..counts.sorting import chunks, dot
from ..ranking.bands import CountOrEdges
from ..ranking.normal import two_sided_p
from ..sample import Face
from ..signatures import documented
from ..table import Table, readable
from ..types import Column, Floats
from .backtest import (
    grades_by_probability,
    named_grades,
    split_by_grade,
)
from .chance import HosmerLemeshow, Trials, consistency_band, error_by_chance, hosmer_lemeshow
from .logistic import Line, fit_line, overlap
from .probabilities import of_positive_class
from .reliability import (
    Binned,
    Strategy,
    calibration_error,
    into_bins,
    reliability_table,
)
from .spiegelhalter import spiegelhalter
from .verdict import CalibrationTest, judge


def _percent(share: float) -> str:
    """One decimal, or as many as show two digits of the distance from 0% or 100%."""
    distance = 100 * min(share, 1 - share)
    if distance <= 0:
        return f"{share:.0%}"
    decimals = max(1, 1 - math.floor(math.log10(distance)))
    return f"{share:.{decimals}%}" if decimals <= 10 else f"{100 * share:.3g}%"


def _logit(p: Floats) -> Floats:
    inner = p.clip(math.ulp(0), math.nextafter(1, 0))  # a mean of such values may round to 0 or 1
    logits: Floats = np.log(inner / (1 - inner))
    return logits


@documented
class Figures(Face):
    """Each figure is computed when first asked for."""

    _last_bins: tuple[tuple[Any, ...], Binned] | None = None

    @cached_property
    def _counts(self) -> Counts:
        return of_positive_class(self._sample)

    @cached_property
    def _weight(self) -> float:
        return self._counts.pos.total() + self._counts.neg.total()

    @cached_property
    def _entries(self) -> tuple[Entries, Entries]:
        return Entries.of(self._counts.pos), Entries.of(self._counts.neg)

    def _mean(self, *of_each_class: Callable[[Floats], Floats]) -> float:
        """Of one function of the positives' probabilities and another of the negatives'."""
        sums = (
            dot(weights[chunk], function(p[chunk]))
            for function, (p, weights) in zip(of_each_class, self._entries, strict=True)
            for chunk in chunks(len(p))
        )
        return math.fsum(sums) / self._weight

    # On average

    @property
    def base_rate(self) -> float:
        return self._counts.pos.total() / self._weight

    @cached_property
    def mean_prediction(self) -> float:
        return min(sum(dot(*side) for side in self._entries) / self._weight, 1.0)

    @property
    def on_average(self) -> str:
        predicted, observed = _percent(self.mean_prediction), _percent(self.base_rate)
        return f"Predicts {predicted} on average; {observed} observed"

    @cached_property
    def test(self) -> CalibrationTest:
        """The one test behind `verdict`. True probabilities fail it at most 5% of the time."""
        return judge(self._counts, self.certain_and_wrong > 0)

    @property
    def verdict(self) -> str:
        """Whether the probabilities are true, in words."""
        return f"{self.test}. {self.on_average}"

    # Scores

    @cached_property
    def brier(self) -> float:
        return self._mean(lambda p: (1 - p) ** 2, np.square)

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
        return abs(self._mean(np.log, lambda p: np.log1p(-p)))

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
        def uncertain(side: Entries) -> Entries:
            inner = slice(side.values.searchsorted(0, "right"), side.values.searchsorted(1))
            return Entries(side.values[inner], side.weights[inner])

        pos, neg = map(uncertain, self._entries)
        if not overlap(pos, neg, _logit):
            return Line(math.nan, math.nan, math.nan)
        return fit_line(pos, neg, link=_logit)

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
        return spiegelhalter(self._counts, self._entries, self.certain_and_wrong > 0)

    @property
    def spiegelhalter_p(self) -> float:
        return two_sided_p(self.spiegelhalter_z)

    def hosmer_lemeshow(
        self, bins: CountOrEdges = 10, strategy: Strategy = "quantile"
    ) -> HosmerLemeshow:
        """One degree of freedom per group, since the probabilities were not fitted here."""
        return hosmer_lemeshow(self._counts, self._binned(bins, strategy).groups)

    # Bins

    def _binned(self, bins: CountOrEdges, strategy: Strategy) -> Binned:
        """A page asks for several figures of the same bins, so the last are kept."""
        asked = bins, strategy
        if type(bins) is not int:
            return into_bins(self._counts, *asked)
        if self._last_bins is None or self._last_bins[0] != asked:
            self._last_bins = asked, into_bins(self._counts, *asked)
        return deepcopy(self._last_bins[1])  # tables hand their arrays to the caller

    @cached_property
    def ece(self) -> float:
        """The expected calibration error over ten quantile bins."""
        return self.ece_for()

    def ece_for(self, bins: CountOrEdges = 10, strategy: Strategy = "quantile") -> float:
        """The mean distance between predicted and observed rates, weighted by bin size."""
        return calibration_error(self._binned(bins, strategy).groups)

    def ece_by_chance(self, bins: CountOrEdges = 10, strategy: Strategy = "quantile") -> float:
        """The ECE that true probabilities give on average, with these bins and this many rows."""
        return error_by_chance(self._counts, self._binned(bins, strategy).groups)[0]

    def consistency_band(
        self, bins: CountOrEdges = 10, *, strategy: Strategy = "quantile", level: float = 0.95
    ) -> Table:
        """Where true probabilities keep every bin's observed rate at once: `low` to `high`."""
        labels, groups = self._binned(bins, strategy)
        low, high = consistency_band(Trials.of(self._counts, groups), check_share("level", level))
        rows = groups.rows.sum(axis=0).round().astype(np.int64)
        rates = {"rows": rows, "predicted": groups.predicted, "observed": groups.observed}
        return Table(labels | rates | {"low": low, "high": high})

    def reliability(
        self,
        bins: CountOrEdges = 10,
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
        return reliability_table(self._counts, self._graded(grades, data), level)

    def _graded(self, grades: Column, data: Any) -> Binned:
        if grades is None:
            return grades_by_probability(self._counts)
        return named_grades(split_by_grade(self._sample, grades, data))

    def __repr__(self) -> str:
        loss = readable(self.log_loss)
        if wrong := self.certain_and_wrong:
            loss = (
                f"infinite ({wrong:,} {'row is' if wrong == 1 else 'rows are'} certain and wrong)"
            )
        return (
            f"<Calibration of {self.rows:,} rows: {self.verdict}. "
            f"Brier {readable(self.brier)}, log loss {loss}, ECE {readable(self.ece)} "
            f"(chance gives {readable(self.ece_by_chance())})>"
        )
