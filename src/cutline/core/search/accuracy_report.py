"""A diagnostic test's accuracy, at a given threshold or at one chosen for a rate."""

import math
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np

from ..checks import MAX_GRADES, check_share
from ..counts.counts import Sums
from ..counts.design import Design
from ..decision import Decision
from ..metrics.accuracy import REPORTED, Chosen, HeldRate, accuracy_definitions
from ..metrics.formulas import Scope
from ..metrics.rate_intervals import interval_definitions, interval_values
from ..ranking.normal import z_for
from ..sample import Sample
from ..table import Table, typed
from .search import best

_OTHER: dict[HeldRate, HeldRate] = {"recall": "specificity", "specificity": "recall"}
_HAIR = 1e-12


class Report(Table):
    """`metric`, `value`, `low` and `high`, and the `threshold` that they are at."""

    threshold: float
    caption: str

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        return f"{self.caption}\n{super().__repr__()}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.caption)}</p>{super()._repr_html_()}"


def _scope(
    sample: Sample,
    sums: Sums,
    level: float,
    design: Design | None = None,
    chosen: Chosen | None = None,
) -> Scope:
    reviewing = "pos_weight_below_review" in sums
    rates = interval_definitions(sample.shape._replace(reviewing=reviewing), part=True)
    values = interval_values(sample.counts, z_for(level), design)
    values["base_rate_is_given"] = float(sample.target_rate is not None)
    return sample.scope(sums | values, rates | accuracy_definitions(chosen), reviewing)


def _scope_at(sample: Sample, cuts: Any, level: float, chosen: Chosen | None = None) -> Scope:
    return _scope(sample, sample.sums_at(cuts, None, ("weight", "squares")), level, None, chosen)


class _HeldClass:
    """The class whose rate is held. Its errors lie all above a cut, or all below."""

    def __init__(self, sample: Sample, held: HeldRate):
        self.tally = sample.counts.pos if held == "recall" else sample.counts.neg
        self.errs_above = (held == "specificity") == sample.direction.upward

    def _around_last_right(self, errors: float) -> tuple[float, float]:
        """The cuts on each side of the first score that would make too many errors."""
        share = 1 - errors - _HAIR if self.errs_above else errors + _HAIR
        (score,) = self.tally.quantiles(np.clip([share], 0, 1))
        below, above = float(score), float(np.nextafter(score, type(score)(np.inf)))
        return (above, below) if self.errs_above else (below, above)

    def loosest_cut(self, errors: float) -> float:
        """With at most this share of errors."""
        return self._around_last_right(errors)[0]

    def errors_around(self, errors: float) -> list[float]:
        """The shares that the cuts just stricter and just looser than `loosest_cut` need."""
        below = self.tally.before(self.tally.scores.searchsorted(self._around_last_right(errors)))
        own, looser = abs(self.errs_above - below / self.tally.total())
        return [own - 1e3 * _HAIR, looser]


def choose(
    sample: Sample, held: HeldRate, target: float, level: float, step: float | None = None
) -> tuple[float, Chosen]:
    """The threshold for a target, and the other rate's interval where the target truly holds.

    That rate is in doubt for two reasons, which are added in squares: its own class is a sample,
    and so is the class that placed the threshold.
    """
    other, z = _OTHER[held], z_for(level)
    threshold = best(sample, other, at_least={held: target}, step=step).threshold
    here, rows = _scope_at(sample, threshold, level), _HeldClass(sample, held)
    size, errors = z * z / float(here[f"{held}_slack"]), 1 - target

    # The share of errors that the true threshold may show: a binomial's range, with its skew.
    middle = errors + (z * z - 1) * (1 - 2 * errors) / (6 * size)
    reach = z * math.sqrt(errors * target / size)
    fewest, most = max(min(middle - reach, errors), 0), max(middle + reach, errors)
    shares = [fewest, most, *np.clip(rows.errors_around(errors), fewest, most)]
    there = _scope_at(sample, np.array(list(map(rows.loosest_cut, shares))), level)
    strictest, loosest = there[other][:2]
    # The true threshold may lie past the last row. The ROC curve is then above its chord.
    strictest *= min(errors * size / -math.log((1 - level) / 2), 1)

    value, low, high = (float(here[f"corrected_{other}{end}"]) for end in ("", "_low", "_high"))
    low = value - math.hypot(value - low, value - strictest)
    high = value + math.hypot(high - value, loosest - value)
    # Among a few grades, the true threshold may simply be the next one.
    low = max(min(low, *there[f"corrected_{other}_low"][2:]), 0)
    high = min(max(high, *there[f"corrected_{other}_high"][2:]), 1)
    reachable = float(np.clip(target, there[held][1], there[held][0]))
    rates = float(here["recall"]), float(here["specificity"])
    return threshold, Chosen(held, reachable, *rates, float(low), float(high))


def _at(sample: Sample, threshold: float) -> str:
    upper = (sample.scoring.grades or ())[math.ceil(np.clip(threshold, 0, MAX_GRADES)) :]
    return f"at the threshold {typed(threshold)}" + (f" (grade {upper[0]})" if upper else "")


def _table(scope: Scope, threshold: float, where: str, level: float) -> Report:
    ends = {"value": "", "low": "_low", "high": "_high"}
    columns = {
        column: [float(scope[f"reported_{name}{end}"]) for name in REPORTED]
        for column, end in ends.items()
    }
    report = Report({"metric": REPORTED, **columns})
    report.threshold, report.caption = threshold, f"{100 * level:g}% intervals {where}"
    return report


def report_under(
    sample: Sample,
    decision: Decision,
    segments: Mapping[str, Sample],
    threshold: float,
    level: float,
) -> Report:
    """`threshold` is the decision's own, as the user wrote it."""
    sums = decision.sums(sample, segments, ("weight", "squares"))
    scope = _scope(sample, sums, level, decision.design(sample, segments))
    is_one = len(decision.numbers) == 1
    where = _at(sample, threshold) if is_one else "under the whole policy"
    return _table(scope, threshold, where, level)


def report_for(sample: Sample, argument: str, target: float, level: float) -> Report:
    """`argument` is "sensitivity" or "specificity"."""
    target = 1.0 if target == 1 else check_share(argument, target)
    held: HeldRate = "recall" if argument == "sensitivity" else "specificity"
    threshold, chosen = choose(sample, held, target, level)
    where = f"{_at(sample, threshold)}, chosen for {100 * target:g}% {argument}"
    return _table(_scope_at(sample, threshold, level, chosen), threshold, where, level)
