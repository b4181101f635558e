"""Calibration's figures against references, and the inputs it takes and refuses."""

import math
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import special, stats
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

import cutline as cl
from cutline import Calibration
from cutline.core.calibration.probabilities import are_probabilities
from cutline.core.counts.counts import Counts, Tally
from cutline.core.counts.groups import pooled as pool
from cutline.core.direction import UPWARD
from cutline.core.inputs.source import Frequencies
from cutline.core.sample import Sample, face_of

LOANS = cl.datasets.german_credit()
FIGURES = [
    *("brier", "log_loss", "ece", "miscalibration", "discrimination", "uncertainty"),
    *("slope", "intercept", "spiegelhalter_z", "spiegelhalter_p", "mean_prediction", "base_rate"),
]
Y, P = [0, 1, 0, 1, 1, 0], [0.1, 0.3, 0.6, 0.5, 0.9, 0.2]


def calibration_of(counts):
    return face_of(Calibration, Sample.of(Frequencies(counts), UPWARD))


def everything(cal):
    tables = [cal.reliability(), cal.reliability(7, strategy="uniform"), cal.corp()]
    columns = [table[name] for table in tables for name in table]
    return np.concatenate([[getattr(cal, f) for f in FIGURES], cal.hosmer_lemeshow(), *columns])


def assert_same(first, second):
    np.testing.assert_allclose(everything(first), everything(second), rtol=1e-9, atol=1e-12)


def sample(n=600, decimals=None, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.uniform(0.02, 0.98, n)
    p = p if decimals is None else p.round(decimals)
    return rng.random(n) < p**1.5, p, rng.lognormal(0, 0.7, n)


# From scikit-learn, model-diagnostics, and R's glm, rms and ResourceSelection.
@pytest.mark.parametrize(
    ("column", "expected", "statistic", "positives", "weighted"),
    [
        (
            "pd_logit",
            {
                "brier": 0.16596688424469902,
                "log_loss": 0.5004811086928387,
                "miscalibration": 0.0053799458168951875,
                "discrimination": 0.049413061572196104,
                "uncertainty": 0.21,
                "slope": 0.825045964639353,
                "intercept": -0.106539021631601,
                "spiegelhalter_z": 2.46402209144525,
                "spiegelhalter_p": 0.013738764331196,
            },
            11.8044198736057,
            [2, 9, 14, 12, 25, 30, 37, 45, 53, 73],
            (0.18753277800260945, 0.5554672138123048),
        ),
        (
            "pd_gbm",
            {
                "brier": 0.17595104231592001,
                "log_loss": 0.5687381102751086,
                "miscalibration": 0.017207066048059827,
                "discrimination": 0.05125602373213975,
                "slope": 0.482121436796652,
                "intercept": -0.161673251185197,
                "spiegelhalter_z": 13.1574585101507,
            },
            277.858965150506,
            [4, 5, 15, 20, 23, 21, 41, 39, 55, 77],
            (0.19647005268786719, 0.6263190811220088),
        ),
    ],
)
def test_german_credit(column, expected, statistic, positives, weighted):
    cal = Calibration("bad", column, data=LOANS)
    assert {name: getattr(cal, name) for name in expected} == pytest.approx(expected, rel=1e-10)
    assert cal.hosmer_lemeshow() == pytest.approx((statistic, 10, stats.chi2.sf(statistic, 10)))
    assert cal.reliability()["rows"].tolist() == [100] * 10
    assert cal.reliability()["positives"].tolist() == positives
    by_amount = Calibration("bad", column, data=LOANS, sample_weight="amount")
    assert (by_amount.brier, by_amount.log_loss) == pytest.approx(weighted, rel=1e-12)


@pytest.mark.parametrize(("n", "decimals"), [(600, None), (600, 2), (60_000, None)])
@pytest.mark.parametrize("weighted", [False, True])
def test_agrees_with_scikit_learn(n, decimals, weighted):
    y, p, w = sample(n, decimals)
    w = w if weighted else None
    cal = Calibration(y, p, sample_weight=w)
    fitted = IsotonicRegression().fit_transform(p, y, sample_weight=w)
    best = brier_score_loss(y, fitted, sample_weight=w)
    assert cal.brier == pytest.approx(brier_score_loss(y, p, sample_weight=w))
    assert cal.log_loss == pytest.approx(log_loss(y, p, sample_weight=w))
    assert cal.miscalibration == pytest.approx(cal.brier - best)
    assert cal.discrimination == pytest.approx(cal.uncertainty - best)
    corp = cal.corp()
    np.testing.assert_allclose(corp["observed"][corp["upper"].searchsorted(p)], fitted, atol=1e-12)
    assert corp["rows"].sum() == n
    line = LogisticRegression(C=1e30, solver="newton-cholesky", tol=1e-12)
    line.fit(special.logit(p)[:, None], y, w)
    assert (cal.slope, cal.intercept) == pytest.approx((line.coef_[0, 0], line.intercept_[0]))


@pytest.mark.parametrize("n", [7, 92, 601])
@pytest.mark.parametrize("decimals", [None, 1])
def test_quantile_bins_close_on_the_sample_quantiles(n, decimals):
    y, p, _ = sample(n, decimals)
    ranks = (n - 1) * np.arange(1, 10) // 10
    _, rows = np.unique(np.sort(p)[ranks].searchsorted(p), return_counts=True)
    assert Calibration(y, p).reliability()["rows"].tolist() == rows.tolist()


@pytest.mark.parametrize(
    ("bins", "strategy"), [(10, "quantile"), (10, "uniform"), ([0, 0.05, 0.3, 1], "quantile")]
)
def test_reliability_by_brute_force(bins, strategy):
    y, p, _ = sample(decimals=2)
    cal = Calibration(y, p)
    table = cal.reliability(bins, strategy=strategy, level=0.9)
    error = 0
    for i, (lower, upper) in enumerate(zip(table["lower"], table["upper"], strict=True)):
        inside = (lower <= p) & (p < upper)
        n, k, mean = int(inside.sum()), int(y[inside].sum()), p[inside].mean()
        interval = stats.binomtest(k, n).proportion_ci(0.9)
        expected = [n, k, mean, k / n, *interval, stats.beta.cdf(mean, k + 0.5, n - k + 0.5)]
        assert [table[name][i] for name in table.columns[2:]] == pytest.approx(expected)
        error += abs(k - n * mean)
    assert table["rows"].sum() == len(y)
    assert cal.ece_for(bins, strategy) == pytest.approx(error / len(y))


def test_repeated_probabilities_share_one_bin():
    cal = Calibration([1, 0, 1, 0, 0, 1, 0, 1], [0.2] * 8)
    table = cal.reliability(4)
    assert [table[name].tolist() for name in ("rows", "predicted", "observed")] == [
        [8],
        [0.2],
        [0.5],
    ]
    assert cal.ece_for(4) == pytest.approx(0.3)
    assert cal.discrimination == 0
    assert math.isnan(cal.slope)


def test_grades():
    y, p = [0, 0, 1, 0, 1, 1], [0.01, 0.01, 0.2, 0.2, 0.2, 0.6]
    names = ["AA", "AA", "A", "A", "A", "B"]
    cal = Calibration(y, p)
    by_value, by_name = cal.reliability(strategy="grades"), cal.reliability(grades=names)
    assert by_value["predicted"].tolist() == [0.01, 0.2, 0.6]
    assert by_name["grade"].tolist() == ["AA", "A", "B"]
    for name in by_value:
        np.testing.assert_allclose(by_name[name], by_value[name])
    assert len(cal.reliability(grades="g", data={"g": names})) == 3
    with pytest.raises(ValueError, match="grades has 2"):
        cal.reliability(grades=["A", "B"])
    with pytest.raises(ValueError, match="grades needs rows"):
        calibration_of(cal._counts).reliability(grades=names)


def test_certain_and_wrong():
    cal = Calibration([*Y, 0, 1, 1], [*P, 1, 0, 1])
    assert (cal.log_loss, cal.certain_and_wrong) == (math.inf, 2)
    assert "2 rows are certain and wrong" in repr(cal)
    assert cal.slope == Calibration(Y, P).slope
    assert all(math.isfinite(getattr(cal, name)) for name in FIGURES if name != "log_loss")
    assert cal.hosmer_lemeshow(strategy="grades").p_value == 0


def test_certain_and_right():
    cal = Calibration([0, 1], [0, 1])
    assert (cal.brier, cal.log_loss, cal.ece, cal.miscalibration) == (0, 0, 0, 0)
    assert np.isnan([cal.slope, cal.spiegelhalter_z, cal.hosmer_lemeshow().p_value]).all()


@pytest.mark.parametrize("p", [[0.1, 0.2, 0.3, 0.4], [0.4, 0.3, 0.2, 0.1], [0.1, 0.2, 0.2, 0.4]])
def test_separated_classes_have_no_line(p):
    cal = Calibration([0, 0, 1, 1], p)
    assert np.isnan([cal.slope, cal.intercept]).all()


def test_verdict_keeps_digits_for_rare_events():
    assert Calibration(Y, P).on_average == "Predicts 43.3% on average; 50.0% observed"
    rare = Calibration.of(cl.Evaluation.from_counts([0.000012], [34], [99_966]))
    assert rare.on_average == "Predicts 0.0012% on average; 0.034% observed"


def test_row_order_changes_nothing():
    y, p, w = sample(decimals=2)
    order = np.random.default_rng(1).permutation(len(y))
    np.testing.assert_array_equal(
        everything(Calibration(y, p, sample_weight=w)),
        everything(Calibration(y[order], p[order], sample_weight=w[order])),
    )


def test_only_relative_weights_matter():
    y, p, w = sample(601, decimals=2)
    assert_same(Calibration(y, p, sample_weight=w), Calibration(y, p, sample_weight=100 * w))
    assert_same(Calibration(y, p), Calibration(y, p, sample_weight=np.full(len(y), 0.3)))
    assert_same(Calibration(y, p), Calibration(y, p, amount=w))
    assert_same(Calibration(Y, P), Calibration([*Y, 0], [*P, 1], sample_weight=[1] * 6 + [0]))


def test_counts_equal_the_expanded_rows():
    y, p, _ = sample(decimals=2)
    ev = cl.Evaluation.from_counts(p, y.astype(int), (~y).astype(int))
    assert_same(Calibration.of(ev), Calibration(y, p))


@pytest.mark.parametrize("weighted", [False, True])
def test_probabilities_of_the_negative_class(weighted):
    y, p, w = sample(decimals=2)
    w = w if weighted else None
    flipped = Calibration(y, p, higher_is="negative", sample_weight=w)
    assert_same(flipped, Calibration(y, 1 - p, sample_weight=w))


def test_float32_is_computed_in_float64():
    y, p, _ = sample()
    narrow = p.astype(np.float32)
    first, second = Calibration(y, narrow), Calibration(y, narrow.astype(float))
    assert [getattr(first, f) for f in FIGURES] == [getattr(second, f) for f in FIGURES]
    on_an_edge = Calibration([0, 1], np.float32([0.1, 0.7])).reliability(strategy="uniform")
    assert on_an_edge["lower"].tolist() == [0.1, 0.7]


@pytest.mark.parametrize("weighted", [False, True])
def test_pooled_counts_keep_the_bins_they_were_pooled_in(weighted):
    y, p, w = sample()
    cal = Calibration(y, p, sample_weight=w if weighted else None)
    pooled = calibration_of(pool(cal._counts, np.arange(21) / 20))
    exact, merged = (c.reliability(strategy="uniform") for c in (cal, pooled))
    for name in ("rows", "positives", "predicted", "observed"):
        np.testing.assert_allclose(merged[name], exact[name])
    np.testing.assert_allclose(merged["low"], exact["low"], atol=0.01)
    assert pooled.corp()["rows"].sum() == len(y)


def test_binned_entries_are_read_at_their_means():
    def tally(rows, means):
        rows = np.array(rows, float)
        return Tally(np.array([-0.5, 0.5]), rows, None, rows, rows, np.array(means))

    counts = Counts(tally([1, 3], [0.3, 0.8]), tally([3, 1], [0.2, 0.6]))
    assert are_probabilities(counts)
    rows = Calibration([1] * 4 + [0] * 4, [0.3, 0.8, 0.8, 0.8, 0.2, 0.2, 0.2, 0.6])
    assert calibration_of(counts).brier == pytest.approx(rows.brier)
    assert calibration_of(counts).corp()["observed"].tolist() == [0.25, 0.75]


def test_of_shares_the_sorted_counts():
    ev = cl.Evaluation(Y, P)
    assert Calibration.of(ev)._counts is ev._sample.counts
    for reweighted in (ev.at_base_rate(0.1), ev.at_base_rate(0.1).by([0, 0, 0, 1, 1, 1])[0]):
        with pytest.raises(ValueError, match=r"at_base_rate\(None\)"):
            Calibration.of(reweighted)


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("weights", [None, [1, 2, 3, 4, 5, 6]])
def test_one_class_segment(label, weights):
    cal = Calibration.of(cl.Evaluation(Y, P, sample_weight=weights).by(Y)[label])
    assert (cal.base_rate, cal.uncertainty, cal.miscalibration) == (label, 0, cal.brier)
    assert np.isnan(everything(cal)).sum() == 2  # the slope and the intercept


@pytest.mark.parametrize("container", [np.array, pd.Series, pl.Series, pa.array, tuple])
def test_containers(container):
    assert_same(Calibration(container(Y), container(P)), Calibration(Y, P))


def test_inputs_as_they_come():
    clean, p = Calibration(Y, P), np.array(P)
    words = ["good", "Bad", "GOOD", " bad", "bad", "good"]
    assert_same(Calibration(words, P, pos_label="bad"), clean)
    assert_same(Calibration(Y, np.column_stack([1 - p, p])), clean)
    assert_same(Calibration(Y, p[:, None]), clean)
    assert_same(Calibration(Y, ["0.1", Decimal("0.3"), *P[2:]]), clean)
    dropped = Calibration([*Y, 1], [*P, None], missing="drop")
    assert_same(dropped, clean)
    assert (dropped.rows, dropped.dropped) == (6, 1)
    copied = Calibration(Y, p)
    p[:] = 0
    assert_same(copied, clean)


@pytest.mark.parametrize(
    ("y", "p", "options", "message"),
    [
        ([0, 1], [3, 97], {}, "y_prob .* from 3 to 97.* divide by 100.*Recalibrator"),
        ([0, 1], [-2.5, 0.5], {}, "y_prob .* from -2.5 to 0.5.*Recalibrator"),
        ([0, 1], [510, 640], {"higher_is": "negative"}, "from 510 to 640.*Recalibrator"),
        ([0, 1], [0, 1.001], {}, "1.001.*clip"),
        ([0, 1], [0.1, math.nan], {}, "y_prob has 1 missing value"),
        ([0, 1], [0.1, math.inf], {}, "y_prob has 1 infinite value"),
        ([0, 1], ["0.1", "31%"], {}, "y_prob has '31%'"),
        ([0, 1], [0.1], {}, "y_prob has 1"),
        ([0, 1], pd.Categorical(["A", "B"], ordered=True), {}, "holds the grades"),
        ([1, 2], [0.1, 0.2], {}, "pos_label"),
        (P, Y, {}, "swapped"),
        ([0, 1], [0.1, 0.2], {"sample_weight": [1, -1]}, "negative"),
        ([0, 1], [0.1, 0.2], {"higher_is": "negtive"}, "Did you mean"),
        (pd.Series([0, 1], [1, 0]), pd.Series([0.1, 0.2]), {}, "ambiguous"),
    ],
)
def test_refused_data(y, p, options, message):
    with pytest.raises(ValueError, match=message):
        Calibration(y, p, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bins": 0}, "at least 1"),
        ({"bins": 1_001}, "limit of 1,000"),
        ({"bins": [5, 10]}, "write 0.05"),
        ({"bins": [0.1, math.nan]}, "missing edge"),
        ({"bins": [0.5], "strategy": "grades"}, "no use"),
        ({"strategy": "quantiles"}, "Did you mean 'quantile'"),
        ({"strategy": "grades"}, "limit of 1,000"),
        ({"level": 95}, "write 0.95"),
    ],
)
def test_refused_bins(options, message):
    y, p, _ = sample(1_100)
    with pytest.raises(ValueError, match=message):
        Calibration(y, p).reliability(**options)


def test_scikit_learn_is_not_imported():
    code = (
        "import sys; from cutline import Calibration;"
        f"cal = Calibration({Y}, {P}); cal.slope, cal.corp(), cal.reliability();"
        "assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("higher_is", ["positive", "negative"])
@pytest.mark.parametrize("scale", [1, 1e-7])
def test_the_brier_score_of_many_rows_needs_no_sort(higher_is, scale):
    y, p, _ = sample(40_000)
    y, p = y & (scale == 1), (p * scale).astype(np.float32)
    truth = y if higher_is == "positive" else ~y
    cal = Calibration(y, p, higher_is=higher_is)
    assert cal.brier == pytest.approx(np.mean((truth - p.astype(float)) ** 2), rel=1e-12, abs=0)
    assert ("_sample" in vars(cal)) == (cal.brier < 1e-3)
    assert Calibration(y[::-1], p[::-1], higher_is=higher_is).brier == cal.brier
    assert cal.rows == len(y)
    with pytest.raises(ValueError, match="must hold probabilities"):
        Calibration(y, p - 0.5)


@pytest.mark.parametrize("weighted", [False, True])
def test_figures_across_chunks_and_threads(weighted):
    rng = np.random.default_rng(0)
    p = rng.beta(2, 3, 300_000)
    y, weights = rng.random(len(p)) < p**1.3, rng.lognormal(size=len(p)) if weighted else None
    cal = Calibration(y, p, sample_weight=weights)
    blocks, fitted = cal.corp(), IsotonicRegression().fit(p, y, weights).predict(p)
    block = blocks["lower"].searchsorted(p, "right") - 1
    np.testing.assert_allclose(blocks["observed"][block], fitted, atol=1e-9)
    sums = (np.bincount(block, each * (weights if weighted else 1)) for each in (p, p * 0 + 1))
    np.testing.assert_allclose(blocks["predicted"], np.divide(*sums), rtol=1e-9)
    line = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12)
    line.fit(np.log(p / (1 - p))[:, None], y, weights)
    assert [cal.slope, cal.intercept] == pytest.approx([*line.coef_[0], *line.intercept_], abs=1e-8)
