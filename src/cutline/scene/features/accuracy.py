"""A diagnostic test's table, as a feature. It shows when `metrics` speaks of such a test."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from ...core.counts.counts import Quantity
from ...core.metrics.accuracy import (
    RATES_USED,
    REPORTED,
    Chosen,
    HeldRate,
    accuracy_definitions,
    is_nonzero,
)
from ...core.metrics.catalog import SYNONYMS, metric_called
from ...core.metrics.formulas import Symbol
from ...core.policy.goal import SIDES, WHERE
from ...core.search.accuracy_report import choose
from ...core.search.goals import UnreachableGoal
from ..codec import Verbatim
from ..decision import interval_formulas
from ..metric_list import speaks_of_a_test
from ..model import Model
from ..schema import Column, Definitions, Row, Source, TableView
from ..series import MAIN
from ..stage import Feature, Stage
from ..tables import unshown

_HOLDS: dict[tuple[str, str], HeldRate] = {
    ("at_least", "recall"): "recall",
    ("at_most", "fnr"): "recall",
    ("at_least", "specificity"): "specificity",
    ("at_most", "fpr"): "specificity",
}
_ENDS = {"value": "", "low": "_low", "high": "_high"}


def _chosen_by_goal(stage: Stage) -> Chosen | None:
    """If the goal's one limit is a sensitivity or a specificity, for the one threshold."""
    goal = stage.settings["goal"] or {}
    limits = [(side, n, bound) for side in SIDES for n, bound in goal.get(side, {}).items()]
    if len(limits) != 1 or goal.keys() & {"confidence", "review", *WHERE}:
        return None
    side, name, bound = limits[0]
    held = _HOLDS.get((side, SYNONYMS.get(name, name)))
    target = bound if side == "at_least" else 1 - bound
    if held and 0 < target <= 1 and stage.sample.ranks.defined:
        with suppress(UnreachableGoal):  # where some outcomes are unknown
            return choose(stage.sample, held, target, 0.95, stage.settings["step"])[1]
    return None


def _row(name: str) -> Row:
    values: Definitions = {column: f"reported_{name}{end}" for column, end in _ENDS.items()}
    label = metric_called(name).label
    return Row(name, Source((MAIN,)), label, values=values, texts={"of": SYNONYMS.get(name, name)})


class Accuracy(Feature):
    name = "accuracy"

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self:
        return cls()

    def quantities(self, stage: Stage) -> tuple[Quantity, ...]:
        is_shown = speaks_of_a_test(stage.settings["metrics"])
        return ("squares",) if is_shown and stage.needs_squares else ()

    def tables(self, stage: Stage) -> list[TableView]:
        if not speaks_of_a_test(stage.settings["metrics"]):
            return []
        own = accuracy_definitions(stage.once(Chosen, lambda: _chosen_by_goal(stage)))
        # The page changes the base rate by itself, and only the classes' scales tell of it.
        own["base_rate_is_given"] = is_nonzero(Symbol("pos_scale") - 1).tree
        plain, reviewing = (Verbatim(each | own) for each in interval_formulas(stage, *RATES_USED))
        ends = (Column(end, "", "number", end) for end in ("low", "high"))
        columns = [Column("value", "Estimate", "number", "value", interval=("low", "high"))]
        return [
            TableView(
                *("Test accuracy", "metric", "Measure", [*columns, *unshown(*ends)]),
                rows=list(map(_row, REPORTED)),
                formulas=(plain, reviewing),
                quantities=("squares",),
            )
        ]
