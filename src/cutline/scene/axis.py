"""Choose a score axis that suits the data: linear, log or logit, unmoved by a few outliers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from ..core.calibration.probabilities import spans_probabilities
from ..core.counts.counts import Counts
from ..core.counts.decimals import shortest_between
from ..core.inputs.refusals import LARGEST_NUMBER
from ..core.types import Floats

Kind: TypeAlias = Literal["linear", "log", "logit"]
_Map: TypeAlias = Callable[[Floats], Floats]

_SHARES = np.linspace(0.0005, 0.9995, 1_000)
_CROWDED = 0.06
"""A class whose middle half takes less than this share of the axis cannot be read."""
_FAR_TAIL = 1e-4
"""A logit axis reaches at least this near to 0 and to 1, if the scores do."""

MAPS: dict[Kind, tuple[_Map, _Map]] = {
    "linear": (lambda x: x, lambda x: x),
    "log": (np.log, np.exp),
    "logit": (lambda p: np.log(p / (1 - p)), lambda x: 1 / (1 + np.exp(-x))),
}


@dataclass(frozen=True)
class Axis:
    kind: Kind
    low: float
    high: float

    def round_cuts(self, count: int) -> Floats:
        """The roundest number in each of `count` equal stretches, so that a drag reads well."""
        forward, back = MAPS[self.kind]
        start, end = forward(np.array([self.low, self.high]))
        with np.errstate(over="ignore"):
            fences = np.unique(back(np.linspace(start, end, count + 1)))
        return shortest_between(fences[:-1], fences[1:])


def _fit(kind: Kind, samples: list[Floats]) -> tuple[Axis, float]:
    """The axis of this kind, and the share of it that the narrower class's middle half takes."""
    with np.errstate(all="ignore"):
        mapped = [MAPS[kind][0](sample) for sample in samples]
    raw, places = np.concatenate(samples), np.concatenate(mapped)
    # Distinct values, so that a sentinel counts once however many rows carry it.
    values, first = np.unique(places[np.isfinite(places)], return_index=True)
    raw = raw[np.isfinite(places)][first]
    if len(values) < 2:
        middle = float(samples[0][0])
        reach = abs(middle) / 2 or 1
        return Axis("linear", middle - reach, middle + reach), 0.0
    if len(values) > 3:
        trim = -(-len(values) // 10)
        low, high = values[trim], values[-1 - trim]
        usual = (values >= low - 4 * (high - low)) & (values <= high + 4 * (high - low))
        values, raw = values[usual], raw[usual]
    halves = [
        np.ptp(np.clip(m[[len(m) // 4, -len(m) // 4]], values[0], values[-1])) for m in mapped
    ]
    narrower = min((float(half) for half in halves if half), default=0.0)
    width = float(values[-1] - values[0])
    # The ends are rounded outwards, or an export would tell two rows' own scores.
    with np.errstate(over="ignore"):
        beyond = MAPS[kind][1](values[[0, -1]] + np.array([-0.02, 0.02]) * width)
    beyond = beyond.clip(max=10 * LARGEST_NUMBER)
    ends = shortest_between(np.array([beyond[0], -beyond[1]]), raw[[0, -1]] * [1, -1])
    return Axis(kind, float(ends[0]), float(-ends[1])), narrower / width


def _where_classes_meet(axis: Axis, samples: list[Floats]) -> Axis:
    """A good model's tails run on for many nines, where there is nothing to decide."""
    lowest, highest = max(s[0] for s in samples), min(s[-1] for s in samples)
    tails = np.clip([min(lowest, highest), 1 - max(lowest, highest)], 1e-300, _FAR_TAIL * 10)
    low, high = (float(f"1e{power:.0f}") for power in np.floor(np.log10(tails)) - 1)
    trimmed = Axis(axis.kind, max(axis.low, low), min(axis.high, 1 - high))
    return trimmed if trimmed.low < trimmed.high else axis


def _widest_gap(samples: list[Floats]) -> tuple[float, float]:
    """The two neighbouring scores between which the classes part most: where KS cuts."""
    values = np.unique(samples)
    first, second = (sample.searchsorted(values[1:]) for sample in samples[:2])
    place = int(np.abs(first - second).argmax())
    return float(values[place]), float(values[place + 1])


def _with_both_classes(axis: Axis, samples: list[Floats]) -> Axis:
    """Naive Bayes gives one class 1e-43 and the other 1, and neither is an outlier."""
    medians = [float(sample[len(sample) // 2]) for sample in samples]
    if len(samples) < 2 or np.ptp(samples) == 0:
        return axis
    below, above = _widest_gap(samples)
    cut = float(shortest_between(np.array([below]), np.array([above]))[0])
    # What lies beyond the far tail of a bent axis is drawn at its end.
    low = 0 if axis.kind != "linear" and axis.low <= _FAR_TAIL else axis.low
    high = 1 if axis.high >= 1 - _FAR_TAIL else axis.high
    holds_cut = axis.low <= cut <= (high if cut == 1 and below > 0.99 else axis.high)
    if holds_cut and low <= min(medians) and max(medians) <= high:
        return axis
    if below > 0.99:
        nines = np.floor(np.log10(max(1 - cut, 1e-14))) - 1
        return Axis("logit", _FAR_TAIL, 1 - float(f"1e{nines:.0f}"))
    lower = np.concatenate([sample[(sample > 0) & (sample < cut)] for sample in samples])
    start = float(np.median(lower)) if len(lower) else cut
    if start > 0.01:
        return Axis("linear", 0.0, 1.0)
    return Axis("log", float(f"1e{max(np.floor(np.log10(start)) - 1, -323):.0f}"), 1.0)


def score_axis(counts: Counts) -> Axis:
    samples = [
        t.quantiles(_SHARES).astype(float) for t in counts.disjoint.values() if len(t.scores)
    ]
    if not spans_probabilities(*counts.span):
        return _fitted(samples, probabilities=False)
    samples = [sample.clip(0, 1) for sample in samples]
    return _with_both_classes(_fitted(samples, probabilities=True), samples)


def _fitted(samples: list[Floats], probabilities: bool) -> Axis:
    axis, room = _fit("linear", samples)
    if room < _CROWDED and min(float(sample[0]) for sample in samples) >= 0:
        near_one = probabilities and max(np.quantile(sample, 0.9) for sample in samples) > 0.9
        bent, more_room = _fit("logit" if near_one else "log", samples)
        if more_room > 2 * room:
            if near_one:
                return _where_classes_meet(bent, samples)
            return replace(bent, high=min(bent.high, 1.0)) if probabilities else bent
    if probabilities and axis.low < axis.high / 3:
        return Axis("linear", 0.0, 1.0 if axis.high > 0.7 else axis.high)
    return axis
