"""A browser's Python may have numpy and no other compiled package, and has no threads."""

import subprocess
import sys

from cutline.widgets.hosts.nulls import swapped

ALONE = """
import sys, threading, warnings
sys.modules.update(dict.fromkeys(["scipy", "sklearn", "PIL", "matplotlib", "pandas"]))
def refuse(thread):
    raise RuntimeError("can't start new thread")
threading.Thread.start = refuse

import numpy as np
import cutline as cl
cl.ROCExplorer
warnings.simplefilter("error")
warnings.filterwarnings("ignore", module="ipywidgets|ipykernel|traitlets")  # their old releases
y, s = cl.simulate(1_500, base_rate=0.2)
p, part = 1 / (1 + np.exp(2 - s)), np.arange(1_500) % 3
more = {"segments": part, "period": np.arange(1_500) // 300, "payoff": {"fn": -5, "tn": 1}}
for Widget in (cl.ROCExplorer, cl.KSCutoffPicker):
    for w in (Widget(y, {"a": s, "b": s + part}), Widget(y, p, intervals=True, **more)):
        w._repr_mimebundle_(), w.tables(), w.to_html("page.html")
        w.threshold = 0.3
    assert w.point.tp == np.sum((p >= 0.3) & (y == 1))

for needs_more in [
    lambda: cl.CalibrationWidget(y, p),
    lambda: cl.Workbench(y, p),
    lambda: cl.Recalibrator(),
    lambda: w.evaluation.best("recall", at_least={"precision": 0.4}, confidence=0.95),
    lambda: w.plot(),
]:
    try:
        needs_more()
    except ModuleNotFoundError as refusal:
        print(str(refusal).partition("%pip install ")[2])
"""


def test_two_widgets_open_and_the_rest_say_what_to_install(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", ALONE], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == [*["scipy scikit-learn"] * 3, "scipy", "matplotlib"]


def test_only_none_is_swapped_and_the_message_is_left_as_it_was():
    message = {"a": None, "b": [0, None, ({"c": None}, False, "")], "d": b"bytes"}
    there = swapped(message, None, ...)
    assert there == {"a": ..., "b": [0, ..., [{"c": ...}, False, ""]], "d": b"bytes"}
    assert message["a"] is None
