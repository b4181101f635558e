"""Sums over runs of neighbouring scores: ties, bins, and the blocks of an isotonic fit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..types import Floats, Ints
from .counts import Counts, Quantity, Sums, Tally
from .sorting import chunks, run_edges

_SUMMED: tuple[Quantity, ...] = ("weight", "rows", "squares", "score")
_Z_OF_A_TEST = 2.5
"""Groups are tested several at a time, so each test lies further out than an interval's end."""


class Entries(NamedTuple):
    """One class's distinct values, ascending, so that sums cannot depend on the order of ties."""

    values: Floats
    weights: Floats

    @classmethod
    def of(cls, tally: Tally, quantity: Quantity = "weight") -> "Entries":
        values = tally.values
        if (values[1:] == values[:-1]).any():
            edges = run_edges(values)
            return cls(values[edges[:-1]], np.diff(tally.before(edges, quantity)))
        weights = tally.per_entry(quantity)
        return cls(values, np.broadcast_to(1.0, len(values)) if weights is None else weights)


class Groups(NamedTuple):
    """Figures per group. `weight`, `rows` and `squares` are pairs: positives, then negatives."""

    weight: Floats
    rows: Floats
    squares: Floats
    lowest: Floats
    highest: Floats
    predicted: Floats
    """The weighted mean score."""
    effect: Floats
    """The design effect on the gap between observed and predicted. 1 until `with_effects`."""

    @classmethod
    def _of_sums(cls, sums: Sums, lowest: Floats, highest: Floats) -> "Groups":
        weight, rows, squares, score = (
            np.diff([sums[f"{side}_{quantity}_below"] for side in ("pos", "neg")])
            for quantity in _SUMMED
        )
        total = weight.sum(axis=0)
        # Clipping undoes rounding, so that a group of equal scores has exactly that mean.
        mean = np.clip(score.sum(axis=0) / np.where(total, total, 1), lowest, highest)
        return cls(weight, rows, squares, lowest, highest, mean, np.ones(len(mean)))

    @classmethod
    def between(cls, counts: Counts, pos_edges: Ints, neg_edges: Ints) -> "Groups":
        """The groups between ascending indexes into the two tallies. An empty one has no rows."""
        lowest, highest = (np.full(len(pos_edges) - 1, end) for end in (np.inf, -np.inf))
        for tally, edges in ((counts.pos, pos_edges), (counts.neg, neg_edges)):
            if len(values := tally.values):
                used = np.diff(edges) > 0
                np.minimum(lowest, values.take(edges[:-1], mode="clip"), out=lowest, where=used)
                np.maximum(highest, values.take(edges[1:] - 1), out=highest, where=used)
        return cls._of_sums(counts.sums_before(pos_edges, neg_edges, _SUMMED), lowest, highest)

    @classmethod
    def within(cls, counts: Counts, bounds: Floats) -> "Groups":
        """The groups between ascending thresholds, exact even inside one of an engine's bins."""
        limits = np.clip(counts.rounded(bounds).astype(np.float64), *counts.labelled.span)
        return cls._of_sums(counts.sums_at(bounds, _SUMMED), limits[:-1], limits[1:])

    @classmethod
    def cut_at(cls, counts: Counts, cuts: Any) -> "Groups":
        """The groups below, between and above ascending `cuts`."""
        pos, neg = (
            np.concatenate([[0], t.scores.searchsorted(counts.rounded(cuts)), [len(t.scores)]])
            for t in counts.sides.values()
        )
        return cls.between(counts, pos, neg)

    @classmethod
    def joined(cls, parts: Sequence["Groups"]) -> "Groups":
        return cls(*(np.concatenate(columns, axis=-1) for columns in zip(*parts, strict=True)))

    def with_effects(self, counts: Counts) -> "Groups":
        """For groups that hold all the rows of `counts`, in order of score."""
        if not counts.design.clustered:
            return self
        edges = (np.append(0, rows.cumsum()).round().astype(np.intp) for rows in self.rows)
        found = counts.design.of_bins(*edges)
        return self._replace(effect=found.at(_Z_OF_A_TEST))

    def take(self, which: Any) -> "Groups":
        return Groups(*(column[..., which] for column in self))

    @property
    def total(self) -> Floats:
        total: Floats = self.weight[0] + self.weight[1]
        return total

    @property
    def observed(self) -> Floats:
        rate: Floats = self.weight[0] / self.total
        return rate


def pooled(counts: Counts, thresholds: Floats) -> Counts:
    """One entry per step between ascending `thresholds`, which must enclose every score."""
    groups = Groups.within(counts, thresholds)

    def tally(side: int) -> Tally:
        own = groups.take(groups.rows[side] > 0)
        rows = own.rows[side]
        weights = own.weight[side] if counts.weighted else rows
        return Tally(own.predicted, weights, None, rows, own.squares[side])

    return Counts(tally(0), tally(1))


def pool_violators(positives: Floats, total: Floats, increasing: bool = True) -> Any:
    """scipy's isotonic fit of the rates `positives / total`: its `x` and its `blocks`."""
    from scipy.optimize import isotonic_regression

    return isotonic_regression(positives / total, weights=total, increasing=increasing)


def isotonic_blocks(counts: Counts, increasing: bool = True) -> Groups:
    """The groups, in order of score, on which the isotonic fit of the outcome is constant."""
    # The fit is flat across a run of negatives, so each run enters as one point.
    pos_edges, neg_edges = counts.steps.run_edges(len(counts.neg.scores))

    def starts_among(runs: Ints) -> Ints:
        """Of the runs between these edges, each that starts a block."""
        positives = np.diff(counts.pos.before(pos_edges[runs]))
        total = positives + np.diff(counts.neg.before(neg_edges[runs]))
        if not len(used := np.flatnonzero(total > 0)):
            return used
        blocks: Ints = pool_violators(positives[used], total[used], increasing).blocks
        return runs[used[blocks[:-1]]]

    # What a stretch pools, the whole pools too. Stretches keep the temporaries small.
    last = len(pos_edges) - 1
    starts = [starts_among(np.arange(chunk.start, chunk.stop + 1)) for chunk in chunks(last)]
    edges = starts_among(np.concatenate([*starts, [last]])) if starts[1:] else starts[0]
    edges = np.concatenate([[0], edges[1:], [last]])
    return Groups.between(counts, pos_edges[edges], neg_edges[edges])
