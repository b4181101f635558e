"""A user's own metric as data, so that a goal can keep it in a file."""

import json
from collections.abc import Collection
from typing import Any, Self

from ..checks import check_number
from .formulas import MAX_DEPTH, OPERATIONS, Formula, Symbol, Tree, trace

UNNAMED = "own metric"


class OwnMetric(str):
    """Reads and compares as its name, and can be passed wherever a formula can."""

    tree: Tree

    def __new__(cls, name: str, tree: Tree) -> Self:
        metric = super().__new__(cls, name)
        metric.tree = json.loads(json.dumps(tree))  # as a file gives it back
        return metric

    def __call__(self, _: Any) -> Symbol:
        return Symbol(self.tree)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.tree)


def own_metric(given: Any, names: Collection[str]) -> OwnMetric | None:
    """From a formula or a (name, formula) pair, which may use `names`. None for anything else."""
    if isinstance(given, OwnMetric):
        check_tree(given.tree, names)
        return given
    if isinstance(given, tuple) and len(given) == 2 and given[0] and callable(given[1]):
        return OwnMetric(str(given[0]), trace(given[1], names))
    return OwnMetric(_name_of(given, names), trace(given, names)) if callable(given) else None


def _name_of(formula: Formula, taken: Collection[str]) -> str:
    name = getattr(formula, "__name__", "")
    if not name.isidentifier():
        return UNNAMED
    return f"own {name}" if name in taken else name


def check_tree(tree: Any, names: Collection[str], terms: int = 0, depth: int = 0) -> None:
    """Refuse what `trace` could not have given. `terms` is how many of them it may refer to."""
    if depth > MAX_DEPTH + 1:
        raise ValueError(f"A metric nests more than {MAX_DEPTH} operations. Simplify it.")
    match tree:
        case str():
            trace(lambda c: getattr(c, tree), names)
        case ["term", int() as place] if 0 <= place < terms:
            pass
        case ["terms", _, *_] if depth == 0:
            for place, term in enumerate(tree[1:]):
                check_tree(term, names, place, 1)
        case [str() as operation, *operands] if operation in OPERATIONS:
            if len(operands) != getattr(OPERATIONS[operation], "nin", 2):
                raise ValueError(f"A formula gives {operation!r} {len(operands)} operands.")
            for operand in operands:
                check_tree(operand, names, terms, depth + 1)
        case list():
            raise ValueError(f"A formula holds {tree[:1]!r}, which is no operation.")
        case _:
            check_number("A formula's constant", tree)
