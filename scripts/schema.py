"""Write js/src/host/schema.ts from the scene's Python types. With --check, only compare."""

import dataclasses
import sys
import types
import typing
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from cutline.scene.features.shared import ALL_FEATURES
from cutline.scene.goals import Answer
from cutline.scene.schema import Scene

TARGET = Path(__file__).parents[1] / "js" / "src" / "host" / "schema.ts"
PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null"}


class Writer:
    def __init__(self):
        self.interfaces = {}

    def spell(self, hint):
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if hint is typing.Any:
            return "unknown"
        if hint in PLAIN:
            return PLAIN[hint]
        if origin is np.ndarray:
            return "Float64Array"
        if origin is typing.Literal:
            return " | ".join(f'"{v}"' if isinstance(v, str) else str(v) for v in arguments)
        if dataclasses.is_dataclass(hint):
            return self.interface(hint)
        parts = [self.spell(part) for part in arguments if part is not ...]
        if origin in (typing.Union, types.UnionType):
            return " | ".join(dict.fromkeys(parts)).replace("number | string | unknown[]", "Tree")
        if origin is list or arguments[-1:] == (...,):
            return f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
        if origin is tuple:
            return f"[{', '.join(parts)}]"
        if origin in (dict, Mapping):
            return f"Record<{parts[0]}, {parts[1]}>"
        raise TypeError(f"The page has no type for {hint}.")

    def interface(self, kind):
        if kind.__name__ not in self.interfaces:
            self.interfaces[kind.__name__] = ""
            hints = typing.get_type_hints(kind, include_extras=True)
            spelt = {name: self.spell(hint) for name, hint in hints.items()}
            spelt |= {"parts": "Parts"} if kind is Scene else {}
            lines = [f"  {field.name}: {spelt[field.name]};" for field in dataclasses.fields(kind)]
            self.interfaces[kind.__name__] = "\n".join(lines)
        return kind.__name__


def text():
    writer = Writer()
    writer.spell(Scene)
    writer.spell(Answer)
    for feature in ALL_FEATURES:
        for reply in feature.reply_types:
            writer.spell(reply)
    writer.interfaces["Parts"] = "\n".join(
        f"  {feature.name}?: {writer.spell(feature.part_type)};"
        for feature in ALL_FEATURES
        if feature.part_type
    )
    head = (
        "// Generated from src/cutline/scene by `make bundle`. Do not edit.\n"
        'import type { Tree } from "../formulas/scope";\n'
    )
    bodies = (
        f"export interface {name} {{\n{body}\n}}\n" for name, body in writer.interfaces.items()
    )
    return "\n".join([head, *bodies])


if __name__ == "__main__":
    if "--check" not in sys.argv:
        TARGET.write_text(text(), "utf-8")
    elif TARGET.read_text("utf-8") != text():
        sys.exit(f"{TARGET.name} is out of date. Run `make bundle`.")
