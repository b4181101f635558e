"""A paired interval for a change, which holds also when only a few rows move.

To first order, a change is a sum over the cells of `Moves`. Each cell gets the score interval of a
count, and the reaches are added in squares (MOVER). So ten new approvals that all repaid do not
pass for proof: their cell of bad loans is empty, but could well have held three.
"""

import math
from statistics import NormalDist

import numpy as np

from ..counts.cluster_variance import effect_of_sum
from ..types import Floats
from .moves import Moves

_FREEDOM_PER_CUT = 3
"""Where no cutoff is truly better, the best one's squared z is at most a chi-square with these."""


def z_after_choosing(cuts: int, z: float, level: float) -> float:
    """The standard errors by which the best of many cutoffs may flatter itself (Scheffé's way)."""
    if not cuts:
        return z
    freedom = _FREEDOM_PER_CUT * cuts
    spread = 2 / (9 * freedom)  # Wilson and Hilferty's quantile of a chi-square
    cube = 1 - spread + NormalDist().inv_cdf(level) * math.sqrt(spread)
    return max(z, math.sqrt(freedom * cube**3))


def _of_rows(slopes: Floats, sums: Floats, products: Floats) -> tuple[Floats, Floats]:
    """In each cell, the sum of the squares of its rows' parts, and a typical row's part."""
    weight, amount = slopes
    squares = weight**2 * products[0] + 2 * weight * amount * products[1] + amount**2 * products[2]
    squares, total = np.maximum(squares, 0), (slopes * sums).sum(axis=0)
    with np.errstate(all="ignore"):
        return squares, np.nan_to_num(np.sign(total) * np.fmin(squares / abs(total), squares**0.5))


def _design_effect(moves: Moves, slopes: Floats, z: float) -> float:
    if not moves.members:
        return 1.0
    parts = [
        slopes[0][cell] * weights + slopes[1][cell] * amounts
        for cell, _, weights, amounts in moves.members
    ]
    groups = np.concatenate([own.groups for own in moves.members])
    return float(np.nan_to_num(effect_of_sum(np.concatenate(parts), groups).at(z), nan=1))


def reach(moves: Moves, slopes: Floats, z: float, way: int) -> float:
    """How far the change may lie above its figure if `way` is 1, or below it if -1."""
    slopes = slopes.copy()
    # The number of rows is given, so what a typical row adds to a total is not left to chance.
    slopes[0, :2] -= (slopes * moves.sums).sum() / (moves.sums[0, :2].sum() or math.inf)
    squares, own = _of_rows(slopes, moves.sums, moves.products)
    whole = (each.sum(axis=(2, 3), keepdims=True) for each in (moves.sums, moves.products))
    side_squares, of_side = _of_rows(slopes, *whole)
    # A few rows tend to lack the heavy ones, so more of them would be as heavy as their side's.
    heavy = np.where(abs(own) > abs(of_side), own, of_side) * moves.rows.any(axis=0)
    with np.errstate(all="ignore"):  # and heavier by as much as those are uneven, for their skew
        heavy *= np.fmax(moves.rows.sum(axis=(1, 2), keepdims=True) * of_side**2 / side_squares, 1)
    z *= math.sqrt(_design_effect(moves, slopes, z))
    step = z * z * way * np.where(way * heavy > 0, heavy, own) / 2
    return float(np.sqrt(np.square(step + np.sqrt(z * z * squares + step * step)).sum()))
