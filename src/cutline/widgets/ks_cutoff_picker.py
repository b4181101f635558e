"""`KSCutoffPicker`."""

import traitlets

from ..core.types import Floats
from .base import ThresholdWidget
from .figure import Curve


class KSCutoffPicker(ThresholdWidget):
    """Choose a cutoff from the KS plot, the strategy curve, the gains table or the profit curve.

    >>> import cutline as cl
    >>> w = KSCutoffPicker("bad", "points", data=cl.datasets.german_credit(), higher_is="negative")
    >>> w.threshold, w.point.tp
    (519.0, 233)
    """

    _kind = traitlets.Unicode("KSCutoffPicker").tag(sync=True)
    _views = ("ks", "strategy", "gains", "profit")
    _default_classes = ("bad", "good")
    _default_actions = ("decline", "approve")

    def _main_curve(self) -> Curve:
        def below(side: str, thresholds: Floats) -> tuple[Floats, Floats]:
            return thresholds, self._scene.scope_at(thresholds)[f"{side}_share_below"]

        names = {"pos": self._words["positives"], "neg": self._words["negatives"]}
        lines = {name: below(side, self._scene.stops) for side, name in names.items()}
        return Curve("Score", "Share below", lines, lambda t: below("pos", t), along_x=True)
