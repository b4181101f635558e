"""How often `Evaluation.change` calls equally good rules different."""

import numpy as np
import pytest

import cutline as cl

pytestmark = pytest.mark.slow


def flat_book(rng, rows, kind):
    """One in six is bad at every score, so with these payoffs every cutoff earns the same."""
    customer = np.arange(rows) // (4 if kind == "groups" else 1)
    y = (rng.random(rows) < 1 / 6)[customer]
    options = {
        "weights": {"sample_weight": rng.lognormal(0, 0.8, rows)},
        "groups": {"groups": customer},
        "amounts": {"amount": rng.lognormal(0, 1, rows)},
    }.get(kind, {})
    options["payoff_per_amount" if kind == "amounts" else "payoff"] = {"tn": 1, "fn": -5}
    return cl.Evaluation(y, rng.random(rows)[customer] + 0.01 * rng.random(rows), **options)


@pytest.mark.parametrize("kind", ["plain", "weights", "groups", "amounts"])
@pytest.mark.parametrize("rows", [200, 2_000])
def test_equal_rules_are_called_different_one_time_in_twenty_at_most(kind, rows):
    rng, runs = np.random.default_rng(0), 400
    called = np.zeros(3)
    for _ in range(runs):
        ev = flat_book(rng, rows, kind)
        proposals = 0.55, 0.9, ev.best("profit").threshold
        called += [ev.change(cut, 0.5).verdict != "cannot tell" for cut in proposals]
    print(kind, rows, called / runs)
    assert (called / runs <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / runs)).all()


def test_and_so_is_the_best_cutoff_for_each_segment():
    rng, runs, part, called = np.random.default_rng(0), 200, np.arange(2_000) % 5, 0
    for _ in range(runs):
        ev = flat_book(rng, 2_000, "plain")
        own = {name: each.best("profit").threshold for name, each in ev.by(part).items()}
        called += ev.change(cl.Policy(0.5, thresholds=own), 0.5, part).verdict != "cannot tell"
    print(called / runs)
    assert called / runs <= 0.05
