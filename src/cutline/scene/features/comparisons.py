"""The rival models, segments and holdouts that a widget was given, as series and tables."""

import math
from dataclasses import replace
from typing import Any

from ...core.metrics.catalog import cell_sum
from ...core.metrics.formulas import Symbol, trace
from ..describe import holdout_shift
from ..rivals import SWAP_SUMS
from ..schema import Column, Row, Source, TableView
from ..series import MAIN, Series
from ..stage import Feature, Stage
from ..tables import figure_columns, rate_columns, unshown
from .current import zone_keys

_OF_A_SAMPLE = ("rows", "base_rate", "gini", "ks")


def segment_label(stage: Stage, name: str) -> str:
    """In a legend, a bare number says nothing, and a bare name among models reads as one."""
    label = name if len(name) > 3 else f"segment {name}"
    return f"{stage.model.name}: {label}" if stage.rivals else label


def series_row(series: Series, name: str = "", **more: Any) -> Row:
    values = {"unlabelled": series.sample.unlabelled, **more.pop("values", {})}
    return Row(name or series.name, Source((series.key,)), values=values, **more)


def _is_running(stage: Stage, rival: Series) -> bool:
    """The model in production is shown as it runs, not at the flag rates of the one in focus."""
    running = stage.settings["current"]
    return running is not None and running.model == rival.name


def _models(stage: Stage, rivals: list[Series]) -> TableView:
    def row(series: Series) -> Row:
        if series.relation == "main" or not _is_running(stage, series):
            return series_row(series)
        rule = stage.settings["current"].rule(stage)
        review = rule.review_threshold
        values = {
            "threshold": rule.threshold,
            "review_threshold": math.nan if review is None else review,
        }
        own = series_row(series, note="as it runs today", values=values)
        return replace(own, source=Source((series.key,), "today"))

    by_name = {series.name: series for series in (stage.series[0], *rivals)}
    cuts = [
        Column("threshold", "Threshold", "cut", "threshold"),
        Column("review_threshold", "Review", "cut", "review_threshold", needs="band"),
    ]
    columns = [*figure_columns(stage, "auc", "ks"), *cuts, *rate_columns(stage)]
    return TableView("Models", "model", "Model", columns, [row(by_name[n]) for n in stage.models])


def _swap_sets(stage: Stage, rivals: list[Series]) -> TableView:
    """For each rival, the rows that only the model in focus flags, and those that only it does."""

    def row(names: tuple[str, str], keys: tuple[str, ...], pos: Symbol, neg: Symbol) -> Row:
        values = {"rows": (pos + neg).tree if keys else 0, "positives": pos.tree}
        return Row(
            names[0], Source(keys) if keys else None, values=values, texts={"against": names[1]}
        )

    def both_ways(rival: Series) -> list[Row]:
        names = stage.model.name, rival.name
        if _is_running(stage, rival):
            unflagged = cell_sum("review_pos fn"), cell_sum("review_neg tn")
            return [
                row(names, zone_keys(stage, "reviewed", "passed"), Symbol("tp"), Symbol("fp")),
                row(names[::-1], zone_keys(stage, "flagged"), *unflagged),
            ]
        only = [Symbol(name) * Symbol(f"{name[:3]}_scale") for name in SWAP_SUMS]
        return [row(names, (rival.key,), *only[:2]), row(names[::-1], (rival.key,), *only[2:])]

    rows = [each for rival in rivals for each in both_ways(rival)]
    columns = [
        Column("against", "Against", "text", "against"),
        Column("rows", "Rows", "count", "rows"),
        Column("bad_rate", "Bad rate", "percent", trace(lambda c: c.positives / c.rows)),
    ]
    return TableView("Swap sets", "flagged_only_by", "Model", columns, rows)


def _segments(stage: Stage, column: str, segments: list[Series]) -> TableView:
    cutoff = Column("threshold", "Cutoff", "cut", "threshold", needs="cutoffs by segment")
    columns = [
        *figure_columns(stage, *_OF_A_SAMPLE),
        *([cutoff] if segments[0].segment is not None else []),
        *rate_columns(stage),
    ]
    rows = list(map(series_row, segments))
    return TableView("Segments", "segment", "Segment", columns, rows, partition=column)


def _holdouts(stage: Stage, holdouts: list[Series]) -> TableView:
    of_model = f", {stage.model.name}" if stage.rivals else ""

    def row(series: Series) -> Row:
        name = "First sample" if series.key == MAIN else series.name
        psi = math.nan if series.key == MAIN else holdout_shift(stage, series).psi
        note = "reweighted" if series.base_rate else ""
        return series_row(series, name, label=name + of_model, note=note, values={"psi": psi})

    columns = [
        *figure_columns(stage, *_OF_A_SAMPLE),
        *rate_columns(stage, profit="profit_per_row"),
        *unshown(Column("psi", "PSI", "ratio", "psi")),
    ]
    rows = list(map(row, (stage.series[0], *holdouts)))
    return TableView("Holdout", "sample", "Sample", columns, rows)


class Comparisons(Feature):
    name = "comparisons"

    def series(self, stage: Stage) -> list[Series]:
        model, names = stage.model, list(stage.models)
        # A model keeps its colour whichever one is in focus.
        rivals = [
            Series(
                "rival", rival.name, rival.sample, "same", look=f"model-{names.index(rival.name)}"
            )
            for rival in stage.rivals
        ]
        holdouts = [
            Series(
                *("holdout", name, sample.with_base_rate(None), "other"),
                look=f"holdout cl-holdout-{place % 4}",
                base_rate=sample.target_rate,
            )
            for place, (name, sample) in enumerate(model.holdouts.items())
        ]
        segments = [
            Series(
                *("segment", name, sample, "part", column, segment_label(stage, name)),
                overlay="selected",
                selected_by="segment",
                segment=name if parts is model.cut_segments else None,
            )
            for column, parts in model.segments.items()
            for name, sample in parts.items()
        ]
        return [*rivals, *holdouts, *segments]

    def tables(self, stage: Stage) -> list[TableView]:
        rivals, holdouts = stage.with_role("rival"), stage.with_role("holdout")
        return [
            *([_models(stage, rivals), _swap_sets(stage, rivals)] if rivals else []),
            *(_segments(stage, *each) for each in stage.segment_columns.items()),
            *([_holdouts(stage, holdouts)] if holdouts else []),
        ]
