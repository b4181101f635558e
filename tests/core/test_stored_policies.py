"""The policies that release 0.2.0 pickled, saved and remembered still open whole."""

import json
import pickle
import shutil

import duckdb
import pytest

import cutline as cl
from tests.core.stored.write_0_2 import FOLDER, book, facts, new_rows, remembering

EXPECTED = json.loads((FOLDER / "policies.json").read_text())
FILES = FOLDER / "policy_files"


@pytest.fixture(scope="module")
def rows():
    return new_rows()


@pytest.fixture(params=["pickle", "file"])
def load(request):
    if request.param == "file":
        return lambda name: cl.Policy.load(FILES / f"{name}.json")
    return lambda name: pickle.loads((FOLDER / "policy_pickles" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_policy_says_and_decides_the_same(name, load, rows):
    old = load(name)
    assert old == cl.Policy.load(FILES / f"{name}.json")
    for policy in (old, pickle.loads(pickle.dumps(old))):
        assert facts(policy, rows[name]) == EXPECTED[name]


@pytest.mark.parametrize("name", EXPECTED)
def test_an_old_policy_is_saved_again_with_all_that_it_held(name, load, rows, tmp_path):
    load(name).save(path := tmp_path / "again.json")
    old, new = (json.loads(file.read_text("utf-8")) for file in (FILES / f"{name}.json", path))
    for section in ("rule", "score", "chosen_under", "figures", "sql"):
        assert {entry: new[section][entry] for entry in old[section]} == old[section]
    assert facts(cl.Policy.load(path), rows[name]) == EXPECTED[name]


@pytest.mark.parametrize(
    "name", ["plain", "points", "segments", "grades", "rounded", "float32", "text", "logits"]
)
def test_an_old_policy_still_writes_its_sql(name, load, rows):
    policy = load(name)
    rule = policy.to_sql(policy.column or "logit", "duckdb")
    flagged = duckdb.from_df(book()).select(rule).fetchall()
    assert [flag for (flag,) in flagged] == policy.flag(*rows[name]).tolist()


def test_an_old_remembered_file_opens_with_the_edits_made_in_its_page(tmp_path):
    path = tmp_path / "cutoff.json"
    shutil.copy(FILES / "remembered.json", path)
    w = remembering(path)
    assert (w.threshold, w.thresholds, w.payoff) == (0.45, {"north": 0.5}, {"fn": -8, "tn": 1})
    assert path.read_bytes() == (FILES / "remembered.json").read_bytes()
    assert remembering(path, payoff={"fn": -5, "tn": 2}).payoff == {"fn": -8, "tn": 2}
