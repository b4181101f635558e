"""Tables of one sample's figures, and of several samples side by side."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import check_share
from ..counts.ranks import Ranks
from ..metrics.catalog import METRICS
from ..metrics.choices import metric_columns
from ..metrics.formulas import Scope
from ..metrics.rate_intervals import interval_definitions, interval_values
from ..sample import Sample
from ..table import Table
from .curves import curve, metric_table
from .intervals import score_interval
from .normal import z_for

__all__ = [
    "base_rate_table",
    "cap_curve",
    "curve",
    "gini_routes",
    "headline",
    "interval_scope",
    "metric_table",
    "partial_auc",
    "rate_intervals",
    "side_by_side",
]

_RATES = ("flag_rate", "approval_rate", "bad_rate", "precision", "recall")


def headline(sample: Sample) -> dict[str, float]:
    auc, (low, high) = sample.ranks.auc, score_interval(sample)
    return {
        "rows": sample.rows,
        "base_rate": sample.base_rate,
        "auc": auc,
        "auc_low": low,
        "auc_high": high,
        "gini": 2 * auc - 1,
        "gini_low": 2 * low - 1,
        "gini_high": 2 * high - 1,
        "ks": sample.ranks.ks,
    }


def side_by_side(samples: Mapping[Any, Sample], threshold: Any, metrics: Any = None) -> Table:
    if threshold is None and metrics is not None:
        raise ValueError("metrics are read at a threshold. Pass threshold= as well.")
    asked = _RATES if metrics is None else metrics
    asked = list(asked) if isinstance(asked, Iterator) else asked

    def record(name: Any, sample: Sample) -> dict[str, Any]:
        figures = {"name": str(name), **headline(sample)}
        if threshold is None:
            return figures
        scope = sample.scope_at(sample.scoring.read_threshold("threshold", threshold))
        for label, tree in metric_columns(asked, sample.names).items():
            if label in figures and label not in METRICS:
                raise ValueError(f"metrics: the name {label!r} is taken. Choose another.")
            figures["ks_gap" if label == "ks" else label] = float(scope[tree])
        return figures

    return Table.from_records(record(name, sample) for name, sample in samples.items())


def cap_curve(sample: Sample) -> Table:
    """Recall against the share flagged, among the rows that have an outcome."""
    return curve(_labelled(sample), "flag_rate", "recall")


def _labelled(sample: Sample) -> Sample:
    if sample.counts.unlabelled is None or not sample.rows:
        return sample
    return replace(sample, ranks=Ranks(sample.counts.labelled, sample.direction))


def partial_auc(sample: Sample, max_fpr: float) -> float:
    limit = 1.0 if max_fpr == 1 else check_share("max_fpr", max_fpr)
    if not sample.ranks.defined:
        return np.nan
    roc = curve(_labelled(sample), "fpr", "recall")
    fpr, recall = roc["fpr"], roc["recall"]
    stop = int(fpr.searchsorted(limit))
    last = np.interp(limit, fpr[stop - 1 : stop + 1], recall[stop - 1 : stop + 1])
    area = np.trapezoid(np.append(recall[:stop], last), np.append(fpr[:stop], limit))
    by_guessing = limit**2 / 2
    return float(1 + (area - by_guessing) / (limit - by_guessing)) / 2


def gini_routes(sample: Sample) -> Table:
    cap = cap_curve(sample)
    area = float(np.trapezoid(cap["recall"], cap["flag_rate"]))
    concordant, discordant, tied = sample.ranks.pairs
    routes = {
        "2 AUC - 1": 2 * sample.ranks.auc - 1,
        "CAP accuracy ratio": np.nan,
        "Somers' D": np.nan,
    }
    if sample.ranks.defined:
        routes["CAP accuracy ratio"] = (area - 0.5) / ((1 - sample.known.base_rate) / 2)
        routes["Somers' D"] = (concordant - discordant) / (concordant + discordant + tied)
    return Table({"route": list(routes), "gini": list(routes.values())})


def base_rate_table(sample: Sample, base_rates: Iterable[float], threshold: float) -> Table:
    def record(reweighted: Sample) -> dict[str, float]:
        point, ranks = reweighted.at(threshold), reweighted.ranks
        names = ("accuracy", "baseline_accuracy", "precision", "recall")
        figures = {"base_rate": reweighted.base_rate, "auc": ranks.auc, "ks": ranks.ks}
        return figures | {name: getattr(point, name) for name in names}

    rates = list(base_rates) if isinstance(base_rates, Iterable) else []
    if not rates:
        raise ValueError("base_rates must list at least one rate, such as [0.5, 0.1].")
    return Table.from_records(record(sample.with_base_rate(rate)) for rate in rates)


def interval_scope(sample: Sample, threshold: Any, level: float) -> Scope:
    """Every metric at a threshold, with `precision_low`, `precision_high` and so on."""
    sums = sample.sums_at(threshold, None, (*sample.counts.quantities, "squares"))
    sums |= interval_values(sample.counts, z_for(level))
    is_part = sample.scales is not None and sample.target_rate is None
    return sample.scope(sums, interval_definitions(sample.shape, is_part))


def rate_intervals(sample: Sample, threshold: float, level: float) -> Table:
    scope = interval_scope(sample, threshold, level)

    def bound(name: str) -> float:
        return float(scope[name]) if name in scope.definitions else np.nan

    return Table.from_records(
        {"metric": name, "value": float(scope[name])}
        | {end: bound(f"{name}_{end}") for end in ("low", "high")}
        for name, metric in METRICS.items()
        if metric.split
    )
