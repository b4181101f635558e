"""What students get in a live site: the notebooks, and the files that those name.

The rest of a lecturer's folder, which may hold marks or next week's exam, stays at home.
"""

# mypy: allow-untyped-calls

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat

from .notebook import is_for_students, read

_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")
_JOINED = re.compile(r"""["']\s*\)?\s*/\s*["']""")
"""The middle of `Path("data") / "loans.csv"`."""
_IMPORTED = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)
_LINKED = re.compile(r"""\]\(<?([^)#>"]+)|\b(?:src|href)=["']([^"'#]+)""")


def _for_students(notebook: Any) -> Any:
    """With no outputs, and none of the lecturer's notes. Removed code must still run."""
    notebook.cells = [c for c in notebook.cells if is_for_students(c) or c.cell_type == "code"]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if not is_for_students(cell):
            cell.metadata["jupyter"] = {"source_hidden": True, "outputs_hidden": True}
    notebook.metadata.pop("widgets", None)
    notebook.metadata["kernelspec"] = _KERNEL
    return notebook


def _names(notebook: Any) -> Iterator[str]:
    """Whatever might be a file's name."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            yield from _QUOTED.findall(_JOINED.sub("/", cell.source))
            yield from (f"{module}.py" for module in _IMPORTED.findall(cell.source))
        else:
            yield from (unquote("".join(link).strip()) for link in _LINKED.findall(cell.source))


class Handout:
    """Paths are counted from the folder that holds all the notebooks."""

    def __init__(self, notebooks: Sequence[Path], included: Sequence[Path]):
        given = [Path(os.path.abspath(path)) for path in (*notebooks, *included)]
        self.root = Path(os.path.commonpath([path.parent for path in given]))
        self.first = given[0].relative_to(self.root)
        self.notebooks: dict[Path, Any] = {}
        self.files: set[Path] = set()
        self.warnings: list[str] = []
        for path in given[: len(notebooks)]:
            self._add_notebook(path)
        for path in given[len(notebooks) :]:
            if not path.exists():
                raise ValueError(f"--include names {path}, which does not exist.")
            inside = (file for file in path.rglob("*") if not _is_hidden(file.relative_to(path)))
            for file in filter(Path.is_file, [path, *inside]):
                self._add(file)

    def _add(self, path: Path) -> None:
        if path.suffix == ".ipynb":
            self._add_notebook(path)
        else:
            self.files.add(path.relative_to(self.root))

    def _add_notebook(self, path: Path) -> None:
        if (place := path.relative_to(self.root)) in self.notebooks:
            return
        self.notebooks[place] = notebook = _for_students(read(path))
        if not all(map(is_for_students, notebook.cells)):
            self.warnings.append(f"{place}: code tagged remove-cell is folded, but can be read.")
        for name in dict.fromkeys(_names(notebook)):
            if not os.path.isfile(file := Path(os.path.abspath(path.parent / name))):
                continue
            if os.path.isabs(name):
                self.warnings.append(f"{place}: {name} is left out. Name it by a relative path.")
            elif not file.is_relative_to(self.root):
                self.warnings.append(
                    f"{place}: {name} is in another folder. Add it with --include."
                )
            elif _is_hidden(file.relative_to(self.root)):
                self.warnings.append(f"{place}: {name} is a hidden file, and is left out.")
            else:
                self._add(file)

    @property
    def text(self) -> str:
        cells = (cell for notebook in self.notebooks.values() for cell in notebook.cells)
        return "\n".join(cell.source for cell in cells)

    @property
    def places(self) -> list[Path]:
        return [*self.notebooks, *sorted(self.files)]

    def write(self, folder: Path) -> None:
        for place in self.places:
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            if place in self.notebooks:
                nbformat.write(self.notebooks[place], folder / place)
            else:
                shutil.copyfile(self.root / place, folder / place)


def _is_hidden(place: Path) -> bool:
    return any(part.startswith(".") for part in place.parts)
