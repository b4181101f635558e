"""What a scikit-learn classifier predicts, and the scores that it gives."""

from typing import Any

import numpy as np

from ..checks import check_choice, listing, plain
from ..inputs.labels import label_key
from ..types import Floats
from . import wrappers

METHODS = ("predict_proba", "decision_function")


def check_classifier(model: Any, fitted: bool = True) -> None:
    from sklearn.base import is_classifier

    if isinstance(model, type):
        raise TypeError(f"model is a class. Pass an instance, such as {model.__name__}().")
    if hasattr(model, "classes_"):
        return
    if not (hasattr(model, "__sklearn_tags__") and is_classifier(model)):
        raise ValueError(
            f"model ({type(model).__name__}) is not a fitted classifier in scikit-learn's sense, "
            "with classes_ and predict_proba or decision_function. Compute its scores yourself "
            "and pass those, as in cl.Evaluation(y, scores)."
        )
    if fitted:
        raise ValueError(
            "model must be a fitted classifier: it has no classes_. Fit it first, or give "
            "from_estimator cv=5."
        )


def classes_of(model: Any) -> list[Any] | None:
    """Its classes in order, or None if it has an output for each of several labels."""
    classes = list(model.classes_)
    return None if np.ndim(classes[0]) else [plain(name) for name in classes]


def binary_label(model: Any, key: Any) -> Any:
    """A binary model's own spelling of a class."""
    classes = classes_of(model) or []
    matches = [label for label in classes if label_key(label) == key]
    if len(classes) != 2 or len(matches) != 1:
        raise ValueError(
            f"model predicts {listing(classes) or 'several labels'}, which are not the "
            "two labels in y_true. Pass a binary classifier fitted on the same labels."
        )
    return matches[0]


def _with_threshold(model: Any) -> Any:
    """The tuned or fixed threshold classifier that `model` is or ends in, if any."""
    from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

    model = wrappers.innermost(model)
    has_one = isinstance(model, FixedThresholdClassifier | TunedThresholdClassifierCV)
    return model if has_one else None


def named_method(response_method: str | None) -> str | None:
    return None if response_method == "auto" else response_method


def choose_method(model: Any, response_method: str | None) -> str:
    offered = [method for method in METHODS if hasattr(model, method)]
    if not offered:
        raise TypeError("model gives no scores: it needs predict_proba or decision_function.")
    first = next(iter(wrappers.one_per_label(model)), model)
    own = getattr(_with_threshold(first), "response_method", None)
    if wrappers.gives_raw_scores(model):
        own = "decision_function"
    method = named_method(response_method) or (own if own in offered else offered[0])
    check_choice("response_method", method, [*offered, "auto"])
    return method


def label_scores(model: Any, method: str, label: Any, X: Any) -> Floats:
    """A binary model's scores for one of its classes."""
    output: Floats = np.asarray(getattr(model, method)(X))
    column = list(model.classes_).index(label)
    if output.ndim == 2:
        return output[:, column]
    return output if column else -output


def class_scores(model: Any, method: str, X: Any) -> Floats:
    """A column for each class or label."""
    if method == "decision_function":
        wrappers.check_column_per_class(model)
    output = getattr(model, method)(X)
    if not isinstance(output, list):
        scores: Floats = np.asarray(output)
        return scores if scores.ndim == 2 else np.column_stack([-scores, scores])
    # One (n, 2) for each label, or (n, 1) for a label that never varied in training.
    return np.column_stack(
        [
            one @ (np.asarray(classes) == 1).astype(one.dtype)
            for one, classes in zip(output, model.classes_, strict=True)
        ]
    )


def _own_threshold(inner: Any, method: str) -> float:
    own = getattr(inner, "best_threshold_", None)
    own = inner.threshold if own is None else own
    return 0.5 * (method == "predict_proba") if own == "auto" else float(own)


def label_thresholds(model: Any, method: str) -> dict[int, float]:
    """By column, the thresholds built into a fitted model that has a classifier for each label."""
    # One-vs-rest rescales its classes' probabilities to add up to 1, unless they are labels.
    if method == "predict_proba" and not getattr(wrappers.innermost(model), "multilabel_", True):
        return {}
    members = enumerate(map(_with_threshold, wrappers.one_per_label(model)))
    return {
        column: _own_threshold(inner, method)
        for column, inner in members
        if inner is not None
        and getattr(inner, "pos_label", None) in (None, 1)
        and choose_method(inner, None) == method
    }


def built_in_threshold(model: Any, method: str, label: Any, X: Any) -> float | None:
    """The threshold on `label`'s scores at which a fitted model's own predictions change."""
    if (inner := _with_threshold(model)) is None:
        return None
    is_probability = method == "predict_proba"
    own = _own_threshold(inner, method)
    # If it is on the other class's scores, rows at the very threshold lie on our lower side.
    mirrored = float(f"{is_probability - own:.15g}")
    scores, upper = label_scores(model, method, label, X), np.asarray(model.predict(X)) == label
    beside = float(np.nextafter(scores[~upper].max(initial=-np.inf), np.inf))
    candidates = [mirrored, *([beside] if abs(beside - mirrored) < 1e-6 else [])]
    # A tuned classifier keeps its positive class private, so its predictions must tell.
    declared = getattr(inner, "pos_label", None)
    likely = label == (model.classes_[1] if declared is None else declared)
    candidates.insert(0 if likely else len(candidates), own)
    return next((cut for cut in candidates if np.array_equal(scores >= cut, upper)), None)
