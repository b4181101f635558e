"""Opening each widget from raw arrays, and the size of what it sends and saves."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from sklearn.metrics import roc_auc_score

import cutline as cl
from tests.widgets import wire

from . import cases
from .document import ahead, at_most, duration, durations, figure, table
from .samples import MILLION, SIZES, sample, segments, weights
from .timing import race

WIDGETS = ("ROCExplorer", "KSCutoffPicker", "CalibrationWidget", "Workbench")
PEER = "`roc_auc_score`"


def opened(name, *data, **options):
    widget = getattr(cl, name)(*data, **options)
    widget.close()
    return widget


def openings():
    times = {}
    for rows in SIZES:
        y, p = sample(rows)
        calls = {name: partial(opened, name, y, p) for name in WIDGETS}
        times[rows] = race(calls | {PEER: partial(roc_auc_score, y, p)}, None)
    yield table([{"rows": f"{rows:,}"} | durations(own) for rows, own in times.items()])
    for name, rows, bound in (
        ("ROCExplorer", MILLION, 2),
        ("ROCExplorer", 1_000, None),
        ("KSCutoffPicker", MILLION, 2),
        ("CalibrationWidget", MILLION, 1),
    ):
        work = f"Opening {name}" + (f", {rows:,} rows" if rows != MILLION else "")
        pair = {"cutline": times[rows][name], PEER: times[rows][PEER]}
        yield ahead(work, pair, bound, leading=work == "Opening ROCExplorer")

    (y, p), w = sample(MILLION), weights(MILLION)
    heavy = {"sample_weight": w, "amount": w[::-1], "payoff_per_amount": {"fn": -1, "tn": 0.1}}
    calls = {
        "cutline": partial(opened, "KSCutoffPicker", y, p, intervals=True, **heavy),
        PEER: partial(roc_auc_score, y, p, sample_weight=w),
    }
    work = "Opening with `intervals=True`, weights and amounts"
    yield ahead(work, race(calls, None), 1 / 3, leading=True)

    grouped = {"groups": segments(MILLION, 100_000)}
    calls = {
        "AUC with its interval": lambda: cl.Evaluation(y, p, **grouped).auc_interval(),
        "Opening ROCExplorer": partial(opened, "ROCExplorer", y, p, **grouped),
    }
    times = race(calls | {PEER: partial(roc_auc_score, y, p)}, None)
    for work in calls:
        yield ahead(f"{work}, 100,000 groups", {"cutline": times[work], PEER: times[PEER]}, 1)


def sizes():
    widget = cl.ROCExplorer(*sample(MILLION))
    with TemporaryDirectory() as folder:
        file = widget.to_html(Path(folder) / "page.html").stat().st_size
    yield at_most("One model in a saved notebook", wire.saved_size(widget) / 1e3, 300, " KB", True)
    yield at_most("One model as an HTML file", file / 1e3, 350, " KB")
    widget.close()

    records, largest = [], 0
    for name, call in (cases.usual() | cases.at_the_limits()).items():
        start = perf_counter()
        widget = call()
        record = {"widget": name, "opens in": duration(perf_counter() - start)}
        sent = {"live": wire.live_size(widget), "saved": wire.saved_size(widget)}
        records.append(record | {kind: f"{figure(size / 1e3)} KB" for kind, size in sent.items()})
        largest = max(largest, *sent.values())
        widget.close()
    yield table(records)
    yield at_most("The largest message at any limit", largest / 1e6, 4, " MB")


def saving():
    """What each release of a drag costs the kernel."""
    y, p = sample(5_000)[:2]
    noise = np.random.default_rng(0).normal(0, 0.05, (12, len(p)))
    for count, most in ((1, 10), (12, 120)):
        widget, times = cl.ROCExplorer(y, {f"m{n}": p + noise[n] for n in range(count)}), []
        for widget.threshold in np.quantile(p, np.linspace(0.5, 0.9, 15)).tolist():
            start = perf_counter()
            widget.get_state("_saved")
            times.append(perf_counter() - start)
        models = "one model" if count == 1 else f"{count} models"
        yield at_most(
            f"Preparing a notebook's state, {models}", 1e3 * np.median(times), most, " ms"
        )
        widget.close()


def run():
    yield from openings()
    yield from saving()
    yield from sizes()
