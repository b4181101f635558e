"""What a file or a saved notebook may not tell."""

import functools
import json
import operator
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pytest

import cutline as cl
from cutline.datasets.binormal import probabilities
from cutline.scene.series import Series
from cutline.scene.stage import Feature
from tests.scene.books import MONEY, Book, loan_data, random_book
from tests.scene.reader import Reader, shuffled_within
from tests.widgets.wire import decode, exported, saved, sent


def kept(widget, folder, in_file=True):
    return exported(widget, folder)["_saved"] if in_file else saved(widget)


# The reader


@pytest.mark.parametrize(
    "seeds", [range(60), pytest.param(range(60, 600), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_the_reader_learns_no_rows_amount_or_outcome(seeds, tmp_path):
    for seed in seeds:
        book = random_book(seed)
        assert Reader(book, kept(book.widget(), tmp_path, seed % 2)).findings() == [], seed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_nor_from_thirty_thousand_rows(seed, tmp_path):
    book = random_book(seed, 30_000)
    assert Reader(book, kept(book.widget(), tmp_path)).findings() == []


def test_the_reader_would_notice():
    book = Book(loan_data(300), {"threshold": 0.3, "min_group": 1, **MONEY})
    found = set(Reader(book, saved(book.widget())).findings())
    assert found >= {"the amount of 1 pos", "the outcomes of 1 rows", "unrounded figures of score"}


def test_a_lone_rows_estimate_is_hardly_better_than_its_steps_rate(tmp_path):
    """Each row has a coin's chance, so that nothing but a leak can predict it."""
    data = loan_data(3_000, segments=8)
    data["bad"] = np.random.default_rng(1).integers(2, size=3_000).astype(float)
    book = Book(data, {"threshold": 0.3, "segments": ["city"], "period": "month", **MONEY})
    reader = Reader(book, kept(book.widget(), tmp_path))
    rows, guesses = map(np.concatenate, zip(*reader.lone_rows(), strict=True))
    right = [np.mean((g > 0.5) == data["bad"][rows]) for g in (guesses, reader.step_rates()[rows])]
    assert len(rows) > 1_500
    assert right[0] < right[1] + 0.05 < 0.72


@pytest.mark.parametrize("size", [3_000, pytest.param(30_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("fit_apart", [False, True])
def test_the_isotonic_column_names_no_bad_row(size, fit_apart, tmp_path):
    """A fit on the rows jumps at a bad row, and its level there is that row's score."""
    data, other = loan_data(size, 0.1), loan_data(size, 0.1, seed=1)
    options = {"fit_on": cl.Evaluation("bad", "score", data=other)} if fit_apart else {}
    book = Book(data, {"threshold": 0.3, **options}, kind=cl.Workbench)
    w, fitted = book.widget(), other if fit_apart else data
    corp = kept(w, tmp_path)["parts"]["calibration"]["raw"]["corp"]
    assert not np.isin(corp["lower"], data["score"]).any()

    def share_named(scene):
        """Of the rows that lie first in each stretch over which the column jumps."""
        reader = Reader(replace(book, data=fitted), scene)
        jumps = np.flatnonzero(np.diff(scene["stops"]["sums"]["main"]["isotonic"]) > 0)[:-1]
        cuts = np.append(
            reader.positions[jumps], scene["parts"]["calibration"]["raw"]["corp"]["lower"]
        )
        rows = reader.just_above(cuts[cuts < fitted["score"].max()])
        return fitted["bad"][rows].mean() - fitted["score"][rows].mean()

    assert share_named(kept(w, tmp_path)) < 0.15
    assert fit_apart or share_named(sent(w)) > 0.25


def test_where_stops_lie_tells_no_outcome():
    y, s = cl.simulate(30_000, base_rate=0.01, separation=0)
    book = Book({"bad": y.astype(float), "score": s}, {}, kind=cl.ROCExplorer)
    shares = []
    for scene in (sent(book.widget()), saved(book.widget())):
        reader = Reader(book, scene)
        shares.append(y[reader.just_above(reader.positions[1:-1])].mean())
    assert shares[1] < 0.04 < 0.1 < shares[0]


@pytest.mark.slow
def test_the_manuals_fraud_example_leaks_nothing_through_nbconvert(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "ks-cutoff-picker.md").read_text("utf-8")
    code = "import cutline as cl\n" + re.search(r"## A fraud.*?python\n(.*?)```", manual, re.S)[1]
    path = tmp_path / "fraud.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), path)
    command = ["nbconvert", "--execute", "--to=notebook", "--inplace", path]
    subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)

    (states,) = json.loads(path.read_text("utf-8"))["metadata"]["widgets"].values()
    (model,) = (each for each in states["state"].values() if "_saved" in each["state"])
    for buffer in model["buffers"]:
        *within, last = buffer["path"]
        functools.reduce(operator.getitem, within, model["state"])[last] = buffer["data"]
    scene, names = decode(model["state"]["_saved"]), {}
    exec(code, names)
    amounts = np.random.default_rng(0).lognormal(5, 1, len(names["y"]))
    data = {"bad": names["y"].astype(float), "score": names["s"], "amount": amounts}
    book = Book(data, {"threshold": names["w"].threshold, "amount": "amount"})
    assert "pos_amount_below" in scene["stops"]["sums"]["main"]
    assert Reader(book, scene).findings() == []


# Shuffling rows that the file cannot tell apart

HEADLINES = re.compile(
    r"""figures/(auc|gini|ks|ap|average_precision|ece|error_bound|doubt)|/contrast/|/shift/
    |series/\d+/average_precision
    |^/(average_precision|reversed|optima|is_most_profitable)|outlook/expected|verdicts/against
    |calibration/(verdict|figures|auc_test)|repairs/\w+/(figures|changes|verdict)
    |periods/(psi_limit|baseline|findings)|texts/(departs_in|change)
    |values/(psi|marked|baseline|average_precision)
    |averages/[\w ]+/(auc|average_precision|ece)""",
    re.VERBOSE,
)


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, value


def changes(before, after):
    """The places where two scenes differ, apart from headline figures, which must be short.

    An optimum is a stop, and a macro average is the mean of figures that are short.
    """
    one, other = dict(leaves(before)), dict(leaves(after))
    for path in sorted(one.keys() | other.keys()):
        first, second = one.get(path), other.get(path)
        if np.array_equal(
            first, second, isinstance(first, float | np.ndarray) and second is not None
        ):
            continue
        numbers = np.ravel(first).tolist() if isinstance(first, float | np.ndarray) else []
        is_short = all(x == round(x, 3) or x == float(f"{x:.3g}") or x != x for x in numbers)
        if not (HEADLINES.search(path) and (is_short or re.search("optima|Macro", path))):
            yield path


def assert_unmoved(book, folder, in_file=True):
    scene = kept(book.widget(), folder, in_file)
    shuffled = Reader(book, scene).shuffled()
    assert (shuffled.data["amount"] != book.data["amount"]).any()
    assert list(changes(scene, kept(shuffled.widget(), folder, in_file))) == []


@pytest.mark.parametrize("seed", range(100, 130))
def test_a_shuffle_changes_only_headline_figures(seed, tmp_path):
    assert_unmoved(random_book(seed, 2_000), tmp_path, seed % 3)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"intervals": True, "step": 0.01},
        {"base_rate": 0.05, "bands": 7},
        {"sample_weight": "weight", "bands": [0.1, 0.301], "intervals": True},
        {"segments": ["city"], "segment": "city 1", "reference": "city 0", "current": 0.25},
    ],
    ids=lambda options: "-".join(options),
)
def test_and_so_in_every_widget(Widget, options, tmp_path):
    if Widget is cl.CalibrationWidget:
        options = {name: value for name, value in options.items() if name != "base_rate"}
    assert_unmoved(
        Book(loan_data(1_500), {"threshold": 0.3, **MONEY, **options}, kind=Widget), tmp_path
    )


@pytest.mark.parametrize(
    "options",
    [
        {"grades": "grade", "reference_auc": 0.8},
        {"grades": "channel", "sample_weight": "weight", "strategy": "uniform"},
        {"method": "isotonic", "bins": 500},
        {"fit_on": cl.Evaluation("bad", "score", data=loan_data(500, seed=9))},
    ],
    ids=lambda options: "-".join(options),
)
def test_and_so_in_calibration(options, tmp_path):
    data = loan_data(1_500)
    data["grade"] = np.digitize(data["score"], [0.005, 0.05, 0.2, 0.303, 0.6])
    assert_unmoved(Book(data, {"threshold": 0.3, **options}, kind=cl.CalibrationWidget), tmp_path)


@pytest.mark.parametrize("kind", [cl.ROCExplorer, cl.CalibrationWidget])
def test_and_so_with_many_classes(kind, tmp_path):
    rng = np.random.default_rng(0)
    scores = rng.dirichlet([1, 1, 1, 0.5], 2_000)
    y = (rng.random(2_000)[:, None] > scores.cumsum(axis=1)).sum(axis=1)
    cuts = dict(enumerate([0.4, 0.3, 0.5, 0.2]))
    scene = kept(kind(y, scores, thresholds=cuts), tmp_path)
    groups = scene["stops"]["thresholds"].searchsorted(scores[:, 0], "right") * 16
    dealt = y[shuffled_within(groups + (scores >= [*cuts.values()]) @ [1, 2, 4, 8])]
    assert (dealt != y).mean() > 0.2
    assert list(changes(scene, kept(kind(dealt, scores, thresholds=cuts), tmp_path))) == []


def test_a_shuffle_would_show_with_min_group_one(tmp_path):
    book = Book(loan_data(1_500), {"threshold": 0.3})
    shuffled = Reader(book, saved(book.widget())).shuffled()
    assert list(changes(*(saved(each.widget(min_group=1)) for each in (book, shuffled))))


# Small groups


def test_a_lone_defaulters_rank_and_amount_stay_private():
    data = loan_data(1_000)
    lone = np.r_[np.flatnonzero(data["bad"])[0], np.flatnonzero(data["bad"] == 0)[:60]]
    data["city"][lone] = "lone"
    book = Book(data, {"threshold": 0.2, "segments": ["city"], **MONEY})
    scene = saved(book.widget())
    (series,) = (each for each in scene["segments"] if each["name"] == "lone")
    assert series["figures"]["doubt"] > 0
    assert series["doubt"]["exact"]["amount"] == []
    assert scene["stops"]["sums"][series["key"]]["pos_amount"] != pytest.approx(
        data["amount"][lone[0]], rel=0.01
    )
    assert Reader(book, scene).findings() == []


def test_the_text_marks_what_the_file_estimates():
    data = loan_data(1_000)
    lowest = np.sort(data["score"][data["bad"] == 1])
    book = Book(data, {"threshold": float(lowest[1]), **MONEY})
    w = book.widget()
    assert w.point.fn == 1
    assert "FN 1\n" in repr(w)
    assert "Profit ≈" in repr(w)
    w.threshold = data["score"].max()
    assert "TP ≈" in repr(w)
    w.min_group = 1
    assert "≈" not in repr(w)


def test_segments_of_a_few_rows_lose_their_names_and_no_others_do():
    data = loan_data(1_000, segments=3)
    data["city"][:25] = np.repeat(["a", "b", "c", "ten"], [4, 5, 6, 10])
    book = Book(data, {"threshold": 0.2, "segments": ["city"], "current": 0.3, **MONEY})
    scene = saved(book.widget(reference="city 0"))
    rows = {each["name"]: each["figures"]["rows"] for each in scene["segments"]}
    assert rows.keys() == {"city 0", "city 1", "city 2", "ten", "Other"}
    assert (rows["ten"], rows["Other"]) == (10, 15)
    assert scene["parts"]["current"]["sums"]["segment:city:Other"]["sums"]["neg_weight"] > 5
    assert Reader(book, scene).findings() == []


def test_a_series_of_a_few_rows_is_unknown_and_its_outcomes_change_nothing():
    y, s = cl.simulate(1_000, 0.3)
    scenes = [
        saved(cl.ROCExplorer(y, s, 0.5, holdout=cl.Evaluation(own, [0.1, 0.7, 0.9, 1.3])))
        for own in ([0, 0, 1, 0], [1, 1, 0, 1])
    ]
    assert np.isnan(scenes[0]["holdouts"][0]["doubt"]["shifts"]["pos_weight"])
    assert list(changes(*scenes)) == []


def test_a_sample_of_a_few_rows_tells_nothing_and_says_so():
    widgets = [
        cl.ROCExplorer(y, [1, 2, 3, 4, 5, 6], 3.5) for y in ([0, 0, 1, 0, 1, 1], [1] + [0] * 5)
    ]
    assert list(changes(*map(saved, widgets))) == []
    assert "min_group=1" in repr(widgets[0])
    for size, too_small in ((6, True), (12, True), (200, False)):
        pooling = saved(cl.ROCExplorer(*cl.simulate(size, 0.5)))["pooling"]
        assert pooling == {"min_group": 10, "too_small": too_small}


def test_a_grade_of_a_few_rows_has_no_light_and_the_others_keep_theirs(tmp_path):
    data = loan_data(2_000)
    data["score"] = data["score"].round(1).clip(0.02, 0.7)
    data["score"][:4] = 0.75
    w = cl.CalibrationWidget("bad", "score", 0.35, data=data, grades=True)
    live, own = (s["parts"]["calibration"]["backtest"] for s in (sent(w), kept(w, tmp_path)))
    assert own["grades"] == live["grades"]
    assert own["lights"] == [*live["lights"][:-2], "", live["lights"][-1]]
    assert own["doubts"][-3] > 0
    assert np.isnan(own["columns"]["positives"][-2])
    assert own["columns"]["observed"][:-3] == pytest.approx(live["columns"]["observed"][:-3])


# What else a file holds


def test_simulated_data_and_min_group_one_keep_every_stop(tmp_path):
    for w, options in (
        (cl.ROCExplorer.simulated(n=100), {}),
        (cl.ROCExplorer(*cl.simulate(100)), {"min_group": 1}),
    ):
        scene = exported(w, tmp_path, **options)["_saved"]
        assert (len(scene["stops"]["thresholds"]), scene["pooling"]) == (101, None)


def test_single_scores_and_unused_amounts_are_not_exported(tmp_path):
    scene = kept(Book(loan_data(100), {"amount": "amount"}).widget(), tmp_path)
    assert scene["scores"] is None
    assert "pos_amount" not in scene["stops"]["sums"]["main"]
    assert "rows" not in scene["parts"]


def test_the_file_is_small_and_holds_nothing_else(tmp_path):
    y, s = cl.simulate(100_000)
    weights = np.random.default_rng(0).lognormal(size=len(y))
    data = {"y": y, "p": probabilities(s, 0.05, 1.5), "w": weights, "who": ["secret"] * len(y)}
    w = cl.Workbench(
        "y", "p", data=data, sample_weight="w", amount="w", payoff_per_amount={"tn": 0.1, "fn": -1}
    )
    text = w.to_html(tmp_path / "page.html").read_bytes()
    assert len(text) < 350_000
    assert b"secret" not in text


def test_names_cannot_close_the_script(tmp_path):
    name = "</script><b>x"
    y, s = cl.simulate(200, 0.5)
    w = cl.Workbench(y, {name: s}, title=name, class_names=(name, "<!--"), segments=[name] * 200)
    assert exported(w, tmp_path)["title"] == name
    assert (tmp_path / "export.html").read_text("utf-8").count("</script>") == 1


def test_a_refused_export_leaves_the_file_alone(tmp_path):
    path = tmp_path / "page.html"
    path.write_text("kept")
    with pytest.raises(ValueError, match="min_group"):
        cl.ROCExplorer(*cl.simulate(100)).to_html(path, min_group=0)
    assert path.read_text() == "kept"
    with pytest.raises(ValueError, match=r"end in \.html"):
        cl.ROCExplorer(*cl.simulate(100)).to_html(tmp_path / "loans.csv")


class Branches(Feature):
    """A kind of side sample that the package knows nothing of."""

    name = "branches"
    CODES = np.minimum(np.arange(1_000) // 333, 3)

    @classmethod
    def read(cls, models, data, **given):
        return cls()

    def series(self, stage):
        parts = stage.model.once(Branches, lambda: stage.model.sample.by(self.CODES))
        return [Series("branch", str(n), part, "part", "branch") for n, part in parts.items()]


class WithBranches(cl.ROCExplorer):
    _own_features = (Branches,)


def test_a_new_kind_of_side_sample_needs_no_privacy_code():
    data = loan_data(1_000) | {"branch": Branches.CODES}
    book = Book(data, {"threshold": 0.2}, kind=WithBranches)
    scene = saved(book.widget())
    # The last has one row, and subtraction would give it away were the other three all exact.
    exact = [[] in series["doubt"]["exact"]["weight"] for series in scene["series"][1:]]
    assert exact == [True, True, False, False]
    assert Reader(book, scene).findings() == []
