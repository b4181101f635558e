"""The number that SQL compares with, so that every type of column makes the widget's split.

A REAL holding 0.7 reaches Python as 0.7, while its engine compares 0.699999988. Where a score could
fall on the wrong side for that reason, the literal steps aside in the seventh digit.
"""

from collections.abc import Iterator
from typing import Literal, TypeAlias

import numpy as np

from ..counts.counts import Counts
from ..counts.decimals import for_either_precision, shortest_between
from ..inputs.scoring import Scoring
from ..table import typed
from ..types import Floats, Ints, Mask

Form: TypeAlias = Literal["whole", "six digits", "float", "text"]
"""What the scores look like. MySQL shows a FLOAT to six digits, and compares it with more."""

_COARSE_DECIMALS = 4
_FAR_LOGIT = 800.0


def _chunks(counts: Counts) -> Iterator[Floats]:
    """The scores, a few first: most samples show their form at once."""
    for part in (slice(64), slice(64, None)):
        for tally in counts.tallies.values():
            yield tally.scores[part].astype(np.float64, copy=False)


def _beyond_digits(values: Floats, digits: int) -> Floats:
    """What is left after so many significant digits, in units of the last."""
    with np.errstate(all="ignore"):
        scaled = values / 10.0 ** (np.floor(np.log10(np.abs(values))) + 1 - digits)
        left: Floats = np.abs(scaled - scaled.round())
    return left


def _has_digits(values: Floats, digits: int) -> bool:
    return bool((_beyond_digits(values[values != 0], digits) < 1e-8).all())


def form_of(counts: Counts) -> Form:
    if all((chunk == np.rint(chunk)).all() for chunk in _chunks(counts)):
        return "whole"
    if all(_has_digits(chunk, 5) for chunk in _chunks(counts)):
        return "float"
    return "six digits" if all(_has_digits(chunk, 6) for chunk in _chunks(counts)) else "float"


def rule_thresholds(thresholds: Floats, precision: type) -> Floats:
    """Numbers that make the same splits wherever the rule runs, in any precision as wide."""
    return thresholds if precision is np.float64 else for_either_precision(thresholds, precision)


def _as_shown(singles: Floats) -> Floats:
    """Float32 values as the shortest decimals, which is how databases send them."""
    return singles.astype(str).astype(np.float64)


def _on_coarse_grid(low: Floats, thresholds: Floats, high: Floats) -> Mask:
    """Whether a later score may well equal the threshold, as 0.7 may between 0.69 and 0.71."""
    found, coarser = np.zeros(len(low), bool), np.zeros(len(low), bool)
    for decimals in range(_COARSE_DECIMALS + 1):
        scores = (low.round(decimals) == low) & (high.round(decimals) == high)
        found |= scores & ~coarser & (thresholds.round(decimals) == thresholds)
        coarser = scores
    return found & (np.abs(thresholds) < 10.0 ** (7 - _COARSE_DECIMALS))


def _clear_of_singles(thresholds: Floats, low: Floats, high: Floats) -> tuple[Floats, Mask]:
    """Numbers in the same gaps, whether the scores around them are read as floats or decimals.

    Also where a score that may be a REAL lies so near that the spelling matters.
    """
    in_gap = (low < thresholds) & (thresholds <= high)  # not so inside an engine's bin
    high = np.where(_on_coarse_grid(low, thresholds, high), thresholds, high)
    below, above = low.astype(np.float32), high.astype(np.float32)
    shown = _as_shown(above)
    may_be_real = ((low == below) | (low == _as_shown(below))) & ((high == above) | (high == shown))
    may_be_real &= in_gap & (below < above)
    least = (below.astype(np.float64) + np.nextafter(below, np.float32(np.inf))) / 2
    most = np.minimum(above, shown)
    step = 10.0 ** (np.floor(np.log10(np.abs(thresholds))) - 6)
    least, most = np.maximum(least, thresholds - 3 * step), np.minimum(most, thresholds + 3 * step)
    numbers = thresholds.copy()
    for i in np.flatnonzero(
        may_be_real & (least < most) & ((thresholds <= least) | (thresholds > most))
    ):
        aside = thresholds[i] + (step[i] if thresholds[i] <= least[i] else -step[i])
        if least[i] < (rounded := float(f"{aside:.8g}")) <= most[i]:
            numbers[i] = rounded
        else:
            numbers[i] = shortest_between(least[i : i + 1], most[i : i + 1])[0]
    return numbers, may_be_real & (np.minimum(numbers - low, high - numbers) < 10 * step)


def _spelt(number: float, exact_digits: int) -> str:
    """Engines read 0.75 as a decimal, and may miss the nearest float when it has many digits.

    An exponent makes it a float from the start.
    """
    text = typed(number)
    digits = text.lstrip("-").replace(".", "").removeprefix("0")
    return text if "e" in text or len(digits) <= exact_digits else f"{text}e0"


def _numbers(thresholds: Floats, precision: type, counts: Counts | None) -> tuple[Floats, Ints]:
    """The number in each literal, and how many digits it may have as a decimal."""
    numbers = rule_thresholds(thresholds, precision).copy()
    delicate = np.full(len(numbers), precision is np.float32)
    with np.errstate(all="ignore"):
        if precision is np.float32:
            shown = _as_shown(numbers.astype(np.float32))
            numbers = np.where(np.isfinite(shown), np.minimum(numbers, shown), numbers)
        elif precision is np.float64 and counts is not None:
            low, high = counts.gaps(numbers)
            # A REAL arrives as its own value, or as a decimal of at most nine digits.
            near = (low == low.astype(np.float32)) | (_beyond_digits(low, 9) < 1e-4)
            numbers[near], delicate[near] = _clear_of_singles(numbers[near], low[near], high[near])
    return numbers, np.where(delicate, 7, 15)


def spell(thresholds: Floats, precision: type, counts: Counts | None = None) -> list[str]:
    """Each threshold as SQL's literal. With no `counts`, scores are taken as they are stored."""
    numbers, digits = _numbers(np.asarray(thresholds, np.float64), precision, counts)
    return list(map(_spelt, numbers.tolist(), digits.tolist()))


def spell_unusual(thresholds: Floats, precision: type, counts: Counts | None) -> dict[int, str]:
    """By place, the literals that are not just the threshold as a plain decimal."""
    numbers, digits = _numbers(thresholds, precision, counts)
    size = np.abs(numbers)
    with np.errstate(all="ignore"):
        scale = 10.0 ** (digits - 1 - np.floor(np.log10(np.maximum(size, 1))))
        short = (size >= 1e-4) & (scale >= 1) & (np.rint(numbers * scale) / scale == numbers)
    doubtful = np.flatnonzero(~short | (numbers != thresholds)).tolist()
    spelt = {i: _spelt(numbers[i], digits[i]) for i in doubtful}
    return {i: text for i, text in spelt.items() if "e" in text or text != typed(thresholds[i])}


def is_one_logit(scoring: Scoring) -> bool:
    """Whether the score is the sigmoid of one column, and not a softmax of several."""
    return scoring.logits and (scoring.independent or not scoring.class_names)


def spell_logits(thresholds: Floats) -> list[str]:
    """The least logit whose probability, as Python rounds it, reaches each threshold.

    The exact logit would not do: every one from 37 up has the probability 1.
    """
    low, high = (np.full(len(thresholds), end) for end in (-_FAR_LOGIT, _FAR_LOGIT))
    with np.errstate(over="ignore"):
        for _ in range(120):  # enough halvings to leave neighbouring floats
            middle = (low + high) / 2
            reaches = 1 / (1 + np.exp(-middle)) >= thresholds
            low, high = np.where(reaches, low, middle), np.where(reaches, middle, high)
    high = np.select([thresholds <= 0, thresholds > 1, thresholds == 0.5], [-1e38, 1e38, 0], high)
    # A REAL column would round a short decimal to its own precision.
    return [_spelt(logit, 1) for logit in high.tolist()]
