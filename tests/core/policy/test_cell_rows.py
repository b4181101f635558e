"""The rows behind a cell, against the policy's own decisions and the matrix."""

import pickle

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import cutline as cl
from cutline.core.policy.cell_rows import page_of_rows

ROWS = 300
ACTIONS = {"tp": "flag", "fp": "flag", "fn": "pass", "tn": "pass"}
ACTIONS |= {"review_pos": "review", "review_neg": "review"}
LAZY = {"duckdb": lambda c: duckdb.from_arrow(pa.table(c)), "polars lazy": pl.LazyFrame}
KINDS = {"dict": dict, "pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}
KINDS |= {"table": cl.Table} | LAZY


def columns():
    rng = np.random.default_rng(0)
    scores = rng.random(ROWS).round(1).astype(np.float32)
    scores[5] = np.nan
    return {
        "id": list(range(ROWS)),
        "y": rng.integers(0, 2, ROWS),
        "s": scores,
        "w": rng.choice([0, 1.5], ROWS, p=[0.1, 0.9]),
        "g": rng.choice(["north", "South"], ROWS),
    }


def ids(found):
    if isinstance(found, pl.LazyFrame):
        found = found.collect()
    elif isinstance(found, duckdb.DuckDBPyRelation):
        found = found.fetchnumpy()
    return np.asarray(found["id"]).tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("higher_is", "review"), [("positive", 0.3), ("negative", 0.9)])
@pytest.mark.parametrize("own", [None, {"south": 0.6}])
def test_cells_hold_the_rows_that_the_policy_sends_there(kind, higher_is, review, own):
    given = columns()
    data = KINDS[kind](given)
    ev = cl.Evaluation("y", "s", data=data, sample_weight="w", missing="drop", higher_is=higher_is)
    actions = cl.Policy(0.7, review, own, higher_is).decide(given["s"], own and given["g"])
    cuts = np.where(given["g"] == "South", 0.6 if own else 0.7, 0.7).astype(np.float32)
    distance = np.abs(given["s"].astype(float) - cuts)
    options = {"review_threshold": review, "thresholds": own, "segments": own and "g"}
    for cell, action in ACTIONS.items():
        members = given["y"] == (cell in ("tp", "fn", "review_pos"))
        expected = np.flatnonzero(members & (actions == action) & (given["w"] > 0))
        for order, sign in (("nearest", 1), ("confident", -1)):
            found = ev.rows_in(cell, 0.7, order=order, **options)
            assert type(found) is type(data)
            assert sorted(listed := ids(found)) == expected.tolist()
            assert (np.diff(sign * distance[listed]) >= 0).all()
        pages = [
            page_of_rows(ev._sample, cell, 0.7, start=start, count=count, **options)
            for start, count in ((0, 7), (7, ROWS))
        ]
        paged = [int(row[page.columns.index("id")]) for page in pages for row in page.rows]
        assert (sorted(paged) if kind in LAZY else paged) == (
            sorted(listed) if kind in LAZY else listed
        )
        assert {page.total for page in pages} == {len(expected)}


def test_without_data_they_are_positions():
    ev = cl.Evaluation(
        [0, 0, 1, None, 0, 0], [0.9, 0.1, 0.8, 0.7, 0.6, 0.9], missing="keep_unlabelled"
    )
    assert ev.rows_in("fp", 0.6).tolist() == [0, 5, 4]
    assert ev.rows_in("fp", 0.6, order="nearest").tolist() == [4, 0, 5]
    assert ev.rows_in("flagged_unlabelled", 0.6).tolist() == [3]
    assert ev.by(list("abbbbb"))["b"].rows_in("fp", 0.6).tolist() == [5, 4]
    assert ev.rows_in("fp", 0.6, data={"name": list("uvwxyz")}) == {"name": ["u", "z", "y"]}
    assert page_of_rows(ev._sample, "fp", 0.6, start=2) == (["row", "score"], [["4", "0.6"]], 3, 0)
    assert page_of_rows(ev._sample, "fn", 0.6) == (["row", "score"], [], 0, 0)


def test_a_page_is_text():
    data = pd.DataFrame(
        {"y": [0, 1], "note": ["<b>" * 1000, None], "year": pd.array([2024, None]), "v": [[1], []]},
        index=["ann", "bo"],
    )
    ev = cl.Evaluation("y", np.float32([0.1, 0.2]), data=data)
    ((row,), (other,)) = (page_of_rows(ev._sample, cell, 0.2).rows for cell in ("tn", "tp"))
    assert row == ["ann", "0.1", "0", "<b>" * 1000, "2024", "[1]"]
    assert other == ["bo", "0.2", "1", "", "", "[]"]


def test_rows_that_cannot_be_matched_are_refused():
    data = pd.DataFrame(columns()).dropna()
    ev = cl.Evaluation("y", "s", data=data)
    assert isinstance(pickle.loads(pickle.dumps(ev)).rows_in("fp", 0.5), np.ndarray)
    with pytest.raises(ValueError, match="another order"):
        ev.rows_in("fp", 0.5, data=data[::-1])
    with pytest.raises(ValueError, match="lengths differ"):
        ev.rows_in("fp", 0.5, data=data[1:])
    data["s"] = data["s"].to_numpy()[::-1]
    with pytest.raises(ValueError, match="data has changed"):
        ev.rows_in("fp", 0.5)
    with pytest.raises(ValueError, match="made from counts"):
        cl.Evaluation.from_counts([1, 2], [1, 2], [2, 1]).rows_in("fp", 1)


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [
        ("fpp", {}, "Did you mean 'fp'"),
        ("fp", {"order": "neerest"}, "Did you mean 'nearest'"),
        ("review_pos", {}, "Pass review_threshold="),
        ("fp", {"review_threshold": 0.9}, "must lie at or below"),
        ("fp", {"thresholds": {"north": 0.2}}, "Pass segments="),
        ("fp", {"thresholds": {"nort": 0.2}, "segments": "g"}, "Did you mean 'north'"),
        ("flagged_unlabelled", {}, "keep_unlabelled"),
    ],
)
def test_refusals(cell, options, message):
    with pytest.raises(ValueError, match=message):
        cl.Evaluation("y", "s", data=columns(), missing="drop").rows_in(cell, 0.5, **options)
