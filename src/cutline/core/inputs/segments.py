"""Name and order the segments that a column's values make."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from ..checks import MAX_SEGMENTS
from ..types import Ints
from .containers.categories import commonest_spellings, folded
from .containers.columns import is_missing

MISSING_SEGMENT = "(missing)"


def segment_key(value: Any) -> Any:
    """The same for every spelling of one segment. None if missing."""
    key = folded(value) if isinstance(value, str) else value
    return None if is_missing(key) or key == MISSING_SEGMENT else key


def _segment_order(key: Any) -> tuple[bool, tuple[int, Any]]:
    start = getattr(key, "left", key)  # the bands of pandas.cut
    return key is None, (0, start) if isinstance(start, Real) else (1, str(key))


def name_segments(
    argument: str,
    values: Sequence[Any],
    rows: Sequence[int],
    declared: Sequence[Any] | None = None,
    most: int = MAX_SEGMENTS,
) -> tuple[Ints, list[Any]]:
    """The segments' names in order, and the segment of each of the distinct `values`.

    Those in `declared` come first, in its order.
    """
    keys = [segment_key(value) for value in values]
    spelt = commonest_spellings(keys, values, rows)
    if len(spelt) > most:
        raise ValueError(
            f"{argument} has {len(spelt):,} distinct values, past the limit of {most}. "
            f"Group them into fewer {argument}."
        )
    listed = (key for key in map(segment_key, declared or ()) if key is not None and key in spelt)
    order = list(dict.fromkeys([*listed, *sorted(spelt, key=_segment_order)]))
    places = {key: place for place, key in enumerate(order)}
    names = [MISSING_SEGMENT if key is None else spelt[key] for key in order]
    return np.array([places.get(key, -1) for key in keys]), names
