"""`Pool`: from a stage's series to the same series on the pooled table."""

import hashlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...core.counts.counts import Quantity
from ...core.counts.design import Design
from ...core.decision import Decision
from ...core.ranking.matching import matching_thresholds
from ...core.sample import Sample
from ...core.types import Floats
from ..memo import Remembering
from ..outcomes import with_estimates
from ..series import MAIN, Doubt, Series
from .estimates import Floor
from .exact import Sets
from .families import Claim, Family, Located, Rank, by_row, by_table, judge, lines_of
from .pooled_counts import centres, pooled_sample
from .rounded_design import RoundedDesign
from .steps import Steps, choose_steps, floor_of, round_cuts, unweighted
from .table import SIDES, Guess, Typical, estimated, significant

_MOST_ROWS_READ = 500_000
_MOST_CLAIMS = 200
"""For the state that is saved after every drag. What these leave unchecked is an estimate."""
_FEW_POSITIONS = 50
_UNLIKE = 0.625


def _family_name(series: Series) -> str:
    return f"{series.role}:{series.partition}" if series.relation == "part" else series.key


@dataclass(eq=False)
class Pool:
    listed: Sequence[Series]
    """The main one first."""
    steps: Steps
    min_group: int
    with_amounts: bool
    memo: Remembering
    decision: Decision | None = None
    today: Sequence[float] = ()
    bands: Sequence[float] = ()
    matched: Mapping[str, Decision] = field(default_factory=dict)
    """The proposal on each rival's scale, if that follows from the scores alone."""
    for_file: bool = False
    design_of: Callable[[Series], Design] = lambda series: series.sample.design

    def __post_init__(self) -> None:
        self.main = self.listed[0]
        self.whole = self._family(self.main, self.steps.positions)
        self.whole.add(replace(self.main, pieces={}))
        self.families = {MAIN: self.whole}
        self.exact_swaps: set[str] = set()
        for series in self.listed[1:]:
            if (name := _family_name(series)) not in self.families:
                self.families[name] = self._family(series, self._positions_of(series))
            self.families[name].add(series)
        # Under cutoffs by segment, the proposal's matrix is the sum of the segments'.
        self.cut = self.families[_family_name([*self.main.pieces.values(), self.main][0])]
        self.cut.places[MAIN] = slice(0, len(self.cut.groups))
        self._claim()
        self._judge()
        for family in self.families.values():
            self._estimate(family)

    def floor(self, series: Series | None = None) -> Floor:
        """For the main rows, or for those of `series`."""
        counts, least = (series or self.main).sample.counts, self.min_group
        return self.memo.once((Floor, counts, least), lambda: floor_of(counts, least))

    def _blind(self, sample: Sample) -> Sample:
        return self.memo.once((unweighted, sample.ranks), lambda: unweighted(sample))

    def _family(self, first: Series, positions: Floats) -> Family:
        root = self.main if first.relation == "part" else first
        summed: list[Quantity] = ["rows"]
        if root.sample.counts.weighted:
            summed += ["weight", "squares"]
        if self.with_amounts and root.sample.counts.has_amounts:
            summed += ["amount"]
        return Family(root, positions, summed)

    def _positions_of(self, series: Series) -> Floats:
        """A rival's are at the same ranks as the main ones."""
        if series.relation != "same":
            return self.steps.positions
        rival, main = self._blind(series.sample), self._blind(self.main.sample)
        ends = rival.counts.thresholds_for([-np.inf, np.inf])
        cuts = np.append(matching_thresholds(rival, main, self.steps.positions), ends)
        if len(cuts) < _FEW_POSITIONS:  # beside a few grades, its curve needs more
            fill = round_cuts(rival, self.min_group, None)
            cuts = choose_steps(rival.counts, cuts.tolist(), fill, self.min_group).positions
        own = self.matched.get(series.key)
        return np.union1d(cuts, own.numbers if own else [])

    # What is exact

    def cuts_of(self, series: Series, decision: Decision | None) -> list[tuple[float, ...]]:
        """The decision's thresholds, then its review thresholds, for each of a series' groups."""
        is_lost = decision and decision.thresholds and not (series.pieces or series.segment)
        if not decision or is_lost or not series.is_sent:
            return []
        names, direction = series.pieces or [series.segment], series.sample.direction
        both = zip(*(decision.of_segment(name, direction) for name in names), strict=True)
        return [cuts for cuts in both if cuts[0] is not None]

    def _claim(self) -> None:
        if self.main.sample.cases < self.min_group:
            return
        for family in dict.fromkeys([self.whole, self.cut]):
            family.claim(Rank.PROPOSAL, MAIN, ())
        for cuts in self.cuts_of(self.main, self.decision):
            self.cut.claim(Rank.PROPOSAL, MAIN, cuts)
            if self.main.pieces and len(set(cuts)) == 1:
                self.whole.claim(Rank.PROPOSAL, MAIN, cuts[:1])
        for rank, named in ((Rank.TODAY, self.today), (Rank.BAND, self.bands)):
            for cut in named:
                self.whole.claim(rank, MAIN, (cut,))
        for series in self.listed[1:]:
            family = self.families[_family_name(series)]
            total, rest = Rank.TOTAL, Rank.RIVAL if series.relation == "same" else Rank.PART
            if series.role == "current" and series.is_sent:
                total = rest = Rank.TODAY
            if not 0 < series.sample.cases < self.min_group:
                family.claim(total, series.key, ())
                decision = self.matched.get(series.key) if rest == Rank.RIVAL else self.decision
                for cuts in self.cuts_of(series, decision):
                    family.claim(rest, series.key, cuts)

    @cached_property
    def may_read_rows(self) -> bool:
        read = (self.main.sample.rows + self.main.sample.unlabelled) * len(self.families)
        return self.for_file or read <= _MOST_ROWS_READ

    def _judge(self) -> None:
        if not self.whole.claims:
            return
        others = [f for f in self.families.values() if f is not self.whole]
        for family in (f for f in others if f.root.relation == "other" and f.claims):
            judge(located := by_table(family, []), 0 * located.side, self.floor(family.root))
        others = [family for family in others if family.root.relation != "other"]
        located = by_table(self.whole, others)
        if len(located.spots) <= len(others) and self.may_read_rows and lines_of(self.main.sample):
            located = by_row(self.whole, others)
        swaps, step = dict(self._swap_claims(located)), located.spots[self.whole][1]
        most = None if self.for_file else _MOST_CLAIMS
        judge(located, self.steps.of_cells[step], self.floor(), most, [*swaps.values()])
        self.exact_swaps = {k for k, (own, _) in swaps.items() if all(c.counts for c in own)}

    def _swap_claims(self, located: Located) -> Iterator[tuple[str, tuple[list[Claim], Sets]]]:
        """The rows that only the main score flags at the proposal, and only a rival."""

        def flagged(family: Family, cut: float) -> np.ndarray:
            is_above = located.spots[family][1] > family.positions.searchsorted(cut)
            return np.asarray(is_above == family.root.sample.direction.upward)

        for key, theirs in self.matched.items():
            if self.decision and not self.main.pieces and self.families[key] in located.spots:
                block = 2 * flagged(self.whole, self.decision.threshold)
                block += flagged(self.families[key], theirs.threshold)
                claims = [Claim(Rank.RIVAL, key, (), slice(0), block[:0]) for _ in range(2)]
                yield key, (claims, Sets(block, np.eye(4, dtype=bool)[1:3]))

    # What is estimated

    @cached_property
    def rng(self) -> np.random.Generator:
        """Seeded by the true table: the same for the same file, and not to be had from it."""
        digest = hashlib.sha256()
        for family in self.families.values():
            digest.update(family.truth.astype(np.float32).tobytes())
        return np.random.default_rng(int.from_bytes(digest.digest(), "little"))

    def _guess(self, family: Family) -> Guess:
        if family is self.whole:
            is_shown = self.main.sample.cases >= self.min_group
            return Guess.from_steps(family.truth, self.steps.of_cells, is_shown)
        if family.root is self.main and family.is_parting(self.whole, sides=2):
            return Guess.as_parts(family.truth, self.whole.estimate)
        is_turned = family.root.sample.direction != self.main.sample.direction
        order = slice(None, None, -1 if is_turned else 1)
        return Guess.by_rank(family.truth, self.whole.estimate, order)

    def _estimate(self, family: Family) -> None:
        counts, money = family.root.sample.counts, family.summed[1:]
        typical = self.memo.once((Typical, counts, *money), lambda: Typical.of(counts, money))
        follows_counts = np.append(True, ~typical.spread.any(axis=(1, 2, 3)))
        lots, is_main = family.pins(follows_counts), family is self.whole
        pins, guess = [own for _, own in lots], self._guess(family)
        each = np.array([[self.floor(group).rows] for group in family.groups])
        floor = self.floor(family.root)._replace(rows=each)
        family.estimate = estimated(family.truth, guess, typical, pins, floor, self.rng, is_main)
        for claims, own in lots:
            for quantity, place in np.argwhere(own.allowed).tolist():
                family.exact[claims[place].key][quantity].append(claims[place].cuts)
        if is_main and family.claims:
            edges = [(cut,) for cut in self.steps.positions[self.steps.is_edge].tolist()]
            for quantity in np.flatnonzero(follows_counts).tolist():
                family.exact[MAIN][quantity] += edges

    # The result

    def _doubt(self, series: Series, families: Sequence[Family]) -> Doubt | None:
        """`families` hold its sums: two, for the main series and its pieces."""
        key, summed = series.key, families[0].summed
        variance = sum(f.estimate.variance[..., f.places[key]].sum(axis=-1) for f in families)
        if series.sample.rows and min(series.sample.cases, self.main.sample.cases) < self.min_group:
            variance = variance + np.array([math.nan, math.nan, 0])
        shifts: dict[str, float] = {}
        exact = {}
        for name in ("weight", "squares", *["amount"] * ("amount" in summed)):
            place = summed.index(name) if name in summed else 0
            # Down for the negatives, so that a count of all the rows stays as it is.
            errors = zip(SIDES, np.sqrt(variance)[place] * [1, -1, 1], strict=True)
            if own := {f"{s}_{name}": significant(e, 2) for s, e in errors if e}:
                # A sum of uneven weights is no count, so there the classes must not cancel.
                if place and f"neg_{name}" in own:
                    own[f"neg_{name}"] *= _UNLIKE
                cuts = [each for family in families for each in family.exact[key][place]]
                cuts += [each[:1] for each in cuts if len(set(each)) == 1 and key != MAIN]
                shifts, exact[name] = shifts | own, list(dict.fromkeys(cuts))
        if "weight" in summed and "pos_weight" in shifts:
            # A step's mean score counts each row once, so a weighted sum of scores is never exact.
            shifts["pos_score"], exact["score"] = shifts["pos_weight"] / 2, []
        return Doubt(shifts, exact) if shifts else None

    def _pooled(self, series: Series, family: Family, scores: Floats) -> Series:
        sums = family.estimate.sums[:, :, family.places[series.key]].sum(axis=2)
        design = None
        if series.sample.counts.has_clusters:
            design = RoundedDesign(series.sample, self.min_group, lambda: self.design_of(series))
        sample = pooled_sample(series.sample, sums, family.summed, scores, family.positions, design)
        return replace(series, sample=sample)

    @cached_property
    def series(self) -> list[Series]:
        roots = {family.root: family.positions for family in self.families.values()}
        scores = {root: centres(self._blind(root.sample).counts, at) for root, at in roots.items()}

        def pooled(series: Series) -> Series:
            family = self.families[_family_name(series)]
            inner, own = self.cut if series is self.main else family, scores[family.root]
            pieces = {name: self._pooled(p, inner, own) for name, p in series.pieces.items()}
            doubt = self._doubt(series, [*dict.fromkeys([family, inner])])
            found = self._pooled(series, family, own)
            return replace(found, pieces=pieces, doubt=with_estimates(doubt, found.sample))

        return list(map(pooled, self.listed))
