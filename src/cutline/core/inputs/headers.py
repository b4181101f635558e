"""Tell whose column each is from headers such as `prob_cat`, `p1` or `LABEL_2`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..checks import listing
from .labels import label_key


def _keys(names: Iterable[Any]) -> list[Any]:
    return [label_key(name) for name in names]


def _cuts(texts: Sequence[str]) -> list[int]:
    """The lengths of start that all the texts share, and that end outside a number."""
    first, last = min(texts), max(texts)
    return [
        length
        for length in range(len(first) + 1)
        if first[:length] == last[:length]
        and not any(text[length - 1 : length + 1].isdigit() and length for text in texts)
    ]


def _readings(headers: Sequence[Any]) -> Iterator[list[Any]]:
    """The headers as they are, then with ever more cut off of what they all start or end with."""
    yield list(headers)
    texts = [str(header).strip() for header in headers]
    starts = _cuts(texts)
    for end in _cuts([text[::-1] for text in texts]):
        for start in starts:
            yield [text[start : len(text) - end] for text in texts]


def classes_in(headers: Sequence[Any] | None, labels: Iterable[Any]) -> list[Any] | None:
    """The class in each header, if every one of `labels` is among them.

    >>> classes_in(["prob_cow", "prob_cat", "prob_cod"], ["cat", "cow"])
    ['cow', 'cat', 'cod']
    """
    wanted = set(_keys(labels))
    for names in _readings(headers) if headers else ():
        keys = set(_keys(names))
        if keys >= wanted and len(keys - {None}) == len(names):
            return names
    return None


def order_in(headers: Sequence[Any] | None, classes: Sequence[Any]) -> list[int] | None:
    """The place of each class's column, if the headers name them all."""
    names = classes_in(headers, classes)
    if names is None:
        return None
    places = {key: place for place, key in enumerate(_keys(names))}
    return [places[key] for key in _keys(classes)]


def paired_order(headers: Sequence[Any], others: Sequence[Any]) -> list[int] | None:
    """The place among `headers` of each of `others`: y_cat, y_dog against prob_dog, prob_cat."""
    distinct = (names for names in _readings(others) if len(set(_keys(names))) == len(names))
    return next(filter(None, (order_in(headers, names) for names in distinct)), None)


def check_numbered_in_order(argument: str, headers: Sequence[Any] | None) -> None:
    """For columns that are about to be matched to classes by position."""
    count = len(headers or ())
    order = order_in(headers, range(count)) or order_in(headers, range(1, count + 1))
    if headers and order and order != sorted(order):
        raise ValueError(
            f"{argument} has the columns {listing(headers)}, which are numbered out of order, so "
            "it is ambiguous whether a class goes by its number or by its place. Put them in the "
            f"order {listing(headers[place] for place in order)}, or name each after its class."
        )


def check_agree(argument: str, headers: Sequence[Any] | None, classes: Sequence[Any]) -> None:
    """Refuse a `classes=` that the headers contradict."""
    if not headers:
        return
    names, given = classes_in(headers, classes), _keys(classes)
    pairs = zip(_keys(names or headers), given, strict=True)
    if any(key in given and key != own for key, own in pairs):
        raise ValueError(
            f"classes is {listing(classes)}, but the columns of {argument} are headed "
            f"{listing(headers)}. Leave classes= out, or give the same order."
        )
    if names is None:
        check_numbered_in_order(argument, headers)
