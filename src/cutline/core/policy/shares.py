"""The share of rows that each cut took, which is what a cutoff means on another model's scale."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from ..checks import check_count, check_number
from ..decision import Decision
from ..metrics.formulas import Scope
from ..sample import Sample
from .groups import group_key, plain_name


class Shares(TypedDict):
    """Of the rows as observed, whatever base rate they were shown at."""

    rows: int
    flagged: float | None
    reviewed: float | None
    common: float | None
    """Flagged among the segments with no cutoff of their own, or else if it applied to all."""
    own: list[list[Any]]
    """The name, rows and share flagged of each segment with a cutoff, or of each class."""


def size_of(sample: Sample) -> int:
    return sample.rows + sample.unlabelled


def observed(decision: Decision, sample: Sample, parts: Mapping[str, Sample]) -> Scope:
    """The metrics of `parts` together, or of `sample` if no segment has a cutoff of its own."""
    reviewing = decision.review_threshold is not None
    return sample.scope(decision.sums(sample, parts), reviewing=reviewing)


def by_key(by_name: Mapping[Any, Any]) -> dict[str, Any]:
    return {group_key(name): value for name, value in by_name.items()}


def under_common(decision: Decision, parts: Mapping[str, Sample]) -> dict[str, Sample]:
    """The segments that the common threshold cuts. If there is none, it is for unseen ones."""
    rest = {key: part for key, part in parts.items() if key not in (decision.thresholds or {})}
    return rest or dict(parts)


def flagged_among(parts: Mapping[str, Sample], whole: Sample, cut: float) -> float:
    return float(
        observed(Decision(cut, None, dict.fromkeys(parts, cut)), whole, parts)["flag_rate"]
    )


def flagged_in(part: Sample, cut: float) -> float:
    return float(part.with_base_rate(None).scope_at(cut)["flag_rate"])


def _rounded(share: Any, sample: Sample) -> float:
    """With weights, more digits would let two saved files give one row's."""
    digits = min(len(str(size_of(sample))), 3) if sample.counts.has_own_weights else 7
    return float(f"{share:.{digits}g}")


def _own(parts: Mapping[Any, Sample], cuts: Mapping[str, float]) -> list[list[Any]]:
    return [
        [plain_name(name), size_of(part), _rounded(flagged_in(part, cuts[key]), part)]
        for name, part in parts.items()
        if (key := group_key(name)) in cuts
    ]


def shares_of(decision: Decision, sample: Sample, segments: Mapping[Any, Sample]) -> Shares | None:
    """None if it has cutoffs by segment, and `segments` are not known."""
    if (cuts := by_key(decision.thresholds or {})) and not segments:
        return None
    decision, parts = decision._replace(thresholds=cuts), by_key(segments) if cuts else {}
    sample = sample.with_base_rate(None)
    whole = observed(decision, sample, parts)
    common = flagged_among(under_common(decision, parts), sample, decision.threshold)
    return Shares(
        rows=size_of(sample),
        flagged=_rounded(whole["flag_rate"], sample),
        reviewed=None
        if decision.review_threshold is None
        else _rounded(whole["review_rate"], sample),
        common=_rounded(common, sample),
        own=_own(segments, cuts),
    )


def class_shares(thresholds: Mapping[Any, float], classes: Mapping[Any, Sample]) -> Shares:
    rows, own = size_of(next(iter(classes.values()))), _own(classes, by_key(thresholds))
    return Shares(rows=rows, flagged=None, reviewed=None, common=None, own=own)


def of_class(shares: Shares | None, name: Any) -> Shares | None:
    for known, rows, share in shares["own"] if shares else ():
        if group_key(known) == group_key(name):
            return Shares(rows=rows, flagged=share, reviewed=None, common=share, own=[])
    return None


def read_shares(given: Any) -> Shares | None:
    """From a file."""
    if given is None:
        return None
    if not isinstance(given, dict) or given.keys() != Shares.__annotations__.keys():
        raise ValueError(f"'shares' must hold {', '.join(Shares.__annotations__)}")

    def share(value: Any) -> float | None:
        if value is not None and not 0 <= check_number("A share", value) <= 1:
            raise ValueError(f"{value!r} is no share between 0 and 1")
        return None if value is None else float(value)

    own: Sequence[Any] = given["own"]
    return Shares(
        rows=check_count("rows", given["rows"]),
        flagged=share(given["flagged"]),
        reviewed=share(given["reviewed"]),
        common=share(given["common"]),
        own=[[name, check_count("rows", rows, least=0), share(part)] for name, rows, part in own],
    )
