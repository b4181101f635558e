"""Design effects: how many times a figure's variance exceeds that of as many separate rows.

Every statistic works out its variance as if each row were a separate case, and multiplies that by
the effect that `Counts.design` gives. It is 1 unless the rows come in clusters.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..types import Floats, Ints

Z_95 = 1.959963984540054

Share: TypeAlias = Literal["pos", "neg", "all", "below", "above", "agreement", "classes"]
"""The kinds of share that a cut makes. A share and its complement have the same effect.

"pos", "neg" and "all" are those rows' share below the cut, as in recall and the flag rate. "below"
and "above" are the positives' share on one side of it, as in precision. "agreement" is accuracy,
and "classes" is the base rate.
"""
SHARES: tuple[Share, ...] = ("pos", "neg", "all", "below", "above", "agreement", "classes")

KNOTS = np.array([0.02, 0.08, 0.2, 0.35, 0.5, 0.65, 0.8, 0.92, 0.98])
"""The cuts at which shares' effects are measured, by the classes' mean share below the cut."""

Terms: TypeAlias = Callable[[], tuple[Floats, Floats]]
"""Gives a value for each positive and each negative, in their tallies' order, if it is needed."""


class Effect(NamedTuple):
    """A design effect as it was measured. Each field is a number, or they are like arrays."""

    ratio: Any = 1.0
    freedom: Any = np.inf
    """The degrees of freedom of `ratio`: roughly, how many clusters it rests on."""
    most: Any = 1.0
    """The effect if the rows of each cluster were all alike."""

    @property
    def measured(self) -> float:
        """With no allowance for its own error. It is `most` where the rows could not tell."""
        return max(float(np.fmin(self.ratio, self.most)), 1.0)

    def at(self, z: float = Z_95) -> Any:
        """The factor on a variance with which `z` standard errors keep their normal level.

        This is `ratio` times (t / z) ** 2, by Wallace's approximation of Student's t. Five copies
        of each row give 5, and so the very interval of the rows without their copies.
        """
        with np.errstate(all="ignore"):
            exponent = np.divide(max(z * z, 1e-9), np.maximum(self.freedom - 0.5, 0))
            stretch = np.where(exponent > 0, np.expm1(exponent) / exponent, 1)
            stretch = stretch / np.maximum(1 - np.divide(0.5, self.freedom), 0)
            return np.maximum(np.fmin(self.ratio * stretch, self.most), 1.0)


class Design:
    """Rows that are separate cases. `Clusters` is the other design."""

    clustered = False

    @property
    def shares(self) -> Mapping[Share, Effect]:
        """Each kind's effect at every one of `KNOTS`."""
        return dict.fromkeys(SHARES, Effect(np.ones(len(KNOTS))))

    def of_ranking(self, placements: Terms, of_rows: float) -> tuple[float, Effect]:
        """The variance and the effect of a sum of each class's weighted mean, as the AUC is.

        `of_rows` is its variance if the rows are separate cases.
        """
        return of_rows, Effect()

    def of_mean(self, values: Terms) -> Effect:
        """Of the weighted mean of a value over the rows that have an outcome."""
        return Effect()

    def of_bins(self, pos_edges: Ints, neg_edges: Ints) -> Effect:
        """Of the mean of outcome less score, in each bin between indexes into the two tallies."""
        return Effect(np.ones(len(pos_edges) - 1))

    @property
    def of_slope(self) -> Effect:
        """Of how outcome less score rises with the score."""
        return Effect()

    def largest(self, *shares: Share, z: float = Z_95) -> float:
        """The greatest effect on these kinds of share, or on any, wherever the cut lies."""
        return max(float(self.shares[share].at(z).max()) for share in shares or SHARES)
