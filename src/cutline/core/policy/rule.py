"""`Rule`: a decision as plain data. `Policy` is its public face."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..checks import listing
from ..decision import Decision
from ..direction import Direction, read_direction
from ..inputs.scoring import Scoring
from ..metrics.payoffs import NO_PAYOFFS, Payoffs
from ..types import HigherIs
from .evidence import Evidence
from .goal import StoredGoal
from .groups import group_key


class ReadOnlyDict(dict[Any, float]):
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A Policy cannot be changed. Make another with cl.Policy(...).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)


class Actions(NamedTuple):
    flag: str = "flag"
    let_pass: str = "pass"
    review: str = "review"

    @classmethod
    def read(cls, names: Iterable[str] | None) -> "Actions":
        if names is None:
            return cls()
        given = tuple(names) if isinstance(names, list | tuple) else ()
        if len(given) not in (2, 3) or not all(isinstance(n, str) and n.strip() for n in given):
            raise ValueError(
                "action_names must be the actions for the rows flagged, let through and perhaps "
                f'reviewed, such as ("decline", "approve", "refer"), not {names!r}.'
            )
        spare = next(name for name in ("review", "refer", "check") if name not in given)
        return cls(*map(str, (*given, spare)[:3]))


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """Decision, a direction and actions, with what it takes to read new scores as the old were."""

    threshold: float
    review_threshold: float | None = None
    thresholds: Mapping[Any, float] | None = None
    """Each segment's own threshold, or each class's if there are `classes`."""
    higher_is: HigherIs = "positive"
    action_names: Actions = Actions()  # noqa: RUF009
    classes: tuple[Any, ...] | None = None
    """The classes, in the order of the scores' columns."""
    segment_column: str | None = None
    scoring: Scoring = field(default_factory=Scoring)
    negates: bool = False
    """Whether the cuts are on minus what is given, as for `decision_function`'s first class."""
    precision: type = np.float64
    positive: Any = None
    """The label that it was chosen to flag, if known."""
    payoffs: Payoffs = NO_PAYOFFS
    base_rate: float | None = None
    """The hypothetical base rate that it was chosen under, if any."""
    evidence: Evidence = field(default_factory=Evidence)
    stored_goal: StoredGoal | None = None
    known_segments: tuple[Any, ...] = ()
    """Every segment of the rows that it was chosen on, if some have thresholds of their own."""
    sql_column: str | None = None
    """What SQL calls the scores, if not their own name. It may follow a table, as in `loans.pd`."""
    sql_segments: str | None = None
    tidy_segments: bool = False
    """Whether the segments that it was chosen on needed no more than plain TRIM and LOWER."""

    def __post_init__(self) -> None:
        direction = self.direction
        if self.review_threshold is None:
            return
        if self.classes:
            raise ValueError("review_threshold does not go with thresholds by class. Give one.")
        direction.check_band(self.threshold, self.review_threshold)
        if len(set(self.action_names)) < 3:
            raise ValueError(
                f"action_names are {listing(self.action_names)}, so reviewed rows could not be "
                "told from the others. Give three different names: flagged, let through, reviewed."
            )

    @property
    def direction(self) -> Direction:
        return read_direction(self.higher_is)

    @property
    def by_segment(self) -> Mapping[Any, float]:
        return {} if self.classes else self.thresholds or {}

    @property
    def own_thresholds(self) -> dict[str, float]:
        """`thresholds` by `group_key`."""
        return {group_key(name): cut for name, cut in (self.thresholds or {}).items()}

    @property
    def decision(self) -> Decision:
        """Its cuts, with each segment under its `group_key`."""
        own = self.own_thresholds if self.by_segment else None
        return Decision(self.threshold, self.review_threshold, own)

    def _identity(self) -> tuple[Any, ...]:
        def split(cut: float | None) -> Any:
            return (self.scoring.grade_at(cut),) if self.scoring.grades and cut is not None else cut

        own = frozenset((key, split(cut)) for key, cut in self.own_thresholds.items())
        return (
            (split(self.threshold), split(self.review_threshold), own),
            (self.higher_is, self.negates, self.scoring.grades),
            tuple(map(group_key, self.classes or ())),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())


def altered(rule: Rule, **changes: Any) -> Rule:
    """`dataclasses.replace`, which cannot call a `Policy`'s own constructor."""
    return Rule(**vars(rule) | changes)
