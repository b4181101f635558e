"""Which rows are most worth labelling next."""

import numpy as np

from ..checks import check_count
from ..sample import Sample
from ..types import Floats, Ints

_USUAL_BASE_RATE = 0.02
_STEEPNESS = 0.65
"""Labels fall off with this power of a row's rank from the flagged end. Simulation set it."""
_LABELS_A_BIN = 4


def _wanted_shares(count: int, base_rate: float) -> Floats:
    """The share of all labels that each row should get, the first to be flagged first.

    Precision and recall hang on the few rows at the flagged end. The others must not go without,
    since the positives among them are the ones that are missed.
    """
    density = ((np.arange(count) + 0.5) / count + base_rate / 4) ** -_STEEPNESS
    shares: Floats = density / density.sum()
    return shares


def _chances(shares: Floats, is_labelled: Floats, n: int) -> Floats:
    """Each row's chance of being chosen. They add up to `n`, and go where labels are most short."""
    total = n + is_labelled.sum()
    bins = (shares.cumsum() * max(total // _LABELS_A_BIN, 1) * (1 - 1e-9)).astype(np.intp)
    wanted, have, size = (np.bincount(bins, column) for column in (shares, is_labelled, None))

    def short(level: float) -> Floats:
        found: Floats = np.clip(level * wanted - have, 0, size - have)
        return found

    low, high = 0.0, 1 / shares.min()
    for _ in range(100):
        middle = (low + high) / 2
        low, high = (middle, high) if short(middle).sum() < n else (low, middle)
    chances: Floats = (short(high) / np.maximum(size - have, 1))[bins] * (1 - is_labelled)
    return chances


def to_label(sample: Sample, n: int, seed: int) -> Ints:
    """Positions among the caller's rows, in random order."""
    rows = sample.source.rows
    if rows is None:
        raise ValueError(
            "to_label needs the rows in memory, and this was made from counts or a lazy frame. "
            "Collect the scores, and pass cl.Evaluation(None, scores)."
        )
    if rows.unlabelled is None or rows.unlabelled.kept is None or not sample.unlabelled:
        raise ValueError(
            'Every row has an outcome. Keep those that have none with missing="keep_unlabelled".'
        )
    n = min(check_count("n", n), sample.unlabelled)
    rng = np.random.default_rng(check_count("seed", seed, least=0))
    scores = np.append(rows.unlabelled.scores, rows.scores)
    shuffled = rng.permutation(len(scores))  # so that equal scores are in no order
    order = shuffled[scores[shuffled].argsort(kind="stable")][sample.direction.order]
    base_rate = sample.known.with_base_rate(None).base_rate if sample.ranks.defined else None
    shares = _wanted_shares(len(order), base_rate or _USUAL_BASE_RATE)
    chances = _chances(shares, 1.0 * (order >= sample.unlabelled), n)
    # A systematic sample spreads its rows evenly, which independent draws would not.
    marks = np.arange(n) + rng.uniform(0.001, 0.999)
    chosen: Ints = rows.unlabelled.kept[order[chances.cumsum().searchsorted(marks)]]
    return rng.permutation(chosen)
