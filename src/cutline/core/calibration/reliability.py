"""Predicted against observed rates in bins or grades, with their intervals and tests."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..checks import MAX_BINS, check_choice, check_count, check_share
from ..counts.counts import Counts
from ..counts.groups import Groups
from ..inputs.containers.columns import as_numbers
from ..ranking.bands import CountOrEdges, read_edges
from ..table import Table
from ..types import Floats
from .weights import effective_rows

Strategy: TypeAlias = Literal["quantile", "uniform", "grades"]
STRATEGIES = ("quantile", "uniform", "grades")


class Binned(NamedTuple):
    """Groups that are not empty, and the table columns that say which each is."""

    labels: dict[str, Any]
    groups: Groups


def into_bins(counts: Counts, bins: CountOrEdges, strategy: Strategy) -> Binned:
    check_choice("strategy", strategy, STRATEGIES)
    if np.ndim(bins):
        if strategy == "grades":
            raise ValueError('bins gives edges, which strategy="grades" has no use for. Drop one.')
        edges = _given_edges(bins)
    else:
        count = check_count("bins", bins, MAX_BINS)
        if strategy == "grades":
            groups = Groups.cut_at(counts, _distinct(counts)[1:]).with_effects(counts)
            return Binned({"lower": groups.lowest, "upper": groups.highest}, groups)
        uniform = strategy == "uniform"
        edges = np.arange(1, count) / count if uniform else quantile_edges(counts, count)
    groups = Groups.within(counts, np.concatenate([[-np.inf], edges, [np.inf]]))
    used = groups.total > 0
    limits = {"lower": np.append(0.0, edges)[used], "upper": np.append(edges, 1.0)[used]}
    return Binned(limits, groups.take(used).with_effects(counts))


def _given_edges(bins: Any) -> Floats:
    given = as_numbers("bins", bins)
    edges = read_edges("bins", given[(given != 0) & (given != 1)])
    if len(outside := edges[(edges < 0) | (edges > 1)]):
        raise ValueError(
            f"bins has the edge {outside[-1]:g}, but edges are probabilities from 0 to 1. "
            "For 5%, write 0.05."
        )
    return edges


def _distinct(counts: Counts) -> Floats:
    scores = np.union1d(counts.pos.scores, counts.neg.scores)
    if len(scores) > MAX_BINS:
        raise ValueError(
            f'strategy="grades" found {len(scores):,} distinct probabilities, past the limit of '
            f'{MAX_BINS:,}. Use strategy="quantile", or name each row\'s grade with grades=.'
        )
    return scores


def quantile_edges(counts: Counts, bins: int) -> Floats:
    """Edges just above the usual (type 7) sample quantiles, so that a tie stays in one bin."""
    tallies = [tally for tally in counts.sides.values() if len(tally.scores)]
    rows, weight = (sum(counts.totals([quantity]).values()) for quantity in ("rows", "weight"))
    # Aiming at the middle of a row keeps rounding from choosing between two.
    targets = ((rows - 1) * np.arange(1, bins) // bins + 0.5) * (weight / rows)
    quantiles: Floats = np.full(bins - 1, np.inf, counts.precision)
    for scores in (tally.scores for tally in tallies):
        low, high = np.zeros(bins - 1, np.intp), np.full(bins - 1, len(scores))
        for _ in range(len(scores).bit_length()):
            middle = (low + high) // 2
            tried = scores.take(middle, mode="clip")
            through = sum(t.before(t.scores.searchsorted(tried, "right")) for t in tallies)
            reached = through >= targets * (1 - 1e-14)
            low, high = np.where(reached, low, middle + 1), np.where(reached, middle, high)
        np.minimum(quantiles, scores.take(low, mode="clip"), out=quantiles, where=low < len(scores))
    inner = np.unique(quantiles[quantiles < counts.span[1]])
    return counts.thresholds_for(np.nextafter(inner, np.inf))


def reliability_table(counts: Counts, binned: Binned, level: float) -> Table:
    from scipy.special import betainc, betaincinv

    tail = (1 - check_share("level", level)) / 2
    groups = binned.groups
    hits, misses = groups.weight * (effective_rows(counts, groups, groups.observed) / groups.total)
    figures = {
        "rows": groups.rows.sum(axis=0).round().astype(np.int64),
        "positives": groups.rows[0].round().astype(np.int64),
        "predicted": groups.predicted,
        "observed": groups.observed,
        "low": np.where(hits > 0, betaincinv(hits, misses + 1, tail), 0.0),
        "high": np.where(misses > 0, betaincinv(hits + 1, misses, 1 - tail), 1.0),
        "jeffreys_p": betainc(hits + 0.5, misses + 0.5, groups.predicted),
    }
    return Table(binned.labels | figures)


def calibration_error(groups: Groups) -> float:
    return float(np.average(np.abs(groups.observed - groups.predicted), weights=groups.total))
