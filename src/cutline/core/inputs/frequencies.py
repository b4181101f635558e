"""Read a frequency table: how many positives and negatives have each score."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..types import Column, Floats
from .containers.alignment import check_indexes, check_lengths, check_not_negative
from .containers.columns import as_numbers, column_name, find_missing, pandas_index, resolve
from .grades import declared_grades
from .labels import Classes
from .refusals import describe_rows
from .rows import Rows
from .scores import read_single
from .scoring import Scoring

_NO_OUTCOME = (
    "If those outcomes are not known yet, give 0 positives and 0 negatives there, and count the "
    "rows in unlabelled=. Otherwise remove those lines."
)
_WAYS_OUT = {
    "scores": "Fill them in, or remove those rows.",
    "unlabelled": "Give 0 where every outcome is known.",
}


def read_frequencies(
    scores: Column,
    positives: Column,
    negatives: Column,
    data: Any = None,
    unlabelled: Column = None,
) -> Rows:
    """One entry for each class that a line holds, with its count as the weight.

    The lines may come in any order, and scores may repeat.
    """
    given = {"scores": scores, "positives": positives, "negatives": negatives}
    if unlabelled is not None:
        given["unlabelled"] = unlabelled
    columns = {argument: resolve(argument, column, data) for argument, column in given.items()}
    scoring = Scoring(column_name(scores), grades=declared_grades("scores", columns["scores"]))
    numbers = {"scores": read_single("scores", columns["scores"], scoring)}
    numbers |= {side: as_numbers(side, columns[side]) for side in given if side != "scores"}
    check_lengths({argument: len(values) for argument, values in numbers.items()})
    check_indexes({argument: pandas_index(column) for argument, column in columns.items()})
    for argument, values in numbers.items():
        if (absent := find_missing(argument, values)) is not None:
            way_out = _WAYS_OUT.get(argument, _NO_OUTCOME)
            raise ValueError(f"{argument} has {describe_rows(absent, 'missing value')}. {way_out}")

    def checked(argument: str) -> Floats:
        rows = numbers[argument].astype(np.float64)
        check_not_negative(argument, rows)
        if (rows % 1).any():
            raise ValueError(
                f"{argument} has {describe_rows(rows % 1 > 0, 'fractional count')}. Give whole "
                "numbers of rows; for weights, use Evaluation(..., sample_weight=)."
            )
        if argument != "unlabelled" and not rows.any():
            raise ValueError(f"{argument} adds up to no rows: only one class. Give both classes.")
        return rows

    both = np.stack([checked("positives"), checked("negatives")])
    side, line = np.nonzero(both)
    lines = Rows(
        *(side == 0, numbers["scores"][line], both[side, line], None, Classes(), both.shape[1]),
        kept=line,
        index=pandas_index(columns["positives"]),
        named_in=(data, scores) if isinstance(scores, str) else None,
        read_as=scoring,
        are_counts=True,
        data=data,
    )
    if unlabelled is None or not (waiting := checked("unlabelled")).any():
        return lines
    line = np.flatnonzero(waiting)
    entries = replace(lines, scores=numbers["scores"][line], weights=waiting[line], kept=line)
    return replace(lines, unlabelled=replace(entries, positive=np.zeros(len(line), bool)))
