"""Over time, unknown outcomes, named holdouts and saved tables, in the page."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages


def applications(rows=12_000):
    """A year with no March, whose last two months score higher and have no outcomes yet."""
    rng = np.random.default_rng(0)
    month = rng.choice([1, 2, *range(4, 13)], rows)
    score = (rng.normal(size=rows) + 0.5 * (month > 10)).round(2)
    bad = np.where(month > 10, np.nan, rng.random(rows) < 1 / (1 + np.exp(2 - score)))
    more = {"weight": rng.uniform(1, 3, rows), "region": rng.choice(["north", "south"], rows)}
    return pd.DataFrame({"month": 202400 + month, "score": score, "bad": bad, **more})


def saved_text(root, label):
    with root.page.expect_download() as download:
        pages.button(root, f"Save {label} as CSV").click()
    return download.value.path().read_bytes().decode("utf-8")


def saved_table(root, label):
    return pd.read_csv(io.StringIO(saved_text(root, label)))


def assert_table_is_pythons(root, widget, rounding=0, estimated=0):
    found = saved_table(root, "Over time")
    expected = widget.tables()["Over time"].to_pandas()
    assert found["Month"].str.strip().tolist() == expected["period"].tolist()
    headings = {"Approval rate": "approval_rate", "Bad rate of approved": "bad_rate"}
    for heading, name in (headings | {"Base rate": "base_rate", "Gini": "gini"}).items():
        for end in ("", " low", " high"):
            wanted, within = expected[name + end.replace(" ", "_")], rounding * (name == "gini")
            within += estimated * (name == "bad_rate")
            np.testing.assert_allclose(found[heading + end], wanted, atol=within)
    np.testing.assert_allclose(found[["Rows", "PSI"]], expected[["rows", "psi"]], atol=rounding)


def test_the_lines_move_in_a_file_and_the_marks_stay(export):
    frame = applications()
    w = cl.KSCutoffPicker("bad", "score", data=frame, period="month", missing="keep_unlabelled")
    root = export(w)
    line = root.locator('[data-plot="Approval rate over time"] .cl-line')
    verdict = root.locator('[data-verdict="periods"]')
    before = line.get_attribute("d")
    assert (before.count("M"), before.count("L")) == (2, 9)  # March is a gap
    expect(verdict).to_contain_text("Since 2024-11, scores have been higher")
    expect(root).to_contain_text(f"{frame['bad'].isna().sum():,} more with no outcome")

    w.threshold = pages.drag(root, 60)[-1]
    assert line.get_attribute("d") != before
    assert line.get_attribute("d").count("L") == 9
    expect(verdict).to_contain_text("Since 2024-11, scores have been higher")
    assert sum(pages.cells(root).values()) == frame["bad"].count()
    approved = (frame["score"] < w.threshold).mean()
    assert pages.metric(root, "approval_rate") == pytest.approx(approved)
    pages.button(root, "Table").click()
    assert_table_is_pythons(root, w, rounding=5e-4, estimated=0.04)


def test_a_live_page_selects_a_period_and_follows_the_whole_policy(connect, page):
    page.set_viewport_size({"width": 360, "height": 700})
    w = cl.KSCutoffPicker(
        *("bad", "score", 0.8),
        data=applications(),
        period="month",
        missing="keep_unlabelled",
        sample_weight="weight",
        segments="region",
        thresholds={"north": 1.1},
        review_threshold=0.333,
        base_rate=0.05,
    )
    bridge = connect(w)
    root = bridge.root
    root.locator('[data-plot="Gini over time"] .cl-period-target').click(position={"x": 3, "y": 9})
    bridge.settle()
    assert w.selected_period == "2024-01"
    expect(root.locator(".cl-main-plot")).to_contain_text("2024-01")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    pages.button(root, "Table").click()
    table = root.get_by_role("region", name="Over time")
    expect(table.locator("..")).to_have_attribute("data-more", "right below")
    table.evaluate("(table) => table.scrollTo(1e4, 1e4)")
    expect(table.locator("..")).to_have_attribute("data-more", "left")
    assert_table_is_pythons(root, w)


def test_a_period_with_no_outcomes_shows_its_scores(export):
    given = {"period": "month", "missing": "keep_unlabelled", "selected_period": "2024-12"}
    root = export(cl.KSCutoffPicker("bad", "score", data=applications(), **given))
    outline = root.locator('[data-plot="Score distributions"] .cl-line.cl-segment')
    expect(outline).to_have_count(1)
    assert len(set(re.findall(r"V([\d.]+)", outline.get_attribute("d")))) > 10
    expect(root).to_contain_text("Pale bars are rows with no outcome.")


MONTH = np.arange(24)


def two_years(shift=0.0, odds=0.0, noise=0.0, rows=2_500):
    """Each month's scores are moved by `shift`, its log-odds by `odds`, and blurred by `noise`."""
    rng, month = np.random.default_rng(1), np.repeat(MONTH, rows)
    shift, odds, noise = (np.broadcast_to(own, 24)[month] for own in (shift, odds, noise))
    risk, blur = rng.normal(0, 1.1, (2, len(month)))
    bad = rng.random(len(month)) < 1 / (1 + np.exp(2.84 - risk - shift - odds))
    score = np.sqrt(1 - noise**2) * risk + noise * blur + shift
    names = pd.period_range("2023-01", periods=24, freq="M").astype(str)
    more = {"amount": rng.lognormal(5, 1, len(month)), "month": names[month]}
    return pd.DataFrame({"bad": bad, "score": score, **more})


def test_the_panel_and_the_paper_lead_with_the_step(export):
    frame = two_years(shift=0.48 * (MONTH >= 8))
    before, after = frame.groupby(frame["month"] >= "2023-09")["bad"].mean()
    said = f"Since 2023-09, the base rate has been {after:.1%}, up from {before:.1%}"
    w = cl.Workbench("bad", "score", data=frame, period="month")
    root = export(w)
    expect(root.locator("[data-report]")).to_contain_text(f"{said}: a change for the worse.")
    expect(root.locator("[data-verdict=periods] b")).to_contain_text(said)
    expect(root.locator("[data-key=periods]")).to_contain_text("baseline, 2023-01 to 2023-08")
    expect(root.locator(".cl-period-baseline")).to_have_count(6)


def test_a_live_finding_follows_the_base_rate_and_the_weights(connect):
    frame = two_years(odds=-0.6 * (MONTH >= 12))
    frame["weight"] = np.where(frame["amount"] > 150, 1.0, 2.0)
    given = {"data": frame, "period": "month", "sample_weight": "weight", "baseline": "2023-Q1"}
    w = cl.KSCutoffPicker("bad", "score", base_rate=0.3, **given)
    sums = frame.groupby("bad")["weight"].transform("sum")
    frame["weight"] *= np.where(frame["bad"], 0.3, 0.7) / sums
    before, after = (
        np.average(own["bad"], weights=own["weight"])
        for own in (frame.query("month < '2023-04'"), frame.query("month >= '2024-01'"))
    )
    expect(connect(w).root.locator("[data-verdict=periods] b")).to_have_text(
        f"Since 2024-01, the base rate has been {after:.1%}, down from {before:.1%}: "
        "a change for the better."
    )


def test_a_finding_from_uneven_outcomes_is_an_estimate(connect):
    frame = two_years(odds=0.6 * (MONTH >= 12))
    truth = frame.query("month >= '2024-01'")["bad"].mean()
    frame["bad"] = (frame["bad"] * 1.0).where((frame["score"] > 1) | (frame.index % 3 == 0))
    w = cl.KSCutoffPicker("bad", "score", data=frame, period="month", missing="keep_unlabelled")
    said = connect(w).root.locator("[data-verdict=periods] b").inner_text()
    found = re.match(r"Since 2024-01, the base rate has been ≈([\d.]+)%, up from ≈", said)
    assert float(found[1]) == pytest.approx(100 * truth, abs=0.7)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "^No month stands out from the rest.$"),
        ({"odds": 0.04 * MONTH}, r"^Since .*has drifted up from .* in 2024-10 to 2024-12\.$"),
        ({"odds": 0.8 * (MONTH == 5)}, "^In 2023-06 alone, the base rate was .*the usual"),
        ({"odds": 0.8 * (MONTH == 23)}, "^In 2024-12, the base rate was .*too soon to tell"),
        ({"odds": 0.8 * (MONTH // 4 == 2)}, "^From 2023-09 to 2023-12, the base rate was .*up"),
        ({"noise": 0.8 * (MONTH >= 18)}, "^Since 2024-07, Gini has averaged .*down .*the worse"),
    ],
)
def test_each_kind_of_change_has_its_own_sentence(export, change, said):
    root = export(cl.ROCExplorer("bad", "score", data=two_years(**change), period="month"))
    expect(root.locator("[data-verdict=periods] b")).to_have_text(re.compile(said))


def test_the_charts_follow_the_metrics(connect):
    frame = two_years(rows=200)
    given = {"data": frame, "period": "month", "amount": "amount", "selected_period": "2023-03"}
    w = cl.ROCExplorer("bad", "score", 1.0, **given)
    bridge = connect(w)
    titles = bridge.root.locator(".cl-periods text.cl-strong[data-full]")
    fixed = ["Rows", "Base rate", "Gini", "PSI"]
    expect(titles).to_have_text(["Rows flagged", "Precision", *fixed])
    w.metrics = ["amount_recall", ("Misses", lambda c: c.fn)]
    bridge.settle()
    expect(titles).to_have_text(["Recall by amount", "Misses", *fixed])
    bad = frame.query("month == '2023-03' and bad")
    caught = np.average(bad["score"] >= 1, weights=bad["amount"])
    expect(bridge.root.locator('[data-plot="Recall by amount over time"]')).to_contain_text(
        f"{caught:.1%}"
    )
    assert w.tables()["Over time"]["amount_recall"][2] == pytest.approx(caught)


def test_named_holdouts_keep_their_own_base_rates_and_unknown_outcomes(export):
    first, test = (cl.Evaluation(*cl.simulate(3_000, 0.2, seed=seed)) for seed in range(2))
    recent = applications()
    holdouts = {
        "test": test.at_base_rate(0.02),
        "out of time": cl.Evaluation("bad", "score", data=recent, missing="keep_unlabelled"),
    }
    w = cl.KSCutoffPicker(first, holdout=holdouts, threshold=1)
    root = export(w)
    found, table = saved_table(root, "Holdout"), w.tables()["Holdout"]
    assert found["Sample"].tolist() == ["First sample", "test (reweighted)", "out of time"]
    assert found["Approval rate"][2] == pytest.approx((recent["score"] < 1).mean())
    assert found["Base rate"][1] == pytest.approx(0.02)
    for heading in ("Rows", "Gini", "Gini low", "KS", "Approval rate", "Precision"):
        wanted = table[heading.lower().replace(" ", "_")]
        np.testing.assert_allclose(found[heading], wanted, atol=5e-4)
    expect(root).to_contain_text("out of time also has rows with no outcome")

    w = cl.KSCutoffPicker(holdouts["out of time"], holdout=first, threshold=1, review_threshold=0)
    rates = saved_table(export(w), "Holdout")["Approval rate"]
    assert rates.tolist() == pytest.approx(
        [(recent["score"] < 0).mean(), first.at(0).approval_rate]
    )


SAVED_AS = {
    "=1+1": "'=1+1",
    "@SUM(A1)": "'@SUM(A1)",
    "-2": "'-2",
    "007": "\t007",
    "1-2": "\t1-2",
    "MAR1": "\tMAR1",
    "1e5": "\t1e5",
    "TRUE": "\tTRUE",
    'Zürich, "Ost"': 'Zürich, "Ost"',
    "E1": "E1",
}


def test_saved_text_stays_text(export):
    y, scores = cl.simulate(2_000, 0.3)
    root = export(cl.ROCExplorer(y, scores, segments=list(SAVED_AS) * 200), min_group=1)
    text = saved_text(root, "Segments")
    assert text.startswith('\ufeff"Segment",')
    assert text.count("\r\n") == len(SAVED_AS) + 1
    assert set(pd.read_csv(io.StringIO(text))["Segment"]) == set(SAVED_AS.values())

    root.page.evaluate("() => { Number.prototype.toLocaleString = () => '0,5' }")
    european = saved_text(root, "Segments")
    assert ';"0,' in european
    assert ";0," not in european
    with_commas = pd.read_csv(io.StringIO(european), sep=";", decimal=",")
    pd.testing.assert_frame_equal(with_commas, pd.read_csv(io.StringIO(text)))
