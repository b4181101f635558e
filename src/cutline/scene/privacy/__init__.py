"""What may be kept outside the kernel: a scene that tells of no single row."""

from dataclasses import replace

import numpy as np

from ...core.decision import Decision
from ..describe import describe
from ..schema import Scene
from ..stage import Stage


def _is_most_profitable(stage: Stage, decision: Decision) -> bool:
    sample = stage.sample
    if not (sample.payoffs.given and sample.ranks.defined) or len(decision.numbers) > 1:
        return False
    return sample.at(decision.threshold).profit >= sample.at(stage.optima[0]).profit


def disclosed(stage: Stage, decision: Decision, serial: int, for_file: bool = False) -> Scene:
    """The scene for a file or a saved notebook."""
    stage = replace(stage, for_file=True, inherited=stage.resampling) if for_file else stage
    scene = describe(stage, serial, np.union1d(stage.stops, decision.numbers))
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
