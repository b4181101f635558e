"""Whether the policy on screen is better than today's rule, or earns more than a rival model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...core.change.choice import cuts_chosen
from ...core.change.moves import Moves, Piece
from ...core.change.verdict import Finding, Paired, Verdict
from ...core.decision import Decision
from ...core.policy.zones import Zoned, by_cuts
from ...core.ranking.comparison import same_rows
from ..rivals import matched_decision
from ..series import Series
from ..stage import Feature, Stage

TODAY = ""
"""Stands for today's rule among the rivals' names."""
_TOO_FEW = Finding("cannot tell", "Too few rows are decided differently.")


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    lead: str
    reason: str
    """`{low}` and `{high}` in it stand for those amounts of money, which have two digits."""
    method: str
    low: float
    high: float
    error: str | None = None


@dataclass(frozen=True)
class VerdictsPart:
    """A file's, at its proposal. A live page asks each time that the cuts come to rest."""

    against: dict[str, Judged]


def _zoned(stage: Stage, cuts: Decision, rival: Series | None) -> Zoned | None:
    """The rows by what today's rule does with them, or the rival at the same flag rates."""
    running = stage.settings["current"]
    if rival is None or (running and running.model == rival.name):
        zoned: Zoned | None = running and running.zoned(stage)
        return zoned
    main, theirs = stage.scored(stage.series[0]), stage.scored(rival)
    pairing = same_rows(stage.model.sample, rival.sample)
    if not pairing or pairing.samples[0].rows < stage.sample.rows:
        return None
    matched = matched_decision(theirs, main, cuts)
    own = {name: theirs.segments[name] for name in matched.thresholds or ()}
    return by_cuts(stage.model.sample, matched, rival.sample, own)


def _paired(stage: Stage, cuts: Decision, zoned: Zoned, has_goal: bool) -> Paired:
    model, sample = stage.model, stage.sample
    pieces = [Piece(zone, rows) for zone, rows in zoned]
    if cuts.thresholds:
        column = next(iter(model.segments))
        each = ((zone, model.across_segments(rows, column)) for zone, rows in zoned)
        pieces = [Piece(zone, rows, name) for zone, parts in each for name, rows in parts.items()]
    segments = {s.segment: stage.sample_for(s) for s in stage.series if s.segment is not None}
    chosen = cuts_chosen(sample, segments, cuts, has_goal, stage.settings["step"])
    return Paired(Moves.of(sample, pieces, cuts), chosen, _chosen_today(stage))


def _chosen_today(stage: Stage) -> int:
    running = stage.settings["current"]
    if not running or running.model != stage.model.name or running.rule(stage).thresholds:
        return 0
    return stage.once(
        _chosen_today, lambda: cuts_chosen(stage.sample, {}, running.rule(stage).decision, False)
    )


def judged(stage: Stage, cuts: Decision, against: str, least_moved: int = 0) -> Judged | None:
    """A move of under `least_moved` rows would tell their outcomes, so it gives no figures."""
    rival = next((s for s in stage.with_role("rival") if s.name == against), None)
    if (zoned := _zoned(stage, cuts, rival)) is None:
        return None
    paired = _paired(stage, cuts, zoned, stage.settings["goal"] is not None)
    found = _TOO_FEW if 0 < paired.moves.moved < least_moved else paired.finding()
    lead = found.lead((stage.model.name, against) if rival else None)
    low, high = (float(f"{end:.2g}") for end in (found.low, found.high))
    return Judged(found.verdict, lead, found.reason, found.method, low, high)


class Verdicts(Feature):
    name = "verdicts"
    part_type = VerdictsPart

    def part(self, stage: Stage) -> VerdictsPart | None:
        names = [TODAY] if stage.settings["current"] else []
        names += [rival.name for rival in stage.rivals if stage.sample.payoffs.given]
        if (cuts := stage.proposal) is None or not names:
            return None
        least = stage.settings["min_group"]
        found = stage.headline(lambda live: {n: judged(live, cuts, n, least) for n in names})
        return VerdictsPart({name: each for name, each in found.items() if each})

    def answer(self, stage: Stage, cuts: Decision, request: Mapping[str, Any]) -> Judged | None:
        return judged(stage, cuts, request["against"])
