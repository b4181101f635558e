import numpy as np
import pandas as pd
import pytest

import cutline as cl

RNG = np.random.default_rng(0)
ROWS = 1_200
Y = (RNG.random(ROWS) < 0.3).astype(int)
SCORES = (RNG.normal(size=ROWS) + Y).round(2)
TIMES = pd.Series(
    pd.Timestamp("2019-12-20") + pd.to_timedelta(RNG.choice(np.r_[0:900, 1800:2600], ROWS), "h")
).mask(RNG.random(ROWS) < 0.02)


def listed(column):
    return column.astype(object).where(TIMES.notna(), None).tolist()


FORMS = {
    "timestamps": (listed(TIMES), ["day", "week", "quarter"]),
    "dates": (listed(TIMES.dt.date), [None, "year"]),
    "text": (listed(TIMES.dt.strftime("%Y-%m-%d %H:%M")), ["week"]),
    "months": (listed(TIMES.dt.strftime("%b-%Y")), [None, "quarter"]),
    "integers": (listed(TIMES.dt.strftime("%Y%m%d").astype("Int64")), ["month"]),
    "labels": (listed(TIMES.dt.strftime("wave %m")), [None]),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_engine_gives_the_table_that_memory_does(lazy, form):
    period, units = FORMS[form]
    columns = {"y": Y, "s": SCORES, "period": period}
    in_engine, in_memory = (cl.Evaluation("y", "s", data=d) for d in (lazy(columns), columns))
    for every in units:
        pd.testing.assert_frame_equal(
            *(ev.over_time("period", 0.5, every=every).to_pandas() for ev in (in_engine, in_memory))
        )


def test_more_periods_take_no_more_queries(lazy, queries):
    ev = cl.Evaluation("y", "s", data=lazy({"y": Y, "s": SCORES, "on": listed(TIMES)}))
    counts = []
    for every in ("year", "day"):
        queries.clear()
        ev.over_time("on", 0.5, every=every)
        counts.append(len(queries))
    assert counts == [2, 2]


def test_rates_stay_exact_when_scores_are_binned(lazy, binned):
    columns = {"y": Y, "s": np.random.default_rng(1).normal(size=ROWS) + Y, "on": listed(TIMES)}
    in_engine, in_memory = (
        cl.Evaluation("y", "s", data=data).over_time("on", 0.4321, every="month")
        for data in (lazy(columns), columns)
    )
    for name in ("rows", "flag_rate", "bad_rate", "bad_rate_low"):
        np.testing.assert_allclose(in_engine[name], in_memory[name])
    np.testing.assert_allclose(in_engine["auc"], in_memory["auc"], atol=5e-3)


@pytest.mark.parametrize("baseline", [None, ("2023-02", "2023-03")])
def test_a_change_is_dated_as_in_memory(baseline):
    pl = pytest.importorskip("polars")
    y, s = cl.simulate(12_000, 0.2)
    month = np.arange(12_000) % 12 + 1
    frame = pl.DataFrame({"y": y, "s": (s + 0.6 * (month > 4)).round(1), "month": 202300 + month})
    in_engine, in_memory = (
        cl.Evaluation("y", "s", data=data).over_time("month", 0.55, baseline).to_pandas()
        for data in (frame.lazy(), frame)
    )
    pd.testing.assert_frame_equal(in_engine, in_memory)
    assert in_engine["marked"].tolist() == [False] * 4 + [True] * 8
