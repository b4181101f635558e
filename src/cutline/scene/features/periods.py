"""A sample period by period, as a feature."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ...core.counts.counts import Quantity
from ...core.history.over_time import RATES, History
from ..checks import one_of
from ..decision import interval_formulas
from ..metric_list import chosen_names
from ..model import Model
from ..schema import Column, Definitions, Need, Row, TableView
from ..series import Series
from ..stage import Feature, Setting, Stage
from ..tables import figure_columns, metric_column, unshown
from ..wording.words import capitalized
from .comparisons import series_row
from .period_findings import Finding, findings

_MARKS = {"psi": "scores", "base_rate": "base rate", "gini": "Gini"}
_USUAL_CHARTS = {"passed": ["approval_rate", "bad_rate"], "flagged": ["flagged", "precision"]}


@dataclass(frozen=True)
class PeriodsPart:
    unit: str
    psi_limit: float
    marks: dict[str, str]
    """What the page calls each thing that a period can depart in."""
    charts: list[str]
    """The columns that are charted and follow the cutoff."""
    baseline: tuple[str, str]
    """Its first and last period."""
    is_baseline_given: bool
    judges_outcomes: bool
    """False if the baseline has none to judge by."""
    findings: list[Finding]
    """The one to lead with comes first."""


def _charted(stage: Stage) -> list[str]:
    """The base rate has its chart in any case."""
    chosen = chosen_names(stage.settings["metrics"])
    names = _USUAL_CHARTS[stage.words.subject] if chosen is None else chosen
    return [name for name in names if name != "base_rate"]


def _columns(stage: Stage) -> list[Column]:
    """Those of `Evaluation.over_time`, in its order, with any other metric that is charted."""
    charted = _charted(stage)

    def metric(name: str) -> list[Column]:
        column = replace(metric_column(stage, name), moves=name != "base_rate")
        ends = ("_low", "_high") if name in RATES else ()
        if ends:
            column = replace(column, interval=(f"{column.key}_low", f"{column.key}_high"))
        is_shown = name in (*charted, "base_rate", "review_rate")
        return [
            column if is_shown else unshown(column)[0],
            *unshown(*(Column(column.key + end, "", "percent", name + end) for end in ends)),
        ]

    columns = [Column("rows", capitalized(stage.words.rows), "count", "rows", moves=False)]
    if stage.sample.unlabelled:
        columns.append(Column("unlabelled", "No outcome", "count", "unlabelled", moves=False))
    names = ["flagged", "flag_rate", "review_rate", *RATES]
    names += [*["amount_recall"] * stage.sample.counts.has_amounts, "profit", *charted]
    needs: dict[str, Need] = {"review_rate": "band", "profit": "payoffs"}
    for name in dict.fromkeys(names):
        need = None if name in charted else needs.get(name)
        columns += [replace(column, needs=need) for column in metric(name)]
    figures = figure_columns(stage, "gini")
    return [
        *columns,
        *(column for column in figures if column.unit == "ratio"),
        Column("psi", "PSI", "ratio", "psi", moves=False),
        *unshown(*(Column(key, "", "yes or no", key) for key in ("baseline", "marked"))),
        Column("departs_in", "Departs in", "text", "departs_in", moves=False),
        *unshown(Column("change", "", "text", "change")),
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
    keywords = ("period", "every", "baseline")
    settings: ClassVar = {"selected_period": Setting(None, _check_selected, restages=False)}

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self | None:
        period, every, baseline = map(given.get, cls.keywords)
        if period is None:
            if every is not None:
                raise ValueError("every groups the dates in period=. Pass that as well.")
            if baseline is not None:
                raise ValueError("baseline names some of the periods. Pass period= as well.")
            return None
        if any(model.is_class for model in models.values()):
            raise ValueError("period needs one class against the rest. Pick one with pos_label=.")
        return cls(
            {
                name: History.of(m.sample, period, every, data, baseline)
                for name, m in models.items()
            }
        )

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

    def _live(self, stage: Stage) -> tuple[list[float], list[dict[str, str]], float, list[int]]:
        history = self._history(stage)
        return history.psi.tolist(), history.marks(), history.psi_limit, list(history.baseline)

    def part(self, stage: Stage) -> PeriodsPart:
        history = self.by_model[stage.model.name]
        *_, limit, (first, last) = stage.headline(self._live)
        return PeriodsPart(
            history.every or "period",
            limit,
            _MARKS,
            charts=[metric_column(stage, name).key for name in _charted(stage)],
            baseline=(str(history.names[first]), str(history.names[last])),
            is_baseline_given=history.given_baseline is not None,
            judges_outcomes=stage.headline(lambda live: self._history(live).baseline_has_outcomes),
            findings=findings(stage, self._history),
        )

    def tables(self, stage: Stage) -> list[TableView]:
        history = self.by_model[stage.model.name]
        psi, marks, _, (first, last) = stage.headline(self._live)
        found = dict(
            zip(history.parts, zip(stage.with_role("period"), psi, marks, strict=True), strict=True)
        )

        def row(place: int) -> Row:
            values: Definitions = {"baseline": int(first <= place <= last)}
            if place < len(history.names):  # the rows that have no period are not on the time axis
                values["place"] = place
            if place not in found:
                values |= {"rows": 0, "unlabelled": 0}
                return Row(str(history.name_at(place)), None, values=values)
            series, index, own = found[place]
            own = {} if series.doubt and series.doubt.is_unknown else own
            rows = series.sample.rows + series.sample.unlabelled
            values |= {"rows": rows, "psi": index, "marked": int(bool(own))}
            texts = {"departs_in": ", ".join(own), "change": ", ".join(own.values())}
            return series_row(series, values=values, texts=texts)

        count = max(len(history.names), max(history.parts) + 1)
        return [
            TableView(
                *("Over time", "period", capitalized(history.every or "period"), _columns(stage)),
                rows=list(map(row, range(count))),
                formulas=interval_formulas(stage, *RATES),
                quantities=("squares",),
            )
        ]
