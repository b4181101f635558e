"""The series in families, with the sums that each would like exact and those that it may have."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.counts.counts import Counts, Quantity, Tally
from ...core.inputs.rows import Rows
from ...core.inputs.source import Frequencies
from ...core.sample import Sample
from ...core.types import Floats, Ints, Mask
from ..series import Series
from .estimates import Floor
from .exact import Entries, Sets, exact_sets
from .table import Estimate, Pins, blurred, per_entry, true_table


class Rank(IntEnum):
    """Of two sums that cannot both be exact, the earlier is."""

    PROPOSAL = 0
    TODAY = 1
    TOTAL = 2
    PART = 3
    RIVAL = 4
    BAND = 5


@dataclass(eq=False)
class Claim:
    """A sum of one series: over all its rows, or over those below a cut in each of its groups."""

    rank: Rank
    key: str
    cuts: tuple[float, ...]
    """As `Doubt.exact` lists it."""
    groups: slice
    ends: Ints
    """How many cells of each group it covers."""
    counts: bool = False
    money: bool = False


@dataclass(eq=False)
class Family:
    """Groups that share no row, such as the segments, or every period's rows in every segment."""

    root: Series
    """The main series for its parts, or else the rival or the holdout itself."""
    positions: Floats
    summed: Sequence[Quantity]
    groups: list[Series] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    places: dict[str, slice] = field(default_factory=dict)
    """The groups that each series is the sum of."""
    estimate: Estimate = field(init=False)
    exact: dict[str, dict[int, list[tuple[float, ...]]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    """By series and quantity, the claims that the estimate meets."""

    def add(self, series: Series) -> None:
        own, start = list(series.pieces.values()) or [series], len(self.groups)
        self.groups += own
        self.places |= {each.key: slice(at, at + 1) for at, each in enumerate(own, start)}
        self.places[series.key] = slice(start, len(self.groups))

    def claim(self, rank: Rank, key: str, cuts: tuple[float, ...]) -> None:
        groups, ends = self.places[key], np.zeros(len(self.groups), np.intp)
        ends[groups] = 1 + (self.positions.searchsorted(cuts) if cuts else len(self.positions))
        self.claims.append(Claim(rank, key, cuts, groups, ends))

    @cached_property
    def truth(self) -> Floats:
        table = true_table([g.sample.counts for g in self.groups], self.positions, self.summed)
        are_estimated = [group.sample.counts.estimated for group in self.groups]
        table[:, :, are_estimated] = blurred(table[:, :, are_estimated])
        return table

    def is_parting(self, whole: "Family", sides: int = 3) -> bool:
        """Whether its groups add up to the other's rows, cell by cell."""
        rows = (family.truth[0, :sides].sum(axis=1) for family in (self, whole))
        return self.root is whole.root and np.array_equal(*rows)

    def pins(self, follows_counts: Mask) -> list[tuple[list[Claim], Pins]]:
        """The accepted claims, in lots that share no group. Equal weights follow the counts."""
        lots: list[list[Claim]] = []
        accepted = (claim for claim in self.claims if claim.counts)
        for claim in sorted(accepted, key=lambda c: (c.groups.start, -c.groups.stop)):
            if not lots or claim.groups.start >= lots[-1][0].groups.stop:
                lots.append([])
            lots[-1].append(claim)

        def of(lot: list[Claim]) -> Pins:
            ends = np.array([claim.ends[lot[0].groups] for claim in lot])
            sets = np.arange(len(self.positions) + 1) < ends[..., None]
            allowed = follows_counts[:, None] | np.array([c.money for c in lot])
            return Pins(lot[0].groups, sets.reshape(len(lot), -1), allowed)

        return [(lot, of(lot)) for lot in lots]

    def sets(self, group: Ints, cell: Ints) -> Sets:
        """Its claims, over entries in these groups and cells. A group of -1 is none."""
        ends, cells = np.array([claim.ends for claim in self.claims]), len(self.positions) + 1
        blocks, members = np.zeros((len(self.groups) + 1, cells), np.intp), [ends[:, :1] < 0]
        start = 1
        for place, own in enumerate(ends.T):
            marks = np.array(sorted({*own.tolist(), cells} - {0}))
            blocks[place] = start + marks.searchsorted(np.arange(cells), "right")
            members.append(own[:, None] >= marks)
            start += len(marks)
        return Sets(blocks[group, cell], np.concatenate(members, axis=1))


class Located(NamedTuple):
    """Entries, and the group and cell of each in those families where that is known."""

    side: Ints
    rows: Floats | None
    spots: dict[Family, tuple[Ints, Ints]]


def by_table(whole: Family, others: Sequence[Family]) -> Located:
    """With no look at rows: one family, and any in which the cell alone tells the group."""
    parting = [family for family in others if family.is_parting(whole)]
    present = {family: family.truth[0].any(axis=0) for family in (whole, *parting)}
    sharing = [family for family, own in present.items() if own.sum(axis=0).max() > 1]
    rows = (base := (*sharing, whole)[0]).truth[0]
    side, group, cell = np.nonzero(rows)
    spots = {f: (own.argmax(axis=0)[cell], cell) for f, own in present.items() if f not in sharing}
    return Located(side, rows[side, group, cell], spots | {base: (group, cell)})


@dataclass(frozen=True, eq=False)
class _Joined(Frequencies):
    parts: Sequence[Sample] = ()


def joined(parts: Sequence[Sample]) -> Sample:
    """Samples that share no row, as one."""
    first = parts[0].counts

    def tally(side: str) -> Tally:
        each = [own for part in parts if (own := part.counts.tallies.get(side))]
        scores = np.concatenate([own.scores for own in each])
        order = np.argsort(scores, kind="stable")

        def column(name: Quantity) -> Floats:
            return np.concatenate([per_entry(own, name) for own in each])[order]

        rows, amounts = column("rows"), column("amount") if first.has_amounts else None
        is_weighted = (
            any(p.counts.weighted for p in parts) if side in first.sides else first.has_own_weights
        )
        weights = column("weight") if is_weighted else rows
        codes = [own.clusters for own in each if own.clusters is not None]
        clusters = np.concatenate(codes)[order] if codes else None
        return Tally(scores[order], weights, amounts, rows, column("squares"), clusters=clusters)

    sides = max((part.counts.tallies for part in parts), key=len)
    counts = Counts(
        *map(tally, sides),
        estimated=any(part.counts.estimated for part in parts),
    )
    return parts[0].part(_Joined(counts, parts=parts))


def lines_of(sample: Sample) -> list[Rows]:
    """Its rows or its frequency table, with an outcome and without. None for a lazy frame."""
    if isinstance(source := sample.source, _Joined):
        return [lines for part in source.parts for lines in lines_of(part)]
    lines = source.lines if isinstance(source, Frequencies) else source.rows
    return [own for own in (lines, lines and lines.unlabelled) if own]


def _ids(lines: Rows) -> Ints:
    return np.arange(lines.given) if lines.kept is None else lines.kept


def by_row(whole: Family, others: Sequence[Family]) -> Located:
    sample = whole.groups[0].sample
    lines = lines_of(sample)
    ids = np.concatenate([_ids(own) for own in lines])
    side = np.concatenate([np.where(own.positive, 0, 1 + at) for at, own in enumerate(lines)])
    counted = None if sample.source.rows else np.concatenate([np.asarray(o.weights) for o in lines])
    spots = {}
    for family in (whole, *others):
        group, cell = np.full(lines[0].given, -1), np.zeros(lines[0].given, np.intp)
        cuts = family.groups[0].sample.counts.rounded(family.positions)
        for place, series in enumerate(family.groups):
            for own in lines_of(series.sample):
                if own.given == len(group):
                    group[_ids(own)], cell[_ids(own)] = (
                        place,
                        cuts.searchsorted(own.scores, "right"),
                    )
        # A family with rows that the whole lacks cannot be checked against it.
        inside = np.bincount(side, (group[ids] >= 0) * (1 if counted is None else counted), 3)
        if np.array_equal(inside, family.truth[0].sum(axis=(1, 2))):
            spots[family] = group[ids], cell[ids]
    return Located(side, counted, spots)


def judge(
    located: Located,
    step: Ints,
    floor: Floor,
    most: int | None = None,
    more: Sequence[tuple[list[Claim], Sets]] = (),
) -> None:
    """Accept those of the first `most` claims that single out no small group."""
    own = [(f.claims, f.sets(*spot)) for f, spot in located.spots.items() if f.claims]
    claims = [claim for listed, _ in (*own, *more) for claim in listed]
    order = np.argsort([claim.rank for claim in claims], kind="stable")[:most]
    entries = Entries(located.side, located.rows, step)
    accepted = exact_sets(
        entries, [sets for _, sets in (*own, *more)], order, floor.rows, floor.for_money
    )
    for claim, counts, money in zip(claims, *accepted, strict=True):
        claim.counts, claim.money = counts, money
