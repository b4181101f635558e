"""Which splits can matter to profit, told from a few of them.

Profit is linear in sums that only grow with the cut, so its values at two cuts bound all between.
"""

from collections.abc import Iterator

import numpy as np

from ..counts.sorting import chunks
from ..sample import Sample
from ..types import Floats
from .goals import Goal, tolerance

_STRIDE = 256
_WORTH_BOUNDING = 16 * _STRIDE


def can_bound(sample: Sample, goal: Goal) -> bool:
    tallies = sample.counts.tallies.values()
    return (
        goal.objective == "profit"
        and not (goal.limits or goal.review or goal.step)
        and sample.has_one_cut
        and not sample.shape.has_unknown
        and sum(len(tally.scores) for tally in tallies) > _WORTH_BOUNDING
        and all(t.amounts is None or t.amounts.min(initial=0) >= 0 for t in tallies)
    )


def _bounds(sample: Sample, goal: Goal, coarse: Floats) -> tuple[Floats, Floats, Floats]:
    """The worth at each cut, and the least and the most that it can be before the next."""
    sums = sample.counts.sums_at(coarse)
    worth = goal.worth(sample.scope(sums))
    moves = [
        goal.worth(sample.scope(sums | {name: np.append(below[1:], below[-1])})) - worth
        for name, below in sums.items()
        if name.endswith("_below")
    ]
    return worth, worth + np.minimum(moves, 0).sum(axis=0), worth + np.maximum(moves, 0).sum(axis=0)


def telling_cuts(sample: Sample, goal: Goal, share: float = 0.0) -> Iterator[Floats]:
    """Ascending cuts, in chunks: a spread, and all near the best or near `share` short of it."""
    columns = [tally.scores for tally in sample.counts.tallies.values()]
    nobody: Floats = np.array([np.inf], sample.counts.precision)
    coarse = np.unique(np.concatenate([*(scores[::_STRIDE] for scores in columns), nobody]))
    worth, least, most = _bounds(sample, goal, coarse)
    slack = 4 * tolerance(sample, np.append(least, most))
    tops = np.array([worth.max(), most.max()])
    floors = tops - share * np.abs(tops)
    telling = (most >= floors[0] - slack) & (least <= floors[1] + slack)
    telling |= most >= tops[0] - slack
    between = (s[np.repeat(telling[:-1], np.diff(s.searchsorted(coarse)))] for s in columns)
    cuts = np.unique(np.concatenate([coarse, *between]))
    return (cuts[chunk] for chunk in chunks(len(cuts)))
