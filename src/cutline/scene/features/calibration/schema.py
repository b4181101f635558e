"""What the page is sent about calibration."""

import math
from dataclasses import dataclass
from typing import Literal

from ....core.types import Floats
from ...axis import Axis


@dataclass(frozen=True)
class Verdict:
    finding: Literal["miscalibrated", "well calibrated", "cannot tell"]
    reason: str
    on_average: str
    p_value: float


@dataclass(frozen=True)
class Curves:
    bins: dict[str, Floats]
    """`rows`, `predicted`, `observed`, and the consistency band from `low` to `high`."""
    corp: dict[str, Floats]
    """`lower`, `upper` and `observed`."""
    ece: float
    ece_by_chance: float

    def emptied(self) -> "Curves":
        bins, corp = ({name: v[:0] for name, v in each.items()} for each in (self.bins, self.corp))
        return Curves(bins, corp, math.nan, math.nan)


@dataclass(frozen=True)
class RepairInfo:
    curves: Curves
    figures: dict[str, float]
    changes: dict[str, tuple[float, float]]
    """`brier`, `log_loss` and `gini`, before and after."""
    verdict: str
    measured_on: str
    cross_fitted: bool


@dataclass(frozen=True)
class BackTestInfo:
    grades: list[str]
    """The last is the portfolio."""
    lights: list[str]
    """Such as "amber", or "red alone" for a green grade that fails its own test."""
    columns: dict[str, Floats]
    """The numbers in `Calibration.backtest`."""
    doubts: Floats
    """In a file, by how many rows each one's positives may be off. NaN, with no light: unknown."""
    verdict: tuple[str, str]
    """A headline, and the rest."""
    axis: Axis
    concentration: float
    empty: int
    """The declared grades with no rows, which the concentration counts."""
    largest: tuple[str, float]


@dataclass(frozen=True)
class AucTest:
    reference: float
    verdict: str
    p_value: float


@dataclass(frozen=True)
class CalibrationPart:
    x: Axis
    y: Axis
    verdict: Verdict
    figures: dict[str, float]
    raw: Curves
    repairs: dict[str, RepairInfo]
    errors: dict[str, str]
    backtest: BackTestInfo | None
    auc_test: AucTest | None
    segment: tuple[str, Curves] | None
