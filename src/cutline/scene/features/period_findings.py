"""What changed over time, by how much and which way, for the page to put into sentences."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from ...core.history.departures import Departure, Kind
from ...core.history.over_time import History, Measure
from ...core.ranking.stability import index_parts
from ..outcomes import with_estimates
from ..series import Series
from ..stage import Stage

_END_OF_A_DRIFT = 3
"""A drift is quoted at its last few periods together, since one alone is noisy."""
_UNWANTED = {"bad", "fraud", "default", "defaulter", "defaulted", "churn", "churner", "spam"}
"""Names for the positives which say that more of them is worse."""


@dataclass(frozen=True)
class Level:
    """A figure of some periods together."""

    first: str
    last: str
    value: float
    doubt: float = 0.0


@dataclass(frozen=True)
class Finding:
    measure: Measure
    kind: Kind
    since: str
    is_running: bool
    """Whether it reaches the latest period that can tell."""
    now: Level
    before: Level
    way: Literal["up", "down"] | None
    """None for scores that spread differently, and are neither higher nor lower."""
    verdict: Literal["better", "worse"] | None


class _Found(NamedTuple):
    """What is taken from the rows: no figure of outcomes, so that a file may hold it."""

    measure: Measure
    kind: Kind
    since: int
    is_running: bool
    quoted: list[int]
    usual: list[int]
    psi: float
    riskier: int
    """1 if the scores moved towards the flagged end, -1 if away, and 0 if neither."""


def _found(history: History, measure: Measure, departure: Departure) -> _Found:
    kind, periods, usual = departure
    quoted = periods[-_END_OF_A_DRIFT:] if kind == "drift" else periods
    before, now = history.volumes(usual), history.volumes(quoted)
    index, bands = float(index_parts(before, now).sum()), np.arange(len(now.shares))
    middle = (before.shares + now.shares) / 2
    moved, spread = (before.shares - now.shares) @ bands, middle @ (bands - middle @ bands) ** 2
    # A shift of the whole distribution by d standard deviations gives a PSI of about d squared.
    riskier = int(np.sign(moved)) if moved**2 > spread * index / 3 else 0
    psi = float(index_parts(history.baseline_volumes, now).sum())
    return _Found(
        *(measure, kind, int(periods[0]), history.is_running(measure, departure)),
        *(quoted.tolist(), usual.tolist(), psi, riskier),
    )


def _base_rate(stage: Stage, periods: list[Series]) -> tuple[float, float]:
    scales = stage.sample.scales or {}
    pos, neg = (
        sum(own.sample.counts.sides[side].total() for own in periods)
        * scales.get(f"{side}_scale", 1.0)
        for side in ("pos", "neg")
    )
    doubts = (with_estimates(own.doubt, own.sample) for own in periods)
    shifts = [own.of_totals().get("pos_weight", 0.0) for own in doubts if own]
    doubt = math.hypot(*shifts) * scales.get("pos_scale", 1.0)
    return (pos / (pos + neg), doubt / (pos + neg)) if pos + neg else (math.nan, 0.0)


def _gini(stage: Stage, periods: list[Series]) -> tuple[float, float]:
    """The periods' own, averaged by their rows."""
    each = np.array([(own.gini, own.doubt, own.rows) for own in map(stage.figures, periods)])
    gini, doubt = each[:, :2].T @ each[:, 2] / max(each[:, 2].sum(), 1)
    return round(float(gini), 3), float(doubt)


def _finding(stage: Stage, found: _Found) -> Finding | None:
    """Its figures are the stage's own, so a file tells no more than its charts do."""
    periods = stage.with_role("period")

    def level(among: list[int], psi: float) -> Level:
        shown = [own for at in among if not ((own := periods[at]).doubt and own.doubt.is_unknown)]
        if not shown:
            return Level("", "", math.nan)
        figure = {"base_rate": _base_rate, "gini": _gini}.get(found.measure)
        return Level(shown[0].name, shown[-1].name, *(figure(stage, shown) if figure else (psi, 0)))

    now, before = level(found.quoted, found.psi), level(found.usual, 0.0)
    if math.isnan(now.value + before.value):
        return None
    rise = harm = np.sign(now.value - before.value)
    if found.measure == "psi":
        harm = found.riskier
        rise = harm if stage.sample.direction.upward else -harm
    if found.measure == "gini":
        harm = -rise
    elif stage.words.subject != "passed" and stage.words.positive.lower() not in _UNWANTED:
        harm = 0  # more responders, say, are no harm
    finding = Finding(
        *(found.measure, found.kind, periods[found.since].name, found.is_running),
        *(now, before, None, None),
    )
    finding = replace(finding, way="up" if rise > 0 else "down") if rise else finding
    return replace(finding, verdict="worse" if harm > 0 else "better") if harm else finding


def findings(stage: Stage, history_of: Callable[[Stage], History]) -> list[Finding]:
    """Lasting changes that still run come first, then the latest period, then what is over."""

    def from_rows(live: Stage) -> list[list[object]]:
        history = history_of(live)
        return [
            list(_found(history, measure, departure))
            for measure, departures in history.departures.items()
            for departure in departures
        ]

    def importance(own: _Found) -> tuple[bool, bool, int, int]:
        order = ("base_rate", "gini", "psi").index(own.measure)
        return not own.is_running, own.kind == "odd", order, -own.since

    found = sorted(map(_Found._make, stage.headline(from_rows)), key=importance)
    return [finding for own in found if (finding := _finding(stage, own))]
