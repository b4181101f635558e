"""`Decision`: the cuts of a policy, and what they do with each row and with any sample."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from .counts.clusters import design_of_parts
from .counts.counts import Quantity, Sums
from .counts.design import Design
from .direction import Direction
from .sample import Sample
from .types import Floats, Ints

Zone: TypeAlias = Literal["flagged", "reviewed", "passed"]
ZONES: tuple[Zone, ...] = ("flagged", "reviewed", "passed")
"""A row's zone is coded as its place here."""
_BEYOND = np.finfo(np.float64).max


def zone_codes(
    direction: Direction, scores: Floats, threshold: float | Floats, review: float | Floats | None
) -> Ints:
    """Each score's place in `ZONES`. A cut is one number, or one for each score."""
    codes = np.full(scores.shape, ZONES.index("passed"), np.int8)
    if review is not None:
        codes[direction.flags(scores, review)] = ZONES.index("reviewed")
    codes[direction.flags(scores, threshold)] = ZONES.index("flagged")
    return codes


def sums_of_zones(direction: Direction, totals: Mapping[Zone, Sums]) -> Sums:
    """The sums below two cuts that would leave these totals in each zone."""
    lower, middle, upper = (totals[zone] for zone in ZONES[direction.order])
    sums: Sums = {"threshold": np.nan}
    for name, reviewed in middle.items():
        below = [lower[name], lower[name] + reviewed]
        sums[name] = below[1] + upper[name]
        sums[f"{name}_below"], sums[f"{name}_below_review"] = below[direction.order]
    return sums


class Decision(NamedTuple):
    """One threshold, perhaps a review band, and perhaps some segments' own thresholds.

    `js/src/state/lookup.ts` is its mirror in the page.
    """

    threshold: float
    review_threshold: float | None = None
    thresholds: Mapping[str, float] | None = None
    """By segment. The review threshold is the same for all."""

    @property
    def numbers(self) -> list[float]:
        review = [] if self.review_threshold is None else [self.review_threshold]
        return [self.threshold, *review, *(self.thresholds or {}).values()]

    def of_segment(self, name: str | None, direction: Direction) -> tuple[float, float | None]:
        """Its threshold and review threshold. A cutoff past the band leaves the band empty."""
        own = self.threshold if name is None else (self.thresholds or {}).get(name, self.threshold)
        review = self.review_threshold
        return own, None if review is None else direction.flagging_more(own, review)

    def zones(self, direction: Direction, scores: Floats, segment: str | None = None) -> Ints:
        """The place in `ZONES` of each score in one segment."""
        own = self.of_segment(segment, direction)[0]
        return zone_codes(direction, scores, own, self.review_threshold)

    def design(
        self, sample: Sample, segments: Mapping[str, Sample], moving: Collection[str] | None = None
    ) -> Design:
        """A sample's design effects under cutoffs by segment, which can flag whole clusters.

        They are measured as the cutoffs of the `moving` segments, or of all, move together.
        """
        if not (self.thresholds and segments and sample.counts.members):
            return sample.design

        def moved(name: str, scores: Floats) -> Floats:
            """On a scale where every segment's band, even an empty one, runs from 0 to 1."""
            both = self.of_segment(name, sample.direction)
            cuts = [float(sample.counts.rounded(cut)) for cut in both if cut is not None]
            own, low, high = scores.astype(np.float64), min(cuts), max(cuts)
            if moving is not None and name not in moving:
                return np.where(own < low, -_BEYOND, np.where(own < high, 0.5, _BEYOND))
            inside = (own - low) / (high - low or 1)
            return np.where(own < low, own - low, np.where(own < high, inside, own - high + 1))

        return design_of_parts(
            {
                s: own._replace(scores=moved(name, own.scores))
                for s, own in part.counts.members.items()
            }
            for name, part in segments.items()
        )

    def sums(
        self,
        sample: Sample,
        segments: Mapping[str, Sample],
        quantities: Iterable[Quantity] | None = None,
    ) -> Sums:
        """A sample's totals and its sums below the cuts. `segments` are its rows in each segment.

        During a search, a cut may be an array of candidates.
        """
        direction = sample.direction
        if not self.thresholds:
            return sample.sums_at(*self.of_segment(None, direction), quantities)
        total: dict[str, Any] = {}
        for name, part in segments.items():
            for key, value in part.sums_at(*self.of_segment(name, direction), quantities).items():
                if key != "threshold":
                    total[key] = total.get(key, 0.0) + value
        return total | {"threshold": self.threshold}
