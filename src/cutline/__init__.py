"""Drag a classifier's threshold on a live plot, and watch every figure follow."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import datasets
from .core.calibration.calibration import Calibration
from .core.evaluation import Evaluation, summary
from .core.installed import require as _require
from .core.metrics.point import OperatingPoint
from .core.policy.policy import Policy
from .core.search.search import UnreachableGoal
from .core.table import Table
from .core.version import __version__
from .datasets import simulate

if TYPE_CHECKING:
    from .core.calibration.recalibrator import Recalibrator
    from .widgets.calibration_widget import CalibrationWidget
    from .widgets.ks_cutoff_picker import KSCutoffPicker
    from .widgets.roc_explorer import ROCExplorer
    from .widgets.workbench import Workbench

__all__ = [
    "Calibration",
    "CalibrationWidget",
    "Evaluation",
    "KSCutoffPicker",
    "OperatingPoint",
    "Policy",
    "ROCExplorer",
    "Recalibrator",
    "Table",
    "UnreachableGoal",
    "Workbench",
    "__version__",
    "datasets",
    "simulate",
    "summary",
]

# These bring in scikit-learn or the widget libraries, which a script may never need.
_ON_FIRST_USE = {
    "Recalibrator": ".core.calibration.recalibrator",
    "CalibrationWidget": ".widgets.calibration_widget",
    "KSCutoffPicker": ".widgets.ks_cutoff_picker",
    "ROCExplorer": ".widgets.roc_explorer",
    "Workbench": ".widgets.workbench",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module 'cutline' has no attribute {name!r}")
    if name == "Recalibrator":
        _require(name, "scipy", "scikit-learn")
    return getattr(import_module(_ON_FIRST_USE[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
