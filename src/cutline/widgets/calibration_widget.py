"""`CalibrationWidget`."""

from collections.abc import Mapping
from typing import Any, ClassVar

from ..core.calibration.probabilities import check_calibratable
from ..core.direction import read_direction
from ..core.metrics.views import views_in
from ..core.types import HigherIs
from ..scene.features.calibration.feature import Calibrating
from ..scene.model import Model
from ..scene.stage import Setting
from .calibrating import CalibratingWidget


def _upward(_: Any, higher_is: Any) -> HigherIs:
    if not read_direction(higher_is).upward:
        raise ValueError(
            'higher_is cannot be "negative" here: CalibrationWidget needs the probability of '
            "the positive class. Pass 1 - p, or name the other class with pos_label=."
        )
    return "positive"


def _observed(_: Any, base_rate: float | None) -> None:
    if base_rate is not None:
        raise ValueError(
            "base_rate cannot be set here: calibration describes the rows as observed. "
            "To undo oversampling, pass sample_weight=."
        )


class CalibrationWidget(CalibratingWidget):
    """See whether probabilities are true, and repair them.

    `method` ("raw", "logistic" or "isotonic"), `bins` and `strategy` are two-way traits. Figures
    after a repair are cross-fitted, or come from a map fitted on the separate sample `fit_on`.

    >>> import cutline as cl
    >>> w = CalibrationWidget("bad", "pd_gbm", data=cl.datasets.german_credit(), method="logistic")
    >>> w.recalibrator.predict([0.9]).round(2).tolist()
    [0.71]
    """

    _views = views_in("calibration")
    _own_features = (Calibrating,)
    _fixed = ("base_rate",)
    _own_settings: ClassVar = {
        "higher_is": Setting("positive", _upward),
        "base_rate": Setting(None, _observed),
    }
    _takes_one_class = True

    def _check_models(self, models: Mapping[str, Model]) -> None:
        for model in models.values():
            if model.sample.rows or not model.sample.unknown:
                check_calibratable(model.sample.with_base_rate(None))
            _upward(None, model.sample.direction.higher_is)
