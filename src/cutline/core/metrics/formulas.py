"""Formulas as data: trace arithmetic into a JSON tree, and compute such trees.

A tree is a number, a name, or `[operation, *operands]`. The page computes the same trees.
One that would be huge if written out is `["terms", *terms, body]`, in which `["term", i]` stands
for the value of the i-th term.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import repeat
from typing import Any, NoReturn, TypeAlias

import numpy as np

from ..checks import check_number, suggestion

Tree: TypeAlias = float | str | list[Any]
Formula: TypeAlias = Callable[[Any], Any]

MAX_DEPTH = 300
MAX_OPERATIONS = 10_000
_WRITTEN_OUT_UP_TO = 500


def _divide(top: Any, bottom: Any) -> Any:
    quotient = np.divide(top, bottom)
    return quotient if np.all(bottom) else np.where(bottom == 0, np.nan, quotient)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": _divide,
    "power": np.power,
    "negative": np.negative,
    "absolute": np.absolute,
    "sqrt": np.sqrt,
    "log": np.log,
    "exp": np.exp,
    "minimum": np.minimum,
    "maximum": np.maximum,
    "otherwise": lambda value, fallback: np.where(np.isnan(value), fallback, value),
}


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError(
        "A metric must be plain arithmetic, so that the page can compute it: it cannot branch or "
        "compare (if, max, <, np.where) or call the math module. Use + - * / **, abs, np.sqrt, "
        "np.log, np.exp, np.minimum and np.maximum. Division by zero already gives NaN."
    )


def tree_of(value: Any) -> Tree:
    return value.tree if isinstance(value, Symbol) else check_number("A formula's constant", value)


def apply(operation: str, *operands: Any) -> "Symbol":
    depth = 1 + max((o.depth for o in operands if isinstance(o, Symbol)), default=0)
    if depth > MAX_DEPTH:
        raise ValueError(f"A metric nests more than {MAX_DEPTH} operations. Simplify it.")
    return Symbol([operation, *map(tree_of, operands)], depth)


def _operator(operation: str, reflected: bool = False) -> Callable[..., "Symbol"]:
    return lambda *operands: apply(operation, *(operands[::-1] if reflected else operands))


class Symbol:
    """Stands in for a number and records the arithmetic done on it."""

    def __init__(self, tree: Tree, depth: int = 0):
        self.tree, self.depth = tree, depth

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", True)
    __pow__, __rpow__ = _operator("power"), _operator("power", True)
    __neg__, __abs__ = _operator("negative"), _operator("absolute")
    __bool__ = __float__ = __int__ = __round__ = _refuse
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = __array_function__ = _refuse

    def __pos__(self) -> "Symbol":
        return self

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any
    ) -> "Symbol":
        if ufunc.__name__ not in OPERATIONS or method != "__call__" or options:
            _refuse()
        return apply(ufunc.__name__, *operands)


def is_of_amounts(name: str) -> bool:
    return name.endswith("_amount") or name == "amount_recall"


class Symbols:
    """The `c` that a formula receives: `c.tp` is the symbol for tp."""

    def __init__(self, names: Collection[str] | None):
        self._names = names

    def __getattr__(self, name: str) -> Symbol:
        if self._names is not None and name not in self._names:
            hint = "Pass amount= first." if is_of_amounts(name) else suggestion(name, self._names)
            raise ValueError(f"A metric uses c.{name}, which does not exist. {hint}")
        return Symbol(name)


def _with_shared_terms(tree: Tree) -> Tree:
    """The tree, with each reused part written once if writing them out would make it huge."""
    uses: Counter[int] = Counter()
    sizes: dict[int, int] = {}
    terms: list[Tree] = []
    references: dict[int, Tree] = {}

    def size(part: Tree) -> int:
        if not isinstance(part, list):
            return 0
        uses[id(part)] += 1
        if len(uses) > MAX_OPERATIONS:
            raise ValueError(f"A metric has more than {MAX_OPERATIONS:,} operations. Simplify it.")
        if id(part) not in sizes:
            sizes[id(part)] = 1 + sum(map(size, part[1:]))
        return sizes[id(part)]

    def shared(part: Tree) -> Tree:
        if not isinstance(part, list):
            return part
        if id(part) not in references:
            written = [part[0], *map(shared, part[1:])]
            if uses[id(part)] == 1:
                return written
            references[id(part)] = ["term", len(terms)]
            terms.append(written)
        return references[id(part)]

    if size(tree) <= _WRITTEN_OUT_UP_TO:
        return tree
    body = shared(tree)
    return ["terms", *terms, body] if terms else body


def trace(formula: Formula, names: Collection[str] | None = None) -> Tree:
    """The tree of a formula, which may use only `names` when they are given."""
    return _with_shared_terms(tree_of(formula(Symbols(names))))


class Scope:
    """Computes named formulas from given values (numbers or arrays), each at most once."""

    def __init__(self, definitions: Mapping[str, Tree], values: Mapping[str, Any]):
        self.definitions = definitions
        self.values = dict(values)

    def __getitem__(self, tree: Tree) -> Any:
        with np.errstate(all="ignore"):
            return self._compute(tree)

    def _compute(self, tree: Tree, terms: Sequence[Any] = ()) -> Any:
        if isinstance(tree, str):
            if tree not in self.values:
                self.values[tree] = self._compute(self.definitions[tree])
            return self.values[tree]
        if not isinstance(tree, list):
            return tree
        if tree[0] == "term":
            return terms[tree[1]]
        if tree[0] == "terms":
            values: list[Any] = []
            for term in tree[1:]:
                values.append(self._compute(term, values))
            return values[-1]
        return OPERATIONS[tree[0]](*map(self._compute, tree[1:], repeat(terms)))
