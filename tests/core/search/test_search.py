"""The thresholds that the library picks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cutline as cl
from cutline.core.counts import counts
from cutline.core.counts.cuts import spread_cuts
from cutline.core.metrics.catalog import CELL_METRICS, METRICS
from tests import reference
from tests.core.samples import close, matrix, quick, samples

LOWER_IS_BETTER = {"fpr", "bad_rate", "fp", "fn", "fp_amount", "fn_amount"}
GOALS = [
    ("recall", {"precision": 0.6}, None),
    ("approval_rate", None, {"bad_rate": 0.25}),
    ("recall", None, {"flagged": 3}),
    ("profit", {"recall": 0.5}, {"fpr": 0.5}),
    ("ks", {"approval_rate": 0.7}, None),
    ("f1", {"specificity": 1}, None),
]


def assert_same_split(sample, point, expected):
    assert sample.at(point.threshold)["flagged"] == expected["flagged"]
    assert matrix(point) == close(tuple(expected[cell] for cell in reference.CELLS))


@pytest.mark.parametrize("chunk", [3, counts._CUTS_PER_CHUNK])
@quick(35)
@given(sample=samples(most=30))
def test_best_equals_brute_force(chunk, sample):
    ev, points = sample.evaluation(), sample.points()
    names = [m for m in METRICS | CELL_METRICS if sample.amounts is not None or "amount" not in m]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "_CUTS_PER_CHUNK", chunk)
        for metric, at_least, at_most in GOALS + [(m, None, None) for m in names]:
            sign = -1 if metric in LOWER_IS_BETTER else 1
            if expected := reference.best(points, metric, sign, at_least, at_most):
                point = ev.best(metric, at_least=at_least, at_most=at_most)
                assert_same_split(sample, point, expected)
            else:
                with pytest.raises(ValueError, match=r"No threshold|undefined at every"):
                    ev.best(metric, at_least=at_least, at_most=at_most)
        own = [p | {"own": p["tp"] - 2 * p["fp"]} for p in points]
        assert_same_split(sample, ev.best(lambda c: c.tp - 2 * c.fp), reference.best(own, "own"))


def test_best_over_several_real_chunks():
    y, s = cl.simulate(200_000, 0.4)
    ev = cl.Evaluation(y, s, payoff={"tp": 1, "fp": -1})
    profit = np.cumsum(2 * y[np.argsort(-s)] - 1)
    point = ev.best("profit")
    assert (point.profit, point.flagged) == (profit.max(), profit.argmax() + 1)
    assert ev.best("accuracy") == point


@pytest.mark.parametrize("higher_is", ["positive", "negative"])
def test_rounding_in_weights_decides_no_limit_and_no_tie(higher_is):
    y = np.append(np.arange(100_000) % 2, [0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0])
    s = np.arange(len(y)) * (1 if higher_is == "positive" else -1)
    for weight in (0.01, 0.07, 0.1, 0.13, 0.29):
        ev = cl.Evaluation(y, s, higher_is=higher_is, sample_weight=np.full(len(y), weight))
        # Precision peaks at exactly 3/4 after four, eight and twelve rows.
        assert ev.best("precision").flagged == close(4 * weight)
        assert ev.best("recall", at_least={"precision": 0.75}).flagged == close(12 * weight)


def test_an_unreachable_goal_gives_the_nearest():
    ev = cl.Evaluation([0, 1, 1, 0], [1, 2, 3, 4])
    with pytest.raises(cl.UnreachableGoal, match=r"at least 0\.9.*0\.6667, at threshold 2") as info:
        ev.best("recall", at_least={"precision": 0.9})
    assert info.value.nearest == ev.at(2)


@pytest.mark.parametrize("formula", [lambda c: c.tp / 0, lambda c: c.profit])
def test_a_metric_that_is_never_defined_has_no_best(formula):
    ev = cl.Evaluation([0, 1, 1, 0], [1, 2, 3, 4])
    for search in (ev.best, ev.threshold_interval):
        with pytest.raises(ValueError, match="undefined at every threshold"):
            search(formula)


@quick()
@given(samples(), st.sampled_from([0, 0.1, 0.25, 0.5, 0.93, 1]))
def test_at_flag_rate_is_the_nearest_split(sample, rate):
    points = [p | {"miss": abs(p["flag_rate"] - rate)} for p in sample.points()]
    point = sample.evaluation().at_flag_rate(rate)
    assert_same_split(sample, point, reference.best(points, "miss", -1))


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (0.2, 0.3, 0.3),
        (0.3, 0.31, 0.31),
        (0.255222, 0.256139, 0.256),
        (0.11, 0.92, 0.5),
        (518, 519, 519),
        (540, 640, 600),
        (-3, 40, 0),
        (-0.31, -0.29, -0.3),
        (1e-300, 5e-300, 3e-300),
        (1e200, 5e200, 3e200),
        (0.3, 0.1 + 0.2, 0.1 + 0.2),
        (0, 5e-324, 5e-324),
        (np.float32(0.6), np.float32(0.7), 0.7),
    ],
)
def test_a_picked_threshold_is_short(low, high, threshold):
    assert repr(cl.Evaluation([0, 1], [low, high]).ks_threshold) == repr(float(threshold))


def check_gap(low, high):
    ev = cl.Evaluation([0, 1], np.array([low, high]))
    nobody, between, everyone = ev.roc()["threshold"].tolist()
    assert [ev.at(t).flagged for t in (nobody, between, everyone)] == [0, 1, 2]
    assert [ev.flag([low, high], t).sum() for t in (nobody, between, everyone)] == [0, 1, 2]
    shortest = reference.shortest_decimals(low, high, type(low))
    miss = [abs(t - (float(low) + float(high)) / 2) for t in (between, shortest[0])]
    assert between in shortest
    assert miss[0] - miss[1] <= 2 * np.spacing(abs(between))


@pytest.mark.parametrize(("precision", "decades"), [(np.float64, 299), (np.float32, 37)])
def test_picked_thresholds_are_the_shortest_decimals(precision, decades):
    rng = np.random.default_rng(0)
    for _ in range(400):
        scale = 10.0 ** rng.integers(*rng.choice([(-3, 4), (-decades, decades)]))
        low = precision(float(f"{rng.normal() * scale:.{rng.integers(17)}e}"))
        few_floats = abs(np.spacing(low)) * int(rng.integers(1, 30))
        wide = precision(scale * 10 ** rng.uniform(-16, 0))
        step = max(few_floats, wide) if rng.random() < 0.6 else few_floats
        check_gap(*((low, low + step) if rng.random() < 0.5 else (low - step, low)))


def test_the_ends_of_float32():
    info = np.finfo(np.float32)
    check_gap(info.min, info.max)
    check_gap(np.float32(0), info.smallest_subnormal)
    ev = cl.Evaluation([0, 1], [info.min, info.max])
    assert ev.flag([info.min], np.nextafter(float(info.min), 0)).tolist() == [True]


def test_few_scores_make_every_split_a_cut():
    y, s = cl.simulate(2_000)
    assert spread_cuts(cl.Evaluation(y, s)._sample.counts).tolist() == [*np.sort(s), np.inf]


@pytest.mark.parametrize("kind", ["plain", "float32", "weighted", "heavy tie"])
def test_spread_cuts_keep_the_curves_smooth(kind):
    y, s = cl.simulate(60_000, 0.02)
    s = {"float32": s.astype(np.float32), "heavy tie": np.maximum(s, 0)}.get(kind, s)
    weights = np.where(s > 0, 1, 20) if kind == "weighted" else None
    ev = cl.Evaluation(y, s, sample_weight=weights)
    cuts = spread_cuts(ev._sample.counts)
    assert 500 < len(cuts) <= 2_001
    assert (cuts[0], cuts[-1]) == (s.min(), np.inf)
    assert np.isin(cuts[:-1], s).all()
    assert np.isin([s[y == 0].max(), s[y == 1].max()], cuts).all()
    scope = ev._sample.scope_at(cuts)
    jumps = np.maximum(-np.diff(scope["tpr"]), -np.diff(scope["fpr"]))
    splittable = np.diff(np.unique(s).searchsorted(cuts)) > 1
    assert jumps[splittable].max() < (0.01 if kind == "weighted" else 0.004)


def test_amounts_can_be_sought_and_slips_about_money_are_named():
    y, s, amounts = [0, 1, 0, 1], [1, 2, 3, 4], [5, 70, 5, 10]
    ev = cl.Evaluation(y, s, amount=amounts)
    assert ev.best("tp_amount", at_most={"flagged": 2}).threshold == 4
    assert ev.best("fn_amount").threshold == 2
    with pytest.raises(ValueError, match="needs amount="):
        cl.Evaluation(y, s).best("tp_amount")
    with pytest.raises(ValueError, match="flag_rate"):
        ev.best("recall", at_most={"flagged": 0.001})
    with pytest.raises(TypeError, match="payoff_per_amount"):
        ev.with_payoff({"fn": amounts})
