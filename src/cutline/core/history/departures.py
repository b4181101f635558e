"""When a figure left its baseline, from a table of counts with a row for each period.

The periods are split in two where they differ most, and each side is split again for as long as
the difference is more than chance (binary segmentation). A spell in the middle may be cut out
instead, or one odd period set aside.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..ranking.normal import chi_square_p
from ..types import Floats, Ints

Kind: TypeAlias = Literal["step", "drift", "odd"]

_SAME_DATE = 7.35
"""Splits whose statistic is within this of the best form a 95% confidence set (Siegmund)."""
_UNLIKE_BASELINE = 0.01
"""The level at which a stretch, once it is split off, must also differ from the baseline."""
_DRIFT_MARGIN = 3.0
"""How much better than a step, in chi-square, a line must fit."""
_SHORTEST_DRIFT, _BEFORE_A_DRIFT = 5, 3
_LONGEST_SPELL = 24
"""A longer one is found as two steps."""


class Departure(NamedTuple):
    """Periods that are unlike the baseline, as rows of the table."""

    kind: Kind
    periods: Ints
    usual: Ints
    """The periods that they were set against."""


class _Cut(NamedTuple):
    """A way to divide a stretch: its periods from `start` up to `stop`, against the others."""

    merit: float
    start: int
    stop: int


def effective_counts(weights: Floats, squares: Floats) -> Floats:
    """A table of weights as the plain rows that carry as much evidence.

    Each column is scaled by its typical weight and then each row by its own, which leaves rows of
    equal shares with equal shares.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = weights / weights.sum(axis=1, keepdims=True)
        own = squares.sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)
        by_column = np.nansum(squares / own, axis=0) / weights.sum(axis=0)
        by_row = np.nansum(squares / by_column, axis=1) / weights.sum(axis=1)
        counts: Floats = shares * (weights.sum(axis=1) / by_row)[:, None] / by_column
    return np.nan_to_num(counts)


def against_rest(parts: Floats, whole: Floats) -> Floats:
    """The likelihood-ratio statistic of each row of `parts` against the rest of `whole`.

    Unlike Pearson's, it keeps its level far out in the tail, once each row has been moved half a
    count towards what is expected (Yates' correction).
    """
    own = parts.sum(axis=1, keepdims=True) * whole / whole.sum()
    gap = parts - own
    gap *= 1 - 0.5 / np.maximum(np.abs(gap).max(axis=1, keepdims=True), 0.5)
    expected = np.stack([own, whole - own])
    observed = expected + np.stack([gap, -gap])
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic: Floats = 2 * np.nansum(observed * np.log(observed / expected), axis=(0, 2))
    return statistic


def _explained(table: Floats, shapes: Floats) -> Floats:
    """How much of a table's chi-square each row of `shapes`, such as a line, accounts for."""
    table = table[:, table.sum(axis=0) > 0]
    sizes, shares = table.sum(axis=1), table.sum(axis=0) / table.sum()
    centred = shapes - (shapes @ sizes / sizes.sum())[:, None]
    explained: Floats = ((centred @ table) ** 2 / shares).sum(axis=1) / (centred**2 @ sizes)
    return explained


def _chi_square(table: Floats) -> float:
    table = table[:, table.sum(axis=0) > 0]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float(((table - expected) ** 2 / expected).sum())


@dataclass(frozen=True, eq=False)
class PeriodCounts:
    """One figure's counts in each period. A period that cannot tell of it has none."""

    counts: Floats
    false_alarms: float
    """The chance of any departure if all periods are alike."""
    overlap: float = 1.0
    """How many times clusters that span periods may inflate the variance of a long stretch."""
    matters: Callable[[Ints, Ints], bool] = lambda first, second: True
    """Whether two sets of periods are far enough apart to report."""

    @property
    def periods(self) -> Ints:
        return np.flatnonzero(self.counts.sum(axis=1) > 0)

    @property
    def strength(self) -> float:
        """How clearly the best split stands out, to compare with another figure's."""
        table = self.counts[self.periods]
        if len(table) < 2:
            return 0.0
        splits = against_rest(table.cumsum(axis=0)[:-1], table.sum(axis=0))
        return float(splits.max()) - len(table[0])

    def _level(self, is_spell: bool = False, is_end: bool = False) -> float:
        """One test's share of the false alarms (Bonferroni).

        A step at either end has one period to show in, so each gets a fifth. The other steps and
        the single periods share a half, and the spells a tenth.
        """
        count = len(self.periods)
        if is_spell:
            return self.false_alarms / (10 * count * min(count / 2, _LONGEST_SPELL))
        return self.false_alarms / (5 if is_end else 2 * max(2 * count - 5, 1))

    def _differ(self, first: Ints, second: Ints, level: float) -> bool:
        one, other = self.counts[first].sum(axis=0), self.counts[second].sum(axis=0)
        statistic, freedom = against_rest(one[None], one + other)[0], np.count_nonzero(one + other)
        # The sum of k periods varies at most k times as much as it would if they were separate.
        shared = [min(self.overlap, len(side)) for side in (first, second)]
        statistic /= np.average(shared, weights=[other.sum(), one.sum()])
        is_real = freedom > 1 and chi_square_p(float(statistic), int(freedom) - 1) < level
        return bool(is_real) and self.matters(first, second)

    def _cuts(self, own: Ints, held: int, dates: Collection[int]) -> list[_Cut]:
        """The best step, single period and spell, in order of merit."""
        running = np.vstack([0 * self.counts[0], self.counts[own].cumsum(axis=0)])
        count, starts = len(own), np.arange(held, len(own))

        def best(starts: Ints, stops: Ints, bonus: Floats | float) -> Iterator[_Cut]:
            if len(starts):
                merits = against_rest(running[stops] - running[starts], running[-1]) + bonus
                at = merits.argmax()
                yield _Cut(merits[at], starts[at], stops[at])

        first, last = np.triu_indices(count, 2)
        is_spell = (first >= held) & (last - first <= _LONGEST_SPELL)
        ends = np.full(len(starts), count)
        cuts = {
            *best(starts, ends, _SAME_DATE * np.isin(own[starts], list(dates))),
            *best(starts, ends, 0.0),
            *best(starts[-1:], ends[-1:], 0.0),
            *best(starts[:1], ends[:1], 0.0),
            *best(starts[:-1], starts[1:], 0.0),
            *best(first[is_spell], last[is_spell], -2 * np.log(count)),  # it has two dates to fit
        }
        return sorted(cuts, reverse=True)

    def _is_real(self, own: Ints, cut: _Cut) -> bool:
        before, inside, after = np.split(own, [cut.start, cut.stop])
        alone = [side[0] for side in (before, inside) if len(side) == 1 and not len(after)]
        is_end = bool(np.isin(alone, self.periods[[0, -1]]).any())
        level = self._level(is_spell=len(inside) > 1 and len(after) > 0, is_end=is_end)
        return self._differ(inside, np.concatenate([before, after]), level)

    def _split(self, periods: Ints, held: int, dates: Collection[int]) -> tuple[list[Ints], Ints]:
        """Stretches that are each alike within, and the odd periods that were set aside.

        The first `held` periods stay together.
        """
        waiting, stretches, odd = [periods], [], []
        while waiting:
            own = waiting.pop()
            cuts = self._cuts(own, held if own[0] == periods[0] else 1, dates)
            cut = next((cut for cut in cuts if self._is_real(own, cut)), None)
            if cut is None:
                stretches.append(own)
            elif cut.start + 1 == cut.stop < len(own):
                odd.append(own[cut.start])
                waiting.append(np.delete(own, cut.start))
            else:
                waiting += [part for part in np.split(own, [cut.start, cut.stop]) if len(part)][
                    ::-1
                ]
        return stretches, np.array(odd, np.intp)

    def _drift(self, stretches: list[Ints], held: int) -> int | None:
        """The period from which a straight line fits better than the steps, if one does."""
        periods = np.concatenate(stretches)
        if len(stretches) < 2 or len(periods) < max(held, _BEFORE_A_DRIFT) + _SHORTEST_DRIFT:
            return None
        knots = periods[held - 1 : -_SHORTEST_DRIFT]
        lines = _explained(self.counts[periods], np.maximum(periods - knots[:, None], 0.0))
        steps = _chi_square(np.array([self.counts[own].sum(axis=0) for own in stretches]))
        # Each further step fits about as much by chance as it needed in order to be found.
        further = (len(stretches) - 2) * (self.counts.shape[1] - 2 * np.log(self._level()))
        if lines.max() < steps - further + _DRIFT_MARGIN:
            return None
        return int(periods[max(held + int(lines.argmax()), _BEFORE_A_DRIFT if held == 1 else 0)])

    def _unlike(self, stretches: list[Ints], odd: Ints, usual: Ints) -> Iterator[Departure]:
        for own in (*stretches, *odd[:, None]):
            if self._differ(own, usual, _UNLIKE_BASELINE):
                between = self.periods[(self.periods >= own.min()) & (self.periods <= own.max())]
                yield Departure("step" if len(own) > 1 else "odd", between, usual)

    def _onward(
        self, periods: Ints, baseline: Ints | None, dates: Collection[int]
    ) -> list[Departure]:
        held = 1 if baseline is None else len(baseline)
        stretches, odd = self._split(periods, held, dates)
        if (start := self._drift(stretches, held)) is not None:
            usual = np.setdiff1d(periods[periods < start], odd) if baseline is None else baseline
            drift = Departure("drift", periods[periods >= start], usual)
            return [*self._unlike([], odd[odd < start], usual), drift]
        if baseline is None and len(periods) > 2 and len(stretches[0]) == 1 < len(stretches):
            # One period is no baseline: it is the first that is odd, and not all the others.
            first, usual, *later = stretches
            return [Departure("odd", first, usual), *self._unlike(later, odd, usual)]
        usual = stretches[0] if baseline is None else baseline
        return list(self._unlike(stretches[1:], odd, usual))

    def departures(self, baseline: Ints | None, dates: Collection[int] = ()) -> list[Departure]:
        """From `baseline`, or else from the opening stretch.

        `dates` are where other figures stepped. One of them is taken if it fits nearly as well, so
        that one event does not get two dates.
        """
        periods = self.periods
        if baseline is None:
            return self._onward(periods, None, dates) if len(periods) else []
        if not len(baseline := np.intersect1d(baseline, periods)):
            return []
        backward = periods[periods <= baseline[-1]][::-1]
        stretches, odd = self._split(backward, len(baseline), ())
        earlier = self._unlike(stretches[1:], odd, baseline)
        return [*earlier, *self._onward(periods[periods >= baseline[0]], baseline, dates)]
