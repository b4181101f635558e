"""The back-test of rating grades, and the test of AUC, as the page shows them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ....core.calibration.backtest import (
    backtest_table,
    concentration_of,
    empty_grades,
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
_LIGHTS = ("light", "light_alone")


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
        return sample.part(Frequencies(Counts(*tallies, estimated=counts.estimated)))

    return dict(
        zip(names["grade"].tolist(), map(grade, groups.lowest, groups.highest), strict=True)
    )


@dataclass(frozen=True, eq=False)
class Graded:
    """One model's rows by grade."""

    counts: Counts
    parts: Mapping[str, Sample]
    empty: int = 0
    """How many more grades are declared."""

    @classmethod
    def read(cls, sample: Sample, grades: Any, data: Any) -> "Graded":
        if grades is True:
            return cls(of_positive_class(sample), _by_probability(sample))
        parts = split_by_grade(sample, grades, data)
        return cls(of_positive_class(sample), parts, empty_grades(sample, grades, data, parts))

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
        both = zip(*(self.table[name].tolist() for name in _LIGHTS), strict=True)
        lights = [f"{alone} alone" if light == "green" != alone else light for light, alone in both]
        return lights, f" {IF_COUNTS}." * look_like_counts(self.counts)

    def info(self, lights: list[str], warning: str, doubts: Floats, positives: str) -> BackTestInfo:
        """`doubts` are each grade's and the portfolio's, and NaN where its outcomes are unknown."""
        table, spread, unknown = (
            self.table,
            concentration_of(self.grades, self.empty),
            np.isnan(doubts),
        )
        rates = np.concatenate([table[name] for name in ("predicted", "observed", "high")])
        columns = {n: table[n].astype(float) for n in table if n not in ("grade", *_LIGHTS)}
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
            empty=self.empty,
            largest=(spread.largest, spread.largest_share),
        )


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def _verdict(grades: list[str], lights: list[str], positives: str) -> tuple[str, str]:
    if not lights[-1]:
        return "Cannot tell.", "There are too few rows to show."
    lit = list(zip([*grades[:-1], "the portfolio"], lights, strict=True))
    names = [name for name, light in lit[:-1] if light in ("amber", "red")]
    failed, count = lights[-1] in ("amber", "red"), sum(map(bool, lights[:-1]))
    alone = [name for name, light in lit if light.endswith("alone")]
    cause = f"more {positives} than predicted, beyond chance"
    by_itself = f"Tested alone, {_listed(alone)} fail{'s' * (len(alone) == 1)}" if alone else ""
    too = by_itself and f" {by_itself} too."
    if names:
        one, also = len(names) == 1, ", as does the portfolio" if failed else ""
        headline = f"{len(names)} of {count} grade{'s' * (count > 1)} fail{'s' * one}."
        return headline, f"{_listed(names)} {'has' if one else 'have'} {cause}{also}.{too}"
    if failed:
        but = "" if alone else ", though no single grade does"
        return "The portfolio fails.", f"It has {cause}{but}.{too}"
    if alone:
        return f"{by_itself}.", "With all the grades tested together, chance could explain it."
    return "No grade fails.", f"None has more {positives} than chance explains."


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
