"""The splits that a search chooses among, with their sums."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..counts.counts import Quantity, Sums
from ..counts.steps import every_multiple, roundest
from ..metrics.formulas import Scope
from ..metrics.point import OperatingPoint
from ..sample import Sample
from ..types import Floats
from .goals import Goal


@dataclass(frozen=True, eq=False)
class Splits:
    """Cuts that flag ever more. A sum is one number, or has the cuts as its last axis."""

    sample: Sample
    cuts: Floats
    sums: Sums

    @classmethod
    def at(
        cls, sample: Sample, ascending: Floats, quantities: Iterable[Quantity] | None = None
    ) -> "Splits":
        return cls(sample, ascending, sample.sums_at(ascending, quantities=quantities)).take(
            sample.direction.order
        )

    def take(self, which: Any) -> "Splits":
        sums = {
            name: value[..., which] if np.ndim(value) and len(value.T) == len(self.cuts) else value
            for name, value in self.sums.items()
        }
        return replace(self, cuts=self.cuts[which], sums=sums)

    def with_band(self, inner: Sums) -> Scope:
        """The figures at each cut, given the sums at its review threshold."""
        below = (name for name in inner if name.endswith("_below"))
        # Where segments keep cutoffs of their own, a cut has other sums as a review threshold.
        review = {f"{name}_review": inner.get(f"{name}_review", inner[name]) for name in below}
        return self.sample.scope(self.sums | review, reviewing=True)

    def pairs(self, first: Any, second: Any) -> Scope:
        """The figures with the threshold at the `first` places, and review up to the `second`."""
        return self.take(first).with_band(self.take(second).sums)

    def scope(self) -> Scope:
        """The figures at each cut."""
        return self.sample.scope(self.sums)


def spelt(sample: Sample, goal: Goal, cuts: Any) -> Floats:
    """The thresholds that would be returned for these cuts: short decimals, or round multiples."""
    counts = sample.counts
    return counts.thresholds_for(cuts) if goal.step is None else roundest(counts, cuts, goal.step)


def every_candidate(sample: Sample, goal: Goal) -> Iterator[Floats]:
    """Ascending cuts, in chunks: one for each split that may be chosen."""
    counts = sample.counts
    for cuts in counts.every_cut() if goal.step is None else every_multiple(counts, goal.step):
        if len(cuts):
            yield spelt(sample, goal, cuts) if goal.reads_threshold else cuts


def point_at(
    sample: Sample, goal: Goal, cut: float, review_cut: float | None = None
) -> OperatingPoint:
    """The point that splits the rows as the cuts do, at thresholds that can be retyped."""
    cuts = [cut] if review_cut is None else [cut, review_cut]
    return sample.at(*spelt(sample, goal, cuts).tolist())
