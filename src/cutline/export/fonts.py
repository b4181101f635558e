"""The fonts of figures: matplotlib's own, and the system's for the letters that it lacks."""

from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

_PAST_LATIN = "\u0250"
_OUR_SIGNS = set("–−…’≈")


@cache
def usual_font(bold: bool) -> str:
    """Found without importing matplotlib, which takes longer than all the rest of a picture."""
    name, package = f"DejaVuSans{'-Bold' * bold}.ttf", find_spec("matplotlib")
    path = Path((package and package.origin) or "").parent / "mpl-data" / "fonts" / "ttf" / name
    # Some systems unbundle it, and Pillow then finds it by name.
    return str(path) if path.exists() else name


@cache
def _letters_in(file: str) -> frozenset[str]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(map(chr, FT2Font(file).get_charmap()))
    except (OSError, RuntimeError):  # removed since matplotlib listed it
        return frozenset()


def _is_plain(font: Any) -> tuple[bool, ...]:
    return font.style == "normal", font.weight in (400, "normal"), "Sans" in font.name


def wider_fonts(text: str) -> list[Any]:
    """matplotlib's entries for installed fonts that have the letters that the usual one lacks.

    A font's name says too little: a Japanese one has no Korean, and Thai needs another again.
    """
    lacking = {letter for letter in text if letter >= _PAST_LATIN} - _OUR_SIGNS
    if not lacking or not (lacking := lacking - _letters_in(usual_font(bold=False))):
        return []
    from matplotlib.font_manager import fontManager

    # "Last Resort" has a box for every letter.
    fonts = [font for font in fontManager.ttflist if not font.name.startswith("Last")]
    chosen = []
    while lacking:
        best = max(fonts, key=lambda f: (len(lacking & _letters_in(f.fname)), _is_plain(f)))
        if lacking.isdisjoint(_letters_in(best.fname)):
            break
        chosen.append(best)
        lacking -= _letters_in(best.fname)
    return chosen


def runs_by_font(text: str, bold: bool) -> list[tuple[str, str]]:
    """The text in pieces, each with the file of a font that has its letters."""
    usual, wider = usual_font(bold), [font.fname for font in wider_fonts(text)]
    if not wider:
        return [(text, usual)]

    def font_of(letter: str) -> str:
        return next((file for file in (usual, *wider) if letter in _letters_in(file)), usual)

    return [("".join(letters), file) for file, letters in groupby(text, font_of)]
