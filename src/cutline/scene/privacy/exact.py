"""Which sums may be exact, for a reader who can subtract any one of them from any other.

Each sum is over a set of rows that the reader can name. Take the sets as vectors of ones and zeros,
in order of importance, and project each on those already accepted. If adding and subtracting could
single out k rows, the squared length of what is left of the last set involved is at most k. So a
set is accepted only if what is left is nothing, or is long.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ...core.types import Floats, Ints, Mask

FEWEST_FOR_MONEY = 3
"""Of two rows, each would know the other's amount from their sum."""
_SIDES = 3
_ROUNDING = 1e-6


class Entries(NamedTuple):
    """The rows, or groups of rows that are alike in every set."""

    side: Ints
    """0 for a positive, 1 for a negative, and 2 for a row with no outcome."""
    rows: Floats | None
    """None where each entry is one row."""
    step: Ints
    """The outcomes in each step are known already."""


class Sets(NamedTuple):
    """Some sets of rows, each a union of blocks."""

    block: Ints
    """Of each entry."""
    members: Mask
    """By set and block."""


def _shared(entries: Entries, one: Sets, other: Sets) -> Floats:
    """The rows in both, by side, set of `one` and set of `other`."""
    shape = _SIDES, one.members.shape[1], other.members.shape[1]
    if one is other:
        rows = np.bincount(entries.side * shape[1] + one.block, entries.rows, _SIDES * shape[1])
        by_block = one.members * rows.reshape(_SIDES, 1, -1).astype(float)
    else:
        both = (entries.side * shape[1] + one.block) * shape[2] + other.block
        table = np.bincount(both, entries.rows, int(np.prod(shape))).reshape(shape)
        by_block = one.members @ table.astype(float)
    return np.asarray(by_block @ other.members.T)


def _overlaps(entries: Entries, families: Sequence[Sets]) -> Floats:
    starts = np.cumsum([0, *(len(sets.members) for sets in families)])
    shared = np.empty((_SIDES, starts[-1], starts[-1]))
    for i, j in combinations_with_replacement(range(len(families)), 2):
        mine, theirs = slice(*starts[i : i + 2]), slice(*starts[j : j + 2])
        shared[:, mine, theirs] = _shared(entries, families[i], families[j])
        shared[:, theirs, mine] = shared[:, mine, theirs].swapaxes(1, 2)
    return shared


def _known_from_steps(entries: Entries, families: Sequence[Sets]) -> Floats:
    """The overlaps of the sets' projections on the steps, among rows with an outcome."""
    labelled, steps = (
        (entries.side < 2) * (1 if entries.rows is None else entries.rows),
        entries.step,
    )
    sizes = np.bincount(steps, labelled)

    def by_step(sets: Sets) -> Floats:
        blocks = sets.members.shape[1]
        table = np.bincount(sets.block * len(sizes) + steps, labelled, blocks * len(sizes))
        return np.asarray(sets.members @ table.reshape(blocks, -1).astype(float))

    each = np.concatenate([by_step(sets) for sets in families])
    return np.asarray((each / np.maximum(sizes, 1)) @ each.T)


def _accepted(overlaps: Floats, order: Ints, fewest: int) -> Mask:
    """A Cholesky factorisation that passes over each set with a short remainder in any layer."""
    layers, count = overlaps.shape[:2]
    factor, accepted = np.zeros((layers, count, count)), np.zeros(count, bool)
    for turn, place in enumerate(order.tolist()):
        done = factor[:, :turn]
        left = overlaps[:, place] - (done[:, None, :, place] @ done)[:, 0]
        length = left[:, place]
        is_new = length > _ROUNDING
        if not (is_new & (length <= fewest - 1 + _ROUNDING)).any():
            accepted[place] = True
            factor[is_new, turn] = left[is_new] / np.sqrt(length[is_new, None])
    return accepted


def exact_sets(
    entries: Entries,
    families: Sequence[Sets],
    order: Ints,
    fewest: int,
    for_money: int = FEWEST_FOR_MONEY,
) -> tuple[Mask, Mask]:
    """Of all the families' sets, those whose outcomes may be exact, and those whose money may."""
    shared = _overlaps(entries, families)
    unknown = shared[0] + shared[1] - _known_from_steps(entries, families)
    counts = _accepted(unknown[None], order, fewest)
    # Money is summed for each class, and no step's is known.
    return counts, _accepted(shared, order[counts[order]], for_money)
