"""Opening each widget from raw arrays, and the size of what it sends to the page."""

import json
from functools import partial

from sklearn.metrics import roc_auc_score

import cutline as cl

from .document import at_most, duration, durations, figure, table
from .samples import MILLION, SIZES, models, sample, segments, weights
from .timing import race

WIDGETS = ("ROCExplorer", "KSCutoffPicker", "CalibrationWidget", "Workbench")


def opened(name, *data, **options):
    widget = getattr(cl, name)(*data, **options)
    widget.close()
    return widget


def kilobytes(widget):
    """The state as it travels: JSON, the bundle within it, and binary buffers."""
    buffers = []
    text = json.dumps(widget.get_state(), default=buffers.append)
    return (len(text) + sum(map(len, buffers))) / 1e3


def run():
    records, times = [], {}
    for rows in SIZES:
        y, p = sample(rows)
        calls = {name: partial(opened, name, y, p) for name in WIDGETS}
        times[rows] = race(calls | {"`roc_auc_score`": partial(roc_auc_score, y, p)}, None)
        records.append({"rows": f"{rows:,}"} | durations(times[rows]))
    sizes = {name: kilobytes(call()) for name, call in calls.items()}
    records.append(
        {"rows": "state at 10,000,000"} | {n: f"{figure(k)} KB" for n, k in sizes.items()}
    )
    yield table(records)
    for name, bound in zip(WIDGETS, (0.5, 0.5, 1), strict=False):
        share = times[MILLION][name] / times[MILLION]["`roc_auc_score`"]
        yield at_most(f"Opening {name}: time over one `roc_auc_score`", share, bound)
    yield at_most("State of the largest widget, 10 million rows", max(sizes.values()), 250, " KB")

    y, p = sample(MILLION)
    workbench = partial(opened, "Workbench")
    calls = {
        "weights": partial(workbench, y, p, sample_weight=weights(MILLION)),
        "amounts and payoffs": partial(
            workbench, y, p, amount=weights(MILLION), payoff_per_amount={"fn": -1, "tn": 0.1}
        ),
        "balanced classes": partial(workbench, *sample(MILLION, 0.5)),
        "intervals": partial(workbench, y, p, intervals=True),
        "ten models": partial(workbench, y, models(p, 10)),
        "fifty segments": partial(workbench, y, p, segments=segments(MILLION, 50)),
    }
    sizes = {name: kilobytes(call()) for name, call in calls.items()}
    yield table(
        [
            {
                "Workbench, a million rows": n,
                "opening": duration(t),
                "state": f"{figure(sizes[n])} KB",
            }
            for n, t in race(calls, None).items()
        ]
    )
    for name in ("ten models", "fifty segments"):
        yield at_most(f"State with {name}", sizes[name], 2_000, " KB")
