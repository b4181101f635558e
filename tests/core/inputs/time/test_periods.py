import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline as cl
from cutline.core.inputs.time.dates import UNITS, period_name, period_number


def periods(column, every=None):
    """Each period's rows, by name, in order."""
    rows = np.arange(len(column))
    table = cl.Evaluation(rows % 2, rows).over_time(column, 1, every=every)
    return list(zip(table["period"].tolist(), table["rows"].tolist(), strict=True))


DAYS = pd.Series(pd.to_datetime(["2011-03-31", "2011-01-01", None, "2011-03-05"]))
BY_MONTH = [("2011-01", 1), ("2011-02", 0), ("2011-03", 2), ("(missing)", 1)]


@pytest.mark.parametrize(
    "column",
    [
        DAYS,
        DAYS.astype("datetime64[ns]"),
        DAYS.to_numpy(),
        DAYS.to_numpy().astype("datetime64[M]"),
        DAYS.tolist(),
        DAYS.dt.date,
        DAYS.astype("category"),
        DAYS.copy().astype("timestamp[us][pyarrow]"),
        DAYS.astype("date32[pyarrow]"),
        DAYS.to_frame("day"),
        pd.DatetimeIndex(DAYS),
        DAYS.dt.tz_localize("Pacific/Auckland"),
        pd.DatetimeIndex(DAYS).tz_localize("Pacific/Auckland"),
        DAYS.dt.tz_localize("Pacific/Auckland").tolist(),
        pl.Series(DAYS.dt.tz_localize("Pacific/Auckland")),
        pa.array(DAYS.dt.tz_localize("Pacific/Auckland")),
        pl.Series(DAYS).dt.date(),
        pa.chunked_array([pa.array(DAYS.dt.date)]),
        DAYS.dt.to_period("M"),
        DAYS.dt.to_period("D").tolist(),
        pd.PeriodIndex(DAYS, freq="h"),
        DAYS.dt.year * 100 + DAYS.dt.month,
        [20110331, 20110101, None, 20110305],
        *(
            DAYS.dt.strftime(form)
            for form in ("%Y-%m", "%Y/%m/%d", "%Y-%m-%dT23:30:00-08:00", "%b-%Y", "%d %B %Y")
        ),
        ["03/2011", " 1/2011", "", "Mar 5, 2011"],
    ],
)
def test_dates_in_any_form_fall_in_the_same_months(column):
    assert periods(column, "month") == BY_MONTH


@pytest.mark.parametrize("every", UNITS)
def test_periods_are_numbered_and_named_as_pandas_has_them(every):
    days = pd.date_range("1899-12-01", "2101-03-01", freq="11D")
    numbers = period_number(*(p.to_numpy(int) for p in (days.year, days.month, days.day)), every)
    theirs = days.to_period(every[0].upper())
    assert len(set(numbers - theirs.asi8)) == 1
    form = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}.get(every)
    names = days.strftime(form) if form else theirs.strftime("%Y-Q%q")
    assert [period_name(int(number), every) for number in numbers] == list(names)


@pytest.mark.parametrize(
    ("count", "spacing", "first"),
    [
        (20, "D", "2020-01-01"),
        (120, "D", "2020-W01"),
        (900, "D", "2020-01"),
        (3, "MS", "2020-01"),
        (6, "QS", "2020-Q1"),
        (5, "YS", "2020"),
        (7000, "D", "2020-Q1"),
    ],
)
def test_the_default_suits_the_span_and_the_spacing(count, spacing, first):
    found = periods(pd.date_range("2020-01-01", periods=count, freq=spacing))
    assert found[0][0] == first
    assert all(rows for _, rows in found)


@pytest.mark.parametrize(
    ("column", "names"),
    [
        (pd.Categorical(["late", "early"], ["x", "early", "mid", "late", "y"], True), None),
        (pl.Series(["late", "early"], dtype=pl.Enum(["x", "early", "mid", "late"])), None),
        ([10, 9], ["9", "10"]),
        (["wave 10", "wave 2"], ["wave 2", "wave 10"]),
        (["2012 H1", "2011 H2"], ["2011 H2", "2012 H1"]),
        (["Q1 2012", "2011q3"], ["2011-Q3", "2011-Q4", "2012-Q1"]),
        (["2021-W01", "2020-W52"], ["2020-W52", "2020-W53", "2021-W01"]),
        (pd.PeriodIndex(["2012Q1", "2011Q3"], freq="Q-MAR"), ["2011Q3", "2011Q4", "2012Q1"]),
        ([dt.date(2013, 1, 1), dt.date(2011, 1, 1)], ["2011", "2012", "2013"]),
    ],
)
def test_labels_keep_their_order_and_their_gaps(column, names):
    assert [name for name, _ in periods(column)] == (names or ["early", "mid", "late"])


@pytest.mark.parametrize(
    ("column", "every", "words"),
    [
        (["03/04/2011", "05/04/2011"], None, "'03/04/2011', in which the day or the month"),
        (["spring", "autumn"], None, "no declared order"),
        (["H1 2012", "H2 2011"], None, "no declared order"),
        (["2011-03", "2011-13"], None, "'2011-13', which is not a date"),
        (["2011-03", "2011-04"], "week", "whole months"),
        (["2011-W03", "2011-W04"], "month", "whole weeks"),
        (["2011-03", "2011-04"], "monthly", "Did you mean 'month'"),
        ([1, 2], "month", "Leave every= out"),
        ([None, None], None, "missing in every row"),
        (pd.to_datetime([None, None]), None, "missing in every row"),
        (["2011-01-01", "2012-02-05"], "day", "401 days, past the limit of 400"),
        ([dt.date(2011, 1, 1), dt.date(9999, 12, 31)], None, "unknown date"),
        (np.arange(401), None, "more labels than the limit of 400"),
        (np.arange(20_000) / 7, None, "more labels than the limit of 400"),
    ],
)
def test_refusals_name_the_cause(column, every, words):
    with pytest.raises(ValueError, match=words):
        periods(column, every)


def test_a_dropped_rows_date_does_not_count():
    ev = cl.Evaluation([0, 1, 1], [0.1, 0.2, None], missing="drop")
    assert ev.over_time(["2011-01", "2011-02", "soon"], 0.2)["rows"].tolist() == [1, 1]
