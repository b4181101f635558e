"""The population stability index, and whether it is more than chance gives."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..counts.counts import Counts, Tally
from ..inputs.containers.alignment import find_incomplete
from ..inputs.containers.columns import find_missing
from ..inputs.scores import read_new_scores
from ..inputs.source import Frequencies
from ..sample import Sample
from ..table import Table
from ..types import Floats
from .bands import CountOrEdges, band_edges, band_scopes
from .normal import chi_square_p, z_for

_NOTABLE, _LARGE = 0.1, 0.25
"""The customary marks on the index."""
_LEAST_EXPECTED = 3
"""The test joins neighbouring bands until the smaller sample should have this many rows in each."""


class Volumes(NamedTuple):
    """Each band's sum of weights, and of their squares. Rows with no outcome count too."""

    weights: Floats
    squares: Floats

    @classmethod
    def of(cls, sample: Sample, edges: Floats) -> "Volumes":
        """The bands between ascending edges, the first to be flagged first."""
        bounds = np.concatenate([[-np.inf], edges, [np.inf]])[sample.direction.order]
        scope = sample.scope(sample.counts.sums_at(bounds, ("weight", "squares")))
        cells = [
            c
            for c in sample.shape.counted("tp fp flagged_unlabelled").split()
            if c not in sample.shape.absent
        ]
        flagged = ([scope[cell + end] for cell in cells] for end in ("", "_squares"))
        return cls(*(np.diff(sums).sum(axis=0) for sums in flagged))

    @property
    def shares(self) -> Floats:
        shares: Floats = self.weights / self.weights.sum()
        return shares

    @property
    def size(self) -> float:
        """The effective number of rows."""
        return float(self.weights.sum() ** 2 / self.squares.sum())

    def covariance(self, shares: Floats) -> Floats:
        """Of this sample's shares, if the population's are `shares`."""
        # A band's rows weigh what they were seen to, as if one more had the sample's weight.
        usual = self.squares.sum() / self.weights.sum()
        typical = (self.squares + usual**2) / (self.weights + usual)
        parts = shares * typical / self.weights.sum()
        cross = np.outer(parts, shares)
        covariance: Floats = np.diag(parts) - cross - cross.T
        covariance += parts.sum() * np.outer(shares, shares)
        return covariance


class Shift(NamedTuple):
    psi: float
    p_value: float
    """The chance of shares this far apart in two samples of one population."""
    verdict: str


def index_parts(first: Volumes, second: Volumes) -> Floats:
    """Each band's part of the index. A band that is empty in one sample gets half a row there."""
    expected, actual = (
        np.where(own.weights > 0, own.shares, np.minimum(0.5 / own.size, other.shares))
        for own, other in ((first, second), (second, first))
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(actual == expected, 0.0, (actual - expected) * np.log(actual / expected))


def _pooled(first: Volumes, second: Volumes) -> Floats:
    return (first.shares * first.size + second.shares * second.size) / (first.size + second.size)


def _joined(first: Volumes, second: Volumes) -> tuple[Volumes, Volumes]:
    starts, held = [0], 0.0
    for band, rows in enumerate(_pooled(first, second) * min(first.size, second.size)):
        held += rows
        if held >= _LEAST_EXPECTED:
            starts, held = [*starts, band + 1], 0.0
    kept = starts[:-1] or [0]  # what is left over joins the last band
    one, other = (Volumes(*(np.add.reduceat(sums, kept) for sums in v)) for v in (first, second))
    return one, other


def homogeneity_p(first: Volumes, second: Volumes) -> float:
    """Pearson's test of equal shares, with a linearised covariance for weights. NaN if too few."""
    first, second = _joined(first, second)
    shares, gap = _pooled(first, second), (first.shares - second.shares)[1:]
    if not len(gap):
        return math.nan
    covariance = (first.covariance(shares) + second.covariance(shares))[1:, 1:]
    return chi_square_p(float(gap @ np.linalg.solve(covariance, gap)), len(gap))


def shift_between(
    first: Volumes, second: Volumes, level: float = 0.95, effects: tuple[float, float] = (1.0, 1.0)
) -> Shift:
    """`effects` are the two samples' design effects."""
    index = float(index_parts(first, second).sum())
    first, second = (
        Volumes(own.weights, own.squares * effect)
        for own, effect in zip((first, second), effects, strict=True)
    )
    p_value = homogeneity_p(first, second)
    noise = 1 / first.size + 1 / second.size
    if p_value < 1 - level:
        beyond_chance = index - noise * (np.count_nonzero(first.weights + second.weights) - 1)
        if beyond_chance >= _LARGE:
            return Shift(index, p_value, "the scores’ distribution has shifted a lot (over 0.25)")
        if index >= _NOTABLE:
            return Shift(index, p_value, "the scores’ distribution has shifted (over 0.1)")
        return Shift(index, p_value, "the scores’ distribution differs a little (under 0.1)")
    if p_value >= 0 and math.sqrt(index) + z_for(level) * math.sqrt(noise) < math.sqrt(_NOTABLE):
        return Shift(index, p_value, "any change in the scores’ distribution is small (under 0.1)")
    return Shift(index, p_value, "with so few rows we cannot tell a change from chance")


def _as_sample(sample: Sample, later: Any) -> Sample:
    """Bare scores become a sample in which no outcome is known."""
    if isinstance(later, Sample):
        return later
    scores = read_new_scores("holdout", later, sample.scoring)
    absent = find_missing("holdout", scores)
    if find_incomplete({"holdout": absent}, sample.scoring.missing) is not None:
        scores = scores[~np.isnan(scores)]
    if not len(scores):
        raise ValueError("holdout has no scores. Give at least one.")
    nobody = Tally(scores[:0])
    counts = Counts(nobody, nobody, Tally(np.sort(scores)))
    return Sample.of(Frequencies(counts), sample.direction, sample.scoring)


def stability_table(sample: Sample, later: Any, bins: CountOrEdges) -> Table:
    later, edges = _as_sample(sample, later), band_edges(sample, bins)
    (limits, first), (_, second) = band_scopes(sample, edges), band_scopes(later, edges)
    expected, actual = Volumes.of(sample, edges), Volumes.of(later, edges)
    shares = {"share": expected.shares, "holdout_share": actual.shares}
    rates = {"bad_rate": first["band_rate"], "holdout_bad_rate": second["band_rate"]}
    columns = limits | shares | {"psi": index_parts(expected, actual)} | rates
    return sample.scoring.with_grades(Table(columns, in_full=list(limits)))


def _volumes(sample: Sample, later: Any, bins: CountOrEdges) -> tuple[Volumes, Volumes]:
    edges = band_edges(sample, bins)
    return Volumes.of(sample, edges), Volumes.of(_as_sample(sample, later), edges)


def psi(sample: Sample, later: Any, bins: CountOrEdges) -> float:
    """`later` is a Sample, or bare scores."""
    return float(index_parts(*_volumes(sample, later, bins)).sum())


def shift(sample: Sample, later: Any, bins: CountOrEdges = 10, level: float = 0.95) -> Shift:
    later = _as_sample(sample, later)
    effects = sample.design.largest("all"), later.design.largest("all")
    return shift_between(*_volumes(sample, later, bins), level, effects)
