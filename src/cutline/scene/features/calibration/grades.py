"""The back-test of rating grades, and the test of AUC, as the page shows them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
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
from ....core.counts.counts import Counts, Tally
from ....core.inputs.source import Frequencies
from ....core.ranking.comparison import compare_with_value
from ....core.sample import Sample
from ....core.table import Table
from ....core.types import Floats
from .curves import bent_axis
from .schema import AucTest, BackTestInfo

_MOST_NAMED = 4


def _by_probability(sample: Sample) -> dict[str, Sample]:
    """Each distinct probability is a grade."""
    counts = of_positive_class(sample)
    names, groups = grades_by_probability(counts)

    def tally(whole: Tally, low: float, high: float) -> Tally:
        own = slice(whole.values.searchsorted(low), whole.values.searchsorted(high, "right"))
        columns = {field.name: getattr(whole, field.name) for field in fields(Tally) if field.init}
        part = replace(whole, **{n: v[own] for n, v in columns.items() if v is not None})
        return part if counts.weighted else replace(part, weights=part.rows)

    def grade(*ends: float) -> Sample:
        tallies = (tally(whole, *ends) for whole in counts.sides.values())
        return sample.part(Frequencies(Counts(*tallies)))

    return dict(
        zip(names["grade"].tolist(), map(grade, groups.lowest, groups.highest), strict=True)
    )


@dataclass(frozen=True, eq=False)
class Graded:
    """One model's rows by grade."""

    counts: Counts
    parts: Mapping[str, Sample]

    @classmethod
    def read(cls, sample: Sample, grades: Any, data: Any) -> "Graded":
        parts = _by_probability(sample) if grades is True else split_by_grade(sample, grades, data)
        return cls(of_positive_class(sample), parts)

    @cached_property
    def grades(self) -> Binned:
        return named_grades(self.parts)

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

    @cached_property
    def judged(self) -> tuple[list[str], str]:
        """The lights, and any warning about them."""
        return self.table["light"].tolist(), f" {IF_COUNTS}." * look_like_counts(self.counts)

    def info(self, lights: list[str], warning: str, doubts: Floats, positives: str) -> BackTestInfo:
        """`doubts` are each grade's and the portfolio's, and NaN where its outcomes are unknown."""
        table, spread, unknown = self.table, concentration_of(self.grades), np.isnan(doubts)
        rates = np.concatenate([table[name] for name in ("predicted", "observed", "high")])
        columns = {n: table[n].astype(float) for n in table if n not in ("grade", "light")}
        for name in columns.keys() - {"rows", "predicted"}:
            columns[name][unknown] = np.nan
        grades, lights = table["grade"].tolist(), np.where(unknown, "", lights).tolist()
        headline, detail = _verdict(grades, lights, positives)
        return BackTestInfo(
            grades=grades,
            lights=lights,
            columns=columns,
            doubts=doubts,
            verdict=(headline, detail + warning),
            axis=bent_axis("log", rates, margin=1.4),
            concentration=spread.normalised,
            largest=(spread.largest, spread.largest_share),
        )


def _verdict(grades: list[str], lights: list[str], positives: str) -> tuple[str, str]:
    *fails, failed = (light in ("amber", "red") for light in lights)
    names = [name for name, is_failing in zip(grades, fails, strict=False) if is_failing]
    count = sum(map(bool, lights[:-1]))
    if not lights[-1]:
        return "Cannot tell.", "There are too few rows to show."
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
