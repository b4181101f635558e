"""`groups=`: against Obuchowski's estimator, a bootstrap of groups, and rows without copies."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import t as student
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.core.counts.design import Effect
from cutline.core.sample import sample_of
from tests.simulations.clustered_rows import Clustered


@pytest.fixture(scope="module")
def rows():
    y, p, q, g = Clustered(120, "uneven", 0.5, 0.5).draw(np.random.default_rng(1))
    names = np.array([f"patient-{n:04}" for n in range(120)])
    weight = np.random.default_rng(2).uniform(0.5, 2, len(y))
    return pd.DataFrame({"y": y, "p": p, "q": q, "who": names[g], "g": g, "w": weight})


def evaluation(rows, score="p", **options):
    return cl.Evaluation("y", score, data=rows, **{"groups": "who"} | options)


def components(y, s, g):
    """Each group's part of the AUC among its positives and among its negatives."""
    wins = (s[y][:, None] > s[~y]) + (s[y][:, None] == s[~y]) / 2
    return [
        np.bincount(g[own], wins.mean(axis) - wins.mean(), g.max() + 1) / own.sum()
        for own, axis in ((y, 1), (~y, 0))
    ]


def obuchowski(y, g, pos, neg):
    with_pos, with_neg, every = len(set(g[y])), len(set(g[~y])), len(set(g))
    return (
        with_pos / (with_pos - 1) * pos @ pos
        + with_neg / (with_neg - 1) * neg @ neg
        + 2 * every / (every - 1) * pos @ neg
    )


def everything(ev, other):
    """Each figure that speaks of chance."""
    cal, fix = cl.Calibration.of(ev), cl.Calibration.of(ev).repair("logistic")
    return [
        ev.auc_variance,
        *ev.auc_interval(),
        *ev.auc_interval("bootstrap", resamples=50),
        *ev.roc_band(resamples=50)["low"],
        *ev.threshold_interval(resamples=50),
        *ev.rate_intervals(0.3)["low"],
        *ev.at_base_rate(0.1).rate_intervals(0.3)["high"][:4],
        ev.compare(other).p_value,
        ev.compare(0.8).p_value,
        ev.best("precision", at_least={"recall": 0.5}, confidence=0.95).threshold,
        ev.expected_best("f1"),
        cal.test.p_value,
        cal.spiegelhalter_z,
        cal.hosmer_lemeshow().p_value,
        *cal.reliability()["low"],
        *cal.consistency_band()["high"],
        fix.standard_error,
        fix.after.ece_by_chance(),
    ]


@pytest.mark.parametrize("digits", [1, 9])
def test_the_variance_of_the_auc_is_obuchowskis(rows, digits):
    y, g, p, q = rows.y.values, rows.g.values, rows.p.values.round(digits), rows.q.values
    first, second = cl.Evaluation(y, p, groups=g), cl.Evaluation(y, q, groups=g)
    assert first.auc_variance == pytest.approx(obuchowski(y, g, *components(y, p, g)))
    lead = np.subtract(components(y, p, g), components(y, q, g))
    found = first.compare(second)
    assert found.z == pytest.approx(found.difference / np.sqrt(obuchowski(y, g, *lead)))
    assert cl.Evaluation(y, p).compare(second).z == pytest.approx(found.z)


@pytest.mark.parametrize("weighted", [False, True])
def test_intervals_are_as_wide_as_a_bootstrap_of_groups(weighted):
    rng = np.random.default_rng(0)
    y, p, _, g = Clustered(400, 6, 0.6, 0.6).draw(rng)
    w = rng.uniform(0.3, 3, len(y)) if weighted else np.ones(len(y))
    draws = w * rng.multinomial(400, np.full(400, 1 / 400), 300)[:, g]
    ev = cl.Evaluation(y, p, groups=g, sample_weight=w if weighted else None)
    spread = np.std([roc_auc_score(y, p, sample_weight=each) for each in draws])
    for method in (None, "delong", "bootstrap"):
        assert np.ptp(ev.auc_interval(method)) == pytest.approx(3.92 * spread, rel=0.12)
    table, flagged = ev.rate_intervals(0.4), p >= 0.4
    widths = dict(zip(table["metric"], table["high"] - table["low"], strict=True))
    for name, hits, among in [
        ("recall", flagged, y),
        ("fpr", flagged, ~y),
        ("precision", y, flagged),
        ("bad_rate", y, ~flagged),
        ("accuracy", y == flagged, y | ~y),
        ("flag_rate", flagged, y | ~y),
    ]:
        rates = draws @ (hits & among) / (draws @ among)
        assert widths[name] == pytest.approx(3.92 * rates.std(), rel=0.12), name


def test_copies_of_a_row_add_no_evidence():
    y, p, _, _ = Clustered(300, 1, 0, 0).draw(np.random.default_rng(0))
    once = cl.Evaluation(y, p)
    copied = cl.Evaluation(y.repeat(5), p.repeat(5), groups=np.arange(300).repeat(5))
    assert copied.auc_variance == pytest.approx(once.auc_variance)
    assert copied.auc_interval() == pytest.approx(once.auc_interval(), abs=1e-3)
    for end in ("low", "high"):
        assert copied.rate_intervals(0.3)[end] == pytest.approx(once.rate_intervals(0.3)[end])
    goal = {"at_least": {"recall": 0.6}, "confidence": 0.95}
    assert copied.best("precision", **goal).threshold == once.best("precision", **goal).threshold
    lights = [cl.Calibration.of(ev).backtest(np.zeros(ev.rows)) for ev in (once, copied)]
    assert lights[1]["binomial_p"] == pytest.approx(lights[0]["binomial_p"])


def test_with_one_row_a_group_nothing_changes(rows):
    alone = rows.assign(who=np.arange(len(rows))[::-1])
    grouped = everything(evaluation(alone), evaluation(alone, "q"))
    plain = everything(evaluation(rows, groups=None), evaluation(rows, "q", groups=None))
    assert grouped == pytest.approx(plain, rel=1e-9)


def test_no_count_changes(rows):
    grouped, plain = (evaluation(rows, groups=g, sample_weight="w") for g in ("who", None))
    assert (grouped.at(0.3), grouped.auc, grouped.ks) == (plain.at(0.3), plain.auc, plain.ks)
    assert grouped.psi(rows.q) == plain.psi(rows.q)


def test_neither_row_order_nor_names_nor_a_pickle_change_a_result(rows):
    expected = everything(evaluation(rows), evaluation(rows, "q"))
    mixed = rows.sample(frac=1, random_state=0).assign(who=lambda own: -own.g * 10**15)
    assert everything(evaluation(mixed), evaluation(mixed, "q")) == pytest.approx(expected)
    stored = pickle.dumps([evaluation(rows), evaluation(rows, "q")])
    assert b"patient" not in stored
    assert everything(*pickle.loads(stored)) == expected


@pytest.mark.parametrize(
    "spelt",
    [
        list,
        lambda who: who.astype("category"),
        lambda who: who.astype(object),
        lambda who: who.to_numpy(str),
        lambda who: pl.Series(who.tolist()),
        lambda who: who.str[-4:].astype(float),
        lambda who: who.str[-4:].astype(int).astype("Int64"),
        lambda who: (who.str[-4:].astype(int) * 2 - 120).astype(np.int8),
        lambda who: pd.to_datetime(who.str[-4:].astype(int), unit="D"),
        lambda who: who.where(who.index % 2 == 0, who + " "),
    ],
)
def test_groups_come_in_any_column(rows, spelt):
    assert evaluation(rows, groups=spelt(rows.who)).auc_variance == pytest.approx(
        evaluation(rows).auc_variance
    )


def test_bad_groups_are_refused(rows):
    gaps = rows.assign(who=rows.who.where(rows.index != 3))
    with pytest.raises(ValueError, match="groups has 1 missing value"):
        evaluation(gaps)
    assert evaluation(gaps, missing="drop").dropped == 1
    with pytest.raises(ValueError, match="groups"):
        evaluation(rows, groups=[1, 2])
    with pytest.raises(ValueError, match="another order"):
        evaluation(rows, groups=rows.who[::-1])
    with pytest.raises(ValueError, match="groups needs single rows"):
        evaluation(pl.LazyFrame({name: rows[name].tolist() for name in rows}))


def test_one_group_is_no_evidence(rows):
    ev = evaluation(rows, groups=np.zeros(len(rows)))
    assert np.isnan(ev.auc_interval()).all()
    assert "too few" in ev.compare(evaluation(rows, "q")).sentence()
    assert (ev.rate_intervals(0.3)["high"] - ev.rate_intervals(0.3)["low"] > 0.75).all()
    with pytest.raises(ValueError, match="Too few groups to cross-fit"):
        cl.Calibration.of(ev).repair()


def test_parts_and_classes_keep_their_groups(rows):
    half = rows.index % 2 == 0
    assert evaluation(rows).by(half)[True].auc_interval() == evaluation(rows[half]).auc_interval()
    scores = np.column_stack([1 - rows.p, rows.p / 2, rows.p / 2])
    classes = cl.Evaluation.per_class(rows.y * (1 + half), scores, groups=rows.who)
    assert classes[0].auc_variance == pytest.approx(evaluation(rows).auc_variance)


@pytest.mark.parametrize("cv", [None, 3])
def test_an_estimators_groups_are_the_same_keyword(rows, cv):
    X, model = rows[["p"]], LogisticRegression().fit(rows[["p"]], rows.y)
    ev = cl.Evaluation.from_estimator(model, X, "y", data=rows, groups="who", cv=cv)
    assert ev.auc_variance == pytest.approx(evaluation(rows).auc_variance, rel=0.2 if cv else 1e-9)
    assert b"patient" not in pickle.dumps(ev)


def test_no_group_is_split_between_folds(rows):
    from cutline.core.calibration.folds import stratified_folds

    for others, own in stratified_folds(sample_of(evaluation(rows)).counts, 5, 0):
        held, rest = ({*each.pos.clusters, *each.neg.clusters} for each in (own, others))
        assert len(held) == 24
        assert held.isdisjoint(rest)


@pytest.mark.parametrize("freedom", [4, 9, 29, 500])
def test_an_effect_allows_for_students_t(freedom):
    wanted = 3 * (student.ppf(0.975, freedom) / 1.959964) ** 2
    assert Effect(3, freedom, np.inf).at() == pytest.approx(wanted, rel=0.04)
    assert Effect(3, freedom, 3.01).at() == pytest.approx(3.01)
