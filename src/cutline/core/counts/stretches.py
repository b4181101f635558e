"""Stretches of scores with no outcome at all, such as a lender's declined applicants."""

import math

import numpy as np

from ..types import Floats, Ints
from .counts import Tally
from .sorting import count_below, run_edges

_NEIGHBOURS = 30
"""How many labelled rows on each side show how far apart labels usually are there."""
_TIMES_LONGER = 6
"""Than any gap among those. Labels that merely thin out towards a tail leave no stretch."""
_BY_CHANCE = 1e-6
"""Of a run this long at one end of the scores. The gaps inside share the same chance again."""
_SHORTEST = 5


def _log_chance(run: float, labelled: float, unlabelled: float) -> float:
    """Of `run` more rows with no outcome in a row, after these. It is beta-binomial."""

    def log_beta(first: float) -> float:
        return math.lgamma(first) - math.lgamma(first + labelled + 1)

    return log_beta(unlabelled + 1 + run) - log_beta(unlabelled + 1)


def unknown_stretches(labelled: Tally, unlabelled: Tally, least: float) -> Floats:
    """The lowest and highest score of each stretch, in ascending rows of two.

    A stretch is a run of at least `least` rows with no outcome that is far longer than the gaps
    between the labels on either side of it.
    """
    if not len(labelled.scores):
        return unlabelled.scores[None, [0, -1]]
    if unlabelled.rows is None and least > 2 * _SHORTEST:
        # A quick way out for large samples: any long run holds two of these with no label between.
        probes = labelled.scores.searchsorted(unlabelled.scores[:: int(least) // 2])
        if np.diff(probes).all():
            return np.empty((0, 2))
    edges = run_edges(labelled.scores)
    scores, known = labelled.scores[edges[:-1]], labelled.before(edges, "rows")
    # Gap i lies between the distinct labelled scores i - 1 and i.
    ends = np.append(count_below(unlabelled.scores, scores), len(unlabelled.scores))
    starts = np.append(0, ends[:-1])
    tied = np.flatnonzero(unlabelled.scores.take(ends[:-1], mode="clip") == scores)
    starts[tied + 1] = unlabelled.scores.searchsorted(scores[tied], "right")
    before, through = (unlabelled.before(index, "rows") for index in (starts, ends))
    runs = through - before

    def is_stretch(gap: int) -> bool:
        first = max(int(known.searchsorted(known[gap] - _NEIGHBOURS, "right")) - 1, 0)
        last = min(int(known.searchsorted(known[gap] + _NEIGHBOURS)), len(scores))
        sides = [
            (known[gap] - known[first], before[gap] - before[first], runs[first:gap]),
            (known[last] - known[gap], through[last] - through[gap], runs[gap + 1 : last + 1]),
        ]
        chance = _BY_CHANCE / (len(runs) if 0 < gap < len(scores) else 1)
        return all(
            runs[gap] > _TIMES_LONGER * gaps.max()
            and _log_chance(runs[gap], rows, others) < math.log(chance)
            for rows, others, gaps in sides
            if rows
        )

    found = [gap for gap in _longest(runs, max(least, _SHORTEST)).tolist() if is_stretch(gap)]
    return np.column_stack([unlabelled.scores[starts[found]], unlabelled.scores[ends[found] - 1]])


def _longest(runs: Floats, least: float) -> Ints:
    """The runs worth a test: those that dwarf the two beside them."""
    long = np.flatnonzero(runs >= least)
    padded = np.pad(runs, 1)
    return long[runs[long] > _TIMES_LONGER * np.maximum(padded[long], padded[long + 2])]
