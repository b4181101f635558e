"""An axis of a drawing: its range, its ticks and their words."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.metrics.catalog import Unit
from ..core.types import Floats
from ..scene.axis import MAPS, Kind
from .captions import shortened

LONGEST_TICK = 14
_INCHES_A_TICK = 0.5
_INCHES_A_LETTER = 0.085


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    unit: Unit = "number"
    kind: Kind = "linear"
    names: tuple[str, ...] | None = None
    """Of the whole numbers from 0, when the scores are grades."""

    @property
    def title(self) -> str:
        return self.label + f", {self.kind} scale" * (self.kind != "linear")

    def held(self, values: Any) -> Floats:
        """What lies past an end is drawn at that end."""
        return np.array(values, np.float64, ndmin=1).clip(self.low, self.high)

    def share(self, values: Any) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        forward = MAPS[self.kind][0]
        start, end = forward(np.array([self.low, self.high]))
        inside = np.asarray(values, float) if self.kind == "linear" else self.held(values)
        shares: Floats = (forward(inside) - start) / (end - start)
        return shares

    def at(self, shares: Any) -> Floats:
        forward, back = MAPS[self.kind]
        start, end = forward(np.array([self.low, self.high]))
        return back(start + np.asarray(shares) * (end - start))

    def zoomed(self, times: float, about: float) -> "Scale":
        """The stretch that is nearest to having a value in its middle, as the page's Zoom shows."""
        start = np.clip(np.nan_to_num(self.share([about])[0]) - 0.5 / times, 0, 1 - 1 / times)
        low, high = self.at([start, start + 1 / times]).tolist()
        return replace(self, low=low, high=high)

    def grid(self) -> Floats:
        return self.held(self.at(np.linspace(0, 1, 240)))

    def spelt(self, value: float, place: float = 0) -> str:
        """A tick's words. matplotlib also passes the tick's place, which is not needed."""
        if self.names:
            known = value in range(len(self.names))
            return shortened(self.names[int(value)], LONGEST_TICK) if known else ""
        if self.unit == "percent":
            text = np.format_float_positional(100 * value + 0, 10, fractional=False, trim="-") + "%"
        elif self.unit in ("money", "count") and 1e4 <= abs(value) < 1e15:
            power = int(math.log10(abs(value)) // 3)
            text = f"{value / 1000**power:.6g}{' kMBT'[power]}"
        else:
            text = f"{value + 0:,.12g}" + "×" * (self.unit == "times")
        return text.replace("-", "−")

    def _even(self, count: float) -> list[float]:
        least = (self.high - self.low) / count
        power = 10.0 ** math.floor(math.log10(least))
        step = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least * 0.999)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [step * place for place in range(first, last + 1)]

    def _round(self) -> list[float]:
        """For a bent axis, the most wanted first."""
        if self.kind == "logit":
            tails = [10**-power for power in range(1, 16)]
            return [0.5, *(p for t in tails for p in (t, 1 - t) if p <= 1 - 1e-7)]
        powers = range(math.ceil(math.log10(self.high)), math.floor(math.log10(self.low)) - 1, -1)
        digits = (1,) if self.high / self.low > 500 else (1, 5, 2)
        return [float(f"{digit}e{power}") for digit in digits for power in powers]

    def ticks(self, inches: float, upright: bool = False) -> list[float]:
        """Round values whose words have room along an axis of this length."""
        even = self._even(min(max(inches / _INCHES_A_TICK, 2), 7))
        wanted = even if self.kind == "linear" else self._round()
        wanted = [*range(len(self.names))] if self.names else wanted
        inside = [v for v in wanted if wanted is even or self.low <= v <= self.high] or even
        letters = 2 if upright else max(len(self.spelt(value)) for value in inside)
        room = (letters + 1.5) * _INCHES_A_LETTER / inches
        chosen: dict[float, float] = {}
        for value, share in zip(inside, self.share(inside), strict=True):
            if all(abs(share - other) >= room for other in chosen.values()):
                chosen[value] = share
        return sorted(chosen)
