"""Stratified random folds, dealt from sorted counts so that row order plays no part."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..counts.clusters import Clusters
from ..counts.counts import Counts, Tally
from ..counts.sorting import run_edges
from ..types import Floats, Ints, Mask

_MOST_ROWS_SHUFFLED = 20_000_000


class _DistinctRows(NamedTuple):
    """One class's distinct pairs of score and weight, and how many rows have each."""

    scores: Floats
    weights: Floats | None
    rows: Ints

    @classmethod
    def of(cls, tally: Tally, weighted: bool) -> "_DistinctRows":
        scores, weights = tally.values, tally.weights if weighted else None
        rows = np.ones(len(scores)) if tally.rows is None else tally.rows
        if weights is not None:
            weights = weights / rows
            if (scores[1:] == scores[:-1]).any():
                order = np.lexsort([weights, scores])
                weights, rows = weights[order], rows[order]
        starts = (run_edges(scores) if weights is None else run_edges(scores, weights))[:-1]
        totals = np.add.reduceat(rows, starts).astype(np.int64)
        return cls(scores[starts], None if weights is None else weights[starts], totals)

    def deal(self, folds: int, rng: np.random.Generator) -> Iterator[Ints]:
        # Dealing in turn down the sorted rows would leak: each fold would mirror the others.
        left = self.rows
        for to_come in range(folds, 1, -1):
            total = int(left.sum())
            if total <= _MOST_ROWS_SHUFFLED:
                hand = rng.multivariate_hypergeometric(left, total // to_come, method="count")
            else:
                hand = rng.binomial(left, 1 / to_come)
            left = left - hand
            yield hand
        yield left

    def tally(self, hand: Ints) -> Tally:
        used = np.flatnonzero(hand)
        rows = hand[used].astype(np.float64)
        if self.weights is None:
            return Tally(self.scores[used], rows, None, rows, rows)
        each = self.weights[used]
        return Tally(self.scores[used], rows * each, None, rows, rows * each**2)


def _some_rows(tally: Tally, which: Mask) -> Tally:
    weights = None if tally.weights is None else tally.weights[which]
    codes = None if tally.clusters is None else tally.clusters[which]
    return Tally(tally.values[which], weights, clusters=codes)


def _cluster_folds(
    counts: Counts, design: Clusters, fold: Ints, folds: int
) -> Iterator[tuple[Counts, Counts]]:
    pos, neg = (fold[side.codes] for side in design.classes)
    for turn in range(folds):
        others = Counts(_some_rows(counts.pos, pos != turn), _some_rows(counts.neg, neg != turn))
        yield (
            others,
            Counts(_some_rows(counts.pos, pos == turn), _some_rows(counts.neg, neg == turn)),
        )


def stratified_folds(counts: Counts, folds: int, seed: int) -> Iterator[tuple[Counts, Counts]]:
    """For each fold, the other folds' rows and then its own. No cluster is split."""
    rng = np.random.default_rng(seed)
    if isinstance(design := counts.design, Clusters):
        yield from _cluster_folds(counts, design, design.folds(folds, rng), folds)
        return
    pos, neg = (_DistinctRows.of(tally, counts.weighted) for tally in counts.sides.values())
    for pos_hand, neg_hand in zip(pos.deal(folds, rng), neg.deal(folds, rng), strict=True):
        others = Counts(pos.tally(pos.rows - pos_hand), neg.tally(neg.rows - neg_hand))
        yield others, Counts(pos.tally(pos_hand), neg.tally(neg_hand))
