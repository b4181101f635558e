"""The line at the foot of the page, and the rows behind a cell."""

import re

import numpy as np

from tests.walk.brute import CELLS
from tests.walk.printed import NUMBER, Between, read
from tests.walk.screen import find, text_of
from tests.walk.truth import POSITIVE, Series, read_cut

_UNLABELLED = ["flagged_unlabelled", "reviewed_unlabelled", "approved_unlabelled"]


def sample_in_words(piece, truth):
    rows = truth.observed
    groups = [len(set(rows.customer[rows.y >= 0]))] * ("groups" in truth.book.keywords)
    piece.says(
        f"# rows{' in # groups' * len(groups)}, # {POSITIVE}",
        truth.main["rows"],
        *groups,
        Series(truth, rows)["base_rate"],
    )
    piece.may_say("# more with no outcome", np.isnan(rows.y).sum())
    piece.may_say("at a base rate of #", truth.settings["base_rate"])


def sample(screen, truth, python):
    for piece in screen.take("[data-notes]"):
        sample_in_words(piece, truth)


def status(screen, truth, python):
    scores = truth.rows.score
    for piece in screen.take(".cl-notes output"):
        if piece.may_say("@ lies outside the range", lambda t: read_cut(t) == truth.rule.threshold):
            piece.require(not scores.min() < truth.rule.threshold <= scores.max(), "it is inside")
        if truth.is_file:
            piece.may_say("the # cutoffs in this page", Between(2, len(np.unique(scores)) + 12))
            piece.strike("counting at @ needs Python")
        if piece.strike(r"counts each row \w+ as 0"):
            piece.require(truth.now["review_pos_money"] == truth.now["review_neg_money"] == 0, "no")
        if found := piece.strike("falls from @ to @ in 95% of resamples"):
            piece.require(read_cut(found[0]) <= read_cut(found[1]), "its ends are out of order")
    for piece in screen.take("[role=note]"):
        if piece.strike("AUC is below 0.5"):
            piece.require(truth.main["auc"] < 0.5, f"AUC is {truth.main['auc']}")


def rows_of_a_cell(screen, truth, python):
    """Each listed row must be in the cell, and its numbers must be its own."""
    for panel in screen.find("[data-panel=rows]"):
        cell = find(panel, ".cl-chip")[0].get("class").split("cl-")[-1]
        zone, outcome = CELLS.get(cell) or (_UNLABELLED.index(cell), None)
        has_it = truth.rows.y == (outcome == "pos") if outcome else np.isnan(truth.rows.y)
        inside = (truth.main.zones == zone) & has_it
        listed = find(panel, "tbody tr")
        for piece in screen.take("output", panel):
            if not piece.may_say("of # rows", inside.sum()):
                piece.require(not inside.any(), f"the cell has {inside.sum()} rows")
            elif ends := piece.strike("#–#"):
                first, last = (read(end)[0] for end in ends)
                piece.require(last - first + 1 == len(listed), f"{len(listed)} are listed")
        headings = [text_of(heading) for heading in find(panel, "thead th")]
        frame = truth.book.frame[inside]
        numbers = frame.select_dtypes("number").assign(
            row=frame.index, score=truth.rows.score[inside]
        )
        for row in listed:
            fits, piece = np.ones(len(frame), bool), screen.piece(row)
            for heading, text in zip(headings, map(text_of, row), strict=True):
                if heading in numbers and re.fullmatch(NUMBER, text) and heading != "y":
                    value, slack = read(text)
                    fits &= np.abs(numbers[heading].to_numpy() - value) <= slack
            piece.require(fits.any(), f"is no row of {cell}")
            piece.left = ""
            for element in find(row, "[title]"):
                del element.attrib["title"]  # the same number, unrounded


CHECKS = [sample, status, rows_of_a_cell]
