"""Run every notebook, and check the figures that its prose quotes."""

import os
import sys
from pathlib import Path
from textwrap import dedent

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))

PRELUDE = """
import numpy as np

def near(actual, expected, within):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within)
"""

# For each notebook, code to run straight after the cell with the given id.
CHECKS = {
    "quickstart": {
        "explorer": "assert w.point.tp == ((s >= w.threshold) & (y == 1)).sum()",
    },
    "machine-learning": {
        "goal": """
            folds = w.tables()["Folds"]
            assert w.point.recall >= 0.95
            assert (folds["rows"].max(), (folds["recall"] < 0.9).sum()) == (114, 1)
        """,
        "rows": """
            assert y[missed.index].tolist() == ["malignant"] * w.point.fn
            assert missed["mean radius"].max() < X["mean radius"].mean()
        """,
        "classifier": """
            flagged = w.flag(classifier.predict_proba(X))
            assert ((classifier.predict(X) == "malignant") == flagged).all()
        """,
        "best": """
            classes = digits.tables()["Classes"]
            assert set(np.argsort(classes["average_precision"])[:2]) == {8, 9}
            assert classes["precision"].min() >= 0.99
            near(classes["support"], 135, 5)
        """,
        "save": "assert policy == digits.policy and 0.97 < right < 0.99",
    },
    "few-labels": {
        "check": """
            estimated, true, alone = compared["recall"]
            assert (ev.rows, ev.estimated) == (400, True)
            assert compared["precision"][1] >= 0.4
            assert abs(estimated - true) < abs(alone - true) / 2
        """,
    },
    "diagnostic-test": {
        "clinic": """
            assert (ev.rows, samples["malignant"].sum()) == (569, 212)
            assert w.threshold == report.threshold
            near([report["value"][2], clinic["value"][2]], [0.9, 0.25], 0.04)
        """,
    },
    "monitoring": {
        "steady": "assert not calm.tables()['Over time']['marked'].any()",
        "table": """
            moved = ["base_rate"] * 6 + ["psi, base_rate"] * 3 + ["psi"] * 3
            assert months["departs_in"].tolist() == [""] * 24 + moved
            stretches = months[:24], months[24:30], months[30:]
            near([m["bad_rate"].mean() for m in stretches[:2]], [0.056, 0.085], 0.0005)
            near([m["approval_rate"].mean() for m in stretches[1:]], [0.83, 0.74], 0.005)
        """,
        "backtest": """
            assert validation.tables()["Back-test"]["light"][-1] == "red"
            first = cl.Evaluation("bad", "pd", data=year(drifting, 2022)).auc
            assert validation.evaluation.compare(first).p_worse > 0.05
        """,
        "control": "assert set(control['light']) == {'green'}",
    },
    "credit-cutoff": {
        "ks": """
            near(ev.ks, 0.435238, 1e-6)
            assert (ev.ks_threshold, ev.at(519).tp, ev.at(519).fp) == (519, 233, 239)
        """,
        "goal": """
            point, today = single.point, single.current_point
            assert (point.threshold, just_met.threshold, safe.threshold) == (470, 495, 500)
            near(point.approval_rate - today.approval_rate, 0.2, 0.005)
            near([today.bad_rate, point.bad_rate], [0.024, 0.039], 0.0005)
        """,
        "affected": """
            assert (w.threshold, w.review_threshold) == (470, 490)
            near(w.point.review_rate, 0.1, 0.005)
            near(w.tables()["Who is affected"]["approval_ratio"][0], 0.8, 0.01)
        """,
        "sql-check": """
            assert policy == w.policy
            assert in_sql.count("review") == loans["points"].between(470, 489).sum()
        """,
        "report": "assert 'Proposed policy' in report.read_text('utf-8')",
    },
    "calibration": {
        "bins": """
            bins = boosted.reliability(10)
            near(bins["predicted"][[0, -1]], [0.002, 0.912], 0.0005)
            assert bins["positives"][[0, -1]].tolist() == [4, 77]
        """,
        "split": """
            near(boosted.slope, 0.48, 0.005)
            near(boosted.miscalibration / logistic.miscalibration, 3, 0.5)
        """,
        "verdicts": """
            for (name, method), repair in repairs.items():
                assert repair.verdict == ("better" if name == "pd_gbm" else "cannot tell")
            near(repairs["pd_gbm", "logistic"].brier, [0.176, 0.164], 0.0005)
            near(repairs["pd_gbm", "isotonic"].brier, [0.176, 0.164], 0.0005)
            near(np.diff(repairs["pd_gbm", "logistic"].gini), 0, 1e-12)
            near(np.diff(repairs["pd_gbm", "isotonic"].gini), -0.01, 0.005)
        """,
        "use": "near(recalibrator.predict([0.01, 0.9]), [0.08, 0.71], 0.005)",
    },
    "model-comparison": {
        "swap": """
            near(champion.auc_interval(), [0.7545, 0.814], 0.0005)
            near(challenger.compare(champion).interval, [-0.025, 0.02], 0.001)
            assert duration.compare(champion).significant
            assert champion.swap_set(challenger, champion.ks_threshold)["rows"].tolist() == [95, 95]
        """,
        "segments-table": """
            parts = champion.by("housing")
            near([parts["for free"].gini, parts["rent"].gini], [0.45, 0.64], 0.005)
        """,
        "stability": """
            near([first.at(0.75).approval_rate, second.at(0.75).approval_rate], [0.74, 0.65], 0.005)
            assert first.psi(second) < 0.1
            assert second.compare(first).interval[1] < 0
        """,
    },
    "linking": {
        "nearest": """
            slider.value = 0.6
            assert w.threshold == ks.threshold == 0.6
            assert f"Approves {(loans['pd_logit'] < 0.6).sum()} loans" in caption.value
            near(bars.y, (loans["pd_logit"] >= 0.6).groupby(loans["housing"]).mean(), 1e-12)
            assert f"{loans['pd_logit'][loans['pd_logit'] >= 0.6].min():.6f}" in table.value
            near(figure.marks[-1].y, w.point.recall, 1e-12)

            figure.marks[-1].x = [0.5]
            assert w.threshold < 0.6
            assert slider.value == ks.threshold == w.threshold
        """,
    },
    "lecture": {
        "auc-by-pairs": """
            near(auc, ev.auc, 1e-12)
            near([auc, wins.mean()], 0.856, 0.003)
        """,
        "gini-by-hand": "near([2 * auc - 1, accuracy_ratio, somers_d], 0.71, 0.005)",
        "ks-again": """
            near(ev.ks, 0.547, 0.01)
            near(ev.ks_threshold, 0.75, 0.05)
            near(cutoff_range, [0.6, 0.9], 0.03)
            smaller = [cl.Evaluation(*cl.simulate(**portfolio | {"n": n})) for n in (2_000, 100)]
            near([each.ks_threshold for each in smaller], [0.6, 2.2], 0.01)
        """,
        "new-data-lenders": """
            near(broken["Just met"], 0.5, 0.1)
            assert broken["With 95% confidence"] <= 0.05
            assert approved["With 95% confidence"] < approved["Just met"]
        """,
        "new-data-noise": "assert noise.ks > 0.08 and noise.expected_best('ks') == 0",
        "base-rate-table": """
            near(table["auc"], ev.auc, 1e-12)
            near(table["ks"], ev.ks, 1e-12)
            near(table["precision"][:2], [0.77, 0.27], 0.005)
            near(table["precision"][2], 0.065, 0.0005)
            near(table["accuracy"], 0.77, 0.01)
            near(table["baseline_accuracy"], [0.5, 0.9, 0.98], 1e-12)
        """,
        "even-odds": """
            near([point.accuracy for point in even_odds], [0.77, 0.91, 0.98], 0.005)
            near([point.recall for point in even_odds], [0.77, 0.24, 0.04], 0.005)
        """,
        "ties": """
            near(before.mean() / outcome.mean(), 0.5, 0.05)
            near(after.mean(), outcome.mean(), 0.003)
            assert np.mean((after - outcome) ** 2) < np.mean((before - outcome) ** 2)
            assert (np.diff(after[np.argsort(before)]) >= 0).all()
            near(cl.Evaluation(outcome, after).gini, untied.gini, 0.003)
        """,
    },
    "exercises": {
        "alarms-point": """
            near([catch.recall, catch.precision], [0.8, 0.06], 0.005)
            near(catch.fpr, 0.25, 0.02)
            near(catch.fp / catch.tp, 15, 0.5)
        """,
        "contest-sliders": """
            near([profits["0%"][name][0] for name in "AB"], [0.86, 1.75], 0)
            near([contest(overconfidence=1)[name][0] for name in "AB"], 1.75, 0.03)
            assert profits["100%"]["A"][0] > 0 > profits["100%"]["B"][0]
            for share, leader in [(0, "B"), (0.4, "B"), (0.5, "A"), (1, "A")]:
                sliders["shoppers"].value = share
                assert f"{leader} leads" in verdict.value, share
            for control in sliders.values():
                for control.value in (control.min, control.max):
                    assert "–" not in verdict.value
        """,
        "gain-paired": """
            assert len(aucs) == 1_000
            near([high - low for low, high in intervals.values()], 0.047, 0.002)
            near([test.difference for test in tests.values()], 0.005, 0.001)
            assert tests["tweak"].paired and tests["tweak"].significant
            assert tests["rebuild"].paired and not tests["rebuild"].significant
        """,
        "promise-limit": """
            assert past.expected_best("profit") < richest.profit
            assert later.at(safe.threshold).bad_rate < 0.1 < later.at(just.threshold).bad_rate
        """,
        "segments-remedy": """
            assert ginis["Loans"].tolist() == ["portfolio", "thick", "thin"]
            assert float(ginis["Low"][0]) > 0 > float(ginis["High"][2])
            near(sum(new_parts["thin"].pairs) / sum(new.pairs), 0.07, 0.005)
            assert blend.gini > new.gini
        """,
    },
}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def test_every_notebook_has_checks():
    assert {path.stem for path in NOTEBOOKS} == set(CHECKS)


@pytest.mark.parametrize("path", [path for path in NOTEBOOKS if path.stem != "quickstart"])
def test_is_saved_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


@each_notebook
def test_runs_and_its_figures_hold(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    checks = dict(CHECKS[path.stem])
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.id in checks:
            cells.append(nbformat.v4.new_code_cell(PRELUDE + dedent(checks.pop(cell.id))))
    assert not checks, "these checks follow cells that no longer exist"
    notebook.cells = cells

    folder = tmp_path / "work"
    folder.mkdir()
    env = os.environ | {
        # The kernel is started as plain `python`, which must be this one.
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "IPYTHONDIR": str(tmp_path / "ipython"),
        "TMPDIR": str(tmp_path),
    }
    NotebookClient(notebook, timeout=300).execute(cwd=folder, env=env)

    assert not list(folder.iterdir()), "the notebook left files beside itself"
