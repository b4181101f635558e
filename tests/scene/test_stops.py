import numpy as np
import pytest

import cutline as cl
from cutline.datasets.binormal import probabilities
from cutline.scene.wording.words import vocabulary
from tests import reference
from tests.widgets.wire import live_size, saved_size, sent


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_every_stop_holds_exact_counts(dtype):
    y, s = cl.simulate(20_000)
    s, weights = s.astype(dtype), np.random.default_rng(0).lognormal(size=len(y))
    stops = sent(cl.ROCExplorer(y, s, sample_weight=weights))["stops"]
    below = [(weights * y)[s < threshold].sum() for threshold in stops["thresholds"].tolist()]
    assert 1_000 < len(below) <= 2_000
    assert stops["main"]["pos_weight_below"] == pytest.approx(below)
    assert stops["thresholds"][0] <= s.min() <= s.max() < stops["thresholds"][-1]


def test_with_few_scores_every_split_is_a_stop(loans):
    data = sent(cl.ROCExplorer("bad", "points", data=loans))
    flagged = [reference.flags(loans["points"], t).sum() for t in data["stops"]["thresholds"]]
    assert data["complete"]
    assert len(set(flagged)) == len(flagged) == 198 + 1


def test_all_widgets_share_their_stops_and_presets_are_among_them(Widget):
    y, s = cl.simulate(30_000)
    ev = cl.Evaluation(y, probabilities(s, 0.05, 1.5))
    stops = sent(Widget(ev))["stops"]["thresholds"]
    assert np.array_equal(
        stops, sent(cl.ROCExplorer(y, ev._sample.source.scores))["stops"]["thresholds"]
    )
    assert {ev.best(metric).threshold for metric in ("ks", "f1", "accuracy")} <= set(stops)


def test_state_stays_small():
    rng = np.random.default_rng(0)
    y, s = cl.simulate(200_000)
    weights = rng.lognormal(size=len(y))
    money = {"amount": weights, "payoff_per_amount": {"tn": 0.1, "fn": -1}}
    assert saved_size(cl.ROCExplorer(y, s)) < 300_000
    assert saved_size(cl.ROCExplorer(y, s, sample_weight=weights, **money)) < 320_000
    segments = rng.integers(50, size=len(y))
    assert live_size(cl.ROCExplorer(y, s, sample_weight=weights, segments=segments)) < 2_000_000
    models = {name: s + rng.normal(size=len(y)) for name in range(10)}
    assert live_size(cl.ROCExplorer(y, models, sample_weight=weights)) < 2_000_000


Y, S = cl.simulate(5_000)


@pytest.mark.parametrize(
    ("scores", "kind", "low", "high"),
    [
        (S, "linear", -4.5, 6),
        (np.append(S[1:], 9999), "linear", -4.5, 6),
        (np.where(np.arange(len(S)) % 5, S, -9999), "linear", -4.5, 6),
        (np.exp(3 * S), "log", 1e-6, 1e8),
        (probabilities(S, 0.002, 1.5), "log", 1e-7, 1),
        (probabilities(S, 0.3, 1.5), "linear", 0, 1),
        (probabilities(S, 0.1, 1.5, overconfidence=5), "logit", 1e-20, 1),
    ],
)
def test_the_axis_suits_the_scores(scores, kind, low, high):
    axis = sent(cl.ROCExplorer(Y, scores))["axis"]
    assert axis["kind"] == kind
    assert low <= axis["low"] < axis["high"] <= high
    assert ((scores >= axis["low"]) & (scores <= axis["high"])).mean() > 0.79


@pytest.mark.parametrize(
    "scores",
    [
        [0.3] * 6,
        [0] * 6,
        [0, 0, 0, 0, 0, 1],
        [1e-300 * k for k in range(6)],
        [1, 2, 3, 4, 5, 1e200],
    ],
)
def test_awkward_scores_still_give_an_axis(scores, tmp_path):
    w = cl.Workbench([0, 1, 0, 0, 1, 1], scores)
    axis = sent(w)["axis"]
    assert -np.inf < axis["low"] < axis["high"] < np.inf
    assert w.to_html(tmp_path / "page.html").exists()


@pytest.mark.parametrize(
    ("action", "done"),
    [
        ("decline", "declined"),
        ("alert", "alerted"),
        ("Stop", "stopped"),
        ("deny", "denied"),
        ("hold", "held"),
        ("send to review", "sent to review"),
        ("rejected", "rejected"),
        ("leave alone", "left alone"),
        ("Phone home", "marked “Phone home”"),
    ],
)
def test_actions_are_put_in_the_past(action, done):
    assert vocabulary(("a", "b"), (action, "pass")).flag.done == done


def test_text_labels_name_the_classes():
    w = cl.KSCutoffPicker(["Fraud", "ok", " fraud", "Fraud"], [4, 1, 3, 2], pos_label="fraud")
    assert w.class_names == ("Fraud", "ok")


def test_a_logit_axis_ends_soon_after_the_classes_part():
    y, s = cl.simulate(2_000, 0.4, 4.0)
    p = 1 / (1 + np.exp(-5 * (s - 2)))
    assert p.max() > 1 - 1e-9
    assert sent(cl.ROCExplorer(y, p))["axis"] == {"kind": "logit", "low": 1e-5, "high": 1 - 1e-5}
