"""Curves that are near the truth and tell of no single row.

A curve starts as a guess from what the file holds anyway. It is drawn towards a few running sums
of the truth, each with noise added, and then pinned to the sums that may be exact. Arrays have one
entry for each cell in their last axis. `room` is the variance of a guess: where it is 0, the guess
is known to be right and stays.
"""

from typing import Any, NamedTuple

import numpy as np

from ...core.types import Floats, Ints, Mask

NOISE = 1.5
"""In rows, or with `groups=` in groups, on each running sum."""
KNOTS = 24
_SHARES = np.sin(np.linspace(0, np.pi / 2, KNOTS + 1)[1:]) ** 2
"""Closer together in the tails, where a rare class is."""
_GRID = 64
_MOST_ROUNDS = 40


class Floor(NamedTuple):
    """`min_group` in rows. With `groups=`, these are as large as the groups make them."""

    rows: Any
    """How many a sum of outcomes needs: one number, or a column with each series' own."""
    for_money: int
    unit: float = 1.0
    """How many make one case, which the noise must hide."""


def knots(rows: Floats, min_group: int | Ints) -> tuple[Ints, Mask]:
    """The last cell of each stretch of about `min_group` rows or more, and which are in use."""
    running = rows.cumsum(axis=-1)
    total = running[..., -1:]
    stretches = np.floor(total / min_group + 1e-9)
    wanted = np.ceil(_SHARES * stretches) * total / np.maximum(stretches, 1)
    last = (running[..., None, :] < wanted[..., None] - 1e-6).sum(axis=-1)
    return last, (np.diff(last, prepend=-1) > 0) & (stretches > 0)


def drawn_towards(
    errors: Floats,
    room: Floats,
    rows: Floats,
    min_group: int | Ints,
    rng: np.random.Generator,
    unit: float = 1.0,
) -> Floats:
    """What to add to a guess, given its `errors` in units of one row.

    It is the best linear estimate from the noisy sums, so a guess that was surer than the noise
    hardly moves. `unit` rows make one case.
    """
    last, used = knots(rows, min_group)
    errors, room = errors / unit, room / unit
    seen = np.take_along_axis(errors.cumsum(axis=-1), last, -1) + rng.normal(0, NOISE, last.shape)
    variance = np.take_along_axis(room.cumsum(axis=-1), last, -1) * used
    together = np.minimum(variance[..., None], variance[..., None, :]) + NOISE**2 * np.eye(KNOTS)
    pulls = np.linalg.solve(together, (seen * used)[..., None])
    # A cell is pulled by each knot at or after it.
    at_cells = np.zeros(room.shape)
    np.add.at(at_cells, (*np.indices(last.shape, sparse=True)[:-1], last), pulls[..., 0])
    change: Floats = unit * room * at_cells[..., ::-1].cumsum(axis=-1)[..., ::-1]
    return change


def typical_error(room: Floats, unit: float) -> Floats:
    """Of a running sum, in rows: the noise, and what is missed between two knots."""
    total = room.sum(axis=-1) / unit
    error: Floats = unit * np.sqrt(np.minimum(NOISE**2, total / 4) + total / (6 * KNOTS))
    return error


def pinned(
    guess: Floats, room: Floats, bounds: tuple[Floats, Floats], sets: Mask, sums: Floats
) -> Floats:
    """The nearest values within `bounds` that have these sums over `sets`. One line a quantity."""
    values, members = guess.clip(*bounds), sets.astype(float)
    for _ in range(_MOST_ROUNDS):
        if holds(values, sets, sums, 1e-11).all():
            break
        together = (members * room[:, None]) @ members.T
        gaps = (sums - values @ members.T)[..., None]
        pulls = np.linalg.pinv(together, 1e-13, hermitian=True) @ gaps
        wanted = values + room * (pulls[..., 0] @ members)
        values = wanted.clip(*bounds)
        room = np.where(values == wanted, room, room * 1e-4)  # the others must make up for it
    return values


def holds(values: Floats, sets: Mask, sums: Floats, tolerance: float = 1e-10) -> Mask:
    """Whether each set has its sum."""
    size = np.abs(values).sum(axis=-1, keepdims=True)
    same: Mask = np.abs(values @ sets.T - sums) <= tolerance * size
    return same


def on_grid(rows: Floats, sets: Mask) -> Floats:
    """In 64ths of a row, which add up with no rounding, if the sets' sums can stay as they are."""
    order = np.lexsort(~sets[::-1]) if len(sets) else np.arange(len(rows))
    running, rounded = rows[order].cumsum() * _GRID, np.empty_like(rows)
    for offset in (0.5, 0.3, 0.7, 0.1, 0.9):
        rounded[order] = np.diff(np.floor(running + offset), prepend=0) / _GRID
        if not len(sets) or holds(rounded, sets, sets @ rows).all():
            return rounded
    return np.where(rows < 1e-9, 0, rows)
