"""What a stage's cuts come to: the point, the policy, and their forms for the page."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ..core.counts.counts import Quantity, Sums
from ..core.decision import ZONES, Decision, sums_of_zones
from ..core.direction import DIRECTIONS
from ..core.metrics.catalog import definitions
from ..core.metrics.cells import SCALES
from ..core.metrics.formulas import Tree, trace
from ..core.metrics.point import OperatingPoint
from ..core.metrics.rate_intervals import interval_definitions, interval_values
from ..core.policy.policy import (
    DIALECT_NAMES,
    Policy,
    Slot,
    code_template,
    policy_for,
    policy_for_classes,
)
from ..core.ranking.normal import z_for
from ..core.types import Floats
from .codec import Verbatim, encode
from .outcomes import lacking_sums
from .rivals import SWAP_SUMS, matched_decision
from .schema import CodeSlot, Columns, Definitions, PolicyForm
from .series import MAIN, Series
from .sql_columns import segments_name, sql_columns, sql_fields
from .stage import Stage
from .wording.sentence import outcome_phrases, rule_phrases
from .wording.words import three_actions

NEAR_BEST = 0.02
_FEW_CUTOFFS = 8
"""With more, only the chosen dialect's code is sent."""

_PAGE_FORMULAS: dict[str, Tree] = {
    **SCALES,
    "near_best": NEAR_BEST,
    "near_best_margin": trace(
        lambda c: c.near_best * abs(c.best_profit) - (c.best_profit - c.profit)
    ),
    "pair_win_rate": trace(lambda c: (c.wins + c.ties / 2) / c.pairs),
}


def cuts_of(stage: Stage, settings: Mapping[str, Any]) -> Decision:
    by_segment = settings["thresholds"] if stage.cuts_by_segment else None
    return Decision(settings["threshold"], settings["review_threshold"], by_segment)


def _with_interval_values(stage: Stage, series: Series, sums: Sums) -> Sums:
    if "pos_squares" in sums:
        sums |= interval_values(series.sample.counts, z_for(0.95), stage.design_of(series))
    return sums


def series_sums(stage: Stage, series: Series, thresholds: Floats) -> Columns:
    """What the page gets of a series at some thresholds on its own scale."""
    counts = series.sample.counts
    quantities = [name for name in stage.quantities if name != "amount" or counts.has_amounts]
    if stage.settings["intervals"] and (series.key == MAIN or series.role == "segment"):
        quantities.append("squares")
    sums = series.sample.sums_at(thresholds, None, quantities)
    if series.relation == "other" and stage.shape.is_uneven:
        sums["stands_in"] = float(counts.estimated)
    return _with_interval_values(stage, series, sums)


def _swapped(stage: Stage, rival: Series, mine: Decision, theirs: Decision) -> Sums:
    main, direction = stage.series[0], stage.sample.direction
    pairs = {name: (main.pieces[name], piece) for name, piece in rival.pieces.items()}
    each = [
        stage.swapped(*pair, *(np.array(d.of_segment(name, direction)[:1]) for d in (mine, theirs)))
        for name, pair in (pairs.items() if mine.thresholds else [(None, (main, rival))])
    ]
    return {name: sum(float(np.sum(part[name])) for part in each) for name in SWAP_SUMS}


def sums_under(
    stage: Stage, cuts: Decision, series: Series, quantities: Iterable[Quantity] | None = None
) -> Sums:
    """A series' sums under the whole policy. A rival is held at the same flag rates."""
    sample, swapped = series.sample, {}
    wanted = quantities and [q for q in quantities if q != "amount" or sample.counts.has_amounts]
    if series.relation == "same":
        mine = cuts
        cuts = matched_decision(stage.scored(series), stage.scored(stage.series[0]), mine)
        swapped = _swapped(stage, series, mine, cuts)
    pieces = {name: piece.sample for name, piece in series.pieces.items()}
    if series.segment is not None:
        sums = sample.sums_at(*cuts.of_segment(series.segment, sample.direction), wanted)
    elif cuts.thresholds and not pieces:  # a holdout without the column of segments
        sums = sample.sums_at(cuts.threshold, cuts.review_threshold, wanted)
        sums |= {name: np.nan for name in sums if "_below" in name}
    else:
        sums = cuts.sums(sample, pieces, wanted)
    review = {} if cuts.review_threshold is None else {"review_threshold": cuts.review_threshold}
    return _with_interval_values(stage, series, sums | swapped | review)


def _errors_of_part(part: Series, whole: Series) -> dict[str, float]:
    """A part too small to describe makes the whole an estimate, and does not make it unknown."""
    shifts = part.doubt.of_totals() if part.doubt else {}
    if whole.doubt and whole.doubt.is_unknown:
        return shifts
    totals = part.sample.counts.totals()

    def half_of_it(name: str) -> float:
        side, _, quantity = name.partition("_")
        half = sum(totals.get(f"{each}_{quantity}", 0.0) for each in ("pos", "neg")) / 2
        return -half if side == "neg" else half

    return {name: half_of_it(name) if np.isnan(by) else by for name, by in shifts.items()}


def sums_today(
    stage: Stage, series: Series, quantities: Iterable[Quantity] | None = None, shift: bool = False
) -> tuple[Sums, bool]:
    """The main rows' or a segment's sums under today's rule, and whether it reviews any row.

    With `shift`, each total that is an estimate is moved by its typical error.
    """
    within = series.key if series.role == "segment" else MAIN
    zones = stage.with_role("current")
    totals = {zone: dict.fromkeys(stage.sample.counts.totals(quantities), 0.0) for zone in ZONES}
    for place, part in enumerate(each for each in zones if each.within == within):
        shifts = _errors_of_part(part, series) if shift else {}
        for name, total in part.sample.counts.totals(quantities).items():
            # Errors by turns up and down, of unlike sizes so that they cannot cancel.
            totals[part.label][name] += total + shifts.get(name, 0.0) * (-0.6) ** place  # type: ignore[index]
    sums = sums_of_zones(stage.sample.direction, totals)
    return sums, any(zone.label == "reviewed" for zone in zones)


def point_of(stage: Stage, cuts: Decision) -> OperatingPoint:
    """The whole policy's matrix."""
    sums = sums_under(stage, cuts, stage.series[0])
    return stage.sample.point(sums, cuts.review_threshold, stage.own_metrics)


def interval_formulas(stage: Stage, *rates: str) -> tuple[Definitions, Definitions]:
    """What the intervals of some rates need in a part of the rows: without a band, and with one."""

    def needed(reviewing: bool) -> Definitions:
        shape = stage.sample.shape._replace(reweighted=True, reviewing=reviewing)
        known = interval_definitions(shape, part=True)
        used: Definitions = {"z": z_for(0.95)}

        def follow(tree: Tree) -> None:
            if isinstance(tree, list):
                for operand in tree[1:]:
                    follow(operand)
            elif isinstance(tree, str) and tree in known and tree not in used:
                used[tree] = known[tree]
                follow(known[tree])

        follow(["", *(rate + end for rate in rates for end in ("_low", "_high"))])
        if not stage.needs_squares:  # then the squares need not be sent
            ends = ("", "_below", "_below_review")[: 2 + reviewing]
            sides = stage.sample.counts.tallies
            used |= {f"{s}_squares{end}": f"{s}_weight{end}" for s in sides for end in ends}
        return Verbatim(used)

    return needed(False), needed(True)


def policy_of(stage: Stage, cuts: Decision, by_class: Mapping[str, float] | None = None) -> Policy:
    actions = three_actions(stage.settings["action_names"])
    if stage.model.is_class and by_class:
        samples = {model.label: stage.priced(model.sample) for model in stage.models.values()}
        return policy_for_classes(samples, stage.by_label(by_class) or {}, action_names=actions)
    return policy_for(
        stage.sample,
        cuts.threshold,
        cuts.review_threshold,
        stage.by_label(cuts.thresholds),
        action_names=actions,
        segment_column=stage.model.segment_column,
        **sql_fields(stage),
        point=lambda: point_of(stage, cuts),
        segments={stage.model.segment_labels[n]: p for n, p in stage.model.cut_segments.items()},
    )


def _formulas(stage: Stage, reviewing: bool) -> dict[str, Definitions]:
    """Always reweighted, since the page changes the base rate by itself. A scale of 1 is exact."""
    shape = stage.shape._replace(
        reweighted=True, has_amounts=stage.needs_amounts, reviewing=reviewing
    )
    main = definitions(shape) | _PAGE_FORMULAS
    if any(
        series.sample.counts.tallies.keys() != stage.sample.counts.tallies.keys()
        for series in stage.series
    ):
        main |= lacking_sums(shape, (*stage.quantities, "squares"))
        main["stands_in"] = float(stage.sample.shape.estimated)
    if stage.settings["intervals"]:
        main |= interval_definitions(shape._replace(reweighted=stage.sample.shape.reweighted))
    for feature in stage.features:
        main |= feature.formulas(stage, shape)
    by_direction = {str(shape.direction.higher_is): main}
    for higher_is in {series.sample.direction.higher_is for series in stage.series}:
        turned = definitions(shape._replace(direction=DIRECTIONS[higher_is]))
        by_direction.setdefault(higher_is, _changes(turned, definitions(shape)))
    return by_direction


def _changes(new: Mapping[str, Tree], old: Mapping[str, Tree]) -> Definitions:
    return {name: tree for name, tree in new.items() if old.get(name) is not tree != old.get(name)}


def _code(stage: Stage, cuts: Decision) -> dict[str, list[str | CodeSlot]]:
    policy, many = policy_of(stage, cuts), len(cuts.thresholds or ()) > _FEW_CUTOFFS
    code: dict[str, list[str | CodeSlot]] = {}
    for language in ("python", *([stage.settings["dialect"]] if many else DIALECT_NAMES)):
        with suppress(ValueError):  # a name that this dialect cannot spell
            template = code_template(policy, language, stage.column)
            code[language] = [CodeSlot(*p) if isinstance(p, Slot) else p for p in template]
    return Verbatim(encode(code))  # once, for every scene that holds it


def policy_forms(stage: Stage) -> tuple[PolicyForm, PolicyForm]:
    """Without a review band and with one, so that the page can add it with no kernel."""
    words, direction = stage.words, stage.sample.direction
    plain, reviewing = _formulas(stage, False), _formulas(stage, True)
    reviewing = {way: _changes(reviewing[way], plain[way]) for way in plain}
    cuts, main = cuts_of(stage, stage.settings), stage.series[0]
    names = (
        stage.column,
        segments_name(stage),
        stage.settings["dialect"],
        stage.settings["action_names"],
    )
    unknown = max(each.sample.unknown for each in (main, *main.pieces.values()))
    written_for = (*names, *(cuts.thresholds or ()))

    def form(formulas: dict[str, Definitions], review: float | None) -> PolicyForm:
        band = review is not None
        return PolicyForm(
            Verbatim(formulas),
            rule_phrases(words, direction, band),
            rule_phrases(words, direction, band, by_segment=True),
            outcome_phrases(words, band, unknown, stage.sample.rows),
            stage.model.once(
                (band, *written_for), lambda: _code(stage, cuts._replace(review_threshold=review))
            ),
            sql_columns(stage),
        )

    return form(plain, None), form(reviewing, cuts.threshold)
