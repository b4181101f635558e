"""An exported file, opened with no kernel and no network."""

import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages, reference
from tests.browser.samples import (
    NOT_A_STOP,
    PAYOFF,
    WIDGETS,
    assert_counts,
    close_to,
    probabilities,
    simulated,
    with_everything,
)
from tests.pages import button, tab

y, s = simulated()


@pytest.mark.parametrize("kind", WIDGETS)
def test_opens_at_the_widgets_threshold_and_drags(export, kind):
    labels, p = probabilities()
    root = export(kind(labels, p, threshold=0.31234))
    assert pages.threshold(root) == 0.31234
    assert_counts(root, labels, p)
    for dx in (120, -200):
        before = pages.threshold(root)
        assert np.sign(pages.drag(root, dx)[-1] - before) == np.sign(dx)
        assert_counts(root, labels, p)


def test_a_typed_threshold_moves_visibly_to_a_stop(export):
    root = export(cl.ROCExplorer(y, s, threshold=2))
    for _ in range(2):  # the second time, the threshold is already at that stop
        pages.type_threshold(root, NOT_A_STOP)
        stop = pages.threshold(root)
        assert 0 < abs(stop - NOT_A_STOP) < 0.02
        expect(root.get_by_label("Threshold value")).to_have_value(str(stop))
        assert_counts(root, y, s)


def test_an_optimum_says_that_it_is_the_nearest_of_the_stops(export):
    w = cl.ROCExplorer(y, s)
    root = export(w)
    root.locator('[data-best="f1"]').click()
    expect(root).to_contain_text(
        re.compile(r"Of the [\d,]+ cutoffs in this page, this is the nearest")
    )
    cuts = pages.threshold(root), w.evaluation.best("f1").threshold
    assert np.ptp(np.sort(s).searchsorted(cuts)) < len(s) / 200
    pages.drag(root, 50)
    expect(root).not_to_contain_text("nearest")


def test_controls_that_need_a_kernel_are_hidden(connect, export):
    labels, p = probabilities(300)
    for w, labelled in [
        (cl.ROCExplorer(labels, {"a": -p, "b": p}), ["Intervals", "Focus on b", "Flip"]),
        (cl.CalibrationWidget(labels, p), ["Bins", "Kind of"]),
    ]:
        for opened, count in ((lambda w: connect(w).root, 1), (export, 0)):
            root = opened(w)
            pages.cells(root)
            for name in labelled:
                roles = (
                    root.get_by_role(role, name=re.compile(f"^{name}"))
                    for role in ("button", "slider", "combobox")
                )
                assert sum(found.count() for found in roles) == count, name


def test_payoffs_and_base_rate_stay_live(export):
    amounts, per_amount = np.arange(len(y)) % 900, {"tn": 0.06}
    root = export(
        cl.KSCutoffPicker(y, s, amount=amounts, payoff=PAYOFF, payoff_per_amount=per_amount)
    )
    figures = pages.values(root, "figure")
    button(root, "Payoffs").click()
    pages.type_into(root, "Good declined, payoff per row", -2.5)
    pages.type_into(root, "Bad approved, per unit of amount", -0.45)
    pages.type_into(root, "Base rate in percent", 2)

    cells = reference.cells(y, s, pages.threshold(root), amounts=amounts, base_rate=0.02)
    expected = reference.metrics(cells, PAYOFF | {"fp": -2.5}, per_amount | {"fn": -0.45})
    shown = pages.values(root, "metric") | pages.cells(root)
    assert "profit" in shown
    assert shown == close_to({name: expected[name] for name in shown})
    assert pages.values(root, "figure") == figures
    expect(root).to_contain_text("hypothetical")

    button(root, "Reset").click()
    assert_counts(root, y, s)
    expect(root).not_to_contain_text("hypothetical")


def test_calibration_carries_all_three_methods(export):
    root = export(cl.CalibrationWidget(*probabilities()))
    button(root, "Details").click()
    briers = set()
    for method in ("Logistic", "Isotonic"):
        tab(root, method).click()
        table = pages.rows(root, "Before and after")
        assert table["after"]["brier"] < table["before"]["brier"]
        briers.add(table["after"]["brier"])
    assert len(briers) == 2


def test_side_samples_are_exact_at_the_proposal_and_marked_estimates_elsewhere(export):
    labels, p = probabilities()
    segments = np.where(np.arange(len(p)) % 5, "large", "small")
    holdout = cl.Evaluation(labels[::7], p[::7])
    root = export(cl.ROCExplorer(labels, p, 0.3, segments=segments, holdout=holdout))
    for table, name, rows, by in [
        ("Segments", "large", segments == "large", 77),
        ("Segments", "small", segments == "small", -31),
        ("Holdout", "Holdout", slice(None, None, 7), -60),
    ]:
        tab(root, table).click()
        cell = root.get_by_label(table, exact=True).locator(
            f'[data-row="{name}"] [data-column="recall"]'
        )
        pages.type_threshold(root, 0.3)
        for is_moved in (False, True):
            threshold = pages.drag(root, by)[-1] if is_moved else 0.3
            exact = reference.metrics(reference.cells(labels[rows], p[rows], threshold))["recall"]
            assert pages.rows(root, table)[name]["recall"] == pytest.approx(
                exact, abs=0.06 * is_moved + 1e-9
            )
            assert cell.inner_text().startswith("≈") == is_moved
            assert (cell.get_attribute("data-estimate") is not None) == is_moved
            assert_counts(root, labels, p)


@pytest.mark.parametrize("kind", [cl.Workbench, cl.KSCutoffPicker])
@pytest.mark.parametrize(
    ("score", "threshold", "higher_is"),
    [("pd_logit", 0.15, "positive"), ("points", 540, "negative")],
)
def test_every_row_of_a_small_books_segments_is_at_the_handle(
    export, kind, score, threshold, higher_is
):
    book = cl.datasets.german_credit().to_pandas()
    money = {"amount": "amount", "payoff_per_amount": {"tn": 0.12, "fn": -0.45}}
    root = export(
        kind("bad", score, threshold, data=book, higher_is=higher_is, segments="housing", **money)
    )
    visited = set()
    for by in (110, 170, 70, -135, -170, -125):
        visited.add(cutoff := pages.drag(root, by)[-1])
        approved = (book[score] >= cutoff) == (higher_is == "negative")
        shown = {name: row["approval_rate"] for name, row in pages.rows(root, "Segments").items()}
        assert shown == close_to(approved.groupby(book.housing).mean().to_dict())
    assert len(visited) >= 3


@pytest.mark.parametrize("kind", [cl.Workbench, cl.KSCutoffPicker])
def test_a_lopsided_segment_neither_holds_the_handle_nor_shows_dashes(export, kind):
    labels, p = probabilities(20_000)
    segments = np.array(["a", "b", "c"])[np.arange(len(p)) % 3]
    segments[np.flatnonzero(p < 0.35)[:300]] = "z"
    segments[np.flatnonzero(p >= 0.35)[:12]] = "z"
    root = export(kind(labels, p, 0.3, segments=segments))
    visited = pages.drag(root, 160)
    assert 0 < np.diff(visited).min() <= np.diff(visited).max() < 0.06
    assert_counts(root, labels, p)
    assert np.isfinite([*pages.rows(root, "Segments")["z"].values()]).all()


def test_a_review_handle_keeps_exact_counts_under_cutoffs_by_segment(export):
    labels, p = probabilities()
    segments = np.array(["a", "b", "c"])[np.arange(len(p)) % 3]
    options = {"segments": segments, "thresholds": {"a": 0.5}, "review_threshold": 0.2}
    root = export(cl.ROCExplorer(labels, p, 0.4, **options))
    pages.type_into(root, "Review value", 0.1)
    expect(root.locator("[data-cell][data-estimate]")).to_have_count(0)
    assert pages.cells(root)["fn"] == labels[p < 0.1].sum()


def test_a_sample_too_small_says_why_it_does_not_drag(export):
    labels, p = probabilities(400)
    for w in (
        cl.ROCExplorer(*cl.simulate(12, 0.5)),
        cl.Workbench(labels, p, grades=(p * 4).astype(int), min_group=500),
        cl.CalibrationWidget(labels, p, min_group=500),
    ):
        expect(root := export(w)).to_contain_text("min_group=1")
        assert "NaN" not in root.inner_text().replace("NaN gives NULL", "")


def test_on_a_phone_each_cutoff_is_listed_and_no_figure_or_picture_is_lost(page, export):
    labels, p = probabilities()
    own = {"a": 0.2, "b": 0.25, "c": 0.4}
    segments = np.array([*own])[np.arange(len(p)) % 3]
    money = {"payoff": {"tn": 123_456, "fn": -234_567}, "currency": "NT$", "current": 0.5}
    page.set_viewport_size({"width": 375, "height": 700})
    root = export(
        cl.Workbench(labels, p, 0.3, segments=segments, thresholds=own, reference="a", **money)
    )
    listed = root.get_by_label("Cutoffs by segment").first
    expect(listed).to_contain_text(re.compile(r"a.*0\.2.*b.*0\.25.*c.*0\.4"))
    expect(root.locator("td .cl-ratio").first).to_be_visible()
    profits = root.locator('td[data-column="profit"] > div')
    broken = (
        "all => all.map((each) => each.offsetHeight > 24 || each.scrollWidth > each.offsetWidth)"
    )
    assert set(profits.evaluate_all(broken)) == {False}


def test_a_back_test_proposes_nothing_until_its_cutoff_is_moved(export):
    labels, p = probabilities()
    w = cl.Workbench(labels, p, grades=(p * 4).astype(int))
    root = export(w)
    pages.drag(root, 40)
    expect(root).to_contain_text("A starting cutoff, for reference")
    assert "propos" not in root.inner_text().lower()
    w.threshold = 0.4
    expect(export(w).get_by_role("heading", name="Proposal", exact=True)).to_be_visible()


def save(root, label):
    plot = root.locator('[data-plot="ROC curve"]')
    plot.hover()
    with root.page.expect_download() as started:
        button(plot, f"Save ROC curve as {label}").click()
    assert started.value.suggested_filename == f"roc-curve.{label.lower()}"
    return started.value.path().read_bytes()


def test_a_plot_is_saved_as_svg_and_png(export):
    root = export(cl.ROCExplorer(y, s, threshold=1))
    text = save(root, "SVG")
    svg = ElementTree.fromstring(text)
    assert "False positive rate" in "".join(svg.itertext())
    curve = next(path for path in svg.iter() if "cl-main" in path.get("class", ""))
    assert curve.get("fill") == "none"
    assert curve.get("stroke") not in (None, "none")
    assert b"var(" not in text

    png = save(root, "PNG")
    width, height = struct.unpack(">II", png[16:24])
    assert png.startswith(b"\x89PNG")
    assert width >= 2 * float(svg.get("width"))
    assert width / height == pytest.approx(float(svg.get("width")) / float(svg.get("height")), 0.01)
    assert len(png) > 20_000  # not blank
    assert pages.threshold(root) == 1


def test_prints_the_figures_without_the_controls(page, export):
    root = export(with_everything(cl.Workbench))
    page.emulate_media(media="print", color_scheme="dark")
    expect(root).to_have_attribute("data-theme", "light")
    for name in ("Goal", "Present", "F1", "Save ROC curve as SVG"):
        expect(button(root, name)).to_be_hidden()
    for part in ('[data-cell="tp"]', "[data-report]", '[data-row="north"]'):
        expect(root.locator(part)).to_be_visible()
    assert 1 <= len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) <= 4


def test_the_report_opens_with_the_proposal_and_ends_with_sql_and_method(page, export):
    options = {"title": "Cutoff for spring", "notes": "Review in <June>.", "currency": "€"}
    w = with_everything(cl.Workbench, view="strategy", current={"champion": 0.5}, **options)
    root = export(w)
    assert page.title() == "Cutoff for spring"
    expect(root.get_by_role("heading", level=1)).to_have_text("Cutoff for spring")
    headings = root.get_by_role("heading", level=2).all_text_contents()
    assert (headings[0], *headings[-3:]) == ("Proposal", "The proposal in SQL", "Method", "Terms")
    assert set(headings) >= {"Gains table", "Models", "Segments", "Holdout", "Against today"}
    plots = root.locator("[data-plot]").evaluate_all("all => all.map((each) => each.dataset.plot)")
    assert len(set(plots)) == len(plots) >= 5
    assert not re.search(r"\b(stops?|merged)\b", root.inner_text(), re.I)
    expect(root.locator("time")).to_have_text(re.compile(r"\d+ [A-Z][a-z]+ \d{4}"))
    button(root, "More figures and views").click()
    low, high = w.evaluation.auc_interval()
    expect(root.locator('[data-figure="auc"]')).to_contain_text(f"{low:.3f}–{high:.3f}")

    proposal, sql = root.locator("[data-report]"), w.to_sql()
    rule, profit = f"Approve below {w.threshold}", f"€{w.point.profit:,.0f}, the most"
    for words in (rule, profit, "3,000 rows", "Against today", "Review in <June>."):
        expect(proposal).to_contain_text(words)
    said = proposal.inner_text()
    w.threshold = pages.drag(root, 90)[-1]
    expect(root.locator("[data-proposal]")).to_contain_text("Moved from the proposal")
    assert (proposal.inner_text(), root.locator("code").last.inner_text()) == (said, sql)
    for name in ("Ranking", "Calibration", "Cutoff"):
        tab(root, name).click()
        assert pages.threshold(root) == w.threshold
        assert_counts(root, *probabilities())


TABLES = """(root) => Object.fromEntries([...root.querySelectorAll(".cl-grid-table")].map((table) =>
  [table.ariaLabel, [...table.querySelectorAll("tbody tr")].map((row) => row.textContent)]))"""


@pytest.mark.parametrize("own", [None, {"rent": 520}])
def test_at_the_proposal_the_tables_are_the_authors(connect, export, own):
    w = cl.Workbench(
        *("bad", "points", 534),
        data=cl.datasets.german_credit(),
        higher_is="negative",
        segments="housing",
        reference="own",
        current=490,
        thresholds=own,
        amount="amount",
        payoff_per_amount={"tn": 0.12, "fn": -0.45},
    )
    root, screen = connect(w).root, {}
    for name in ("Against today", "Segments", "Who is affected"):
        tab(root, name).click()
        screen |= root.evaluate(TABLES)
    root = export(w)
    filed = root.evaluate(TABLES)
    assert len(screen) == 4
    assert {name: filed[name] for name in screen} == screen
    assert filed["Gains table"][-1].startswith("580 and up10022.0%")


def test_many_segments_follow_a_drag_and_nothing_is_out_of_sight(page, export):
    labels, p = probabilities()
    names = [f"{place} has a name that goes on for longer than any column" for place in range(40)]
    segments = np.array([*names, "tiny"])[np.r_[[40] * 3, np.arange(len(p) - 3) % 40]]
    root = export(cl.Workbench(labels, p, 0.3, segments=segments, grades=(p * 4).astype(int)))
    assert root.get_by_role("heading", level=2).first.inner_text() == "Back-test"
    rows = root.evaluate(TABLES)["Segments"]
    assert rows[-1].startswith("Other")
    assert len(set(pages.drag(root, 60))) > 2
    assert root.evaluate(TABLES)["Segments"] != rows

    clipped = """(root) => [...root.querySelectorAll(".cl-grid-table, tbody th")].filter((each) =>
      each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1
    ).length"""
    for width, media in ((360, "screen"), (1_000, "print")):
        page.set_viewport_size({"width": width, "height": 700})
        page.emulate_media(media=media)
        assert root.evaluate(clipped) == 0


def test_the_workbench_has_no_calibration_tab_for_other_scores(export):
    root = export(cl.Workbench(y, s))
    button(root, "More figures and views").click()
    expect(root.get_by_role("tablist", name="Widget").get_by_role("tab")).to_have_text(
        ["Cutoff", "Ranking"]
    )


def test_markup_in_names_stays_text(page, connect, export):
    def markup(name):
        return f"</script><u>{name}</u>'\"&lt;<!--"

    labels, p = probabilities(400)
    names = ["title", "bad", "good", "stop", "go", "model", "segment", "metric"]
    w = cl.Workbench(
        labels,
        {markup("model"): p, "$type": p**2, "__proto__": p**3},
        segments=[markup("segment"), "constructor"] * 200,
        title=markup("title"),
        class_names=(markup("bad"), markup("good")),
        action_names=(markup("stop"), markup("go")),
        metrics=[(markup("metric"), lambda c: c.tp / 2)],
    )
    for opened in (lambda: connect(w).root, lambda: export(w)):
        root = opened()
        text = root.text_content()
        if tab(root, "Segments").count():
            tab(root, "Segments").click()
        root.locator("[data-metric]").hover()
        text += root.text_content()
        assert [name for name in names if markup(name) not in text] == []
        assert page.locator("u").count() == 0
        assert_counts(root, labels, p)
    assert page.title() == markup("title")
