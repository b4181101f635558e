"""A sample's rows, parted by what some other rule does with them."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from ..checks import listing
from ..counts.counts import Counts, Tally
from ..decision import ZONES, Decision, Zone
from ..inputs.containers.categories import folded
from ..inputs.labels import label_key
from ..inputs.rows import Rows
from ..inputs.segments import MISSING_SEGMENT
from ..inputs.source import Frequencies, Source
from ..sample import Sample
from ..types import Column, Ints
from .groups import group_key
from .rule import Rule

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
    by_key = {group_key(name): part for name, part in segments.items()}
    own = {key: part for key, part in by_key.items() if key in (rule.decision.thresholds or ())}
    return by_cuts(sample, rule.decision, scored, own)


def by_cuts(
    sample: Sample, cuts: Decision, scored: Sample, own: Mapping[str, Sample] | None = None
) -> Zoned:
    """`own` are the parts of `scored` that have cutoffs of their own."""
    own = own or {}
    if sample.source.in_engine and scored.source.in_engine:
        sources = _in_engine(sample, cuts, scored, own)
    elif _rows_of(sample) and _rows_of(scored):
        sources = _in_memory(sample, cuts, scored, own)
    elif sample is scored and not own:
        sources = _in_counts(sample, cuts)
    else:
        raise _other_rows()
    found = [(ZONES[code], part) for code, part in sample.parts(sources).items()]
    return [(zone, part) for zone, part in found if part.rows + part.unlabelled]


def _other_rows() -> ValueError:
    return ValueError(
        "current must be a rule on scores of the same rows. "
        "Pass all the models' scores to the widget."
    )


def _rows_of(sample: Sample) -> Any:
    """Its rows, or the lines of its frequency table."""
    source = sample.source
    return source.lines if isinstance(source, Frequencies) else source.rows


def _places(rows: Rows) -> Ints | slice:
    return slice(None) if rows.kept is None else rows.kept


def _in_memory(
    sample: Sample, decision: Decision, scored: Sample, own: Mapping[str, Sample]
) -> Mapping[int, Source]:
    mine, codes = _rows_of(sample), np.full(_rows_of(scored).given, -1)
    for name, part in [(None, scored), *own.items()]:
        for rows in filter(None, (_rows_of(part), _rows_of(part).unlabelled)):
            codes[_places(rows)] = decision.zones(scored.direction, rows.scores, name)
    if mine.given != len(codes) or (codes[_places(mine)] < 0).any():
        raise _other_rows()
    parts = mine.grouped(codes.clip(0), len(ZONES))
    return dict(enumerate(parts if sample.source.rows else map(Frequencies.of, parts)))


def _in_counts(sample: Sample, decision: Decision) -> Mapping[int, Source]:
    """Counts have no rows to part, but a rule on their own score parts their entries."""

    def entries(tally: Tally, code: int) -> Tally:
        own = decision.zones(sample.direction, tally.scores) == code
        rows = np.broadcast_to(1.0 if tally.rows is None else tally.rows, own.shape)[own]
        return Tally(tally.scores[own], rows, None, rows, rows)

    tallies = sample.counts.disjoint.values()
    return {
        code: Frequencies(Counts(*(entries(tally, code) for tally in tallies)))
        for code in range(len(ZONES))
    }


def _in_engine(
    sample: Sample, decision: Decision, scored: Any, own: Mapping[str, Any]
) -> Mapping[int, Source]:
    import narwhals.stable.v2 as nw

    score = scored.source.selection.columns["score"]

    def flags(cut: float) -> Any:
        return scored.direction.flags(score, float(scored.counts.rounded(cut)))

    flagged = flags(decision.threshold)
    for name, part in own.items():
        inside = part.source.selection.conditions[-1]
        cut = decision.of_segment(name, scored.direction)[0]
        flagged = (inside & flags(cut)) | (~inside & flagged)
    zone: Any = ZONES.index("passed")
    if decision.review_threshold is not None:
        reviewed = flags(decision.review_threshold)
        zone = nw.when(reviewed).then(ZONES.index("reviewed")).otherwise(zone)
    zone = nw.when(flagged).then(ZONES.index("flagged")).otherwise(zone)
    return sample.source.split(zone, None, "current")
