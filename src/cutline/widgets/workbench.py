"""`Workbench`."""

from typing import ClassVar

from ..core.metrics.views import views_in
from ..scene.features.calibration.feature import Calibrating
from ..scene.features.outlook import Outlook
from .base import ThresholdWidget
from .calibration_widget import CalibrationWidget
from .ks_cutoff_picker import LENDING


class Workbench(ThresholdWidget):
    """The three widgets as tabs of one, on one threshold and one sort.

    The calibration tab shows when the scores are probabilities. `to_html` writes a report for a
    credit committee: the title, the rule, the assumptions, the figures and the tables.

    >>> loans = cl.datasets.german_credit()
    >>> w = cl.Workbench("bad", "points", data=loans, higher_is="negative", title="New cutoff")
    >>> w.to_html("committee.html").name
    'committee.html'
    """

    _views = views_in("cutoff", "ranking", "calibration")
    _own_features = (Outlook, Calibrating)
    _usual = LENDING
    _simulation_extras: ClassVar = {"overconfidence": 1.0}

    calibration = vars(CalibrationWidget)["calibration"]
    recalibrator = vars(CalibrationWidget)["recalibrator"]
