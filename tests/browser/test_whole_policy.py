"""Where a band, cutoffs by segment, a rival and a holdout meet, all figures are of one policy."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.browser.samples import close_to
from tests.pages import button, tab

loans = cl.datasets.german_credit().to_pandas()
CARD = {"data": loans, "higher_is": "negative", "segments": "housing"}
PAYOFF = {"tn": 1, "fn": -5, "review_pos": -0.8, "review_neg": 0.7}


def goal_said(root):
    return root.locator('[data-panel="goal"] output')


def test_a_goal_that_a_segments_own_cutoff_rules_out_is_not_met(connect):
    bridge = connect(cl.KSCutoffPicker("bad", "points", thresholds={"own": 490}, **CARD))
    root, w = bridge.root, bridge.widget
    button(root, "Goal").click()
    pages.type_into(root, "Limit", 15)
    root.get_by_label("Hold on new data").check()
    bridge.settle()
    expect(goal_said(root)).to_contain_text("cannot promise")
    button(root, "own").click()
    button(root, "Find").click()
    bridge.settle()
    expect(goal_said(root)).to_contain_text(
        f"Met, with bad rate of approved {w.point.bad_rate:.1%}"
    )
    assert w.point.bad_rate < 0.15
    expect(root.locator(".cl-notes output")).to_contain_text("Moved the cutoff for own")


def test_the_reviewers_capacity_counts_every_segment(connect):
    cuts = {"threshold": 520, "review_threshold": 530, "thresholds": {"own": 490}}
    bridge = connect(cl.KSCutoffPicker("bad", "points", payoff=PAYOFF, **cuts, **CARD))
    root, w = bridge.root, bridge.widget
    button(root, "Goal").click()
    pages.type_into(root, "Limit", 20)
    pages.type_into(root, "Review capacity", 5)
    bridge.settle()
    expect(goal_said(root)).to_contain_text("Met")
    assert (w.point.review_rate <= 0.05, w.point.bad_rate <= 0.2) == (True, True)
    assert w.thresholds == {"own": 490}


@pytest.mark.parametrize(
    "control", ['[data-best="ks"]', '[data-best="profit"]', '[data-optimum="profit"] text']
)
def test_an_optimum_keeps_a_knock_out(connect, control):
    w = cl.KSCutoffPicker("bad", "points", 480, thresholds={"rent": 900}, payoff=PAYOFF, **CARD)
    bridge = connect(w)
    bridge.root.locator(control).click()
    bridge.settle()
    assert w.thresholds == {"rent": 900}
    name = "ks" if "ks" in control else "profit"
    policies = (cl.Policy(t, None, w.thresholds, "negative") for t in range(380, 680))
    every = [getattr(w.evaluation.at(policy, "housing"), name) for policy in policies]
    assert getattr(w.point, name) == close_to(max(every))


def test_best_ks_says_that_it_emptied_the_band(connect):
    bridge = connect(cl.KSCutoffPicker("bad", "points", 480, review_threshold=500, **CARD))
    bridge.root.locator('[data-best="ks"]').click()
    bridge.settle()
    assert bridge.widget.threshold == bridge.widget.review_threshold == 519
    expect(bridge.root.locator(".cl-notes output")).to_contain_text("No row is reviewed")


def test_a_holdout_and_a_rival_are_under_the_whole_policy(connect):
    first, later = loans[:600], loans[600:].assign(housing=loans["housing"].str.upper())
    options = {"data": first, "holdout": later, "segments": "housing", "review_threshold": 0.3}
    w = cl.KSCutoffPicker("bad", ["pd_logit", "pd_gbm"], 0.6, thresholds={"own": 0.2}, **options)
    root = connect(w).root
    decided = w.policy.decide(later["pd_logit"], later["housing"])
    tab(root, "Holdout").click()
    shown = pages.rows(root, "Holdout")["Holdout"]["approval_rate"]
    assert (
        shown
        == close_to(np.mean(decided == "approve"))
        == w.tables()["Holdout"]["approval_rate"][1]
    )
    tab(root, "Models").click()
    rival, flagged = pages.rows(root, "Models")["pd_gbm"], w.point.flag_rate
    w.focus = "pd_gbm"
    assert rival["approval_rate"] == close_to(w.point.approval_rate)
    assert (rival["threshold"], rival["review_threshold"]) == (w.threshold, w.review_threshold)
    assert w.point.flag_rate == pytest.approx(flagged, abs=0.003)


def test_a_holdout_without_the_segments_shows_no_rates(connect):
    later = cl.Evaluation(loans["bad"], loans["points"], higher_is="negative")
    w = cl.KSCutoffPicker("bad", "points", thresholds={"own": 490}, holdout=later, **CARD)
    root = connect(w).root
    tab(root, "Holdout").click()
    assert np.isnan(pages.rows(root, "Holdout")["Holdout"]["approval_rate"])
    assert np.isnan(w.tables()["Holdout"]["approval_rate"][1])
    expect(root).to_contain_text("has no column of segments")


def test_swaps_against_the_running_model_are_against_its_rule(connect):
    scores = {"champion": "pd_logit", "challenger": "pd_gbm"}
    w = cl.KSCutoffPicker("bad", scores, 0.4, data=loans, current={"champion": 0.3})
    w.focus = "challenger"
    root = connect(w).root
    tab(root, "Against today").click()
    today, now = loans["pd_logit"] >= 0.3, loans["pd_gbm"] >= w.threshold
    alone = {"challenger": (now & ~today).sum(), "champion": (today & ~now).sum()}
    swaps, table = pages.rows(root, "Swaps"), w.tables()["Swap sets"]
    assert {"challenger": swaps["out"]["rows"], "champion": swaps["in"]["rows"]} == alone
    assert dict(zip(table["flagged_only_by"], table["rows"], strict=True)) == alone


def test_plots_show_the_policys_figures_and_say_whose_rows_they_draw(connect):
    root = connect(cl.KSCutoffPicker("bad", "points", thresholds={"own": 490}, **CARD)).root
    expect(root.locator(".cl-tag", has_text="gap")).to_have_text(
        f"gap {pages.metric(root, 'ks'):.3f}"
    )
    areas = {}
    for cell in pages.CELLS:
        path = root.locator(f'[data-region="{cell}"] path').get_attribute("d")
        boxes = np.array(re.findall(r"M([\d.]+),([\d.]+)V([\d.]+)H([\d.]+)", path), float)
        areas[cell] = ((boxes[:, 3] - boxes[:, 0]) * (boxes[:, 1] - boxes[:, 2])).sum()
    shaded = areas["tp"] / (areas["tp"] + areas["fn"])
    assert shaded == pytest.approx(pages.metric(root, "recall"), abs=0.02)
    button(root, "rent").click()
    expect(root.locator(".cl-distributions")).to_contain_text("bads in rent")


def test_a_move_from_decline_to_review_is_shown(connect):
    today = cl.Policy(505, 520, higher_is="negative")
    root = connect(
        cl.KSCutoffPicker("bad", "points", 490, review_threshold=520, current=today, **CARD)
    ).root
    moves = {name: row["rows"] for name, row in pages.rows(root, "Swaps").items() if row["rows"]}
    assert moves == {"flagged to reviewed": loans["points"].between(490, 505, "left").sum()}
    expect(root.locator('[data-change="sentence"]')).to_contain_text("review rate up from")
    expect(root.locator('[data-row="today"]')).to_contain_text("decline below 505; review the rest")


def test_who_is_affected_has_todays_ratios(connect):
    today = cl.Policy(500, thresholds={"rent": 530}, higher_is="negative")
    root = connect(cl.KSCutoffPicker("bad", "points", current=today, reference="own", **CARD)).root
    tab(root, "Who is affected").click()
    approved = loans.assign(passed=~today.flag(loans["points"], loans["housing"]))
    rates = approved.groupby("housing")["passed"].mean()
    shown = pages.rows(root, "Who is affected")
    assert {name: row["approval_ratio_today"] for name, row in shown.items()} == close_to(
        dict(rates / rates["own"])
    )


def test_the_verdict_is_pythons_and_is_gone_while_the_cutoff_is_elsewhere(connect, export):
    w = cl.KSCutoffPicker("bad", "points", current=470, payoff={"tn": 1, "fn": -5}, **CARD)
    bridge = connect(w)
    verdict = bridge.root.locator("[data-verdict-is]")
    for threshold, said in ((w.threshold, "better"), (420, "worse")):
        pages.type_threshold(bridge.root, threshold)
        bridge.settle()
        change = w.evaluation.change(threshold, 470)
        assert change.verdict == said
        expect(verdict).to_have_attribute("data-verdict-is", said)
        ends = map(float, verdict.get_attribute("data-interval").split())
        assert list(ends) == pytest.approx([change["low"][-1], change["high"][-1]], rel=0.05)
    pages.type_threshold(bridge.root, 530)
    expect(verdict).to_have_count(0)  # Python has not answered

    for w.min_group in (10, 1):
        root = export(w)
        expect(root.locator("[data-verdict-is]")).to_contain_text("Worse than today")
        pages.drag(root, 80)
        expect(root.locator('[data-verdict="change"]')).to_contain_text("is tested at the proposal")


def test_with_payoffs_the_bold_line_favours_the_model_that_earns_more(connect):
    """One model ranks better, but misses the few frauds that hold the money."""
    rng = np.random.default_rng(0)
    fraud = rng.random(20_000) < 0.05
    is_large = fraud & (rng.random(20_000) < 0.25)
    noise = rng.normal(size=(2, 20_000))
    models = {
        "ranker": noise[0] + 3 * fraud - 2.5 * is_large,
        "earner": noise[1] + 0.7 * fraud + 3 * is_large,
    }
    money = {"amount": np.where(is_large, 900, 30), "payoff_per_amount": {"fn": -1}}
    bridge = connect(cl.KSCutoffPicker(fraud, models, 2.0, **money))
    bridge.settle()
    expect(bridge.root.locator('[data-verdict="money"] b')).to_have_text(
        "ranker earns less than earner."
    )
    expect(bridge.root.locator('[data-verdict="models"]')).to_contain_text("ranker ranks better")


def test_the_most_profit_shown_is_never_less_than_the_handles(connect):
    y, s = cl.simulate(30_000, base_rate=0.3)
    halves = np.where(np.arange(len(y)) % 2, "odd", "even")
    payoff = {"tn": 1, "fn": -2}
    w = cl.KSCutoffPicker(y, s, segments=halves, thresholds={}, payoff=payoff, view="profit")
    bridge = connect(w)
    button(bridge.root, "Most profitable for each").click()
    for name in ("odd", "even"):
        button(bridge.root, name).click()
        bridge.settle()
        most = bridge.root.locator("[data-caption=profit] b").first
        assert float(most.get_attribute("data-value")) == w.point.profit


def test_a_segments_cutoff_is_moved_along_two_curves_and_no_more(connect):
    root = connect(cl.KSCutoffPicker("bad", "points", thresholds={"own": 490}, **CARD)).root
    button(root, "own").click()
    expect(root.locator(".cl-main-plot")).to_contain_text("below their cutoffs")
    expect(root.locator("[data-curve], [data-optimum=ks]")).to_have_count(0)
