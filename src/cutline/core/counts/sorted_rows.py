"""Sort rows into their two classes, and put them back."""

from typing import Any, NamedTuple

import numpy as np

from ..types import Floats, Ints, Mask
from .counts import Tally
from .sorting import each_of_two, sorted_members, sorted_with_order, way_in_order

_ORDER_COST = 4
"""A sort that keeps track of the rows takes about so many times as long as a plain one."""


class SortedRows(NamedTuple):
    tallies: list[Tally]
    """The positives, then the negatives."""
    places: list[Ints | Mask] | None
    """Where each tally's entries lay, if the sort found that out anyway."""
    way: slice = slice(None)
    """The way in which the rows are read for `places`."""

    @classmethod
    def of(
        cls,
        positive: Mask,
        scores: Floats,
        weights: Floats | None,
        amounts: Floats | None,
        clusters: Ints | None = None,
    ) -> "SortedRows":
        classes, positives = [positive, ~positive], int(np.count_nonzero(positive))
        smaller = min(positives, len(positive) - positives)
        given = [column for column in (weights, amounts) if column is not None]

        def with_order(members: Mask) -> tuple[Tally, Ints]:
            ascending, order, *carried = sorted_with_order(scores, members, *given)
            own, money = (None if a is None else carried.pop(0) for a in (weights, amounts))
            if own is not None and money is not None:
                money *= own
            codes = None if clusters is None else clusters.take(order)
            return Tally(ascending, own, money, clusters=codes), order

        if given or clusters is not None:
            tallies, orders = zip(
                *each_of_two(with_order, classes, _ORDER_COST * smaller), strict=True
            )
            return cls([*tallies], [*orders])
        if way := way_in_order(scores):
            masks: list[Any] = [members[way] for members in classes]
            return cls([Tally(scores[way][members]) for members in masks], masks, way)
        each = each_of_two(lambda members: sorted_members(scores, members), classes, smaller)
        return cls([*map(Tally, each)], None)

    @property
    def orders(self) -> list[Any] | None:
        """`places`, if they are positions and not masks."""
        return self.places if self.places and self.places[0].dtype != bool else None

    def unsorted(self, name: str) -> Floats:
        """The `scores` or the `weights`, as they were given."""
        assert self.places
        sides = [getattr(tally, name) for tally in self.tallies]
        column = np.empty(sum(map(len, sides)), sides[0].dtype)
        for places, values in zip(self.places, sides, strict=True):
            column[self.way][places] = values
        return column
