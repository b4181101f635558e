"""The verdict, the reliability diagram, the drawer of details and the back-test's words."""

import re

import numpy as np

from tests.walk.checks.tables import records_of
from tests.walk.printed import ANY, Between, Counted, read, rounds
from tests.walk.screen import find, text_of
from tests.walk.truth import read_cut

_STEPS_ALONE = 0.005
"""How far a file's mean probability may be off, since it knows only each step's mean."""


def _labels(truth, probabilities):
    return probabilities.bins(truth.settings["bins"], truth.settings["strategy"])


def headline(screen, truth, python):
    for piece in screen.take("[data-figure=ece]"):
        raw = truth.probabilities
        piece.says("chance gives #", Between(0, 0.5))
        is_repaired = truth.is_repaired
        ece = raw.ece(_labels(truth, raw))
        if truth.is_file and not is_repaired:
            dots = screen.find(".cl-bins.cl-main")[0]
            ece = Counted(raw.ece(_bins_of_a_file(dots, raw)), 0.01, _STEPS_ALONE)
        piece.shows(Between(0, 1) if is_repaired else ece)
    for piece in screen.take("[data-figure=slope]"):
        slope = truth.calibration_figures["slope"]
        piece.strike("1 if true")
        piece.shows(ANY if piece.may_say("raw #", slope) else slope)


def _p_value(piece):
    found = piece.strike("p [=<] #")
    return read(found[0])[0] if found else np.nan


def auc_verdict(screen, truth, python):
    for piece in screen.take("[data-verdict=auc]"):
        reference = truth.book.keywords["reference_auc"]
        piece.says("reference of #", reference)
        p_value, way = _p_value(piece), "above" if truth.main["auc"] > reference else "below"
        is_claimed = "significantly" in piece.text
        piece.require(p_value <= 0.05 if is_claimed else not p_value < 0.05, "p says otherwise")
        piece.require(not is_claimed or way in piece.text, f"AUC is {way} it")


def verdict(screen, truth, python):
    for piece in screen.take("[data-verdict=calibration]"):
        raw = truth.probabilities
        predicted, observed = raw.mean(raw.p), raw.mean(raw.y)
        piece.may_say("Predicts # on average; # observed", predicted, observed)
        piece.require("too low" not in piece.text or predicted < observed, "they are higher")
        piece.require("too high" not in piece.text or predicted > observed, "they are lower")
        if found := re.search(r"Brier score ([\d.]+) to ([\d.]+\d)", piece.text):
            after = raw.held_out(truth.settings["method"])
            piece.says("Brier score # to #", truth.calibration_figures["brier"], after["brier"])
            piece.says("Gini # to #", after["gini"], after["gini"])
            change = float(found[2]) - float(found[1])
            piece.require("is better" not in piece.text or change < 0, "the score has risen")
            piece.require("is worse" not in piece.text or change > 0, "the score has fallen")


def _dots(screen, curve, groups):
    pieces = screen.take("title", curve)
    if len(pieces) != len(groups):
        screen.fault(f"The reliability diagram has {len(pieces)} dots, not {len(groups)}.")
    for piece, group in zip(pieces, groups, strict=False):
        figures = (group[name] for name in ("rows", "predicted", "observed"))
        piece.says("# rows: # predicted, # observed", *figures)


def _bins_of_a_file(curve, own):
    """They end at the file's steps. The dots' sizes say which rows each holds."""
    sizes = [round(read(text_of(title).split()[0])[0]) for title in find(curve, "title")]
    assert sum(sizes) == len(own.p), f"The dots hold {sum(sizes)} rows, not {len(own.p)}"
    return np.repeat(range(len(sizes)), sizes)[np.argsort(np.argsort(own.p, kind="stable"))]


def _dots_of_a_file(screen, curve, own, is_repaired):
    groups = list(own.groups(_bins_of_a_file(curve, own)).values())
    for group in groups:
        group["predicted"] = Counted(group["predicted"], 0.01, _STEPS_ALONE)
        group["observed"] = Counted(group["observed"], group["rows"] ** -0.5, rows=group["rows"])
        if is_repaired:
            group |= dict.fromkeys(["predicted", "observed"], Between(0, 1))
    _dots(screen, curve, groups)


def _at_the_cutoff(truth, cut=None):
    """An isotonic map runs from block to block, so it lies between the neighbours' levels."""
    method = truth.settings["method"]
    value = truth.probabilities.repaired(method, [truth.handle if cut is None else cut])[0]
    if method == "logistic":
        return Counted(value, 0.01, 1e-5)
    levels = truth.probabilities.levels
    ends = levels[levels < value].max(initial=0), levels[levels > value].min(initial=1)
    return Between(*(Counted(end, 0.03) for end in ends))


def both_scales(piece, truth):
    """Such as "0.42 is 31.2% after repair", in a rule."""
    while found := piece.strike("@ is #(?= and | after repair)"):
        expected = _at_the_cutoff(truth, read_cut(found[0]))
        piece.require(rounds(found[1], expected), f"{found[0]} should be {expected}")


def repaired_cutoffs(screen, truth, python):
    for row in screen.find('[data-cutoffs=""] [data-row]'):
        for piece in screen.take("[data-repaired]", row):
            piece.says("#", _at_the_cutoff(truth, truth.rule.cut_for(row.get("data-row"))))


def diagram(screen, truth, python):
    for plot in screen.find('[data-plot="Reliability diagram"]'):
        is_repaired = truth.is_repaired
        for curve in find(plot, ".cl-bins"):
            looks = curve.get("class")
            own = truth.probabilities_in_segment if "cl-segment" in looks else truth.probabilities
            if truth.is_file:
                _dots_of_a_file(screen, curve, own, is_repaired and "cl-main" in looks)
            elif is_repaired and "cl-main" in looks:
                table = records_of("Reliability", python["tables"]["Reliability"])
                _dots(screen, curve, list(table.values()))
            else:
                _dots(screen, curve, list(own.groups(_labels(truth, own)).values()))
        for piece in screen.take(".cl-tag", plot):
            piece.says("#", _at_the_cutoff(truth) if is_repaired else truth.handle)


def details(screen, truth, python):
    for piece in screen.take("[data-recalibrated]"):
        piece.strike("5-fold")
        piece.shows(_at_the_cutoff(truth))
    for piece in screen.take("[data-figure=intercept]"):
        piece.shows(truth.calibration_figures["intercept"])
    for piece in screen.take(".cl-evidence"):
        figures = truth.calibration_figures
        for name in ("miscalibration", "discrimination", "uncertainty"):
            piece.says(f"{name} #", figures[name])
        is_found, p_value = bool(screen.find("[data-finding=miscalibrated]")), _p_value(piece)
        piece.require(p_value <= 0.05 if is_found else p_value >= 0.05, "the verdict differs")
    for piece in screen.take(".cl-slider:has([aria-label=Bins]) b"):
        piece.says("#", truth.settings["bins"])


def back_test(screen, truth, python):
    for element in screen.find(".cl-backtest"):
        grades = np.unique(truth.grades)
        weights = np.array([truth.probabilities.weight @ (truth.grades == g) for g in grades])
        shares = weights / weights.sum()
        lights = [row.get("data-light") for row in find(element, "tbody tr")][:-1]
        for piece in screen.take("[data-verdict=backtest]", element):
            failing = lights.count("amber") + lights.count("red")
            is_said = piece.may_say("# of # grades? fail", failing, len(grades))
            piece.require(is_said == bool(failing), f"{failing} grades fail")
        for piece in screen.take("[data-figure=concentration]", element):
            piece.shows(Counted(1 + np.log(shares @ shares) / np.log(len(grades)), 0.005))
        for piece in screen.take("p.cl-caption", element):
            piece.says(
                f"the largest, {grades[shares.argmax()]}, holds #", Counted(shares.max(), 0.01)
            )
            piece.strike("from 0 for even grades to 1")
            piece.strike("amber at 0.05 or less, red at 0.01")


CHECKS = [headline, auc_verdict, verdict, repaired_cutoffs, diagram, details, back_test]
