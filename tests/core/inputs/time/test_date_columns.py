"""Dates as people type them, and as numbers. Each refusal's call is run."""

import re

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import cutline as cl

ENGINES = ["memory", "polars", "duckdb"]


def periods(column, every=None, engine="memory"):
    """Each period that has rows, in order, with the sum of its rows' positions from 1."""
    places = np.arange(1, len(column) + 1)
    frame = pd.DataFrame({"y": places % 2, "s": places, "t": column}).loc[
        np.repeat(places - 1, places)
    ]
    if engine != "memory":
        frame = pl.from_pandas(frame)
        frame = frame.lazy() if engine == "polars" else duckdb.from_arrow(frame.to_arrow())
    table = cl.Evaluation("y", "s", data=frame).over_time("t", 1, every=every)
    return [(name, n) for name, n in zip(table["period"], table["rows"], strict=True) if n]


DAYS = pd.Series(pd.to_datetime(["2024-01-02", "2023-11-03", "2023-12-25", "2024-02-01"]))
MONTHS = [("2023-11", 2), ("2023-12", 3), ("2024-01", 1), ("2024-02", 4)]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "form",
    [
        *("%d.%m.%Y", "%d/%m/%Y", "%-m/%-d/%Y", "%d-%m-%y", "%m/%d/%y", "%-d. %-m. %Y"),
        *("%d/%m/%Y 09:30", "%-m/%-d/%Y 1:05:00 PM", "%b-%y", "%d-%b-%y", "%m.%Y", "%b '%y"),
        *("%d%b%y:00:00", "%A, %B %-d, %Y", "%d/%b/%Y", "%d%m%Y", "%m%Y"),
    ],
)
def test_dates_with_one_reading(form, engine):
    assert periods(DAYS.dt.strftime(form), "month", engine) == MONTHS


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("form", "kind"),
    [("%m.%Y", float), ("%m.%Y", "float32"), ("%m%Y", int), ("%d%m%Y", int), ("%Y%m%d13", int)],
)
def test_dates_that_were_read_as_numbers(form, kind, engine):
    assert periods(DAYS.dt.strftime(form).astype(kind), "month", engine) == MONTHS


@pytest.mark.parametrize(
    ("column", "names"),
    [
        (["1Q2024", "4Q2023"], ["2023-Q4", "2024-Q1"]),
        (["1Q24", "Q4-23"], ["2023-Q4", "2024-Q1"]),
        ([1.202, 12.2019], ["2019-12", "2020-01"]),
        ([2.2, 1.2], ["1.2", "2.2"]),
        (["2010/11", "2009/10", "2011/12"], ["2009/10", "2010/11", "2011/12"]),
        (["2000-01", "1999-00", "2012-13"], ["1999-00", "2000-01", "2012-13"]),
        (["2010/11", "2010/12"], ["2010-11", "2010-12"]),
        ([42031, 42005], ["42005", "42031"]),
        (["45292.5", "45292.25"], ["45292.25", "45292.5"]),
        (["2023.11", "2023.2", "2024.1"], ["2023.2", "2023.11", "2024.1"]),
        (["01/01/2024", "02/02/2024"], ["2024-01", "2024-02"]),
        (pd.Categorical(["1/2/24", "2/1/24"], ["2/1/24", "1/2/24"], True), ["2/1/24", "1/2/24"]),
    ],
)
def test_periods_come_in_their_true_order(column, names):
    assert [name for name, _ in periods(column)] == names


def test_the_date_that_tells_may_be_the_last_of_many():
    times = pd.date_range("2024-03-01", "2024-03-13", freq="min").strftime("%m/%d/%Y %H:%M")
    rows = np.arange(len(times))
    w = cl.ROCExplorer(rows % 2, rows, period=times, every="month")
    assert w.tables()["Over time"]["period"].tolist() == ["2024-03"]


def calls_in(column, every=None):
    with pytest.raises(ValueError, match="to_datetime") as refusal:
        periods(column, every)
    calls = re.findall(r"pass (pd\.to_datetime.*?\))\.(?: |$)", str(refusal.value))
    return [eval(call, {"pd": pd, "column": column}) for call in calls]


@pytest.mark.parametrize("form", ["%-m/%-d/%Y", "%m.%d.%y", "%m-%d-%Y 10:15", "%-m%d%Y"])
def test_where_both_orders_fit_both_calls_are_given(form):
    starts = pd.Series(pd.date_range("2024-01-01", periods=6, freq="MS"))
    day_first, month_first = calls_in(starts.dt.strftime(form))
    assert month_first.tolist() == starts.tolist()
    assert day_first.tolist() == pd.date_range("2024-01-01", periods=6).tolist()


def test_a_short_year_may_come_first():
    column = pd.Series(["24-01-15", "24-02-20", "24-03-28"])
    assert calls_in(column)[-1].dt.strftime("%y-%m-%d").tolist() == column.tolist()


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize(("days", "every"), [(5, "month"), (401, None)])
@pytest.mark.parametrize("unit", ["D", "s", "ms", "us"])
def test_counted_times_are_refused_with_a_call_that_works(unit, days, every, text):
    dates = pd.Series(pd.date_range("2023-12-30", periods=days))
    origin = pd.Timestamp("1899-12-30" if unit == "D" else "1970-01-01")
    column = (dates - origin) // pd.Timedelta(1, unit)
    (converted,) = calls_in(column.astype(str) if text else column, every)
    assert converted.tolist() == dates.tolist()


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (["25/03/2024", "3/26/2024"], "both '25/03/2024', with the day first, and '3/26/2024'"),
        (["25/03/2024", "31/02/2024"], "'31/02/2024', which is not a date"),
        ([2023.1, 2023.2, 2023.11], "Read the column as text"),
    ],
)
def test_refusals_name_the_cause(column, words):
    with pytest.raises(ValueError, match=words):
        periods(column)
