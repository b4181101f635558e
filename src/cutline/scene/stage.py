"""`Stage`: the model in focus under a widget's settings, and the features that add to it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from ..core.calibration.probabilities import are_probabilities
from ..core.counts.counts import Quantity
from ..core.counts.design import Design
from ..core.counts.steps import multiples, nearest_multiple
from ..core.decision import Decision
from ..core.metrics.cells import Shape
from ..core.metrics.choices import own_formulas
from ..core.metrics.formulas import Tree
from ..core.policy.goal import names_limited
from ..core.progress import Job, as_part
from ..core.ranking import bootstrap
from ..core.ranking.bands import band_edges
from ..core.ranking.comparison import same_rows, swapped_weights
from ..core.ranking.matching import cuts_for_flag_rates
from ..core.ranking.summaries import headline
from ..core.sample import Sample
from ..core.search.search import best
from ..core.table import Table
from ..core.types import Floats
from .memo import Remembering
from .metric_list import chosen_names, speaks_of_a_test, synonyms_in, uses_amounts
from .model import Model
from .outcomes import shape_of_all, with_estimates
from .rivals import SWAP_SUMS, Scored
from .schema import Columns, Headline, Resampled, TableView
from .series import MAIN, Series
from .tasks import Task
from .wording.words import Words, against_the_rest, vocabulary

_OPENING_FLAG_RATE = 0.05
"""With no outcomes to choose by."""
_MOST_STOPS = 2_000
_MOST_BYTES = 2_800_000
"""Of sums. With very many series there are fewer stops, so that a scene fits in one message."""


class Setting(NamedTuple):
    """A widget's keyword and trait."""

    default: Any
    check: Callable[["Stage", Any], Any]
    """Gives the value to keep, or raises."""
    restages: bool = True
    """Whether a change calls for a new scene."""
    sync: bool = True
    shown: Callable[["Stage", Any], Any] | None = None
    """From the value that is kept to the one that the user reads, if they differ."""


class Feature:
    """Something that a widget has. Each method adds to what is shown, and by default nothing."""

    name: ClassVar[str]
    """Its key in `Scene.parts`."""
    part_type: ClassVar[type | None] = None
    reply_types: ClassVar[tuple[type, ...]] = ()
    """The dataclasses that `answer` returns, for the page to have their types."""
    keywords: ClassVar[tuple[str, ...]] = ()
    """The constructor's keywords that it takes, apart from its settings."""
    settings: ClassVar[Mapping[str, Setting]] = {}
    holds_for: ClassVar[tuple[str, ...]] = ()
    """Settings that the page changes, and then waits for a new scene."""
    follows: ClassVar[tuple[str, ...]] = ()
    """Settings of the widget's that call for a new scene only because of this feature."""

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self | None:
        """From those of its keywords that were given. None if it is not wanted."""
        return cls()

    def opening(self, stage: "Stage", given: Mapping[str, Any]) -> Mapping[str, Any]:
        """Settings to open with, unless the user gave others."""
        return {}

    def prepare(self, stage: "Stage", changed: Mapping[str, Any]) -> None:
        """Runs when Python, not the page, changes a setting. It may wait, and refuse."""

    def series(self, stage: "Stage") -> list[Series]:
        return []

    def wanted_stops(self, stage: "Stage") -> list[float]:
        """Thresholds that must be stops, and that a file keeps before others."""
        return []

    def cuts_today(self, stage: "Stage") -> list[float]:
        """Those of them that are in force. A file's handle stops there, however near another."""
        return []

    def formulas(self, stage: "Stage", shape: Shape) -> Mapping[str, Tree]:
        return {}

    def quantities(self, stage: "Stage") -> tuple[Quantity, ...]:
        """What the page needs summed for every series, beyond weights."""
        return ()

    def columns(self, stage: "Stage", series: Series, thresholds: Floats) -> Columns:
        """More sums for the main series, or for one of its pieces."""
        return {}

    def part(self, stage: "Stage") -> Any:
        """An instance of `part_type`, or None."""

    def tasks(self, stage: "Stage", for_file: bool) -> list[Task[Any]]:
        """Long work that the settings call for, or that a file needs, having no kernel to ask."""
        return []

    def tables(self, stage: "Stage") -> list[TableView]:
        return []

    def part_tables(self, stage: "Stage", cuts: Decision) -> Mapping[str, Table]:
        """For `w.tables()`: the tables that its part holds ready, with no formulas to fill in."""
        return {}

    def answer(self, stage: "Stage", cuts: Decision, request: Mapping[str, Any]) -> Any:
        """The reply to a request from the page whose `ask` is this feature's name."""


F = TypeVar("F", bound=Feature)
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Stage(Remembering):
    """Everything that stays as it is while a threshold moves. Each part is computed on demand."""

    models: Mapping[str, Model]
    settings: Mapping[str, Any]
    """Those that call for no new scene, such as the threshold, may have moved on since."""
    views: tuple[str, ...]
    features: tuple[Feature, ...] = ()
    inherited: Task[Resampled] | None = field(default=None, repr=False)
    """Resampling that was begun for the same sample."""
    for_file: bool = False
    proposal: Decision | None = None
    """The cuts that a file is written at. A live page's keep moving, so it has none."""

    def headline(self, compute: Callable[["Stage"], T], *of_ranking: str) -> T:
        """A figure that needs the single rows, such as a test. A file keeps it rounded.

        `of_ranking` are the keys of the series, or `Model.key`s, whose ranking it tells of.
        """
        return compute(self)

    def shows_ranking(self, key: str) -> bool:
        """Whether `headline` takes this series' ranking from the rows, and not from steps."""
        return True

    def figures(self, series: Series) -> Headline:
        def compute() -> Headline:
            found = {**headline(series.sample), "error_bound": series.sample.error_bound}
            found["base_rate"] = series.sample.known.base_rate
            if series.sample.counts.estimated:
                found["doubt"] = float(np.fmin(found["auc_high"] - found["auc_low"], 0.1)) / 4
            return Headline(**{f.name: found[f.name] for f in fields(Headline) if f.name in found})  # type: ignore[arg-type]

        return self.model.once((Headline, series.sample.ranks), compute)

    def apart(self, sample: Sample) -> Sample:
        """Rows that are no series, such as those that a repair is fitted on. A file pools them."""
        return sample

    def swapped(self, main: Series, rival: Series, thresholds: Floats, matched: Floats) -> Columns:
        """`SWAP_SUMS` at ascending thresholds and their matches. NaN unless the rows pair up."""
        if not same_rows(main.sample, rival.sample, (thresholds, matched)):
            return dict.fromkeys(SWAP_SUMS, np.nan)
        both = swapped_weights(main.sample, rival.sample, thresholds, matched)
        found = (only[f"{side}_swapped"] for only in both for side in ("pos", "neg"))
        return dict(zip(SWAP_SUMS, found, strict=True))

    is_live: ClassVar[bool] = True
    """False for the stage of a scene that is kept outside the kernel."""

    def feature(self, kind: type[F]) -> F | None:
        return next((feature for feature in self.features if isinstance(feature, kind)), None)

    def changed(self, changes: Mapping[str, Any], model: Model | None = None) -> "Stage":
        """With other settings, and perhaps a new version of one of the models."""
        models = {**self.models, model.name: model} if model else self.models
        settings = {**self.settings, **changes}
        resampled_for = ("focus", "base_rate", "payoff", "payoff_per_amount", "intervals")
        same = model is None and all(settings[n] == self.settings[n] for n in resampled_for)
        begun = vars(self).get("resampling", self.inherited) if same else None
        return replace(self, models=models, settings=settings, inherited=begun)

    @property
    def model(self) -> Model:
        return self.models[self.settings["focus"]]

    @property
    def rivals(self) -> list[Model]:
        others = [] if self.model.is_class else self.models.values()
        return [model for model in others if model is not self.model]

    @property
    def column(self) -> str:
        """What a rule calls the scores."""
        scoring = self.model.sample.scoring
        return self.settings["column"] or scoring.column or scoring.stand_in

    @cached_property
    def labels(self) -> Mapping[str, Any]:
        """The classes or segments that have thresholds, by name, as the user's data has them."""
        if self.model.is_class:
            return {name: model.label for name, model in self.models.items()}
        return self.model.segment_labels

    def by_label(self, thresholds: Mapping[str, float] | None) -> dict[Any, float] | None:
        return None if thresholds is None else {self.labels[n]: t for n, t in thresholds.items()}

    def priced(self, sample: Sample) -> Sample:
        return replace(sample, payoffs=self.sample.payoffs)

    @cached_property
    def sample(self) -> Sample:
        """The model's, with the base rate and payoffs applied."""
        sample = self.model.sample.with_base_rate(self.settings["base_rate"])
        return sample.with_payoffs(self.settings["payoff"], self.settings["payoff_per_amount"])

    @property
    def shows_probabilities(self) -> bool:
        sample = self.model.sample
        return (
            sample.direction.upward
            and sample.rows > 0
            and not sample.scoring.grades
            and are_probabilities(sample.counts)
        )

    @cached_property
    def words(self) -> Words:
        settings = self.settings
        names = against_the_rest(self.model.name) if self.model.is_class else None
        return vocabulary(
            names or settings["class_names"],
            settings["action_names"],
            settings["speak_of"],
            settings["row_name"],
            synonyms_in(settings["metrics"]),
        )

    @cached_property
    def own_metrics(self) -> dict[str, Tree]:
        return own_formulas(self.settings["metrics"], self.sample.names)

    @cached_property
    def needs_amounts(self) -> bool:
        listed = [self.own_metrics.get(n, n) for n in chosen_names(self.settings["metrics"]) or ()]
        listed += names_limited(self.settings["goal"])
        return bool(self.sample.payoffs.per_amount) or any(map(uses_amounts, listed))

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        """What is summed for every series."""
        wanted = {q for feature in self.features for q in feature.quantities(self)}
        amounts: tuple[Quantity, ...] = ("amount",) if self.needs_amounts else ()
        return "weight", *amounts, *sorted(wanted)

    @cached_property
    def series(self) -> list[Series]:
        """The main one first."""
        main = Series("main", self.model.name, self.model.sample, "main", look="main")
        every = [main, *(series for feature in self.features for series in feature.series(self))]
        every = [replace(each, doubt=with_estimates(each.doubt, each.sample)) for each in every]
        return list(map(self._in_pieces, every)) if self.cuts_by_segment else every

    @cached_property
    def shape(self) -> Shape:
        """One set of formulas serves every series, though only some may lack outcomes."""
        return shape_of_all([self.sample, *(series.sample for series in self.series)])

    @property
    def cuts_by_segment(self) -> bool:
        return self.settings["thresholds"] is not None and not self.model.is_class

    def _in_pieces(self, series: Series) -> Series:
        """Under cutoffs by segment, a series' matrix is the sum of its pieces'."""
        model, column = self.model, next(iter(self.model.segments))
        if series.segment is not None or not series.is_sent:
            return series
        if series.relation == "part":
            parts: Mapping[str, Sample] = model.across_segments(series.sample, column)
        elif series.relation == "other":
            parts = model.holdout_segments.get(series.name, {})
        else:
            parts = self.models[series.name].cut_segments
        # The main series' pieces are the segments themselves, and share their keys.
        role, partition = ("segment", column) if series.key == MAIN else ("piece", series.key)
        pieces = {name: Series(role, name, part, "part", partition) for name, part in parts.items()}
        return replace(series, pieces=pieces)

    @property
    def follows_cuts(self) -> bool:
        """Whether its intervals rest on design effects that were measured at the cutoffs."""
        has_intervals = self.settings["intervals"] or self.with_role("period")
        has_intervals = has_intervals or speaks_of_a_test(self.settings["metrics"])
        return bool(self.cuts_by_segment and self.sample.shape.clustered and has_intervals)

    def design_of(self, series: Series) -> Design:
        """A series' design effects under the whole policy."""
        if not (series.pieces and self.follows_cuts):
            return series.sample.design
        decision = Decision(*(self.settings[name] for name in Decision._fields))
        pieces = {name: piece.sample for name, piece in series.pieces.items()}
        return self.once((Design, series.key), lambda: decision.design(series.sample, pieces))

    def with_role(self, role: str) -> list[Series]:
        return [series for series in self.series if series.role == role]

    @cached_property
    def segment_columns(self) -> dict[str, list[Series]]:
        """The segments, by their column."""
        columns: dict[str, list[Series]] = {}
        for series in self.with_role("segment"):
            columns.setdefault(series.partition, []).append(series)
        return columns

    @property
    def is_weighted(self) -> bool:
        return self.model.sample.counts.weighted

    @property
    def needs_squares(self) -> bool:
        """Whether a rate's interval needs more than the counts."""
        return self.is_weighted or self.model.sample.shape.clustered

    def scored(self, series: Series) -> Scored:
        pieces = {name: piece.sample for name, piece in series.pieces.items()}
        return Scored(self.sample_for(series), pieces)

    def sample_for(self, series: Series) -> Sample:
        """A series' sample under the base rate and payoffs."""
        if series.relation in ("main", "part"):
            return replace(self.priced(series.sample), scales=self.sample.scales)
        rate = series.base_rate or self.sample.target_rate
        return self.priced(
            series.sample.with_base_rate(rate if series.sample.ranks.defined else None)
        )

    @cached_property
    def edges(self) -> Floats:
        return band_edges(self.sample, self.settings["bands"], self.settings["step"])

    @cached_property
    def optima(self) -> list[float]:
        """The most profitable threshold if there are payoffs, then the KS cutoff."""
        if self.sample.unknown and not self.sample.rows:
            cuts = cuts_for_flag_rates(self.sample, np.array([_OPENING_FLAG_RATE]))
            return [float(self.offered[0].take(self.offered[0].searchsorted(cuts[0]), mode="clip"))]
        if not self.sample.ranks.defined:
            return [float(self.model.stops[len(self.model.stops) // 2])]
        metrics = ("profit", "ks") if self.sample.payoffs.given else ("ks",)
        return [best(self.sample, name, step=self.settings["step"]).threshold for name in metrics]

    @cached_property
    def wanted_stops(self) -> list[float]:
        return [stop for feature in self.features for stop in feature.wanted_stops(self)]

    @cached_property
    def offered(self) -> tuple[Floats, bool]:
        """The thresholds that a drag moves among, and whether no allowed split is missing."""
        counts, step = self.sample.counts, self.settings["step"]
        stops, complete = self.model.stops, self.model.every_cut is not None and not counts.binned
        if step:
            stops = multiples(counts, step, most=_MOST_STOPS)
            complete = len(stops) < _MOST_STOPS
        bytes_a_sum = 8 if counts.weighted or self.needs_amounts else 4
        # A rival's sums take about three times the room, and each of its pieces has three sets.
        tables = sum(
            3 + 8 * len(each.pieces) if each.relation == "same" else 1 + len(each.pieces)
            for each in self.series[1:]
            if each.is_sent
        )
        most = max(_MOST_BYTES // (2 * bytes_a_sum * (1 + tables) * len(self.quantities)), 20)
        if len(stops) > most:
            stops, complete = stops[np.linspace(0, len(stops) - 1, most).astype(int)], False
        return stops, complete

    @cached_property
    def stops(self) -> Floats:
        step, wanted = self.settings["step"], np.array(self.wanted_stops, np.float64)
        wanted = wanted[nearest_multiple(wanted, step) == wanted] if step else wanted
        return np.unique(np.concatenate([self.offered[0], self.edges, self.optima, wanted]))

    @cached_property
    def resampling(self) -> Task[Resampled] | None:
        if not self.settings["intervals"]:
            return None
        # Not a method of the stage, which the task outlives.
        start = partial(_resample, self.sample, bootstrap.Plan.checked(self.resamples))
        return self.inherited or Task("Resampling", start, {"intervals": False})

    @property
    def resamples(self) -> int:
        return 1_000

    def tasks(self, for_file: bool = False) -> Iterator[Task[Any]]:
        for feature in self.features:
            yield from feature.tasks(self, for_file)
        if self.resampling:
            yield self.resampling


def _resample(sample: Sample, plan: bootstrap.Plan) -> Job[Resampled]:
    """The ROC band, and the range of the cutoff that the widget opens at."""
    metric = "profit" if sample.payoffs.given else "ks"
    band = yield from as_part(bootstrap.roc_band(sample, plan), 0, 0.5)
    cutoff = yield from as_part(bootstrap.threshold_interval(sample, metric, 1, plan), 0.5, 0.5)
    return Resampled(band["fpr"], band["low"], band["high"], cutoff, metric)
