"""`Evaluation.change` against the rows, and against a bootstrap of them."""

import pickle

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline as cl
from cutline.core.change.bounds import z_after_choosing
from tests.policies import PAYOFF, PER_AMOUNT, Lender


def lender_and_table(seed, rows, lazy=False):
    lender = Lender(seed, rows=rows)
    ev = cl.Evaluation(
        *("y", "s"),
        data=duckdb.connect().from_df(lender.frame) if lazy else lender.frame,
        higher_is=lender.way,
        sample_weight="w" if lender.weighted else None,
        amount="amount",
        missing="keep_unlabelled",
        payoff=PAYOFF,
        payoff_per_amount=PER_AMOUNT if lender.with_amounts else None,
    ).at_base_rate(lender.base_rate)
    today = lender.sign * 0.7, None, {"south": lender.sign * 1.2}
    rules = (
        cl.Policy(cut, review_threshold=review, thresholds=own, higher_is=lender.way)
        for cut, review, own in (lender.cuts.values(), today)
    )
    return lender, today, ev.change(*rules, segments="region", chosen=False)


@pytest.mark.parametrize("seed", range(12))
def test_each_line_is_of_the_whole_policies_and_as_wide_as_a_bootstrap(seed):
    lender, today, table = lender_and_table(seed, 3_000)

    def figures():
        both = lender.figures(lender.zones(*today)), lender.figures(lender.zones())
        return np.array([[own[name] for name in table["metric"]] for own in both])

    assert np.array([table["today"], table["proposed"]]) == pytest.approx(figures())
    assert table["change"] == pytest.approx(table["proposed"] - table["today"])
    if seed < 4:
        frame, changes = lender.frame, []
        for draw in range(80):
            lender.frame = frame.sample(frac=1, replace=True, random_state=draw, ignore_index=True)
            changes.append(np.diff(figures(), axis=0)[0])
        width = 2 * 1.96 * np.std(changes, axis=0)
        assert table["high"] - table["low"] == pytest.approx(width, rel=0.25)


@pytest.mark.parametrize("seed", range(4))
def test_an_engine_gives_the_same_table(seed):
    here, there = (lender_and_table(seed, 600, lazy)[2].to_pandas() for lazy in (False, True))
    pd.testing.assert_frame_equal(here, there, rtol=1e-4)


def test_counts_give_the_table_of_their_rows():
    counts = {"scores": [1, 2, 3], "positives": [5, 20, 40], "negatives": [200, 60, 10]}
    y = np.repeat([1, 0], [65, 270])
    scores = np.repeat(counts["scores"] * 2, counts["positives"] + counts["negatives"])
    both = cl.Evaluation.from_counts(**counts), cl.Evaluation(y, scores)
    pd.testing.assert_frame_equal(*(ev.change(2, 3).to_pandas() for ev in both))


def test_copies_of_each_row_in_one_group_are_no_more_evidence():
    y, s = cl.simulate(3_000, 0.2)
    copies = np.repeat(np.arange(3_000), 4)
    once = cl.Evaluation(y, s).change(1.2, 0.1)
    copied = cl.Evaluation(y[copies], s[copies], groups=copies).change(1.2, 0.1)
    for end in ("low", "high"):
        assert copied[end] == pytest.approx(once[end], abs=5e-4)


def test_ten_new_approvals_that_all_repaid_prove_nothing():
    def verdict(repaid):
        counts = [1, 2, 3], [20, 0, 200], [500, repaid, 100]
        ev = cl.Evaluation.from_counts(*counts, payoff={"tn": 1, "fn": -5})
        return ev.change(3, 2, chosen=False).verdict

    assert (verdict(10), verdict(40)) == ("cannot tell", "better")


def test_an_optimum_needs_more_evidence_than_a_cutoff_from_elsewhere():
    ev = cl.Evaluation(
        "bad", "pd_gbm", data=cl.datasets.german_credit(), payoff={"tn": 1, "fn": -5}
    )
    best = ev.best("profit").threshold
    found, plain = ev.change(best, 0.5), ev.change(best, 0.5, chosen=False)
    assert found["low"][-1] < plain["low"][-1]
    assert found["high"][-1] == plain["high"][-1]
    assert "was chosen on these rows" in found.sentence()
    assert (found.verdict, ev.change(0.5, best).verdict) == ("better", "worse")
    assert ev.change(0.5, best)["high"][-1] == pytest.approx(-found["low"][-1])
    assert "chosen" not in ev.change(0.3, 0.5).sentence()
    assert pickle.loads(pickle.dumps(found)).sentence() == found.sentence()
    assert ev.change(0.3, 0.3).sentence().endswith("No row is decided differently.")


@pytest.mark.parametrize("cuts", [1, 2, 9])
def test_the_allowance_is_a_chi_square_quantile(cuts):
    expected = stats.chi2.ppf(0.95, 3 * cuts) ** 0.5
    assert z_after_choosing(cuts, 1.96, 0.95) == pytest.approx(expected, rel=0.005)


def test_without_payoffs_only_a_rule_that_gives_up_nothing_is_better():
    y, s = cl.simulate(20_000, 0.2)
    part = np.arange(len(y)) % 2
    ev = cl.Evaluation(y, s)
    assert "trades one error for the other" in ev.change(0.7, 2.0).sentence()
    uneven = cl.Policy(-0.3, thresholds={1: 2.2})
    even = ev.at_flag_rate(ev.at(uneven, segments=part).flag_rate).threshold
    assert ev.change(even, uneven, part).verdict == "better"
    assert ev.change(uneven, even, part).verdict == "worse"


def test_approving_rows_that_have_no_outcome_cannot_be_judged():
    y, s = cl.simulate(20_000, 0.2)
    known = np.where(s < 1, y, np.nan)
    ev = cl.Evaluation(known, s, missing="keep_unlabelled", payoff={"tn": 1, "fn": -20})
    looser = ev.change(1.5, 1)
    assert looser.verdict == "cannot tell"
    assert np.isnan(looser["low"][-1])
    assert looser["change"][1] == pytest.approx(((s >= 1) & (s < 1.5)).mean())
    tighter, swapped = ev.change(0, 1), y[(s >= 0) & (s < 1)]
    assert tighter["change"][-1] == pytest.approx(20 * swapped.sum() - (1 - swapped).sum())
    assert tighter.verdict == "better"
