"""The reliability plot's dots, band and axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....core.calibration.figures import Figures
from ....core.checks import MAX_BINS
from ....core.counts.counts import Counts
from ....core.types import Floats
from ...axis import Axis, Kind
from ...stage import Stage
from .schema import Curves

_ON_THE_EDGE = 0.015
"""As a share of a linear axis: dots this near an end cannot be told apart."""
_NEAREST_TO_CERTAIN = 1e-12


def edges_of(figures: Figures, bins: Any, strategy: Any) -> Floats:
    """The inner edges of the bins that have rows."""
    return figures.reliability(bins, strategy=strategy)["lower"][1:]


def rows_below(counts: Counts, cuts: Floats) -> Floats:
    sums = counts.sums_at(cuts, ["rows"])
    rows: Floats = sums["pos_rows_below"] + sums["neg_rows_below"]
    return rows


def curves_of(figures: Figures, bins: Any, strategy: Any) -> Curves:
    corp, table = figures.corp(), figures.consistency_band(bins, strategy=strategy)
    return Curves(
        bins={name: table[name] for name in ("rows", "predicted", "observed", "low", "high")},
        corp={name: corp[name] for name in ("lower", "upper", "observed")},
        ece=figures.ece_for(bins, strategy),
        ece_by_chance=figures.ece_by_chance(bins, strategy),
    )


def binning_of(stage: Stage, repaired: bool = False) -> tuple[Any, Any]:
    bins, strategy, every_cut = (
        *map(stage.settings.get, ("bins", "strategy")),
        stage.model.every_cut,
    )
    # Cross-fitting turns each grade into several, and another model may have no grades.
    graded = not repaired and every_cut is not None and len(every_cut) <= MAX_BINS + 1
    return bins, "quantile" if strategy == "grades" and not graded else strategy


def axes_for(scores: Axis, curves: Sequence[Curves]) -> tuple[Axis, Axis]:
    """Axes that hold every dot, bent where the first curve's would pile up at an end."""
    predicted, observed, high = (
        np.concatenate([c.bins[name] for c in curves]) for name in ("predicted", "observed", "high")
    )
    top = min(1.1 * max(scores.high, *predicted, *observed), 1.0) or 1.0
    first = curves[0].bins["predicted"]
    piled = max(np.sum(first < _ON_THE_EDGE * top), np.sum(first > 1 - _ON_THE_EDGE))
    if piled < max(3, 0.3 * len(first)):
        tallest = min(max(top, 1.05 * float(high.max())), 1.0)
        return Axis("linear", 0.0, top), Axis("linear", 0.0, tallest)
    kind: Kind = "logit" if scores.kind == "logit" or top > 0.6 else "log"
    x = bent_axis(kind, np.append(predicted, min(top / 1.1, 0.9)))
    return x, bent_axis(kind, np.concatenate([observed, high, [predicted.max()]]))


def bent_axis(kind: Kind, rates: Floats, margin: float = 2) -> Axis:
    """Past the rates at both ends. Exactly 0 has no place on it, nor 1 on a logit axis."""
    inside = rates[(rates > 0) & (rates < 1)].clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)
    low, high = (float(inside.min()), float(inside.max())) if len(inside) else (0.01, 0.5)
    high = 1 - (1 - high) / margin if kind == "logit" else min(margin**0.5 * high, 1.0)
    return Axis(kind, low / margin, high)
