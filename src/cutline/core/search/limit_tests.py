"""Whether rows that a policy was not chosen on show that a limit holds, or that it is broken.

The population's cells are drawn from a Dirichlet distribution around the rows' cells, with one more
row in each cell that speaks for the other verdict. For a share of rows that is Clopper and
Pearson's exact test, and it extends to weights, amounts and any formula.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..decision import ZONES, Decision
from ..metrics.catalog import ALL_METRICS
from ..metrics.cells import BY_SIDE, OF_KNOWN_ROWS, OTHER_CLASS
from ..metrics.design_effects import effect_in
from ..metrics.formulas import Scope
from ..sample import Sample
from ..types import Floats
from .goals import Limit

Verdict: TypeAlias = Literal["holds", "broken", "cannot tell"]

_DRAWS = 20_000


class _Cell(NamedTuple):
    side: str
    weight: float
    squares: float
    amount: float
    amount_spread: float
    """The standard error of `amount` that is left once `weight` is known."""
    heaviest: float
    largest: float
    """The weight, and the amount, of a row of this class that the sample may just have missed."""


def _squared_amounts(sample: Sample, decision: Decision, segment: str | None, side: str) -> Floats:
    """By zone. An engine's entry of several rows is taken to vary by as much as its mean."""
    tally = sample.counts.tallies.get(side)
    if tally is None or tally.amounts is None:
        return np.zeros(len(ZONES))
    rows = 1.0 if tally.rows is None else tally.rows
    squares = tally.amounts**2 / rows * (2 - 1 / rows)
    zones = decision.zones(sample.direction, tally.scores, segment)
    return np.bincount(zones, squares, len(ZONES)).astype(np.float64)


def _cells(sample: Sample, segments: Mapping[str, Sample], decision: Decision) -> dict[str, _Cell]:
    reviewing = decision.review_threshold is not None
    sums = decision.sums(sample, segments, (*sample.counts.quantities, "squares"))
    scope = sample.with_base_rate(None).scope(sums | OF_KNOWN_ROWS, reviewing=reviewing)
    parts: Mapping[Any, Sample] = segments if decision.thresholds else {None: sample}
    cells = {}
    for side, tally in sample.counts.tallies.items():
        squared = sum(_squared_amounts(part, decision, name, side) for name, part in parts.items())
        rows = 1.0 if tally.rows is None else tally.rows
        heaviest, largest = (
            1.0 if values is None else float(np.max(np.abs(values) / rows, initial=0)) or 1.0
            for values in (tally.weights, tally.amounts)
        )
        for zone, name, own in zip(ZONES, BY_SIDE[side], np.asarray(squared), strict=True):
            if name in scope.definitions and (reviewing or zone != "reviewed"):
                weight, squares = (max(float(scope[name + end]), 0) for end in ("", "_squares"))
                amount = float(scope[f"{name}_amount"]) if sample.counts.has_amounts else 0.0
                spread = np.sqrt(max(own - amount**2 * squares / weight**2, 0)) if weight else 0
                cells[name] = _Cell(side, weight, squares, amount, spread, heaviest, largest)
    if sample.shape.estimated:  # a weight goes with the score, not the class
        for name in OTHER_CLASS.keys() & cells.keys():
            own, other = cells[name], cells[OTHER_CLASS[name]]
            if weight := own.weight + other.weight:
                cells[name] = own._replace(heaviest=(own.squares + other.squares) / weight)
    return cells


class LimitTests:
    def __init__(self, sample: Sample, segments: Mapping[str, Sample], decision: Decision):
        self._sample, self._cells = sample, _cells(sample, segments, decision)
        reviewing = decision.review_threshold is not None
        self._scope = sample.scope({"threshold": decision.threshold}, reviewing=reviewing)
        self._design = decision.design(sample, segments)
        self._at_cuts = sample.scope(decision.sums(sample, segments), reviewing=reviewing)

    def _effect(self, limit: Limit) -> float:
        """A share's own design effect. Money, or any other formula, may cluster to the full."""
        if not limit.is_share:
            return max(float(np.max(effect.most)) for effect in self._design.shares.values())
        hits, misses = (cells.split() for cells in ALL_METRICS[limit.metric].split or ())
        return float(effect_in(self._at_cuts, self._design, self._sample.shape, hits, misses))

    def _draws(self, effect: float) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """Each cell's weight and amount, and the size of one more row in it."""
        random = np.random.default_rng(0)
        drawn: dict[str, Floats] = {}
        one_more: dict[str, Floats] = {}
        for name, cell in self._cells.items():
            rows = cell.weight**2 / cell.squares / effect if cell.squares else 0
            factor = random.gamma(rows, 1 / (rows or 1), _DRAWS)
            amount = cell.amount * factor + random.normal(
                0, cell.amount_spread * effect**0.5, _DRAWS
            )
            drawn[name] = np.array([cell.weight * factor, amount])
            one_more[name] = effect * random.exponential(size=_DRAWS)
        return drawn, one_more

    def _value(self, limit: Limit, drawn: Mapping[str, Floats]) -> Any:
        """Of cells that are scaled to the sample's size, or at a base rate to each class's."""
        scales = self._sample.scales
        values = dict(self._scope.values)
        for name, cell in self._cells.items():
            kin = [n for n, other in self._cells.items() if not scales or other.side == cell.side]
            total = sum(self._cells[n].weight for n in kin) * (scales or {}).get(
                f"{cell.side}_scale", 1
            )
            scaled = drawn[name] * total / np.maximum(sum(drawn[n][0] for n in kin), 1e-300)
            values[name], values[f"{name}_amount"] = scaled
        return limit.sign * Scope(self._scope.definitions, values)[limit.tree]

    def _leaning(self, limit: Limit, way: int) -> Floats:
        """The draws' lead over the bound, with a row added wherever that moves it this way."""
        seen = {name: np.array([cell.weight, cell.amount]) for name, cell in self._cells.items()}
        here, (drawn, one_more) = self._value(limit, seen), self._draws(self._effect(limit))
        for name, cell in self._cells.items():
            rows = [np.array([cell.heaviest, amount]) for amount in (0, cell.largest)]
            gains = [way * (self._value(limit, seen | {name: seen[name] + r}) - here) for r in rows]
            if np.fmax(*gains) > 1e-12 * abs(here):
                row = rows[int(np.nanargmax(gains))]
                drawn[name] = drawn[name] + np.outer(row, one_more[name])
        return np.broadcast_to(self._value(limit, drawn) - limit.sign * limit.bound, _DRAWS)

    def verdict(self, limit: Limit, value: float, risk: float, risk_of_broken: float) -> Verdict:
        """`value` is its metric on these rows. Each risk is the chance of a false verdict."""
        if np.isnan(value):
            return "cannot tell"
        if limit.shortfall_of(value) == 0:
            return "holds" if np.mean(self._leaning(limit, -1) >= 0) >= 1 - risk else "cannot tell"
        is_broken = np.mean(self._leaning(limit, 1) < 0) >= 1 - risk_of_broken
        return "broken" if is_broken else "cannot tell"
