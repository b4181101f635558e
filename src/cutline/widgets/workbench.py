"""`Workbench`."""

from ..core.metrics.views import views_in
from ..scene.features.calibration.feature import Calibrating
from ..scene.features.outlook import Outlook
from .calibrating import CalibratingWidget
from .ks_cutoff_picker import LENDING


class Workbench(CalibratingWidget):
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
