"""A plot as plain marks, in the data's own units. Each library only puts them on its page."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from ..core.types import Floats
from .captions import shortened
from .scales import Scale

INK, FAINT, ACCENT = "#1b2230", "#5a6475", "#5b3fd1"
CLASS_COLOURS = {"pos": "#b8420a", "neg": "#1668b8"}
LINE_COLOURS = (INK, "#2fa395", "#9c1f5f", "#a89200")
"""Apart under each kind of colour blindness, and none is an outcome's orange or blue."""
SERIES_COLOURS = {"holdout": "#0b7a5b", "segment": "#c2257c", "main": INK}
MODEL_COLOURS = ("#1fa2c9", "#c48a00", "#a05ee0", "#6a9e2f", "#d1668f", "#8a7560")
"""As in the page's theme.css, so that a model keeps its colour from screen to paper."""
DASHES = ((), (4.5, 2.2), (1.2, 1.8), (6, 1.8, 1.2, 1.8))
"""Ink and gap, in line widths. They tell lines apart in black and white."""


class Pen(NamedTuple):
    """Sizes are in points."""

    width: float = 0.0
    opacity: float = 1.0
    marker: Literal["", "o", "D"] = ""
    size: float = 0.0
    hollow: bool = False
    filled: bool = False
    upright: bool = False
    """Whether the mark has only an x, and takes the plot's whole height."""


AREA = Pen(opacity=0.15, filled=True)
SPAN = Pen(opacity=0.1, filled=True, upright=True)
STRETCH = Pen(7, 0.28)
HAIRLINE = Pen(0.7, 0.45)
REFERENCE = Pen(0.9)
RULE = Pen(1.1, upright=True)
LINE = Pen(1.5)
DOTS = Pen(1.2, marker="o", size=4.5)
RING = Pen(marker="o", size=5.5, hollow=True)
DIAMOND = Pen(marker="D", size=5.5, hollow=True)
POINT = Pen(marker="o", size=7)
_LAYERS = (AREA, SPAN, STRETCH, HAIRLINE, REFERENCE, RULE, LINE, DOTS, RING, DIAMOND, POINT)


@dataclass(frozen=True, eq=False)
class Mark:
    pen: Pen
    x: Floats
    y: Floats
    label: str = ""
    colour: str = INK
    dashes: int = 0


@dataclass(frozen=True)
class Drawing:
    x: Scale
    y: Scale
    lines: list[Mark]
    """The view's own lines, of the model in focus."""
    others: list[Mark]

    @property
    def layered(self) -> list[Mark]:
        """From the back to the front."""
        marks = [mark for mark in (*self.others, *self.lines) if len(mark.x)]
        return sorted(marks, key=lambda mark: _LAYERS.index(mark.pen))

    @property
    def keys(self) -> list[Mark]:
        """What a legend lists. Marks that are alike, as folds are, share an entry."""
        marks = [mark for mark in (*self.lines, *self.others) if mark.label and len(mark.x)]
        return list({(mark.label, mark.colour): mark for mark in marks}.values())


def mark(pen: Pen, x: Any, y: Any = 0.0, label: str = "", *look: Any) -> Mark:
    """Through the points that are defined."""
    xs, ys = np.broadcast_arrays(np.atleast_1d(x), y)
    defined = np.isfinite(xs + ys)
    return Mark(pen, xs[defined], ys[defined], label, *look)


def area(x: Floats, low: Floats, high: Floats, label: str) -> Mark:
    return mark(AREA, np.append(x, x[::-1]), np.append(low, high[::-1]), label, FAINT)


def look_of(place: int) -> tuple[str, int]:
    """A colour and dashes for each of many lines."""
    lap, colour = divmod(place, len(LINE_COLOURS))
    return LINE_COLOURS[colour], (lap + (colour > 2)) % 3


def look_of_series(look: str) -> tuple[str, int]:
    """The colour and dashes that the page gives a series with these classes."""
    kind, _, number = look.split()[-1].removeprefix("cl-").partition("-")
    if kind == "model":
        lap, colour = divmod(int(number), len(MODEL_COLOURS))
        return MODEL_COLOURS[colour], 2 * lap
    dashes = (int(number) + 1) % len(DASHES) if kind == "holdout" else int(number or 0)
    return SERIES_COLOURS[look.split()[0]], dashes


def fitted(label: str, most: int) -> str:
    """A legend's entry. A long name gives way before the figure that follows it."""
    name, comma, figure = label.rpartition(", ")
    if len(figure) > most - 6:
        return shortened(label, most)
    return shortened(name, most - len(figure) - 2) + comma + shortened(figure, most)
