"""A rule's code with places for its cuts, which the page fills during a drag."""

import math
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from ..table import typed
from .literals import is_one_logit, spell_logits
from .rule import Rule


class Slot(NamedTuple):
    """The place in a rule's code where one of its cuts is written."""

    cut: str
    """"threshold" or "review_threshold"."""
    segment: str | None = None
    """The segment or class whose own threshold goes here; the common one if it has none."""
    grades: tuple[str, ...] | None = None
    """Each grade as code. Those at or above the cut are listed in its place, or else NULL."""
    typed: bool = False
    """The cut itself, not SQL's literal: of `grades`, the first at or above it, or the last."""


Template: TypeAlias = list[str | Slot]


def joined(*pieces: str | Slot | Iterable[str | Slot]) -> Template:
    """One template, in which no text follows other text."""
    template: Template = []
    for piece in pieces:
        for part in [piece] if isinstance(piece, str | Slot) else piece:
            if isinstance(part, str) and template and isinstance(template[-1], str):
                template[-1] += part
            else:
                template.append(part)
    return template


def fill(template: Template, rule: Rule) -> str:
    own = {str(name): cut for name, cut in (rule.thresholds or {}).items()}

    def literal(cut: float) -> str:
        if is_one_logit(rule.scoring):
            return spell_logits(np.array([cut]))[0]
        return rule.evidence.literal(cut, rule.precision)

    def written(slot: Slot) -> str:
        cut: float = getattr(rule, slot.cut) if slot.segment is None else own[slot.segment]
        if slot.grades is None:
            return typed(cut) if slot.typed else literal(cut)
        upper = slot.grades[max(math.ceil(cut), 0) :]
        return (upper or slot.grades[-1:])[0] if slot.typed else ", ".join(upper) or "NULL"

    return "".join(part if isinstance(part, str) else written(part) for part in template)
