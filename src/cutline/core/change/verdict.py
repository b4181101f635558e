"""`Change`: what a proposed rule changes, and whether it is better."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..decision import Decision
from ..metrics.catalog import ALL_METRICS, cell_sum
from ..metrics.formulas import Tree
from ..policy.counting import compared_cuts, segments_for
from ..policy.fitting import check_fits
from ..policy.rule import Rule
from ..policy.zones import by_cuts
from ..ranking.normal import z_for
from ..sample import Sample
from ..table import Table, readable
from ..types import Column
from .bounds import reach, z_after_choosing
from .choice import cuts_chosen
from .moves import Moves, Piece

Verdict: TypeAlias = Literal["better", "worse", "cannot tell"]

_VOLUMES = ("flag_rate", "review_rate", "approval_rate")
_RATES = ("bad_rate", "precision", "recall", "fpr")
_POSITIVES, _NEGATIVES = cell_sum("tp fn review_pos"), cell_sum("fp tn review_neg")
_SORTING: dict[str, Tree] = {
    "caught": (cell_sum("tp") / _POSITIVES).tree,
    "stopped": (1 - cell_sum("fn") / _POSITIVES).tree,
    "spared": (1 - cell_sum("fp") / _NEGATIVES).tree,
    "passed": (cell_sum("tn") / _NEGATIVES).tree,
}
"""Whatever the payoffs, more of each is better. Their sum is 2 plus twice Youden's J."""
_YOUDEN: Tree = [
    "add",
    ["add", *list(_SORTING.values())[:2]],
    ["add", *list(_SORTING.values())[2:]],
]
_ROUNDING = 1e-12


class Line(NamedTuple):
    today: float
    proposed: float
    change: float
    low: float
    high: float


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str
    """A sentence in which `{low}` and `{high}` stand for the ends of the change in profit."""
    low: float = math.nan
    high: float = math.nan
    is_chosen: bool = False
    """Whether it allows for cuts that were chosen on these rows."""

    def lead(self, models: tuple[str, str] | None = None) -> str:
        if models:
            first, second = models
            if self.verdict == "cannot tell":
                return f"Cannot tell whether {first} earns more than {second}."
            return f"{first} earns {'more' if self.verdict == 'better' else 'less'} than {second}."
        if self.verdict == "cannot tell":
            return "Cannot tell whether it beats today."
        return f"{self.verdict.capitalize()} than today."

    @property
    def method(self) -> str:
        return "That allows for a cutoff that was chosen on these rows." * self.is_chosen


@dataclass(frozen=True, eq=False)
class Paired:
    """Two rules on the same rows."""

    moves: Moves
    chosen: int = 0
    """How many of the proposal's cuts were chosen on these rows, which flatters it."""
    chosen_today: int = 0
    level: float = 0.95

    def lines(self, metrics: Mapping[str, Tree]) -> dict[str, Line]:
        z, found = z_for(self.level), {}
        for name, (today, proposed, slopes) in self.moves.measured(metrics).items():
            metric, change = ALL_METRICS.get(name), proposed - today
            chosen = [0, 0] if name in _VOLUMES else [self.chosen, self.chosen_today]
            if metric and metric.lower_is_better:
                chosen.reverse()
            ends = (
                change + way * reach(self.moves, slopes, z_after_choosing(cuts, z, self.level), way)
                for way, cuts in zip((-1, 1), chosen, strict=True)
            )
            most = 1 if metric and metric.unit == "percent" else math.inf
            found[name] = Line(today, proposed, change, *np.clip([*ends], -most, most).tolist())
        return found

    def finding(self) -> Finding:
        """By profit. With no payoffs, only a rule that errs less in both ways is better."""
        if self.moves.is_still:
            return Finding("cannot tell", "No row is decided differently.")
        has_payoffs = self.moves.sample.payoffs.given
        (line,) = self.lines({"profit": "profit"} if has_payoffs else {"J": _YOUDEN}).values()
        if math.isnan(line.low):
            return Finding("cannot tell", "Outcomes that it depends on are not known.")
        verdict: Verdict = "better" if line.low > 0 else "worse" if line.high < 0 else "cannot tell"
        sure, is_chosen = f"with {self.level:.0%} confidence.", self.chosen + self.chosen_today > 0
        if has_payoffs:
            reason = f"The gain is {{low}} to {{high}}, {sure}"
            return Finding(verdict, reason, line.low, line.high, is_chosen)
        if not self._gives_up_nothing(1 if line.change > 0 else -1):
            return Finding("cannot tell", "It trades one error for the other.")
        if verdict == "cannot tell":
            return Finding(verdict, "The difference could be chance.")
        reason = f"It tells the classes apart {verdict}, {sure}"
        return Finding(verdict, reason, is_chosen=is_chosen)

    def _gives_up_nothing(self, way: int) -> bool:
        """Whether the rule that sorts better is no worse on either side of some usual trade-off."""
        names = ("approval_rate", "npv", "precision")
        found = self.moves.measured(_SORTING | {name: name for name in names})
        pairs: list[Iterable[str]] = [_SORTING]
        if not self.moves.has_reviews:
            pairs += [("approval_rate", "npv"), ("precision", "caught")]
        return any(all(way * (found[n][1] - found[n][0]) > -_ROUNDING for n in p) for p in pairs)


class Change(Table):
    """Each metric today and as proposed, with the change and its paired interval."""

    finding: Finding

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    def sentence(self) -> str:
        found = self.finding
        low, high = (readable(float(f"{end:.3g}")) for end in (found.low, found.high))
        return f"{found.lead()} {found.reason.format(low=low, high=high)} {found.method}".strip()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        return f"{self.sentence()}\n{super().__repr__()}"

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.sentence())}</p>{super()._repr_html_()}"


def change_table(paired: Paired) -> Change:
    moves = paired.moves
    names = [name for name in (*_VOLUMES, *_RATES) if name != "review_rate" or moves.has_reviews]
    names += ["profit"] * moves.sample.payoffs.given
    lines = paired.lines({name: name for name in names})
    table = Change(Table.from_records({"metric": n, **line._asdict()} for n, line in lines.items()))
    table.finding = paired.finding()
    return table


def change_of(
    sample: Sample,
    proposed: Rule,
    current: Rule,
    segments: Column,
    chosen: bool | None,
    level: float,
) -> Change:
    rules = {"proposed": proposed, "current": current}
    for argument, rule in rules.items():
        if rule.classes:
            raise ValueError(f"{argument} has a threshold for each class. Pass its for_class(...).")
        check_fits(rule, sample, argument)
    new, old = (segments_for(rule, sample, segments) for rule in rules.values())
    if new and old and new.keys() != old.keys():
        raise ValueError("The two policies have other segments. Both need the same column.")
    parts: Mapping[Any, Sample] = new or old or {None: sample}
    cuts, today = map(compared_cuts, rules.values())
    pieces = [
        Piece(zone, rows, name)
        for name, part in parts.items()
        for zone, rows in by_cuts(part, Decision(*today.of_segment(name, sample.direction)), part)
    ]
    has_goal = bool(chosen or proposed.stored_goal)
    own = 0 if chosen is False else cuts_chosen(sample, new, cuts, has_goal)
    theirs = cuts_chosen(sample, old, today, has_goal=False)
    return change_table(Paired(Moves.of(sample, pieces, cuts), own, theirs, level))
