"""Where a file's handle may stop. No choice here looks at an outcome, a weight or an amount."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...core.counts.counts import Counts, Tally
from ...core.counts.cuts import few_cuts
from ...core.counts.decimals import shortest_between
from ...core.counts.steps import nearest_multiple
from ...core.inputs.source import Frequencies
from ...core.ranking.matching import cuts_for_flag_rates
from ...core.sample import Sample
from ...core.types import Floats, Ints, Mask
from .estimates import Floor
from .exact import FEWEST_FOR_MONEY
from .table import significant

_EVEN_STEPS = 250
_TAIL_STEPS = 20


class Steps(NamedTuple):
    """Ascending positions. Cell 0 lies below the first, and cell 1 between it and the second."""

    positions: Floats
    is_edge: Mask
    """A cut that must be shown, but lies a few rows from an edge, is a position inside a step."""

    @property
    def of_cells(self) -> Ints:
        """The step that each cell is in."""
        return np.append(0, np.cumsum(self.is_edge))


def unweighted(sample: Sample) -> Sample:
    """Each row counts once, so that its flag rates depend on the scores alone."""
    if not sample.counts.weighted:
        return sample.with_base_rate(None)
    tallies = (
        Tally(t.scores, t.rows, None, t.rows, t.rows, t.means)
        for t in sample.counts.disjoint.values()
    )
    return Sample.of(Frequencies(Counts(*tallies)), sample.direction, sample.scoring)


def round_cuts(sample: Sample, min_group: int, step: float | None) -> Floats:
    """Thresholds to fill a handle with: a ruler's ticks, then short decimals a few rows apart."""
    counts, rows = sample.counts, sample.rows + sample.unlabelled
    # Three candidates to a step let each step end soon after it has enough rows.
    even = np.linspace(0, 1, min(3 * rows // min_group, _EVEN_STEPS) + 2)
    tail = np.geomspace(min(min_group / rows, 0.02), 0.02, _TAIL_STEPS)
    fences = cuts_for_flag_rates(unweighted(sample), np.concatenate([even, tail, 1 - tail]))
    if (every := few_cuts(counts)) is not None and len(every) <= 2 * _EVEN_STEPS:
        fences = every
    fences = np.unique(fences.clip(*counts.span)).astype(np.float64)
    cuts = shortest_between(fences[:-1], fences[1:], counts.precision)
    low, high = np.quantile(fences, [0.02, 0.98])
    if 1e-300 < high - low < math.inf:
        tick = 10.0 ** math.floor(math.log10((high - low) / 3))
        cuts = np.append(nearest_multiple(np.arange(low, high, tick), tick), cuts)
    if step:
        return nearest_multiple(cuts, step)
    # Between the grades 0 and 1, a tick of 0.1 makes the split that 1 names.
    return counts.thresholds_for(cuts) if counts.binned or every is not None else cuts


def floor_of(counts: Counts, min_group: int) -> Floor:
    """Rows are sure to be of 10 groups once there is one more of them than the 9 largest have."""
    wanted = min_group, min(FEWEST_FOR_MONEY, min_group)
    if not counts.members:
        return Floor(*wanted)
    sizes = np.sort(counts.cluster_rows())[::-1]
    rows, for_money = (max(int(sizes[: each - 1].sum()) + 1, each) for each in wanted)
    return Floor(rows, for_money, significant(float(sizes @ sizes / max(sizes.sum(), 1)), 2) or 1.0)


def _cases_between(counts: Counts, cuts: Floats, enough: int) -> Callable[[int, int, int], int]:
    """Counts the groups between two of `cuts`, in the first so many sides, up to `enough` rows."""
    sides = [
        (own.codes, own.scores.searchsorted(counts.rounded(cuts)))
        for own in counts.members.values()
    ]

    def count(low: int, high: int, how_many: int) -> int:
        held = (codes[at[low] : at[high]][:enough].tolist() for codes, at in sides[:how_many])
        return len(set().union(*held))

    return count


def choose_steps(counts: Counts, needed: Sequence[float], wished: Floats, min_group: int) -> Steps:
    """Make each cut an edge in turn, if that leaves enough rows on both sides of it.

    A step holds `min_group` rows, and either no outcome or `min_group` of them. With `groups=`,
    those are groups. Every `needed` cut is a position, whether or not it is an edge.
    """
    cuts = np.concatenate([needed, wished])
    sums = counts.sums_at(np.append(cuts, np.inf), ["rows"])
    labelled = sums["pos_rows_below"] + sums["neg_rows_below"]
    rows = labelled + sums.get("unlabelled_rows_below", 0)
    *splits, everyone = zip(rows.tolist(), labelled.tolist(), strict=True)

    place_of = {split: at for at, split in enumerate([*splits, everyone, (0.0, 0.0)])}
    enough, has_groups = floor_of(counts, min_group).rows, bool(counts.members)
    groups = _cases_between(counts, np.append(cuts, [np.inf, -np.inf]), enough)

    def is_step(low: tuple[float, float], high: tuple[float, float]) -> bool:
        size, known = high[0] - low[0], high[1] - low[1]
        if has_groups and min(size, known or size) < enough:
            size, known = (groups(place_of[low], place_of[high], sides) for sides in (3, 2))
        return size >= min_group and not 0 < known < min_group

    edges, chosen = [(0.0, 0.0), everyone], {}
    for turn, (cut, split) in enumerate(zip(cuts.tolist(), splits, strict=True)):
        place = bisect_left(edges, split)
        if (
            edges[place] != split
            and is_step(edges[place - 1], split)
            and is_step(split, edges[place])
        ):
            edges.insert(place, split)
            chosen[cut] = True
        elif turn < len(needed):
            chosen[cut] = edges[place] == split
    positions = sorted(chosen)
    return Steps(np.array(positions), np.array([chosen[cut] for cut in positions]))
