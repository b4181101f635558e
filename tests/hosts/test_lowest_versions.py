"""The oldest dependencies that pyproject.toml allows, which bring ipywidgets 7."""

import json
import sys
import tomllib

import pytest
from packaging.version import Version

from tests.hosts import checks
from tests.hosts.environments import ROOT, Environment, run

pytestmark = pytest.mark.slow

KERNEL = ("ipykernel>=6.17",)
TEST_TOOLS = (
    *("duckdb", "hypothesis", "pandas", "playwright"),
    *("polars", "pyarrow", "pytest", "sqlglot"),
)

# What a kernel sends, for a cell that ends with a widget and for one that calls display().
DISPLAY = """\
import json, sys
from jupyter_client.manager import start_new_kernel
kernel, client = start_new_kernel(startup_timeout=120)
messages = []
try:
    client.execute_interactive(sys.argv[1], output_hook=messages.append, timeout=120)
finally:
    kernel.shutdown_kernel(now=True)
kinds = ("display_data", "execute_result", "error")
shown = [message["content"] for message in messages if message["msg_type"] in kinds]
print(json.dumps([content.get("data", content) for content in shown]))
"""


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("lowest"))
    environment.pip("install", "--resolution=lowest-direct", "--editable", ROOT, *KERNEL)
    pins = environment.folder / "pins.txt"
    pins.write_text(environment.pip("freeze", "--exclude-editable"))
    environment.pip("install", "--constraints", pins, *TEST_TOOLS)
    return environment


def test_each_dependency_is_at_its_floor(lowest):
    packages = json.loads(lowest.pip("list", "--format=json"))
    installed = {package["name"]: package["version"] for package in packages}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for name, floor in (requirement.split(">=") for requirement in project["dependencies"]):
        assert Version(installed[name]) == Version(floor), name


@pytest.mark.parametrize("folder", ["tests/core", "tests/scene", "tests/export", "tests/widgets"])
def test_the_python_tests_pass(lowest, folder):
    # bqplot needs ipywidgets 8.
    lowest.python("-m", "pytest", folder, "-k", "not bqplot", "-q", "--maxfail=5", cwd=ROOT)


@pytest.mark.parametrize("ipywidgets", [7, 8])
def test_a_kernel_sends_the_summary_beside_the_widget(ipywidgets, request):
    cell = f"{checks.DATA}\nw = cl.ROCExplorer(y, p)\ndisplay(w)\nw"
    cell = f"import ipywidgets\nassert ipywidgets.__version__[0] == '{ipywidgets}'\n{cell}"
    if ipywidgets == 7:
        printed = request.getfixturevalue("lowest").python("-c", DISPLAY, cell)
    else:
        printed = run(sys.executable, "-c", DISPLAY, cell)
    summary = repr(checks.build("ROCExplorer"))
    assert all(word in summary for word in ("AUC", "TP", "TN", "Precision"))
    outputs = json.loads(printed)
    assert [output.get("text/plain", output) for output in outputs] == [summary, ""] * 2
    assert all("application/vnd.jupyter.widget-view+json" in output for output in outputs[1::2])
