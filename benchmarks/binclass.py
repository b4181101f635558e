"""Opening a widget, beside building binclass-tools' nearest Plotly figure."""

from importlib.metadata import version

import bctools
import numpy as np

from .document import ahead, durations, figure, table
from .samples import sample
from .timing import race
from .widgets import opened


def contests(y, p):
    """By peer function: our call and theirs, which each return one figure to compare."""

    def recall_in_slider():
        steps = bctools.confusion_matrix_plot(y, p)[1]
        return steps["recall"][steps["threshold"].round(2) == 0.1].item()

    return {
        "`curve_ROC_plot`": (
            lambda: opened("ROCExplorer", y, p).evaluation.auc,
            lambda: bctools.curve_ROC_plot(y, p)[1],
        ),
        "`confusion_matrix_plot`": (
            lambda: opened("ROCExplorer", y, p, threshold=0.1).point.recall,
            recall_in_slider,
        ),
        "`calibration_curve_plot`": (
            lambda: opened("CalibrationWidget", y, p).calibration.ece_for(10, "uniform"),
            lambda: bctools.calibration_curve_plot(y, p, ece_bins=np.linspace(0, 1, 11))[1],
        ),
    }


def run():
    """Answers agree to four decimals, since binclass-tools rounds its tables."""
    records, found = [], {}
    for rows in (1_000, 50_000):
        for name, (ours, theirs) in contests(*sample(rows)).items():
            times = found[name] = race({"cutline": ours, "binclass-tools": theirs}, 1e-4)
            lead = f"{figure(times['binclass-tools'] / times['cutline'])}×"
            records.append({"rows": f"{rows:,}", "figure": name, "lead": lead} | durations(times))
    yield f"binclass-tools {version('binclass-tools')}:"
    yield table(records)
    for name, times in found.items():
        bound = 1 if name == "`calibration_curve_plot`" else None
        yield ahead(f"A widget in place of {name}, 50,000 rows", times, bound)
