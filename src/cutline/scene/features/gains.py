"""The gains table, as a feature: bands of scores, the riskiest first."""

import math
from dataclasses import replace

from ...core.metrics.catalog import Unit
from ...core.ranking.bands import band_definitions, gains_columns, read_before
from ...core.table import typed
from ..schema import Column, Row, Source, TableView
from ..series import MAIN
from ..stage import Feature, Stage
from ..tables import unshown
from ..wording.words import capitalized

_GRADE_ENDS = ("lowest_grade", "highest_grade")


def _grade_ends(grades: tuple[str, ...], low: float, high: float) -> list[str]:
    held = [grade for place, grade in enumerate(grades) if low <= place < high]
    return held[:1] + held[-1:]


def _band_name(grades: tuple[str, ...] | None, low: float, high: float) -> str:
    if grades:
        return " to ".join(dict.fromkeys(_grade_ends(grades, low, high))) or "none"
    start, end = (typed(edge).replace("-", "−") for edge in (low, high))
    if math.isinf(low):
        return "all" if math.isinf(high) else f"below {end}"
    return f"{start} and up" if math.isinf(high) else f"{start} to {end}"


def _columns(stage: Stage) -> list[Column]:
    words, scoring = stage.words, stage.sample.scoring
    shown: dict[str, tuple[str, Unit]] = {
        "rows": (capitalized(words.rows), "count"),
        "labelled": ("With an outcome", "count"),
        "bads": (capitalized(words.positives), "count"),
        "bad_rate": (f"{capitalized(words.positive)} rate", "percent"),
        "cumulative_rows": (f"Cum. {words.rows}", "percent"),
        "cumulative_bads": (f"Cum. {words.positives}", "percent"),
        "lift": ("Lift", "times"),
        "ks": ("KS", "ratio"),
    }
    if stage.needs_amounts:
        shown["exposure"] = "Exposure", "money"
        shown["profit"] = f"Profit if {words.let_pass.done}", "money"
    columns = unshown(*(Column(end, "", "cut", end) for end in ("lower", "upper")))
    if scoring.grades:
        columns += unshown(*(Column(end, "", "text", end) for end in _GRADE_ENDS))
    for key, formula in gains_columns(stage.sample, priced=True).items():
        column = Column(key, *shown.get(key, ("", "number")), formula, moves=False)
        column = replace(column, needs="payoffs" if key.startswith("profit") else None)
        columns += [column] if key in shown else unshown(column)
    return columns


class Gains(Feature):
    name = "gains"

    def tables(self, stage: Stage) -> list[TableView]:
        if "gains" not in stage.views:
            return []
        direction, grades = stage.sample.direction, stage.sample.scoring.grades
        bounds = [-math.inf, *stage.edges.tolist(), math.inf]
        stops = [float(stage.stops[0]), *bounds[1:-1], float(stage.stops[-1])]

        before = read_before(stage.sample.shape)

        def row(band: int) -> Row:
            (low, high), (near, far) = (
                bounds[band : band + 2],
                stops[band : band + 2][direction.order],
            )
            name = _band_name(grades, low, high)
            return Row(
                name,
                Source((MAIN,), far),
                values={"lower": low, "upper": high},
                texts=dict(zip(_GRADE_ENDS, _grade_ends(grades or (), low, high), strict=False)),
                borrowed={f"{sum_}_before": (Source((MAIN,), near), sum_) for sum_ in before},
            )

        rows = [row(band) for band in range(len(bounds) - 1)][direction.order]
        formulas = band_definitions(stage.sample.shape)
        heading = "Grade" if grades else "Score"
        return [TableView("Gains table", None, heading, _columns(stage), rows, (formulas, {}))]
