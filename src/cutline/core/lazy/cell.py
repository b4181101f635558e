"""The rows in one cell of the matrix, as a query on the caller's lazy frame."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw

from ..decision import ZONES
from ..direction import Direction
from .columns import find
from .engine import ONE_AT_A_TIME, Frame, collect
from .selection import Selection

LAST_ROW = 10_000
"""An engine finds a page by bringing back all the rows up to it."""

_RANK = "cutline_rank"
_TIE_BREAKERS = 8


class Ranked(NamedTuple):
    query: Frame

    def in_order(self, descending: bool) -> Any:
        """In the caller's own type, and still lazy."""
        with ONE_AT_A_TIME:
            return self.query.sort(_RANK, descending=descending).drop(_RANK).to_native()

    def page(self, descending: bool, start: int, count: int) -> Any:
        """Some rows, as an eager frame. Other columns order the ties, so that pages agree."""
        if start + count > LAST_ROW:
            raise ValueError(
                f"start: a lazy frame's pages end at row {LAST_ROW:,}. Use rows_in for the others."
            )
        with ONE_AT_A_TIME:
            sortable = [
                find(self.query, "data", name)[0]
                for name, kind in self.query.collect_schema().items()
                if name != _RANK
                and (kind.is_numeric() or kind in (nw.String, nw.Date, nw.Datetime))
            ]
            keys = {f"{_RANK}_{at}": key for at, key in enumerate(sortable[:_TIE_BREAKERS])}
            ordered = self.query.with_columns(**keys).sort(_RANK, *keys, descending=descending)
            return collect(ordered.head(start + count)).drop(_RANK, *keys)[start:].to_native()


def zone_code(
    direction: Direction, score: nw.Expr, threshold: nw.Expr | float, review: float | None
) -> nw.Expr:
    """`zone_codes` as an expression for the engine."""
    code = nw.lit(ZONES.index("passed"))
    for zone, cut in ((ZONES.index("reviewed"), review), (ZONES.index("flagged"), threshold)):
        if cut is not None:
            code = nw.when(direction.flags(score, cut)).then(zone).otherwise(code)
    return code


def with_rank(
    selection: Selection,
    outcome: int,
    in_zone: Callable[[nw.Expr, nw.Expr], nw.Expr],
    threshold: float,
    own: Sequence[tuple[Selection, float]],
) -> Ranked:
    """`in_zone` tests a score and a threshold. `own` are the segments that have another."""
    rank = score = selection.columns["score"]
    cut = nw.lit(threshold, nw.Float64())
    if own:
        cuts = (nw.when(part.conditions[-1]).then(nw.lit(at, nw.Float64())) for part, at in own)
        cut = nw.coalesce(*cuts, cut)
        rank = score - cut
    with ONE_AT_A_TIME:
        rows = selection.where(selection.columns["outcome"] == outcome, in_zone(score, cut))
        return Ranked(rows.filtered().with_columns(rank.alias(_RANK)))
