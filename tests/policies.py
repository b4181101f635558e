"""A lender with a random policy and a random rule in production, and their figures row by row."""

from itertools import permutations

import duckdb
import numpy as np
import pandas as pd

import cutline as cl
from tests.reference import ratio

FLAGGED, REVIEWED, PASSED = range(3)
ZONES = ("flagged", "reviewed", "passed")
PAYOFF = {"fn": -5, "tn": 1, "review_pos": -0.7, "review_neg": 0.4}
PER_AMOUNT = {"fn": -0.4, "tn": 0.1}
CELLS = {
    "tp": (1, 0),
    "fp": (0, 0),
    "review_pos": (1, 1),
    "review_neg": (0, 1),
    "fn": (1, 2),
    "tn": (0, 2),
}


class Lender:
    def __init__(self, seed, may_be_lazy=False, rows=400):
        self.random = random = np.random.default_rng(seed)
        self.sign = random.choice([1, -1])
        self.way = "positive" if self.sign > 0 else "negative"
        y = (random.random(rows) < 0.3).astype(float)
        risk, decimals = random.normal(size=rows) + y, random.choice([1, 3])
        self.frame = frame = pd.DataFrame(
            {
                "y": y,
                "s": (self.sign * risk).round(decimals),
                "old": (risk + random.normal(size=rows)).round(1),
                "w": random.uniform(0.5, 3, rows),
                "amount": random.integers(100, 900, rows),
                "region": random.choice(["north", "south", "west"], rows),
                "sex": random.choice(["f", "m"], rows),
            }
        )
        self.weighted, self.with_amounts, unlabelled, band, own, lazy = random.random(6) < 0.5
        self.lazy = lazy and may_be_lazy
        if unlabelled:
            frame.loc[random.random(rows) < 0.2, "y"] = np.nan
        self.base_rate = 0.1 if not unlabelled and random.random() < 0.3 else None
        self.cuts = {
            "threshold": self.sign * 1.0,
            "review_threshold": self.sign * 0.2 if band else None,
            "thresholds": {"north": self.sign * 1.4, "west": self.sign * -0.1} if own else None,
        }
        self.current, self.today = self._draw_today()

    def _draw_today(self):
        frame, kind = self.frame, self.random.integers(4)
        on_old = np.select([frame.old >= 1.2, frame.old >= 0.5], [FLAGGED, REVIEWED], PASSED)
        if kind == 0:
            return self.sign * 0.6, self.zones(self.sign * 0.6, None, None)
        if kind == 1:
            return cl.Policy(1.2, review_threshold=0.5, column="old"), on_old
        if kind == 2:
            frame["decided"] = np.array(["Declined", "review", "approve "])[on_old]
            return "decided", on_old
        frame["decided"] = on_old == FLAGGED
        return "decided", np.where(frame.decided, FLAGGED, PASSED)

    def widget(self, kind=cl.KSCutoffPicker, **options):
        frame = self.frame
        return kind(
            "y",
            ["s", "old"] if isinstance(self.current, cl.Policy) else "s",
            data=duckdb.connect().from_df(frame) if self.lazy else frame,
            higher_is={"s": self.way} if isinstance(self.current, cl.Policy) else self.way,
            sample_weight="w" if self.weighted else None,
            amount="amount",
            missing="keep_unlabelled",
            base_rate=self.base_rate,
            payoff=PAYOFF,
            payoff_per_amount=PER_AMOUNT if self.with_amounts else None,
            segments=["region", "sex"],
            reference="m",
            current=self.current,
            **self.cuts,
            **options,
        )

    def zones(self, *cuts):
        threshold, review, own = cuts or self.cuts.values()
        each = self.frame.region.map(own or {}).astype(float).fillna(threshold)

        def flags(cut):
            return self.frame.s >= cut if self.sign > 0 else self.frame.s < cut

        return np.select(
            [flags(each), flags(each if review is None else review)], [FLAGGED, REVIEWED], PASSED
        )

    @property
    def weights(self):
        y, weights = (
            self.frame.y.to_numpy(),
            self.frame.w.to_numpy() if self.weighted else np.ones(len(self.frame)),
        )
        if self.base_rate is None:
            return weights
        observed = weights @ y / weights.sum()
        return weights * np.where(
            y == 1, self.base_rate / observed, (1 - self.base_rate) / (1 - observed)
        )

    def _money(self, cell, rows):
        per_amount = PER_AMOUNT.get(cell, 0) * self.with_amounts
        return self.weights[rows] @ (PAYOFF.get(cell, 0) + per_amount * self.frame.amount[rows])

    def figures(self, zones, among=True):
        weights, y = self.weights * among, self.frame.y.to_numpy()
        rows = {
            cell: (y == label) & (zones == zone) & among for cell, (label, zone) in CELLS.items()
        }
        c = {cell: weights[members].sum() for cell, members in rows.items()}
        flagged, reviewed, passed = (
            weights[zones == zone].sum() / weights.sum() for zone in range(3)
        )
        return c | {
            "flag_rate": flagged,
            "review_rate": reviewed,
            "approval_rate": passed,
            "bad_rate": ratio(c["fn"], c["fn"] + c["tn"]),
            "precision": ratio(c["tp"], c["tp"] + c["fp"]),
            "recall": ratio(c["tp"], weights[y == 1].sum()),
            "fpr": ratio(c["fp"], weights[y == 0].sum()),
            "profit": sum(self._money(cell, members) for cell, members in rows.items()),
        }

    def moves(self, *cuts):
        """The rows that go from each of today's zones to each other one, by the table's names."""
        now, y, weights = self.zones(*cuts), self.frame.y.to_numpy(), self.weights
        names = {(FLAGGED, PASSED): "in", (PASSED, FLAGGED): "out"}

        def worth(rows, zone):
            cells = {cell: label for cell, (label, own) in CELLS.items() if own == zone}
            return sum(self._money(cell, rows & (y == label)) for cell, label in cells.items())

        found = {}
        for start, end in permutations(range(3), 2):
            rows = (self.today == start) & (now == end)
            found[names.get((start, end), f"{ZONES[start]} to {ZONES[end]}")] = {
                "rows": weights[rows].sum(),
                "bad_rate": ratio(weights[rows & (y == 1)].sum(), weights[rows & (y >= 0)].sum()),
                "profit_change": worth(rows, end) - worth(rows, start),
                "profit_if_approved": worth(rows, PASSED),
            }
        return found

    def approval_ratios(self, *cuts):
        zones, sex = self.zones(*cuts), self.frame.sex.to_numpy()
        rates = {name: self.figures(zones, sex == name)["approval_rate"] for name in "fm"}
        return {name: ratio(rate, rates["m"]) for name, rate in rates.items()}
