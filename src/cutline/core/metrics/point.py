"""One threshold and everything that follows from it."""

import copy
import math
from collections.abc import Collection, Mapping
from typing import Any

from ..checks import suggestion
from ..signatures import documented
from ..table import readable, typed
from .catalog import METRICS, REVIEW_METRICS
from .cells import CELLS, REVIEW_CELLS
from .formulas import Formula, Scope, Tree, trace


class OperatingPoint:
    """The confusion matrix at `threshold`, with every metric as an attribute.

    `tp`, `fp`, `fn` and `tn` are ints when they are whole. An undefined metric is NaN.

    >>> point = cl.Evaluation([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.8]).at(0.5)
    >>> point.tp, point.precision
    (1, 0.5)
    """

    __slots__ = (
        "_hypothetical_rate",
        "_names",
        "_own",
        "_review_threshold",
        "_scope",
        "_searched",
        "_threshold",
    )

    def __init__(
        self,
        threshold: float,
        scope: Scope,
        names: Collection[str],
        own: Mapping[str, Tree] | None = None,
        review_threshold: float | None = None,
        base_rate: float | None = None,
    ):
        """`base_rate` is the hypothetical one that the rows were reweighted to, if any."""
        self._threshold, self._scope, self._names, self._own = threshold, scope, names, own or {}
        self._review_threshold, self._hypothetical_rate = review_threshold, base_rate
        self._searched: str | None = None

    @property
    def threshold(self) -> float:
        return self._threshold

    @property
    def review_threshold(self) -> float | None:
        return self._review_threshold

    @property
    def searched(self) -> str | None:
        """How `best` found this point, if it could not try every one."""
        return self._searched

    def found_by(self, words: str) -> "OperatingPoint":
        point = copy.copy(self)
        point._searched = words  # noqa: SLF001 (a copy of itself)
        return point

    def __getattr__(self, name: str) -> float:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._own:
            return float(self._scope[self._own[name]])
        if name not in self._names:
            raise AttributeError(f"There is no metric {name!r}. {suggestion(name, self._names)}")
        value = float(self._scope[name])
        return int(value) if name in CELLS + REVIEW_CELLS and value.is_integer() else value

    def __dir__(self) -> list[str]:
        return [
            "threshold",
            "review_threshold",
            "searched",
            "compute",
            "to_dict",
            *self._names,
            *self._own,
        ]

    @documented
    def compute(self, formula: Formula) -> float:
        """A metric of your own, such as `lambda c: 5 * c.tp / (5 * c.tp + 4 * c.fn + c.fp)`."""
        return float(self._scope[trace(formula, self._names)])

    def to_dict(self) -> dict[str, float | None]:
        """The thresholds and every figure, fit for strict JSON: an undefined figure is None."""
        names = ["threshold", *CELLS, *METRICS, *self._own]
        if self._review_threshold is not None:
            names += ["review_threshold", *REVIEW_CELLS, *REVIEW_METRICS]
        values = {name: getattr(self, name) for name in names}
        return {name: value if math.isfinite(value) else None for name, value in values.items()}

    def _identity(self) -> str:
        # As text, so that an undefined profit equals itself.
        names = ("threshold", "review_threshold", *CELLS, *REVIEW_CELLS, "profit")
        return repr([getattr(self, name) for name in names])

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, OperatingPoint) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        cuts, cells = [f"threshold={typed(self.threshold)}"], list(CELLS)
        if self._review_threshold is not None:
            cuts.append(f"review_threshold={typed(self._review_threshold)}")
            cells += REVIEW_CELLS
        names = [*cells, "precision", "recall", *(["profit"] * (self.profit == self.profit))]
        figures = [f"{name}={readable(getattr(self, name)).replace(',', '')}" for name in names]
        if self._hypothetical_rate is not None:
            figures.append(f"at a hypothetical base rate of {100 * self._hypothetical_rate:.6g}%")
        return f"OperatingPoint({', '.join(cuts + figures)})"
