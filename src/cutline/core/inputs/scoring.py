"""How a sample's scores were made and named, which a rule needs in order to read new ones."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..checks import check_number, listing, plain, suggestion
from ..table import Table
from ..types import Column, Floats, Missing
from .containers.columns import as_array, as_numbers
from .grades import places_of
from .origin import Origin
from .stand_ins import free_name


def apart_from(column: str) -> str:
    """What to call scores that are named after a column, but may have been computed from it."""
    return f"{column}_score"


@dataclass(frozen=True)
class Scoring:
    column: str | None = None
    """The name of a column that holds these very scores."""
    missing: Missing = "raise"
    origin: Origin | None = None
    grades: tuple[str, ...] | None = None
    """Ordered grades, lowest first. A grade's score is its position."""
    text: bool = False
    """Whether the scores are numbers that came as text."""
    logits: bool = False
    """Whether the scores are the softmax or sigmoid of what was given."""
    class_names: tuple[Any, ...] | None = None
    """The class of each column, if there were several."""
    class_column: int | None = None
    """Which of those columns was read."""
    headed: bool = False
    """Whether those columns had headers."""
    independent: bool = False
    """Whether a row can be in several classes, so that the columns do not compete."""
    columns: tuple[str, ...] | None = None
    """The name of each class's column, if they were given by name."""
    headers: tuple[str, ...] | None = None
    """What each class's column was headed, which finds it again among new scores."""
    taken: frozenset[str] = field(default=frozenset(), compare=False)
    """Columns of the user's tables that do not hold these scores, but might be taken for them."""

    def of_class(self, place: int) -> "Scoring":
        """For one class's column."""
        column = self.columns[place] if self.columns else None
        return replace(self, class_column=place, column=column)

    @property
    def stand_in(self) -> str:
        """What SQL calls scores that have no name."""
        return free_name(self.usual_stand_in, self.taken)

    @property
    def usual_stand_in(self) -> str:
        """No two classes share one."""
        names = self.class_names or ()
        if self.class_column is None or not (len(names) > 2 or self.independent):
            return "score"
        # A dot would read as a table's name.
        return f"score_{names[self.class_column]}".replace(".", "_")

    def read_threshold(self, argument: str, given: Any) -> float:
        """A number, or a grade by its name."""
        given = plain(given)
        if self.grades is None or not (isinstance(given, str) or hasattr(given, "left")):
            return check_number(argument, given)
        (place,) = places_of([given], self.grades)
        if math.isnan(place):
            raise ValueError(f"{argument}: {given!r} is no grade. {suggestion(given, self.grades)}")
        return float(place)

    def read_thresholds(self, argument: str, given: Column) -> Floats:
        """Numbers, or grades by their names. Unlike a single one, they may be infinite or NaN."""
        if self.grades is None or (array := as_array(argument, given)).dtype.kind in "iuf":
            return as_numbers(argument, given).astype(np.float64)
        items = array.tolist()
        return np.array(
            [t if isinstance(t, float) else self.read_threshold(argument, t) for t in items]
        )

    def grade_at(self, threshold: float) -> str | None:
        """The lowest grade at or above the threshold. None if there is none."""
        if self.grades is None or not threshold <= len(self.grades) - 1:
            return None
        return self.grades[math.ceil(max(threshold, 0))]

    def with_grades(self, table: Table) -> Table:
        """The table with grades' names beside its `threshold`, or its `lower` and `upper`."""
        if self.grades is None:
            return table

        def names(thresholds: Floats) -> list[str]:
            return [self.grade_at(threshold) or "" for threshold in thresholds.tolist()]

        if "threshold" in table.columns:
            return table.with_columns({"grade": names(table["threshold"])}, after="threshold")
        if "upper" not in table.columns:
            return table
        highest = np.minimum(np.ceil(table["upper"]), len(self.grades)) - 1
        empty = np.ceil(np.maximum(table["lower"], 0)) > highest
        ends = {"lowest_grade": table["lower"], "highest_grade": highest}
        named = {column: names(np.where(empty, np.nan, end)) for column, end in ends.items()}
        return table.with_columns(named, after="upper")

    def refuse_grades(self, argument: str) -> None:
        """For work that needs probabilities."""
        if self.grades is not None:
            raise ValueError(
                f"{argument} must hold probabilities, but holds the grades {listing(self.grades)}. "
                "Give each grade's probability, or fit them with cl.Recalibrator."
            )
