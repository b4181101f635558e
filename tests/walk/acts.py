"""What a person may do next, chosen from the controls that are on screen."""

import json
from typing import NamedTuple

from tests.walk.screen import text_of

KEYS = ["ArrowLeft", "ArrowRight", "PageUp", "PageDown", "PageUp", "PageDown", "Home", "End"]
_LEFT_ALONE = ("Save ", "Present", "Copy SQL", "Copy Python", "Keep drawing", "Stop", "SQL dialect")


class Act(NamedTuple):
    kind: str
    """Such as "click" or "drag"."""
    label: str
    element: object
    value: object = None

    def __str__(self):
        return f"{self.kind} “{self.label}”" + ("" if self.value is None else f" {self.value}")

    def perform(self, host):
        if self.kind != "drag":
            return host.do(self.kind, self.element, self.value)
        host.do("pointerdown", self.element)
        host.do("pointermove", self.element, self.value)
        return host.do("pointerup", self.element, self.value)


class Chooser:
    def __init__(self, random, screen, truth):
        self.random, self.screen, self.truth = random, screen, truth

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def next_act(self):
        """First a kind of control, so that ten rows of one table do not crowd out a lone button."""
        kinds = [
            (5, "[data-cut]", self.drag),
            (1, "[data-handle]", self.press_key),
            (3, "[role=tab][aria-selected=false]", self.click),
            (3, ".cl-details [role=tab][aria-selected=false]", self.click),
            (2, "[data-best], [data-optimum] [role=button]", self.click),
            (2, ".cl-tools button", self.click),
            (2, ".cl-tools [aria-pressed=false]:first-child", self.click),
            (2, ".cl-rule kbd", self.fill),
            (3, ".cl-details table button", self.click),
            (2, ".cl-table-tools button", self.click),
            (4, "[data-panel=goal] kbd", self.fill),
            (4, "[data-panel=goal] button, [data-panel=goal] input", self.click),
            (1.5, "[data-panel=payoffs] kbd, [data-panel=rule] kbd", self.fill),
            (1.5, "kbd", self.fill),
            (0.5, "input[type=range]", self.slide),
            (0.5, "[data-metric]", self.hover),
            (1, ".cl-undo", self.click),
            (2, "button:not([disabled]):not([data-metric])", self.click),
        ]
        offered = [(weight, self.usable(where), act) for weight, where, act in kinds]
        weights = [weight * bool(controls) for weight, controls, _ in offered]
        _, controls, act = offered[
            self.random.choice(len(offered), p=[weight / sum(weights) for weight in weights])
        ]
        return act(self.pick(controls))

    def usable(self, selector):
        refused = () if self.truth.book.may_reweight else ("Base rate",)
        return [
            element
            for element in self.screen.find(selector)
            if not label_of(element).startswith(_LEFT_ALONE + refused)
        ]

    def click(self, element):
        return Act("click", label_of(element), element)

    def hover(self, element):
        way = "pointerleave" if self.screen.find("[data-formula]") else "pointerenter"
        return Act("hover", element.get("data-metric"), element, way)

    def drag(self, element):
        to = self.random.uniform([0.05, 0.1], [1, 0.8]).round(2).tolist()
        return Act("drag", element.get("data-cut"), element, to)

    def press_key(self, element):
        return Act("key", element.get("data-handle"), element, self.pick(KEYS))

    def slide(self, element):
        return Act("slide", label_of(element), element, round(self.random.random(), 2))

    def fill(self, element):
        label = label_of(element)
        if options := element.get("data-options"):
            choices = [each for each in json.loads(options) if each or label != "More views"]
            return Act("choose", label, element, self.pick(choices))
        return Act("type", label, element, str(self.text_for(label, text_of(element))))

    def text_for(self, label, shown):
        if label in ("Threshold value", "Review value"):
            return self.cut_to_type(label)
        if label == "Segments’ column":
            return self.pick(["", "copied_product"])
        if label == "Column":
            return self.pick(["", "copied"])
        if label.startswith("Base rate"):
            return self.pick([2, 10, 35, 60])
        if label == "Review capacity":
            return self.pick([5, 15, 40, 100])
        if label == "Limit":
            return self.pick([5, 10, 15, 25, 40, 60, 80])
        return self.pick([-0.5, -0.1, 0, 0.2] if "amount" in label else [-6, -1, 0, 0.5, 2])

    def cut_to_type(self, label):
        """A score or a number near one, on the side of the other cut where it will be taken."""
        rule, rows = self.truth.rule, self.truth.rows
        cuts = (rows.score + self.pick([0, 0, 0.00013])).round(6)
        if label == "Review value":
            fitting = cuts[(cuts <= rule.threshold) == rows.upward]
            return self.pick([*fitting, rule.threshold])
        if rule.review is None or self.truth.selected is not None:
            return self.pick(cuts)
        return self.pick([*cuts[(cuts >= rule.review) == rows.upward], rule.review])


def label_of(element):
    named = element.getparent() if element.get("type") == "checkbox" else element
    return element.get("aria-label") or text_of(named)
