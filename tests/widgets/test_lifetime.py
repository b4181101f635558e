"""Widgets that nobody can see or reach are freed. JupyterLab's part is in tests/browser."""

import gc
import json
import subprocess
import sys
import weakref

import ipywidgets

import cutline as cl

y, s = cl.simulate(500, 0.2)

RERUNS = """
import json
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell('''
import weakref, cutline as cl
alive = weakref.WeakValueDictionary()
def made(name):
    alive[name, get_ipython().execution_count] = w = cl.ROCExplorer([0, 1, 0, 1], [1, 2, 3, 4])
    return w
''')
def run(code, cell_id=None):
    shell.run_cell(code, store_history=True, cell_id=cell_id)
for _ in range(3):
    run("made('in a cell with an id')", "first")
    run("made('in one of three cells')")
for _ in range(3):
    run("w = made('in the same code again'); w")
for _ in range(3):
    run("unseen = made('never shown')", "last")
print()
print(json.dumps([name for name, _ in shell.user_ns["alive"]]))
"""


def test_a_rerun_frees_the_cells_own_widget_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    printed = subprocess.check_output([sys.executable, "-c", RERUNS], encoding="utf-8")
    assert sorted(json.loads(printed.splitlines()[-1])) == [
        "in a cell with an id",
        *["in one of three cells"] * 3,
        "in the same code again",
        "never shown",
    ]


def test_a_script_frees_the_widgets_that_it_drops_and_can_embed_the_rest():
    dropped = weakref.ref(cl.ROCExplorer(y, s))
    kept = cl.ROCExplorer(y, s)
    cl.ROCExplorer(y, s)
    gc.collect()
    assert dropped() is None
    state = ipywidgets.Widget.get_manager_state()["state"]
    assert state[kept.model_id]["state"]["threshold"] == kept.threshold
    kept.comm._msg_callback({"content": {"data": {"method": "update", "state": {"threshold": 2}}}})
    assert kept.threshold == 2
