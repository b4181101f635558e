"""Make the public functions explain themselves to `?`, to Tab, and after a misspelt keyword."""

import difflib
import inspect
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from inspect import Parameter, Signature
from typing import Annotated, Any, TypeVar, Unpack, cast, get_args, get_origin, get_type_hints

from .glossary import GLOSSARY

Public = TypeVar("Public", bound=Callable[..., object])

DATA_DEFAULTS = {"missing": "raise", "logits": False}

_OTHER_WORDS = {
    "cutoff": "threshold",
    "cost": "payoff",
    "costs": "payoff",
    "weights": "sample_weight",
    "cluster": "groups",
    "clusters": "groups",
    "random_state": "seed",
}
"""What other libraries call our keywords."""


def nearest_names(name: str, known: Collection[str], cutoff: float = 0.6) -> list[str]:
    """Up to three, the nearest first."""
    if _OTHER_WORDS.get(name) in known:
        return [_OTHER_WORDS[name]]
    return difflib.get_close_matches(name.lower(), known, 3, cutoff)


def check_keywords(function: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            nearest = " or ".join(map(repr, nearest_names(name, known)))
            hint = f"Did you mean {nearest}?" if nearest else "Its docstring lists them."
            raise TypeError(f"{function} has no keyword {name!r}. {hint}")


def _full_signature(function: Callable[..., object], defaults: Mapping[str, object]) -> Signature:
    """With `**options: Unpack[SomeTypedDict]` replaced by that dict's keys.

    Static checkers read `Unpack` themselves, but Jupyter does not. A key's default is None unless
    `defaults` has it.
    """
    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())
    if parameters and get_origin(parameters[-1].annotation) is Unpack:
        (keywords,) = get_args(parameters.pop().annotation)
        parameters += [
            Parameter(name, Parameter.KEYWORD_ONLY, default=defaults.get(name), annotation=hint)
            for name, hint in get_type_hints(keywords, include_extras=True).items()
        ]
    return signature.replace(parameters=parameters)


def _without_meanings(signature: Signature) -> Signature:
    return signature.replace(
        parameters=[
            p.replace(annotation=get_args(p.annotation)[0])
            if get_origin(p.annotation) is Annotated
            else p
            for p in signature.parameters.values()
        ]
    )


def _entry(scope: str, parameter: Parameter) -> str | None:
    """From `Annotated[type, "meaning"]`, or else from the glossary."""
    name, default = parameter.name, parameter.default
    if get_origin(parameter.annotation) is Annotated:
        hint, meaning = get_args(parameter.annotation)
        kind = re.sub(r"\b[a-z_.]+\.(?=\w)| \| None", "", inspect.formatannotation(hint))
        kind = re.sub(r"^Literal\[(.*)\]$", r"{\1}", re.sub(r"^Optional\[(.*)\]$", r"\1", kind))
    elif found := GLOSSARY.get(f"{scope}.{name}", GLOSSARY.get(name)):
        kind, meaning = found
    else:
        return None
    if default is not Parameter.empty:
        kind += ", optional" if default is None else f", default={default!r}"
    lines = textwrap.wrap(meaning, 84) if len(meaning) > 84 else [meaning]
    return "\n    ".join([f"{name} : {kind}", *lines])


def _parameters_section(scope: str, signature: Signature) -> str:
    entries = [entry for p in signature.parameters.values() if (entry := _entry(scope, p))]
    return "\n".join(["Parameters", "----------", *entries]) if entries else ""


def with_section(doc: str | None, parameters: str | None) -> str:
    """The docstring laid out as scikit-learn's: its prose, then Parameters, then Examples."""
    prose, prompt, example = inspect.cleandoc(doc or "").partition(">>> ")
    examples = f"Examples\n--------\n{prompt}{example}" if prompt else ""
    return "\n\n".join(filter(None, [prose.strip(), parameters, examples]))


def describe(
    function: Any, scope: str, defaults: Mapping[str, object] = DATA_DEFAULTS
) -> Signature:
    """Give a function its full signature and its Parameters section, in place."""
    signature = _full_signature(function, defaults)
    function.__doc__ = with_section(function.__doc__, _parameters_section(scope, signature))
    function.__signature__ = _without_meanings(signature)
    return signature


def _checked(function: Callable[..., object], name: str, scope: str) -> Callable[..., object]:
    known = describe(function, scope).parameters.keys() - {"self", "cls"}

    @wraps(function)
    def checked(*arguments: object, **keywords: object) -> object:
        check_keywords(name, keywords, known)
        return function(*arguments, **keywords)

    return checked


def documented(public: Public) -> Public:
    """For a function, or a class and its public methods. Adds Parameters and checks keywords.

    It leaves alone a method that has been through `describe`, which checks its own keywords.
    """
    name = public.__name__
    if not isinstance(public, type):
        return cast(Public, _checked(public, public.__qualname__, name))
    for method, member in list(vars(public).items()):
        function = member.__func__ if isinstance(member, classmethod) else member
        if not inspect.isfunction(function) or "__signature__" in vars(function):
            continue
        if method == "__init__":
            setattr(public, method, _checked(function, name, name))
            public.__doc__ = with_section(public.__doc__, function.__doc__)
        elif not method.startswith("_"):
            checked = _checked(function, f"{name}.{method}", method)
            setattr(public, method, checked if function is member else classmethod(checked))
    return cast(Public, public)
