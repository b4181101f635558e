"""Where outcomes are missing unevenly, let labelled rows stand for their neighbours in score.

It is decided when the rows are read, from the scores and from which rows have an outcome. After
that they are weighted rows like any others.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..counts.counts import Counts, Tally
from ..counts.strata import Shares, evidence_of, strata
from ..counts.stretches import unknown_stretches
from ..types import Floats, Mask
from .rows import Rows

_NEGLIGIBLE = 0.01
"""A stretch with fewer rows than this share of the smaller class is left to its neighbours."""
_FAR_OUT = 4
"""In standard errors."""


class _Pattern(NamedTuple):
    """Where along one score the outcomes are missing."""

    stretches: Floats
    shares: Shares | None
    """Of the rows outside the stretches. None unless some of those lack an outcome."""
    others: Tally
    """Those of them that have no outcome."""

    @classmethod
    def of(cls, labelled: Tally, unlabelled: Tally, smaller_class: float) -> "_Pattern":
        stretches = unknown_stretches(labelled, unlabelled, _NEGLIGIBLE * smaller_class)
        if len(stretches):
            outside = ~_inside(stretches, unlabelled.scores)
            rows = None if unlabelled.rows is None else unlabelled.rows[outside]
            unlabelled = Tally(unlabelled.scores[outside], rows=rows)
        shares = Shares.of(labelled, unlabelled) if len(unlabelled.scores) else None
        return cls(stretches, shares, unlabelled)

    @property
    def is_uneven(self) -> bool:
        return bool(len(self.stretches) or (self.shares and self.shares.are_uneven))

    def holds(self, scores: Floats) -> Mask:
        """Which scores lie in a stretch with no outcomes."""
        return _inside(self.stretches, scores)

    @property
    def evidence(self) -> float:
        return evidence_of(self.shares) if self.shares else 0.0


def _inside(stretches: Floats, scores: Floats) -> Mask:
    lowest, highest = stretches.T
    inside: Mask = lowest.searchsorted(scores, "right") > highest.searchsorted(scores)
    return inside


def _by_score(scores: Floats, rows: Floats | None) -> Tally:
    if rows is None:
        return Tally(np.sort(scores))
    order = scores.argsort()
    return Tally(scores[order], rows=rows[order])


def _pattern_of(rows: Rows, others: Rows) -> _Pattern:
    labelled, unlabelled = (
        _by_score(r.scores, r.weights if r.are_counts else None) for r in (rows, others)
    )
    sizes = np.bincount(rows.positive, rows.weights if rows.are_counts else None, 2)
    return _Pattern.of(labelled, unlabelled, float(sizes.min()))


def is_uneven(counts: Counts) -> bool:
    """For counts with no rows behind them, which nothing can be made to stand in for."""
    if counts.unlabelled is None:
        return False
    sides = counts.sides.values()
    rows = [np.ones(len(side.scores)) if side.rows is None else side.rows for side in sides]
    labelled = _by_score(np.concatenate([side.scores for side in sides]), np.concatenate(rows))
    return _Pattern.of(labelled, counts.unlabelled, float(min(map(np.sum, rows)))).is_uneven


def _factors(rows: Rows, others: Rows, pattern: _Pattern) -> Floats | None:
    """What each labelled row's weight is multiplied by, so that its stratum weighs what it does."""
    if pattern.shares is None:
        return None
    cuts, stood_for = strata(pattern.shares, pattern.others), ~pattern.holds(others.scores)
    stratum, of_others = (cuts.searchsorted(own.scores, "right") for own in (rows, others))
    weights = stood_for if others.weights is None else stood_for * others.weights
    missing = np.bincount(of_others, weights, len(cuts) + 1)
    factors: Floats = (1 + missing / np.bincount(stratum, rows.weights))[stratum]
    return factors


def standing_in(models: Sequence[Rows]) -> list[Rows]:
    """Each model's scores for the same rows, which all stand for the rest alike.

    They go by the score that best tells which rows have an outcome.
    """
    found = [
        (rows, others, _pattern_of(rows, others)) for rows in models if (others := rows.unlabelled)
    ]
    if not (uneven := [each for each in found if each[2].is_uneven]):
        return list(models)
    best, rest, pattern = max(uneven, key=lambda each: each[2].evidence)
    factors, unknown = _factors(best, rest, pattern), pattern.holds(rest.scores)
    picked_by = best.scores.copy()  # they may still be the caller's
    return [
        replace(
            rows,
            stands_for=factors,
            picked_by=picked_by,
            unlabelled=replace(others, unknown=unknown, picked_by=rest.scores),
        )
        for rows, others, _ in found
    ]


def _has_its_share(part: Rows, usual: float) -> bool:
    """Whether its labelled rows stand for as many as it has, chance aside."""
    assert part.unlabelled
    assert part.unlabelled.unknown is not None
    assert part.stands_for is not None
    labelled, others = (_sizes(rows) for rows in (part, part.unlabelled))
    rows = labelled.sum() + others[~part.unlabelled.unknown].sum()
    chance = np.sqrt(rows * (usual - 1)) + part.stands_for.max(initial=1) - 1
    return bool(abs(labelled @ part.stands_for - rows) <= _FAR_OUT * chance + 0.5)


def _sizes(rows: Rows) -> Floats:
    return (
        rows.weights if rows.are_counts and rows.weights is not None else np.ones(len(rows.scores))
    )


def _by_itself(part: Rows) -> Rows:
    others = part.unlabelled
    assert others
    assert others.unknown is not None
    assert others.picked_by is not None
    assert part.picked_by is not None
    if others.unknown.all():
        return replace(part, stands_for=None)
    rows = replace(part, scores=part.picked_by)
    rest = replace(others, scores=others.picked_by).take(np.flatnonzero(~others.unknown))
    pattern, unknown = _pattern_of(rows, rest), others.unknown.copy()
    unknown[~others.unknown] = pattern.holds(rest.scores)
    unlabelled = replace(others, unknown=unknown)
    return replace(part, stands_for=_factors(rows, rest, pattern), unlabelled=unlabelled)


def standing_apart(parts: Sequence[Rows]) -> Sequence[Rows]:
    """Parts of some rows, such as their segments or months.

    As a rule they keep their weights, and so add up to the whole. But if last month has no outcomes
    and all others have theirs, each part's labelled rows stand for that part alone.
    """
    factors = [(_sizes(part), part.stands_for) for part in parts if part.stands_for is not None]
    if len(factors) < len(parts) or not (
        weight := sum(float(sizes @ own) for sizes, own in factors)
    ):
        return parts
    usual = max(sum(float(sizes @ own**2) for sizes, own in factors) / weight, 1)
    return (
        parts if all(_has_its_share(part, usual) for part in parts) else [*map(_by_itself, parts)]
    )
