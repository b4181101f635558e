"""The design effect on a share of rows, as a formula, so that it follows a drag.

It is measured at a few cuts and read off between them, by where the policy's cuts lie.
"""

from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np

from ..counts.design import KNOTS, SHARES, Z_95, Design, Share
from .cells import BY_SIDE, Shape
from .formulas import Scope, Symbol, Tree, apply


def _kind(hits: Collection[str], misses: Collection[str], shape: Shape) -> Share:
    """Which of `SHARES` has these cells as its two parts."""
    sides = [
        {side for side, cells in BY_SIDE.items() if not set(cells).isdisjoint(part)}
        for part in (hits, misses)
    ]
    if sides[0].isdisjoint(sides[1]):
        flagged, passed = ({"tp", "fp"} & {*hits, *misses}), ({"fn", "tn"} & {*hits, *misses})
        if flagged and passed:
            return "classes"
        return "above" if bool(flagged) == shape.direction.upward else "below"
    if sides[0] | sides[1] in ({"pos"}, {"neg"}):
        return "pos" if "pos" in sides[0] else "neg"
    return "agreement" if {"tp", "tn"} in (set(hits), set(misses)) else "all"


def effect_on(hits: Collection[str], misses: Collection[str], shape: Shape) -> Symbol:
    """On the share of `hits` among both. A share that both cuts move takes the larger effect."""
    kind = _kind(hits, misses, shape)
    outer, inner = Symbol(f"effect_{kind}"), Symbol(f"effect_{kind}_review")
    if not shape.reviewing:
        return outer
    parts = [[(c in hits) - (c in misses) for c in BY_SIDE[side]] for side in ("pos", "neg")]
    if not any(reviewed != passed for _, reviewed, passed in parts):
        return outer
    if not any(flagged != reviewed for flagged, reviewed, _ in parts):
        return inner
    return apply("maximum", outer, inner)


@cache
def effect_definitions(shape: Shape) -> dict[str, Tree]:
    """What `effect_on` reads, given `effect_values`."""
    named: dict[str, Tree] = {}
    for end in ("", "_review")[: 1 + shape.reviewing]:
        pos, neg, rest = (
            Symbol(f"{side}_weight_below{end}") / Symbol(f"{side}_weight")
            for side in ("pos", "neg", "unlabelled")
        )
        place: Any = rest if shape.has_unlabelled else 0.5
        for fallback in (neg, pos, (pos + neg) / 2):
            place = apply("otherwise", fallback, place)
        named[f"cut_place{end}"] = place.tree
        for knot, (low, width) in enumerate(zip(KNOTS, np.diff(KNOTS), strict=False), 1):
            past = (Symbol(f"cut_place{end}") - float(low)) / round(float(width), 9)
            named[f"past_{knot}{end}"] = apply("minimum", apply("maximum", past, 0), 1).tree
        for kind in SHARES:
            rises = (
                Symbol(f"effect_{kind}_{knot}") * Symbol(f"past_{knot}{end}")
                for knot in range(1, len(KNOTS))
            )
            named[f"effect_{kind}{end}"] = sum(rises, Symbol(f"effect_{kind}_0")).tree
    return named


def effect_values(design: Design, z: float = Z_95) -> dict[str, float]:
    """Each kind's effect at the first knot, and its rise to each of the others."""
    return {
        f"effect_{kind}_{knot}": rise
        for kind, effect in design.shares.items()
        for knot, rise in enumerate(np.diff(effect.at(z), prepend=0).tolist())
    }


def effect_in(
    scope: Scope, design: Design, shape: Shape, hits: Collection[str], misses: Collection[str]
) -> Any:
    """The effect on a share at the cuts of `scope`."""
    if not design.clustered:
        return 1.0
    shape = shape._replace(reviewing="pos_weight_below_review" in scope.values)
    own = Scope(effect_definitions(shape), scope.values | effect_values(design))
    return own[effect_on(hits, misses, shape).tree]
