"""Look inside pipelines, searches and other wrappers for what changes the meaning of scores."""

from collections.abc import Iterator
from typing import Any


def innermost(model: Any) -> Any:
    """The model that answers for a pipeline, a fitted search or a frozen estimator."""
    from sklearn.frozen import FrozenEstimator

    if isinstance(model, FrozenEstimator):
        return innermost(model.estimator)
    if hasattr(model, "steps"):
        return innermost(model.steps[-1][1])
    return innermost(model.best_estimator_) if hasattr(model, "best_estimator_") else model


def layers(model: Any) -> Iterator[Any]:
    """The model, then each fitted one that it takes its scores from. One speaks for an ensemble."""
    yield (model := innermost(model))
    members = getattr(model, "estimators_", None)
    first = members[0] if isinstance(members, list) and members else None
    final, sole = (getattr(model, name, None) for name in ("final_estimator_", "estimator_"))
    for inner in (final, first, sole):
        if inner is not None:
            yield from layers(inner)
            return


def one_per_label(model: Any) -> list[Any]:
    """The binary model behind each column of scores, if the model is made of such."""
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.multioutput import ClassifierChain, MultiOutputClassifier

    model = innermost(model)
    if not isinstance(model, OneVsRestClassifier | MultiOutputClassifier | ClassifierChain):
        return []
    members = getattr(model, "estimators_", [])
    by_label = dict(zip(getattr(model, "order_", range(len(members))), members, strict=True))
    return [by_label[label] for label in sorted(by_label)]


def gives_raw_scores(model: Any) -> bool:
    """Whether it is a LightGBM with an objective of its own, whose predict_proba gives margins."""
    return any(hasattr(type(m), "booster_") and callable(m.objective) for m in layers(model))


def check_column_per_class(model: Any) -> None:
    """With three classes there are three pairs, so the shape alone would not tell."""
    for layer in layers(model):
        is_pairwise = getattr(layer, "decision_function_shape", None) == "ovo"
        if is_pairwise and len(getattr(layer, "classes_", ())) > 2:
            raise ValueError(
                f'model\'s {type(layer).__name__} has decision_function_shape="ovo", so its '
                "decision_function has a column for each pair of classes, not for each class. "
                'Fit it with decision_function_shape="ovr", which predicts the same classes.'
            )


def _fitted_inside(value: Any) -> Iterator[Any]:
    """The fitted classifiers among a model and its settings, at any depth."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _fitted_inside(item)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        settings = value.get_params(deep=False)
        is_prefit = isinstance(cv := settings.get("cv"), str) and cv == "prefit"
        yield from _fitted_inside(settings)
        if is_prefit or (hasattr(value, "classes_") and hasattr(value, "predict")):
            yield value


def check_refits(model: Any) -> None:
    """Refuse a model whose copies keep what it has learnt. A frozen transformer is let through."""
    from sklearn.base import clone

    if (kept := next(_fitted_inside(clone(model)), None)) is not None:
        raise ValueError(
            f"cv= fits a copy of model for each fold, but its {type(kept).__name__} is frozen and "
            "would stay as it is, so scores of its training rows would pass for out-of-fold ones. "
            "Pass the model as it was before it was frozen, or leave cv= out and give rows that "
            "it was not fitted on."
        )
