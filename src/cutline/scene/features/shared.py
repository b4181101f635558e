"""The features that every widget has. Each shows only when its argument is given."""

from ..stage import Feature
from .accuracy import Accuracy
from .calibration.feature import Calibrating
from .cell_list import CellList
from .classes import ClassOverview
from .comparisons import Comparisons
from .current import Current
from .disparity import Disparity
from .folds import Folds
from .gains import Gains
from .origin import Origin
from .outlook import Outlook
from .periods import Periods
from .sliders import Sliders
from .verdicts import Verdicts

SHARED_FEATURES: tuple[type[Feature], ...] = (
    Gains,
    Comparisons,
    Current,
    Verdicts,
    Disparity,
    Periods,
    ClassOverview,
    Folds,
    Accuracy,
    CellList,
    Sliders,
)
ALL_FEATURES = (*SHARED_FEATURES, Outlook, Calibrating, Origin)
