"""`Model`: one score column, with the samples that go with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.counts.cuts import few_cuts, spread_cuts
from ..core.direction import Direction
from ..core.policy.groups import group_key
from ..core.sample import Sample
from ..core.search.search import best
from ..core.types import Floats
from .axis import Axis, score_axis
from .memo import Remembering

SOLE_MODEL = "score"
PRESETS = ("ks", "f1", "accuracy")
_AXIS_STOPS = 400


@dataclass(frozen=True, eq=False)
class Model(Remembering):
    """The scores as observed, with whatever about them is worth computing only once."""

    name: str
    sample: Sample
    segments: Mapping[str, Mapping[str, Sample]] = field(default_factory=dict)
    """For each column of segments, each segment's rows."""
    holdouts: Mapping[str, Sample] = field(default_factory=dict)
    holdout_segments: Mapping[str, Mapping[str, Sample]] = field(default_factory=dict)
    """Each holdout's rows in the segments that may have cutoffs, if it has their column."""
    segment_values: Mapping[str, Any] = field(default_factory=dict)
    """Each column of segments, or its name in an engine. Cutoffs by segment follow the first."""
    segment_column: str | None = None
    taken_by_segments: frozenset[str] = frozenset()
    """Names that SQL must not give segments that came with none."""
    is_named_by_key: bool = False
    """Whether SQL calls the scores by their key in a dict, which need not be a column."""
    segment_labels: Mapping[str, Any] = field(default_factory=dict)
    label: Any = None
    fixed_axis: Axis | None = None
    is_class: bool = False
    """Whether it is one of many classes, each with outcomes and a threshold of its own."""
    doubt: float = 0.0
    """In a file, by how much another class's counts at its threshold may be off."""

    @property
    def key(self) -> str:
        return f"model:{self.name}"

    def with_direction(self, direction: Direction) -> "Model":
        if direction == self.sample.direction:
            return self

        def turned(samples: Mapping[str, Sample]) -> dict[str, Sample]:
            return {name: sample.with_direction(direction) for name, sample in samples.items()}

        return replace(
            self,
            sample=self.sample.with_direction(direction),
            segments={column: turned(parts) for column, parts in self.segments.items()},
            holdouts=turned(self.holdouts),
            holdout_segments={name: turned(parts) for name, parts in self.holdout_segments.items()},
        )

    @property
    def cut_segments(self) -> Mapping[str, Sample]:
        """The segments that may have cutoffs of their own."""
        return next(iter(self.segments.values()), {})

    @property
    def cut_by(self) -> Any:
        return next(iter(self.segment_values.values()), None)

    def named_alike(self, parts: Mapping[Any, Sample], column: str) -> dict[str, Sample]:
        """Other rows' segments under the names that they have here: "RENT " becomes "rent"."""
        names = {group_key(name): name for name in self.segments[column]}
        return {names.get(group_key(name), str(name)): part for name, part in parts.items()}

    def across_segments(self, sample: Sample, column: str) -> dict[str, Sample]:
        """Some of the model's rows, by one column of segments."""
        return self.once(
            ("across", sample, column),
            lambda: self.named_alike(sample.by(self.segment_values[column]), column),
        )

    @cached_property
    def axis(self) -> Axis:
        return self.fixed_axis or score_axis(self.sample.counts)

    @cached_property
    def every_cut(self) -> Floats | None:
        """All the splits, when there are few enough for each to be a stop."""
        return few_cuts(self.sample.counts)

    @cached_property
    def stops(self) -> Floats:
        counts, cuts = self.sample.counts, self.every_cut
        if cuts is None:
            defined = self.sample.ranks.defined
            presets = [best(self.sample, metric).threshold for metric in PRESETS if defined]
            cuts = np.concatenate([spread_cuts(counts), self.axis.round_cuts(_AXIS_STOPS), presets])
        return np.unique(counts.thresholds_for(cuts))


def model_named(column: str | None, models: Mapping[str, Model], otherwise: str) -> Model:
    """The model whose scores a policy names."""
    named = (m for m in models.values() if column and column in (m.name, m.sample.scoring.column))
    return next(named, models.get(otherwise) or next(iter(models.values())))
