"""The stratified bootstrap. It resamples counts between fixed cuts, and never sorts again.

Where the rows come in clusters, whole clusters are drawn.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..checks import MAX_RESAMPLES, check_count, check_share
from ..counts.clusters import Clusters
from ..counts.counts import Quantity, Sums, Tally
from ..counts.cuts import spread_cuts
from ..counts.design import Effect, Share
from ..counts.ranks import ROUNDING
from ..metrics.formulas import Tree
from ..progress import Job
from ..sample import Sample
from ..table import Table
from ..types import Floats, Ints
from .normal import two_sided_p, z_for
from .resampler import ClusterResampler, Resampler
from .sizes import effective_rows

_VALUES_PER_BATCH = 1 << 16

BAND_FPRS = np.linspace(0, 1, 101) ** 2


class Plan(NamedTuple):
    resamples: int
    seed: int
    level: float

    @classmethod
    def checked(cls, resamples: int = 1_000, seed: int = 0, level: float = 0.95) -> "Plan":
        return cls(
            check_count("resamples", resamples, MAX_RESAMPLES), seed, check_share("level", level)
        )

    def allowing_for(self, sample: Sample) -> "Plan":
        """Resamples of a few clusters vary too little, so more of them are kept (Hesterberg)."""
        if not isinstance(sample.design, Clusters):
            return self
        z, freedom = z_for(self.level), max(float(sample.ranks.effect.freedom), 1)
        stretch = Effect(1 + 1 / freedom, freedom, np.inf).at(z)
        return self._replace(level=1 - two_sided_p(z * float(np.sqrt(stretch))))

    def bounds(self, draws: Floats, method: Any = "linear") -> Any:
        tail = (1 - self.level) / 2
        return np.quantile(draws, [tail, 1 - tail], axis=0, method=method)


def _resamples(
    sample: Sample, edges: Mapping[str, Ints], quantities: tuple[Quantity, ...], plan: Plan
) -> Iterator[Sums]:
    """Batches of resampled sums of each tally in `edges`, one resample a row."""
    with_amounts, rng = "amount" in quantities, np.random.default_rng(plan.seed)
    sides = [(side, sample.counts.tallies[side], places) for side, places in edges.items()]
    size = sum(len(places) + 1 for places in edges.values())
    if isinstance(design := sample.design, Clusters):
        clusters = design.bundled
        whole = [ClusterResampler(clusters, *side, with_amounts) for side in sides]
        size += sum(stratum.size for stratum in whole)

        def draw(batch: int) -> list[Sums]:
            times = clusters.resampled(rng, batch)
            return [stratum.sums(times) for stratum in whole]
    else:
        effect = design.largest("pos", "neg")
        strata = [Resampler(tally, places, with_amounts, effect) for _, tally, places in sides]

        def draw(batch: int) -> list[Sums]:
            return [stratum.sums(rng, batch) for stratum in strata]

    most = max(1, _VALUES_PER_BATCH // size)
    for done in range(0, plan.resamples, most):
        drawn = zip(edges, draw(min(most, plan.resamples - done)), strict=True)
        yield {f"{side}_{name}": values for side, sums in drawn for name, values in sums.items()}


def _collect(batches: Iterator[Sums], figure: Callable[[Sums], Floats], plan: Plan) -> Job[Floats]:
    draws, done = [], 0
    for sums in batches:
        draws.append(figure(sums))
        done += len(draws[-1])
        yield done / plan.resamples
    return np.concatenate(draws)


def auc_interval(sample: Sample, plan: Plan) -> Job[tuple[float, float]]:
    if np.isnan(sample.ranks.variance):
        return np.nan, np.nan
    steps = sample.counts.steps
    count = len(steps.scores)
    tied = steps.neg_through is not steps.neg_before
    neg_edges = np.append(steps.neg_before, steps.neg_through) if tied else steps.neg_before

    def auc(sums: Sums) -> Floats:
        below = sums["neg_weight_below"]
        beaten = (below[:, :count] + below[:, count:]) / 2 if tied else below
        wins = np.einsum("ij,ij->i", np.diff(sums["pos_weight_below"]), beaten)
        upward: Floats = wins / (sums["pos_weight"] * sums["neg_weight"])[:, 0]
        return upward if sample.direction.upward else 1 - upward

    edges = {"pos": steps.pos_edges, "neg": neg_edges}
    batches = _resamples(sample, edges, ("weight",), plan)
    low, high = plan.allowing_for(sample).bounds((yield from _collect(batches, auc, plan)))
    return float(low), float(high)


def _on_spread(
    sample: Sample, quantities: tuple[Quantity, ...], plan: Plan
) -> tuple[Floats, Iterator[Sums]]:
    """Resamples at about 2,000 cuts, from flagging nobody to flagging everyone."""
    if not sample.ranks.defined:
        raise ValueError("A bootstrap needs rows of both classes.")
    counts = sample.counts
    cuts = counts.rounded(spread_cuts(counts)[sample.direction.order])
    edges = {side: tally.scores.searchsorted(cuts) for side, tally in counts.tallies.items()}
    return cuts, _resamples(sample, edges, quantities, plan)


def roc_band(sample: Sample, plan: Plan) -> Job[Table]:
    sample = sample.known

    def heights(sums: Sums) -> Floats:
        scope = sample.scope(sums)
        curves = zip(scope["fpr"], scope["tpr"], strict=True)
        return np.array([np.interp(BAND_FPRS, fpr, tpr) for fpr, tpr in curves])

    _, batches = _on_spread(sample, ("weight",), plan)
    low, high = plan.allowing_for(sample).bounds((yield from _collect(batches, heights, plan)))
    # No resample reaches past a class's most extreme row, but this share of the class may.
    both: list[tuple[Share, Tally]] = [("pos", sample.counts.pos), ("neg", sample.counts.neg)]
    unseen_pos, unseen_neg = (
        1 - ((1 - plan.level) / 2) ** (sample.design.largest(side) / effective_rows(tally))
        for side, tally in both
    )
    low = np.where(unseen_neg > BAND_FPRS, 0, np.minimum(low, 1 - unseen_pos))
    high = np.where(unseen_neg > 1 - BAND_FPRS, 1, np.maximum(high, unseen_pos))
    low[-1] = 1
    return Table({"fpr": BAND_FPRS.copy(), "low": low, "high": high})


def threshold_interval(
    sample: Sample, objective: Tree, sign: int, plan: Plan
) -> Job[tuple[float, float]]:
    if sample.unknown and np.isnan(sample.scope_at(spread_cuts(sample.counts))[objective]).all():
        sample = sample.known  # as the search for it does
    quantities = ("weight",) if objective == "ks" else sample.counts.quantities
    cuts, batches = _on_spread(sample, quantities, plan)
    thresholds = sample.counts.thresholds_for(cuts)

    def best(sums: Sums) -> Floats:
        scope = sample.scope(sums | {"threshold": thresholds})
        values = np.broadcast_to(scope[objective], sums["pos_weight_below"].shape)
        merit = np.nan_to_num(sign * values, nan=-np.inf)
        top = merit.max(axis=1, keepdims=True)
        chosen = thresholds[(merit >= top - ROUNDING * np.abs(top)).argmax(axis=1)]
        return np.where(top[:, 0] > -np.inf, chosen, np.nan)

    draws = yield from _collect(batches, best, plan)
    if np.isnan(draws).all():
        raise ValueError("The metric is undefined at every threshold.")
    low, high = plan.allowing_for(sample).bounds(draws[~np.isnan(draws)], "inverted_cdf")
    return float(low), float(high)
