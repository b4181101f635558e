"""Calibration as a feature: for whichever model's scores are probabilities."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ....core.calibration.calibration import Calibration
from ....core.calibration.probabilities import (
    are_probabilities,
    check_calibratable,
    of_positive_class,
)
from ....core.calibration.repair import Repair, repair
from ....core.checks import check_share
from ....core.decision import Decision
from ....core.direction import UPWARD
from ....core.evaluation import Evaluation
from ....core.installed import require
from ....core.sample import Sample, face_of, sample_of
from ....core.table import Table
from ....core.types import Floats
from ...checks import count_or_edges, one_of
from ...model import Model
from ...schema import Columns, TableView
from ...series import MAIN, Series
from ...stage import Feature, Setting, Stage
from ...tasks import Task
from .curves import axes_for, binning_of, curves_of, edges_of, rows_below
from .grades import Graded, auc_test
from .schema import AucTest, BackTestInfo, CalibrationPart, RepairInfo, Verdict
from .tables import CHANGES, expected_table, scores_table

METHODS = ("logistic", "isotonic")
_LINE = ("slope", "intercept")
_BRIER = ("brier", "miscalibration", "discrimination", "uncertainty")
_FIGURES = (*_LINE, *_BRIER, "log_loss")
_UNKNOWN = Verdict(
    "cannot tell", "there are too few rows to show", "Outcomes are left out", math.nan
)


@dataclass(eq=False)
class Calibrated:
    """One model's calibration, and its repairs as they are asked for."""

    sample: Sample
    fit_on: Sample | None

    @cached_property
    def raw(self) -> Calibration:
        require("Calibration", "scipy", "scikit-learn")
        return face_of(Calibration, check_calibratable(self.sample))

    @cached_property
    def tasks(self) -> dict[str, Task[Repair]]:
        return {method: self._task(method) for method in METHODS}

    def _task(self, method: Any) -> Task[Repair]:
        raw, fit_on = self.raw, self.fit_on
        return Task(
            f"Fitting {method}", lambda: repair(raw, method, fit_on=fit_on), {"method": "raw"}
        )

    @property
    def repairs(self) -> dict[str, Repair]:
        return {method: task.result for method, task in self.tasks.items() if task.result}

    def finished(self, method: str) -> Repair:
        task = self.tasks[method]
        task.finish()
        if task.result is None:
            raise ValueError(task.error)
        return task.result


def required(stage: Stage) -> Calibrated:
    feature = stage.feature(Calibrating)
    if feature is None or (calibrated := feature.of(stage)) is None:
        raise ValueError(
            "The scores in focus are not probabilities of the positive class. "
            "Turn them into probabilities with cl.Recalibrator first."
        )
    return calibrated


def _check_method(stage: Stage, method: str) -> str:
    if one_of("method", method, ("raw", *METHODS)) != "raw":
        required(stage)
    return method


def _check_bins(stage: Stage, value: Any) -> int | list[float]:
    bins = count_or_edges("bins", value)
    if isinstance(bins, list):
        required(stage).raw.reliability(bins)
    return bins


def _check_strategy(stage: Stage, strategy: Any) -> str:
    if one_of("strategy", strategy, ("quantile", "uniform", "grades")) == "grades":
        required(stage).raw.reliability(strategy=strategy)
    return str(strategy)


@dataclass(frozen=True)
class Calibrating(Feature):
    fit_on: Sample | None
    graded: Mapping[str, Graded]
    """For each model whose scores are probabilities, if there are grades."""
    reference_auc: float | None

    name = "calibration"
    part_type = CalibrationPart
    keywords = ("fit_on", "grades", "reference_auc")
    holds_for = ("bins", "strategy")
    follows = ("segment",)
    settings: ClassVar = {
        "method": Setting("raw", _check_method),
        "bins": Setting(10, _check_bins),
        "strategy": Setting("quantile", _check_strategy),
    }

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self:
        fit_on, grades, auc = map(given.get, cls.keywords)
        if not isinstance(fit_on, Evaluation | None):
            raise TypeError("fit_on must be an Evaluation: cl.Evaluation(y_other, p_other).")
        if grades is not None and any(model.fixed_axis for model in models.values()):
            raise ValueError("grades belong to fixed rows, which a simulation has not. Drop them.")
        suited = {
            name: sample
            for name, sample in ((name, model.sample) for name, model in models.items())
            if sample.direction == UPWARD
            and sample.rows
            and not sample.scoring.grades
            and are_probabilities(sample.counts)
        }
        if not suited and (grades is not None or auc is not None):
            raise ValueError(
                f"{'reference_auc' if grades is None else 'grades'} is for a back-test, which "
                "needs each row's probability of the positive class as the score. To test only "
                "the AUC of other scores, use cl.Evaluation(...).compare(0.79)."
            )
        return cls(
            None if fit_on is None else sample_of(fit_on),
            {n: Graded.read(s, grades, data) for n, s in suited.items() if grades is not None},
            None if auc is None else check_share("reference_auc", auc),
        )

    def opening(self, stage: Stage, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """With grades: on the back-test, with a dot for each grade and a cutoff between two."""
        if (graded := self.graded.get(stage.model.name)) is None:
            return {}
        wanted: dict[str, Any] = {"view": "reliability"}
        if len(edges := graded.edges):
            if not given.keys() & {"bins", "strategy"}:
                wanted["bins"] = edges.tolist()
            if not given.keys() & {"payoff", "payoff_per_amount", "step", "review_threshold"}:
                rows = rows_below(graded.counts, np.append(edges, stage.optima[0]))
                wanted["threshold"] = float(edges[np.abs(rows[:-1] - rows[-1]).argmin()])
        return wanted

    def wanted_stops(self, stage: Stage) -> list[float]:
        if (calibrated := self.of(stage)) is None:
            return []
        graded, edges = (
            self.graded.get(stage.model.name),
            edges_of(calibrated.raw, *binning_of(stage)),
        )
        edges = stage.sample.counts.thresholds_for(edges) if len(edges) else edges
        return [*(graded.edges.tolist() if graded else ()), *edges.tolist()]

    def of(self, stage: Stage) -> Calibrated | None:
        """The calibration of the model in focus. A sample to fit on is the first model's."""
        model = stage.model
        if not stage.shows_probabilities:
            return None
        fit_on = self.fit_on if model.name == next(iter(stage.models)) else None
        return model.once(
            Calibrated, lambda: Calibrated(model.sample, fit_on and stage.apart(fit_on))
        )

    def series(self, stage: Stage) -> list[Series]:
        graded = self.graded.get(stage.model.name) if stage.shows_probabilities else None
        return [
            Series("grade", name, part, "part", overlay="never", is_sent=False)
            for name, part in (graded.parts.items() if graded else ())
        ]

    def prepare(self, stage: Stage, changed: Mapping[str, Any]) -> None:
        # The page fits in slices, with its own progress bar. Python waits, so that it can refuse.
        if changed.get("method", "raw") != "raw":
            required(stage).finished(changed["method"])

    def tasks(self, stage: Stage, for_file: bool) -> list[Task[Any]]:
        tasks = calibrated.tasks if (calibrated := self.of(stage)) else {}
        return [
            task for name, task in tasks.items() if for_file or name == stage.settings["method"]
        ]

    def columns(self, stage: Stage, series: Series, thresholds: Floats) -> Columns:
        if (calibrated := self.of(stage)) is None:
            return {}
        sums = series.sample.counts.sums_at(thresholds, ["score"])
        columns: Columns = {}
        for part in ("score", "score_below"):  # only the two classes' total is ever shown
            columns |= {f"pos_{part}": sums[f"pos_{part}"] + sums[f"neg_{part}"], f"neg_{part}": 0}
        for method, fix in calibrated.repairs.items() if series.key == MAIN else ():
            columns[method] = fix.mapped(thresholds)
        return columns

    def _findings(self, stage: Stage) -> tuple[Verdict, dict[str, float], AucTest | None]:
        raw, sample, reference = required(stage).raw, stage.model.sample, self.reference_auc
        figures = {name: getattr(raw, name) for name in (*_FIGURES, "certain_and_wrong")}
        return (
            Verdict(raw.test.finding, raw.test.reason, raw.on_average, raw.test.p_value),
            figures | {"gini": 2 * sample.ranks.auc - 1},
            None if reference is None else auc_test(sample, reference),
        )

    def _backtest(self, stage: Stage) -> BackTestInfo | None:
        if not (grades := stage.with_role("grade")):
            return None
        parts, empty = {s.name: s.sample for s in grades}, self.graded[stage.model.name].empty
        graded = Graded(of_positive_class(stage.model.sample), parts, empty)
        judged = stage.headline(lambda live: self.graded[live.model.name].judged)
        doubts = [
            series.doubt.of_totals().get("pos_weight", 0.0) if series.doubt else 0.0
            for series in (*grades, stage.series[0])
        ]
        return graded.info(*judged, np.array(doubts), stage.words.positives)

    def _repaired(self, stage: Stage, method: str, fix: Repair) -> RepairInfo:
        def findings(live: Stage) -> tuple[dict[str, float], dict[str, Any], str]:
            own = required(live).finished(method)
            changes = {name: tuple(getattr(own, name)) for name in CHANGES}
            return {name: getattr(own.after, name) for name in _LINE}, changes, own.verdict

        curves = curves_of(fix.after, *binning_of(stage, repaired=True))
        return RepairInfo(
            curves, *stage.headline(findings, MAIN), fix.measured_on, fix.cross_fitted
        )

    def part(self, stage: Stage) -> CalibrationPart | None:
        if (calibrated := self.of(stage)) is None:
            return None
        model, settings = stage.model, stage.settings
        repairs = {name: self._repaired(stage, name, f) for name, f in calibrated.repairs.items()}
        shown = curves_of(calibrated.raw, *binning_of(stage))
        every, segment = [shown, *(fix.curves for fix in repairs.values())], None
        part = model.segments.get(settings["segment_by"], {}).get(settings["segment"])
        if part and part.rows:
            segment = settings["segment"], curves_of(face_of(Calibration, part), *binning_of(stage))
            every.append(segment[1])
        x, y = axes_for(model.axis, every)
        verdict, figures, tested = stage.headline(self._findings, MAIN)
        if (doubt := stage.series[0].doubt) and doubt.is_unknown:
            verdict, figures = _UNKNOWN, dict.fromkeys(figures, math.nan)
            shown, repairs, tested, segment = shown.emptied(), {}, None, None
        return CalibrationPart(
            x=x,
            y=y,
            verdict=verdict,
            figures=figures,
            raw=shown,
            repairs=repairs,
            errors={method: task.error for method, task in calibrated.tasks.items() if task.error},
            backtest=self._backtest(stage),
            auc_test=tested,
            segment=segment,
        )

    def tables(self, stage: Stage) -> list[TableView]:
        return [expected_table(stage.words)] if self.of(stage) else []

    def part_tables(self, stage: Stage, cuts: Decision) -> Mapping[str, Table]:
        if (calibrated := self.of(stage)) is None:
            return {}
        graded = self.graded.get(stage.model.name)
        fix = calibrated.repairs.get(stage.settings["method"])
        bins, strategy = binning_of(stage, repaired=fix is not None)
        shown = fix.after if fix else calibrated.raw
        return ({"Back-test": graded.table} if graded else {}) | {
            "Reliability": shown.reliability(bins, strategy=strategy),
            "Before and after": scores_table(calibrated.raw, fix),
        }


def chosen_recalibrator(stage: Stage) -> Any:
    method = stage.settings["method"]
    return None if method == "raw" else required(stage).finished(method).recalibrator
