"""Load a policy's file, and save over one only if it loads."""

import json
import re
from dataclasses import replace
from typing import NamedTuple, get_args

from ...checks import check_choice, check_number, check_share
from ...metrics.payoffs import Payoffs
from ..arguments import read_rule
from ..evidence import Evidence, Findings
from ..groups import check_distinct
from ..literals import Form
from ..rule import Rule
from ..shares import read_shares
from .document import Document, content_of, damaged, decision_in, document_of, read_document
from .guarded import File, GuardedFile


def _findings(document: Document) -> Findings:
    sql, scale = document["sql"], document["chosen_under"]["usual_scores"]
    check_choice("sql's scores", sql["scores"], get_args(Form))
    literals = {check_number("A literal's threshold", cut): text for cut, text in sql["literals"]}
    for cut, text in literals.items():
        is_number = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?", text)
        if not is_number or abs(float(text) - cut) > 1e-5 * abs(cut):
            raise ValueError(f"the literal {text!r} does not spell the threshold {cut!r}")
    if scale is not None:
        low, high = (check_number("usual_scores", end) for end in scale)
        scale = low, high
    figures = document["figures"]
    for name, figure in figures.items():
        if not isinstance(figure, int | float | None):
            raise TypeError(f"the figure {name!r} is not a number")
    return Findings(sql["scores"], literals, scale, figures, read_shares(document["shares"]))


def _sql_name(document: Document, entry: str) -> str | None:
    if not isinstance(name := document["sql"][entry], str | None):
        raise TypeError(f"{entry!r} of 'sql' is not a column's name")
    return name


def _rule_from(document: Document) -> Rule:
    cuts, under = document["rule"], document["chosen_under"]
    check_distinct("thresholds", [name for name, _ in cuts["thresholds"]])
    score = dict(document["score"])
    headers = score.pop("headers")
    if headers is not None and len(headers) != len(score["classes"] or ()):
        raise ValueError("'headers' must name a column for each class")
    given = cuts | score | {"thresholds": dict(cuts["thresholds"]), "goal": document["goal"]}
    rule = read_rule(**given)
    rate = under["base_rate"]
    return replace(
        rule,
        scoring=replace(rule.scoring, headers=headers and tuple(map(str, headers))),
        sql_column=_sql_name(document, "column"),
        sql_segments=_sql_name(document, "segments"),
        tidy_segments=document["sql"]["tidy_segments"] is True,
        payoffs=Payoffs.read(under["payoff"], under["payoff_per_amount"]),
        base_rate=None if rate is None else check_share("base_rate", rate),
        positive=under["positive_label"],
        known_segments=tuple(under["segments"]),
        evidence=Evidence(_findings(document)),
    )


class Saved(NamedTuple):
    """What a file held when it was read."""

    content: bytes
    document: Document
    rule: Rule

    @classmethod
    def parse(cls, name: str, content: bytes) -> "Saved":
        document = read_document(name, content)
        try:
            return cls(content, document, _rule_from(document))
        except (ValueError, TypeError, OverflowError) as error:
            raise damaged(name, error) from None

    @classmethod
    def find(cls, file: GuardedFile) -> "Saved | None":
        """None if the file is empty or not there."""
        content = file.content()
        return cls.parse(file.name, content) if content else None


def load(path: File) -> Rule:
    file = GuardedFile(path)
    return Saved.parse(file.name, file.read()).rule


def as_read(document: Document) -> Document:
    """With lists for tuples and text for keys, so that it compares with one from a file."""
    read: Document = json.loads(content_of(document))
    return read


def save(rule: Rule, path: File) -> None:
    """An unchanged file keeps the date of the decision, and what a widget remembers in it."""
    file, document = GuardedFile(path), as_read(document_of(rule))
    if (old := Saved.find(file)) is None:
        file.replace(b"", content_of(document))
    elif (was := as_read(document_of(old.rule))) != document:
        # Without its record of the code, a cell's old `threshold=` would look like a new one.
        document["in_code"] = old.document["in_code"]
        if decision_in(was)["column"] == decision_in(document)["column"]:
            document["widget"] = {
                n: v for n, v in old.document["widget"].items() if n != "chosen_on"
            }
        file.replace(old.content, content_of(document))
