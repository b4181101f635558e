"""Many classes, folds and the rows behind a cell, in the page."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn import metrics

import cutline as cl
from tests import pages
from tests.browser.samples import close_to
from tests.pages import button, tab
from tests.widgets.test_classes import NAMES, P, animals, explorer, labels, y

MARKS = np.eye(4)[y]


def assert_averages(widget, thresholds, auc_within=1e-9):
    for average in ("macro", "micro"):
        row = widget.locator(f'[data-average="{average.title()} average"]')
        expect(row.locator("[data-value]")).to_have_count(6)
        shown = pages.values(row, "column")
        *expected, _ = metrics.precision_recall_fscore_support(
            MARKS, thresholds <= P, average=average, zero_division=np.nan
        )
        assert [shown[name] for name in ("precision", "recall", "f1")] == close_to(expected)
        assert abs(shown["auc"] - metrics.roc_auc_score(MARKS, P, average=average)) <= auc_within


def shown_thresholds(widget):
    rows = pages.rows(widget, "Classes")
    return np.array([rows[name]["threshold"] for name in NAMES])


def best(metric, **goal):
    each = cl.Evaluation.per_class(labels, P, classes=NAMES)
    return {name: ev.best(metric, **goal).threshold for name, ev in each.items()}


def test_classes_in_jupyterlab(lab):
    widget = lab.show(f"w = cl.ROCExplorer({labels.tolist()}, {P.tolist()}, classes={NAMES}); w")
    button(widget, "Set every class to its best F1").click()
    lab.expect("dict(w.thresholds)", best("f1"))
    button(widget, "eel").click()
    expect(widget.locator("[data-sentence]")).to_contain_text("of eel cases flagged")
    pages.expect_threshold(widget, best("f1")["eel"])

    lab.sleep()
    moved = best("f1") | {"eel": pages.drag(widget, 60)[-1]}
    assert_averages(widget, np.array(list(moved.values())))
    lab.wake()
    lab.expect("dict(w.thresholds)", moved)
    lab.run("w.thresholds = {'cat': 0.123}")
    expect(widget.locator('[data-row="cat"] [data-column="threshold"]')).to_have_text("0.123")
    assert_averages(widget, shown_thresholds(widget))


def test_folds_in_jupyterlab(lab):
    widget = lab.show(
        """
        from sklearn import datasets, linear_model, metrics, model_selection
        X, y = datasets.make_classification(300, flip_y=0.2, random_state=0)
        model = linear_model.LogisticRegression()
        w = cl.ROCExplorer.from_estimator(model, X, y, cv=4); w
        """
    )
    expect(widget.locator('[data-plot="ROC curve"]').get_by_text("Each fold")).to_have_count(1)
    threshold = pages.drag(widget, 50)[-1]
    recalls = lab.value(
        f"""model_selection.cross_val_score(
            model_selection.FixedThresholdClassifier(model, threshold={threshold}),
            X, y, cv=4, scoring="recall").tolist()"""
    )
    spread = widget.locator('[data-metric="recall"] [data-spread]').get_attribute("data-spread")
    assert list(map(float, spread.split())) == close_to([min(recalls), max(recalls)])
    rows = pages.rows(widget, "Folds")
    assert [rows[str(fold)]["recall"] for fold in range(1, 5)] == close_to(recalls)


def test_rows_in_jupyterlab(lab):
    widget = lab.show(
        """
        notes = [f"<b>{'secret'.upper()}</b> $x$ {n} " + "word " * 30 for n in range(len(y))]
        w = cl.ROCExplorer("y", "s", 1, data={"y": y, "s": s, "note": notes}); w
        """
    )
    panel = widget.locator('[data-panel="rows"]')
    notes = panel.locator("td .cl-prose")

    def expect_rows(order, start=0):
        lab.expect_point(widget)
        expected = lab.value(f"w.rows_in('fp', order={order!r})['note'][{start}:{start + 10}]")
        expect(notes).to_have_text(expected)
        expect(panel).to_contain_text(f"of {pages.cells(widget)['fp']:,.0f} rows")

    widget.locator('[data-cell="fp"]').click()
    expect_rows("confident")
    assert notes.first.bounding_box()["height"] > 25
    button(widget, "Next rows").click()
    expect_rows("confident", 10)
    tab(widget, "Nearest").click()
    lab.sleep()
    pages.drag(widget, 40)
    expect(panel).to_contain_text("Waiting for Python")
    lab.wake()
    expect_rows("nearest")

    lab.page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    name = lab.page.evaluate("jupyterapp.shell.currentWidget.context.path")
    assert "SECRET" not in (lab.server.folder / name).read_text("utf-8")
    pictures = widget.locator("svg").evaluate_all("(all) => all.map((svg) => svg.outerHTML)")
    assert "SECRET" not in "".join(pictures)


def test_a_late_best_undoes_no_move_and_nothing_stale_shows(connect):
    w = explorer()
    bridge = connect(w)
    widget, goal = bridge.root, best("recall", at_least={"precision": 0.7})
    button(widget, "Goal").click()
    pages.type_into(widget, "Limit", 70)
    bridge.settle()
    everyone = button(widget, "Set every class to its most recall with precision at least 70.0%")
    everyone.click()
    dragged = pages.drag(widget, -40)[-1]
    w.thresholds = {"fox": 0.111}
    bridge.step()
    bridge.step()  # the reply has come, and the new counts have not
    for row in ('[data-row="dog"]', '[data-average="Macro average"]'):
        expect(widget.locator(f'{row} [data-column="recall"]')).to_have_text("…")
    bridge.settle()
    assert w.thresholds == goal | {"cat": dragged, "fox": 0.111}
    assert_averages(widget, np.array(list(w.thresholds.values())))

    before = w.thresholds
    everyone.click()
    button(widget, "dog").click()
    bridge.settle()
    assert (w.focus, w.thresholds) == ("dog", before)


@pytest.mark.parametrize("kind", [cl.ROCExplorer, cl.CalibrationWidget])
def test_a_class_with_no_positives_draws_and_sorts_last(connect, kind):
    names = ["</script><b>x", *NAMES[1:]]
    bridge = connect(kind(np.array(names)[np.where(y == 3, 1, y)], P, classes=names))
    widget = bridge.root
    button(widget, "fox").click()
    bridge.settle()
    pages.drag(widget, -150)
    assert pages.cells(widget)["fp"] == (P[:, 3] >= pages.threshold(widget)).sum() > 0
    expect(widget.locator('[data-row="fox"] [data-column="auc"]')).to_have_text("–")
    for sign in (1, -1):
        widget.get_by_role("button", name="Average precision").click()
        rows = pages.rows(widget, "Classes")
        *figures, last = (sign * row["average_precision"] for row in rows.values())
        assert (figures, np.isnan(last), set(rows)) == (sorted(figures), True, set(names))


def test_averages_follow_a_drag_in_a_file(export):
    widget = export(explorer(focus="dog"))
    pages.drag(widget, 70)
    assert shown_thresholds(widget)[1] == pages.threshold(widget)
    assert_averages(widget, shown_thresholds(widget), auc_within=0.0005)  # a file has 3 decimals
    expect(widget.locator('[data-best="classes"], .cl-openable')).to_have_count(0)
    expect(widget).to_contain_text("Choosing another class needs the running notebook")
    widget.page.set_viewport_size({"width": 375, "height": 800})
    last = widget.locator('[data-row="dog"] [data-column="f1"]').bounding_box()
    assert last["x"] + last["width"] <= 375


def test_a_long_list_shows_the_focus_and_scrolls_to_its_end(connect):
    widget = connect(cl.ROCExplorer(*animals(2_000, 400), focus=250)).root
    table = widget.get_by_role("region", name="Classes", exact=True)
    table.scroll_into_view_if_needed()
    expect(table.locator('[data-row="250"]')).to_be_in_viewport()
    table.evaluate("(table) => { table.scrollTop = table.scrollHeight }")
    expect(table.locator('[data-row="399"]')).to_be_in_viewport()
    with widget.page.expect_download() as saved:
        widget.get_by_label("Save Classes as CSV").click()
    lines = saved.value.path().read_text("utf-8-sig").splitlines()
    assert (len(lines), lines[0][:19]) == (1 + 400 + 2, '"Class","Threshold"')


def test_a_file_follows_its_folds_with_estimates(export):
    y, s = cl.simulate(3_000, base_rate=0.4, seed=1)
    fold = np.arange(3_000) % 5
    widget = export(cl.ROCExplorer(y, s, folds=fold))
    flags = s >= pages.drag(widget, -90)[-1]
    recalls = [metrics.recall_score(y[fold == k], flags[fold == k]) for k in range(5)]
    spread = widget.locator('[data-metric="recall"] [data-spread]')
    ends = list(map(float, spread.get_attribute("data-spread").split()))
    assert ends == pytest.approx([min(recalls), max(recalls)], abs=0.025)
    expect(spread).to_contain_text("≈")
