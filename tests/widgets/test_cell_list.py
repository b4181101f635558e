"""The rows behind a cell: under the whole policy, and kept nowhere."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

import cutline as cl
from tests.widgets import wire

y, s = cl.simulate(400, base_rate=0.4, seed=2)
frame = pd.DataFrame(
    {"y": y, "s": s, "kind": np.arange(400) % 2, "note": [f"secret {n}" for n in range(400)]},
    index=np.arange(400) + 1_000,
)
CUTS = {"threshold": 0.5, "review_threshold": 0.0, "thresholds": {1: 1.0}}


def page(widget, cell, order="confident", start=0, **settings):
    return wire.ask(widget, ask="rows", cell=cell, order=order, start=start, settings=settings)


@pytest.mark.parametrize("cell", ["tp", "fp", "fn", "tn", "review_pos", "review_neg"])
def test_rows_are_those_that_the_policy_puts_in_the_cell(cell):
    w = cl.ROCExplorer("y", "s", data=frame, segments="kind", **CUTS)
    cut = np.where(frame["kind"], 1.0, 0.5)
    zone = np.where(s >= cut, "tp fp", np.where(s >= 0, "review_pos review_neg", "fn tn"))
    inside = [both.split()[1 - label] == cell for both, label in zip(zone, y, strict=True)]
    listed = w.rows_in(cell)
    pd.testing.assert_frame_equal(listed.sort_index(), frame[inside])
    assert len(listed) == getattr(w.point, cell)
    assert list(w.rows_in(cell, order="nearest").index) == list(listed.index[::-1])

    # A request carries its cuts, which may not have reached the widget yet.
    behind = cl.ROCExplorer("y", "s", data=frame, segments="kind")
    reply = page(behind, cell, start=2, **CUTS)
    assert [row[-1] for row in reply["rows"]] == list(listed["note"][2:12])
    assert (reply["total"], behind.thresholds) == (len(listed), None)


def test_rows_keep_the_type_of_the_data():
    wrong = np.flatnonzero((y == 0) & (s >= 0.5))
    wrong = wrong[np.argsort(-s[wrong])]
    assert cl.ROCExplorer(y, s, 0.5).rows_in("fp").tolist() == wrong.tolist()
    lazy = pl.DataFrame(frame.to_dict("list")).lazy()
    w = cl.ROCExplorer("y", "s", 0.5, data=lazy)
    notes = list(frame["note"].iloc[wrong])
    assert w.rows_in("fp").collect()["note"].to_list() == notes
    assert [row[-1] for row in page(w, "fp")["rows"]] == notes[:10]
    model = LogisticRegression().fit(frame[["s"]], y)
    w = cl.ROCExplorer.from_estimator(model, frame[["s"]], y, data=frame)
    assert w.rows_in("fp")["note"].iloc[0] == notes[0]


def test_rows_are_those_of_the_class_in_focus():
    P = np.array([[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.1, 0.8, 0.1], [0.2, 0.1, 0.7]])
    w = cl.ROCExplorer([0, 1, 2, 2], P, 0.5, focus=1)
    assert w.rows_in("fp").tolist() == [2]
    assert [row[0] for row in page(w, "fn", focus="2", threshold=0.9)["rows"]] == ["2", "3"]


def test_rows_reach_no_saved_state_or_file(tmp_path):
    w = cl.ROCExplorer("y", "s", data=frame, min_group=1)
    assert "secret" in json.dumps(page(w, "fp"))
    w.threshold = 0.4
    kept = json.dumps(w._get_embed_state()) + w.to_html(tmp_path / "a.html").read_text("utf-8")
    assert "secret" not in kept + repr(w)
    assert "rows" in wire.sent(w)["parts"]
    assert "rows" not in wire.saved(w)["parts"]


def test_counts_have_no_rows_to_offer():
    w = cl.ROCExplorer(cl.Evaluation.from_counts([1, 2], [10, 30], [40, 20]))
    assert "rows" not in wire.sent(w)["parts"]
    with pytest.raises(ValueError, match="made from counts"):
        w.rows_in("fp")


def test_half_an_emoji_is_shown():
    odd = pd.Series(["cut off \ud83d", "whole \ud83d\ude00"] * 200, frame.index, dtype=object)
    reply = page(cl.ROCExplorer("y", "s", 0.5, data=frame.assign(note=odd)), "fp")
    json.dumps(reply, ensure_ascii=False).encode()
    assert {row[-1] for row in reply["rows"]} == {"cut off \ufffd", "whole \U0001f600"}


@pytest.mark.parametrize("deleted", ["y", "s", "note"])
@pytest.mark.parametrize("scores", ["s", s])
def test_a_deleted_column_gives_the_rows_or_an_error_in_words(deleted, scores):
    data = frame.copy()
    w = cl.ROCExplorer("y", scores, 0.5, data=data)
    del data[deleted]
    reply = page(w, "fp")
    assert bool(reply["error"]) == (deleted == ("s" if scores is not s else "y"))
    assert len(reply["rows"]) == (0 if reply["error"] else 10)


def test_a_value_that_cannot_be_printed_gives_an_error_in_words():
    class Unprintable:
        def __str__(self):
            raise RuntimeError("closed")

    w = cl.ROCExplorer("y", "s", 0.5, data=frame.assign(note=Unprintable()))
    assert page(w, "fp")["error"] == "These rows could not be read: RuntimeError('closed')"


@pytest.mark.parametrize("lazy", [False, True])
def test_text_after_the_first_sixty_columns_is_shown(lazy):
    wide = pl.DataFrame({f"x{n}": s for n in range(70)} | frame.to_dict("list"))
    reply = page(cl.ROCExplorer("y", "s", 0.5, data=wide.lazy() if lazy else wide), "fp")
    assert reply["columns"][-2:] == ["x59", "note"]
    assert reply["left_out"] == 13
