"""The columns that a widget's SQL reads: never one that only shares a stand-in's name."""

import pickle
import re

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import cutline as cl
from tests.widgets import wire

y, s = cl.simulate(200)
frame = pd.DataFrame({"y": y, "score": s, "Segment": "x", "age": np.arange(200), "model_score": 0})
bands = np.where(frame.age < 100, "young", "old")
OWN = {"thresholds": {"old": 0.2}}


def columns_read(policy):
    return set(re.findall(r"\w*(?:score|segment)\w*", policy.to_sql(dialect="duckdb")))


def widget_on(case):
    X = frame[["score", "age"]].assign(segment=0)
    if case == "data":
        return cl.ROCExplorer("y", -s, data=frame, segments=bands, **OWN)
    if case == "evaluation":
        return cl.ROCExplorer(cl.Evaluation("y", -s, data=frame), segments=bands, **OWN)
    if case == "series":
        return cl.ROCExplorer(y, -frame.score, segments=pd.Series(bands, name="segment"), **OWN)
    return cl.ROCExplorer.from_estimator(
        LogisticRegression().fit(X, y), X, y, segments=bands, **OWN
    )


@pytest.mark.parametrize("case", ["data", "evaluation", "series", "estimator"])
def test_a_stand_in_is_no_column_of_the_frame(case, tmp_path):
    w = widget_on(case)
    score = "model_model_score" if case in ("data", "evaluation") else "model_score"
    w.policy.save(tmp_path / "p.json")
    for policy in (
        w.policy,
        cl.Policy.load(tmp_path / "p.json"),
        pickle.loads(pickle.dumps(w.policy)),
    ):
        assert columns_read(policy) == {score, "model_segment"}
        assert policy.to_sql() == w.to_sql()


def test_a_column_that_holds_the_scores_keeps_its_name():
    data = frame.assign(Segment=bands)
    w = cl.ROCExplorer("y", data.score, data=data, segments=data.Segment, **OWN)
    assert columns_read(w.policy) == {"score", "segment"}


def test_typed_names_reach_the_policy_and_are_remembered(tmp_path):
    options = {"segments": bands, "remember": tmp_path / "p.json", **OWN}
    w = cl.ROCExplorer(y, s, 0.5, **options)
    told = {c["name"]: c["must_hold"] for c in wire.sent(w)["plain"]["columns"]}
    assert told == {
        "score": "the scores that this widget was given",
        "segment": "each row’s segment, such as old",
    }
    w.column, w.segment_column = "loans.pd", "loans.band"
    assert not any(c["must_hold"] for c in wire.sent(w)["plain"]["columns"])
    loans = duckdb.from_df(pd.DataFrame({"pd": s, "band": bands})).set_alias("loans")
    for rule in (
        w,
        w.policy,
        cl.Policy.load(options["remember"]),
        cl.ROCExplorer(y, s, 0.5, **options),
    ):
        assert loans.filter(rule.to_sql()).count("*").fetchall() == [(w.point.flagged,)]


@pytest.mark.parametrize("end", ["", "\r"])
def test_standard_sql_holds_a_line_end_only_if_the_rows_did(end):
    rows = pd.DataFrame({"y": y, "pd": s, "band": np.char.add(bands, end)})
    w = cl.ROCExplorer(cl.Evaluation("y", "pd", data=rows), segments="band", **OWN)
    assert ("\r" in w.to_sql()) == bool(end)
    assert duckdb.from_df(rows).filter(w.to_sql()).count("*").fetchall() == [(w.point.flagged,)]
