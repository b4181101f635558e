"""`groups=` in a widget: its tables, its holdout, and what a file keeps."""

import numpy as np
import pandas as pd
import pytest

import cutline as cl
from cutline.core.sample import sample_of
from cutline.scene.privacy.steps import choose_steps, round_cuts
from tests.simulations.clustered_rows import Clustered


def visits(seed=0, groups=150):
    rng = np.random.default_rng(seed)
    y, p, q, g = Clustered(groups, 8, 0.7, 0.7).draw(rng)
    columns = {"y": y, "p": p, "q": q, "who": [f"patient-{n:04}" for n in g]}
    more = {"site": np.where(g < 2, "tiny", np.where(g % 2, "east", "west")), "month": g % 3}
    return pd.DataFrame(columns | more | {"w": rng.uniform(0.5, 2, len(y))})


@pytest.mark.parametrize("weight", [None, "w"])
def test_a_widgets_tables_are_those_of_the_evaluation(weight):
    rows, later = visits(), visits(1)
    shared = {"groups": "who", "sample_weight": weight}
    w = cl.ROCExplorer(
        *("y", "p", 0.3),
        **{"data": rows, "segments": "site", "reference": "west", "period": "month"},
        **{"holdout": later, **shared},
    )
    ev, tables = cl.Evaluation("y", "p", data=rows, **shared), w.tables()
    for name, table, columns in [
        ("Over time", ev.over_time("month", 0.3), ["bad_rate_low", "base_rate_high", "gini_low"]),
        ("Who is affected", ev.disparity("site", 0.3, reference="west"), ["low", "high"]),
    ]:
        for column in columns:
            assert tables[name][column] == pytest.approx(table[column], nan_ok=True)
    holdout = next(table for name, table in tables.items() if "oldout" in name)
    assert holdout["auc_low"][-1] == cl.Evaluation("y", "p", data=later, **shared).auc_interval()[0]


def test_cutoffs_that_flag_whole_groups_widen_the_interval():
    rng = np.random.default_rng(0)
    g = np.arange(200).repeat(20)
    rows = pd.DataFrame({"p": rng.random(4000), "g": g, "site": np.where(g % 2, "a", "b"), "m": 0})
    rows["y"] = rng.random(4000) < rows.p
    w = cl.ROCExplorer("y", "p", 0.5, data=rows, groups="g", segments="site", period="m")
    for cutoffs in ({"a": 0.5}, {"a": 0.05, "b": 0.95}, {"a": 0.3, "b": 0.7}):
        w.thresholds = cutoffs
        table = w.tables()["Over time"]
        approved = (rows.p < rows.site.map(cutoffs).fillna(0.5)).groupby(g).mean()
        width = table["approval_rate_high"][0] - table["approval_rate_low"][0]
        assert width == pytest.approx(3.92 * approved.sem(), rel=0.1)


@pytest.mark.parametrize("scores", [0.0, 1.0])
def test_each_step_of_a_file_holds_min_group_groups(scores):
    y, p, _, g = Clustered(200, "uneven", 1, scores).draw(np.random.default_rng(0))
    sample = sample_of(cl.Evaluation(y, p, groups=g))
    steps = choose_steps(sample.counts, [0.3], round_cuts(sample, 10, None), 10)
    edges = steps.positions[steps.is_edge]
    groups = pd.Series(g).groupby(edges.searchsorted(p, "right")).nunique()
    assert groups.min() >= 10
    assert len(groups) >= 10


@pytest.mark.parametrize("kind", [cl.ROCExplorer, cl.CalibrationWidget, cl.Workbench])
def test_a_file_names_no_group_and_merges_a_segment_of_two(kind, tmp_path):
    w = kind("y", "p", data=visits(), groups="who", segments="site", intervals=True)
    w.to_html(tmp_path / "page.html")
    assert "patient" not in (tmp_path / "page.html").read_text()
    saved = w.get_state()["_saved"]
    assert [s["name"] for s in saved["series"][1:]] == ["east", "west", "Other"]
    assert saved["groups"] == 150


@pytest.mark.parametrize("groups", ["who", None])
def test_subtraction_in_a_file_does_not_give_away_one_groups_outcome(groups):
    """One patient's 30 rows are a site of their own, and the other sites' sums are subtracted."""
    rng, who, guessed = np.random.default_rng(0), np.arange(60).repeat(30), []
    p, site = np.linspace(0.4, 0.6, 60)[who], np.where(who == 20, "alone", "rest")
    for _ in range(20):
        y = (rng.random(60) < 0.5)[who]
        rows = pd.DataFrame({"y": y, "p": p, "who": who, "site": site})
        w = cl.ROCExplorer("y", "p", 0.5, data=rows, groups=groups, segments="site")
        sums = w.get_state()["_saved"]["stops"]["sums"]
        alone = sums["main"]["pos_weight"] - sums["segment:site:rest"]["pos_weight"]
        guessed.append((alone > 15) == y[who == 20][0])
    assert np.mean(guessed) < 0.8 if groups else all(guessed)
