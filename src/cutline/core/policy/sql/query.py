"""A rule as SQL: a predicate, or the action's name. A row with no score gets NULL from both."""

from collections.abc import Callable

from ...inputs.segments import MISSING_SEGMENT, MISSING_TEXTS
from ..groups import group_key, kind_of
from ..literals import is_one_logit
from ..rule import Rule
from ..template import Slot, Template, joined
from .dialects import DIALECTS, NaN, find_dialect, for_tidy_names, identifier, string
from .matching import is_missing_segment, match_grades, match_segments

_BREAK = "\0"
"""Our own line break, until the end. One inside a name must not be indented."""
Code = str | Template
Rung = tuple[Code, Code]
"""A condition, and the result for the rows that meet it and none before it."""


def _with_breaks(code: Template, text: str) -> Template:
    return [part.replace(_BREAK, text) if isinstance(part, str) else part for part in code]


def _indented(code: Code) -> Template:
    return _with_breaks(joined(code), _BREAK + "  ")


def _case(rungs: list[Rung], otherwise: Code | None = None, of: str = "") -> Template:
    lines = [joined("WHEN ", when, " THEN ", then) for when, then in rungs]
    lines += [joined("ELSE ", otherwise)] if otherwise else []
    body = (_indented(joined(_BREAK, line)) for line in lines)
    return joined(f"CASE {of}".rstrip(), *body, _BREAK, "END")


def _finished(code: Template) -> Template:
    return _with_breaks(code, "\n")


def _probability(column: str, stand_in: str, score: str) -> str:
    if column.removeprefix("model_") not in ("score", stand_in):
        raise ValueError(
            f"column={column!r} cannot be enough: the threshold is on the softmax of several "
            "logits. Store that probability in a column, and use cl.Policy(threshold).to_sql."
        )
    return f"/* the softmax, not the logit */ {score}"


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
        column = (rule.sql_column or known or rule.scoring.stand_in) if column is None else column
        self._column = identifier("column", column, self._dialect, known)
        if segments is None:
            segments = rule.sql_segments or rule.segment_column or "segment"
        self._segments = identifier("segments", segments, self._dialect, rule.segment_column)
        form, self._is_sas = rule.evidence.form, self._dialect is DIALECTS["sas"]
        readings = {"text": self._dialect.text_score, "six digits": self._dialect.six_digits}
        self._number = self._score = readings.get(form, "{0}").format(self._column)
        self._is_whole = form == "whole" and not self._is_sas
        if rule.scoring.logits and not is_one_logit(rule.scoring):
            self._score = _probability(column, rule.scoring.usual_stand_in, self._score)

    @property
    def _nan(self) -> NaN | None:
        """The tests for NaN on this score, if it can be one."""
        nan = None if self._is_whole else self._dialect.nan
        return nan and nan._replace(
            test=nan.test.format(self._number), opposite=nan.opposite.format(self._number)
        )

    def _by_segment(self, cut: str, write: Callable[[Slot], Template]) -> Template:
        """What `write` makes of each row's own cut."""
        code, own = write(Slot(cut)), self._rule.by_segment if cut == "threshold" else {}
        dialect = for_tidy_names(self._dialect) if self._rule.tidy_segments else self._dialect
        keys = {group_key(name): name for name in own}
        if names := [name for key, name in keys.items() if key != MISSING_SEGMENT]:
            value, literals = match_segments(names, self._segments, dialect)
            rungs: list[Rung] = [
                (literal, write(Slot(cut, str(name))))
                for name, spellings in zip(names, literals, strict=True)
                for literal in spellings
            ]
            code = _case(rungs, code, of=value)
        if any(key.lower() in MISSING_TEXTS for key in keys):  # nor may "Nan" take the rows of NaN
            missing = is_missing_segment(kind_of(own), self._segments, dialect)
            code = _case([(missing, write(Slot(cut, keys.get(MISSING_SEGMENT))))], code)
        return code

    def _cut(self, slot: Slot) -> Template:
        if is_one_logit(self._rule.scoring):
            return joined(slot, " /* the logit of ", slot._replace(typed=True), " */")
        return joined(slot)

    def _operator(self, operator: str) -> str:
        """A cut on minus the score is turned round, so that the column stands alone."""
        return {">=": "<=", "<": ">"}[operator] if self._rule.negates else operator

    def _compared(self, operator: str, cut: str) -> Template:
        value = self._by_segment(cut, self._cut)
        if self._rule.negates:
            value = joined("-(", value, ")")
        before, after = ("{0}" if self._is_whole else self._dialect.cut).split("{0}")
        return joined(f"{self._score} {self._operator(operator)} {before}", value, after)

    def _graded(self, flag: str, let_pass: str, review: str | None = None) -> Template:
        """From the highest grades down. An unknown grade gives NULL."""
        rule = self._rule
        grade, grades = match_grades(rule.scoring.grades or (), self._column, self._dialect)

        def among(slot: Slot) -> Template:
            return joined(f"{grade} IN (", slot._replace(grades=tuple(grades)), ")")

        upper, inner = among(Slot("threshold")), among(Slot("review_threshold"))
        if rule.by_segment:
            by_segment = self._by_segment("threshold", lambda s: _case([(among(s), "1")]))
            upper = joined(by_segment, " = 1")
        rungs: list[Rung]
        if review is None:
            top, bottom = rule.direction.either((flag, let_pass), (let_pass, flag))
            rungs = [(upper, top)]
        else:
            above_both = joined(inner, " AND ", upper) if rule.by_segment else inner
            bottom = rule.direction.either(let_pass, flag)
            rungs = rule.direction.either(
                [(upper, flag), (inner, review)], [(above_both, let_pass), (upper, review)]
            )
        return _case([*rungs, (f"{grade} IN ({', '.join(grades)})", bottom)])

    def _guarded(self, comparison: Template, nan: NaN) -> Template:
        """The comparison first, so that an index serves it. In a WHERE, engines drop the NULL."""
        if self._is_sas:  # it ranks a missing value below every number, and has no third truth
            return joined("(", comparison, f" AND {nan.opposite})")
        unknown, operator = self._dialect.unknown, self._operator(self._rule.direction.operator)
        if nan.is_highest and operator.startswith(">"):
            guard = f"AND ({nan.opposite} OR {unknown})"
        else:
            guard = f"OR ({nan.test} AND {unknown})"
        return joined("(", comparison, f" {guard} /* {nan.name} gives NULL */)")

    def predicate(self) -> Template:
        if self._rule.scoring.grades:
            return _finished(joined(self._graded("1", "0"), " = 1"))
        comparison = self._compared(self._rule.direction.operator, "threshold")
        return _finished(self._guarded(comparison, self._nan) if self._nan else comparison)

    def action(self) -> Template:
        rule = self._rule
        flag, let_pass, review = (string(name, self._dialect) for name in rule.action_names)
        reviewing = rule.review_threshold is not None
        if rule.scoring.grades:
            return _finished(self._graded(flag, let_pass, review if reviewing else None))
        flags, passes = rule.direction.operator, rule.direction.either("<", ">=")
        rungs: list[Rung] = []
        if nan := self._nan:
            why = "" if nan.name.lower() in nan.test.lower() else f" /* {nan.name} */"
            rungs.append((nan.test, self._dialect.no_text + why))
        rungs.append((self._compared(flags, "threshold"), flag))
        if reviewing:
            rungs.append((self._compared(flags, "review_threshold"), review))
        if rule.by_segment and not reviewing:
            rungs.append((f"{self._score} IS NOT NULL", let_pass))
        else:
            last = "review_threshold" if reviewing else "threshold"
            rungs.append((self._compared(passes, last), let_pass))
        return _finished(_case(rungs))
