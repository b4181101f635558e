"""What `predict_proba` gives for several labels: a list with an (n, 2) array for each."""

from typing import Any

import numpy as np

from ...types import Floats

ROUNDED_SUM = 0.0101
"""How far from 1 two probabilities may add up to, in bfloat16 or rounded to two decimals."""


def lists_outputs(column: Any) -> bool:
    return (
        isinstance(column, list | tuple)
        and all(isinstance(part, np.ndarray) and part.ndim == 2 for part in column)
        and any(part.shape[1] > 1 and part.dtype.kind == "f" for part in column)
    )


def _fault(output: Floats, rows: int) -> str | None:
    if len(output) != rows:
        return "has other rows than the first. If these are batches, join them with np.concatenate"
    if output.shape[1] == 1:
        return (
            "has one column: that label never varied in training, and nothing says which value it "
            "had. Put np.tile([1.0, 0.0], (n, 1)) in its place if it was always 0"
        )
    if output.shape[1] > 2:
        return (
            f"has {output.shape[1]:,} columns, not a label's two. Pass one output at a time, or "
            "join batches with np.concatenate"
        )
    if (np.abs(output.sum(axis=1, dtype=np.float64) - 1) > ROUNDED_SUM).any():
        return "has two columns that do not add up to 1. Pass one column of scores for each label"
    return None


def side_by_side(argument: str, outputs: list[Floats]) -> Floats:
    """(n, k): the probability of each label."""
    for place, output in enumerate(outputs):
        if fault := _fault(output, len(outputs[0])):
            raise ValueError(
                f"{argument} is a list of arrays, as predict_proba gives for several labels, but "
                f"{argument}[{place}] {fault}."
            )
    return np.array([output[:, 1] for output in outputs]).T
