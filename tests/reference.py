"""Slow, obvious answers from the raw rows, to check the library against. Imports no cutline."""

import math
from fractions import Fraction

import numpy as np

CELLS = ("tp", "fp", "fn", "tn")


def flags(s, threshold, higher_is="positive"):
    upper = np.asarray(s) >= float(threshold)
    return upper if higher_is == "positive" else ~upper


def row_weights(y, weights=None, base_rate=None):
    """Each row's weight, after reweighting to `base_rate` with the total kept."""
    y = np.asarray(y, bool)
    w = np.ones(len(y)) if weights is None else np.asarray(weights, float)
    if base_rate is None:
        return w
    return w * w.sum() * np.where(y, base_rate / w[y].sum(), (1 - base_rate) / w[~y].sum())


def cells(y, s, threshold, higher_is="positive", weights=None, amounts=None, base_rate=None):
    """`tp`, `fp`, `fn` and `tn`, and with `amounts` also `tp_amount` and so on."""
    y, flagged = np.asarray(y, bool), flags(s, threshold, higher_is)
    w = row_weights(y, weights, base_rate)
    masks = {"tp": y & flagged, "fp": ~y & flagged, "fn": y & ~flagged, "tn": ~y & ~flagged}
    found = {cell: float(w[mask].sum()) for cell, mask in masks.items()}
    if amounts is not None:
        money = w * np.asarray(amounts, float)
        found |= {f"{cell}_amount": float(money[mask].sum()) for cell, mask in masks.items()}
    return found


def ratio(top, bottom):
    return top / bottom if bottom else math.nan


def metrics(c, payoff=None, payoff_per_amount=None):
    """The result of `cells`, with every built-in metric added."""
    tp, fp, fn, tn = (c[cell] for cell in CELLS)
    total = tp + fp + fn + tn
    precision, recall, fpr = ratio(tp, tp + fp), ratio(tp, tp + fn), ratio(fp, fp + tn)
    money = [c[cell] * value for cell, value in (payoff or {}).items()]
    money += [c[f"{cell}_amount"] * value for cell, value in (payoff_per_amount or {}).items()]
    return c | {
        "precision": precision,
        "recall": recall,
        "specificity": ratio(tn, fp + tn),
        "fpr": fpr,
        "npv": ratio(tn, tn + fn),
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
        "accuracy": (tp + tn) / total,
        "baseline_accuracy": (fp + tn) / total,
        "balanced_accuracy": (recall + 1 - fpr) / 2,
        "mcc": ratio(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "lift": ratio(precision * total, tp + fn),
        "ks": abs(recall - fpr),
        "flag_rate": (tp + fp) / total,
        "approval_rate": (fn + tn) / total,
        "bad_rate": ratio(fn, fn + tn),
        "base_rate": (tp + fn) / total,
        "flagged": tp + fp,
        "approved": fn + tn,
        "profit": sum(money) if money else math.nan,
        "profit_per_row": sum(money) / total if money else math.nan,
    }


def every_threshold(s, higher_is="positive"):
    """One threshold per split, from flagging nobody to flagging everyone."""
    cuts = [*np.unique(s).tolist(), math.inf]
    return cuts[::-1] if higher_is == "positive" else cuts


def best(points, metric, sign=1, at_least=None, at_most=None):
    """The first best of `points` (results of `metrics`) within the limits, or None."""
    allowed = [
        p
        for p in points
        if not math.isnan(p[metric])
        and all(p[name] >= bound - 1e-11 for name, bound in (at_least or {}).items())
        and all(p[name] <= bound + 1e-11 for name, bound in (at_most or {}).items())
    ]
    top = max((sign * p[metric] for p in allowed), default=0)
    return next((p for p in allowed if sign * p[metric] >= top - 1e-11 * max(abs(top), 1)), None)


def wins(y, s, higher_is="positive"):
    """For each positive (row) and negative (column): 1 if ranked right, a half if tied."""
    y, s = np.asarray(y, bool), np.asarray(s, float)
    upward = (np.sign(s[y][:, None] - s[~y]) + 1) / 2
    return upward if higher_is == "positive" else 1 - upward


def mean_and_variance(y, pairs, weights=None):
    """The weighted mean of a `wins` matrix (or a difference of two), and DeLong's variance."""
    y, w = np.asarray(y, bool), row_weights(y, weights)
    pos, neg = w[y] / w[y].sum(), w[~y] / w[~y].sum()
    mean = pos @ pairs @ neg
    variance = sum(
        ((share * (placement - mean)) ** 2).sum() / (1 - share @ share)
        if len(share) > 1
        else math.nan
        for share, placement in ((pos, pairs @ neg), (neg, pos @ pairs))
    )
    return mean, variance


def shortest_decimals(low, high, precision=np.float64):
    """The numbers on the coarsest decimal grid with low < t <= high, nearest the middle first."""
    low, high = float(low), float(high)
    middle = (Fraction(low) + Fraction(high)) / 2
    exponent = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    while True:
        step = Fraction(10) ** exponent
        near = [(middle // step + offset) * step for offset in (0, 1)]
        with np.errstate(over="ignore"):
            fits = [t for t in near if low < float(precision(float(t))) <= high]
        if fits:
            return [float(t) for t in sorted(fits, key=lambda t: abs(t - middle))]
        exponent -= 1
