"""`Clusters`: the design of rows that belong together, such as one customer's loans."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..types import Floats, Ints
from .cluster_variance import (
    Cells,
    effect_of_parts,
    effect_on_share,
    freedom_of,
    kish,
    renumbered,
    totals,
    without_leverage,
)
from .design import KNOTS, Design, Effect, Share, Terms
from .sorting import dot

_BUNDLES = 1_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_RANKS_TRIED = np.linspace(0, 1, 201)


class Members(NamedTuple):
    """One class's rows by ascending score, with each row's cluster."""

    scores: Floats
    weights: Floats | None
    codes: Ints

    def weighed(self, values: Any) -> Any:
        return values if self.weights is None else values * self.weights

    def run(self, run: slice) -> "Members":
        weights = None if self.weights is None else self.weights[run]
        return Members(self.scores[run], weights, self.codes[run])

    @property
    def squares(self) -> float:
        return len(self.codes) if self.weights is None else dot(self.weights, self.weights)

    @property
    def each_weight(self) -> Floats:
        return np.ones(len(self.codes)) if self.weights is None else self.weights


class Clusters(Design):
    clustered = True

    def __init__(self, sides: Mapping[str, Members], repeats: Mapping[str, Ints] | None = None):
        """`sides` are "pos", "neg" and perhaps "unlabelled", with codes that they share.

        `repeats` are the codes of any other tallies, which hold some of the same rows.
        """
        given = {side: own.codes for side, own in sides.items()} | dict(repeats or {})
        codes, self.count = renumbered(np.concatenate(list(given.values())))
        each = np.split(
            codes.astype(np.intp, copy=False), np.cumsum([*map(len, given.values())])[:-1]
        )
        self.codes = dict(zip(given, each, strict=True))
        self.sides = {side: own._replace(codes=self.codes[side]) for side, own in sides.items()}
        self.classes = self.sides["pos"], self.sides["neg"]
        self._bins: dict[tuple[tuple[int, int], ...], Effect] = {}

    @classmethod
    def design_of(cls, sides: Mapping[str, Members], repeats: Mapping[str, Ints]) -> Design:
        """With one row to each cluster, the rows are separate cases."""
        clusters = cls(sides, repeats)
        return clusters if clusters.count < sum(len(s.codes) for s in sides.values()) else Design()

    def _by_cluster(self, side: Members, values: Floats | None) -> Floats:
        """Each cluster's sum of the values of one side's rows, or its number of them."""
        return totals(side.codes, values, self.count)

    @cached_property
    def sizes(self) -> tuple[Floats, Floats]:
        """Each cluster's weight of positives, and of negatives."""
        pos, neg = (self._by_cluster(side, side.weights) for side in self.classes)
        return pos, neg

    # Sums over rows

    def _class_parts(self, placements: Terms) -> tuple[list[Floats], float]:
        """Each cluster's part of each class's weighted mean, and the variance of separate rows."""
        parts, of_rows = [], 0.0
        for side, values, sizes in zip(self.classes, placements(), self.sizes, strict=True):
            total = sizes.sum()
            residuals = side.weighed(values - side.weighed(values).sum() / total)
            parts.append(self._by_cluster(side, residuals) / total)
            of_rows += dot(residuals, residuals) / total**2
        return parts, of_rows

    @np.errstate(all="ignore")
    def of_ranking(self, placements: Terms, of_rows: float) -> tuple[float, Effect]:
        """Obuchowski's (1997) variance, and the design effect."""
        (pos, neg), of_rows = self._class_parts(placements)
        held = np.array([np.count_nonzero(own) for own in (*self.sizes, sum(self.sizes))])
        products = [dot(pos, pos), dot(neg, neg), 2 * dot(pos, neg)]
        variance = max(float(held / (held - 1) @ products), 0.0) if held.min() > 1 else np.nan
        shares = [sizes / sizes.sum() for sizes in self.sizes]
        squares = [side.squares for side in self.classes]
        alike = np.square(sum(shares)).sum() / sum(
            own / sizes.sum() ** 2 for own, sizes in zip(squares, self.sizes, strict=True)
        )
        unbiased = without_leverage(pos, shares[0]) + without_leverage(neg, shares[1])
        return variance, effect_of_parts(
            pos + neg, unbiased, shares[0] + shares[1], of_rows, alike, min(map(kish, shares)) - 1
        )

    def _of_runs(self, values: Sequence[Floats], runs: Sequence[slice]) -> Effect:
        """On the weighted mean of `values`, in one run of positives and one of negatives."""
        rows = [side.run(run) for side, run in zip(self.classes, runs, strict=True)]
        if not (size := sum(len(own.codes) for own in rows)):
            return Effect()
        count = self.count
        if 4 * size < count:  # most clusters have no row here
            codes, count = renumbered(np.concatenate([own.codes for own in rows]))
            both = np.split(codes, [len(rows[0].codes)])
            rows = [own._replace(codes=new) for own, new in zip(rows, both, strict=True)]
        hits, misses = (totals(own.codes, own.weights, count) for own in rows)
        sizes, terms = hits + misses, [own[run] for own, run in zip(values, runs, strict=True)]
        total = sizes.sum()
        mean = sum(own.weighed(each).sum() for own, each in zip(rows, terms, strict=True)) / total
        parts, of_rows = np.zeros(count), np.float64(0)
        for own, each in zip(rows, terms, strict=True):
            residuals = own.weighed((each - mean) / total)
            parts += totals(own.codes, residuals, count)
            of_rows += dot(residuals, residuals)
        alike = dot(sizes, sizes) / sum(own.squares for own in rows)
        with np.errstate(all="ignore"):
            unbiased = without_leverage(parts, sizes)
            return effect_of_parts(parts, unbiased, sizes, of_rows, alike, freedom_of(hits, misses))

    def of_mean(self, values: Terms) -> Effect:
        return Effect(*map(float, self._of_runs(values(), [slice(None)] * 2)))

    @cached_property
    def _errors(self) -> tuple[Floats, Floats]:
        pos, neg = (side.scores.astype(np.float64, copy=False) for side in self.classes)
        return 1 - pos, -neg

    def of_bins(self, pos_edges: Ints, neg_edges: Ints) -> Effect:
        bins = list(zip(pairwise(pos_edges.tolist()), pairwise(neg_edges.tolist()), strict=True))
        for ends in set(bins).difference(self._bins):
            self._bins[ends] = self._of_runs(self._errors, [slice(*own) for own in ends])
        return Effect(*np.array([self._bins[ends] for ends in bins], np.float64).reshape(-1, 3).T)

    @cached_property
    def of_slope(self) -> Effect:
        (pos, neg), (too_low, too_high) = self.classes, self._errors
        centre = sum(side.weighed(side.scores).sum() for side in (pos, neg)) / np.sum(self.sizes)
        return self.of_mean(
            lambda: (too_low * (pos.scores - centre), too_high * (neg.scores - centre))
        )

    # Shares at a cut

    def _cuts_near_knots(self) -> tuple[Floats, Floats]:
        """Ascending cuts, and where they lie on the scale of `KNOTS`. Ties may leave few."""
        sides = [side for side in self.classes if len(side.codes)] or [self.sides["unlabelled"]]
        ranks = ((_RANKS_TRIED * (len(side.codes) - 1)).astype(np.intp) for side in sides)
        cuts = np.unique(np.concatenate([s.scores[r] for s, r in zip(sides, ranks, strict=True)]))
        cuts = np.append(cuts, np.inf)
        running = (np.append(0, side.each_weight.cumsum()) for side in sides)
        below = [
            r[s.scores.searchsorted(cuts)] / r[-1] for s, r in zip(sides, running, strict=True)
        ]
        places = np.mean(below, axis=0)
        # With few distinct scores, the cuts between them matter more than the two ends.
        inner = slice(1, -1) if len(cuts) > 2 else slice(None)
        nearest = np.unique(np.abs(places[inner] - KNOTS[:, None]).argmin(axis=1))
        return cuts[inner][nearest], places[inner][nearest]

    def _halves(self, side: Members, cuts: Floats) -> tuple[Cells, Cells]:
        """The rows below each cut, and the rest."""
        runs = list(pairwise([0, *side.scores.searchsorted(cuts).tolist(), len(side.codes)]))
        each = side.each_weight
        weights = np.array([totals(side.codes[a:b], each[a:b], self.count) for a, b in runs])
        squares = np.array([dot(each[a:b], each[a:b]) for a, b in runs])
        below = Cells(*(own[:-1].cumsum(axis=0, dtype=float) for own in (weights, squares)))
        above = Cells(*(own[:0:-1].cumsum(axis=0, dtype=float)[::-1] for own in (weights, squares)))
        return below, above

    @cached_property
    def shares(self) -> Mapping[Share, Effect]:
        cuts, places = self._cuts_near_knots()
        below, above = zip(*(self._halves(side, cuts) for side in self.sides.values()), strict=True)
        both = (own.plus(rest) for own, rest in zip(below[:2], above[:2], strict=True))
        pos, neg = (Cells(cells.weights[:1], cells.squares[:1]) for cells in both)

        def at_knots(hits: Cells, misses: Cells) -> Effect:
            with np.errstate(all="ignore"):
                ratio, freedom, most = effect_on_share(hits, misses)
            fields = np.where(np.isfinite(ratio), ratio, most), freedom, most
            return Effect(*(np.interp(KNOTS, places[: len(own)], own) for own in fields))

        return {
            "pos": at_knots(below[0], above[0]),
            "neg": at_knots(below[1], above[1]),
            "all": at_knots(Cells.plus(*below), Cells.plus(*above)),
            "below": at_knots(*below[:2]),
            "above": at_knots(*above[:2]),
            "agreement": at_knots(below[0].plus(above[1]), above[0].plus(below[1])),
            "classes": at_knots(pos, neg),
        }

    # Drawing whole clusters

    @cached_property
    def _digests(self) -> Floats:
        """A whole number for each cluster, from its scores.

        A seeded draw that goes by these depends on neither the rows' order nor the clusters' names.
        """
        digests = np.zeros(self.count)
        for place, side in enumerate(self.sides.values(), 1):
            bits = (side.scores.astype(np.float64) + 0.0).view(np.uint64) + np.uint64(place)
            mixed = (bits ^ (bits >> np.uint64(32))) * _MIXER
            digests += self._by_cluster(side, (mixed >> np.uint64(28)).astype(np.float64))
        return digests

    @cached_property
    def bundled(self) -> "Clusters":
        """For quick draws: very many clusters, joined at random into fewer. None is split."""
        if self.count <= 2 * _BUNDLES:
            return self
        order = np.argsort(self._digests)
        bundle = np.empty(self.count, np.intp)
        bundle[order] = np.arange(self.count) % _BUNDLES
        sides = {s: own._replace(codes=bundle[own.codes]) for s, own in self.sides.items()}
        return Clusters(sides, {s: bundle[own] for s, own in self.codes.items() if s not in sides})

    def table(self, side: str, edges: Ints, values: Floats | None) -> Floats:
        """A side's sums of values by cluster, and by run between `edges` that enclose them."""
        runs = len(edges) - 1
        cells = self.codes[side] + np.repeat(self.count * np.arange(runs), np.diff(edges))
        return totals(cells, values, self.count * runs).reshape(runs, self.count).T

    @cached_property
    def by_kind(self) -> list[Ints]:
        """The clusters with positives alone, with both classes, negatives alone, and neither."""
        order = np.lexsort([*self.sizes, self._digests])
        has_pos, has_neg = (sizes[order] > 0 for sizes in self.sizes)
        kinds = has_pos & ~has_neg, has_pos & has_neg, ~has_pos & has_neg, ~has_pos & ~has_neg
        return [order[kind] for kind in kinds]

    def folds(self, folds: int, rng: np.random.Generator) -> Ints:
        """Each cluster's fold. The clusters that hold a class are spread over all the folds."""
        fold = np.empty(self.count, np.intp)
        turns = rng.permutation(folds)[np.arange(self.count) % folds]
        fold[np.concatenate([rng.permutation(kind) for kind in self.by_kind])] = turns
        return fold

    def resampled(self, rng: np.random.Generator, batch: int) -> Floats:
        """How often each cluster is drawn, one resample a row. Each kind keeps its number."""
        picks = [
            kind[rng.integers(len(kind) or 1, size=(batch, len(kind)))] for kind in self.by_kind
        ]
        drawn = np.concatenate(picks, axis=1) + self.count * np.arange(batch)[:, None]
        times = np.bincount(drawn.ravel(), minlength=batch * self.count)
        return times.reshape(batch, self.count).astype(np.float64)


def design_of_parts(parts: Iterable[Mapping[str, Members]]) -> Design:
    """Of several parts of one sample together, whose scores may have been moved."""
    listed = list(parts)

    def merged(side: str) -> Members:
        each = [part[side] for part in listed if side in part]
        columns = ((own.scores, own.each_weight, own.codes) for own in each)
        scores, weights, codes = map(np.concatenate, zip(*columns, strict=True))
        order = np.argsort(scores, kind="stable")
        return Members(scores[order], weights[order], codes[order])

    return Clusters.design_of({side: merged(side) for side in max(listed, key=len)}, {})
