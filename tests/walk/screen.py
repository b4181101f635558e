"""One snapshot of the page, and a record of which of its numbers have been checked.

A check takes a piece of the page, and strikes out each phrase that it has verified. Any digit that
is left when all have run is a number that the walk does not know.
"""

import json
import re
from functools import cache

import lxml.html
from lxml.cssselect import CSSSelector

from tests.walk.printed import CUT, NUMBER, agrees, read, rounds

SNAPSHOT = """(root) => {
  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const copy = root.cloneNode(true);
  window.walked = all(root, "*");
  all(copy, "*").forEach((twin, place) => {
    const { tagName, value, selectedOptions, type } = walked[place];
    if (twin.matches("button, input, select, [role=button], [data-plot] > svg, [data-cut]"))
      twin.setAttribute("data-place", place);
    if (tagName === "path" && !twin.closest("[data-region]")) twin.remove();
    if (tagName !== "SELECT" && type !== "text") return;
    const shown = document.createElement("kbd");
    for (const { name, value } of twin.attributes) shown.setAttribute(name, value);
    shown.textContent = selectedOptions ? selectedOptions[0]?.text : value;
    const options = JSON.stringify([...(twin.options ?? [])].map((option) => option.value));
    if (selectedOptions) Object.assign(shown.dataset, { options, chosen: value });
    twin.replaceWith(shown);
  });
  const files = {}, { click } = HTMLAnchorElement.prototype;
  for (const save of all(root, 'button[aria-label$=" as CSV"]')) {
    HTMLAnchorElement.prototype.click = function () {
      files[save.ariaLabel.slice(5, -7)] = decodeURIComponent(this.href.replace(/^.*?,/, ""));
    };
    save.click();
  }
  HTMLAnchorElement.prototype.click = click;
  return JSON.stringify([copy.outerHTML, files]);
}"""
"""Gives the HTML, in which each box and menu is a <kbd> of what it shows, and each table's CSV."""

_DIGIT = re.compile(r"\d|(?<![\w-])…")
"""An ellipsis alone is a figure that is still pending."""
_NOT_FIGURES = re.compile(r"F1|at 95% confidence|95% (interval|band|confidence)s?")
_selector = cache(CSSSelector)


@cache
def _compiled(pattern):
    return re.compile(pattern.replace("#", f"({NUMBER})").replace("@", f"({CUT})"))


def find(element, selector):
    return _selector(selector)(element)


def text_of(element):
    return " ".join(element.text_content().split())


class Piece:
    """Some text of the page. In a pattern, # stands for a number and @ for a cut."""

    def __init__(self, screen, element, text):
        self.screen, self.element = screen, element
        self.text = self.left = " ".join(text.split())
        self.get = element.get
        self.is_estimate = "≈" in text or element.get("data-estimate") is not None

    def strike(self, pattern):
        """Takes a phrase out unchecked, and returns its groups for the caller to check."""
        if found := _compiled(pattern).search(self.left):
            self.left = f"{self.left[: found.start()]}·{self.left[found.end() :]}"
            return found.groups() or [found[0]]
        return None

    def may_say(self, pattern, *expected):
        """An expected cut is given as a test of its text."""
        found = self.strike(pattern)
        for text, right in zip(found or (), expected, strict=False):
            is_right = right(text) if callable(right) else rounds(text, right, "≈" in found[0])
            self.require(is_right, f"{text} should be {right}")
        return bool(found)

    def says(self, pattern, *expected):
        self.require(self.may_say(pattern, *expected), f"should read “{pattern}”")

    def holds(self, expected, attribute="data-value"):
        """Checks the unrounded number, or numbers, in an attribute."""
        text = self.element.attrib.pop(attribute, None)
        rights = expected if isinstance(expected, list) else [expected]
        is_right = text and all(
            agrees(float(value), right, estimated=self.is_estimate)
            for value, right in zip(text.split(), rights, strict=True)
        )
        self.require(is_right, f"{attribute} is {text}, and should be {expected}")

    def shows(self, expected):
        """Checks the unrounded number, and then the text against that."""
        value = float(self.get("data-value", "nan"))
        self.holds(expected)
        if value < 0.001 and self.strike("^< 0.001$"):
            return
        (text,) = self.strike("#") or [""]
        self.require(text and rounds(text, value), f"should read {value}")
        is_marked = self.get("data-estimate") is not None
        self.require(("≈" in text) == is_marked, "an estimate, and nothing else, is marked ≈")

    def numbers(self, pattern):
        return [read(text)[0] for text in self.strike(pattern) or ()]

    def require(self, condition, complaint):
        if not condition:
            self.screen.fault(f"{_path(self.element)}: “{self.text[:200]}”: {complaint}")


class Screen:
    def __init__(self, root, files):
        self.root, self.files = root, files
        self.faults, self._pieces, self._taken = [], [], set()

    @classmethod
    def parse(cls, snapshot):
        html, files = json.loads(snapshot)
        return cls(lxml.html.fromstring(html), files)

    def split_off(self, elements):
        """Moves some elements to a screen of their own, which shares this one's faults."""
        other = Screen(lxml.html.Element("div"), self.files)
        other.root.extend(elements)
        other.faults = self.faults
        return other

    def fault(self, message):
        self.faults.append(message)

    def require(self, condition, message):
        if not condition:
            self.fault(message)

    def find(self, selector):
        return find(self.root, selector)

    def piece(self, element):
        """The element's text, less that of pieces that were taken from inside it."""
        self._pieces.append(Piece(self, element, "".join(self._untaken(element))))
        self._taken.add(element)
        return self._pieces[-1]

    def take(self, selector, within=None):
        found = find(self.root if within is None else within, selector)
        return [self.piece(element) for element in found if element not in self._taken]

    def tooltip(self, element):
        self._pieces.append(Piece(self, element, element.attrib.pop("title", "")))
        return self._pieces[-1]

    def _untaken(self, element):
        yield element.text or ""
        for child in element:
            if child not in self._taken:
                yield from self._untaken(child)
            yield child.tail or ""

    def _loose(self, element):
        yield from ((element, text) for text in (element.text, *(c.tail for c in element)) if text)
        for child in element:
            if child not in self._taken:
                yield from self._loose(child)

    def report_unchecked(self, names):
        """`names` are the user's own, such as a month's, which may hold digits."""
        texts = [(piece.element, piece.left) for piece in self._pieces]
        texts += self._loose(self.root)
        texts += [(element, element.get("title")) for element in self.find("[title]")]
        for element, text in texts:
            if _DIGIT.search(text):
                rest = _NOT_FIGURES.sub("", text)
                for name in names:
                    rest = rest.replace(name, "")
                if _DIGIT.search(rest):
                    self.fault(f"{_path(element)}: no check knows “{text.strip()[:200]}”")
        for element in self.find("[data-value], [data-interval]"):
            self.fault(f"{_path(element)}: no check knows the value of “{text_of(element)}”")


_LANDMARKS = ["table", "plot", "panel", "row", "column", "rate", "metric", "cell", "figure"]


def _path(element):
    """Where an element is, such as "Segments > rent > bad_rate"."""
    chain = [*reversed(list(element.iterancestors())), element]
    keys = [*(f"data-{name}" for name in _LANDMARKS), "aria-label"]
    names = [next(filter(None, map(each.get, keys)), None) for each in chain[1:]]
    return " > ".join(dict.fromkeys(filter(None, names))) or element.get("class") or element.tag
