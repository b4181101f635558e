"""Two models' scores on the same rows of a lazy frame, counted together in one query."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import narwhals.stable.v2 as nw
import numpy as np

from ..counts.counts import Counts, Tally
from ..types import Floats, Ints, Mask
from .bisection import with_step
from .engine import ONE_AT_A_TIME, collect
from .frames import LazySource
from .ranges import summed, table_changed
from .selection import POSITIVE, UNLABELLED, Selection

EXACT_UP_TO = 500_000
"""Rows, or pairs of distinct scores."""

_SHARES = np.linspace(0, 1, 256, endpoint=False)
_TAIL = np.geomspace(1e-6, 1 / 256, 24)


@dataclass(frozen=True, eq=False)
class Joint:
    """Cells of the labelled rows that both models scored. A cell acts as one weighted row."""

    positive: Mask
    scores: tuple[Floats, Floats]
    """Each model's score. Unless `exact`, the lowest of its step between two cuts."""
    rows: Floats
    weights: Floats
    squares: Floats
    weighted: bool
    same_rows: bool
    """Whether neither model has other labelled rows."""
    exact: bool

    @cached_property
    def _orders(self) -> list[tuple[Ints, Ints]]:
        orders = (np.argsort(scores, kind="stable") for scores in self.scores)
        return [(order[self.positive[order]], order[~self.positive[order]]) for order in orders]

    def order(self, model: int) -> tuple[Ints, Ints]:
        """The positions of the positive cells and of the negative ones, by ascending score."""
        return self._orders[model]

    def counts(self, model: int) -> Counts:
        def tally(own: Ints) -> Tally:
            rows = self.rows[own]
            weights = self.weights[own] if self.weighted else rows
            return Tally(self.scores[model][own], weights, None, rows, self.squares[own])

        return Counts(*map(tally, self.order(model)))


_Known = tuple[list[Floats], Joint | None]
_KNOWN: WeakKeyDictionary[LazySource, WeakKeyDictionary[LazySource, _Known]] = WeakKeyDictionary()


def _has_rows_of(host: Selection, guest: LazySource) -> bool:
    """Whether another frame gives the very rows and scores that `guest` read from its own."""
    mine, theirs = host.whole(), guest.selection.whole()
    if mine.to_native() is theirs.to_native():
        return True
    if mine.implementation != theirs.implementation:
        return False
    read = {name for given in guest.selection.names.values() for name in np.atleast_1d(given)}
    types = mine.collect_schema()
    if any(
        types.get(n) != kind for n, kind in theirs.collect_schema().items() if n.strip() in read
    ):
        return False
    try:
        found = guest.bins.regrouped(
            guest.key.added_to(replace(guest.selection, data=mine).frame())
        )
    except ValueError:
        return False
    return (found.low[0], found.high[-1]) == (guest.bins.low[0], guest.bins.high[-1])


def _common_rows(first: LazySource, second: LazySource) -> Selection | None:
    mine, theirs = first.selection, second.selection
    if mine.data is None or theirs.data is None:
        return None
    alike = all(mine.names.get(a) == theirs.names.get(a) for a in ("y_true", "sample_weight"))
    here, there = ((s.classes.positive, s.given, s.selection.segments) for s in (first, second))
    if not alike or here != there:
        return None
    for host, guest in ((mine, second), (theirs, first)):
        if _has_rows_of(host, guest):
            columns = {name: values for name, values in mine.columns.items() if name != "amount"}
            columns["other"] = theirs.columns["score"]
            return replace(mine, data=host.data, columns=columns).where(*theirs.conditions)
    return None


def _cuts(source: LazySource, given: Floats) -> Floats:
    """The given cuts among the scores, and enough others that ranks hardly change."""
    shares = np.concatenate([_SHARES, _TAIL, 1 - _TAIL])
    tallies = source.bins.tallies(np.float64)[:2]
    cuts = np.concatenate([given, *(tally.quantiles(shares) for tally in tallies)])
    return np.unique(cuts[(cuts > source.bins.low[0]) & (cuts <= source.bins.high[-1])])


def _labelled_rows(source: LazySource) -> Floats:
    rows: Floats = source.bins.sums["rows"][:2].sum(axis=1)
    return rows


def _read(sources: tuple[LazySource, LazySource], given: list[Floats]) -> Joint | None:
    if (selection := _common_rows(*sources)) is None:
        return None
    frame = selection.frame().filter(nw.col("outcome") != UNLABELLED)
    first, second = (source.bins for source in sources)
    pairs = np.inf if first.wide.any() or second.wide.any() else len(first.low) * len(second.low)
    exact = bool(min(pairs, *(_labelled_rows(s).sum() for s in sources)) <= EXACT_UP_TO)
    columns, steps = ("score", "other"), ("step", "other_step")
    cuts = [_cuts(source, own) for source, own in zip(sources, given, strict=True)]
    for step, column, edges in zip(steps, columns, cuts, strict=True):
        same = frame.with_columns(nw.col(column).alias(step))
        frame = same if exact else with_step(frame, step, column, edges)
    found = collect(summed(frame, "outcome", *steps))
    cells = {name: found[name].to_numpy() for name in found.columns}
    positive, rows = cells["outcome"] == POSITIVE, cells["sum_rows"].astype(np.float64)
    common = np.bincount(positive, rows, 2)
    own_rows = [_labelled_rows(source) for source in sources]
    if (common > own_rows).any() or (not selection.conditions and (common != own_rows).any()):
        raise table_changed()
    # A small segment may have one class only, and its rows still pair up.
    if not common.any() or np.any(own_rows, axis=0)[common == 0].any():
        return None
    scores: list[Floats] = [
        (cells[step] if exact else np.append(source.bins.low[0], edges)[cells[step]]).astype(
            source.selection.precision
        )
        for step, source, edges in zip(steps, sources, cuts, strict=True)
    ]
    sums = rows, cells.get("sum_weight", rows), cells.get("sum_squares", rows)
    same_rows = bool((common == own_rows).all())
    return Joint(positive, (scores[0], scores[1]), *sums, "sum_weight" in cells, same_rows, exact)


def joint_bins(
    first: Any, second: Any, first_cuts: Any = (), second_cuts: Any = ()
) -> Joint | None:
    """None unless both sources read the same labels and weights from the same rows of a frame.

    Which rows each model flags is exact at its given cuts. The answer is kept for later calls.
    """
    if not (isinstance(first, LazySource) and isinstance(second, LazySource)):
        return None
    with np.errstate(over="ignore"):
        given: list[Floats] = [
            np.asarray(cuts, source.selection.precision).astype(np.float64).ravel()
            for source, cuts in ((first, first_cuts), (second, second_cuts))
        ]
    with ONE_AT_A_TIME:
        known = _KNOWN.setdefault(first, WeakKeyDictionary())
        if second in known:
            cuts, joint = known[second]
            covered = (np.isin(new, old).all() for new, old in zip(given, cuts, strict=True))
            if joint is None or joint.exact or all(covered):
                return joint
        known[second] = given, _read((first, second), given)
        return known[second][1]
