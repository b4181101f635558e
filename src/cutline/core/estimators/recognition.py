"""Know a model again: by its scores on a few rows, or after a pickle by its fingerprint."""

import copy
import hashlib
import pickle
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..inputs.origin import Origin
from ..types import Floats
from .models import label_scores
from .training import Training, rows_at

_PROBE_ROWS = 64


class Seen(NamedTuple):
    """A few rows and their scores."""

    X: Any
    scores: Floats


# Kept beside each Origin and not in it, so that no pickle can hold a row of X.
_SEEN: WeakKeyDictionary[Origin, Seen | Training] = WeakKeyDictionary()


class _Digester(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ma.MaskedArray):  # its fill value is made on first use
            return list, (value.ravel().tolist(),)
        if isinstance(value, np.ndarray) and value.dtype.names:  # padding holds stray bytes
            return list, ([value[name] for name in value.dtype.names],)
        return NotImplemented

    def persistent_id(self, value: Any) -> str | None:
        """Code goes by its name, since a lambda has no pickle."""
        if isinstance(value, FunctionType) and value.__name__ == "<lambda>":
            constants = [c for c in value.__code__.co_consts if isinstance(c, str | int | float)]
            return repr((value.__code__.co_code, value.__code__.co_names, constants))
        return value.__qualname__ if isinstance(value, type | FunctionType) else None


def fingerprint(model: Any) -> str | None:
    """A digest of everything in a model. None for one that cannot be pickled."""
    digest = hashlib.sha256()
    digester = _Digester(SimpleNamespace(write=digest.update), protocol=4)
    digester.fast = True  # equal values then digest alike, shared or not
    try:
        digester.dump(model)
    except Exception:  # a model's own pickling may raise anything
        return None
    return digest.hexdigest()


def remember_scores(origin: Origin, X: Any, scores: Floats) -> None:
    some = np.unique(np.linspace(0, len(scores) - 1, _PROBE_ROWS).astype(int))
    _SEEN[origin] = Seen(copy.deepcopy(rows_at(X, some)), scores[some])


def remember_training(origin: Origin, training: Training) -> None:
    _SEEN[origin] = training


def seen_by(origin: Origin) -> Seen | Training | None:
    """A `Training` after cross-validation. None once the sample has been through a pickle."""
    return _SEEN.get(origin)


def reproduces(made: Floats, expected: Floats) -> bool:
    # Batch size alone can move a model's output in its last digits.
    tolerance = 1e-5 if np.float32 in (made.dtype, expected.dtype) else 1e-9
    floor = tolerance * float(np.median(np.abs(expected)))
    return bool(np.allclose(made, expected, rtol=tolerance, atol=floor))


def gave_the_scores(model: Any, origin: Origin) -> bool:
    if not hasattr(model, origin.method):
        return False
    if isinstance(seen := seen_by(origin), Seen):
        return reproduces(label_scores(model, origin.method, origin.label, seen.X), seen.scores)
    return origin.fingerprint is not None and fingerprint(model) == origin.fingerprint
