"""Grades, logits, unlabelled rows and class columns: an engine reads them as memory does."""

import datetime

import duckdb
import narwhals.stable.v2 as nw
import numpy as np
import polars as pl
import pytest

from cutline import Calibration, Evaluation
from tests.core.lazy.samples import (
    ROWS,
    WEIGHTED,
    assert_same_sums,
    assert_within_bounds,
    both,
    sample,
)

GRADES = ["AAA", "BB", "it's C", "1.10"]


@pytest.fixture(params=["duckdb", "polars"])
def graded(request):
    """A lazy frame and an eager one, whose `grade` and `size` are ordered."""
    rng = np.random.default_rng(0)
    place = rng.integers(0, 4, 200)
    grades = pl.Series([None, *np.array(GRADES)[place[1:]]], dtype=pl.Enum(GRADES))
    sizes = pl.Series(
        rng.choice(["low", "mid", "high"], 200), dtype=pl.Enum(["low", "mid", "high"])
    )
    eager = pl.DataFrame({"y": rng.random(200) < place / 4, "grade": grades, "size": sizes})
    if request.param == "polars":
        return eager.lazy(), eager
    return duckdb.from_df(eager.to_pandas()), eager


def test_grades_and_segments_keep_their_declared_order(graded):
    ev, exact = (Evaluation("y", "grade", data=data, missing="drop") for data in graded)
    assert ev._sample.scoring == exact._sample.scoring
    assert (ev.auc, ev.dropped, ev.at("BB")) == (exact.auc, 1, exact.at("BB"))
    assert ev.to_sql("grade", "it's C") == exact.to_sql("grade", "it's C")
    assert list(ev.by("size")) == ["low", "mid", "high"]
    with pytest.raises(ValueError, match="not logits"):
        Evaluation("y", "grade", data=graded[0], logits=True)


def test_unordered_text_is_refused_with_the_way_out(lazy):
    with pytest.raises(ValueError, match="declare their order"):
        Evaluation("y", "s", data=lazy({"y": [0, 1], "s": ["AA", "B"]}))


@pytest.mark.parametrize("huge", [2**53 + 1, -(2**53) - 1, str(2**53 + 1), f" -{2**60}.0"])
def test_integers_that_would_merge_are_refused(lazy, huge):
    limit = type(huge)(2**53)
    assert Evaluation("y", "s", data=lazy({"y": [0, 1], "s": [type(huge)(1), limit]})).auc == 1
    with pytest.raises(ValueError, match=r"1 huge value.*beyond 2\*\*53"):
        Evaluation("y", "s", data=lazy({"y": [0, 1], "s": [huge, limit]}))


@pytest.mark.usefixtures("binned")
@pytest.mark.parametrize("decimals", [1, 12])
def test_unlabelled_rows_count_in_volumes(lazy, decimals):
    columns = sample()
    columns["s"] = columns["s"].round(decimals)
    waiting = (np.arange(len(columns["s"])) % 4 == 0) & (np.array(columns["g"]) != "South")
    columns["y"] = np.where(waiting, None, columns["y"]).tolist()
    columns["a"][::10] = np.nan
    ev, exact = both(lazy, columns, missing="keep_unlabelled", **WEIGHTED)
    assert (ev.rows, ev.dropped) == (exact.rows, exact.dropped)
    assert ev._sample.unlabelled == exact._sample.unlabelled > 0
    expected = exact.by("g")
    for found, known in [(ev, exact), *((part, expected[g]) for g, part in ev.by("g").items())]:
        assert_same_sums(found, known, np.append(columns["s"][:10], 1.77))
        assert_within_bounds(found, known)


def test_outcomes_that_are_missing_unevenly_are_refused(lazy):
    columns = sample()
    columns["y"] = np.where(columns["s"] > 1, None, columns["y"]).tolist()
    with pytest.raises(ValueError, match=r"more at some scores.*Collect the frame"):
        both(lazy, columns, missing="keep_unlabelled")


def test_logits(lazy):
    columns = sample(500)
    columns["s"][:3] = -np.inf, np.inf, -800
    ev, exact = both(lazy, columns, logits=True)
    assert ev._sample.scoring == exact._sample.scoring
    assert ev._sample.counts.span == (0, 1)
    assert ev.auc == exact.auc
    assert_same_sums(ev, exact, np.array([0.2, 0.5]))


@pytest.mark.parametrize("logits", [False, True])
@pytest.mark.parametrize("count", [3, 14])
def test_one_class_against_the_rest(lazy, logits, count):
    rng, names = np.random.default_rng(0), [f"c{place}" for place in range(count)]
    scores = rng.dirichlet(np.ones(count), 400)
    columns = dict(zip(names, scores.T, strict=True)) | {"y": rng.choice(names, 400)}
    ev, exact = (
        Evaluation("y", names, data=data, pos_label="c1", logits=logits)
        for data in (lazy(columns), columns)
    )
    assert (ev.auc, ev._sample.source.classes) == (exact.auc, exact._sample.source.classes)
    assert (ev.flag(scores, 1 / count) == exact.flag(scores, 1 / count)).all()
    assert_same_sums(ev, exact, np.array([1 / count]))
    with pytest.raises(ValueError, match="pos_label= must pick one"):
        Evaluation("y", names, data=lazy(columns))
    with pytest.raises(ValueError, match="labels that no column scores: 'c0'"):
        Evaluation("y", names[1:], data=lazy(columns), pos_label="c1")


def test_a_portfolio_with_no_defaults(lazy):
    assert Calibration(
        "y", "p", data=lazy({"y": [0] * 50, "p": [0.01] * 50})
    ).brier == pytest.approx(1e-4)


def test_many_periods_from_an_expression(lazy):
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(row % 365) for row in range(ROWS)]
    source = Evaluation("y", "s", data=lazy(sample() | {"on": days}))._sample.source
    with pytest.raises(ValueError, match="limit of 200"):
        source.split("on")
    assert list(source.split("on", most=400)) == days[:365]
    column, dtype = source.column("period", "on")
    months = source.split(column.dt.month(), argument="period")
    assert dtype == nw.Date
    assert months[2].bins.sums["rows"].sum() == sum(day.month == 2 for day in days)


@pytest.mark.slow
def test_dask_is_refused_by_name():
    import dask.dataframe as dd

    with pytest.raises(TypeError, match=r"Dask.*compute\(\)"):
        Evaluation("y", "s", data=dd.from_dict({"y": [0, 1], "s": [0.1, 0.2]}, npartitions=1))
