"""The ways in to figures and pictures. Their libraries are imported when first needed."""

import base64
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ..core.decision import Decision
from ..core.installed import require
from ..core.metrics.views import View
from ..scene.codec import encode
from ..scene.describe import average_precision, describe
from ..scene.stage import Stage
from ..scene.views import drawn_view, nearest_plot
from .captions import assumption, heading
from .curves import class_in_focus, draw
from .reader import SceneReader

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWN_BY = (
    *("view", "log_x", "zoom", "title", "currency"),
    *("segment", "segment_by", "method", "selected_period"),
)
"""Settings that change a figure without changing the scene."""
Bundle = tuple[dict[str, Any], dict[str, Any]]
"""A notebook output's data and metadata."""


def whole_scene(stage: Stage, cuts: Decision, settings: Mapping[str, Any]) -> SceneReader:
    """As a live page has it, with the cuts among the stops."""
    stops = np.union1d(stage.stops, cuts.numbers)
    return SceneReader(encode(describe(stage, 0, stops)), cuts, settings)


def plot(
    stage: Stage, cuts: Decision, settings: Mapping[str, Any], view: str | None, ax: Any
) -> "Figure":
    require("plot()", "matplotlib")
    chosen = nearest_plot(stage, settings["view"]) if view is None else drawn_view(stage, view)
    for task in stage.tasks():
        task.finish()
    reader = whole_scene(stage, cuts, settings)
    if chosen.summary == "average_precision":  # a scene has it only if the page can show it
        by_key = {series.key: series for series in stage.series}
        for info in (reader.main, *reader.overlays):
            cast(dict[str, Any], info)[chosen.summary] = average_precision(
                stage, by_key[info["key"]]
            )

    from .paper import figure_of

    note = class_in_focus(reader) or assumption(reader)  # many classes take no base rate
    return figure_of(draw(reader, chosen), settings["title"] or "", note, ax)


def _picture_bundle(reader: SceneReader, view: View) -> Bundle:
    from .picture import WIDTH, picture_of

    first, second = heading(reader, view)
    lines = ". ".join(filter(None, [class_in_focus(reader), first])), second
    png = base64.b64encode(picture_of(reader, draw(reader, view), lines)).decode()
    return {"image/png": png}, {"image/png": {"width": WIDTH}}


class StillPicture:
    """The picture in one widget's output. Hosts ask often, so the last one is kept."""

    def __init__(self) -> None:
        self._saved: Any = None
        self._shown: list[Any] = []
        self._bundle: Bundle = ({}, {})

    def added_to(
        self, bundle: Bundle, saved: Any, stage: Stage, cuts: Decision, settings: Mapping[str, Any]
    ) -> Bundle:
        """`saved` is the disclosed scene. It gives every number; the stage only names the view."""
        shown = [cuts, *map(settings.get, SHOWN_BY)]
        if saved is not self._saved or shown != self._shown:
            self._saved, self._shown, self._bundle = saved, shown, ({}, {})
            try:
                view = nearest_plot(stage, settings["view"])
                self._bundle = _picture_bundle(SceneReader(saved, cuts, settings), view)
            except ModuleNotFoundError:  # JupyterLite starts without Pillow
                pass
            except Exception as error:  # the live widget must show, whatever befalls its picture
                message = f"The widget's still picture could not be drawn: {error!r}"
                warnings.warn(message, RuntimeWarning, stacklevel=2)
        return bundle[0] | self._bundle[0], bundle[1] | self._bundle[1]
