"""Every threshold metric, declared once. Python and the page both compute from these."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, Literal, TypeAlias

import numpy as np

from .checks import check_choice, check_number
from .formulas import Formula, Symbol, Tree, apply, trace
from .types import Direction

CELLS = ("tp", "fp", "fn", "tn")
Payoff: TypeAlias = Mapping[str, float]
Unit: TypeAlias = Literal["percent", "ratio", "times", "count", "money", "number"]


@dataclass(frozen=True)
class Metric:
    label: str
    unit: Unit
    formula: Formula
    lower_is_better: bool = False
    split: tuple[str, str] | None = None
    """For a share of rows: the cells that count, and the others that it is out of."""


def _sum(cells: str, suffix: str = "") -> Symbol:
    first, *others = (Symbol(cell + suffix) for cell in cells.split())
    return sum(others, first)


def _share(label: str, hits: str, misses: str, lower_is_better: bool = False) -> Metric:
    share = _sum(hits) / _sum(f"{hits} {misses}")
    return Metric(label, "percent", lambda c: share, lower_is_better, (hits, misses))


def _mcc(c: Any) -> Any:
    margins = (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)
    return (c.tp * c.tn - c.fp * c.fn) / np.sqrt(margins)


METRICS: dict[str, Metric] = {
    "precision": _share("Precision", "tp", "fp"),
    "recall": _share("Recall", "tp", "fn"),
    "specificity": _share("Specificity", "tn", "fp"),
    "fpr": _share("False positive rate", "fp", "tn", lower_is_better=True),
    "npv": _share("Negative predictive value", "tn", "fn"),
    "f1": Metric("F1", "ratio", lambda c: 2 * c.tp / (2 * c.tp + c.fp + c.fn)),
    "accuracy": _share("Accuracy", "tp tn", "fp fn"),
    "baseline_accuracy": _share("Accuracy if nobody is flagged", "fp tn", "tp fn"),
    "balanced_accuracy": Metric(
        "Balanced accuracy", "percent", lambda c: (c.recall + c.specificity) / 2
    ),
    "mcc": Metric("MCC", "ratio", _mcc),
    "lift": Metric("Lift", "times", lambda c: c.precision / c.base_rate),
    "ks": Metric("KS gap", "ratio", lambda c: abs(c.recall - c.fpr)),
    "flag_rate": _share("Flag rate", "tp fp", "fn tn"),
    "approval_rate": _share("Approval rate", "fn tn", "tp fp"),
    "bad_rate": _share("Bad rate", "fn", "tn", lower_is_better=True),
    "base_rate": _share("Base rate", "tp fn", "fp tn"),
    "flagged": Metric("Rows flagged", "count", lambda c: c.tp + c.fp),
    "approved": Metric("Rows approved", "count", lambda c: c.fn + c.tn),
    "profit": Metric("Profit", "money", lambda c: _sum(" ".join(CELLS), "_money")),
    "profit_per_row": Metric(
        "Profit per row", "money", lambda c: c.profit / (c.flagged + c.approved)
    ),
}

SYNONYMS = {"tpr": "recall", "false_positive_rate": "fpr"}
CELL_METRICS = {
    "tp": Metric("True positives", "count", lambda c: c.tp),
    "fp": Metric("False positives", "count", lambda c: c.fp, lower_is_better=True),
    "fn": Metric("False negatives", "count", lambda c: c.fn, lower_is_better=True),
    "tn": Metric("True negatives", "count", lambda c: c.tn),
}

CELL_METRICS |= {
    f"{cell}_amount": Metric(
        f"{cell.upper()} amount", "money", attrgetter(f"{cell}_amount"), metric.lower_is_better
    )
    for cell, metric in CELL_METRICS.items()
}

# Each class's weights are scaled so that the total stays and positives make up `target_rate`.
SCALES: dict[str, Tree] = {
    "pos_scale": trace(lambda c: c.target_rate * (c.pos_weight + c.neg_weight) / c.pos_weight),
    "neg_scale": trace(
        lambda c: (1 - c.target_rate) * (c.pos_weight + c.neg_weight) / c.neg_weight
    ),
}


def find_metric(argument: str, name: Any) -> tuple[str, Metric]:
    known = METRICS | CELL_METRICS
    check_choice(argument, name, [*known, *SYNONYMS])
    name = SYNONYMS.get(name, name)
    return name, known[name]


def cell_definitions(higher_is: Direction, reweighted: bool) -> dict[str, Tree]:
    """The four cells, and their amounts, squared weights and expected positives, from `Sums`."""
    cells = {}
    for side, flagged, passed in (("pos", "tp", "fn"), ("neg", "fp", "tn")):
        upper, lower = (flagged, passed) if higher_is == "positive" else (passed, flagged)
        scale = Symbol(f"{side}_scale")
        for quantity, suffix, factor in (
            ("weight", "", scale),
            ("amount", "_amount", scale),
            ("squares", "_squares", scale * scale),
            ("score", "_expected", scale),
        ):
            below = Symbol(f"{side}_{quantity}_below")
            for cell, part in ((lower, below), (upper, Symbol(f"{side}_{quantity}") - below)):
                cells[cell + suffix] = (part * factor if reweighted else part).tree
    return cells


def _wilson(name: str, hits: str, misses: str) -> dict[str, Symbol]:
    """Wilson's interval, on the sample size that the rate's linearised variance implies."""

    def typical_weight(cells: str) -> Symbol:
        classes = " ".join(
            "tp fn" if cell in ("tp", "fn") else "fp tn" for cell in cells.split()
        )  # what an empty cell's rows would have weighed
        own, overall = (_sum(group, "_squares") / _sum(group) for group in (cells, classes))
        return apply("otherwise", own, overall)

    rate, slack, z = Symbol(name), Symbol(f"{name}_slack"), Symbol("z")
    weight = typical_weight(hits) * (1 - rate) + typical_weight(misses) * rate
    half = apply("sqrt", slack * (rate * (1 - rate) + slack / 4))
    return {
        f"{name}_slack": z * z * weight / _sum(f"{hits} {misses}"),
        f"{name}_low": apply("maximum", (rate + slack / 2 - half) / (1 + slack), 0),
        f"{name}_high": apply("minimum", (rate + slack / 2 + half) / (1 + slack), 1),
    }


@cache
def interval_definitions() -> dict[str, Tree]:
    """`precision_low`, `precision_high` and so on, for the normal quantile `z`."""
    return {
        part: symbol.tree
        for name, metric in METRICS.items()
        if metric.split
        for part, symbol in _wilson(name, *metric.split).items()
    }


@cache
def definitions(higher_is: Direction, reweighted: bool, has_amounts: bool) -> dict[str, Tree]:
    named = cell_definitions(higher_is, reweighted) | SYNONYMS
    named |= {name: trace(metric.formula) for name, metric in METRICS.items()}
    for cell in CELLS:
        money = Symbol(cell) * Symbol(f"{cell}_payoff")
        if has_amounts:
            money += Symbol(f"{cell}_amount") * Symbol(f"{cell}_payoff_per_amount")
        named[f"{cell}_money"] = money.tree
    named["flagged_expected"] = _sum("tp fp", "_expected").tree
    named["approved_expected"] = _sum("fn tn", "_expected").tree
    return named


def public_names(has_amounts: bool) -> list[str]:
    """What an OperatingPoint offers, and a user's formula may use."""
    suffixes = ("", "_money", "_amount") if has_amounts else ("", "_money")
    return [*(cell + suffix for suffix in suffixes for cell in CELLS), *METRICS, *SYNONYMS]


def read_payoff(argument: str, payoff: Payoff | None) -> dict[str, float]:
    if payoff is None:
        return {}
    if not isinstance(payoff, Mapping):
        raise TypeError(f'{argument} must be a dict by cell, such as {{"fp": -1, "fn": -5}}.')
    by_cell = {str(cell).strip().lower(): value for cell, value in payoff.items()}
    for cell in by_cell:
        check_choice(f"A key of {argument}", cell, CELLS)
        if np.ndim(by_cell[cell]):
            raise TypeError(
                f"{argument}[{cell!r}] must be one number. For money that differs by row, pass "
                f'amount= and payoff_per_amount={{"{cell}": -1}}.'
            )
    return {cell: check_number(f"{argument}[{cell!r}]", value) for cell, value in by_cell.items()}


def payoff_values(payoff: Payoff, per_amount: Payoff) -> dict[str, float]:
    """The formulas' payoff parameters. With no payoff at all, money is undefined."""
    unset = 0.0 if payoff or per_amount else np.nan
    values = {f"{cell}_payoff": payoff.get(cell, unset) for cell in CELLS}
    return values | {f"{cell}_payoff_per_amount": per_amount.get(cell, unset) for cell in CELLS}
