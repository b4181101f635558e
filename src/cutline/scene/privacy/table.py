"""The pooled table: each group's sums in each cell, and the estimates that stand in for them."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...core.counts.counts import Counts, Quantity, Tally
from ...core.types import Floats, Ints, Mask
from .estimates import NOISE, Floor, drawn_towards, holds, on_grid, pinned, typical_error
from .exact import FEWEST_FOR_MONEY

SIDES = ("pos", "neg", "unlabelled")
_BLUR = 0.01
_NEIGHBOURS = 0.02
"""As a share of the rows: how far a guess for other rows looks on each side."""


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def ratio(top: Any, bottom: Any) -> Floats:
    return np.where(bottom > 0, top, 0) / np.where(bottom > 0, bottom, 1)


def true_table(groups: Sequence[Counts], positions: Floats, summed: Sequence[Quantity]) -> Floats:
    """By quantity, side, group and cell. The first quantity is rows, and the others are money."""
    bounds = np.concatenate([[-np.inf], positions, [np.inf]])
    running = np.zeros((len(summed), len(SIDES), len(groups), len(bounds)))
    for place, counts in enumerate(groups):
        sums = counts.sums_at(bounds, summed)
        running[:, : len(counts.disjoint), place] = [
            [sums[f"{side}_{name}_below"] for side in counts.disjoint] for name in summed
        ]
    return np.diff(running)


def blurred(table: Floats) -> Floats:
    """With a little secret noise on the classes' weights, where rows stand for others.

    Those weights follow from the scores, so an exact sum of them would tell which rows are in it.
    """
    seed = int.from_bytes(hashlib.sha256(table.astype(np.float32).tobytes()).digest(), "little")
    table[1:3, :2] *= np.random.default_rng(seed).normal(1, _BLUR, table[1:3, :2].shape)
    return table


class Typical(NamedTuple):
    """What one row adds to a sum, by quantity of money and side. Rough, unless all are alike."""

    mean: Floats
    spread: Floats
    least: Floats
    """As a share of the mean: -inf for amounts of both signs, and just over 0 for weights."""

    @classmethod
    def of(cls, counts: Counts, money: Sequence[Quantity]) -> "Typical":
        found = np.zeros((3, len(money), len(SIDES)))
        tallies = list(counts.disjoint.values())
        for place, name in enumerate(money):
            for side, tally in enumerate(tallies):
                # A class of one or two rows takes after everyone, or this would describe them.
                like = [tally] if tally.total("rows") >= FEWEST_FOR_MONEY else tallies
                sums, rows = (
                    np.concatenate([per_entry(t, q) for t in like]) for q in (name, "rows")
                )
                mean = sums.sum() / max(rows.sum(), 1)
                spread = math.sqrt(((sums - rows * mean) ** 2).sum() / max(rows.sum(), 1))
                if spread <= 1e-9 * abs(mean):
                    found[0, place, side] = mean
                else:
                    rough = significant(mean, 1), significant(spread, 1)
                    least = -np.inf if (sums < 0).any() else 1e-6 * sums.all()
                    found[:, place, side] = *rough, least
        return cls(*found[..., None, None])


def per_entry(tally: Tally, quantity: Quantity) -> Floats:
    values = tally.per_entry(quantity)
    return np.ones(len(tally.scores)) if values is None else values


@dataclass
class Estimate:
    """What a file tells of some groups, shaped as `true_table` is."""

    sums: Floats
    variance: Floats
    """Of a running sum, by quantity, side and group."""


class Guess(NamedTuple):
    """Of some groups, from the rest of the file. By group and cell."""

    rate: Floats
    """Of positives."""
    room: Floats
    whole: Estimate | None = None
    """What the groups are parts of."""

    @classmethod
    def from_steps(cls, truth: Floats, step_of_cell: Ints, is_shown: bool) -> "Guess":
        """The main rows, whose steps are known: a cell has its step's rate."""
        positives, rows = truth[0, 0, 0], truth[0, :2, 0].sum(axis=0)
        hits, sizes = (np.bincount(step_of_cell, v)[step_of_cell] for v in (positives, rows))
        rate = ratio(hits if is_shown else sizes / 2, sizes)[None]
        return cls(rate, rows * rate * (1 - rate) * (1 - ratio(rows, sizes)))

    @classmethod
    def as_parts(cls, truth: Floats, whole: Estimate) -> "Guess":
        """A part has the whole's rate, and surely so where it has a cell to itself."""
        rows, sizes = truth[0, :2].sum(axis=0), whole.sums[0, :2].sum(axis=0)
        rate = ratio(whole.sums[0, 0], sizes)
        return cls(rate, rows * rate * (1 - rate) * (1 - ratio(rows, sizes)).clip(0), whole)

    @classmethod
    def by_rank(cls, truth: Floats, main: Estimate, order: slice) -> "Guess":
        """Other rows, or another score, have the main rate at the same rank."""
        positives, negatives = (np.append(0, side[0][order].cumsum()) for side in main.sums[0, :2])
        shares = (positives + negatives) / (everyone := max(positives[-1] + negatives[-1], 1))
        rows = truth[0, :2].sum(axis=0)
        own = rows.sum(axis=0) / max(rows.sum(), 1)
        middle = own.cumsum() - own / 2
        reach = own / 2 + np.minimum(_NEIGHBOURS, np.minimum(middle, 1 - middle) / 2)
        low, high = (middle - reach).clip(0), (middle + reach).clip(max=1)
        hits = np.interp(high, shares, positives) - np.interp(low, shares, positives)
        rate = ratio(hits, (high - low) * everyone).clip(0, 1)[None]
        unsure = (rate + (positives[-1] + 1) / (everyone + 2)) / 2
        return cls(rate, 2 * rows * unsure * (1 - unsure))


class Pins(NamedTuple):
    """Sums that may be exact, over some of the groups."""

    groups: slice
    sets: Mask
    """By set, and then by group and cell in one axis."""
    allowed: Mask
    """By quantity and set. `estimated` takes back any that it could not meet."""


def estimated(
    truth: Floats,
    guess: Guess,
    typical: Typical,
    pins: Sequence[Pins],
    floor: Floor,
    rng: np.random.Generator,
    exact_steps: bool = False,
) -> Estimate:
    """How many rows lie in each cell is no secret. Their outcomes and their money are."""
    labelled = truth[0, :2].sum(axis=0)
    positives, error = labelled * guess.rate, np.sqrt(guess.room.sum(axis=-1))
    if exact_steps:  # in whole rows, which resampling needs
        positives = np.diff(np.floor(positives.cumsum(axis=-1) + 0.5 + 1e-9), prepend=0)
    else:
        positives += drawn_towards(
            truth[0, 0] - positives, guess.room, labelled, floor.rows, rng, floor.unit
        )
        positives = on_grid(positives.clip(0, labelled).ravel(), np.empty(0, bool))
        positives, error = positives.reshape(labelled.shape), typical_error(guess.room, floor.unit)
    for groups, sets, allowed in pins:
        own, room, most, true = (
            each[groups].reshape(1, -1) for each in (positives, guess.room, labelled, truth[0, 0])
        )
        chosen = sets[allowed[0]]
        if not exact_steps:
            own = on_grid(pinned(own, room, (0 * most, most), chosen, true @ chosen.T)[0], chosen)
            positives[groups] = own.reshape(-1, labelled.shape[1])
        allowed &= holds(own, sets, true @ sets.T)[0]
    rows = np.array([positives, labelled - positives, truth[0, 2]])
    variance = np.array([error, error, 0 * error]) ** 2
    found = Estimate(rows[None], variance[None])
    if len(truth) > 1:
        found = _with_money(found, truth, guess.whole, typical, pins, floor, rng)
    if guess.whole:
        shares = ratio(rows.sum(axis=-1), guess.whole.sums[0].sum(axis=-1))
        found.variance += shares * guess.whole.variance
    return found


def _with_money(
    counted: Estimate,
    truth: Floats,
    whole: Estimate | None,
    typical: Typical,
    pins: Sequence[Pins],
    floor: Floor,
    rng: np.random.Generator,
) -> Estimate:
    """Each estimated row gets a mean, and only the departures from that are looked at.

    So money is no second look at the outcomes.
    """
    rows, true_rows, true = counted.sums[0], truth[0], truth[1:]
    mean = ratio(whole.sums[1:], whole.sums[0]) if whole else typical.mean
    free = (1 - ratio(rows, whole.sums[0])).clip(0) if whole else 1.0

    # Mortgages are larger than card loans, and so are their errors.
    size = true_rows.sum(axis=-1, keepdims=True)
    level = ratio(true.sum(-1, keepdims=True), (true_rows * mean).sum(-1, keepdims=True))
    unevenness = ratio(typical.spread, typical.mean).clip(max=2)
    level *= np.exp(rng.normal(0, NOISE * floor.unit, level.shape) * unevenness / size.clip(1))
    enough = (size >= max(FEWEST_FOR_MONEY, floor.for_money)) & (size.sum(axis=0) >= floor.rows)
    level = np.where(enough & (unevenness > 0) & (typical.least >= 0), level.clip(1e-6), 1)
    mean, spread = mean * level**free, typical.spread * level

    room = np.broadcast_to(rows * free, true.shape)
    departures = ratio(true - true_rows * mean, spread)
    sizes = np.broadcast_to(rows, true.shape)
    money = rows * mean + spread * drawn_towards(
        departures, room, sizes, floor.rows, rng, floor.unit
    )
    least = np.where(typical.least < 0, -np.inf, typical.least.clip(0) * rows * mean)
    money, leeways = money.clip(least), room * spread**2
    for groups, sets, allowed in pins:
        for place, chosen in enumerate(allowed[1:]):
            own, leeway, low, real = (
                each[place, :, groups].reshape(len(SIDES), -1)
                for each in (money, leeways, least, true)
            )
            own = pinned(
                own, leeway, (low, np.full_like(low, np.inf)), sets[chosen], real @ sets[chosen].T
            )
            money[place, :, groups] = own.reshape(len(SIDES), -1, rows.shape[-1])
            chosen &= holds(own, sets, real @ sets.T).all(axis=0)
    usual = ratio(np.abs(money).sum(axis=-1), rows.sum(axis=-1))
    variance = usual**2 * counted.variance + (spread[..., 0] * typical_error(room, floor.unit)) ** 2
    return Estimate(
        np.concatenate([counted.sums, money]), np.concatenate([counted.variance, variance])
    )
