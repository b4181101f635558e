"""Apply a rule to scores in memory."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import listing
from ..decision import ZONES, zone_codes
from ..inputs.containers.alignment import check_indexes, find_incomplete
from ..inputs.containers.categories import factorize
from ..inputs.containers.columns import (
    find_missing,
    headers_of,
    is_number,
    pandas_index,
    resolve_many,
)
from ..inputs.containers.glance import is_one_value
from ..inputs.grades import places_of
from ..inputs.scores import read_new_class_scores, read_new_scores
from ..inputs.segments import factorize_segments
from ..types import ActionNames, Column, Flags, Floats, Mask
from .fitting import check_segments
from .groups import as_compared, group_key
from .literals import rule_thresholds
from .rule import Rule, altered


def _with_headers(rule: Rule, scores: Column, segments: Column) -> Rule:
    """The rule by class, if a frame's headers are the very names that have thresholds."""
    headers = tuple(headers_of(scores) or ()) if rule.by_segment and segments is None else ()
    if len(headers) < 2 or set(map(group_key, headers)) != set(rule.own_thresholds):
        return rule
    scoring = replace(rule.scoring, class_names=headers, independent=True)
    return altered(rule, classes=headers, scoring=scoring)


def _scores(rule: Rule, column: Column, strictly: bool) -> Floats:
    if rule.classes:
        return read_new_class_scores("scores", column, rule.scoring)
    if rule.scoring.grades and not strictly:
        codes, values = factorize("scores", column)
        return places_of(values, rule.scoring.grades)[codes]
    scores = read_new_scores("scores", column, rule.scoring)
    if not rule.negates:
        return scores
    if rule.evidence.are_the_scores(scores):
        raise ValueError(
            "scores are already negated. Pass decision_function's output as it comes: the policy "
            "negates it, as from_estimator did."
        )
    return -scores


def _row_thresholds(rule: Rule, scores: Column, segments: Column, data: Any) -> Floats:
    """One threshold for all, or one for each class, or one for each row."""
    own = rule.own_thresholds

    def of(names: Any) -> Floats:
        cuts = np.array([own.get(group_key(name), rule.threshold) for name in names], np.float64)
        return rule_thresholds(cuts, rule.precision)

    if rule.classes:
        if segments is not None:
            raise ValueError("segments has no use here: the thresholds are by class. Leave it out.")
        return of(rule.classes)
    if not own:
        return of([None])
    if segments is None and (data is None or rule.segment_column is None):
        raise ValueError(
            f"This policy has thresholds of their own for {listing(rule.by_segment)}. Pass "
            "segments=, each row's segment. If they are classes, make the Policy with classes=."
        )
    column = resolve_many("segments", rule.segment_column if segments is None else segments, data)
    codes, values = factorize_segments("segments", column)
    if len(codes) != len(scores):
        raise ValueError(
            f"scores has {len(scores):,} rows but segments has {len(codes):,}: the lengths differ. "
            "Pass columns of the same rows."
        )
    check_indexes({"scores": pandas_index(scores), "segments": pandas_index(column)})
    values = as_compared(rule.by_segment, values)
    present = [values[code] for code in np.flatnonzero(np.bincount(codes))]
    check_segments(rule.by_segment, present, rule.known_segments)
    return of(values)[codes]


def _like(scores: Floats, cuts: Floats) -> Floats:
    """In the scores' own precision, as numpy takes one number."""
    with np.errstate(over="ignore"):
        return cuts.astype(scores.dtype, copy=False)


def _read(
    rule: Rule, scores: Column, segments: Column, data: Any, strictly: bool
) -> tuple[Floats, Floats, Mask | None]:
    """The scores, their thresholds, and which are missing."""
    column = resolve_many("scores", scores, data)
    rule = _with_headers(rule, column, segments)
    if rule.by_segment and segments is None and data is None:
        _row_thresholds(rule, column, segments, data)  # the likelier cause of any refusal
    values = _scores(rule, column, strictly)
    thresholds = _like(values, _row_thresholds(rule, column, segments, data))
    complete = find_missing("scores", values.T) is None
    return values, thresholds, None if complete else np.isnan(values)


def _as_one_row(
    rule: Rule, scores: Column, segments: Column, data: Any
) -> tuple[Column, Column] | None:
    """One score and its segment as columns of one row. None if `scores` is a column already."""
    is_text_score = isinstance(scores, str) and (rule.scoring.grades or is_number(scores))
    score = scores if is_text_score and data is None else resolve_many("scores", scores, data)
    if not (is_one_value(score) or isinstance(score, Mapping)):
        return None
    if data is not None and rule.by_segment:  # one record, as {"pd": 0.93, "housing": "rent"}
        named = rule.segment_column if segments is None else segments
        if named is not None and is_one_value(segments := resolve_many("segments", named, data)):
            return [score], [segments]
    return [score], [segments] if segments is not None and is_one_value(segments) else segments


def flag(rule: Rule, scores: Column, segments: Column, data: Any) -> Flags:
    if row := _as_one_row(rule, scores, segments, data):
        return flag(rule, *row, None).tolist()[0]
    missing = "raise" if rule.scoring.missing == "raise" else "drop"
    values, thresholds, absent = _read(rule, scores, segments, data, strictly=missing == "raise")
    flags = rule.direction.flags(values, thresholds)
    if absent is None:
        return flags
    by_row = np.asarray(absent.reshape(len(absent), -1).any(axis=1))
    find_incomplete({"scores": by_row}, rule.scoring.missing)
    return np.ma.array(flags & ~absent, mask=absent)


def decide(rule: Rule, scores: Column, segments: Column, data: Any) -> ActionNames:
    if row := _as_one_row(rule, scores, segments, data):
        return decide(rule, *row, None)[0]
    values, thresholds, absent = _read(rule, scores, segments, data, strictly=False)
    review = None
    if rule.review_threshold is not None:
        review = _like(values, rule_thresholds(np.array([rule.review_threshold]), rule.precision))
    zones = zone_codes(rule.direction, values, thresholds, review)
    if absent is not None:
        zones[absent] = len(ZONES)
    names = rule.action_names
    actions = {"flagged": names.flag, "reviewed": names.review, "passed": names.let_pass}
    return np.array([*(actions[zone] for zone in ZONES), None], object)[zones]
