"""The cells of the matrix, as formulas on the sums below each cut."""

from typing import NamedTuple

from ..direction import Direction
from .formulas import Symbol, Tree, apply, trace

CELLS = ("tp", "fp", "fn", "tn")
REVIEW_CELLS = ("review_pos", "review_neg")
UNLABELLED_CELLS = ("flagged_unlabelled", "approved_unlabelled", "reviewed_unlabelled")
"""Rows with a score and no outcome. They count in volumes alone."""
LABELLED_CELLS = ("flagged_labelled", "approved_labelled", "reviewed_labelled")
UNKNOWN_CELLS = ("flagged_unknown", "approved_unknown", "reviewed_unknown")
"""These two are for outcomes that are missing unevenly. `Counts` says which rows they hold."""

# Each class's cell among the flagged, the reviewed and those let through.
BY_SIDE = {
    "pos": ("tp", "review_pos", "fn"),
    "neg": ("fp", "review_neg", "tn"),
    "unlabelled": ("flagged_unlabelled", "reviewed_unlabelled", "approved_unlabelled"),
    "labelled": ("flagged_labelled", "reviewed_labelled", "approved_labelled"),
    "unknown": ("flagged_unknown", "reviewed_unknown", "approved_unknown"),
}
OTHER_CLASS = dict(
    zip(BY_SIDE["pos"] + BY_SIDE["neg"], BY_SIDE["neg"] + BY_SIDE["pos"], strict=True)
)
"""The cell of the other class in the same zone."""
OF_KNOWN_ROWS = {"counts_unknown": 0.0}
"""With this among its values, a scope leaves out the unknown rows, as AUC and its curves do."""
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
    is_uneven: bool = False
    """Whether outcomes are missing unevenly. Only then can the next two be true."""
    estimated: bool = False
    """Whether the classes' weights stand for rows with no outcome too."""
    has_unknown: bool = False
    """Whether there may be rows that none stands for. The classes of their zone are unknown."""

    def counted(self, cells: str) -> str:
        """The cells that make up a volume. The classes may be too inexact to be in it."""
        if not (self.is_uneven and "unlabelled" in cells):
            return cells
        names = dict(zip(BY_SIDE["pos"], BY_SIDE["labelled"], strict=True))
        return " ".join(names.get(c, c) for c in cells.split() if c not in BY_SIDE["neg"])

    @property
    def cells(self) -> tuple[str, ...]:
        return CELLS + REVIEW_CELLS if self.reviewing else CELLS

    @property
    def absent(self) -> tuple[str, ...]:
        """The cells that are always empty."""
        groups = (
            (self.reviewing, tuple(cells[1] for cells in BY_SIDE.values())),
            (self.has_unlabelled, UNLABELLED_CELLS),
            (self.is_uneven, LABELLED_CELLS),
            (self.has_unknown, UNKNOWN_CELLS),
        )
        return tuple(cell for is_present, cells in groups if not is_present for cell in cells)


def nan_if_any(rows: Symbol) -> Symbol:
    """0 where there are no rows, and NaN where there are."""
    return apply("sqrt", apply("minimum", 0.5 - rows, 0))


def cell_definitions(shape: Shape) -> dict[str, Tree]:
    """Each cell, and its amount, squared weights and expected positives."""
    cells: dict[str, Symbol] = {}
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
                if shape.reweighted and side in ("pos", "neg"):
                    part = part * (scale * scale if quantity == "squares" else scale)
                if cell not in shape.absent:
                    cells[cell + suffix] = part
    switches: dict[str, Tree] = {}
    if shape.is_uneven:
        cells |= _uneven_cells(shape, cells)
        switches = {"counts_unknown": 1.0, "stands_in": float(shape.estimated)}
    return {name: cell.tree for name, cell in cells.items()} | switches


def _uneven_cells(shape: Shape, cells: dict[str, Symbol]) -> dict[str, Symbol]:
    """`tp_known` and the like do without the unknown rows, and `flagged_labelled_observed` and
    the like without any base rate."""
    changed: dict[str, Symbol] = {}
    counts_unknown = Symbol("counts_unknown")
    # 1 at a base rate, and 0 as observed. The page switches between them with no new formulas.
    at_base_rate = apply("minimum", abs(Symbol("pos_scale") - 1) * 1e18, 1)
    by_classes = at_base_rate * Symbol("stands_in")
    for pos, neg, unlabelled, labelled, unknown in zip(*BY_SIDE.values(), strict=True):
        if pos in shape.absent:
            continue
        changed |= {f"{cell}_known": cells[cell] for cell in (pos, neg)}
        changed |= {f"{cell}_observed": cells[cell] for cell in (labelled, unlabelled)}
        for end in ("", "_amount", "_squares"):
            others, unknown_rows = cells[unlabelled + end], cells.get(unknown + end, Symbol(0.0))
            if shape.reweighted:  # volumes then follow from the reweighted classes
                own, classes = cells[labelled + end], cells[pos + end] + cells[neg + end]
                changed[labelled + end] = own * (1 - at_base_rate) + classes * at_base_rate
                others = others * (1 - by_classes) + unknown_rows * by_classes
            if shape.has_unknown:
                others -= unknown_rows * (1 - counts_unknown)
            changed[unlabelled + end] = others
        if shape.has_unknown:
            for name in (cell + end for cell in (pos, neg) for end in ("", "_amount", "_expected")):
                changed[name] = cells[name] + nan_if_any(Symbol(unknown) * counts_unknown)
    return changed
