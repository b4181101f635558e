"""Who is affected, as a feature: each segment's approval rate beside a reference's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from ...core.counts.counts import Quantity
from ...core.metrics.formulas import Symbol, Tree, trace
from ...core.ranking.disparity import (
    DISPARITY_FORMULAS,
    RATES,
    REFERENCE_VALUES,
    reference_segment,
)
from ..decision import interval_formulas
from ..schema import Column, Row, Source, TableView
from ..series import Series
from ..stage import Feature, Setting, Stage
from ..tables import metric_column, unshown

_SHOWN_RATES = ("approval_rate", "fpr", "fnr")


def _check_reference(stage: Stage, reference: Any) -> str | None:
    if reference is None:
        return None
    parts = {
        name: part for column in stage.model.segments.values() for name, part in column.items()
    }
    if not parts:
        raise ValueError("reference names one of the segments. Pass segments= first.")
    return str(reference_segment(parts, reference))


def _interval_end(end: str) -> Tree:
    """The reference equals itself with no doubt at all."""
    ratio, bound = Symbol("approval_ratio"), Symbol(f"approval_ratio_{end}")
    return (Symbol("is_reference") * ratio + (1 - Symbol("is_reference")) * bound).tree


def _table(stage: Stage, column: str, segments: list[Series]) -> TableView:
    has_today = stage.settings["current"] is not None

    def row(series: Series) -> Row:
        borrowed: dict[str, tuple[Source, Tree]] = {
            f"reference_{name}": (Source(None), name) for name in REFERENCE_VALUES
        }
        if has_today:
            borrowed["own_today"] = Source((series.key,), "today"), "approval_rate"
            borrowed["reference_today"] = Source(None, "today"), "approval_rate"
        rows = series.sample.rows + series.sample.unlabelled
        return Row(series.name, Source((series.key,)), values={"rows": rows}, borrowed=borrowed)

    ratio = Column("approval_ratio", "Ratio", "rough", "approval_ratio", interval=("low", "high"))
    ends = [Column(end, "", "rough", _interval_end(end)) for end in ("low", "high")]
    columns = [ratio, *unshown(*ends)]
    if has_today:
        formula = trace(lambda c: c.own_today / c.reference_today)
        columns.append(Column("approval_ratio_today", "Ratio today", "rough", formula, moves=False))
    rates = (metric_column(stage, name) for name in RATES)
    columns += [rate if rate.key in _SHOWN_RATES else replace(rate, shown_in=()) for rate in rates]
    columns += unshown(Column("rows", "Rows", "count", "rows"))
    plain, reviewing = interval_formulas(stage, "approval_rate")
    return TableView(
        *("Who is affected", "segment", "Segment", columns, list(map(row, segments))),
        formulas=(plain | DISPARITY_FORMULAS, reviewing | DISPARITY_FORMULAS),
        quantities=("squares",),
        partition=column,
        reference=reference_segment({series.name: series.sample for series in segments}),
    )


class Disparity(Feature):
    name = "disparity"
    settings: ClassVar = {"reference": Setting(None, _check_reference)}

    def opening(self, stage: Stage, given: Mapping[str, Any]) -> Mapping[str, Any]:
        name, columns = _check_reference(stage, given.get("reference")), stage.model.segments
        return (
            {} if name is None else {"segment_by": next(c for c in columns if name in columns[c])}
        )

    def quantities(self, stage: Stage) -> tuple[Quantity, ...]:
        return (
            ("squares",) if stage.settings["reference"] is not None and stage.needs_squares else ()
        )

    def tables(self, stage: Stage) -> list[TableView]:
        if stage.settings["reference"] is None:
            return []
        return [_table(stage, *each) for each in stage.segment_columns.items()]
