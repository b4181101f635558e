"""Read scores: one column, grades, logits, or a column for each class."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from ..checks import MAX_CLASSES, listing
from ..counts.sorting import chunks
from ..types import Column, Floats
from .containers.categories import declared_order
from .containers.columns import Records, as_array, check_flat, headers_of, numbers_in, resolve_many
from .containers.glance import width_of
from .containers.outputs import ROUNDED_SUM
from .grades import declared_grades, read_grades
from .headers import check_numbered_in_order, order_in, paired_order
from .labels import REST, label_key
from .scoring import Scoring

_VALUES_PER_BLOCK = 1 << 15


def _sigmoid(logits: Floats) -> Floats:
    with np.errstate(over="ignore"):
        probabilities: Floats = 1 / (1 + np.exp(-logits.astype(np.float64)))
    return probabilities


def _softmax(argument: str, by_class: Floats) -> Floats:
    values = by_class.astype(np.float64, copy=False)
    highest = values.max(axis=0)
    if np.isinf(highest).any():
        raise ValueError(f"{argument} has a row whose largest logit is infinite. Clip them first.")
    np.exp(np.subtract(values, highest, out=values), out=values)
    values /= reduce(np.add, values)  # in a fixed order, so that batch size changes no digit
    return values


def read_single(argument: str, column: Column, scoring: Scoring) -> Floats:
    """One column of scores. It may share the caller's memory."""
    if scoring.grades is not None:
        return read_grades(argument, column, scoring.grades)
    array = as_array(argument, column)
    check_flat(argument, array)
    values = numbers_in(argument, column, array)
    return _sigmoid(values) if scoring.logits else values


def read_by_class(
    argument: str, column: Column, scoring: Scoring, order: Sequence[int] | None = None
) -> Floats:
    """(n, k) scores as our own (k, n) array, with the columns taken in `order`."""
    given = numbers_in(argument, column, as_array(argument, column))
    values = np.empty(given.shape[::-1], given.dtype)
    rows_per_block = _VALUES_PER_BLOCK // len(values) if given.flags.c_contiguous else len(given)
    for block in chunks(len(given), max(rows_per_block, 64)):  # each stays in the cache
        values[:, block] = given[block].T
    if order is not None:
        values = values[list(order)]
    if scoring.logits:
        return _sigmoid(values) if scoring.independent else _softmax(argument, values)
    competing = len(values) == 2 and not scoring.independent
    if competing and (np.abs(values.sum(axis=0, dtype=np.float64) - 1) > ROUNDED_SUM).any():
        raise ValueError(
            f"{argument} has two columns that do not add up to 1, so they are not "
            "predict_proba's output. If they are logits or log-probabilities, pass logits=True, "
            "which takes their softmax. If they are two models, give a widget a dict of them."
        )
    return values


def check_width(argument: str, width: int) -> None:
    if width > MAX_CLASSES:
        raise ValueError(
            f"{argument} has {width:,} columns, past the limit of {MAX_CLASSES:,} classes. "
            "Give one row per case and one column per class, or keep fewer classes."
        )


def _order_by_name(argument: str, column: Column, scoring: Scoring) -> list[int] | None:
    """Where each class's column is now, if the headers say so."""
    names = scoring.class_names or ()
    wanted = [label_key(name) for name in names]
    keys = [label_key(header) for header in headers_of(column, even_numbered=True) or ()]
    if keys == wanted:
        return None
    if set(keys) == set(wanted):
        if not (scoring.headed or headers_of(column)):
            raise ValueError(
                f"{argument} has columns numbered from 0, but the classes came in the order "
                f"{listing(names)}, so it is ambiguous which is which. Pass an array in that order."
            )
        places = {key: place for place, key in enumerate(keys)}
        return [places[key] for key in wanted]
    if (headers := headers_of(column)) is None:
        return None
    first = scoring.headers or scoring.columns
    order = order_in(headers, names) or (first and paired_order(headers, first))
    if order:
        return order
    # Of two columns, one known name places both. Records of one label call the other REST.
    known = dict(zip(map(label_key, first or ()), range(len(names)), strict=False))
    if scoring.column and scoring.class_column is not None:
        known[label_key(scoring.column)] = scoring.class_column
    known |= {key: place for place, key in enumerate(wanted)}
    other = known[REST] if REST in wanted else None
    found = {place: known.get(key, other) for place, key in enumerate(keys) if key != REST}
    stays = {was == place for place, was in found.items() if was is not None}
    strays = isinstance(column, Records) and None in found.values()
    if len(names) == 2 and len(stays) == 1 and not strays:
        return None if stays.pop() else [1, 0]
    if strays or False in stays or {*keys} & {*wanted}:
        raise ValueError(
            f"{argument} has the columns {listing(headers)}, but the classes "
            f"are {listing(names)}. Give one column for each of those."
        )
    check_numbered_in_order(argument, headers)
    return None


def _read_new_by_class(argument: str, column: Column, scoring: Scoring) -> Floats:
    width, names = width_of(argument, column), scoring.class_names
    if names is None:
        raise ValueError(
            f"{argument} has {width:,} columns, but the first scores were a single column, so "
            "nothing says which to read. Pass that same column."
        )
    if width != len(names):
        raise ValueError(
            f"{argument} has {width:,} column{'s' * (width > 1)}, but the first scores had one for "
            f"each of {len(names):,} classes: {listing(names)}. Pass them in the same form."
        )
    return read_by_class(argument, column, scoring, _order_by_name(argument, column, scoring))


def read_new_class_scores(
    argument: str, column: Column, scoring: Scoring, data: Any = None
) -> Floats:
    """New (n, k) scores, read as the first were, in the order of `scoring.class_names`."""
    return _read_new_by_class(argument, resolve_many(argument, column, data), scoring).T


def read_new_scores(argument: str, column: Column, scoring: Scoring, data: Any = None) -> Floats:
    """One score a row, on the scale of the first scores. NaN where missing."""
    column = resolve_many(argument, column, data)
    needs_all = scoring.logits and scoring.class_names is not None and not scoring.independent
    if needs_all or width_of(argument, column) > 1:
        by_class = _read_new_by_class(argument, column, scoring)
        if scoring.class_column is None:
            raise ValueError(f"{argument} has a column for each class. Pass one class's column.")
        chosen: Floats = by_class[scoring.class_column]
        return chosen
    if scoring.grades is None and declared_grades(argument, column):
        raise ValueError(
            f"{argument} holds the grades {listing(declared_order(column) or ())}, but the first "
            "scores were numbers. Pass numbers on the same scale."
        )
    return read_single(argument, column, scoring)
