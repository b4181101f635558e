"""`w.plot`: its marks against scikit-learn and brute force, and its manners."""

import io
import subprocess
import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import cutline as cl
from cutline.core.metrics.views import VIEWS, Line, View
from cutline.export.drawing import LINE_COLOURS
from cutline.export.fonts import runs_by_font, wider_fonts
from cutline.export.scales import Scale

MONEY = {"amount": "amount", "payoff_per_amount": {"tn": 0.12, "fn": -0.45}}
GRADES = ["AAA", "AA", "A", "BBB", "BB"]


def marks(figure):
    """`{label: points}`. Of a label such as "logit, AUC 0.786", the name is enough."""
    lines = figure.axes[0].lines
    return {line.get_label().split(", ")[0]: line.get_xydata() for line in lines}


def legend(figure):
    return [text.get_text() for text in figure.axes[0].get_legend().get_texts()]


def area_under(points):
    return abs(np.trapezoid(points[:, 1], points[:, 0]))


def graded():
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 5, 600)
    y = rng.random(600) < 0.05 + 0.04 * codes**2
    return y, codes, pd.Categorical.from_codes(codes, GRADES, ordered=True)


def test_roc_holds_rivals_the_band_today_and_the_point(loans):
    y, logit, gbm = (np.asarray(loans[name]) for name in ("bad", "pd_logit", "pd_gbm"))
    w = cl.Workbench(y, {"logit": logit, "gbm": gbm}, 0.4123, review_threshold=0.25, current=0.5)
    drawn = marks(figure := w.plot("roc"))

    def rates(cut):
        return [(logit[y == label] >= cut).mean() for label in (0, 1)]

    assert area_under(drawn["logit"]) == pytest.approx(metrics.roc_auc_score(y, logit))
    assert area_under(drawn["gbm"]) == pytest.approx(metrics.roc_auc_score(y, gbm), abs=0.001)
    assert drawn["Threshold 0.4123"][0] == pytest.approx(rates(0.4123))
    assert drawn["Today"][0] == pytest.approx(rates(0.5))
    assert drawn["Review band"][[0, -1]] == pytest.approx(np.array([rates(0.25), rates(0.4123)]))
    assert f"gbm, AUC {metrics.roc_auc_score(y, gbm):.3f}" in legend(figure)


def test_holdouts_segments_and_intervals_are_drawn(loans):
    frame = pd.DataFrame(dict(loans))
    first, later = frame[:600], frame[600:]
    w = cl.ROCExplorer("bad", "pd_gbm", data=first, holdout=later, segments="housing")
    w.segment, w.intervals = "rent", True
    drawn = marks(figure := w.plot())
    for name, rows in {"Holdout": later, "rent": first[first.housing == "rent"]}.items():
        expected = metrics.roc_auc_score(rows.bad, rows.pd_gbm)
        assert area_under(drawn[name]) == pytest.approx(expected, abs=0.005)
    assert "95% band" in legend(figure)


def test_folds_are_hairlines_under_one_entry():
    X = np.random.default_rng(0).normal(size=(300, 2))
    w = cl.ROCExplorer.from_estimator(LogisticRegression(), X, X.sum(axis=1) > X[::-1, 0], cv=4)
    figure = w.plot()
    hairlines = [line for line in figure.axes[0].lines if line.get_alpha() < 0.5]
    assert len(hairlines) == 4
    assert legend(figure).count(hairlines[0].get_label()) == 1


@pytest.mark.parametrize("way", ["positive", "negative"])
def test_the_area_under_precision_recall_is_average_precision(way):
    y, codes, _ = graded()
    sign = 1 if way == "positive" else -1
    drawn = marks(cl.ROCExplorer(y, sign * codes, higher_is=way).plot("pr"))["Model"]
    assert area_under(drawn) == pytest.approx(metrics.average_precision_score(y, codes))
    perfect = cl.ROCExplorer(y, sign * y.astype(int), higher_is=way)
    assert area_under(marks(perfect.plot("pr"))["Model"]) == 1


def test_metrics_and_net_benefit_are_exact_between_few_scores():
    y, codes, _ = graded()
    p = np.array([0.05, 0.1, 0.2, 0.4, 0.7])[codes]
    w = cl.ROCExplorer(y, p, metrics=["sensitivity", "fnr", ("Odds", lambda c: c.tp * c.threshold)])
    drawn = marks(w.plot("metrics")) | marks(w.plot("net_benefit"))

    def tp(cuts, label=True):
        return (p[y == label] >= cuts[:, None]).sum(axis=1)

    for name, expected in {
        "Sensitivity": lambda t: tp(t) / y.sum(),
        "False negative rate": lambda t: 1 - tp(t) / y.sum(),
        "Odds": lambda t: tp(t) * t,
        "Model": lambda t: (tp(t) - tp(t, False) * t / (1 - t)) / len(y),
        "Treat all": lambda t: y.mean() - (1 - y.mean()) * t / (1 - t),
        "Treat none": np.zeros_like,
    }.items():
        cuts, heights = drawn[name].T
        assert len(cuts) > 200
        assert heights == pytest.approx(expected(cuts)), name


def test_rivals_have_decision_curves_only_if_they_are_probabilities(loans):
    models = {name: name for name in ("pd_logit", "pd_gbm", "duration")}
    drawn = marks(cl.ROCExplorer("bad", models, data=loans).plot("net_benefit"))
    y, p = np.asarray(loans["bad"]) == 1, np.asarray(loans["pd_gbm"])
    t, heights = drawn["pd_gbm"][5:-5].T
    flagged = p >= t[:, None]
    expected = (flagged & y).mean(axis=1) - (flagged & ~y).mean(axis=1) * t / (1 - t)
    assert heights == pytest.approx(expected)
    assert "duration" not in drawn


def test_a_repaired_diagram_has_the_cutoff_on_the_repaired_scale(loans):
    w = cl.CalibrationWidget("bad", "pd_gbm", 0.05, data=loans)
    bins = cl.Calibration("bad", "pd_gbm", data=loans).reliability(10)
    assert marks(w.plot())["Observed"][:, 1] == pytest.approx(bins["observed"])
    w.method = "logistic"
    cutoff = marks(w.plot())["Threshold 0.05 before the repair"][0, 0]
    assert cutoff == pytest.approx(w.recalibrator.predict([0.05])[0])


def test_grades_name_the_axis_and_the_cut():
    y, _, grades = graded()
    figure = cl.KSCutoffPicker(y, grades, "BBB").plot()
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == GRADES
    assert marks(figure)["Threshold BBB"][0, 0] == GRADES.index("BBB")


def test_a_hypothetical_base_rate_is_said_and_applied(loans):
    w = cl.ROCExplorer("bad", "pd_gbm", 0.5, data=loans, base_rate=0.02, view="pr")
    figure, recall, fpr = w.plot(), w.point.recall, w.point.fpr
    assert figure.axes[0].get_title("left") == "Hypothetical base rate of 2%; observed 30%"
    precision = 0.02 * recall / (0.02 * recall + 0.98 * fpr)
    assert marks(figure)["Threshold 0.5"][0] == pytest.approx([recall, precision])


def test_names_are_never_read_as_mathematics(loans):
    odd = r"$\oops_$"
    models = {"_first": "pd_logit", odd: "pd_gbm"}
    words = {"title": odd, "class_names": (odd, "$b$"), "action_names": (odd, "$c$")}
    w = cl.Workbench("bad", models, data=loans, currency="$^$", **words, **MONEY)
    grades = pd.Categorical.from_codes(graded()[1], [odd + g for g in GRADES], ordered=True)
    figures = [*map(w.plot, ("cap", "profit", "ks")), cl.KSCutoffPicker(graded()[0], grades).plot()]
    with mpl.rc_context({"svg.fonttype": "none"}):
        for figure in figures:
            figure.savefig(file := io.StringIO(), format="svg")
            assert odd in file.getvalue()
    assert [text.split(", ")[0] for text in legend(figures[0])[:2]] == ["_first", odd]


@pytest.mark.parametrize("view", ["pr", "metrics", "strategy"])
def test_the_legend_covers_no_mark(loans, view):
    w = cl.Workbench("bad", "pd_logit", 0.6, data=loans, review_threshold=0.2, current=0.8)
    (figure := w.plot(view)).draw_without_rendering()
    (ax,) = figure.axes
    box = ax.get_legend().get_window_extent()
    for line in ax.lines:
        pixels = line.get_transform().transform(line.get_path().interpolated(50).vertices)
        assert not box.count_contains(pixels[[ax.bbox.contains(*pixel) for pixel in pixels]])
    assert figure.bbox.contains(*box.min)
    assert figure.bbox.contains(*box.max)


def test_it_draws_on_the_axes_that_it_is_given(loans):
    w, figure = cl.ROCExplorer("bad", "pd_gbm", data=loans), Figure()
    axes = figure.subfigures(1, 2)[0].subplots(1, 2)
    assert w.plot("ks", ax=axes[1]) is figure
    assert axes[1].lines
    assert not axes[0].lines
    assert w.view == "roc"
    with pytest.raises(TypeError, match="ax must be one matplotlib Axes, not ndarray"):
        w.plot(ax=axes)


def test_a_notebook_shows_it_as_a_picture(loans):
    data, _ = DisplayFormatter().format(cl.ROCExplorer("bad", "pd_gbm", data=loans).plot())
    assert set(data) == {"text/plain", "image/png"}


def test_matplotlib_waits_for_the_first_figure_and_pyplot_is_never_used():
    code = """if True:
        import sys, cutline as cl
        w = cl.ROCExplorer(*cl.simulate(500))
        assert "PIL" not in sys.modules
        assert "image/png" in w._repr_mimebundle_()[0] and "matplotlib" not in sys.modules
        w.plot()
        assert "matplotlib" in sys.modules and "matplotlib.pyplot" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("view", "reason"),
    [
        ("gains", "is a table"),
        ("pairs", "is an animation"),
        ("profit", "needs payoffs"),
        ("net_benefit", "probabilities"),
        ("reliability", "probabilities"),
        ("rocc", "view cannot be 'rocc'.*roc"),
    ],
)
def test_what_is_no_plot_is_refused_by_name(loans, view, reason):
    with pytest.raises(ValueError, match=reason):
        cl.ROCExplorer("bad", "duration", data=loans).plot(view)


def test_a_new_curve_is_one_declaration_for_bqplot_too(loans, monkeypatch):
    det = View("det", "ranking", "DET", "Error trade-off", "fpr", (Line("DET", "fnr"),))
    monkeypatch.setitem(VIEWS, "det", det)
    monkeypatch.setattr(cl.ROCExplorer, "_views", (*cl.ROCExplorer._views, "det"))
    w = cl.ROCExplorer("bad", "pd_logit", data=loans, view="det")
    points, (lines, _) = marks(w.plot())["Model"], w.to_bqplot().marks
    assert 1 - area_under(points) == pytest.approx(
        metrics.roc_auc_score(*map(loans.get, ("bad", "pd_logit")))
    )
    assert np.array_equal(points.T, [lines.x, lines.y])
    assert "image/png" in w._repr_mimebundle_()[0]


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        (Scale("", 0, 1, "percent"), "0% 20% 40% 60% 80% 100%"),
        (Scale("", -1.1e6, 2.5e6, "money"), "−1M 0 1M 2M"),
        (Scale("", 1e-4, 1, "percent", "log"), "0.01% 0.1% 1% 10% 100%"),
        (Scale("", 0.005, 0.995, "percent", "logit"), "1% 10% 50% 90% 99%"),
    ],
)
def test_ticks_are_round(scale, expected):
    assert " ".join(map(scale.spelt, scale.ticks(3.6))) == expected


def test_line_colours_stay_apart_without_red_or_green_cones():
    rgb = np.array([mpl.colors.to_rgb(colour) for colour in LINE_COLOURS]) ** 2.2
    # To a first approximation, a dichromat sees one mixture of red and green, and blue.
    for red in (0.11, 0.29):
        seen = np.column_stack([rgb[:, :2] @ [red, 1 - red], rgb[:, 2]]) ** (1 / 2.2)
        gaps = np.linalg.norm(seen[:, None] - seen, axis=2)
        assert gaps[np.triu_indices(len(seen), 1)].min() > 0.15


def test_a_series_has_its_colour_in_the_page(loans):
    style = (Path(cl.__file__).parent / "static" / "widget.css").read_text("utf-8")
    models = ["pd_logit", "pd_gbm", "duration"]
    w = cl.ROCExplorer("bad", models, data=loans, holdout=loans, segments="housing")
    for focus in models[:2]:
        w.focus, w.segment = focus, "own"
        colours = {
            line.get_label().split(",")[0]: line.get_color() for line in w.plot().axes[0].lines
        }
        for place, name in enumerate(models):
            assert name == focus or f".cl-model-{place}{{color:{colours[name]}}}" in style
    assert f"--cl-good: {colours['Holdout']}" in style.replace(":#", ": #")
    assert f"--cl-segment: {colours['pd_gbm: segment own']}" in style.replace(":#", ": #")


def test_long_names_are_written_whole(loans):
    models = {f"{'gradient boosting, ' * 3}v{n}": "pd_gbm" for n in (1, 2)}
    figure = cl.ROCExplorer("bad", models, data=loans, title="A long title " * 9).plot()
    assert [" ".join(text.split()).rpartition(", ")[0] for text in legend(figure)[:2]] == [*models]
    assert figure.axes[0].get_title("left").split() == ["A", "long", "title"] * 9


def test_a_font_is_chosen_by_its_letters():
    # Of the fonts that come with matplotlib, only STIX has these.
    (font,) = wider_fonts("Model \u2a00\u29bf\u3030")
    assert {0x29BF, 0x3030} <= set(FT2Font(font.fname).get_charmap())
    assert [run for run, _ in runs_by_font("a\u3030b", bold=False)] == ["a", "\u3030", "b"]
    assert wider_fonts("Zürich, Москва") == []
