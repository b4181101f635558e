"""The back-test of a rating scale: is any grade's probability too low?"""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from ..checks import MAX_GRADES
from ..counts.counts import Counts
from ..counts.groups import Groups
from ..inputs.containers.categories import declared_order
from ..inputs.containers.columns import resolve
from ..inputs.segments import segment_key, segment_name
from ..sample import Sample
from ..table import Table, readable
from ..types import Column, Floats, Ints
from .chance import Trials, at_least
from .grade_order import in_scale_order
from .probabilities import of_positive_class
from .reliability import Binned, into_bins, reliability_table

PORTFOLIO = "Portfolio"
AMBER, RED = 0.05, 0.01
"""The p-values at which a light shows."""


class Concentration(NamedTuple):
    """How unevenly the rows are spread over the grades."""

    herfindahl: float
    """The sum of the grades' squared shares."""
    normalised: float
    """`1 + log(herfindahl) / log(grades)`: 0 for equal shares, and 1 for a single full grade."""
    cv: float
    """The coefficient of variation of the shares."""
    largest: str
    largest_share: float


def split_by_grade(sample: Sample, column: Column, data: Any) -> dict[str, Sample]:
    """In the declared order, or that of numbers. Else as the names run, or the safest first."""
    parts = sample.by(column, data, "grades", MAX_GRADES)
    grades = {name: part for name, part in parts.items() if part.rows}
    names = list(grades)
    is_ranked = _declared(sample, column, data, ranked=True) is not None
    if not (is_ranked or all(isinstance(n, Real) for n in names)):
        names = in_scale_order({name: _as_one_group(grades[name]) for name in names})
    return {str(name): grades[name] for name in names}


def _declared(sample: Sample, column: Column, data: Any, ranked: bool) -> list[Any] | None:
    source: Any = sample.source
    if source.in_engine:
        dtype = source.column("grades", column)[1]
        return list(dtype.categories) if isinstance(dtype, nw.Enum) else None
    found = resolve("grades", column, (source.rows or source.lines).data if data is None else data)
    return declared_order(found, ranked=ranked)


def empty_grades(sample: Sample, column: Column, data: Any, filled: Iterable[str]) -> int:
    """How many of the grades that the column's type declares have no rows."""
    declared = _declared(sample, column, data, ranked=False) or ()
    names = {segment_key(str(segment_name(name))) for name in declared}
    return len(names - {None, *map(segment_key, filled)})


def _as_one_group(grade: Sample) -> Groups:
    counts = of_positive_class(grade)
    return Groups.cut_at(counts, []).with_effects(counts)


def named_grades(grades: Mapping[str, Sample]) -> Binned:
    groups = Groups.joined([_as_one_group(grade) for grade in grades.values()])
    names = np.array(list(grades))
    return Binned({"grade": names, "lower": groups.lowest, "upper": groups.highest}, groups)


def merged_grades(grades: Binned, starts: Ints) -> Binned:
    """Runs of neighbouring grades as one. `starts` holds the first of each run."""
    names, groups = grades.labels["grade"], grades.groups
    weight, rows, squares = (np.add.reduceat(sums, starts, axis=1) for sums in groups[:3])
    predicted = np.add.reduceat(groups.total * groups.predicted, starts) / weight.sum(axis=0)
    lowest = np.minimum.reduceat(groups.lowest, starts)
    highest = np.maximum.reduceat(groups.highest, starts)
    runs = np.split(names, starts[1:])
    labels = [run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs]
    effect = np.maximum.reduceat(groups.effect, starts)
    return Binned(
        {"grade": labels}, Groups(weight, rows, squares, lowest, highest, predicted, effect)
    )


def grades_by_probability(counts: Counts) -> Binned:
    """Each distinct probability is a grade, named after itself."""
    labels, groups = into_bins(counts, 1, "grades")
    names = [f"{readable(100 * p)}%" for p in groups.predicted]
    if len(set(names)) < len(names):
        names = [repr(p) for p in groups.predicted.tolist()]
    return Binned({"grade": np.array(names), **labels}, groups)


def backtest_table(counts: Counts, grades: Binned, level: float, adjust: bool = True) -> Table:
    """A row for each grade, and a last one for the portfolio."""
    parts = [grades, Binned({"grade": [PORTFOLIO]}, Groups.cut_at(counts, []).with_effects(counts))]
    tables = [reliability_table(counts, part, level) for part in parts]
    columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[1]}
    trials = [Trials.of(counts, part.groups) for part in parts]
    binomial = np.concatenate([at_least(hits, rows, chance) for rows, hits, chance, _ in trials])
    # A single grade is the portfolio, and makes one test.
    adjusted = _holm(binomial) if len(binomial) > 2 else binomial
    # Jeffreys' p can be small in a tiny, safe grade with no positives, which is no excess.
    alone = _lights(np.where(columns["positives"] > 0, columns["jeffreys_p"], 1.0))
    lights = {"light": _lights(adjusted) if adjust else alone, "light_alone": alone}
    return Table(columns | {"binomial_p": binomial, "adjusted_p": adjusted} | lights)


def _lights(p_values: Floats) -> NDArray[np.str_]:
    return np.select([p_values <= RED, p_values <= AMBER], ["red", "amber"], "green")


def _holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def concentration_of(grades: Binned, empty: int = 0) -> Concentration:
    shares = np.append(grades.groups.total / grades.groups.total.sum(), np.zeros(empty))
    herfindahl, count, largest = float(shares @ shares), len(shares), int(shares.argmax())
    return Concentration(
        herfindahl=herfindahl,
        normalised=max(1 + math.log(herfindahl) / math.log(count), 0.0) if count > 1 else 1.0,
        cv=float(shares.std() * count),
        largest=str(grades.labels["grade"][largest]),
        largest_share=float(shares[largest]),
    )
