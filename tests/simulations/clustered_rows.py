"""Rows in groups, from a population whose AUC, rates and probabilities are known exactly."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

GAP = 1.2
AUC = ndtr(GAP / np.sqrt(2))


class Clustered(NamedTuple):
    """Each row alone is binormal. `outcomes` and `scores` are correlations within a group."""

    groups: int
    size: int | str
    outcomes: float
    scores: float
    base_rate: float = 0.3

    def sizes(self, rng):
        if self.size == "uneven":
            return np.clip(np.rint(rng.lognormal(2.3, 1, self.groups)), 2, 200).astype(int)
        return np.full(self.groups, self.size)

    def draw(self, rng):
        """The outcomes, two equally good models' true probabilities, and the groups."""
        group = np.repeat(np.arange(self.groups), self.sizes(rng))

        def noise(shared):
            own = np.sqrt(1 - shared) * rng.standard_normal(len(group))
            return own + np.sqrt(shared) * rng.standard_normal(self.groups)[group]

        y = noise(self.outcomes) < ndtri(self.base_rate)
        if not len(set(group[y])) >= 2 or not len(set(group[~y])) >= 2:
            return self.draw(rng)
        first, second = (GAP * y + noise(self.scores) for _ in range(2))
        return y, self.probability(first), self.probability(second), group

    def probability(self, score):
        return expit(logit(self.base_rate) + GAP * (score - GAP / 2))

    def rates(self, threshold):
        score = (logit(threshold) - logit(self.base_rate)) / GAP + GAP / 2
        recall, fpr = ndtr(GAP - score), ndtr(-score)
        tp, fp = recall * self.base_rate, fpr * (1 - self.base_rate)
        return {
            "recall": recall,
            "fpr": fpr,
            "precision": tp / max(tp + fp, 1e-300),
            "flag_rate": tp + fp,
            "bad_rate": (self.base_rate - tp) / max(1 - tp - fp, 1e-300),
            "accuracy": tp + 1 - self.base_rate - fp,
            "base_rate": self.base_rate,
        }
