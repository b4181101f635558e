"""Steps, review bands, segments and near-best cutoffs, against brute force on the rows."""

import math
from dataclasses import replace
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cutline as cl
from cutline.core.decision import Decision
from cutline.core.sample import sample_of
from cutline.core.search import review_band, search, whole_policy
from tests import reference
from tests.core.samples import Sample, close, matrix, quick, samples

PAYOFF = {"tp": 0.5, "fp": -1, "fn": -2, "tn": 0.3, "review_pos": 0.1, "review_neg": 0.1}
PER_AMOUNT = {"tn": 0.06, "fn": -0.45, "review_neg": 0.05}
SIX = ("tp", "fp", "review_pos", "review_neg", "fn", "tn")
STEPS = st.sampled_from([None, 0.1, 0.25, 1])


def thresholds(rows, step):
    """From flagging nobody to flagging everyone."""
    if step is None:
        return reference.every_threshold(rows.s, rows.higher_is)
    first, last = math.floor(rows.s.min() / step) - 1, math.ceil(rows.s.max() / step) + 1
    grid = [float(k * Decimal(str(step))) for k in range(first, last + 1)]
    return grid[::-1] if rows.higher_is == "positive" else grid


def three_way(rows, threshold, review):
    """A row with a label of -1 has no outcome."""
    flagged, stopped = (reference.flags(rows.s, t, rows.higher_is) for t in (threshold, review))
    zones = (flagged, stopped & ~flagged, ~stopped)
    w = rows.row_weights
    masks = dict(zip(SIX, (zone & (rows.y == y) for zone in zones for y in (1, 0)), strict=True))
    c = {cell: w[mask].sum() for cell, mask in masks.items()}
    profit = sum(c[cell] * value for cell, value in PAYOFF.items())
    if rows.amounts is not None:
        profit += sum((w * rows.amounts)[masks[cell]].sum() * v for cell, v in PER_AMOUNT.items())
    return c | {
        "profit": profit,
        "flagged": w[flagged].sum(),
        "reviewed": w[zones[1]].sum(),
        "review_rate": w[zones[1]].sum() / w.sum(),
        "approval_rate": w[zones[2]].sum() / w.sum(),
        "recall": c["tp"] / w[rows.y == 1].sum(),
        "accuracy": (c["tp"] + c["tn"]) / w[rows.y >= 0].sum(),
        "precision": reference.ratio(c["tp"], c["tp"] + c["fp"]),
        "bad_rate": reference.ratio(c["fn"], c["fn"] + c["tn"]),
        "own": c["tp"] * c["tn"] - c["review_neg"],
    }


def every_pair(rows, step=None):
    cuts = thresholds(rows, step)
    return [three_way(rows, t, r) for place, t in enumerate(cuts) for r in cuts[place:]]


def priced(rows):
    per_amount = None if rows.amounts is None else PER_AMOUNT
    return rows.evaluation().with_payoff(PAYOFF, per_amount)


def six(point):
    return [point[cell] if isinstance(point, dict) else getattr(point, cell) for cell in SIX]


def own(c):
    return c.tp * c.tn - c.review_neg


BAND_GOALS = [
    ("profit", None, None),
    ("profit", None, {"reviewed": 3}),
    ("profit", {"review_rate": 0.2}, {"review_rate": 0.4}),
    ("profit", {"precision": 0.6}, {"review_rate": 0.3, "bad_rate": 0.3}),
    ("approval_rate", {"accuracy": 0.5}, {"bad_rate": 0.2}),
    ("precision", {"recall": 0.4, "review_pos": 1}, None),
    ("reviewed", {"profit": -1}, None),
    ("own", None, {"review_rate": 0.5}),
]


def check_bands(ev, pairs, step):
    for metric, at_least, at_most in BAND_GOALS:
        goal = {"at_least": at_least, "at_most": at_most, "review": True, "step": step}
        if expected := reference.best(pairs, metric, 1, at_least, at_most):
            point = ev.best(own if metric == "own" else metric, **goal)
            assert six(point) == close(six(expected)), metric
            assert point.searched is None
            for cut in (point.threshold, point.review_threshold) if step else ():
                assert Decimal(repr(cut)) % Decimal(str(step)) == 0
        else:
            with pytest.raises(ValueError, match=r"^No (threshold|multiple)|undefined at every"):
                ev.best(metric, **goal)


@quick(30)
@given(samples(most=16), st.sampled_from([None, None, 0.25, 1]))
def test_the_best_band_equals_brute_force(rows, step):
    check_bands(priced(rows), every_pair(rows, step), step)


@quick(30)
@given(samples(most=30), st.sampled_from([0.05, 0.1, 0.25, 1]))
def test_the_best_multiple_equals_brute_force(rows, step):
    ev, grid = rows.evaluation(), thresholds(rows, step)
    points = [rows.at(t) for t in grid]
    for metric, at_least in [("ks", None), ("f1", None), ("profit", {"recall": 0.5})]:
        point = ev.best(metric, at_least=at_least, step=step)
        expected = reference.best(points, metric, 1, at_least)
        assert point.threshold in grid
        assert matrix(point) == close(tuple(expected[cell] for cell in reference.CELLS))


@quick(30)
@given(samples(most=25), STEPS, st.sampled_from([-1, 0, 1, 9]))
def test_a_held_review_threshold_is_pushed_but_never_crossed(rows, step, held):
    behind = min if rows.higher_is == "positive" else max
    points = [three_way(rows, t, behind(t, held)) for t in thresholds(rows, step)]
    sample, start = sample_of(priced(rows)), Decision(held, held)
    found = whole_policy.best_decision(sample, {}, start, "profit", only="threshold", step=step)
    point = whole_policy.point_under(sample, {}, found.decision)
    assert six(point) == close(six(reference.best(points, "profit")))
    assert point.review_threshold == behind(point.threshold, held)


@pytest.mark.parametrize("step", [None, 0.5])
@pytest.mark.parametrize("higher_is", ["positive", "negative"])
def test_rows_with_no_outcome_count_in_volumes(higher_is, step):
    rng = np.random.default_rng(3)
    y = rng.choice([1, 0, -1], 30)
    rows = Sample(y, rng.normal(y * (1 if higher_is == "positive" else -1)).round(1), higher_is)
    labels = np.where(y < 0, np.nan, y)
    ev = cl.Evaluation(
        labels, rows.s, higher_is=higher_is, missing="keep_unlabelled", payoff=PAYOFF
    )
    check_bands(ev, every_pair(rows, step), step)
    points = [three_way(rows, t, t) for t in thresholds(rows, step)]
    expected = reference.best(points, "recall", at_most={"flagged": 9})
    assert ev.best("recall", at_most={"flagged": 9}, step=step).flagged == expected["flagged"]
    assert 0 < ev.expected_best("recall", at_most={"flagged": 9}, step=step) <= 1


@pytest.fixture(scope="module")
def binned():
    """The same rows in memory, and as a lazy frame with too many scores to keep them all."""
    y, s = cl.simulate(130_000, 0.2)
    rng = np.random.default_rng(0)
    frame = pl.DataFrame({"y": y, "s": s, "w": rng.integers(1, 4, len(y)), "a": rng.random(len(y))})
    given = {"sample_weight": "w", "amount": "a", "payoff": PAYOFF, "payoff_per_amount": PER_AMOUNT}
    eager, lazy = (cl.Evaluation("y", "s", data=data, **given) for data in (frame, frame.lazy()))
    assert sample_of(lazy).counts.binned
    return eager, lazy


@pytest.mark.parametrize(
    "goal",
    [
        {"step": 0.05},
        {"step": 0.001},
        {"step": 0.05, "review": True, "at_most": {"review_rate": 0.1}},
        {"step": 0.05, "confidence": 0.95, "at_least": {"precision": 0.6}},
    ],
)
def test_a_lazy_frame_finds_the_same_multiples(binned, goal):
    eager, lazy = (ev.best("profit", **goal) for ev in binned)
    assert (lazy.threshold, lazy.review_threshold) == (eager.threshold, eager.review_threshold)
    assert six(lazy) == close(six(eager))


@pytest.mark.parametrize(
    "goal",
    [
        {},
        {"review": True, "at_most": {"review_rate": 0.1}},
        {"confidence": 0.95, "at_least": {"precision": 0.6}},
    ],
)
def test_a_lazy_frame_expects_the_same(binned, goal):
    eager, lazy = binned
    assert lazy.best("profit", **goal).profit == close(eager.best("profit", **goal).profit, 0.01)
    assert lazy.expected_best("profit", **goal) == close(
        eager.expected_best("profit", **goal), 0.01
    )


def test_a_band_that_does_not_separate_says_how_it_was_searched(monkeypatch):
    ev = cl.Evaluation(*cl.simulate(600), payoff=PAYOFF)
    goal = {"review": True, "at_least": {"review_rate": 0.1}}
    exact = ev.best(own, **goal)
    monkeypatch.setattr(review_band, "GRID", 20)
    assert ev.best("profit", **goal).searched is None
    found = ev.best(own, **goal)
    assert found == exact
    assert "better pair may exist" in found.searched


def test_an_unreachable_band_gives_the_nearest():
    ev = cl.Evaluation([0, 1, 1, 0], [1, 2, 3, 4], payoff=PAYOFF)
    with pytest.raises(cl.UnreachableGoal, match="and review threshold") as info:
        ev.best("profit", review=True, at_least={"reviewed": 5})
    assert info.value.nearest.reviewed == 4
    with pytest.raises(ValueError, match="review=True"):
        ev.best("profit", at_most={"reviewed": 2})


def test_the_fewest_can_be_asked_for():
    ev = cl.Evaluation([0, 1, 0, 1, 1], [1, 2, 3, 4, 5])
    goal = {"at_least": {"recall": 0.6}}
    assert ev.best("flag_rate", **goal).flagged == 5
    assert search.best(sample_of(ev), "flag_rate", sign=-1, **goal).flagged == 2
    assert search.best(sample_of(ev), "fpr", sign=1).fpr == 1
    assert search.best(sample_of(ev), "accuracy", sign=-1).accuracy == 0.4


@quick(20)
@given(samples(least=8), STEPS)
def test_each_segment_gets_its_most_profitable_threshold(rows, step):
    rows = replace(rows, base_rate=None)
    segments = np.where(np.arange(len(rows.y)) % 3, rows.y, 2)  # two have one class only
    sample = sample_of(rows.evaluation())
    found = whole_policy.most_profitable_for_each(sample, sample.by(segments), Decision(0), step)
    found = found.decision.thresholds
    for name, threshold in found.items():
        part = rows.take(segments == name)
        profits = [profit_at(part, t) for t in (threshold, *thresholds(part, step))]
        assert profits[0] == close(max(profits))
    assert set(found) == set(segments)


def profit_at(rows, threshold):
    cells = reference.cells(
        rows.y, rows.s, threshold, rows.higher_is, rows.weights, rows.amounts, rows.base_rate
    )
    per_row, per_amount = (payoff or {} for payoff in rows.payoffs.values())
    money = [cells[f"{cell}_amount"] * value for cell, value in per_amount.items()]
    return sum(money) + sum(cells[cell] * value for cell, value in per_row.items())


@quick(40)
@given(samples(), STEPS, st.sampled_from([0.02, 0.3]))
def test_every_cutoff_in_the_near_best_range_is_near_and_the_next_is_not(rows, step, share):
    ev = rows.evaluation()
    low, high = search.near_best_range(sample_of(ev), share, step)
    best = ev.best("profit", step=step)
    assert low <= best.threshold <= high
    floor = best.profit - share * abs(best.profit) - 1e-9
    profits = {int((rows.s < t).sum()): profit_at(rows, t) for t in thresholds(rows, step)}
    first, last = (int((rows.s < t).sum()) for t in (low, high))
    assert all(profit >= floor for below, profit in profits.items() if first <= below <= last)
    before = max((below for below in profits if below < first), default=None)
    after = min((below for below in profits if below > last), default=None)
    assert all(profits[below] < floor for below in (before, after) if below is not None)


def test_a_formula_reads_the_threshold_that_is_returned():
    ev = cl.Evaluation([0, 1, 0, 1], [0.11, 0.49, 0.61, 0.89])
    offered = ev.roc()["threshold"]
    nearest = offered[np.abs(offered - 0.64).argmin()]
    assert ev.best(lambda c: -abs(c.threshold - 0.64)).threshold == nearest


def test_net_benefit_is_searched_at_the_thresholds_on_offer():
    y, s = cl.simulate(300, 0.3)
    ev = cl.Evaluation(y, 1 / (1 + np.exp(-s)))
    offered = [ev.at(t).net_benefit for t in ev.roc()["threshold"]]
    assert ev.best("net_benefit").net_benefit == close(np.nanmax(offered))
    assert ev.best("net_benefit", review=True).net_benefit == close(np.nanmax(offered))
    assert np.isfinite(ev.expected_best("net_benefit"))
