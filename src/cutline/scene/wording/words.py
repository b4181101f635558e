"""The user's names for the classes and actions, in the forms that sentences need."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ...core.metrics.catalog import ALL_METRICS, SYNONYMS, metric_called

Subject: TypeAlias = Literal["flagged", "passed"]

_NOUNS = {
    "other",
    "bad",
    "good",
    "positive",
    "negative",
    "fraud",
    "default",
    "defaulter",
    "churner",
}
_REGULAR = """accept admit alert allow approve audit block call cancel check clear contact decline
    defer deny discharge drop escalate flag grant ignore inspect investigate monitor notify pass
    permit quarantine refer refuse reject release remove retain review screen skip stop target test
    treat verify""".split()  # noqa: SIM905
_DOUBLING = {"admit", "defer", "drop", "flag", "permit", "refer", "skip", "stop"}


def _regular_past(verb: str) -> str:
    if verb in _DOUBLING:
        return f"{verb}{verb[-1]}ed"
    return f"{verb[:-1]}ied" if verb.endswith("y") else f"{verb.removesuffix('e')}ed"


_PAST = {verb: _regular_past(verb) for verb in _REGULAR}
_PAST |= {"hold": "held", "keep": "kept", "send": "sent", "pay": "paid", "lend": "lent"}
_PAST |= {"leave": "left", "let": "let", **{past: past for past in _PAST.values()}}


@dataclass(frozen=True)
class Action:
    name: str
    """As the user gave it."""
    done: str
    """What follows a number of rows, such as "declined"."""
    heading: str
    order: str
    """What starts a rule, such as "Decline"."""
    is_verb: bool
    """Whether it is a verb that we know, and so can start an order."""

    @classmethod
    def named(cls, given: str) -> "Action":
        name = given[0].lower() + given[1:] if given[1:].islower() or given.istitle() else given
        verb, space, rest = name.partition(" ")
        if verb not in _PAST:
            return cls(
                given, f"marked “{given}”", capitalized(given), f"“{capitalized(given)}”", False
            )
        done = _PAST[verb] + space + rest
        is_verb = done != name or verb == "let"
        order = capitalized(name) if is_verb else f"“{capitalized(name)}”"
        return cls(name, done, capitalized(done), order, is_verb)


@dataclass(frozen=True)
class Words:
    positive: str
    negative: str
    positives: str
    negatives: str
    flag: Action
    let_pass: Action
    review: Action
    subject: Subject
    """Whether the page speaks of the rows that are flagged, or of those let through."""
    rows: str = "rows"
    row: str = "row"
    synonyms: tuple[str, ...] = ()
    """Those by which the user asked for metrics, such as "sensitivity"."""

    def for_metric(self, name: str) -> str:
        return next((word for word in self.synonyms if SYNONYMS[word] == name), name)


def _plural(name: str) -> str:
    return f"{name}s" if name.lower() in _NOUNS else f"{name} cases"


def _singular(plural: str) -> str:
    """As far as English is regular. A word such as "people" needs no guess: it stays "row"."""
    for ending, one in (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("s", "")):
        if plural.endswith(ending):
            return plural.removesuffix(ending) + one
    return "row"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def against_the_rest(name: str) -> tuple[str, str]:
    """Names for one of many classes and for all the others. A bare number would read as a count."""
    own = name if name[:1].isalpha() else f"class {name}"
    return own, "remaining" if name.casefold() == "other" else "other"


def three_actions(names: tuple[str, ...]) -> tuple[str, ...]:
    """With a name for those reviewed, if there is none, that is not one of the other two."""
    taken = [name.casefold() for name in names]
    return (*names, next(n for n in ("review", "refer", "check", "hold") if n not in taken))[:3]


def vocabulary(
    class_names: tuple[str, ...],
    action_names: tuple[str, ...],
    subject: Subject = "flagged",
    rows: str = "rows",
    synonyms: tuple[str, ...] = (),
) -> Words:
    positive, negative = class_names
    flag, let_pass, review = map(Action.named, three_actions(action_names))
    if (flag.name, let_pass.name) == ("flag", "pass") and len(action_names) == 2:
        let_pass = Action("pass", "not flagged", "Not flagged", "Pass", True)
    return Words(
        positive,
        negative,
        _plural(positive),
        _plural(negative),
        flag,
        let_pass,
        review,
        subject,
        rows,
        _singular(rows),
        synonyms,
    )


def metric_labels(words: Words) -> dict[str, str]:
    labels = {name: metric_called(words.for_metric(name)).label for name in ALL_METRICS}
    for action, rate, rows in (
        (words.flag, "flag_rate", "flagged"),
        (words.let_pass, "approval_rate", "approved"),
        (words.review, "review_rate", "reviewed"),
    ):
        if action.done not in ("approved", "not flagged"):
            name = capitalized(action.name)
            labels[rate] = f"{name} rate" if action.is_verb else f"“{name}” rate"
            labels[rows] = f"Rows {action.done}"
    labels = {
        name: re.sub("^Rows", lambda _: capitalized(words.rows), text)
        for name, text in labels.items()
    }
    labels["profit_per_row"] = f"Profit per {words.row}"
    passed = words.let_pass.done
    labels["baseline_accuracy"] = f"Accuracy if nobody is {words.flag.done}"
    if words.positive.lower() not in ("bad", "positive"):
        labels["bad_rate"] = f"{capitalized(words.positive)} among {passed}"
    elif passed != "not flagged" and words.let_pass.is_verb:
        labels["bad_rate"] = f"Bad rate of {passed}"
    return labels
