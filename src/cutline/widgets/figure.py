"""A native bqplot figure with a handle that is linked to a widget's threshold."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..core.types import Floats

if TYPE_CHECKING:
    from .base import ThresholdWidget

_COLOURS = ["#d9480f", "#1864ab"]


class Curve(NamedTuple):
    x_label: str
    y_label: str
    lines: dict[str, tuple[Floats, Floats]]
    locate: Callable[[Floats], tuple[Floats, Floats]]
    """Where the handle sits at each threshold."""
    along_x: bool = False
    """Whether x is the threshold itself."""


def linked_figure(widget: "ThresholdWidget") -> Any:
    try:
        import bqplot
    except ImportError:
        raise ImportError(
            'to_bqplot() needs bqplot. Install it with `pip install "bqplot>=0.13"`, or with '
            '`pip install ".[bqplot]"` in a clone of cutline.'
        ) from None

    curve = widget._main_curve()
    scales = {"x": bqplot.LinearScale(), "y": bqplot.LinearScale(min=0, max=1)}
    lines = bqplot.Lines(
        scales=scales,
        colors=_COLOURS,
        labels=list(curve.lines),
        display_legend=len(curve.lines) > 1,
    )
    handle = bqplot.Scatter(
        scales=scales,
        colors=["#7048e8"],
        default_size=200,
        enable_move=True,
        update_on_move=True,
        restrict_x=curve.along_x,
    )
    following = False

    def one_way(action: Callable[[], None]) -> Callable[..., None]:
        """Neither side answers a change that it caused, which would fight the pointer."""

        def guarded(*_: Any) -> None:
            nonlocal following
            if not following:
                following = True
                try:
                    action()
                finally:
                    following = False

        return guarded

    @one_way
    def place_handle() -> None:
        with handle.hold_sync():
            handle.x, handle.y = curve.locate(np.array([widget.threshold]))

    @one_way
    def follow_handle() -> None:
        stops = widget._scene.stops
        x, y = curve.locate(stops)
        distance = np.hypot(x - handle.x[0], 0 if curve.along_x else y - handle.y[0])
        widget.threshold = stops[np.nanargmin(distance)]

    def redraw(*_: Any) -> None:
        nonlocal curve
        curve = widget._main_curve()
        with lines.hold_sync():
            lines.x, lines.y = (np.squeeze(v) for v in zip(*curve.lines.values(), strict=True))
        if curve.along_x:
            axis = widget._scene.model.axis
            scales["x"].min, scales["x"].max = axis.low, axis.high
        place_handle()

    redraw()
    widget.observe(redraw, ["_data", "_calibration"])
    widget.observe(place_handle, "threshold")
    handle.observe(follow_handle, ["x", "y"])
    handle.on_drag_end(place_handle)
    axes = [
        bqplot.Axis(scale=scales["x"], label=curve.x_label),
        bqplot.Axis(scale=scales["y"], label=curve.y_label, side="left"),
    ]
    return bqplot.Figure(
        marks=[lines, handle], axes=axes, title=widget.title, legend_location="bottom-right"
    )
