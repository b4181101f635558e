"""The rule, the matrix, the tiles and the sentence."""

import math
import re

import numpy as np

from tests.walk import sheets
from tests.walk.brute import CELLS
from tests.walk.checks.calibration import both_scales
from tests.walk.printed import Counted, agrees, rounds
from tests.walk.screen import find
from tests.walk.truth import FLAGGED, PASSED, POSITIVE, REVIEWED, WORDS

_FLAG, _LET_PASS = "(?:decline|flag|block)", "(?:approve|pass|allow)"

_REPORTED = {
    "recall": "sensitivity",
    "specificity": "specificity",
    "precision": "ppv",
    "npv": "npv",
}
"""The tiles that show the interval of the table of test accuracy, where there is one."""


def rule_in_words(piece, truth, rule, model=None):
    """Such as "Approve 573 and above". With cutoffs by segment, they are listed elsewhere."""
    both_scales(piece, truth)
    upward = truth.book.upward[model or truth.focus]
    sides = ["(?i){} below @", "(?i){} @ and above"]
    own = ["(?i){} below the segment’s", "(?i){} at or above the segment’s"]
    cutoff, review = (truth.cut(cut, model) for cut in (rule.threshold, rule.review))
    wording = own if rule.own else sides
    flagging, passing = wording[upward].format(_FLAG), wording[not upward].format(_LET_PASS)
    expected = [] if rule.own else [cutoff]
    if rule.review is not None:
        piece.says(flagging, *expected)
        piece.says(sides[not upward].format(_LET_PASS), review)
    elif not piece.may_say(flagging, *expected):
        piece.says(passing, *expected)


def rule_in_full(piece, truth, rule, model=None):
    if (
        not rule.own
        and rule.review is None
        and piece.may_say("(?:cutoff|at) @", truth.cut(rule.threshold, model))
    ):
        return
    rule_in_words(piece, truth, rule, model)
    if len(rule.own) > 3:
        ends = sorted({min(rule.own.values()), max(rule.own.values())})
        piece.says("# segments", len(rule.own))
        piece.may_say("any other @", truth.cut(rule.threshold, model))
        piece.says(" to ".join("@" * len(ends)), *(truth.cut(end, model) for end in ends))
    elif rule.own:
        for name, cut in [*rule.own.items(), ("any other", rule.threshold)]:
            piece.says(f"{re.escape(name)} @", truth.cut(cut, model))


def outcome_in_words(piece, now):
    piece.may_say(f"# of {POSITIVE}(?:s| cases) {FLAGGED}", now["recall"])
    piece.may_say(f"# {REVIEWED}", now["review_rate"])
    if piece.may_say(f"# {PASSED}", now["approval_rate"]):
        piece.may_say(f"# of them {POSITIVE}", now["bad_rate"])
    else:
        piece.says(f"# {FLAGGED}", now["flag_rate"])
        piece.may_say(f"# of them {POSITIVE}", now["precision"])


def sentence(screen, truth, python):
    for piece in screen.take("[data-sentence]"):
        rule_in_words(piece, truth, truth.rule)
        outcome_in_words(piece, truth.now)
        if truth.rule.own and not screen.find('[data-cutoffs=""]'):
            screen.fault("The segments' cutoffs are not stated.")
    for table in screen.find('[data-cutoffs=""]'):
        rows = {row.get("data-row"): row for row in find(table, "[data-row]")}
        if set(rows) != {*truth.rule.own, "any other"}:
            screen.fault(f"The table of cutoffs lists {list(rows)}, under {truth.rule}")
        for name, row in rows.items():
            for piece in screen.take("td", row):
                piece.holds(truth.rule.cut_for(name))
                piece.says("@", truth.cut(truth.rule.cut_for(name)))


def against_today(screen, truth, python):
    for piece in screen.take("[data-change=sentence]"):
        changes_in_words(piece, truth.now, truth.today.figures)
    if truth.book.today_rule:
        model, rule = truth.book.today_rule
        for piece in screen.take("[data-row=today] .cl-row-note, [data-running]"):
            rule_in_full(piece, truth, rule, model)


def changes_in_words(piece, now, today):
    if piece.strike("the same totals"):
        moved = [
            name for name in (*CELLS, "flagged", "approved") if not agrees(now[name], today[name])
        ]
        return piece.require(not moved, f"{moved} differ")
    phrases = {
        "approval_rate": "(?:approval|allow|pass) rate",
        "flag_rate": "(?:decline|flag|block) rate",
        "review_rate": "(?:review|refer) rate",
        "bad_rate": f"{POSITIVE} rate",
        "precision": "precision",
    }
    for name, phrase in phrases.items():
        here, there = now[name], today[name]
        is_unsure = agrees(0, here - there, estimated=True) and isinstance(here, Counted)
        if piece.may_say(f"{phrase} up from #", there):
            piece.require(here > there or is_unsure, f"{name} is not up")
        elif piece.may_say(f"{phrase} down from #", there):
            piece.require(here < there or is_unsure, f"{name} is not down")
        elif piece.strike(f"{phrase} as today"):
            piece.require(agrees(here, there), f"{name} was {there}")
        elif piece.strike(f"{phrase} about as today"):
            piece.require(abs(here - there) < 0.001 or is_unsure, f"{name} was {there}")
        elif name == "review_rate":
            piece.require(agrees(here, there), "says nothing of the reviews, which have changed")
    gain = now["profit"] - today["profit"]
    piece.may_say("profit up by #", gain)
    piece.may_say("profit down by #", -gain)
    if piece.strike("profit as today"):
        piece.require(abs(gain) < 1e-5, f"profit moved by {gain}")
    return None


def boxes_and_handles(screen, truth, python):
    cuts = {"threshold": truth.handle, "review_threshold": truth.rule.review}
    for label, cut in zip(("Threshold value", "Review value"), cuts.values(), strict=True):
        for piece in screen.take(f'kbd[aria-label="{label}"]'):
            piece.says("@", truth.cut(cut))
    for piece in screen.take("[data-handle]"):
        piece.holds(cuts[piece.get("data-handle")], "aria-valuenow")


def matrix(screen, truth, python):
    cells = screen.find("[data-cell]")
    if cells and len(cells) != (4 if truth.rule.review is None else 6):
        screen.fault(f"The matrix has {len(cells)} cells.")
    for element in screen.find("[data-money]"):
        money = truth.now[f"{element.get('data-money')}_money"]
        screen.tooltip(element).says("#", money)
        piece = screen.piece(element)
        piece.holds(money)
        piece.require(piece.may_say("#", money) or abs(money) < 1e-6, f"should show {money}")
    for piece in screen.take("[data-cell]"):
        piece.shows(truth.now[piece.get("data-cell")])
    for piece in screen.take("[data-unlabelled]"):
        zone = ("flagged", "reviewed", "approved").index(piece.get("data-unlabelled").split("_")[0])
        inside = (truth.main.zones == zone) & np.isnan(truth.rows.y)
        weight = truth.rows.weight[inside].sum()
        piece.shows(Counted(weight, truth.rows.weight.max()) if truth.is_file else weight)


def tiles(screen, truth, python):
    for tile in screen.find("[data-metric]"):
        name = tile.get("data-metric")
        for piece in screen.take("[data-change]", tile):
            change = truth.now[name] - truth.today.figures[name]
            piece.holds(change, "data-change")
            if piece.strike("as today"):
                piece.require(abs(change) < 1e-9, f"it moved by {change}")
            elif not piece.may_say("# pts", 100 * change):
                piece.may_say("#", change)
        for piece in screen.take("[data-interval]", tile):
            ends = truth.main.interval(name)
            if name in _REPORTED and "specificity" in truth.book.keywords.get("metrics", ()):
                row = sheets.accuracy(truth, None)[_REPORTED[name]]
                ends = [row["low"], row["high"]]
            piece.holds(ends, "data-interval")
            piece.may_say("#–#", *ends)
        for piece in screen.take(".cl-fold-spread", tile):
            values = [fold.figures[name] for fold in truth.parts("fold").values()]
            if values := sorted(value for value in values if value == value):
                piece.says("#(?:–| to )#", values[0], values[-1])
        screen.take(".cl-metric-name", tile)
        screen.piece(tile).shows(truth.now[name])


def formula(screen, truth, python):
    """The numbers in it must be figures of this policy, and must come to its result."""
    for element in screen.find("[data-formula]"):
        piece, value = screen.piece(element), truth.now[element.get("data-formula")]
        piece.says("= #$", value)
        names = [*CELLS, *(f"{cell}_amount" for cell in CELLS), "flagged", "reviewed", "approved"]
        known = [truth.now[name] for name in [*names, "recall", "specificity", "fpr", "precision"]]
        known += [truth.now["base_rate"], truth.now["profit"], 0, 1, 2]
        known += [truth.now[f"{cell}_money"] for cell in CELLS]
        for zone, rows in enumerate(("flagged", "reviewed", "approved")):
            labelled = sum(truth.now[cell] for cell, (own, _) in CELLS.items() if own == zone)
            known.append(truth.now[rows] - labelled)
        known += [*truth.settings["payoff"].values(), *truth.settings["payoff_per_amount"].values()]
        piece.strike("F1")
        while found := piece.strike("#"):
            is_known = any(rounds(found[0], each) for each in known)
            piece.require(is_known, f"{found[0]} is no figure of this policy")


def cell_named(words):
    """The cell that words such as "Bad approved" name."""
    zone = next(zone for zone in (2, 1, 0) if re.search(WORDS[zone], words))
    outcome = "pos" if re.match(f"(?i){POSITIVE}", words) else "neg"
    return next(cell for cell, place in CELLS.items() if place == (zone, outcome))


def payoffs(screen, truth, python):
    for piece in screen.take("[data-panel=payoffs] kbd"):
        label = piece.get("aria-label")
        given = truth.settings["payoff_per_amount" if "amount" in label else "payoff"]
        piece.says("#", given.get(cell_named(label), 0))


def base_rate(screen, truth, python):
    for piece in screen.take('kbd[aria-label="Base rate in percent"]'):
        piece.says("#", 100 * truth.now["base_rate"])


def figures(screen, truth, python):
    for name in ("auc", "gini", "ks", "average_precision"):
        for piece in screen.take(f"[data-figure={name}]"):
            piece.shows(truth.main[name])
            piece.may_say(r"\(#(?:–| to )#\)", *truth.main.interval(name))


def point(screen, truth, python):
    cuts = {"threshold": truth.rule.threshold, "review_threshold": truth.rule.review}
    for name, value in python["point"].items():
        expected = cuts[name] if name in cuts else truth.now[name]
        if not agrees(math.nan if value is None else value, expected):
            screen.fault(f"w.point.{name} is {value}, and should be {expected}")


CHECKS = [
    *(sentence, against_today, boxes_and_handles, matrix, tiles),
    *(formula, payoffs, base_rate, figures),
]
