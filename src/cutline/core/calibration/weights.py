"""How many separate, unweighted rows a group is worth."""

import math

import numpy as np

from ..counts.counts import Counts
from ..counts.groups import Groups
from ..types import Floats

IF_COUNTS = "If the weights are counts of rows, pass them to Evaluation.from_counts instead"

_BORROWED_ROWS = 20
"""How many rows of its own a class needs in a group to outweigh what the other class suggests."""
_DOUBT = 3
"""In standard errors: how far the classes' weights must differ before that is believed."""
_COUNTED_WEIGHT = 10
"""The least mean weight at which weights are taken for counts that were passed by mistake."""
_FEW_ROWS = 100


def look_like_counts(counts: Counts) -> bool:
    """Whether the weights are likely a frequency table's: large whole numbers, on few rows.

    A longer table is known by its scores, which have one row in each class.
    """
    if not counts.weighted or counts.estimated:
        return False
    sides = counts.sides.values()
    rows = sum(tally.total("rows") for tally in sides)
    if sum(tally.total() for tally in sides) < _COUNTED_WEIGHT * rows:
        return False
    if any(tally.weights is None or (tally.weights % 1).any() for tally in sides):
        return False
    if rows <= _FEW_ROWS:
        return True
    once_each = sum(len(np.unique(tally.scores)) for tally in sides) == rows
    paired = np.isin(counts.pos.scores, counts.neg.scores)
    return bool(once_each and 2 * paired.sum() > len(paired))


def tested_together(counts: Counts, groups: Groups) -> Groups:
    """For a test that adds groups up. A cluster that lies in several of them moves them all.

    So none is taken to have a smaller design effect than the overall level has, or the slope.
    """
    if not counts.design.clustered:
        return groups
    level, slope = (
        Groups.cut_at(counts, []).with_effects(counts).effect,
        counts.design.of_slope.at(),
    )
    return groups._replace(effect=np.maximum(groups.effect, max(float(level[0]), slope)))


def effective_rows(counts: Counts, groups: Groups, rate: Floats) -> Floats:
    """The n for which rate * (1 - rate) / n is the linearised variance of each observed rate."""
    if not counts.weighted:
        return groups.total / groups.effect
    pos, neg = (_blend(groups, side, _likely(counts, groups, side)) for side in (0, 1))
    return groups.total / (pos * (1 - rate) + neg * rate) / groups.effect


def cautious_weights(counts: Counts, groups: Groups) -> Floats:
    """What one positive and one negative stand for in each group, for use in tests.

    One heavy row never counts as several, and a few light ones do not make their class light.
    """
    if not counts.weighted:
        return np.ones_like(groups.weight) * groups.effect
    own, ratio = _typical(groups), class_ratio(groups)
    blends = [_blend(groups, 0, own[1] * ratio), _blend(groups, 1, own[0] / ratio)]
    return np.maximum(blends, [_filled_in(groups.predicted, side) for side in own]) * groups.effect


def _filled_in(predicted: Floats, typical: Floats) -> Floats:
    """A group without rows of the class takes its neighbours' weights."""
    known = np.flatnonzero(typical)
    if not len(known):
        return typical
    known = known[np.argsort(predicted[known])]
    return np.where(typical > 0, typical, np.interp(predicted, predicted[known], typical[known]))


def _typical(groups: Groups) -> Floats:
    """Each class's sum of w**2 over its sum of w, in each group."""
    return groups.squares / np.where(groups.weight, groups.weight, 1)


def _blend(groups: Groups, side: int, borrowed: Floats) -> Floats:
    """A few rows say little about the weights that their class might have had."""
    own = _typical(groups)[side]
    trust = np.minimum(groups.rows[1 - side], _BORROWED_ROWS)
    blend: Floats = own + (borrowed - own) * trust / (trust + groups.rows[side])
    return blend


def _likely(counts: Counts, groups: Groups, side: int) -> Floats:
    """The other class's typical weights, scaled by how the classes compare overall."""
    other: Floats = _typical(groups)[1 - side]
    tally = (counts.pos, counts.neg)[side]
    squares, weights = tally.per_entry("squares"), tally.per_entry("weight")
    if squares is None or weights is None or not len(weights):
        return other
    if expected := float(groups.weight[side] @ other):
        other = other * (groups.squares[side][other > 0].sum() / expected)
    seen = squares / weights
    return np.clip(other, seen.min(), seen.max())


def class_ratio(groups: Groups) -> float:
    """Positives' mean weight over that of negatives in the same groups: 1, unless shown not."""
    both = groups.take((groups.rows > 0).all(axis=0))
    if not len(both.total):
        return 1.0
    pairs, (pos, neg) = both.rows.min(axis=0), both.weight / both.rows
    gap = math.log(float(pairs @ (pos / neg) / pairs.sum()))
    weight, rows, squares = (sums.sum(axis=1) for sums in groups[:3])
    unevenness = max(float((squares * rows / weight**2).max()) - 1, 0)
    doubt = _DOUBT * math.sqrt(unevenness * float((1 / both.rows.sum(axis=1)).sum()))
    return math.exp(math.copysign(max(abs(gap) - doubt, 0), gap))
