"""Writes the pickles in 0.1.0/, and the figures that they gave, with that release.

Check out commit dcc7ba4 elsewhere, then, from this repository's root:
PYTHONPATH=<there>/src python -m tests.core.stored.write_0_1
"""

import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

import cutline as cl

FOLDER = Path(__file__).with_name("0.1.0")
ROWS = 60
PRIVATE_NUMBER = 987654.321


def loans(rows=ROWS):
    rng = np.random.default_rng(0)
    bad = rng.random(rows) < 0.4
    return pd.DataFrame(
        {
            "bad": bad.astype(int),
            "outcome": np.where(bad, "Bad", "good"),
            "pd": 1 / (1 + np.exp(1 - bad - rng.normal(size=rows))),
            "weight": rng.choice([0, 0.5, 2], rows),
            "amount": rng.integers(100, 900, rows),
            "region": rng.choice(["north", "south"], rows),
            "name": [f"Ada Private {i}" for i in range(rows)],
            "income": PRIVATE_NUMBER,
        }
    )


def figures(thing, scores=(0.1, 0.5)):
    """What a loaded object must still say. None of it needs a query."""
    if isinstance(thing, cl.Recalibrator):
        return [repr(thing), *thing.predict([0.05, 0.3, 0.5, 0.95]).tolist()]
    if isinstance(thing, cl.Calibration):
        return [thing.rows, thing.dropped, thing.brier, thing.log_loss, thing.slope]
    if isinstance(thing, cl.OperatingPoint):
        return [thing.threshold, thing.tp, thing.fp, thing.precision, str(thing.profit)]
    return [
        *(thing.higher_is, thing.rows, thing.dropped, thing.base_rate, thing.auc, thing.ks),
        *(thing.average_precision, thing.auc_variance, thing.error_bound > 0),
        *figures(thing.best("f1")),
        *thing.flag(scores, 0.5).tolist(),
    ]


def model():
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    columns = make_column_transformer(("passthrough", ["pd"]))
    return make_pipeline(columns, LogisticRegression()).fit(loans(), loans()["outcome"])


def in_memory():
    data = loans()
    gappy = data.assign(pd=data["pd"].mask(data.index == 3))
    priced = cl.Evaluation(
        "outcome",
        "pd",
        data=gappy,
        pos_label="bad",
        sample_weight="weight",
        amount="amount",
        missing="drop",
        payoff={"fp": -1},
        payoff_per_amount={"fn": -0.5},
    ).at_base_rate(0.1)
    cached = cl.Evaluation("bad", "pd", data=data)
    figures(cached), cached.compare(cached)
    calibration = cl.Calibration("bad", "pd", data=gappy, missing="drop")
    figures(calibration), calibration.reliability(), calibration.ece, repr(calibration)
    points = np.float32(data["pd"] * -1)
    return {
        "plain": cl.Evaluation(data["bad"].to_numpy(), points, higher_is="negative"),
        "priced": priced,
        "segment": priced.by("region")["south"],
        "indexed": cl.Evaluation("bad", "pd", data=data.set_index(data.index[::-1] * 2 + 7)),
        "named": cl.Evaluation("bad", "pd", data=data.set_index("name")),
        "cached": cached,
        "counts": cl.Evaluation.from_counts([0.1, 0.4, 0.7], [1, 5, 9], [20, 8, 2]),
        "estimator": cl.Evaluation.from_estimator(model(), data, data["outcome"], pos_label="Bad"),
        "point": priced.at(0.4),
        "calibration": calibration,
        "isotonic": cl.Recalibrator().fit(data["pd"], data["bad"]),
        "logistic": cl.Recalibrator("logistic", pos_label="bad").fit(data["pd"], data["outcome"]),
        "unfitted": cl.Recalibrator("logistic", "negative"),
    }


def in_engines():
    import duckdb
    import polars as pl

    from cutline.core.lazy import binning

    binning.EXACT_UP_TO, binning.BINS_PER_LAYER, binning.ERROR_BOUND = 100, 8, 1
    binning.LARGEST_SHARE, binning._BINS_PER_E_FOLD, binning._LEAST_BINS_PER_PIECE = 2, 2, 1
    binning._KNOT_SHARES = np.array([0.5])
    made = {}
    for engine, lazy in {"duckdb": duckdb.from_df, "polars": pl.LazyFrame}.items():
        for kind, rows in {"exact": ROWS, "binned": 400}.items():
            data = lazy(loans(rows))
            ev = cl.Evaluation("bad", "pd", data=data, sample_weight="weight", amount="amount")
            made[f"{engine}_{kind}"] = ev
        made[f"{engine}_segment"] = part = ev.by("region")["north"]
        part.at(0.3)
    return made


def write_lines(path, by_name):
    lines = (f"  {json.dumps(name)}: {json.dumps(values)}" for name, values in by_name.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def write_samples(folder, things, new_scores=None):
    """`things` has the objects of each subfolder, by name."""
    expected = {}
    for kind, named in things.items():
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for name, thing in named.items():
            (folder / kind / f"{name}.pickle").write_bytes(pickle.dumps(thing))
            if name in ("priced", "logistic", "duckdb_binned"):
                joblib.dump(thing, folder / kind / f"{name}.joblib")
            if name not in ("unfitted", "table"):
                expected[name] = figures(thing, *(new_scores or {}).get(name, ()))
    write_lines(folder / "figures.json", expected)


if __name__ == "__main__":
    held = in_memory()
    held["table"] = held["counts"].roc()
    write_samples(FOLDER, {"in_memory": held, "in_engines": in_engines()})
