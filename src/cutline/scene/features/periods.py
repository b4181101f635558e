"""A sample period by period, as a feature."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ...core.counts.counts import Quantity
from ...core.ranking.over_time import CHARTED_RATES, History
from ..checks import one_of
from ..decision import interval_formulas
from ..model import Model
from ..schema import Column, Definitions, Row, TableView
from ..series import Series
from ..stage import Feature, Setting, Stage
from ..tables import figure_columns, metric_column, unshown
from ..wording.words import capitalized
from .comparisons import series_row

_MARKS = {"psi": "scores", "base_rate": "base rate", "gini": "Gini"}


@dataclass(frozen=True)
class PeriodsPart:
    unit: str
    psi_limit: float
    marks: dict[str, str]
    """What the page calls each thing that a period can depart in."""


def _columns(stage: Stage) -> list[Column]:
    """Those of `Evaluation.over_time`, in its order."""

    def with_interval(name: str) -> list[Column]:
        ends = f"{name}_low", f"{name}_high"
        rate = replace(metric_column(stage, name), interval=ends, moves=name != "base_rate")
        return [rate, *unshown(*(Column(end, "", "percent", end) for end in ends))]

    columns = [Column("rows", capitalized(stage.words.rows), "count", "rows", moves=False)]
    if stage.sample.unlabelled:
        columns.append(Column("unlabelled", "No outcome", "count", "unlabelled", moves=False))
    review, profit = (metric_column(stage, name) for name in ("review_rate", "profit"))
    figures = figure_columns(stage, "gini")
    return [
        *columns,
        *unshown(metric_column(stage, "flag_rate")),
        replace(review, needs="band"),
        *(column for rate in CHARTED_RATES for column in with_interval(rate)),
        *unshown(replace(profit, needs="payoffs")),
        *(column for column in figures if column.unit == "ratio"),
        Column("psi", "PSI", "ratio", "psi", moves=False),
        *unshown(Column("marked", "", "yes or no", "marked")),
        Column("departs_in", "Departs in", "text", "departs_in", moves=False),
    ]


def _check_selected(stage: Stage, name: Any) -> str | None:
    if name is None:
        return None
    if stage.feature(Periods) is None:
        raise ValueError("selected_period selects one of the periods. Pass period= first.")
    return one_of(
        "selected_period", str(name), [series.name for series in stage.with_role("period")]
    )


@dataclass(frozen=True, eq=False)
class Periods(Feature):
    by_model: Mapping[str, History]

    name = "periods"
    part_type = PeriodsPart
    keywords = ("period", "every")
    settings: ClassVar = {"selected_period": Setting(None, _check_selected, restages=False)}

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self | None:
        period, every = given.get("period"), given.get("every")
        if period is None:
            if every is not None:
                raise ValueError("every groups the dates in period=. Pass that as well.")
            return None
        if any(model.is_class for model in models.values()):
            raise ValueError("period needs one class against the rest. Pick one with pos_label=.")
        return cls({name: History.of(m.sample, period, every, data) for name, m in models.items()})

    def _history(self, stage: Stage) -> History:
        model = stage.model
        return model.once(self, lambda: self.by_model[model.name].facing(model.sample))

    def series(self, stage: Stage) -> list[Series]:
        history = self._history(stage)
        return [
            Series(
                *("period", str(history.name_at(place)), part, "part", "(period)"),
                label=f"{'' if history.every else 'period '}{history.name_at(place)}",
                overlay="selected",
                selected_by="selected_period",
                look="segment cl-dashes-2" if stage.model.segments else "segment",
            )
            for place, part in history.parts.items()
        ]

    def quantities(self, stage: Stage) -> tuple[Quantity, ...]:
        return ("squares",) if stage.needs_squares else ()

    def _findings(self, stage: Stage) -> tuple[list[float], list[list[str]], float]:
        history = self._history(stage)
        return history.psi.tolist(), history.departures(), history.psi_limit

    def part(self, stage: Stage) -> PeriodsPart:
        every = self.by_model[stage.model.name].every
        return PeriodsPart(every or "period", stage.headline(self._findings)[2], _MARKS)

    def tables(self, stage: Stage) -> list[TableView]:
        history = self.by_model[stage.model.name]
        psi, marks, _ = stage.headline(self._findings)
        found = dict(
            zip(history.parts, zip(stage.with_role("period"), psi, marks, strict=True), strict=True)
        )

        def row(place: int) -> Row:
            # A place on the time axis, which the rows that have no period lack.
            dated = {"place": place} if place < len(history.names) else {}
            if place not in found:
                values: Definitions = {"rows": 0, "unlabelled": 0, **dated}
                return Row(str(history.name_at(place)), None, values=values)
            series, index, departures = found[place]
            departures = [] if series.doubt and series.doubt.is_unknown else departures
            rows = series.sample.rows + series.sample.unlabelled
            values = {"rows": rows, "psi": index, "marked": int(bool(departures)), **dated}
            return series_row(series, values=values, texts={"departs_in": ", ".join(departures)})

        count = max(len(history.names), max(history.parts) + 1)
        return [
            TableView(
                *("Over time", "period", capitalized(history.every or "period"), _columns(stage)),
                rows=list(map(row, range(count))),
                formulas=interval_formulas(stage, *CHARTED_RATES),
                quantities=("squares",),
            )
        ]
