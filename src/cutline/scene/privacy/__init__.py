"""What may be kept outside the kernel: a scene that tells of no single row.

The reader may know everyone's score and groups, and may subtract any figure from any other. So the
rows are pooled first, and the scene is made from the pooled table by the same code as a live one.

steps.py     where the handle may stop, chosen from the scores alone
families.py  the sums that each series would like exact, and exact.py: those that may be
table.py     the rest as estimates, by the arithmetic in estimates.py; swaps.py for swap sets
pool.py      those three in turn, giving series on pooled_counts.py
rounded_design.py  what is kept of groups=, under which `min_group` counts groups
stage.py     the stage that features see, and the few rounded figures that come from the rows
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...core.decision import Decision
from ...core.search.whole_policy import best_decision
from ..describe import describe
from ..features.cell_list import CellList
from ..model import PRESETS
from ..schema import Pooling, Scene
from ..stage import Stage
from .stage import PooledStage


def _is_most_profitable(stage: Stage, decision: Decision) -> bool:
    sample = stage.sample
    if not (sample.payoffs.given and sample.ranks.defined) or len(decision.numbers) > 1:
        return False
    return sample.at(decision.threshold).profit >= sample.at(stage.optima[0]).profit


def _optima(stage: PooledStage, start: Decision) -> dict[str, dict[str, float]]:
    """Python's answer to each Best button. Where an optimum is flat, the best stop is far off."""
    live, found = stage.live, {}
    parts = {s.segment: live.sample_for(s) for s in live.series if s.segment is not None}
    for metric in (*PRESETS, *["profit"] * live.sample.payoffs.given):
        with suppress(ValueError):  # only one class, or no common cutoff to move
            best = best_decision(live.sample, parts, start, metric, step=live.settings["step"])
            cuts = best.decision._asdict()
            found[metric] = {str(name): stage.nearest_stop(cuts[name]) for name in best.moved}
    return found


def disclosed(stage: Stage, decision: Decision, serial: int, for_file: bool = False) -> Scene:
    """The scene for a file or a saved notebook."""
    if (min_group := stage.settings["min_group"]) == 1:
        whole = stage
        if for_file:
            whole = replace(stage, for_file=True, proposal=decision, inherited=stage.resampling)
        scene = describe(whole, serial, np.union1d(stage.stops, decision.numbers))
        scene.parts.pop(CellList.name, None)
    else:
        pooled = PooledStage.of(stage, decision, for_file)
        scene = describe(pooled, serial)
        optima = _optima(pooled, decision) if for_file and not pooled.is_too_small else {}
        scene = replace(scene, pooling=Pooling(min_group, pooled.is_too_small), optima=optima)
    return replace(scene, is_most_profitable=_is_most_profitable(stage, decision))


def proposes(stage: Stage, decision: Decision, scene: Scene) -> bool:
    """False for a mere back-test: its cutoff is where it opened, with nothing to judge it by."""
    parts = scene.parts
    if stage.sample.payoffs.given or "current" in parts or not stage.sample.ranks.defined:
        return True
    if "calibration" not in parts or not parts["calibration"].backtest:
        return True
    given = {"step": step} if (step := stage.settings["step"]) else {}
    opening = {n: v for each in stage.features for n, v in each.opening(stage, given).items()}
    return decision.numbers != [opening.get("threshold", stage.optima[0])]
