"""Resample one class's sums between fixed edges, at a cost that does not grow with its rows.

How many rows fall in each group is drawn exactly. Their weight and amount are then drawn with the
mean, variance and covariance that resampling the group's rows would give. A group of one row, or
of equal rows, is therefore resampled exactly.
"""

import math

import numpy as np

from ..counts.clusters import Clusters
from ..counts.counts import Tally
from ..counts.totals import running_total
from ..types import Floats, Ints

_ROWS_PER_BINOMIAL = 10
"""Drawing one binomial costs about as much as drawing this many rows one by one."""
_MOST_CELLS = 4_000_000
"""Of a table of sums by cluster and group. Past this, each resample reads the rows."""
_NEGLIGIBLE = 1e-9
"""A spread this small beside the sum of squares is what rounding left behind."""
_WIDEST_AMOUNTS = 3.0
"""The most that amounts hidden in an engine's bins are taken to vary, relative to their mean."""


def _hidden_squares(tally: Tally, amounts: Floats) -> Floats:
    """Each bin's sum of squares of amounts about its own mean, which an engine does not report.

    Neighbouring bins hold much the same amounts, so the gaps between their means reveal it.
    """
    assert tally.rows is not None
    weights = tally.rows if tally.weights is None else tally.weights
    squares = tally.rows if tally.squares is None else tally.squares
    means, noise = amounts / weights, squares / weights**2
    variance = (_WIDEST_AMOUNTS * np.abs(amounts).sum() / weights.sum()) ** 2
    if len(means) > 1:
        variance = min(variance, np.mean(np.diff(means) ** 2 / (noise[1:] + noise[:-1])))
    hidden: Floats = variance * squares * (1 - 1 / tally.rows)
    return hidden


class Resampler:
    def __init__(self, tally: Tally, edges: Ints, with_amounts: bool, effect: float = 1.0):
        """`edges` are the indexes into the tally before which each resample is summed.

        A design `effect` draws that many times fewer rows, for counts without their clusters.
        """
        bounds, place = np.unique(np.append(edges, [0, len(tally.scores)]), return_inverse=True)
        self._place, self._bounds = place[:-2], bounds
        self._rows = np.diff(tally.before(bounds, "rows"))
        self._size = round(tally.total("rows"))
        self._drawn = max(round(self._size / effect), 1)
        self._group_of_row = None
        if self._size < _ROWS_PER_BINOMIAL * len(self._rows):
            self._group_of_row = np.repeat(np.arange(len(self._rows)), self._rows.astype(np.intp))

        self._with_amounts = with_amounts
        weight, squares = (np.diff(tally.before(bounds, q)) for q in ("weight", "squares"))
        self._mean_weight = weight / self._rows
        spread = self._beyond_rounding(squares - weight * self._mean_weight, squares)
        self._relative_variance = _ratio(spread, weight * self._mean_weight)
        if with_amounts:
            self._fit_amounts(tally, weight, spread)

    def _by_group(self, per_entry: Floats) -> Floats:
        sums: Floats = np.diff(running_total(per_entry)[self._bounds])
        return sums

    @staticmethod
    def _beyond_rounding(spread: Floats, squares: Floats) -> Floats:
        return np.where(spread > _NEGLIGIBLE * squares, spread, 0.0)

    def _fit_amounts(self, tally: Tally, weight: Floats, spread: Floats) -> None:
        """In each group, a row's weighted amount as a line in its weight, plus noise."""
        amounts = np.zeros(0) if tally.amounts is None else tally.amounts
        # In units of the largest, so that no square overflows.
        unit = math.ldexp(1, math.frexp(np.abs(amounts).max(initial=0))[1] - 1)
        amounts, amount = amounts / unit, np.diff(tally.before(self._bounds, "amount")) / unit
        if tally.rows is None:
            own_squares = amounts**2
            products = amounts if tally.weights is None else amounts * tally.weights
        else:
            means = amounts / (tally.rows if tally.weights is None else tally.weights)
            products = means * (tally.rows if tally.squares is None else tally.squares)
            own_squares = means * products + (_hidden_squares(tally, amounts) if self._size else 0)
        mean = amount / self._rows
        covariance = self._by_group(products) - weight * mean
        slope = _ratio(covariance, spread)
        total = self._by_group(own_squares)
        unexplained = total - amount * mean - slope * covariance
        noise = np.sqrt(self._beyond_rounding(unexplained, total) / self._rows)
        self._mean_amount, self._slope, self._noise = mean * unit, slope * unit, noise * unit

    def _draw_rows(self, rng: np.random.Generator, batch: int) -> Ints:
        groups = len(self._rows)
        if not groups:
            return np.zeros((batch, 0), np.intp)
        if self._group_of_row is None:
            return rng.multinomial(self._drawn, self._rows / self._size, batch)
        picks = rng.integers(self._size, size=(batch, self._drawn))
        if groups < self._size:
            picks = self._group_of_row[picks]
        picks += groups * np.arange(batch)[:, None]
        return np.bincount(picks.ravel(), minlength=batch * groups).reshape(batch, groups)

    def sums(self, rng: np.random.Generator, batch: int) -> dict[str, Floats]:
        """`weight` and `weight_below`, and the same for `amount`, one resample a row."""
        rows = self._draw_rows(rng, batch) * (self._size / self._drawn)
        drawn = {"weight": (usual := rows * self._mean_weight)}
        if self._relative_variance.any():
            # Lognormal, so that no weight falls below zero.
            variance = np.log1p(self._relative_variance / np.maximum(rows, 1))
            exponent = np.sqrt(variance) * rng.standard_normal(rows.shape) - variance / 2
            drawn["weight"] = usual * np.exp(exponent)
        if self._with_amounts:
            drawn["amount"] = rows * self._mean_amount + self._slope * (drawn["weight"] - usual)
            drawn["amount"] += np.sqrt(rows) * self._noise * rng.standard_normal(rows.shape)
        sums: dict[str, Floats] = {}
        for quantity, values in drawn.items():
            running = np.zeros((batch, len(self._rows) + 1))
            np.cumsum(values, axis=1, out=running[:, 1:])
            sums[quantity] = running[:, -1:]
            sums[f"{quantity}_below"] = running.take(self._place, axis=1)
        return sums


class ClusterResampler:
    """One class's sums between fixed edges, when each cluster is drawn so many times."""

    def __init__(
        self, clusters: Clusters, side: str, tally: Tally, edges: Ints, with_amounts: bool
    ):
        self._codes = clusters.codes[side]
        bounds, place = np.unique(np.append(edges, [0, len(self._codes)]), return_inverse=True)
        self._starts, self._place = bounds[:-1], place[:-2]
        self._values = {"weight": tally.weights}
        if with_amounts:
            self._values["amount"] = tally.amounts
        self._tables = {}
        if clusters.count * len(bounds) <= _MOST_CELLS:
            self._tables = {n: clusters.table(side, bounds, own) for n, own in self._values.items()}
        self.size = len(bounds) if self._tables else len(self._codes)
        """How many values one resample takes."""

    def _runs(self, times: Floats, quantity: str) -> Floats:
        if self._tables:
            return times @ self._tables[quantity]
        rows, values = times.take(self._codes, axis=1), self._values[quantity]
        return np.add.reduceat(rows if values is None else rows * values, self._starts, axis=1)

    def sums(self, times: Floats) -> dict[str, Floats]:
        sums: dict[str, Floats] = {}
        for quantity in self._values:
            running = np.zeros((len(times), len(self._starts) + 1))
            np.cumsum(self._runs(times, quantity), axis=1, out=running[:, 1:])
            sums[quantity] = running[:, -1:]
            sums[f"{quantity}_below"] = running.take(self._place, axis=1)
        return sums


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """Zero where `bottom` is."""
    quotient: Floats = np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)
    return quotient
