"""A sample's scores as probabilities of the positive class."""

from dataclasses import replace

import numpy as np

from ..counts.counts import Counts, Tally
from ..sample import Sample
from ..table import typed

ROUNDING = 1e-4
"""How far outside 0 to 1 rounding takes a probability: a sum of float32 can reach 1.00001."""


def _value_range(counts: Counts) -> tuple[float, float]:
    """Unlike `counts.span`, this reads a bin's mean, since its edge may lie outside the data."""
    columns = [t.scores if t.means is None else t.means for t in counts.sides.values()]
    ends = [float(values[end]) for values in columns if len(values) for end in (0, -1)]
    return min(ends, default=0), max(ends, default=0)


def spans_probabilities(least: float, most: float) -> bool:
    """Rounding aside. Scores from -1e-5 to 2e-5 are not probabilities, but small numbers."""
    return least >= -ROUNDING * max(most, 0) and most <= 1 + ROUNDING


def are_probabilities(counts: Counts) -> bool:
    """Whether every score lies from 0 to 1, rounding aside."""
    return spans_probabilities(*_value_range(counts))


def _check_probabilities(argument: str, counts: Counts) -> None:
    if are_probabilities(counts):
        return
    least, most = _value_range(counts)
    hint = "If they are percentages, divide by 100. " if least >= 0 and 2 < most <= 100 else ""
    if least > -0.01 and most < 1.01:
        hint = "If that is only rounding, clip them. "
    raise ValueError(
        f"{argument} must hold probabilities from 0 to 1, but runs from {typed(least)} to "
        f"{typed(most)}. {hint}To turn logits or points into probabilities, use cl.Recalibrator."
    )


def _clipped(counts: Counts) -> Counts:
    """With 1.00001 read as 1. The evaluation keeps the scores as given, so its ranks stay."""
    least, most = _value_range(counts)
    if least >= 0 and most <= 1:
        return counts

    def clip(tally: Tally) -> Tally:
        means = None if tally.means is None else tally.means.clip(0, 1)
        return replace(tally, scores=tally.scores.clip(0, 1), means=means)

    pos, neg = clip(counts.pos), clip(counts.neg)
    return Counts(pos, neg, estimated=counts.estimated, given_design=counts.given_design)


def of_positive_class(sample: Sample) -> Counts:
    """Counts whose scores are the probability of the positive class."""
    counts = _clipped(sample.counts.labelled)
    if sample.direction.upward:
        return counts

    def complement(tally: Tally) -> Tally:
        weights, rows, squares = (
            None if column is None else column[::-1]
            for column in (tally.weights, tally.rows, tally.squares)
        )
        scores = 1 - tally.scores[::-1].astype(np.float64)
        means = None if tally.means is None else 1 - tally.values[::-1]
        codes = None if tally.clusters is None else tally.clusters[::-1]
        return Tally(
            scores, weights if counts.weighted else rows, None, rows, squares, means, codes
        )

    return Counts(complement(counts.pos), complement(counts.neg), estimated=counts.estimated)


def check_calibratable(sample: Sample, argument: str = "y_prob") -> Sample:
    if sample.scales is not None:
        raise ValueError(
            f"{argument} comes from an evaluation reweighted to another base rate, but "
            "calibration compares probabilities with the observed rate. Use "
            "at_base_rate(None), or give sample_weight= if a class was undersampled."
        )
    sample.scoring.refuse_grades(argument)
    if not sample.rows:
        raise ValueError(f"{argument} has no rows with an outcome to compare it with.")
    _check_probabilities(argument, sample.counts)
    return sample
