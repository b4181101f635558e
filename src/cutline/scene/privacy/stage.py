"""`PooledStage`: a stage with no rows behind it, from which the usual code makes the scene."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from ...core.counts.steps import multiples, nearest_multiple
from ...core.decision import Decision
from ...core.ranking.bands import band_edges
from ...core.ranking.comparison import same_rows
from ...core.sample import Sample
from ...core.types import Floats
from ..decision import policy_forms
from ..model import Model
from ..rivals import SWAP_SUMS, matched_decision
from ..schema import Columns, Headline
from ..series import Doubt, Series
from ..stage import Stage
from .families import joined
from .pool import Pool
from .steps import Steps, choose_steps, round_cuts, unweighted
from .swaps import estimated_swaps
from .table import SIDES, significant

T = TypeVar("T")
_RESAMPLES_AFTER_A_DRAG = 200
_FEWEST_CUTS = 60
_FEWEST_STEPS = 5
_RANKING = ("auc", "auc_low", "auc_high", "gini", "gini_low", "gini_high", "ks")


def rounded(value: Any) -> Any:
    """Each float as a page shows it. In full, a figure of all the rows could spell them out."""
    if isinstance(value, float):
        size = abs(value)
        return (
            round(value, 3) if 0.01 <= size < 10 else round(significant(value, 2 + (size > 1)), 7)
        )
    if isinstance(value, list | tuple):
        return type(value)(map(rounded, value))
    if isinstance(value, dict):
        return {name: rounded(each) for name, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: rounded(getattr(value, f.name)) for f in fields(value)})
    return value


def _steps(live: Stage, model: Model, needed: list[float], wished: list[float]) -> Steps:
    counts, min_group, step = model.sample.counts, live.settings["min_group"], live.settings["step"]

    def fill() -> tuple[Floats, Floats]:
        ends = multiples(counts, step, 2) if step else counts.thresholds_for([-np.inf, np.inf])
        return ends[[0, -1]], round_cuts(model.sample, min_group, step)

    ends, cuts = model.once((round_cuts, min_group, step), fill)
    # With very many series a live scene has few stops, so that it fits in one message.
    offered, complete = live.offered
    if not complete and len(cuts) > (most := max(3 * len(offered) // 2, _FEWEST_CUTS)):
        cuts = cuts[np.linspace(0, len(cuts) - 1, most).astype(int)]
    return choose_steps(counts, [*needed, *ends], np.append(wished, cuts), min_group)


def _two_steps(live: Stage, model: Model, cut: float) -> Steps | None:
    """Below a class's cut and above it, if its matrix is then exact and it needs no estimate."""
    counts, min_group = model.sample.counts, live.settings["min_group"]
    if counts.weighted or counts.has_clusters or min(map(counts.cases, ("pos", "neg"))) < min_group:
        return None
    ends = counts.thresholds_for([-np.inf, np.inf])
    steps = choose_steps(counts, [cut, *ends], np.empty(0), min_group)
    return steps if steps.is_edge.all() else None


def _pooled_alone(live: Stage, model: Model, cut: float | None) -> Model:
    """Another class at its own threshold, or rows that only serve to fit something."""
    decision, settings = None if cut is None else Decision(cut), live.settings
    steps = None if cut is None else _two_steps(live, model, cut)
    steps = steps or _steps(live, model, decision.numbers if decision else [], [])
    main = Series("main", model.name, model.sample, "main")
    (own,) = Pool([main], steps, settings["min_group"], False, model, decision).series
    is_exact = not own.doubt or (cut,) in own.doubt.exact["weight"]
    doubt = 0.0 if is_exact or not own.doubt else own.doubt.shifts.get("pos_weight", 1.0)
    return replace(model, sample=own.sample, segments={}, holdouts={}, doubt=doubt)


def _small_ones_merged(live: Stage) -> list[Series]:
    """Each column's segments of a few rows as one, unless they have cutoffs."""
    listed = list(live.series)
    merged: dict[str, str] = {}
    for segments in () if live.cuts_by_segment else live.segment_columns.values():
        small = [s for s in segments if s.sample.counts.cases(*SIDES) < live.settings["min_group"]]
        if small:
            name = "Other" + " (small)" * any(s.name == "Other" for s in segments)
            rows = joined([series.sample for series in small])
            other = replace(small[0], name=name, label=name, sample=rows, segment=None)
            listed.insert(listed.index(segments[-1]) + 1, other)
            merged |= dict.fromkeys((s.key for s in small), other.key)
    kept = (series for series in listed if series.key not in merged)
    return [replace(s, within=merged[s.within]) if s.within in merged else s for s in kept]


@dataclass(frozen=True, eq=False, kw_only=True)
class PooledStage(Stage):
    """Whatever a feature reads here is pooled. `headline` and `figures` alone reach the rows."""

    live: Stage
    pool: Pool

    is_live: ClassVar[bool] = False

    @classmethod
    def of(cls, live: Stage, decision: Decision, for_file: bool) -> "PooledStage":
        settings, model = live.settings, live.model
        today = [cut for feature in live.features for cut in feature.cuts_today(live)]
        bands = live.edges.tolist() if "gains" in live.views and _bands_are_blind(live) else []
        given = bands if np.ndim(settings["bands"]) else []
        wanted = live.once(_wanted_stops, lambda: _wanted_stops(live))
        wished = wanted + bands if live.with_role("grade") else bands + wanted
        steps = _steps(live, model, [*decision.numbers, *today, *given], wished)
        rivals = live.with_role("rival") if _flag_rates_are_blind(live) else []
        main = live.scored(live.series[0])
        pool = Pool(
            *(_small_ones_merged(live), steps, settings["min_group"], live.needs_amounts, model),
            *(decision, today, np.intersect1d(bands, steps.positions).tolist()),
            {each.key: matched_decision(live.scored(each), main, decision) for each in rivals},
            for_file,
            live.design_of,
        )
        stage = cls(
            _models(live, pool), settings, live.views, live.features,
            for_file=for_file, proposal=decision if for_file else None, live=live, pool=pool,
        )  # fmt: skip
        stage.once("forms", lambda: live.once("forms", lambda: policy_forms(live)))
        for own, theirs in zip(stage.tasks(for_file), live.tasks(for_file), strict=True):
            own.error = theirs.error
            if theirs.done:
                own.finish()
        return stage

    @cached_property
    def series(self) -> list[Series]:
        main = self.pool.series[0]
        return [self._as_rival(s, main) if s.relation == "same" else s for s in self.pool.series]

    def _as_rival(self, rival: Series, main: Series) -> Series:
        """With its swap sets' doubt, and its exact cuts as the page will find them."""
        pool, doubt = self.pool, rival.doubt or Doubt({}, {})
        exact, theirs = doubt.exact, pool.matched.get(rival.key)
        if theirs and pool.decision and rival.pieces:
            found = matched_decision(self.scored(rival), self.scored(main), pool.decision)
            spelt = dict(zip(pool.cuts_of(rival, theirs), pool.cuts_of(rival, found), strict=True))
            exact = {name: [spelt.get(at, at) for at in own] for name, own in exact.items()}
        # By the main cutoff: many of those can match one of the rival's, with other swaps at each.
        at = pool.cuts_of(main, pool.decision)[:1] if rival.key in pool.exact_swaps else []
        usual = {side: doubt.shifts.get(f"{side}_weight", 1.0) for side in ("pos", "neg")}
        shifts = {name: usual[name[:3]] for name in SWAP_SUMS}
        exact = exact | {name[4:]: at for name in SWAP_SUMS}
        return replace(rival, doubt=Doubt(doubt.shifts | shifts, exact))

    @cached_property
    def _live_series(self) -> dict[str, Series]:
        return {s.key: s for each in self.pool.listed for s in (*each.pieces.values(), each)}

    @property
    def resamples(self) -> int:
        return super().resamples if self.for_file else _RESAMPLES_AFTER_A_DRAG

    # Where the handle goes

    @cached_property
    def stops(self) -> Floats:
        return self.pool.steps.positions

    @cached_property
    def offered(self) -> tuple[Floats, bool]:
        every, complete = self.live.offered
        splits = np.count_nonzero(self.pool.whole.truth[0].sum(axis=(0, 1))) + 1
        return self.stops, bool(complete and splits >= len(every) and self.pool.steps.is_edge.all())

    @property
    def is_too_small(self) -> bool:
        return self.live.sample.cases < _FEWEST_STEPS * self.pool.min_group and not self.offered[1]

    @cached_property
    def edges(self) -> Floats:
        if _bands_are_blind(self.live) and np.isin(self.live.edges, self.stops).all():
            return self.live.edges
        found = band_edges(self.sample, self.settings["bands"])
        return np.unique(self.sample.counts.thresholds_for(found))

    def nearest_stop(self, cut: float) -> float:
        """The one with the fewest rows between it and `cut`."""
        sums = self.live.sample.counts.sums_at(np.append(self.stops, cut), ["rows"])
        below = np.sum([sums[name] for name in sums if name.endswith("_below")], axis=0)
        return float(
            self.stops[np.lexsort([abs(self.stops - cut), abs(below[:-1] - below[-1])])[0]]
        )

    # What comes from the rows

    def shows_ranking(self, key: str) -> bool:
        """With one positive, AUC is its rank. With a few, AUC and KS nearly give theirs."""
        own = self._live_series.get(key) or self.live.models[key.partition(":")[2]]
        return min(map(own.sample.counts.cases, ("pos", "neg"))) >= self.pool.min_group

    def headline(self, compute: Callable[[Stage], T], *of_ranking: str) -> T:
        found: T = rounded(compute(self.live if all(map(self.shows_ranking, of_ranking)) else self))
        return found

    def figures(self, series: Series) -> Headline:
        if self.shows_ranking(series.key):
            found = self.live.figures(self._live_series[series.key])
        else:
            found = super().figures(series)
            found = replace(found, doubt=float(np.fmin(found.auc_high - found.auc_low, 0.4)) / 4)
        unknown = math.nan if series.doubt and series.doubt.is_unknown else 0.0
        base_rate = series.sample.known.base_rate + unknown
        if found.doubt and self.is_too_small:  # a curve through so few points would look random
            found, unknown = replace(found, doubt=math.nan), math.nan
        own: dict[str, Any] = {n: round(getattr(found, n), 3) + unknown for n in _RANKING}
        own |= {name: rounded(getattr(found, name)) for name in ("error_bound", "doubt")}
        return replace(found, base_rate=base_rate, **own)

    def apart(self, sample: Sample) -> Sample:
        model = self.live.model.once(("apart", sample), lambda: Model("", sample))
        return _pooled_alone(self.live, model, None).sample

    def swapped(self, main: Series, rival: Series, thresholds: Floats, matched: Floats) -> Columns:
        pool, both = (
            self.pool,
            (self._live_series[main.key].sample, self._live_series[rival.key].sample),
        )
        if not (pool.may_read_rows and same_rows(*both, (thresholds, matched))):
            return dict.fromkeys(SWAP_SUMS, math.nan)
        is_exact = np.zeros(len(thresholds), bool)
        if pool.decision and rival.key in pool.exact_swaps:
            is_exact = thresholds == pool.decision.threshold
        cuts = thresholds, matched
        found = estimated_swaps(both, main.sample, cuts, is_exact, pool.floor(), pool.rng)
        return dict(zip(SWAP_SUMS, found, strict=True))


def _wanted_stops(live: Stage) -> list[float]:
    """The features' own, such as the edges of bins, as they would be with no weights."""
    model, step = live.model, live.settings["step"]
    if live.is_weighted:
        blind = model.once(unweighted, lambda: Model(model.name, unweighted(model.sample)))
        live = live.changed({"payoff_per_amount": {}}, blind)
    return [cut for cut in live.wanted_stops if not step or nearest_multiple(cut, step) == cut]


def _flag_rates_are_blind(live: Stage) -> bool:
    """With weights or a base rate, the cutoff for a flag rate tells of the rows beside it."""
    weighted = any(model.sample.counts.has_own_weights for model in (live.model, *live.rivals))
    return not weighted and live.settings["base_rate"] is None


def _bands_are_blind(live: Stage) -> bool:
    return bool(np.ndim(live.settings["bands"])) or _flag_rates_are_blind(live)


def _models(live: Stage, pool: Pool) -> Mapping[str, Model]:
    segments: dict[str, dict[str, Sample]] = {}
    for series in (each for each in pool.series if each.role == "segment"):
        segments.setdefault(series.partition, {})[series.name] = series.sample
    own = {s.name: s.sample for s in pool.series if s.relation in ("main", "same")}
    holdouts = {s.name: s.sample for s in pool.series if s.relation == "other"}

    def pooled(model: Model) -> Model:
        bare = replace(model, segments={}, holdouts={}, holdout_segments={}, segment_values={})
        if model is live.model:
            return replace(bare, sample=own[model.name], segments=segments, holdouts=holdouts)
        if not model.is_class:
            return replace(bare, sample=own[model.name])
        cut = live.settings["thresholds"][model.name]
        key = (Pool, cut, live.settings["min_group"], live.settings["step"])
        return model.once(key, lambda: _pooled_alone(live, model, cut))

    return {name: pooled(model) for name, model in live.models.items()}
