"""The door for data in memory: from the caller's arguments to each model's or class's rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..types import Column, Floats, Missing
from .classes import (
    Memberships,
    name_two_columns,
    picked_record_label,
    place_of_class,
    read_memberships,
)
from .containers.columns import Named, Records, as_array, column_name, headers_of, resolve_many
from .containers.glance import fingerprint, holds_text, width_of
from .containers.lookup import names_in
from .grades import declared_grades
from .indicators import are_independent
from .labels import Classes, read_labels
from .refusals import one_class_left
from .rows import Rows
from .scores import read_by_class, read_single
from .scoring import Scoring
from .standing_in import standing_in
from .usable import find_usable


def _scoring(given: Column, column: Column, missing: Missing, logits: bool) -> Scoring:
    name, headers = None if logits else column_name(given), headers_of(column)
    in_data = isinstance(column, Named) and not isinstance(column, Records) and not logits
    return Scoring(
        name,
        missing,
        logits=logits,
        headed=headers is not None,
        columns=tuple(column.names) if in_data else None,
        headers=tuple(map(str, headers)) if headers else None,
    )


def _read_model(
    argument: str, column: Column, scoring: Scoring, classes: list[Any] | None, labels: Classes
) -> tuple[Floats, Scoring]:
    """A two-class model's scores, which may share the caller's memory, and how they were read."""
    if classes is not None or width_of(argument, column) > 1:
        names, place = name_two_columns(argument, column, classes, labels)
        scoring = replace(scoring, class_names=names).of_class(place)
        return read_by_class(argument, column, scoring)[place], scoring
    if grades := declared_grades(argument, column):
        if scoring.logits:
            raise ValueError(f"{argument} holds grades, which are not logits. Leave logits= out.")
        scoring = replace(scoring, grades=grades)
    elif holds_text(column):
        scoring = replace(scoring, text=True)
    return read_single(argument, column, scoring), scoring


def _place_in(data: Any, given: Column, column: Column, y_true: Column) -> dict[str, Any]:
    """The fields by which rows find `data` again. `column` is what `given` was resolved to."""
    if data is None:
        return {}
    if given is not column:
        return {"data": data, "named_in": (data, given)}
    try:
        names = names_in(data)
        name = y_true if isinstance(y_true, str) and y_true in names else names[0]
        return {"data": data, "witness": (name, fingerprint(data[name]))}
    except (TypeError, IndexError):  # it has no columns by name, and none was asked of it
        return {"data": data}


def _no_outcomes(columns: Mapping[str, Column]) -> Floats:
    """A column of labels that are all missing."""
    for argument, column in columns.items():
        if width_of(argument, column) > 2:
            raise ValueError(
                f"{argument} has a column for each class, and there are no outcomes yet. "
                "Pass one class's column."
            )
    return np.full(len(as_array(argument, column)), np.nan)


def read_rows(
    y_true: Column,
    models: Mapping[str, Column],
    *,
    if_swapped: str,
    data: Any = None,
    pos_label: Any = None,
    classes: list[Any] | None = None,
    logits: bool = False,
    one_class: bool = False,
    sort: bool = True,
    missing: Missing = "raise",
    **extras: Column,
) -> list[Rows]:
    """The rows of each model. `models` is keyed by what error messages call each score column."""
    y_given = y_true
    columns = {a: resolve_many(a, column, data) for a, column in models.items()}
    if y_true is None:
        y_true, missing = _no_outcomes(columns), "keep_unlabelled"
    y_true = resolve_many("y_true", y_true, data)
    widths = {argument: width_of(argument, column) for argument, column in columns.items()}
    scorings = {a: _scoring(given, columns[a], missing, logits) for a, given in models.items()}
    scores = {}
    picked = {a: picked_record_label(c, y_true, pos_label) for a, c in columns.items()}
    pos_label = pos_label if all(place is None for place in picked.values()) else None
    widest = max(widths[a] if picked[a] is None else 1 for a in columns)
    if widest > 2 or (widest == 2 and are_independent(y_true)):
        for argument, column in columns.items():
            found = read_memberships(y_true, argument, column, classes, if_swapped)
            place = place_of_class(argument, found.names, pos_label, found.members.shape[1])
            scorings[argument] = _of_class(scorings[argument], found, place)
            scores[argument] = read_by_class(argument, column, scorings[argument])[place].copy()
        positive, no_label = found.members[place].copy(), found.unlabelled
        labels = Classes.against_rest(found.names[place])
        if not (one_class or positive.any()):
            raise ValueError(f"y_true has no row of pos_label={pos_label!r}. Give some.")
    else:
        first = next(iter(columns.values()))
        positive, no_label, labels = read_labels(
            y_true,
            pos_label,
            if_swapped,
            one_class=one_class,
            scores=first,
            class_names=classes,
            may_be_empty=missing == "keep_unlabelled",
        )
        for a, column in columns.items():
            if (own := picked[a]) is None:
                scores[a], scorings[a] = _read_model(a, column, scorings[a], classes, labels)
            else:
                scorings[a] = replace(scorings[a], class_names=tuple(column.names)).of_class(own)
                scores[a] = read_by_class(a, column, scorings[a])[own]
    usable = find_usable(
        {"y_true": y_true, **columns},
        len(positive),
        no_label,
        scores,
        data=data,
        missing=missing,
        **extras,
    )
    read = [
        usable.rows(
            positive,
            scores[a],
            classes=labels,
            read_as=scorings[a],
            **_place_in(data, models[a], column, y_given),
        )
        for a, column in columns.items()
    ]
    labelled = len(read[0].positive)
    if labelled and not one_class and not 0 < np.count_nonzero(read[0].positive) < labelled:
        raise one_class_left()
    return [rows.detached(sort) for rows in standing_in(read)]


def _of_class(scoring: Scoring, found: Memberships, place: int) -> Scoring:
    return replace(scoring, class_names=found.names, independent=found.independent).of_class(place)


def read_class_rows(
    y_true: Column,
    y_score: Column,
    *,
    if_swapped: str,
    argument: str = "y_score",
    data: Any = None,
    classes: list[Any] | None = None,
    logits: bool = False,
    missing: Missing = "raise",
    **extras: Column,
) -> dict[Any, Rows]:
    """The rows of each class against the rest."""
    y_given = y_true
    y_true, column = resolve_many("y_true", y_true, data), resolve_many(argument, y_score, data)
    if width_of(argument, column) < 2:
        swapped = f" y_true has several: {if_swapped}" if width_of("y_true", y_true) > 1 else ""
        raise ValueError(f"{argument} has one column. Give one for each class.{swapped}")
    found = read_memberships(y_true, argument, column, classes, if_swapped)
    scoring = _of_class(_scoring(y_score, column, missing, logits), found, 0)
    scores = read_by_class(argument, column, scoring)
    usable = find_usable(
        {"y_true": y_true, argument: column},
        found.members.shape[1],
        found.unlabelled,
        {argument: scores},
        data=data,
        missing=missing,
        **extras,
    )
    usable = replace(usable, labelled=usable.labelled.detached(sort=False))
    place_in = _place_in(data, y_score, column, y_given)
    by_class = [
        usable.rows(
            found.members[place],
            scores[place],
            classes=Classes.against_rest(name),
            read_as=scoring.of_class(place),
            **place_in,
        )
        for place, name in enumerate(found.names)
    ]
    return dict(zip(found.names, standing_in(by_class), strict=True))
