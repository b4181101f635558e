"""The single rows of a sample, kept in memory."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..checks import MAX_SEGMENTS
from ..counts.counts import Counts
from ..counts.sorted_rows import SortedRows
from ..counts.sorting import sorted_with_order
from ..types import Column, Floats, Ints, Mask
from .containers.alignment import check_indexes, check_lengths
from .containers.categories import declared_order
from .containers.columns import pandas_index, resolve
from .containers.glance import fingerprint
from .containers.lookup import names_in
from .labels import Classes
from .scores import read_new_scores
from .scoring import Scoring
from .segments import factorize_segments, name_segments

_RESTORABLE = ("scores", "weights")


@dataclass(frozen=True, eq=False)
class Rows:
    """Our own copy of the usable rows that have an outcome, in the caller's order."""

    positive: Mask
    scores: Floats
    weights: Floats | None
    amounts: Floats | None
    classes: Classes
    given: int
    """How many rows the caller passed."""
    kept: Ints | None = None
    """Their positions that are here, if not all."""
    dropped: int = 0
    index: Any = None
    named_in: tuple[Any, Any] | None = None
    """The caller's `data` and the scores' name in it, by which segments can be named later."""
    read_as: Scoring = Scoring()  # noqa: RUF009
    data: Any = None
    """The caller's `data`, whether or not the scores came from it."""
    witness: tuple[Any, int] | None = None
    """A column of `data` and its fingerprint, which tell of a change if the scores cannot."""
    unlabelled: "Rows | None" = None
    """The rows with a score and no outcome, if they are kept. None of them is `positive`."""
    clusters: Ints | None = None
    """A number for each row's group, if `groups=` was given."""
    stands_for: Floats | None = None
    """How many times its own weight each has in outcome figures. See `standing_in.py`."""
    unknown: Mask | None = None
    """Of rows with no outcome, those in a stretch of scores that has none."""
    picked_by: Floats | None = None
    """Where outcomes are missing unevenly, the score that best tells which rows have one."""
    are_counts: bool = False
    """Whether these are the lines of a frequency table, whose weights are numbers of rows."""

    held: SortedRows | None = field(default=None, init=False, repr=False)
    """The sort that `detached` made. A changed copy starts without it."""

    in_engine = False

    @property
    def rows(self) -> "Rows":
        return self

    def __deepcopy__(self, memo: Any) -> "Rows":
        return self

    def take(self, positions: Ints, unlabelled_positions: Ints | None = None) -> "Rows":
        waiting = np.empty(0, np.intp) if unlabelled_positions is None else unlabelled_positions
        return replace(
            self,
            unlabelled=self.unlabelled and self.unlabelled.take(waiting),
            positive=self.positive[positions],
            scores=self.scores[positions],
            weights=None if self.weights is None else self.weights[positions],
            amounts=None if self.amounts is None else self.amounts[positions],
            clusters=None if self.clusters is None else self.clusters[positions],
            stands_for=None if self.stands_for is None else self.stands_for[positions],
            picked_by=None if self.picked_by is None else self.picked_by[positions],
            unknown=None if self.unknown is None else self.unknown[positions],
            kept=positions if self.kept is None else self.kept[positions],
        )

    @property
    def outcome_weights(self) -> Floats | None:
        """The weights with which these rows stand for those that have no outcome too."""
        if self.stands_for is None or self.weights is None:
            return self.weights if self.stands_for is None else self.stands_for
        return self.weights * self.stands_for

    @property
    def is_uneven(self) -> bool:
        """Whether outcomes are missing more at some scores than at others."""
        return self.picked_by is not None

    def beside_classes(self) -> dict[str, "Rows"]:
        """The rows of each tally of `Counts` after the two classes, in order, as negatives."""
        if (others := self.unlabelled) is None:
            return {}
        found = {"unlabelled": others}
        if self.is_uneven:
            nobody = np.zeros_like(self.positive)
            found["labelled"] = replace(self, positive=nobody, stands_for=None, unlabelled=None)
        if others.unknown is not None:
            found["unknown"] = others.take(np.flatnonzero(others.unknown))
        return found

    def _sorted(self) -> SortedRows:
        return self.held or SortedRows.of(
            self.positive, self.scores, self.outcome_weights, self.amounts, self.clusters
        )

    def counts(self) -> Counts:
        pos, neg = self._sorted().tallies
        others = (rows.counts().neg for rows in self.beside_classes().values())
        return Counts(pos, neg, *others, estimated=self.stands_for is not None)

    def detached(self, sort: bool) -> "Rows":
        """From rows whose scores and weights may still be the caller's, rows that share nothing.

        Where a sort can be undone, it stands in for the copies until one is read.
        """
        own, held = replace(self), self._sorted() if sort and self.stands_for is None else None
        vars(own)["held"] = held
        for name in _RESTORABLE:
            if (column := getattr(self, name)) is None:
                continue
            if held and held.places:
                del vars(own)[name]
            elif self.kept is None:
                vars(own)[name] = column.copy()
        return own

    @cached_property
    def order(self) -> tuple[Ints, Ints]:
        """The positions of the positives and of the negatives, each by ascending score."""
        pos, neg = (self.held and self.held.orders) or (
            sorted_with_order(self.scores, members)[1]
            for members in (self.positive, ~self.positive)
        )
        return pos.astype(np.intp), neg.astype(np.intp)

    def align(self, argument: str, values: Any, index: Any = None) -> Any:
        """The entries, of one more per-row array from the caller, that belong to these rows."""
        check_lengths({"y_true": self.given, argument: len(values)})
        check_indexes({"y_true": self.index, argument: index})
        return values if self.kept is None else values[self.kept]

    def _matches_data(self) -> bool:
        if self.named_in is None:
            if self.witness is None:
                return True
            name, then = self.witness
            return name in names_in(self.data) and fingerprint(self.data[name]) == then
        now = read_new_scores("y_score", self.named_in[1], self.read_as, self.data)
        return len(now) == self.given and np.array_equal(self.align("data", now), self.scores)

    def unchanged_data(self, argument: str) -> Any:
        """The caller's `data`, or None. Refused if its rows have moved since they were read."""
        if self.data is not None and not self._matches_data():
            raise ValueError(
                f"{argument}: data has changed since this evaluation was made, so its rows may no "
                "longer match. Make the evaluation again."
            )
        return self.data

    def split(
        self,
        segments: Column,
        data: Any = None,
        argument: str = "segments",
        most: int = MAX_SEGMENTS,
    ) -> dict[Any, "Rows"]:
        if isinstance(segments, str) and data is None:
            data = self.unchanged_data(argument)
        column = resolve(argument, segments, data)
        codes, values = factorize_segments(argument, column)
        held = self.align(argument, codes, pandas_index(column))
        if self.unlabelled:
            held = np.append(held, codes[self.unlabelled.kept])
        rows = np.bincount(held, minlength=len(values)).tolist()
        places, names = name_segments(argument, values, rows, declared_order(column), most)
        return dict(
            zip(names, self.grouped(places.astype(np.int16)[codes], len(names)), strict=True)
        )

    def members(self, codes: Ints, count: int) -> list[Ints]:
        """For each code, its positions among these rows."""
        own = codes if self.kept is None else codes[self.kept]
        own = own.astype(np.min_scalar_type(count), copy=False)  # narrow codes get a radix sort
        ends = np.cumsum(np.bincount(own, minlength=count))
        return np.split(np.argsort(own, kind="stable"), ends[:-1])

    def grouped(self, codes: Ints, count: int) -> list["Rows"]:
        """The rows with each code from 0 up to `count`, given one for each of the caller's rows."""
        labelled = self.members(codes, count)
        waiting = self.unlabelled.members(codes, count) if self.unlabelled else [None] * count
        return [
            replace(self.take(*both), dropped=0) for both in zip(labelled, waiting, strict=True)
        ]


def _restore_when_read(name: str) -> None:
    """Set apart from the class, whose field would otherwise take it as a default."""
    restored = cached_property(lambda rows: rows.held.unsorted(name))
    restored.__set_name__(Rows, name)
    setattr(Rows, name, restored)


for _name in _RESTORABLE:
    _restore_when_read(_name)
