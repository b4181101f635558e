"""Whether scores are still those that a policy's cuts were chosen for."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import Any, NamedTuple

from ...sample import Sample
from .. import shares
from ..counting import compared_cuts
from ..groups import group_key
from ..rule import Rule
from ..shares import Shares, flagged_in, observed, size_of
from .rows import NewRows

_BY_CHANCE = 0.002
"""How often the same scores on other rows may differ enough to count."""


class _Share(NamedTuple):
    """Of the rows that get one action."""

    verb: str
    among: str
    then: float
    now: float
    rows_then: int
    sample: Sample

    def is_large(self) -> bool:
        """Retraining moves 15% by a few points, and may treble 0.5%. It does not double 15%."""
        low, high = sorted((self.then, self.now))
        odds = high * (1 - low), low * (1 - high)
        return odds[0] > (2.5 if high - low > 0.05 else 6) * odds[1]

    def standard_errors(self) -> float:
        then, now = self.rows_then, size_of(self.sample)
        pooled = (self.then * then + self.now * now) / (then + now)
        variance = pooled * (1 - pooled) * (1 / then + 1 / now) * _design_effect(self.sample)
        return (abs(self.then - self.now) - (1 / then + 1 / now) / 2) / math.sqrt(variance)


def _design_effect(sample: Sample) -> float:
    totals = sample.counts.totals(("weight", "squares"))
    weight, squares = (
        sum(totals[f"{side}_{quantity}"] for side in sample.counts.volumes)
        for quantity in ("weight", "squares")
    )
    return float(size_of(sample) * squares / weight**2) * sample.design.largest("all")


def percent(share: float) -> str:
    return f"{share:.0%}" if share in (0, 1) else f"{100 * share:.{2 + (share >= 0.1)}g}%"


def can_judge(rule: Rule) -> bool:
    return shares_then(rule) is not None


def shares_then(rule: Rule) -> Shares | None:
    """Release 0.2.0 kept only the whole policy's, among its figures."""
    found = rule.evidence.findings
    flagged, rows = found.figures.get("flag_rate"), found.figures.get("rows")
    if found.shares or flagged is None or not rows:
        return found.shares
    common = None if rule.by_segment else flagged
    reviewed = found.figures.get("review_rate")
    return Shares(rows=int(rows), flagged=flagged, reviewed=reviewed, common=common, own=[])


def figures_then(rule: Rule, of_class: Any = None) -> dict[str, float]:
    """The main rates on the rows that it was chosen on, of the whole policy or of one class."""
    found = rule.evidence.findings
    if rule.classes:
        own = shares.of_class(found.shares, of_class)
        return {"flag_rate": own["flagged"] or 0.0} if own else {}
    wanted = ("flag_rate", "review_rate", "approval_rate", "precision", "recall", "bad_rate")
    return {name: value for name in wanted if (value := found.figures.get(name)) is not None}


def counted_as_then(rule: Rule, rows: NewRows) -> NewRows:
    """Shares are of the rows as observed, but 0.2.0's figures are at its hypothetical base rate."""
    is_old = rule.evidence.findings.shares is None and rows.sample.ranks.defined
    return rows._replace(sample=rows.sample.with_base_rate(rule.base_rate if is_old else None))


def _shares(rule: Rule, then: Shares, rows: NewRows) -> Iterator[_Share]:
    decision, sample = compared_cuts(rule), rows.sample
    if not rule.classes:
        now = observed(decision, sample, rows.parts)
        for verb, share, rate in (
            ("flagged", then["flagged"], "flag_rate"),
            ("sent for review", then["reviewed"], "review_rate"),
        ):
            if share is not None:
                yield _Share(verb, "the rows", share, float(now[rate]), then["rows"], sample)
    for name, size, share in then["own"]:
        part = rows.parts.get(key := group_key(name))
        if part is not None and size and size_of(part):
            cut = rule.own_thresholds.get(key, rule.threshold)
            now_flagged = flagged_in(part, cut)
            among = f"the rows {'as' if rule.classes else 'in'} {name!r}"
            yield _Share("flagged", among, share, now_flagged, size, part)


def _ranks_far_worse(rule: Rule, sample: Sample, z: float) -> str | None:
    """Where half of the rows are flagged, only this tells `1 - p` from `p`."""
    then, rows = (rule.evidence.findings.figures.get(name) for name in ("auc", "rows"))
    if then is None or not rows or not sample.ranks.defined:
        return None
    now = sample.ranks.auc
    if not now - 0.5 < (then - 0.5) / 2 or then <= 0.5:
        return None
    # The variance of an AUC is at most A (1 - A) over the smaller class, whatever the scores.
    fewer = min(tally.total("rows") for tally in sample.counts.sides.values())
    variance = sample.ranks.variance if fewer >= 30 else 0.25 / fewer * sample.ranks.effect.at(z)
    if then - now > z * math.sqrt(variance * (1 + sample.rows / rows)):
        return f"AUC was {then:.2f}, and is {now:.2f} here"
    return None


def shift_of(rule: Rule, rows: NewRows) -> str | None:
    """A sentence with the figures then and now, if they differ by more than retraining explains."""
    if (then := shares_then(rule)) is None:
        return None
    compared = list(_shares(rule, then, counted_as_then(rule, rows)))
    z = -NormalDist().inv_cdf(_BY_CHANCE / 2 / (len(compared) + 1))
    moved = next((s for s in compared if s.is_large() and s.standard_errors() > z), None)
    ranking = _ranks_far_worse(rule, rows.sample, z)
    if (told := moved or (compared[0] if ranking else None)) is None:
        return None
    figures = (
        f"It {told.verb} {percent(told.then)} of {told.among} when it was chosen, "
        f"and {percent(told.now)} here"
    )
    return f"{figures}; {ranking}." if ranking else f"{figures}."
