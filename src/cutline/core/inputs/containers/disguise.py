"""Row labels as hashes, which a pickle keeps in place of what may be people's names."""

from typing import Any

import narwhals.stable.v2 as nw

_HASHED = "hashed by cutline"


def _hashed(index: Any) -> Any:
    if index.name == _HASHED:
        return index
    pandas = nw.dependencies.get_pandas()
    labels = index.astype(str) if index.nlevels == 1 else index.map(str)
    return pandas.Index(pandas.util.hash_array(labels.to_numpy(object)), name=_HASHED)


def disguised(index: Any) -> Any:
    """Integers stay as they are, since their hashes could be looked up at once."""
    integers = index.dtype.kind in "iu" and index.name != _HASHED and not index.hasnans
    return index.astype(f"{index.dtype.kind}8").rename(None) if integers else _hashed(index)


def comparable(mine: Any, theirs: Any) -> tuple[Any, Any]:
    """Two pandas indexes, both as hashes if one came out of a pickle so."""
    if _HASHED in (mine.name, theirs.name):
        return _hashed(mine), _hashed(theirs)
    return mine, theirs
