"""A simulation's sliders: where each can stand, with Python behind it and in a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..stage import Feature, Stage

_LABELS = {"separation": "Separation", "n": "Sample size", "overconfidence": "Overconfidence"}

_LIVE: Mapping[str, Sequence[float]] = {
    "separation": [step / 20 for step in range(81)],
    "n": [digit * 10**power for power in range(1, 6) for digit in (2, 3, 5, 7, 10)],
    "overconfidence": [step / 20 for step in range(5, 61)],
}
# A file holds a scene for every combination, so three sliders have fewer steps than two.
_TWO_IN_A_FILE: Mapping[str, Sequence[float]] = {
    "separation": [step / 2 for step in range(9)],
    "n": [100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000],
}
_THREE_IN_A_FILE: Mapping[str, Sequence[float]] = {
    "separation": [0.5, 1.5, 2.5],
    "n": [500, 2_000, 10_000, 50_000],
    "overconfidence": [0.5, 0.75, 1, 1.5, 2, 3],
}


@dataclass(frozen=True)
class SliderInfo:
    name: str
    label: str
    steps: list[float]


@dataclass(frozen=True)
class SlidersPart:
    sliders: list[SliderInfo]


def slider_steps(simulation: Mapping[str, Any], for_file: bool) -> dict[str, list[float]]:
    """Each slider's values, ascending. A file's include those that it opens with."""
    in_a_file = _THREE_IN_A_FILE if "overconfidence" in simulation else _TWO_IN_A_FILE
    rarer = min(simulation["base_rate"], 1 - simulation["base_rate"])
    steps = {}
    for name, usual in (in_a_file if for_file else _LIVE).items():
        if name in simulation:
            values = {value for value in usual if name != "n" or value * rarer >= 1}
            steps[name] = sorted({*values, simulation[name]} if for_file else values)
    return steps


class Sliders(Feature):
    name = "sliders"
    part_type = SlidersPart

    def part(self, stage: Stage) -> SlidersPart | None:
        if (simulation := stage.settings["simulation"]) is None:
            return None
        steps = slider_steps(simulation, stage.for_file)
        return SlidersPart([SliderInfo(name, _LABELS[name], steps[name]) for name in steps])
