"""The swap set: the rows that one model flags and another does not."""

from dataclasses import replace

import numpy as np

from ..metrics.formulas import trace
from ..sample import Sample
from ..table import Table
from ..types import Floats, Ints
from .matching import matching_thresholds
from .pairing import Pairing, require, same_rows

SWAP_FORMULAS = {
    "swap_rows": trace(lambda c: c.swap_positives + c.swap_negatives),
    "swap_rate": trace(lambda c: c.swap_positives / c.swap_rows),
    "swap_positives": trace(lambda c: c.pos_swapped * c.pos_scale),
    "swap_negatives": trace(lambda c: c.neg_swapped * c.neg_scale),
}


def _first_to_flag(pairing: Pairing, model: int, thresholds: Floats) -> Ints:
    """For each entry, the first of `thresholds`, which flag ever more, that flags it."""
    counts, order = pairing.samples[model].counts, pairing.samples[model].direction.order
    cuts, places = counts.rounded(thresholds)[order], np.arange(len(thresholds) + 1)[order]
    index = np.empty(len(pairing.positive), np.intp)
    for positions, tally in zip(pairing.orders[model], (counts.pos, counts.neg), strict=True):
        sizes = np.diff(tally.scores.searchsorted(cuts), prepend=0, append=len(positions))
        index[positions] = np.repeat(places, sizes)
    return index


def swapped_weights(
    first: Sample, second: Sample, thresholds: Floats, matched: Floats
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """At each pair of thresholds, each class's weight that only `first`, and only `second`, flags.

    `thresholds` ascend.
    """
    pairing = require(same_rows(first, second, (thresholds, matched)), "A swap set")
    return _swapped(pairing, thresholds, matched)


def _unknown_rows(pairing: Pairing) -> Pairing | None:
    """The rows whose outcomes are unknown, under both models' scores."""
    first, second = pairing.samples
    if not (first.unknown and first.unknown == second.unknown):
        return None
    if not (first.source.rows and second.source.rows):
        return None
    mine, theirs = (
        rows.beside_classes()["unknown"] for rows in (first.source.rows, second.source.rows)
    )
    samples = first.part(mine), second.part(theirs)
    return Pairing(samples, (mine.order, theirs.order), mine.positive, None)


def _swapped(
    pairing: Pairing, thresholds: Floats, matched: Floats
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    found = _swapped_labelled(pairing, thresholds, matched)
    if unknown := _unknown_rows(pairing):
        for only, others in zip(
            found, _swapped_labelled(unknown, thresholds, matched), strict=True
        ):
            # A set that holds rows with unknown outcomes has unknown positives.
            for name in ("pos_swapped", "neg_swapped"):
                only[name] = np.where(others["rows"] > 0, np.nan, only[name])
    return found


def _swapped_labelled(
    pairing: Pairing, thresholds: Floats, matched: Floats
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    order = pairing.samples[0].direction.order
    own = _first_to_flag(pairing, 0, thresholds[order])
    rival = _first_to_flag(pairing, 1, matched[order])
    size = len(thresholds) + 1
    class_offset = size * pairing.positive
    own += class_offset
    rival += class_offset
    both = np.maximum(own, rival)

    def flagged(index: Ints, weights: Floats | None) -> Floats:
        by_class = np.bincount(index, weights, 2 * size).reshape(2, size)
        return np.cumsum(by_class, axis=1, dtype=np.float64)[:, :-1][:, order]

    shared = flagged(both, pairing.weights)
    shared_rows = shared if pairing.weights is None else flagged(both, pairing.rows)

    def only(index: Ints) -> dict[str, Floats]:
        rows = flagged(index, pairing.rows) - shared_rows
        # Rounding must not leave a trace of weight in an empty set.
        weight = (
            rows
            if pairing.weights is None
            else (flagged(index, pairing.weights) - shared) * (rows > 0)
        )
        sizes = {"rows": rows.sum(axis=0), "pos_rows": rows[1]}
        return {"neg_swapped": weight[0], "pos_swapped": weight[1], **sizes}

    return only(own), only(rival)


def swap_set(first: Sample, second: Sample, threshold: float) -> Table:
    thresholds, second = np.array([threshold]), replace(second, scales=first.scales)
    matched = matching_thresholds(second, first, thresholds)
    pairing = require(same_rows(first, second, (thresholds, matched)), "A swap set")
    if pairing.exact and first.counts.unlabelled is None:  # match on the common rows alone
        matched = matching_thresholds(pairing.samples[1], pairing.samples[0], thresholds)
    scopes = [
        first.scope({name: values[0] for name, values in sums.items()}, SWAP_FORMULAS)
        for sums in _swapped(pairing, thresholds, matched)
    ]
    return Table(
        {
            "flagged_only_by": ["this model", "the other"],
            "threshold": [threshold, matched[0]],
            "rows": [scope["swap_rows"] for scope in scopes],
            "bads": [scope["swap_positives"] for scope in scopes],
            "bad_rate": [scope["swap_rate"] for scope in scopes],
        }
    )
