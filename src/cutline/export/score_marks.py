"""What any plot along the scores shows of the policy and of today's rule."""

from collections.abc import Callable, Iterator

from ..scene.wording.sentence import cut_name
from .captions import cut_label, scale_of_cuts
from .drawing import ACCENT, INK, RULE, SERIES_COLOURS, SPAN, Mark, mark
from .reader import SceneReader
from .scales import Scale

_MOST_NAMED = 3


def score_marks(
    reader: SceneReader, x: Scale, place: Callable[[float], float] = float
) -> Iterator[Mark]:
    """`place` says where on the axis a cut lies."""
    threshold, review, own = reader.cuts
    raw = scale_of_cuts(reader)
    if review is not None:
        ends = x.held([place(threshold), place(review)])
        yield mark(SPAN, ends, 0, cut_label(reader, band=True), ACCENT)
    if (today := reader.scene["parts"].get("current", {}).get("place")) is not None:
        label = f"Today, {cut_name(today, reader.scene['grades'])}{raw}"
        yield mark(RULE, x.held(place(today)), 0, label, INK, 2)
    for segment, cut in (own or {}).items():
        label = f"Threshold for {segment}, {cut_name(cut, reader.scene['grades'])}{raw}"
        label = label if len(own or ()) <= _MOST_NAMED else "Segments’ own thresholds"
        yield mark(RULE, x.held(place(cut)), 0, label, SERIES_COLOURS["segment"], 2)
    yield mark(RULE, x.held(place(threshold)), 0, cut_label(reader, common=True), ACCENT)
