"""The new rows that a policy is checked or refitted on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ...checks import listing
from ...sample import Face, Sample, sample_of
from ...types import Column
from ..counting import split
from ..groups import group_key
from ..rule import Rule


class NewRows(NamedTuple):
    sample: Sample
    """With many classes, the first."""
    parts: Mapping[str, Sample]
    """The classes, or the segments if the policy needs them, by `group_key`."""
    names: Mapping[str, Any]
    """What the user's data calls each part."""

    @classmethod
    def of(cls, sample: Sample, parts: Mapping[Any, Sample]) -> "NewRows":
        names = {group_key(name): name for name in parts}
        return cls(sample, {key: parts[name] for key, name in names.items()}, names)

    @classmethod
    def read(cls, rule: Rule, ev: Any, segments: Column) -> "NewRows":
        """At the policy's hypothetical base rate, unless they have one of their own."""
        if rule.classes:
            classes = _classes_in(ev, rule.classes, segments)
            return cls.of(next(iter(classes.values())), classes)
        if not isinstance(ev, Face):
            raise TypeError("ev must be an Evaluation: cl.Evaluation(y_new, scores_new).")
        sample = sample_of(ev)
        if sample.scales is None and sample.ranks.defined:
            sample = sample.with_base_rate(rule.base_rate)
        is_split = rule.by_segment or {"segment", "each_segment"} & {*(rule.stored_goal or ())}
        return cls.of(sample, split(rule, sample, segments) if is_split else {})

    def priced(self, rule: Rule) -> "NewRows":
        """With the policy's payoffs, unless they have their own."""
        if self.sample.payoffs.given:
            return self
        if rule.payoffs.per_amount and not self.sample.counts.has_amounts:
            raise ValueError(
                "This policy was chosen with payoff_per_amount, but these rows have no amounts. "
                "Pass amount= to their Evaluation."
            )
        parts = {key: replace(part, payoffs=rule.payoffs) for key, part in self.parts.items()}
        return self._replace(sample=replace(self.sample, payoffs=rule.payoffs), parts=parts)


def _classes_in(ev: Any, classes: tuple[Any, ...], segments: Column) -> dict[Any, Sample]:
    if not isinstance(ev, Mapping) or not all(isinstance(each, Face) for each in ev.values()):
        raise TypeError(
            "This policy has a threshold for each class. Pass cl.Evaluation.per_class(y, scores), "
            f"or take one class's policy with for_class({classes[0]!r})."
        )
    if segments is not None:
        raise TypeError("This policy has a threshold for each class, so it takes no segments.")
    if sorted(map(group_key, ev)) != sorted(map(group_key, classes)):
        raise ValueError(f"This policy is for {listing(classes)}, but ev has {listing(ev)}.")
    return {name: sample_of(each) for name, each in ev.items()}
