"""The back-test of rating grades, and the test of AUC, as the page shows them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....core.calibration.backtest import (
    backtest_table,
    concentration_of,
    grades_by_probability,
    named_grades,
    split_by_grade,
)
from ....core.calibration.probabilities import of_positive_class
from ....core.calibration.reliability import Binned
from ....core.calibration.weights import IF_COUNTS, look_like_counts
from ....core.counts.counts import Counts
from ....core.ranking.comparison import compare_with_value
from ....core.sample import Sample
from ....core.table import Table
from ....core.types import Floats
from .curves import bent_axis
from .schema import AucTest, BackTestInfo

_MOST_NAMED = 4


@dataclass(frozen=True, eq=False)
class Graded:
    """One model's rows by grade."""

    counts: Counts
    grades: Binned
    parts: Mapping[str, Counts] | None
    """None where each distinct probability is a grade."""

    @classmethod
    def read(cls, sample: Sample, grades: Any, data: Any) -> "Graded":
        counts = of_positive_class(sample)
        if grades is True:
            return cls(counts, grades_by_probability(counts), None)
        parts = split_by_grade(sample, grades, data)
        return cls(counts, named_grades(parts), parts)

    @cached_property
    def table(self) -> Table:
        return backtest_table(self.counts, self.grades, 0.95)

    @cached_property
    def edges(self) -> Floats:
        """The thresholds between the grades, if each has a range of probabilities to itself."""
        groups = self.grades.groups.take(np.argsort(self.grades.groups.lowest))
        if len(groups.total) < 2 or (groups.lowest[1:] <= groups.highest[:-1]).any():
            return np.empty(0)
        return self.counts.thresholds_for(groups.lowest[1:])

    def info(self, positives: str) -> BackTestInfo:
        table, spread = self.table, concentration_of(self.grades)
        rates = np.concatenate([table[name] for name in ("predicted", "observed", "high")])
        headline, detail = _verdict(table, positives)
        detail += f" {IF_COUNTS}." if look_like_counts(self.counts) else ""
        return BackTestInfo(
            grades=table["grade"].tolist(),
            lights=table["light"].tolist(),
            columns={n: table[n].astype(float) for n in table if n not in ("grade", "light")},
            verdict=(headline, detail),
            axis=bent_axis("log", rates, margin=1.4),
            concentration=spread.normalised,
            largest=(spread.largest, spread.largest_share),
        )


def _verdict(table: Table, positives: str) -> tuple[str, str]:
    *lights, portfolio = table["light"].tolist()
    names = [str(n) for n, light in zip(table["grade"], lights, strict=False) if light != "green"]
    count, failed = len(lights), portfolio != "green"
    if not names and not failed:
        return "No grade fails.", f"None has more {positives} than chance explains."
    cause = f"more {positives} than predicted, beyond chance"
    if not names:
        return "The portfolio fails.", f"It has {cause}, though no single grade does."
    if len(names) > _MOST_NAMED + 1:
        *first, last = *names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} others"
    else:
        *first, last = names
    listed = f"{', '.join(first)} and {last}" if first else last
    one = len(names) == 1
    headline = f"{len(names)} of {count} grade{'s' * (count > 1)} fail{'s' * one}."
    also = ", as does the portfolio" if failed else ""
    return headline, f"{listed} {'has' if one else 'have'} {cause}{also}."


def auc_test(sample: Sample, reference: float) -> AucTest:
    if not sample.ranks.defined:
        return AucTest(reference, "AUC cannot be tested with rows of only one class", np.nan)
    found = compare_with_value(sample, reference)
    value = f"its reference of {reference:g}"
    if found.significant:
        verdict = f"AUC is significantly {'above' if found.difference > 0 else 'below'} {value}"
    else:
        verdict = f"Cannot tell whether AUC differs from {value}"
    return AucTest(reference, verdict, found.p_value)
