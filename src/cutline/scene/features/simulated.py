"""The settings behind `simulated()`, which the page's sliders change."""

from collections.abc import Mapping
from typing import Any

from ...core.checks import check_choice, check_count, check_number, check_share
from ...core.reading import read_samples
from ...datasets.binormal import probabilities, simulate
from ..axis import Axis
from ..model import SOLE_MODEL, Model


def read_simulation(current: Mapping[str, Any] | None, changes: Any) -> dict[str, Any] | None:
    """`current` with `changes` applied."""
    if current is None:
        if changes is not None:
            raise ValueError("simulation applies only to a widget made with simulated().")
        return None
    if not isinstance(changes, Mapping):
        raise TypeError('simulation must be a dict, such as {"separation": 2}.')
    for name in changes:
        check_choice("A key of simulation", name, current)
    given = {**current, **changes}
    settings: dict[str, Any] = {name: check_number(name, value) for name, value in given.items()}
    n, rate = check_count("n", given["n"]), check_share("base_rate", given["base_rate"])
    if not 0 < round(n * rate) < n:
        raise ValueError(f"n={n} at base_rate={rate:g} leaves only one class. Use a larger n.")
    return settings | {"n": n, "seed": check_count("seed", given["seed"], least=0)}


def simulated_model(settings: Mapping[str, Any]) -> Model:
    """With an `overconfidence` among the settings, the scores are probabilities."""
    rate, separation = settings["base_rate"], settings["separation"]
    y, scores = simulate(settings["n"], rate, separation, settings["seed"])
    # A fixed axis lets the eye follow the curves as the sliders move.
    axis = Axis("linear", min(-4, separation - 3), max(6, separation + 2))
    if "overconfidence" in settings:
        scores = probabilities(scores, rate, separation, settings["overconfidence"])
        axis = Axis("logit", 1e-5, 0.99) if rate < 0.1 else Axis("linear", 0, 1)
    (sample,) = read_samples(y, {"y_score": scores})
    return Model(SOLE_MODEL, sample, fixed_axis=axis)
