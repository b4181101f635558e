"""Metrics against the threshold: at every split, or at given thresholds."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from ..counts.counts import Counts, Sums
from ..counts.decimals import shortest_between
from ..counts.sorting import run_edges
from ..metrics.choices import metric_columns
from ..metrics.formulas import Tree
from ..sample import Sample
from ..table import Table
from ..types import Floats

_ROWS_PER_CHUNK = 1 << 14
_USUAL = ("tp", "fp", "fn", "tn", "precision", "recall", "fpr", "f1", "accuracy", "flag_rate")


def _merged_splits(counts: Counts) -> Iterator[tuple[Floats, Sums]]:
    """The split below each distinct score, in chunks. One merge does the work of every search."""
    columns = [tally.scores for tally in counts.tallies.values()]
    fences = np.unique(np.concatenate([s[_ROWS_PER_CHUNK::_ROWS_PER_CHUNK] for s in columns]))
    bounds = np.array([[0, *scores.searchsorted(fences), len(scores)] for scores in columns]).T
    previous = None
    for starts, ends in pairwise(bounds):
        joined = np.concatenate([s[a:b] for s, a, b in zip(columns, starts, ends, strict=True)])
        if not len(joined):
            continue
        order = joined.argsort(kind="stable")
        joined = joined.take(order)
        edges = run_edges(joined)[:-1]
        firsts = slice(-1) if len(edges) == len(joined) else edges
        cuts = joined if len(edges) == len(joined) else joined[edges]

        sums = counts.totals()
        earlier: Any = 0
        seen = np.zeros(len(joined) + 1, np.intp)
        for (side, tally), start, limit in zip(
            counts.tallies.items(), starts, np.cumsum(ends - starts), strict=True
        ):
            # How many entries before each cut come from this tally, or from an earlier one.
            through = edges
            if limit < len(joined):
                np.cumsum(order < limit, out=seen[1:])
                through = seen[firsts].copy()
            index, earlier = through - earlier + start, through
            sums |= {f"{side}_{q}_below": tally.before(index, q) for q in counts.quantities}

        lower = np.append(cuts[0] if previous is None else previous, cuts[:-1])
        thresholds = shortest_between(lower, cuts, counts.precision)
        if previous is None:
            thresholds[:1] = counts.thresholds_for(cuts[0])
        previous = cuts[-1]
        yield thresholds, sums


def _splits(counts: Counts) -> Iterator[tuple[Floats, Sums]]:
    """Every split's threshold and the sums below it, ascending."""
    if not counts.binned:
        yield from _merged_splits(counts)
    for cuts in counts.every_cut() if counts.binned else [np.array([np.inf])]:
        yield counts.thresholds_for(cuts), counts.sums_at(cuts)


def _at_every_split(sample: Sample, formulas: Mapping[str, Tree]) -> Table:
    most = 1 + sum(len(tally.scores) for tally in sample.counts.tallies.values())
    columns, done = np.empty((1 + len(formulas), most)), 0
    for thresholds, sums in _splits(sample.counts):
        scope = sample.scope(sums | {"threshold": thresholds})
        for column, tree in zip(columns, ("threshold", *formulas.values()), strict=True):
            column[done : done + len(thresholds)] = scope[tree]
        done += len(thresholds)
    filled = columns[:, :done] if 2 * done > most else columns[:, :done].copy()
    named = zip(("threshold", *formulas), filled[:, sample.direction.order], strict=True)
    return sample.scoring.with_grades(Table(dict(named)))


def curve(sample: Sample, *metrics: str) -> Table:
    """The threshold and the metrics at every split, from flagging nobody to everyone.

    It leaves out any stretch of scores that has no outcomes.
    """
    return _at_every_split(sample.known, {name: name for name in metrics})


def metric_table(sample: Sample, thresholds: Any = None, metrics: Any = None) -> Table:
    """`threshold`, then each metric. Given thresholds keep their values and their order."""
    usual = (*_USUAL, "profit") if sample.payoffs.given else _USUAL
    formulas = metric_columns(usual if metrics is None else metrics, sample.names)
    if thresholds is None:
        return _at_every_split(sample, formulas)
    if isinstance(thresholds, Iterator | set):
        thresholds = list(thresholds)
    elif isinstance(thresholds, str) or not np.iterable(thresholds):
        thresholds = [sample.scoring.read_threshold("thresholds", thresholds)]
    given = sample.scoring.read_thresholds("thresholds", thresholds)
    if np.isnan(given).any():
        raise ValueError("thresholds has a missing value (NaN). Give numbers.")
    scope = sample.scope_at(given)
    columns = {name: np.full(len(given), scope[tree], float) for name, tree in formulas.items()}
    return sample.scoring.with_grades(Table({"threshold": given} | columns))
