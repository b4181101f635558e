"""`Evaluation`: one model's scores against the outcomes."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

import numpy as np

from . import bands, bootstrap, comparison, estimators, reports, rules, search
from .bands import Bins
from .checks import check_choice, check_number, check_share
from .columns import as_array, column_name, find_missing, resolve
from .comparison import Comparison
from .counts import Counts, Sums
from .formulas import Formula, Scope, Tree, trace
from .labels import Classes
from .metrics import (
    SCALES,
    Payoff,
    definitions,
    find_metric,
    payoff_values,
    public_names,
    read_payoff,
)
from .normal import wald
from .point import OperatingPoint
from .progress import finish
from .ranking import Ranking
from .rows import find_incomplete, read_counts, read_scores
from .sources import Source, read_sources
from .table import Table, readable
from .types import Column, Direction, Floats, Mask, Missing

_UNSCALED = {"pos_scale": 1.0, "neg_scale": 1.0}


def _check_other(other: Any) -> None:
    if not isinstance(other, Evaluation):
        raise TypeError("other must be an Evaluation: cl.Evaluation(y_true, other_scores).")


class Evaluation:
    """Exact figures for one model's scores, at any threshold.

    `higher_is="positive"` flags a row when `score >= threshold`. With `"negative"`, as for
    scorecard points, a row is flagged when `score < threshold`. With `data=`, any per-row argument
    may be a column name. `payoff` is money per row in each cell, and `payoff_per_amount` money per
    unit of `amount`.

    >>> ev = Evaluation([0, 0, 1, 1, 0], [0.1, 0.3, 0.3, 0.8, 0.6])
    >>> ev.auc
    0.75
    >>> ev.at(0.3)
    OperatingPoint(threshold=0.3, tp=2, fp=2, fn=0, tn=1, precision=0.5, recall=1)
    """

    _origin: estimators.Origin | None = None
    _missing: Missing = "raise"
    _column: str | None = None
    _scales: dict[str, float] = _UNSCALED
    _target_rate: float | None = None
    _payoff: dict[str, float]
    _payoff_per_amount: dict[str, float]

    def __init__(
        self,
        y_true: Column,
        y_score: Column,
        *,
        data: Any = None,
        pos_label: Any = None,
        higher_is: Direction = "positive",
        sample_weight: Column = None,
        amount: Column = None,
        missing: Missing = "raise",
        payoff: Payoff | None = None,
        payoff_per_amount: Payoff | None = None,
    ):
        if isinstance(y_score, Mapping):
            raise TypeError(
                "y_score is a dict of models, but an Evaluation holds one. "
                "Make one for each and use compare(), or pass the dict to a widget."
            )
        (source,) = read_sources(
            y_true,
            {"y_score": y_score},
            data=data,
            pos_label=pos_label,
            sample_weight=sample_weight,
            amount=amount,
            missing=missing,
        )
        self._missing, self._column = missing, column_name(y_score)
        self._load(source, source.counts(), higher_is)
        self._set_payoff(payoff, payoff_per_amount)

    @classmethod
    def from_counts(
        cls,
        scores: Column,
        positives: Column,
        negatives: Column,
        *,
        data: Any = None,
        higher_is: Direction = "positive",
        payoff: Payoff | None = None,
    ) -> Self:
        """From a frequency table. Every figure equals that of the expanded rows."""
        counts = read_counts(scores, positives, negatives, data)
        return cls._of(None, counts, higher_is).with_payoff(payoff)

    @classmethod
    def from_estimator(
        cls, model: Any, X: Any, y: Column, *, response_method: str | None = None, **options: Any
    ) -> Self:
        """From a fitted classifier's `predict_proba`, or else its `decision_function`.

        The scores are those of the positive class, or of the negative class with
        `higher_is="negative"`. `options` are the constructor's keywords.
        """
        scores, origin = estimators.score_with(model, X, y, response_method, options)
        ev = cls(y, scores, **options)
        ev._origin = origin
        return ev

    @classmethod
    def _of(cls, source: Source | None, counts: Counts, higher_is: Direction) -> Self:
        ev = cls.__new__(cls)
        ev._load(source, counts, higher_is)
        ev._set_payoff(None, None)
        return ev

    def _load(self, source: Source | None, counts: Counts, higher_is: Direction) -> None:
        check_choice("higher_is", higher_is, rules.OPERATORS)
        self._source, self._counts = source, counts
        self._classes = source.classes if source else Classes()
        self._ranking = Ranking(counts, higher_is)
        self._names = public_names(counts.has_amounts)

    def _set_payoff(self, payoff: Payoff | None, per_amount: Payoff | None) -> None:
        self._payoff = read_payoff("payoff", payoff)
        self._payoff_per_amount = read_payoff("payoff_per_amount", per_amount)
        if self._payoff_per_amount and not self._counts.has_amounts:
            raise ValueError("payoff_per_amount needs amount=, the money at stake in each row.")
        self._payoff_values = payoff_values(self._payoff, self._payoff_per_amount)

    def _definitions(self) -> dict[str, Tree]:
        return definitions(self.higher_is, self._scales is not _UNSCALED, self._counts.has_amounts)

    def _scope(self, sums: Sums, more: Mapping[str, Tree] | None = None) -> Scope:
        named = {**self._definitions(), **more} if more else self._definitions()
        return Scope(named, sums | self._scales | self._payoff_values)

    def _scope_at(self, thresholds: Any) -> Scope:
        return self._scope(self._counts.sums_at(thresholds))

    # The same rows, seen another way

    def at_base_rate(self, base_rate: float | None) -> Self:
        """Reweighted so that positives make up `base_rate`; None gives back the observed rate.

        The total stays. AUC and KS do not move, while precision and the matrix do.
        """
        ev = copy.copy(self)
        ev._target_rate, ev._scales = None, _UNSCALED
        if base_rate is not None:
            if not self._ranking.defined:
                raise ValueError("Only rows of both classes can be reweighted to a base rate.")
            ev._target_rate = check_share("base_rate", base_rate)
            scope = Scope(SCALES, self._counts.totals() | {"target_rate": ev._target_rate})
            ev._scales = {name: float(scope[name]) for name in SCALES}
        return ev

    def with_payoff(
        self, payoff: Payoff | None = None, payoff_per_amount: Payoff | None = None
    ) -> Self:
        """The same rows with other payoffs."""
        ev = copy.copy(self)
        ev._set_payoff(payoff, payoff_per_amount)
        return ev

    def with_direction(self, higher_is: Direction) -> Self:
        """The same rows with the scores read the given way."""
        ev = copy.copy(self)
        if higher_is != self.higher_is:
            ev._load(self._source, self._counts, higher_is)
        return ev

    def by(self, segments: Column, *, data: Any = None) -> dict[Any, Self]:
        """One evaluation per segment. A missing value is the segment "(missing)".

        A column name is looked up in `data`, or else in the frame that the scores came from.
        """
        if self._source is None:
            raise ValueError("segments needs rows, and this evaluation was made from counts.")
        parts = {}
        for name, source in self._source.split(segments, data).items():
            parts[name] = part = copy.copy(self)
            part._load(source, source.counts(), self.higher_is)
            part._target_rate = None  # its rows keep the whole sample's reweighting
        return parts

    # Figures for the whole ranking

    @property
    def higher_is(self) -> Direction:
        return self._ranking.higher_is

    @property
    def rows(self) -> int:
        """How many rows count: those with no missing value and a weight above zero."""
        return round(sum(self._counts.totals(["rows"]).values()))

    @property
    def dropped(self) -> int:
        """How many rows `missing="drop"` left out."""
        return self._source.dropped if self._source else 0

    @property
    def base_rate(self) -> float:
        return self._target_rate or float(self._scope_at(np.inf)["base_rate"])

    @property
    def auc(self) -> float:
        return self._ranking.auc

    @property
    def gini(self) -> float:
        return 2 * self.auc - 1

    @property
    def average_precision(self) -> float:
        return self._ranking.average_precision(self._scope)

    @property
    def ks(self) -> float:
        return self._ranking.ks

    @property
    def ks_threshold(self) -> float:
        return self._ranking.ks_threshold

    @property
    def pairs(self) -> tuple[float, float, float]:
        """The positive-negative pairs that are concordant, discordant and tied."""
        return self._ranking.pairs

    @property
    def error_bound(self) -> float:
        """The most that AUC or KS can be off by. Zero, unless an engine had to bin the scores."""
        return max(self._counts.error_bounds())

    def gini_routes(self) -> Table:
        """Gini as 2 AUC - 1, as the CAP curve's accuracy ratio, and as Somers' D."""
        return reports.gini_routes(self)

    # Thresholds

    def at(self, threshold: float) -> OperatingPoint:
        threshold = check_number("threshold", threshold)
        return OperatingPoint(threshold, self._scope_at(threshold), self._names)

    def _objective(self, metric: str | Formula) -> tuple[Tree, int]:
        """A metric's tree, and 1 if more is better or -1 if less is."""
        if callable(metric):
            return trace(metric, self._names), 1
        name, found = find_metric("metric", metric)
        if name.startswith("profit") and not self._has_payoff:
            raise ValueError(f"{name} needs payoff= or payoff_per_amount=.")
        if name not in self._names:
            raise ValueError(f"{name} needs amount=, the money at stake in each row.")
        return name, -1 if found.lower_is_better else 1

    @property
    def _has_payoff(self) -> bool:
        return bool(self._payoff or self._payoff_per_amount)

    def best(
        self,
        metric: str | Formula = "ks",
        *,
        at_least: Mapping[str, float] | None = None,
        at_most: Mapping[str, float] | None = None,
    ) -> OperatingPoint:
        """The best threshold for a metric, within limits on others. Of equals, it flags fewest.

        Raises `UnreachableGoal`, with the nearest point, when no threshold meets the limits.
        """
        limits = search.read_limits(at_least, at_most)
        for limit in limits:
            self._objective(limit.metric)  # refuses profit without payoffs
            is_whole = not self._counts.weighted and self._scales == _UNSCALED
            if (
                is_whole
                and find_metric("metric", limit.metric)[1].unit == "count"
                and 0 < limit.bound < 1
            ):
                raise ValueError(
                    f"{limit.metric} is a number of rows, so {limit.bound:g} is less than one row. "
                    "For a share, limit a rate such as flag_rate."
                )
        return search.best(self, *self._objective(metric), limits)

    def _matching(self, other: "Evaluation", thresholds: Floats) -> Floats:
        rates = other._scope_at(thresholds)["flag_rate"]
        return self._counts.thresholds_for(search.cuts_for_flag_rates(self, rates))

    def at_flag_rate(self, flag_rate: float) -> OperatingPoint:
        """The point whose flag rate is the nearest that ties allow."""
        rate = flag_rate if flag_rate in (0, 1) else check_share("flag_rate", flag_rate)
        cuts = search.cuts_for_flag_rates(self, np.array([rate], np.float64))
        return self.at(self._counts.thresholds_for(cuts)[0])

    # Curves and tables

    def _curve(self, *metrics: str) -> Table:
        parts = []
        for cuts in self._counts.every_cut():
            scope = self._scope_at(cuts)
            parts.append([self._counts.thresholds_for(cuts), *(scope[m] for m in metrics)])
        order = slice(None, None, -1 if self.higher_is == "positive" else 1)
        return Table(dict(zip(("threshold", *metrics), np.hstack(parts)[:, order], strict=True)))

    def roc(self) -> Table:
        """`threshold`, `fpr` and `tpr` at every split, from flagging nobody to everyone."""
        return self._curve("fpr", "tpr")

    def pr(self) -> Table:
        return self._curve("recall", "precision")

    def cap(self) -> Table:
        return self._curve("flag_rate", "recall")

    def lift(self) -> Table:
        return self._curve("flag_rate", "lift")

    def band_edges(self, bins: int = 10) -> Floats:
        """The edges of `bins` bands of nearly equal size, to freeze and pass as `bins` later."""
        return bands.band_edges(self, bins)

    def gains_table(self, bins: Bins = 10) -> Table:
        """Bands of `lower <= score < upper`, the riskiest first. Ties never straddle bands."""
        return bands.gains_table(self, bins)

    def base_rate_table(
        self, base_rates: Iterable[float] = (0.5, 0.1, 0.02), threshold: float | None = None
    ) -> Table:
        """What moves with the base rate and what stays, at `threshold` or else the KS cutoff."""
        chosen = self.ks_threshold if threshold is None else threshold
        return reports.base_rate_table(self, base_rates, chosen)

    def stability(self, holdout: "Evaluation", bins: Bins = 10) -> Table:
        """Both samples' shares in bands frozen from this one, with each band's part of the PSI."""
        self._check_holdout(holdout)
        return bands.stability_table(self, holdout, bins)

    def psi(self, holdout: "Evaluation", bins: Bins = 10) -> float:
        """The population stability index. Infinite if a band is empty in only one sample."""
        return float(self.stability(holdout, bins)["psi"].sum())

    def _check_holdout(self, holdout: Any, argument: str = "holdout") -> None:
        if not isinstance(holdout, Evaluation):
            raise TypeError(
                f"{argument} must be an Evaluation: cl.Evaluation(y_later, scores_later)."
            )
        if holdout.higher_is != self.higher_is:
            raise ValueError(
                f"{argument} has higher_is={holdout.higher_is!r} but the first sample has "
                f"{self.higher_is!r}. Give both the same direction."
            )
        mine, theirs = self._classes, holdout._classes
        if (mine.positive, mine.negative) == (theirs.negative, theirs.positive):
            raise ValueError(
                f"{argument} takes the other label as positive. Give both one pos_label."
            )

    # Uncertainty

    @property
    def auc_variance(self) -> float:
        """DeLong's variance, linearised when there are weights."""
        return self._ranking.variance

    def auc_interval(
        self,
        method: Literal["delong", "bootstrap"] = "delong",
        *,
        level: float = 0.95,
        resamples: int = 1_000,
        seed: int = 0,
    ) -> tuple[float, float]:
        check_choice("method", method, ("delong", "bootstrap"))
        plan = bootstrap.Plan.checked(resamples, seed, level)
        if method == "delong":
            return wald(self.auc, self.auc_variance, level, least=0.0)
        return finish(bootstrap.auc_interval(self, plan), "Resampling")

    def rate_intervals(self, threshold: float, *, level: float = 0.95) -> Table:
        """Wilson intervals on precision, recall and the other rates at a threshold."""
        return reports.rate_intervals(self, check_number("threshold", threshold), level)

    def roc_band(self, *, level: float = 0.95, resamples: int = 1_000, seed: int = 0) -> Table:
        """A pointwise bootstrap band: `low` and `high` recall at each `fpr`."""
        plan = bootstrap.Plan.checked(resamples, seed, level)
        return finish(bootstrap.roc_band(self, plan), "Resampling")

    def threshold_interval(
        self,
        metric: str | Formula = "ks",
        *,
        level: float = 0.95,
        resamples: int = 1_000,
        seed: int = 0,
    ) -> tuple[float, float]:
        """The range in which the best threshold for `metric` falls across resamples."""
        plan = bootstrap.Plan.checked(resamples, seed, level)
        job = bootstrap.threshold_interval(self, *self._objective(metric), plan)
        return finish(job, "Resampling")

    def compare(
        self, other: "Evaluation", *, level: float = 0.95, paired: bool | None = None
    ) -> Comparison:
        """This AUC minus the other's. The test is paired when both hold the same rows."""
        _check_other(other)
        return comparison.compare(self, other, level, paired)

    def swap_set(self, other: "Evaluation", threshold: float) -> Table:
        """The rows that only one model flags, with `other` held at the nearest flag rate."""
        _check_other(other)
        held = copy.copy(other)
        held._scales = self._scales
        return comparison.swap_set(self, held, check_number("threshold", threshold))

    # Taking a threshold away

    def _rule_threshold(self, threshold: float) -> float:
        given = np.array([check_number("threshold", threshold)])
        return float(rules.rule_thresholds(given, self._counts.precision)[0])

    def flag(self, scores: Column, threshold: float, *, data: Any = None) -> Mask:
        """True for each flagged score. Missing ones are refused, or masked if `missing="drop"`.

        After `from_estimator`, both columns of `predict_proba` may be passed as they come.
        """
        given = as_array("scores", resolve("scores", scores, data))
        if self._origin and self._origin.method == "predict_proba" and given.shape[1:] == (2,):
            given = given[:, self._origin.column]
        values = read_scores("scores", given, self._classes)
        absent = find_incomplete({"scores": find_missing("scores", values)}, self._missing)
        with np.errstate(over="ignore"):
            upper = values >= self._rule_threshold(threshold)
        flags = upper if self.higher_is == "positive" else ~upper
        return flags if absent is None else np.ma.array(flags & ~absent, mask=absent)

    def to_sql(self, column: str, threshold: float, *, dialect: str = "ansi") -> str:
        """A predicate that is true for flagged rows, and NULL where the score is NULL or NaN."""
        number = rules.literal(self._rule_threshold(threshold), self._counts.precision)
        return rules.predicate(column, self.higher_is, number, dialect)

    def to_classifier(self, model: Any, threshold: float, *, X: Any = None) -> Any:
        """A fitted scikit-learn classifier that applies the threshold to a copy of `model`.

        Unless this came from `from_estimator`, `X` must be the rows that were scored.
        """
        return estimators.to_classifier(self, model, self._rule_threshold(threshold), X)

    def __repr__(self) -> str:
        figures = {"base rate": self.base_rate, "AUC": self.auc, "Gini": self.gini, "KS": self.ks}
        shown = ", ".join(f"{name} {readable(value)}" for name, value in figures.items())
        return f"<Evaluation of {self.rows:,} rows: {shown}>"
