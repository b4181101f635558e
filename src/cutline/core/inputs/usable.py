"""Which of the caller's rows count: those with every value, and a weight above zero."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..types import Column, Floats, Ints, Mask, Missing
from .clusters import read_clusters
from .containers.alignment import check_indexes, check_lengths, check_not_negative, find_incomplete
from .containers.columns import as_numbers, find_missing, pandas_index, resolve
from .labels import Classes
from .refusals import WEIGHT_RANGE, bad_values, one_class_left, tiny_weights
from .rows import Rows


@dataclass(frozen=True)
class Usable:
    """Which of the caller's rows count, and what every model and class shares about them."""

    labelled: Rows
    unlabelled: Rows | None

    def rows(self, positive: Mask, scores: Floats, **fields: Any) -> Rows:
        """`positive` and `scores` cover all the caller's rows. See `Rows.detached`."""

        def filled(part: Rows, **more: Any) -> Rows:
            chosen = slice(None) if part.kept is None else part.kept
            return replace(part, positive=positive[chosen], scores=scores[chosen], **fields, **more)

        if self.unlabelled is None:
            return filled(self.labelled)
        unlabelled = filled(self.unlabelled)
        unlabelled.positive[:] = False
        return filled(self.labelled, unlabelled=unlabelled)


def _check_weights(weights: Floats, used: Floats) -> None:
    heaviest = used.max(initial=0)
    if heaviest >= WEIGHT_RANGE:
        raise bad_values("sample_weight", "extreme", weights >= WEIGHT_RANGE)
    if 0 < heaviest <= 1 / WEIGHT_RANGE:
        raise tiny_weights()


def find_usable(
    columns: Mapping[str, Column],
    given: int,
    no_label: Mask | None,
    scores: Mapping[str, Floats],
    *,
    data: Any,
    sample_weight: Column = None,
    amount: Column = None,
    groups: Column = None,
    missing: Missing = "raise",
) -> Usable:
    extras = {"sample_weight": sample_weight, "amount": amount}
    extras = {a: resolve(a, column, data) for a, column in extras.items() if column is not None}
    numbers: dict[str, Floats]
    numbers = {a: as_numbers(a, c).astype(np.float64, copy=False) for a, c in extras.items()}
    numbers = {**scores, **numbers}
    lengths = {"y_true": given} | {a: values.shape[-1] for a, values in numbers.items()}
    clusters = no_cluster = None
    if groups is not None:
        extras["groups"] = resolve("groups", groups, data)
        clusters, no_cluster = read_clusters(extras["groups"])
        lengths["groups"] = len(clusters)
    check_lengths(lengths)
    indexes = {a: pandas_index(column) for a, column in {**columns, **extras}.items()}
    check_indexes(indexes)
    absent = {argument: find_missing(argument, values) for argument, values in numbers.items()}
    absent["groups"] = no_cluster
    weights, amounts = numbers.get("sample_weight"), numbers.get("amount")
    waiting = no_label if missing == "keep_unlabelled" else None
    if waiting is not None and amounts is not None and (no_amount := absent["amount"]) is not None:
        # A declined applicant has no loan, and still counts in volumes.
        absent["amount"], amounts = no_amount & ~waiting, np.where(no_amount, 0, amounts)
    incomplete = find_incomplete(
        {"y_true": no_label if waiting is None else None} | absent, missing
    )

    unused = incomplete
    if weights is not None and not weights.min() > 0:
        check_not_negative("sample_weight", weights)
        unused = weights == 0 if unused is None else unused | (weights == 0)

    def part(kept: Ints | None, dropped: int = 0) -> Rows:
        own = [a if a is None or kept is None else a[kept] for a in (weights, amounts)]
        if amounts is not None and kept is None:
            own[1] = amounts.copy()  # once for all models, since no sort gives them back
        index = next((index for index in indexes.values() if index is not None), None)
        codes = clusters if clusters is None or kept is None else clusters[kept]
        empty = np.empty(0, bool), np.empty(0)
        return Rows(*empty, own[0], own[1], Classes(), given, kept, dropped, index, clusters=codes)

    unlabelled = None
    if waiting is not None:
        kept = np.flatnonzero(waiting if unused is None else waiting & ~unused)
        unlabelled = part(kept) if len(kept) else None
        unused = waiting if unused is None else unused | waiting
    dropped = 0 if incomplete is None else int(incomplete.sum())
    labelled = part(None if unused is None else np.flatnonzero(~unused), dropped)
    has_no_outcomes = unlabelled is not None and waiting is not None and waiting.all()
    if labelled.kept is not None and not len(labelled.kept) and not has_no_outcomes:
        raise one_class_left()
    for rows in filter(None, (labelled, unlabelled)):
        if weights is not None and rows.weights is not None:
            _check_weights(weights, rows.weights)
    return Usable(labelled, unlabelled)
