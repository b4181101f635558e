"""Intervals on the rates, as formulas, so that they follow a drag."""

from functools import cache, partial, reduce
from typing import NamedTuple, TypeAlias

from ..counts.counts import Counts
from ..counts.design import Design
from .catalog import ALL_METRICS, cell_sum
from .cells import OTHER_CLASS, Shape
from .design_effects import effect_definitions, effect_on, effect_values
from .formulas import Symbol, Tree, apply

_STRATA = {
    "pos": ("tp", "fn", "review_pos"),
    "neg": ("fp", "tn", "review_neg"),
    "unlabelled": ("flagged_unlabelled", "approved_unlabelled", "reviewed_unlabelled"),
    "labelled": ("flagged_labelled", "approved_labelled", "reviewed_labelled"),
}
_UNSEEN_ROWS = 4

Split: TypeAlias = tuple[list[str], list[str]]
"""The cells that count in a share, and the others that it is out of."""


class Estimate(NamedTuple):
    value: Symbol
    low: Symbol
    high: Symbol

    @classmethod
    def named(cls, name: str) -> "Estimate":
        return cls(Symbol(name), Symbol(f"{name}_low"), Symbol(f"{name}_high"))


def least_ratio(top: Estimate, bottom: Estimate) -> Symbol:
    """The lower bound of a ratio of independent estimates, from their own bounds (MOVER)."""
    least = top.low * (2 * top.value - top.low)
    product = top.value * bottom.value
    spread = product**2 - least * bottom.high * (2 * bottom.value - bottom.high)
    return least / (product + apply("sqrt", apply("maximum", spread, 0)))


class _Intervals:
    """Collects named formulas, so that the rates share the parts they have in common."""

    def __init__(self, shape: Shape):
        self.shape, self.absent = shape, shape.absent
        self.strata = [cells for cells in map(self.present, _STRATA.values()) if cells]
        self.named: dict[str, Tree] = {"weight_spread": 1.0}
        if shape.clustered:
            self.named |= effect_definitions(shape)

    def present(self, cells: tuple[str, ...] | list[str]) -> list[str]:
        return sorted(cell for cell in cells if cell not in self.absent)

    def name(self, name: str, formula: Symbol) -> Symbol:
        self.named[name] = formula.tree
        return Symbol(name)

    def typical_weight(self, cells: list[str]) -> Symbol:
        """The weight of the row that holds a random unit of the cells' weight."""
        listed = " ".join(sorted(cells))
        formula = cell_sum(listed, "_squares") / cell_sum(listed)
        return self.name(f"weight_of_{listed.replace(' ', '_')}", formula)

    def cautious_weight(self, cells: list[str], among: list[str]) -> Symbol:
        """A few rows tend to lack the heavy ones, so some as heavy as their kin are added."""
        kin = [cell for stratum in self.strata if set(stratum) & set(cells) for cell in stratum]
        own, of_kin, of_all = map(self.typical_weight, (cells, kin, among))
        listed = " ".join(cells)
        likely = apply("minimum", of_kin * Symbol("weight_spread"), of_all)
        if (
            self.shape.estimated and cells[0] in OTHER_CLASS
        ):  # a weight goes with the score, not the class
            likely = of_kin = self.typical_weight([*{*cells, *map(OTHER_CLASS.__getitem__, cells)}])
        heavy = self.name(
            f"heavy_{'_'.join(cells)}_in_{'_'.join(sorted(among))}",
            apply("otherwise", likely, of_all),
        )
        added = _UNSEEN_ROWS * heavy
        mixed = (cell_sum(listed, "_squares") + added * heavy) / (cell_sum(listed) + added)
        return apply("otherwise", apply("maximum", own, mixed), apply("otherwise", of_kin, of_all))

    def wilson(
        self, name: str, rate: Symbol, hits: list[str], misses: list[str], *within: Split
    ) -> Estimate:
        """Wilson's interval, on the sample size that the rate's linearised variance implies.

        A rate that is a term of another share takes that one's design effect, if it is larger.
        """
        cells, z = hits + misses, Symbol("z")
        weight = self.cautious_weight(hits, cells) * (1 - rate)
        weight += self.cautious_weight(misses, cells) * rate
        if self.shape.clustered:
            effects = (effect_on(*split, self.shape) for split in ((hits, misses), *within))
            weight *= reduce(partial(apply, "maximum"), effects)
        slack = self.name(f"{name}_slack", z * z * weight / cell_sum(" ".join(cells)))
        half = self.name(f"{name}_half", apply("sqrt", slack * (rate * (1 - rate) + slack / 4)))
        low, high = ((rate + slack / 2 + reach) / (1 + slack) for reach in (-half, half))
        return Estimate(rate, *self.bound(name, low, high))

    def bound(self, name: str, low: Symbol, high: Symbol) -> tuple[Symbol, Symbol]:
        return (
            self.name(f"{name}_low", apply("maximum", low, 0)),
            self.name(f"{name}_high", apply("minimum", high, 1)),
        )

    def weight_in(self, cells: list[str], stratum: list[str], *within: Split) -> Estimate:
        """The weight of some of a stratum's cells, when the stratum's own total is fixed."""
        name, total = f"share_of_{'_'.join(cells)}", cell_sum(" ".join(stratum))
        if within and self.shape.clustered:
            name += f"_in_{'_'.join(within[0][0])}"
        rate = self.name(name, cell_sum(" ".join(cells)) / total)
        share = self.wilson(
            name, rate, cells, [cell for cell in stratum if cell not in cells], *within
        )
        return Estimate(*(end * total for end in share))

    def with_fixed_classes(self, name: str, hits: list[str], misses: list[str]) -> None:
        """Under a base rate, only each class's split between its cells is left to chance."""
        cells, rate = hits + misses, Symbol(name)
        strata = [stratum for stratum in self.strata if set(stratum) & set(cells)]
        if len(strata) == 1:
            self.wilson(name, rate, hits, misses)
        elif sum(map(len, strata)) > len(cells):  # as in precision: one class over another
            top, bottom = (
                self.weight_in(part, next(stratum for stratum in strata if part[0] in stratum))
                for part in (hits, misses)
            )
            low, high = (
                self.name(f"{name}_odds_{end}", apply("otherwise", least_ratio(*pair), 0))
                for end, pair in (("for", (top, bottom)), ("against", (bottom, top)))
            )
            undefined = 0 * rate
            self.bound(name, low / (1 + low) + undefined, 1 / (1 + high) + undefined)
        elif parts := [
            self.weight_in(inside, stratum, (hits, misses))
            for stratum in strata
            if 0 < len(inside := [cell for cell in stratum if cell in hits]) < len(stratum)
        ]:
            total = cell_sum(" ".join(cells))
            below = _root_of_squares([part.value - part.low for part in parts])
            above = _root_of_squares([part.high - part.value for part in parts])
            self.bound(name, rate - below / total, rate + above / total)


def _root_of_squares(reaches: list[Symbol]) -> Symbol:
    first, *others = (apply("otherwise", reach**2, 0) for reach in reaches)
    return apply("sqrt", sum(others, first))


def interval_values(counts: Counts, z: float, design: Design | None = None) -> dict[str, float]:
    """What the formulas need beside the sums of weights and of their squares.

    Where weights vary within one class, the other may by chance lack its heavy rows.
    `weight_spread` is how many times heavier than seen its rows may then be.
    """
    effects = [
        tally.total("rows") * (tally.total("squares") / tally.total() ** 2)
        for tally in (counts.pos, counts.neg)
        if tally.total("squares")
    ]
    values = {"z": z, "weight_spread": max([1.0, *effects]) ** 2}
    return values | effect_values(design or counts.design, z) if counts.has_clusters else values


@cache
def interval_definitions(shape: Shape, part: bool = False) -> dict[str, Tree]:
    """`precision_low`, `precision_high` and so on, given `interval_values`.

    A rate that the chosen base rate fixes has none. `part` is for a segment, whose own share of
    each class is still left to chance.
    """
    intervals = _Intervals(shape)
    for name, metric in ALL_METRICS.items():
        split = [shape.counted(cells) for cells in metric.split or ("", "")]
        hits, misses = (intervals.present(cells.split()) for cells in split)
        if hits and shape.reweighted and not part and tuple(split) == metric.split:
            intervals.with_fixed_classes(name, hits, misses)
        elif hits:
            intervals.wilson(name, Symbol(name), hits, misses)
    return intervals.named
