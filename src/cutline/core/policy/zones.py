"""A sample's rows, parted by what some other rule does with them."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from ..checks import listing
from ..inputs.containers.categories import folded
from ..inputs.labels import label_key
from ..inputs.rows import Rows
from ..inputs.segments import MISSING_SEGMENT
from ..sample import Sample
from ..types import Column, Ints
from .groups import group_key
from .rule import Rule

Zone: TypeAlias = Literal["flagged", "reviewed", "passed"]
ZONES: tuple[Zone, ...] = ("flagged", "reviewed", "passed")
Zoned: TypeAlias = list[tuple[Zone, Sample]]
"""A zone can come in several parts, or in none."""


def by_decision(
    sample: Sample, decisions: Column, data: Any, actions: Mapping[Zone, set[str]]
) -> Zoned:
    """From each row's past decision: an action's name, or True for a row that was flagged."""
    meanings: dict[Any, Zone] = {folded(name): zone for zone in ZONES for name in actions[zone]}
    meanings |= {1.0: "flagged", 0.0: "passed"}
    parts = sample.by(decisions, data, "current")
    if MISSING_SEGMENT in parts:
        raise ValueError("current has rows with no decision. Fill them in, or remove those rows.")
    if unknown := [name for name in parts if label_key(name) not in meanings]:
        names = listing(name for zone in ZONES for name in sorted(actions[zone]))
        raise ValueError(
            f"current has the decisions {listing(unknown)}. Give True for the rows flagged and "
            f"False for the others, or one of {names}, or name yours with action_names=."
        )
    return [(meanings[label_key(name)], part) for name, part in parts.items()]


def by_rule(sample: Sample, rule: Rule, scored: Sample, segments: Mapping[Any, Sample]) -> Zoned:
    """By a rule on `scored`, which is the same rows' scores. `segments` are parts of that."""
    if rule.thresholds and not segments:
        raise ValueError("current has cutoffs by segment. Pass segments= to see what it does.")
    rows, theirs = sample.source.rows, scored.source.rows
    if rows and theirs:
        codes = np.full(theirs.given, -1)
        own = rule.own_thresholds
        parts = [(part, own[key]) for n, part in segments.items() if (key := group_key(n)) in own]
        for part, cut in [(scored, rule.threshold), *parts]:
            _mark(codes, part.source.rows, rule, cut)
        if rows.given != theirs.given or (_codes_of(rows, codes) < 0).any():
            raise _other_rows()
        sources: Mapping[int, Any] = dict(enumerate(rows.grouped(codes.clip(0), len(ZONES))))
    elif sample.source.in_engine and scored.source.in_engine:
        sources = _in_engine(sample, rule, scored)
    else:
        raise _other_rows()
    found = [(ZONES[code], sample.part(source)) for code, source in sources.items()]
    return [(zone, part) for zone, part in found if part.rows + part.unlabelled]


def _other_rows() -> ValueError:
    return ValueError(
        "current must be a rule on scores of the same rows. "
        "Pass all the models' scores to the widget."
    )


def _codes_of(rows: Rows, codes: Ints) -> Ints:
    return codes if rows.kept is None else codes[rows.kept]


def _mark(codes: Ints, rows: Rows | None, rule: Rule, cut: float) -> None:
    if rows is None:
        return
    review = cut if rule.review_threshold is None else rule.review_threshold
    flagged, stopped = (rule.direction.flags(rows.scores, float(t)) for t in (cut, review))
    codes[slice(None) if rows.kept is None else rows.kept] = np.where(flagged, 0, 2 - stopped)
    _mark(codes, rows.unlabelled, rule, cut)


def _in_engine(sample: Sample, rule: Rule, scored: Any) -> Mapping[int, Any]:
    import narwhals.stable.v2 as nw

    if rule.thresholds:
        raise ValueError(
            "current cannot have cutoffs by segment on a lazy frame. Add its decisions to the "
            "frame with to_sql_case, and pass that column."
        )
    score = scored.source.selection.columns["score"]
    review = rule.threshold if rule.review_threshold is None else rule.review_threshold
    flagged, stopped = (
        rule.direction.flags(score, float(scored.counts.rounded(t)))
        for t in (rule.threshold, review)
    )
    zone = nw.when(flagged).then(0).otherwise(nw.when(stopped).then(1).otherwise(2))
    return sample.source.split(zone, None, "current")
