"""What each cell earns or costs."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from ..checks import check_choice, check_number
from .cells import CELLS, REVIEW_CELLS
from .formulas import Symbol, Tree, apply

Payoff: TypeAlias = Mapping[str, float]
PAID_CELLS = CELLS + REVIEW_CELLS

PAYOFF_DEFAULTS: dict[str, Tree] = {
    f"{cell}_{kind}": "unpriced" for cell in PAID_CELLS for kind in ("payoff", "payoff_per_amount")
}
"""A cell that is left out is worth `unpriced`: 0, or undefined when there is no payoff at all."""


class Payoffs(NamedTuple):
    per_row: Payoff
    per_amount: Payoff

    @classmethod
    def read(cls, per_row: Payoff | None, per_amount: Payoff | None) -> "Payoffs":
        return cls(_read("payoff", per_row), _read("payoff_per_amount", per_amount))

    @property
    def given(self) -> bool:
        return bool(self.per_row or self.per_amount)

    def values(self) -> dict[str, float]:
        """The formulas' parameters."""
        values = {f"{cell}_payoff": value for cell, value in self.per_row.items()}
        values |= {f"{cell}_payoff_per_amount": value for cell, value in self.per_amount.items()}
        return values | {"unpriced": 0.0 if self.given else np.nan}


NO_PAYOFFS = Payoffs({}, {})


def money_in(cell: str, has_amounts: bool, may_be_unknown: bool = False) -> Tree:
    def worth(size: str, payoff: str) -> Symbol:
        money: Symbol = Symbol(size) * Symbol(payoff)
        # A cell that earns nothing a row earns nothing, however many rows it has.
        zero_if_free = apply("sqrt", 0 - abs(Symbol(payoff)))
        return apply("otherwise", money, zero_if_free) if may_be_unknown else money

    money = worth(cell, f"{cell}_payoff")
    if has_amounts:
        money += worth(f"{cell}_amount", f"{cell}_payoff_per_amount")
    return money.tree


def _read(argument: str, payoff: Payoff | None) -> dict[str, float]:
    if payoff is None:
        return {}
    if not isinstance(payoff, Mapping):
        raise TypeError(f'{argument} must be a dict by cell, such as {{"fp": -1, "fn": -5}}.')
    by_cell = {str(cell).strip().lower(): value for cell, value in payoff.items()}
    for cell in by_cell:
        check_choice(f"A key of {argument}", cell, PAID_CELLS)
        if np.ndim(by_cell[cell]):
            raise TypeError(
                f"{argument}[{cell!r}] must be one number. For money that differs by row, pass "
                f'amount= and payoff_per_amount={{"{cell}": -1}}.'
            )
    return {cell: check_number(f"{argument}[{cell!r}]", value) for cell, value in by_cell.items()}
