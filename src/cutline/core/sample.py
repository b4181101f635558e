"""`Sample`: one model's counts, and the settings under which they are read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from .checks import MAX_SEGMENTS, check_share
from .counts.counts import Counts, Quantity, Sums
from .counts.design import Design
from .counts.ranks import Ranks
from .direction import Direction
from .inputs.grades import check_same_grades, regrading
from .inputs.labels import REST
from .inputs.rows import Rows
from .inputs.scoring import Scoring
from .inputs.source import Frequencies, Source, regraded
from .inputs.standing_in import standing_apart
from .metrics.catalog import definitions, public_names
from .metrics.cells import SCALES, Shape
from .metrics.formulas import Scope, Tree
from .metrics.payoffs import NO_PAYOFFS, Payoff, Payoffs
from .metrics.point import OperatingPoint
from .types import Column

K = TypeVar("K")
_UNSCALED = {"pos_scale": 1.0, "neg_scale": 1.0}


def _lines_of(source: Source) -> Rows | None:
    return source.lines if isinstance(source, Frequencies) else source.rows


@dataclass(frozen=True, eq=False)
class Sample:
    """What every algorithm takes. Each `with_` method shares the sorted scores."""

    source: Source
    ranks: Ranks
    scoring: Scoring = field(default_factory=Scoring)
    payoffs: Payoffs = NO_PAYOFFS
    target_rate: float | None = None
    """The base rate that the rows are reweighted to."""
    scales: Mapping[str, float] | None = None
    """Each class's factor. A segment has its whole sample's, and no `target_rate`."""

    has_one_cut: ClassVar[bool] = True
    """Whether a threshold applies to all of its rows, which searches' shortcuts rely on."""

    @classmethod
    def of(cls, source: Source, direction: Direction, scoring: Scoring | None = None) -> "Sample":
        return cls(source, Ranks(source.counts(), direction), scoring or Scoring())

    @property
    def counts(self) -> Counts:
        return self.ranks.counts

    @property
    def design(self) -> Design:
        return self.counts.design

    @property
    def direction(self) -> Direction:
        return self.ranks.direction

    @property
    def rows(self) -> int:
        """How many rows have an outcome."""
        return round(self.counts.pos.total("rows") + self.counts.neg.total("rows"))

    @property
    def unlabelled(self) -> int:
        """How many more have a score and no outcome."""
        tally = self.counts.unlabelled
        return 0 if tally is None else round(tally.total("rows"))

    @cached_property
    def cases(self) -> int:
        """How many groups have a row with an outcome. Without `groups=`, each row is one."""
        return self.counts.cases("pos", "neg")

    @property
    def unknown(self) -> int:
        """How many of those lie in a stretch of scores with no outcomes."""
        tally = self.counts.unknown
        return 0 if tally is None else round(tally.total("rows"))

    @cached_property
    def known(self) -> "Sample":
        """The rows that AUC and the curves are of: all but the unknown ones."""
        if not (self.unknown and self.rows):
            return self
        lines = _lines_of(self.source)
        if not (lines and lines.unlabelled and lines.unlabelled.unknown is not None):
            return replace(self, ranks=Ranks(self.counts.labelled, self.direction))
        others = lines.unlabelled.take(np.flatnonzero(~lines.unlabelled.unknown))
        lines = replace(lines, unlabelled=others)
        source = lines if self.source.rows else Frequencies.of(lines)
        return replace(self, source=source, ranks=Ranks(source.counts(), self.direction))

    @property
    def base_rate(self) -> float:
        return self.target_rate or float(self.scope_at(np.inf)["base_rate"])

    @property
    def average_precision(self) -> float:
        return self.ranks.average_precision(lambda sums: self.known.scope(sums)["precision"])

    @property
    def error_bound(self) -> float:
        """The most that AUC, KS or average precision can be off by."""
        odds = self._settings["pos_scale"] / self._settings["neg_scale"]
        precision = self.counts.precision_bound(self.direction.upward, odds)
        return max(*self.counts.error_bounds(), precision)

    @property
    def names(self) -> list[str]:
        """What a point offers, and a formula may use."""
        return public_names(self.counts.has_amounts)

    # Formulas

    @cached_property
    def shape(self) -> Shape:
        return Shape(
            self.direction,
            reweighted=self.scales is not None,
            has_amounts=self.counts.has_amounts,
            has_unlabelled=self.counts.unlabelled is not None,
            clustered=self.counts.has_clusters,
            is_uneven="labelled" in self.counts.tallies,
            estimated=self.counts.estimated and self.counts.unlabelled is not None,
            has_unknown=self.unknown > 0,
        )

    @cached_property
    def _settings(self) -> dict[str, float]:
        return {**(self.scales or _UNSCALED), **self.payoffs.values()}

    def scope(
        self, sums: Sums, more: Mapping[str, Tree] | None = None, reviewing: bool = False
    ) -> Scope:
        """Every metric, and `more` formulas, on sums of this sample's rows."""
        shape = self.shape._replace(reviewing=True) if reviewing else self.shape
        if (
            "unknown_weight_below" in sums
            and not shape.has_unknown
            and np.any(sums["unknown_weight"])
        ):
            shape = shape._replace(has_unknown=True)  # a segment's, under cutoffs by segment
        named = definitions(shape)
        return Scope({**named, **more} if more else named, sums | self._settings)

    def sums_at(
        self, thresholds: Any, review: Any = None, quantities: Iterable[Quantity] | None = None
    ) -> Sums:
        """The totals, and the sums below each threshold and each review threshold."""
        sums = self.counts.sums_at(thresholds, quantities) | {"threshold": thresholds}
        if review is not None:
            inner = self.counts.sums_at(review, quantities)
            sums |= {f"{name}_review": inner[name] for name in inner if name.endswith("_below")}
        return sums

    def scope_at(self, thresholds: Any, review: Any = None) -> Scope:
        return self.scope(self.sums_at(thresholds, review), reviewing=review is not None)

    def at(self, threshold: float, review: float | None = None) -> OperatingPoint:
        if review is not None:
            self.direction.check_band(threshold, review)
        return self.point(self.sums_at(float(threshold), review), review)

    def point(
        self, sums: Sums, review: float | None = None, own: Mapping[str, Tree] | None = None
    ) -> OperatingPoint:
        """The matrix that these sums make. `own` are the user's metrics."""
        scope = self.scope(sums, reviewing=review is not None)
        threshold = float(sums["threshold"])
        return OperatingPoint(threshold, scope, self.names, own, review, self.target_rate)

    # The same rows, seen another way

    def with_base_rate(self, base_rate: float | None) -> "Sample":
        if base_rate is None:
            return replace(self, target_rate=None, scales=None)
        if not self.ranks.defined:
            raise ValueError("Only rows of both classes can be reweighted to a base rate.")
        rate = check_share("base_rate", base_rate)
        scope = Scope(SCALES, self.counts.totals() | {"target_rate": rate})
        return replace(self, target_rate=rate, scales={name: float(scope[name]) for name in SCALES})

    def with_payoffs(self, per_row: Payoff | None, per_amount: Payoff | None) -> "Sample":
        payoffs = Payoffs.read(per_row, per_amount)
        if payoffs.per_amount and not self.counts.has_amounts:
            raise ValueError("payoff_per_amount needs amount=, the money at stake in each row.")
        return replace(self, payoffs=payoffs)

    def with_direction(self, direction: Direction) -> "Sample":
        if direction == self.direction:
            return self
        return replace(self, ranks=Ranks(self.counts, direction))

    def part(self, source: Source) -> "Sample":
        """Some of these rows, which keep the whole sample's reweighting."""
        ranks = Ranks(source.counts(), self.direction)
        return replace(self, source=source, ranks=ranks, target_rate=None)

    def parts(self, sources: Mapping[K, Source]) -> dict[K, "Sample"]:
        """Parts that share no row, and between them hold all."""
        each = list(sources.values())
        lines = [own for source in each if (own := _lines_of(source))]
        if self.counts.estimated and len(lines) == len(each):
            each = [
                own if self.source.rows else Frequencies.of(own) for own in standing_apart(lines)
            ]
        return dict(zip(sources, map(self.part, each), strict=True))

    def by(
        self,
        segments: Column,
        data: Any = None,
        argument: str = "segments",
        most: int = MAX_SEGMENTS,
    ) -> dict[Any, "Sample"]:
        return self.parts(self.source.split(segments, data, argument, most))

    def alike(self, other: "Sample", argument: str) -> "Sample":
        """Other rows on this sample's scale: their grades are matched to these by name."""
        mine, theirs = self.scoring.grades, other.scoring.grades
        if mine and theirs and mine != theirs and not other.source.in_engine:
            held = np.concatenate(list(other.counts.every_cut()))[:-1].astype(np.intp)
            source = regraded(other.source, regrading(argument, theirs, held, mine), mine)
            ranks = Ranks(source.counts(), other.direction)
            scoring = replace(other.scoring, grades=mine)
            other = replace(other, source=source, ranks=ranks, scoring=scoring)
        self.check_alike(other, argument)
        return other

    def check_alike(self, other: "Sample", argument: str) -> None:
        """Refuse other rows whose direction, positive label or grades differ."""
        check_same_grades(argument, other.scoring.grades, self.scoring.grades)
        if other.direction != self.direction:
            raise ValueError(
                f"{argument} has higher_is={other.direction.higher_is!r} but the first sample has "
                f"{self.direction.higher_is!r}. Give both the same direction."
            )
        mine, theirs = self.source.classes, other.source.classes
        other_class = mine.negative == theirs.negative == REST and mine.positive != theirs.positive
        if other_class or (mine.positive, mine.negative) == (theirs.negative, theirs.positive):
            raise ValueError(
                f"{argument} takes the other label as positive. Give both one pos_label."
            )


class Face:
    """A public class over a Sample, which only `sample_of` and `face_of` reach."""

    _sample: Sample

    @property
    def rows(self) -> int:
        """How many rows count: those with no missing value and a weight above zero."""
        return self._sample.rows

    @property
    def estimated(self) -> bool:
        """Whether outcome figures stand for rows with no outcome too.

        They do where the share of rows with an outcome varies with the score.
        """
        return self._sample.counts.estimated

    @property
    def dropped(self) -> int:
        """How many rows `missing="drop"` left out."""
        return self._sample.source.dropped


F = TypeVar("F", bound=Face)


def sample_of(face: Face) -> Sample:
    return face._sample  # noqa: SLF001


def face_of(kind: type[F], sample: Sample) -> F:
    face = kind.__new__(kind)
    face._sample = sample  # noqa: SLF001
    return face
