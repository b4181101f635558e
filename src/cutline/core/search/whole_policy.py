"""Goals about a whole policy: a search moves some of its cuts, and holds the rest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from ..counts.counts import Quantity, Sums
from ..counts.design import Design
from ..decision import Decision
from ..metrics.cells import Shape
from ..metrics.formulas import Formula
from ..metrics.point import OperatingPoint
from ..sample import Sample
from ..types import Floats
from .goals import Goal, UnreachableGoal, read_goal, tolerance
from .search import reach
from .separation import CutName, cuts_that_move
from .splits import Splits, every_candidate, spelt

Moved: TypeAlias = Literal["threshold", "review_threshold", "thresholds"]


@dataclass(frozen=True, eq=False, kw_only=True)
class UnderPolicy(Sample):
    """A sample on which a threshold stands for one cut of a policy whose other cuts stay.

    With {"own": 490} held, `at(520)` counts "own" at 490 and all other rows at 520. So any search
    for one threshold, or for a pair, finds the best whole policy.
    """

    whole: Sample
    segments: Mapping[str, Sample]
    start: Decision
    moving: tuple[CutName, ...] = ("threshold",)
    segment: str | None = None
    """The one whose own cutoff moves, in place of the common ones."""

    has_one_cut: ClassVar[bool] = False

    @classmethod
    def around(cls, whole: Sample, **policy: Any) -> "UnderPolicy":
        same = {field.name: getattr(whole, field.name) for field in fields(Sample)}
        return cls(**same, whole=whole, **policy)

    @cached_property
    def shape(self) -> Shape:
        shape = self.whole.shape._replace(reviewing=self.start.review_threshold is not None)
        parts = self.segments.values() if self.start.thresholds or self.segment else ()
        return shape._replace(has_unknown=any(each.unknown for each in (self.whole, *parts)))

    @cached_property
    def design(self) -> Design:
        common = set(self.segments) - set(self.start.thresholds or ())
        moving = common if self.segment is None else {self.segment}
        return self.decision_at(self.start.threshold).design(self.whole, self.segments, moving)

    def decision_at(self, cut: Any, review: Any = None) -> Decision:
        """A common cut that meets the other pushes it along, which leaves the band empty."""
        start, direction = self.start, self.direction
        if self.segment is not None:
            return start._replace(thresholds={**(start.thresholds or {}), self.segment: cut})
        if start.review_threshold is None:
            return start._replace(threshold=cut)
        if self.moving == ("review_threshold",):
            cut, review = direction.flagging_fewer(start.threshold, cut), cut
        elif self.moving == ("threshold",):
            review = direction.flagging_more(start.review_threshold, cut)
        return start._replace(threshold=cut, review_threshold=cut if review is None else review)

    def sums_at(
        self, thresholds: Any, review: Any = None, quantities: Iterable[Quantity] | None = None
    ) -> Sums:
        sums = self.decision_at(thresholds, review).sums(self.whole, self.segments, quantities)
        sums["threshold"] = thresholds
        if not np.ndim(thresholds):
            return sums
        # Searches index these by candidate, also where no candidate changes them.
        by_cut = (name for name in sums if "_below" in name)
        return sums | {name: np.broadcast_to(sums[name], np.shape(thresholds)) for name in by_cut}


class Found(NamedTuple):
    decision: Decision
    moved: tuple[Moved, ...]
    """What the search was free to move."""
    missed: UnreachableGoal | None = None
    """Why the limits are not met. `decision` is then the nearest."""
    searched: str | None = None
    """How it was found, if not every policy could be tried."""


def point_under(
    sample: Sample, segments: Mapping[str, Sample], decision: Decision
) -> OperatingPoint:
    """The matrix of the whole policy."""
    return sample.point(decision.sums(sample, segments), decision.review_threshold)


def _free_cuts(goal: Goal, start: Decision, has_common_rows: bool) -> tuple[CutName, ...]:
    """The common cuts that the goal's metrics depend on."""
    if start.review_threshold is None:
        return ("threshold",) if has_common_rows else ()
    cuts = cuts_that_move(goal.objective, *(limit.tree for limit in goal.limits))
    return tuple(cut for cut in cuts or ["threshold"] if has_common_rows or cut != "threshold")


def _tidied(rows: UnderPolicy, goal: Goal, point: OperatingPoint) -> Decision:
    """The policy at a search's point, with no cut moved further than its rows call for."""
    cut, start, direction = point.threshold, rows.start, rows.direction
    if rows.segment is not None:
        cut = float(spelt(rows.segments[rows.segment], goal, cut)[0])
        own = start.of_segment(rows.segment, direction)[0]
        if rows.moving == ("review_threshold",) and start.review_threshold is not None:
            # Short of the review threshold, the cutoff has no say in who is let through.
            kept = direction.flagging_fewer(own, start.review_threshold)
            cut = kept if rows.at(kept).approved == point.approved else cut
    elif start.review_threshold is not None and len(rows.moving) == 1:
        other = start.review_threshold if rows.moving == ("threshold",) else start.threshold
        meeting = rows.at(other)
        pushes = rows.decision_at(cut)[:2] == (cut, cut)
        if pushes and (meeting.flagged, meeting.approved) == (point.flagged, point.approved):
            cut = other
    threshold, review, by_segment = rows.decision_at(cut, point.review_threshold)
    return Decision(float(threshold), None if review is None else float(review), by_segment)


def best_decision(
    sample: Sample,
    segments: Mapping[str, Sample],
    start: Decision,
    metric: str | Formula,
    *,
    segment: str | None = None,
    only: CutName | None = None,
    **asked: Any,
) -> Found:
    """The best whole policy that differs from `start` in one segment's cutoff, or the common ones.

    Of the common ones, those that the goal depends on move, or `only` one. `asked` holds
    `read_goal`'s keywords.
    """
    policy = {"segments": segments, "start": start, "segment": segment}
    goal = read_goal(UnderPolicy.around(sample, **policy), metric, **asked)
    has_common_rows = not start.thresholds or not set(segments) <= set(start.thresholds)
    moving = _free_cuts(goal, start, has_common_rows or segment is not None)
    if not (moving := (only,) if only and has_common_rows else moving):
        raise ValueError("Every segment has a cutoff of its own. Select the one to move.")
    rows = UnderPolicy.around(sample, **policy, moving=moving)
    goal = goal._replace(review=len(moving) > 1 and segment is None)
    is_whole = segment is None and not start.thresholds
    is_plain = is_whole and (goal.review or start.review_threshold is None)
    try:
        point, missed = reach(sample if is_plain else rows, goal), None
    except UnreachableGoal as error:
        point, missed = error.nearest, error
    moved: tuple[Moved, ...] = moving if segment is None else ("thresholds",)
    return Found(_tidied(rows, goal, point), moved, missed, point.searched)


def _profit_by_review(part: Sample, goal: Goal) -> tuple[Floats, Floats]:
    """Ascending review thresholds, and the most that a segment's own cutoff earns beside each."""
    splits = Splits.at(part, np.concatenate(list(every_candidate(part, goal))))
    every, nobody, all_rows = slice(None), [0], [-1]
    # Profit is one part that the cutoff decides, plus one that the review threshold decides.
    by_cutoff = goal.worth(splits.pairs(every, all_rows))
    by_review = goal.worth(splits.pairs(nobody, every)) - by_cutoff[0]
    with_band = np.maximum.accumulate(by_cutoff) + by_review
    past_band = np.maximum.accumulate((by_cutoff + by_review)[::-1])[::-1]
    order = part.direction.order
    return splits.cuts[order], np.maximum(with_band, past_band)[order]


def _most_profitable_review(sample: Sample, segments: Mapping[str, Sample], goal: Goal) -> float:
    cuts = np.concatenate(list(every_candidate(sample, goal)))
    total = np.zeros(len(cuts))
    for part in segments.values():
        own, profit = _profit_by_review(part, goal)
        total += profit.take(own.searchsorted(cuts), mode="clip")
    best = cuts[total >= total.max() - tolerance(sample, total)]
    return float(spelt(sample, goal, sample.direction.fewest(best))[0])


def most_profitable_for_each(
    sample: Sample, segments: Mapping[str, Sample], start: Decision, step: float | None = None
) -> Found:
    """Each segment's most profitable cutoff, together with the best review threshold for all."""
    threshold, review = start.threshold, start.review_threshold
    moved: tuple[Moved, ...] = ("thresholds",)
    if review is not None and not sample.unknown:  # or else profit is not the sum of two parts
        review = _most_profitable_review(sample, segments, read_goal(sample, "profit", step=step))
        threshold = float(sample.direction.flagging_fewer(threshold, review))
        moved += ("review_threshold",)

    def own(name: str, part: Sample) -> float:
        if review is None:
            return reach(part, read_goal(part, "profit", step=step)).threshold
        common = Decision(threshold, review)
        found = best_decision(part, {name: part}, common, "profit", segment=name, step=step)
        return found.decision.of_segment(name, part.direction)[0]

    cutoffs = {name: own(name, part) for name, part in segments.items()}
    return Found(Decision(threshold, review, cutoffs), moved)
