"""A dict and a list that refuse edits in place, which a widget would not notice."""

from typing import Any, NoReturn


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError(
        "A widget's dicts and lists cannot be edited in place. Assign a new one, as "
        '`w.payoff |= {"fn": -5}` and `w.metrics += ["f1"]` do.'
    )


class FrozenDict(dict[Any, Any]):
    __setitem__ = __delitem__ = clear = pop = popitem = setdefault = update = _refuse

    def __missing__(self, key: Any) -> Any:
        """`focus` and `segment` are text, whatever the labels are."""
        return {str(name): value for name, value in self.items()}[str(key)]

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        return {**self, **dict(other)}

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


class FrozenList(list[Any]):
    __setitem__ = __delitem__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __iadd__(self, other: Any) -> Any:  # type: ignore[misc]
        return [*self, *other]

    def __reduce__(self) -> Any:
        return list, (list(self),)


def frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    return FrozenList(value) if isinstance(value, list) else value
