"""Cross-validation on sums: deal the rows between cuts into folds, with no rows in hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..counts.clusters import Clusters
from ..counts.counts import Counts, Quantity, Sums, Tally
from ..counts.steps import nearest_multiple
from ..sample import Sample
from ..types import Floats
from .splits import Splits

FOLDS = 5
_ANCHORS = 256


def ladder(counts: Counts, low: float, high: float, size: int, step: float | None) -> Floats:
    """About `size` cuts from `low` to `high`, closer together near those ends.

    They go by rank among all rows. Cuts at the scores of one class would give its labels away.
    """
    anchors = [np.array([low, high])]
    for tally in counts.tallies.values():
        first, end = tally.scores.searchsorted(counts.rounded([low, high]))
        if end > first:
            anchors.append(tally.scores[np.linspace(first, end - 1, _ANCHORS).astype(np.intp)])
    cuts = np.unique(np.concatenate(anchors))
    if len(cuts) > size:
        known = cuts[np.isfinite(cuts)]
        ranks = sum(
            tally.before(tally.scores.searchsorted(counts.rounded(known)), "rows")
            for tally in counts.tallies.values()
        )
        shares = np.sin(np.linspace(0, np.pi / 2, size)) ** 2
        wanted = np.min(ranks) + shares * np.ptp(ranks)
        cuts = np.append(np.interp(wanted, ranks, known), [low, high])
    return np.unique(counts.gaps(cuts)[1] if step is None else nearest_multiple(cuts, step))


def _amount_variances(tally: Tally, cuts: Floats, per_weight: Floats) -> Floats:
    """In each group, the variance of a row's amount about what its weight implies.

    Where entries are an engine's bins, their scatter tells it just as well.
    """
    variances = np.zeros(len(per_weight))
    edges = tally.scores.searchsorted(cuts)
    entries = np.diff(edges)
    if tally.amounts is not None and (several := entries > 1).any():
        residuals = np.repeat(per_weight, entries)
        if tally.weights is not None:
            residuals *= tally.weights
        residuals -= tally.amounts
        squares = np.add.reduceat(np.square(residuals, out=residuals), edges[:-1][entries > 0])
        freedom = np.diff(tally.before(edges, "rows"))[several] * (1 - 1 / entries[several])
        variances[several] = squares[several[entries > 0]] / freedom
    return variances


def _left_in(
    counts: Counts, side: str, cuts: Floats, below: Sums, rng: np.random.Generator, deals: int
) -> Sums:
    """One class's sums by group, less each fold of each deal. A deal's folds make up the whole."""
    whole = {name: np.diff(values) for name, values in below.items()}
    rows = np.maximum(whole["rows"], 1)
    dealt = rng.multinomial(
        np.rint(whole["rows"]).astype(np.int64), np.full(FOLDS, 1 / FOLDS), (deals, len(rows))
    )
    share = np.ascontiguousarray(dealt.swapaxes(1, 2)) / rows

    def scatter(variances: Floats) -> Floats:
        """How far a fold's sum strays from its share, since its rows are not average ones."""
        noise = rng.standard_normal(share.shape) * np.sqrt(share * (rows * variances))
        centred: Floats = noise - share * noise.sum(axis=1, keepdims=True)
        return centred

    held = {name: share * values for name, values in whole.items()}
    if counts.weighted:
        spread = np.maximum(whole["squares"] - whole["weight"] ** 2 / rows, 0)
        held["weight"] += scatter(np.where(rows > 1, spread / np.maximum(rows - 1, 1), 0))
    if counts.has_amounts:
        per_weight = whole["amount"] / np.where(whole["weight"], whole["weight"], np.inf)
        variances = _amount_variances(counts.tallies[side], counts.rounded(cuts), per_weight)
        held["amount"] = held["weight"] * per_weight + scatter(variances)
    return {
        name: (whole[name] - values).reshape(deals * FOLDS, -1) for name, values in held.items()
    }


def _clusters_left_in(clusters: Clusters, rng: np.random.Generator, deals: int) -> Floats:
    """For each fold of each deal, 1 for the clusters that are not in it."""
    dealt = np.array([clusters.folds(FOLDS, rng) for _ in range(deals)])
    left_in: Floats = 1.0 * (dealt[:, None] != np.arange(FOLDS)[:, None])
    return left_in.reshape(deals * FOLDS, -1)


def training_folds(
    sample: Sample,
    cuts: Floats,
    rng: np.random.Generator,
    deals: int,
    more: Sequence[Quantity] = (),
) -> tuple[Splits, Splits]:
    """The sample at ascending `cuts` that enclose it, and the same without each fold in turn.

    What is left after a fold is taken out is scaled up to the sample's size.
    """
    counts = sample.counts
    squares: list[Quantity] = ["squares"] * counts.weighted
    quantities = list(dict.fromkeys(["rows", *counts.quantities, *squares, *more]))
    whole = Splits.at(sample, cuts, quantities)
    order = sample.direction.order
    sums = dict(whole.sums)
    clusters = counts.design.bundled if isinstance(counts.design, Clusters) else None
    left_in = _clusters_left_in(clusters, rng, deals) if clusters else np.empty(0)
    for side, tally in counts.tallies.items():
        below: Sums = {name: whole.sums[f"{side}_{name}_below"][order] for name in quantities}
        if clusters:
            edges = tally.scores.searchsorted(counts.rounded(cuts))
            kept: Sums = {
                q: left_in @ clusters.table(side, edges, tally.per_entry(q)) for q in quantities
            }
        else:
            kept = _left_in(counts, side, cuts, below, rng, deals)
        factor: Floats | float = FOLDS / (FOLDS - 1)
        if sample.scales is not None and side in counts.sides:  # reweighting fixes a class's total
            left = kept["weight"].sum(axis=1, keepdims=True)
            factor = counts.sides[side].total() / np.where(left > 0, left, np.inf)
        for name, groups in kept.items():
            running = np.zeros((len(groups), len(cuts)))
            np.cumsum(groups, axis=1, out=running[:, 1:])
            running *= factor
            sums[f"{side}_{name}"], sums[f"{side}_{name}_below"] = (
                running[:, -1:],
                running[:, order],
            )
    return whole, replace(whole, sums=sums)
