"""The rule as SQL and as Python, run on the rows."""

import re
from functools import lru_cache

import duckdb
import numpy as np

from tests.walk.brute import FLAGGED

_DATABASE = duckdb.connect()


@lru_cache(64)
def _run_sql(book, focus, sql):
    frame = book.frame
    columns = {f"score_{name}": frame[name] for name in book.forms}
    columns["copied_product"] = frame["product"]
    rows = frame.assign(score=frame[focus], copied=frame[focus], **columns)
    return np.array([row[0] for row in _DATABASE.from_df(rows).select(sql).fetchall()])


def _decide(policy, truth):
    frame = truth.book.frame
    if truth.book.has_classes and policy.classes:
        policy = policy.for_class(truth.focus)
    segments = [frame["product"]] if truth.rule.own else []
    return np.asarray(policy.decide(frame[truth.focus], *segments))


def _compare(screen, truth, what, decided):
    zones = truth.main.zones
    expected = zones == FLAGGED
    if decided.dtype != bool:
        expected = np.array([truth.book.actions[zone] for zone in range(3)])[zones]
    if wrong := (decided != expected).sum():
        screen.fault(f"{what} decides {wrong} rows unlike the page")


def runs_as_sql(piece, truth):
    code, piece.left = piece.element.text_content(), ""
    _compare(piece.screen, truth, code, _run_sql(truth.book, truth.focus, code))


def copied(screen, truth, python):
    for element in screen.find("[data-rule]"):
        piece, code = screen.piece(element), element.text_content()
        piece.left = ""
        if truth.is_file and code.endswith("needs Python."):
            continue
        if element.get("data-rule") == "with repair":
            is_given = "segments" in code
            screen.require(is_given == bool(truth.rule.own), f"{code} has the wrong arguments")
        elif element.get("data-rule") == "SQL":
            runs_as_sql(piece, truth)
        else:
            exec(code, names := {})
            _compare(screen, truth, code, _decide(names["policy"], truth))


def in_python(screen, truth, python):
    policy, sql = python["policy"], python["sql"]
    _compare(screen, truth, f"w.policy, {policy}", _decide(policy, truth))
    _compare(screen, truth, f"w.to_sql(), {sql}", _run_sql(truth.book, truth.focus, sql))
    if truth.book.has_classes:
        return
    if policy.to_sql(dialect=truth.settings["dialect"]) != sql:
        screen.fault(f"w.to_sql() is {sql}, but w.policy.to_sql() is {policy.to_sql()}")
    subjects = [re.search(r"when (\w+)", text)[1] for text in (str(policy), python["repr"])]
    if len(set(subjects)) > 1:
        screen.fault(f"str(w.policy) and repr(w) speak of {subjects}")


CHECKS = [copied]
