"""Score bands, and the gains table."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ..checks import MAX_BINS, check_count
from ..counts.steps import check_step, nearest_multiple
from ..inputs.containers.columns import as_numbers
from ..metrics.catalog import cell_sum, without
from ..metrics.cells import Shape, nan_if_any
from ..metrics.formulas import Scope, Tree, trace
from ..sample import Sample
from ..table import Table
from ..types import Floats
from .matching import cuts_for_flag_rates

CountOrEdges: TypeAlias = int | Sequence[float] | Floats
"""A number of bands, or the edges between them."""

BEFORE = ("tp", "fp", "flagged", "flagged_exposure", "approved_money")
"""A band holds what its far edge flags, less what its near edge does: `tp_before` and so on."""

BAND_FORMULAS = {
    "band_positives": trace(lambda c: c.tp - c.tp_before),
    "band_rows": trace(lambda c: c.flagged - c.flagged_before),
    "band_rate": trace(lambda c: c.band_positives / (c.band_positives + (c.fp - c.fp_before))),
    "band_lift": trace(lambda c: c.band_rate / c.base_rate),
    "band_exposure": trace(lambda c: c.flagged_exposure - c.flagged_exposure_before),
    "band_profit": trace(lambda c: c.approved_money_before - c.approved_money),
    "flagged_exposure": trace(lambda c: c.tp_amount + c.fp_amount),
    "approved_money": trace(lambda c: c.fn_money + c.tn_money),
}
_LABELLED = {"band_labelled": trace(lambda c: c.band_positives + (c.fp - c.fp_before))}
_UNEVEN = {
    "band_labelled": trace(
        lambda c: c.flagged_labelled_observed - c.flagged_labelled_observed_before
    )
}
# A band's own outcomes are known even if those of the bands before it are not.
_UNKNOWN = {
    "band_positives": trace(
        lambda c: (
            c.tp_known
            - c.tp_known_before
            + nan_if_any(c.flagged_unknown - c.flagged_unknown_before)
        )
    ),
    "band_rate": trace(
        lambda c: c.band_positives / (c.band_positives + (c.fp_known - c.fp_known_before))
    ),
}
_GAINS_COLUMNS = {
    "bads": "band_positives",
    "bad_rate": "band_rate",
    "cumulative_rows": "flag_rate",
    "cumulative_bads": "recall",
    "cumulative_goods": "fpr",
    "lift": "band_lift",
    "cumulative_lift": "lift",
    "ks": "ks",
}


def read_edges(argument: str, edges: Any) -> Floats:
    """Given edges, ascending and finite. Infinite outer edges are implied, so they are dropped."""
    values = as_numbers(argument, edges).astype(np.float64)
    if np.isnan(values).any():
        raise ValueError(f"{argument} has a missing edge. Give numbers.")
    values = np.unique(values[np.isfinite(values)])
    check_count(argument, len(values) + 1, MAX_BINS)
    return values


def read_before(shape: Shape) -> tuple[str, ...]:
    """`BEFORE`, for one kind of sample."""
    unknown = ("tp_known", "fp_known", "flagged_unknown") * shape.has_unknown
    return (*BEFORE, *["flagged_labelled_observed"] * shape.is_uneven, *unknown)


def band_definitions(shape: Shape) -> dict[str, Tree]:
    """`BAND_FORMULAS` for one kind of sample: rows with no outcome have an exposure too."""
    formulas = BAND_FORMULAS | _LABELLED if shape.has_unlabelled else BAND_FORMULAS
    if shape.is_uneven:
        formulas = formulas | _UNEVEN | (_UNKNOWN if shape.has_unknown else {})
    if not shape.has_amounts:
        return formulas | {"flagged_exposure": 0.0}
    exposure = without(
        cell_sum(shape.counted("tp fp flagged_unlabelled"), "_amount").tree, shape.absent
    )
    return formulas | {"flagged_exposure": exposure}


def band_edges(sample: Sample, bins: CountOrEdges, step: float | None = None) -> Floats:
    """Given edges as they are, or those of nearly equal bands, on multiples of any `step`."""
    if np.ndim(bins):
        return read_edges("bins", sample.scoring.read_thresholds("bins", bins))
    bands, counts = check_count("bins", bins, MAX_BINS), sample.counts
    rates = np.arange(1, bands) / bands
    cuts = np.unique(cuts_for_flag_rates(sample, rates))
    edges = counts.thresholds_for(cuts[(cuts > counts.span[0]) & np.isfinite(cuts)])
    return edges if step is None else _on_multiples(sample, edges, check_step(step))


def _on_multiples(sample: Sample, edges: Floats, step: float) -> Floats:
    """For each edge, the neighbouring multiple that moves fewest rows. No band is left empty."""
    nearest = nearest_multiple(edges, step)
    options = np.array([nearest, nearest_multiple(nearest + np.sign(edges - nearest) * step, step)])
    cuts = np.concatenate([edges, *options])
    wanted, *found = np.split(sample.scope_at(cuts)["flag_rate"], 3)
    chosen = np.unique(np.choose(np.abs(found - wanted).argmin(axis=0), options))
    sums = sample.counts.sums_at(np.append(chosen, np.inf), ["rows"])
    below = np.sum([sums[name] for name in sums if name.endswith("_below")], axis=0)
    kept: Floats = chosen[(np.diff(below, prepend=0)[:-1] > 0) & (below[:-1] < below[-1])]
    return kept


def band_scopes(sample: Sample, edges: Floats) -> tuple[dict[str, Floats], Scope]:
    """Each band's bounds and its figures, the first to be flagged first."""
    bounds = np.concatenate([[-np.inf], edges, [np.inf]])
    order, named = sample.direction.order, band_definitions(sample.shape)
    before = sample.scope(sample.counts.sums_at(bounds[order][:-1]), named)
    sums = sample.sums_at(bounds[order][1:])
    sums |= {f"{name}_before": before[name] for name in read_before(sample.shape)}
    limits = {"lower": bounds[:-1][order], "upper": bounds[1:][order]}
    return limits, sample.scope(sums, named)


def gains_columns(sample: Sample, priced: bool) -> dict[str, str]:
    """Each column of the gains table, with the formula that fills it."""
    known = {"labelled": "band_labelled"} if sample.unlabelled else {}
    columns = {"rows": "band_rows"} | known | _GAINS_COLUMNS
    if sample.counts.has_amounts:
        columns["exposure"] = "band_exposure"
        if priced:
            columns |= {"profit": "band_profit", "profit_at_cutoff": "profit"}
    return columns


def gains_table(sample: Sample, bins: CountOrEdges) -> Table:
    limits, scope = band_scopes(sample, band_edges(sample, bins))
    figures = {
        column: scope[name] for column, name in gains_columns(sample, sample.payoffs.given).items()
    }
    return sample.scoring.with_grades(Table(limits | figures, in_full=list(limits)))
