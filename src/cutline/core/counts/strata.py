"""Strata of neighbouring scores, in each of which about the same share of rows has an outcome."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..types import Floats
from .counts import Tally

_CLEAR = 22.0
"""Twice the log-likelihood ratio. The best split of an even sample passes it 1 time in 2,000."""
_MATERIAL, _MATERIAL_IN_A_TAIL = 1.5, 2.5
"""How many times the share with an outcome on one side of a split must be that on the other.

Recent months whose scores have drifted a little fall short of these.
"""
_TAIL = 0.1
_CHANGE = 10.0
"""In an uneven sample, a ratio from which a split is taken for a real change in the share."""
_MOST_CUTS, _TAIL_CUTS = 1_500, 60
_FEWEST_LABELS = 5


class Shares(NamedTuple):
    """The rows below each of some ascending cuts, which enclose every score."""

    cuts: Floats
    labelled: Floats
    rows: Floats

    @classmethod
    def of(cls, labelled: Tally, unlabelled: Tally) -> "Shares":
        """The cuts lie on both sides of labelled scores, since only there can a change show."""
        count = len(labelled.scores)
        tail = np.geomspace(1, count, _TAIL_CUTS) - 1
        places = np.concatenate([np.linspace(0, count - 1, _MOST_CUTS), tail, count - 1 - tail])
        scores = labelled.scores[np.rint(places).astype(np.intp)]
        ends = np.array([-np.inf, np.inf], scores.dtype)
        cuts = np.unique(np.concatenate([scores, np.nextafter(scores, np.inf), ends]))
        known, other = (
            t.before(t.scores.searchsorted(cuts), "rows") for t in (labelled, unlabelled)
        )
        return cls(cuts, known, known + other)

    def _splits(self, first: int, last: int) -> tuple[Floats, Floats]:
        """For each cut between two: the evidence of unlike shares on its sides, and their ratio."""
        labelled, rows = (sums[first + 1 : last] - sums[first] for sums in self[1:])
        all_labelled, all_rows = (sums[last] - sums[first] for sums in self[1:])
        sides = (labelled, rows), (all_labelled - labelled, all_rows - rows)
        evidence = 2 * (_fit(*sides[0]) + _fit(*sides[1]) - _fit(all_labelled, all_rows))
        with np.errstate(all="ignore"):
            below, above = (some / every for some, every in sides)
            return evidence, np.maximum(below / above, above / below)

    @property
    def are_uneven(self) -> bool:
        evidence, ratio = self._splits(0, len(self.cuts) - 1)
        in_tail = np.abs(self.rows[1:-1] / self.rows[-1] - 0.5) > 0.5 - _TAIL
        is_material = ratio > np.where(in_tail, _MATERIAL_IN_A_TAIL, _MATERIAL)
        return bool(((evidence > _CLEAR) & is_material).any())

    def changes(self, first: int, last: int) -> list[int]:
        """The cuts between two at which the share changes, by binary segmentation."""
        evidence = self._splits(first, last)[0]
        labelled = self.labelled[first + 1 : last]
        evidence[(labelled == self.labelled[first]) | (labelled == self.labelled[last])] = 0
        if not evidence.max(initial=0) > _CHANGE:
            return []
        place = first + 1 + int(evidence.argmax())
        return [*self.changes(first, place), place, *self.changes(place, last)]


def _fit(labelled: Floats, rows: Floats) -> Floats:
    """The binomial log-likelihood of one share for all these rows."""

    def term(count: Floats) -> Floats:
        found: Floats = count * np.log(np.maximum(count, 1))
        return found

    return term(labelled) + term(rows - labelled) - term(rows)


def strata(shares: Shares, unlabelled: Tally) -> Floats:
    """The ascending cuts between strata. Each stratum has rows with an outcome.

    Sharp changes, as at the edge of a sampled band, come first. Between two of them the share may
    still drift, so n labelled rows are parted into strata of about the square root of n.
    """
    last = len(shares.cuts) - 1
    changes = shares.changes(0, last)
    cuts = [shares.cuts[changes]]
    for first, end in pairwise([0, *changes, last]):
        low, high = shares.labelled[[first, end]]
        parts = round((high - low) / max(math.sqrt(high - low), _FEWEST_LABELS))
        found = shares.labelled.searchsorted(np.linspace(low, high, parts + 1)[1:-1])
        after = np.unique(found[shares.labelled[found] < high])
        # The rows between two labelled ones go half to each.
        until = shares.labelled.searchsorted(shares.labelled[after], "right") - 1
        start, stop = (unlabelled.scores.searchsorted(shares.cuts[at]) for at in (after, until))
        middle = unlabelled.scores.take((start + stop) // 2, mode="clip")
        cuts.append(np.where(start < stop, middle, shares.cuts[after]))
    return np.sort(np.concatenate(cuts))


def evidence_of(shares: Shares) -> float:
    """How well the score tells which rows have an outcome: a log-likelihood."""
    places = [0, *shares.changes(0, len(shares.cuts) - 1), -1]
    return float(_fit(np.diff(shares.labelled[places]), np.diff(shares.rows[places])).sum())
