"""A native bqplot figure of a widget's view, with a handle that is linked to its threshold."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..core.decision import Decision
from ..core.types import Floats, Mask
from ..scene.stage import Stage
from ..scene.views import nearest_plot
from .curves import draw, places_of_stops
from .drawing import ACCENT, FAINT
from .figures import SHOWN_BY, whole_scene
from .scales import Scale
from .whole_policy import traced

_INCHES = 6


def _stacked(columns: list[Floats]) -> Floats:
    """bqplot takes many lines as the rows of one array."""
    longest = max(map(len, columns))
    rows = [
        np.pad(column, (0, longest - len(column)), constant_values=np.nan) for column in columns
    ]
    return rows[0] if len(rows) == 1 else np.array(rows)


def _set_axis(axis: Any, scale: Scale) -> None:
    axis.scale.min, axis.scale.max = float(scale.low), float(scale.high)
    ticks = scale.ticks(_INCHES) if scale.names else []
    with axis.hold_sync():
        axis.label, axis.tick_format = scale.label, "~%" if scale.unit == "percent" else None
        axis.tick_values = ticks or None
        axis.tick_labels = {tick: scale.spelt(tick) for tick in ticks} or None


class _Link:
    def __init__(self, bqplot: Any, widget: Any, current_stage: Callable[[], Stage]):
        self._widget, self._current_stage = widget, current_stage
        self._following = self._dragging = False
        scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale()}
        self._lines = bqplot.Lines(scales=scales)
        self._handle = handle = bqplot.Scatter(
            scales=scales, colors=[ACCENT], default_size=200, enable_move=True, update_on_move=True
        )
        self._diagonal = bqplot.Lines(scales=scales, colors=[FAINT], line_style="dashed")
        self._diagonal.stroke_width = 1
        self._whole = bqplot.Scatter(scales=scales, colors=[ACCENT], default_size=60)
        """What the whole policy comes to, where a band or segments take that off the curve."""
        self._axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], side="left")]
        self.figure = bqplot.Figure(marks=[self._lines, handle], axes=self._axes)
        self._redraw()
        widget.observe(self._follow_widget)
        handle.observe(self._follow_handle, ["x", "y"])
        handle.on_drag_start(lambda *_: self._hold(True))
        handle.on_drag_end(lambda *_: self._hold(False))

    @contextmanager
    def _one_way(self) -> Iterator[None]:
        """Neither side answers a change that it caused, which would fight the pointer."""
        before, self._following = self._following, True
        try:
            yield
        finally:
            self._following = before

    def _redraw(self) -> None:
        widget, self._stage = self._widget, self._current_stage()
        shown = {name: getattr(widget, name) for name in SHOWN_BY if widget.has_trait(name)}
        own = widget.thresholds if self._stage.cuts_by_segment else None
        own = own and {str(name): cut for name, cut in own.items()}
        cuts = Decision(widget.threshold, widget.review_threshold, own)
        # Its handle is always the common threshold, and bqplot zooms by itself.
        settings = {**self._stage.settings, **shown, "segment": None, "zoom": {}, "log_x": {}}
        reader = whole_scene(self._stage, cuts, settings)
        view = nearest_plot(self._stage, widget.view)
        self._drawing = drawing = draw(reader, view)
        self._stops = reader.thresholds
        self._xs, self._ys = places_of_stops(reader, view, drawing)
        self._wholes = None
        if view.panel == "curve":
            whole = traced(reader, reader.main)
            self._wholes = drawing.x.held(whole[view.x]), drawing.y.held(whole[view.lines[0].y])
        self._is_reliability = view.panel == "reliability"
        self._diagonal.x = self._diagonal.y = drawing.y.held([drawing.x.low, drawing.x.high])
        with self._lines.hold_sync():
            self._lines.marker = "circle" if self._is_reliability else None
            self._lines.x = _stacked([line.x for line in drawing.lines])
            self._lines.y = _stacked([line.y for line in drawing.lines])
            self._lines.labels = [line.label for line in drawing.lines]
            self._lines.colors = [line.colour for line in drawing.lines]
            self._lines.display_legend = len(drawing.lines) > 1
        _set_axis(self._axes[0], drawing.x)
        _set_axis(self._axes[1], drawing.y)
        self._handle.restrict_x = view.x == "threshold"
        self.figure.title = widget.title or view.title
        self.figure.legend_location = view.legend.replace(" ", "-")
        self._place_handle()

    def _place_handle(self) -> None:
        here = self._stops == self._widget.threshold
        if not here.any():
            return self._redraw()
        with self._one_way(), self._handle.hold_sync():
            self._handle.x, self._handle.y = self._xs[here], self._ys[here]
        self._place_others(here)
        return None

    def _place_others(self, here: Mask) -> None:
        others = [self._diagonal] * self._is_reliability
        if self._wholes:
            x, y = (values[here] for values in self._wholes)
            if np.isfinite(x + y).all() and not np.allclose(
                [x, y], [self._xs[here], self._ys[here]]
            ):
                self._whole.x, self._whole.y = x, y
                others.append(self._whole)
        self.figure.marks = [self._lines, *others, self._handle]

    def _follow_widget(self, change: Any) -> None:
        redrawn_by = (*SHOWN_BY, "review_threshold", "thresholds")
        is_new = change["name"] in redrawn_by and not self._following
        if is_new or self._current_stage() is not self._stage:
            self._redraw()
        elif change["name"] == "threshold" and not self._following:
            self._place_handle()

    def _follow_handle(self, _: Any) -> None:
        if self._following:
            return
        handle, review, x, y = (
            self._handle,
            self._widget.review_threshold,
            self._drawing.x,
            self._drawing.y,
        )
        across = (self._xs - handle.x[0]) / (x.high - x.low)
        up = 0 if handle.restrict_x else (self._ys - handle.y[0]) / (y.high - y.low)
        distance = np.hypot(across, up)
        if review is not None:
            past = self._stage.sample.direction.either(np.less, np.greater)
            distance[past(self._stops, review)] = np.nan
        if np.isfinite(distance).any():
            with self._one_way():
                self._widget.threshold = self._stops[np.nanargmin(distance)]
            self._place_others(self._stops == self._widget.threshold)
        # The last position can arrive after the release, having been held back.
        if not self._dragging:
            self._put_back()

    def _hold(self, holding: bool) -> None:
        self._dragging = holding
        if not holding:
            self._put_back()

    def _put_back(self) -> None:
        self._place_handle()
        self._handle.send_state(["x", "y"])  # even if they are what Python last held


def linked_figure(widget: Any, current_stage: Callable[[], Stage]) -> Any:
    try:
        import bqplot
    except ImportError:
        raise ImportError(
            'to_bqplot() needs bqplot. Install it with `pip install "bqplot>=0.13"`, or with '
            '`pip install ".[bqplot]"` in a clone of cutline.'
        ) from None
    return _Link(bqplot, widget, current_stage).figure
