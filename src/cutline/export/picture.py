"""The still picture in a widget's output: the sentence, the plot and the matrix.

It is drawn each time that a widget is shown. So every place is fixed, and it is painted with
Pillow, since matplotlib's axes take several times as long.
"""

import math

from ..core.table import readable
from ..scene.wording.words import capitalized
from .captions import assumption, ranking_figures, shortened
from .drawing import CLASS_COLOURS, FAINT, Drawing, Mark, fitted
from .raster import Sheet
from .reader import SceneReader

WIDTH, HEIGHT = 820, 390
MOST_BYTES = 36_000
"""Which is 48 KB in a notebook, as base64."""
_MARGIN, _SIDE, _CELLS = 14, 478, 562
"""Where the text, the right-hand column and the matrix's cells start."""
_ROOM = WIDTH - _MARGIN - _SIDE
_KEYS_A_COLUMN = 7
_COLUMNS = {"flag": ("tp", "fp"), "review": ("review_pos", "review_neg"), "let_pass": ("fn", "tn")}
_FILLS = {
    **{"tp": "#f7d9cb", "review_pos": "#f9e3d3", "fn": "#faeee0"},
    **{"fp": "#cfe0f1", "review_neg": "#deebf7", "tn": "#eaf2fa"},
}


def _count(value: float) -> str:
    if not math.isfinite(value) or value < 1:
        return readable(value)
    return readable(round(value, 0 if value >= 100 else 1))


def _matrix(sheet: Sheet, reader: SceneReader, top: int) -> None:
    words, reviewing = reader.scene["words"], reader.cuts.review_threshold is not None
    columns = {
        action: cells for action, cells in _COLUMNS.items() if reviewing or action != "review"
    }
    width = (WIDTH - _MARGIN - _CELLS) / len(columns)
    for row, (side, name) in enumerate([("pos", words["positive"]), ("neg", words["negative"])]):
        place = (_CELLS - 8, top + 52 + 56 * row)
        sheet.write(*place, capitalized(name), 12, CLASS_COLOURS[side], anchor="rs", room=92)
    for column, (action, cells) in enumerate(columns.items()):
        left = _CELLS + column * width
        sheet.write(left + 8, top + 13, words[action]["heading"], 12, FAINT, room=width - 12)
        for row, cell in enumerate(cells):
            y = top + 21 + 56 * row
            sheet.fill(left, y, width - 4, 52, _FILLS[cell])
            sheet.write(left + 8, y + 16, "" if action == "review" else cell.upper(), 10, FAINT)
            count = reader.said(cell, _count)
            size = min(18, int((width - 16) / len(count) / 0.68))
            sheet.write(left + 8, y + 41, count, size, bold=True)


def _legend(sheet: Sheet, keys: list[Mark], top: int) -> None:
    most = 2 * _KEYS_A_COLUMN
    # The policy's own entry comes last, and is never among those left out.
    shown = keys if len(keys) <= most else [*keys[: most - 2], keys[-1]]
    width = _ROOM if len(keys) <= _KEYS_A_COLUMN else _ROOM // 2
    for place, key in enumerate([*shown, *[None] * (shown is not keys)]):
        column, row = divmod(place, _KEYS_A_COLUMN)
        x, y = _SIDE + column * width, top + 17 * row
        if key:
            sheet.key(x, y, key)
        label = fitted(key.label, width // 6) if key else f"and {len(keys) - len(shown)} more"
        sheet.write(x + 26, y + 4, label, 11, room=width - 34)


def picture_of(reader: SceneReader, drawing: Drawing, lines: tuple[str, str]) -> bytes:
    sheet, across = Sheet(WIDTH, HEIGHT), WIDTH - 2 * _MARGIN
    sheet.write(_MARGIN, 22, lines[0], 14, room=across, bold=True)
    sheet.write(_MARGIN, 41, lines[1], 13, room=across)
    _matrix(sheet, reader, 52)
    sheet.write(_SIDE, 203, ranking_figures(reader), room=_ROOM)
    if assumed := assumption(reader):
        sheet.write(_SIDE, 221, assumed, 12, "#8a5200", room=_ROOM)
    # A line between the two extremes alone would make any model look random.
    if len(reader.thresholds) > 3 or not (reader.scene["pooling"] or {}).get("too_small"):
        sheet.plot(drawing, 84, 62, 360, 258)
        _legend(sheet, drawing.keys, 242 if assumed else 226)
    else:
        why = "Too few rows for a curve that hides each one. min_group=1 draws it."
        sheet.write(_MARGIN, 130, why, 12, FAINT)
    rows = f"{reader.main['figures']['rows']:,} rows"
    if others := reader.scene["unlabelled"]:
        rows += f" with an outcome and {others:,} without"
    if len(reader.scene["models"]) > 1:
        rows += f", scored by {shortened(reader.main['name'], 30)}"
    note = f"{rows}. A still picture; run the cell to drag it."
    sheet.write(_MARGIN, HEIGHT - 9, note, 10.5, FAINT)
    return sheet.png(MOST_BYTES)
