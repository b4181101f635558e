"""Thresholds that people can retype: the shortest decimals that make a given split."""

import numpy as np

from .types import Floats


def _scaled(digits: Floats, exponent: Floats) -> Floats:
    """digits * 10**exponent, rounded as its decimal spelling would be."""
    power = 10.0 ** np.abs(exponent)
    value = np.where(exponent < 0, digits / power, digits * power)
    # Powers of ten are exact in float64 only up to 1e22.
    inexact = np.flatnonzero(((np.abs(exponent) > 22) | (np.abs(digits) > 2**53)) & (digits != 0))
    value[inexact] = [float(f"{digits[i]:.0f}e{exponent[i]:.0f}") for i in inexact]
    return value + 0.0  # no negative zero


def shortest_between(low: Floats, high: Floats, precision: type = np.float64) -> Floats:
    """For each gap, the shortest decimal t with low < t <= high once rounded to `precision`.

    Of several, the nearest to the middle. A gap at least 10**k wide holds a multiple of 10**k, and
    at most one multiple of the next power, so only neighbouring powers need trying.
    """
    low, high = low.astype(np.float64), high.astype(np.float64)
    result = high.copy()
    unsolved = np.arange(len(high))
    with np.errstate(all="ignore"):
        finest = np.maximum(np.floor(np.log10(high - low)), -307)
        for coarser in (1, 0, -1):
            for other_side in (False, True):
                lower, upper, exponent = low[unsolved], high[unsolved], finest[unsolved] + coarser
                middle = (lower + upper) / 2 / 10.0**exponent
                digits = np.floor(middle + 0.5)
                if other_side:
                    digits += np.where(digits > middle, -1, 1)
                candidate = _scaled(digits, exponent)
                rounded: Floats = candidate.astype(precision)
                fits = (lower < rounded) & (rounded <= upper)
                result[unsolved[fits]] = candidate[fits]
                unsolved = unsolved[~fits]
    return result


def for_either_precision(thresholds: Floats) -> Floats:
    """Numbers that split float32 scores as `thresholds` do, compared in float32 or in float64."""
    with np.errstate(over="ignore"):
        rounded = thresholds.astype(np.float32)
    rounded_down = np.flatnonzero((rounded < thresholds) & np.isfinite(rounded))
    high = rounded[rounded_down].astype(np.float64)
    halfway = (np.nextafter(rounded[rounded_down], np.float32(-np.inf)) + high) / 2
    literals = thresholds.copy()
    literals[rounded_down] = shortest_between(halfway, high)
    return literals
