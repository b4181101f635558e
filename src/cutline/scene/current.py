"""The rule in production, as a feature: its matrix, and who a new rule swaps in and out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np

from ..core.counts.counts import Counts, Sums, Tally
from ..core.decision import ZONES, Zone
from ..core.inputs.source import Frequencies
from ..core.metrics.catalog import cell_sum, without
from ..core.metrics.cells import Shape
from ..core.metrics.formulas import Symbol, Tree, trace
from ..core.metrics.point import OperatingPoint
from ..core.policy.policy import Policy, check_fits
from ..core.policy.zones import Zoned, by_decision, by_rule
from ..core.sample import Sample
from ..core.table import Table
from .cuts import Cuts
from .model import Model, model_named
from .safety import Public, Safe
from .schema import Columns, Guard
from .sentence import cut_name
from .series import Series
from .stage import Feature, Setting, Stage

SWAP_PARTS = ("rows", "positives", "labelled", "money")


def _swap_formulas(shape: Shape) -> dict[str, Tree]:
    """In a zone that is stopped today, those let through; in the other, those stopped."""

    def worth_if_passed(cells: str, passed: str) -> Symbol:
        money = cell_sum(cells) * Symbol(f"{passed}_payoff")
        per_amount = cell_sum(cells, "_amount") * Symbol(f"{passed}_payoff_per_amount")
        return money + per_amount if shape.has_amounts else money

    formulas = {"swapped_rate": trace(lambda c: c.swapped_positives / c.swapped_labelled)}
    for way, pos, neg, rows in (
        ("in", "fn", "tn", "approved"),
        ("out", "tp review_pos", "fp review_neg", "flagged reviewed"),
    ):
        parts = (
            *(cell_sum(cells) for cells in (rows, pos, f"{pos} {neg}")),
            worth_if_passed(pos, "fn") + worth_if_passed(neg, "tn"),
        )
        for name, part in zip(SWAP_PARTS, parts, strict=True):
            formulas[f"swapped_{way}_{name}"] = without(part.tree, shape.absent)
    return formulas


_WHOLE_ZONES = Safe(
    "Only if each zone is shown, and its amounts only if each zone's are.",
    lambda sums, part, guard: _with_zones(sums, part.zones, guard),
)


def _with_zones(sums: Columns, keys: list[str], guard: Guard) -> Columns | None:
    if not all(map(guard.shows, keys)):
        return None
    amounts = all(map(guard.shows_total_amounts, keys))
    return {name: value for name, value in sums.items() if amounts or "_amount" not in name}


@dataclass(frozen=True)
class CurrentPart:
    description: Public[str]
    model: Public[str | None]
    """The model that it is a rule on, if it is one."""
    place: Public[float | None]
    """Its threshold, if that is on the scale of the model in focus."""
    reviewing: Public[bool]
    zones: Public[list[str]]
    """The keys of its series, each labelled flagged, reviewed or passed."""
    sums: Annotated[Columns | None, _WHOLE_ZONES]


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
        if isinstance(sample.source, Frequencies) and on is stage.model and not rule.thresholds:
            return _counted_zones(sample, rule)
        segments = {on.segment_labels[name]: part for name, part in on.cut_segments.items()}
        return by_rule(sample, rule, on.sample, segments)


def _counted_zones(sample: Sample, rule: Policy) -> Zoned:
    """A frequency table has no rows to part, but a rule on its own score parts its entries."""
    review = rule.threshold if rule.review_threshold is None else rule.review_threshold

    def entries(tally: Tally, zone: int) -> Tally:
        flagged, stopped = (rule.direction.flags(tally.scores, t) for t in (rule.threshold, review))
        own = np.where(flagged, 0, 2 - stopped) == zone
        rows = np.broadcast_to(1.0 if tally.rows is None else tally.rows, own.shape)[own]
        return Tally(tally.scores[own], rows, None, rows, rows)

    counts = sample.counts
    parts = [
        Counts(entries(counts.pos, zone), entries(counts.neg, zone)) for zone in range(len(ZONES))
    ]
    zoned = [(zone, sample.part(Frequencies(own))) for zone, own in zip(ZONES, parts, strict=True)]
    return [(zone, part) for zone, part in zoned if part.rows]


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


def _sums(stage: Stage, running: Running, quantities: Any = None) -> tuple[Sums, bool]:
    """Its matrix, in the form of sums below a threshold, and whether it has a review band."""
    zoned, direction = running.zoned(stage), stage.sample.direction
    sums = stage.sample.counts.totals(quantities)

    def total(name: str, *zones: Zone) -> float:
        parts = [
            part.counts.totals(quantities).get(name, 0.0) for zone, part in zoned if zone in zones
        ]
        return float(sums[name] if len(parts) == len(zoned) else sum(parts))

    for name in list(sums):
        upward = total(name, "passed", "reviewed"), total(name, "passed")
        downward = total(name, "flagged"), total(name, "flagged", "reviewed")
        sums[f"{name}_below"], sums[f"{name}_below_review"] = direction.either(upward, downward)
    rule = running.rule(stage)
    reviewing = any(zone == "reviewed" for zone, _ in zoned)
    return sums | {"threshold": rule.threshold if rule else np.nan}, reviewing


def current_point(stage: Stage) -> OperatingPoint | None:
    if (running := stage.settings["current"]) is None:
        return None
    (sums, reviewing), sample, rule = _sums(stage, running), stage.sample, running.rule(stage)
    review = (rule.review_threshold if rule else np.nan) if reviewing else None
    scope = sample.scope(sums, reviewing=reviewing)
    return OperatingPoint(
        sums["threshold"], scope, sample.names, stage.own_metrics, review, sample.target_rate
    )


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
        running = stage.settings["current"]
        return [
            Series("current", f"{zone} {place}", part, "part", "current", zone, overlay="never")
            for place, (zone, part) in enumerate(running.zoned(stage) if running else ())
        ]

    def wanted_stops(self, stage: Stage) -> list[float]:
        running = stage.settings["current"]
        if running is None or running.model != stage.model.name:
            return []
        rule = running.rule(stage)
        return Cuts(rule.threshold, rule.review_threshold, rule.thresholds).numbers

    def formulas(self, stage: Stage, shape: Shape) -> Mapping[str, Tree]:
        return _swap_formulas(shape) if stage.settings["current"] else {}

    def part(self, stage: Stage, guard: Guard | None) -> CurrentPart | None:
        if (running := stage.settings["current"]) is None:
            return None
        rule, (sums, reviewing) = running.rule(stage), _sums(stage, running, stage.quantities)
        description = "past decisions"
        if rule:
            model = stage.models[running.model]
            cut = cut_name(rule.threshold, model.sample.scoring.grades)
            description = f"{model.name + ' at ' if stage.rivals else 'cutoff '}{cut}"
        place = rule.threshold if running.model == stage.model.name else None
        keys = [series.key for series in self.series(stage)]
        return CurrentPart(description, running.model, place, reviewing, keys, sums)

    def tables(self, stage: Stage, cuts: Cuts) -> Mapping[str, Table]:
        if stage.settings["current"] is None:
            return {}
        reviewing = cuts.review_threshold is not None
        formulas = _swap_formulas(stage.sample.shape._replace(reviewing=reviewing))

        def record(way: str) -> dict[str, Any]:
            scopes = [
                stage.sample.scope(cuts.sums(series), formulas, reviewing)
                for series in stage.series
                if series.role == "current" and (series.label == "passed") == (way == "out")
            ]
            total = {
                f"swapped_{n}": sum(float(s[f"swapped_{way}_{n}"]) for s in scopes)
                for n in SWAP_PARTS
            }
            rate = float(stage.sample.scope(total, formulas)["swapped_rate"])
            money = (
                {"profit_if_approved": total["swapped_money"]} if stage.sample.payoffs.given else {}
            )
            return {"swapped": way, "rows": total["swapped_rows"], "bad_rate": rate, **money}

        return {"Swaps": Table.from_records(map(record, ("in", "out")))}
