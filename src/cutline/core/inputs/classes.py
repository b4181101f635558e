"""Match classes to columns of scores: by `classes=`, by headers, or by number, never by a guess."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..checks import listing, plain
from ..types import Column, Mask
from .containers.categories import factorize, spelling
from .containers.columns import Records, headers_of, in_any_column
from .containers.glance import head, width_of
from .headers import check_agree, check_numbered_in_order, classes_in, paired_order
from .indicators import is_one_hot, read_indicator
from .labels import REST, Classes, hint_if_swapped, label_key
from .scores import check_width

_NAME_THEM = "Name them with classes=, in the columns' order, as in classes=model.classes_."


class Memberships(NamedTuple):
    names: tuple[Any, ...]
    """The class of each column of scores."""
    members: Mask
    """(k, n): which rows are in each."""
    unlabelled: Mask | None
    independent: bool


def _keys(names: Iterable[Any]) -> list[Any]:
    return [label_key(name) for name in names]


def list_classes(classes: Iterable[Any] | None) -> list[Any] | None:
    if classes is None:
        return None
    if isinstance(classes, str | set | frozenset) or not isinstance(classes, Iterable):
        raise TypeError("classes must list the class of each column of scores, in their order.")
    return [plain(name) for name in classes]


def _declared(argument: str, scores: Column, classes: list[Any] | None) -> list[Any] | None:
    """The columns' names from `classes=`, or else from their headers."""
    width, headers = width_of(argument, scores), headers_of(scores)
    check_width(argument, width)
    if classes is not None and len(classes) != width:
        raise ValueError(
            f"classes has {len(classes):,} names but {argument} has {width:,} "
            f"column{'s' * (width > 1)}. Give one name for each."
        )
    if width == 1:
        raise ValueError(
            f"classes names several columns, but {argument} has one column. Leave it out."
        )
    if classes:
        check_agree(argument, headers, classes)
    names = classes or headers
    if names and (len(set(_keys(names))) < width or None in _keys(names)):
        raise ValueError(
            f"{'classes' if classes else argument} has a blank or repeated name among "
            f"{listing(names)}. Give each class its own; case and outer spaces do not count."
        )
    return names


def picked_record_label(scores: Column, y_true: Column, pos_label: Any) -> int | None:
    """The place of `pos_label` among the records' labels, if it says which one 1 stands for."""
    if pos_label is None or not isinstance(scores, Records):
        return None
    keys, wanted = _keys(scores.names), label_key(pos_label)
    if not isinstance(wanted, str) or wanted not in keys or width_of("y_true", y_true) > 1:
        return None
    is_zero_one = set(_keys(factorize("y_true", y_true)[1])) <= {-1, 0, 1, None}
    return keys.index(wanted) if is_zero_one else None


def name_two_columns(
    argument: str, scores: Column, classes: list[Any] | None, labels: Classes
) -> tuple[tuple[Any, ...], int]:
    """The class of each of two columns, and the positive class's place."""
    names = _declared(argument, scores, classes)
    both = (labels.positive, labels.negative)
    keys = _keys(classes or classes_in(names, both) or names or ())
    positive, negative = labels.names or map(spelling, both)
    if classes and not set(keys) >= set(both) - {REST}:
        raise ValueError(
            f"classes is {listing(classes)}, but y_true's labels are {positive!r} and "
            f"{negative!r}. Give the label of each column."
        )
    numbered = [re.findall(r"(?<![\d.])[01]$", str(name)) for name in names or ()]
    if labels.positive in keys:
        place = keys.index(labels.positive)
    elif labels.negative in keys:
        place = 1 - keys.index(labels.negative)
    elif isinstance(scores, Records):
        by_name = f"with pos_label=, such as pos_label={scores.names[1]!r}"
        raise ValueError(
            f"{argument} has the labels {listing(scores.names)}, but y_true has {positive!r} and "
            f"{negative!r}. "
            + (f"Say which 1 stands for {by_name}." if labels.zero_one_like else "Name them alike.")
        )
    elif labels.zero_one_like and numbered != [["1"], ["0"]]:
        check_numbered_in_order(argument, names)
        place = int(labels.positive > labels.negative)
    else:
        raise ValueError(
            f"{argument} has shape (n, 2), and the "
            f"labels do not say which column scores the positive class. {_NAME_THEM}"
        )
    return ((negative, positive) if place else (positive, negative)), place


def _from_labels(
    y_true: Column, argument: str, scores: Column, classes: list[Any] | None
) -> Memberships:
    width, names = width_of(argument, scores), _declared(argument, scores, classes)
    codes, values = factorize("y_true", y_true)
    present = np.bincount(codes, minlength=len(values)) > 0
    keys = [label_key(v) if held else None for v, held in zip(values, present, strict=True)]
    spelt = {key: spelling(v) for key, v in zip(keys, values, strict=True) if key is not None}
    if not spelt:
        raise ValueError("y_true has no rows with a label. Give rows of each class.")
    if not classes and (in_headers := classes_in(names, spelt.values())):
        names = in_headers
    if names is None:
        # Labels number the columns only if they start at 0 and are more than one model's 0 and 1.
        if not (0 in spelt and set(spelt) <= set(range(width)) and len(spelt) >= min(width, 3)):
            raise ValueError(
                f"{argument} has shape ({len(codes)}, {width}), and nothing says which column "
                f"scores which of y_true's labels, {listing(spelt.values())}. {_NAME_THEM}"
            )
        names = list(range(width))
    places = {key: place for place, key in enumerate(_keys(names))}
    if strays := [name for key, name in spelt.items() if key not in places]:
        raise ValueError(
            f"y_true has labels with no column in {argument}: {listing(sorted(strays, key=str))}. "
            f"The columns are {listing(names)}. {_NAME_THEM}"
        )
    column_of = np.array([places.get(key, -1) for key in keys], np.int16)[codes]
    members = column_of == np.arange(width, dtype=np.int16)[:, None]
    unlabelled = column_of < 0
    # A header is text, so the label's own spelling is the better name.
    named = tuple(spelt.get(key, name) for key, name in zip(places, names, strict=True))
    return Memberships(named, members, unlabelled if unlabelled.any() else None, False)


def _from_indicator(
    y_true: Column, argument: str, scores: Column, classes: list[Any] | None, hint: str
) -> Memberships:
    width, names = width_of(argument, scores), _declared(argument, scores, classes)
    if (marked := width_of("y_true", y_true)) != width:
        raise ValueError(
            f"y_true has {marked:,} columns but {argument} has {width:,}. Give one for each class."
        )
    read_indicator(head(y_true, 64), hint_if_swapped(scores, hint))  # refuses before reading all
    marks, own = read_indicator(y_true), _declared("y_true", y_true, None)
    if own and not names and set(_keys(own)) == set(range(width)):
        names = headers_of(scores, even_numbered=True)
    if own and names and (order := paired_order(own, names)):
        marks = marks[:, order]
        names = classes or [own[place] for place in order]
    elif own and names and set(_keys(own)) & set(_keys(names)):
        raise ValueError(
            f"y_true has the columns {listing(own)}, but {argument} has {listing(names)}. "
            "Give both the same classes."
        )
    elif isinstance(scores, Records) and not (classes or classes_in(names, range(width))):
        raise ValueError(
            f"{argument} has the labels {listing(scores.names)} in no order. Give y_true as a "
            "frame with those headers."
        )
    else:
        if not classes and any(isinstance(name, str) for name in names or ()):
            check_numbered_in_order(argument, names)
        names = classes or own or names
    unlabelled = in_any_column(np.isnan(marks).T) if marks.dtype.kind == "f" else np.zeros(0, bool)
    return Memberships(
        tuple(names or range(width)),
        np.ascontiguousarray((marks == 1).T),
        unlabelled if unlabelled.any() else None,
        independent=not is_one_hot(marks),
    )


def read_memberships(
    y_true: Column, argument: str, scores: Column, classes: list[Any] | None, if_swapped: str
) -> Memberships:
    """Which rows are in each column's class, from one label a row or a (n, k) indicator."""
    if width_of("y_true", y_true) > 1:
        return _from_indicator(y_true, argument, scores, classes, if_swapped)
    return _from_labels(y_true, argument, scores, classes)


def place_of_class(argument: str, names: Sequence[Any], pos_label: Any, rows: int) -> int:
    if pos_label is None:
        raise ValueError(
            f"{argument} has shape ({rows}, {len(names)}): a column for each class. Pick one "
            "against the rest with pos_label=, which also lets models be compared. For all the "
            "classes, give one model alone, not in a dict, to ROCExplorer or Evaluation.per_class."
        )
    if label_key(pos_label) not in _keys(names):
        raise ValueError(f"pos_label={pos_label!r} is not among the classes: {listing(names)}.")
    return _keys(names).index(label_key(pos_label))
