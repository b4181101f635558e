"""Pickles: those that earlier releases wrote still open, and new ones hold only plain data."""

import dataclasses
import io
import json
import pickle
import struct
import subprocess
import sys
import typing

import duckdb
import joblib
import numpy as np
import pytest
import sklearn
from packaging.version import Version

import cutline as cl
from cutline.core import storage
from cutline.core.counts.counts import Counts
from cutline.core.lazy import binning
from tests.core.stored import write_0_1 as write
from tests.core.stored import write_0_2
from tests.core.stored.write_0_1 import figures, loans

FOLDERS = {folder.name: folder for folder in (write.FOLDER, write_0_2.FOLDER)}
EXPECTED = {r: json.loads((folder / "figures.json").read_text()) for r, folder in FOLDERS.items()}
FILES = sorted(
    (release, file.name)
    for release, folder in FOLDERS.items()
    for file in folder.glob("*/*")
    if file.stem in EXPECTED[release] and not file.parent.name.startswith("policy")
)
WHOLE = [(release, name) for release, name in FILES if not name.startswith("point.")]
each_release = pytest.mark.parametrize("release", FOLDERS)


def recorded(release, name):
    values = EXPECTED[release][name.partition(".")[0]]
    return [pytest.approx(v, rel=1e-9) if isinstance(v, float) else v for v in values]


def figures_of(name, thing):
    return figures(thing, *write_0_2.NEW_SCORES.get(name.partition(".")[0], ()))


def file_of(release, name):
    return next(f for f in FOLDERS[release].glob(f"*/{name}") if "policy" not in f.parent.name)


def load(release, name):
    file = file_of(release, name)
    return joblib.load(file) if file.suffix == ".joblib" else pickle.loads(file.read_bytes())


def through_joblib(thing):
    joblib.dump(thing, file := io.BytesIO())
    return joblib.load(io.BytesIO(file.getvalue()))


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        public = module == "cutline" and name in cl.__all__
        assert public or module.partition(".")[0] in ("numpy", "builtins"), (module, name)
        return super().find_class(module, name)


def saved_and_opened(thing):
    sent = pickle.dumps(thing)
    for secret in (b"cutline.core", b"Ada Private", np.float64(write.PRIVATE_NUMBER).tobytes()):
        assert secret not in sent
    assert struct.pack(">d", write.PRIVATE_NUMBER) not in sent
    return PublicOnly(io.BytesIO(sent)).load()


@pytest.mark.parametrize(("release", "name"), FILES)
def test_an_old_pickle_gives_its_figures(release, name):
    assert figures_of(name, load(release, name)) == recorded(release, name)


@pytest.mark.parametrize(("release", "name"), WHOLE)
def test_an_old_pickle_is_saved_again_as_plain_data(release, name):
    old = load(release, name)
    for again in (saved_and_opened(old), through_joblib(old)):
        assert figures_of(name, again) == figures_of(name, old)


@pytest.mark.parametrize(
    ("release", "first"),
    [
        ("0.1.0", "duckdb_segment"),
        ("0.1.0", "logistic"),
        ("0.1.0", "calibration"),
        ("0.2.0", "duckdb_segment"),
    ],
)
def test_an_old_pickle_opens_before_anything_is_imported(release, first):
    script = "import pickle, sys; print(repr(pickle.load(sys.stdin.buffer)))"
    sent = file_of(release, f"{first}.pickle").read_bytes()
    ran = subprocess.run([sys.executable, "-c", script], input=sent, capture_output=True)
    assert ran.stdout.decode().strip() == repr(pickle.loads(sent)), ran.stderr


@each_release
def test_old_evaluations_still_work_with_their_rows(release):
    data, priced = loans(), load(release, "priced.pickle")
    assert figures(priced.by(data["region"])["south"]) == recorded(release, "segment")
    assert priced.compare(priced).paired
    assert not load(release, "counts.pickle")._sample.counts.weighted
    assert load(release, "unfitted.pickle").get_params()["higher_is"] == "negative"
    with pytest.raises(ValueError, match="pickle leaves its lazy frame"):
        load(release, "duckdb_binned.pickle").at(0.3)


@each_release
def test_an_old_evaluation_still_deploys_its_model(release):
    data, model = loans(), write.model()
    flagged = model.predict_proba(data)[:, 0] >= 0.4
    for ev in (old := load(release, "estimator.pickle"), saved_and_opened(old)):
        assert (ev.flag(model.predict_proba(data), 0.4) == flagged).all()
        assert ((ev.to_classifier(model, 0.4, X=data).predict(data) == "Bad") == flagged).all()
    # 0.2.0 knows its model by a fingerprint, which a fit by an older scikit-learn does not have.
    if release == "0.1.0" or Version(sklearn.__version__) >= Version("1.7"):
        assert ((old.to_classifier(model, 0.4).predict(data) == "Bad") == flagged).all()


def test_a_pickle_of_0_1_still_takes_both_columns_of_predict_proba():
    both, fitted = np.array([[0.9, 0.1], [0.2, 0.8]]), load("0.1.0", "isotonic.pickle")
    assert fitted.predict(both).tolist() == fitted.predict(both[:, 1]).tolist()
    assert load("0.1.0", "cached.pickle").flag(both, 0.5).tolist() == [False, True]


@pytest.mark.parametrize("name", ["indexed", "named"])
@each_release
def test_row_labels_are_still_checked(release, name):
    data = loans()
    regions = data.set_index("name" if name == "named" else data.index[::-1] * 2 + 7)["region"]
    for ev in (old := load(release, f"{name}.pickle"), saved_and_opened(saved_and_opened(old))):
        assert ev.by(regions)["north"].rows == (regions == "north").sum()
        with pytest.raises(ValueError, match="another order"):
            ev.by(regions[::-1])


def test_an_old_table_keeps_its_columns():
    assert repr(load("0.1.0", "table.pickle")) == repr(load("0.1.0", "counts.pickle").roc())


def test_an_old_result_is_refused_by_name():
    with pytest.raises(ValueError, match=r"a Comparison from cutline 0\.1\.0"):
        pickle.loads(b"ccutline.core.comparison\nComparison\n.")


@pytest.mark.parametrize("name", ["plain.pickle", "isotonic.pickle", "calibration.pickle"])
def test_a_newer_version_is_refused(name, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(storage, "VERSION", 99)
        later.setattr(storage, "__version__", "9.9")
        sent = pickle.dumps(load("0.2.0", name))
    with pytest.raises(ValueError, match=r"cutline 9\.9 in version 99.*Upgrade cutline"):
        pickle.loads(sent)


def assert_same(found, expected, path):
    """Field by field, so that a new one that is not stored fails here."""
    assert type(found) is type(expected), path
    if dataclasses.is_dataclass(expected):
        left_out = storage.LEFT_OUT.get(type(expected).__name__, ())
        for field in dataclasses.fields(expected):
            if field.init and field.name not in left_out:
                pair = (getattr(thing, field.name) for thing in (found, expected))
                assert_same(*pair, f"{path}.{field.name}")
    elif isinstance(expected, Counts):
        assert found.weighted == expected.weighted, path
        for name, value in vars(found).items():
            if not name.startswith("_"):
                assert_same(value, getattr(expected, name), f"{path}.{name}")
    elif isinstance(expected, dict):
        assert found.keys() == expected.keys(), path
        for name in expected:
            assert_same(found[name], expected[name], f"{path}[{name}]")
    elif isinstance(expected, tuple):
        for place, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, f"{path}[{place}]")
    else:
        np.testing.assert_array_equal(np.array(found, object), np.array(expected, object), path)


def new_evaluations(monkeypatch):
    data = loans(400)
    data["grade"] = data["pd"].rank().floordiv(150).astype("category")
    data["grade"] = data["grade"].cat.rename_categories(list("CBA")).cat.as_ordered()
    data["known"] = data["bad"].mask(data.index % 5 == 0)
    uneven = data["known"].mask(data["pd"] > 0.5)
    yield cl.Evaluation(uneven, "pd", data=data, missing="keep_unlabelled")
    priced = {"sample_weight": "weight", "amount": "amount", "payoff_per_amount": {"fn": -1}}
    monkeypatch.setattr(binning, "EXACT_UP_TO", 10)
    monkeypatch.setattr(binning, "ERROR_BOUND", 1)
    monkeypatch.setattr(binning, "LARGEST_SHARE", 3)
    monkeypatch.setattr(binning, "BINS_PER_LAYER", 8)
    for rows in (data, duckdb.from_df(data)):
        waiting = cl.Evaluation("known", "pd", data=rows, missing="keep_unlabelled", **priced)
        yield from (waiting, waiting.at_base_rate(0.1).by("region")["north"])
        yield cl.Evaluation("outcome", "grade", data=rows, pos_label="bad", higher_is="negative")
    yield cl.Evaluation("bad", np.c_[data["amount"], data["pd"]], data=data, logits=True)
    yield cl.Evaluation.from_counts([1, 2], [1, 5], [4, 2], payoff={"tp": 2})
    for cv in (None, 3):
        yield cl.Evaluation.from_estimator(
            write.model(), data, data["outcome"], pos_label="Bad", cv=cv
        )


def test_every_field_is_stored(monkeypatch):
    for ev in new_evaluations(monkeypatch):
        for opened in (saved_and_opened(ev), through_joblib(ev)):
            assert_same(opened._sample, ev._sample, "sample")
            assert_same(opened._sample.counts, ev._sample.counts, "counts")
            assert opened.higher_is == ev.higher_is


def test_every_kind_that_a_field_can_hold_is_known():
    def named_in(hint):
        return [hint, *(inner for part in typing.get_args(hint) for inner in named_in(part))]

    kinds = {*storage.KINDS, *storage._lazy_kinds()}
    for kind in kinds:
        for name, hint in typing.get_type_hints(kind).items():
            if name not in storage.LEFT_OUT.get(kind.__name__, ()):
                ours = {h for h in named_in(hint) if "cutline" in getattr(h, "__module__", "")}
                assert {h.__name__ for h in ours - kinds} <= {"Source", "Counts"}, (kind, name)


def test_a_frame_is_never_stored_by_accident():
    with pytest.raises(TypeError, match="no stored form for a DataFrame"):
        storage.stored({"probe": loans()})
