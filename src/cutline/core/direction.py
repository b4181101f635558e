"""Which side of a threshold is flagged. Nothing else in the package tests `higher_is`."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from .checks import check_choice
from .types import HigherIs, Mask

T = TypeVar("T")


@dataclass(frozen=True)
class Direction:
    """A threshold belongs to the upper side, whichever side is flagged."""

    higher_is: HigherIs
    upward: bool
    """Whether the upper side is the flagged one."""
    operator: str
    """`score <operator> threshold` flags a row."""
    nobody: float
    """The cut that flags nobody."""

    @property
    def order(self) -> slice:
        """Turns ascending thresholds into ones that flag ever more, and back."""
        return slice(None, None, -1 if self.upward else 1)

    def either(self, if_upward: T, if_downward: T) -> T:
        return if_upward if self.upward else if_downward

    def fewest(self, thresholds: Any) -> Any:
        """The one that flags fewest rows."""
        return np.max(thresholds) if self.upward else np.min(thresholds)

    def flagging_more(self, first: Any, second: Any) -> Any:
        """Of two thresholds, or arrays of them, the one that flags more rows."""
        return np.minimum(first, second) if self.upward else np.maximum(first, second)

    def flagging_fewer(self, first: Any, second: Any) -> Any:
        return np.maximum(first, second) if self.upward else np.minimum(first, second)

    def check_band(self, threshold: float, review_threshold: float) -> None:
        if review_threshold > threshold if self.upward else review_threshold < threshold:
            raise ValueError(
                f"review_threshold is {review_threshold:g}, but it must lie at or "
                f"{self.either('below', 'above')} the threshold of {threshold:g}, on the side "
                "that is not flagged. The rows between the two are reviewed."
            )

    def flags(self, scores: Any, threshold: Any) -> Mask:
        with np.errstate(over="ignore"):
            flagged: Mask = scores >= threshold if self.upward else scores < threshold
        return flagged


UPWARD = Direction("positive", True, ">=", np.inf)
DOWNWARD = Direction("negative", False, "<", -np.inf)
DIRECTIONS = {direction.higher_is: direction for direction in (UPWARD, DOWNWARD)}


def read_direction(higher_is: Any) -> Direction:
    check_choice("higher_is", higher_is, DIRECTIONS)
    return DIRECTIONS[higher_is]
