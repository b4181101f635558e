"""`Series`: any sample that is shown beside the main one."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ..core.sample import Sample

Relation: TypeAlias = Literal["main", "part", "same", "other"]
"""Part of the main rows, the same rows under another score, or other rows under the same score.

It alone decides where a series is counted, how it is reweighted, and how it is kept private.
"""
Overlay: TypeAlias = Literal["always", "faint", "selected", "never"]

MAIN = "main"


@dataclass(frozen=True)
class Doubt:
    """Which of a series' sums are estimates. The page marks what depends on them."""

    shifts: dict[str, float]
    """The typical error of each, by the name of its total. NaN leaves its figures unknown."""
    exact: dict[str, list[tuple[float, ...]]]
    """By quantity, where it is exact: () is the total, (c,) a cutoff, or else each piece's cut."""

    @property
    def is_unknown(self) -> bool:
        return any(map(math.isnan, self.shifts.values()))

    def of_totals(self) -> dict[str, float]:
        return {
            name: shift
            for name, shift in self.shifts.items()
            if () not in self.exact.get(name.partition("_")[2], ())
        }


@dataclass(frozen=True, eq=False)
class Series:
    role: str
    """Which panel lists it."""
    name: str
    sample: Sample
    relation: Relation
    partition: str = ""
    """The parts that share one add up to the main rows."""
    label: str = ""
    """In a legend, if not its name."""
    overlay: Overlay = "always"
    """When it is drawn over the plots."""
    selected_by: str | None = None
    """The trait that holds its name while it is selected."""
    look: str = "segment"
    base_rate: float | None = None
    segment: str | None = None
    """The segment whose cutoff holds for all of its rows."""
    pieces: dict[str, "Series"] = field(default_factory=dict)
    """Its rows in each segment, under cutoffs by segment."""
    within: str = MAIN
    """The key of the series that it is a part of."""
    is_sent: bool = True
    """False if only its totals are used, and only in Python."""
    doubt: Doubt | None = None

    @property
    def key(self) -> str:
        return MAIN if self.relation == "main" else f"{self.role}:{self.partition}:{self.name}"
