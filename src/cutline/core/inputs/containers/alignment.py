"""Check that columns describe the same rows, and find the rows that lack a value."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, get_args

import numpy as np

from ...checks import check_choice
from ...types import Floats, Mask, Missing
from ..refusals import bad_values, missing_values
from .disguise import comparable


def check_lengths(lengths: Mapping[str, int]) -> None:
    (first, expected), *others = lengths.items()
    for argument, length in others:
        if length != expected:
            raise ValueError(
                f"{first} has {expected:,} rows but {argument} has {length:,}: the lengths "
                "differ. Pass columns of the same rows."
            )


def _is_default(index: Any) -> bool:
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def _disagreement(mine: Any, theirs: Any) -> str | None:
    mine, theirs = comparable(mine, theirs)
    if mine.nlevels != theirs.nlevels or mine.equals(theirs):
        return None
    shared = mine.isin(theirs)
    if shared.all() and theirs.isin(mine).all():
        return "the same index labels in another order"
    if shared.any() and not (_is_default(mine) or _is_default(theirs)):
        return "some of the same index labels, but not the same index"
    return None


def check_indexes(indexes: Mapping[str, Any]) -> None:
    """Refuse row labels that would pair the rows otherwise than their positions do."""
    present = [(argument, index) for argument, index in indexes.items() if index is not None]
    for (first, mine), (second, theirs) in combinations(present, 2):
        if fault := _disagreement(mine, theirs):
            raise ValueError(
                f"{first} and {second} have {fault}, so it is ambiguous which rows go together. "
                "Use .reindex() to match them by label, or .to_numpy() to match them by position."
            )


def check_not_negative(argument: str, values: Floats) -> None:
    if (values < 0).any():
        raise bad_values(argument, "negative", values < 0)


def find_incomplete(absent: Mapping[str, Mask | None], missing: Missing) -> Mask | None:
    """The rows that lack a value in any column. They are refused if `missing` is "raise"."""
    check_choice("missing", missing, get_args(Missing))
    gaps = {argument: mask for argument, mask in absent.items() if mask is not None}
    if gaps and missing == "raise":
        raise missing_values(gaps)
    return np.logical_or.reduce(list(gaps.values())) if gaps else None
