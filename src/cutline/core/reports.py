"""Tables that set several evaluations, or several routes to one figure, side by side."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .metrics import METRICS, interval_definitions
from .normal import z_for
from .table import Table

if TYPE_CHECKING:
    from .evaluation import Evaluation

_RATES = ("flag_rate", "approval_rate", "bad_rate", "precision", "recall")


def headline(ev: "Evaluation") -> dict[str, float]:
    low, high = ev.auc_interval()
    return {
        "rows": ev.rows,
        "base_rate": ev.base_rate,
        "auc": ev.auc,
        "auc_low": low,
        "auc_high": high,
        "gini": ev.gini,
        "gini_low": 2 * low - 1,
        "gini_high": 2 * high - 1,
        "ks": ev.ks,
    }


def summary(evaluations: Mapping[Any, "Evaluation"], threshold: float | None = None) -> Table:
    """One row per evaluation: size, AUC and Gini with intervals, KS, and rates at `threshold`.

    Use it for segments, a holdout, or models:

    >>> import cutline as cl
    >>> loans = cl.datasets.german_credit()
    >>> ev = cl.Evaluation("bad", "pd_logit", data=loans)
    >>> cl.summary(ev.by(loans["housing"]), threshold=0.3)["rows"].tolist()
    [108, 713, 179]
    """
    from .evaluation import Evaluation  # which imports this module

    given = list(evaluations.values()) if isinstance(evaluations, Mapping) else []
    if not given or not all(isinstance(ev, Evaluation) for ev in given):
        raise TypeError('evaluations must be a dict by name, such as {"train": ev, "test": ev2}.')

    def record(name: Any, ev: "Evaluation") -> dict[str, Any]:
        rates = {} if threshold is None else {r: getattr(ev.at(threshold), r) for r in _RATES}
        return {"name": str(name), **headline(ev), **rates}

    return Table.from_records(record(name, ev) for name, ev in evaluations.items())


def gini_routes(ev: "Evaluation") -> Table:
    cap = ev.cap()
    area = float(np.trapezoid(cap["recall"], cap["flag_rate"]))
    concordant, discordant, tied = ev.pairs
    routes = {
        "2 AUC - 1": ev.gini,
        "CAP accuracy ratio": np.nan,
        "Somers' D": np.nan,
    }
    if ev._ranking.defined:
        routes["CAP accuracy ratio"] = (area - 0.5) / ((1 - ev.base_rate) / 2)
        routes["Somers' D"] = (concordant - discordant) / (concordant + discordant + tied)
    return Table({"route": list(routes), "gini": list(routes.values())})


def base_rate_table(ev: "Evaluation", base_rates: Iterable[float], threshold: float) -> Table:
    def record(reweighted: "Evaluation") -> dict[str, float]:
        point = reweighted.at(threshold)
        names = ("accuracy", "baseline_accuracy", "precision", "recall")
        figures = {"base_rate": reweighted.base_rate, "auc": reweighted.auc, "ks": reweighted.ks}
        return figures | {name: getattr(point, name) for name in names}

    rates = list(base_rates) if isinstance(base_rates, Iterable) else []
    if not rates:
        raise ValueError("base_rates must list at least one rate, such as [0.5, 0.1].")
    return Table.from_records(record(ev.at_base_rate(rate)) for rate in rates)


def rate_intervals(ev: "Evaluation", threshold: float, level: float) -> Table:
    sums = ev._counts.sums_at(threshold, ("weight", "squares")) | {"z": z_for(level)}
    scope = ev._scope(sums, interval_definitions())
    return Table.from_records(
        {"metric": name, "value": float(scope[name])}
        | {end: float(scope[f"{name}_{end}"]) for end in ("low", "high")}
        for name, metric in METRICS.items()
        if metric.split
    )
