"""A whole policy in the page: two handles, cutoffs by segment, today's rule, who is affected."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.browser.samples import PAYOFF, close_to, simulated
from tests.pages import button, tab
from tests.policies import Lender

loans = cl.datasets.german_credit()
CARD = {"data": loans, "higher_is": "negative"}


def check(root, lender, *cuts):
    expected = lender.figures(lender.zones(*cuts))
    shown = pages.cells(root) | pages.values(root, "metric")
    shown.pop("ks", None)
    assert shown == close_to({name: expected[name] for name in shown})
    today = lender.figures(lender.today)
    change = root.locator('[data-metric="approval_rate"] [data-change]').get_attribute(
        "data-change"
    )
    assert float(change) == close_to(expected["approval_rate"] - today["approval_rate"])

    tab(root, "Against today").click()
    swaps = pages.rows(root, "Swaps")
    moves = lender.moves(*cuts)
    assert set(swaps) >= {name for name, move in moves.items() if move["rows"]}
    for name, row in swaps.items():
        assert row == close_to({column: moves[name][column] for column in row})
    tab(root, "Who is affected").click()
    ratios = {
        name: row["approval_ratio"] for name, row in pages.rows(root, "Who is affected").items()
    }
    assert ratios == close_to(lender.approval_ratios(*cuts))


@pytest.mark.parametrize("seed", range(8))
def test_any_policy_follows_a_drag_while_python_is_silent(connect, seed):
    lender = Lender(seed)
    bridge = connect(lender.widget())
    root, w, cuts = bridge.root, bridge.widget, dict(lender.cuts)
    check(root, lender, *cuts.values())
    cuts["threshold"] = pages.drag(root, 40 * lender.sign, steps=2)[-1]
    if cuts["review_threshold"] is not None:
        cuts["review_threshold"] = pages.drag(root, -50 * lender.sign, 2, "review_threshold")[-1]
    if cuts["thresholds"]:
        tab(root, "Segments").click()
        root.get_by_label("Column of segments").select_option("region")
        button(root, "south").click()
        cuts["thresholds"] = cuts["thresholds"] | {"south": pages.drag(root, -90, steps=2)[-1]}
        root.get_by_label("Column of segments").select_option("sex")
    check(root, lender, *cuts.values())

    bridge.settle()
    assert {name: getattr(w, name) for name in cuts} == cuts
    button(root, "Copy rule").click()
    for dialect in ("ansi", "mariadb", "sqlserver"):
        root.get_by_label("SQL dialect").select_option(dialect)
        bridge.settle()
        sql = w.policy.to_sql if w.review_threshold is None else w.policy.to_sql_case
        assert root.locator('[data-rule="SQL"]').text_content() == sql(dialect=dialect)
    pasted = {}
    exec(root.locator('[data-rule="Python"]').text_content(), pasted)
    assert pasted["policy"] == w.policy


def test_a_review_band_comes_and_goes_and_its_handles_never_cross(page, connect, export):
    w = cl.KSCutoffPicker("bad", "points", threshold=500, **CARD)
    for opened in (lambda: connect(w).root, lambda: export(w)):
        root = opened()
        button(root, "Review band").click()
        assert 0.05 < pages.metric(root, "review_rate") < 0.15
        assert len(pages.cells(root)) == 6
        review = pages.threshold(root, "review_threshold")
        assert max(pages.drag(root, 300)) == review
        assert pages.drag(root, 60, cut="review_threshold")[-1] > review == pages.threshold(root)
        pages.handle(root, "review_threshold").press("Home")
        assert pages.threshold(root, "review_threshold") == review
        pages.type_into(root, "Review value", 400)
        expect(root.get_by_role("alert")).to_contain_text("cannot cross")
        button(root, "Review band").click()
        assert len(pages.cells(root)) == 4


def test_the_best_band_within_a_budget_equals_pythons(connect):
    payoff = PAYOFF | {"review_pos": -0.2, "review_neg": 0.8}
    bridge = connect(
        cl.KSCutoffPicker("bad", "points", review_threshold=540, payoff=payoff, **CARD)
    )
    root, w = bridge.root, bridge.widget
    button(root, "Goal").click()
    root.get_by_label("Metric to make best").select_option("profit")
    root.get_by_label("Metric to limit").select_option("reviewed")
    pages.type_into(root, "Limit", 150)
    bridge.settle()
    assert w.point == w.evaluation.best("profit", review=True, at_most={"reviewed": 150})


def test_each_segment_gets_its_most_profitable_cutoff(connect):
    bridge = connect(cl.KSCutoffPicker("bad", "points", segments="housing", payoff=PAYOFF, **CARD))
    root, w = bridge.root, bridge.widget
    button(root, "A cutoff for each").click()
    bridge.settle()
    button(root, "Most profitable for each").click()
    best = {name: part.best("profit") for name, part in w.evaluation.by("housing").items()}
    assert pages.metric(root, "profit") == sum(point.profit for point in best.values())
    bridge.settle()
    assert w.thresholds == {name: point.threshold for name, point in best.items()}
    for name, point in best.items():
        expect(root.locator(".cl-cutoffs")).to_contain_text(f"{point.threshold:g}")
        expect(root.locator(".cl-cutoffs")).to_contain_text(name)


def test_today_is_on_every_plot_and_a_limit_can_be_no_worse(connect):
    w = cl.Workbench("bad", "pd_gbm", data=loans, current=0.3, payoff=PAYOFF)
    bridge = connect(w)
    for view in ("ks", "strategy", "profit", "roc", "pr", "lift", "metrics", "reliability", "ks"):
        w.view = view
        bridge.settle()
        expect(bridge.root.locator("[data-plot] [data-current]")).to_have_count(2)
    button(bridge.root, "Goal").click()
    button(bridge.root, "No worse than now").click()
    bridge.settle()
    assert w.point == w.evaluation.best(
        "approval_rate", at_most={"bad_rate": w.current_point.bad_rate}
    )


def test_a_goal_says_most_or_fewest_and_outlasts_its_drawer(connect):
    bridge = connect(cl.ROCExplorer(*simulated()))
    root, w = bridge.root, bridge.widget
    button(root, "Goal").click()
    root.get_by_label("Metric to make best").select_option("flag_rate")
    root.get_by_label("Metric to limit").select_option("recall")
    pages.type_into(root, "Limit", 80)
    bridge.settle()
    assert 0.8 <= w.point.recall < 0.801
    for drawer in ("Copy rule", "Goal"):
        button(root, drawer).click()
    expect(root.get_by_label("Most or fewest").locator(":checked")).to_have_text("Fewest")
    expect(root.locator('[data-panel="goal"]')).to_contain_text("Met, with recall 80")


def test_a_goal_says_how_likely_it_is_to_hold_and_can_be_made_to(connect):
    bridge = connect(cl.ROCExplorer(*simulated()))
    root, w, goal = bridge.root, bridge.widget, bridge.root.locator('[data-panel="goal"]')
    button(root, "Goal").click()
    button(root, "Find").click()
    bridge.settle()
    expect(goal).to_contain_text(re.compile("holds on new data is about 5[05]%"))
    root.get_by_label("Hold on new data").check()
    expect(goal).not_to_contain_text("Met")
    bridge.settle()
    assert w.point == w.evaluation.best("recall", at_least={"precision": 0.5}, confidence=0.95)
    expect(goal).to_contain_text("with 95% confidence")


@pytest.mark.parametrize(
    "data", [(loans["bad"], loans["pd_gbm"]), simulated()], ids=["few", "many"]
)
def test_the_profit_view_says_what_to_expect_and_shades_only_what_is_near_the_best(connect, data):
    w = cl.KSCutoffPicker(*data, payoff={"tn": 1, "fn": -3}, view="profit")
    root, ev = connect(w).root, w.evaluation
    low, high = map(float, root.locator(".cl-near-best").get_attribute("data-range").split())
    table = ev.table(metrics=["profit"])
    inside = table["profit"][(table["threshold"] >= low) & (table["threshold"] <= high)]
    assert inside.max() == w.point.profit
    assert inside.min() >= 0.98 * w.point.profit
    expected = ev.expected_best("profit")
    matters = expected < 0.98 * w.point.profit
    assert pages.values(root, "expected") == ({"profit": expected} if matters else {})


def test_the_column_box_renames_the_rule_and_a_pending_copy_leaves_no_old_rule(page, connect):
    bridge = connect(cl.ROCExplorer(*simulated()))
    root = bridge.root
    page.evaluate(
        "Object.defineProperty(navigator, 'clipboard', "
        "{ value: { writeText: async (text) => { window.copied = text } } })"
    )
    button(root, "Copy rule").click()
    root.get_by_label("SQL dialect").select_option("mariadb")
    pages.type_into(root, "Column", 'loans."my score"')
    bridge.settle()
    button(root, "Copy SQL").click()
    assert page.evaluate("copied") == bridge.widget.to_sql()
    assert "loans.`my score` >=" in bridge.widget.to_sql()
    pages.type_threshold(root, 0.7123456)
    button(root, "Copy SQL").click()
    assert page.evaluate("copied") == ""


def test_payoffs_can_be_entered_on_a_plain_picker(connect):
    bridge = connect(cl.KSCutoffPicker("bad", "points", **CARD))
    button(bridge.root, "Payoffs").click()
    pages.type_into(bridge.root, "Bad approved, payoff per row", "-500,000,000")
    assert pages.metric(bridge.root, "profit") == -5e8 * 67
    bridge.settle()
    assert bridge.widget.payoff == {"fn": -5e8}


@pytest.mark.parametrize("kind", [cl.KSCutoffPicker, cl.Workbench])
def test_in_a_file_the_proposal_stays_the_authors(page, export, kind):
    root = export(kind("bad", "points", threshold=519, payoff=PAYOFF, **CARD))
    note = root.locator("[data-proposal]").first
    pages.drag(root, 80)
    button(root, "Payoffs").click()
    pages.type_into(root, "Bad approved, payoff per row", -1)
    if kind is cl.Workbench:
        button(root, "More figures and views").click()
    button(root, "Present").click()
    expect(root).to_have_attribute("data-present", "true")
    button(root, "Present").click()
    expect(note).to_contain_text("Approve 519 and above")
    expect(note).to_contain_text("changed the author’s payoffs")
    for _ in ("payoff", "drag"):
        button(root, "Undo").click()
    assert (pages.threshold(root), pages.metric(root, "profit")) == (519, 461 - 5 * 67)


def test_a_vertical_swipe_only_scrolls_and_a_tap_moves(page, export):
    page.set_viewport_size({"width": 360, "height": 500})
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    root = export(cl.ROCExplorer(*simulated(), threshold=1, title="Room"))
    page.evaluate("document.body.style.paddingBottom = '900px'")

    def touch(plot, *drops):
        plot.evaluate("(plot) => plot.scrollIntoView({ block: 'center' })")
        box, before = plot.bounding_box(), page.evaluate("scrollY")
        for step, drop in enumerate(drops):
            finger = {
                "x": box["x"] + 0.8 * box["width"] + step,
                "y": box["y"] + box["height"] / 2 - drop,
            }
            kind = "touchMove" if step else "touchStart"
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
            pages.drawn(page)
        page.wait_for_timeout(150)  # a finger at rest throws no page
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        pages.drawn(page)
        return page.evaluate("scrollY") - before

    for plot in root.locator("[data-plot]").all():
        assert touch(plot, 0, 4, 25, 60, 90, 90) > 30
        assert pages.threshold(root) == 1
    assert touch(plot, 0) == 0
    assert pages.threshold(root) > 1


def test_a_goal_keeps_to_the_reviewers_capacity_on_new_data_too(connect):
    payoff = {"tn": 1, "fn": -5}
    w = cl.KSCutoffPicker(*cl.simulate(20_000, 0.2), 1.5, review_threshold=1.0, payoff=payoff)
    bridge = connect(w)
    root = bridge.root
    expect(root.locator(".cl-notes")).to_contain_text("counts each row reviewed as 0")
    w.payoff |= {"review_pos": -0.2, "review_neg": 0.9}
    bridge.settle()
    button(root, "Goal").click()
    root.get_by_label("Metric to make best").select_option("profit")
    pages.type_into(root, "Limit", 8)
    pages.type_into(root, "Review capacity", 10)
    root.get_by_label("Hold on new data").check()
    bridge.settle()
    limits = {"bad_rate": 0.08, "review_rate": 0.1}
    assert w.point == w.evaluation.best("profit", review=True, at_most=limits, confidence=0.95)
    assert 0.08 < w.point.review_rate < 0.1


def test_grades_are_spoken_in_the_box_the_sentence_and_the_sql(connect):
    grades = pd.qcut(loans["pd_gbm"], 5, labels=["AA", "A", "BBB", "BB", "C"])
    bridge = connect(cl.KSCutoffPicker(loans["bad"], grades, threshold="BB"))
    root, w = bridge.root, bridge.widget
    expect(root.locator("[data-sentence]")).to_contain_text("Approve below BB:")
    root.get_by_label("Threshold value").select_option(label="BBB")
    bridge.settle()
    assert w.point.flagged == w.flag(grades).sum() == 600
    button(root, "Copy rule").click()
    assert root.locator('[data-rule="SQL"]').text_content() == w.to_sql()
    assert "'BBB', 'BB', 'C'" in w.to_sql()
