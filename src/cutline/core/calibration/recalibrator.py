"""`Recalibrator`: a monotone map from scores to probabilities."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .. import storage
from ..direction import read_direction
from ..inputs.containers.alignment import find_incomplete
from ..inputs.containers.columns import find_missing
from ..inputs.scores import read_new_scores
from ..inputs.scoring import Scoring
from ..reading import read_samples
from ..sample import Sample
from ..signatures import documented
from ..types import Column, Floats, HigherIs, Missing
from .logistic import Line
from .maps import IsotonicMap, LogisticMap, Map, Method, apply_map, fit_map

_KINDS = (IsotonicMap, LogisticMap, Line)


@documented
class Recalibrator(BaseEstimator):  # type: ignore[misc]
    """Turns probabilities, logits or points into the probability of the positive class.

    The map never reverses the order that `higher_is` states, and never gives exactly 0 or 1.
    `"logistic"` fits a line to the scores, or to their logits if all lie from 0 to 1. A column of
    logits for each class needs `logits=True`.

    >>> fitted = Recalibrator("logistic").fit([1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1])
    >>> fitted.predict([1, 3.5, 6]).round(2).tolist()
    [0.05, 0.5, 0.95]
    """

    def __init__(
        self,
        method: Method = "isotonic",
        higher_is: HigherIs = "positive",
        *,
        pos_label: Any = None,
        missing: Missing = "raise",
        classes: Sequence[Any] | None = None,
        logits: bool = False,
    ):
        self.method = method
        self.higher_is = higher_is
        self.pos_label = pos_label
        self.missing = missing
        self.classes = classes
        self.logits = logits

    def fit(
        self,
        y_score: Column,
        y_true: Column,
        sample_weight: Column = None,
        *,
        data: Any = None,
        pos_label: Any = None,
        groups: Column = None,
    ) -> Self:
        """Scores come first, as X does in scikit-learn. `pos_label` overrides the constructor's."""
        (sample,) = read_samples(
            y_true,
            {"y_score": y_score},
            data=data,
            pos_label=self.pos_label if pos_label is None else pos_label,
            sample_weight=sample_weight,
            groups=groups,
            missing=self.missing,
            classes=self.classes,
            logits=self.logits,
            scores_first=True,
        )
        sample = sample.with_direction(read_direction(self.higher_is))
        graded = sample.scoring.grades is not None
        self.map_ = fit_map(sample.counts, self.method, sample.direction, graded)
        self.labels_, self.scoring_ = sample.source.classes, _scoring(sample)
        if sample.ranks.is_reversed:
            warnings.warn(
                f"y_score runs against higher_is={self.higher_is!r} (AUC {sample.ranks.auc:.3f}), "
                "so the fitted map is nearly flat. Check higher_is and pos_label.",
                stacklevel=3,
            )
        return self

    def predict(self, scores: Column, *, data: Any = None) -> Floats:
        """One probability per score. Missing ones are refused, or give NaN if `missing="drop"`."""
        check_is_fitted(self)
        values = read_new_scores("scores", scores, self.scoring_, data)
        absent = find_incomplete({"scores": find_missing("scores", values)}, self.missing)
        probabilities = apply_map(self.map_, values.astype(np.float64, copy=False))
        return probabilities if absent is None else np.where(absent, np.nan, probabilities)

    def __getstate__(self) -> dict[str, Any]:
        return storage.stored(vars(self), *_KINDS)

    def __setstate__(self, state: dict[str, Any]) -> None:
        found = storage.restored(state, *_KINDS)
        # Release 0.1.0 had none of these.
        fitted = {"scoring_": Scoring()} if "map_" in found else {}
        self.__dict__ |= {"classes": None, "logits": False, **fitted, **found}


Recalibrator.__module__ = "cutline"  # the name that a pickle records
__test__ = {"Recalibrator": Recalibrator}  # doctest skips a class of another module


def recalibrator_of(fitted: Map, method: Method, sample: Sample) -> Recalibrator:
    """A map that is already fitted, for scores like the sample's."""
    recalibrator = Recalibrator(method, sample.direction.higher_is, logits=sample.scoring.logits)
    recalibrator.map_, recalibrator.labels_ = fitted, sample.source.classes
    recalibrator.scoring_ = _scoring(sample)
    return recalibrator


def _scoring(sample: Sample) -> Scoring:
    """How to read new scores. The model that made them has no place in a pickled map."""
    return replace(sample.scoring, origin=None)
