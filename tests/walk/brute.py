"""Figures counted row by row. Imports no cutline."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tests.reference import shortest_decimals

FLAGGED, REVIEWED, PASSED = ZONES = range(3)
CELLS = {
    "tp": (FLAGGED, "pos"),
    "fp": (FLAGGED, "neg"),
    "review_pos": (REVIEWED, "pos"),
    "review_neg": (REVIEWED, "neg"),
    "fn": (PASSED, "pos"),
    "tn": (PASSED, "neg"),
}
COLUMNS = ["y", "score", "weight", "amount", "segment", "customer"]
SUMS = ["all", "pos", "neg", "all_amount", "pos_amount", "neg_amount"]


def ratio(top, bottom):
    with np.errstate(all="ignore"):
        return np.where(np.abs(bottom) > 1e-9, np.divide(top, bottom), math.nan)[()]


@dataclass(frozen=True)
class Rule:
    threshold: float
    review: float | None = None
    own: dict = field(default_factory=dict)

    def cut_for(self, segment):
        return self.own.get(segment, self.threshold)


@dataclass(frozen=True, eq=False)
class Rows:
    y: np.ndarray
    """1, 0, or NaN where the outcome is unknown."""
    score: np.ndarray
    """For grades, each one's place."""
    weight: np.ndarray
    amount: np.ndarray
    segment: np.ndarray
    customer: np.ndarray
    upward: bool

    def where(self, chosen):
        return replace(self, **{name: getattr(self, name)[chosen] for name in COLUMNS})

    def at_base_rate(self, rate):
        if rate is None:
            return self
        seen = self.weight[self.y == 1].sum() / self.weight.sum()
        scale = np.where(self.y == 1, rate / seen, (1 - rate) / (1 - seen))
        return replace(self, weight=self.weight * scale)

    def flags(self, cuts):
        return (self.score >= cuts) == self.upward

    def cuts(self, rule):
        """Each row's cutoff. A column of values in the rule gives a line for each."""
        cuts = rule.threshold
        for name, cut in rule.own.items():
            cuts = np.where(self.segment == name, cut, cuts)
        return cuts

    def zones(self, rule):
        stopped = False if rule.review is None else self.flags(rule.review)
        return np.where(self.flags(self.cuts(rule)), FLAGGED, np.where(stopped, REVIEWED, PASSED))

    @cached_property
    def addends(self):
        """What each row adds to each of `SUMS`."""
        weights = [self.weight * counts for counts in (1, self.y == 1, self.y == 0)]
        return np.column_stack([*weights, *(weight * self.amount for weight in weights)])

    def sums(self, zones):
        return [(zones == zone) @ self.addends for zone in ZONES]

    def candidates(self, step=None):
        """A threshold for each way to split the rows, from flagging nobody to everyone."""
        scores = np.unique(self.score)
        if step:
            multiples = np.arange(scores[0] // step - 1, scores[-1] // step + 3)
            cuts = (multiples * step).round(9)
        else:
            cuts = np.append(scores, math.inf)
        return cuts[::-1] if self.upward else cuts

    @cached_property
    def ranking(self):
        """Figures that no threshold moves."""
        scores, place = np.unique(self.score if self.upward else -self.score, return_inverse=True)
        pos, neg = (
            np.bincount(place, self.weight * (self.y == y), len(scores))[::-1] for y in (1, 0)
        )
        tp, fp = pos.cumsum(), neg.cumsum()
        auc = ratio(neg @ (tp - pos / 2), pos.sum() * neg.sum())
        gaps = np.abs(ratio(tp, pos.sum()) - ratio(fp, neg.sum()))
        return {
            "auc": auc,
            "gini": 2 * auc - 1,
            "ks": gaps.max() if len(gaps) else math.nan,
            "average_precision": ratio(np.nansum(pos * ratio(tp, tp + fp)), pos.sum()),
        }


def _every(f, cells, suffix=""):
    return sum(f[cell + suffix] for cell in cells)


def _mcc(f):
    tp, fp, fn, tn = f["tp"], f["fp"], f["fn"] + f["review_pos"], f["tn"] + f["review_neg"]
    return ratio(tp * tn - fp * fn, np.sqrt(abs((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))))


SHARES = {
    "precision": ("tp", "tp fp"),
    "recall": ("tp", "positives"),
    "fnr": ("fn", "positives"),
    "specificity": ("tn", "negatives"),
    "fpr": ("fp", "negatives"),
    "npv": ("tn", "tn fn"),
    "bad_rate": ("fn", "tn fn"),
    "accuracy": ("tp tn", "labelled"),
    "baseline_accuracy": ("negatives", "labelled"),
    "base_rate": ("positives", "labelled"),
    "flag_rate": ("flagged", "total"),
    "review_rate": ("reviewed", "total"),
    "approval_rate": ("approved", "total"),
}
_FORMULAS = {
    "positives": lambda f: _every(f, ["tp", "review_pos", "fn"]),
    "negatives": lambda f: _every(f, ["fp", "review_neg", "tn"]),
    "labelled": lambda f: _every(f, CELLS),
    "total": lambda f: _every(f, ["flagged", "reviewed", "approved"]),
    "f1": lambda f: ratio(2 * f["tp"], f["tp"] + f["fp"] + f["positives"]),
    "balanced_accuracy": lambda f: (f["recall"] + f["specificity"]) / 2,
    "amount_recall": lambda f: ratio(
        f["tp_amount"], _every(f, ["tp", "review_pos", "fn"], "_amount")
    ),
    "mcc": _mcc,
    "lift": lambda f: ratio(f["precision"], f["base_rate"]),
    "ks": lambda f: abs(f["recall"] - f["fpr"]),
    "profit": lambda f: _every(f, CELLS, "_money") if f.priced else math.nan,
    "profit_per_row": lambda f: ratio(f["profit"], f["labelled"]),
}


class Figures(dict):
    """Any metric, from each zone's `SUMS`. Sums for many rules at once give arrays."""

    def __init__(self, sums, payoff=None, per_amount=None):
        self.payoff, self.per_amount = payoff or {}, per_amount or {}
        self.priced = bool(payoff or per_amount)
        by_name = [dict(zip(SUMS, np.moveaxis(own, -1, 0), strict=True)) for own in sums]
        for cell, (zone, outcome) in CELLS.items():
            self[cell] = by_name[zone][outcome]
            self[f"{cell}_amount"] = by_name[zone][f"{outcome}_amount"]
        for name, own in zip(["flagged", "reviewed", "approved"], by_name, strict=True):
            self[name], self[f"{name}_amount"] = own["all"], own["all_amount"]

    def parts(self, share):
        return [_every(self, names.split()) for names in SHARES[share]]

    def __missing__(self, name):
        if name in SHARES:
            self[name] = ratio(*self.parts(name))
        elif (cell := name.removesuffix("_money")) in CELLS:
            each, per_amount = self.payoff.get(cell, 0), self.per_amount.get(cell, 0)
            self[name] = each * self[cell] + per_amount * self[f"{cell}_amount"]
        else:
            self[name] = _FORMULAS[name](self)
        return self[name]


def sums_of_rules(rows, flagged, stopped=None):
    """Each zone's sums under many rules: `flagged` and `stopped` have a row of booleans for each.

    Every way to flag is paired with every way to review, along two axes.
    """
    stopped = np.zeros((1, len(rows.y)), bool) if stopped is None else stopped
    taken = (flagged @ rows.addends)[:, None]
    passed = np.stack([(~flagged * sums) @ ~stopped.T for sums in rows.addends.T], axis=-1)
    return [taken, rows.addends.sum(axis=0) - taken - passed, passed]


def wilson(hits, total):
    z, rate = 1.959963984540054, ratio(hits, total)
    slack = ratio(z * z, total)
    half = np.sqrt(slack * (rate * (1 - rate) + slack / 4))
    return [(rate + slack / 2 + reach) / (1 + slack) for reach in (-half, half)]


def design_effect(rows, zones, share):
    """On a share of equal rows: its cluster-robust variance over that of separate rows."""
    each = Figures([rows.addends * (zones == zone)[:, None] for zone in ZONES])
    hits, among = each.parts(share)
    residuals = hits - among * ratio(hits.sum(), among.sum())
    parts = np.bincount(rows.customer, residuals)
    return ratio(parts @ parts, residuals @ residuals)


def deciles(rows):
    """The choices for each edge that comes nearest to flagging a tenth more of the rows."""
    cuts = rows.candidates()
    rates = rows.flags(cuts[:, None]) @ rows.weight / rows.weight.sum()
    nearest = np.abs(rates[:, None] - np.arange(1, 10) / 10).round(11).argmin(axis=0)
    inner = [cut for cut in np.unique(cuts[nearest]) if rows.score.min() < cut < math.inf]
    gaps = [(rows.score[rows.score < cut].max(), cut) for cut in inner]
    return [_nearest_the_middle(low, high) for low, high in gaps]


def _nearest_the_middle(low, high):
    """The shortest decimals in a gap. Two may be as near its middle as each other."""
    options = shortest_decimals(low, high)
    away = [abs(option - (low + high) / 2) for option in options]
    return options if math.isclose(min(away), max(away)) else options[:1]


def psi(first, later, edges):
    """A band that is empty in one sample is given half a row, or the other's share if less."""

    def shares(rows):
        weights = np.bincount(np.digitize(rows.score, edges), rows.weight, len(edges) + 1)
        return weights / weights.sum(), 0.5 * (rows.weight**2).sum() / weights.sum() ** 2

    (a, half_a), (b, half_b) = shares(first), shares(later)
    a, b = np.where(a, a, np.minimum(half_a, b)), np.where(b, b, np.minimum(half_b, a))
    return (b - a)[a > 0] @ np.log(b[a > 0] / a[a > 0])
