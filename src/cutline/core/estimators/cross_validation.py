"""Out-of-fold scores: each row is scored by a copy of the model that never saw it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..checks import MAX_CLASSES, MAX_SEGMENTS, check_count
from ..inputs.containers.alignment import check_indexes, check_lengths
from ..inputs.containers.categories import factorize
from ..inputs.containers.columns import as_array, pandas_index
from ..inputs.containers.glance import width_of
from ..inputs.labels import label_key
from ..inputs.origin import Fold
from ..inputs.rows import Rows
from ..inputs.scores import read_new_scores
from ..progress import Job
from ..sample import Sample
from ..types import Column, Floats, Ints, Mask
from .training import Training, features_at, is_per_row
from .wrappers import check_refits


class Folding(NamedTuple):
    """`from_estimator`'s arguments for cross-validation."""

    cv: Any = None
    groups: Column = None
    params: Mapping[str, Any] | None = None


class OutOfFold(NamedTuple):
    scores: Floats
    """Each row's first. A row that no fold tests has another's, as a placeholder."""
    tested: Mask
    folds: tuple[Fold, ...]
    last_model: Any
    training: Training
    """Every row, for a final fit."""
    labelled: Ints


def _routed(model: Any, folding: Folding) -> tuple[Column, Mapping[str, Any]]:
    """The splitter's groups and fit's arguments. With metadata routing, `params` holds both."""
    from sklearn import get_config
    from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing

    cv, groups, params = folding
    if not isinstance(params, Mapping | None):
        raise TypeError('params must be a dict of fit\'s arguments, such as {"sample_weight": w}.')
    if not (params and get_config()["enable_metadata_routing"]):
        return groups, params or {}
    router = MetadataRouter("from_estimator")
    router.add(splitter=cv, method_mapping=MethodMapping().add(caller="fit", callee="split"))
    router.add(estimator=model, method_mapping=MethodMapping().add(caller="fit", callee="fit"))
    routed = process_routing(router, "fit", **params)
    return routed.splitter.split.get("groups", groups), routed.estimator.fit


def _splits(cv: Any, X: Any, strata: Any, groups: Column) -> list[tuple[Ints, Ints]]:
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, check_cv

    if isinstance(cv, Integral):
        cv = check_count("cv", cv, least=2)
        if groups is not None:  # scikit-learn's default would ignore them
            cv = (StratifiedGroupKFold if strata.ndim == 1 else GroupKFold)(cv)
    if groups is not None:
        check_indexes({"X": pandas_index(X), "groups": pandas_index(groups)})
        groups = as_array("groups", groups)
        check_lengths({"y": len(strata), "groups": len(groups)})
    everyone = np.arange(len(strata))
    splits = check_cv(cv, strata, classifier=True).split(X, strata, groups)
    pairs = [(everyone[train], everyone[test]) for train, test in splits]
    if not pairs:
        raise ValueError("cv gives no folds. If it is a generator, it may have been used up.")
    if any(np.isin(test, train).any() for train, test in pairs):
        raise ValueError("cv tests rows that the same fold trains on. Keep the two apart.")
    return pairs


def _targets(y: Column) -> tuple[Any, Any, Mask]:
    """The labels as a model takes them, the strata to split by, and which rows have a label."""
    if width_of("y", y) > 1:
        marks = as_array("y", y)
        known = np.isnan(marks.astype(np.float64)).sum(axis=1) == 0
        marks = np.where(known[:, None], marks, 0).astype(np.int8)
        return marks, marks, known
    codes, values = factorize("y", y)
    keys = [label_key(value) for value in values]
    places = {key: place for place, key in reversed(list(enumerate(keys)))}
    if len(places) > min(MAX_CLASSES, max(len(codes) // 2, 3)):
        raise ValueError(
            f"y has {len(places):,} distinct values in {len(codes):,} rows. Give classes."
        )
    first = np.array([places[key] for key in keys])[codes]  # "Bad" and " bad" are one class
    known = np.array([key is not None for key in keys])[codes]
    filler = next((v for v, key in zip(values, keys, strict=True) if key is not None), None)
    spelt = np.array([filler if key is None else v for v, key in zip(values, keys, strict=True)])
    return spelt[first], first, known


def _fit_fold(model: Any, training: Training, number: int) -> Any:
    try:
        return training.fit_copy(model)
    except ValueError as error:
        raise ValueError(
            f"model could not be fitted on cv's fold {number}: {str(error).rstrip('.')}. If its "
            "fit needs more than X and y, such as groups for a search or an eval_set for early "
            'stopping, pass that in params=, as in params={"groups": groups}.'
        ) from error


def out_of_fold(
    model: Any, X: Any, y: Column, folding: Folding, score: Callable[[Any, Any], Floats]
) -> Job[OutOfFold]:
    """`score(fitted, rows)` gives one fold's scores."""
    check_refits(model)
    targets, strata, known = _targets(y)
    groups, params = _routed(model, folding)
    per_row = {name: value for name, value in params.items() if is_per_row(value, len(targets))}
    for name, column in per_row.items():
        check_indexes({"X": pandas_index(X), f"params[{name!r}]": pandas_index(column)})
    training = Training(X, targets, params)
    check_lengths({"X": X.shape[0] if hasattr(X, "shape") else len(X), "y": len(targets)})
    splits, tested = _splits(folding.cv, X, strata, groups), np.zeros(len(targets), bool)
    scores, folds = np.empty(0), []
    for done, (train, test) in enumerate(splits):
        yield done / len(splits)
        train = train[known[train]]
        if targets.ndim == 1 and (unseen := np.setdiff1d(targets[known], targets[train])).size:
            raise ValueError(
                f"cv's fold {done + 1} has no row of the class {unseen.tolist()[0]!r} to train on. "
                "Use a stratified splitter or fewer folds, or merge the rare classes."
            )
        fitted = _fit_fold(model, training.only(train, model), done + 1)
        made, new = score(fitted, features_at(model, X, test, train)), ~tested[test]
        if not done:
            scores = np.repeat(made[:1], len(targets), axis=0)
        scores[test[new]], tested[test] = made[new], True
        folds.append((test, None if new.all() else made))
    return OutOfFold(scores, tested, tuple(folds), fitted, training, np.flatnonzero(known))


def _among(rows: Rows, positions: Ints | Mask) -> Rows:
    codes = np.ones(rows.given, np.int8)
    codes[positions] = 0
    return rows.grouped(codes, 2)[0]


def only_tested(sample: Sample, tested: Mask) -> Sample:
    """Without the rows that no fold tests, such as the earliest of a time series."""
    if tested.all() or (rows := sample.source.rows) is None:
        return sample
    return sample.part(replace(_among(rows, tested), dropped=rows.dropped))


def _rescored(rows: Rows, scores: Floats) -> Rows:
    unlabelled = rows.unlabelled and _rescored(rows.unlabelled, scores)
    return replace(rows, scores=scores[rows.kept], unlabelled=unlabelled)


def fold_samples(sample: Sample) -> dict[int, Sample]:
    """Each fold's test rows, from 1. Empty without `cv`, or with too many folds to tell apart."""
    rows, origin = sample.source.rows, sample.scoring.origin
    if rows is None or origin is None or not origin.folds or len(origin.folds) > MAX_SEGMENTS:
        return {}
    parts = {}
    for number, (positions, made) in enumerate(origin.folds, 1):
        part = _among(rows, positions)
        if made is not None:
            scores = np.zeros(rows.given, rows.scores.dtype)
            is_read = made.ndim == 1
            scores[positions] = made if is_read else read_new_scores("cv", made, sample.scoring)
            part = _rescored(part, scores)
        parts[number] = sample.part(part)
    return parts
