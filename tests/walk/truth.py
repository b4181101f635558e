"""What the page should show of a book, under a widget's settings."""

import copy
import itertools
import math
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from tests.walk import brute
from tests.walk.books import GRADES, names_in
from tests.walk.brute import Figures, Rule, ratio
from tests.walk.printed import Between, Counted
from tests.walk.probabilities import Probabilities

FLAGGED, REVIEWED, PASSED = WORDS = (
    "(?:declined|flagged|blocked)",
    "(?:reviewed|referred)",
    "(?:approved|not flagged|allowed)",
)
"""Patterns for what was done to the rows, in any of the books' words."""
POSITIVE = "(?:bad|positive|fraud|cat|dog|fox)"


class WithErrors:
    """A series' figures, each with the error that resampling gives it.

    A file's estimates have noise of a few rows, so each sum gets that too.
    """

    def __init__(self, series, exact):
        self.series, self.exact, self.parts = series, exact, exact.parts

    @cached_property
    def resampled(self):
        rows, random = self.series.rows, np.random.default_rng(0)
        times = random.poisson(size=(40, len(rows.y)))
        typical = self.series.truth.rows.addends.mean(axis=0)[[0, 0, 0, 3, 3, 3]]
        sums = [(times * (self.series.zones == zone)) @ rows.addends for zone in brute.ZONES]
        typical = typical * (1.5 if "groups" in self.series.truth.book.keywords else 1)
        noisy = [abs(own + 2 * typical * random.normal(size=own.shape)) for own in sums]
        return self.series.truth.figures(noisy)

    def __getitem__(self, name):
        error = np.std(self.resampled[name])
        rounding = error if self.series.is_roughly_known else 0
        return Counted(self.exact[name], error, rounding, np.isfinite(self.series.rows.y).sum())


class Series:
    """Some rows in their zones. Any column of any table can be looked up by its key."""

    def __init__(self, truth, rows, zones=None, members=None, is_roughly_known=False, **more):
        self.is_roughly_known = is_roughly_known
        self.truth, self.rows, self.members, self.more = truth, rows, members, more
        self.zones = rows.zones(truth.rule) if zones is None else zones

    def but(self, **more):
        """With more columns, or other values in some."""
        other = copy.copy(self)
        other.more = self.more | more
        return other

    def as_today(self):
        return Series(self.truth, self.rows, self.truth.book.today[self.members])

    @cached_property
    def figures(self):
        exact = self.truth.figures(self.rows.sums(self.zones))
        return WithErrors(self, exact) if self.truth.is_file else exact

    def __getitem__(self, key):
        if key in self.more:
            return self.more[key]
        if key.endswith(("_low", "_high")):
            name, _, end = key.rpartition("_")
            return self.interval(name)[end == "high"]
        if key == "rows":
            return np.isfinite(self.rows.y).sum()
        if key == "unlabelled":
            return np.isnan(self.rows.y).sum()
        if key in ("auc", "gini", "ks", "average_precision"):
            fewest = min((self.rows.y == 1).sum(), (self.rows.y == 0).sum())
            return self.truth.rounded(
                self.rows.ranking[key], 1 / math.sqrt(fewest or 1), self["rows"]
            )
        return self.figures["ks" if key == "ks_gap" else key]

    def interval(self, name):
        """Wilson's for a share of equal rows. Any other must at least lie around its figure."""
        are_separate = "groups" not in self.truth.book.keywords
        if name in brute.SHARES and are_separate and np.all(self.rows.weight == 1):
            ends = brute.wilson(*self.figures.parts(name))
            return [self[name] - float(self[name] - end) for end in ends]
        if name in brute.SHARES and np.all(self.rows.weight == 1) and not self.truth.is_file:
            return self._in_groups(name)
        least = -1 if name == "gini" else 0
        is_tiny = min((self.rows.y == 1).sum(), (self.rows.y == 0).sum()) < 2
        return [Between(least, self[name], is_tiny), Between(self[name], 1, is_tiny)]

    def _in_groups(self, name):
        """Near Wilson's on the rows that the groups are worth: effects are read between cuts."""
        hits, total = self.figures.parts(name)
        seen = brute.design_effect(self.rows, self.zones, name)
        effects = np.fmax(0.7 * seen, 1), 1.5 * np.bincount(self.rows.customer).max()
        inner, outer = (brute.wilson(hits / effect, total / effect) for effect in effects)
        return [Between(outer[0], inner[0], not total), Between(inner[1], outer[1], not total)]


@cache
def _rows(book, model, base_rate, sample=None):
    return book.rows(model, book.holdouts.get(sample)).at_base_rate(base_rate)


@cache
def _parts(book, model, base_rate, column):
    values = book.frame[column]
    names = values.dt.strftime("%Y-%m").to_numpy(str) if column == "day" else names_in(values)
    rows = _rows(book, model, base_rate)
    return {str(n): (names == n, rows.where(names == n)) for n in np.unique(names)}


_deciles, _probabilities = cache(brute.deciles), cache(Probabilities)


def forget_books():
    for remembered in (_rows, _parts, _deciles, _probabilities):
        remembered.cache_clear()


class Truth:
    def __init__(self, book, settings):
        self.book, self.settings = book, settings
        self.focus = settings["focus"] if len(book.forms) > 1 else book.first
        own = None if book.has_classes else settings["thresholds"]
        self.has_cutoffs_by_segment = own is not None
        own = {str(segment): cut for segment, cut in (own or {}).items()}
        self.rule = Rule(settings["threshold"], settings["review_threshold"], own)
        self.reference = str(settings["reference"])
        self.is_repaired, self.is_file = settings["is_repaired"], "is_file" in settings
        self.rows = self.rows_of(self.focus)
        self.main = Series(self, self.rows)
        self.now = self.main.figures

    def rows_of(self, model, sample=None):
        return _rows(self.book, model, self.settings["base_rate"], sample)

    @property
    def observed(self):
        """The rows at their own base rate."""
        return _rows(self.book, self.focus, None)

    def figures(self, sums):
        return Figures(sums, self.settings["payoff"], self.settings["payoff_per_amount"])

    def under(self, rule, rows=None):
        rows = self.rows if rows is None else rows
        return Series(self, rows, rows.zones(rule)).figures

    def rounded(self, value, error=0.0, rows=math.inf, least=0.0):
        """A figure of the single rows, of which a file has three digits."""
        if not self.is_file:
            return Counted(value, rounding=least) if least else value
        return Counted(value, error, 5.01e-3 if abs(value) >= 1 else 5.01e-4, rows)

    def parts(self, column):
        found = _parts(self.book, self.focus, self.settings["base_rate"], column)
        return {name: Series(self, rows, members=own) for name, (own, rows) in found.items()}

    @property
    def segment_column(self):
        several = isinstance(self.book.keywords["segments"], list)
        return self.settings["segment_by"] if several else "product"

    @cached_property
    def today(self):
        return None if self.book.today is None else Series(self, self.rows, self.book.today)

    @cached_property
    def selected(self):
        """The segment whose own cutoff the handle moves, if any."""
        moves = self.has_cutoffs_by_segment and self.segment_column == "product"
        return self.settings["segment"] if moves else None

    @property
    def handle(self):
        return self.rule.cut_for(self.selected)

    def cut(self, value, model=None):
        """A test of whether some text names that threshold."""
        return Cut(value, self.book.forms[model or self.focus] == "grades")

    @cached_property
    def along(self):
        """The handle's possible places, and the figures of the whole policy with it at each."""
        rows = self.rows
        cuts = rows.candidates(self.settings["step"])
        return cuts, self.figures(rows.sums(rows.zones(self.with_handle_at(cuts[:, None]))))

    @property
    def net_benefit(self):
        cut, now = self.handle, self.now
        return (now["tp"] - now["fp"] * float(ratio(cut, 1 - cut))) / now["labelled"]

    def with_handle_at(self, cut):
        """The common cutoff pushes the review threshold along when it meets it."""
        rule = self.rule
        if self.selected is not None:
            return replace(rule, own=rule.own | {self.selected: cut})
        inner = np.minimum if self.rows.upward else np.maximum
        review = None if rule.review is None else inner(cut, rule.review)
        return replace(rule, threshold=cut, review=review)

    @property
    def probabilities(self):
        return _probabilities(self.observed, "groups" in self.book.keywords)

    @property
    def calibration_figures(self):
        """The slope and intercept are fitted, and so are equal only to a few digits."""
        figures = self.probabilities.figures
        return {name: self.rounded(value, least=1e-6) for name, value in figures.items()}

    @property
    def probabilities_in_segment(self):
        parts = _parts(self.book, self.focus, None, self.segment_column)
        return _probabilities(parts[self.settings["segment"]][1])

    @property
    def grades(self):
        """Of the rows that have an outcome."""
        return self.book.frame.rating.to_numpy(str)[self.probabilities.known]

    def in_months(self, first, last):
        months = self.book.frame.day.dt.strftime("%Y-%m")
        return months.between(first, last).to_numpy()

    def psi_against_baseline(self, members):
        usual = self.observed.where(self.in_months(*self.book.keywords["baseline"]))
        return self.psi(self.observed.where(members), usual)

    def psi(self, later, first=None):
        deciles = _deciles(self.observed) if first is None else brute.deciles(first)
        first = self.observed if first is None else first
        # Edges are ambiguous only between the first sample's scores, where few later ones lie.
        choices = [
            own if np.ptp([(later.score >= edge).sum() for edge in own]) else own[:1]
            for own in deciles
        ]
        found = [brute.psi(first, later, edges) for edges in itertools.product(*choices)]
        return Between(self.rounded(min(found)), self.rounded(max(found)))


class Cut:
    def __init__(self, value, is_grade):
        self.value, self.is_grade = value, is_grade

    def __call__(self, text):
        return read_cut(text) == (
            math.ceil(np.clip(self.value, 0, 8)) if self.is_grade else self.value
        )

    def __str__(self):
        return f"the cut {self.value}"


def read_cut(text):
    if text.startswith("beyond"):
        return len(GRADES)
    return GRADES.index(text) if text in GRADES else float(text.replace("−", "-"))
