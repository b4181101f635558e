"""Goals about a whole policy, against trying every policy on the rows."""

from itertools import product

import numpy as np
import pytest

import cutline as cl
from cutline.core.decision import Decision
from cutline.core.metrics.catalog import ALL_METRICS
from cutline.core.sample import sample_of
from cutline.core.search.separation import cuts_that_move
from cutline.core.search.whole_policy import best_decision, most_profitable_for_each, point_under

PAYOFF = {"tp": 0, "fp": -0.2, "review_pos": -0.6, "review_neg": 0.6, "fn": -3, "tn": 1}
CUTS = np.arange(-0.5, 9)


class Book:
    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.upward = bool(seed % 2)
        self.segment = rng.choice(["a", "b", "c"], 70, p=[0.6, 0.3, 0.1])
        self.score = rng.integers(0, 9, 70).astype(float)
        risk = self.score / 9 if self.upward else 1 - self.score / 9
        self.bad = rng.random(70) < risk ** np.where(self.segment == "b", 1, 2.5)
        self.weight = rng.uniform(0.5, 2, 70) if seed % 3 == 0 else np.ones(70)
        self.ev = cl.Evaluation(
            *(self.bad, self.score),
            higher_is="positive" if self.upward else "negative",
            sample_weight=self.weight,
            payoff=PAYOFF,
        )
        self.sample = sample_of(self.ev)
        self.parts = self.sample.by(self.segment)
        self.behind, self.ahead = (min, max) if self.upward else (max, min)

    def figures(self, threshold, review, own):
        cuts = np.array([(own or {}).get(name, threshold) for name in self.segment])
        flagged = (self.score >= cuts) == self.upward
        reviewed = ~flagged & (review is not None and (self.score >= review) == self.upward)
        zones = product((flagged, reviewed, ~flagged & ~reviewed), (self.bad, ~self.bad))
        c = {n: self.weight[z & y].sum() for n, (z, y) in zip(PAYOFF, zones, strict=True)}
        passed = c["fn"] + c["tn"]
        return c | {
            "profit": sum(c[cell] * PAYOFF[cell] for cell in PAYOFF),
            "approval_rate": passed / self.weight.sum(),
            "review_rate": self.weight[reviewed].sum() / self.weight.sum(),
            "bad_rate": c["fn"] / passed if passed else np.nan,
            "recall": c["tp"] / self.weight[self.bad].sum(),
            "fpr": c["fp"] / self.weight[~self.bad].sum(),
        }

    def choices(self, start, moved, segment):
        threshold, review, own = start
        if segment:
            return [(threshold, review, own | {segment: t}) for t in CUTS]
        if review is None:
            return [(t, None, own) for t in CUTS]
        if moved == ("threshold",):
            return [(t, self.behind(t, review), own) for t in CUTS]
        if moved == ("review_threshold",):
            return [(self.ahead(threshold, r), r, own) for r in CUTS]
        return [(t, r, own) for t, r in product(CUTS, CUTS) if self.behind(t, r) == r]


GOALS = [
    ("profit", {}, ("threshold", "review_threshold")),
    ("profit", {"review_rate": 0.1}, ("threshold", "review_threshold")),
    ("approval_rate", {"bad_rate": 0.2}, ("review_threshold",)),
    ("recall", {"fpr": 0.25}, ("threshold",)),
]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("metric", "limits", "cuts"), GOALS)
@pytest.mark.parametrize("segment", [None, "a"])
def test_a_goal_moves_its_cuts_and_holds_the_rest(seed, metric, limits, cuts, segment):
    book = Book(seed)
    has_band = seed % 4 < 3 or "review_rate" in limits
    review = (3.0 if book.upward else 5.0) if has_band else None
    start = Decision(4.0, review, {"b": float(seed % 7 + 1)} if seed % 5 else {})
    found = best_decision(book.sample, book.parts, start, metric, segment=segment, at_most=limits)
    assert found.moved == (("thresholds",) if segment else cuts if has_band else ("threshold",))
    held = {name: cut for name, cut in found.decision.thresholds.items() if name != segment}
    assert held == start.thresholds
    assert not segment or found.decision[:2] == start[:2]

    def is_met(figures):
        return all(figures[name] <= bound + 1e-9 for name, bound in limits.items())

    every = [book.figures(*choice) for choice in book.choices(start, found.moved, segment)]
    met, there = list(filter(is_met, every)), book.figures(*found.decision)
    assert (found.missed is None) == bool(met) == is_met(there)
    assert not met or there[metric] == pytest.approx(max(each[metric] for each in met))
    point = point_under(book.sample, book.parts, found.decision)
    assert {name: getattr(point, name) for name in there} == pytest.approx(there, nan_ok=True)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("step", [None, 2])
def test_most_profitable_for_each_is_exact_over_the_band(seed, step):
    book, cuts = Book(seed), CUTS if step is None else np.arange(0.0, 11, 2)
    found = most_profitable_for_each(book.sample, book.parts, Decision(4.0, 4.0), step)

    def most_at(review):
        own = dict.fromkeys("abc", review)
        for name in own:  # profit adds up over segments, so one pass finds the most
            own[name] = max(cuts, key=lambda t: book.figures(0, review, own | {name: t})["profit"])
        return book.figures(0, review, own)["profit"]

    assert book.figures(*found.decision)["profit"] == pytest.approx(max(map(most_at, cuts)))
    book.sample.direction.check_band(*found.decision[:2])


@pytest.mark.parametrize("seed", range(6))
def test_an_evaluation_counts_a_policy_as_it_decides(seed):
    book = Book(seed)
    policy = cl.Policy(4, 3 if book.upward else 5, {"B": 2, "c": 7}, book.ev.higher_is)
    expected = book.figures(4, policy.review_threshold, {"b": 2, "c": 7})
    for point in (book.ev.at(policy, book.segment), book.ev.at(policy, segments=book.segment)):
        assert {name: getattr(point, name) for name in expected} == pytest.approx(expected)
    reviewed = policy.decide(book.score, book.segment) == "review"
    assert point.reviewed == pytest.approx(book.weight[reviewed].sum())
    with pytest.raises(ValueError, match="Pass segments="):
        book.ev.at(policy)


def test_a_confident_goal_is_about_the_whole_policy():
    loans = cl.datasets.german_credit()
    sample = sample_of(cl.Evaluation("bad", "points", data=loans, higher_is="negative"))
    parts, goal = sample.by("housing"), {"at_most": {"bad_rate": 0.15}, "confidence": 0.95}
    start = Decision(519, None, {"own": 490})
    assert best_decision(sample, parts, start, "approval_rate", **goal).missed
    found = best_decision(sample, parts, start, "approval_rate", segment="own", **goal)
    assert not found.missed
    assert point_under(sample, parts, found.decision).bad_rate < 0.15


@pytest.mark.parametrize("name", ALL_METRICS)
def test_the_cuts_that_move_a_metric_are_those_that_change_it(name):
    y, s = cl.simulate(2_000, 0.3)
    payoffs = {"payoff": PAYOFF, "amount": np.abs(s)}
    ev = cl.Evaluation(y, 1 / (1 + np.exp(-s)), **payoffs)
    here = getattr(ev.at(0.7, 0.4), name)
    others = {"threshold": ev.at(0.8, 0.4), "review_threshold": ev.at(0.7, 0.3)}
    changed = [cut for cut, point in others.items() if getattr(point, name) != pytest.approx(here)]
    assert cuts_that_move(name) == changed
