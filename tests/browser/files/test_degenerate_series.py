"""A series with little or nothing to draw never breaks a view, and the legend says why."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import cutline as cl

pytestmark = pytest.mark.slow

SIZES = {"usual": 900, "also usual": 900, "open": 300, "good": 300, "bad": 300, "tiny": 2}
OPTIONS = {"missing": "keep_unlabelled", "payoff": {"tn": 1, "fn": -4}}

EVERY_VIEW = """async (root) => {
  const drawn = () => new Promise((done) => setTimeout(done));
  const tabs = () => [...root.querySelectorAll('[aria-label="View"] [role="tab"]')];
  const more = () => root.querySelector('[aria-label="More views"]');
  const faults = [];
  const check = async (view) => {
    await drawn();
    if (/NaN|undefined/.test(root.querySelector(".cl-main-plot").textContent)) faults.push(view);
  };
  for (const tab of tabs()) { tab.click(); await check(tab.textContent); }
  for (const { value } of [...(more()?.options ?? [])].filter((o) => o.value)) {
    more().value = value;
    more().dispatchEvent(new Event("change", { bubbles: true }));
    await check(value);
  }
  const seen = tabs().length;
  tabs()[0].click();
  await drawn();
  return [seen > 1, faults];
}"""


def loans(decimals):
    rng = np.random.default_rng(0)
    part = np.repeat(list(SIZES), list(SIZES.values()))
    score = rng.uniform(0.06, 0.94, len(part)).round(decimals)
    odd = [part == "open", part == "good", part == "bad"]
    y = np.select(odd, [np.nan, 0, 1], rng.random(len(part)) < score)
    names = [*SIZES]
    names.insert(2, "empty")
    return pd.DataFrame({"y": y, "p": score, "part": pd.Categorical(part, names, ordered=True)})


def assert_every_view_draws(root):
    assert root.evaluate(EVERY_VIEW) == [True, []]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    ("widget", "keyword", "trait", "decimals"),
    [
        (cl.ROCExplorer, "period", "selected_period", 1),
        (cl.KSCutoffPicker, "period", "selected_period", 4),
        (cl.ROCExplorer, "segments", "segment", 4),
        (cl.KSCutoffPicker, "segments", "segment", 1),
    ],
)
def test_selecting_any_part(export, connect, live, widget, keyword, trait, decimals):
    w = widget("y", "p", data=loans(decimals), **{keyword: "part"}, **OPTIONS)
    bridge = live and connect(w)
    for name in ("tiny", "good", "bad", "open"):
        setattr(w, trait, name)
        if live:
            bridge.settle()
        root = bridge.root if live else export(w)
        assert_every_view_draws(root)
        if live and name == "good" and widget is cl.ROCExplorer:
            expect(root.locator("[data-legend]").first).to_contain_text("good: one class")
    if live:
        expect(root.locator("[data-legend]").first).to_contain_text("open: no outcomes")


@pytest.mark.parametrize("decimals", [1, 4])
def test_a_reader_picks_periods_whose_counts_a_file_estimates(export, decimals):
    frame = loans(decimals).query("part != 'tiny'")
    # One period has a lone row above the cutoff, so that only its totals can be exact.
    frame.loc[frame["part"] == "also usual", "p"] = [0.9, *[0.2] * 899]
    w = cl.KSCutoffPicker("y", "p", 0.5, data=frame, period="part", **OPTIONS)
    w.selected_period = "also usual"
    root = export(w)
    expect(root.locator("[data-legend]").first).to_contain_text("also usual")
    assert_every_view_draws(root)
    root.get_by_label("Period to overlay").select_option("open")
    expect(root.locator("[data-legend]").first).to_contain_text("open: no outcomes")
    assert_every_view_draws(root)


@pytest.mark.parametrize("widget", [cl.ROCExplorer, cl.KSCutoffPicker])
def test_holdouts_and_folds(export, connect, widget):
    frame = loans(2)
    whole = cl.Evaluation("y", "p", data=frame, **OPTIONS)
    holdouts = {name: part for name, part in whole.by("part").items() if "usual" not in name}
    for w in (
        widget(whole, holdout=holdouts),
        widget("y", "p", data=frame, folds="part", **OPTIONS),
    ):
        assert_every_view_draws(export(w))
        assert_every_view_draws(connect(w).root)


def test_the_gains_table_shows_the_rows_with_an_outcome(export):
    w = cl.KSCutoffPicker("y", "p", data=loans(1), view="gains", **OPTIONS)
    cells = export(w, min_group=1).locator('[data-column="labelled"]')
    shown = [float(cell.get_attribute("data-value")) for cell in cells.all()]
    assert shown == w.tables()["Gains table"]["labelled"].tolist()


def test_every_psi_above_the_line_has_a_diamond_or_a_ring(connect):
    rng, period = np.random.default_rng(0), np.repeat(np.arange(8), [20, *[2_000] * 7])
    y, score = rng.random(len(period)) < 0.2, rng.normal(0.6 * (period == 7))
    root = connect(cl.KSCutoffPicker(y, score, period=period)).root
    for kind in ("marks", "rings"):
        path = root.locator(f'[data-plot="PSI over time"] .cl-period-{kind}')
        assert path.get_attribute("d").count("M") == 1
    expect(root).to_contain_text("○ is above it, but not a clear change")
