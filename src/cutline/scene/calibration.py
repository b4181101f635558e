"""Calibration as a feature: for whichever model's scores are probabilities."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..core.calibration.calibration import Calibration
from ..core.calibration.probabilities import are_probabilities, check_calibratable
from ..core.calibration.repair import Repair, repair
from ..core.checks import check_share
from ..core.direction import UPWARD
from ..core.evaluation import Evaluation
from ..core.installed import require
from ..core.sample import Sample, face_of, sample_of
from ..core.table import Table
from ..core.types import Floats
from .calibration_curves import (
    axes_for,
    binning_of,
    curves_of,
    edges_of,
    repaired_curves,
    rows_below,
)
from .calibration_grades import Graded, auc_test
from .calibration_schema import CalibrationPart, RepairInfo, Verdict
from .calibration_tables import CHANGES, expected_table, scores_table
from .checks import count_or_edges, one_of
from .cuts import Cuts
from .model import Model
from .schema import Columns, Guard
from .stage import Feature, Setting, Stage
from .tasks import Task

METHODS = ("logistic", "isotonic")
_LINE = ("slope", "intercept")
_BRIER = ("brier", "miscalibration", "discrimination", "uncertainty")
_FIGURES = (*_LINE, *_BRIER, "log_loss")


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


def _as_shown(probabilities: Floats) -> Floats:
    """In full, an isotonic block's rate is a fraction that tells its rows."""
    return np.array([round(p, 3) if p >= 0.01 else float(f"{p:.2g}") for p in probabilities])


def _released(figure: float, sample: Sample, guard: Guard | None) -> float:
    """To someone who has the scores, a sum over the positives tells which they are if few."""
    # With no positives at all there is nothing to tell.
    hidden = guard and sample.ranks.defined and not guard.shows_ranking(sample)
    return math.nan if hidden else figure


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
        return model.once(Calibrated, lambda: Calibrated(model.sample, fit_on))

    def prepare(self, stage: Stage, changed: Mapping[str, Any]) -> None:
        # The page fits in slices, with its own progress bar. Python waits, so that it can refuse.
        if changed.get("method", "raw") != "raw":
            required(stage).finished(changed["method"])

    def tasks(self, stage: Stage, for_file: bool) -> list[Task[Any]]:
        tasks = calibrated.tasks if (calibrated := self.of(stage)) else {}
        return [
            task for name, task in tasks.items() if for_file or name == stage.settings["method"]
        ]

    def columns(self, stage: Stage, thresholds: Floats, guard: Guard | None) -> Columns:
        if (calibrated := self.of(stage)) is None:
            return {}
        sums = stage.sample.counts.sums_at(thresholds, ["score"])
        columns: Columns = {}
        # Only the two classes' total is shown, and apart they would tell a lone row's score.
        for part in ("score", "score_below"):
            columns |= {f"pos_{part}": sums[f"pos_{part}"] + sums[f"neg_{part}"], f"neg_{part}": 0}
        for method, fix in calibrated.repairs.items():
            mapped = fix.recalibrator.predict(thresholds.clip(0, 1))
            columns[method] = _as_shown(mapped) if guard and guard.min_group > 1 else mapped
        return columns

    def part(self, stage: Stage, guard: Guard | None) -> CalibrationPart | None:
        if (calibrated := self.of(stage)) is None:
            return None
        model, settings, raw = stage.model, stage.settings, calibrated.raw

        def released(figure: float) -> float:
            return _released(figure, model.sample, guard)

        repairs = {
            method: RepairInfo(
                repaired_curves(stage, fix, guard),
                {name: released(getattr(fix.after, name)) for name in _LINE},
                {n: (released(getattr(fix, n)[0]), released(getattr(fix, n)[1])) for n in CHANGES},
                fix.verdict,
                fix.measured_on,
                fix.cross_fitted,
            )
            for method, fix in calibrated.repairs.items()
        }
        allowed = guard.stops if guard and guard.min_group > 1 else None
        shown = curves_of(raw, *binning_of(stage), allowed)
        every, name, segment = [shown, *(fix.curves for fix in repairs.values())], None, None
        if not guard and (name := settings["segment"]) is not None:
            part = model.segments.get(settings["segment_by"], {}).get(name)
            if part and part.rows:
                segment = name, curves_of(face_of(Calibration, part), *binning_of(stage))
                every.append(segment[1])
        x, y = axes_for(model.axis, every)
        figures = {n: getattr(raw, n) for n in _FIGURES} | {"gini": 2 * model.sample.ranks.auc - 1}
        graded, reference = self.graded.get(model.name), self.reference_auc
        return CalibrationPart(
            x=x,
            y=y,
            verdict=Verdict(raw.test.finding, raw.test.reason, raw.on_average, raw.test.p_value),
            figures={name: released(figure) for name, figure in figures.items()}
            | {"certain_and_wrong": raw.certain_and_wrong},
            raw=shown,
            repairs=repairs,
            errors={method: task.error for method, task in calibrated.tasks.items() if task.error},
            backtest=graded.info(guard, stage.words.positives) if graded else None,
            auc_test=None if reference is None else auc_test(model.sample, reference, released),
            segment=segment,
        )

    def tables(self, stage: Stage, cuts: Cuts) -> Mapping[str, Table]:
        if (calibrated := self.of(stage)) is None:
            return {}
        raw, (bins, strategy) = calibrated.raw, binning_of(stage)
        graded, fix = (
            self.graded.get(stage.model.name),
            calibrated.repairs.get(stage.settings["method"]),
        )
        tables = {"Back-test": graded.table} if graded else {}
        tables["Reliability"] = raw.reliability(bins, strategy=strategy)
        if not stage.cuts_by_segment:
            tables["Expected and observed"] = expected_table(stage.model.sample, cuts)
        return tables | {"Before and after": scores_table(raw, fix)}


def chosen_recalibrator(stage: Stage) -> Any:
    method = stage.settings["method"]
    return None if method == "raw" else required(stage).finished(method).recalibrator
