"""What the page claims after Best and Find: "Met", "Out of reach", and that nothing is better."""

import numpy as np

from tests.walk import brute
from tests.walk.printed import Between, agrees, read
from tests.walk.screen import find, text_of

_ONE_STEP = 0.025
"""As a share of the rows. Steps of ten rows or more are uneven."""
_ON_THE_FLAGGED = {"precision", "recall", "fpr", "f1", "ks", "flag_rate", "flagged"}


def alternatives(truth, metrics):
    """The figures of every rule that the search was free to choose."""
    rows, rule = truth.rows, truth.rule
    cuts = rows.candidates(truth.settings["step"])
    moves = ~np.isin(rows.segment, list(rule.own))
    if truth.selected is not None:
        moves = rows.segment == truth.selected
    flagged = rows.flags(np.where(moves, cuts[:, None], rows.cuts(rule)))
    stopped, allowed = None if rule.review is None else rows.flags(rule.review)[None], True
    if stopped is not None and truth.selected is None and not set(metrics) <= _ON_THE_FLAGGED:
        stopped = rows.flags(cuts[:, None])
        allowed = cuts[:, None] >= cuts if rows.upward else cuts[:, None] <= cuts
    return truth.figures(brute.sums_of_rules(rows, flagged, stopped)), allowed


def _within(figures, limits):
    met = True
    for name, sign, bound in limits:
        met = met & (sign * figures[name] >= sign * bound - 1e-9)
    return met


def require_best(piece, truth, name, sign=1, limits=()):
    """A file's handle stops only at steps, so there the best may be missed by one."""
    figures, allowed = alternatives(truth, [name, *(limit[0] for limit in limits)])
    values = sign * figures[name]
    values = np.where(allowed & _within(figures, limits) & ~np.isnan(values), values, -np.inf)
    best, here = values.max(), truth.now[name] * sign
    if truth.is_file and best > -np.inf:
        place = np.unravel_index(values.argmax(), values.shape)
        moved = [np.broadcast_to(figures[n], values.shape) for n in ("flag_rate", "approval_rate")]
        is_near = np.all([abs(rate - rate[place]) <= _ONE_STEP for rate in moved], axis=0)
        best = np.nanmin(np.broadcast_to(sign * figures[name], values.shape)[is_near & allowed])
    is_estimated = truth.is_file and bool(piece.screen.find("[data-estimate]"))
    is_best = best == -np.inf or here > best or agrees(best, here, estimated=is_estimated)
    piece.require(is_best, f"{name} is {sign * here}, but could be {sign * best}")


def best_for_each(truth):
    """The most profit, with each segment's cutoff free, and the review threshold too."""
    step = truth.settings["step"]
    reviews = truth.rows.candidates(step)[:, None]
    most = 0
    for part in truth.parts("product").values():
        rows = part.rows
        stopped = None if truth.rule.review is None else rows.flags(reviews)
        sums = brute.sums_of_rules(rows, rows.flags(rows.candidates(step)[:, None]), stopped)
        most = most + truth.figures(sums)["profit"].max(axis=0)
    return most.max()


def best_buttons(screen, truth, python):
    for piece in screen.take("[data-best][aria-pressed=true]"):
        require_best(piece, truth, piece.get("data-best"))


def _chosen(drawer, label):
    return find(drawer, f'[aria-label="{label}"]')[0].get("data-chosen")


def goal(screen, truth, python):
    for drawer in screen.find("[data-panel=goal]"):
        name, limited = _chosen(drawer, "Metric to make best"), _chosen(drawer, "Metric to limit")
        boxes = {}
        for piece in screen.take('[aria-label=Limit], [aria-label="Review capacity"]', drawer):
            unit = "%" * text_of(piece.element.getparent()).endswith("%")
            boxes[piece.get("aria-label")] = read(piece.strike("#")[0] + unit)[0]
        side = 1 if _chosen(drawer, "Kind of limit") == "least" else -1
        # A limit that was taken from today's rule shows only five of its digits.
        bound, today = boxes["Limit"], truth.today and truth.today.figures[limited]
        limits = [
            (limited, side, today if today and abs(today / (bound or 1) - 1) < 1e-4 else bound)
        ]
        if boxes.get("Review capacity", 1) < 1:
            limits.append(("review_rate", -1, boxes["Review capacity"]))
        for piece in screen.take("output", drawer):
            _outcome(piece, truth, name, int(_chosen(drawer, "Most or fewest")), limits)


def _holds(piece, truth, name, side, bound):
    here = truth.now[name]
    return side * (here - bound) >= 0 or agrees(bound, here, estimated=piece.is_estimate)


def kept_goal(screen, truth, python):
    for element in screen.find("[data-goal] .cl-limit"):
        (standing,) = find(element, "[data-standing]")
        name, side = standing.get("data-limit"), 1 if "at least" in text_of(element) else -1
        (figure,) = screen.take("b", standing)
        figure.shows(truth.now[name])
        piece = screen.piece(element)
        bound, slack = read(piece.strike("at (?:least|most) #")[0])
        is_met = _holds(figure, truth, name, side, bound - side * slack)
        is_broken = not side * (truth.now[name] - bound) > slack or figure.is_estimate
        is_true = {
            "met": is_met,
            "broken": is_broken,
            "unsure": figure.is_estimate or (truth.is_file and "–" in figure.text),
        }
        piece.require(is_true[standing.get("data-standing")], f"{name} is {truth.now[name]}")


def _outcome(piece, truth, name, sign, limits):
    reached = " and ".join(["[^,.]*? #"] * len(limits)), *(truth.now[n] for n, _, _ in limits)
    if piece.text.startswith("Met"):
        piece.says(f"with {reached[0]}", *reached[1:])
        for limit in limits:
            piece.require(_holds(piece, truth, *limit), f"{limit} is not met")
        if "95% confidence" not in piece.text:
            require_best(piece, truth, name, sign, limits)
        piece.may_say("new data is (?:over|under|about) #", Between(0, 1))
    elif piece.text.startswith("No cutoff that was tried"):
        piece.says(f"nearest is {reached[0]}", *reached[1:])
    elif piece.text.startswith("Out of reach"):
        piece.says(f"nearest is {reached[0]}", *reached[1:])
        figures, allowed = alternatives(truth, [name, *(limit[0] for limit in limits)])
        reachable = allowed & _within(figures, limits) & ~np.isnan(figures[name])
        piece.require(not reachable.any(), f"some rule meets {limits}")


def expectation(piece, pattern):
    """It comes from cutline's own folds, so only its rounding is checked."""
    expected = float(piece.get("data-value"))
    piece.holds(Between(-np.inf, np.inf))
    piece.says(pattern, Between(*sorted([0.995 * expected, 1.005 * expected])))


def on_new_data(screen, truth, python):
    for piece in screen.take(".cl-notes [data-expected]"):
        piece.says("# here", truth.now[piece.get("data-expected")])
        expectation(piece, "about # on new data")


def for_every_class(screen, truth, python):
    for piece in screen.take("[data-best=classes]"):
        limit = screen.find("[data-panel=goal] [aria-label=Limit]")
        if (bound := piece.numbers("at (?:least|most) #")) and limit and "%" in piece.text:
            piece.require(abs(100 * bound[0] - float(text_of(limit[0]))) < 0.06, "is another limit")


CHECKS = [for_every_class, kept_goal, best_buttons, goal, on_new_data]
