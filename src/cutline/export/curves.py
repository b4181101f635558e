"""From a view's declaration and a scene, to the marks that draw it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.metrics.formulas import Scope
from ..core.metrics.views import View
from ..core.types import Floats
from ..scene.wording.words import against_the_rest
from .captions import cut_label, figure_of
from .drawing import (
    ACCENT,
    CLASS_COLOURS,
    DIAMOND,
    FAINT,
    HAIRLINE,
    INK,
    LINE,
    POINT,
    REFERENCE,
    RING,
    STRETCH,
    Drawing,
    Mark,
    area,
    look_of,
    look_of_series,
    mark,
)
from .reader import Info, SceneReader
from .reliability import probability_name, reliability_drawing
from .scales import Scale
from .score_marks import score_marks
from .whole_policy import is_plain, segment_in_hand, traced, under

_RARE = 0.01
"""Below this base rate, the flag rates that matter would be lost at a linear axis's edge."""


def _score_scale(reader: SceneReader, label: str) -> Scale:
    axis, grades = reader.scene["axis"], reader.scene["grades"]
    if grades:
        return Scale("Grade", -0.6, len(grades) - 0.2, names=tuple(grades))
    scale, scores = Scale(label, **axis), reader.scene["scores"]
    if scores is None or scale.kind != "linear":
        return scale
    # The jump at an outermost score needs room beyond it.
    low, high = scale.at([-0.03 * (scale.low in scores), 1 + 0.03 * (scale.high in scores)])
    return replace(scale, low=max(low, 0) if scale.low >= 0 else low, high=high)


def _x_scale(reader: SceneReader, view: View) -> Scale:
    if view.needs == "probabilities" and reader.scene["axis"]["kind"] == "logit":
        return Scale("Threshold", 0.0, 1.0)  # as decision curves are always drawn
    if view.x == "threshold":
        return _score_scale(reader, "Threshold" if view.panel == "lines" else "Score")
    metric = next(metric for metric in reader.scene["metrics"] if metric["name"] == view.x)
    scale = Scale(metric["label"], 0.0, 1.0, metric["unit"])
    rate, rows = (reader.main["figures"][name] for name in ("base_rate", "rows"))
    is_log = view.log_x == "if rare" and rate < _RARE
    if view.log_x == "never" or not reader.settings["log_x"].get(view.name, is_log):
        return scale
    low = 10 ** math.floor(math.log10(min(max(rate / 100, 1 / rows), 0.01)))
    return replace(scale, kind="log", low=low)


def _y_scale(reader: SceneReader, view: View, marks: list[Mark]) -> Scale:
    """The first mark is the view's first line."""
    noisy = (LINE, HAIRLINE) if view.settled_from else ()
    heights = np.concatenate(
        [m.y[m.x >= view.settled_from] if m.pen in noisy else m.y for m in marks]
    )
    low, high = heights.min(initial=0.0), heights.max(initial=-np.inf)
    high = high if high > low else low + 1
    if view.panel == "profit":
        # A ruinous extreme would flatten the choices that matter, so the curve may leave the plot.
        at_stake = high - max([*marks[0].y[:1], *marks[0].y[-1:]], default=high)
        if at_stake > 0:
            pointed_out = [height for m in marks[1:] for height in m.y]
            low = min([max(heights.min(), high - 3 * at_stake), *pointed_out])
        low -= 0.04 * (high - low)
    elif view.panel == "lines" and view.references:
        pointed_out = [height for m in marks if m.pen == POINT for height in m.y]
        low = min([-0.15 * abs(high), *(1.05 * height for height in pointed_out)])
    top = min(high + 0.06 * (high - low), view.y_most or np.inf)
    currency = reader.settings["currency"] if view.y_unit == "money" else ""
    return Scale(view.y_label + f" ({currency})" * bool(currency), low, top, view.y_unit)


def _stepped(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Each height holds back to the x of the next stricter threshold."""
    x, y = x[np.isfinite(x)], y[np.isfinite(x)]
    if len(x) and x[0] < x[-1]:
        x, y = x[::-1], y[::-1]
    return np.repeat(x, 2)[1:-1], np.repeat(y[:-1], 2)


def _shares_the_axis(view: View, series: Info, curve: Scope) -> bool:
    """Another model's thresholds mean the same only if both give probabilities."""
    if view.panel == "profit" or view.lines[0].look == "listed":
        return False
    if view.x != "threshold" or series["relation"] != "same":
        return True
    cuts = np.atleast_1d(curve["threshold"])[1:-1]
    plain = series["higher_is"] == "positive" and not series["grades"] and len(cuts) > 0
    return view.needs == "probabilities" and plain and not ((cuts < 0) | (cuts > 1)).any()


def class_in_focus(reader: SceneReader) -> str:
    """Of many classes, the one that a figure is about."""
    if "classes" not in reader.scene["parts"]:
        return ""
    return f"{against_the_rest(reader.main['name'])[0]} vs. the rest"


def _main_name(reader: SceneReader, view: View, alone: bool) -> str:
    name = "Model" if alone else "All rows"
    name = reader.main["name"] if len(reader.scene["models"]) > 1 else name
    return (class_in_focus(reader) or name) + figure_of(reader, view, reader.main)


def _point_marks(reader: SceneReader, view: View, x: Scale) -> Iterator[Mark]:
    """The policy and today's rule, on a curve of one metric against another."""

    def at(scope: Scope) -> tuple[Floats, Any]:
        return x.held(scope[view.x]), scope[view.lines[0].y]

    threshold, review, _ = reader.cuts
    if review is not None:
        low, high = sorted([threshold, review])
        band = (reader.thresholds >= low) & (reader.thresholds <= high)
        xs, ys = (values[band] for values in np.broadcast_arrays(*at(reader.stops), band)[:2])
        if view.stepped:
            xs, ys = _stepped(xs, ys)
        yield mark(STRETCH, xs, ys, cut_label(reader, band=True), ACCENT)
    if reader.today:
        yield mark(DIAMOND, *at(reader.today), "Today")
    yield mark(POINT, *at(reader.now), cut_label(reader), ACCENT)


def _in_hand(reader: SceneReader) -> float:
    """The cut at which the page's handle stands."""
    return reader.cuts.of_segment(segment_in_hand(reader), reader.direction)[0]


def _policy_marks(reader: SceneReader, view: View, x: Scale) -> Iterator[Mark]:
    """The same, on a score axis."""
    if view.panel == "gap" and not reader.cuts.thresholds:
        widest = np.argmax(np.nan_to_num(reader.stops["ks"]))
        # Merging stops may have taken the KS cutoff away. A saved KS has three decimals.
        if reader.stops["ks"][widest] > reader.main["figures"]["ks"] - 0.0005:
            ends = np.array([reader.stops[line.y][widest] for line in view.lines])
            label = figure_of(reader, view, reader.main).removeprefix(", ")
            yield mark(STRETCH, x.held(reader.thresholds[widest]), ends, label, FAINT)
    yield from score_marks(reader, x)
    heights = np.array([reader.now[line.y] for line in view.lines])
    is_decision_curve = view.panel == "lines" and view.references and np.isfinite(heights[0])
    label = f"{view.y_label} {heights[0]:.3f}".replace("-", "−") if is_decision_curve else ""
    yield mark(POINT, x.held(_in_hand(reader)), heights, label, ACCENT)
    today = reader.today if view.panel == "profit" else None
    if today and reader.scene["parts"]["current"]["place"] is None:
        yield mark(REFERENCE, [x.low, x.high], today["profit"], "Today", INK, 2)


def _overlays(
    reader: SceneReader, view: View, x: Scale, through: Callable[..., tuple[Any, Any]]
) -> Iterator[Mark]:
    for series in reader.overlays:
        curve = traced(reader, series) if view.x == "threshold" else reader.curve(series)
        if not _shares_the_axis(view, series, curve):
            continue
        if series["overlay"] == "faint":
            for line in view.lines:
                yield mark(HAIRLINE, *through(series, curve, line.y), series["label"], FAINT)
            continue
        colour, dashes = look_of_series(series["look"])
        label = series["label"] + figure_of(reader, view, series)
        for line in view.lines:
            yield mark(LINE, *through(series, curve, line.y), label, colour, dashes)
        if view.x != "threshold":
            running = reader.scene["parts"].get("current", {}).get("model")
            today = (
                reader.today if series["role"] == "rival" and series["name"] == running else None
            )
            there = today or under(reader, series, reader.cuts)
            yield mark(RING, x.held(there[view.x]), there[view.lines[0].y], "", colour)


def draw(reader: SceneReader, view: View) -> Drawing:
    if view.panel == "reliability":
        return reliability_drawing(reader, view)
    reader = reader.for_view(view)
    x, along_scores = _x_scale(reader, view), view.x == "threshold"

    def through(series: Info, scope: Scope, height: Any) -> tuple[Floats, Floats]:
        is_traced = along_scores and not is_plain(reader) and series["relation"] != "same"
        across = reader.thresholds if is_traced else scope[view.x]
        xs, ys = np.broadcast_arrays(x.held(across), scope[height])
        return _stepped(xs, ys) if view.stepped else (xs, ys)

    overlays = list(_overlays(reader, view, x, through))
    own = reader.stops
    if along_scores:
        own = reader.between_scores(x.grid()) if is_plain(reader) else traced(reader, reader.main)
    lines = [
        mark(
            LINE,
            *through(reader.main, own, line.y),
            _main_name(reader, view, not overlays) if line.look == "main" else line.label,
            *([CLASS_COLOURS[line.look]] if line.look in CLASS_COLOURS else look_of(place)),
        )
        for place, line in enumerate(view.lines)
    ]
    known = Scope({}, {"x": x.grid(), "base_rate": np.ravel(reader.stops["base_rate"])[0]})
    references = [
        mark(REFERENCE, known["x"], known[line.y], line.label, FAINT, 1 + (line.look != "chance"))
        for line in view.references
    ]
    band = reader.scene["resampled"] if view.x == "fpr" else None
    bands = [area(band["fpr"], band["low"], band["high"], "95% band")] if band else []
    policy = list((_policy_marks if along_scores else _point_marks)(reader, view, x))
    levels = references if view.panel == "curve" else []
    scaled = [each for each in (*lines, *overlays, *policy, *levels) if not each.pen.upright]
    y = _y_scale(reader, view, scaled)
    if (times := reader.settings["zoom"].get(view.name, 1)) > 1:
        here = reader.now if along_scores else reader.alone(_in_hand(reader))
        x = x.zoomed(times, _in_hand(reader) if along_scores else here[view.x])
        y = y.zoomed(times, here[view.lines[0].y]) if len(view.lines) == 1 else y
    return Drawing(x, y, lines, [*overlays, *bands, *references, *policy])


def places_of_stops(reader: SceneReader, view: View, drawing: Drawing) -> tuple[Floats, Floats]:
    """Where a handle stands at each stop. Where its line is undefined, it keeps to the nearest."""
    line, reader = drawing.lines[0], reader.for_view(view)
    if view.panel == "reliability":
        xs = drawing.x.held(reader.stops[probability_name(reader)])
        return xs, np.interp(xs, line.x, line.y) if len(line.x) else xs
    stops = traced(reader, reader.main) if view.x == "threshold" else reader.stops
    xs, ys = np.broadcast_arrays(drawing.x.held(stops[view.x]), stops[view.lines[0].y])
    if (known := np.flatnonzero(np.isfinite(ys))).size:
        ys = np.interp(np.arange(len(ys)), known, ys[known])
    return xs, drawing.y.held(ys)
