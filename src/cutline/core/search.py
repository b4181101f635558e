"""Find the best threshold exactly, over every split of the rows."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .checks import check_number
from .formulas import Scope, Tree
from .metrics import find_metric
from .point import OperatingPoint
from .ranking import ROUNDING
from .table import readable, typed
from .types import Floats

if TYPE_CHECKING:
    from .evaluation import Evaluation

# Flagging one more negative always lowers these, so their best split has just flagged a positive.
_BEST_AT_A_CORNER = ("f1", "accuracy", "balanced_accuracy")

# A small cell is a class's total less the rest, so fractional weights leave it fewer good digits.
LIMIT_ROUNDING = 1e-10


class UnreachableGoal(ValueError):
    """No threshold meets the limits. `nearest` is the OperatingPoint that comes closest."""

    nearest: OperatingPoint


class Limit(NamedTuple):
    metric: str
    sign: int
    """1 for at least, -1 for at most."""
    bound: float

    def shortfall(self, scope: Scope) -> Any:
        """How far short each threshold falls, relative to the bound; NaN where undefined."""
        missed = self.sign * (self.bound - scope[self.metric]) / (abs(self.bound) or 1)
        return np.where(missed <= LIMIT_ROUNDING, 0, missed)

    def __str__(self) -> str:
        return f"{self.metric} at {'least' if self.sign > 0 else 'most'} {readable(self.bound)}"


def read_limits(
    at_least: Mapping[str, float] | None, at_most: Mapping[str, float] | None
) -> list[Limit]:
    limits = []
    for argument, sign, bounds in (("at_least", 1, at_least), ("at_most", -1, at_most)):
        if not isinstance(bounds, Mapping | None):
            raise TypeError(f'{argument} must be a dict, such as {{"precision": 0.9}}.')
        for given, value in (bounds or {}).items():
            name, metric = find_metric(f"A metric in {argument}", given)
            bound = check_number(f"{argument}[{given!r}]", value)
            if metric.unit == "percent" and bound > 1:
                raise ValueError(
                    f"{argument}[{given!r}] is {bound:g}, but {name} is a share between 0 and 1. "
                    f"For {bound:g}%, write {bound / 100:g}."
                )
            limits.append(Limit(name, sign, bound))
    return limits


def tie_rounding(ev: "Evaluation") -> float:
    return LIMIT_ROUNDING if ev._counts.weighted else ROUNDING


def _every_split(ev: "Evaluation") -> Iterator[tuple[Floats, Scope]]:
    for cuts in ev._counts.every_cut():
        yield cuts, ev._scope_at(cuts)


def _corners(ev: "Evaluation") -> Iterator[tuple[Floats, Scope]]:
    upward = ev.higher_is == "positive"
    scores = ev._counts.steps.scores
    with np.errstate(over="ignore"):
        cuts = scores if upward else np.nextafter(scores, np.inf)
    yield cuts, ev._scope(ev._ranking.corner_sums())
    nobody = np.array([np.inf if upward else -np.inf])
    yield nobody, ev._scope_at(nobody)


def _best_point(
    ev: "Evaluation", splits: Iterator[tuple[Floats, Scope]], merit: Callable[[Scope], Any]
) -> OperatingPoint | None:
    """Of the splits with the highest merit, the one that flags fewest. None if all are NaN."""
    fewest = np.max if ev.higher_is == "positive" else np.min
    rounding = tie_rounding(ev)
    finalists, size = [], 0.0
    for cuts, scope in splits:
        values = np.broadcast_to(merit(scope), cuts.shape)
        top = np.fmax.reduce(values, initial=-np.inf)
        if top > -np.inf:
            size = max(size, np.max(np.abs(values), initial=0, where=np.isfinite(values)))
            finalists.append((top, fewest(cuts[values >= top - rounding * size])))
    if not finalists:
        return None
    top = max(value for value, _ in finalists)
    cut = fewest([cut for value, cut in finalists if value >= top - rounding * size])
    return ev.at(ev._counts.thresholds_for(cut)[0])


def best(ev: "Evaluation", objective: Tree, sign: int, limits: list[Limit]) -> OperatingPoint:
    def shortfall(scope: Scope) -> Any:
        return sum(limit.shortfall(scope) for limit in limits)

    def merit(scope: Scope) -> Any:
        values = sign * scope[objective]
        return np.where(shortfall(scope) == 0, values, np.nan) if limits else values

    shortcut = not limits and ev._ranking.defined
    if shortcut and objective == "ks":
        return ev.at(ev.ks_threshold)
    splits = _corners if shortcut and objective in _BEST_AT_A_CORNER else _every_split
    if found := _best_point(ev, splits(ev), merit):
        return found

    nearest = _best_point(
        ev, _every_split(ev), lambda s: np.where(np.isnan(s[objective]), np.nan, -shortfall(s))
    )
    if nearest is None or not limits:
        raise ValueError("The metric, or one that limits it, is undefined at every threshold.")
    reached = ", ".join(f"{m.metric} {readable(getattr(nearest, m.metric))}" for m in limits)
    error = UnreachableGoal(
        f"No threshold has {' and '.join(map(str, limits))}. The nearest that can be reached is "
        f"{reached}, at threshold {typed(nearest.threshold)}."
    )
    error.nearest = nearest
    raise error


def cuts_for_flag_rates(ev: "Evaluation", rates: Floats) -> Floats:
    """For each rate, the cut whose flag rate is nearest; of two, the one that flags fewer."""
    upward = ev.higher_is == "positive"
    candidates = [np.full(len(rates), np.inf)]
    for scores in (tally.scores for tally in ev._counts.sides.values() if len(tally.scores)):
        low, high = np.zeros(len(rates), np.intp), np.full(len(rates), len(scores) - 1)
        while (low < high).any():
            middle = (low + high) // 2
            go_up = (ev._scope_at(scores[middle])["flag_rate"] > rates) == upward
            low = np.where(go_up, np.minimum(middle + 1, high), low)
            high = np.where(go_up, high, middle)
        candidates += [scores[low], scores[np.maximum(low - 1, 0)]]
    cuts = np.sort(candidates, axis=0)[:: -1 if upward else 1]
    distance = np.abs([ev._scope_at(row)["flag_rate"] - rates for row in cuts])
    nearest = (distance <= distance.min(axis=0) + ROUNDING).argmax(axis=0)
    chosen: Floats = cuts[nearest, np.arange(len(rates))]
    return chosen
