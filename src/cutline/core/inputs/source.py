"""Where a sample's counts come from: rows in memory, an engine, or a frequency table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from ..checks import MAX_SEGMENTS
from ..counts.counts import Counts, Tally
from ..types import Column, Floats, Mask
from .labels import Classes
from .rows import Rows
from .scoring import Scoring


class Source(Protocol):
    @property
    def classes(self) -> Classes: ...

    @property
    def read_as(self) -> Scoring:
        """How the scores were read from what the caller gave."""

    @property
    def dropped(self) -> int:
        """How many rows were left out for a missing value."""

    @property
    def rows(self) -> Rows | None:
        """The single rows, if they are in memory."""

    @property
    def in_engine(self) -> bool:
        """Whether the rows stay in a database or lazy frame."""

    def counts(self) -> Counts: ...

    def split(
        self,
        segments: Column,
        data: Any = None,
        argument: str = "segments",
        most: int = MAX_SEGMENTS,
    ) -> Mapping[Any, "Source"]: ...


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Counts with no rows behind them."""

    tallied: Counts
    classes: Classes = Classes()  # noqa: RUF009
    read_as: Scoring = Scoring()  # noqa: RUF009
    lines: Rows | None = None
    """The table that they were added up from, by whose other columns they can be split."""
    dropped = 0
    rows = None
    in_engine = False

    @classmethod
    def of(cls, lines: Rows) -> "Frequencies":
        """From entries whose weights are numbers of rows."""

        def tally(entries: Rows, members: Mask) -> Tally:
            counts: Any = entries.weights
            distinct, place = np.unique(entries.scores[members], return_inverse=True)
            totals = np.bincount(place, counts[members]).astype(np.float64)
            if (factors := entries.stands_for) is None:
                return Tally(distinct, weights=totals, rows=totals, squares=totals)
            weights, squares = (np.bincount(place, (counts * factors**n)[members]) for n in (1, 2))
            return Tally(distinct, weights * 1.0, rows=totals, squares=squares * 1.0)

        tallied = Counts(
            tally(lines, lines.positive),
            tally(lines, ~lines.positive),
            *(tally(own, ~own.positive) for own in lines.beside_classes().values()),
            estimated=lines.stands_for is not None,
        )
        return cls(tallied, lines.classes, lines.read_as, lines)

    def counts(self) -> Counts:
        return self.tallied

    def split(
        self,
        segments: Column,
        data: Any = None,
        argument: str = "segments",
        most: int = MAX_SEGMENTS,
    ) -> Mapping[Any, Source]:
        if self.lines:
            parts = self.lines.split(segments, data, argument, most)
            return {name: self.of(part) for name, part in parts.items()}
        hint = ' Use strategy="grades".' if argument == "grades" else ""
        raise ValueError(f"{argument} needs rows, and this was made from counts.{hint}")


def regraded(source: Source, places: Floats, grades: tuple[str, ...]) -> Source:
    """The same rows with each grade's position replaced by its entry in `places`, which ascend."""

    def moved(part: Any, **more: Any) -> Any:
        return part and replace(part, scores=places[part.scores.astype(np.intp)], **more)

    read_as = replace(source.read_as, grades=grades)
    if rows := source.rows:
        changed: Rows = moved(rows, read_as=read_as, unlabelled=moved(rows.unlabelled))
        return changed
    counts = source.counts()
    tallies = {name: moved(tally) for name, tally in counts.tallies.items()}
    return Frequencies(Counts(**tallies, estimated=counts.estimated), source.classes, read_as)
