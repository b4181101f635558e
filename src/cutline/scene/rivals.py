"""Another model on the same rows, held where it flags as many rows as the model in focus.

Equal thresholds mean nothing across scales, so each cut of the policy is matched by itself. A
segment's own cutoff is matched on that segment's rows, the common cutoff on the other rows, and
the review threshold, which holds for every segment, on all rows.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.decision import Decision
from ..core.ranking.matching import matching_thresholds
from ..core.sample import Sample
from ..core.search.whole_policy import UnderPolicy
from ..core.types import Floats

OWN, REVIEW = ":own", ":review"
"""End the keys of a rival's sums at the matches of an own cutoff, and of the review threshold."""
SWAP_SUMS = tuple(f"{side}_only_{model}" for model in ("main", "rival") for side in ("pos", "neg"))
"""Beside a rival's sums: each class's weight that only one of the two models flags."""


class Scored(NamedTuple):
    """One model's rows at the widget's base rate, and by segment."""

    sample: Sample
    segments: Mapping[str, Sample]

    def rows_at(self, segment: str | None, own: Collection[str]) -> Sample:
        """The rows that a segment's own cutoff decides on, or that the common one does."""
        if segment is not None:
            return replace(self.segments[segment], scales=self.sample.scales)
        if not own or set(self.segments) <= set(own):
            return self.sample
        unflagged = Decision(0.0, None, dict.fromkeys(own, self.sample.direction.nobody))
        return UnderPolicy.around(self.sample, segments=self.segments, start=unflagged)


def matched_cuts(
    rival: Scored, main: Scored, cuts: Floats, own: Collection[str], segment: str | None = None
) -> Floats:
    """`own` are the segments that have cutoffs of their own."""
    rows = rival.rows_at(segment, own)
    matched = matching_thresholds(rows, main.rows_at(segment, own), cuts)
    if not isinstance(rows, UnderPolicy):
        return matched
    # Between two of these rows lie other segments', whose outcomes must not choose the cut.
    above = [part.counts.gaps(matched)[1] for n, part in rival.segments.items() if n not in own]
    return rival.sample.counts.thresholds_for(np.min(above, axis=0))


def matched_decision(rival: Scored, main: Scored, decision: Decision) -> Decision:
    threshold, review, own = decision

    def match(cut: float, segment: str | None = None) -> float:
        return float(matched_cuts(rival, main, np.array([cut]), own or (), segment)[0])

    return Decision(
        match(threshold),
        None if review is None else float(matched_cuts(rival, main, np.array([review]), ())[0]),
        own and {name: match(cut, name) for name, cut in own.items()},
    )
