"""Every threshold metric, declared once. Python and the page both compute from these."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter
from typing import Any, Literal, TypeAlias

import numpy as np

from ..checks import check_choice
from .cells import CELLS, REVIEW_CELLS, Shape, cell_definitions
from .formulas import Formula, Symbol, Tree, is_of_amounts, trace
from .payoffs import PAID_CELLS, PAYOFF_DEFAULTS, money_in

Unit: TypeAlias = Literal["percent", "ratio", "times", "count", "money", "number"]


@dataclass(frozen=True)
class Metric:
    label: str
    unit: Unit
    formula: Formula
    lower_is_better: bool = False
    split: tuple[str, str] | None = None
    """For a share of rows: the cells that count, and the others that it is out of."""


def cell_sum(cells: str, suffix: str = "") -> Symbol:
    first, *others = (Symbol(cell + suffix) for cell in cells.split())
    return sum(others, first)


def _share(label: str, hits: str, misses: str, lower_is_better: bool = False) -> Metric:
    share = cell_sum(hits) / cell_sum(f"{hits} {misses}")
    return Metric(label, "percent", lambda c: share, lower_is_better, (hits, misses))


def _count(label: str, cells: str) -> Metric:
    return Metric(label, "count", lambda c: cell_sum(cells))


def _mcc(c: Any) -> Any:
    fn, tn = c.fn + c.review_pos, c.tn + c.review_neg
    margins = (c.tp + c.fp) * (c.tp + fn) * (tn + c.fp) * (tn + fn)
    return (c.tp * tn - c.fp * fn) / np.sqrt(margins)


# A cell that the sample or the policy lacks drops out of each sum.
_POSITIVES, _NEGATIVES = "tp fn review_pos", "fp tn review_neg"
_FLAGGED, _APPROVED = "tp fp flagged_unlabelled", "fn tn approved_unlabelled"
_REVIEWED = "review_pos review_neg reviewed_unlabelled"

METRICS: dict[str, Metric] = {
    "precision": _share("Precision", "tp", "fp"),
    "recall": _share("Recall", "tp", "fn review_pos"),
    "specificity": _share("Specificity", "tn", "fp review_neg"),
    "fpr": _share("False positive rate", "fp", "tn review_neg", lower_is_better=True),
    "npv": _share("Negative predictive value", "tn", "fn"),
    "f1": Metric("F1", "ratio", lambda c: 2 * c.tp / (2 * c.tp + c.fp + c.fn + c.review_pos)),
    "accuracy": _share("Accuracy", "tp tn", "fp fn review_pos review_neg"),
    "baseline_accuracy": _share("Accuracy if nobody is flagged", _NEGATIVES, _POSITIVES),
    "balanced_accuracy": Metric(
        "Balanced accuracy", "percent", lambda c: (c.recall + c.specificity) / 2
    ),
    "mcc": Metric("MCC", "ratio", _mcc),
    "lift": Metric("Lift", "times", lambda c: c.precision / c.base_rate),
    "ks": Metric("KS gap", "ratio", lambda c: abs(c.recall - c.fpr)),
    "flag_rate": _share("Flag rate", _FLAGGED, f"{_APPROVED} {_REVIEWED}"),
    "approval_rate": _share("Approval rate", _APPROVED, f"{_FLAGGED} {_REVIEWED}"),
    "bad_rate": _share("Bad rate", "fn", "tn", lower_is_better=True),
    "base_rate": _share("Base rate", _POSITIVES, _NEGATIVES),
    "flagged": _count("Rows flagged", _FLAGGED),
    "approved": _count("Rows approved", _APPROVED),
    "profit": Metric("Profit", "money", lambda c: cell_sum(" ".join(PAID_CELLS), "_money")),
    "profit_per_row": Metric(
        "Profit per row", "money", lambda c: c.profit / cell_sum(" ".join(PAID_CELLS))
    ),
}

REVIEW_METRICS = {
    "reviewed": _count("Rows reviewed", _REVIEWED),
    "review_rate": _share("Review rate", _REVIEWED, f"{_FLAGGED} {_APPROVED}"),
}

CELL_METRICS = {
    "tp": _count("True positives", "tp"),
    "fp": Metric("False positives", "count", lambda c: c.fp, lower_is_better=True),
    "fn": Metric("False negatives", "count", lambda c: c.fn, lower_is_better=True),
    "tn": _count("True negatives", "tn"),
}
CELL_METRICS |= {
    f"{cell}_amount": Metric(
        f"{cell.upper()} amount", "money", attrgetter(f"{cell}_amount"), metric.lower_is_better
    )
    for cell, metric in CELL_METRICS.items()
}
REVIEW_CELL_METRICS = {
    "review_pos": _count("Positives reviewed", "review_pos"),
    "review_neg": _count("Negatives reviewed", "review_neg"),
}


def _net_benefit(c: Any) -> Any:
    odds = c.threshold / (1 - c.threshold)
    return (c.tp - c.fp * odds) / cell_sum(" ".join(PAID_CELLS))


# Offered by name, and left out of `to_dict` and the tables.
FURTHER_METRICS = {
    "fnr": _share("False negative rate", "fn", "tp review_pos", lower_is_better=True),
    "net_benefit": Metric("Net benefit", "ratio", _net_benefit),
    "lr_pos": Metric("Positive likelihood ratio", "times", lambda c: c.recall / c.fpr),
    "lr_neg": Metric(
        "Negative likelihood ratio", "times", lambda c: c.fnr / c.specificity, lower_is_better=True
    ),
    "youden": Metric("Youden’s J", "ratio", lambda c: c.recall + c.specificity - 1),
    "amount_recall": Metric(
        "Recall by amount", "percent", lambda c: c.tp_amount / cell_sum(_POSITIVES, "_amount")
    ),
}

ALL_METRICS = METRICS | FURTHER_METRICS | REVIEW_METRICS | CELL_METRICS | REVIEW_CELL_METRICS
SYNONYMS = {
    "tpr": "recall",
    "sensitivity": "recall",
    "ppv": "precision",
    "false_positive_rate": "fpr",
}
_SYNONYM_LABELS = {
    "tpr": "True positive rate",
    "sensitivity": "Sensitivity",
    "ppv": "Positive predictive value",
}


def metric_called(name: str) -> Metric:
    """Labelled with the word that was used: "sensitivity" is not shown as Recall."""
    metric = ALL_METRICS[SYNONYMS.get(name, name)]
    return replace(metric, label=_SYNONYM_LABELS.get(name, metric.label))


def find_metric(argument: str, name: Any) -> tuple[str, Metric]:
    check_choice(argument, name, [*ALL_METRICS, *SYNONYMS])
    name = SYNONYMS.get(name, name)
    return name, ALL_METRICS[name]


def without(tree: Tree, absent: Collection[str]) -> Tree:
    """The tree with the `absent` cells, their amounts and their money, taken as zero."""
    if isinstance(tree, str):
        return 0.0 if tree.startswith(tuple(absent)) else tree
    if not isinstance(tree, list):
        return tree
    operands = [without(operand, absent) for operand in tree[1:]]
    if tree[0] == "add" and 0 in operands:
        return operands[1] if operands[0] == 0 else operands[0]
    return [tree[0], *operands]


def _exact_volumes(shape: Shape) -> dict[str, Tree]:
    zones = (_FLAGGED, _APPROVED, _REVIEWED)
    sizes = [cell_sum(shape.counted(cells)) for cells in zones]
    rows = sizes[0] + sizes[1] + sizes[2]
    named = dict(zip(("flagged", "approved", "reviewed"), sizes, strict=True))
    for name, size in zip(("flag_rate", "approval_rate", "review_rate"), sizes, strict=True):
        named[name] = size / rows
    if shape.has_unknown:
        classes = cell_sum("pos neg", "_weight")
        named["profit_per_row"] = Symbol("profit") / (classes + Symbol("unknown_weight"))
    return {name: formula.tree for name, formula in named.items()}


@cache
def definitions(shape: Shape) -> dict[str, Tree]:
    """Every named formula, down to the sums and the settings."""
    derived = METRICS | FURTHER_METRICS | REVIEW_METRICS
    named = {name: trace(metric.formula) for name, metric in derived.items()}
    if shape.is_uneven:
        named |= _exact_volumes(shape)
    for cell in shape.cells:
        named[f"{cell}_money"] = money_in(cell, shape.has_amounts, shape.has_unknown)
    named = {name: without(tree, shape.absent) for name, tree in named.items()}
    if not shape.reviewing:
        named |= {cell + end: 0.0 for cell in REVIEW_CELLS for end in ("", "_amount", "_money")}
    return cell_definitions(shape) | SYNONYMS | PAYOFF_DEFAULTS | named


@cache
def public_names(has_amounts: bool) -> list[str]:
    """What an OperatingPoint offers, and a user's formula may use."""
    suffixes = ("", "_money", "_amount") if has_amounts else ("", "_money")
    cells = (cell + suffix for suffix in suffixes for cell in CELLS + REVIEW_CELLS)
    further = (name for name in FURTHER_METRICS if has_amounts or not is_of_amounts(name))
    return [*cells, *METRICS, *further, *REVIEW_METRICS, *SYNONYMS, "threshold"]
