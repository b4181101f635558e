"""AUC, average precision and KS from each library, as calls that take no arguments.

Each peer is handed the form of input that it likes best, made before the clock starts.
"""

import polars as pl
import polars_ds as pds
import rapidstats.metrics as rapidstats
import scors
from scipy.stats import ks_2samp
from sklearn.metrics import average_precision_score, roc_auc_score

import cutline as cl

FIGURES = {"auc": "AUC", "average_precision": "AP", "ks": "KS"}


def ranking_calls(y, s, w=None):
    """By figure and then by library. `y` holds 0 and 1."""
    flags, frame = y == 1, pl.DataFrame({"y": y, "s": s}).cast({"y": pl.UInt32})
    small = flags.view("u1")
    series = pl.Series(flags), frame["s"]
    weight = None if w is None else pl.Series(w)

    def select(expression, field=None):
        found = frame.select(expression).item()
        return found[field] if field else found

    calls = {
        "auc": {
            "cutline": lambda: cl.Evaluation(y, s, sample_weight=w).auc,
            "scors": lambda: scors.roc_auc(small, s, weights=w),
            "rapidstats": lambda: rapidstats.roc_auc(*series, weight),
            "scikit-learn": lambda: roc_auc_score(y, s, sample_weight=w),
        },
        "average_precision": {
            "cutline": lambda: cl.Evaluation(y, s, sample_weight=w).average_precision,
            "scors": lambda: scors.average_precision(small, s, weights=w),
            "rapidstats": lambda: rapidstats.average_precision(*series, weight),
            "scikit-learn": lambda: average_precision_score(y, s, sample_weight=w),
        },
    }
    if w is None:
        calls["auc"]["polars-ds"] = lambda: select(pds.query_roc_auc("y", "s"))
        calls["average_precision"]["polars-ds"] = lambda: select(
            pds.query_binary_metrics("y", "s"), "avg_precision"
        )
        calls["ks"] = {
            "cutline": lambda: cl.Evaluation(y, s).ks,
            "rapidstats": lambda: rapidstats.max_ks(*series),
            "polars-ds": lambda: select(pds.ks_2samp("y", "s", is_binary=True), "statistic"),
            "scipy": lambda: ks_2samp(s[flags], s[~flags], method="asymp").statistic,
        }
    return calls
