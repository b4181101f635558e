"""Where outcomes are missing evenly, rows with none count in volumes and in nothing else."""

import pickle

import numpy as np
import pytest

import cutline as cl
from cutline.core.counts.cuts import spread_cuts
from cutline.core.sample import sample_of
from tests.core.samples import close, matrix

KEEP = {"missing": "keep_unlabelled"}


def draw(seed, rows=200):
    rng = np.random.default_rng(seed)
    s = rng.normal(size=rows).round(1 + seed % 3)
    y = np.where(rng.random(rows) < 0.3, np.nan, rng.normal(size=rows) < s)
    return y, s, rng.integers(0, 4, rows) if seed % 2 else np.ones(rows)


@pytest.mark.parametrize("higher_is", ["positive", "negative"])
@pytest.mark.parametrize("seed", range(6))
def test_volumes_include_them_and_outcomes_do_not(seed, higher_is):
    y, s, w = draw(seed)
    options = {"sample_weight": w if seed % 2 else None, "amount": s, "higher_is": higher_is}
    ev, known = (cl.Evaluation(y, s, missing=m, **options) for m in ("keep_unlabelled", "drop"))
    sample = sample_of(ev)
    assert (ev.rows, ev.dropped) == (known.rows, 0)
    assert sample.unlabelled == (np.isnan(y) & (w > 0)).sum()
    for figure in ("auc", "ks", "average_precision", "base_rate", "auc_variance"):
        assert getattr(ev, figure) == getattr(known, figure)
    assert matrix(ev.at(ev.ks_threshold)) == matrix(known.at(known.ks_threshold))
    assert ev.at(ev.ks_threshold).flagged == ev.best("ks").flagged
    (cuts, end) = sample.counts.every_cut()
    assert [*cuts, *end] == [*np.unique(s[w > 0]), np.inf]
    for threshold in sample.counts.thresholds_for([*cuts[::9], np.inf]):
        point, flagged = ev.at(threshold), (s >= threshold) == (higher_is == "positive")
        assert matrix(point) == matrix(known.at(threshold))
        assert point.flagged == w[flagged].sum()
        assert point.approval_rate == close(w[~flagged].sum() / w.sum())
    corners = sample.scope(sample.ranks.corner_sums())["flagged"]
    reach = np.greater_equal if higher_is == "positive" else np.less_equal
    assert corners.tolist() == [w[reach(s, t)].sum() for t in np.unique(s[(y == 1) & (w > 0)])]


def test_spread_cuts_reach_scores_that_only_they_have():
    y, s, _ = draw(2, 20_000)
    y[s > 1] = np.nan
    cuts = spread_cuts(sample_of(cl.Evaluation(y, s, **KEEP)).counts)
    assert np.diff(np.sort(s).searchsorted(cuts)).max() < 60


def test_each_segment_keeps_its_own():
    y, s, w = draw(1)
    segment = np.where(np.isnan(y), np.where(s > 0, "none known", "some"), "all known")
    segment[(s > 0) & ~np.isnan(y)] = "some"
    ev = cl.Evaluation(y, s, sample_weight=w, **KEEP)
    parts = pickle.loads(pickle.dumps(ev)).by(segment)
    assert list(parts) == ["all known", "none known", "some"]
    for name, part in parts.items():
        own = (segment == name) & (w > 0)
        assert sample_of(part).unlabelled == np.isnan(y[own]).sum()
        assert part.at(1.5).flag_rate == close(w[own & (s >= 1.5)].sum() / w[own].sum())
    empty = parts["none known"]
    assert empty.rows == 0
    assert np.isnan([empty.auc, empty.base_rate, empty.ks_threshold, empty.at(1.5).bad_rate]).all()


def test_they_need_a_score_but_no_amount():
    y, s = ["bad", "good", None, "", "good", None], [0.9, 0.1, 0.8, None, 0.2, 0.3]
    ev = cl.Evaluation(y, s, amount=[5, 5, None, 5, None, 5], pos_label="bad", **KEEP)
    assert (ev.rows, sample_of(ev).unlabelled, ev.dropped) == (2, 2, 2)
    assert (ev.at(0.5).flag_rate, ev.at(0.5).tp_amount) == (0.5, 5)


def test_refusals():
    with pytest.raises(ValueError, match="keep_unlabelled"):
        cl.Evaluation([0, 1, None], [1, 2, 3])
    with pytest.raises(ValueError, match="only one class"):
        cl.Evaluation([0, 1, None], [1, None, 3], **KEEP)
