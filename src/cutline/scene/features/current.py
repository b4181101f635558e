"""The rule in production, as a feature: its matrix, and who a new rule swaps in and out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np

from ...core.decision import ZONES, Decision, Zone
from ...core.metrics.catalog import cell_sum
from ...core.metrics.formulas import Symbol
from ...core.metrics.point import OperatingPoint
from ...core.policy.policy import Policy, check_fits
from ...core.policy.zones import Zoned, by_decision, by_rule
from ..decision import sums_today
from ..model import Model, model_named
from ..schema import Column, Columns, Definitions, Row, Source, TableView
from ..series import MAIN, Series
from ..stage import Feature, Setting, Stage
from ..tables import rate_columns, unshown
from ..wording.sentence import cut_name, rule_in_words
from ..wording.words import capitalized

_CELLS: dict[Zone, tuple[str, str, str]] = {
    "flagged": ("tp", "fp", "flagged"),
    "reviewed": ("review_pos", "review_neg", "reviewed"),
    "passed": ("fn", "tn", "approved"),
}
"""Each zone's positives, negatives, and rows with an outcome or without."""


@dataclass(frozen=True)
class TodaySums:
    sums: Columns
    shifted: Columns | None
    """If they are estimates: the same, moved by their typical errors."""


@dataclass(frozen=True)
class CurrentPart:
    description: str
    model: str | None
    """The model that it is a rule on, if it is one."""
    place: float | None
    """Its threshold, if that is on the scale of the model in focus and holds for every row."""
    review_place: float | None
    reviewing: bool
    by_segment: bool
    sums: dict[str, TodaySums]
    """By the key of the main series, and of each segment that "Who is affected" lists."""


@dataclass(frozen=True, eq=False)
class Running:
    """What `current` was set to."""

    given: Any
    model: str | None
    """None for a column of decisions."""
    _zoned: WeakKeyDictionary[Model, Zoned] = field(default_factory=WeakKeyDictionary)

    def rule(self, stage: Stage) -> Policy | None:
        if self.model is None:
            return None
        sample = stage.models[self.model].sample
        given = self.given[self.model] if isinstance(self.given, Mapping) else self.given
        if isinstance(given, Policy):
            return given
        cut = sample.scoring.read_threshold("current", given)
        return Policy(cut, higher_is=sample.direction.higher_is)

    def zoned(self, stage: Stage) -> Zoned:
        if stage.model not in self._zoned:
            self._zoned[stage.model] = self._find_zones(stage)
        return self._zoned[stage.model]

    def _find_zones(self, stage: Stage) -> Zoned:
        sample, words, feature = stage.model.sample, stage.words, stage.feature(Current)
        if (rule := self.rule(stage)) is None or self.model is None:
            actions = zip(ZONES, (words.flag, words.review, words.let_pass), strict=True)
            names = {zone: {action.name, action.done} for zone, action in actions}
            return by_decision(sample, self.given, feature and feature.data, names)
        on = stage.models[self.model]
        segments = {on.segment_labels[name]: part for name, part in on.cut_segments.items()}
        return by_rule(sample, rule, on.sample, segments)


def _model_of(stage: Stage, given: Any) -> str | None:
    grades = stage.model.sample.scoring.grades or ()
    if isinstance(given, Mapping):
        if len(given) != 1 or next(iter(given)) not in stage.models:
            raise ValueError(f"current as a dict names one model: {{{stage.model.name!r}: 0.3}}.")
        return str(next(iter(given)))
    if isinstance(given, Policy):
        if given.column is None and stage.rivals:
            raise ValueError(
                "current is a Policy that does not say which model it is on. "
                f"Name it: current={{{stage.rivals[0].name!r}: policy}}."
            )
        return model_named(given.column, stage.models, stage.model.name).name
    is_cut = given in grades if isinstance(given, str) else np.ndim(given) == 0
    return stage.model.name if is_cut else None


def _check_current(stage: Stage, given: Any) -> Running | None:
    if given is None:
        return None
    if stage.model.is_class:
        raise ValueError("current needs one class against the rest. Pick one with pos_label=.")
    running = Running(given, _model_of(stage, given))
    if (rule := running.rule(stage)) and running.model:
        cuts = given[running.model] if isinstance(given, Mapping) else given
        if isinstance(cuts, Policy):
            check_fits(rule, stage.models[running.model].sample, "current")
    # Now, for every model, since the caller may change a column of decisions later.
    for name in stage.models:
        running.zoned(replace(stage, settings={**stage.settings, "focus": name}))
    return running


def current_point(stage: Stage) -> OperatingPoint | None:
    if (running := stage.settings["current"]) is None:
        return None
    (sums, reviewing), rule = sums_today(stage, stage.series[0]), running.rule(stage)
    review = (rule.review_threshold if rule else np.nan) if reviewing else None
    sums["threshold"] = rule.threshold if rule else np.nan
    return stage.sample.point(sums, review, stage.own_metrics)


def zone_keys(stage: Stage, *zones: Zone) -> tuple[str, ...]:
    """The series of the rows that today's rule puts in these zones."""
    parts = stage.with_role("current")
    return tuple(part.key for part in parts if part.label in zones and part.within == MAIN)


def _move(stage: Stage, start: Zone, end: Zone) -> Row:
    """The rows that today's rule puts in one zone, and the policy on screen in another."""
    pos, neg, rows = _CELLS[end]

    def worth(zone: Zone) -> Symbol:
        """Of those rows, if they got this zone's action."""
        kinds = {"": "payoff", **({"_amount": "payoff_per_amount"} if stage.needs_amounts else {})}
        first, *others = (
            Symbol(cell + suffix) * Symbol(f"{priced}_{kind}")
            for cell, priced in zip((pos, neg), _CELLS[zone], strict=False)
            for suffix, kind in kinds.items()
        )
        return sum(others, first)

    words, keys = stage.words, zone_keys(stage, start)
    before, after = (
        (words.flag, words.review, words.let_pass)[ZONES.index(z)] for z in (start, end)
    )
    values: Definitions = {
        "rows": rows,
        "moved_rate": (Symbol(pos) / cell_sum(f"{pos} {neg}")).tree,
        "profit_change": (worth(end) - worth(start)).tree,
        "profit_if_approved": worth("passed").tree,
    }
    return Row(
        f"{start} to {end}",
        Source(keys) if keys else None,
        label=f"{before.heading} today, now {after.done}",
        values=values if keys else {"rows": 0, "profit_change": 0.0, "profit_if_approved": 0.0},
        needs="band" if end == "reviewed" else None,
    )


def _moves(stage: Stage) -> TableView:
    """Between two actions there are two moves, which lenders call swapped in and out."""
    starts = [zone for zone in ZONES if zone != "reviewed" or zone_keys(stage, zone)]
    rows = [_move(stage, start, end) for start in starts for end in ZONES if start != end]
    names = {"flagged to passed": "in", "passed to flagged": "out"}
    leaves_rows_out = stage.sample.unlabelled > 0 and not stage.sample.counts.estimated
    change = "Change in profit" + ", where known" * leaves_rows_out
    columns = [
        Column("rows", capitalized(stage.words.rows), "count", "rows"),
        Column("bad_rate", f"{capitalized(stage.words.positive)} rate", "percent", "moved_rate"),
        Column("profit_change", change, "money", "profit_change", needs="payoffs"),
        *unshown(Column("profit_if_approved", "", "money", "profit_if_approved", "payoffs")),
    ]
    rows = [replace(row, name=names.get(row.name, row.name)) for row in rows]
    return TableView("Swaps", "swapped", "Who moves", columns, rows)


def _description(stage: Stage, running: Running) -> str:
    if running.model is None or (rule := running.rule(stage)) is None:
        return "past decisions"
    grades = stage.models[running.model].sample.scoring.grades
    cuts = Decision(rule.threshold, rule.review_threshold, rule.thresholds)
    if len(cuts.numbers) == 1:
        start = f"{running.model} at" if stage.rivals else "cutoff"
        return f"{start} {cut_name(rule.threshold, grades)}"
    words = rule_in_words(stage.words, rule.direction, cuts, grades)
    return f"on {running.model}: {words}" if stage.rivals else words


@dataclass(frozen=True)
class Current(Feature):
    data: Any

    name = "current"
    part_type = CurrentPart
    settings: ClassVar = {
        "current": Setting(None, _check_current, sync=False, shown=lambda _, v: v and v.given)
    }

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self:
        return cls(data)

    def series(self, stage: Stage) -> list[Series]:
        running, model = stage.settings["current"], stage.model
        zones = [
            Series("current", f"{zone} {place}", part, "part", "current", zone, overlay="never")
            for place, (zone, part) in enumerate(running.zoned(stage) if running else ())
        ]
        by_segment = [
            replace(
                zone,
                name=f"{zone.name}: {name}",
                sample=part,
                partition=f"current, by {column}",
                within=Series("segment", name, part, "part", column).key,
                is_sent=False,
            )
            for column in (model.segments if stage.settings["reference"] is not None else ())
            for zone in zones
            for name, part in model.across_segments(zone.sample, column).items()
        ]
        return zones + by_segment

    def wanted_stops(self, stage: Stage) -> list[float]:
        return self.cuts_today(stage)

    def cuts_today(self, stage: Stage) -> list[float]:
        running = stage.settings["current"]
        if running is None or running.model != stage.model.name:
            return []
        rule = running.rule(stage)
        return Decision(rule.threshold, rule.review_threshold, rule.thresholds).numbers

    def part(self, stage: Stage) -> CurrentPart | None:
        if (running := stage.settings["current"]) is None:
            return None

        def counted(series: Series) -> TodaySums:
            sums, shifted = (
                sums_today(stage, series, stage.quantities, s)[0] for s in (False, True)
            )
            is_exact = all(sums[name] == shifted[name] for name in sums if name != "threshold")
            return TodaySums(sums, None if is_exact else shifted)

        rule = running.rule(stage)
        is_placed = running.model == stage.model.name and not rule.thresholds
        listed = stage.with_role("segment") if stage.settings["reference"] is not None else []
        return CurrentPart(
            _description(stage, running),
            running.model,
            rule.threshold if is_placed else None,
            rule.review_threshold if is_placed else None,
            bool(zone_keys(stage, "reviewed")),
            bool(rule and rule.thresholds),
            {series.key: counted(series) for series in (stage.series[0], *listed)},
        )

    def tables(self, stage: Stage) -> list[TableView]:
        if (running := stage.settings["current"]) is None:
            return []
        rules = [
            Row("today", Source((MAIN,), "today"), "Today", _description(stage, running)),
            Row("proposed", Source((MAIN,)), "Proposed"),
        ]
        columns = rate_columns(stage)
        if zone_keys(stage, "reviewed"):  # today's review rate is worth seeing beside none
            columns = [replace(c, needs=None) if c.key == "review_rate" else c for c in columns]
        return [TableView("Today and proposed", "rule", "Rule", columns, rules), _moves(stage)]
