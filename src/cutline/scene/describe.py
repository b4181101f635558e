"""From a stage to the scene that the page draws."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ..core.counts.cuts import spread_cuts
from ..core.metrics.rate_intervals import interval_values
from ..core.policy.evidence import unusual_literals
from ..core.policy.policy import DIALECT_NAMES
from ..core.ranking import stability
from ..core.ranking.comparison import compare, same_rows, swapped_weights
from ..core.ranking.matching import matching_thresholds
from ..core.ranking.normal import z_for
from ..core.ranking.summaries import headline
from ..core.sample import Sample
from ..core.search.goals import LIMIT_ROUNDING, tie_rounding
from ..core.types import Floats
from .decision import policy_forms
from .metric_list import chosen_names, describe_metrics
from .schema import Columns, Contrast, Guard, Headline, Scene, SeriesInfo, Shift, StopTable, Work
from .series import MAIN, Series
from .stage import Stage
from .views import offered_views

Counted: TypeAlias = tuple[dict[str, Columns], dict[str, list[Columns]]]
"""The `sums` and the `swaps` of a `StopTable`."""

_MOST_SCORES_DRAWN = 160
_CURVE_POINTS = 500
_HOLDS_FOR = (
    "focus",
    "higher_is",
    "base_rate",
    "payoff",
    "payoff_per_amount",
    "column",
    "step",
    "simulation",
)


def series_sums(stage: Stage, thresholds: Floats, listed: Iterable[Series]) -> Counted:
    sums: dict[str, Columns] = {}
    swaps: dict[str, list[Columns]] = {}
    for series in listed:
        key, counts = series.key, series.sample.counts
        quantities = [q for q in stage.quantities if q != "amount" or counts.has_amounts]
        if series.relation == "same":
            # Equal thresholds mean nothing across scales, so it is held at the same flag rate.
            matched = matching_thresholds(stage.sample_for(series), stage.sample, thresholds)
            sums[key] = counts.sums_at(matched, quantities) | {"threshold": matched}
            if same_rows(stage.sample, series.sample, (thresholds, matched)):
                both = swapped_weights(stage.sample, series.sample, thresholds, matched)
                swaps[key] = [{**swap} for swap in both]
        else:
            sums[key] = counts.sums_at(thresholds, quantities)
        if "squares" in quantities or (series.relation == "main" and stage.settings["intervals"]):
            sums[key] |= interval_values(counts, z_for(0.95))
    if stage.settings["intervals"]:
        sums[MAIN] |= stage.sample.counts.sums_at(thresholds, ["squares"])
    return sums, swaps


def stop_table(
    stage: Stage, thresholds: Floats, guard: Guard | None = None, counted: Counted | None = None
) -> StopTable:
    sums, swaps = counted or series_sums(stage, thresholds, stage.summed.values())
    for feature in stage.features:
        sums[MAIN] |= feature.columns(stage, thresholds, guard)
    return StopTable(thresholds, unusual_literals(stage.sample, thresholds), sums, swaps)


@cache
def _headline_names() -> list[str]:
    return [field.name for field in fields(Headline)]


def _headline(sample: Sample) -> Headline:
    figures: dict[str, Any] = {**headline(sample), "error_bound": sample.error_bound}
    return Headline(**{name: figures[name] for name in _headline_names()})


def _own_curve(sample: Sample) -> Columns:
    cuts = spread_cuts(sample.counts)
    cuts = np.append(cuts[: -1 : -(-len(cuts) // _CURVE_POINTS)], np.inf)
    return sample.counts.sums_at(cuts, ["weight"]) | {"threshold": cuts}


def _contrast(stage: Stage, series: Series) -> Contrast:
    found = compare(stage.model.sample, series.sample, 0.95, None)
    sentence = found.sentence(stage.model.name, series.name)
    return Contrast(found.difference, found.interval, found.p_value, found.test, sentence)


def _shift(stage: Stage, series: Series) -> Shift:
    found = stability.shift(stage.model.sample, series.sample)
    return Shift(found.psi, found.verdict)


def _series_info(stage: Stage, series: Series) -> SeriesInfo:
    sample, relation = series.sample, series.relation

    def once(what: str, wanted: bool, compute: Any, *arguments: Any) -> Any:
        return (
            stage.model.once((what, sample.ranks), lambda: compute(*arguments)) if wanted else None
        )

    return SeriesInfo(
        key=series.key,
        role=series.role,
        name=series.name,
        label=series.label or series.name,
        relation=relation,
        partition=series.partition,
        higher_is=sample.direction.higher_is,
        grades=sample.scoring.grades if relation in ("main", "same") else None,
        overlay=series.overlay,
        selected_by=series.selected_by,
        look=series.look,
        base_rate=series.base_rate,
        segment=series.segment,
        pieces=[(name, piece.key) for name, piece in series.pieces.items()],
        figures=once("headline", True, _headline, sample),
        curve=once("curve", relation == "same", _own_curve, sample),
        contrast=once("contrast", relation == "same", _contrast, stage, series),
        shift=once("shift", relation == "other", _shift, stage, series),
    )


def describe(
    stage: Stage,
    serial: int,
    table: StopTable | None = None,
    guard: Guard | None = None,
    listed: Iterable[Series] | None = None,
) -> Scene:
    """The scene for a live page, or with a guard and its table, for `disclosure` to release."""
    sample, counts, settings = stage.sample, stage.sample.counts, stage.settings
    table = table or stop_table(stage, stage.stops)
    stops = table.thresholds
    complete = stage.offered[1] and bool(not guard or np.isin(stage.stops, guard.stops).all())
    every_cut = stage.model.every_cut
    drawn = complete and every_cut is not None and len(every_cut) <= _MOST_SCORES_DRAWN
    drawn = drawn and len(np.unique(counts.gaps(stops)[1])) == len(every_cut)  # type: ignore[arg-type]
    resampling = stage.resampling
    work = next((task for task in stage.tasks() if not task.done), None)
    own = [name for feature in stage.features for name in feature.holds_for]
    plain, reviewing = stage.once("forms", lambda: policy_forms(stage))
    return Scene(
        serial=serial,
        computed_for={name: settings[name] for name in (*_HOLDS_FOR, *own)}
        | {"thresholds": list(settings["thresholds"]) if stage.cuts_by_segment else None},
        stops=table,
        proposal=None,
        complete=complete,
        scores=counts.gaps(stops[:-1])[1] if drawn else None,
        grades=sample.scoring.grades,
        precision=np.dtype(counts.precision).name,
        tie_rounding=tie_rounding(sample),
        limit_rounding=LIMIT_ROUNDING,
        edges=stage.edges,
        axis=stage.model.axis,
        series=[_series_info(stage, series) for series in listed or stage.series],
        plain=plain,
        reviewing=reviewing,
        languages=dict(DIALECT_NAMES),
        column=stage.column,
        models=[] if stage.model.is_class else list(stage.models),
        views=offered_views(stage),
        words=stage.words,
        metrics=describe_metrics(stage.own_metrics, stage.words),
        chosen_metrics=chosen_names(settings["metrics"]),
        average_precision=stage.once("precision", lambda: sample.average_precision),
        reversed=sample.ranks.is_reversed,
        can_flip=stage.views != ("reliability",) and not stage.model.is_class,
        dropped=sample.source.dropped,
        unlabelled=sample.unlabelled,
        weighted=counts.weighted,
        has_amounts=stage.needs_amounts,
        could_have_amounts=counts.has_amounts,
        resampled=resampling.result if resampling else None,
        work=Work(work.label, work.stop) if work else None,
        remarks=[resampling.error] if resampling and resampling.error else [],
        withheld={},
        is_most_profitable=False,
        parts={
            feature.name: part
            for feature in stage.features
            if (part := feature.part(stage, guard)) is not None
        },
    )
