"""What recalibration changes, measured on rows that it was not fitted on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from ..checks import check_choice, check_count
from ..counts.clusters import Clusters
from ..counts.counts import Counts, Quantity, Tally
from ..counts.groups import Entries
from ..counts.ranks import ROUNDING, Ranks
from ..counts.sorting import dot
from ..direction import UPWARD, Direction
from ..inputs.source import Frequencies
from ..progress import Job
from ..sample import Sample, face_of, sample_of
from ..table import Table, readable
from ..types import Floats, Ints
from .figures import Figures
from .folds import stratified_folds
from .maps import MAPS, Map, Method, apply_map, fit_map
from .probabilities import check_calibratable

if TYPE_CHECKING:
    from .recalibrator import Recalibrator

MAX_FOLDS = 100


class Change(NamedTuple):
    before: float
    after: float


@dataclass(frozen=True, repr=False)
class Repair:
    """A recalibration and its held-out effect."""

    method: Method
    after: Figures
    """Of the held-out predictions."""
    brier: Change
    log_loss: Change
    gini: Change
    """Averaged over the folds: each has its own map, so pooling them would mix their ranks."""
    standard_error: float
    """Of the change in the Brier score."""
    verdict: Literal["better", "worse", "cannot tell"]
    """Whether the Brier score moves by more than two standard errors."""
    measured_on: str
    recalibrator: "Recalibrator"
    """Fitted on all rows, or on the separate sample."""
    cross_fitted: bool

    def mapped(self, probabilities: Floats) -> Floats:
        """What the repair makes of raw probabilities, even if `recalibrator` takes logits."""
        return apply_map(self.recalibrator.map_, probabilities.astype(np.float64).clip(0, 1))

    def table(self) -> Table:
        changes = {"brier": self.brier, "log_loss": self.log_loss, "gini": self.gini}
        return Table.from_records(
            {"metric": name, "before": before, "after": after, "change": after - before}
            for name, (before, after) in changes.items()
        )

    def __repr__(self) -> str:
        changes = {"Brier": self.brier, "log loss": self.log_loss, "Gini": self.gini}
        shown = ", ".join(f"{k} {readable(a)} to {readable(b)}" for k, (a, b) in changes.items())
        return f"<Repair, {self.method}: {self.verdict} ({self.measured_on}). {shown}>"


def repair(
    before: Figures,
    method: Method,
    *,
    fit_on: Sample | None = None,
    folds: int = 5,
    seed: int = 0,
) -> Job[Repair]:
    """Refuses bad arguments at once; the fitting happens as the job is run."""
    check_choice("method", method, MAPS)
    folds = check_count("folds", folds, MAX_FOLDS, least=2)
    check_count("seed", seed, least=0)
    sample = sample_of(before)
    if fit_on is None:
        _check_cross_fitting(sample, folds)
    else:
        _check_separate_sample(sample, fit_on)
    return _run(before, method, fit_on, folds, int(seed))


def _check_cross_fitting(sample: Sample, folds: int) -> None:
    if sample.source.in_engine:
        raise ValueError(
            "Cross-fitting needs single rows, which a lazy frame keeps in its engine. "
            "Collect the frame first, or pass a separate sample as fit_on=."
        )
    for name, tally in (("positive", sample.counts.pos), ("negative", sample.counts.neg)):
        if (rows := tally.total("rows")) < folds:
            raise ValueError(
                f"Too few rows to cross-fit: folds={folds} needs at least {folds} of each class, "
                f"and the {name} class has {rows:.0f}. Use more rows or fewer folds, or pass a "
                "separate sample as fit_on=."
            )
    if isinstance(design := sample.design, Clusters):
        fewest = min(map(np.count_nonzero, design.sizes))
        if fewest < folds:
            raise ValueError(
                f"Too few groups to cross-fit: folds={folds} needs each class in at least {folds} "
                f"groups, and one class is in {fewest}. Use fewer folds, or pass a separate sample "
                "as fit_on=."
            )


def _check_separate_sample(sample: Sample, fit_on: Sample) -> None:
    sample.check_alike(fit_on, "fit_on")
    check_calibratable(fit_on, "fit_on")
    if not fit_on.ranks.defined:
        raise ValueError("fit_on has only one class. Give rows of both classes.")
    if fit_on.rows == sample.rows and all(
        np.array_equal(Entries.of(mine, "rows"), Entries.of(fit_on.counts.sides[side], "rows"))
        for side, mine in sample.counts.sides.items()
    ):
        raise ValueError(
            "fit_on holds the same rows that are being measured, which would flatter the result. "
            "Give a separate sample, or leave fit_on out to cross-fit."
        )


class _HeldOut(NamedTuple):
    """One class's entries in a fold, in the order of their new probabilities."""

    raw: Floats
    new: Floats
    weight: Floats
    rows: Floats
    squares: Floats
    clusters: Ints
    """Each entry's, or -1 where the rows are separate cases."""

    @classmethod
    def of(cls, tally: Tally, fitted: Map, direction: Direction) -> "_HeldOut":
        quantities: tuple[Quantity, ...] = ("weight", "rows", "squares")
        if tally.clusters is None:
            entries = [Entries.of(tally, quantity) for quantity in quantities]
            scores, (weight, rows, squares) = entries[0].values, (own.weights for own in entries)
            clusters = np.full(len(scores), -1)
        else:  # equal scores stay apart, since they may be of different clusters
            scores, rows, clusters = tally.values, np.ones(len(tally.scores)), tally.clusters
            weight = rows if tally.weights is None else tally.weights
            squares = weight**2
        raw = direction.either(scores, 1 - scores).clip(0, 1)
        return cls(raw, apply_map(fitted, scores), weight, rows, squares, clusters).sorted()

    @classmethod
    def joined(cls, parts: Sequence["_HeldOut"]) -> "_HeldOut":
        return cls(*map(np.concatenate, zip(*parts, strict=True))).sorted()

    def sorted(self) -> "_HeldOut":
        order = np.argsort(self.new, kind="stable")
        return _HeldOut._make(column[order] for column in self)

    def tally(self, weighted: bool, clustered: bool = False) -> Tally:
        weights, clusters = (
            self.weight if weighted else self.rows,
            self.clusters if clustered else None,
        )
        return Tally(self.new, weights, None, self.rows, self.squares, clusters=clusters)

    def changes(self, outcome: int) -> Floats:
        """In each entry's squared error."""
        return (outcome - self.new) ** 2 - (outcome - self.raw) ** 2


def _run(
    before: Figures, method: Method, fit_on: Sample | None, folds: int, seed: int
) -> Job[Repair]:
    from .recalibrator import recalibrator_of  # which imports scikit-learn

    sample = sample_of(before)
    weighted, counts = sample.counts.weighted, sample.counts.labelled

    def fit(counts: Counts) -> Map:
        return fit_map(counts, method, sample.direction)

    yield 0.0
    final = fit((fit_on or sample).counts)
    splits = [(None, counts)] if fit_on else stratified_folds(counts, folds, seed)
    stages = 2 + (1 if fit_on else folds)
    held, ginis = [], []
    yield 1 / stages
    for done, (others, own) in enumerate(splits, 2):
        fitted = final if others is None else fit(others)
        yield (done - 0.5) / stages
        pos, neg = (_HeldOut.of(side, fitted, sample.direction) for side in (own.pos, own.neg))
        held.append((pos, neg))
        mapped = Counts(pos.tally(weighted), neg.tally(weighted))
        ginis.append((_gini(own, sample.direction), _gini(mapped, UPWARD)))
        yield done / stages

    pos, neg = map(_HeldOut.joined, zip(*held, strict=True))
    yield (stages - 0.5) / stages
    tallies = (side.tally(weighted, isinstance(counts.design, Clusters)) for side in (pos, neg))
    held_out = Counts(*tallies, given_design=counts.given_design)
    after = face_of(type(before), Sample.of(Frequencies(held_out), UPWARD))
    stretch = math.sqrt(held_out.design.of_mean(lambda: (pos.changes(1), neg.changes(0))).at())
    change, error = after.brier - before.brier, stretch * _standard_error(pos, neg)
    reach = 2 * max(error, stretch * _error_if_level(pos, neg))
    moved = abs(change) > reach + ROUNDING * before.brier
    return Repair(
        method=method,
        after=after,
        brier=Change(before.brier, after.brier),
        log_loss=Change(before.log_loss, after.log_loss),
        gini=Change(*np.mean(ginis, axis=0).tolist()),
        standard_error=error,
        verdict=("better" if change < 0 else "worse") if moved else "cannot tell",
        measured_on="fitted on a separate sample" if fit_on else f"{folds}-fold cross-fitting",
        recalibrator=recalibrator_of(final, method, sample),
        cross_fitted=fit_on is None,
    )


def _gini(counts: Counts, direction: Direction) -> float:
    return 2 * Ranks(counts, direction).auc - 1


def _standard_error(pos: _HeldOut, neg: _HeldOut) -> float:
    """Linearised, of the weighted mean of each row's change in squared error."""
    changes = np.append(pos.changes(1), neg.changes(0))
    weights, squares = np.append(pos.weight, neg.weight), np.append(pos.squares, neg.squares)
    total = float(weights.sum())
    residuals = changes - dot(weights, changes) / total
    pairs = total**2 - float(squares.sum())
    return math.sqrt(dot(squares, residuals**2) / pairs) if pairs > 0 else math.nan


def _error_if_level(pos: _HeldOut, neg: _HeldOut) -> float:
    """The standard error if each row's true chance lay midway, where neither version is better.

    A sample that happens to have few positives looks steadier than it is. This does not.
    """
    typical = [s.squares.sum() / s.weight.sum() for s in (pos, neg) if len(s.weight)]
    variance = 0.0
    for side in (pos, neg):
        midway = (side.raw + side.new) / 2
        spread = midway * (1 - midway) * (typical[0] * (1 - midway) + typical[-1] * midway)
        variance += 4 * dot(side.weight * spread, (side.new - side.raw) ** 2)
    return math.sqrt(variance) / float(pos.weight.sum() + neg.weight.sum())
