"""Cross-validation's folds, as a feature."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..core.estimators.estimators import fold_samples
from ..core.inputs.containers.columns import resolve
from ..core.ranking.averages import RATES, ranking_figures
from ..core.table import Table
from .cuts import Cuts
from .metric_list import chosen_names
from .model import Model
from .safety import Public
from .schema import Guard
from .series import Series
from .stage import Feature, Stage

_PARTITION = "folds of the rows"


@dataclass(frozen=True)
class FoldsPart:
    count: Public[int]
    """With any of them left out of a file, no spread is shown."""


def _is_cross_validated(model: Model) -> bool:
    return bool((origin := model.sample.scoring.origin) and origin.folds)


@dataclass(frozen=True, eq=False)
class Folds(Feature):
    column: Any
    """Each row's fold, or its name in an engine. None for the folds of `cv=`."""

    name = "folds"
    part_type = FoldsPart
    keywords = ("folds",)

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self | None:
        column, has_own = given.get("folds"), any(map(_is_cross_validated, models.values()))
        if column is None:
            return cls(None) if has_own else None
        if has_own:
            raise TypeError("folds labels scores that you made, and cv= has its own. Give one.")
        if isinstance(column, int):
            raise TypeError(
                "folds is the fold of each row, as a column. To make the folds, use "
                f"from_estimator(model, X, y, cv={column})."
            )
        first = next(iter(models.values()))
        if not first.sample.source.in_engine:
            if data is None and isinstance(column, str) and (rows := first.sample.source.rows):
                data = rows.unchanged_data("folds")
            column = copy.copy(resolve("folds", column, data))  # which the caller may change later
        feature = cls(column)
        if len(feature._of(first)) < 2:
            raise ValueError("folds has the same value in every row. Give each row's fold.")
        return feature

    def _of(self, model: Model) -> list[Series]:
        return model.once(Folds, lambda: self._split(model))

    def _split(self, model: Model) -> list[Series]:
        sample, origin = model.sample, model.sample.scoring.origin
        partitions: dict[Any, str] = {}
        if self.column is None:
            parts = fold_samples(sample)
            # A fold that tests rows again is no part of the same whole as the others.
            for number, (_, rescored) in enumerate((origin and origin.folds) or (), 1):
                if rescored is not None:
                    partitions[number] = f"{_PARTITION}, {number}"
        else:
            parts = sample.by(self.column, argument="folds")
        if len(set(map(str, parts))) < len(parts):
            raise ValueError("folds mixes numbers and text that read the same. Use one type.")
        return [
            Series(
                "fold",
                str(name),
                part,
                "part",
                partitions.get(name, _PARTITION),
                label="Each fold",
                overlay="faint",
                look="main",
            )
            for name, part in parts.items()
        ]

    def series(self, stage: Stage) -> list[Series]:
        return self._of(stage.model)

    def part(self, stage: Stage, guard: Guard | None) -> FoldsPart:
        return FoldsPart(len(self._of(stage.model)))

    def tables(self, stage: Stage, cuts: Cuts) -> Mapping[str, Table]:
        usual = ["flag_rate", *RATES, "fpr", *(["profit_per_row"] * stage.sample.payoffs.given)]
        names = chosen_names(stage.settings["metrics"]) or usual

        def record(series: Series) -> dict[str, Any]:
            sample = stage.sample_for(series)
            scope = sample.scope(cuts.sums(series), reviewing=cuts.review_threshold is not None)
            rates = {name: float(scope[stage.own_metrics.get(name, name)]) for name in names}
            return {"fold": series.name, "rows": sample.rows, **ranking_figures(sample), **rates}

        folds = [series for series in stage.series if series.role == "fold"]
        return {"Folds": Table.from_records(map(record, folds))} if folds else {}
