"""A policy's matrix on any rows."""

from typing import Any

import numpy as np

from ..checks import listing
from ..decision import Decision
from ..metrics.point import OperatingPoint
from ..sample import Sample
from ..types import Column
from .fitting import check_fits, check_segments
from .groups import as_compared, group_key
from .literals import rule_thresholds
from .rule import Rule


def segments_for(rule: Rule, sample: Sample, segments: Column) -> dict[str, Sample]:
    """The sample's rows by `group_key`, as `rule.decision` names them. Empty if it needs none."""
    if not rule.by_segment:
        return {}
    return {group_key(name): part for name, part in split(rule, sample, segments).items()}


def split(rule: Rule, sample: Sample, segments: Column) -> dict[Any, Sample]:
    """By default, by the column of the sample's `data` that the rule names."""
    rows = sample.source.rows
    if segments is None and (rows is None or rows.data is not None):
        segments = rule.segment_column
    if segments is None:
        raise ValueError(
            f"This policy has thresholds of their own for {listing(rule.by_segment)}. "
            "Pass segments=, each row's segment."
        )
    parts = sample.by(segments)
    names = as_compared(rule.by_segment, parts)
    check_segments(rule.by_segment, names, rule.known_segments)
    if len(set(map(group_key, names))) < len(parts):
        raise ValueError(
            f"segments has {listing(parts)}, of which two are one segment to this policy, as "
            '"01" and "1" are to the number 1. Give the column the type that it had when the '
            "policy was chosen."
        )
    return dict(zip(names, parts.values(), strict=True))


def compared_cuts(rule: Rule) -> Decision:
    """The cuts as `flag` compares them: one chosen on float32 scores splits wider ones alike."""

    def cut(value: float) -> float:
        return float(rule_thresholds(np.array([value]), rule.precision)[0])

    threshold, review, own = rule.decision
    return Decision(
        cut(threshold),
        None if review is None else cut(review),
        own and {name: cut(value) for name, value in own.items()},
    )


def cuts_on(rule: Rule, sample: Sample, segments: Column) -> tuple[Decision, dict[str, Sample]]:
    """The cuts, and the sample's rows by segment, once the policy is seen to fit them."""
    if rule.classes:
        raise ValueError(
            "This policy has a threshold for each class, and an Evaluation is of one. "
            f"Pass policy.for_class({rule.classes[0]!r})."
        )
    check_fits(rule, sample, "policy")
    return compared_cuts(rule), segments_for(rule, sample, segments)


def point_of_policy(rule: Rule, sample: Sample, segments: Column = None) -> OperatingPoint:
    """Each row counts under the action that `decide` gives it."""
    decision, parts = cuts_on(rule, sample, segments)
    sums = decision.sums(sample, parts)
    return sample.point(sums | {"threshold": rule.threshold}, rule.review_threshold)
