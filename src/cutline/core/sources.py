"""Where an evaluation's counts come from: rows in memory, or an engine."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import narwhals.stable.v2 as nw

from .counts import Counts
from .labels import Classes, swap_hint
from .rows import read_rows
from .types import Column


class Source(Protocol):
    @property
    def classes(self) -> Classes: ...

    @property
    def dropped(self) -> int:
        """How many rows were left out for a missing value."""

    def counts(self) -> Counts: ...

    def split(
        self, segments: Column, data: Any = None, argument: str = "segments"
    ) -> Mapping[Any, "Source"]: ...


def read_sources(
    y_true: Column,
    models: Mapping[str, Column],
    *,
    data: Any = None,
    scores_first: bool = False,
    **options: Any,
) -> Sequence[Source]:
    """One source per model, all on the same rows. `models` is keyed by argument name."""
    options["if_swapped"] = swap_hint(next(iter(models)), scores_first)
    if _is_foreign(data):
        frame = nw.from_native(data, pass_through=True)
        if isinstance(frame, nw.LazyFrame):
            from .lazy.source import read_lazy

            return read_lazy(y_true, models, frame, **options)
    return read_rows(y_true, models, data=data, **options)


def _is_foreign(data: Any) -> bool:
    return data is not None and not nw.dependencies.is_into_dataframe(data)
