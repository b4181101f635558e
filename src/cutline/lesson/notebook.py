"""Read a lesson's notebook, and tell which of its forms each cell belongs to."""

# mypy: allow-untyped-calls

import re
from pathlib import Path
from typing import Any

import nbformat

_PAGE_ONLY = re.compile(r"<!--\s*page only:\s*(.*?)\s*-->", re.DOTALL)
"""Jupyter hides a comment, so text in this one is seen only in the page."""


def read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a Jupyter notebook. Pass an .ipynb file.") from error


def is_for_students(cell: Any) -> bool:
    return {"remove-cell", "remove_cell"}.isdisjoint(cell.metadata.get("tags", ()))


def is_for_the_page(cell: Any) -> bool:
    return is_for_students(cell) and "needs-python" not in cell.metadata.get("tags", ())


def text_for_the_page(cell: Any) -> str:
    return _PAGE_ONLY.sub(r"\1", cell.source)
