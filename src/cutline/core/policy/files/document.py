"""A rule in a JSON file that people can read and review."""

import datetime
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from ...version import __version__
from ..groups import plain_name
from ..rule import Rule
from ..wording import sentence, written
from .guarded import File

FORMAT = 2
FORMAT_1_CODE = "(format 1)"
"""Its key in "in_code". That format did not say which widget's code it was, nor its cutoffs."""
_KIND = "cutline policy"
Document: TypeAlias = dict[str, Any]


def document_of(rule: Rule) -> Document:
    scoring, found, review = rule.scoring, rule.evidence.findings, rule.review_threshold
    names, column = scoring.class_names, scoring.class_column
    return {
        "kind": _KIND,
        "format": FORMAT,
        "in_words": sentence(rule),
        "rule": {
            "threshold": written(rule, rule.threshold),
            "review_threshold": None if review is None else written(rule, review),
            "thresholds": [[n, written(rule, t)] for n, t in (rule.thresholds or {}).items()],
            "higher_is": rule.higher_is,
            "action_names": list(rule.action_names),
            "segment_column": rule.segment_column,
        },
        "goal": rule.stored_goal,
        "score": {
            "column": list(scoring.columns) if rule.classes and scoring.columns else scoring.column,
            "grades": scoring.grades and list(scoring.grades),
            "classes": names and list(names),
            "headers": scoring.headers and list(scoring.headers),
            "score_of": None if not names or column is None else names[column],
            "logits": scoring.logits,
            "independent": scoring.independent,
            "negate": rule.negates,
            "precision": np.dtype(rule.precision).name,
            "missing": scoring.missing,
        },
        "chosen_under": {
            "payoff": dict(rule.payoffs.per_row),
            "payoff_per_amount": dict(rule.payoffs.per_amount),
            "base_rate": rule.base_rate,
            "positive_label": None if rule.positive is None else plain_name(rule.positive),
            "segments": list(rule.known_segments),
            "usual_scores": found.scale and list(found.scale),
        },
        "figures": dict(found.figures),
        "shares": found.shares,
        "sql": {
            "column": rule.sql_column,
            "segments": rule.sql_segments,
            "tidy_segments": rule.tidy_segments,
            "scores": found.form,
            "literals": [list(pair) for pair in found.literals.items()],
        },
        "widget": {},
        "in_code": {},
        "date": datetime.date.today().isoformat(),
        "cutline_version": __version__,
    }


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    document = dict(pairs)
    if len(document) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"{max(keys, key=keys.count)!r} appears twice")
    return document


def _refuse_constant(word: str) -> None:
    raise ValueError(f"{word} is not JSON")


def damaged(path: File, cause: Any) -> ValueError:
    return ValueError(
        f"{os.fspath(path)} is a damaged policy file: {str(cause).rstrip('.')}. "
        "It was left as it is. Mend it, restore it, or use another name."
    )


def _check_object(path: File, where: str, given: Any) -> None:
    if not isinstance(given, dict):
        raise damaged(path, f"{where} is not an object")


def _check_keys(path: File, where: str, given: Any, model: Mapping[str, Any]) -> None:
    _check_object(path, where, given)
    if lacking := [key for key in model if key not in given]:
        raise damaged(path, f"{where} lacks {lacking[0]!r}")
    if unknown := [key for key in given if key not in model]:
        raise damaged(path, f"{where} has the unknown entry {unknown[0]!r}")


def _decoded(name: str, content: bytes) -> str:
    with suppress(UnicodeDecodeError):
        # UTF-16 with no mark at its start decodes, to text that is full of NULs.
        if "\0" not in (text := content.decode("utf-8-sig")):
            return text
    if _KIND.encode() not in content.replace(b"\0", b""):
        raise _foreign(name)
    raise ValueError(
        f"{name} is not in UTF-8, so its names could be misread. It was left as it is. "
        "Open it in your editor, and save it as UTF-8."
    )


def _foreign(name: str) -> ValueError:
    return ValueError(f"{name} is not a policy file. It was left as it is. Use another name.")


def read_document(path: File, content: bytes) -> Document:
    """A file's content, with exactly the entries of the present format."""
    name = os.fspath(path)
    text = _decoded(name, content)
    try:
        document: Document = json.loads(
            text, object_pairs_hook=_without_repeats, parse_constant=_refuse_constant
        )
    except (ValueError, RecursionError) as error:
        raise damaged(path, error) from None
    if not isinstance(document, dict) or document.get("kind") != _KIND:
        raise _foreign(name)
    number = document.get("format")
    if type(number) is not int or number < 1:
        raise damaged(path, f"its format is {number!r}")
    if number > FORMAT:
        raise ValueError(
            f"{name} is in format {number}, from a newer cutline; this is {__version__}, which "
            f"reads format {FORMAT}. It was left as it is. Upgrade cutline, or use another name."
        )
    if number == 1:
        document = _from_format_1(path, document)
    model = _model()
    _check_keys(path, "it", document, model)
    for section in ("rule", "score", "chosen_under", "sql"):
        _check_keys(path, repr(section), document[section], model[section])
    for section in ("figures", "widget", "in_code"):
        _check_object(path, repr(section), document[section])
    for widget, code in document["in_code"].items():
        _check_object(path, f"{widget!r} of 'in_code'", code)
    return document


def _from_format_1(path: File, document: Document) -> Document:
    """It had no goal, shares, widget, headers or segments, and "in_code" was flat."""
    added: Document = {"goal": None, "shares": None, "widget": {}}
    _check_keys(path, "it", document, {k: v for k, v in _model().items() if k not in added})
    for section in ("score", "chosen_under", "sql"):
        _check_object(path, repr(section), document[section])
    added["chosen_under"] = {"segments": [], **document["chosen_under"]}
    added["sql"] = {"column": None, "segments": None, "tidy_segments": False, **document["sql"]}
    added |= {"format": 2, "score": {"headers": None, **document["score"]}}
    if (flat := document["in_code"]) is None:
        return document | added | {"in_code": {}}
    _check_object(path, "'in_code'", flat)
    code: Document = {}
    for name, value in flat.items():
        argument, _, cell = name.partition(".")
        code[argument] = code.get(argument, {}) | {cell: value} if cell else value
    return document | added | {"in_code": {FORMAT_1_CODE: code}}


def _model() -> Document:
    return document_of(Rule(0.0))


def decision_in(document: Document) -> dict[str, Any]:
    """The entries that someone chose, by name. The others follow from them and the rows."""
    sections = (document[section] for section in ("widget", "score", "chosen_under", "rule"))
    entries = {name: value for section in sections for name, value in section.items()}
    entries |= {"goal": document["goal"]}
    entries |= {f"the SQL’s {name}": document["sql"][name] for name in ("column", "segments")}
    del entries["usual_scores"], entries["headers"], entries["segments"]
    return entries


def _text(value: Any, indent: str = "") -> str:
    """JSON with one entry a line, so that a change of threshold is a change of one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines, ends = [f"{_text(key)}: {_text(item, inner)}" for key, item in value.items()], "{}"
    elif isinstance(value, list) and value and isinstance(value[0], list):
        lines, ends = [_text(item) for item in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{ends[1]}"


def content_of(document: Document) -> bytes:
    return f"{_text(document)}\n".encode()
