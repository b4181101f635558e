"""The reliability diagram's marks. Its points are bins, and not formulas at thresholds."""

from collections.abc import Iterator

import numpy as np

from ..core.metrics.views import View
from ..scene.wording.words import capitalized
from .captions import repair_shown
from .drawing import DOTS, FAINT, INK, REFERENCE, RING, SERIES_COLOURS, Drawing, Mark, area, mark
from .reader import Info, SceneReader
from .scales import Scale
from .score_marks import score_marks


def probability_name(reader: SceneReader) -> str:
    """A threshold is a raw score. On a repaired curve it lies at its repaired probability."""
    return repair_shown(reader) or "threshold"


def reliability_drawing(reader: SceneReader, view: View) -> Drawing:
    part, method = reader.scene["parts"]["calibration"], reader.settings["method"]
    x = Scale("Predicted", unit="percent", **part["x"])
    y = Scale(view.y_label, unit="percent", **part["y"])
    repair = part["repairs"].get(method)

    def dots(curves: Info, label: str, colour: str) -> Iterator[Mark]:
        predicted, observed = curves["bins"]["predicted"], curves["bins"]["observed"]
        xs, ys = x.held(predicted), y.held(observed)
        off = (xs != predicted) | (ys != observed)
        yield mark(DOTS, xs, ys, label, colour)
        yield mark(RING, xs[off], ys[off], "Off the scale", colour)

    shown = repair["curves"] if repair else part["raw"]
    line, *others = dots(shown, f"{capitalized(method)}, held out" if repair else "Observed", INK)
    if repair:
        others += dots(part["raw"], "Raw", "#8f98a8")
    name, curves = part.get("segment") or (None, None)
    for series in reader.overlays:
        if curves and series["selected_by"] and series["name"] == name:
            others += dots(curves, f"{series['label']}, raw", SERIES_COLOURS["segment"])

    def place(cut: float) -> float:
        return float(reader.alone(cut)[probability_name(reader)])

    diagonal = np.unique(y.held(x.grid()))
    bins = shown["bins"]
    others += [
        area(x.held(bins["predicted"]), y.held(bins["low"]), y.held(bins["high"]), "Range if true"),
        mark(REFERENCE, diagonal, diagonal, "Perfect", FAINT, 1),
        *score_marks(reader, x, place),
    ]
    return Drawing(x, y, [line], others)
