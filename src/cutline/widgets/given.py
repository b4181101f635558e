"""From a widget's arguments to its models, with their segments and holdouts."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..core import reading
from ..core.checks import MAX_MODELS, MAX_SEGMENTS, check_choice, check_count
from ..core.direction import Direction, read_direction
from ..core.evaluation import Evaluation, holdout_of
from ..core.inputs.containers.columns import resolve
from ..core.inputs.containers.lookup import names_in
from ..core.inputs.scoring import apart_from
from ..core.inputs.stand_ins import taken_names
from ..core.sample import Sample, sample_of
from ..core.types import Column
from ..scene.model import SOLE_MODEL, Model

MAX_HOLDOUTS = 8
SOLE_HOLDOUT = "Holdout"


class Classes(dict[Any, Evaluation]):
    """Evaluations that are the classes of one model, not rival models."""


def _texts(argument: str, given: Mapping[Any, Any], what: str) -> dict[str, Any]:
    named = {str(name): value for name, value in given.items()}
    if len(named) < len(given):
        raise ValueError(f"{argument} has two {what} whose names read the same. Rename one.")
    return named


def _by_name(argument: str, given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        return {SOLE_MODEL: given}
    if not isinstance(given, Classes):
        check_count(f"The number of models in {argument}", len(given), MAX_MODELS)
    return _texts(argument, given, "models")


def _lists_columns(given: Any, data: Any) -> bool:
    is_short = data is not None and isinstance(given, list | tuple) and 0 < len(given) <= MAX_MODELS
    return is_short and all(isinstance(name, str) for name in given)


def _samples(y_true: Any, y_score: Any, data: Any, options: dict[str, Any]) -> dict[str, Sample]:
    if y_score is None:
        given = _by_name("the first argument", y_true)
        if not all(isinstance(ev, Evaluation) for ev in given.values()):
            raise TypeError("y_score is missing. Pass labels and scores, or one Evaluation.")
        if options:
            raise TypeError(
                f"{', '.join(options)} cannot change an Evaluation. Pass it when you make that."
            )
        return {name: sample_of(ev) for name, ev in given.items()}
    columns = _by_name("y_score", y_score)
    several = isinstance(y_score, Mapping)
    by_argument = {f"y_score[{n!r}]" if several else "y_score": c for n, c in columns.items()}
    samples = reading.read_samples(y_true, by_argument, data=data, **options)
    return dict(zip(columns, samples, strict=True))


def _columns_at_hand(y_score: Any, data: Any) -> set[str]:
    """Names of real columns, which need not hold the scores: a Series keeps its name if negated."""
    given = y_score.values() if isinstance(y_score, Mapping) else ()
    names = [getattr(column, "name", None) for column in given]
    with suppress(TypeError):  # no data, or none with columns by name
        names += names_in(data)
    return set(map(str, names))


def _per_model(argument: str, given: Mapping[Any, Any], names: list[str]) -> dict[str, Any]:
    for name in given:
        check_choice(f"A key of {argument}", str(name), names)
    return {str(name): value for name, value in given.items()}


def _is_by_model(holdout: Any, names: list[str]) -> bool:
    """A dict with any model's name as a key, so that a misspelt one is refused."""
    return (
        isinstance(holdout, Mapping)
        and all(isinstance(v, Evaluation) for v in holdout.values())
        and (not holdout or any(str(key) in names for key in holdout))
    )


def _named_holdouts(holdout: Any, names: list[str], y_true: Any) -> dict[str, Any]:
    is_frame = isinstance(holdout, Mapping) and isinstance(y_true, str) and y_true in holdout
    if not isinstance(holdout, Mapping) or is_frame or _is_by_model(holdout, names):
        return {} if holdout is None else {SOLE_HOLDOUT: holdout}
    check_count("The number of samples in holdout", len(holdout), MAX_HOLDOUTS)
    return _texts("holdout", holdout, "samples")


def _holdout_by_model(
    holdout: Any, main: dict[str, Sample], y_true: Any, y_score: Any, options: dict[str, Any]
) -> dict[str, Sample]:
    """A lone Evaluation is the first model's; a frame has the same columns as `data`."""
    names = list(main)
    if isinstance(holdout, Evaluation):
        holdout = {names[0]: holdout}
    if isinstance(holdout, Mapping) and all(isinstance(v, Evaluation) for v in holdout.values()):
        given = _per_model("holdout", holdout, names)
        return {name: holdout_of(main[name], ev) for name, ev in given.items()}
    per_row = [options[name] for name in ("sample_weight", "amount", "groups") if name in options]
    if not all(
        isinstance(c, str) for c in (y_true, *_by_name("y_score", y_score).values(), *per_row)
    ):
        raise TypeError(
            "holdout must be an Evaluation: cl.Evaluation(y_later, scores_later). It can be a "
            "frame only when the labels, scores, weights, amounts and groups are given as column "
            "names."
        )
    try:
        later = _samples(y_true, y_score, holdout, options)
    except ValueError as refusal:
        raise ValueError(f"In holdout: {refusal}") from None
    return {
        n: main[n].alike(s.with_direction(main[n].direction), "holdout") for n, s in later.items()
    }


def _segment_columns(segments: Any, data: Any, rows: int) -> dict[str, Column]:
    if isinstance(segments, Mapping):
        return _texts("segments", segments, "columns")
    if _lists_columns(segments, data) and len(segments) != rows:
        return {name: name for name in segments}
    return (
        {} if segments is None else {segments if isinstance(segments, str) else "segment": segments}
    )


def _with_segments(model: Model, segments: Any, data: Any) -> Model:
    sample = model.sample
    columns = _segment_columns(segments, data, sample.rows + sample.source.dropped)
    if not columns:
        return model
    split: dict[str, dict[str, Sample]] = {}
    labels: dict[str, Any] = {}
    for label, column in columns.items():
        parts = sample.by(column, data)
        labels = labels or {str(name): name for name in parts}
        split[label] = {str(name): part for name, part in parts.items()}
        if len(split[label]) < len(parts):
            raise ValueError("segments mixes numbers and text that read the same. Use one type.")
    check_count("The number of segments", sum(map(len, split.values())), MAX_SEGMENTS)
    first = next(iter(columns.values()))
    values = {
        # A copy, since the caller may change a column later.
        label: column
        if sample.source.in_engine or (data is None and isinstance(column, str))
        else copy.copy(resolve("segments", column, data))
        for label, column in columns.items()
    }
    name = first if isinstance(first, str) else None
    # With no data, the table that the scores came from is the only one known.
    taken = taken_names(first, data) | (sample.scoring.taken if data is None else frozenset())
    model = replace(model, segments=split, segment_values=values, taken_by_segments=taken)
    model = replace(model, segment_column=name, segment_labels=labels)
    return _with_holdout_segments(model, name or getattr(first, "name", None))


def _with_holdout_segments(model: Model, name: Any) -> Model:
    """A holdout whose data has a column of that name is counted under cutoffs by segment too."""
    column, found = next(iter(model.segments)), {}
    for label, holdout in model.holdouts.items() if isinstance(name, str) else ():
        with suppress(TypeError, ValueError):  # it has no such column, which the page says
            found[label] = model.named_alike(holdout.with_base_rate(None).by(name), column)
    return replace(model, holdout_segments=found)


def _are_classes(given: Any) -> bool:
    """Whether it is all that `Evaluation.per_class` gave."""
    if not isinstance(given, Mapping) or not all(isinstance(v, Evaluation) for v in given.values()):
        return False
    read = [(s.class_names, s.class_column) for s in (sample_of(v).scoring for v in given.values())]
    names = tuple(given)
    return len(names) > 1 and read == [(names, place) for place in range(len(names))]


def _class_models(samples: Mapping[Any, Sample], **refused: Any) -> dict[str, Model]:
    for argument, given in refused.items():
        if given is not None:
            raise ValueError(
                f"{argument} needs one class against the rest, and these scores are for "
                f"{len(samples):,} classes. Pick one with pos_label=."
            )
    labels = _texts("y_score", {label: label for label in samples}, "classes")
    return {n: Model(n, samples[label], label=label, is_class=True) for n, label in labels.items()}


def read_models(
    y_true: Any,
    y_score: Any,
    data: Any,
    higher_is: Any,
    segments: Any,
    holdout: Any,
    options: dict[str, Any],
    one_class: bool = False,
) -> dict[str, Model]:
    """`options` are the data keywords that were given. Samples keep their base rate and payoffs."""
    if y_score is None and not options and higher_is is None and _are_classes(y_true):
        y_true = Classes(y_true)
    if isinstance(y_true, Classes):
        samples = {name: sample_of(ev) for name, ev in y_true.items()}
        return _class_models(samples, segments=segments, holdout=holdout)
    classes, pos_label = options.get("classes"), options.get("pos_label")
    if y_score is not None and reading.has_many_classes(y_true, y_score, data, pos_label, classes):
        way: Any = higher_is or "positive"
        samples = reading.read_class_samples(y_true, y_score, data=data, higher_is=way, **options)
        return _class_models(samples, segments=segments, holdout=holdout)
    if _lists_columns(y_score, data) and not reading.are_class_columns(
        y_true, y_score, data, classes
    ):
        y_score = {name: name for name in y_score}
    lenient = {"one_class": True} if one_class and y_score is not None else {}
    samples = _samples(y_true, y_score, data, options | lenient)
    names = list(samples)
    if not isinstance(higher_is, Mapping):
        higher_is = {} if higher_is is None else dict.fromkeys(names, higher_is)
    directions: dict[str, Direction] = {
        name: read_direction(way) for name, way in _per_model("higher_is", higher_is, names).items()
    }
    by_key: set[str] = set()
    for name, sample in samples.items():
        if sample.rows and not sample.ranks.defined and not one_class:
            raise ValueError("The Evaluation has only one class. A widget needs rows of both.")
        is_named = name not in (SOLE_MODEL, "") and "\0" not in name and not sample.scoring.logits
        if is_named and sample.scoring.column is None:
            column = apart_from(name) if name in _columns_at_hand(y_score, data) else name
            sample = replace(sample, scoring=replace(sample.scoring, column=column))
            by_key.add(name)
        samples[name] = sample.with_direction(directions.get(name, sample.direction))
    holdouts = {
        label: _holdout_by_model(given, samples, y_true, y_score, options)
        for label, given in _named_holdouts(holdout, names, y_true).items()
    }

    def model(name: str) -> Model:
        own = {label: by_model[name] for label, by_model in holdouts.items() if name in by_model}
        plain = Model(name, samples[name], holdouts=own, is_named_by_key=name in by_key)
        return _with_segments(plain, segments, data)

    return {name: model(name) for name in names}
