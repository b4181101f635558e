"""From a caller's columns to samples, in memory or through an engine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from .counts.sorting import in_halves
from .direction import UPWARD, read_direction
from .inputs.arguments import read_class_rows, read_rows
from .inputs.classes import list_classes
from .inputs.containers.categories import factorize
from .inputs.containers.columns import resolve_many
from .inputs.containers.glance import width_of
from .inputs.containers.lookup import lists_names
from .inputs.frequencies import read_frequencies
from .inputs.indicators import are_independent
from .inputs.labels import label_key, swap_hint
from .inputs.rows import Rows
from .inputs.source import Frequencies, Source
from .inputs.stand_ins import taken_names
from .inputs.standing_in import is_uneven, standing_in
from .metrics.payoffs import Payoff
from .sample import Sample
from .types import Column, HigherIs


def read_samples(y_true: Column, models: Mapping[str, Column], **options: Any) -> list[Sample]:
    """One sample per model, all on the same rows. `models` is keyed by argument name."""
    sources = read_sources(y_true, models, **options)
    return [
        beside(Sample.of(source, UPWARD, source.read_as), column, options.get("data"))
        for source, column in zip(sources, models.values(), strict=True)
    ]


def beside(sample: Sample, scores: Column, table: Any) -> Sample:
    """The sample, knowing which names in the table that its scores came from are not theirs."""
    taken = sample.scoring.taken | taken_names(scores, table)
    return replace(sample, scoring=replace(sample.scoring, taken=taken)) if taken else sample


def read_sources(
    y_true: Column,
    models: Mapping[str, Column],
    *,
    data: Any = None,
    scores_first: bool = False,
    classes: Iterable[Any] | None = None,
    logits: bool = False,
    sort: bool = True,
    **options: Any,
) -> Sequence[Source]:
    options |= {"classes": list_classes(classes), "logits": _check_logits(logits)}
    options["if_swapped"] = swap_hint(next(iter(models)), scores_first)
    if (frame := _as_lazy(data)) is None:
        return read_rows(y_true, models, data=data, sort=sort, **options)
    if options.pop("groups", None) is not None:
        raise ValueError(
            "groups needs single rows, which a lazy frame keeps in its engine. Collect the "
            "columns that you need first, and pass that frame as data=."
        )
    from .lazy.frames import read_lazy  # only engines' users pay for this import

    if y_true is None:
        raise ValueError(
            "Scores with no outcomes yet must be in memory. Collect the frame, or its scores."
        )
    sources = read_lazy(y_true, models, frame, **options)
    if any(is_uneven(source.counts()) for source in sources):
        raise ValueError(
            "Outcomes are missing more at some scores than at others, and on a lazy frame the rows "
            "that have one cannot stand for the rest. Collect the frame, or count it by score for "
            'Evaluation.from_counts(unlabelled=). missing="drop" gives figures of the labelled '
            "rows alone."
        )
    return sources


def read_count_sample(
    scores: Column,
    positives: Column,
    negatives: Column,
    data: Any = None,
    unlabelled: Column = None,
) -> Sample:
    lines = read_frequencies(scores, positives, negatives, data, unlabelled)
    (lines,) = standing_in([lines])
    return Sample.of(Frequencies.of(lines), UPWARD, lines.read_as)


def read_class_samples(
    y_true: Column,
    y_score: Column,
    *,
    data: Any = None,
    classes: Iterable[Any] | None = None,
    logits: bool = False,
    argument: str = "y_score",
    higher_is: HigherIs = "positive",
    pos_label: Any = None,
    payoff: Payoff | None = None,
    payoff_per_amount: Payoff | None = None,
    **options: Any,
) -> dict[Any, Sample]:
    """Each class against the rest, in the order of the columns of `y_score`."""
    direction = read_direction(higher_is)
    if pos_label is not None:
        raise ValueError(
            "pos_label picks one class, but here each is positive in turn. Leave it out."
        )
    if _as_lazy(data) is not None:
        raise ValueError(
            "data is a lazy frame, which is read for one class at a time. Pick one with "
            "pos_label=, or collect the frame."
        )
    options |= {"classes": list_classes(classes), "logits": _check_logits(logits)}
    by_class = read_class_rows(
        y_true, y_score, if_swapped=swap_hint(argument), argument=argument, data=data, **options
    )

    def sort(rows: Rows) -> Sample:
        sample = beside(Sample.of(rows, direction, rows.read_as), None, data)
        return sample.with_payoffs(payoff, payoff_per_amount)

    every = list(by_class.values())
    return dict(zip(by_class, in_halves(sort, every, len(every) * every[0].given), strict=True))


def are_class_columns(y_true: Column, y_score: Column, data: Any, classes: Any = None) -> bool:
    """Whether a list of names is one model's column for each class, as opposed to rival models."""
    if _as_lazy(data) is not None:
        return classes is not None and isinstance(y_score, list | tuple)
    if y_true is None or not lists_names(y_score, data):
        return False
    labels = resolve_many("y_true", y_true, data)
    if classes is not None or are_independent(labels) or width_of("y_true", labels) > 2:
        return True
    if width_of("y_true", labels) > 1:
        return False
    keys = {label_key(value) for value in factorize("y_true", labels)[1]} - {None}
    named = keys & set(map(label_key, y_score))
    return named == keys or (len(keys) > 2 and (bool(named) or len(keys) == len(y_score)))


def has_many_classes(
    y_true: Column, y_score: Column, data: Any = None, pos_label: Any = None, classes: Any = None
) -> bool:
    """Whether this is work for `read_class_samples`."""
    is_one = y_true is None or pos_label is not None or isinstance(y_score, Mapping)
    if is_one or _as_lazy(data) is not None:
        return False
    if lists_names(y_score, data) and not are_class_columns(y_true, y_score, data, classes):
        return False
    width = width_of("y_score", resolve_many("y_score", y_score, data))
    return width > 2 or (width == 2 and are_independent(resolve_many("y_true", y_true, data)))


def _as_lazy(data: Any) -> "nw.LazyFrame[Any] | None":
    if data is None or nw.dependencies.is_into_dataframe(data):
        return None
    frame = nw.from_native(data, pass_through=True)
    return frame if isinstance(frame, nw.LazyFrame) else None


def _check_logits(logits: Any) -> bool:
    if not isinstance(logits, bool | np.bool_):
        raise TypeError("logits must be True or False. Pass the logits themselves as the scores.")
    return bool(logits)
