"""Type names shared across the package."""

from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

Column: TypeAlias = Any
"""One value per row: a list, an array, a Series, or a column name beside `data=`."""

Flags: TypeAlias = Any
"""A `Mask` for a column of scores, and a `bool` for one score."""
ActionNames: TypeAlias = Any
"""An array of names for a column of scores, and a `str` for one score."""

HigherIs: TypeAlias = Literal["positive", "negative"]
Missing: TypeAlias = Literal["raise", "drop", "keep_unlabelled"]


class DataKeywords(TypedDict, total=False):
    """The keywords of `Evaluation` that its other constructors, and the widgets, pass on to it."""

    data: Any
    sample_weight: Column
    amount: Column
    groups: Column
    missing: Missing
    logits: bool
