"""The tags, labels and captions of the plots, and the shading of the histogram."""

import re
from collections import defaultdict

import numpy as np

from tests.walk.brute import CELLS
from tests.walk.checks.searches import expectation
from tests.walk.printed import ANY, CUT, Between, agrees, read, rounds
from tests.walk.screen import find, text_of
from tests.walk.truth import FLAGGED, read_cut

_AXES = {
    "ROC curve": ("fpr", "recall"),
    "Precision-recall curve": ("recall", "precision"),
    "CAP curve": ("flag_rate", "recall"),
    "Lift curve": ("flag_rate", "lift"),
}


def ticks(screen, truth, python):
    """They are no figures, but must run the way of their axis."""
    for axes in screen.find(".cl-axes"):
        for selector, place, sign in (("text:not([class])", "x", 1), ("text.cl-end", "y", -1)):
            pieces = [screen.piece(e) for e in find(axes, selector) if e.getparent() is axes]
            pieces.sort(key=lambda piece: sign * float(piece.get(place)))
            values = [read(found[0])[0] for piece in pieces if (found := piece.strike("^#$"))]
            if values != sorted(values):
                screen.fault(f"The ticks {values} are out of order.")


def _is_on_the_y_axis(tag):
    """The other axis's tag stands just above its title."""
    title = find(tag.element.getparent(), ".cl-axis-title")[0]
    height = float(tag.get("transform").strip(")").split(",")[1])
    return abs(float(title.get("y")) - 21 - height) > 0.5


def curve_tags(screen, truth, python):
    for plot in screen.find(".cl-plot-curve"):
        is_of_flags = not re.search("Approval|Allow|Pass", text_of(find(plot, ".cl-axis-title")[0]))
        strategy = ("flag_rate", "precision") if is_of_flags else ("approval_rate", "bad_rate")
        across, up = _AXES.get(plot.get("data-plot"), strategy)
        for piece in screen.take(".cl-tag", plot):
            piece.says("#", truth.now[up if _is_on_the_y_axis(piece) else across])


def score_tags(screen, truth, python):
    for piece in screen.take('[data-plot="Cumulative distributions"] .cl-tag'):
        piece.says("gap #", truth.now["ks"])
    for piece in screen.take('[data-plot="Profit curve"] .cl-tag'):
        piece.says("#", truth.now["profit"])
    lines = '[data-plot="Metrics by threshold"] .cl-tag, [data-plot="Decision curve"] .cl-tag'
    for piece in screen.take(lines):
        if _is_on_the_y_axis(piece):
            # The plot of metrics has one only if it draws just one of those that are listed.
            listed = [truth.now[name] for name in truth.book.keywords.get("metrics", ())]
            heights = listed if screen.find('[data-plot^="Metrics"]') else [truth.net_benefit]
            (text,) = piece.strike("#")
            piece.require(any(rounds(text, each) for each in heights), f"is none of {heights}")
        else:
            piece.says("@", truth.cut(truth.handle))
    tags = screen.take('[data-plot="Score distributions"] .cl-tag')
    review = truth.rule.review
    if review is not None:
        review = (min if truth.rows.upward else max)(review, truth.handle)
    cuts = sorted(cut for cut in (truth.handle, review) if cut is not None)
    for piece, cut in zip(tags, cuts, strict=False):
        piece.says("@", truth.cut(cut))


def _area(path):
    boxes = np.array(re.findall(r"M(.+?),(.+?)V(.+?)H(.+?)V.+?Z", path), float).reshape(-1, 4)
    left, base, top, right = boxes.T
    return (right - left) @ (base - top)


def histogram(screen, truth, python):
    """Each colour's area is its cell's share of the class, to within the bars that a cut splits."""
    for plot in screen.find('[data-plot="Score distributions"]'):
        shown = truth.main
        if truth.selected is not None:
            shown = truth.parts("product")[truth.selected]
            if truth.selected not in text_of(plot):
                screen.fault(f"The histogram does not say that it is of {truth.selected}.")
        areas = defaultdict(float)
        for region in find(plot, "[data-region]"):
            cell = region.get("data-region")
            areas[cell] += len(find(region, "circle"))
            areas[cell] += sum(_area(path.get("d", "")) for path in find(region, "path"))
        for cell, (_, outcome) in CELLS.items():
            kin = [each for each in CELLS if CELLS[each][1] == outcome]
            rows = (shown.rows.y == (outcome == "pos")).sum()
            if rows >= 30:
                drawn = areas[cell] / sum(areas[each] for each in kin)
                share = shown.figures[cell] / sum(shown.figures[each] for each in kin)
                if abs(drawn - share) > 0.05 + 4 / rows:
                    screen.fault(f"The histogram shades {drawn:.0%} as {cell}, not {share:.0%}.")


def _with_handle_at(truth, text):
    return truth.under(truth.with_handle_at(read_cut(text)))


def optima(screen, truth, python):
    for piece in screen.take("[data-optimum] text"):
        name = piece.element.getparent().get("data-optimum")
        best = np.nanmax(truth.along[1][name])
        piece.may_say("about # on new data", Between(0, truth.main["ks"]))
        is_claimed = not re.search("shown at|near", piece.text)
        there = _with_handle_at(truth, piece.strike("(?:at|near) @")[0])[name]
        piece.require(agrees(there, best) or not is_claimed, f"another cutoff gives {best}")
        piece.may_say("KS #", truth.main["ks"])
        piece.may_say("Widest gap #", there)


def profit_caption(screen, truth, python):
    for element in screen.find("[data-caption=profit]"):
        cuts, profits = truth.along[0], truth.along[1]["profit"]
        labels = {e.get("data-optimum"): text_of(e) for e in screen.find("[data-optimum]")}
        there = {
            name: _with_handle_at(truth, re.search(f"(?:at|near) ({CUT})", label)[1])["profit"]
            for name, label in labels.items()
        }
        is_claimed = re.search("most is [^a]", text_of(element))
        most = profits.max() if is_claimed else there.get("profit", Between(-np.inf, profits.max()))
        for piece in screen.take("[data-expected]", element):
            expectation(piece, "#")
        for piece in screen.take("b[data-value]", element):
            piece.shows(most)
        piece = screen.piece(element)
        piece.may_say(f"against # with nobody {FLAGGED}", profits[0])
        piece.may_say("costs #", there["profit"] - there["ks"] if len(there) == 2 else ANY)
        if found := piece.strike("@ to @: within 2% of the best"):
            low, high = map(read_cut, found)
            last = _with_handle_at(truth, found[1])["profit"]
            worst = profits[(cuts >= low) & (cuts <= high)].min(initial=last)
            best = profits.max()
            piece.require(best - worst <= 0.02 * abs(best) + 1e-6, f"one earns {worst} of {best}")


def pairs(screen, truth, python):
    for piece in screen.take('[data-plot="Random pairs"] .cl-label'):
        piece.may_say("AUC #", truth.main["auc"])
    for piece in screen.take("[data-pairs]"):
        drawn, share = int(piece.get("data-pairs")), float(piece.get("data-value"))
        piece.holds(Between(0, 1, or_undefined=not drawn))
        piece.may_say("# of #", share, drawn)


def zoom(screen, truth, python):
    for piece in screen.take(".cl-lens button"):
        piece.strike(r"Zoom \d+×")


CHECKS = [ticks, curve_tags, score_tags, histogram, optima, profit_caption, pairs, zoom]
