"""The German credit sample."""

from importlib.resources import files

import numpy as np

from ..core.table import Table


def german_credit() -> Table:
    """1,000 loans, 300 of them bad, with out-of-fold scores. Usable as `data=`.

    Columns: `bad`; the default probabilities `pd_logit` and `pd_gbm`; `points` (higher is safer:
    600 at odds of 50 to 1, and 20 points double the odds); `duration`, `housing` and `amount`.
    Bads are oversampled, so 30% is no real default rate.

    From Hofmann, H. (1994), Statlog (German Credit Data), UCI Machine Learning Repository,
    doi:10.24432/C5NC77, CC BY 4.0, by way of the scorecardpy 0.1.9.7 package. The scores are added:
    five-fold predictions of scikit-learn's LogisticRegression and HistGradientBoostingClassifier,
    fitted without sex, marital status and foreign-worker status.
    """
    lines = files(__package__).joinpath("german_credit.csv").read_text("utf-8").splitlines()
    records = np.genfromtxt(lines, delimiter=",", names=True, dtype=None, encoding="utf-8")
    return Table({name: records[name].copy() for name in records.dtype.names or ()})
