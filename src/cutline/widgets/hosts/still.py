"""The output that a reopened notebook shows in a widget's place.

JupyterLab, Quarto and MyST-NB choose an output's widget over its picture even when they have no
state to draw it from. So the picture is an output of its own, which a live widget hides.
"""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

from IPython.core.getipython import get_ipython

from ...export.figures import Bundle

_HIDE_MODEL_NOT_FOUND = (
    ".jp-OutputArea-child:has(>*>.cl-still)+.jp-OutputArea-child"
    ":has(>.jp-OutputArea-output.jupyter-widgets):not(:has(.jupyter-widgets *)){display:none}"
)
"""JupyterLab writes it as bare text. A widget that fails to load has elements, and still shows."""


class StillOutput:
    """Every copy of one widget's picture in a notebook. They follow its decision."""

    def __init__(self, key: str):
        self._key = key
        self._published: Bundle | None = None

    def beside(self, widget: Bundle, still: Bundle, options: Mapping[str, Any]) -> Bundle:
        """The widget's output. When a kernel is displaying it, the picture goes out first."""
        is_displaying = options == {"include": None, "exclude": None}  # as IPython asks
        if not (is_displaying and hasattr(get_ipython(), "kernel")):
            return widget[0] | still[0], widget[1] | still[1]
        self._publish(still, update=False)
        # This output is never updated, so a summary here would come to contradict the picture.
        return widget[0] | {"text/plain": ""}, widget[1]

    def update(self, still: Callable[[], Bundle]) -> None:
        if self._published and (now := still()) != self._published:
            self._publish(now, update=True)

    def remove(self) -> None:
        self.update(lambda: ({"text/plain": ""}, {}))

    def _publish(self, still: Bundle, update: bool) -> None:
        data, metadata = self._published = still
        if shell := get_ipython():
            shell.display_pub.publish(
                data | {"text/html": self._html(still)},
                metadata | {"cutline": "still"},
                transient={"display_id": self._key},
                update=update,
            )

    def _html(self, still: Bundle) -> str:
        data, metadata = still
        text = escape(data["text/plain"])
        if png := data.get("image/png"):
            width = metadata["image/png"]["width"]
            # Quarto's slides would stretch it, and move it out of the element that is hidden.
            source = f"data:image/png;base64,{png}"
            shown = f'<img class="nostretch" src="{source}" width="{width}" alt="{text}">'
        else:
            shown = text and f"<pre>{text}</pre>"
        style = f"<style>{_HIDE_MODEL_NOT_FOUND}.cl-still img{{max-width:100%}}</style>"
        return f'<div class="cl-still cl-still-{self._key}">{style}{shown}</div>'
