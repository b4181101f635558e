"""What a file's reader does get: a handle that drags, and figures that are exact or close."""

import numpy as np
import pytest
from scipy.stats import beta

import cutline as cl
from tests.scene.books import MONEY, Book, loan_data, random_book
from tests.scene.reader import Reader
from tests.widgets.wire import exported, saved, sent


def everything(size, seed=0, by_segment=False, **more):
    data = loan_data(size, seed=seed, segments=3 + seed % 6)
    options = {
        "threshold": 0.3,
        "review_threshold": 0.2,
        "current": 0.25,
        "segments": ["city"],
        "period": "month",
        "holdout": {
            m: cl.Evaluation("bad", m, data=loan_data(size // 2, 0.3, seed + 99), amount="amount")
            for m in ("score", "rival")
        },
        **({"thresholds": {"city 0": 0.35, "city 1": 0.301, "city 2": 0.24}} if by_segment else {}),
    }
    return Book(data, MONEY | options | more, ("score", "rival"))


def reader_of(book, folder):
    return Reader(book, exported(book.widget(), folder)["_saved"])


@pytest.mark.parametrize(("size", "fewest"), [(1_000, 60), (5_000, 150)])
@pytest.mark.parametrize("seed", range(4))
def test_the_handle_is_free_and_no_large_group_has_a_dash(size, fewest, seed, tmp_path):
    weights = {"sample_weight": "weight"} if seed > 1 else {}
    book = everything(size, seed, by_segment=seed % 2, **weights)
    for scene in (exported(book.widget(), tmp_path)["_saved"], saved(book.widget())):
        positions = scene["stops"]["thresholds"]
        assert len(positions) >= fewest
        assert {0.3, 0.2, 0.25, *book.options.get("thresholds", {}).values()} <= set(positions)
        for key, sums in scene["stops"]["sums"].items():
            assert all(np.isfinite(values).all() for values in sums.values()), key
        for series in (each for each in scene["series"] if each["figures"]["rows"] >= 50):
            assert np.isfinite([*(series["doubt"] or {"shifts": {}})["shifts"].values()]).all()
            assert np.isfinite([series["figures"][name] for name in ("auc", "ks")]).all()
        names, rows = np.unique(book.data["city"], return_counts=True)
        assert set(names[rows >= 10]) <= {each["name"] for each in scene["segments"]}


def test_the_main_counts_are_exact_at_every_step_and_so_are_todays(tmp_path):
    reader = reader_of(everything(2_000), tmp_path)
    counts = [each for each in reader.stored() if each.quantity == "weight"]
    assert all(each.is_exact for each in counts if each.key.startswith(("main", "current")))
    for each in counts:  # how many rows lie below a cutoff is never an estimate
        assert sum(each.sums.values()) == each.rows.sum()


@pytest.mark.parametrize("weights", [{}, {"sample_weight": "weight"}], ids=["plain", "weighted"])
@pytest.mark.parametrize("by_segment", [False, True])
def test_everything_is_exact_at_the_proposal_where_no_group_is_small(by_segment, weights, tmp_path):
    cuts = {"thresholds": {"city 0": 0.4, "city 1": 0.35}} if by_segment else {}
    reader = reader_of(everything(20_000, **cuts, **weights), tmp_path)
    assert reader.findings() == []
    for series in reader.series.values():
        if series["role"] == "holdout":
            assert by_segment or [0.3] in series["doubt"]["exact"]["amount"]
        elif not (weights and series["role"] == "rival"):
            assert all(each.is_exact for each in reader.at_proposal(series)), series["key"]


def test_a_rival_stands_where_it_does_on_the_authors_screen(tmp_path):
    w = everything(3_000).widget()
    found = []
    for scene in (sent(w), exported(w, tmp_path)["_saved"]):
        place = scene["stops"]["thresholds"].tolist().index(0.3)
        found.append({n: v[place] for n, v in scene["stops"]["rivals"][0].items() if np.ndim(v)})
    assert found[1] == pytest.approx(found[0])


def test_three_loans_that_swap_in_are_estimated_and_not_left_out(tmp_path):
    data = loan_data(2_000)
    order = np.sort(data["score"])
    today, proposed = order[1_500], order[1_503]
    book = Book(data, {"threshold": proposed, "current": today, **MONEY})
    reader, point = reader_of(book, tmp_path), book.widget().current_point
    own = reader.scene["parts"]["current"]["sums"]["main"]
    assert own["shifted"] is not None
    assert own["sums"]["pos_weight_below"] == pytest.approx(point.fn, abs=2)
    assert own["sums"]["neg_amount_below"] == pytest.approx(point.tn_amount, rel=0.02)
    assert all(each.is_exact for each in reader.at_proposal(reader.series["main"]))


def interval(hits, rows):
    """Clopper and Pearson's, at 95%."""
    low, high = beta.ppf(0.025, hits, rows - hits + 1), beta.ppf(0.975, hits + 1, rows - hits)
    return np.nan_to_num(low), np.nan_to_num(high, nan=1.0)


def inside(reader, series, data):
    """By rate, at each position: whether the file's lies in the interval of the true one."""
    sums = reader.sums[series["key"]]
    rows = reader.members(series) if data is reader.data else slice(None)
    scores = data[series["name"] if series["relation"] == "same" else "score"][rows]
    cuts, bad = sums.get("threshold", reader.positions), data["bad"][rows]
    true = [
        np.append(np.sort(scores[bad == c]).searchsorted(cuts), (bad == c).sum()) for c in (1, 0)
    ]
    told = [np.append(sums[f"{s}_weight_below"], sums[f"{s}_weight"]) for s in ("pos", "neg")]

    def rates(pos, neg):
        fn, tn, tp, fp = pos[:-1], neg[:-1], pos[-1] - pos[:-1], neg[-1] - neg[:-1]
        return {"bad_rate": (fn, tn), "precision": (tp, fp), "recall": (tp, fn), "fpr": (fp, tn)}

    for (name, (hits, misses)), (top, rest) in zip(
        rates(*true).items(), rates(*told).values(), strict=True
    ):
        used = hits + misses > 0
        low, high = interval(hits[used], (hits + misses)[used])
        rate = top[used] / (top + rest)[used]
        yield name, (low - 1e-9 <= rate) & (rate <= high + 1e-9)


@pytest.mark.parametrize(
    ("size", "rate"), [(1_000, 0.3), (5_000, 0.2), (5_000, 0.05), (30_000, 0.01)]
)
def test_estimates_lie_inside_the_exact_figures_intervals(size, rate, tmp_path):
    data, later = loan_data(size, rate, size, segments=8), loan_data(size // 2, rate, 1)
    holdout = {name: cl.Evaluation("bad", name, data=later) for name in ("score", "rival")}
    options = {"threshold": rate, "segments": ["city"], "period": "month", "holdout": holdout}
    reader = reader_of(Book(data, options, ("score", "rival")), tmp_path)
    large = [each for each in reader.series.values() if each["figures"]["rows"] >= 200]
    assert {each["role"] for each in large} >= {"segment", "rival", "holdout"}
    by_rate = []
    for series in large:
        found = dict(inside(reader, series, later if series["role"] == "holdout" else data))
        assert np.concatenate([*found.values()]).mean() >= 0.95, series["key"]
        by_rate.append([each.mean() for each in found.values()])
    assert np.mean(by_rate, axis=0).min() >= 0.98


@pytest.mark.parametrize("seed", range(6))
def test_money_is_about_as_far_off_as_the_file_says(seed, tmp_path):
    book = random_book(seed, 4_000).given(**MONEY)
    reader, errors = reader_of(book, tmp_path), []
    for each in reader.stored():
        series = reader.series[each.key]
        if each.quantity == "amount" and not each.is_exact and series["figures"]["rows"] >= 200:
            shifts, truth = series["doubt"]["shifts"], reader.truth(each)
            errors += [(each.sums[s] - truth[s]) / shifts[f"{s}_amount"] for s in ("pos", "neg")]
    assert 0.2 < np.sqrt(np.mean(np.square(errors))) < 1.5
    assert np.mean(np.abs(errors) < 3) > 0.95


@pytest.mark.parametrize("options", [{}, {"step": 0.01}, {"sample_weight": "weight"}])
def test_best_lands_within_a_step_of_pythons_answer(options, tmp_path):
    book = Book(loan_data(5_000), {"threshold": 0.3, "segments": ["city"], **MONEY, **options})
    w = book.widget()
    scene = exported(w, tmp_path)["_saved"]
    positions = scene["stops"]["thresholds"].tolist()
    for metric in ("ks", "f1", "accuracy", "profit"):
        best = w.evaluation.best(metric, step=options.get("step")).threshold
        assert (
            abs(
                positions.index(scene["optima"][metric]["threshold"])
                - np.searchsorted(positions, best)
            )
            <= 1
        )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("options", [{}, {"sample_weight": "weight"}], ids=["plain", "weighted"])
def test_a_goal_among_the_stops_lands_within_a_step(options, seed, tmp_path):
    w = Book(loan_data(5_000, seed=seed), {"threshold": 0.3, **MONEY, **options}).widget()
    stops = exported(w, tmp_path)["_saved"]["stops"]
    bads, goods = (stops["main"][f"{side}_weight_below"] for side in ("pos", "neg"))
    for limit in (0.06, 0.1, 0.15):
        best = w.evaluation.best("approval_rate", at_most={"bad_rate": limit}).threshold
        found = np.flatnonzero(bads <= limit * (bads + goods))[-1]
        assert abs(found - (stops["thresholds"].searchsorted(best, "right") - 1)) <= 1, limit


def test_bands_and_reliability_dots_are_the_authors(tmp_path):
    w = Book(loan_data(5_000), {"threshold": 0.3, **MONEY}, kind=cl.Workbench).widget()
    live, kept = sent(w), exported(w, tmp_path)["_saved"]
    mine, theirs = ([t for t in s["tables"] if t["name"] == "Gains table"] for s in (kept, live))
    assert mine == theirs
    edges = [[row["values"]["upper"]] for row in mine[0]["rows"][1:]]
    assert all(edge in kept["series"][0]["doubt"]["exact"]["amount"] for edge in edges)
    mine, theirs = (scene["parts"]["calibration"] for scene in (kept, live))
    assert mine["verdict"]["finding"] == theirs["verdict"]["finding"]
    assert mine["repairs"].keys() == {"logistic", "isotonic"}
    for name in ("rows", "predicted", "observed"):
        assert mine["raw"]["bins"][name] == pytest.approx(theirs["raw"]["bins"][name])


def test_weights_that_are_equal_within_each_class_need_no_estimate():
    y, s = cl.simulate(2_000, 0.3)
    assert (
        saved(cl.ROCExplorer(y, s, sample_weight=np.where(y, 1, 20.5)))["series"][0]["doubt"]
        is None
    )


def test_a_few_grades_are_all_there():
    w = cl.KSCutoffPicker(cl.Evaluation.from_counts([1, 2, 3], [5, 20, 60], [900, 500, 100]))
    scene = saved(w)
    assert (scene["complete"], scene["scores"].tolist()) == (True, [1, 2, 3])
    assert scene["stops"]["main"]["pos_weight_below"].tolist() == [0, 5, 25, 85]
