"""Merge an export's stops, so that no difference between two of them describes a few rows."""

import bisect
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..core.counts import Counts, Sums
from ..core.evaluation import Evaluation
from ..core.spread import spread_cuts
from ..core.table import typed
from ..core.types import Floats
from .scene import Scene

_FEWEST_OF_A_CLASS = 3
"""A step's weight or amount for one class must not be one or two rows' own."""

_ROUND = 4
"""Thresholds of up to this many characters are the ones that people type, so they go first."""

Floor = tuple[Floats, int]
"""A running count of rows, and the fewest by which it may move in one step, if it moves."""


def _floors(
    counts: Counts, thresholds: Floats, min_group: int, amounts: bool = False
) -> list[Floor]:
    sums = counts.sums_at(thresholds, ["rows"])
    pos, neg = sums["pos_rows_below"], sums["neg_rows_below"]
    per_class = min(_FEWEST_OF_A_CLASS, min_group) if amounts or counts.weighted else 1
    return [(pos + neg, min_group), (pos, per_class), (neg, per_class)]


def thin(
    floors: Sequence[Floor], candidates: Iterable[int], forced: Iterable[int] = ()
) -> list[int]:
    """Both ends, `forced`, and each candidate in turn that leaves every step large enough."""
    running = np.array([rows for rows, _ in floors]).T
    fewest = np.array([least for _, least in floors])
    kept = sorted({0, len(running) - 1, *forced})
    for index in candidates:
        place = bisect.bisect_left(kept, index)
        if kept[place] != index:
            steps = np.abs(running[kept[place - 1 : place + 1]] - running[index])
            if ((steps == 0) | (steps >= fewest)).all():
                kept.insert(place, index)
    return kept


def pooled(counts: Counts, min_group: int, thresholds: Floats | None = None) -> Counts:
    """The counts with every entry standing for at least `min_group` rows."""
    if thresholds is None:
        cuts = spread_cuts(counts)
        thresholds = cuts[thin(_floors(counts, cuts, min_group), range(len(cuts)))]
    return counts.pooled(thresholds)


def _only_at(sums: Sums, kept: Sequence[int] | Any) -> Sums:
    """Undefined at the stops that were not kept."""

    def blanked(values: Floats) -> Floats:
        result = np.full(len(values), np.nan)
        result[kept] = values[kept]
        return result

    return {name: blanked(values) if np.ndim(values) else values for name, values in sums.items()}


def _merge_segments(scene: Scene, data: dict[str, Any], order: list[int], min_group: int) -> None:
    """Each segment keeps some of the next larger one's stops.

    What all the smaller segments hold together can be had by subtraction, so it is guarded too.
    """
    thresholds, segments = data["stops"]["thresholds"], list(scene.model.segments.values())
    rest = _floors(scene.ev._counts, thresholds, min_group)
    shown = {}
    for place in sorted(range(len(segments)), key=lambda place: -segments[place].rows):
        own = _floors(segments[place]._counts, thresholds, min_group)
        rest = [(rows - part, least) for (rows, least), (part, _) in zip(rest, own, strict=True)]
        if any(0 < rows[-1] < least for rows, least in own + rest):
            break
        kept = thin(own + rest, order)
        order = sorted(set(order) & set(kept), key=order.index)
        # Without amounts, which would cost a segment most of its stops.
        shown[place] = _only_at(segments[place]._counts.sums_at(thresholds, ["weight"]), kept)
    data["stops"]["segments"] = [shown[place] for place in sorted(shown)]
    data["segments"] = [data["segments"][place] for place in sorted(shown)]
    if hidden := len(segments) - len(shown):
        data["notes"].append(f"{hidden} small segment{'s' * (hidden > 1)} left out")


def merged_data(scene: Scene, threshold: float, min_group: int) -> dict[str, Any]:
    """`scene.data` at merged stops, among which `threshold` stands exactly."""
    stops = np.union1d(scene.stops, [threshold])
    wanted = stops.searchsorted([*scene.optima, *scene.edges]).tolist()
    floors = _floors(scene.ev._counts, stops, min_group, scene.needs_amounts)
    wanted += sorted(range(len(stops)), key=lambda index: min(len(typed(stops[index])), _ROUND + 1))
    kept = stops[thin(floors, wanted, [int(stops.searchsorted(threshold))])]
    if min_group == 1:
        return scene.data(kept, scene.edges)

    inner = kept[1:-1]
    nearest = [inner[np.abs(inner - edge).argmin()] for edge in scene.edges if len(inner)]
    data = scene.data(kept, np.unique(nearest))
    if len(kept) < len(stops):
        data["complete"], data["scores"] = False, None
        data["notes"].append(f"Stops merged to at least {min_group} rows a step")
    order = [int(kept.searchsorted(threshold)), *range(len(kept))]

    def guarded(ev: Evaluation, thresholds: Floats, sums: Sums) -> Sums:
        # The ends are always kept, so they must stand for all the rows and for none.
        ascending = thresholds[0] <= thresholds[-1]
        ends = np.array(
            [-np.inf, *thresholds, np.inf] if ascending else [np.inf, *thresholds, -np.inf]
        )
        floors = _floors(ev._counts, ends, min_group, scene.needs_amounts)
        safe = thin(floors, (index + 1 for index in order))
        return _only_at(sums, [index - 1 for index in safe[1:-1]])

    _merge_segments(scene, data, order, min_group)
    if holdout := scene.model.holdout:
        data["stops"]["holdout"] = guarded(holdout, kept, data["stops"]["holdout"])
    for rival, held, about in zip(
        scene.rivals, data["stops"]["rivals"], data["rivals"], strict=True
    ):
        held["sums"] = about["curve"] = guarded(rival.ev, held["sums"]["threshold"], held["sums"])
        held["swaps"] = [
            _only_at(swap, (swap["rows"] == 0) | (swap["rows"] >= min_group))
            for swap in held["swaps"]
        ]
    return data
