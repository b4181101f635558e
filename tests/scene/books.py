"""Random loan books, each shown with a random mix of everything that a widget can add."""

from dataclasses import dataclass, replace

import numpy as np

import cutline as cl

MONEY = {"amount": "amount", "payoff_per_amount": {"tn": 0.12, "fn": -0.45}}


@dataclass
class Book:
    """What a user has: columns, and the arguments that they give a widget."""

    data: dict
    options: dict
    models: tuple = ("score",)
    kind: type = cl.KSCutoffPicker

    def widget(self, **more):
        scores = list(self.models) if self.models[1:] else self.models[0]
        return self.kind("bad", scores, data=self.data, **self.options | more)

    def given(self, **options):
        return replace(self, options=self.options | options)


def loan_data(size, rate=0.2, seed=0, segments=5, months=24):
    """Uneven segments that differ in their risk and in the size of their loans."""
    rng = np.random.default_rng(seed)
    shares = 0.6 ** np.arange(segments)
    city = rng.choice(segments, size, p=shares / shares.sum())
    risk = 1.2 * rng.normal(size=size) + np.log(rate / (1 - rate)) - 0.3
    bad = rng.random(size) < 1 / (1 + np.exp(-risk - 0.4 * np.sin(2.0 * city)))
    bad[:2] = True, False

    def probability(noise):
        return 1 / (1 + np.exp(-risk - noise * rng.normal(size=size)))

    return {
        "bad": bad.astype(float),
        "score": probability(0.2),
        "rival": probability(0.8),
        "twin": probability(0.2),
        "amount": rng.lognormal(6 + city % 3, 0.8),
        "weight": rng.lognormal(0, 0.3, size),
        "city": np.array([f"city {code}" for code in city]),
        "country": np.where(city % 2, "north", "south"),
        "channel": rng.choice(["web", "shop", "phone"], size, p=[0.6, 0.3, 0.1]),
        "month": rng.integers(1, months + 1, size),
        "fold": rng.integers(3, size=size),
    }


def random_book(seed, size=None, fewest_segments=3):
    rng = np.random.default_rng(seed)
    size = size or rng.choice([120, 400, 900, 1_800], p=[0.3, 0.3, 0.3, 0.1])
    months = 24 if size >= 1_000 else 6
    data = loan_data(size, rng.choice([0.06, 0.3]), seed, rng.integers(fewest_segments, 9), months)
    if size < 1_000 and rng.random() < 0.3:
        data["score"] = data["score"].round(2)
    data["twin"] = data["score"] * np.exp(-0.01 * rng.random(size))

    def cut(low, high):
        return float(np.quantile(data["score"], rng.uniform(low, high)).round(4))

    overridden = (data["score"] >= cut(0.4, 0.9)) ^ (rng.random(size) < rng.choice([0.005, 0.1]))
    columns = [["city"], ["channel"], ["city", "country"], ["country", "city", "channel"]]
    segments = columns[rng.integers(len(columns))]
    later = loan_data(size // 2, 0.25, seed + 1)
    options = {
        "segments": (0.8, segments),
        "current": (0.4, [cut(0.4, 0.95), overridden][rng.integers(2)]),
        "review_threshold": (0.25, cut(0.2, 0.45)),
        "sample_weight": (0.15, "weight"),
        "payoff_per_amount": (0.7, MONEY["payoff_per_amount"]),
        "holdout": (0.2, cl.Evaluation("bad", "score", data=later, amount="amount")),
        "folds": (0.15, "fold"),
        "period": (0.35, "month"),
        "missing": (0.2 * (size < 1_000), "keep_unlabelled"),
    }
    given = {name: value for name, (share, value) in options.items() if rng.random() < share}
    if "missing" in given:
        data["bad"][2:][rng.random(size - 2) < 0.1] = np.nan
    if "segments" in given and rng.random() < 0.3:
        names = [name for name in np.unique(data[segments[0]]).tolist() if rng.random() < 0.6]
        given["thresholds"] = {name: cut(0.5, 0.9) for name in names}
    models = ("score", rng.choice(["rival", "twin"]).item()) if rng.random() < 0.3 else ("score",)
    return Book(data, {"threshold": cut(0.5, 0.97), "amount": "amount", **given}, models)
