"""Labels with a column for each class, which mark the rows that are in it."""

import numpy as np

from ..types import Column, Floats
from .containers.columns import as_array, numbers_in
from .containers.glance import width_of


def read_indicator(column: Column, if_swapped: str | None = None) -> Floats:
    """(n, k) labels as zeros and ones, with NaN where missing."""
    marks = as_array("y_true", column)
    if marks.dtype.kind not in "biu":
        marks = numbers_in("y_true", column, marks)
    if marks.dtype.kind != "b" and ((marks != 0) & (marks != 1) & (marks == marks)).any():
        why = f"They look like scores: {if_swapped}" if if_swapped else "Round soft labels first."
        raise ValueError(f"y_true has shape {marks.shape}, with values other than 0 and 1. {why}")
    return marks


def is_one_hot(marks: Floats) -> bool:
    """Whether each row that has labels has exactly one."""
    sums = marks.sum(axis=1)
    return bool(((sums == 1) | np.isnan(sums)).all())


def are_independent(y_true: Column) -> bool:
    """Whether the labels are an indicator in which a row may have several, or none."""
    return width_of("y_true", y_true) > 1 and not is_one_hot(read_indicator(y_true))
