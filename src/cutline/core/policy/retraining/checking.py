"""`Check`: whether a policy still meets its goal's limits."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...decision import Decision
from ...metrics.catalog import ALL_METRICS
from ...metrics.point import OperatingPoint
from ...sample import Sample
from ...search.goals import Limit
from ...search.limit_tests import LimitTests, Verdict
from ...table import readable
from ..counting import compared_cuts
from ..fitting import check_fits
from ..goal import for_class, limits_in, names_limited
from ..rule import Rule, altered
from ..shares import size_of
from .rows import NewRows
from .shift import percent, shift_of

_RISK = 0.04
"""Of each false verdict. It is short of 5%, since the test is exact only for unweighted shares."""
_MOST_TOLD = 4


class _Tested(NamedTuple):
    limit: Limit
    value: float
    verdict: Verdict
    of_class: str | None

    def __str__(self) -> str:
        limit = self.limit
        is_share = limit.formula is None and ALL_METRICS[limit.metric].unit == "percent"
        value, bound = map(percent if is_share else readable, (self.value, limit.bound))
        name = limit.metric + ("" if self.of_class is None else f" for {self.of_class!r}")
        found = "undefined" if math.isnan(self.value) else value
        return f"{name} is {found} (goal: at {'least' if limit.sign > 0 else 'most'} {bound})"


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """What `Policy.check` found. In a test: `assert check.passed, check.sentence()`."""

    verdict: Verdict
    point: OperatingPoint | dict[Any, OperatingPoint]
    """The policy's matrix on these rows, or each class's."""
    _tested: list[_Tested]
    _shift: str | None
    _rule: Rule
    _rows: int

    @property
    def passed(self) -> bool:
        """False only if the rows show it broken. For proof that it holds, read `verdict`."""
        return self.verdict != "broken"

    def __bool__(self) -> bool:
        return self.passed

    def sentence(self) -> str:
        shift = f" {self._shift}" if self._shift else ""
        if not self._tested:
            if self._shift:
                return f"Broken: these are not the scores that the policy was chosen for.{shift}"
            return "Cannot tell: the policy has no goal with a limit to check."
        told = [str(t) for t in self._tested if t.verdict == self.verdict] or map(str, self._tested)
        figures = list(told)
        if len(figures) > _MOST_TOLD:
            figures[_MOST_TOLD - 1 :] = [f"and {len(figures) - _MOST_TOLD + 1:,} more"]
        rate = self._rule.base_rate
        where = f"on {self._rows:,} rows" + (f" at a base rate of {percent(rate)}" if rate else "")
        doubt = ", which chance could put on either side" * (self.verdict == "cannot tell")
        doubt *= not any(math.isnan(tested.value) for tested in self._tested)
        return f"{self.verdict.capitalize()}: {where}, {', '.join(figures)}{doubt}.{shift}"

    def to_dict(self) -> dict[str, float]:
        """Finite floats under plain names, as `mlflow.log_metrics` and `wandb.log` take them.

        >>> policy = cl.Policy(0.3, goal={"metric": "recall", "at_least": {"precision": 0.4}})
        >>> numbers = policy.check(ev).to_dict()
        >>> numbers["passed"], numbers["precision_at_least"], round(numbers["precision"], 2)
        (1.0, 0.4, 0.55)
        """
        numbers: dict[str, Any] = {"passed": self.passed, "holds": self.verdict == "holds"}
        numbers["rows"] = self._rows
        for name, point in (
            self.point.items() if isinstance(self.point, dict) else [(None, self.point)]
        ):
            numbers |= {_under(name, key): value for key, value in point.to_dict().items()}
        numbers |= {_under(name, "threshold"): cut for name, cut in self._rule.by_segment.items()}
        for limit, value, _, name in self._tested:
            side = "at_least" if limit.sign > 0 else "at_most"
            numbers[_under(name, limit.metric)] = value
            numbers[_under(name, f"{limit.metric}_{side}")] = limit.bound
        return {k: float(v) for k, v in numbers.items() if v is not None and math.isfinite(v)}

    def __str__(self) -> str:
        return self.sentence()

    def __repr__(self) -> str:
        return f"<{self.sentence()}>"


def _under(group: Any, name: str) -> str:
    """Trackers refuse most punctuation, so "[0, 680)" is spelt with the code of each bracket."""
    parts = (name,) if group is None else (str(group), name)
    plain = (re.sub(r"[^\w .-]|^\.", lambda found: f"_{ord(found[0]):x}", part) for part in parts)
    return "/".join(plain)


class _Judged(NamedTuple):
    """The policy, or one class's part of it."""

    of_class: Any
    sample: Sample
    segments: Mapping[str, Sample]
    decision: Decision
    threshold: float
    limits: list[Limit]

    def point(self) -> OperatingPoint:
        sums = self.decision.sums(self.sample, self.segments) | {"threshold": self.threshold}
        return self.sample.point(sums, self.decision.review_threshold)


def _judged(rule: Rule, rows: NewRows) -> Iterator[_Judged]:
    goal = rule.stored_goal
    if not rule.classes:
        limits = limits_in(goal, rows.sample)
        yield _Judged(None, rows.sample, rows.parts, compared_cuts(rule), rule.threshold, limits)
        return
    for key, sample in rows.parts.items():
        name, cut = rows.names[key], rule.own_thresholds.get(key, rule.threshold)
        decision = compared_cuts(Rule(cut, precision=rule.precision))
        yield _Judged(name, sample, {}, decision, cut, limits_in(for_class(goal, name), sample))


def checked(rule: Rule, rows: NewRows) -> Check:
    # A retrained model's scores may well be in a column of another name.
    unnamed = altered(rule, scoring=replace(rule.scoring, column=None))
    check_fits(unnamed, rows.sample, "policy", any_scale=True)
    if any("profit" in name or "money" in name for name in names_limited(rule.stored_goal)):
        rows = rows.priced(rule)
    judged = list(_judged(rule, rows))
    points = {each.of_class: each.point() for each in judged}
    risk_of_broken, tested = _RISK / max(sum(len(each.limits) for each in judged), 1), []
    for each in (each for each in judged if each.limits):
        tests = LimitTests(each.sample, each.segments, each.decision)
        for limit in each.limits:
            value = limit.value_at(points[each.of_class])
            found = tests.verdict(limit, value, _RISK, risk_of_broken)
            tested.append(_Tested(limit, value, found, each.of_class))
    shift = shift_of(rule, rows)
    shown = altered(rule, base_rate=rows.sample.target_rate)
    point = points if rule.classes else points[None]
    return Check(_overall(tested, shift), point, tested, shift, shown, size_of(rows.sample))


def _overall(tested: list[_Tested], shift: str | None) -> Verdict:
    """A model that now flags nobody has no precision to test, and must not pass for that."""
    verdicts = {each.verdict for each in tested}
    is_untestable = not tested or any(math.isnan(each.value) for each in tested)
    if "broken" in verdicts or (shift and is_untestable):
        return "broken"
    return "holds" if verdicts == {"holds"} else "cannot tell"
