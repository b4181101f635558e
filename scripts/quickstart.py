"""Run notebooks/quickstart.ipynb and save its outputs, so that it reads with no kernel."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

PATH = Path(__file__).parents[1] / "notebooks" / "quickstart.ipynb"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def refreshed():
    notebook = nbformat.read(PATH, as_version=4)
    metadata = notebook.metadata.copy()
    # The kernel is started as plain `python`, which must be this one.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    client = NotebookClient(notebook, store_widget_state=False, record_timing=False)
    client.execute(env=os.environ | {"PATH": path})
    notebook.metadata = metadata
    for cell in notebook.cells:
        if "outputs" in cell:
            # The pictures are enough: with no state to go with it, a widget cannot be drawn.
            cell.outputs = [o for o in cell.outputs if WIDGET_VIEW not in o.get("data", {})]
            for output in cell.outputs:
                if output.get("metadata", {}).pop("cutline", None):
                    del output.data["text/html"]
    return notebook


if __name__ == "__main__":
    nbformat.write(refreshed(), PATH)
