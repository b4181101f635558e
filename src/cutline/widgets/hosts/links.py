"""Widgets that are linked to one another."""

from collections.abc import Iterator
from typing import Any

import ipywidgets

from .lifetime import open_widgets


def jslinked(widget: Any, trait: str) -> Iterator[Any]:
    """The widgets whose `trait` the page keeps equal to this one's."""
    links = ipywidgets.widgets.widget_link
    for link in open_widgets():
        if isinstance(link, links.Link):
            ends = [(link.source, link.target), (link.target, link.source)]
            for source, (other, name) in ends[
                : 1 if isinstance(link, links.DirectionalLink) else 2
            ]:
                if tuple(source) == (widget, trait) and name == trait:
                    yield other
