"""The search that skips splits, against the one that tries them all."""

import numpy as np
import pytest

import cutline as cl
from cutline.core.sample import sample_of
from cutline.core.search import search

ROWS = 9_000


@pytest.mark.parametrize("seed", range(40))
def test_skipping_splits_changes_no_answer(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    y, s = cl.simulate(ROWS, rng.choice([0.01, 0.4]), rng.choice([0, 1.5]), seed=seed)
    s = s.round(rng.choice([1, 3, 12])).astype(rng.choice(["f4", "f8"]))
    cells = ("tp", "fp", "fn", "tn")
    options = {"payoff": dict(zip(cells, rng.integers(-3, 4, 4).tolist(), strict=True))}
    if seed % 2:
        options["sample_weight"] = rng.lognormal(size=ROWS)
    if seed % 3 == 0:
        options["amount"] = rng.lognormal(size=ROWS) - seed % 4
        options["payoff_per_amount"] = {"fn": -1, "tn": 0.1}
    if seed % 5 == 0:
        y, options["missing"] = np.where(rng.random(ROWS) < 0.2, np.nan, y), "keep_unlabelled"
    sample = sample_of(
        cl.Evaluation(y, s, higher_is=rng.choice(["positive", "negative"]), **options)
    )
    sample = sample.with_base_rate(0.2 if seed % 7 == 0 else None)

    def answers():
        best = [search.best(sample, "profit", sign=sign).threshold for sign in (1, -1)]
        return best, [search.near_best_range(sample, share) for share in (0.02, 0.3)]

    found = answers()
    monkeypatch.setattr(search, "can_bound", lambda *_: False)
    assert found == answers()
