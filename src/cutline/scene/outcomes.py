"""What a scene needs where outcomes are missing unevenly: doubts, formulas, and a sentence."""

import math
from collections.abc import Iterable, Sequence

from ..core.counts.counts import Quantity
from ..core.metrics.cells import Shape
from ..core.metrics.formulas import Symbol, Tree
from ..core.sample import Sample
from .rivals import SWAP_SUMS
from .series import Doubt

_ROUNDED_TO = 0.1
"""Of the standard error of all the positives. Most cells hold a small part of them."""


def with_estimates(doubt: Doubt | None, sample: Sample) -> Doubt | None:
    """Where some rows stand for others, the classes' sums are estimates at every cut."""
    counts = sample.counts
    if not counts.estimated or (doubt and doubt.is_unknown):
        return doubt
    error = max(_ROUNDED_TO * math.sqrt(counts.pos.total("squares")), 1e-3 * counts.neg.total(), 1)
    error = float(f"{error:.1g}")
    # Down for the negatives, so that no zone's rows fall below zero.
    shifts = {"pos_weight": error, "neg_weight": -error}
    shifts |= {name: error * (1 + 0.3 * place) for place, name in enumerate(SWAP_SUMS)}
    if counts.has_amounts:
        totals = counts.totals()
        weight, amount = (totals[f"pos_{q}"] + totals[f"neg_{q}"] for q in counts.quantities)
        money = float(f"{error * amount / (weight or 1):.1g}")
        shifts |= {"pos_amount": money, "neg_amount": -money}
    shifts |= doubt.shifts if doubt else {}
    return Doubt(shifts, {name.partition("_")[2]: [] for name in shifts})


def shape_of_all(samples: Sequence[Sample]) -> Shape:
    """The first one's, with room for whatever rows with no outcome any of them has."""
    shapes = [sample.shape for sample in samples]
    return shapes[0]._replace(
        has_unlabelled=any(shape.has_unlabelled for shape in shapes),
        is_uneven=any(shape.is_uneven for shape in shapes),
        estimated=any(shape.estimated for shape in shapes),
        has_unknown=any(shape.has_unknown for shape in shapes),
    )


def lacking_sums(shape: Shape, quantities: Iterable[Quantity]) -> dict[str, Tree]:
    """For the formulas of that shape: what its sums are in a sample that has none of them."""
    named: dict[str, Tree] = {}
    for name in (q + end for q in quantities for end in ("", "_below", "_below_review")):
        named[f"unlabelled_{name}"] = 0.0
        if shape.is_uneven:
            named[f"labelled_{name}"] = (Symbol(f"pos_{name}") + Symbol(f"neg_{name}")).tree
            named[f"unknown_{name}"] = 0.0
    return named


def outcomes_note(sample: Sample, rows: str = "rows") -> str:
    """From how many rows the outcome figures come, and on what assumption."""
    labelled, unknown = sample.rows, sample.unknown
    if unknown and not labelled:
        return f"None of the {unknown:,} {rows} has an outcome yet."
    said = []
    if sample.counts.estimated:
        said.append(
            f"Figures marked ≈ are estimates for {labelled + sample.unlabelled - unknown:,} {rows} "
            f"from the {labelled:,} with an outcome, taking those to be like others of their score."
        )
    if unknown:
        said.append(
            f"{unknown:,} {rows} have scores with no outcomes: a figure that depends on them is a "
            f"dash, and AUC, KS, calibration and their curves are of the other "
            f"{labelled + sample.unlabelled - unknown:,}."
        )
    return " ".join(said)
