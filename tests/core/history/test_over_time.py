import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.core.history.departures import PeriodCounts, against_rest, effective_counts
from cutline.core.history.over_time import History
from cutline.core.sample import sample_of


def loans(seed, rows=1_500):
    rng = np.random.default_rng(seed)
    days = rng.choice(np.r_[0:90, 130:300], rows)
    frame = pd.DataFrame({"on": pd.Timestamp("2023-11-01") + pd.to_timedelta(days, "D")})
    frame["bad"] = (rng.random(rows) < 0.3).astype(float)
    frame["score"] = (rng.normal(size=rows) + frame["bad"]).round(1 + seed % 3)
    frame["weight"] = rng.lognormal(size=rows)
    frame.loc[(days > 280) | (rng.random(rows) < 0.1), "bad"] = np.nan
    return frame


@pytest.mark.parametrize("seed", range(6))
def test_figures_equal_pandas_and_scipy(seed):
    frame, weighted, upward = loans(seed), seed % 2, seed < 3
    options = {"higher_is": "positive" if upward else "negative", "missing": "keep_unlabelled"}
    frame["weight"] = frame["weight"] if weighted else 1.0
    ev = cl.Evaluation(
        "bad", "score", data=frame, sample_weight="weight" if weighted else None, **options
    )
    baseline = ("2023-12", "2024-04") if seed % 3 else ("2023-11", "2024-08")
    table = ev.over_time("on", 0.5, baseline).to_pandas().set_index("period")
    months = frame["on"].dt.strftime("%Y-%m")
    assert list(table.index) == list(pd.period_range("2023-11", "2024-08", freq="M").astype(str))
    assert table.loc["2024-02", "rows"] == 0
    assert table["baseline"].tolist() == table.index.to_series().between(*baseline).tolist()
    assert table.loc["2024-02", "flagged":"psi"].isna().all()

    frame["flagged"] = (frame["score"] >= 0.5) == upward
    within = months.between(*baseline)
    every_row = frame[within].fillna({"bad": 0})
    reference = cl.Evaluation("bad", "score", data=every_row, sample_weight="weight", **options)
    frame["band"] = np.digitize(frame["score"], np.sort(reference.gains_table()["lower"])[1:])
    usual = frame[within].groupby("band")["weight"].sum()
    for month, rows in frame.groupby(months):
        found, known = table.loc[month], rows.dropna()
        passed = known[~known["flagged"]]
        shares = rows.groupby("band")["weight"].sum() / rows["weight"].sum()
        sign = 1 if upward else -1
        expected = {
            "rows": len(rows),
            "unlabelled": len(rows) - len(known),
            "flag_rate": np.average(rows["flagged"], weights=rows["weight"]),
            "bad_rate": np.average(passed["bad"], weights=passed["weight"]),
            "base_rate": np.average(known["bad"], weights=known["weight"]),
            "auc": roc_auc_score(
                known["bad"], sign * known["score"], sample_weight=known["weight"]
            ),
            "psi": stats.entropy(shares, usual) + stats.entropy(usual, shares),
        }
        if not weighted:
            test = stats.binomtest(int(passed["bad"].sum()), len(passed))
            expected["bad_rate_low"], expected["bad_rate_high"] = test.proportion_ci(
                method="wilson"
            )
            by_class = (known["score"][known["bad"] == label] for label in (0, 1))
            expected["ks"] = stats.ks_2samp(*by_class, method="asymp").statistic
        assert found[list(expected)].to_dict() == pytest.approx(expected)


def test_a_base_rate_reweights_every_period_alike():
    frame = loans(0).dropna()
    ev = cl.Evaluation("bad", "score", data=frame)
    weights = np.where(frame["bad"], 0.05 / ev.base_rate, 0.95 / (1 - ev.base_rate))
    by_weights = cl.Evaluation("bad", "score", data=frame, sample_weight=weights)
    first, second = (e.over_time("on", 0.5) for e in (ev.at_base_rate(0.05), by_weights))
    for name in ("flag_rate", "bad_rate", "base_rate", "auc"):
        np.testing.assert_allclose(first[name], second[name])


def test_a_table_of_counts_splits_as_its_rows_do():
    frame = loans(0).dropna().assign(good=lambda f: 1 - f["bad"], month=lambda f: f["on"].dt.month)
    lines = frame.groupby(["month", "score"], as_index=False)[["bad", "good"]].sum()
    counted = cl.Evaluation.from_counts("score", "bad", "good", data=lines.assign(note="private"))
    rows, kept = cl.Evaluation("bad", "score", data=frame), pickle.dumps(counted)
    assert b"private" not in kept
    expected = rows.over_time("month", 0.5).to_pandas()
    for ev, column in ((counted, "month"), (pickle.loads(kept), lines["month"])):
        pd.testing.assert_frame_equal(ev.over_time(column, 0.5).to_pandas(), expected)
    by_month = (cl.summary(ev.by("month"), 0.5).to_pandas() for ev in (counted, rows))
    pd.testing.assert_frame_equal(*by_month)


def test_the_statistic_is_scipys():
    table = np.array([[91.0, 809], [55, 245]])
    expected = stats.chi2_contingency(table, lambda_="log-likelihood").statistic
    assert against_rest(table, table.sum(axis=0)) == pytest.approx([expected] * 2)


def test_weights_by_class_count_as_the_rows_behind_them():
    rows = np.array([[30.0, 270], [10, 500]])
    weights = np.array([7, 70])
    found = effective_counts(rows * weights, rows * weights**2)
    np.testing.assert_allclose(found, rows, rtol=0.01)


def false_alarms(runs, sizes, base_rate, weigh):
    rng, period = np.random.default_rng(len(sizes)), np.repeat(np.arange(len(sizes)), sizes)

    def is_marked():
        y = rng.random(len(period)) < base_rate
        ev = cl.Evaluation(y, rng.normal(size=len(y)) + 1.3 * y, sample_weight=weigh(rng, y))
        return any(History.of(sample_of(ev), period).marks())

    return sum(is_marked() for _ in range(runs))


STEADY = {
    "even": ([150] * 12, 0.2, lambda rng, y: None),
    "growing": (np.geomspace(3, 1_500, 24).astype(int), 0.05, lambda rng, y: None),
    "weighted": ([200] * 12, 0.3, lambda rng, y: rng.lognormal(size=len(y))),
    "sampled by class": ([200] * 12, 0.3, lambda rng, y: np.where(y, 1, 20)),
}


@pytest.mark.parametrize("runs", [80, pytest.param(1_500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", STEADY)
def test_a_steady_history_is_marked_at_most_one_time_in_twenty(kind, runs):
    assert false_alarms(runs, *STEADY[kind]) <= stats.binom.ppf(0.95, runs, 0.05)


@pytest.mark.parametrize("drift", ["psi", "base_rate", "gini"])
def test_a_drift_marks_the_periods_that_moved_and_no_others(drift):
    rng, period = np.random.default_rng(1), np.repeat(np.arange(24), 4_000)
    late = period >= 18
    score = rng.normal(size=len(period))
    y = rng.random(len(period)) < 1 / (1 + np.exp(2 - 1.2 * score))
    if drift == "psi":
        score += 0.3 * late
    elif drift == "base_rate":
        y |= late & (rng.random(len(period)) < 0.06)
    else:
        score = np.where(late, 0.7 * score + 0.714 * rng.normal(size=len(period)), score)
    table = cl.Evaluation(y, score).over_time(period, 0.5)
    assert [drift in names for names in table["departs_in"]] == [False] * 18 + [True] * 6
    assert table["marked"].tolist() == [False] * 18 + [True] * 6
    assert table["baseline"].tolist() == [True] * 18 + [False] * 6


def test_scores_that_always_wander_are_marked_only_where_they_move_far():
    rng, period = np.random.default_rng(2), np.repeat(np.arange(20), 5_000)
    means = np.tile([-0.12, 0.12], 10)
    means[7] = 0.6
    ev = cl.Evaluation(rng.random(len(period)) < 0.2, rng.normal(means[period]))
    history = History.of(sample_of(ev), period)
    assert history.psi_limit == 0.1
    assert history.marks() == [{"psi": "odd"} if place == 7 else {} for place in range(20)]


def test_a_lasting_shift_is_found_though_it_fills_half_the_history():
    rng, period = np.random.default_rng(2), np.repeat(np.arange(12), 5_000)
    ev = cl.Evaluation(rng.random(len(period)) < 0.2, rng.normal(0.45 * (period > 5)))
    history = History.of(sample_of(ev), period)
    assert history.marks() == [{}] * 6 + [{"psi": "step"}] * 6
    assert history.psi[6:] == pytest.approx([0.45**2] * 6, rel=0.2)


MONTH = np.arange(24)
NAMES = pd.period_range("2023-01", periods=24, freq="M").astype(str).to_numpy()


def departures_in(rng, rates, rows, baseline=None):
    """Of the base rate alone, at its third of the false alarms."""
    bad = rng.binomial(rows, rates)
    return PeriodCounts(np.c_[bad, rows - bad] * 1.0, 0.05 / 3).departures(baseline)


def applicants(rng, shifts, rows):
    """A table of counts in 12 grades. A shift of 0.48 takes the base rate from 8.3% to 12.6%."""
    grades = np.linspace(-5.55, -0.05, 12)
    shares = stats.norm.pdf(grades, -2.84 + shifts[:, None], 1.1)
    counts = rng.multinomial(rows, shares / shares.sum(axis=1, keepdims=True)).ravel()
    scores = np.tile(grades, len(shifts))
    bad = rng.binomial(counts, 1 / (1 + np.exp(-scores)))
    return cl.Evaluation.from_counts(scores, bad, counts - bad), np.repeat(NAMES, 12)


@pytest.mark.parametrize("runs", [20, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("start", [1, 2, 8, 12, 20, 23])
def test_riskier_applicants_are_dated_to_within_a_period(start, runs):
    rng = np.random.default_rng(start)

    def is_dated():
        ev, month = applicants(rng, 0.48 * (start <= MONTH), 500)
        marked = np.flatnonzero(list(map(bool, History.of(sample_of(ev), month).marks())))
        return len(marked) > 0 and abs(marked[0] - start) <= 1

    assert sum(is_dated() for _ in range(runs)) >= 0.9 * runs


@pytest.mark.parametrize("start", [2, 8, 12, 22])
def test_a_step_in_the_base_rate_alone_is_dated_to_within_a_period(start):
    rng, rates = np.random.default_rng(start), np.where(start <= MONTH, 0.126, 0.083)
    histories = [departures_in(rng, rates, 1_000) for _ in range(150)]
    starts = np.array([min((own.periods[0] for own in found), default=99) for found in histories])
    assert np.mean(abs(starts - start) <= 1) >= 0.9


@pytest.mark.parametrize("baseline", [None, MONTH[:1], MONTH[:6], MONTH[10:14]])
def test_steady_counts_keep_their_level_against_any_baseline(baseline):
    rng = np.random.default_rng(0)
    marked = sum(bool(departures_in(rng, np.full(24, 0.083), 1_000, baseline)) for _ in range(300))
    assert marked <= stats.binom.ppf(0.95, 300, 0.05 / 3)


@pytest.mark.parametrize(
    ("kind", "rise"),
    [
        ("step", 0.043 * (MONTH >= 8)),
        ("step", 0.043 * ((MONTH >= 9) & (MONTH < 14))),
        ("drift", 0.043 * MONTH / 23),
        ("drift", 0.004 * np.maximum(MONTH - 8, 0)),
        ("odd", 0.043 * (MONTH == 0)),
        ("odd", 0.043 * (MONTH == 10)),
    ],
)
def test_steps_drifts_and_odd_months_are_told_apart(kind, rise):
    rng = np.random.default_rng(0)
    kinds = [[own.kind for own in departures_in(rng, 0.083 + rise, 3_000)] for _ in range(50)]
    assert kinds.count([kind]) >= 45


@pytest.mark.parametrize(
    ("baseline", "first", "last"),
    [
        (None, 0, 7),
        ("2023-02", 1, 1),
        (202302, 1, 1),
        (pd.Timestamp("2023-02-14"), 1, 1),
        (pd.Period("2023Q2"), 3, 5),
        (["2023-Q1", "2023-05"], 0, 4),
        (2024, 12, 23),
        (("2023-10", "2024-02"), 9, 13),
    ],
)
def test_the_periods_that_are_unlike_the_baseline_are_marked(baseline, first, last):
    ev, month = applicants(np.random.default_rng(0), 0.48 * (MONTH >= 8), 5_000)
    table = ev.over_time(month, -2, baseline=baseline)
    assert np.flatnonzero(table["baseline"]).tolist() == list(range(first, last + 1))
    unlike = (MONTH >= 8) != (first >= 8)
    assert table["marked"].tolist() == unlike.tolist() == (table["psi"] > 0.1).tolist()
    assert set(table["change"][unlike]) == {"step, step"}


@pytest.mark.parametrize(
    ("baseline", "message"),
    [
        ("2022-12", "none of the periods. They run from '2023-11' to '2024-08'"),
        ("soon", "none of the periods"),
        (("2024-03", "2024-01"), "'2024-03' comes after '2024-01'"),
        (["2023-11", "2023-12", "2024-01"], "has 3 values"),
        ("2024-02", "has no rows"),
    ],
)
def test_a_baseline_that_names_no_rows_is_refused(baseline, message):
    with pytest.raises(ValueError, match=message):
        cl.Evaluation("bad", "score", data=loans(0).dropna()).over_time("on", 0.5, baseline)


def test_groups_that_stay_for_half_a_year_make_no_step():
    rng, marked = np.random.default_rng(0), 0
    group = np.repeat(np.arange(600), 6)
    month = group % 2 * 6 + np.tile(np.arange(6), 600)
    for _ in range(30):
        y = rng.random(600) < 0.3
        ev = cl.Evaluation(y[group], (rng.normal(size=600) + y)[group], groups=group)
        marked += any(History.of(sample_of(ev), month).marks())
    assert marked <= 3


def test_labelling_more_of_the_high_scores_makes_no_change():
    rng, month, marked = np.random.default_rng(0), np.repeat(np.arange(12), 600), 0
    for _ in range(20):
        p = rng.beta(1, 6, len(month))
        is_labelled = rng.random(len(p)) < np.where(p > 0.2, 1, np.where(month < 6, 0.6, 0.2))
        y = np.where(is_labelled, rng.random(len(p)) < p, np.nan)
        ev = cl.Evaluation(y, p, missing="keep_unlabelled")
        marked += any(History.of(sample_of(ev), month).marks())
    assert marked <= 2
