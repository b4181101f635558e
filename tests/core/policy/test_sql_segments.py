"""Random policies on awkward segments: the screen, `decide` and the copied code agree."""

from datetime import UTC, date, datetime

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline as cl
from cutline.core.policy.groups import group_key
from cutline.core.policy.policy import code_template
from cutline.core.policy.template import fill

DAYS = [date(2024, 1, 1), date(2024, 1, 2), date(2024, 7, 1)]
TIMES = [datetime(2024, 1, 1), datetime(2024, 1, 1, 9, 30), datetime(2024, 7, 1, 0, 0, 1, 500_000)]
ZONED = list(pd.DatetimeIndex(TIMES).tz_localize("Europe/Berlin"))
WORDS = ["rent", "rent\r", "\tRENT", "Rent\xa0", "rent\n", "\u3000rent", "rent\u2003", "r ent"]
WORDS += ["İzmir", "izmir", "IZMIR", "Größe", "GRÖSSE", "GRÖßE", "café", "cafe\u0301", "CAFÉ"]
WORDS += ["cafe", "Москва", "МОСКВА", "o'k\\", "a%", "", " ", "nan", "Nan", "(missing)", "1", "01"]  # noqa: RUF001
WORDS += ["R\xa0ent", "1.0", "2024-01-01"]

# The column's type, its values, and the names that a policy may have.
CASES = {
    "words": ("text", WORDS, WORDS),
    "numbers": ("double", [1.0, 2.0, 2.5, 0.0, -3.0, np.nan], [1, 2.0, 2.5, 0, -3]),
    "numbers named in text": ("double", [1.0, 2.0, 2.5, np.nan], ["1", "2.0", "2.5"]),
    "integers": ("integer", [1, 2, 0], [1, 2.5, 0, "2"]),
    "numbers in text": ("text", ["01", "1", " 1\r", "1.0", "2", "0", "x", "1x", ""], [1, 2, 0]),
    "booleans": ("boolean", [True, False], [True, False]),
    "days": ("date", DAYS, [*DAYS[:2], np.datetime64("2024-07-01T00:00:00.000000")]),
    "days in text": ("text", [*map(str, DAYS), "2024-01-01 00:00:00", "unknown", ""], DAYS),
    "untidy days": ("text", ["2024-01-01T00:00:00", " 2024-01-02\r", "2024-07-01 09:30:00"], DAYS),
    "times": ("timestamp", TIMES, [DAYS[0], *TIMES[1:]]),
    "zoned times": ("zoned", ZONED, [ZONED[0], ZONED[1].astimezone(UTC), ZONED[2]]),
}


def stored(value, dialect):
    if isinstance(value, bool):
        return int(value) if dialect in ("sqlite", "mariadb") else str(value)
    if value is None or (value != value and dialect in ("sqlite", "mariadb")):
        return None
    is_zoned = dialect == "mariadb" and getattr(value, "tzinfo", None)
    return str(value.astimezone(UTC).replace(tzinfo=None) if is_zoned else value)


def random_policy(random, names):
    own = {}
    for place in random.permutation(len(names) + 1)[: random.integers(1, 5)]:
        name = [*names, None][place]
        if group_key(name) not in map(group_key, own):
            own[name] = random.choice([0.1, 0.3, 0.9])
    way, review = [("positive", 0.2), ("negative", 0.8)][random.integers(2)]
    return cl.Policy(0.5, review if random.random() < 0.5 else None, own, way, missing="drop")


@pytest.mark.parametrize("case", CASES)
def test_random_policies_decide_alike_in_every_engine(engine, case):
    kind, values, names = CASES[case]
    rows = [(score, value) for score in (0.15, 0.4, 0.7, None) for value in [*values, None]]
    scores, segments = map(list, zip(*rows, strict=True))
    if engine.dialect == "mariadb":
        engine.run("SET time_zone = '+00:00'")
    engine.load(s=("double", scores), g=(kind, [stored(v, engine.dialect) for v in segments]))
    if engine.dialect == "mariadb":
        engine.run("SET time_zone = '-05:00'")
    elif engine.dialect == "postgres":
        engine.run("SET TIME ZONE 'Asia/Tokyo'; SET DateStyle = 'German'")
    random = np.random.default_rng(list(CASES).index(case))
    policies = [random_policy(random, names) for _ in range(60 if case == "words" else 8)]
    # Standard SQL has no TRY_CAST, and in SQLite every date is text.
    too_hard = case in ("numbers in text", "untidy days")
    too_hard |= (engine.dialect, kind) == ("sqlite", "zoned")
    for dialect in engine.dialects[: 1 if too_hard else 2]:
        rules = [p.to_sql_case("s", dialect, segments="g") for p in policies]
        for policy, actions in zip(policies, engine.columns(rules), strict=True):
            expected = policy.decide(scores, segments).tolist()
            wrong = [row for row, a, b in zip(rows, actions, expected, strict=True) if a != b]
            assert not wrong, (dialect, policy)


def test_what_matches_a_name():
    def matched(name, values):
        flags = cl.Policy(0.5, thresholds={name: 0.1}).flag([0.3] * len(values), values)
        return [value for value, flag in zip(values, flags, strict=True) if flag]

    assert matched("rent", WORDS) == WORDS[:6]
    assert matched("İzmir", WORDS) == ["İzmir", "izmir", "IZMIR"]
    assert matched(None, WORDS) == ["", " ", "nan", "(missing)"]
    assert matched(1, WORDS) == ["1", "01", "1.0"]
    assert matched("01", [*WORDS, 1]) == ["01"]
    assert matched(DAYS[0], [*TIMES, *ZONED]) == [TIMES[0], ZONED[0]]


COLUMNS = {
    "list": lambda values: values,
    "pandas": pd.Series,
    "pandas categorical": lambda values: pd.Series(values, dtype="category"),
    "pandas on Arrow": lambda values: pa.array(values).to_pandas(types_mapper=pd.ArrowDtype),
    "numpy": lambda values: pd.Series(values).to_numpy(),
    "polars": lambda values: pl.from_arrow(pa.array(values)),
    "pyarrow": pa.array,
    "chunks": lambda values: pa.chunked_array([pa.array(values)]),
}
NAMED = {
    "days": (DAYS, ["2024-01-01", "2024-01-02", "2024-07-01"]),
    "midnights": (list(pd.to_datetime(DAYS)), ["2024-01-01", "2024-01-02", "2024-07-01"]),
    "times": (TIMES, ["2024-01-01", "2024-01-01 09:30:00", "2024-07-01 00:00:01.500000"]),
    "zoned": (ZONED, [str(time) for time in ZONED]),
}


@pytest.mark.parametrize("box", [*COLUMNS, "lazy"])
@pytest.mark.parametrize("case", NAMED)
def test_a_time_has_one_name_and_one_decision(case, box):
    times, names = NAMED[case]
    y, s = cl.simulate(200)
    values = [*times, None] * 50
    table = pa.table({"y": y, "s": s, "g": pa.array(values)})
    if box == "lazy":
        given = {"data": pl.from_arrow(table).lazy(), "segments": "g"}
        w, column = cl.KSCutoffPicker("y", "s", **given), values
    else:
        column = COLUMNS[box](values)
        w = cl.KSCutoffPicker(y, s, segments=column)
        assert list(map(str, cl.Evaluation(y, s).by(column))) == [*names, "(missing)"]
    w.threshold, w.thresholds = 0.5, {times[0]: 0.05, names[1]: 0.2}
    expected = s >= np.tile([0.05, 0.2, 0.5, 0.5], 50)
    assert list(map(str, w.thresholds)) == list(w.policy.thresholds) == names[:2]
    w.segment = times[0]
    assert (w.segment, w.point.flagged) == (names[0], expected.sum())

    pasted = {}
    exec(fill(code_template(w.policy, "python", None), w.policy), pasted)
    for policy in (w.policy, pasted["policy"]):
        assert policy.flag(s, column).tolist() == expected.tolist()
        rule = policy.to_sql("s", "duckdb", segments="g")
        assert duckdb.from_arrow(table).project(rule).fetchall() == [(f,) for f in expected]


@pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.2.0", reason="its dates hash unlike Python's"
)
def test_a_timestamp_still_finds_its_part():
    parts = cl.Evaluation([0, 1, 0], [1, 2, 3]).by(pd.Series(TIMES))
    assert all(pd.Timestamp(time) in parts for time in TIMES)


def test_an_evaluation_counts_the_rows_that_decide_flags():
    ev, policy = cl.Evaluation([0, 1, 1], [0.4, 0.4, 0.6]), cl.Policy(0.5, thresholds={1: 0.3})
    assert ev.at(policy, ["01", "02", "02"]).flagged == 2
    with pytest.raises(ValueError, match="two are one segment"):
        ev.at(policy, ["01", "1", "2"])
