"""What SQL calls scores or segments that came with no name.

It must be no column of the user's table: `1 - loans.score` is no rule on `score`.
"""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np

from ..types import Column
from .containers.lookup import names_in

_PREFIX = "model_"
_STEMS = ("score", "segment")


def taken_names(values: Column, *tables: Any) -> frozenset[str]:
    """The names that a stand-in for `values` must avoid, in lower case, as SQL compares them.

    A Series keeps its name through arithmetic, so that counts too. A column that holds these very
    values does not.
    """
    names, same = [getattr(values, "name", None)], []
    for table in tables:
        with suppress(TypeError):  # no table, or none with columns by name
            near = [name for name in names_in(table) if _may_clash(name)]
            names += near
            same += [name for name in near if np.array_equal(table[name], values)]
    return frozenset(str(name).lower() for name in names if _may_clash(name) and name not in same)


def _may_clash(name: Any) -> bool:
    return str(name).lower().replace(_PREFIX, "").startswith(_STEMS)


def free_name(name: str, taken: Collection[str]) -> str:
    """`score`, or else `model_score`."""
    return free_name(_PREFIX + name, taken) if name.lower() in taken else name
