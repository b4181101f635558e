"""The overview of many classes, as a feature.

A scene counts every class but the one in focus at its own threshold. The averages are formulas on
that one's matrix, with the others' totals as constants, so they follow a drag with no kernel.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ...core.calibration.calibration import Calibration
from ...core.decision import Decision
from ...core.estimators.estimators import opening_threshold
from ...core.metrics.cells import CELLS
from ...core.metrics.formulas import Scope
from ...core.ranking import averages
from ...core.sample import Sample, face_of
from ...core.search.goals import UnreachableGoal
from ...core.search.search import best
from ...core.table import Table
from ...core.types import Floats
from ..goals import CONFIDENCE, arguments_in
from ..model import Model
from ..schema import Definitions
from ..stage import Feature, Stage
from .calibration.feature import Calibrating


@dataclass(frozen=True)
class ClassesPart:
    names: list[str]
    thresholds: Floats
    """Those that the rates are for. The class in focus has neither: the page counts it."""
    figures: dict[str, Floats]
    averages: dict[str, Definitions]
    """Macro and micro, as formulas on the matrix of the class in focus."""
    doubts: Floats
    """In a file, how far off each class's rates may be. 0 where they are exact."""
    is_rough: list[bool]
    """In a file, whether a class is so small that its AUC and the like are estimates."""


@dataclass(frozen=True)
class ClassesAnswer:
    thresholds: dict[str, float]
    missed: list[str]
    """The classes that cannot meet the limit."""
    error: str | None = None


def opening_thresholds(stage: Stage) -> dict[str, float]:
    """Each class's optimum. One with no positives flags no row, and one with no negatives all."""

    def opening(name: str, sample: Sample) -> float:
        if (built_in := opening_threshold(sample)) is not None:
            return built_in
        if sample.ranks.defined:
            return stage.changed({"focus": name}).optima[0]
        upper = sample.direction.upward != bool(len(sample.counts.pos.scores))
        return float(sample.counts.thresholds_for(np.inf if upper else -np.inf)[0])

    return {name: opening(name, model.sample) for name, model in stage.models.items()}


def _refuse(argument: str, way_out: str = "Pick one with pos_label=.") -> None:
    raise ValueError(f"{argument} needs one class against the rest, not many classes. {way_out}")


@dataclass(frozen=True, eq=False)
class ClassOverview(Feature):
    samples: list[Sample]

    name = "classes"
    part_type = ClassesPart
    reply_types = (ClassesAnswer,)

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self | None:
        samples = [model.sample for model in models.values() if model.is_class]
        return cls(samples) if samples else None

    def opening(self, stage: Stage, given: Mapping[str, Any]) -> Mapping[str, Any]:
        if "gains" in stage.views:
            _refuse("This widget", "Pick one with pos_label=, or use ROCExplorer.")
        if (calibrating := stage.feature(Calibrating)) and calibrating.fit_on:
            _refuse("fit_on")
        self.prepare(stage, given)
        return {}

    def prepare(self, stage: Stage, changed: Mapping[str, Any]) -> None:
        if changed.get("base_rate") is not None:
            _refuse("base_rate")
        if tuple(changed.get("class_names", ())) not in ((), ("positive", "negative")):
            _refuse("class_names", "Name them with classes=.")
        if stage.model.sample.direction != self.samples[0].direction:
            _refuse("A change of higher_is", "Pass higher_is= to a new widget.")

    def _still(self, stage: Stage) -> tuple[dict[str, Floats], dict[str, float]]:
        """The figures that no threshold moves: by class, and pooled."""
        models, with_ece = stage.models, "reliability" in stage.views

        def figures(sample: Sample) -> dict[str, float]:
            # The bins are fixed, so that it is counted once.
            ece = {"ece": face_of(Calibration, sample).ece} if with_ece else {}
            return {**averages.ranking_figures(sample), **ece}

        def of_class(live: Stage, name: str) -> dict[str, float]:
            model = live.models[name]
            return model.once(ClassOverview, lambda: figures(model.sample))

        def of_all(live: Stage) -> dict[str, float]:
            samples = tuple(model.sample for model in live.models.values())
            first = next(iter(live.models.values()))
            return first.once(samples, lambda: figures(averages.pooled_classes(samples)))

        each = [stage.headline(partial(of_class, name=n), m.key) for n, m in models.items()]
        support = np.array([model.sample.counts.pos.total() for model in models.values()])
        largest = list(models.values())[support.argmax()]
        by_class = {name: np.array([own[name] for own in each]) for name in each[0]}
        return {"support": support} | by_class, stage.headline(of_all, largest.key)

    def _counted(self, stage: Stage) -> Scope:
        """Every class's matrix at the stage's thresholds."""

        def count() -> Scope:
            cuts = stage.settings["thresholds"]
            each = [m.sample.counts.sums_at(cuts[n], ["weight"]) for n, m in stage.models.items()]
            return stage.model.sample.scope({n: np.array([s[n] for s in each]) for n in each[0]})

        return stage.once(ClassOverview, count)

    def part(self, stage: Stage) -> ClassesPart:
        names, counted = list(stage.models), self._counted(stage)
        in_focus = np.arange(len(names)) == names.index(stage.model.name)
        ranking, pooled = self._still(stage)
        rates = {name: np.where(in_focus, np.nan, counted[name]) for name in averages.RATES}
        support: Definitions = {"support": float(np.nansum(ranking["support"]))}
        macro = {name: averages.macro(ranking[name]) for name in pooled}
        cells = {cell: counted[cell][~in_focus] for cell in CELLS}
        fewest = np.minimum(counted["tp"] + counted["fp"], counted["tp"] + counted["fn"])
        return ClassesPart(
            names,
            np.where(in_focus, np.nan, [stage.settings["thresholds"][name] for name in names]),
            ranking | rates,
            {
                "Macro average": {**support, **macro, **averages.macro_formulas(rates)},
                "Micro average": {**support, **pooled, **averages.micro_formulas(cells)},
            },
            np.array([model.doubt for model in stage.models.values()]) / fewest.clip(1),
            [not stage.shows_ranking(model.key) for model in stage.models.values()],
        )

    def part_tables(self, stage: Stage, cuts: Decision) -> Mapping[str, Table]:
        counted, now = self._counted(stage), stage.sample.scope_at(cuts.threshold)
        each = {
            "class": list(stage.labels.values()),
            **self._still(stage)[0],
            "threshold": [stage.settings["thresholds"][name] for name in stage.models],
            **{name: counted[name] for name in averages.RATES},
        }
        overall = (
            {"average": kind.split()[0].lower(), **{n: float(now[t]) for n, t in trees.items()}}
            for kind, trees in self.part(stage).averages.items()
        )
        return {"Classes": Table(each), "Class averages": Table.from_records(overall)}

    def answer(self, stage: Stage, cuts: Decision, request: Mapping[str, Any]) -> ClassesAnswer:
        """Each class's best, as the page would find it for that class alone."""
        goal = arguments_in(stage, request)
        goal["sign"] = request.get("sign")
        goal["confidence"] = CONFIDENCE if request.get("confident") else None
        goal["step"] = stage.settings["step"]
        found, missed = {}, []
        for name, sample in zip(stage.models, self.samples, strict=True):
            if not sample.ranks.defined:
                continue
            try:
                found[name] = best(stage.priced(sample), **goal).threshold
            except UnreachableGoal as unreachable:
                missed.append(name)
                if not goal["confidence"]:
                    found[name] = unreachable.nearest.threshold
        return ClassesAnswer(found, missed)
