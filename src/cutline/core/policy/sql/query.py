"""A rule as SQL: a predicate, or the action's name. A row with no score gets NULL from both."""

import re
from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from ...inputs.segments import MISSING_SEGMENT
from ..groups import group_key, plain_name
from ..rule import Rule
from ..template import Slot, Template, joined
from .dialects import DIALECTS, Dialect, Reading, find_dialect, identifier, string

_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
Rung = tuple[Template, str]
"""A condition, and the result for the rows that meet it and none before it."""


def _case(rungs: list[Rung], otherwise: str | None = None) -> Template:
    whens = (joined(" WHEN ", when, f" THEN {then}") for when, then in rungs)
    return joined("CASE", *whens, f" ELSE {otherwise} END" if otherwise else " END")


def _reading(rule: Rule, dialect: Dialect) -> Reading:
    form = rule.evidence.form
    if form == "whole" and dialect is not DIALECTS["sas"]:
        return Reading()
    if form == "text":
        return dialect.text
    return dialect.six_digits if form == "six digits" and dialect.six_digits else dialect.floats


def _in_segment(name: Any, column: str, dialect: Dialect) -> str:
    name = plain_name(name)
    if isinstance(name, bool) and dialect.has_booleans:
        return f"{column} = {str(name).upper()}"
    if not isinstance(name, str):
        return f"{column} = {name * 1!r}"
    text = dialect.exactly.format(f"LOWER(TRIM({dialect.as_text.format(column)}))")
    if name == MISSING_SEGMENT:
        return f"({column} IS NULL OR {text} IN ('', {string(name, dialect)}))"
    # Some engines lower only A to Z, and none folds case quite as Python does.
    cased = (spelling.translate(_ASCII_LOWER) for spelling in (name, name.upper(), name.title()))
    spellings = dict.fromkeys([name.lower(), group_key(name), *cased])
    if re.fullmatch(r"\d{4}-\d\d-\d\d", name):  # the day may be stored as a timestamp
        spellings[f"{name} 00:00:00"] = None
    listed = ", ".join(string(spelling, dialect) for spelling in spellings)
    return f"{text} = {listed}" if len(spellings) == 1 else f"{text} IN ({listed})"


def _probability(column: str, stand_in: str, score: str) -> str:
    if column not in ("score", stand_in):
        raise ValueError(
            f"column={column!r} cannot be enough: the threshold is on the softmax of several "
            "logits. Store that probability in a column, and use cl.Policy(threshold).to_sql."
        )
    return f"/* the softmax, not the logit */ {score}"


def _grade_names(grades: tuple[str, ...], column: str, dialect: Dialect) -> tuple[str, list[str]]:
    """A column of grades and their names, which match in any case unless that would merge two."""
    text, names = dialect.as_text.format(column), list(grades)
    is_upper = all(name == name.upper() for name in grades)
    loose = [name.strip().upper() if is_upper else name.strip().lower() for name in grades]
    if len(set(loose)) == len(loose) and "".join(grades).isascii():
        text, names = f"{'UPPER' if is_upper else 'LOWER'}(TRIM({text}))", loose
    return dialect.exactly.format(text), [string(name, dialect) for name in names]


class Query:
    """One rule on one column in one dialect."""

    def __init__(self, rule: Rule, column: str | None, dialect: str, segments: str | None):
        if rule.classes:
            raise ValueError(
                "This policy has a threshold for each class, and SQL reads one column. "
                f"Take one class at a time: policy.for_class({rule.classes[0]!r}).to_sql()."
            )
        self._rule, self._dialect = rule, find_dialect(dialect)
        known = rule.scoring.column
        column = (known or rule.scoring.stand_in) if column is None else column
        self._column = identifier("column", column, self._dialect, known)
        segments = (rule.segment_column or "segment") if segments is None else segments
        self._segments = identifier("segments", segments, self._dialect, rule.segment_column)
        reading = _reading(rule, self._dialect)
        self._score = reading.value.format(self._column)
        negative = f"-({self._score})" if " " in self._score else f"-{self._score}"
        if rule.negates:
            self._score = negative
        elif rule.scoring.logits and rule.scoring.class_names and not rule.scoring.independent:
            self._score = _probability(column, rule.scoring.stand_in, self._score)
        elif rule.scoring.logits:
            self._score = f"1 / (1 + EXP({negative}))"
        self._guard = [side.format(self._column) for side in reading.guard or ()]

    def _by_segment(self, cut: str, write: Callable[[Slot], Template]) -> Template:
        """What `write` makes of each row's own cut."""
        if cut != "threshold" or not self._rule.by_segment:
            return write(Slot(cut))
        branches = [
            joined(
                f" WHEN {_in_segment(name, self._segments, self._dialect)} THEN ",
                write(Slot(cut, str(name))),
            )
            for name in self._rule.by_segment
        ]
        return joined("CASE", *branches, " ELSE ", write(Slot(cut)), " END")

    def _compared(self, operator: str, cut: str) -> Template:
        return joined(f"{self._score} {operator} ", self._by_segment(cut, joined))

    def _graded(self, flag: str, let_pass: str, review: str | None = None) -> Template:
        """From the highest grades down. An unknown grade gives NULL."""
        rule = self._rule
        grade, grades = _grade_names(rule.scoring.grades or (), self._column, self._dialect)

        def among(slot: Slot) -> Template:
            return joined(f"{grade} IN (", slot._replace(grades=tuple(grades)), ")")

        upper, inner = among(Slot("threshold")), among(Slot("review_threshold"))
        known = joined(f"{grade} IN ({', '.join(grades)})")
        if rule.by_segment:
            upper = joined(
                self._by_segment("threshold", lambda s: _case([(among(s), "1")])), " = 1"
            )
        if review is None:
            top, bottom = rule.direction.either((flag, let_pass), (let_pass, flag))
            rungs = [(upper, top)]
        else:
            above_both = joined(inner, " AND ", upper) if rule.by_segment else inner
            bottom = rule.direction.either(let_pass, flag)
            rungs = rule.direction.either(
                [(upper, flag), (inner, review)], [(above_both, let_pass), (upper, review)]
            )
        return joined("CASE WHEN ", known, " THEN ", _case(rungs, bottom), " END")

    def predicate(self) -> Template:
        if self._rule.scoring.grades:
            return joined(self._graded("1", "0"), " = 1")
        comparison = self._compared(self._rule.direction.operator, "threshold")
        if not self._guard:
            return comparison
        return joined(f"CASE WHEN {' = '.join(self._guard)} THEN ", comparison, " END")

    def action(self) -> Template:
        rule = self._rule
        flag, let_pass, review = (string(name, self._dialect) for name in rule.action_names)
        reviewing = rule.review_threshold is not None
        if rule.scoring.grades:
            return self._graded(flag, let_pass, review if reviewing else None)
        flags, passes = rule.direction.operator, rule.direction.either("<", ">=")
        rungs = [(joined(" <> ".join(self._guard)), self._dialect.no_text)] if self._guard else []
        rungs.append((self._compared(flags, "threshold"), flag))
        if reviewing:
            rungs.append((self._compared(flags, "review_threshold"), review))
        if rule.by_segment and not reviewing:
            return _case([*rungs, (joined(f"{self._score} IS NOT NULL"), let_pass)])
        last = "review_threshold" if reviewing else "threshold"
        return _case([*rungs, (self._compared(passes, last), let_pass)])
