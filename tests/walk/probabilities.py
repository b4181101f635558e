"""Calibration figures from the rows, by numpy, scipy and scikit-learn. Imports no cutline."""

from functools import cached_property

import numpy as np
from scipy import optimize, special, stats
from sklearn.isotonic import IsotonicRegression

from tests.walk.printed import Between, Counted


class Probabilities:
    def __init__(self, rows, in_groups=False):
        self.known, self.in_groups = rows.y >= 0, in_groups
        self.rows = rows = rows.where(self.known)
        self.y, self.p, self.weight = rows.y, rows.score, rows.weight

    def mean(self, values, among=...):
        return np.average(values[among], weights=self.weight[among])

    @cached_property
    def line(self):
        """The intercept and slope of a logistic regression on the log odds."""
        x = np.column_stack([np.ones(len(self.p)), special.logit(self.p)])

        def gradient(line):
            return x.T @ (self.weight * (special.expit(x @ line) - self.y))

        return optimize.root(gradient, [0, 1], tol=1e-13).x

    @cached_property
    def isotonic(self):
        return IsotonicRegression(out_of_bounds="clip").fit(self.p, self.y, self.weight)

    @cached_property
    def levels(self):
        """Of the isotonic blocks. An end block of one class gets half a row of the other."""
        levels = np.unique(self.isotonic.y_thresholds_)
        return levels[2 * (levels[0] == 0) : len(levels) - 2 * (levels[-1] == 1)]

    def repaired(self, method, p):
        """By a map that is fitted on all the rows."""
        if method == "isotonic":
            return self.isotonic.predict(p)
        return special.expit(self.line[0] + self.line[1] * special.logit(np.clip(p, 0, 1)))

    @cached_property
    def figures(self):
        y, p = self.y, self.p
        brier, least = (self.mean((y - each) ** 2) for each in (p, self.repaired("isotonic", p)))
        uncertainty = self.mean(y) * (1 - self.mean(y))
        return {
            "brier": brier,
            "miscalibration": brier - least,
            "discrimination": uncertainty - least,
            "uncertainty": uncertainty,
            "log_loss": -self.mean(np.log(np.where(y == 1, p, 1 - p))),
            "gini": self.rows.ranking["gini"],
            "intercept": self.line[0],
            "slope": self.line[1],
        }

    def held_out(self, method):
        """The folds are cutline's own, so these only bound what cross-fitting can give."""
        fitted = self.mean((self.y - self.repaired(method, self.p)) ** 2)
        return {
            "brier": Between(fitted - 0.01, fitted + 0.02 + 6 / len(self.y)),
            "log_loss": Between(0, np.inf),
            "gini": Between(-1, 1),
        }

    def bins(self, bins, strategy):
        """Each row's bin."""
        if not np.isscalar(bins):
            return np.digitize(self.p, bins)
        if strategy == "grades":
            return self.p
        if strategy == "uniform":
            return np.digitize(self.p, np.arange(1, bins) / bins)
        order, count = np.argsort(self.p), len(self.p)
        targets = ((count - 1) * np.arange(1, bins) // bins + 0.5) * self.weight.mean()
        quantiles = self.p[order][self.weight[order].cumsum().searchsorted(targets)]
        return np.digitize(self.p, quantiles, right=True)

    def group(self, among):
        rows, hits = among.sum(), self.y[among].sum()
        predicted, observed = self.mean(self.p, among), self.mean(self.y, among)
        error = 0.5 / rows**0.5
        predicted, observed = Counted(predicted, 0.01), Counted(observed, error)
        found = {"rows": rows, "predicted": predicted, "observed": observed}
        found["positives"] = Counted(hits, error * rows)
        if np.ptp(self.weight) or self.in_groups:
            tests = dict.fromkeys(["jeffreys_p", "binomial_p"], Between(0, 1))
            return found | tests | {"low": Between(0, observed), "high": Between(observed, 1)}
        return found | {
            "low": special.betaincinv(hits, rows - hits + 1, 0.025) if hits else 0,
            "high": special.betaincinv(hits + 1, rows - hits, 0.975) if hits < rows else 1,
            "jeffreys_p": special.betainc(hits + 0.5, rows - hits + 0.5, predicted),
            "binomial_p": stats.binom.sf(hits - 1, rows, predicted),
        }

    def groups(self, labels):
        return {label: self.group(labels == label) for label in np.unique(labels).tolist()}

    def ece(self, labels):
        _, place = np.unique(labels, return_inverse=True)
        return np.abs(np.bincount(place, self.weight * (self.y - self.p))).sum() / self.weight.sum()


def holm(p_values):
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]
