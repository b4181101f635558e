"""The page where outcomes are missing unevenly, or there are none yet."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl

KEEP = {"missing": "keep_unlabelled"}
METRICS = ["flag_rate", "approval_rate", "bad_rate", "precision", "recall", "profit"]


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    p = rng.beta(1.5, 5, 3_000).round(3)
    frame = pd.DataFrame({"p": p, "all": 1.0 * (rng.random(len(p)) < p)})
    return frame.assign(
        rival=p + rng.normal(0, 0.05, len(p)),
        region=rng.choice(["north", "south"], len(p)),
        approved=frame["all"].where(p < 0.3),
        sampled=frame["all"].where(rng.random(len(p)) < p + 0.02),
    )


def whole_policy(data, labels):
    return cl.Workbench(
        *(labels, ["p", "rival"], 0.4),
        data=data,
        review_threshold=0.2,
        segments="region",
        thresholds={"north": 0.35},
        holdout=cl.Evaluation("all", "p", data=data),
        current=0.3,
        payoff={"tn": 1, "fn": -3},
        metrics=METRICS,
        **KEEP,
    )


def figures(root):
    tiles = {name: root.locator(f'[data-metric="{name}"]') for name in METRICS}
    values = {name: float(tile.get_attribute("data-value")) for name, tile in tiles.items()}
    return values, {n for n, tile in tiles.items() if tile.get_attribute("data-estimate") == ""}


@pytest.mark.parametrize("in_file", [False, True])
@pytest.mark.parametrize("labels", ["sampled", "approved"])
def test_volumes_are_exact_and_outcomes_are_marked(connect, export, data, labels, in_file):
    widget = whole_policy(data, labels)
    root = export(widget) if in_file else connect(widget).root
    values, marked = figures(root)
    expected = {name: getattr(widget.point, name) for name in METRICS}
    flagged = data["p"] >= np.where(data["region"] == "north", 0.35, 0.4)
    assert values["flag_rate"] == pytest.approx(flagged.mean(), abs=1e-9)
    assert values["approval_rate"] == pytest.approx((data["p"] < 0.2).mean(), abs=1e-9)
    rough = in_file and labels == "sampled"
    assert values == pytest.approx(expected, rel=0.05 if rough else 1e-6, nan_ok=True)
    assert marked == (set(METRICS[2:]) if labels == "sampled" else set())
    cell = root.locator('[data-unlabelled="flagged_unlabelled"]')
    assert float(cell.get_attribute("data-value")) == (flagged & data[labels].isna()).sum()
    assert root.locator('[data-region="flagged_unlabelled"] path').get_attribute("d")
    count = data[labels].count() if labels == "sampled" else data[labels].isna().sum()
    expect(root.locator("[data-notes]")).to_contain_text(f"{count:,}")


def test_the_sentence_counts_the_unknown_rows_and_no_optimum_goes_there(connect, data):
    widget = cl.KSCutoffPicker("approved", "p", 0.4, data=data, payoff={"tn": 1, "fn": -1}, **KEEP)
    bridge = connect(widget)
    unknown = data["p"].between(0.3, 0.4, "left").sum()
    expect(bridge.root.locator("[data-sentence]")).to_contain_text(
        f"approved, {unknown} of them with unknown outcomes."
    )
    expect(bridge.root.locator("[data-of-rows]")).to_contain_text(f"{data['approved'].count():,}")
    for name in ("profit", "ks"):
        bridge.root.locator(f'[data-best="{name}"]').click()
        bridge.settle()
        assert widget.threshold == widget.evaluation.best(name).threshold <= 0.3
        expect(bridge.root.locator(".cl-notes .cl-warning")).to_have_count(0)


def test_a_holdout_with_unknown_outcomes_says_so_beside_complete_rows(connect, data):
    later = cl.Evaluation("approved", "p", data=data, **KEEP)
    widget = cl.KSCutoffPicker("all", "p", 0.4, data=data, holdout=later)
    cells = connect(widget).root.locator('[data-row] [data-column="bad_rate"]')
    shown = [float(cell.get_attribute("data-value")) for cell in cells.all()]
    assert shown == pytest.approx([data["all"][data["p"] < 0.4].mean(), np.nan], nan_ok=True)


@pytest.mark.parametrize("kind", [cl.ROCExplorer, cl.CalibrationWidget, cl.Workbench])
def test_a_widget_opens_with_no_outcomes(connect, export, data, kind):
    widget = kind(None, "p", 0.5, data=data)
    bridge = connect(widget)
    bridge.settle()
    nearest = data["p"][data["p"] >= 0.5].min()
    expect(bridge.root.locator('[data-panel="rows"] tbody tr').first).to_contain_text(
        f"{nearest:g}"
    )
    bridge.root.locator('[data-handle="threshold"]').first.press("ArrowLeft")
    bridge.settle()
    assert widget.threshold < 0.5
    cell = export(widget).locator('[data-unlabelled="flagged_unlabelled"]')
    assert float(cell.get_attribute("data-value")) == (data["p"] >= widget.threshold).sum()


@pytest.mark.parametrize("in_file", [False, True])
def test_a_segment_is_unknown_past_its_own_old_cutoff(connect, export, data, in_file):
    approved = data["p"] < np.where(data["region"] == "north", 0.2, 2)
    widget = cl.KSCutoffPicker(
        *(data["all"].where(approved), "p", 0.4),
        data=data,
        segments="region",
        thresholds={"north": 0.2},
        metrics=METRICS,
        **KEEP,
    )
    for cutoff in (0.2, 0.3):
        widget.thresholds = {"north": cutoff}
        passed = data["p"] < np.where(data["region"] == "north", cutoff, 0.4)
        values, _ = figures(export(widget) if in_file else connect(widget).root)
        rate = data["all"][passed].mean() if cutoff == 0.2 else np.nan
        assert values["approval_rate"] == pytest.approx(passed.mean())
        assert [values["bad_rate"], widget.point.bad_rate] == pytest.approx([rate] * 2, nan_ok=True)
