"""How much of each class lies below a threshold. Nearly every figure is read from here."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..types import Floats, Ints
from .clusters import Clusters, Members
from .decimals import shortest_between
from .design import Design
from .sorting import count_below, run_edges
from .totals import BlockTotals, running_total

Quantity: TypeAlias = Literal["weight", "amount", "squares", "rows", "score"]
"""What can be summed over rows: w, w * amount, w * w, 1, and w * score."""

Sums: TypeAlias = dict[str, Any]
"""`pos_weight` is a class's total and `pos_weight_below` its part below each threshold."""

_CUTS_PER_CHUNK = 1 << 16
_WORTH_BLOCKS = 1 << 16


@dataclass(eq=False)
class Tally:
    """One class's scores, ascending. An entry is one row, or a group of rows with their sums."""

    scores: Floats
    weights: Floats | None = None
    amounts: Floats | None = None
    """Already multiplied by the weights."""
    rows: Floats | None = None
    squares: Floats | None = None
    means: Floats | None = None
    """The weighted mean score, where an entry is a bin that starts at its `scores` value."""
    clusters: Ints | None = None
    """Each row's cluster, if `groups=` was given. An entry is then one row."""
    _running: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def values(self) -> Floats:
        """Each entry's score for use in arithmetic, in float64."""
        return (self.scores if self.means is None else self.means).astype(np.float64, copy=False)

    def per_entry(self, quantity: Quantity) -> Floats | None:
        """Each entry's sum, or None where it is 1 for all."""
        if quantity == "score":
            return self.values if self.weights is None else self.values * self.weights
        if quantity == "squares" and self.squares is None and self.weights is not None:
            return self.weights**2
        stored = {"weight": self.weights, "amount": self.amounts, "squares": self.squares}
        return stored.get(quantity, self.rows)

    def before(self, index: Any, quantity: Quantity = "weight") -> Any:
        """The sum over the entries before each index."""
        if quantity not in self._running:
            self._running[quantity] = self._running_total(quantity)
        running = self._running[quantity]
        return index * 1.0 if running is None else running[index]

    def _running_total(self, quantity: Quantity) -> Floats | BlockTotals | None:
        if quantity == "score" and self.weights is None and len(self.scores) > _WORTH_BLOCKS:
            return BlockTotals(self.scores)
        values = self.per_entry(quantity)
        return None if values is None else running_total(values)

    def total(self, quantity: Quantity = "weight") -> float:
        return float(self.before(len(self.scores), quantity))

    def quantiles(self, shares: Floats) -> Floats:
        """The lowest scores that have more than each share of the weight at or below them."""
        if not len(self.scores):
            return self.scores
        target = shares * self.total()
        running = self._running["weight"]
        index = (
            target.astype(np.intp) if running is None else running[1:].searchsorted(target, "right")
        )
        return self.scores.take(index, mode="clip")


class Steps(NamedTuple):
    """The distinct scores of the positives, and the entries of each class around them.

    The ROC curve turns only here, so AUC, average precision and KS need nothing else.
    """

    scores: Floats
    pos_edges: Ints
    neg_before: Ints
    neg_through: Ints

    def run_edges(self, negatives: int) -> tuple[Ints, Ints]:
        """Each class's edges of runs that lie by turns between steps and at a step."""
        pos_edges = np.repeat(self.pos_edges, 2)
        neg_edges = np.zeros_like(pos_edges)
        neg_edges[1:-1:2], neg_edges[2::2] = self.neg_before, self.neg_through
        neg_edges[-1] = negatives
        return pos_edges, neg_edges


class Counts:
    """Both classes' tallies. A threshold belongs to the upper side: "below" is strictly below."""

    binned = False
    """Whether entries are bins of unequal scores, which makes the ranking figures approximate."""

    def __init__(
        self,
        pos: Tally,
        neg: Tally,
        unlabelled: Tally | None = None,
        labelled: Tally | None = None,
        unknown: Tally | None = None,
        *,
        estimated: bool = False,
        given_design: Design | None = None,
    ):
        """`labelled`, `unknown` and `estimated` are for outcomes that are missing unevenly.

        `labelled` is then both classes at their own weights, from which volumes stay exact, and
        `unknown` those of the `unlabelled` that no row stands for. With `estimated`, the classes
        are weighted to stand for the others.

        `given_design` stands in for the clusters of rows that have been pooled.
        """
        self.given_design = given_design
        self.pos, self.neg, self.unlabelled = pos, neg, unlabelled
        self.unknown, self.estimated = unknown, estimated
        self.sides = {"pos": pos, "neg": neg}
        self.disjoint = (
            self.sides if unlabelled is None else self.sides | {"unlabelled": unlabelled}
        )
        """The two classes, and the rows with no outcome if there are any: each row once."""
        more = {"labelled": labelled, "unknown": unknown}
        self.tallies = self.disjoint | {name: own for name, own in more.items() if own is not None}
        self.precision: type = pos.scores.dtype.type
        self.has_amounts = pos.amounts is not None
        self.quantities: tuple[Quantity, ...] = (
            ("weight", "amount") if self.has_amounts else ("weight",)
        )

    @property
    def weighted(self) -> bool:
        """Whether there are sampling weights, as opposed to plain rows or frequencies."""
        return self.pos.weights is not self.pos.rows

    @property
    def volumes(self) -> dict[str, Tally]:
        """Each row once, at its own weight."""
        if "labelled" not in self.tallies:
            return self.disjoint
        return {side: self.tallies[side] for side in ("labelled", "unlabelled")}

    @property
    def has_own_weights(self) -> bool:
        """Whether the caller gave weights. `weighted` is true of estimates too."""
        tally = next(iter(self.volumes.values()))
        return tally.weights is not tally.rows

    @property
    def labelled(self) -> "Counts":
        """Only the rows that have an outcome."""
        return (
            self
            if self.unlabelled is None
            else Counts(
                self.pos, self.neg, estimated=self.estimated, given_design=self.given_design
            )
        )

    @property
    def has_clusters(self) -> bool:
        """Whether `groups=` was given, even if no two of these rows share a group."""
        return self.pos.clusters is not None or self.given_design is not None

    @property
    def members(self) -> dict[str, Members]:
        """Each side's rows with their clusters. Empty without `groups=`."""
        sides = {"pos": self.pos, "neg": self.neg, "unlabelled": self.unlabelled}
        return {
            side: Members(tally.scores, tally.weights, tally.clusters)
            for side, tally in sides.items()
            if tally is not None and tally.clusters is not None
        }

    @cached_property
    def design(self) -> Design:
        """Which rows belong together, and what that does to the variance of any figure."""
        if members := self.members:
            others = {
                side: own.clusters for side, own in self.tallies.items() if side not in members
            }
            return Clusters.design_of(members, {s: c for s, c in others.items() if c is not None})
        return self.given_design or Design()

    @cached_property
    def _cluster_rows(self) -> dict[str, Ints]:
        design = self.design
        own = design if isinstance(design, Clusters) else Clusters(self.members)
        return {side: np.bincount(rows.codes, None, own.count) for side, rows in own.sides.items()}

    def cluster_rows(self, *sides: str) -> Ints:
        """How many rows each cluster has on these sides, or on all."""
        each = [rows for side, rows in self._cluster_rows.items() if side in sides or not sides]
        total: Ints = np.sum(each, axis=0)
        return total

    def cases(self, *sides: str) -> int:
        """How many separate cases the rows of these sides are: clusters, or else the rows."""
        if self.members:
            return int(np.count_nonzero(self.cluster_rows(*sides)))
        return round(
            sum(self.tallies[side].total("rows") for side in sides if side in self.tallies)
        )

    @cached_property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest score."""
        filled = (tally.scores for tally in self.tallies.values() if len(tally.scores))
        ends = [float(scores[end]) for scores in filled for end in (0, -1)]
        return min(ends, default=math.nan), max(ends, default=math.nan)

    def error_bounds(self) -> tuple[float, float]:
        """How far AUC and KS can be from their values on the rows."""
        return 0.0, 0.0

    def precision_bound(self, upward: bool, odds: float = 1.0) -> float:
        """How far average precision can be off, with the positives' weight multiplied by `odds`."""
        return 0.0

    def rounded(self, thresholds: Any) -> Any:
        """Thresholds in the scores' own precision, as numpy would compare them."""
        if self.precision is np.float64:
            return thresholds
        with np.errstate(over="ignore"):
            return np.asarray(thresholds, self.precision)

    def totals(self, quantities: Iterable[Quantity] | None = None) -> Sums:
        return {
            f"{side}_{quantity}": tally.total(quantity)
            for quantity in quantities or self.quantities
            for side, tally in self.tallies.items()
        }

    def sums_at(self, thresholds: Any, quantities: Iterable[Quantity] | None = None) -> Sums:
        """The totals, and the sums below one threshold or below each of an array."""
        cuts = self.rounded(thresholds)
        quantities = tuple(quantities or self.quantities)
        pos, neg = self.pos.scores.searchsorted(cuts), self.neg.scores.searchsorted(cuts)
        return self.sums_before(pos, neg, quantities) | self.unlabelled_below(cuts, quantities)

    def unlabelled_below(self, cuts: Any, quantities: Iterable[Quantity]) -> Sums:
        """The sums of every tally but the two classes'."""
        sums: Sums = {}
        for side, tally in self.tallies.items():
            if side not in self.sides:
                index = tally.scores.searchsorted(cuts)
                sums |= {f"{side}_{name}_below": tally.before(index, name) for name in quantities}
        return sums

    def sums_before(self, pos: Any, neg: Any, quantities: Iterable[Quantity] | None = None) -> Sums:
        """Like `sums_at`, from indexes into the two classes' tallies, and for those alone."""
        sums = self.totals(quantities)
        for quantity in quantities or self.quantities:
            sums[f"pos_{quantity}_below"] = self.pos.before(pos, quantity)
            sums[f"neg_{quantity}_below"] = self.neg.before(neg, quantity)
        return sums

    @cached_property
    def steps(self) -> Steps:
        scores, negatives = self.pos.scores, self.neg.scores
        edges = run_edges(scores)
        if len(edges) <= len(scores):
            scores = scores[edges[:-1]]
        before = through = count_below(negatives, scores)
        if len(negatives):
            tied = np.flatnonzero(negatives.take(before, mode="clip") == scores)
            if len(tied):
                through = before.copy()
                through[tied] = negatives.searchsorted(scores[tied], "right")
        return Steps(scores, edges, before, through)

    def every_cut(self) -> Iterator[Floats]:
        """Each split once, ascending, in chunks: the lowest score above it, or inf for none."""
        columns = [tally.scores for tally in self.tallies.values()]
        fences = np.unique(np.concatenate([s[_CUTS_PER_CHUNK::_CUTS_PER_CHUNK] for s in columns]))
        for pieces in zip(*(np.split(s, s.searchsorted(fences)) for s in columns), strict=True):
            if any(map(len, pieces)):
                yield np.unique(np.concatenate(pieces))
        yield np.array([np.inf], self.precision)

    def gaps(self, cuts: Floats) -> tuple[Floats, Floats]:
        """The nearest score below each cut, and the nearest at or above; infinite where none."""
        cuts = self.rounded(cuts)
        low, high = np.full(len(cuts), -np.inf), np.full(len(cuts), np.inf)
        for scores in (tally.scores for tally in self.tallies.values() if len(tally.scores)):
            index = scores.searchsorted(cuts)
            np.maximum(low, scores.take(index - 1, mode="clip"), out=low, where=index > 0)
            np.minimum(high, scores.take(index, mode="clip"), out=high, where=index < len(scores))
        return low, high

    def thresholds_for(self, cuts: Any) -> Floats:
        """The shortest decimals that split the rows as `cuts` do. Always finite."""
        low, high = self.gaps(np.atleast_1d(np.asarray(cuts, np.float64)))
        least, most = self.span
        size = max(abs(least), abs(most))
        reach = max(most - least or size or 1, size * 100 * float(np.finfo(self.precision).eps))
        margin = 10.0 ** math.floor(math.log10(max(reach, 1e-300)))
        low, high = (
            np.where(np.isinf(low), high - margin, low),
            np.where(np.isinf(high), low + margin, high),
        )
        return shortest_between(low, high, self.precision)
