"""Run a notebook, and take the widgets that it shows out of its kernel."""

# mypy: allow-untyped-calls

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters.ansi import strip_ansi

from .in_kernel import shown_widget
from .notebook import is_for_the_page, read


class Run(NamedTuple):
    cells: list[tuple[int, Any]]
    """Those that readers see, each with its number in the notebook."""
    widgets: dict[str, Any]
    """What `in_kernel.describe` gave."""


@contextmanager
def _kernel(notebook: Any, folder: Path) -> Iterator[NotebookClient]:
    with TemporaryDirectory() as private:
        # With no folders to look in, the kernel is this Python, whose bundle goes into the page.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if os.name == "posix":  # no port is opened
            manager.transport, manager.ip = "ipc", f"{private}/kernel"
        client = NotebookClient(notebook, km=manager, coalesce_streams=True)
        with client.setup_kernel(cwd=str(folder), cleanup_kc=True):
            yield client


def run(path: Path) -> Run:
    notebook = read(path)
    cells = list(enumerate(notebook.cells, 1))
    kept = [(n, cell) for n, cell in cells if is_for_the_page(cell)]
    place = "The kernel"
    try:
        with _kernel(notebook, path.resolve().parent) as client:
            for number, cell in cells:
                place, cell.outputs = f"Cell {number}", []
                client.execute_cell(cell, number - 1)
            place = "Saving the widgets"
            shown = [key for _, c in kept for out in c.outputs if (key := shown_widget(out))]
            code = f"__import__('cutline.lesson.in_kernel').lesson.in_kernel.publish({shown!r})"
            notebook.cells.append(last := nbformat.v4.new_code_cell(code))
            client.execute_cell(last, len(cells))
    except (CellExecutionError, DeadKernelError) as error:
        raise ValueError(f"{place} of {path} failed.\n{strip_ansi(str(error))}") from error
    return Run(kept, json.loads(last.outputs[-1].data["text/plain"]))
