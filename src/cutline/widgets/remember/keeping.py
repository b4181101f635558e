"""`Keeper`: writes each change to the file of `remember=`, unless that has an unseen change."""

import warnings
from collections.abc import Mapping
from typing import Any

from ...core.policy.files.document import Document, content_of, decision_in, document_of
from ...core.policy.files.guarded import File, GuardedFile
from ...core.policy.files.saving import Saved, as_read
from ..state import State
from .edits import KEPT, CodeEdits, as_json, in_words

WIDGET_SETTINGS = ("dialect", "method", "step")
"""They shape the rule, but a `Policy` does not hold them."""
_NAMES_OF_COLUMNS = (("score", "column"), ("rule", "segment_column"))
_OF_THE_CLASS_IN_FOCUS = ("focus", "threshold", "column")


class Keeper:
    def __init__(self, path: File, widget: str):
        self.file = GuardedFile(path)
        self.seen = Saved.find(self.file)
        """The file as this widget last read or wrote it."""
        self.edits = CodeEdits(
            self.file, widget, self.seen.document["in_code"] if self.seen else {}
        )
        self.unshown: Mapping[str, Any] = {}
        """The file's payoffs or base rate, if this cannot show them. They stay until replaced."""
        self._written: Mapping[str, Any] | None = None
        self._last_tried: Mapping[str, Any] = {}

    def keep(self, state: State) -> None:
        settings = _settings_of(state)
        if self._written is None:
            self._open(state)
        elif changed := [name for name in settings if settings[name] != self._written[name]]:
            self.unshown = {n: value for n, value in self.unshown.items() if n not in changed}
            self._write(state)
        self._written = settings

    def _open(self, state: State) -> None:
        """An existing file changes only if the code was edited, and opens even if it cannot."""
        if self.seen is None:
            self._write(state)
        elif self.edits.edited:
            try:
                self._write(state)
            except OSError as refusal:
                warnings.warn(f"The code's edit was not remembered. {refusal}", stacklevel=7)

    def _write(self, state: State) -> None:
        document, found = self._document_of(state), Saved.find(self.file)
        if found:
            self._refuse_unseen(found.document, document)
        document["in_code"] = self.edits.recorded_in(found.document["in_code"] if found else {})
        content = content_of(document)
        if found and _is_the_same(found.document, document):
            self.seen = found
        else:
            self.file.replace(found.content if found else b"", content)
            self.seen = Saved.parse(self.file.name, content)
        self._last_tried = {}

    def _refuse_unseen(self, found: Document, wanted: Document) -> None:
        """A change that this widget made too, as a linked one does, counts as seen."""
        theirs, mine = decision_in(found), decision_in(wanted)
        known = (mine, self._last_tried, decision_in(self.seen.document) if self.seen else mine)
        self._last_tried = mine
        unseen = [
            n for n, value in theirs.items() if all(k.get(n, mine.get(n)) != value for k in known)
        ]
        if unseen:
            what = in_words(unseen, by_class=mine["score_of"] is None and bool(mine["classes"]))
            raise ValueError(
                f"{self.file.name} has a change to {what} that this widget has not "
                "seen, so it was left as it is. Run the widget's cell again to open that, or keep "
                f"this decision instead with w.policy.save({self.file.name!r})."
            )

    def _document_of(self, state: State) -> Document:
        document = as_read(document_of(state.policy) | {"widget": _widget_of(state)})
        if self.seen is None:
            return document
        old = self.seen.document
        # A widget with no repairs keeps the file's method, and bare arrays keep its columns' names.
        document["widget"] = old["widget"] | document["widget"]
        for section, entry in _NAMES_OF_COLUMNS:
            if document[section][entry] is None and not state.policy.classes:
                document[section][entry] = old[section][entry]
        if not state.policy.by_segment:
            document["rule"]["segment_column"] = None
        for name, value in self.unshown.items():
            document["chosen_under"][name] = value
            if value:  # the other figures were counted without it
                document["figures"] = {n: document["figures"].get(n) for n in ("rows", "auc")}
        return document


def _is_the_same(first: Document, second: Document) -> bool:
    return (decision_in(first), first["in_code"]) == (decision_in(second), second["in_code"])


def _settings_of(state: State) -> dict[str, Any]:
    plan = state.plan
    left_out = _OF_THE_CLASS_IN_FOCUS if plan.stage.model.is_class else ()
    return {name: plan.settings.get(name) for name in KEPT if name not in left_out}


def _widget_of(state: State) -> Document:
    plan, anchor = state.plan, state.plan.anchor
    widget = {name: plan.settings[name] for name in WIDGET_SETTINGS if name in plan.settings}
    if plan.stage.model.is_class:
        return widget
    is_matched = anchor is not None and anchor.focus != plan.settings["focus"]
    chosen_on = {"focus": anchor.focus, **anchor.cuts._asdict()} if anchor and is_matched else None
    return {
        "focus": plan.settings["focus"],
        **widget,
        "chosen_on": as_json(chosen_on),
    }
