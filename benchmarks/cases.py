"""Widgets with much to show, as calls that open them. Each has a million rows, but for classes."""

from functools import partial

import cutline as cl
from cutline.core.checks import MAX_CLASSES, MAX_MODELS, MAX_SEGMENTS
from cutline.core.inputs.time.periods import MAX_PERIODS

from .samples import MILLION, classes, dates, models, sample, segments, weights

CLASS_ROWS = 50_000


def usual():
    y, p = sample(MILLION)
    picker = partial(cl.KSCutoffPicker, y, p)
    return {
        "two handles": partial(picker, 0.15, review_threshold=0.005),
        "50 segments": partial(picker, segments=segments(MILLION, 50)),
        "120 periods": partial(picker, period=dates(segments(MILLION, 120))),
        "100 classes": partial(cl.ROCExplorer, *classes(CLASS_ROWS, 100)),
    }


def at_the_limits():
    """With weights and amounts, which make each sum twice as long, and twice as many."""
    y, p = sample(MILLION)
    heavy = {"sample_weight": weights(MILLION), "amount": weights(MILLION)[::-1]}
    heavy["payoff_per_amount"] = {"fn": -1, "tn": 0.1}
    picker, most = partial(cl.KSCutoffPicker, y, **heavy), segments(MILLION, MAX_SEGMENTS)
    return {
        f"{MAX_MODELS} models": partial(picker, models(p, MAX_MODELS)),
        f"{MAX_SEGMENTS} segments": partial(picker, p, segments=most),
        f"{MAX_SEGMENTS} segments in a Workbench": partial(
            cl.Workbench, y, p, segments=most, **heavy
        ),
        f"{MAX_PERIODS} periods": partial(
            picker, p, period=dates(segments(MILLION, MAX_PERIODS)), every="month"
        ),
        f"{MAX_CLASSES:,} classes": partial(cl.ROCExplorer, *classes(CLASS_ROWS, MAX_CLASSES)),
    }
