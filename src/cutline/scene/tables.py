"""Declared tables: the columns that several share, and filling one in for `w.tables()`.

`js/src/state/tables.ts` fills in the same declarations for the page.
"""

import math
from dataclasses import asdict, replace
from typing import Any

from ..core.counts.counts import Sums
from ..core.decision import Decision
from ..core.metrics.catalog import ALL_METRICS
from ..core.metrics.cells import nan_if_any
from ..core.metrics.formulas import Scope, Symbol, trace
from ..core.table import Table
from .decision import sums_today, sums_under
from .metric_list import chosen_names
from .schema import LAYOUTS, Column, Layout, Need, Row, Source, TableView
from .stage import Stage
from .wording.words import capitalized, metric_labels

_USUAL_RATES = {
    "passed": ("approval_rate", "bad_rate", "recall", "precision"),
    "flagged": ("flag_rate", "precision", "recall", "fpr"),
}
_EVERY_RATE = ("flag_rate", "approval_rate", "bad_rate", "precision", "recall", "fpr")
_BASE_RATE = trace(
    lambda c: c.pos_weight * c.pos_scale / (c.pos_weight * c.pos_scale + c.neg_weight * c.neg_scale)
)


def unshown(*columns: Column) -> list[Column]:
    """For `w.tables()` alone."""
    return [replace(column, shown_in=()) for column in columns]


def metric_column(stage: Stage, name: str) -> Column:
    if name in stage.own_metrics:
        return Column(name, name, "number", stage.own_metrics[name])
    key = "ks_gap" if name == "ks" else stage.words.for_metric(name)  # "ks" is the widest gap
    return Column(key, metric_labels(stage.words)[name], ALL_METRICS[name].unit, name)


def rate_columns(stage: Stage, profit: str = "profit") -> list[Column]:
    """The user's metrics. Or else four: a review rate and profit each take a usual one's place."""
    if (chosen := chosen_names(stage.settings["metrics"])) is not None:
        return [metric_column(stage, name) for name in chosen]
    first, second, third, fourth = usual = _USUAL_RATES[stage.words.subject]
    places: dict[str, tuple[Need | None, tuple[Layout, ...]]] = {
        first: (None, LAYOUTS),
        second: (None, LAYOUTS),
        "review_rate": ("band", LAYOUTS),
        third: (None, ("plain", "band", "payoffs")),
        fourth: (None, ("plain",)),
        **{name: (None, ()) for name in _EVERY_RATE if name not in usual},
        **{n: ("payoffs", LAYOUTS if n == profit else ()) for n in ("profit", "profit_per_row")},
    }
    return [
        replace(metric_column(stage, name), needs=need, shown_in=layouts)
        for name, (need, layouts) in places.items()
    ]


def figure_columns(stage: Stage, *shown: str) -> list[Column]:
    """A series' own figures, which no cutoff moves. The page has those that are `shown`."""

    def figure(key: str, label: str = "", interval: bool = False) -> list[Column]:
        ends = (f"{key}_low", f"{key}_high") if interval else None
        column = Column(key, label, "ratio", f"sample_{key}", interval=ends, moves=False)
        return [column, *(each for end in ends or () for each in figure(end))]

    columns = [Column("rows", capitalized(stage.words.rows), "count", "sample_rows", moves=False)]
    if any(series.sample.unlabelled for series in stage.series):
        columns.append(Column("unlabelled", "No outcome", "count", "unlabelled", moves=False))
    unknown = nan_if_any(Symbol("unknown_weight")) if stage.shape.has_unknown else None
    rate = _BASE_RATE if unknown is None else (Symbol(_BASE_RATE) + unknown).tree
    columns.append(Column("base_rate", "Base rate", "percent", rate, moves=False))
    columns += [*figure("auc", "AUC", True), *figure("gini", "Gini", True), *figure("ks", "KS")]
    return [column if column.key in shown else unshown(column)[0] for column in columns]


def table_views(stage: Stage) -> list[TableView]:
    return [view for feature in stage.features for view in feature.tables(stage)]


class _Filler:
    def __init__(self, stage: Stage, decision: Decision, view: TableView):
        self.stage, self.decision, self.view = stage, decision, view
        self.series = {series.key: series for series in stage.series}
        self.quantities = (*stage.sample.counts.quantities, *view.quantities)

    def holds(self, need: Need | None) -> bool:
        has_band = self.decision.review_threshold is not None
        return {
            None: True,
            "band": has_band,
            "no band": not has_band,
            "payoffs": self.stage.sample.payoffs.given,
            "cutoffs by segment": self.decision.thresholds is not None,
        }[need]

    def _reference(self) -> tuple[str, ...] | None:
        rows = {row.name: row.source for row in self.view.rows}
        source = rows.get(self.stage.settings["reference"]) or rows[str(self.view.reference)]
        return source.series if source else None

    def scope(self, source: Source | None) -> Scope | None:
        if not source or not (keys := source.series or self._reference()):
            return None
        stage, first = self.stage, self.series[keys[0]]
        if source.under == "today":
            sums, reviewing = sums_today(stage, first, self.quantities)
        else:
            decision = Decision(source.under) if isinstance(source.under, float) else self.decision
            each = [sums_under(stage, decision, self.series[key], self.quantities) for key in keys]
            sums = {name: sum(part[name] for part in each) for name in each[0]}
            reviewing = decision.review_threshold is not None
        sums |= {f"sample_{name}": v for name, v in asdict(stage.figures(first)).items()}
        sums = {"unknown_weight": 0.0} | sums
        sample = stage.sample if source.under == "today" else stage.sample_for(first)
        return sample.scope(sums, self.view.formulas[reviewing], reviewing)

    def record(self, row: Row, columns: list[Column]) -> dict[str, Any]:
        scope = self.scope(row.source)
        borrowed: Sums = {
            name: lender[tree] if (lender := self.scope(source)) else math.nan
            for name, (source, tree) in row.borrowed.items()
        }
        if self.view.reference is not None and row.source:
            borrowed["is_reference"] = float(row.source.series == self._reference())
        if scope:
            kept = {name: value for name, value in scope.values.items() if name not in row.values}
            scope = Scope({**scope.definitions, **row.values}, kept | borrowed)

        def cell(column: Column) -> Any:
            if column.unit == "text":
                return row.texts.get(column.key, "")
            value = scope[column.formula] if scope else row.values.get(column.key, math.nan)
            if column.unit == "yes or no":
                return value == 1
            return value if isinstance(value, int) else float(value)  # type: ignore[arg-type]

        named = {self.view.key: row.name} if self.view.key else {}
        return named | {column.key: cell(column) for column in columns}

    def table(self) -> Table:
        columns = [column for column in self.view.columns if self.holds(column.needs)]
        records = [self.record(row, columns) for row in self.view.rows if self.holds(row.needs)]
        in_full = [column.key for column in columns if column.unit == "cut"]
        return Table(dict(Table.from_records(records)), in_full=in_full)


def page_tables(stage: Stage, decision: Decision) -> dict[str, Table]:
    tables = {
        view.name: _Filler(stage, decision, view).table()
        for view in table_views(stage)
        if view.partition in (None, stage.settings["segment_by"])
    }
    for feature in stage.features:
        tables |= feature.part_tables(stage, decision)
    return tables
