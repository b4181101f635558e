"""What only a file has: the paper's proposal, its SQL and method, and the notes on estimates."""

import numpy as np

from tests.walk.checks.code import runs_as_sql
from tests.walk.checks.decision import (
    cell_named,
    changes_in_words,
    outcome_in_words,
    rule_in_full,
    rule_in_words,
)
from tests.walk.checks.notes import sample_in_words
from tests.walk.printed import ANY, agrees
from tests.walk.screen import find, text_of


def _sections(screen, *ends):
    titles = screen.find(".cl-section > h2")
    return [title.getparent() for title in titles if text_of(title).endswith(ends)]


def as_proposed(screen):
    """The parts that stay under the author's policy, whatever the reader does."""
    return [*screen.find("[data-report]"), *_sections(screen, "in SQL", "Method")]


def moved_from(screen, proposed):
    for piece in screen.take("[data-proposal]"):
        if "Moved from" in piece.text:
            rule_in_full(piece, proposed, proposed.rule)


def _profit(screen, truth, element):
    screen.take("b[data-value]", element)[0].shows(truth.now["profit"])
    piece = screen.piece(element)
    piece.may_say("a multiple of #", truth.settings["step"])
    piece.may_say("Expect about #", ANY)
    if "the most of any cutoff" in piece.text:
        most = np.max(truth.along[1]["profit"])
        piece.require(agrees(most, truth.now["profit"]), f"another earns {most}")


def proposal(screen, truth, python):
    for piece in screen.take(".cl-decision"):
        rule_in_words(piece, truth, truth.rule)
    for term in screen.take("[data-expectations] dt"):
        said = term.element.getnext()
        if term.may_say("^On #", len(truth.rows.y)):
            term.may_say("at a base rate of #", truth.settings["base_rate"])
            outcome_in_words(screen.piece(said), truth.now)
        elif term.text.startswith("Profit"):
            term.may_say("on the # with an outcome", truth.main["rows"])
            _profit(screen, truth, said)
        elif term.text == "Today" and truth.book.today_rule:
            model, rule = truth.book.today_rule
            rule_in_full(screen.piece(said), truth, rule, model)
        elif term.text == "Against today":
            piece = screen.piece(said)
            piece.left = piece.left[0].lower() + piece.left[1:]
            changes_in_words(piece, truth.now, truth.today.figures)


def method(screen, truth, python):
    for section in _sections(screen, "in SQL"):
        runs_as_sql(screen.take("code", section)[0], truth)
    for item in (li for section in _sections(screen, "Method") for li in find(section, "li")):
        if find(item, "[data-figure]"):
            continue
        piece = screen.piece(item)
        if piece.text.startswith("The sample"):
            sample_in_words(piece, truth)
        piece.may_say("count as # groups", len(set(truth.rows.customer[truth.rows.y >= 0])))
        while found := piece.strike(r"#( of the amount)? for each ([a-z ]+)"):
            given = truth.settings["payoff_per_amount" if found[1] else "payoff"]
            piece.left += found[0]
            piece.says("#$", given[cell_named(found[2])])
        piece.strike(r"Intervals are at 95%|Made with cutline [\w.]+")


def standing_words(screen, truth, python):
    """Words that hold digits, and are the same for every book."""
    for piece in screen.take(".cl-estimate-note"):
        piece.says("(?:groups of|sums over) # or more", 10)
    for piece in screen.take("time, .cl-terms dd"):
        piece.left = ""


CHECKS = [proposal, method, standing_words]
