import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

import cutline as cl
from cutline import Calibration

SCALE = {"AAA": 0.001, "AA": 0.004, "A": 0.01, "BBB": 0.03, "BB": 0.08, "B": 0.2}


def portfolio(rows=5_000, seed=0, wrong=None):
    rng = np.random.default_rng(seed)
    grade = rng.choice(list(SCALE), rows, p=[0.05, 0.1, 0.3, 0.3, 0.15, 0.1])
    p = pd.Series(grade).map(SCALE).to_numpy() * rng.uniform(0.9, 1.1, rows)
    return pd.DataFrame(
        {"bad": rng.random(rows) < p * (1 + 2 * (grade == wrong)), "pd": p, "grade": grade}
    )


@pytest.mark.parametrize("seed", range(4))
def test_figures_equal_pandas_and_scipy(seed):
    loans = portfolio(seed=seed, wrong="A")
    table = Calibration("bad", "pd", data=loans).backtest("grade", level=0.9)
    assert table["grade"].tolist() == [*SCALE, "Portfolio"]
    for i, part in enumerate([*(loans[loans["grade"] == name] for name in SCALE), loans]):
        n, k, p = len(part), int(part["bad"].sum()), part["pd"].mean()
        low, high = stats.binomtest(k, n).proportion_ci(0.9)
        expected = {"rows": n, "positives": k, "predicted": p, "observed": k / n}
        expected |= {"low": low, "high": high, "binomial_p": stats.binom.sf(k - 1, n, p)}
        expected["jeffreys_p"] = stats.beta.cdf(p, k + 0.5, n - k + 0.5)
        assert {name: table[name][i] for name in expected} == pytest.approx(expected, rel=1e-8)
    assert table["light"][2] == "red"


def test_lights_allow_for_the_number_of_grades():
    def lights(others):
        p = 0.1 + np.arange(others + 1) / 1e6
        bad = np.array([19] + [10] * others)  # on its own, 19 of 100 has p = 0.0046
        return Calibration.of(cl.Evaluation.from_counts(p, bad, 100 - bad)).backtest()["light"]

    assert [lights(others)[0] for others in (0, 4, 20)] == ["red", "amber", "green"]


def test_a_small_safe_grade_without_defaults_is_green():
    table = Calibration([0, 0, 1], [1e-6, 0.4, 0.4]).backtest()
    assert table["grade"].tolist() == ["0.0001%", "40%", "Portfolio"]
    assert table["jeffreys_p"][0] < 0.01  # which is why the light follows the binomial test
    assert set(table["light"]) == {"green"}


def test_numbered_grades_keep_their_order():
    table = Calibration([0, 1, 0, 1], [0.3, 0.2, 0.1, 0.4]).backtest([2, 1, 10, 2])
    assert table["grade"].tolist() == ["1", "2", "10", "Portfolio"]


def test_lazy_frames_and_equal_weights_change_nothing():
    loans = portfolio(wrong="BB").assign(w=0.3)
    expected = Calibration("bad", "pd", data=loans).backtest("grade").to_pandas()
    lazy = Calibration("bad", "pd", data=pl.from_pandas(loans).lazy())
    for cal in (lazy, Calibration("bad", "pd", data=loans, sample_weight="w")):
        pd.testing.assert_frame_equal(cal.backtest("grade").to_pandas(), expected)


def test_concentration():
    loans = portfolio()
    found = Calibration("bad", "pd", data=loans).concentration("grade")
    shares, count = loans["grade"].value_counts(normalize=True), len(SCALE)
    cv = np.sqrt(count * ((shares - 1 / count) ** 2).sum())
    index = 1 + np.log((cv**2 + 1) / count) / np.log(count)
    assert found[:3] == pytest.approx(((shares**2).sum(), index, cv))
    assert found[3:] == (shares.idxmax(), pytest.approx(shares.max()))


def test_a_declared_order_is_kept():
    loans = portfolio()
    loans["grade"] = pd.Categorical(loans["grade"], [*SCALE][::-1], ordered=True)
    for data in (loans, pl.from_pandas(loans).cast({"grade": pl.Enum([*SCALE][::-1])})):
        table = Calibration("bad", "pd", data=data).backtest("grade")
        assert table["grade"].tolist() == [*[*SCALE][::-1], "Portfolio"]


@pytest.mark.parametrize("weights", [None, np.linspace(1, 3, 50)])
def test_a_portfolio_with_no_defaults(weights):
    cal = Calibration([0] * 50, [0.01] * 50, sample_weight=weights)
    assert cal.brier == pytest.approx(0.0001)
    assert np.isnan([cal.slope, cal.intercept]).all()
    assert cal.verdict.startswith("Cannot tell")
    table = cal.backtest(["A"] * 20 + ["B"] * 30)
    assert table["rows"].tolist() == [20, 30, 50]
    assert (set(table["binomial_p"]), set(table["light"])) == ({1}, {"green"})
    assert Calibration([0] * 5_000, [0.01] * 5_000).test.faults == ("too high",)


def test_rows_with_no_outcome_are_left_out():
    loans = portfolio()
    waiting = pd.DataFrame({"bad": [None] * 9, "pd": 0.9, "grade": "C"})
    both = pd.concat([loans, waiting], ignore_index=True)
    kept = Calibration("bad", "pd", data=both, missing="keep_unlabelled")
    plain = Calibration("bad", "pd", data=loans)
    assert kept.test == plain.test
    assert kept.repair().brier == plain.repair().brier
    assert kept.backtest("grade").to_pandas().equals(plain.backtest("grade").to_pandas())


@pytest.mark.parametrize(
    ("names", "risks"),
    [
        ("A1 A2 A10 B1 B2 C1", [3, 1, 2, 6, 5, 4]),
        ("A B D unrated", [3, 1, 2, 4]),
        ("1 2a 2b 10", [4, 3, 2, 1]),
        ("AAA AA+ AA AA- A BBB B", [1, 4, 3, 2, 5, 6, 7]),
        ("Aaa Aa1 Aa2 A1 Baa1 Ba1 B1", [1, 3, 2, 4, 5, 6, 7]),
        ("L M H", [1, 2, 3]),
        ("low medium high", [1, 2, 3]),
    ],
)
def test_text_grades_follow_their_names_where_those_have_an_order(names, risks):
    names = names.split()
    cal = Calibration(np.arange(len(names)) % 2, np.array(risks[::-1]) / 10)
    assert cal.backtest(names[::-1])["grade"].tolist() == [*names, "Portfolio"]


def test_without_adjusting_each_grade_has_its_own_jeffreys_light():
    place = np.arange(12_000)
    grades = place // 1000
    y = place % 1000 < np.select([grades == 2, grades == 5], [10, 8], 4)
    cal = cl.Calibration(y, np.full(len(y), 0.004))
    together, alone = cal.backtest(grades), cal.backtest(grades, adjust=False)
    assert alone["jeffreys_p"][2] == pytest.approx(stats.beta.cdf(0.004, 10.5, 990.5))
    assert set(together["light"]) == {"green"}
    assert alone["light"][[1, 2, 5]].tolist() == ["green", "red", "amber"]
    assert together["light_alone"].tolist() == alone["light"].tolist()


def test_a_grade_with_no_defaults_never_fails_alone():
    table = cl.Calibration([0] * 5, [0.0001] * 5).backtest(adjust=False)
    assert table["jeffreys_p"][0] < 0.05
    assert table["light"][0] == "green"


@pytest.mark.parametrize("kind", ["ordered", "unordered", "numbers", "polars", "lazy"])
def test_concentration_counts_declared_grades_that_are_empty(kind):
    names = [1, 2, 3, 4] if kind == "numbers" else list("ABCD")
    data = {"y": [0, 1, 0, 1], "p": [0.1, 0.1, 0.3, 0.3], "g": [names[i] for i in (0, 0, 2, 2)]}
    if kind in ("polars", "lazy"):
        frame = pl.DataFrame(data, schema_overrides={"g": pl.Enum(names)})
    else:
        frame = pd.DataFrame(data).astype({"g": pd.CategoricalDtype(names, kind != "unordered")})
    cal = cl.Calibration("y", "p", data=frame.lazy() if kind == "lazy" else frame)
    assert cal.concentration("g")[:3] == pytest.approx((0.5, 0.5, 1.0))


def test_a_thousand_grades_are_taken():
    grades = np.arange(4000) % 1000
    cal = cl.Calibration(np.arange(4000) < 1000, 0.2 + grades / 10_000)
    assert cal.backtest(grades)["rows"].tolist() == [4] * 1000 + [4000]
