"""Which is the later edit: a value in a widget's cell, or the one in its file?

The file records what the cell's code gave when it was last written. A value that differs from that
record has been edited since, so it is the later. Otherwise the file's is.
"""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from ...core.checks import plain
from ...core.policy.files.document import FORMAT_1_CODE
from ...core.policy.files.guarded import GuardedFile
from ...core.policy.groups import group_key

KEPT = {
    "threshold": "the cutoff",
    "review_threshold": "the review band",
    "thresholds": "the segments’ cutoffs",
    "goal": "the goal",
    "higher_is": "the direction",
    "focus": "the model",
    "payoff": "the payoffs",
    "payoff_per_amount": "the payoffs",
    "base_rate": "the base rate",
    "method": "the repair",
    "step": "the step",
    "action_names": "the actions’ names",
    "column": "the column",
    "segment_column": "the segments’ column",
    "dialect": "the dialect",
}
"""The settings that shape a rule, and what a sentence calls each."""

_IN_FORMAT_1 = ("payoff", "payoff_per_amount", "base_rate", "goal")

_LAST_RUN: dict[tuple[str, str], Mapping[str, Any]] = {}
"""The code that last opened each file in this kernel, for files that have no record of it."""


def in_words(names: Iterable[str], by_class: bool) -> str:
    words = KEPT | ({"thresholds": "the classes’ cutoffs"} if by_class else {})
    *others, last = dict.fromkeys(
        words.get(name, name if " " in name else repr(name)) for name in names
    )
    return f"{', '.join(others)} and {last}" if others else last


def as_json(value: Any) -> Any:
    value = plain(value)
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    if value is None or isinstance(value, str | bool):
        return value
    return float(value) if isinstance(value, Real) else str(value)


class CodeEdits:
    """Each kind of widget has its own record, so two cells on one file do not undo each other."""

    def __init__(self, file: GuardedFile, widget: str, records: Mapping[str, Mapping[str, Any]]):
        self._key, self._widget, self._records = (str(file.path), widget), widget, records
        self._was = {name: value for r in records.values() for name, value in r.items()}
        self._was |= records.get(widget, {})
        self._now: dict[str, Any] = {}
        self.edited: set[str] = set()
        self.unknown: set[str] = set()
        """Arguments that the code gives, and of which the file has no record either way."""

    def read(self, code: Mapping[str, Any], directions: Mapping[str, str]) -> None:
        """An argument that the code leaves out is no edit, since another cell may give it."""
        now = as_json(code)
        self._now = now | {"higher_is": dict(directions)}
        last_run = _LAST_RUN.get(self._key, now)
        for name, value in now.items():
            is_recorded = any(w != FORMAT_1_CODE or name in _IN_FORMAT_1 for w in self._records)
            if value != (self._was if is_recorded else last_run).get(name):
                self.edited.add(name)
            elif not is_recorded:
                self.unknown.add(name)
        _LAST_RUN[self._key] = now

    def direction_was(self, model: str) -> str | None:
        """If the code still gives this and the file another, it was flipped in the page."""
        return _by_key(self._was.get("higher_is")).get(group_key(model))

    def later_entries(
        self, name: str, in_code: Mapping[Any, Any], in_file: Mapping[Any, Any]
    ) -> dict[Any, Any]:
        """For payoffs and segments' cutoffs, the later edit of each entry. It may be a removal."""
        was, now = (_by_key(code.get(name)) for code in (self._was, self._now))

        def is_edited(entry: Any) -> bool:
            return now.get(group_key(entry)) != was.get(group_key(entry))

        kept = {entry: value for entry, value in in_file.items() if not is_edited(entry)}
        return kept | {entry: value for entry, value in in_code.items() if is_edited(entry)}

    def recorded_in(self, records: Mapping[str, Any]) -> dict[str, Any]:
        others = {widget: code for widget, code in records.items() if widget != FORMAT_1_CODE}
        before = {**records.get(FORMAT_1_CODE, {}), **records.get(self._widget, {})}
        return others | {self._widget: before | self._now}


def _by_key(entries: Any) -> dict[str, Any]:
    return {group_key(k): v for k, v in entries.items()} if isinstance(entries, Mapping) else {}
