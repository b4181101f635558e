"""`Evaluation`: one model's scores against the outcomes."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Self, TypeAlias, Unpack

import numpy as np

from . import reading, storage
from .change.verdict import Change, change_of
from .checks import check_share
from .decision import Decision
from .direction import read_direction
from .estimators import classifiers, estimators
from .history.over_time import History, period_table
from .metrics.formulas import Formula
from .metrics.payoffs import Payoff
from .metrics.point import OperatingPoint
from .policy import cell_rows
from .policy.counting import cuts_on, point_of_policy
from .policy.policy import Policy, policy_for
from .progress import finish
from .ranking import (
    bands,
    bootstrap,
    comparison,
    disparity,
    intervals,
    stability,
    summaries,
)
from .ranking.bands import CountOrEdges
from .ranking.comparison import Comparison
from .ranking.matching import cuts_for_flag_rates
from .sample import Face, Sample, face_of, sample_of
from .search import accuracy_report, expectation, search, to_label
from .search.goals import Bounds
from .signatures import documented
from .table import Table, readable
from .types import Column, DataKeywords, Flags, Floats, HigherIs, Ints, Missing

Cut: TypeAlias = float | str
"""A threshold: a number, or the name of a grade."""


@documented
class Evaluation(Face):
    """Exact figures for one model's scores, at any threshold.

    `higher_is="positive"` flags a row when `score >= threshold`. With `"negative"`, as for
    scorecard points, a row is flagged when `score < threshold`. With `data=`, any per-row argument
    may be a column name. `payoff` is money per row in each cell, and `payoff_per_amount` money per
    unit of `amount`. `groups` names the rows that belong together, such as one customer's. It
    changes no count, and every interval and test allows for it.

    >>> ev = Evaluation([0, 0, 1, 1, 0], [0.1, 0.3, 0.3, 0.8, 0.6])
    >>> ev.auc
    0.75
    >>> ev.at(0.3)
    OperatingPoint(threshold=0.3, tp=2, fp=2, fn=0, tn=1, precision=0.5, recall=1)
    """

    def __init__(
        self,
        y_true: Column,
        y_score: Column,
        *,
        data: Any = None,
        pos_label: Any = None,
        higher_is: HigherIs = "positive",
        sample_weight: Column = None,
        amount: Column = None,
        groups: Column = None,
        missing: Missing = "raise",
        classes: Iterable[Any] | None = None,
        logits: bool = False,
        payoff: Payoff | None = None,
        payoff_per_amount: Payoff | None = None,
    ):
        if isinstance(y_score, Mapping):
            raise TypeError(
                "y_score is a dict of models, but an Evaluation holds one. "
                "Make one for each and use compare(), or pass the dict to a widget."
            )
        direction = read_direction(higher_is)
        (sample,) = reading.read_samples(
            y_true,
            {"y_score": y_score},
            data=data,
            pos_label=pos_label,
            sample_weight=sample_weight,
            amount=amount,
            groups=groups,
            missing=missing,
            classes=classes,
            logits=logits,
        )
        self._sample = sample.with_direction(direction).with_payoffs(payoff, payoff_per_amount)

    @classmethod
    def from_counts(
        cls,
        scores: Column,
        positives: Column,
        negatives: Column,
        *,
        unlabelled: Column = None,
        data: Any = None,
        higher_is: HigherIs = "positive",
        payoff: Payoff | None = None,
    ) -> Self:
        """From a frequency table. Every figure equals that of the expanded rows.

        `unlabelled` counts the rows that have no outcome yet, as `missing="keep_unlabelled"` does.

        >>> cl.Evaluation.from_counts([1, 2, 3], positives=[0, 5, 5], negatives=[5, 5, 0]).auc
        0.875
        """
        sample = reading.read_count_sample(scores, positives, negatives, data, unlabelled)
        return face_of(
            cls, sample.with_direction(read_direction(higher_is)).with_payoffs(payoff, None)
        )

    @classmethod
    def from_estimator(
        cls,
        model: Any,
        X: Any,
        y: Column,
        *,
        response_method: str | None = None,
        cv: Any = None,
        params: Mapping[str, Any] | None = None,
        pos_label: Any = None,
        classes: Iterable[Any] | None = None,
        higher_is: HigherIs = "positive",
        payoff: Payoff | None = None,
        payoff_per_amount: Payoff | None = None,
        **options: Unpack[DataKeywords],
    ) -> Self:
        """From a fitted classifier's `predict_proba`, or else its `decision_function`.

        The scores are those of the positive class, or of the negative class with
        `higher_is="negative"`. With `cv`, they are out-of-fold scores of copies of the model.
        `params` reach each copy's `fit`, as in `cross_val_predict`. With `groups`, no group is
        split between folds.

        >>> from sklearn.linear_model import LogisticRegression
        >>> X, y = loans["points"].reshape(-1, 1), loans["bad"]
        >>> round(cl.Evaluation.from_estimator(LogisticRegression(), X, y, cv=5).auc, 2)
        0.78
        """
        direction = read_direction(higher_is)
        labels = {"pos_label": pos_label, "classes": classes}
        given = {name: value for name, value in (options | labels).items() if value is not None}
        groups = given.pop("groups", None)
        sample = estimators.scored_sample(
            model, X, y, direction, response_method, cv, groups, params, **given
        )
        return face_of(cls, sample.with_payoffs(payoff, payoff_per_amount))

    @classmethod
    def per_class(
        cls,
        y_true: Column,
        y_score: Column,
        classes: Iterable[Any] | None = None,
        *,
        higher_is: HigherIs = "positive",
        payoff: Payoff | None = None,
        payoff_per_amount: Payoff | None = None,
        **options: Unpack[DataKeywords],
    ) -> dict[Any, Self]:
        """Each class against the rest, from (n, k) scores and labels or a (n, k) indicator.

        >>> scores = [[0.8, 0.1, 0.1], [0.3, 0.4, 0.3], [0.1, 0.5, 0.4]]
        >>> cl.Evaluation.per_class(["a", "b", "c"], scores, ["a", "b", "c"])["b"].auc
        0.5
        """
        samples = reading.read_class_samples(
            y_true,
            y_score,
            classes=classes,
            higher_is=higher_is,
            payoff=payoff,
            payoff_per_amount=payoff_per_amount,
            **options,
        )
        return {name: face_of(cls, sample) for name, sample in samples.items()}

    # The same rows, seen another way

    def at_base_rate(self, base_rate: float | None) -> Self:
        """Reweighted so that positives make up `base_rate`; None gives back the observed rate.

        The total stays. AUC and KS do not move, while precision and the matrix do.

        >>> round(ev.at_base_rate(0.02).at(0.3).precision, 3)
        0.055
        """
        return face_of(type(self), self._sample.with_base_rate(base_rate))

    def with_payoff(
        self, payoff: Payoff | None = None, payoff_per_amount: Payoff | None = None
    ) -> Self:
        """The same rows with other payoffs.

        >>> ev.with_payoff({"tn": 1, "fn": -5}).best("profit").profit
        180.0
        """
        return face_of(type(self), self._sample.with_payoffs(payoff, payoff_per_amount))

    def with_direction(self, higher_is: HigherIs) -> Self:
        """The same rows with the scores read the given way."""
        return face_of(type(self), self._sample.with_direction(read_direction(higher_is)))

    def by(self, segments: Column, *, data: Any = None) -> dict[Any, Self]:
        """One evaluation per segment. A missing value is the segment "(missing)".

        A column name is looked up in `data`, or else in the frame that the scores came from.

        >>> ev.by("housing")["rent"].rows
        179
        """
        parts = self._sample.by(segments, data)
        return {name: face_of(type(self), part) for name, part in parts.items()}

    # Figures for the whole ranking

    @property
    def higher_is(self) -> HigherIs:
        return self._sample.direction.higher_is

    @property
    def unlabelled(self) -> int:
        """How many more rows have a score and no outcome, with `missing="keep_unlabelled"`."""
        return self._sample.unlabelled

    @property
    def grades(self) -> tuple[str, ...] | None:
        """Ordered grades, lowest first, if the scores are such. A threshold is a position here."""
        return self._sample.scoring.grades

    @property
    def base_rate(self) -> float:
        return self._sample.base_rate

    @property
    def auc(self) -> float:
        return self._sample.ranks.auc

    @property
    def gini(self) -> float:
        return 2 * self.auc - 1

    @property
    def average_precision(self) -> float:
        return self._sample.average_precision

    @property
    def ks(self) -> float:
        return self._sample.ranks.ks

    @property
    def ks_threshold(self) -> float:
        return self._sample.ranks.ks_threshold

    @property
    def pairs(self) -> tuple[float, float, float]:
        """The positive-negative pairs that are concordant, discordant and tied."""
        return self._sample.ranks.pairs

    @property
    def error_bound(self) -> float:
        """The most that AUC, KS or average precision can be off by, if an engine binned scores."""
        return self._sample.error_bound

    def partial_auc(self, max_fpr: float) -> float:
        """The area up to a false positive rate, scaled so that guessing gives 0.5 and the best 1.

        This is scikit-learn's `roc_auc_score(max_fpr=)`, with McClish's correction.

        >>> round(cl.Evaluation([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).partial_auc(0.25), 3)
        0.714
        """
        return summaries.partial_auc(self._sample, max_fpr)

    def gini_routes(self) -> Table:
        """Gini as 2 AUC - 1, as the CAP curve's accuracy ratio, and as Somers' D."""
        return summaries.gini_routes(self._sample)

    # Thresholds

    def _cut(self, threshold: Any, argument: str = "threshold") -> float:
        return self._sample.scoring.read_threshold(argument, threshold)

    def at(
        self, threshold: Cut | Policy, review_threshold: Cut | None = None, segments: Column = None
    ) -> OperatingPoint:
        """The matrix and every metric, at a threshold or under a whole `Policy`.

        Rows between the two thresholds are reviewed. `segments` is each row's segment, for a
        policy with cutoffs by segment. By default it is the column of `data` that the policy names.

        >>> ev.at(0.3).tp, ev.at(0.6, review_threshold=0.3).reviewed
        (187, 144.0)
        >>> ev.at(cl.Policy(0.3, thresholds={"rent": 0.6}), segments="housing").tp
        172
        """
        if isinstance(threshold, Policy):
            # A policy has its own review threshold, so in at(policy, column) that is the segments.
            column = review_threshold if segments is None else segments
            return point_of_policy(threshold, self._sample, column)
        if segments is not None:
            raise TypeError("segments goes with a Policy. For each segment's figures, use by().")
        if review_threshold is None:
            return self._sample.at(self._cut(threshold))
        return self._sample.at(
            self._cut(threshold), self._cut(review_threshold, "review_threshold")
        )

    def best(
        self,
        metric: str | Formula = "ks",
        *,
        at_least: Bounds | None = None,
        at_most: Bounds | None = None,
        confidence: float | None = None,
        review: bool = False,
        step: float | None = None,
        sign: int | None = None,
    ) -> OperatingPoint:
        """The best threshold for a metric, within limits on others. Of equals, it flags fewest.

        With `confidence`, the limits hold on new data with that probability. `review` finds a
        review threshold too, and `step` keeps to its multiples. `sign` is 1 for the most of the
        metric, or -1 for the least. A limit's metric may be a formula, or a (name, formula) pair.
        Raises `UnreachableGoal`, with the nearest point, when no threshold meets the limits.

        >>> round(ev.best("recall", at_least={"precision": 0.6}, confidence=0.95).recall, 2)
        0.39
        """
        limits = {"at_least": at_least, "at_most": at_most, "sign": sign}
        return search.best(
            self._sample, metric, **limits, confidence=confidence, review=review, step=step
        )

    def expected_best(
        self,
        metric: str | Formula = "ks",
        *,
        at_least: Bounds | None = None,
        at_most: Bounds | None = None,
        confidence: float | None = None,
        review: bool = False,
        step: float | None = None,
        sign: int | None = None,
        seed: int = 0,
    ) -> float:
        """What the threshold that `best` finds should deliver on new data of the same size.

        >>> round(ev.ks, 2), round(ev.expected_best("ks"), 2)
        (0.44, 0.44)
        """
        limits = {"at_least": at_least, "at_most": at_most, "sign": sign, "confidence": confidence}
        job = expectation.expected_best(
            self._sample, metric, seed=seed, review=review, step=step, **limits
        )
        return finish(job, "Cross-validating")

    def at_flag_rate(self, flag_rate: float) -> OperatingPoint:
        """The point whose flag rate is the nearest that ties allow.

        >>> ev.at_flag_rate(0.1).flagged
        100.0
        """
        rate = flag_rate if flag_rate in (0, 1) else check_share("flag_rate", flag_rate)
        cuts = cuts_for_flag_rates(self._sample, np.array([rate], np.float64))
        return self.at(self._sample.counts.thresholds_for(cuts)[0])

    # Curves and tables

    def table(self, thresholds: Any = None, metrics: Any = None) -> Table:
        """`threshold`, then each metric, at every split or exactly at the given `thresholds`.

        >>> ev.table([0.2, 0.5], metrics=["tp", "fp"])["tp"].tolist()
        [214.0, 147.0]
        """
        return summaries.metric_table(self._sample, thresholds, metrics)

    def roc(self) -> Table:
        """`threshold`, `fpr` and `tpr` at every split, from flagging nobody to everyone."""
        return summaries.curve(self._sample, "fpr", "tpr")

    def pr(self) -> Table:
        """`threshold`, `recall` and `precision` at every split."""
        return summaries.curve(self._sample, "recall", "precision")

    def cap(self) -> Table:
        """The cumulative accuracy profile: the share of positives caught as more are flagged."""
        return summaries.cap_curve(self._sample)

    def lift(self) -> Table:
        """`threshold`, `flag_rate` and `lift` at every split."""
        return summaries.curve(self._sample, "flag_rate", "lift")

    def band_edges(self, bins: int = 10, *, step: float | None = None) -> Floats:
        """The edges of `bins` bands of nearly equal size, to freeze and pass as `bins` later."""
        return bands.band_edges(self._sample, bins, step)

    def gains_table(self, bins: CountOrEdges = 10) -> Table:
        """Bands of `lower <= score < upper`, the riskiest first. Ties never straddle bands.

        >>> ev.gains_table(4)["rows"].tolist()
        [250.0, 250.0, 250.0, 250.0]
        """
        return bands.gains_table(self._sample, bins)

    def base_rate_table(
        self, base_rates: Iterable[float] = (0.5, 0.1, 0.02), threshold: Cut | None = None
    ) -> Table:
        """What moves with the base rate and what stays, at `threshold` or else the KS cutoff."""
        chosen = self.ks_threshold if threshold is None else self._cut(threshold)
        return summaries.base_rate_table(self._sample, base_rates, chosen)

    def stability(self, holdout: "Evaluation | Column", bins: CountOrEdges = 10) -> Table:
        """Both samples' shares in bands frozen from this one, with each band's part of the PSI."""
        return stability.stability_table(self._sample, self._later(holdout), bins)

    def psi(self, holdout: "Evaluation | Column", bins: CountOrEdges = 10) -> float:
        """The population stability index of another sample, or of bare scores.

        >>> round(ev.psi(loans["pd_logit"]), 2)
        0.87
        """
        return stability.psi(self._sample, self._later(holdout), bins)

    def _later(self, holdout: Any) -> Any:
        return holdout_of(self._sample, holdout) if isinstance(holdout, Evaluation) else holdout

    def over_time(
        self,
        period: Column,
        threshold: Cut,
        baseline: object = None,
        *,
        every: str | None = None,
        data: Any = None,
    ) -> Table:
        """Volume, rates at `threshold`, AUC and PSI in each period, and which periods changed.

        >>> ev.over_time(["2026-01-15", "2026-02-15"] * 500, 0.3, every="month")["rows"].tolist()
        [500, 500]
        """
        history = History.of(self._sample, period, every, data, baseline)
        return period_table(history, self._sample, self._cut(threshold))

    def disparity(
        self,
        segments: Column,
        threshold: Cut,
        *,
        reference: Any = None,
        level: float = 0.95,
        data: Any = None,
    ) -> Table:
        """Each segment's approval rate over the reference's, with its interval and error rates.

        >>> ev.disparity("housing", 0.3, reference="own")["approval_ratio"].round(2).tolist()
        [0.75, 1.0, 0.74]
        """
        parts = self._sample.by(segments, data)
        return disparity.disparity_table(parts, self._cut(threshold), reference, level)

    def rows_in(
        self,
        cell: str,
        threshold: Cut,
        *,
        review_threshold: float | None = None,
        thresholds: Mapping[Any, float] | None = None,
        segments: Column = None,
        order: cell_rows.Order = "confident",
        data: Any = None,
    ) -> Any:
        """A cell's rows of `data=`, in its own type, or their positions if there is none.

        >>> ev.rows_in("fn", 0.3)["amount"][:3].tolist()
        [3384, 3621, 1309]
        """
        return cell_rows.rows_in(
            self._sample,
            cell,
            self._cut(threshold),
            review_threshold=review_threshold,
            thresholds=thresholds,
            segments=segments,
            order=order,
            data=data,
        )

    def to_label(self, n: int, seed: int = 0) -> Ints:
        """The positions of the `n` rows with no outcome that are most worth labelling next.

        Most lie near the flagged end, and some everywhere. Fill in their outcomes, and evaluate all
        the rows again with `missing="keep_unlabelled"`.

        >>> cl.Evaluation(None, loans["pd_logit"]).to_label(100).shape
        (100,)
        """
        return to_label.to_label(self._sample, n, seed)

    # Uncertainty

    @property
    def auc_variance(self) -> float:
        """DeLong's variance, linearised when there are weights. With groups, Obuchowski's."""
        return self._sample.ranks.variance

    def auc_interval(
        self,
        method: str | None = None,
        *,
        level: float = 0.95,
        resamples: int = 1_000,
        seed: int = 0,
    ) -> tuple[float, float]:
        """A confidence interval for the AUC. `method` may be "delong" or "bootstrap".

        Without `groups`, each row counts as a separate case, here and in every other interval.

        >>> [round(end, 2) for end in ev.auc_interval()]
        [0.75, 0.81]
        """
        plan = bootstrap.Plan.checked(resamples, seed, level)
        return intervals.auc_interval(self._sample, method, plan)

    def rate_intervals(self, threshold: Cut, *, level: float = 0.95) -> Table:
        """Wilson intervals on precision, recall and the other rates at a threshold."""
        return summaries.rate_intervals(self._sample, self._cut(threshold), level)

    def report(
        self,
        threshold: Cut | Policy | None = None,
        sensitivity: float | None = None,
        specificity: float | None = None,
        *,
        segments: Column = None,
        level: float = 0.95,
    ) -> accuracy_report.Report:
        """Sensitivity, specificity, predictive values and likelihood ratios, with intervals.

        Give a `threshold` or a `Policy` that was set beforehand. Or give the least `sensitivity`
        or `specificity` to choose a threshold for, and the intervals allow for that choice.

        >>> report = ev.report(specificity=0.9)
        >>> report["metric"].tolist()
        ['sensitivity', 'specificity', 'ppv', 'npv', 'lr_pos', 'lr_neg']
        >>> ev.at(report.threshold).specificity >= 0.9
        True
        """
        targets = {"sensitivity": sensitivity, "specificity": specificity}
        given = [(name, rate) for name, rate in targets.items() if rate is not None]
        if len(given) + (threshold is not None) != 1:
            raise ValueError(
                "Pass exactly one of threshold, sensitivity and specificity, "
                "such as report(0.3) or report(specificity=0.95)."
            )
        if isinstance(threshold, Policy):
            counted = cuts_on(threshold, self._sample, segments)
            return accuracy_report.report_under(self._sample, *counted, threshold.threshold, level)
        if segments is not None:
            raise TypeError("segments goes with a Policy. For each segment's figures, use by().")
        if given:
            return accuracy_report.report_for(self._sample, *given[0], level)
        cut = self._cut(threshold)
        return accuracy_report.report_under(self._sample, Decision(cut), {}, cut, level)

    def roc_band(self, *, level: float = 0.95, resamples: int = 1_000, seed: int = 0) -> Table:
        """A pointwise bootstrap band: `low` and `high` recall at each `fpr`."""
        plan = bootstrap.Plan.checked(resamples, seed, level)
        return finish(bootstrap.roc_band(self._sample, plan), "Resampling")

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
        objective = search.read_objective(self._sample, metric)
        return finish(bootstrap.threshold_interval(self._sample, *objective, plan), "Resampling")

    def compare(
        self, other: "Evaluation | float", *, level: float = 0.95, paired: bool | None = None
    ) -> Comparison:
        """This AUC minus another's, or minus a known AUC. Paired when the rows are the same.

        >>> round(ev.compare(cl.Evaluation("bad", "pd_logit", data=loans)).p_value, 2)
        0.84
        """
        if isinstance(other, Real):
            return comparison.compare_with_value(self._sample, check_share("other", other), level)
        return comparison.compare(self._sample, _other(other), level, paired)

    def change(
        self,
        proposed: Cut | Policy,
        current: Cut | Policy,
        segments: Column = None,
        *,
        chosen: bool | None = None,
        level: float = 0.95,
    ) -> Change:
        """What a proposed rule changes, with paired intervals, and a `verdict` on it.

        A proposal that has a goal, or sits at an optimum of these rows, is flattered by them, and
        the intervals allow for that. `chosen` says outright whether it was picked on them.

        >>> ev.with_payoff({"tn": 1, "fn": -5}).change(0.2, current=0.5).verdict
        'better'
        """

        def rule(argument: str, given: Cut | Policy) -> Policy:
            if isinstance(given, Policy):
                return given
            return policy_for(self._sample, self._cut(given, argument))

        rules = rule("proposed", proposed), rule("current", current)
        return change_of(self._sample, *rules, segments, chosen, level)

    def swap_set(self, other: "Evaluation", threshold: Cut) -> Table:
        """The rows that only one model flags, with `other` held at the nearest flag rate."""
        return comparison.swap_set(self._sample, _other(other), self._cut(threshold))

    # Taking a threshold away

    def flag(self, scores: Column, threshold: Cut, *, data: Any = None) -> Flags:
        """True for each flagged score. Missing ones are refused, or masked if `missing="drop"`.

        After `from_estimator`, both columns of `predict_proba` may be passed as they come.

        >>> ev.flag([0.1, 0.3], threshold=0.3).tolist()
        [False, True]
        """
        return policy_for(self._sample, self._cut(threshold)).flag(scores, data=data)

    def to_sql(self, column: str, threshold: Cut, *, dialect: str = "ansi") -> str:
        """A predicate that is true for flagged rows, and NULL where the score is NULL or NaN."""
        return policy_for(self._sample, self._cut(threshold)).to_sql(column, dialect)

    def to_classifier(
        self, model: Any, threshold: Cut, *, X: Any = None, response_method: str | None = None
    ) -> Any:
        """A fitted scikit-learn classifier that applies the threshold to a copy of `model`.

        Unless this came from `from_estimator`, `X` must be the rows that were scored.
        """
        policy = policy_for(self._sample, self._cut(threshold))
        return classifiers.to_classifier(self._sample, policy, model, X, response_method)

    def __getstate__(self) -> dict[str, Any]:
        return storage.stored(self._sample)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._sample = storage.restored(state)

    def __copy__(self) -> Self:
        return face_of(type(self), self._sample)

    def __deepcopy__(self, memo: Any) -> Self:
        return self.__copy__()  # a sample never changes, and a copy keeps its frame

    def __repr__(self) -> str:
        sample, mark = self._sample, "≈" * self.estimated
        if sample.unknown and not self.rows:
            return f"<Evaluation of {self.unlabelled:,} rows with no outcomes yet>"
        figures = {"base rate": sample.known.base_rate, "AUC": self.auc}
        figures |= {"Gini": self.gini, "KS": self.ks}
        shown = ", ".join(f"{name} {mark}{readable(value)}" for name, value in figures.items())
        rows = f"{self.rows:,} rows"
        if self.estimated:
            rows = f"{self.rows + self.unlabelled - sample.unknown:,} rows, {self.rows:,} labelled"
        unknown = f"; {sample.unknown:,} more have scores with no outcomes" * bool(sample.unknown)
        return f"<Evaluation of {rows}: {shown}{unknown}>"


def _other(other: Any) -> Sample:
    if not isinstance(other, Evaluation):
        raise TypeError("other must be an Evaluation: cl.Evaluation(y_true, other_scores).")
    return sample_of(other)


def holdout_of(sample: Sample, holdout: Any, argument: str = "holdout") -> Sample:
    """The sample behind an Evaluation of other rows, read in the same way as `sample`."""
    if not isinstance(holdout, Evaluation):
        raise TypeError(f"{argument} must be an Evaluation: cl.Evaluation(y_later, scores_later).")
    return sample.alike(sample_of(holdout), argument)


@documented
def summary(
    evaluations: Mapping[Any, Evaluation], threshold: Cut | None = None, metrics: Any = None
) -> Table:
    """One row per evaluation: size, AUC and Gini with intervals, KS, and rates at `threshold`.

    Use it for segments, a holdout, or models:

    >>> import cutline as cl
    >>> loans = cl.datasets.german_credit()
    >>> ev = cl.Evaluation("bad", "pd_logit", data=loans)
    >>> cl.summary(ev.by(loans["housing"]), threshold=0.3)["rows"].tolist()
    [108, 713, 179]
    """
    given = list(evaluations.values()) if isinstance(evaluations, Mapping) else []
    if not given or not all(isinstance(ev, Evaluation) for ev in given):
        raise TypeError('evaluations must be a dict by name, such as {"train": ev, "test": ev2}.')
    samples = {name: sample_of(ev) for name, ev in evaluations.items()}
    return summaries.side_by_side(samples, threshold, metrics)


Evaluation.__module__ = "cutline"  # the name that a pickle records
__test__ = {"Evaluation": Evaluation}  # doctest skips a class of another module
