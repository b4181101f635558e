"""Features mixed at random, changed from both sides, and checked against numpy on the rows."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import roc_curve

import cutline as cl
from tests import pages, reference
from tests.browser.samples import WIDGETS, close_to

pytestmark = pytest.mark.slow

SEEDS, CHANGES = range(16), 5
FLIPPED = {"positive": "negative", "negative": "positive"}


def f2(c):
    return 5 * c.tp / (5 * c.tp + 4 * c.fn + c.fp)


def ks(y, scores, weights=None):
    fpr, tpr, _ = roc_curve(y, scores, sample_weight=weights)
    return np.abs(tpr - fpr).max()


class Story:
    """The rows and the settings, kept apart from the widget that is built on them."""

    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        self.kind = WIDGETS[seed % len(WIDGETS)]
        self.calibrating = self.kind is cl.CalibrationWidget
        n = random.choice([60, 500, 3000])
        self.y = random.permutation(n) < n * random.choice([0.1, 0.4])
        self.decimals = random.choice([1, 3, 12])
        self.dtype = np.float32 if self.maybe() else np.float64
        self.weights = random.uniform(0.2, 5, n) if self.maybe() else None
        self.amounts = random.integers(1, 5000, n) if self.maybe() else None
        self.segments = random.choice(["a", "b", "c"], n) if self.maybe() else None

        names = ["first", "second", "third"][: random.integers(1, 4)]
        self.focus = names[0]
        self.ways = {
            name: "negative" if not self.calibrating and self.maybe() else "positive"
            for name in names
        }
        self.scores = {name: self.draw_scores(self.y, way) for name, way in self.ways.items()}
        self.later_y = random.permutation(300) < 70
        self.later_amounts = None if self.amounts is None else np.arange(300) * 7
        self.later = {
            name: self.draw_scores(self.later_y, way)
            for name, way in self.ways.items()
            if self.maybe()
        }
        self.base_rate = 0.03 if not self.calibrating and self.maybe() else None
        self.payoff = {"tp": 3.0, "fp": -1.5} if self.maybe() else {}
        self.per_amount = {"fn": -0.45} if self.amounts is not None and self.maybe() else {}

    def maybe(self):
        return bool(self.random.random() < 0.5)

    def draw_scores(self, y, way):
        logit = self.random.normal(size=len(y)) + 1.2 * y - 1
        scores = 1 / (1 + np.exp(-logit)) if way == "positive" else 6 - 2 * logit
        return scores.round(self.decimals).astype(self.dtype)

    def widget(self):
        own = ["precision", "mcc", "bad_rate", "lift", "profit", ("F2", f2)]
        holdouts = {
            name: cl.Evaluation(
                self.later_y, scores, higher_is=self.ways[name], amount=self.later_amounts
            )
            for name, scores in self.later.items()
        }
        return self.kind(
            self.y,
            self.scores,
            higher_is=self.ways,
            sample_weight=self.weights,
            amount=self.amounts,
            segments=self.segments,
            holdout=holdouts,
            base_rate=self.base_rate,
            payoff=self.payoff,
            payoff_per_amount=self.per_amount,
            metrics=own if self.maybe() else None,
            intervals=len(self.y) < 3000 and self.maybe(),
        )

    @property
    def row_weights(self):
        return reference.row_weights(self.y, self.weights, self.base_rate)

    def flags(self, threshold, name=None):
        name = name or self.focus
        return reference.flags(self.scores[name], threshold, self.ways[name])

    def figures(self, threshold, name=None, among=True):
        name, weights = name or self.focus, self.row_weights * among
        cells = reference.cells(
            self.y, self.scores[name], threshold, self.ways[name], weights, self.amounts
        )
        figures = reference.metrics(cells, self.payoff, self.per_amount)
        tp, fp, fn = (cells[cell] for cell in ("tp", "fp", "fn"))
        return figures | {"F2": 5 * tp / (5 * tp + 4 * fn + fp)}

    def ks(self, name=None, among=slice(None)):
        name, y = name or self.focus, self.y[among]
        if len(set(y)) < 2:
            return np.nan
        return ks(y, self.scores[name][among], self.row_weights[among])

    def auc(self, name=None, among=None):
        name = name or self.focus
        among = np.ones(len(self.y), bool) if among is None else among
        y, weights = self.y[among], self.row_weights[among]
        if len(set(y)) < 2:
            return np.nan
        wins = reference.wins(y, self.scores[name][among], self.ways[name])
        return weights[y] @ wins @ weights[~y] / weights[y].sum() / weights[~y].sum()


def change(story, bridge):
    """Change one thing, in the page or in Python. Returns the threshold, if that was set."""
    random, w, root = story.random, bridge.widget, bridge.root
    kinds = ["drag", "threshold", "threshold", "best", "payoff"]
    kinds += ["base_rate", "direction"] * (not story.calibrating)
    kinds += ["focus"] * 2 * (len(story.scores) > 1) + ["per_amount"] * (story.amounts is not None)
    kind, in_page = random.choice(kinds), story.maybe()
    has_payoff = story.payoff or story.per_amount
    if kind == "drag":
        return pages.drag(root, random.integers(-200, 200), steps=2)[-1]
    if kind == "threshold":
        # A score itself, rounded as a person would type it or not, or anything near one.
        score = float(random.choice(story.scores[story.focus]))
        threshold = float(random.choice([score, round(score, 3), score + random.normal() / 50]))
        if in_page:
            pages.type_threshold(root, threshold)
        else:
            w.threshold = threshold
        return threshold
    if kind == "best":
        root.locator("[data-best]").nth(
            random.integers(3) % root.locator("[data-best]").count()
        ).click()
    elif kind == "payoff":
        story.payoff = story.payoff | {"fn": -float(random.integers(1, 9))}
        if in_page and has_payoff:
            pages.button(root, "Payoffs").click()
            box = root.locator(".cl-payoff:has(.cl-fn) input").first.get_attribute("aria-label")
            pages.type_into(root, box, story.payoff["fn"])
            pages.button(root, "Payoffs").click()
        else:
            w.payoff = story.payoff
    elif kind == "per_amount":
        story.per_amount = w.payoff_per_amount = {"tn": random.integers(1, 9) / 100}
    elif kind == "base_rate":
        percent = random.integers(1, 90)
        story.base_rate = percent / 100 if in_page or story.maybe() else None
        if in_page:
            pages.type_into(root, "Base rate in percent", percent)
        else:
            w.base_rate = story.base_rate
    elif kind == "direction":
        story.ways[story.focus] = w.higher_is = FLIPPED[story.ways[story.focus]]
    else:
        story.focus = str(random.choice([name for name in story.scores if name != story.focus]))
        if in_page:
            open_details(root, "Models")
            pages.button(root, f"Focus on {story.focus}").click()
        else:
            w.focus = story.focus
    return None


def open_details(root, name):
    if pages.tab(root, name).count():
        pages.tab(root, name).dispatch_event("click")
    return pages.rows(root, name)


def assert_among(shown, expected):
    assert shown
    assert shown == close_to({name: expected[name] for name in shown})


def check_matrix(story, root, w):
    expected = story.figures(w.threshold)
    assert pages.threshold(root) == w.point.threshold == w.threshold
    assert_among(pages.values(root, "cell"), expected)
    assert_among(pages.values(root, "metric"), expected)
    point = w.point.to_dict()
    assert_among({name: getattr(w.point, name) for name in point if name != "threshold"}, expected)
    assert pages.values(root, "figure")["auc"] == close_to(story.auc())
    money = {
        cell: expected[cell] * story.payoff.get(cell, 0)
        + expected.get(f"{cell}_amount", 0) * story.per_amount.get(cell, 0)
        for cell in pages.CELLS
    }
    assert pages.values(root, "money") == close_to(
        money if story.payoff or story.per_amount else {}
    )


def check_segments(story, root, threshold):
    table = open_details(root, "Segments")
    assert set(table) == set(story.segments)
    for name, row in table.items():
        among = story.segments == name
        gini = 2 * story.auc(among=among) - 1
        own = {"gini": gini, "rows": among.sum(), "ks": story.ks(among=among)}
        assert_among(row, story.figures(threshold, among=among) | own)


def check_holdout(story, root, threshold):
    table = open_details(root, "Holdout")
    y, scores, way = story.later_y, story.later[story.focus], story.ways[story.focus]
    cells = reference.cells(y, scores, threshold, way, None, story.later_amounts, story.base_rate)
    later = reference.metrics(cells, story.payoff, story.per_amount)
    later["F2"] = f2(SimpleNamespace(**cells))
    later |= {"gini": 2 * reference.wins(y, scores, way).mean() - 1, "ks": ks(y, scores)}
    assert_among(table["Holdout"], later | {"rows": len(y)})
    first = {"gini": 2 * story.auc() - 1, "ks": story.ks(), "rows": len(story.y)}
    assert_among(table["First sample"], story.figures(threshold) | first)


def check_models(story, root, threshold):
    table, weights = open_details(root, "Models"), story.row_weights
    assert list(table) == list(story.scores)
    wanted = story.figures(threshold)["flag_rate"]
    for name, row in table.items():
        expected = story.figures(row["threshold"], name)
        own = {"auc": story.auc(name), "ks": story.ks(name), "threshold": row["threshold"]}
        assert_among(row, expected | own)
        _, place = np.unique(story.scores[name], return_inverse=True)
        below = np.append(0, np.bincount(place, weights).cumsum()) / weights.sum()
        possible = 1 - below if story.ways[name] == "positive" else below
        assert abs(expected["flag_rate"] - wanted) == close_to(np.abs(possible - wanted).min())

    rival = next(name for name in table if name != story.focus)
    ours, theirs = story.flags(threshold), story.flags(table[rival]["threshold"], rival)
    swaps = {story.focus: weights[ours & ~theirs].sum(), rival: weights[theirs & ~ours].sum()}
    assert pages.values(root, "swap") == close_to(swaps)


def check_gains(story, bridge):
    bridge.widget.view = "gains"
    bridge.settle()
    shown = list(pages.rows(bridge.root, "Gains table").values())
    table, weights = bridge.widget.evaluation.gains_table(), story.row_weights
    scores, upward = story.scores[story.focus], story.ways[story.focus] == "positive"
    for row, lower, upper in zip(shown, table["lower"], table["upper"], strict=True):
        inside = (scores >= float(lower)) & (scores < float(upper))
        size, bads = weights[inside].sum(), weights[inside & story.y].sum()
        far = story.figures(lower if upward else upper)
        band = {"rows": size, "bads": bads, "bad_rate": reference.ratio(bads, size)}
        band |= {"cumulative_rows": far["flag_rate"], "cumulative_bads": far["recall"]}
        if story.amounts is not None:
            earns = [
                story.payoff.get(cell, 0) + story.per_amount.get(cell, 0) * story.amounts
                for cell in ("fn", "tn")
            ]
            band["exposure"] = (weights * story.amounts)[inside].sum()
            band["profit"] = (weights * np.where(story.y, *earns))[inside].sum()
        assert_among(row, far | band | {"lift": band["bad_rate"] / far["base_rate"]})
    assert sum(row["rows"] for row in shown) == close_to(weights.sum())


@pytest.mark.parametrize("seed", SEEDS)
def test_page_and_point_agree_with_numpy(connect, seed):
    story = Story(seed)
    bridge = connect(story.widget())
    root, w = bridge.root, bridge.widget
    for step in range(CHANGES + 1):
        chosen = change(story, bridge) if step else None
        bridge.settle()
        assert chosen in (None, w.threshold)
        check_matrix(story, root, w)
        if story.segments is not None:
            check_segments(story, root, w.threshold)
        if story.focus in story.later:
            check_holdout(story, root, w.threshold)
        if len(story.scores) > 1:
            check_models(story, root, w.threshold)
        if story.kind in (cl.KSCutoffPicker, cl.Workbench):
            check_gains(story, bridge)
