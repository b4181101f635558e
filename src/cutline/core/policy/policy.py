"""`Policy`: the decision, apart from any data."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self

from ..decision import Decision
from ..metrics.point import OperatingPoint
from ..sample import Face, Sample
from ..search.whole_policy import point_under
from ..signatures import documented
from ..types import ActionNames, Column, Flags, HigherIs, Missing
from . import deciding, shares, wording
from .arguments import place_of_class, read_cuts, read_rule
from .evidence import ClassEvidence, Evidence, Findings, LiveEvidence, literals
from .files import saving
from .files.guarded import File
from .fitting import check_fits
from .goal import Arguments, StoredGoal, arguments_of, for_class
from .groups import group_key, plain_name
from .retraining.checking import Check, checked
from .retraining.refitting import refitted
from .retraining.rows import NewRows
from .rule import Actions, Rule, altered
from .sql.dialects import DIALECT_NAMES
from .sql.query import Query
from .template import Slot, Template, fill

__all__ = [
    "DIALECT_NAMES",
    "Policy",
    "Slot",
    "Template",
    "check_fits",
    "code_template",
    "literals",
    "policy_for",
    "policy_for_classes",
]


@documented
class Policy(Rule):
    """A decision that works with no data and no widget, and never changes.

    Rows between `review_threshold` and `threshold` are reviewed. `thresholds` gives some segments
    their own, or some of `classes`, which name the columns of (n, k) scores; `score_of` reads one
    of those columns alone. `action_names` are for the rows flagged, let through and reviewed.
    `column` is the scores' name in SQL, or a list with one for each class.
    `goal` is what it was chosen for, as the arguments of `Evaluation.best`.
    The other keywords say how new scores are read, and a widget's policy has them filled in.
    Two policies are equal when they make the same cuts, whatever their names and history.

    >>> policy = Policy(0.5, review_threshold=0.2, action_names=("decline", "approve"))
    >>> print(policy)
    Decline when the score is 0.5 or above; else review when it is 0.2 or above; otherwise approve.
    >>> policy.decide([0.1, 0.2, 0.5, None]).tolist()
    ['approve', 'review', 'decline', None]
    """

    def __init__(
        self,
        threshold: float | str,
        review_threshold: float | str | None = None,
        thresholds: Mapping[Any, float | str] | None = None,
        higher_is: HigherIs = "positive",
        *,
        action_names: Iterable[str] | None = None,
        column: str | Iterable[str] | None = None,
        segment_column: str | None = None,
        missing: Missing = "raise",
        grades: Iterable[str] | None = None,
        classes: Iterable[Any] | None = None,
        score_of: Any = None,
        logits: bool = False,
        independent: bool = False,
        negate: bool = False,
        precision: str = "float64",
        goal: Mapping[str, Any] | None = None,
    ):
        arguments = {name: value for name, value in locals().items() if name != "self"}
        vars(self).update(vars(read_rule(**arguments)))

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("A Policy cannot be changed. Make another with cl.Policy(...).")

    @classmethod
    def of(cls, rule: Rule) -> Self:
        policy = cls.__new__(cls)
        vars(policy).update(vars(rule))
        return policy

    # What it was chosen for

    @property
    def column(self) -> str | None:
        """The name of the scores' column, if they were given by one."""
        return self.scoring.column

    @property
    def payoff(self) -> dict[str, float]:
        return dict(self.payoffs.per_row)

    @property
    def payoff_per_amount(self) -> dict[str, float]:
        return dict(self.payoffs.per_amount)

    @property
    def goal(self) -> Arguments | None:
        """The arguments of `Evaluation.best` that it was chosen by, if any."""
        return self.stored_goal and arguments_of(self.stored_goal)

    @property
    def figures(self) -> dict[str, float | None]:
        """What it did on the rows that it was chosen on, rounded."""
        return dict(self.evidence.findings.figures)

    # Applying it

    def flag(self, scores: Column, segments: Column = None, *, data: Any = None) -> Flags:
        """True for each flagged score. Missing ones are refused, or masked if `missing="drop"`.

        >>> Policy(0.5, thresholds={"rent": 0.3}).flag([0.4, 0.4], ["Rent", "own"]).tolist()
        [True, False]
        >>> Policy(0.5).flag(0.93)
        True
        """
        return deciding.flag(self, scores, segments, data)

    def decide(self, scores: Column, segments: Column = None, *, data: Any = None) -> ActionNames:
        """Each row's action by name, and None for a missing score or an unknown grade.

        >>> cl.Policy(0.6, review_threshold=0.3).decide([0.1, 0.4, 0.9, None]).tolist()
        ['pass', 'review', 'flag', None]
        >>> cl.Policy(0.6, thresholds={"rent": 0.3}).decide(0.4, "rent")
        'flag'
        """
        return deciding.decide(self, scores, segments, data)

    def to_sql(
        self, column: str | None = None, dialect: str = "ansi", *, segments: str | None = None
    ) -> str:
        """A predicate that is true for flagged rows, and NULL where the score is missing.

        >>> Policy(519, higher_is="negative").to_sql("loans.points", "mysql")
        'loans.points < 519'
        """
        return fill(Query(self, column, dialect, segments).predicate(), self)

    def to_sql_case(
        self, column: str | None = None, dialect: str = "ansi", *, segments: str | None = None
    ) -> str:
        """An expression for the action's name, which is NULL where the score is missing.

        >>> print(Policy(0.5).to_sql_case("pd", "mysql"))
        CASE
          WHEN pd >= 0.5 THEN 'flag'
          WHEN pd < 0.5 THEN 'pass'
        END
        """
        return fill(Query(self, column, dialect, segments).action(), self)

    def to_python(self) -> str:
        """Code that makes this policy again."""
        return fill(wording.python_code(self), self)

    def for_class(self, name: Any) -> "Policy":
        """One class's rule alone, from a policy with a threshold for each."""
        if not self.classes:
            raise ValueError("This policy has no thresholds by class. Use it as it is.")
        scoring = self.scoring.of_class(place_of_class("name", name, self.classes))
        cut = self.own_thresholds.get(group_key(name), self.threshold)
        alone = altered(self, threshold=cut, thresholds=None, classes=None, scoring=scoring)
        found = Findings(shares=shares.of_class(self.evidence.findings.shares, name))
        goal = for_class(self.stored_goal, name)
        return Policy.of(altered(alone, evidence=Evidence(found), stored_goal=goal))

    # On new scores

    def check(self, ev: Face | Mapping[Any, Face], segments: Column = None) -> Check:
        """Whether the goal's limits still hold on an `Evaluation`, or on `per_class`'s.

        A limit that holds is called broken at most 5% of the time.

        >>> policy = cl.Policy(0.3, goal={"metric": "recall", "at_least": {"precision": 0.7}})
        >>> policy.check(ev).verdict
        'broken'
        """
        return checked(self, NewRows.read(self, ev, segments))

    def refit(self, ev: Face | Mapping[Any, Face], segments: Column = None) -> "Policy":
        """A policy for new scores: by the same goal, or else with the same shares of rows.

        Raises `UnreachableGoal` if they cannot meet its limits.

        >>> w.policy.refit(cl.Evaluation("bad", "points", data=loans, higher_is="negative"))
        Policy(502, higher_is='negative')
        """
        rows = NewRows.read(self, ev, segments).priced(self)
        if not self.classes:  # the scores may be of any kind, but must be for the same event
            same_event = altered(policy_for(rows.sample, 0.0), positive=self.positive)
            check_fits(same_event, rows.sample, "policy", any_scale=True)
        (threshold, review, own), goal = refitted(self, rows), self.stored_goal
        by_name = own and {rows.names[key]: cut for key, cut in own.items()}
        if self.classes:
            classes = {rows.names[key]: sample for key, sample in rows.parts.items()}
            return policy_for_classes(
                classes, by_name or {}, action_names=self.action_names, goal=goal
            )
        return policy_for(
            rows.sample,
            threshold,
            review,
            by_name,
            action_names=self.action_names,
            segment_column=segments if isinstance(segments, str) else self.segment_column,
            point=partial(point_under, rows.sample, rows.parts, Decision(threshold, review, own)),
            segments={rows.names[key]: part for key, part in rows.parts.items()},
            goal=goal,
            sql_column=self.sql_column,
            sql_segments=self.sql_segments,
        )

    # Keeping it

    def save(self, path: File) -> None:
        """Write a JSON file. One that exists is replaced only if it is a policy that loads."""
        saving.save(self, path)

    @classmethod
    def load(cls, path: File) -> Self:
        """Read what `save` wrote. A damaged or newer file is refused.

        >>> w.policy.save("policy.json")
        >>> cl.Policy.load("policy.json") == w.policy
        True
        """
        return cls.of(saving.load(path))

    def __str__(self) -> str:
        return wording.sentence(self)

    def __repr__(self) -> str:
        return f"Policy({fill(wording.constructor(self), self)})"


def _chosen_on(sample: Sample, action_names: Any) -> dict[str, Any]:
    scoring = sample.scoring
    names = scoring.class_names and tuple(map(plain_name, scoring.class_names))
    return {
        "higher_is": sample.direction.higher_is,
        "action_names": Actions.read(action_names),
        "scoring": replace(scoring, origin=None, class_names=names),
        "negates": scoring.origin is not None and scoring.origin.negated,
        "precision": sample.counts.precision,
        "payoffs": sample.payoffs,
        "base_rate": sample.target_rate,
    }


def policy_for(
    sample: Sample,
    threshold: float,
    review_threshold: float | None = None,
    thresholds: Any = None,
    *,
    action_names: Any = None,
    segment_column: str | None = None,
    sql_column: str | None = None,
    sql_segments: str | None = None,
    tidy_segments: bool = False,
    point: Callable[[], OperatingPoint] | None = None,
    segments: Mapping[Any, Sample] | None = None,
    goal: StoredGoal | None = None,
) -> Policy:
    """The policy that cuts a sample's scores.

    With `thresholds`, `point` gives its figures, and `segments` the rows of each.
    """
    cuts = read_cuts(sample.scoring, threshold, review_threshold, thresholds)
    common, review, own = cuts.values()
    if point is None and not own:
        point = partial(sample.at, common, review)
    every_cut = [common, *([] if review is None else [review]), *(own or {}).values()]
    count = partial(shares.shares_of, Decision(common, review, own), sample, segments or {})
    return Policy.of(
        Rule(
            **cuts,
            **_chosen_on(sample, action_names),
            segment_column=segment_column if own else None,
            sql_column=sql_column,
            sql_segments=sql_segments if own else None,
            tidy_segments=tidy_segments,
            known_segments=tuple(map(plain_name, segments or ())) if own else (),
            positive=sample.source.classes.positive,
            evidence=LiveEvidence(sample, every_cut, point, count),
            stored_goal=goal,
        )
    )


def policy_for_classes(
    samples: Mapping[Any, Sample],
    thresholds: Mapping[Any, float],
    *,
    threshold: float = 0.5,
    action_names: Any = None,
    goal: StoredGoal | None = None,
) -> Policy:
    """A threshold for each class, or else `threshold`. `samples` are in their columns' order."""
    first, classes = next(iter(samples.values())), tuple(map(plain_name, samples))
    chosen = _chosen_on(first, action_names)
    scoring = replace(chosen["scoring"], column=None, class_names=classes, class_column=None)
    cuts = read_cuts(scoring, threshold, None, thresholds)
    every = dict.fromkeys(classes, cuts["threshold"]) | (cuts["thresholds"] or {})
    chosen |= {
        "scoring": scoring,
        "evidence": ClassEvidence(partial(shares.class_shares, every, samples)),
    }
    return Policy.of(Rule(**cuts, **chosen, classes=classes, stored_goal=goal))


def code_template(policy: Policy, language: str, column: str | None) -> Template:
    """The rule as "python" or in a SQL dialect, with slots that the page fills during a drag."""
    if language == "python":
        return wording.python_code(policy)
    query = Query(policy, column, language, None)
    return query.predicate() if policy.review_threshold is None else query.action()
