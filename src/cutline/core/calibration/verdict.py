"""One test of whether probabilities are true, which sees errors of level, slope and shape."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..counts.counts import Counts
from ..counts.groups import Entries, Groups
from ..types import Floats, Mask
from .chance import Trials, error_by_chance
from .logistic import fit_line, overlap
from .reliability import calibration_error, quantile_edges
from .weights import IF_COUNTS, effective_rows, look_like_counts, tested_together

LEVEL = 0.05
CLOSE = 0.1
"""An error is small below this share of the rarer class's predicted rate."""

_DRAWS = 1_999
_LOG_ODDS = np.arange(-14, 14.5, 0.5)
_STRETCHES = 6
_WORTH_NAMING = 0.25
"""A fault's share of the largest one's evidence."""
_LARGE = 1.3
"""A fault that is off by this factor is named whatever its share."""

Finding: TypeAlias = Literal["miscalibrated", "well calibrated", "cannot tell"]
Fault: TypeAlias = Literal["too low", "too high", "overconfident", "underconfident", "uneven"]

_FAULT_WORDS: dict[Fault, str] = {
    "too low": "too low overall",
    "too high": "too high overall",
    "overconfident": "overconfident",
    "underconfident": "underconfident",
    "uneven": "off in part of the range",
}


class CalibrationTest(NamedTuple):
    """What the rows say about the probabilities."""

    finding: Finding
    p_value: float
    """The chance that true probabilities look this wrong. By simulation, so at least 0.0005."""
    faults: tuple[Fault, ...]
    """What is wrong, the plainest first. Empty unless the finding is "miscalibrated"."""
    error_bound: float
    """With 95% confidence, the true ECE over ten quantile bins is no larger."""
    maybe_counts: bool = False
    """Whether the weights look like counts. As weights, ten rows of 500 are still ten rows."""

    @property
    def reason(self) -> str:
        return f"{self._found}. {IF_COUNTS}" if self.maybe_counts else self._found

    @property
    def _found(self) -> str:
        if self.finding == "miscalibrated":
            return " and ".join(_FAULT_WORDS[fault] for fault in self.faults)
        if self.finding == "well calibrated":
            return "no error beyond chance, and any left is small"
        return "no error beyond chance, but too few rows to rule one out"

    def __str__(self) -> str:
        return f"{self.finding.capitalize()}: {self.reason}"


def judge(counts: Counts, certain_and_wrong: bool) -> CalibrationTest:
    """Compares the outcomes with ones drawn from the probabilities, so it suits any size."""
    deciles = quantile_edges(counts, 10)
    cells = _cells(counts, np.union1d(deciles, 1 / (1 + np.exp(-_LOG_ODDS))))
    trials = Trials.of(counts, cells)
    # With one seed for every sample, the luck of that seed would shift the level.
    rng = np.random.default_rng(trials.hits.round().astype(np.uint64))
    drawn = rng.binomial(trials.rows.astype(np.int64), trials.chance, (_DRAWS, len(trials.rows)))
    evidence = _evidence(trials, cells.predicted, np.vstack([trials.hits, drawn]))
    chances = np.array([_share_as_large(np.abs(kind)) for kind in evidence])
    smallest = chances.min(axis=0)
    p_value = 0.0 if certain_and_wrong else float(np.mean(smallest <= smallest[0]))

    tenths = _groups(counts, deciles)
    mean, deviation = error_by_chance(counts, tenths)
    bound = min(calibration_error(tenths) + mean + 2 * deviation, 1.0)
    counted = look_like_counts(counts)
    if p_value <= LEVEL:
        faults = _faults(evidence, chances[:, 0] <= LEVEL, *_large_faults(cells))
        fallback: Fault = "overconfident" if certain_and_wrong else "uneven"
        return CalibrationTest("miscalibrated", p_value, faults or (fallback,), bound, counted)
    rate = float(np.average(cells.predicted, weights=cells.total))
    close = bound < CLOSE * min(rate, 1 - rate) and deviation > 0
    finding: Finding = "well calibrated" if close else "cannot tell"
    return CalibrationTest(finding, p_value, (), bound, counted)


def _groups(counts: Counts, edges: Floats) -> Groups:
    """Cut between entries, so that an engine is asked nothing."""
    groups = Groups.cut_at(counts, edges)
    return tested_together(counts, groups.take(groups.total > 0))


def _cells(counts: Counts, edges: Floats) -> Groups:
    """Each counts as one trial at least, so those that are worth less join their neighbours."""
    groups = _groups(counts, edges)
    if not counts.design.clustered:
        return groups
    trials = effective_rows(counts, groups, groups.predicted)
    starts, held = [], 0.0
    for start, own in zip(groups.lowest[1:], trials, strict=False):
        if (held := held + own) >= 1:
            starts.append(start)
            held = 0.0
    return _groups(counts, np.array(starts if held + trials[-1] >= 1 else starts[:-1]))


def _evidence(trials: Trials, predicted: Floats, hits: Floats) -> Floats:
    """For each row of `hits`: z of the level, z of the slope, and two deviances of the shape."""
    rows, _, chance, units = trials
    expected, variance = rows * chance, trials.variance
    excess_per_hit = units[0] * (1 - predicted) + units[1] * predicted
    inner = np.clip(predicted, 1e-9, 1 - 1e-9)
    log_odds = np.log(inner / (1 - inner))
    tilt = log_odds - log_odds @ variance / (variance.sum() or 1)
    tilt *= np.count_nonzero(variance) > 1

    def z(lever: Floats) -> Floats:
        total: Floats = ((hits - expected) * lever).sum(axis=1)
        return total / (float(np.sqrt(lever**2 @ variance)) or np.inf)

    # Stretches that hold about as much information each see a slow bend; single cells, a spike.
    middles = (variance.cumsum() - variance / 2) / (variance.sum() or 1)
    starts = np.unique((middles * _STRETCHES).astype(int), return_index=True)[1]
    stretches = (np.add.reduceat(sums, starts, axis=-1) for sums in (hits, expected, rows))
    bend, spike = _deviance(*stretches).sum(axis=1), _deviance(hits, expected, rows).max(axis=1)
    return np.array([z(excess_per_hit), z(tilt), bend, spike])


def _deviance(hits: Floats, expected: Floats, rows: Floats) -> Floats:
    from scipy.special import rel_entr

    least = np.finfo(float).eps
    sides = (hits, expected), (rows - hits, rows - expected)
    first, second = (rel_entr(np.maximum(seen, 0), np.maximum(due, least)) for seen, due in sides)
    deviance: Floats = 2 * (first + second)
    return deviance


def _share_as_large(values: Floats) -> Floats:
    """For each value, the share of them all that equal or exceed it, rounding aside."""
    return 1 - np.sort(values).searchsorted(values * (1 - 1e-9) - 1e-9) / len(values)


def _large_faults(cells: Groups) -> list[Fault]:
    """By size alone: of the odds overall, and of the slope."""
    inner = np.clip(cells.predicted, 1e-9, 1 - 1e-9)
    log_odds, hits = np.log(inner / (1 - inner)), cells.observed * cells.total
    pos, neg = (Entries(log_odds[w > 0], w[w > 0]) for w in (hits, cells.total - hits))
    slope = fit_line(pos, neg).slope if overlap(pos, neg) else 1.0
    seen, due = (float(np.average(p, weights=cells.total)) for p in (cells.observed, inner))
    large: dict[Fault, bool] = {
        "too low": seen * (1 - due) > _LARGE * due * (1 - seen),
        "too high": due * (1 - seen) > _LARGE * seen * (1 - due),
        "overconfident": slope < 1 / _LARGE,
        "underconfident": slope > _LARGE,
    }
    return [fault for fault, is_large in large.items() if is_large]


def _faults(evidence: Floats, shown: Mask, *large: Fault) -> tuple[Fault, ...]:
    """One large error makes every test significant, so only the main ones are named."""
    level, slope, bend, spike = evidence[:, 0]
    beyond_chance = max(bend - evidence[2, 1:].mean(), spike - evidence[3, 1:].mean())
    sizes: dict[Fault, float] = {
        "too low" if level > 0 else "too high": level**2 * shown[0],
        "underconfident" if slope > 0 else "overconfident": slope**2 * shown[1],
    }
    line = sum(sizes.values())
    if (shown[2] or shown[3]) and beyond_chance > 2 * line:
        sizes["uneven"] = beyond_chance - line
    least = _WORTH_NAMING * max(sizes.values())
    named = (fault for fault in sizes if sizes[fault] > (0 if fault in large else least))
    return tuple(sorted(named, key=lambda fault: -sizes[fault]))
