"""`None` and `null` in JupyterLite, where Python runs inside the page.

Pyodide turns `None` into `undefined`, so that `{"review_threshold": None}` arrives as `{}`, and it
turns `null` into a value of its own, `jsnull`. Other hosts go through JSON, and need none of this.
"""

import sys
from typing import Any


def swapped(value: Any, old: object, new: object) -> Any:
    """A copy of a message, with `new` wherever it held `old`."""
    if isinstance(value, dict):
        return {key: swapped(item, old, new) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [swapped(item, old, new) for item in value]
    return new if value is old else value


class NullSafe:
    """Goes before a widget's base class, and covers the three ways across that ipywidgets has."""

    if sys.platform == "emscripten":
        from pyodide.ffi import jsnull as _null

        def get_state(self, key: Any = None, drop_defaults: bool = False) -> Any:
            state = super().get_state(key, drop_defaults)
            # With no comm yet, this is the opening state, which does not go through `_send`.
            return swapped(state, None, self._null) if self.comm is None else state

        def _send(self, msg: Any, buffers: Any = None) -> None:
            super()._send(swapped(msg, None, self._null), buffers)

        def _handle_msg(self, msg: Any) -> None:
            super()._handle_msg(swapped(msg, self._null, None))
