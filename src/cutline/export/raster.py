"""Words and marks as pixels. Places are in CSS pixels from the top left."""

from functools import cache
from io import BytesIO
from itertools import pairwise

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from ..core.types import Floats
from .drawing import DASHES, FAINT, INK, Drawing, Mark
from .fonts import runs_by_font

SHARPNESS = 1.5
_OVERSAMPLING = 2
"""Pillow does not smooth lines, so they are drawn larger and then reduced."""
_FINE = SHARPNESS * _OVERSAMPLING
_POINT = _FINE * 100 / 72
_BLEED = 6
"""Around a plot, so that a dot on its edge is whole."""


@cache
def _font(file: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size * SHARPNESS)


def _length(text: str, size: float, bold: bool) -> float:
    return sum(_font(file, size).getlength(run) for run, file in runs_by_font(text, bold))


def _dashed(points: Floats, ink: float, gap: float) -> list[Floats]:
    along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    places = np.arange(0, min(along[-1], 1e5), ink + gap)[:, None] + np.linspace(0, ink, 4)
    return list(np.stack([np.interp(places, along, column) for column in points.T], axis=-1))


def _stroke(pad: ImageDraw.ImageDraw, mark: Mark, points: Floats) -> None:
    pen, rgb = mark.pen, ImageColor.getrgb(mark.colour)[:3]
    colour: tuple[int, ...] = (*rgb, round(255 * pen.opacity))
    width = pen.width * _POINT
    if pen.filled and len(points) > 2:
        pad.polygon(points.ravel().tolist(), colour)
    if pen.width:
        dashes = [length * width for length in DASHES[mark.dashes]]
        if pen.opacity < 1:  # as a tint, since the pieces of one line overlap
            colour = (*(round(255 - pen.opacity * (255 - part)) for part in rgb), 255)
        for piece in _dashed(points, *dashes) if dashes else [points]:
            joint = "curve" if not dashes and len(piece) < 200 else None
            pad.line(piece.ravel().tolist(), colour, round(width), joint)
    for x, y in points.tolist() if pen.marker else ():
        radius, sides = (0.72, 4) if pen.marker == "D" else (0.55, 24)
        for inset, fill in [(0, colour), (1.4, (255, 255, 255))][: 1 + pen.hollow]:
            circle = (x, y, (radius * pen.size - inset) * _POINT)
            pad.regular_polygon(circle, sides, 45, fill)


class Sheet:
    def __init__(self, width: int, height: int):
        self._image = Image.new("RGB", self._pixels(width, height), "white")
        self._pad = ImageDraw.Draw(self._image)

    @staticmethod
    def _pixels(x: float, y: float) -> tuple[int, int]:
        return round(x * SHARPNESS), round(y * SHARPNESS)

    def write(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 12,
        colour: str = INK,
        *,
        room: float = 1e4,
        anchor: str = "ls",
        bold: bool = False,
    ) -> None:
        """On one line, a little smaller and then shorter if it would be wider than `room`."""
        text = " ".join(text.split())[:240]
        if len(text) * size > room:
            excess = _length(text, size, bold) / SHARPNESS / room
            size = round(2 * size / min(max(excess, 1), 1.3) - 0.49) / 2
            if excess > 1.3:
                text = text[: int(len(text) * 1.3 / excess) - 1] + "…"
        left, level = self._pixels(x, y)
        if anchor[0] != "l":
            left -= round(_length(text, size, bold) / (2 if anchor[0] == "m" else 1))
        for run, file in runs_by_font(text, bold):
            self._pad.text((left, level), run, colour, _font(file, size), f"l{anchor[1]}")
            left += round(_font(file, size).getlength(run))

    def write_upwards(self, x: float, y: float, text: str, room: int) -> None:
        strip = Sheet(room, 18)
        strip.write(room / 2, 9, text, room=room, anchor="mm")
        self._image.paste(strip.turned(), self._pixels(x - 9, y - room / 2))

    def turned(self) -> Image.Image:
        return self._image.transpose(Image.Transpose.ROTATE_90)

    def fill(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        corners = (self._pixels(x, y), self._pixels(x + width, y + height))
        self._pad.rounded_rectangle(corners, 8, colour)

    def _rule(self, *corners: tuple[float, float]) -> None:
        for start, end in pairwise(corners):
            self._pad.line([self._pixels(*start), self._pixels(*end)], FAINT)

    def _marks(self, x: int, y: int, width: int, height: int, marks: dict[Mark, Floats]) -> None:
        """Each mark through its points, which are shares of the box from its bottom left."""
        size = (round((width + 2 * _BLEED) * _FINE), round((height + 2 * _BLEED) * _FINE))
        pad = ImageDraw.Draw(image := Image.new("RGB", size, "white"), "RGBA")
        for mark, shares in marks.items():
            points = (shares.clip(-20, 20) * [width, -height] + [0, height] + _BLEED) * _FINE
            moved = np.append(True, np.diff(points.round(), axis=0).any(axis=1))
            _stroke(pad, mark, points[moved])
        self._image.paste(image.reduce(_OVERSAMPLING), self._pixels(x - _BLEED, y - _BLEED))

    def plot(self, drawing: Drawing, left: int, top: int, width: int, height: int) -> None:
        x, y, bottom = drawing.x, drawing.y, top + height

        def shares(mark: Mark) -> Floats:
            across = x.share(mark.x)
            if mark.pen.upright:
                return np.column_stack([across.repeat(2), [0, 1, 1, 0][: 2 * len(across)]])
            return np.column_stack([across, y.share(mark.y)])

        self._marks(left, top, width, height, {mark: shares(mark) for mark in drawing.layered})
        edge, floor = left - _BLEED, bottom + _BLEED
        self._rule((edge, top), (edge, bottom))
        self._rule((left, floor), (left + width, floor))
        for value in x.ticks(width / 100):
            place = left + width * x.share([value])[0]
            self._rule((place, floor), (place, floor + 4))
            self.write(place, floor + 17, x.spelt(value), 11, FAINT, anchor="ms")
        for value in y.ticks(height / 100, upright=True):
            place = bottom - height * y.share([value])[0]
            self._rule((edge - 4, place), (edge, place))
            self.write(edge - 7, place, y.spelt(value), 11, FAINT, anchor="rm", room=44)
        self.write(left + width / 2, floor + 35, x.title, anchor="ms", room=width)
        self.write_upwards(edge - 60, top + height / 2, y.title, height)

    def key(self, x: int, y: int, mark: Mark) -> None:
        pen = mark.pen
        line = [(0, 0.5), (1, 0.5)] if pen.width and not pen.marker else [(0.5, 0.5)]
        shares = [(0, -1), (1, -1), (1, 2), (0, 2)] if pen.filled else line
        self._marks(x, y - 1, 18, 2, {mark: np.array(shares, float)})

    def png(self, most_bytes: int) -> bytes:
        """With few colours, and with fewer and smaller pixels if a crowded plot needs it."""
        for colours, shrink in ((64, 1), (24, 1), (32, SHARPNESS), (12, SHARPNESS), (8, 3)):
            width, height = (round(length / shrink) for length in self._image.size)
            image = self._image.resize((width, height)).quantize(colours, Image.Quantize.FASTOCTREE)
            # Averaging leaves the paper a little grey.
            image.putpalette([255 if part > 251 else part for part in image.getpalette() or ()])
            image.save(file := BytesIO(), "png", compress_level=4)
            if file.tell() <= most_bytes:
                break
        return file.getvalue()
