"""Drag a classifier's threshold on a live plot, and watch every figure follow."""

from . import datasets
from .core.comparison import Comparison
from .core.evaluation import Evaluation
from .core.point import OperatingPoint
from .core.reports import summary
from .core.search import UnreachableGoal
from .core.table import Table
from .datasets import simulate

__all__ = [
    "Comparison",
    "Evaluation",
    "OperatingPoint",
    "Table",
    "UnreachableGoal",
    "datasets",
    "simulate",
    "summary",
]
