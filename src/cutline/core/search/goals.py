"""What a search is asked for: an objective, its limits, and which thresholds may be used."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..checks import check_choice, check_number, check_share, listing
from ..counts.ranks import ROUNDING
from ..counts.steps import check_step
from ..metrics.catalog import ALL_METRICS, REVIEW_CELL_METRICS, REVIEW_METRICS, find_metric
from ..metrics.formulas import Formula, Scope, Symbol, Tree
from ..metrics.own_metric import own_metric
from ..metrics.point import OperatingPoint
from ..sample import Sample
from ..table import readable
from ..types import Floats

Bounds: TypeAlias = Mapping[Any, float]
"""By metric: its name, a formula, or a (name, formula) pair."""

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
    formula: Tree | None = None
    """If the metric is the user's own. `metric` is then only its name."""

    @property
    def tree(self) -> Tree:
        return self.metric if self.formula is None else self.formula

    @property
    def is_share(self) -> bool:
        return self.formula is None and ALL_METRICS[self.metric].split is not None

    def value_at(self, point: OperatingPoint) -> float:
        return point.compute(lambda _: Symbol(self.tree))

    def shortfall(self, scope: Scope) -> Any:
        """How far short each threshold falls, relative to the bound; NaN where undefined."""
        return self.shortfall_of(scope[self.tree])

    def shortfall_of(self, value: Any) -> Any:
        missed = self.sign * (self.bound - value) / (abs(self.bound) or 1)
        return np.where(missed <= LIMIT_ROUNDING, 0, missed)

    def __str__(self) -> str:
        return f"{self.metric} at {'least' if self.sign > 0 else 'most'} {readable(self.bound)}"


def read_objective(sample: Sample, metric: str | Formula) -> tuple[Tree, int]:
    """A metric's tree, and 1 if more is better or -1 if less is."""
    if own := own_metric(metric, sample.names):
        return own.tree, 1
    name, found = find_metric("metric", metric)
    if name.startswith("profit") and not sample.payoffs.given:
        raise ValueError(f"{name} needs payoff= or payoff_per_amount=.")
    if name not in sample.names:
        raise ValueError(f"{name} needs amount=, the money at stake in each row.")
    return name, -1 if found.lower_is_better else 1


def read_limits(sample: Sample, at_least: Bounds | None, at_most: Bounds | None) -> list[Limit]:
    limits = []
    for argument, sign, bounds in (("at_least", 1, at_least), ("at_most", -1, at_most)):
        if not isinstance(bounds, Mapping | None):
            raise TypeError(f'{argument} must be a dict, such as {{"precision": 0.9}}.')
        for given, value in (bounds or {}).items():
            if own := own_metric(given, sample.names):
                bound = check_number(f"{argument}[{own!r}]", value)
                limits.append(Limit(str(own), sign, bound, own.tree))
                continue
            name, metric = find_metric(f"A metric in {argument}", given)
            bound = check_number(f"{argument}[{given!r}]", value)
            if metric.unit == "percent" and bound > 1:
                raise ValueError(
                    f"{argument}[{given!r}] is {bound:g}, but {name} is a share between 0 and 1. "
                    f"For {bound:g}%, write {bound / 100:g}."
                )
            read_objective(sample, name)  # refuses profit without payoffs
            is_whole = not sample.counts.has_own_weights and sample.scales is None
            if is_whole and metric.unit == "count" and 0 < bound < 1:
                raise ValueError(
                    f"{name} is a number of rows, so {bound:g} is less than one row. "
                    "For a share, limit a rate such as flag_rate."
                )
            limits.append(Limit(name, sign, bound))
    return limits


def tie_rounding(sample: Sample) -> float:
    return LIMIT_ROUNDING if sample.counts.weighted else ROUNDING


def tolerance(sample: Sample, values: Floats) -> float:
    """How far apart two of these values can be and still be equally good."""
    size = np.max(np.abs(values), initial=0, where=np.isfinite(values))
    return tie_rounding(sample) * float(size)


class Goal(NamedTuple):
    objective: Tree
    sign: int
    """1 for the most, -1 for the least."""
    limits: list[Limit]
    confidence: float | None
    review: bool
    step: float | None
    reads_threshold: bool
    """Whether a formula uses the threshold itself, and not only the split that it makes."""

    def shortfall(self, scope: Scope) -> Any:
        return sum(limit.shortfall(scope) for limit in self.limits)

    def worth(self, scope: Scope) -> Any:
        return self.sign * scope[self.objective]

    def merit(self, scope: Scope) -> Any:
        """More is better. NaN where a limit is missed on these rows."""
        worth = self.worth(scope)
        return np.where(self.shortfall(scope) == 0, worth, np.nan) if self.limits else worth

    def nearness(self, scope: Scope) -> Any:
        """Zero where every limit is met, and below zero elsewhere."""
        return np.where(np.isnan(scope[self.objective]), np.nan, -self.shortfall(scope))


def _read_confidence(given: float, limits: list[Limit]) -> float:
    confidence = check_share("confidence", given)
    if confidence <= 0.5:
        raise ValueError(f"confidence must be above 0.5, such as 0.95, not {confidence:g}.")
    if not limits:
        raise ValueError(
            'confidence is about limits, and there is none. Add one, as in at_least={"precision": '
            "0.5}. For what the best threshold should deliver on new data, use expected_best."
        )
    for limit in limits:
        if not limit.is_share:
            rates = [name for name, metric in ALL_METRICS.items() if metric.split]
            raise ValueError(
                f"confidence cannot cover {limit.metric}, which is not a share of rows. "
                f"Limit one of {listing(rates, 30)} instead, or leave confidence out."
            )
    return confidence


def _reads_threshold(sample: Sample, trees: list[Tree]) -> bool:
    sums = sample.sums_at(np.inf)
    del sums["threshold"]
    # A scope computes a name only once a formula asks for it.
    scope = sample.scope(sums, {"threshold": np.nan})
    for tree in trees:
        scope[tree]
    return "threshold" in scope.values


def read_goal(
    sample: Sample,
    metric: str | Formula,
    *,
    at_least: Bounds | None = None,
    at_most: Bounds | None = None,
    confidence: float | None = None,
    review: bool = False,
    step: float | None = None,
    sign: int | None = None,
) -> Goal:
    limits = read_limits(sample, at_least, at_most)
    objective, own_sign = read_objective(sample, metric)
    check_choice("sign", sign, (None, 1, -1))
    if not isinstance(review, bool | np.bool_):
        raise TypeError(f"review must be True or False, not {review!r}.")
    if not review and not sample.shape.reviewing:
        for name in (objective, *(limit.tree for limit in limits)):
            if isinstance(name, str) and name in REVIEW_METRICS | REVIEW_CELL_METRICS:
                raise ValueError(f"{name} needs a review band. Pass review=True to find one.")
    return Goal(
        objective,
        sign or own_sign,
        limits,
        None if confidence is None else _read_confidence(confidence, limits),
        bool(review),
        None if step is None else check_step(step),
        _reads_threshold(sample, [objective, *(limit.tree for limit in limits)]),
    )
