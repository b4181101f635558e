"""Score bands: the gains table and the population stability index."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .checks import MAX_BINS, check_count
from .columns import as_numbers
from .formulas import Scope, trace
from .search import cuts_for_flag_rates
from .table import Table
from .types import Floats

if TYPE_CHECKING:
    from .evaluation import Evaluation

Bins: TypeAlias = int | Sequence[float] | Floats
"""A number of bands, or the edges between them."""

# A band holds what its far edge flags, less what its near edge flags (the `_before` values).
BAND_FORMULAS = {
    "band_positives": trace(lambda c: c.tp - c.tp_before),
    "band_rows": trace(lambda c: c.band_positives + (c.fp - c.fp_before)),
    "band_rate": trace(lambda c: c.band_positives / c.band_rows),
    "band_lift": trace(lambda c: c.band_rate / c.base_rate),
}
_GAINS_COLUMNS = {
    "rows": "band_rows",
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


def band_edges(ev: "Evaluation", bins: Bins) -> Floats:
    if np.ndim(bins):
        return read_edges("bins", bins)
    bands = check_count("bins", bins, MAX_BINS)
    cuts = np.unique(cuts_for_flag_rates(ev, np.arange(1, bands) / bands))
    return ev._counts.thresholds_for(cuts[(cuts > ev._counts.span[0]) & np.isfinite(cuts)])


def _bands(ev: "Evaluation", edges: Floats) -> tuple[dict[str, Floats], Scope]:
    """Each band's bounds and its figures, the first to be flagged first."""
    bounds = np.concatenate([[-np.inf], edges, [np.inf]])
    order = slice(None, None, -1 if ev.higher_is == "positive" else 1)
    before = ev._scope_at(bounds[order][:-1])
    sums = ev._counts.sums_at(bounds[order][1:])
    sums |= {"tp_before": before["tp"], "fp_before": before["fp"]}
    limits = {"lower": bounds[:-1][order], "upper": bounds[1:][order]}
    return limits, ev._scope(sums, BAND_FORMULAS)


def gains_table(ev: "Evaluation", bins: Bins) -> Table:
    limits, scope = _bands(ev, band_edges(ev, bins))
    figures = {column: scope[name] for column, name in _GAINS_COLUMNS.items()}
    return Table(limits | figures, in_full=list(limits))


def stability_table(ev: "Evaluation", later: "Evaluation", bins: Bins) -> Table:
    edges = band_edges(ev, bins)
    (limits, first), (_, second) = _bands(ev, edges), _bands(later, edges)
    expected, actual = (scope["band_rows"] / scope["band_rows"].sum() for scope in (first, second))
    with np.errstate(divide="ignore", invalid="ignore"):
        psi = np.where(actual == expected, 0.0, (actual - expected) * np.log(actual / expected))
    shares = {"share": expected, "holdout_share": actual, "psi": psi}
    rates = {"bad_rate": first["band_rate"], "holdout_bad_rate": second["band_rate"]}
    return Table(limits | shares | rates, in_full=list(limits))
