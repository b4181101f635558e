"""Outcomes that are missing more at some scores than at others, and choosing rows to label."""

import pickle

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

import cutline as cl
from tests.core.samples import close, matrix

KEEP = {"missing": "keep_unlabelled"}
PAYOFF = {"tn": 1, "fn": -3}


def loans(rows=4_000, seed=0):
    rng = np.random.default_rng(seed)
    p = rng.beta(1.5, 5, rows)
    return 1.0 * (rng.random(rows) < p), p, rng


def by_grade(weighted=False):
    """Labels for five grades, with the weights that make each grade whole again."""
    y, p, rng = loans()
    grade = np.minimum((p * 8).astype(int), 4)
    own = rng.integers(1, 4, len(y)) * 1.0 if weighted else np.ones(len(y))
    seen = np.concatenate([rng.permutation(np.flatnonzero(grade == g))[:60] for g in range(5)])
    factors = np.bincount(grade, own) / np.bincount(grade[seen], own[seen])
    labels = np.full(len(y), np.nan)
    labels[seen] = y[seen]
    return labels, (grade + 0.5) / 8, own, seen, own[seen] * factors[grade[seen]]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("higher_is", ["positive", "negative"])
def test_labelled_rows_stand_for_their_grade_and_volumes_stay_exact(weighted, higher_is):
    y, s, own, seen, weights = by_grade(weighted)
    options = {"higher_is": higher_is, "payoff": PAYOFF}
    ev = cl.Evaluation(y, s, sample_weight=own if weighted else None, **options, **KEEP)
    same = cl.Evaluation(y[seen], s[seen], sample_weight=weights, **options)
    sign = 1 if higher_is == "positive" else -1
    for each in (ev, pickle.loads(pickle.dumps(ev))):
        assert each.estimated
        assert each.auc == close(roc_auc_score(y[seen], sign * s[seen], sample_weight=weights))
        expected = average_precision_score(y[seen], sign * s[seen], sample_weight=weights)
        assert each.average_precision == close(expected)
        point = each.at(0.3)
        assert matrix(point) == close(matrix(same.at(0.3)))
        assert point.profit == close(same.at(0.3).profit)
        assert point.flagged == own[sign * s > sign * 0.3].sum()


@pytest.mark.parametrize("groups", [None, np.arange(4_000) // 4])
def test_a_policy_is_checked_and_resampled_on_estimates(groups):
    y, s, *_ = by_grade()
    ev = cl.Evaluation(y, s, groups=groups, **KEEP)
    point = ev.at(0.3)
    for metric in ("bad_rate", "flag_rate"):
        goals = [
            {"metric": "recall", "at_most": {metric: getattr(point, metric) * k}}
            for k in (3, 1, 0.3)
        ]
        goals[0]["at_most"][metric] = min(goals[0]["at_most"][metric], 1)
        verdicts = [cl.Policy(0.3, goal=goal).check(ev).verdict for goal in goals]
        assert verdicts == ["holds", "cannot tell", "broken"]
    low, high = ev.threshold_interval(resamples=50)
    assert low <= ev.ks_threshold <= high
    assert ev.expected_best() == pytest.approx(ev.ks, abs=0.1)


def test_calibration_is_of_all_the_rows():
    y, s, _, seen, weights = by_grade()
    calibration = cl.Calibration(y, s, **KEEP)
    assert calibration.estimated
    assert calibration.brier == close(brier_score_loss(y[seen], s[seen], sample_weight=weights))


def test_a_whole_policy_has_exact_volumes_and_its_segments_add_up():
    y, p, rng = loans()
    segment, labels = rng.choice(["a", "b"], len(y)), np.where(rng.random(len(y)) < p, y, np.nan)
    ev = cl.Evaluation(labels, p, **KEEP)
    point = ev.at(cl.Policy(0.4, review_threshold=0.2, thresholds={"a": 0.3}), segments=segment)
    flagged = p >= np.where(segment == "a", 0.3, 0.4)
    assert (point.flagged, point.approved) == (flagged.sum(), (p < 0.2).sum())
    assert point.recall == pytest.approx(y[flagged].sum() / y.sum(), abs=0.05)
    assert sum(part.at(0.3).tp for part in ev.by(segment).values()) == close(ev.at(0.3).tp)
    assert ev.gains_table(4)["rows"].tolist() == [1_000] * 4
    assert ev.psi(p) == 0


@pytest.mark.parametrize("share", [0.02, 0.5, 0.98])
def test_outcomes_that_are_missing_evenly_change_nothing(share):
    for seed in range(20):
        y, p, rng = loans(seed=seed)
        labels = np.where(rng.random(len(y)) < share, y, np.nan)
        ev = cl.Evaluation(labels, p, **KEEP)
        assert not ev.estimated
        assert matrix(ev.at(0.3)) == matrix(cl.Evaluation(labels, p, missing="drop").at(0.3))


@pytest.mark.parametrize("sign", [1, -1])
def test_what_depends_on_a_stretch_with_no_outcomes_is_unknown(sign):
    y, p, _ = loans()
    approved, way = p < 0.3, "positive" if sign > 0 else "negative"
    ev = cl.Evaluation(
        np.where(approved, y, np.nan), sign * p, higher_is=way, payoff=PAYOFF, **KEEP
    )
    inside, beyond = ev.at(sign * 0.2), ev.at(sign * 0.4)
    assert not ev.estimated
    assert inside.bad_rate == close(y[p < 0.2].mean())
    assert inside.profit == (1 - 4 * y[p < 0.2]).sum()
    assert inside.profit_per_row == close(inside.profit / len(y))
    assert beyond.approved == (p < 0.4).sum()
    unknown = [inside.recall, inside.tp, beyond.bad_rate, beyond.profit, ev.base_rate]
    assert np.isnan([*unknown, *ev.rate_intervals(sign * 0.4)["low"][:7]]).all()
    assert ev.auc == close(roc_auc_score(y[approved], p[approved]))
    assert np.trapezoid(ev.roc()["tpr"], ev.roc()["fpr"]) == close(ev.auc)
    rates = ev.gains_table(sign * np.array([0.1, 0.2, 0.4]))["bad_rate"]
    assert np.isnan(rates[:2]).all()
    assert rates[2] == close(y[(p >= 0.1) & (p < 0.2)].mean())

    for confidence in (None, 0.95):
        found = ev.best("approval_rate", at_most={"bad_rate": 0.3}, confidence=confidence)
        assert found.approved == approved.sum()
    for metric in ("ks", "f1", "accuracy", "profit"):
        assert ev.best(metric).approved <= approved.sum()
    assert "without the" in ev.best("f1").searched
    with pytest.raises(ValueError, match=f"{(~approved).sum():,} rows with no outcome"):
        ev.best("recall", at_least={"precision": 0.3})


def test_a_stretch_in_the_middle_leaves_both_ends_known():
    y, p, _ = loans()
    ev = cl.Evaluation(np.where((p > 0.2) & (p < 0.4), np.nan, y), p, **KEEP)
    point = ev.at(0.4, review_threshold=0.2)
    assert (point.precision, point.bad_rate) == close((y[p >= 0.4].mean(), y[p < 0.2].mean()))
    assert np.isnan([point.review_pos, point.recall, ev.at(0.3).precision]).all()


def test_a_rival_is_judged_by_the_score_that_chose_the_labels():
    y, p, rng = loans()
    rival = p + rng.normal(0, 0.2, len(p))
    labels = np.where(rng.random(len(y)) < p**2 * 2, y, np.nan)
    chosen, other = (cl.Evaluation(labels, s, **KEEP) for s in (p, rival))
    truth = roc_auc_score(y, p) - roc_auc_score(y, rival)
    low, high = chosen.compare(other).interval
    assert low < truth < high
    assert other.compare(chosen).difference == close(-chosen.compare(other).difference)
    declined = [cl.Evaluation(np.where(p < 0.3, y, np.nan), s, **KEEP) for s in (p, rival)]
    assert np.isnan(declined[0].swap_set(declined[1], 0.3)["bad_rate"][0])


@pytest.mark.parametrize("labels", [None, np.full(4_000, np.nan)])
def test_scores_with_no_outcomes_have_volumes(labels):
    _, p, _ = loans()
    ev = cl.Evaluation(labels, p, **({} if labels is None else KEEP))
    assert (ev.rows, ev.unlabelled, ev.estimated) == (0, len(p), False)
    assert ev.at(0.3).flagged == (p >= 0.3).sum()
    assert ev.best("flag_rate", at_most={"flagged": 50}).flagged == 50
    change = ev.change(0.2, 0.3)
    assert change["low"][0] < np.mean((p >= 0.2) & (p < 0.3)) < change["high"][0]
    moved = cl.KSCutoffPicker(loans()[0], p, 0.3).policy.refit(cl.Evaluation(None, p / 2))
    assert moved.flag(p / 2).sum() == pytest.approx((p >= 0.3).sum(), abs=1)
    assert np.isnan([ev.auc, ev.at(0.3).precision, ev.at(0.3).tn]).all()
    assert pickle.loads(pickle.dumps(ev)).to_label(9).tolist() == ev.to_label(9).tolist()


@pytest.mark.parametrize("sign", [1, -1])
def test_each_round_chooses_new_rows_mostly_at_the_flagged_end(sign):
    y, p, _ = loans()
    p[:5], labels = np.nan, np.full(len(y), np.nan)
    options = {"higher_is": "positive" if sign > 0 else "negative", **KEEP}
    for n in (150, 100):
        ev = cl.Evaluation(labels, sign * p, **options)
        chosen = ev.to_label(n)
        assert len(set(chosen)) == n
        assert np.isnan(labels[chosen]).all()
        assert chosen.min() >= 5
        assert set(chosen) != set(ev.to_label(n, seed=1))
        labels[chosen] = y[chosen]
    ev = cl.Evaluation(labels, sign * p, **options)
    assert ev.estimated
    assert np.mean(p[~np.isnan(labels)] > np.nanquantile(p, 0.9)) > 0.2
    assert sorted(ev.to_label(10**6)) == np.flatnonzero(np.isnan(labels))[5:].tolist()


def test_to_label_refuses_what_it_cannot_do():
    with pytest.raises(ValueError, match="Every row has an outcome"):
        cl.Evaluation([0, 1], [1, 2]).to_label(1)
    with pytest.raises(ValueError, match="in memory"):
        cl.Evaluation.from_counts([1, 2], [1, 2], [2, 1], unlabelled=[3, 3]).to_label(1)
    with pytest.raises(ValueError, match="n must be a whole number"):
        cl.Evaluation(None, [1, 2]).to_label(0)


def test_a_segment_with_its_own_old_cutoff_has_its_own_stretch():
    y, p, rng = loans()
    segment = rng.choice(["own", "rent"], len(y))
    approved = p < np.where(segment == "own", 0.4, 0.2)
    ev = cl.Evaluation(np.where(approved, y, np.nan), p, **KEEP)
    parts = ev.by(segment)
    assert parts["own"].at(0.3).fn == y[(segment == "own") & (p < 0.3)].sum()
    assert np.isnan(parts["rent"].at(0.3).bad_rate)
    today = ev.at(cl.Policy(0.4, thresholds={"rent": 0.2}), segments=segment)
    assert today.bad_rate == close(y[approved].mean())


def test_a_month_with_all_its_outcomes_is_exact_however_the_last_one_drifted():
    y, p, _ = loans(8_000)
    month = np.arange(len(y)) % 4
    p[month == 3] += 0.3
    ev = cl.Evaluation(np.where(month == 3, np.nan, y), p, **KEEP)
    assert ev.estimated
    expected = [y[(month == m) & (p < 0.5)].mean() for m in range(3)]
    rates = ev.over_time(month, 0.5)["bad_rate"]
    assert rates[:3].tolist() == close(expected)
    assert np.isnan(rates[3])
