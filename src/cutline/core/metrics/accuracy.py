"""A diagnostic test's figures and their intervals, as formulas, so that they follow a drag."""

from functools import cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from .formulas import Symbol, Tree, apply
from .rate_intervals import Estimate, least_ratio

REPORTED = ("sensitivity", "specificity", "ppv", "npv", "lr_pos", "lr_neg")
RATES_USED = ("recall", "fnr", "specificity", "fpr", "precision", "npv", "base_rate")
"""Each one's `_slack`, which is z squared over its effective rows, must be in scope."""

HeldRate: TypeAlias = Literal["recall", "specificity"]


class Chosen(NamedTuple):
    """A threshold that was chosen to hold one rate, and what the other may be where it holds."""

    held: HeldRate
    target: float
    recall: float
    specificity: float
    """Both as counted at the threshold. The wider intervals apply only while they are these."""
    low: float
    high: float


def _when(switch: Symbol, on: Symbol, off: Symbol) -> Symbol:
    """`switch` is 1 or 0. The root of -1 makes the other branch NaN."""
    return apply("otherwise", on + np.sqrt(switch - 1), off + np.sqrt(-switch))


def is_nonzero(value: Symbol) -> Symbol:
    return apply("minimum", apply("maximum", abs(value) - 1e-9, 0) * 1e18, 1)


class _Formulas:
    """Names each interval, so that those which build on it stay short."""

    def __init__(self) -> None:
        self.named: dict[str, Tree] = {}

    def name(self, name: str, value: Symbol, low: Symbol, high: Symbol) -> Estimate:
        self.named |= {name: value.tree, f"{name}_low": low.tree, f"{name}_high": high.tree}
        return Estimate.named(name)

    def wilson(self, rate: str) -> Estimate:
        """With continuity correction. Without it, 99% of 50 rows is covered 91% of the time."""
        value, slack = Symbol(rate), Symbol(f"{rate}_slack")
        half_row = slack / (2 * Symbol("z") ** 2)
        ends = []
        for sign, clip, limit in ((-1, "maximum", 0), (1, "minimum", 1)):
            moved = apply(clip, value + sign * half_row, limit)
            reach = np.sqrt(slack * (moved * (1 - moved) + slack / 4))
            end = (moved + slack / 2 + sign * reach) / (1 + slack)
            # Rounding must not lift the bound of 0 in 50 above zero.
            ends.append(apply(clip, end + sign * 1e-15, limit))
        return self.name(f"corrected_{rate}", value, *ends)

    def ratio(self, name: str, top: Estimate, bottom: Estimate) -> Estimate:
        """Its upper end is infinite where `bottom` may be zero."""
        undefined = 0 * (top.value + bottom.value)
        low, inverse = (
            apply("otherwise", least_ratio(*pair), undefined)
            for pair in ((top, bottom), (bottom, top))
        )
        return self.name(name, top.value / bottom.value, low, abs(inverse) ** -1)

    def after_test(self, name: str, ratio: Estimate, before: Estimate) -> Estimate:
        """The chance of being positive, from the odds `before` and a likelihood ratio."""

        def end(sign: int, own: Symbol, theirs: Symbol) -> Symbol:
            squares = np.log(own / ratio.value) ** 2 + np.log(theirs / before.value) ** 2
            odds = ratio.value * before.value * np.exp(sign * np.sqrt(squares))
            return _share(apply("otherwise", odds, own * theirs))

        low, high = end(-1, ratio.low, before.low), end(1, ratio.high, before.high)
        return self.name(name, _share(ratio.value * before.value), low, high)

    def from_rates(self, prefix: str, rates: list[Estimate], odds: Estimate) -> list[Estimate]:
        """`REPORTED`, from recall, fnr, specificity and fpr, and the odds of being positive."""
        recall, fnr, specificity, fpr = rates
        lr_pos = self.ratio(f"{prefix}_lr_pos", recall, fpr)
        lr_neg = self.ratio(f"{prefix}_lr_neg", fnr, specificity)
        ppv = self.after_test(f"{prefix}_ppv", lr_pos, odds)
        npv = _rest(self.after_test(f"{prefix}_missed", lr_neg, odds))
        return [recall, specificity, ppv, npv, lr_pos, lr_neg]


def _share(odds: Symbol) -> Symbol:
    return 1 - 1 / (1 + odds)


def _rest(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.high, 1 - share.low)


def _rates_where_held(chosen: Chosen) -> list[Estimate]:
    held = Estimate(*[Symbol(chosen.target)] * 3)
    name = "specificity" if chosen.held == "recall" else "recall"
    other = Estimate(Symbol(name), Symbol(chosen.low), Symbol(chosen.high))
    recall, specificity = (held, other) if chosen.held == "recall" else (other, held)
    if chosen.target < 1:
        return [recall, _rest(recall), specificity, _rest(specificity)]
    # With no errors at all, a ratio of errors is 0 or infinite. The threshold's own then stands.
    unknown = Estimate(*[Symbol(0.0) / 0] * 3)
    fnr, fpr = (unknown, _rest(other)) if chosen.held == "recall" else (_rest(other), unknown)
    return [recall, fnr, specificity, fpr]


@cache
def _at_any_threshold() -> tuple[dict[str, Tree], list[Estimate], Estimate]:
    formulas, is_given = _Formulas(), Symbol("base_rate_is_given")
    *rates, precision, npv, base_rate = map(formulas.wilson, RATES_USED)
    shares = (_when(is_given, base_rate.value, end) for end in base_rate)
    odds = formulas.name("odds_before", *(share * (1 - share) ** -1 for share in shares))
    found = formulas.from_rates("own", rates, odds)
    for place, counted in ((2, precision), (3, npv)):
        ends = (_when(is_given, *pair) for pair in zip(found[place], counted, strict=True))
        found[place] = formulas.name(f"either_{REPORTED[place]}", *ends)
    return formulas.named, found, odds


def accuracy_definitions(chosen: Chosen | None = None) -> dict[str, Tree]:
    """`reported_ppv_low` and so on. `base_rate_is_given` must be in scope, as 1 or 0.

    At a chosen threshold, an interval holds both that threshold's own figure and the figure where
    the held rate truly is its target.
    """
    named, found, odds = _at_any_threshold()
    formulas = _Formulas()
    if chosen:
        gaps = (abs(Symbol(rate) - getattr(chosen, rate)) for rate in ("recall", "specificity"))
        formulas.named["is_as_chosen"] = (1 - is_nonzero(sum(gaps, Symbol(0.0)))).tree
        only_there = np.sqrt(Symbol("is_as_chosen") - 1)
        held = formulas.from_rates("held", _rates_where_held(chosen), odds)
        found = [
            Estimate(
                own.value,
                apply("otherwise", apply("minimum", own.low, wide.low) + only_there, own.low),
                apply("otherwise", apply("maximum", own.high, wide.high) + only_there, own.high),
            )
            for own, wide in zip(found, held, strict=True)
        ]
    for name, each in zip(REPORTED, found, strict=True):
        formulas.name(f"reported_{name}", Symbol(name), each.low, each.high)
    return named | formulas.named
