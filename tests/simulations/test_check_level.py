"""`Policy.check` calls a limit that is exactly met broken, or proven, at most 5% of the time."""

import numpy as np
import pytest
from scipy import stats

import cutline as cl

pytestmark = pytest.mark.slow
RUNS = 400
COST = ("cost", lambda c: (5 * c.fn + c.fp) / (c.tp + c.fp + c.fn + c.tn))


def draw(rng, rows, weighted):
    y = rng.random(rows) < 0.2
    y[:2] = True, False
    return cl.Evaluation(
        y,
        rng.normal(size=rows) + 1.5 * y,
        amount=rng.lognormal(5, 1.2, rows),
        sample_weight=rng.lognormal(0, 1, rows) if weighted else None,
        payoff_per_amount={"tn": 0.1, "fn": -0.5},
    )


def true_limits():
    tp, fp = 0.2 * stats.norm.sf(1 - 1.5), 0.8 * stats.norm.sf(1)
    fn, tn = 0.2 - tp, 0.8 - fp
    return {
        "precision": {"at_least": {"precision": tp / (tp + fp)}},
        "two": {"at_least": {"recall": tp / 0.2}, "at_most": {"fpr": fp / 0.8}},
        "f1": {"at_least": {"f1": 2 * tp / (2 * tp + fp + fn)}},
        "own": {"at_most": {COST: 5 * fn + fp}},
        "money": {"at_least": {"profit_per_row": np.exp(5 + 1.2**2 / 2) * (0.1 * tn - 0.5 * fn)}},
    }


@pytest.mark.parametrize("kind", true_limits())
@pytest.mark.parametrize(("rows", "weighted"), [(60, False), (3_000, False), (1_000, True)])
def test_false_verdicts_are_rare(kind, rows, weighted):
    policy = cl.Policy(1, goal={"metric": "recall", **true_limits()[kind]})
    rng = np.random.default_rng(rows)
    verdicts = [policy.check(draw(rng, rows, weighted)).verdict for _ in range(RUNS)]
    counts = verdicts.count("broken"), verdicts.count("holds")
    print(kind, rows, weighted, counts)
    assert max(counts) <= stats.binom.ppf(0.99, RUNS, 0.05)
