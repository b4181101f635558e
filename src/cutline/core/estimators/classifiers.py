"""A scikit-learn classifier with the threshold built in."""

import copy
from typing import Any

import numpy as np

from ..inputs.containers.columns import pandas_index
from ..inputs.labels import label_key
from ..inputs.origin import Origin
from ..policy.literals import rule_thresholds
from ..policy.policy import Policy
from ..sample import Sample
from ..types import Floats
from . import models, recognition, wrappers
from .training import Training

_OWN_SCORES = (
    'If they are its out-of-fold scores, say which with response_method=, such as "predict_proba".'
)


def _check_single_cut(sample: Sample, policy: Policy) -> None:
    if policy.classes:
        method = sample.scoring.origin.method if sample.scoring.origin else "predict_proba"
        raise ValueError(
            "A classifier with a threshold has two classes, but these scores are of many. Use "
            f"policy.flag(model.{method}(X)) with the fitted model, or for one class in SQL, "
            f"policy.for_class({policy.classes[0]!r}).to_sql()."
        )
    if policy.review_threshold is not None:
        cause = "gives two answers, but this policy has a review band"
    elif len(sample.scoring.class_names or ()) > 2:
        cause = "with a threshold has two classes, but these scores are of many"
    elif policy.thresholds:
        cause = "has one threshold, but this policy has thresholds by segment"
    elif sample.scoring.grades:
        cause = "gives numbers, but these scores are grades"
    else:
        return
    raise ValueError(f"A classifier {cause}. Use policy.decide() on the scores, or to_sql_case().")


def _refitted(model: Any, origin: Origin, X: Any, method: str | None) -> Any:
    """A copy of a cross-validated model, fitted on all the rows. None to take it as it is."""
    from sklearn.base import clone

    seen = recognition.seen_by(origin)
    if isinstance(seen, Training) and recognition.fingerprint(clone(model)) == origin.fingerprint:
        if X is not None:
            raise ValueError("X has no use here: the refit is on from_estimator's. Leave it out.")
        return seen.fit_copy(model)
    if method:
        return None
    if seen:
        raise ValueError(
            "model is not the one that was cross-validated, or its settings have changed since. "
            "Call from_estimator with it, and choose the threshold again."
        )
    raise ValueError(
        "A pickle holds no rows of X, so model cannot be refitted here. Fit it yourself, and pass "
        f"response_method={origin.method!r}."
    )


def _check_origin(origin: Origin, label: Any, method: str | None) -> None:
    if label_key(origin.label) != label_key(label):
        raise ValueError(
            "higher_is was flipped after the model gave its scores, so no classifier can "
            "apply this rule to them. Flip it back, or use flag()."
        )
    if method and method != origin.method:
        raise ValueError(
            f"response_method is {method!r}, but the scores came from {origin.method}. "
            "The threshold would be on the wrong scale. Leave it out."
        )


def _check_plausible(sample: Sample, method: str, made: Floats | None) -> None:
    """What can be told of scores that the model does not reproduce."""
    least, most = sample.counts.span
    if method == "predict_proba" and not (least > -1e-4 and most < 1 + 1e-4):
        raise ValueError(
            f"response_method is 'predict_proba', but the scores run from {least:g} to {most:g}, "
            "so they are not probabilities. Name the method that gave them."
        )
    rows = sample.source.rows
    if made is not None and rows and np.dot(made - made.mean(), rows.scores) < 0:
        raise ValueError(
            f"model's {method} falls where the scores rise, so they are the other class's. "
            "Check higher_is and pos_label."
        )


def _find_method(
    sample: Sample, model: Any, label: Any, X: Any, named: str | None
) -> tuple[str, Floats | None]:
    """The model's method behind the scores, and its scores for `X` if they are the sample's."""
    rows, origin = sample.source.rows, sample.scoring.origin
    offered = [method for method in models.METHODS if hasattr(model, method)]
    if wrappers.gives_raw_scores(model):  # both give the same, and only this one can be exported
        offered.reverse()
    if named:
        offered = [models.choose_method(model, named)]
    made = None
    if X is not None and rows is not None:
        for method in offered:
            made = rows.align("X", models.label_scores(model, method, label, X), pandas_index(X))
            if recognition.reproduces(made, rows.scores):
                return method, made
    if named:
        _check_plausible(sample, named, made)
        return named, None
    if X is None and origin is not None:
        if recognition.gave_the_scores(model, origin):
            return origin.method, None
        if (seen := recognition.seen_by(origin)) or origin.fingerprint:
            raise ValueError(
                "model is not the one that gave these scores, or was refitted since. Call "
                "from_estimator with it, and choose the threshold again."
                + ("" if seen else " If it is the same, pass X= to check it.")
            )
    if rows is None:
        raise ValueError(
            "to_classifier checks the model against the rows, which counts and lazy frames do "
            "not keep. Say which method gave the scores with response_method=, or use to_sql()."
        )
    if X is None:
        raise ValueError(
            "to_classifier needs X=, the rows that were scored, to check that the threshold is "
            f"on this model's scale. {_OWN_SCORES}"
        )
    raise ValueError(
        f"model does not reproduce the scores from X for the class {label!s}, which higher scores "
        f"mean, by {' or '.join(models.METHODS)}. The threshold would be on the wrong scale or "
        f"class. Check higher_is and pos_label. {_OWN_SCORES}"
    )


def _same_split(made: Floats, scores: Floats, threshold: float) -> float:
    """A threshold that splits `made` as `threshold` splits `scores`, which match it to rounding."""
    with np.errstate(over="ignore"):
        upper = scores >= threshold
        if np.array_equal(made >= threshold, upper):
            return threshold
    low, high = made[~upper].max(initial=-np.inf), made[upper].min(initial=np.inf)
    if low >= high:
        raise ValueError(
            "threshold separates rows whose scores from model differ only by rounding. "
            "Move it slightly, or start from from_estimator(model, X, y)."
        )
    return float(np.clip(threshold, np.nextafter(low, np.inf), high))


def to_classifier(
    sample: Sample, policy: Policy, model: Any, X: Any, response_method: str | None
) -> Any:
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import FixedThresholdClassifier

    _check_single_cut(sample, policy)
    classes, origin = sample.source.classes, sample.scoring.origin
    upper = sample.direction.either(classes.positive, classes.negative)
    named, fitted = models.named_method(response_method), None
    if origin is not None and origin.folds:
        _check_origin(origin, upper, named)
        models.check_classifier(model, fitted=False)
        fitted, named = _refitted(model, origin, X, named), origin.method
    if fitted is None:
        models.check_classifier(model)
        fitted = model
    # It predicts `pos_label` at and above the threshold, whichever class that is to us.
    label = models.binary_label(fitted, upper)
    if origin is not None and X is None:
        _check_origin(origin, label, named)
    method, made = _find_method(sample, fitted, label, X, named)
    if method == "predict_proba" and wrappers.gives_raw_scores(fitted):
        raise ValueError(
            "model has an objective of its own, so its predict_proba gives one column of raw "
            "scores, which scikit-learn's threshold classifier cannot read. Use "
            "policy.flag(model.predict_proba(X)) instead."
        )
    threshold = float(rule_thresholds(np.array([policy.threshold]), policy.precision)[0])
    if made is not None and (rows := sample.source.rows):
        threshold = _same_split(made, rows.scores, threshold)
    frozen = FrozenEstimator(copy.deepcopy(fitted))
    classifier = FixedThresholdClassifier(
        frozen, threshold=threshold, pos_label=label, response_method=method
    )
    classifier.estimator_ = frozen  # this and the rest is all that fit() would do
    for name in ("n_features_in_", "feature_names_in_"):
        if hasattr(fitted, name):
            setattr(classifier, name, getattr(fitted, name))
    return classifier
