"""The columns that a widget's SQL reads, and what one must hold if its name is a stand-in."""

from typing import Any

from ..core.inputs.containers.categories import factorize
from ..core.inputs.containers.columns import resolve
from ..core.inputs.stand_ins import free_name
from ..core.policy.literals import is_one_logit
from ..core.policy.sql.matching import are_tidy
from .schema import SqlColumn
from .stage import Stage


def segments_name(stage: Stage) -> str:
    stand_in = free_name("segment", stage.model.taken_by_segments)
    return stage.settings["segment_column"] or stage.model.segment_column or stand_in


def _has_tidy_segments(stage: Stage) -> bool:
    def look() -> bool:
        values = next(iter(stage.model.segment_values.values()))
        return are_tidy(factorize("segments", resolve("segments", values, rows and rows.data))[1])

    rows = stage.sample.source.rows
    return stage.cuts_by_segment and rows is not None and stage.model.once("tidy segments", look)


def sql_fields(stage: Stage) -> dict[str, Any]:
    """What a policy needs to write this SQL. It keeps only names that it could not work out."""
    model, column, segments = stage.model, stage.column, segments_name(stage)
    usual = model.sample.scoring.column or model.sample.scoring.usual_stand_in
    return {
        "sql_column": None if column == usual else column,
        "sql_segments": None if segments == (model.segment_column or "segment") else segments,
        "tidy_segments": stage.headline(_has_tidy_segments),
    }


def _what_scores_are(stage: Stage) -> str:
    scoring = stage.model.sample.scoring
    names, place = scoring.class_names, scoring.class_column
    of_class = f" for class {names[place]}" if names and place is not None else ""
    if scoring.grades:
        return "each row’s grade"
    if scoring.logits:
        return f"the logit{of_class}" if is_one_logit(scoring) else f"the softmax{of_class}"
    if scoring.origin and scoring.origin.negated:
        return f"the model’s {scoring.origin.method}, as it comes"
    if scoring.origin:
        return f"the model’s {scoring.origin.method}{of_class}"
    return f"the scores that this widget was given{of_class}"


def sql_columns(stage: Stage) -> list[SqlColumn]:
    model, settings = stage.model, stage.settings
    is_named = settings["column"] or (model.sample.scoring.column and not model.is_named_by_key)
    columns = [SqlColumn("column", stage.column, None if is_named else _what_scores_are(stage))]
    if stage.cuts_by_segment and settings["thresholds"]:
        is_named = settings["segment_column"] or model.segment_column
        example = f"each row’s segment, such as {next(iter(settings['thresholds']))}"
        columns.append(
            SqlColumn("segment_column", segments_name(stage), None if is_named else example)
        )
    return columns
