"""Samples from a scikit-learn model's scores."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import listing
from ..direction import Direction
from ..inputs.classes import list_classes
from ..inputs.containers.alignment import check_indexes
from ..inputs.containers.categories import factorize
from ..inputs.containers.columns import pandas_index, resolve, resolve_many
from ..inputs.containers.glance import width_of
from ..inputs.labels import label_key, read_labels
from ..inputs.origin import Origin
from ..progress import finish
from ..reading import beside, read_class_samples, read_samples
from ..sample import Sample
from ..types import Column, Floats
from . import models, recognition, wrappers
from .cross_validation import Folding, OutOfFold, fold_samples, only_tested, out_of_fold
from .training import rows_at

__all__ = [
    "fold_samples",
    "opening_threshold",
    "predicts_many",
    "scored_class_samples",
    "scored_sample",
]

_COMPARED_ROWS = 2_000


def _has_many(y: Column) -> bool:
    if width_of("y", y) > 1:
        return True
    return len({label_key(value) for value in factorize("y", y)[1]} - {None}) > 2


def predicts_many(model: Any, y: Column = None, data: Any = None) -> bool:
    """Whether it has more than two classes, or several labels. `y` tells for an unfitted model."""
    y = None if y is None else resolve_many("y", y, data)
    if not hasattr(model, "classes_"):
        return y is not None and _has_many(y)
    classes = models.classes_of(model)
    if classes is None or len(classes) > 2 or getattr(model, "multilabel_", False):
        return True
    return y is not None and width_of("y", y) > 1 and getattr(model, "n_outputs_", 1) > 1


def opening_threshold(sample: Sample) -> float | None:
    """The threshold built into the tuned or fixed threshold classifier that gave the scores."""
    return sample.scoring.origin.threshold if sample.scoring.origin else None


def _scores(
    model: Any, X: Any, y: Column, folding: Folding, score: Callable[[Any, Any], Floats]
) -> tuple[Floats, OutOfFold | None]:
    check_indexes({"X": pandas_index(X), "y": pandas_index(y)})
    if folding.cv is not None:
        folded = finish(out_of_fold(model, X, y, folding, score), "Cross-validating")
        return folded.scores, folded
    if folding.params:
        raise ValueError("params reaches the fit of each fold, so it needs cv=, such as cv=5.")
    return score(model, X), None


def _warn_if_fitted_otherwise(
    model: Any, X: Any, folded: OutOfFold, score: Callable[[Any, Any], Floats]
) -> None:
    """A model does not remember the weights that it was fitted with, but its level shows them."""
    tested = np.flatnonzero(folded.tested)
    some = tested[:: -(-len(tested) // _COMPARED_ROWS)]
    with suppress(ValueError):  # it was fitted on other columns, so there is nothing to compare
        own, copies = score(model, rows_at(X, some)), folded.scores[some]
        gap, rarer = own - copies, min(copies.mean(), 1 - copies.mean())
        if abs(gap.mean()) > max(rarer / 3, 4 * gap.std() / len(gap) ** 0.5) and rarer > 0:
            warnings.warn(
                f"model predicts {own.mean():.1%} on average, but its cross-validated copies "
                f"{copies.mean():.1%}, so a threshold chosen here does not suit it. If it was "
                'fitted with weights, pass the same ones, as in params={"sample_weight": w}.',
                stacklevel=5,
            )


def _with_origin(sample: Sample, origin: Origin, folded: OutOfFold | None) -> Sample:
    sample = replace(sample, scoring=replace(sample.scoring, origin=origin))
    return sample if folded is None else only_tested(sample, folded.tested)


def _check_options(model: Any, method: str, options: dict[str, Any], many: bool) -> None:
    if options.get("logits") and not (many and method == "decision_function"):
        raise ValueError(
            f"logits=True has no use with this model's {method}. Leave it out, or pass the "
            "logits themselves as y_score."
        )
    given, own = list_classes(options.get("classes")), models.classes_of(model)
    numbered = many and own == list(range(len(own or ())))
    if given and own and not numbered and list(map(label_key, given)) != list(map(label_key, own)):
        raise ValueError(
            f"classes is {listing(given)}, but the model's are {listing(own)}. Leave it out."
        )


def _class_scores(
    model: Any,
    X: Any,
    y: Column,
    direction: Direction,
    response_method: str | None,
    folding: Folding,
    options: dict[str, Any],
) -> tuple[Floats, dict[str, Any], Callable[[Sample], Sample]]:
    """The (n, k) scores, the options to read them with, and what marks each class's sample."""
    if not direction.upward:
        raise ValueError(
            "A model with many classes scores each class upward, so higher_is must be "
            '"positive". Leave it out.'
        )
    method = models.choose_method(model, response_method)
    scores, folded = _scores(
        model, X, y, folding, lambda fitted, rows: models.class_scores(fitted, method, rows)
    )
    fitted = folded.last_model if folded else model
    _check_options(fitted, method, options, many=True)
    own = models.classes_of(fitted)
    # A model fitted on an indicator only numbers its labels, which the indicator may name.
    numbered = width_of("y", y) > 1 and own == list(range(len(own or ())))
    if options.get("classes") is None and not numbered:
        options = options | {"classes": own}
    built_in = models.label_thresholds(model if hasattr(model, "classes_") else fitted, method)

    def marked(sample: Sample) -> Sample:
        names, column = sample.scoring.class_names or (), sample.scoring.class_column or 0
        origin = Origin(method, names[column], column, folds=folded.folds if folded else None)
        origin = replace(origin, threshold=None if sample.scoring.logits else built_in.get(column))
        return _with_origin(beside(sample, None, X), origin, folded)

    return scores, options, marked


def scored_class_samples(
    model: Any,
    X: Any,
    y: Column,
    direction: Direction,
    response_method: str | None = None,
    cv: Any = None,
    groups: Column = None,
    params: Mapping[str, Any] | None = None,
    **options: Any,
) -> dict[Any, Sample]:
    """Each of a model's classes or labels against the rest."""
    models.check_classifier(model, fitted=cv is None)
    y = resolve_many("y", y, options.get("data"))
    folding = Folding(cv, resolve("groups", groups, options.get("data")), params)
    options["groups"] = folding.groups
    scores, options, marked = _class_scores(
        model, X, y, direction, response_method, folding, options
    )
    samples = read_class_samples(y, scores, **options)
    return {name: marked(sample) for name, sample in samples.items()}


def scored_sample(
    model: Any,
    X: Any,
    y: Column,
    direction: Direction,
    response_method: str | None,
    cv: Any,
    groups: Column,
    params: Mapping[str, Any] | None = None,
    **options: Any,
) -> Sample:
    """The model's scores for the class that higher scores are to mean."""
    from sklearn.base import clone

    models.check_classifier(model, fitted=cv is None)
    given, y = y, resolve_many("y", y, options.get("data"))
    folding = Folding(cv, resolve("groups", groups, options.get("data")), params)
    options["groups"] = folding.groups
    picks_one = cv is None and options.get("pos_label") is not None
    if predicts_many(model if cv is None else None, y) and (picks_one or _has_many(y)):
        scores, options, marked = _class_scores(
            model, X, y, direction, response_method, folding, options
        )
        return marked(*read_samples(given, {"y_score": scores}, **options))

    classes = read_labels(y, options.get("pos_label"))[2]
    upper = direction.either(classes.positive, classes.negative)
    method = models.choose_method(model, response_method)

    def score(fitted: Any, rows: Any) -> Floats:
        _check_options(fitted, method, options, many=False)
        return models.label_scores(fitted, method, models.binary_label(fitted, upper), rows)

    scores, folded = _scores(model, X, y, folding, score)
    fitted = folded.last_model if folded else model
    are_margins = method == "decision_function" or wrappers.gives_raw_scores(fitted)
    if folded and hasattr(model, "classes_") and not are_margins:
        _warn_if_fitted_otherwise(model, X, folded, score)
    label, names = models.binary_label(fitted, upper), tuple(models.classes_of(fitted) or ())
    column = names.index(label)
    deployed = model if hasattr(model, "classes_") else fitted
    origin = Origin(
        method,
        label,
        column,
        recognition.fingerprint(clone(model) if folded else model),
        folded.folds if folded else None,
        models.built_in_threshold(deployed, method, models.binary_label(deployed, upper), X),
        negated=are_margins and column == 0,
    )
    if folded:
        recognition.remember_training(origin, folded.training.only(folded.labelled, model))
    else:
        recognition.remember_scores(origin, X, scores)
    (sample,) = read_samples(given, {"y_score": scores}, **options | {"classes": None})
    if not are_margins:
        scoring = replace(sample.scoring, class_names=names, class_column=column)
        sample = replace(sample, scoring=scoring)
    return _with_origin(beside(sample, None, X), origin, folded).with_direction(direction)
