"""Numbers as the page prints them, and what they may be expected to be."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

import numpy as np

_DIGITS = r"\d(?:,\d{3}|\d)*(?:\.\d+)?(?:e[-+−]?\d+)?"
NUMBER = rf"(?:(?:≈\s?)?[−+-]?€?(?:{_DIGITS}(?:[kMB]\b|[%×])?|∞)|–)"
"""Such as 12.5%, −€1,200, 1.2M, or a dash."""
CUT = rf"(?:[−-]?{_DIGITS}|(?:beyond )?\b[A-H]\b)"
"""A threshold in full, or a grade."""
_SPREADS, _ERRORS, FEWEST_ROWS = ("error", "rounding"), 4, 50
_FACTORS = {"%": 0.01, "k": 1e3, "M": 1e6, "B": 1e9}


class Between(NamedTuple):
    """An estimate that brute force cannot repeat, such as a bootstrap's, but can bound."""

    low: float
    high: float
    or_undefined: bool = False


ANY = Between(-math.inf, math.inf, or_undefined=True)


class Counted(float):
    """A true figure that knows how near a file must come to it."""

    def __new__(cls, value, error=0.0, rounding=0.0, rows=math.inf):
        self = super().__new__(cls, value)
        self.error = error
        """Its standard error. An estimate may lie `_ERRORS` of them away."""
        self.rounding = rounding
        """A file rounds a few figures, such as AUC, without calling them estimates."""
        self.rows = rows
        """For a group of under `FEWEST_ROWS`, a file may give a dash, or any estimate."""
        return self

    def _with(self, other, value, own=1, others=1):
        other = other if isinstance(other, Counted) else Counted(other)
        with np.errstate(all="ignore"):
            spreads = (
                abs(own) * getattr(self, n) + abs(others) * getattr(other, n) for n in _SPREADS
            )
            return Counted(value, *spreads, min(self.rows, other.rows))

    def __sub__(self, other):
        return self._with(other, float(self) - float(other))

    def __neg__(self):
        return self * -1

    def __mul__(self, other):
        return self._with(other, float(self) * float(other), float(other), float(self))

    __rmul__ = __mul__

    def __truediv__(self, other):
        inverse = 1 / float(other) if abs(other) > 1e-9 else math.nan
        return self._with(other, float(self) * inverse, inverse, float(self) * inverse**2)


def mean_of(figures):
    if not figures:
        return math.nan
    spreads = (max(getattr(figure, name, 0) for figure in figures) for name in _SPREADS)
    return Counted(np.mean(figures), *spreads)


def read(text):
    """A printed number, and how far from it the number that was rounded may lie."""
    plain = re.sub(r"[≈\s€,×+]", "", text).replace("−", "-").replace("∞", "inf")
    if plain == "–":
        return math.nan, 0
    factor = _FACTORS.get(plain[-1], 1)
    number = Decimal(plain.rstrip("%kMB"))
    if "≈" in text and "." not in plain:  # the zeros of ≈300 are rounding too
        number = number.normalize()
    slack = 0.5 * 10.0 ** number.as_tuple().exponent if number.is_finite() else 0
    return float(number) * factor, slack * factor


def agrees(value, expected, slack=0, estimated=False):
    if isinstance(expected, Between):
        low, high, or_undefined = expected
        if math.isnan(value):
            return or_undefined or any(agrees(value, end) for end in (low, high))
        nearest = high if value > high else low
        return low <= value <= high or agrees(value, nearest, slack, estimated)
    if isinstance(expected, Counted):
        if expected.rows < FEWEST_ROWS and (estimated or math.isnan(value)):
            return True
        if estimated and not math.isfinite(expected + expected.error):
            return True  # too few rows to define it
        slack += expected.rounding + (_ERRORS * expected.error if estimated else 0)
    if math.isnan(value) or math.isnan(expected):
        return math.isnan(value) and math.isnan(expected)
    return value == expected or abs(value - float(expected)) <= slack + 1e-8 * max(1, abs(value))


def rounds(text, expected, estimated=False):
    value, slack = read(text)
    return agrees(value, expected, slack, estimated or "≈" in text)
