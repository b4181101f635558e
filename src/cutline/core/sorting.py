"""The array kernels that set the speed of everything else."""

import math

import numpy as np

from .types import Floats, Ints


def sorted_with_order(scores: Floats) -> tuple[Floats, Ints]:
    """`scores` ascending, and where each came from. May reuse the memory of `scores`."""
    order = np.argsort(scores)
    return scores[order], order


def count_below(haystack: Floats, needles: Floats) -> Ints:
    """How many of `haystack` lie strictly below each of `needles`. Both are ascending."""
    return haystack.searchsorted(needles)


def running_total(values: Floats) -> Floats:
    """0, then the cumulative sums, which do not depend on the order of the values summed.

    Each value is split into a coarse and a fine part, on grids where addition is exact.
    """
    total = np.zeros(len(values) + 1)
    largest = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    bits = len(values).bit_length() + 1
    coarse_limit = math.ldexp(1, min(math.frexp(largest)[1] + bits, 1023))
    coarse = values + coarse_limit
    coarse -= coarse_limit
    np.cumsum(coarse, out=total[1:])
    fine = np.subtract(values, coarse, out=coarse)
    if fine.any():
        fine_limit = math.ldexp(coarse_limit, bits - 53)
        fine += fine_limit
        fine -= fine_limit
        total[1:] += np.cumsum(fine, out=fine)
    return total
