import numpy as np
import pytest

import cutline as cl
from cutline.scene.features.calibration import feature as calibration
from tests.widgets.wire import ask, exported, saved, sent, work


def test_fitting_waits_until_it_is_asked_for(loans):
    w = cl.CalibrationWidget("bad", "pd_logit", data=loans)
    assert (sent(w, "calibration")["repairs"], w.recalibrator) == ({}, None)
    threshold = w.threshold
    w.method = "isotonic"
    assert sent(w, "calibration")["repairs"]["isotonic"]["verdict"] == "cannot tell"
    expected = cl.Recalibrator("isotonic").fit(loans["pd_logit"], loans["bad"])
    stops = sent(w)["stops"]
    assert stops["main"]["isotonic"] == pytest.approx(expected.predict(stops["thresholds"]))
    assert w.recalibrator.predict([0.3]) == pytest.approx(expected.predict([0.3]))
    assert w.threshold == threshold


def test_the_page_fits_in_slices(loans):
    w = cl.CalibrationWidget("bad", "pd_gbm", data=loans)
    w.set_state({"method": "logistic"})
    assert work(w) == "Fitting logistic"
    while work(w):
        ask(w, ask="work")
    assert sent(w, "calibration")["repairs"]["logistic"]["verdict"] == "better"


def test_an_interrupted_fit_changes_nothing_and_can_be_tried_again(loans, monkeypatch):
    def interrupted(*_, **__):
        yield 0.5
        raise KeyboardInterrupt

    w = cl.CalibrationWidget("bad", "pd_gbm", data=loans)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(calibration, "repair", interrupted)
        w.method = "logistic"
    assert (w.method, work(w)) == ("raw", None)
    w.method = "logistic"
    assert w.recalibrator is not None


def test_a_separate_sample_gives_the_map(loans):
    y, p = loans["bad"], loans["pd_gbm"]
    fit_on = cl.Evaluation(y[:500], p[:500])
    w = cl.CalibrationWidget(y[500:], p[500:], fit_on=fit_on, method="logistic")
    after = cl.Recalibrator("logistic").fit(p[:500], y[:500]).predict(p[500:])
    brier = sent(w, "calibration")["repairs"]["logistic"]["changes"]["brier"][1]
    assert brier == pytest.approx(np.mean((after - y[500:]) ** 2))


def test_bins_go_both_ways(loans):
    w = cl.CalibrationWidget("bad", "pd_gbm", data=loans, bins=4)
    assert sent(w, "calibration")["raw"]["bins"]["rows"].tolist() == [250] * 4
    w.set_state({"bins": [0.5]})
    low = (loans["pd_gbm"] < 0.5).sum()
    assert sent(w, "calibration")["raw"]["bins"]["rows"].tolist() == [low, 1000 - low]


def test_only_probabilities_are_calibrated(loans):
    with pytest.raises(ValueError, match="Recalibrator"):
        cl.CalibrationWidget("bad", "points", data=loans)
    with pytest.raises(ValueError, match="1 - p"):
        cl.CalibrationWidget("bad", "pd_gbm", data=loans, higher_is="negative")
    w = cl.Workbench("bad", {"card": "points", "gbm": "pd_gbm"}, data=loans)
    assert sent(w, "calibration") is None
    with pytest.raises(ValueError, match="Recalibrator"):
        w.method = "logistic"
    w.focus = "gbm"
    assert sent(w, "calibration")["figures"]["brier"] == pytest.approx(0.17595104231592001)


def test_grades_give_way_when_the_focus_has_too_many():
    y, s = cl.simulate(5_000, 0.3)
    p = 1 / (1 + np.exp(-s))
    w = cl.CalibrationWidget(y, {"graded": p.round(1), "fine": p}, strategy="grades")
    assert len(sent(w, "calibration")["raw"]["bins"]["rows"]) == len(set(p.round(1)))
    w.focus = "fine"
    assert sent(w, "calibration")["raw"]["bins"]["rows"].tolist() == [500] * 10


def graded(loans):
    return np.array(list("ABCDE"))[np.digitize(loans["pd_gbm"], [0.05, 0.15, 0.3, 0.6])]


@pytest.mark.parametrize("options", [{}, {"bins": 7}, {"bins": 4, "strategy": "uniform"}])
def test_the_figures_are_for_the_bins_shown(loans, options):
    w = cl.CalibrationWidget("bad", "pd_gbm", data=loans, **options)
    part, cal = sent(w, "calibration"), w.calibration
    assert part["raw"]["ece"] == cal.ece_for(w.bins, w.strategy)
    assert part["raw"]["ece_by_chance"] == cal.ece_by_chance(w.bins, w.strategy)
    assert part["raw"]["bins"]["high"] == pytest.approx(cal.consistency_band(**options)["high"])
    assert part["verdict"]["finding"] == "miscalibrated"


@pytest.mark.parametrize("kind", [cl.CalibrationWidget, cl.Workbench])
@pytest.mark.parametrize("with_grades", [False, True])
def test_a_file_has_the_dots_and_the_back_test_of_the_screen(loans, tmp_path, kind, with_grades):
    options = {"grades": graded(loans)} if with_grades else {"threshold": 0.3}
    w = kind("bad", "pd_gbm", data=loans, **options)
    kept = exported(w, tmp_path)["_saved"]["parts"]["calibration"]
    live = sent(w, "calibration")
    for name, values in live["raw"]["bins"].items():
        assert kept["raw"]["bins"][name] == pytest.approx(values)
    for method, fix in live["repairs"].items():
        assert kept["repairs"][method]["verdict"] == fix["verdict"]
        assert kept["repairs"][method]["changes"]["brier"] == pytest.approx(
            fix["changes"]["brier"], abs=5e-4
        )
    if with_grades:
        for name in ("grades", "lights", "doubts", "verdict"):
            np.testing.assert_equal(kept["backtest"][name], live["backtest"][name])
        for name, values in live["backtest"]["columns"].items():
            assert kept["backtest"]["columns"][name] == pytest.approx(values)


def test_an_edge_two_rows_from_the_proposal_moves_to_the_next_step(loans):
    w = cl.CalibrationWidget("bad", "pd_gbm", data=loans, threshold=np.sort(loans["pd_gbm"])[598])
    edges = saved(w)["parts"]["calibration"]["raw"]["bins"]["rows"].cumsum().tolist()
    assert 608 <= edges.pop(5) < 620
    assert edges == [100, 200, 300, 400, 500, 700, 800, 900, 1_000]


@pytest.mark.parametrize("overconfidence", [1, 1.5, 3])
@pytest.mark.parametrize("rate", [0.05, 0.3])
def test_no_dots_pile_up_on_the_edge(overconfidence, rate):
    w = cl.CalibrationWidget.simulated(n=5_000, base_rate=rate, overconfidence=overconfidence)
    part = sent(w, "calibration")
    x, predicted = part["x"], part["raw"]["bins"]["predicted"]
    assert x["low"] < predicted.min() < predicted.max() < x["high"]
    assert x["kind"] != "linear" or (predicted < 0.015).sum() < 3


@pytest.mark.parametrize("kind", [cl.CalibrationWidget, cl.Workbench])
def test_grades_open_on_the_back_test(loans, kind):
    grades = graded(loans)
    w = kind("bad", "pd_gbm", data=loans, grades=grades, reference_auc=0.85)
    expected, part = w.calibration.backtest(grades), sent(w, "calibration")
    assert w.view == "reliability"
    assert w.tables()["Back-test"].to_pandas().equals(expected.to_pandas())
    lights = ["green" if "alone" in light else light for light in part["backtest"]["lights"]]
    assert lights == expected["light"].tolist()
    assert part["raw"]["bins"]["rows"].tolist() == expected["rows"][:-1].tolist()
    assert part["auc_test"]["verdict"] == "AUC is significantly below its reference of 0.85"
    assert not set(grades[loans["pd_gbm"] < w.threshold]) & set(grades[w.flag(loans["pd_gbm"])])


def test_counts_are_graded_by_their_probabilities_or_by_name():
    ev = cl.Evaluation.from_counts([0.01, 0.05], [20, 50], [480, 950])
    test = sent(cl.CalibrationWidget(ev, grades=True), "calibration")["backtest"]
    assert (test["grades"], test["lights"][:2]) == (["1%", "5%", "Portfolio"], ["red", "green"])
    counts = {"pd": [0.05, 0.01], "bad": [50, 20], "good": [950, 480], "grade": ["B", "A"]}
    ev = cl.Evaluation.from_counts("pd", "bad", "good", data=counts)
    test = sent(cl.CalibrationWidget(ev, grades="grade"), "calibration")["backtest"]
    assert (test["grades"], test["lights"][:2]) == (["A", "B", "Portfolio"], ["red", "green"])


def test_what_is_kept_estimates_grades_that_would_tell_about_a_few_rows():
    rows = [100, 3, 100, 100, 100]
    p, grades = np.repeat([0.01, 0.02, 0.05, 0.1, 0.2], rows), np.repeat(list("ABCDE"), rows)
    grades[-1] = "D"  # an override: D less the rows at 0.1 would be that one row
    w = cl.CalibrationWidget(np.arange(len(p)) % 9 == 0, p, 0.1, grades=grades)
    kept = saved(w)["parts"]["calibration"]["backtest"]
    assert kept["grades"] == [*"ABCDE", "Portfolio"]
    assert kept["columns"]["rows"].tolist() == [100, 3, 100, 101, 99, 403]
    np.testing.assert_equal(np.sign(kept["doubts"]), [0, np.nan, 1, 1, 1, 0])


def test_what_is_kept_does_not_tell_a_lone_positive_from_its_neighbour():
    p = np.linspace(0.01, 0.3, 60)
    widgets = [cl.CalibrationWidget(np.arange(60) == row, p, 0.1) for row in (0, 1)]
    assert widgets[0].calibration.brier != pytest.approx(widgets[1].calibration.brier, abs=1e-4)
    np.testing.assert_equal(*(saved(w)["parts"]["calibration"] for w in widgets))


def test_a_sample_under_min_group_keeps_no_verdict(loans):
    w = cl.CalibrationWidget("bad", "pd_gbm", data=loans, grades=graded(loans), min_group=5_000)
    kept = saved(w)["parts"]["calibration"]
    assert (kept["verdict"]["finding"], len(kept["raw"]["bins"]["rows"])) == ("cannot tell", 0)
    assert kept["backtest"]["verdict"][0] == "Cannot tell."


def test_the_drawer_comes_as_tables(loans):
    w = cl.CalibrationWidget("bad", "pd_gbm", data=loans, threshold=0.3, method="logistic", bins=4)
    tables, p = w.tables(), loans["pd_gbm"]
    assert tables["Reliability"]["rows"].tolist() == [250] * 4
    assert tables["Expected and observed"]["flagged"] == pytest.approx(
        [p[p >= 0.3].sum(), w.point.tp]
    )
    assert tuple(tables["Before and after"]["brier"]) == w.calibration.repair("logistic").brier


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ("points", {"grades": "housing"}, "grades is for a back-test"),
        ("points", {"reference_auc": 0.7}, "reference_auc is for a back-test"),
        ("pd_gbm", {"reference_auc": 79}, "write 0.79"),
        ("pd_gbm", {"grades": "huosing"}, "grades.*housing"),
        ("pd_gbm", {"grades": ["A"]}, "grades has 1"),
    ],
)
def test_refused_back_tests(loans, scores, options, message):
    with pytest.raises(ValueError, match=message):
        cl.Workbench("bad", scores, data=loans, **options)
