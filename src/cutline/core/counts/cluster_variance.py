"""From each cluster's part of a sum to the design effect on it.

Any figure is, to first order, a sum over rows. Its cluster-robust variance is the sum of the
squares of each cluster's part, and its design effect sets that against the same for single rows.
"""

from typing import Any, NamedTuple

import numpy as np

from ..types import Floats, Ints
from .design import Effect
from .sorting import dot

_FREEDOM_PER_CLUSTER = 2.5
"""Where a few clusters make up a variance, each adds this much freedom. Simulation set it."""
_FOR_UNEVEN_SIZES = 1.5
"""A sum that a few large clusters rule is lumpy, even with a known variance. Also simulated."""
_ROUNDING = 1e-20


def renumbered(codes: Ints) -> tuple[Ints, int]:
    """Codes from 0 with none unused, and how many there are."""
    if not len(codes) or 8 * len(codes) < int(codes.max()):
        distinct, places = np.unique(codes, return_inverse=True)
        return places, len(distinct)
    codes = codes.astype(np.intp, copy=False)
    used = np.bincount(codes) > 0
    return codes if used.all() else (np.cumsum(used) - 1)[codes], int(np.count_nonzero(used))


def totals(codes: Ints, values: Floats | None, count: int) -> Floats:
    return np.bincount(codes, values, count).astype(np.float64, copy=False)


def kish(sizes: Floats) -> Any:
    """How many equal clusters these are worth. Clusters run along the last axis, here and below."""
    squares = np.einsum("...i,...i", sizes, sizes)
    return sizes.sum(axis=-1) ** 2 / np.where(squares > 0, squares, np.inf)


def without_leverage(parts: Floats, sizes: Floats) -> Floats:
    """A large cluster draws the mean towards itself, which hides some of its part (CR2)."""
    left: Floats = 1 - sizes / sizes.sum(axis=-1, keepdims=True)
    return parts / np.sqrt(left)


def _by_correlation(parts: Floats, shares: Floats, of_rows: Any, alike: Any) -> Any:
    """Kish's effect, from the correlation within clusters that an analysis of variance finds.

    Where the rare outcome happens to miss the few large clusters, the small ones still show it.
    """
    of_a_row = np.einsum("...i,...i", shares, shares) / alike
    between = np.einsum("...i,...i", parts, parts / np.where(shares > 0, shares, np.inf))
    by_chance = (np.count_nonzero(shares, axis=-1) - 1) * of_a_row
    correlation = (between * of_a_row / of_rows - by_chance) / (1 - by_chance)
    return 1 + np.clip(correlation, 0, 1) * (alike - 1)


def effect_of_parts(
    parts: Floats, unbiased: Floats, sizes: Floats, of_rows: Any, alike: Any, freedom: Any
) -> Effect:
    """From each cluster's part of a sum, and the sum's variance if the rows were separate.

    `alike` is the effect if each cluster's rows were alike, and `freedom` the most that it has.
    """
    squares = unbiased * unbiased
    is_seen = of_rows > _ROUNDING
    plain = np.where(is_seen, np.einsum("...i,...i", parts, parts) / of_rows, np.nan)
    shares = sizes / sizes.sum(axis=-1, keepdims=True)
    ratio = np.fmax(squares.sum(axis=-1) / of_rows, _by_correlation(parts, shares, of_rows, alike))
    unevenness = np.fmax(1 / kish(sizes) - 1 / np.count_nonzero(sizes, axis=-1), 0)
    return Effect(
        np.where(is_seen, ratio, np.nan),
        np.fmin(freedom, _FREEDOM_PER_CLUSTER * kish(squares)),
        np.fmax(np.fmax(alike, plain), 1.0) * (1 + _FOR_UNEVEN_SIZES * unevenness),
    )


def freedom_of(hits: Floats, misses: Floats) -> Any:
    """An outcome that only two clusters have says little about how it clusters."""
    rarer = np.minimum(*(np.count_nonzero(own, axis=-1) for own in (hits, misses)))
    return np.minimum(kish(hits + misses) - 1, _FREEDOM_PER_CLUSTER * rarer)


@np.errstate(all="ignore")
def effect_of_sum(parts: Floats, clusters: Ints) -> Effect:
    """Of a sum whose rows' parts are given, and are 0 on average."""
    codes, count = renumbered(clusters)
    own, if_alike = (totals(codes, each, count) for each in (parts, abs(parts)))
    of_rows = dot(parts, parts)
    alike = np.divide(dot(if_alike, if_alike), of_rows)
    return effect_of_parts(own, own, if_alike, of_rows, alike, kish(if_alike) - 1)


class Cells(NamedTuple):
    """Some rows at each of several cuts: each cluster's weight, and the sum of squared weights."""

    weights: Floats
    squares: Floats

    def plus(self, *others: "Cells") -> "Cells":
        return Cells(*(sum(rest, own) for own, *rest in zip(self, *others, strict=True)))


def effect_on_share(hits: Cells, misses: Cells) -> Effect:
    sizes = hits.weights + misses.weights
    total = sizes.sum(axis=-1)
    rate = hits.weights.sum(axis=-1) / total
    parts = (hits.weights - rate[:, None] * sizes) / total[:, None]
    of_rows = (hits.squares * (1 - rate) ** 2 + misses.squares * rate**2) / total**2
    alike = np.einsum("ki,ki->k", sizes, sizes) / (hits.squares + misses.squares)
    freedom = freedom_of(hits.weights, misses.weights)
    return effect_of_parts(parts, without_leverage(parts, sizes), sizes, of_rows, alike, freedom)
