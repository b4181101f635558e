"""Find the rows that two models have in common."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..inputs.containers.disguise import comparable
from ..inputs.rows import Rows
from ..inputs.source import Frequencies
from ..inputs.standing_in import standing_in
from ..sample import Sample
from ..types import Floats, Ints, Mask

_TELLING_CHANGES = 20
"""Labels that change this often, and still agree row for row, do not agree by chance."""


class Pairing(NamedTuple):
    """Two samples of the same entries. An entry is a row, or an engine's group of rows."""

    samples: tuple[Sample, Sample]
    orders: tuple[tuple[Ints, Ints], tuple[Ints, Ints]]
    """For each sample, the entries behind its positives' tally and its negatives'."""
    positive: Mask
    weights: Floats | None
    rows: Floats | None = None
    squares: Floats | None = None
    """Each group's sum of squared weights."""
    exact: bool = True
    """False if an engine had to round the scores down to steps."""


def _given_positions(rows: Rows) -> Ints:
    return np.arange(rows.given) if rows.kept is None else rows.kept


def _names_rows(rows: Rows) -> bool:
    """Whether there is an index, other than the default one that any frame starts with."""
    return rows.index is not None and not np.array_equal(rows.index, np.arange(rows.given))


def _same_index(mine: Rows, theirs: Rows) -> bool:
    own, other = comparable(mine.index, theirs.index)
    return bool(own.equals(other))


def _is_telling(labels: Mask) -> bool:
    return int(np.count_nonzero(labels[1:] != labels[:-1])) >= _TELLING_CHANGES


def _by_position(mine: Rows, theirs: Rows) -> tuple[Ints, Ints] | None:
    """Columns of one length, from which different rows may have been dropped or split off."""
    if mine.given != theirs.given:
        return None
    if _names_rows(mine) and _names_rows(theirs) and not _same_index(mine, theirs):
        return None
    place = np.full(mine.given, -1)
    place[_given_positions(theirs)] = np.arange(len(theirs.scores))
    return _found(place[_given_positions(mine)])


def _by_index(mine: Rows, theirs: Rows) -> tuple[Ints, Ints] | None:
    if mine.index is None or theirs.index is None:
        return None
    if not (_names_rows(mine) or _names_rows(theirs) or _is_telling(mine.positive)):
        return None
    own, other = comparable(*(rows.index[_given_positions(rows)] for rows in (mine, theirs)))
    if own.nlevels != other.nlevels or not (own.is_unique and other.is_unique):
        return None
    return _found(other.get_indexer(own))


def _found(places: Ints) -> tuple[Ints, Ints]:
    present = np.flatnonzero(places >= 0)
    return present, places[present]


def _by_labels(mine: Rows, theirs: Rows) -> tuple[Ints, Ints] | None:
    """The same labels in the same order, but for one stretch that one of them lacks."""
    own, other = mine.positive, theirs.positive
    size = min(len(own), len(other))
    if not _is_telling(own):
        return None
    head, tail = (
        int(np.append(own[::way][:size] != other[::way][:size], True).argmax()) for way in (1, -1)
    )
    if head + tail < size:
        return None
    if len(own) == len(other):
        return np.arange(size), np.arange(size)
    # The gap could lie anywhere that both ends reach, so those rows stay unmatched.
    start, end = np.arange(size - tail), np.arange(head - size, 0)
    return np.append(start, end + len(own)), np.append(start, end + len(other))


def _alike(mine: Rows, theirs: Rows, own: Ints | slice, other: Ints | slice) -> bool:
    """Whether the labels agree, and the weights do up to a common factor."""
    if not np.array_equal(mine.positive[own], theirs.positive[other]):
        return False
    if mine.weights is theirs.weights and own is other:
        return True
    ratio = np.divide(
        1.0 if mine.weights is None else mine.weights[own],
        1.0 if theirs.weights is None else theirs.weights[other],
    )
    return bool(ratio.max(initial=0) <= ratio.min(initial=np.inf) * (1 + 1e-6))


def _in_step(mine: Rows, theirs: Rows) -> bool:
    """The usual case, which needs no matching: the very same rows."""
    indexed = mine.index is not None and theirs.index is not None
    return (
        (not indexed or _same_index(mine, theirs))
        and (mine.kept is theirs.kept or np.array_equal(mine.kept, theirs.kept))  # type: ignore[arg-type]
        and _alike(mine, theirs, everything := slice(None), everything)
    )


def _common(mine: Rows, theirs: Rows) -> tuple[Ints, Ints] | None:
    sizes = len(mine.scores), len(theirs.scores)
    for match in (_by_index, _by_position, _by_labels):
        if (places := match(mine, theirs)) is None or 2 * len(places[0]) < max(min(sizes), 1):
            continue
        own, other = places
        if _alike(mine, theirs, own, other):
            # One model on some rows and on more of them is a question about the rows.
            one_model = np.array_equal(mine.scores[own], theirs.scores[other])
            return None if one_model and len(own) < max(sizes) else places
    return None


def _restricted(sample: Sample, rows: Rows, places: Ints) -> tuple[Sample, Rows]:
    if np.array_equal(places, np.arange(len(rows.scores))):
        return sample, rows
    return sample.part(taken := rows.take(places)), taken


def _standing_alike(
    first: Sample, second: Sample, mine: Rows, theirs: Rows
) -> tuple[Sample, Sample, Rows, Rows]:
    """Evaluations made apart each let rows stand for their neighbours in its own score."""
    unknown = [rows.unlabelled and rows.unlabelled.unknown for rows in (mine, theirs)]
    others = [rows.unlabelled and rows.unlabelled.kept for rows in (mine, theirs)]
    agree = np.array_equal(mine.stands_for, theirs.stands_for) and np.array_equal(*unknown)  # type: ignore[arg-type]
    if agree or not np.array_equal(*others):  # type: ignore[arg-type]
        return first, second, mine, theirs
    mine, theirs = standing_in([mine, theirs])
    return first.part(mine), second.part(theirs), mine, theirs


def _in_engine(first: Sample, second: Sample, cuts: tuple[Any, Any]) -> Pairing | None:
    from ..lazy.joint import joint_bins  # only engines' users pay for this import

    if (joint := joint_bins(first.source, second.source, *cuts)) is None:
        return None
    samples = first.part(Frequencies(joint.counts(0))), second.part(Frequencies(joint.counts(1)))
    orders = joint.order(0), joint.order(1)
    sums = joint.weights, joint.rows, joint.squares
    return Pairing(samples, orders, joint.positive, *sums, joint.exact)


def same_rows(first: Sample, second: Sample, cuts: tuple[Any, Any] = ((), ())) -> Pairing | None:
    """Both samples on their common rows, or None if they are samples of different rows.

    An engine's answer tells exactly which rows each model flags at its `cuts`.
    """
    if first.source.in_engine and second.source.in_engine:
        return _in_engine(first, second, cuts)
    mine, theirs = first.source.rows, second.source.rows
    if mine is None or theirs is None:
        return None
    if _in_step(mine, theirs):
        first, second, mine, theirs = _standing_alike(first, second, mine, theirs)
    else:
        if (places := _common(mine, theirs)) is None:
            return None
        first, mine = _restricted(first, mine, places[0])
        second, theirs = _restricted(second, theirs, places[1])
    if not np.array_equal(mine.stands_for, theirs.stands_for):  # type: ignore[arg-type]
        factors = theirs.stands_for if mine.stands_for is None else mine.stands_for
        mine, theirs = (replace(rows, stands_for=factors) for rows in (mine, theirs))
        first, second = first.part(mine), second.part(theirs)
    return Pairing((first, second), (mine.order, theirs.order), mine.positive, mine.outcome_weights)


def require(pairing: Pairing | None, work: str) -> Pairing:
    if pairing is None:
        raise ValueError(
            f"{work} needs both models' scores for the same rows, and these have other labels or "
            "weights, or are counts with no rows. Take both from one frame, with "
            'missing="drop" if one model lacks some scores.'
        )
    return pairing
