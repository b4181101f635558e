"""Where the rows show, beyond chance, that a limit holds in the population behind them."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from ..counts.counts import Quantity
from ..installed import require
from ..metrics.catalog import ALL_METRICS
from ..metrics.cells import OTHER_CLASS
from ..metrics.design_effects import effect_in
from ..metrics.formulas import Scope
from ..sample import Sample
from ..types import Floats, Ints, Mask
from .goals import Limit

_CLASSES = {
    "pos": ("tp", "review_pos", "fn"),
    "neg": ("fp", "review_neg", "tn"),
    "unlabelled": ("flagged_unlabelled", "reviewed_unlabelled", "approved_unlabelled"),
}
_FLAGGED, _REVIEWED, _PASSED = (set(zone) for zone in zip(*_CLASSES.values(), strict=True))

_CERTAIN = 1e-12
"""A p-value that is provably smaller than this is not worked out."""
_MOST_STARTS = 6
_GROWTH = 4
"""Each start has about this many times the rows of the one before."""
_HEAVY_ROW, _CAUTION = 0.5, 0.15
"""Powers of a class's design effect, set so that lognormal weights keep the promise."""
_UNSEEN_ROWS = 2


def quantities_for_tests(sample: Sample) -> tuple[Quantity, ...]:
    uneven = sample.counts.weighted or sample.scales is not None
    return (*sample.counts.quantities, "squares") if uneven else sample.counts.quantities


def _weights_of(sample: Sample, side: str) -> tuple[float, float]:
    """A class's typical weight, and its design effect, which is 1 where all weights are equal."""
    tally = sample.counts.tallies.get(side)
    if tally is None or not tally.total():
        return 0.0, 1.0
    typical = tally.total("squares") / tally.total()
    scale = (sample.scales or {}).get(f"{side}_scale", 1.0)
    return scale * typical, typical * tally.total("rows") / tally.total()


class Claim(NamedTuple):
    """A limit, restated: of the rows in `good` and `bad` cells, `good` makes up `share` or more."""

    good: set[str]
    bad: set[str]
    share: float

    @classmethod
    def of(cls, limit: Limit) -> "Claim":
        hits, misses = (set(cells.split()) for cells in ALL_METRICS[limit.metric].split or ())
        return (
            cls(hits, misses, limit.bound) if limit.sign > 0 else cls(misses, hits, 1 - limit.bound)
        )

    @property
    def kind(self) -> Literal["steady", "fading", "humped"]:
        """How the share moves as the threshold leaves the end where it is safest.

        Recall can only fall. Precision tends to, but is out of few rows at first. Accuracy has no
        safe end.
        """
        cells = self.good | self.bad
        if self.good in ({"tp"}, {"tn"}) and (cells <= _FLAGGED or cells <= _PASSED):
            return "fading"
        whole = all(cells.issuperset(kin) or cells.isdisjoint(kin) for kin in _CLASSES.values())
        both_ends = [side & _FLAGGED and side & _PASSED for side in (self.good, self.bad)]
        in_band = _REVIEWED in (self.good, self.bad)
        return "steady" if in_band or (whole and not any(both_ends)) else "humped"

    @property
    def safer_flagging_few(self) -> bool:
        if self.kind == "fading":
            return self.good <= _FLAGGED
        return self.good == _REVIEWED or not (self.good & _FLAGGED or self.bad == _REVIEWED)

    def trials(self, sample: Sample, scope: Scope) -> tuple[Any, Any]:
        """Successes and trials: rows, or the equal, separate rows that would say as much."""
        successes, trials = self._equal_rows(sample, scope)
        effect = effect_in(scope, sample.design, sample.shape, self.good, self.bad)
        return successes / effect, trials / effect

    def _equal_rows(self, sample: Sample, scope: Scope) -> tuple[Any, Any]:
        def total(cells: Any, suffix: str = "") -> Any:
            counted = sample.shape.counted(" ".join(sorted(cells))).split()
            present = (cell for cell in counted if f"{cell}_squares" in scope.definitions)
            return sum((scope[cell + suffix] for cell in present), np.float64(0))

        def typical(cells: set[str]) -> Any:
            if sample.shape.estimated:  # a weight goes with the score, not the class
                zones = cells | {OTHER_CLASS.get(cell, cell) for cell in cells}
                heavy = np.nan_to_num(total(zones, "_squares") / total(zones))
                added = _UNSEEN_ROWS * heavy
                own = (total(cells, "_squares") + added * heavy) / (total(cells) + added)
                return np.fmax(own, _weights_of(sample, "labelled")[0])
            # Cells that happen to lack heavy rows would look surer than they are, so one is added.
            kin = (side for side, own in _CLASSES.items() if not cells.isdisjoint(own))
            weight, effect = max(_weights_of(sample, side) for side in kin)
            heavy = weight * effect**_HEAVY_ROW
            return effect**_CAUTION * (total(cells, "_squares") + heavy**2) / (total(cells) + heavy)

        good, bad = total(self.good), total(self.bad)
        if not sample.counts.weighted and sample.scales is None:
            return good, good + bad
        with np.errstate(all="ignore"):
            weight = typical(self.good) * (1 - self.share) + typical(self.bad) * self.share
            return good / weight, (good + bad) / weight

    def p_values(self, successes: Any, trials: Any, *, up_to: float = 1.0) -> Floats:
        """The exact binomial chance of doing this well by luck. Those over `up_to` may read 1."""
        require("A limit that holds on new data", "scipy")
        from scipy.special import betainc

        successes, trials = np.broadcast_arrays(np.atleast_1d(successes), trials)
        if not 0 < self.share < 1:
            return np.where((trials > 0) & (self.share <= 0), 0.0, 1.0)
        lead = successes - trials * self.share
        variance = trials * self.share * (1 - self.share)
        sure = (lead > 0) & (lead**2 > -2 * np.log(_CERTAIN) * (variance + lead / 3))  # Bernstein
        open_ = ~sure & (successes > 0) & ((lead > 0) | (up_to >= 0.5))
        found = np.where(sure, 0.0, 1.0)
        failures = np.maximum(trials[open_] - successes[open_], 0)
        found[open_] = betainc(successes[open_], failures + 1, self.share)
        return found


def risk_for_each(limits: Sequence[Limit], confidence: float, apart: bool = False) -> float:
    """The chance of error that each limit may take, so that all hold together.

    Limits that are safest at the same end share one allowance: to break any of them, a threshold
    must first pass the one that runs out soonest. That fails if they are on thresholds `apart`.
    """
    claims = [Claim.of(limit) for limit in limits]
    ends = {claim.safer_flagging_few for claim in claims if claim.kind != "humped"}
    groups = len(claims) if apart else len(ends) + sum(claim.kind == "humped" for claim in claims)
    return (1 - confidence) / groups


def _run_from(start: int, passing: Mask) -> int:
    """The end of the unbroken run of passes that begins at `start`."""
    failures = np.flatnonzero(~passing[start:])
    return start + int(failures[0]) if len(failures) else len(passing)


def _starts(claim: Claim, successes: Floats, trials: Floats) -> Ints:
    """Where a sequence of tests may begin: over the sizes at which a test could be passed."""
    sizes = np.fmax.accumulate(np.nan_to_num(trials))
    available = np.fmax.reduce(successes, initial=0)
    least = np.log(0.001) / np.log(claim.share)
    most = max(min(sizes[-1], available / claim.share), least)
    count = min(int(np.log(most / least) / np.log(_GROWTH)) + 1, _MOST_STARTS)
    wanted = least * (most / least) ** ((np.arange(count) + 0.5) / count)
    return np.unique(sizes.searchsorted(np.minimum(wanted, available) * (1 - 1e-9)))


def _fading(claim: Claim, successes: Floats, trials: Floats, risk: float) -> Mask:
    """Test in a fixed sequence from each of a few starts, which share the risk.

    The part of each start that has been left behind goes to the sequence.
    """
    p = claim.p_values(successes, trials, up_to=risk)
    starts = _starts(claim, successes, trials)
    passing = p <= risk * starts.searchsorted(np.arange(len(p)), "right") / len(starts)
    opened = starts[p[starts] <= risk / len(starts)]
    end = max((_run_from(start, passing) for start in opened), default=0)
    return (np.arange(len(p)) < end) & (p <= risk)


def _humped(claim: Claim, successes: Floats, trials: Floats, risk: float) -> Mask:
    """Test outward from spread starts. They share half the risk, and each way has a quarter."""
    p = claim.p_values(successes, trials, up_to=risk)
    starts = np.unique(np.linspace(0, len(p) - 1, 2 * _MOST_STARTS).astype(np.intp))
    passing = p <= risk / 4
    shown = np.zeros(len(p), bool)
    for start in starts[p[starts] <= risk / 2 / len(starts)]:
        back = _run_from(len(p) - 1 - start, passing[::-1])
        shown[len(p) - back : _run_from(start, passing)] = True
    return shown


def shown_to_hold(claim: Claim, successes: Floats, trials: Floats, risk: float) -> Mask:
    """Of splits that flag ever more, those where the claim holds, but for a chance of `risk`."""
    if claim.kind == "steady" or not 0 < claim.share < 1:
        return claim.p_values(successes, trials, up_to=risk) <= risk
    if claim.kind == "humped":
        return _humped(claim, successes, trials, risk)
    order = slice(None, None, 1 if claim.safer_flagging_few else -1)
    return _fading(claim, successes[order], trials[order], risk)[order]


def tightened(limit: Limit, sample: Sample, scope: Scope, risk: float) -> Limit:
    """A limit on a band's share of these rows, which makes `limit` hold wherever the band lies.

    A band can start at any row, so each start gets an equal part of the risk.
    """
    claim = Claim.of(limit)
    trials = float(np.min(claim.trials(sample, scope)[1]))
    shares = np.linspace(claim.share, 1, 2_001)
    each = risk / (trials + 1)
    enough = shares[claim.p_values(shares * trials, trials, up_to=each) <= each]
    if limit.sign < 0:  # an empty band is always safe
        return limit._replace(bound=1 - float(enough.min(initial=1)))
    return limit._replace(bound=float(enough.min(initial=2)) if limit.bound else 0)
