"""Fit a copy of a model on some of the rows, as scikit-learn's cross-validation does."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..types import Ints


def rows_at(table: Any, positions: Ints) -> Any:
    from sklearn.utils import _safe_indexing

    return _safe_indexing(table.tocsr() if hasattr(table, "tocsr") else table, positions)


def features_at(model: Any, X: Any, positions: Ints, train: Ints) -> Any:
    """Some rows of X. A precomputed kernel also keeps only its columns for the rows in `train`."""
    from sklearn.utils import _safe_indexing, get_tags

    rows = rows_at(X, positions)
    if not (hasattr(model, "__sklearn_tags__") and get_tags(model).input_tags.pairwise):
        return rows
    if len(shape := np.shape(X)) != 2 or shape[0] != shape[1]:
        raise ValueError(
            f"model takes a precomputed kernel, so with cv= X must be square, but has shape "
            f"{shape}. Give the kernel between every two rows."
        )
    return _safe_indexing(rows, train, axis=1)


def is_per_row(value: Any, rows: int) -> bool:
    """Whether one of fit's arguments has an entry for each row, as weights and groups do."""
    if isinstance(value, str | Mapping) or not hasattr(value, "__getitem__"):
        return False
    shape = value.shape if hasattr(value, "shape") else (len(value),)
    return tuple(shape[:1]) == (rows,)


class Training(NamedTuple):
    """All that `fit` is given."""

    X: Any
    y: Any
    params: Mapping[str, Any]

    def only(self, positions: Ints, model: Any) -> "Training":
        params = {
            name: rows_at(value, positions) if is_per_row(value, len(self.y)) else value
            for name, value in self.params.items()
        }
        return Training(features_at(model, self.X, positions, positions), self.y[positions], params)

    def fit_copy(self, model: Any) -> Any:
        from sklearn.base import clone

        blank = clone(model)
        blank.fit(self.X, self.y, **self.params)
        return blank
