"""For a file, which has no Python to ask: the scene at every position of a simulation's sliders."""

from collections.abc import Mapping
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from ..core.decision import Decision
from ..core.progress import Job, finish
from ..core.search.search import best
from ..core.types import Floats
from ..scene.codec import encode
from ..scene.features.simulated import read_simulation, simulated_model
from ..scene.features.sliders import Sliders, slider_steps
from ..scene.model import PRESETS, Model
from ..scene.privacy import disclosed
from ..scene.stage import Stage

_ROUND_STOPS = 100
_SPREAD_STOPS = 70
_EVERY_SPLIT_UP_TO = 150


class _Sparse(Model):
    """With a tenth of the usual stops."""

    @cached_property
    def _whole(self) -> Model:
        return Model(self.name, self.sample, fixed_axis=self.fixed_axis)

    @cached_property
    def every_cut(self) -> Floats | None:
        return self._whole.every_cut if self.sample.rows <= _EVERY_SPLIT_UP_TO else None

    @cached_property
    def stops(self) -> Floats:
        own = self._whole.stops
        if self.every_cut is not None:
            return own
        spread = own[np.linspace(0, len(own) - 1, _SPREAD_STOPS).astype(int)]
        presets = [best(self.sample, metric).threshold for metric in PRESETS]
        cuts = np.concatenate([spread, presets, self.axis.round_cuts(_ROUND_STOPS)])
        return np.unique(self.sample.counts.thresholds_for(cuts))


def _changes(old: Any, new: Any) -> Any:
    """`new`, or under "$changed" only those of its entries that differ from `old`'s."""
    if not (isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys()):
        return new
    return {"$changed": {k: _changes(old[k], new[k]) for k in new if old[k] != new[k]}}


def _scene_at(stage: Stage, cuts: Decision, simulation: Any) -> Any:
    whole = simulated_model(simulation).with_direction(stage.sample.direction)
    sparse = _Sparse(whole.name, whole.sample, fixed_axis=whole.fixed_axis)
    stage = stage.changed({"simulation": simulation}, sparse)
    for task in stage.tasks(for_file=True):
        task.finish()
    return encode(disclosed(stage, cuts, 0, for_file=True))


def positions(stage: Stage, settings: Mapping[str, Any], cuts: Decision, opening: Any) -> list[Any]:
    """Each position, with how its scene differs from the encoded `opening` one."""
    simulation, panels = settings["simulation"], settings["panels"]
    if simulation is None or (panels is not None and not {"simulation", "controls"} & {*panels}):
        return []
    steps = slider_steps(simulation, for_file=True)
    every = [dict(zip(steps, values, strict=True)) for values in product(*steps.values())]

    def job() -> Job[list[Any]]:
        found = []
        for position in every:
            moved, scene = read_simulation(simulation, position), opening
            if moved != simulation:
                scene = _scene_at(stage, cuts, moved)
                scene["parts"][Sliders.name] = opening["parts"][Sliders.name]
            found.append([position, _changes(opening, scene)])
            yield len(found) / len(every)
        return found

    return finish(job(), "Simulating")
