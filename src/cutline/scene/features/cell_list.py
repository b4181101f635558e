"""The rows behind a cell, as a feature. They travel only by message."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from ...core.decision import Decision
from ...core.policy import cell_rows
from ...core.policy.frame_rows import sendable
from ..model import Model
from ..stage import Feature, Stage

_ROWS_A_PAGE = 10


@dataclass(frozen=True)
class RowsPart:
    """Only a live page has one."""

    a_page: int


@dataclass(frozen=True)
class RowsAnswer:
    """Nothing here declares itself safe, since none of it may be kept."""

    columns: list[str]
    rows: list[list[str]]
    total: int
    left_out: int = 0
    error: str | None = None


@dataclass(frozen=True, eq=False)
class CellList(Feature):
    data: Any

    name = "rows"
    part_type = RowsPart
    reply_types = (RowsAnswer,)

    @classmethod
    def read(cls, models: Mapping[str, Model], data: Any, **given: Any) -> Self:
        return cls(data)

    def part(self, stage: Stage) -> RowsPart | None:
        source = stage.sample.source
        has_rows = (source.rows is not None or source.in_engine) and not stage.settings[
            "simulation"
        ]
        return RowsPart(_ROWS_A_PAGE) if has_rows else None

    def answer(self, stage: Stage, cuts: Decision, request: Mapping[str, Any]) -> RowsAnswer:
        try:
            return self._page(stage, cuts, request)
        except (TypeError, ValueError) as refusal:
            cause = str(refusal)
        except Exception as error:  # the rows are the user's own objects, and the page is waiting
            cause = f"These rows could not be read: {error!r}"
        return RowsAnswer([], [], 0, error=sendable(cause))

    def _page(self, stage: Stage, cuts: Decision, request: Mapping[str, Any]) -> RowsAnswer:
        page = cell_rows.page_of_rows(
            stage.sample,
            request["cell"],
            order=request["order"],
            start=request["start"],
            count=_ROWS_A_PAGE,
            classes={name: m.sample for name, m in stage.models.items() if m.is_class},
            **_under(stage, cuts),
        )
        return RowsAnswer(*page)


def _under(stage: Stage, cuts: Decision, data: Any = None) -> dict[str, Any]:
    """The whole policy, and the widget's data unless the rows know their own."""
    rows, feature = stage.sample.source.rows, stage.feature(CellList)
    if data is None and feature and rows is not None and rows.data is None:
        data = feature.data
    return {
        "threshold": cuts.threshold,
        "review_threshold": cuts.review_threshold,
        "thresholds": stage.by_label(cuts.thresholds),
        "segments": stage.model.cut_by,
        "data": data,
    }


def rows_in(stage: Stage, cuts: Decision, cell: str, order: cell_rows.Order, data: Any) -> Any:
    return cell_rows.rows_in(stage.sample, cell, order=order, **_under(stage, cuts, data))
