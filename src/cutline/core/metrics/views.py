"""Every plot, declared once. The page, bqplot and matplotlib all draw from these."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from .catalog import Unit
from .formulas import Formula, Tree, trace

Group: TypeAlias = Literal["cutoff", "ranking", "calibration"]
"""The widget that a view belongs to, and so its tab in a Workbench."""
Look: TypeAlias = Literal["main", "pos", "neg", "chance", "perfect", "listed"]
Corner: TypeAlias = Literal["top left", "top right", "bottom left", "bottom right"]


@dataclass(frozen=True)
class Line:
    label: str
    y: Tree
    """A formula at each threshold. A reference line's may use `c.x` and `c.base_rate` alone."""
    look: Look = "main"


@dataclass(frozen=True)
class View:
    name: str
    group: Group
    tab: str
    title: str
    x: str = "threshold"
    """A metric, or the threshold itself."""
    lines: tuple[Line, ...] = ()
    references: tuple[Line, ...] = ()
    y_label: str = ""
    """By default, the label and unit are those of the first line's metric."""
    y_unit: Unit = "percent"
    y_most: float | None = 1.0
    """The most that the axis may reach. It stops short where the lines do."""
    settled_from: float = 0.0
    """Below this x the line is noise, which must not set the scale."""
    stepped: bool = False
    """Whether each height holds back to the previous x, as average precision counts it."""
    log_x: Literal["never", "offered", "if rare"] = "never"
    legend: Corner = "bottom right"
    figures: tuple[str, ...] = ("auc", "gini", "ks")
    summary: Literal["auc", "average_precision", "gini", "ks"] | None = None
    """The figure that its whole curve stands for, if any. A saved plot gives it for each model."""
    needs: Literal["payoffs", "probabilities"] | None = None
    listed: bool = True
    """Whether it has a tab before it is asked for. The others are in a menu."""
    panel: Literal["curve", "lines", "gap", "profit", "gains", "pairs", "reliability"] = "curve"
    """What draws it in the page."""
    of_known_rows: bool = False
    """Whether it leaves out a stretch of scores with no outcomes, as AUC does."""


def _reference(label: str, height: Formula, look: Look = "chance") -> Line:
    return Line(label, trace(height), look)


def _curve(name: str, group: Group, tab: str, title: str, x: str, y: str) -> View:
    return View(name, group, tab, title, x, (Line(title, y),))


def _treating_all(c: Any) -> Any:
    """Undefined from a threshold of 1, which an axis may pass."""
    return (c.base_rate - c.x) / np.maximum(1 - c.x, 0)


_DIAGONAL = _reference("Random", lambda c: c.x)
_LEVEL = _reference("Random", lambda c: c.base_rate)
_CUTOFF_FIGURES = ("ks", "gini", "auc")

_STRATEGY = replace(
    _curve("strategy", "cutoff", "Strategy", "Strategy curve", "approval_rate", "bad_rate"),
    references=(_LEVEL,),
    settled_from=0.05,
    figures=_CUTOFF_FIGURES,
)
STRATEGY_OF_FLAGS = replace(
    _STRATEGY,
    x="flag_rate",
    lines=(Line(_STRATEGY.title, "precision"),),
    settled_from=0.0,
    log_x="if rare",
    legend="top right",
)
"""The strategy view for those who think of what they flag, not of whom they let through."""

_DECLARED = [
    View(
        *("ks", "cutoff", "KS", "Cumulative distributions"),
        lines=(
            Line("positives", trace(lambda c: c.pos_weight_below / c.pos_weight), "pos"),
            Line("negatives", trace(lambda c: c.neg_weight_below / c.neg_weight), "neg"),
        ),
        y_label="Share of the class below",
        figures=_CUTOFF_FIGURES,
        summary="ks",
        panel="gap",
        of_known_rows=True,
    ),
    _STRATEGY,
    View("gains", "cutoff", "Gains table", "Gains table", figures=_CUTOFF_FIGURES, panel="gains"),
    replace(
        _curve("profit", "cutoff", "Profit", "Profit curve", "threshold", "profit"),
        y_most=None,
        figures=_CUTOFF_FIGURES,
        needs="payoffs",
        panel="profit",
    ),
    replace(
        _curve("roc", "ranking", "ROC", "ROC curve", "fpr", "recall"),
        references=(_DIAGONAL,),
        log_x="offered",
        summary="auc",
        of_known_rows=True,
    ),
    replace(
        _curve(
            "pr", "ranking", "Precision-recall", "Precision-recall curve", "recall", "precision"
        ),
        references=(_LEVEL,),
        stepped=True,
        legend="top right",
        figures=("auc", "average_precision"),
        summary="average_precision",
        of_known_rows=True,
    ),
    replace(
        _curve("cap", "ranking", "CAP", "CAP curve", "flag_rate", "recall"),
        references=(
            _reference("Perfect", lambda c: np.minimum(c.x / c.base_rate, 1), "perfect"),
            _DIAGONAL,
        ),
        log_x="if rare",
        summary="gini",
        of_known_rows=True,
    ),
    replace(
        _curve("lift", "ranking", "Lift", "Lift curve", "flag_rate", "lift"),
        references=(_reference("Random", lambda c: 1),),
        y_most=None,
        log_x="if rare",
        legend="top right",
        of_known_rows=True,
    ),
    View("pairs", "ranking", "What does AUC mean?", "Random pairs", panel="pairs"),
    # Its lines are the metrics that the widget lists.
    View("metrics", "ranking", "Metrics", "Metrics by threshold", listed=False, panel="lines"),
    replace(
        _curve(
            "net_benefit", "ranking", "Net benefit", "Decision curve", "threshold", "net_benefit"
        ),
        references=(
            _reference("Treat all", _treating_all, "perfect"),
            _reference("Treat none", lambda c: 0),
        ),
        legend="top right",
        needs="probabilities",
        listed=False,
        panel="lines",
    ),
    View(
        *("reliability", "calibration", "Calibration", "Reliability diagram"),
        references=(_reference("Perfect", lambda c: c.x),),
        y_label="Observed",
        figures=("auc",),
        needs="probabilities",
        panel="reliability",
    ),
]
VIEWS = {view.name: view for view in _DECLARED}


def views_in(*groups: Group) -> tuple[str, ...]:
    return tuple(name for group in groups for name in VIEWS if VIEWS[name].group == group)
