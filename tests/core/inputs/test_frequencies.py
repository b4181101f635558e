"""Tables of counts in which some outcomes are not known yet."""

import pickle

import numpy as np
import pandas as pd
import pytest

import cutline as cl


def counted_and_expanded(seed):
    rng = np.random.default_rng(seed)
    lines = pd.DataFrame({"month": np.repeat([1, 2, 3], 8), "score": rng.integers(9, size=24) / 10})
    lines[["bad", "good", "open"]] = rng.integers(30, size=(24, 3))
    lines.loc[lines["month"] == 1, "open"] = 0
    lines.loc[lines["month"] == 3, ["bad", "good"]] = 0
    lines.loc[23, "score"] = 0.95
    outcomes = {"bad": 1, "good": 0, "open": np.nan}
    rows = pd.concat(
        lines.loc[lines.index.repeat(lines[n])].assign(y=y) for n, y in outcomes.items()
    )
    options = {"higher_is": ("positive", "negative")[seed % 2]}
    counted = cl.Evaluation.from_counts(
        "score", "bad", "good", unlabelled="open", data=lines, **options
    )
    expanded = cl.Evaluation("y", "score", data=rows, missing="keep_unlabelled", **options)
    return counted, expanded, lines, rows


@pytest.mark.parametrize("seed", range(4))
def test_every_figure_equals_that_of_the_expanded_rows(seed):
    def figures(ev, month):
        tables = ev.table(), ev.gains_table(), ev.at_base_rate(0.1).gains_table(4)
        tables += ev.over_time(month, 0.4), cl.summary(ev.by(month), 0.4)
        return [table.to_pandas() for table in tables]

    counted, expanded, lines, rows = counted_and_expanded(seed)
    for ev in (counted, pickle.loads(pickle.dumps(counted))):
        both = figures(ev, lines["month"]), figures(expanded, rows["month"])
        for found, expected in zip(*both, strict=True):
            pd.testing.assert_frame_equal(found, expected)


def test_the_gains_table_counts_the_rows_with_an_outcome_only_if_some_lack_one():
    counted, _, _, rows = counted_and_expanded(0)
    table, bands = counted.gains_table([0.45]), rows.groupby(rows["score"] < 0.45)["y"]
    assert table["rows"].tolist() == bands.size().tolist()
    assert table["labelled"].tolist() == bands.count().tolist()
    assert table["bads"][1] / table["rows"][1] == pytest.approx(bands.mean()[True], abs=0.02)
    none_open = cl.Evaluation.from_counts([1, 2], [1, 2], [2, 1], unlabelled=[0, 0])
    assert "labelled" not in list(none_open.gains_table())


@pytest.mark.parametrize(
    ("positives", "unlabelled", "message"),
    [
        ([1, np.nan], None, "positives has 1 missing.*unlabelled="),
        ([1, 2], [1, np.nan], "unlabelled has 1 missing.*Give 0"),
        ([1, 2], [1, -1], "unlabelled has 1 negative"),
        ([1, 2], [1, 0.5], "unlabelled has 1 fractional"),
        ([1, 2], [1], "unlabelled"),
    ],
)
def test_bad_counts_are_refused(positives, unlabelled, message):
    with pytest.raises(ValueError, match=message):
        cl.Evaluation.from_counts([1, 2], positives, [2, 1], unlabelled=unlabelled)
