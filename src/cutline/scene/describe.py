"""From a stage to the scene that the page draws."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.counts.cuts import spread_cuts
from ..core.policy.evidence import unusual_literals
from ..core.policy.policy import DIALECT_NAMES
from ..core.ranking import stability
from ..core.ranking.comparison import compare
from ..core.sample import Sample
from ..core.search.goals import LIMIT_ROUNDING, tie_rounding
from ..core.types import Floats
from .decision import policy_forms, series_sums
from .metric_list import chosen_names, describe_metrics
from .outcomes import outcomes_note
from .rivals import OWN, REVIEW, matched_cuts
from .schema import Columns, Contrast, Scene, SeriesInfo, Shift, StopTable, TableView, Work
from .series import MAIN, Series
from .stage import Stage
from .tables import table_views
from .views import offered_views
from .wording.terms import terms

_MOST_SCORES_DRAWN = 160
_CURVE_POINTS = 500
_HOLDS_FOR = (
    "focus",
    "higher_is",
    "base_rate",
    "payoff",
    "payoff_per_amount",
    "column",
    "segment_column",
    "step",
    "simulation",
)


def _rival_sums(stage: Stage, rival: Series, thresholds: Floats) -> dict[str, Columns]:
    main, own = stage.series[0], stage.settings["thresholds"] or ()
    both = stage.scored(rival), stage.scored(main)

    def counted(theirs: Series, mine: Series, matched: Floats) -> Columns:
        swapped = stage.swapped(mine, theirs, thresholds, matched)
        return series_sums(stage, theirs, matched) | swapped

    common = matched_cuts(*both, thresholds, own)
    sums = {rival.key: counted(rival, main, common)}
    if own:
        on_all_rows = matched_cuts(*both, thresholds, ())
        for each in (rival, *rival.pieces.values()):
            sums[each.key + REVIEW] = series_sums(stage, each, on_all_rows)
    for name, piece in rival.pieces.items():
        matched = matched_cuts(*both, thresholds, own, name)
        sums[piece.key] = counted(piece, main.pieces[name], common)
        sums[piece.key + OWN] = counted(piece, main.pieces[name], matched)
    return sums


def stop_table(stage: Stage, thresholds: Floats) -> StopTable:
    sums: dict[str, Columns] = {}
    for series in stage.series:
        if series.relation == "same":
            sums |= _rival_sums(stage, series, thresholds)
        elif series.is_sent:
            for each in (series, *series.pieces.values()):
                if each.key not in sums:
                    sums[each.key] = series_sums(stage, each, thresholds)
                    del sums[each.key]["threshold"]  # the table's own
    main = stage.series[0]
    for series in (main, *main.pieces.values()):
        for feature in stage.features:
            sums[series.key] |= feature.columns(stage, series, thresholds)
    literals = stage.headline(lambda live: unusual_literals(live.sample, thresholds))
    return StopTable(thresholds, literals, sums)


def _own_curve(sample: Sample) -> Columns:
    cuts = spread_cuts(sample.counts)
    cuts = np.append(cuts[: -1 : -(-len(cuts) // _CURVE_POINTS)], np.inf)
    cuts = sample.counts.thresholds_for(cuts)
    return sample.counts.sums_at(cuts, ["weight"]) | {"threshold": cuts}


def _contrast(stage: Stage, rival: Series) -> Contrast:
    def test() -> Contrast:
        found = compare(stage.model.sample, sample, 0.95, None)
        sentence = found.sentence(stage.model.name, rival.name)
        return Contrast(found.difference, found.interval, found.p_value, found.test, sentence)

    sample = stage.models[rival.name].sample
    return stage.model.once((Contrast, sample.ranks), test)


def holdout_shift(stage: Stage, holdout: Series) -> Shift:
    def measure(live: Stage) -> Shift:
        later = live.model.holdouts[holdout.name].with_base_rate(None)
        found = live.model.once(
            (Shift, later.ranks), lambda: stability.shift(live.model.sample, later)
        )
        return Shift(found.psi, found.verdict)

    return stage.headline(measure)


def _series_info(stage: Stage, series: Series) -> SeriesInfo:
    sample, relation = series.sample, series.relation
    curve = contrast = None
    is_on_pr = "pr" in stage.views and series.overlay == "always"
    if relation == "same":
        curve = stage.model.once(("curve", sample.ranks), lambda: _own_curve(sample))
        contrast = stage.headline(lambda live: _contrast(live, series), MAIN)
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
        figures=stage.figures(series),
        average_precision=average_precision(stage, series) if is_on_pr else None,
        curve=curve,
        contrast=contrast,
        shift=holdout_shift(stage, series) if relation == "other" else None,
        doubt=series.doubt,
    )


def _for_the_page(view: TableView) -> TableView:
    """Without the columns that only `w.tables()` has."""
    ends = {end for column in view.columns if column.shown_in for end in column.interval or ()}
    return replace(view, columns=[c for c in view.columns if c.shown_in or c.key in ends])


def average_precision(stage: Stage, series: Series) -> float:
    def compute(live: Stage) -> float:
        sample = live.sample_for(next(each for each in live.series if each.key == series.key))
        return live.once(("precision", series.key), lambda: sample.average_precision)

    return stage.headline(compute, series.key)


def describe(stage: Stage, serial: int, stops: Floats | None = None) -> Scene:
    """At the stage's own stops, unless others are given."""
    sample, counts, settings = stage.sample, stage.sample.counts, stage.settings
    stops = stage.stops if stops is None else stops
    complete, every_cut = stage.offered[1], stage.model.every_cut
    drawn = complete and every_cut is not None and len(every_cut) <= _MOST_SCORES_DRAWN
    drawn = drawn and len(np.unique(counts.gaps(stops)[1])) == len(every_cut)  # type: ignore[arg-type]
    resampling = stage.resampling
    work = next((task for task in stage.tasks() if not task.done), None)
    own = [name for feature in stage.features for name in feature.holds_for]
    plain, reviewing = stage.once("forms", lambda: policy_forms(stage))
    computed_for: dict[str, Any] = {name: settings[name] for name in (*_HOLDS_FOR, *own)}
    computed_for["thresholds"] = list(settings["thresholds"]) if stage.cuts_by_segment else None
    return Scene(
        serial=serial,
        computed_for=computed_for,
        stops=stop_table(stage, stops),
        complete=complete,
        scores=counts.gaps(stops[:-1])[1] if drawn else None,
        grades=sample.scoring.grades,
        precision=np.dtype(counts.precision).name,
        tie_rounding=tie_rounding(sample),
        limit_rounding=LIMIT_ROUNDING,
        axis=stage.model.axis,
        series=[_series_info(stage, series) for series in stage.series if series.is_sent],
        plain=plain,
        reviewing=reviewing,
        languages=dict(DIALECT_NAMES),
        column=stage.column,
        models=[] if stage.model.is_class else list(stage.models),
        views=offered_views(stage),
        tables=list(map(_for_the_page, table_views(stage))),
        words=stage.words,
        terms=terms(stage.words) if stage.for_file and {"ks", "roc"} <= {*stage.views} else {},
        metrics=describe_metrics(stage.own_metrics, stage.words),
        chosen_metrics=chosen_names(settings["metrics"]),
        average_precision=average_precision(stage, stage.series[0]),
        reversed=stage.headline(lambda live: live.sample.ranks.is_reversed, MAIN),
        can_flip=stage.views != ("reliability",) and not stage.model.is_class,
        dropped=stage.headline(lambda live: live.sample.source.dropped),
        unlabelled=sample.unlabelled,
        groups=stage.headline(lambda live: live.sample.cases) if counts.has_clusters else None,
        estimated=counts.estimated,
        unknown=sample.unknown,
        outcomes_note=outcomes_note(sample, stage.words.rows),
        weighted=counts.has_own_weights,
        has_amounts=stage.needs_amounts,
        could_have_amounts=counts.has_amounts,
        resampled=resampling.result if resampling else None,
        work=Work(work.label, work.stop) if work else None,
        remarks=[resampling.error] if resampling and resampling.error else [],
        parts={
            feature.name: part
            for feature in stage.features
            if (part := feature.part(stage)) is not None
        },
    )
