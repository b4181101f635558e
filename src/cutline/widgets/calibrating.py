"""What `CalibrationWidget` and `Workbench` share: the keywords and results of calibration."""

from collections.abc import Mapping
from typing import Any, Self, Unpack

from ..core.calibration.calibration import Calibration
from ..core.evaluation import Cut, Evaluation
from ..core.types import Column
from ..scene.features.calibration.feature import chosen_recalibrator, required
from .base import ThresholdWidget
from .keywords import CalibrationKeywords, CalibrationSettings, takes_settings


class CalibratingWidget(ThresholdWidget):
    """Its constructors are written again only so that a static checker sees the added keywords."""

    @takes_settings
    def __init__(
        self,
        y_true: Column | Evaluation,
        y_score: Column | Mapping[str, Column] = None,
        threshold: Cut | None = None,
        *,
        y_prob: Column = None,
        **options: Unpack[CalibrationKeywords],
    ):
        self._open(y_true, y_score if y_prob is None else y_prob, threshold, dict(options))

    @classmethod
    @takes_settings
    def from_estimator(
        cls,
        model: Any,
        X: Any,
        y: Column,
        *,
        response_method: str | None = None,
        cv: Any = None,
        params: Mapping[str, Any] | None = None,
        threshold: Cut | None = None,
        **options: Unpack[CalibrationKeywords],
    ) -> Self:
        """From a fitted classifier, or a dict of them. See `Evaluation.from_estimator`."""
        fitting = {"response_method": response_method, "cv": cv, "params": params}
        return cls._of_estimator(model, X, y, {"threshold": threshold, **fitting, **options})

    @classmethod
    @takes_settings
    def simulated(
        cls,
        n: int = 50_000,
        base_rate: float = 0.05,
        separation: float = 1.5,
        seed: int = 0,
        *,
        overconfidence: float = 1.0,
        threshold: float | None = None,
        **options: Unpack[CalibrationSettings],
    ) -> Self:
        """On simulated probabilities, with sliders. The random draws stay fixed as they move."""
        sliders = {"n": n, "base_rate": base_rate, "separation": separation, "seed": seed}
        sliders["overconfidence"] = overconfidence
        return cls._of_simulation(sliders, {"threshold": threshold, **options})

    @property
    def calibration(self) -> Calibration:
        """The calibration of the raw scores in focus."""
        return required(self._state.plan.stage).raw

    @property
    def recalibrator(self) -> Any:
        """The chosen map, fitted on all rows (or on `fit_on`). None while `method` is "raw"."""
        return chosen_recalibrator(self._state.plan.stage)
