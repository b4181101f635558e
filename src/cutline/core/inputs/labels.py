"""Decide which rows are positive."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..checks import listing, plain
from ..types import Column, Ints, Mask
from .containers.categories import commonest_spellings, factorize, folded, spelling
from .containers.columns import as_array, headers_of, is_missing, parse_number
from .containers.glance import FEW_ROWS, head, width_of
from .indicators import is_one_hot, read_indicator
from .refusals import SECOND_HEADER

REST = "(rest)"
"""The negative label of one class against all others."""

_GLANCE = 2_000
"""So many rows show whether a column holds labels, without reading the others."""
_TOO_MANY_TO_COUNT = 32


@dataclass(frozen=True)
class Classes:
    """The two labels, as `label_key` gives them, and the user's spelling if they are words."""

    positive: Any = 1.0
    negative: Any = 0.0
    names: tuple[str, str] | None = None

    @property
    def zero_one_like(self) -> bool:
        return {self.positive, self.negative} in ({0, 1}, {-1, 1})

    @classmethod
    def against_rest(cls, name: Any) -> "Classes":
        return cls(label_key(name), REST, (str(name), "rest"))


def label_key(value: Any) -> Any:
    """What a label means: "1", 1.0 and True agree, as do "Bad" and " bad". None if missing."""
    value = plain(value)
    if isinstance(value, bytes):
        value = value.decode()
    if is_missing(value):
        return None
    text = folded(str(value))
    if text in ("true", "false"):
        return float(text == "true")
    try:
        number = parse_number(value)
    except ValueError:
        return text
    return text if is_missing(number) else number


def swap_hint(scores: str = "y_score", scores_first: bool = False) -> str:
    """What to say of labels that look like scores. `scores` is that argument's name."""
    return f"are y_true and {scores} swapped? {'Scores' if scores_first else 'Labels'} come first."


def _count_labels(
    values: Sequence[Any], rows: Sequence[int]
) -> tuple[Counter[Any], dict[Any, Any]]:
    """The rows and the spelling of each label."""
    keys = [label_key(value) for value in values]
    totals: Counter[Any] = Counter()
    for key, count in zip(keys, rows, strict=True):
        if key is not None and count:
            totals[key] += int(count)
    return totals, commonest_spellings(keys, values, rows)


def _why_many(totals: Counter[Any], pos_label: Any, if_swapped: str | None) -> str:
    numeric = all(isinstance(key, float) for key in totals)
    fractional = numeric and any(not key.is_integer() for key in totals)
    is_class = pos_label is not None and label_key(pos_label) in totals
    if if_swapped and (fractional or (numeric and len(totals) > 4 and not is_class)):
        return f"They look like scores: {if_swapped}"
    if fractional and all(0 <= key <= 1 for key in totals):
        return (
            "They look like soft labels. Round them to outcomes, or give each row twice, as 1 "
            "and as 0, with sample_weight= of the label and of 1 minus it."
        )
    if fractional:
        return "They look like measurements. Turn them into outcomes, as with y_true > limit."
    one = f"y_true == {pos_label!r}" if is_class else "y_true == one of them"
    return (
        "Merge or remove any that are slips. If these are many classes, give scores in memory "
        f"with a column for each class, or pass {one} for that class against the rest."
    )


def _too_many(
    values: Sequence[Any],
    rows: Sequence[int],
    pos_label: Any,
    if_swapped: str | None,
    *,
    among: str = "",
    first: Any = None,
) -> ValueError:
    totals, spelt = _count_labels(values, rows)
    found = ", ".join(f"{spelt[key]!r} ({count:,})" for key, count in totals.most_common(6))
    why = _why_many(totals, pos_label, if_swapped)
    if len(totals) == 3 and isinstance(key := label_key(first), str) and totals[key] == 1:
        why = f"{spelt[key]!r} is only in the first row. {SECOND_HEADER}"
    return ValueError(
        f"y_true must hold two labels, but has {len(totals):,}{among}; with their rows: {found}"
        f"{', ...' if len(totals) > 6 else '.'} {why}"
    )


def _with_absent_class(label: Any, pos_label: Any) -> dict[Any, Any]:
    """The spelling of the class that a column of one label lacks, by its key."""
    if pos_label is not None and label_key(pos_label) != label:
        return {label_key(pos_label): spelling(plain(pos_label))}
    if label in (-1, 0, 1):
        return {float(label != 1): int(label != 1)}
    return {} if pos_label is None else {REST: "rest"}


def choose_classes(
    values: Sequence[Any],
    rows: Sequence[int],
    pos_label: Any,
    if_swapped: str | None = swap_hint(),
    one_class: bool = False,
) -> Classes:
    """The two classes among the distinct `values`, which `rows[i]` rows hold.

    With `one_class`, one of the two may have no rows.
    """
    totals, spelt = _count_labels(values, rows)
    if len(totals) > 2:
        raise _too_many(values, rows, pos_label, if_swapped)
    if not totals:
        raise ValueError("y_true has no rows with a label. Give rows of both classes.")
    spelt = {key: spelt[key] for key in totals}
    if len(totals) == 1:
        ((only, count),) = totals.items()
        if not one_class:
            found = f"{spelt[only]!r} ({count:,})"
            raise ValueError(f"y_true has only one class, {found}. Give rows of both classes.")
        spelt |= _with_absent_class(only, pos_label)
    labels = listing(sorted(spelt.values(), key=str))
    if pos_label is None and set(spelt) not in ({0, 1}, {-1, 1}):
        raise ValueError(
            f"y_true has the labels {labels}. Say which is the event to flag with pos_label=."
        )
    positive = 1.0 if pos_label is None else label_key(pos_label)
    if positive not in spelt:
        raise ValueError(f"pos_label={pos_label!r} is not among y_true's labels: {labels}.")
    (negative,) = set(spelt) - {positive}
    words = isinstance(positive, str) or isinstance(negative, str)
    names = (str(spelt[positive]), str(spelt[negative])) if words else None
    return Classes(positive, negative, names)


def _one_hot_codes(column: Column, names: Any, if_swapped: str | None) -> tuple[Ints, list[Any]]:
    marks = read_indicator(column, if_swapped)
    if marks.shape[1] != 2 or not is_one_hot(marks):
        raise ValueError(
            f"y_true has shape {marks.shape}, which marks many classes, or not one in each row. "
            "Pass one column of it, or scores with a column for each class."
        )
    codes = np.where(np.isnan(marks.sum(axis=1)), 2, marks[:, 1] == 1)
    return codes, [*(headers_of(column) or names or (0, 1)), None]


def _distinct_at_a_glance(argument: str, column: Column) -> tuple[list[Any], list[int]]:
    codes, values = factorize(argument, head(column, _GLANCE))
    return values, np.bincount(codes, minlength=len(values)).tolist()


def hint_if_swapped(scores: Column, if_swapped: str | None) -> str | None:
    """The hint, unless the scores are plainly not labels."""
    if scores is None:
        return if_swapped
    array = as_array("y_score", head(scores, FEW_ROWS))
    distinct = {label_key(str(value)) for value in array.ravel().tolist()}
    named = all(not isinstance(key, float) or key.is_integer() for key in distinct)
    return if_swapped if named and len(distinct) <= max(3, len(array) // 10) else None


def read_labels(
    column: Column,
    pos_label: Any,
    if_swapped: str | None = swap_hint(),
    *,
    one_class: bool = False,
    scores: Column = None,
    class_names: Sequence[Any] | None = None,
    may_be_empty: bool = False,
) -> tuple[Mask, Mask | None, Classes]:
    """Which rows are positive, which have no label (None if all have), and the classes.

    `scores` serve only to tell why labels are refused, and `class_names` name one-hot columns.
    """
    if (ones := _ones_among_zeros(column)) is not None:
        count = int(np.count_nonzero(ones))
        if pos_label is None and 0 < count < len(ones):
            return ones, None, Classes()
        classes = choose_classes([0, 1], [len(ones) - count, count], pos_label, None, one_class)
        return (ones if classes.positive == 1 else ~ones & (classes.positive == 0)), None, classes
    if width_of("y_true", column) > 1:
        codes, values = _one_hot_codes(column, class_names, hint_if_swapped(scores, if_swapped))
    else:
        if len(column) > 5 * _GLANCE:
            glance = _distinct_at_a_glance("y_true", column)
            if np.count_nonzero(glance[1]) > _TOO_MANY_TO_COUNT:
                among = f" in its first {_GLANCE:,} rows alone"
                raise _too_many(
                    *glance, pos_label, hint_if_swapped(scores, if_swapped), among=among
                )
        codes, values = factorize("y_true", column)
    rows = np.bincount(codes, minlength=len(values)).tolist()
    keys = [label_key(value) for value in values]
    present = {key for key, count in zip(keys, rows, strict=True) if count} - {None}
    if may_be_empty and len(codes) and not present:
        named = (
            Classes()
            if pos_label is None
            else choose_classes([pos_label], [1], pos_label, None, True)
        )
        return np.zeros(len(codes), bool), np.ones(len(codes), bool), named
    if len(present) > 2:
        hint = hint_if_swapped(scores, if_swapped)
        raise _too_many(values, rows, pos_label, hint, first=values[codes[0]])
    classes = choose_classes(values, rows, pos_label, if_swapped, one_class)
    absent, positive = (
        np.isin(codes, [code for code, key in enumerate(keys) if key == wanted], kind="sort")
        for wanted in (None, classes.positive)
    )
    return positive, absent if absent.any() else None, classes


def _ones_among_zeros(column: Column) -> Mask | None:
    """Where the ones are, if this is the plain case of nothing but zeros and ones."""
    if isinstance(column, np.ma.MaskedArray) or not _may_be_numeric(column):
        return None
    array = as_array("y_true", column)
    if array.ndim != 1 or array.dtype.kind not in "biuf":
        return None
    ones: Mask = array == 1
    return ones if np.count_nonzero(ones) + np.count_nonzero(array == 0) == len(array) else None


def _may_be_numeric(column: Column) -> bool:
    """Whether the plain case is worth trying: converting text to find out is slow."""
    if isinstance(column, np.ndarray):
        return column.dtype.kind in "biuf"
    if isinstance(column, list | tuple):
        return (
            bool(column) and isinstance(column[0], int | np.number | float) and column[0] in (0, 1)
        )
    kind = str(getattr(column, "dtype", getattr(column, "type", ""))).casefold()
    return kind.removeprefix("torch.").startswith(("int", "uint", "bool", "float", "double"))
