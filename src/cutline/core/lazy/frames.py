"""A lazy frame as a `Source`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, get_args

import narwhals.stable.v2 as nw

from ..checks import MAX_SEGMENTS, check_choice, listing
from ..counts.counts import Counts
from ..inputs.headers import check_agree, classes_in
from ..inputs.labels import Classes, choose_classes, label_key
from ..inputs.scores import check_width
from ..inputs.scoring import Scoring
from ..inputs.segments import name_segments
from ..progress import Job, as_part, finish
from ..types import Column, Missing
from .binned import BinnedCounts, Recount
from .binning import refine
from .columns import Numbers, find, read_category, read_class_scores, read_numbers, read_scores
from .engine import ONE_AT_A_TIME, Frame, check_engine
from .keys import EXACT, Key
from .opening import Choose, Door
from .ranges import Ranges
from .segments import Segments
from .selection import Selection


@dataclass(frozen=True, eq=False)
class LazySource:
    selection: Selection
    bins: Ranges
    classes: Classes
    dropped: int
    given: int = 0
    """How many rows the frame has."""
    read_as: Scoring = field(default_factory=Scoring)
    key: Key = EXACT
    recount: Recount | None = None
    _last_split: dict[Any, Any] = field(default_factory=dict, init=False)

    rows = None
    in_engine = True

    def counts(self) -> Counts:
        if self.bins.wide.any():
            return BinnedCounts(self.selection, self.bins, self.recount)
        return Counts(*self.bins.tallies(self.selection.precision))

    def column(self, argument: str, name: Column) -> tuple[nw.Expr, Any]:
        """A column of the frame and its type, from which to build an expression for `split`."""
        with ONE_AT_A_TIME:
            return find(self.selection.whole(), argument, name)

    def check_data(self, argument: str, data: Any) -> None:
        own = self.selection.whole()
        if data is not None and nw.to_native(data, pass_through=True) is not own.to_native():
            raise ValueError(
                f"{argument} must be a column of the lazy frame that was evaluated: rows of "
                "other data cannot be matched to it. Leave data= out."
            )

    def split(
        self,
        segments: Column,
        data: Any = None,
        argument: str = "segments",
        most: int = MAX_SEGMENTS,
    ) -> dict[Any, "LazySource"]:
        """By a column's name, or by an expression.

        Each segment's bins lie within this source's, so its thresholds cost them no query.
        """
        self.check_data(argument, data)
        if not isinstance(segments, str):
            return self._split(segments, argument, most)
        if (parts := self._last_split.get((segments, most))) is None:
            parts = self._split(segments, argument, most)
            self._last_split.clear()
            self._last_split[segments, most] = parts
        return dict(parts)

    def _split(self, segments: Column, argument: str, most: int) -> dict[Any, "LazySource"]:
        with ONE_AT_A_TIME:
            column, declared = segments, None
            if not isinstance(segments, nw.Expr):
                column, declared = read_category(self.selection.whole(), argument, segments)
            parts = Segments(self.selection, column, self.bins)
            name = partial(name_segments, argument, declared=declared, most=most)
            keys = finish(parts.read(self.key, argument, name), f"Reading {argument}")
        return {
            name: replace(
                self,
                selection=parts.selection_of(place),
                bins=parts.bins[place],
                dropped=0,
                key=keys[place],
                recount=partial(parts.recount, place),
            )
            for place, name in enumerate(parts.names)
        }


def _class_names(
    argument: str, columns: Sequence[str], classes: Sequence[Any] | None, pos_label: Any
) -> Sequence[Any]:
    if not classes:
        return classes_in(columns, [1 if pos_label is None else pos_label]) or columns
    if len(classes) == len(columns):
        check_agree(argument, columns, classes)
    return classes


def _class_place(
    argument: str, columns: Sequence[str], names: Sequence[Any], pos_label: Any
) -> int:
    check_width(argument, len(columns))
    keys = [label_key(name) for name in names]
    if len(set(keys)) != len(columns) or len(keys) != len(columns):
        raise ValueError(f"classes must name each of {argument}'s {len(columns):,} columns once.")
    wanted = label_key(1 if pos_label is None and len(keys) == 2 else pos_label)
    if wanted not in keys:
        raise ValueError(
            f"On a lazy frame, pos_label= must pick one of {argument}'s classes: {listing(names)}. "
            "If the columns are not named after the labels, name their classes with classes=."
        )
    return keys.index(wanted)


def _against_rest(
    names: Sequence[Any], place: int, one_class: bool, labels: Sequence[Any], rows: Sequence[int]
) -> Classes:
    known = {None, *map(label_key, names)}
    if strangers := [label for label in labels if label_key(label) not in known]:
        raise ValueError(
            f"y_true has labels that no column scores: {listing(sorted(strangers, key=str))}. The "
            f"classes are {listing(names)}. Give a column for each, or name them with classes=."
        )
    if len(names) == 2:
        return choose_classes(labels, rows, names[place], None, one_class)
    return Classes.against_rest(names[place])


def read_lazy(
    y_true: Column,
    models: Mapping[str, Column],
    data: Frame,
    *,
    if_swapped: str,
    pos_label: Any = None,
    classes: Sequence[Any] | None = None,
    logits: bool = False,
    one_class: bool = False,
    sample_weight: Column = None,
    amount: Column = None,
    missing: Missing = "raise",
) -> list[LazySource]:
    check_engine(data)
    check_choice("missing", missing, get_args(Missing))
    choose: Choose = partial(
        choose_classes, pos_label=pos_label, if_swapped=if_swapped, one_class=one_class
    )
    given = {"sample_weight": sample_weight, "amount": amount}
    given = {argument: column for argument, column in given.items() if column is not None}

    def read_model(argument: str, column: Column) -> Numbers:
        nonlocal choose
        if isinstance(column, list | tuple) and len(column) > 1 and isinstance(column[0], str):
            names = _class_names(argument, column, classes, pos_label)
            place = _class_place(argument, column, names, pos_label)
            choose = partial(_against_rest, names, place, one_class)
            return read_class_scores(data, argument, column, names, place, logits)
        if classes is not None:
            raise ValueError(f"classes names columns of scores, but {argument} is one column.")
        return read_scores(data, argument, column, logits)

    def passes() -> Job[list[LazySource]]:
        yield 0.0
        label, _ = read_category(data, "y_true", y_true)
        scores = [read_model(argument, column) for argument, column in models.items()]
        extras = {argument: read_numbers(data, argument, name) for argument, name in given.items()}
        door = Door(data, label, scores, extras, missing, choose)
        opened, sources = door.open(one_class), []
        for place, (score, name) in enumerate(zip(scores, models.values(), strict=True)):
            columns = opened.columns | {"score": score.values}
            names = {"y_true": y_true, "y_score": name, **given}
            selection = Selection(score.precision, data, columns, opened.conditions, names)
            key, bins = door.first_key(place), opened.bins
            if place or not door.makes_bins:
                bins = bins.regrouped(key.added_to(selection.frame()), same_scores=not place)
            job = as_part(
                refine(selection, key, bins), (place + 0.5) / len(scores), 0.5 / len(scores)
            )
            key, bins = yield from job
            read_as = replace(score.read_as, missing=missing)
            sources.append(
                LazySource(
                    selection, bins, opened.classes, opened.dropped, opened.given, read_as, key
                )
            )
        return sources

    with ONE_AT_A_TIME:
        return finish(passes(), "Reading data")
