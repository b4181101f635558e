"""Where the decision that a widget opened at came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ...core.estimators.estimators import opening_threshold
from ..stage import Feature, Stage

Figures = Mapping[str, float]


@dataclass(frozen=True)
class UsualThreshold:
    """Where a widget opens when it is given no threshold, and why there."""

    threshold: float
    reason: Literal["classifier", "profit", "ks"]


@dataclass(frozen=True)
class OriginPart:
    from_file: str | None
    then: dict[str, float]
    """What `policy=` did on the rows that it was chosen on, by metric."""
    usual: UsualThreshold | None
    sought: bool
    """Whether the goal chose the cuts."""


@dataclass(frozen=True, eq=False)
class Origin(Feature):
    from_file: str | None
    then: Mapping[str, Figures]
    """By model or class."""
    chosen_by: Literal["user", "goal", "default"]

    name = "origin"
    part_type = OriginPart

    def part(self, stage: Stage) -> OriginPart | None:
        """Rates at another cutoff could be subtracted from a saved page's, so it has none."""
        if not stage.is_live or stage.for_file:
            return None
        then = dict(self.then.get(stage.model.name, {}))
        usual = _usual(stage) if self.chosen_by == "default" else None
        return OriginPart(self.from_file, then, usual, self.chosen_by == "goal")


def _usual(stage: Stage) -> UsualThreshold | None:
    if (built_in := opening_threshold(stage.sample)) is not None:
        return UsualThreshold(built_in, "classifier")
    if not stage.sample.ranks.defined:
        return None
    return UsualThreshold(stage.optima[0], "profit" if stage.sample.payoffs.given else "ks")
