"""`Calibration`: the public face of the figures and the repairs."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

from .. import storage
from ..checks import check_choice
from ..direction import Direction, read_direction
from ..evaluation import Evaluation, holdout_of
from ..inputs.containers.columns import column_name
from ..inputs.rows import Rows
from ..inputs.scoring import Scoring
from ..installed import require
from ..progress import finish
from ..reading import read_sources
from ..sample import Sample, face_of, sample_of
from ..signatures import documented
from ..table import Table
from ..types import Column, HigherIs, Missing
from . import unsorted
from .backtest import Concentration, backtest_table, concentration_of, empty_grades
from .figures import Figures
from .maps import Method
from .probabilities import check_calibratable
from .repair import Repair, repair


@documented
class Calibration(Figures):
    """How well probabilities match outcomes. Each figure is computed when first asked for.

    The keywords are those of `Evaluation`. With `higher_is="negative"`, `y_prob` is the
    probability of the negative class, and every figure is about `1 - y_prob`.

    >>> cal = Calibration([1, 0, 1, 0, 0, 1, 0, 1], [0.2] * 8)
    >>> cal.test.finding
    'cannot tell'
    >>> cal.on_average
    'Predicts 20.0% on average; 50.0% observed'
    >>> round(cal.brier, 2), round(cal.ece, 2)
    (0.34, 0.3)
    """

    _unsorted: tuple[Rows, Direction] | None = None

    def __init__(
        self,
        y_true: Column,
        y_prob: Column,
        *,
        data: Any = None,
        pos_label: Any = None,
        higher_is: HigherIs = "positive",
        sample_weight: Column = None,
        amount: Column = None,
        groups: Column = None,
        missing: Missing = "raise",
        classes: Iterable[Any] | None = None,
        logits: bool = False,
    ):
        require("Calibration", "scipy")
        direction = read_direction(higher_is)
        (source,) = read_sources(
            y_true,
            {"y_prob": y_prob},
            data=data,
            pos_label=pos_label,
            sample_weight=sample_weight,
            amount=amount,
            groups=groups,
            missing=missing,
            classes=classes,
            logits=logits,
            one_class=True,
            sort=False,
        )
        if source.rows and unsorted.can_wait(source.rows):
            self._unsorted = source.rows, direction
        else:
            scoring = getattr(source, "read_as", Scoring(column_name(y_prob), missing))
            self._sample = check_calibratable(Sample.of(source, direction, scoring))

    @cached_property
    def _sample(self) -> Sample:  # type: ignore[override]
        assert self._unsorted
        rows, direction = self._unsorted
        return Sample.of(rows, direction, rows.read_as)

    @cached_property
    def brier(self) -> float:
        return (self._unsorted and unsorted.brier_of(*self._unsorted)) or super().brier

    @classmethod
    def of(cls, ev: Evaluation) -> Self:
        """From an evaluation of probabilities, without sorting again."""
        require("Calibration", "scipy")
        if not isinstance(ev, Evaluation):
            raise TypeError("ev must be an Evaluation. For columns, use cl.Calibration(y, p).")
        return face_of(cls, check_calibratable(sample_of(ev)))

    def backtest(
        self, grades: Column = None, *, data: Any = None, level: float = 0.95, adjust: bool = True
    ) -> Table:
        """Tests each grade, and then the portfolio, for a probability that is too low.

        `grades` holds each row's grade. Without it, each distinct probability is a grade. True
        probabilities show an amber or red `light` anywhere in at most 5% of back-tests, and a
        red one in at most 1%. `light_alone` is each grade's light by its own Jeffreys test, as
        validators give it, and `adjust=False` puts that in `light`. `level` is that of the
        interval from `low` to `high`.

        >>> import cutline as cl
        >>> y, p = [0] * 50 + [1] * 10 + [0] * 40, [0.01] * 50 + [0.05] * 50
        >>> table = cl.Calibration(y, p).backtest(["A"] * 50 + ["B"] * 50)
        >>> table["grade"].tolist(), table["light"].tolist()
        (['A', 'B', 'Portfolio'], ['green', 'red', 'red'])
        """
        check_choice("adjust", adjust, (True, False))
        return backtest_table(self._counts, self._graded(grades, data), level, adjust)

    def concentration(self, grades: Column = None, *, data: Any = None) -> Concentration:
        """How unevenly the rows are spread over the grades, a categorical's empty ones too.

        >>> import cutline as cl
        >>> cl.Calibration([0, 0, 0, 1], [0.1, 0.1, 0.1, 0.5]).concentration().herfindahl
        0.625
        """
        graded = self._graded(grades, data)
        if grades is None:
            return concentration_of(graded)
        filled = graded.labels["grade"].tolist()
        return concentration_of(graded, empty_grades(self._sample, grades, data, filled))

    def repair(
        self,
        method: Method = "isotonic",
        *,
        fit_on: "Evaluation | Calibration | None" = None,
        folds: int = 5,
        seed: int = 0,
    ) -> Repair:
        """Recalibrate, and measure the change on rows that the map was not fitted on.

        The map is fitted on `fit_on`, a separate sample, or else cross-fitted in `folds` folds.
        """
        if isinstance(fit_on, Calibration):
            fit_on = face_of(Evaluation, sample_of(fit_on))
        other = None if fit_on is None else holdout_of(self._sample, fit_on, "fit_on")
        return finish(repair(self, method, fit_on=other, folds=folds, seed=seed), "Recalibrating")

    def __getstate__(self) -> dict[str, Any]:
        return storage.stored(self._sample)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._sample = storage.restored(state)

    def __copy__(self) -> Self:
        return face_of(type(self), self._sample)

    def __deepcopy__(self, memo: Any) -> Self:
        return self.__copy__()  # a sample never changes, and a copy keeps its frame


Calibration.__module__ = "cutline"  # the name that a pickle records
__test__ = {"Calibration": Calibration}  # doctest skips a class of another module
