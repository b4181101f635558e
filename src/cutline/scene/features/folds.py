"""Cross-validation's folds, as a feature."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ...core.estimators.estimators import fold_samples
from ...core.inputs.containers.columns import resolve
from ..model import Model
from ..schema import Column, Row, TableView
from ..series import Series
from ..stage import Feature, Stage
from ..tables import figure_columns, metric_column, rate_columns, unshown
from .comparisons import series_row

_PARTITION = "folds of the rows"


def _is_cross_validated(model: Model) -> bool:
    return bool((origin := model.sample.scoring.origin) and origin.folds)


@dataclass(frozen=True, eq=False)
class Folds(Feature):
    column: Any
    """Each row's fold, or its name in an engine. None for the folds of `cv=`."""

    name = "folds"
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

    def tables(self, stage: Stage) -> list[TableView]:
        def row(fold: Series) -> Row:
            def precision(live: Stage) -> float:
                own = next(series for series in live.series if series.key == fold.key)
                return live.sample_for(own).average_precision

            return series_row(
                fold, values={"average_precision": stage.headline(precision, fold.key)}
            )

        columns = [
            *figure_columns(stage, "rows", "auc"),
            *rate_columns(stage, profit="profit_per_row"),
            *unshown(Column("average_precision", "", "ratio", "average_precision")),
        ]
        if all(column.key != "f1" for column in columns):
            columns += unshown(metric_column(stage, "f1"))
        rows = list(map(row, stage.with_role("fold")))
        return [TableView("Folds", "fold", "Fold", columns, rows)] if rows else []
