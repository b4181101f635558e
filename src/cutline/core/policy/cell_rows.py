"""The rows behind a cell of the matrix."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from narwhals.stable.v2.dependencies import is_into_series

from ..checks import check_choice, suggestion
from ..inputs.containers.alignment import check_indexes, check_lengths
from ..inputs.containers.columns import pandas_index
from ..inputs.rows import Rows
from ..sample import Sample
from ..types import Column, Floats, Ints
from .arguments import read_cuts
from .frame_rows import MOST_COLUMNS, as_text, columns_of, size_and_index, take
from .groups import group_key

Order: TypeAlias = Literal["confident", "nearest"]

MOST_ROWS_A_PAGE = 500

_NEGATIVE, _POSITIVE, _UNLABELLED = range(3)
"""As a lazy frame's `outcome` has them."""
_LET_THROUGH, _REVIEWED, _FLAGGED = range(3)
_CELLS = {
    "tp": (_POSITIVE, _FLAGGED),
    "fp": (_NEGATIVE, _FLAGGED),
    "fn": (_POSITIVE, _LET_THROUGH),
    "tn": (_NEGATIVE, _LET_THROUGH),
    "review_pos": (_POSITIVE, _REVIEWED),
    "review_neg": (_NEGATIVE, _REVIEWED),
    "flagged_unlabelled": (_UNLABELLED, _FLAGGED),
    "reviewed_unlabelled": (_UNLABELLED, _REVIEWED),
    "approved_unlabelled": (_UNLABELLED, _LET_THROUGH),
}


class Page(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    total: int
    """How many rows the whole cell has."""


@dataclass(frozen=True)
class _Cell:
    sample: Sample
    outcome: int
    zone: int
    threshold: float
    review: float | None
    parts: list[tuple[Any, float]]
    """Each segment's source and threshold, if some have their own."""
    descending: bool

    def _in_zone(self, scores: Any, threshold: Any) -> Any:
        flagged = self.sample.direction.flags(scores, threshold)
        if self.zone == _FLAGGED:
            return flagged
        if self.review is None:
            return ~flagged
        reviewed = self.sample.direction.flags(scores, self.review)
        return ~flagged & (reviewed if self.zone == _REVIEWED else ~reviewed)

    def found(self, whole: Rows, most: int | None = None) -> tuple[Ints, Floats, int]:
        """The first positions in order, their scores, and how many there are in all."""
        pieces = []
        for source, threshold in self.parts or [(whole, self.threshold)]:
            rows: Any = source.unlabelled if self.outcome == _UNLABELLED else source
            members = rows.positive == (self.outcome == _POSITIVE)
            inside = np.flatnonzero(members & self._in_zone(rows.scores, threshold))
            scores = rows.scores[inside]
            ranks = scores.astype(np.float64) - threshold if self.parts else scores
            pieces.append((inside if rows.kept is None else rows.kept[inside], scores, ranks))
        positions, scores, ranks = map(np.concatenate, zip(*pieces, strict=True))
        ranks, total = -ranks if self.descending else ranks, len(ranks)
        if most is not None and most < total:
            near = np.flatnonzero(ranks <= np.partition(ranks, most)[most])
            positions, scores, ranks = positions[near], scores[near], ranks[near]
        order = np.lexsort((positions, ranks))[:most]
        return positions[order], scores[order], total

    def query(self) -> Any:
        from ..lazy.cell import with_rank  # only engines' users pay for this import

        source: Any = self.sample.source
        own = [(part.selection, at) for part, at in self.parts if at != self.threshold]
        return with_rank(source.selection, self.outcome, self._in_zone, self.threshold, own)

    def counted(self) -> int:
        """From the counts, with no row read."""
        side, total = ("neg", "pos", "unlabelled")[self.outcome], 0.0
        samples = [(self.sample.part(source), at) for source, at in self.parts]
        for sample, at in samples or [(self.sample, self.threshold)]:
            sums = sample.counts.sums_at([at, at if self.review is None else self.review], ["rows"])
            rows, below = sums[f"{side}_rows"], sums[f"{side}_rows_below"]
            flagged, reached = np.maximum.accumulate(sample.direction.either(rows - below, below))
            total += (rows - reached, reached - flagged, flagged)[self.zone]
        return round(total)


def _segment_thresholds(
    sample: Sample, threshold: float, own: Mapping[Any, float], segments: Column, data: Any
) -> list[tuple[Any, float]]:
    if segments is None:
        raise ValueError("thresholds are by segment. Pass segments=, each row's segment.")
    parts = sample.source.split(segments, data)
    by_key, keys = {group_key(name): at for name, at in own.items()}, set(map(group_key, parts))
    for name in own:
        if group_key(name) not in keys:
            raise ValueError(
                f"thresholds: no segment is called {name!r}. {suggestion(name, parts)}"
            )
    return [(source, by_key.get(group_key(name), threshold)) for name, source in parts.items()]


def _read_cell(
    sample: Sample,
    cell: str,
    threshold: float,
    review_threshold: float | None,
    thresholds: Mapping[Any, float] | None,
    segments: Column,
    order: Order,
    data: Any,
) -> _Cell:
    check_choice("cell", cell, _CELLS)
    check_choice("order", order, get_args(Order))
    (outcome, zone), source = _CELLS[cell], sample.source
    if source.rows is None and not source.in_engine:
        raise ValueError("rows_in needs rows, and this was made from counts.")
    if outcome == _UNLABELLED and sample.counts.unlabelled is None:
        raise ValueError(
            f'cell={cell!r} needs rows with no outcome, and missing="keep_unlabelled".'
        )
    common, review, own = read_cuts(
        sample.scoring, threshold, review_threshold, thresholds
    ).values()
    if review is not None:
        sample.direction.check_band(common, review)
    elif zone == _REVIEWED:
        raise ValueError(f"cell={cell!r} lies between two thresholds. Pass review_threshold= too.")
    if source.in_engine:
        source.check_data("data", data)  # type: ignore[attr-defined]

    def cut(value: float) -> float:
        return float(sample.counts.rounded(value))

    parts = _segment_thresholds(sample, common, own, segments, data) if own else []
    above = (zone == _FLAGGED) == sample.direction.upward
    return _Cell(
        sample,
        outcome,
        zone,
        cut(common),
        None if review is None else cut(review),
        [(part, cut(at)) for part, at in parts],
        descending=above == (order == "confident"),
    )


def _has_no_names(data: Any) -> bool:
    """Whether it is an X that is no frame: an array, a sparse matrix, or a column of texts."""
    if isinstance(data, np.ndarray):
        return data.ndim > 0 and not data.dtype.names
    return isinstance(data, list) or hasattr(type(data), "tocsr") or is_into_series(data)


def _named(data: Any) -> Any:
    """A few rows, under scikit-learn's names if they have none."""
    if not _has_no_names(data):
        return data
    array = data.toarray() if hasattr(data, "toarray") else np.array(data, object)
    columns = array.T if array.ndim == 2 else [array]
    return {f"x{place}": column for place, column in enumerate(columns[:MOST_COLUMNS])}


def _frame(rows: Rows, data: Any) -> Any:
    data = rows.unchanged_data("rows_in") if data is None else data
    if data is None:
        return None
    if _has_no_names(data):
        data = data.tocsr() if hasattr(data, "tocsr") else data
        size, index = len(data) if isinstance(data, list) else data.shape[0], pandas_index(data)
    else:
        data = columns_of(data, rows.given)
        size, index = size_and_index(data)
    check_lengths({"y_true": rows.given, "data": size})
    check_indexes({"y_true": rows.index, "data": index})
    return data


def rows_in(
    sample: Sample,
    cell: str,
    threshold: float,
    *,
    review_threshold: float | None = None,
    thresholds: Mapping[Any, float] | None = None,
    segments: Column = None,
    order: Order = "confident",
    data: Any = None,
) -> Any:
    """A cell's rows of the data in its own type, or their positions if there is no data.

    "confident" starts furthest from the threshold. In memory, equal scores keep their order.
    """
    chosen = _read_cell(
        sample, cell, threshold, review_threshold, thresholds, segments, order, data
    )
    if (rows := sample.source.rows) is None:
        return chosen.query().in_order(chosen.descending)
    frame, positions = _frame(rows, data), chosen.found(rows)[0]
    return positions if frame is None else take(frame, positions)


def _true_classes(classes: Mapping[str, Sample], rows: Rows, positions: Ints) -> list[str]:
    """Blank for a row with no outcome."""
    kept = np.arange(rows.given) if rows.kept is None else rows.kept
    places = np.full(rows.given, -1)
    places[kept] = np.arange(len(kept))
    members = {name: own.positive for name, s in classes.items() if (own := s.source.rows)}
    return [
        "" if at < 0 else ", ".join(name for name in members if members[name][at]) or "(none)"
        for at in places[positions]
    ]


def page_of_rows(
    sample: Sample,
    cell: str,
    threshold: float,
    *,
    review_threshold: float | None = None,
    thresholds: Mapping[Any, float] | None = None,
    segments: Column = None,
    order: Order = "confident",
    data: Any = None,
    start: int = 0,
    count: int = 20,
    classes: Mapping[str, Sample] | None = None,
) -> Page:
    """Some of `rows_in` as text. In memory, each starts with its label and its score.

    With `classes`, which are on the same rows, its true class comes next.
    """
    whole = isinstance(start, Integral) and isinstance(count, Integral)
    if not (whole and start >= 0 and 0 < count <= MOST_ROWS_A_PAGE):
        raise ValueError(f"start must be 0 or more, and count from 1 to {MOST_ROWS_A_PAGE}.")
    chosen = _read_cell(
        sample, cell, threshold, review_threshold, thresholds, segments, order, data
    )
    if (rows := sample.source.rows) is None:
        columns = as_text(chosen.query().page(chosen.descending, start, count))
        total = chosen.counted()
    else:
        positions, scores, total = chosen.found(rows, start + count)
        positions, scores, frame = positions[start:], scores[start:], _frame(rows, data)
        shown = None if frame is None else take(frame, positions)
        index = None if shown is None else pandas_index(shown)
        others = [] if shown is None else as_text(_named(shown))
        score_name, grades = sample.scoring.column or "score", sample.scoring.grades
        columns = [
            ("row", list(map(str, positions if index is None else index))),
            (score_name, [grades[int(s)] if grades else str(s).removesuffix(".0") for s in scores]),
            *([("true class", _true_classes(classes, rows, positions))] if classes else []),
            *(column for column in others if column[0] != sample.scoring.column),
        ]
    names, texts = zip(*columns, strict=True)
    return Page(list(names), list(map(list, zip(*texts, strict=True))), total)
