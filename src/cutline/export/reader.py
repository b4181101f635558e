"""Reads an encoded scene in Python as the page does, so that a picture can show nothing more."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from ..core.decision import Decision
from ..core.direction import DIRECTIONS
from ..core.metrics.cells import OF_KNOWN_ROWS
from ..core.metrics.formulas import Scope
from ..core.metrics.views import View
from ..core.types import Floats

Info: TypeAlias = Mapping[str, Any]
"""A dataclass of `schema.py`, as a dict."""

_FORMULAS = ("plain", "reviewing", "metrics", "views")
"""These are most of a scene's nodes, and hold no arrays."""


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if (kind := value.get("$type")) == "number":
        return float(value["data"])
    if isinstance(kind, str):
        return np.frombuffer(value["data"], f"<{kind}").astype(np.float64)
    return {key: _decode(item) for key, item in value.items()}


class _Undefined(dict[str, Any]):
    """Whatever a scene withholds is NaN."""

    def __missing__(self, name: str) -> float:
        return np.nan


class SceneReader:
    def __init__(self, encoded: Info, cuts: Decision, settings: Mapping[str, Any]):
        self.scene = {k: v if k in _FORMULAS else _decode(v) for k, v in encoded.items()}
        self.cuts, self.settings, self._encoded = cuts, settings, encoded
        self._switches: Mapping[str, float] = {}
        self.main: Info = self.scene["series"][0]
        self.direction = DIRECTIONS[self.main["higher_is"]]
        self.thresholds: Floats = self.scene["stops"]["thresholds"]
        self.sums: Mapping[str, Info] = self.scene["stops"]["sums"]
        self.base_rate: float | None = self.scene["computed_for"]["base_rate"]

    def for_view(self, view: View) -> "SceneReader":
        """Of the rows that a view draws."""
        if not (view.of_known_rows and self.scene["unknown"]):
            return self
        known = SceneReader(self._encoded, self.cuts, self.settings)
        known._switches = OF_KNOWN_ROWS
        return known

    @cached_property
    def _payoffs(self) -> dict[str, float]:
        kinds = ("payoff", "payoff_per_amount")
        given = self.scene["computed_for"]
        money = {f"{cell}_{kind}": value for kind in kinds for cell, value in given[kind].items()}
        return money | {"unpriced": 0.0 if money else np.nan}

    def scope(self, series: Info, sums: Info, reviewing: bool = False) -> Scope:
        """Formulas on some sums, reweighted as the series' relation to the main rows calls for."""
        formulas = _Undefined()
        for way in dict.fromkeys([self.main["higher_is"], series["higher_is"]]):
            for form in ("plain", "reviewing")[: 1 + reviewing]:
                formulas.update(self.scene[form]["formulas"].get(way, {}))
        rate = series["base_rate"] or self.base_rate
        scales = {"target_rate": rate} if rate else {"pos_scale": 1.0, "neg_scale": 1.0}
        if series["relation"] == "part":
            scales = {name: self.stops[name] for name in ("pos_scale", "neg_scale")}
        return Scope(formulas, {**self._payoffs, **self._switches, **scales, **sums})

    def curve(self, series: Info) -> Scope:
        """A series at every stop, or at cuts of its own if it is on another scale."""
        sums = series["curve"] or {"threshold": self.thresholds, **self.sums[series["key"]]}
        return self.scope(series, sums)

    @cached_property
    def stops(self) -> Scope:
        return self.curve(self.main)

    def between_scores(self, grid: Floats) -> Scope:
        """The main series on both sides of each score, and along a grid if all scores are known."""
        if (scores := self.scene["scores"]) is None:
            return self.stops
        known = scores[np.isfinite(scores)]
        cuts = np.unique(np.concatenate([grid, known, np.nextafter(known, np.inf)]))
        places, sums = scores.searchsorted(cuts), self.sums[self.main["key"]]
        picked = {name: each[places] if np.ndim(each) else each for name, each in sums.items()}
        return self.scope(self.main, picked | {"threshold": cuts})

    def _sums_at(self, key: str, threshold: float, review: float | None = None) -> dict[str, Any]:
        def at(cut: float, suffix: str) -> dict[str, Any]:
            found = np.flatnonzero(self.thresholds == cut)
            return {
                name + suffix: (each[found[0]] if len(found) else np.nan) if np.ndim(each) else each
                for name, each in self.sums.get(key, {}).items()
            }

        inner = {} if review is None else at(review, "_review")
        return {"threshold": threshold, **at(threshold, ""), **inner}

    def alone(self, threshold: float, series: Info | None = None) -> Scope:
        """At one threshold, as if it were the whole policy."""
        series = series or self.main
        return self.scope(series, self._sums_at(series["key"], threshold))

    @cached_property
    def _sums_now(self) -> dict[str, Any]:
        threshold, review, by_segment = self.cuts
        sums = self._sums_at(self.main["key"], threshold, review)
        if by_segment:
            pieces = [
                self._sums_at(key, *self.cuts.of_segment(name, self.direction))
                for name, key in self.main["pieces"]
            ]
            # Estimated pieces need not add up to the main series' totals.
            totals = ("pos_", "neg_") if self.scene["estimated"] else ()
            for name in [name for name in sums if "_below" in name or name.startswith(totals)]:
                sums[name] = sum(piece.get(name, np.nan) for piece in pieces or [{}])
        return sums

    @cached_property
    def now(self) -> Scope:
        """The main series under the whole policy."""
        return self.scope(self.main, self._sums_now, self.cuts.review_threshold is not None)

    @cached_property
    def _shifted(self) -> Scope:
        """The same, with each sum that is an estimate moved by its typical error."""
        doubt, sums = self.main["doubt"], dict(self._sums_now)
        names = [name for name, _ in self.main["pieces"]] if self.cuts.thresholds else [None]
        cuts = zip(*(self.cuts.of_segment(name, self.direction) for name in names), strict=True)
        places = dict(zip(("", "_below", "_below_review"), ((), *cuts), strict=True))
        for name, shift in doubt["shifts"].items():
            for turn, (end, at) in enumerate(places.items()):
                if name + end in sums and list(at) not in doubt["exact"][name.partition("_")[2]]:
                    sums[name + end] += shift * (-0.6) ** (turn - 1)  # so that they cannot cancel
        return self.scope(self.main, sums, self.cuts.review_threshold is not None)

    def said(self, metric: str, form: Callable[[float], str]) -> str:
        """A figure of the policy. An estimate is marked, and rounded to its error."""
        value = float(self.now[metric])
        error = abs(float(self._shifted[metric]) - value) if self.main["doubt"] else 0.0
        if error <= 1e-9 * abs(value) or not math.isfinite(value):
            return form(value)
        if not math.isfinite(error):
            return form(math.nan)
        unit = min(2 * error, abs(value) or 1)  # no coarser than its first digit
        return "≈" + form(round(value, -math.floor(math.log10(unit))))

    @cached_property
    def today(self) -> Scope | None:
        """Under the rule in production, if there is one."""
        part = self.scene["parts"].get("current")
        return part and self.scope(self.main, part["sums"]["main"]["sums"], part["reviewing"])

    def _is_selected(self, series: Info) -> bool:
        trait = series["selected_by"]
        in_column = trait != "segment" or series["partition"] == self.settings["segment_by"]
        return bool(trait) and in_column and self.settings[trait] == series["name"]

    @cached_property
    def overlays(self) -> list[Info]:
        """The other series that a plot carries."""
        return [
            series
            for series in self.scene["series"][1:]
            if series["overlay"] in ("always", "faint") or self._is_selected(series)
        ]
