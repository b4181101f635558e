"""Split a formula into what the threshold decides and what the review threshold decides.

Nearly every metric is a sum of two such parts, which is why the best pair can be found exactly
without trying every pair.
"""

from collections import defaultdict
from functools import cache, reduce
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..direction import UPWARD
from ..metrics.catalog import definitions
from ..metrics.cells import Shape
from ..metrics.formulas import Scope, Tree
from ..metrics.payoffs import PAID_CELLS, Payoffs

CutName: TypeAlias = Literal["threshold", "review_threshold"]
CUT_NAMES: tuple[CutName, CutName] = ("threshold", "review_threshold")

_FIRST, _SECOND = 1, 2

_Terms: TypeAlias = dict[tuple[int, int | str], float]
"""Each term's factor, by the thresholds that move it (as bits) and a key to its tree."""
_CONSTANT = (0, "")


class Parts(NamedTuple):
    """A formula is `first + second + constant`. A part is None where its threshold has no say."""

    first: Tree | None
    second: Tree | None
    constant: float


class _Expansion:
    def __init__(self, scope: Scope):
        self.scope = scope
        self.trees: dict[int | str, Tree] = {}
        self._known: dict[int | str, _Terms] = {}

    def terms(self, tree: Tree) -> _Terms:
        if not isinstance(tree, str | list):
            return {_CONSTANT: tree}
        key = tree if isinstance(tree, str) else id(tree)
        if key not in self._known:
            self.trees[key] = tree
            found = self._name(tree) if isinstance(tree, str) else self._operation(tree)
            self._known[key] = {term: factor for term, factor in found.items() if factor}
        return self._known[key]

    def _name(self, name: str) -> _Terms:
        if name.endswith("_review") or name == "review_threshold":
            return {(_SECOND, name): 1.0}
        if name.endswith("_below") or name == "threshold":
            return {(_FIRST, name): 1.0}
        if name in self.scope.values and not np.ndim(self.scope.values[name]):
            return {_CONSTANT: float(self.scope.values[name])}
        return self.terms(self.scope.definitions[name])

    def _operation(self, tree: list[Tree]) -> _Terms:
        if tree[0] == "terms":  # too large to look into
            return {(_FIRST | _SECOND, id(tree)): 1.0}
        operation, operands = tree[0], [self.terms(operand) for operand in tree[1:]]
        moved = [reduce(int.__or__, (by for by, _ in terms), 0) for terms in operands]
        numbers = [terms.get(_CONSTANT, 0.0) for terms in operands]
        if not any(moved):
            return {_CONSTANT: float(self.scope[[operation, *numbers]])}
        factors: tuple[float, ...]
        match operation:
            case "add":
                factors = 1, 1
            case "subtract":
                factors = 1, -1
            case "negative":
                factors = (-1,)
            case "multiply" if not all(moved):
                factors = (numbers[1], 0) if moved[0] else (0, numbers[0])
            case "divide" if not moved[1] and numbers[1]:
                factors = 1 / numbers[1], 0
            case _:
                return {(reduce(int.__or__, moved), id(tree)): 1.0}
        total: _Terms = defaultdict(float)
        for factor, terms in zip(factors, operands, strict=True):
            for term, own in terms.items():
                total[term] += factor * own
        return total


def separate(scope: Scope, tree: Tree) -> Parts | None:
    """The parts of a formula in a scope of many pairs, or None if it has no such parts."""
    expansion = _Expansion(scope)
    terms = expansion.terms(tree)
    if any(by == _FIRST | _SECOND for by, _ in terms):
        return None

    def part(side: int) -> Tree | None:
        found: list[Tree] = [
            ["multiply", factor, expansion.trees[key]]
            for (by, key), factor in terms.items()
            if by == side
        ]
        return reduce(lambda left, right: ["add", left, right], found) if found else None

    return Parts(part(_FIRST), part(_SECOND), terms.get(_CONSTANT, 0.0))


def _cuts_of(tree: Tree) -> int:
    """On a made-up sample in which no two payoffs cancel."""
    shape = Shape(UPWARD, has_amounts=True, reviewing=True, has_unlabelled=True)
    sides = ("pos", "neg", "unlabelled")
    totals = {f"{side}_{name}": 1.0 for side in sides for name in ("weight", "amount")}
    prices = {cell: 2.0**place for place, cell in enumerate(PAID_CELLS)}
    scope = Scope(definitions(shape), totals | Payoffs(prices, prices).values())
    return reduce(int.__or__, (by for by, _ in _Expansion(scope).terms(tree)), 0)


_cuts_of_name = cache(_cuts_of)


def cuts_that_move(*trees: Tree) -> list[CutName]:
    """Beside a review band, the cuts on which any of these formulas depends.

    >>> cuts_that_move("recall"), cuts_that_move("bad_rate")
    (['threshold'], ['review_threshold'])
    """
    each = (_cuts_of_name(tree) if isinstance(tree, str) else _cuts_of(tree) for tree in trees)
    moved = reduce(int.__or__, each, 0)
    return [name for name, bit in zip(CUT_NAMES, (_FIRST, _SECOND), strict=True) if moved & bit]
