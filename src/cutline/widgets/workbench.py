"""`Workbench`."""

import traitlets

from .calibration_widget import CalibratingWidget, CalibrationWidget
from .figure import Curve
from .ks_cutoff_picker import KSCutoffPicker
from .roc_explorer import ROCExplorer


class Workbench(CalibratingWidget, KSCutoffPicker, ROCExplorer):
    """The three widgets as tabs of one, on one threshold and one sort.

    The calibration tab shows when the scores are probabilities. `to_html` writes a report for a
    credit committee: the title, the rule, the assumptions, the figures and the tables.
    """

    _kind = traitlets.Unicode("Workbench").tag(sync=True)
    _views = (*KSCutoffPicker._views, *ROCExplorer._views, *CalibrationWidget._views)  # type: ignore[assignment]

    def _main_curve(self) -> Curve:
        owner = ROCExplorer if self.view in ROCExplorer._views else KSCutoffPicker
        return owner._main_curve(self)
