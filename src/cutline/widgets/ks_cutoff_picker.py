"""`KSCutoffPicker`."""

from typing import Any

from ..core.metrics.views import views_in
from ..scene.features.outlook import Outlook
from .base import ThresholdWidget

LENDING: dict[str, Any] = {
    "class_names": ("bad", "good"),
    "action_names": ("decline", "approve"),
    "speak_of": "passed",
}


class KSCutoffPicker(ThresholdWidget):
    """Choose a cutoff from the KS plot, the strategy curve, the gains table or the profit curve.

    >>> import cutline as cl
    >>> w = KSCutoffPicker("bad", "points", data=cl.datasets.german_credit(), higher_is="negative")
    >>> w.threshold, w.point.tp
    (519.0, 233)
    """

    _views = views_in("cutoff")
    _own_features = (Outlook,)
    _usual = LENDING
