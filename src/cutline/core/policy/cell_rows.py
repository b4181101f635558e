"""The rows behind a cell of the matrix."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from narwhals.stable.v2.dependencies import is_into_series

from ..checks import check_choice, suggestion
from ..decision import ZONES, Decision, Zone
from ..inputs.containers.alignment import check_indexes, check_lengths
from ..inputs.containers.columns import pandas_index
from ..inputs.rows import Rows
from ..sample import Sample
from ..types import Column, Floats, Ints
from .arguments import read_cuts
from .frame_rows import as_text, columns_of, sendable, size_and_index, take
from .groups import group_key

Order: TypeAlias = Literal["confident", "nearest"]

MOST_ROWS_A_PAGE = 500

_NEGATIVE, _POSITIVE, _UNLABELLED = range(3)
"""As a lazy frame's `outcome` has them."""
_CELLS: dict[str, tuple[int, Zone]] = {
    "tp": (_POSITIVE, "flagged"),
    "fp": (_NEGATIVE, "flagged"),
    "fn": (_POSITIVE, "passed"),
    "tn": (_NEGATIVE, "passed"),
    "review_pos": (_POSITIVE, "reviewed"),
    "review_neg": (_NEGATIVE, "reviewed"),
    "flagged_unlabelled": (_UNLABELLED, "flagged"),
    "reviewed_unlabelled": (_UNLABELLED, "reviewed"),
    "approved_unlabelled": (_UNLABELLED, "passed"),
}


class Page(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    total: int
    """How many rows the whole cell has."""
    left_out: int = 0
    """How many columns of a wide table are not among `columns`."""


@dataclass(frozen=True)
class _Cell:
    sample: Sample
    outcome: int
    zone: Zone
    decision: Decision
    parts: Mapping[str, Any]
    """Each segment's source, if some have thresholds of their own."""
    descending: bool

    def _threshold(self, segment: str) -> float:
        return self.decision.of_segment(segment, self.sample.direction)[0]

    def found(self, whole: Rows, most: int | None = None) -> tuple[Ints, Floats, int]:
        """The first positions in order, their scores, and how many there are in all."""
        pieces = []
        for name, source in (self.parts or {"": whole}).items():
            rows: Any = source.unlabelled if self.outcome == _UNLABELLED else source
            members = rows.positive == (self.outcome == _POSITIVE)
            zones = self.decision.zones(self.sample.direction, rows.scores, name)
            inside = np.flatnonzero(members & (zones == ZONES.index(self.zone)))
            scores = rows.scores[inside]
            ranks = scores.astype(np.float64) - self._threshold(name) if self.parts else scores
            pieces.append((inside if rows.kept is None else rows.kept[inside], scores, ranks))
        positions, scores, ranks = map(np.concatenate, zip(*pieces, strict=True))
        ranks, total = -ranks if self.descending else ranks, len(ranks)
        if most is not None and most < total:
            near = np.flatnonzero(ranks <= np.partition(ranks, most)[most])
            positions, scores, ranks = positions[near], scores[near], ranks[near]
        order = np.lexsort((positions, ranks))[:most]
        return positions[order], scores[order], total

    def query(self) -> Any:
        from ..lazy.cell import with_rank, zone_code  # only engines' users pay for this import

        def in_zone(score: Any, threshold: Any) -> Any:
            code = zone_code(self.sample.direction, score, threshold, review)
            return code == ZONES.index(self.zone)

        source: Any = self.sample.source
        common, review, by_segment = self.decision
        own = [(self.parts[name].selection, at) for name, at in (by_segment or {}).items()]
        return with_rank(source.selection, self.outcome, in_zone, common, own)

    def counted(self) -> int:
        """From the counts, with no row read."""
        segments = {name: self.sample.part(source) for name, source in self.parts.items()}
        sums = self.decision.sums(self.sample, segments, ["rows"])
        name = f"{('neg', 'pos', 'unlabelled')[self.outcome]}_rows"
        rows, below = sums[name], sums[f"{name}_below"]
        below = np.array([below, sums.get(f"{name}_below_review", below)])
        flagged, stopped = self.sample.direction.either(rows - below, below)
        return round(float((flagged, stopped - flagged, rows - stopped)[ZONES.index(self.zone)]))


def _segments(sample: Sample, own: Iterable[Any], segments: Column, data: Any) -> dict[str, Any]:
    """Each segment's source, by `group_key`."""
    if segments is None:
        raise ValueError("thresholds are by segment. Pass segments=, each row's segment.")
    parts = sample.source.split(segments, data)
    by_key = {group_key(name): source for name, source in parts.items()}
    for name in own:
        if group_key(name) not in by_key:
            raise ValueError(
                f"thresholds: no segment is called {name!r}. {suggestion(name, parts)}"
            )
    return by_key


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
    elif zone == "reviewed":
        raise ValueError(f"cell={cell!r} lies between two thresholds. Pass review_threshold= too.")
    if source.in_engine:
        source.check_data("data", data)  # type: ignore[attr-defined]

    def cut(value: float) -> float:
        return float(sample.counts.rounded(value))

    parts = _segments(sample, own, segments, data) if own else {}
    decision = Decision(
        cut(common),
        None if review is None else cut(review),
        own and {group_key(name): cut(at) for name, at in own.items()},
    )
    above = (zone == "flagged") == sample.direction.upward
    return _Cell(sample, outcome, zone, decision, parts, descending=above == (order == "confident"))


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
    return {f"x{place}": column for place, column in enumerate(columns)}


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
        columns, left_out = as_text(chosen.query().page(chosen.descending, start, count))
        total = chosen.counted()
    else:
        positions, scores, total = chosen.found(rows, start + count)
        positions, scores, frame = positions[start:], scores[start:], _frame(rows, data)
        shown = None if frame is None else take(frame, positions)
        index = None if shown is None else pandas_index(shown)
        others, left_out = ([], 0) if shown is None else as_text(_named(shown))
        score_name, grades = sample.scoring.column or "score", sample.scoring.grades
        columns = [
            ("row", list(map(str, positions if index is None else index))),
            (score_name, [grades[int(s)] if grades else str(s).removesuffix(".0") for s in scores]),
            *([("true class", _true_classes(classes, rows, positions))] if classes else []),
            *(column for column in others if column[0] != sample.scoring.column),
        ]
    names, texts = zip(*columns, strict=True)
    listed = [list(map(sendable, row)) for row in zip(*texts, strict=True)]
    return Page(list(map(sendable, names)), listed, total, left_out)
