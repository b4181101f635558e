"""What the rows said when a policy was chosen: read from them on demand, or from a file."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..counts.counts import Counts
from ..metrics.point import OperatingPoint
from ..sample import Sample
from ..types import Floats
from .literals import Form, form_of, is_one_logit, spell, spell_logits, spell_unusual
from .shares import Shares

_FEWEST_ROWS = 10
"""Rates among fewer rows than this would tell of single ones."""
_VOLUMES = ("flag_rate", "approval_rate", "review_rate")
_OUTCOMES = ("precision", "recall", "fpr", "bad_rate")


@dataclass(frozen=True)
class Findings:
    form: Form = "float"
    literals: Mapping[float, str] = field(default_factory=dict)
    """SQL's literal for each threshold that the scores made it spell differently."""
    scale: tuple[float, float] | None = None
    """Round numbers between which most scores lay."""
    figures: Mapping[str, float | None] = field(default_factory=dict)
    shares: Shares | None = None


@dataclass(frozen=True, eq=False)
class Evidence:
    """Findings with no rows behind them."""

    kept: Findings = field(default_factory=Findings)

    @property
    def findings(self) -> Findings:
        return self.kept

    @property
    def form(self) -> Form:
        return self.kept.form

    def literal(self, threshold: float, precision: type) -> str:
        return self.kept.literals.get(threshold) or spell(np.array([threshold]), precision)[0]

    def are_the_scores(self, scores: Floats) -> bool:
        return False


class LiveEvidence(Evidence):
    """Costs nothing until it is asked. A pickle holds its findings, and no row."""

    def __init__(
        self,
        sample: Sample,
        cuts: Sequence[float],
        point: Callable[[], OperatingPoint] | None,
        shares: Callable[[], Shares | None],
    ):
        self._sample, self._cuts, self._point, self._shares = sample, cuts, point, shares

    @cached_property
    def findings(self) -> Findings:
        sample, cuts = self._sample, np.array(self._cuts)
        spelt, plain = literals(sample, cuts), spell(cuts, sample.counts.precision)
        moved = {t: new for t, new, old in zip(self._cuts, spelt, plain, strict=True) if new != old}
        figures = _figures(sample, self._point()) if self._point else {"rows": sample.rows}
        return Findings(self.form, moved, _scale(sample), figures, self._shares())

    @cached_property
    def form(self) -> Form:
        if self._sample.scoring.text:
            return "text"
        if self._sample.scoring.logits:
            return "float"
        form = form_of(self._sample.counts)
        # A dropped score may be a NaN, which the plain comparison would give an action.
        return "float" if form == "whole" and self._sample.source.dropped else form

    def literal(self, threshold: float, precision: type) -> str:
        return literals(self._sample, np.array([threshold]))[0]

    def are_the_scores(self, scores: Floats) -> bool:
        rows = self._sample.source.rows
        if rows is None or len(scores) != rows.given:
            return False
        return (
            np.array_equal(rows.align("scores", scores), rows.scores) and rows.scores.any().item()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Evidence, (self.findings,)


class ClassEvidence(Evidence):
    """Each class's share of rows, counted when it is first asked for."""

    def __init__(self, shares: Callable[[], Shares]):
        super().__init__()
        self._shares = shares

    @cached_property
    def findings(self) -> Findings:
        return Findings(shares=self._shares())

    def __reduce__(self) -> tuple[Any, ...]:
        return Evidence, (self.findings,)


def _as_stored(sample: Sample) -> Counts | None:
    """The counts, if their scores are what the column holds."""
    return None if sample.scoring.logits or sample.scoring.grades is not None else sample.counts


def literals(sample: Sample, thresholds: Floats) -> list[str]:
    """How SQL spells each threshold, in every dialect."""
    return spell(thresholds, sample.counts.precision, _as_stored(sample))


def unusual_literals(sample: Sample, thresholds: Floats) -> dict[str, str]:
    """By place, those that the page cannot spell from the threshold alone."""
    if is_one_logit(sample.scoring):
        found = dict(enumerate(spell_logits(thresholds)))
    else:
        found = spell_unusual(thresholds, sample.counts.precision, _as_stored(sample))
    return {str(place): text for place, text in found.items()}


def _rounded(value: float, digits: int) -> float | None:
    return float(f"{value:.{digits}g}") if math.isfinite(value) else None


def _scale(sample: Sample) -> tuple[float, float]:
    tails = np.concatenate(
        [tally.quantiles(np.array([0.05, 0.95])) for tally in sample.counts.disjoint.values()]
    )
    low, high = float(tails.min()), float(tails.max())
    unit = 10.0 ** math.floor(math.log10(max(abs(low), abs(high), 1e-300)))
    ends = (math.floor(low / unit), math.floor(high / unit) + 1)
    return float(f"{ends[0] * unit:.2g}"), float(f"{ends[1] * unit:.2g}")


def _figures(sample: Sample, point: OperatingPoint) -> dict[str, float | None]:
    """Rounded rates. Money per amount is left out: two saved files would give one row's amount."""
    volumes = _VOLUMES if point.review_threshold is not None else _VOLUMES[:2]
    values = {name: getattr(point, name) for name in volumes}
    if not any(0 < share * sample.rows < _FEWEST_ROWS for share in values.values()):
        values |= {name: getattr(point, name) for name in _OUTCOMES}
        if sample.payoffs.per_row and not sample.payoffs.per_amount:
            values["profit"] = point.profit
    values["auc"] = sample.ranks.auc
    return {"rows": sample.rows} | {name: _rounded(value, 3) for name, value in values.items()}
