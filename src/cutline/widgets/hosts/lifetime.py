"""Frees a widget that is neither on screen nor reachable from the user's code.

ipywidgets holds every widget until it is closed, and IPython holds every cell's result. While a
widget is off screen, ipywidgets' references are made weak and IPython's are dropped. Python's
collector then decides: a widget that a variable still holds works as ever.
"""

import gc
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

_WIDGETS: dict[str, Any] = (
    ipywidgets.Widget.widgets
    if ipywidgets.__version__.startswith("7.")
    else ipywidgets.widgets.widget._instances  # noqa: SLF001
)
_STACK = getattr(ipywidgets, "Stack", ())
_ROWS_WORTH_COLLECTING = 500_000


class _Weak:
    """Takes a widget's place in ipywidgets' registry.

    ipywidgets may be walking the registry when the widget is freed, so until the next sweep
    this answers as `spare`, any other widget.
    """

    def __init__(self, widget: Any, spare: Any):
        self.widget, self.spare = weakref.ref(widget), spare

    def __getattr__(self, name: str) -> Any:
        return getattr(self.widget() or self.spare, name)

    def hear(self, message: Any) -> None:
        if widget := self.widget():
            widget._handle_msg(message)  # noqa: SLF001


@dataclass(eq=False)
class _Whereabouts:
    widget: "weakref.ref[Any]"
    comm: "weakref.ref[Any]"
    rows: int
    cells: set[object] = field(default_factory=set)
    """The cells whose output it is, whether or not a page has drawn them."""
    views: int | None = None
    """How many times a page is showing it, if any page ever has."""
    loosened: list[_Weak] = field(default_factory=list)


class _Notebook:
    def __init__(self) -> None:
        self.widgets: dict[str, _Whereabouts] = {}
        self.cell: object = object()
        self.source: str | None = None
        self.displayed: list[_Whereabouts] = []
        self.uncollected_rows = 0

    def before_cell(self, info: Any) -> None:
        self.displayed = []
        self.sweep(_ROWS_WORTH_COLLECTING)

    def after_cell(self, result: Any) -> None:
        """Running a cell again replaces its output."""
        if result is None:
            return
        # Where cells have no ids, only the same code twice in a row is surely the same cell.
        source, earlier = result.info.raw_cell, self.source
        unnamed = self.cell if source == earlier else object()
        self.cell, self.source = getattr(result.info, "cell_id", None) or unnamed, source
        for found in self.widgets.values():
            found.cells.discard(self.cell)
        for found in self.displayed:
            if _SOMEWHERE in found.cells:
                found.cells = found.cells - {_SOMEWHERE} | {self.cell}
        self.sweep(rows_worth_collecting=1)

    def sweep(self, rows_worth_collecting: int) -> None:
        self._let_go()
        # Widgets refer to themselves, and Python seldom looks for cycles among old objects.
        if self.uncollected_rows >= rows_worth_collecting:
            self.uncollected_rows = 0
            gc.collect()
            self._let_go()

    def _let_go(self) -> None:
        for key, found in list(self.widgets.items()):
            widget = found.widget()
            if widget is None or widget.comm is None:
                _WIDGETS.pop(key, None)
                self.widgets.pop(key, None)
                if comm := found.comm():
                    comm.close()
            elif not (found.cells or found.views or found.loosened):
                # A box that has stopped showing it is off screen too.
                held = [widget, *(_holders(widget) if found.views == 0 else ())]
                found.loosened = [_loosen(each, widget.layout) for each in held]
                self.uncollected_rows += found.rows


_SOMEWHERE = object()
"""Stands for the cell that is running, or for an output that no cell made."""
_NOTEBOOK = _Notebook()


def made(widget: Any, rows: int) -> None:
    if shell := get_ipython():
        shell.events.register("pre_run_cell", _NOTEBOOK.before_cell)
        shell.events.register("post_run_cell", _NOTEBOOK.after_cell)
    _NOTEBOOK.sweep(_ROWS_WORTH_COLLECTING)
    found = _Whereabouts(weakref.ref(widget), weakref.ref(widget.comm), rows)
    _NOTEBOOK.widgets[widget.model_id] = found


def displayed(widget: Any) -> None:
    found = _held_again(widget)
    found.cells.add(_SOMEWHERE)
    _NOTEBOOK.displayed.append(found)


def viewed(widget: Any, views: int) -> None:
    """A page has drawn the widget or removed it, and now shows it this many times."""
    found = _held_again(widget)
    found.views = views
    if not views:
        found.cells.clear()


def _held_again(widget: Any) -> _Whereabouts:
    found = _NOTEBOOK.widgets[widget.model_id]
    while found.loosened:
        if (each := found.loosened.pop().widget()) and each.comm is not None:
            _WIDGETS[each.model_id] = each
            each.comm.on_msg(each._handle_msg)  # noqa: SLF001
    return found


def _loosen(widget: Any, spare: Any) -> _Weak:
    _WIDGETS[widget.model_id] = weak = _Weak(widget, spare)
    widget.comm.on_msg(weak.hear)
    if shell := get_ipython():
        _forget_output(shell, widget)
    return weak


def open_widgets() -> list[Any]:
    entries = list(_WIDGETS.values())
    return [entry.widget() if isinstance(entry, _Weak) else entry for entry in entries]


def _holders(widget: Any) -> Iterator[Any]:
    """The boxes around a widget, and its `jslink`s. A Stack draws only one child at a time."""
    for other in open_widgets():
        is_box = isinstance(other, ipywidgets.Box) and not isinstance(other, _STACK)
        if isinstance(other, ipywidgets.widgets.widget_link.Link):
            if widget in (other.source[0], other.target[0]):
                yield other
        elif is_box and widget in other.children:
            yield from (other, *_holders(other))


def _forget_output(shell: Any, widget: Any) -> None:
    """Take a widget out of `Out`, `_7`, `_`, `__` and `___`."""
    outputs = shell.user_ns.get("_oh", {})
    names = [f"_{number}" for number, output in outputs.items() if output is widget]
    for name in names:
        del outputs[int(name[1:])]
    for namespace in (shell.user_ns, shell.user_ns_hidden):
        for name in names:
            if namespace.get(name) is widget:
                del namespace[name]
    for namespace in (shell.user_ns, shell.user_ns_hidden, vars(shell.displayhook)):
        for name in ("_", "__", "___"):
            if namespace.get(name) is widget and getattr(shell.displayhook, name) is widget:
                namespace[name] = ""
