"""The best pair of a threshold and a review threshold."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..metrics.formulas import Scope, Tree
from ..types import Floats, Ints, Mask
from .confidence import Claim, risk_for_each, shown_to_hold, tightened
from .goals import LIMIT_ROUNDING, Goal, Limit, tolerance
from .separation import Parts, separate
from .splits import Splits

GRID = 700
"""Where a goal does not separate, every pair of this many splits is tried."""
_MOST_SWEEPS = 20
_SHARE = "review_rate"


class Pair(NamedTuple):
    """Places among the splits. The second is never before the first."""

    first: int
    second: int


def _window_maxima(values: Floats, starts: Ints, ends: Ints) -> Floats:
    """The greatest of each `values[start:end]`, from two runs of a power of two that cover it."""
    lengths = np.maximum(ends - starts, 0)
    if (ends == len(values)).all():
        onward = np.fmax.accumulate(values[::-1])[::-1]
        return np.where(lengths, onward.take(starts, mode="clip"), np.nan)
    found = np.full(len(starts), np.nan)
    levels = np.frexp(lengths)[1].astype(np.int8) - 1
    runs, spare = values.copy(), np.empty_like(values)
    for level in range(levels.max() + 1):
        width = 1 << level
        here = np.flatnonzero(levels == level)
        found[here] = np.fmax(runs[starts[here]], runs[ends[here] - width])
        doubled = np.fmax(runs[:-width], runs[width:], out=spare[: max(len(runs) - width, 0)])
        runs, spare = doubled, runs
    return found


def _best_in_windows(
    first: Floats, second: Floats, starts: Ints, ends: Ints, slack: float
) -> Pair | None:
    """The pair with the greatest sum. Of equals, it flags fewest, and then reviews fewest."""
    totals = first + _window_maxima(second, starts, ends)
    top = np.fmax.reduce(totals, initial=-np.inf)
    if top == -np.inf:
        return None
    place = int(np.argmax(totals >= top - slack))
    window = first[place] + second[starts[place] : ends[place]]
    return Pair(place, int(starts[place] + np.argmax(window >= top - slack)))


class Band:
    """One search over the pairs of some splits."""

    def __init__(self, splits: Splits, goal: Goal):
        self.splits, self.goal, self.size = splits, goal, len(splits.cuts)
        self.scope = splits.with_band(splits.sums)
        """Each split with an empty band, which is enough to compute either part of a formula."""
        self.objective = separate(self.scope, goal.objective)
        if goal.confidence is not None:
            risk = risk_for_each(goal.limits, goal.confidence, apart=True)
            limits = [
                tightened(own, splits.sample, self.scope, risk) if own.metric == _SHARE else own
                for own in goal.limits
            ]
            self.goal = goal._replace(limits=limits)
        self.limits = [(limit, separate(self.scope, limit.tree)) for limit in self.goal.limits]

    def _values(self, part: Tree | None, sign: int) -> Floats:
        return np.zeros(self.size) if part is None else self.scope[["multiply", sign, part]]

    def _window(self, limit: Limit, parts: Parts) -> tuple[Ints | int, Ints | int] | None:
        """The review thresholds that meet a limit with each threshold, if they form one run."""
        first, second = (self._values(part, limit.sign) for part in parts[:2])
        spare = LIMIT_ROUNDING * (abs(limit.bound) or 1)
        needed = limit.sign * (limit.bound - parts.constant) - spare - first
        if (second[1:] <= second[:-1]).all():
            ends = np.searchsorted(-second, -needed, "right")
            return 0, np.where(np.isnan(needed), 0, ends)
        if (second[1:] >= second[:-1]).all():
            return np.searchsorted(second, needed), self.size
        return None

    def _met(self, limit: Limit) -> Any:
        """Where a limit that one of the thresholds decides is met."""
        if self.goal.confidence is None:
            return limit.shortfall(self.scope) == 0
        claim = Claim.of(limit)
        tested = claim.trials(self.splits.sample, self.scope)
        successes, trials, _ = np.broadcast_arrays(*tested, self.splits.cuts)
        risk = risk_for_each(self.goal.limits, self.goal.confidence, apart=True)
        return shown_to_hold(claim, successes, trials, risk)

    def search(self) -> tuple[Pair | None, bool]:
        """The best pair if any meets the limits, and whether that is certain."""
        allowed = np.ones((2, self.size), bool)
        starts, ends = np.arange(self.size), np.full(self.size, self.size)
        separable = self.objective is not None
        for limit, parts in self.limits:
            if parts and (parts.first is None or parts.second is None):
                allowed[int(parts.second is not None)] &= self._met(limit)
            elif self.goal.confidence is not None and limit.metric != _SHARE:
                raise ValueError(
                    f"confidence cannot cover {limit.metric} with review=True, since both "
                    "thresholds move it. Limit a rate that one of them decides, such as bad_rate "
                    "or precision, or leave confidence out."
                )
            elif parts and (window := self._window(limit, parts)):
                starts, ends = np.maximum(starts, window[0]), np.minimum(ends, window[1])
            else:
                separable = False
        if separable and self.objective:
            first, second = (self._values(part, self.goal.sign) for part in self.objective[:2])
            first += self.goal.sign * self.objective.constant
            slack = sum(tolerance(self.splits.sample, part) for part in (first, second))
            first[~allowed[0]] = second[~allowed[1]] = np.nan
            return _best_in_windows(first, second, starts, ends, slack), True
        pair = self._climb(self.goal.merit, allowed)
        if pair is None and self.size > GRID and (start := self.nearest()):
            pair = self._climb(self.goal.merit, allowed, start)
        return pair, self.size <= GRID

    def nearest(self) -> Pair | None:
        """The pair that comes closest to meeting the limits."""
        return self._climb(self.goal.nearness, np.ones((2, self.size), bool))

    def _spread(self) -> Ints:
        """Places from end to end, closer together near the ends."""
        if self.size <= GRID:
            return np.arange(self.size)
        shares = np.sin(np.linspace(0, np.pi / 2, GRID)) ** 2
        return np.unique(np.rint(shares * (self.size - 1)).astype(np.intp))

    def _climb(
        self, merit: Callable[[Scope], Any], allowed: Mask, start: Pair | None = None
    ) -> Pair | None:
        """The best pair of a grid, bettered by moving either threshold, or both a little."""

        def best_of(firsts: Ints, seconds: Ints) -> Pair | None:
            across = firsts[:, None]
            fine = (across <= seconds) & allowed[0][across] & allowed[1][seconds]
            values = np.where(fine, merit(self.splits.pairs(across, seconds)), np.nan)
            top = np.fmax.reduce(values, axis=None, initial=-np.inf)
            if top == -np.inf:
                return None
            place = np.argmax(values >= top - tolerance(self.splits.sample, values))
            return Pair(int(firsts[place // len(seconds)]), int(seconds[place % len(seconds)]))

        def around(place: int, stride: int) -> Ints:
            return np.unique(np.clip(place + stride * np.arange(-100, 101), 0, self.size - 1))

        pair = start or best_of(self._spread(), self._spread())
        if pair is None or self.size <= GRID:
            return pair
        every = np.arange(self.size)
        for _ in range(_MOST_SWEEPS):
            before = pair
            for stride in (self.size // (50 * GRID) + 1, 1):
                pair = pair and best_of(around(pair.first, stride), around(pair.second, stride))
            pair = pair and best_of(every, np.array([pair.second]))
            pair = pair and best_of(np.array([pair.first]), every)
            if pair in (before, None):
                break
        return pair
