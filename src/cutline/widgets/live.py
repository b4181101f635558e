"""A widget's side of the conversation: it commits each new state, and tells the page.

Traits are saved with a notebook, so they carry only the disclosed scene. A live page gets the
whole one in messages, which no host saves.
"""

import datetime
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from typing import Any, ClassVar
from uuid import uuid4

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

from ..core.policy.goal import for_page
from ..core.version import __version__
from ..export import html
from ..export.figures import Bundle, StillPicture
from ..export.positions import positions
from ..scene.codec import encode
from ..scene.privacy import disclosed, proposes
from ..scene.stage import Setting
from . import keywords
from .frozen import frozen
from .hosts import lifetime
from .hosts.links import jslinked
from .hosts.nulls import NullSafe
from .hosts.still import StillOutput
from .messages import answer, in_order, in_words, packed
from .remember.keeping import Keeper
from .seeking import after_setting
from .state import CUT_NAMES, Plan, State, same
from .traits import Stated

_DERIVED = ("point", "policy")

_FOLLOWERS: ContextVar[list["LiveWidget"] | None] = ContextVar("followers", default=None)
"""During one step of a drag, the widgets that it moves. They settle when it ends."""
_LEADER: ContextVar["LiveWidget | None"] = ContextVar("leader", default=None)
"""The widget that is telling its observers, links among them, of a new `threshold`."""


class LiveWidget(NullSafe, anywidget.AnyWidget):
    _declared: ClassVar[Mapping[str, Setting]] = {}

    # Traits rather than paths: anywidget's file watcher would keep closed widgets alive.
    _esm = traitlets.Unicode(html.MODULE).tag(sync=True)
    _css = traitlets.Unicode(html.STYLE).tag(sync=True)
    _kind = traitlets.Unicode().tag(sync=True)
    _key = traitlets.Unicode().tag(sync=True)
    _names = traitlets.Any(None).tag(sync=True)
    _saved = Stated(lambda widget, _: widget._state.saved, sync=True)  # noqa: SLF001
    _dragging = traitlets.Bool(False).tag(sync=True)
    _handover = traitlets.Any(None).tag(sync=True)
    _automatic = traitlets.Any(None).tag(sync=True)
    """By class, the thresholds that nobody chose by hand. The page keeps it up."""

    # ipywidgets 7 would display through this, and cut the text summary short.
    _ipython_display_ = None
    _shown = _greeted = _only_looked = False

    @classmethod
    def _declare(cls, settings: Mapping[str, Setting]) -> None:
        """Give the class a trait for each setting."""
        cls._declared = settings
        traits = {name: Stated(cls._read, cls._change, s.sync) for name, s in settings.items()}
        traits["goal"].tag(to_json=lambda _, widget: for_page(widget.policy.stored_goal))
        for name, trait in (traits | {name: Stated(cls._read) for name in _DERIVED}).items():
            setattr(cls, name, trait)
            trait.class_init(cls, name)

    def __init__(self, plan: Plan, keeper: Keeper | None, **options: Any):
        for feature in plan.stage.features:
            feature.prepare(plan.stage, plan.settings)
        for task in plan.stage.tasks():
            task.finish()
        self._lock = threading.RLock()  # with subshells, the page is heard beside running cells
        self._keeper, self._state = keeper, State.of(plan)
        self._sent = self._state
        self._key = uuid4().hex
        self._picture, self._still = StillPicture(), StillOutput(self._key)
        self._automatic = dict(plan.automatic)
        self._early: dict[str, Any] = {}
        self._followers: list[LiveWidget] = []
        self._names = [name for name, setting in self._declared.items() if setting.sync]
        self._keep()
        super().__init__(**options)
        self.on_msg(LiveWidget._hear)
        lifetime.made(self, plan.stage.sample.rows)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and "_state" in vars(self) and not hasattr(self, name):
            keywords.check_attribute(name, list(self._declared))
        super().__setattr__(name, value)

    # From one state to the next

    def _read(self, name: str) -> Any:
        return _value_in(self._state, name)

    def _change(self, name: str, value: Any) -> None:
        leader = _LEADER.get() if name == "threshold" else None
        is_linked = leader and same(value, leader.threshold) and self._look_with(leader)
        if leader and is_linked and leader._only_looked:  # noqa: SLF001
            return
        with self._lock:
            before = self._state
            plan = before.plan.changed(name, value)
            if name not in self._property_lock:
                plan = after_setting(name, plan, before.plan)
            if plan is before.plan:
                return
            if name not in self._property_lock:
                for feature in plan.stage.features:
                    feature.prepare(plan.stage, {name: plan.settings[name]})
            self._state = after = State.of(plan, before)
        self._only_looked = name == "focus"
        if sought := plan.automatic.items() - before.plan.automatic.items():
            self._automatic = self._automatic | dict(sought)
        self._announce(before, after, name)

    def _look_with(self, leader: "LiveWidget") -> bool:
        """Between widgets of many classes, a linked `threshold` is of the leader's class."""
        mine, theirs = self._state.plan.stage, leader._state.plan.stage  # noqa: SLF001
        if leader is self or not (mine.model.is_class and theirs.model.is_class):
            return False
        if theirs.model.name in mine.models:
            self._change("focus", theirs.model.name)
        return True

    def notify_change(self, change: Any) -> None:
        token = _LEADER.set(self if change["name"] == "threshold" else None)
        try:
            if change["name"] == "focus":
                for other in jslinked(self, "threshold"):
                    if isinstance(other, LiveWidget):
                        LiveWidget._look_with(other, self)
            super().notify_change(change)
        finally:
            _LEADER.reset(token)

    def _announce(self, before: State, after: State, cause: str | None = None) -> None:
        """Tell the page, then observers. One that raises keeps nobody else from being told."""
        # What followed from the cause goes last, so that a linked widget has had the cause by then.
        names = dict.fromkeys([*_DERIVED, *([cause] if cause else []), *self._declared])
        with self.hold_sync(), ExitStack() as later:
            if after.scene is not before.scene or after.exact is not before.exact:
                self._push(whole=after.scene is not before.scene)
            for name in reversed(names):
                old, new = _value_in(before, name), _value_in(after, name)
                if not same(old, new):
                    change = traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
                    later.callback(self.notify_change, change)
            if (followers := _FOLLOWERS.get()) is None:
                self._settle()
            elif self not in followers:
                followers.append(self)

    def _settle(self) -> None:
        """A cell may make thousands of changes, and only its last is worth saving."""
        if shell := get_ipython():
            shell.events.register("post_execute", self._send_saved)
        elif self._shown or self._greeted:
            self._send_saved()
        self._keep()

    def _send_saved(self) -> None:
        if shell := get_ipython():
            with suppress(ValueError):
                shell.events.unregister("post_execute", self._send_saved)
        before, self._sent = self._sent, self._state
        if (before.serial, before.policy) != (self._sent.serial, self._sent.policy):
            self.send_state("_saved")
        if self.comm is not None:
            self._still.update(self._as_still)

    def _keep(self) -> None:
        if self._keeper:
            self._keeper.keep(self._state)

    def _redraw(self) -> None:
        with self._lock:
            before = self._state
            self._state = after = State.of(before.plan, before, redraw=True)
        self._announce(before, after)

    # The page

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Traits from the page. Those of a finished act have come before, in a message."""
        early, self._early = self._early, {}
        repeated = [name for name in sync_data if name in early and early[name] == sync_data[name]]
        # A page that was closed in mid-drag never says that it ended, but any other change does.
        is_step = set(sync_data) <= {"_dragging", "goal", *CUT_NAMES}
        dragging = is_step and sync_data.get("_dragging", self._dragging)
        try:
            # A cell may have changed them since, so the page is echoed what they are now.
            super().set_state(self.get_state(repeated))
            self._apply({name: value for name, value in sync_data.items() if name not in repeated})
        finally:
            while not dragging and self._followers:
                follower = self._followers.pop()
                LiveWidget._keep_for_page(follower)
                LiveWidget._send_saved(follower)

    def _act(self, changes: dict[str, Any]) -> None:
        """A finished act. Slow work waits for its traits, which hosts merge when acts come fast."""
        self._early = self._early | changes
        try:
            self._apply(changes)
        finally:
            for follower in self._followers:
                LiveWidget._keep_for_page(follower)

    def _apply(self, changes: dict[str, Any]) -> None:
        token = _FOLLOWERS.set(self._followers)
        try:
            super().set_state(in_order(changes, self._state.plan))
        except BaseException as error:
            self.send_state([name for name in changes if name in self._declared])
            self.send(*packed({"notice": in_words(error)}))
            raise
        finally:
            _FOLLOWERS.reset(token)

    def _keep_for_page(self) -> None:
        try:
            self._keep()
        except (OSError, ValueError) as refusal:
            self.send(*packed({"notice": f"The decision was not remembered. {refusal}"}))

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> dict[str, Any]:
        # Embedding drops default values, the bundle among them, and the widget could not start.
        state: dict[str, Any] = super().get_state(key, drop_defaults=False)
        return state

    def _push(self, whole: bool = True, **more: Any) -> None:
        if self._greeted or self._shown:
            state = self._state
            scene = {"scene": state.scene} if whole else {}
            self.send(*packed({"serial": state.serial, "exact": state.exact, **scene, **more}))

    def _hear(self, message: dict[str, Any], buffers: Any = None) -> None:
        if "act" in message:
            return self._act(message["act"])
        if "views" in message:
            return lifetime.viewed(self, message["views"])
        try:
            self._answer(message)
        except BaseException as error:  # with no reply, the page would wait for ever
            failure = {"id": message.get("id"), "reply": {"error": in_words(error)}}
            has_no_panel = message.get("ask") == "hello"
            self.send(*packed(failure | ({"notice": in_words(error)} if has_no_panel else {})))
            self.log.debug("A request from the page failed.", exc_info=True)
        return None

    def _answer(self, request: dict[str, Any]) -> None:
        number, state = request.get("id"), self._state
        if request.get("ask") == "hello":
            self._greeted = True
            self._push(whole=request.get("serial") != state.serial, id=number)
        elif request.get("ask") == "work":
            task = next((task for task in state.plan.stage.tasks() if not task.done), None)
            share = task.advance() if task else 1.0
            if task.done if task else state.scene["work"]:
                self._redraw()
            self.send({"id": number, "reply": share})
        else:
            self.send(*packed({"id": number, "reply": encode(answer(state.plan, request))}))

    # The notebook

    def _repr_mimebundle_(self, **options: Any) -> Any:
        self._shown = True
        self._push()  # the kernel may be busy by the time that the page asks
        lifetime.displayed(self)
        bundle = super()._repr_mimebundle_(**options)
        return bundle and self._still.beside(bundle, self._as_still(), options)

    def _as_still(self) -> Bundle:
        plan = self._state.plan
        text: Bundle = ({"text/plain": repr(self)}, {})
        return self._picture.added_to(text, self._saved, plan.stage, plan.cuts, plan.settings)

    def close(self) -> None:
        if self.comm is not None:
            self._still.remove()
        super().close()

    def __del__(self) -> None:
        """Unlike `close`, this leaves the picture. `lifetime` closes the link to the page."""

    def _offline_state(self, min_group: int | None = None) -> dict[str, Any]:
        """The traits of a page that has no kernel, with all the long work done."""
        tasks = [task for task in self._state.plan.stage.tasks(for_file=True) if not task.done]
        for task in tasks:
            task.finish()
        if tasks:
            self._redraw()
        plan = self._state.plan
        if min_group and not plan.settings["simulation"]:
            plan = plan.changed("min_group", min_group)
        state = self.get_state([*self._names, "_names", "_kind"])
        released = disclosed(plan.stage, plan.cuts, 0, for_file=True)
        made = {
            "date": datetime.date.today().isoformat(),
            "version": __version__,
            "proposes": proposes(plan.stage, plan.cuts, released),
        }
        scene = encode(released)
        moves = positions(plan.stage, plan.settings, plan.cuts, scene)
        return state | {"_saved": scene, "_positions": moves, "_offline": made, "present": False}


def _value_in(state: State, name: str) -> Any:
    if name in _DERIVED:
        return getattr(state, name)
    value, shown = state.plan.settings[name], state.plan.declared[name].shown
    return frozen(shown(state.plan.stage, value)) if shown else value


def offline_state(widget: LiveWidget, min_group: int | None = None) -> dict[str, Any]:
    """What a file or a lesson page holds of a widget."""
    return widget._offline_state(min_group)  # noqa: SLF001
