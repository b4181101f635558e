"""Scores that come as records, as from a Hugging Face pipeline or an ONNX classifier.

A row is `{"label": "POSITIVE", "score": 0.65}` for the likeliest label alone, a list of such for
every label, `{"labels": [...], "scores": [...]}`, or a dict of scores by label.
"""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ...checks import listing
from ...types import Column
from .lookup import is_frame, names_in

OTHER_LABEL = "(rest)"
EVERY_LABEL = "Give every label's score in each row, as a pipeline does with top_k=None."

_PEEKED_ROWS = 20


def _listed(column: Column) -> list[Any]:
    listers = (getattr(column, name, None) for name in ("to_pylist", "to_list", "tolist"))
    return list(next(filter(None, listers), lambda: column)())


def by_label(row: Any) -> dict[Any, Any] | None:
    """One row's scores. None if it is no record."""
    if isinstance(row, list | tuple) or (isinstance(row, np.ndarray) and row.ndim == 1):
        is_each = all(isinstance(one, Mapping) and one.keys() >= {"label", "score"} for one in row)
        return {one["label"]: one["score"] for one in row} if is_each and len(row) else None
    if not isinstance(row, Mapping):
        return None
    if row.keys() >= {"label", "score"}:
        return {} if row["label"] is None else {row["label"]: row["score"]}
    if row.keys() >= {"labels", "scores"}:
        return dict(zip(row["labels"], row["scores"], strict=True))
    return dict(row) if len(row) > 1 and all(isinstance(v, Real) for v in row.values()) else None


def _rows(column: Column) -> list[Any] | None:
    """The records, if that is what the column holds. Only a few rows of anything else are read."""
    if is_frame(column):
        if set(names_in(column)) != {"label", "score"}:
            return None
        pairs = zip(_listed(column["label"]), _listed(column["score"]), strict=True)
        return [{"label": label if label == label else None, "score": s} for label, s in pairs]
    dtype = getattr(column, "dtype", getattr(column, "type", None))
    kind = str(dtype).casefold()
    may_hold_them = isinstance(column, list | tuple) or kind == "object" or "struct" in kind
    if not may_hold_them or getattr(column, "ndim", 1) != 1:
        return None
    if kind.startswith("struct") and "label" not in kind and hasattr(dtype, "to_schema"):
        return None  # Polars' struct of a field for each class, which converts as a frame does
    first = _listed((column.iloc if hasattr(column, "iloc") else column)[:_PEEKED_ROWS])
    return _listed(column) if any(map(by_label, first)) else None


def _natural(label: Any) -> list[tuple[int, str]]:
    """Puts LABEL_2 before LABEL_10."""
    return [(int(n or -1), text) for n, text in re.findall(r"(\d+)|(\D+)", str(label))]


def _other_label(label: Any) -> str:
    numbered = re.fullmatch(r"(\D*)([01])", str(label))
    return f"{numbered[1]}{1 - int(numbered[2])}" if numbered else OTHER_LABEL


def _with_complement(argument: str, rows: list[dict[Any, Any]], labels: list[Any]) -> list[Any]:
    """Give each row, which has its likeliest label's score, that of the other label too."""
    given = [score for row in rows for score in row.values() if score is not None]
    if not all(isinstance(score, Real) and not abs(float(score) - 0.5) > 0.5 for score in given):
        raise ValueError(f"{argument} has one score a row, which is no probability. {EVERY_LABEL}")
    if len(labels) > 2 or (len(labels) == 2 and any(score < 0.495 for score in given)):
        raise ValueError(
            f"{argument} has only the likeliest label in each row, among {listing(labels)}, and "
            f"with more than two classes that does not tell the others' scores. {EVERY_LABEL}"
        )
    both = labels if len(labels) == 2 else [*labels, _other_label(labels[0])]
    for row in rows:
        for label, score in list(row.items()):
            # Rounded, so that 1 - 0.9 is 0.1 and lies at a threshold of 0.1, not just below it.
            rest = None if score is None else round(1 - float(score), 15)
            row[both[1 - both.index(label)]] = rest
    return both


def read_records(argument: str, column: Column) -> dict[Any, list[Any]] | None:
    """Each label's scores, with the labels sorted. None if the column holds no records."""
    if (given := _rows(column)) is None:
        return None
    rows = [by_label(row) or {} for row in given]
    for place, (row, original) in enumerate(zip(rows, given, strict=True)):
        if not row and isinstance(original, str | Real) and original == original:
            raise ValueError(f"{argument} holds records, but has {original!r} at position {place}.")
    labels = list(dict.fromkeys(label for row in rows for label in row))
    sizes = {len(row) for row in rows} - {0}
    if sizes == {1}:
        labels = _with_complement(argument, rows, labels)
    elif sizes != {len(labels)}:
        raise ValueError(f"{argument} lacks some of {listing(labels)} in some rows. {EVERY_LABEL}")
    return {label: [row.get(label) for row in rows] for label in sorted(labels, key=_natural)}
