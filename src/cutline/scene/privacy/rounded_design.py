"""`RoundedDesign`: what a file keeps of rows that belong together. It names no row or cluster."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ...core.calibration.reliability import quantile_edges
from ...core.counts.design import Design, Effect, Share, Terms
from ...core.counts.groups import Groups
from ...core.sample import Sample
from ...core.types import Ints

_STEP = 1.1
"""An effect is kept as a power of this, which changes an interval's width by 2.4% at most."""
_BINS = 10


def _known(effect: Any) -> Effect:
    rough = np.round(_STEP ** np.rint(np.log(effect) / np.log(_STEP)), 1)
    return Effect(rough, np.inf, rough)


class RoundedDesign(Design):
    clustered = True

    def __init__(self, live: Sample, min_group: int, design: Callable[[], Design] | None = None):
        """`design` is that of the rows under cutoffs by segment, if they have them."""
        self._live, self._min_group = live, min_group
        self._design = design or (lambda: live.design)

    @cached_property
    def _largest_if_small(self) -> float | None:
        """With a class in a few clusters, its effects would tell of them. Sizes alone do not."""
        counts = self._live.counts
        if min(counts.cases("pos"), counts.cases("neg")) >= self._min_group:
            return None
        sizes = counts.cluster_rows()
        return float(sizes @ sizes / max(sizes.sum(), 1)) or 1.0

    def _kept(self, measure: Callable[[], Any]) -> Effect:
        return _known(self._largest_if_small or measure())

    @cached_property
    def shares(self) -> Mapping[Share, Effect]:
        if self._largest_if_small:
            blind = self._largest_if_small
            return {kind: _known(blind * own.ratio) for kind, own in Design().shares.items()}
        return {kind: _known(own.at()) for kind, own in self._design().shares.items()}

    def of_ranking(self, placements: Terms, of_rows: float) -> tuple[float, Effect]:
        effect = self._kept(self._live.ranks.effect.at)
        return of_rows * float(effect.ratio), effect

    @cached_property
    def _of_errors(self) -> tuple[float, float]:
        """On the gap between observed and predicted: in a tenth of the rows, and in them all."""
        counts = self._live.counts

        def within(cuts: Any) -> float:
            return float(np.mean(Groups.cut_at(counts, cuts).with_effects(counts).effect))

        tenth = self._kept(lambda: within(quantile_edges(counts, _BINS)))
        return float(tenth.ratio), float(self._kept(lambda: within([])).ratio)

    def of_mean(self, values: Terms) -> Effect:
        return _known(self._of_errors[1])

    def of_bins(self, pos_edges: Ints, neg_edges: Ints) -> Effect:
        rows = np.diff(pos_edges + neg_edges)
        return _known(np.interp(rows / max(rows.sum(), 1), [1 / _BINS, 1], self._of_errors))
