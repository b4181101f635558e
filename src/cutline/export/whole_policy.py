"""Any series of a scene under the whole policy, as `js/src/state/lookup.ts` has it in the page."""

from typing import Any

import numpy as np

from ..core.decision import Decision
from ..core.metrics.formulas import Scope
from ..scene.rivals import OWN, REVIEW
from .reader import Info, SceneReader


def is_plain(reader: SceneReader) -> bool:
    """Whether the policy is one threshold for all rows."""
    return reader.cuts.review_threshold is None and not reader.cuts.thresholds


def segment_in_hand(reader: SceneReader) -> str | None:
    """The selected segment, if the handle is its own cutoff and not the common one."""
    selected = (series["segment"] for series in reader.overlays)
    return next((name for name in selected if name in (reader.cuts.thresholds or ())), None)


def _sums_at(reader: SceneReader, key: str, cuts: Any) -> dict[str, Any]:
    """NaN at a cut that is no stop."""
    places = reader.thresholds.searchsorted(cuts).clip(max=len(reader.thresholds) - 1)
    is_stop = reader.thresholds[places] == cuts
    return {"threshold": cuts} | {
        name: np.where(is_stop, sums[places], np.nan) if np.ndim(sums) else sums
        for name, sums in reader.sums.get(key, {}).items()
    }


def under(reader: SceneReader, series: Info, cuts: Decision) -> Scope:
    """A rival stands where it flags as many rows. A cut may be an array of stops."""
    own, review = cuts.thresholds or {}, cuts.review_threshold

    def counted(key: str, segment: str | None) -> tuple[Info, Info]:
        """At the group's threshold, and at its review threshold."""
        cut, inner = cuts.of_segment(segment, reader.direction)
        if series["relation"] != "same":
            return _sums_at(reader, key, cut), _sums_at(
                reader, key, cut if inner is None else inner
            )
        outer = _sums_at(reader, key + OWN * (segment in own), cut)
        if review is None:
            return outer, outer
        band = _sums_at(reader, key + REVIEW * (key + REVIEW in reader.sums), review)
        is_past = (outer["threshold"] < band["threshold"]) == (series["higher_is"] == "positive")
        return outer, outer if is_past else band

    whole = counted(series["key"], series["segment"])
    in_pieces = own and series["segment"] is None
    groups = [counted(key, name) for name, key in series["pieces"]] if in_pieces else [whole]
    sums = dict(whole[0])
    for name in (name for name in whole[0] if name.endswith("_below")):
        for side, end in enumerate(("", "_review")[: 1 + (review is not None)]):
            sums[name + end] = (
                sum(both[side].get(name, 0.0) for both in groups) if groups else np.nan
            )
    return reader.scope(series, sums, review is not None)


def traced(reader: SceneReader, series: Info) -> Scope:
    """With the handle at every stop in turn, and the other cuts held."""
    if is_plain(reader) or series["relation"] == "same":
        return reader.curve(series)
    stops: Any = reader.thresholds
    threshold, review, own = reader.cuts
    if (segment := segment_in_hand(reader)) is not None:
        return under(reader, series, Decision(threshold, review, {**(own or {}), segment: stops}))
    pushed = None if review is None else reader.direction.flagging_more(stops, review)
    return under(reader, series, Decision(stops, pushed, own))
