"""Where the decision that a widget opened at came from."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..stage import Feature, Stage

Figures = Mapping[str, float]


@dataclass(frozen=True)
class OriginPart:
    from_file: str | None
    then: dict[str, float]
    """What `policy=` did on the rows that it was chosen on, by metric."""


@dataclass(frozen=True, eq=False)
class Origin(Feature):
    from_file: str | None
    then: Mapping[str, Figures]
    """By model or class."""

    name = "origin"
    part_type = OriginPart

    def part(self, stage: Stage) -> OriginPart | None:
        """Rates at another cutoff could be subtracted from a saved page's, so it has none."""
        then = dict(self.then.get(stage.model.name, {}))
        return OriginPart(self.from_file, then) if stage.is_live and not stage.for_file else None
