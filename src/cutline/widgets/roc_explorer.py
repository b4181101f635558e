"""`ROCExplorer`."""

import traitlets

from ..core.types import Floats
from .base import ThresholdWidget
from .figure import Curve


class ROCExplorer(ThresholdWidget):
    """Drag a threshold along the ROC, precision-recall, CAP or lift curve.

    >>> w = ROCExplorer([0, 0, 1, 1, 0], [0.1, 0.3, 0.3, 0.8, 0.6], threshold=0.3)
    >>> w.point.recall
    1.0
    """

    _kind = traitlets.Unicode("ROCExplorer").tag(sync=True)
    _views = ("roc", "pr", "cap", "lift", "pairs")

    def _main_curve(self) -> Curve:
        def locate(thresholds: Floats) -> tuple[Floats, Floats]:
            scope = self.evaluation._scope_at(thresholds)
            return scope["fpr"], scope["recall"]

        return Curve("False positive rate", "Recall", {"ROC": locate(self._scene.stops)}, locate)
