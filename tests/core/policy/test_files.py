"""A policy's file on a real disk: other encodings, permissions, and a replace that fails."""

import json
import os

import pandas as pd
import pytest

import cutline as cl
from cutline.core.policy.files import guarded

POLICY = cl.Policy(0.5, thresholds={"Zürich": 0.3})


@pytest.fixture
def path(tmp_path):
    POLICY.save(tmp_path / "cutoff.json")
    return tmp_path / "cutoff.json"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_file_saved_again_in_another_encoding_is_refused_until_it_is_utf_8(path, encoding):
    text = path.read_text("utf-8")
    path.write_text(text, encoding)
    before = path.read_bytes()
    for attempt in (
        cl.Policy.load,
        cl.Policy(0.1).save,
        lambda file: cl.ROCExplorer(*cl.simulate(100, 0.3), remember=file),
    ):
        with pytest.raises(ValueError, match=r"cutoff\.json is not in UTF-8.*save it as UTF-8"):
            attempt(path)
    assert path.read_bytes() == before
    path.write_text(text, "utf-8-sig", newline="\r\n")  # as Notepad would
    assert cl.Policy.load(path) == POLICY


def test_a_read_only_file_is_left_even_by_root(path):
    path.chmod(0o444)
    POLICY.save(path)
    with pytest.raises(PermissionError, match=r"cutoff\.json.*read-only"):
        cl.Policy(0.1).save(path)
    assert cl.Policy.load(path) == POLICY


def failing_replace(monkeypatch, times, meanwhile=lambda: None):
    replace, failures = os.replace, iter(range(times))

    def held_open(*paths):
        if next(failures, None) is not None:
            meanwhile()
            raise PermissionError(13, "The file is being used by another process")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held_open)
    monkeypatch.setattr(guarded.time, "sleep", lambda _: None)


def test_a_replace_that_fails_for_a_moment_is_tried_again(path, monkeypatch):
    failing_replace(monkeypatch, 3)
    cl.Policy(0.1).save(path)
    assert cl.Policy.load(path) == cl.Policy(0.1)


def test_one_that_keeps_failing_names_the_file_and_leaves_no_draft(path, monkeypatch):
    failing_replace(monkeypatch, 100)
    with pytest.raises(PermissionError, match=r"cutoff\.json could not be written.*process"):
        cl.Policy(0.1).save(path)
    assert (cl.Policy.load(path), list(path.parent.iterdir())) == (POLICY, [path])


def test_an_edit_between_two_tries_is_not_overwritten(path, monkeypatch):
    edited = path.read_bytes().replace(b'"threshold": 0.5', b'"threshold": 0.6')
    failing_replace(monkeypatch, 1, lambda: path.write_bytes(edited))
    with pytest.raises(ValueError, match=r"cutoff\.json changed"):
        cl.Policy(0.1).save(path)
    assert path.read_bytes() == edited


def test_other_errors_name_the_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"p\.json.*no such folder"):
        POLICY.save(tmp_path / "absent" / "p.json")
    with pytest.raises(FileNotFoundError, match=r"p\.json"):
        cl.Policy.load(tmp_path / "p.json")
    with pytest.raises(OSError, match=tmp_path.name):
        POLICY.save(tmp_path)


def test_columns_are_found_by_their_headers_after_loading(tmp_path):
    scores = pd.DataFrame({"stays": [0.9, 0.2, 0.6], "leaves": [0.1, 0.8, 0.4]})
    cl.ROCExplorer([0, 1, 0], scores, 0.5, classes=[0, 1]).policy.save(tmp_path / "p.json")
    flags = cl.Policy.load(tmp_path / "p.json").flag(scores[["leaves", "stays"]])
    assert flags.tolist() == [False, True, False]


@pytest.mark.parametrize(
    "entries",
    [
        {"goal": {"metric": "recal"}},
        {"goal": {"metric": "cost", "formulas": {"cost": ["eval", "tp"]}}},
        {"goal": {"metric": "cost", "formulas": {"cost": ["add", "tp"]}}},
        {"goal": {"metric": "cost", "formulas": {"cost": ["add", "tp", "tq"]}}},
        {"goal": {"metric": "cost", "formulas": {"cost": ["term", 0]}}},
        {"goal": {"metric": "cost", "formulas": {"cost": "tree"}}},
        {"goal": {"metric": "recall", "at_least": [0.5]}},
        {"goal": []},
        {"shares": {"rows": 10}},
        {"shares": {"rows": 10, "flagged": 15, "reviewed": None, "common": None, "own": []}},
        {"figures": {"auc": "high"}},
        {"widget": None},
        {"in_code": {"ROCExplorer": 0.5}},
    ],
    ids=str,
)
def test_a_damaged_entry_of_format_2_is_refused_by_name(path, entries):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | entries))
    with pytest.raises(ValueError, match=r"cutoff\.json is a damaged"):
        cl.Policy.load(path)
