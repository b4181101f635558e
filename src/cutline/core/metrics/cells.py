"""The cells of the matrix, as formulas on the sums below each cut."""

from typing import NamedTuple

from ..direction import Direction
from .formulas import Symbol, Tree, trace

CELLS = ("tp", "fp", "fn", "tn")
REVIEW_CELLS = ("review_pos", "review_neg")
UNLABELLED_CELLS = ("flagged_unlabelled", "approved_unlabelled", "reviewed_unlabelled")
"""Rows with a score and no outcome. They count in volumes alone."""

# Each class's cell among the flagged, the reviewed and those let through.
BY_SIDE = {
    "pos": ("tp", "review_pos", "fn"),
    "neg": ("fp", "review_neg", "tn"),
    "unlabelled": ("flagged_unlabelled", "reviewed_unlabelled", "approved_unlabelled"),
}
_SUFFIXES = {"weight": "", "amount": "_amount", "squares": "_squares", "score": "_expected"}

# Each class's weights are scaled so that the total stays and positives make up `target_rate`.
SCALES: dict[str, Tree] = {
    "pos_scale": trace(lambda c: c.target_rate * (c.pos_weight + c.neg_weight) / c.pos_weight),
    "neg_scale": trace(
        lambda c: (1 - c.target_rate) * (c.pos_weight + c.neg_weight) / c.neg_weight
    ),
}


class Shape(NamedTuple):
    """Everything about a sample and a policy that changes the formulas."""

    direction: Direction
    reweighted: bool = False
    has_amounts: bool = False
    reviewing: bool = False
    """If so, `pos_weight_below_review` and the like are the sums below the review threshold."""
    has_unlabelled: bool = False
    clustered: bool = False

    @property
    def cells(self) -> tuple[str, ...]:
        return CELLS + REVIEW_CELLS if self.reviewing else CELLS

    @property
    def absent(self) -> tuple[str, ...]:
        """The cells that are always empty."""
        review = () if self.reviewing else (*REVIEW_CELLS, "reviewed_unlabelled")
        return review if self.has_unlabelled else (*review, *UNLABELLED_CELLS)


def cell_definitions(shape: Shape) -> dict[str, Tree]:
    """Each cell, and its amount, squared weights and expected positives."""
    cells: dict[str, Tree] = {}
    for side, (flagged, reviewed, passed) in BY_SIDE.items():
        if flagged in shape.absent:
            continue
        scale = Symbol(f"{side}_scale")
        for quantity, suffix in _SUFFIXES.items():
            total, below = Symbol(f"{side}_{quantity}"), Symbol(f"{side}_{quantity}_below")
            inner = Symbol(f"{side}_{quantity}_below_review") if shape.reviewing else below
            parts = shape.direction.either(
                {flagged: total - below, reviewed: below - inner, passed: inner},
                {flagged: below, reviewed: inner - below, passed: total - inner},
            )
            for cell, part in parts.items():
                if shape.reweighted and side != "unlabelled":
                    part = part * (scale * scale if quantity == "squares" else scale)
                if cell not in shape.absent:
                    cells[cell + suffix] = part.tree
    return cells
