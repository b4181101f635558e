"""Drive a real JupyterLab: run cells, and read values back from the kernel."""

import ast
import itertools
import json
import re
import secrets
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from playwright.sync_api import expect

from tests import pages
from tests.servers import serve

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}
_PRELUDE = """
import time, pathlib, ipywidgets, traitlets, numpy as np, cutline as cl
ipywidgets.Widget.close_all()
y, s = cl.simulate(20_000, base_rate=0.1, separation=1.5, seed=4)
loans = cl.datasets.german_credit()
"""
_NOTEBOOK = "jupyterapp.shell.currentWidget"
_KERNEL = f"{_NOTEBOOK}.sessionContext.session.kernel"
_NUMBERED = re.compile(r"\[\d+\]")
_numbers = itertools.count()


class Server(NamedTuple):
    address: str
    token: str
    folder: Path


@contextmanager
def lab_server(folder):
    settings, token = folder / ".settings", secrets.token_hex()
    for name, chosen in _SETTINGS.items():
        path = settings / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(chosen))
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port={port}", "--ServerApp.port_retries=0"),
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    env = {"JUPYTER_TOKEN": token, "JUPYTERLAB_SETTINGS_DIR": str(settings)}
    with serve(command, folder, env) as address:
        yield Server(address, token, folder)


class Lab:
    def __init__(self, page, server):
        self.page, self.server, self.problems = page, server, []
        self.cells = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell")
        self._alarm = None
        # Widgets' modules are loaded from blobs, which tells their errors from Lab's own.
        page.on("pageerror", lambda e: "blob:" in (e.stack or "") and self.problems.append(e.stack))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"{server.address}/lab/workspaces/w{next(_numbers)}?token={server.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        self.open()

    def command(self, name, **arguments):
        self.page.evaluate(
            "([name, args]) => void jupyterapp.commands.execute(name, args)", [name, arguments]
        )

    def open(self):
        """Open a new notebook with a kernel of its own, in place of the current one."""
        self.close()
        name = f"notebook{next(_numbers)}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
        (self.server.folder / name).write_text(json.dumps(notebook | {"cells": []}))
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"{_NOTEBOOK}?.context?.path === '{name}'")
        self._await_kernel()

    def close(self):
        self.page.evaluate(
            f"""async () => {{
              const panel = {_NOTEBOOK};
              await panel?.sessionContext?.shutdown();
              if (panel?.context) panel.dispose();
            }}"""
        )

    def _await_kernel(self):
        self.page.wait_for_function(
            """() => {
              const panel = window.jupyterapp?.shell.currentWidget;
              const kernel = panel?.sessionContext?.session?.kernel;
              return kernel?.connectionStatus === "connected" && panel.context.isReady;
            }"""
        )
        self.value("1")
        # Until Lab has the kernel's description, it does not know that there are subshells.
        self.page.wait_for_function(f"{_KERNEL}.info")

    def reset(self):
        self.page.mouse.up()
        self.problems.clear()
        self.page.evaluate(
            f"""() => {{
              const {{ sharedModel }} = {_NOTEBOOK}.content.model;
              sharedModel.deleteCellRange(0, sharedModel.cells.length);
            }}"""
        )
        self.value("1", after=_PRELUDE)

    def reload(self, meanwhile=lambda: None):
        self.page.evaluate(f"{_NOTEBOOK}.context.save()")
        self.page.reload()
        meanwhile()
        self._await_kernel()

    def reopen(self):
        """Close the notebook's tab and open it again. Its kernel runs on."""
        path = self.page.evaluate(f"{_NOTEBOOK}.context.path")
        self.page.evaluate(f"{_NOTEBOOK}.context.save().then(() => {_NOTEBOOK}.dispose())")
        self.page.wait_for_timeout(500)
        self.command("docmanager:open", path=path)
        self._await_kernel()

    def restart(self):
        self.page.evaluate(f"{_NOTEBOOK}.sessionContext.restartKernel()")
        self._await_kernel()

    def interrupt(self):
        self.page.evaluate(f"{_KERNEL}.interrupt()")

    def use_subshells(self, mode):
        """Choose how widgets' messages reach the kernels that are opened from now on."""
        self.page.evaluate(
            "(mode) => { jupyterapp.serviceManager.kernels.commsOverSubshells = mode }", mode
        )

    def start(self, code):
        """Add a cell and run it, without waiting. Returns its locator."""
        name = self.page.evaluate(
            f"""async (source) => {{
              const notebook = {_NOTEBOOK}.content, index = notebook.widgets.length;
              const cell = {{ cell_type: "code", source, metadata: {{ trusted: true }} }};
              notebook.model.sharedModel.insertCell(index, cell);
              const added = notebook.widgets[index];
              await added.ready;
              // An emptied notebook gives itself a blank cell, which may have moved this one.
              notebook.activeCellIndex = notebook.widgets.indexOf(added);
              notebook.deselectAll();
              jupyterapp.commands.execute("notebook:run-cell");
              return notebook.activeCell.node.dataset.testCell = crypto.randomUUID();
            }}""",
            dedent(code).strip(),
        )
        return self.page.locator(f'[data-test-cell="{name}"]')

    def finish(self, cell):
        """Wait for a cell to end. Returns the text of its error, if any."""
        expect(cell.locator(".jp-InputPrompt")).to_have_text(_NUMBERED, timeout=120_000)
        return "".join(cell.locator('[data-mime-type$="stderr"]').all_inner_texts())

    def run(self, code):
        cell = self.start(code)
        assert "Traceback" not in self.finish(cell)
        return cell

    def rerun(self, cell):
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        prompt.click()
        self.command("notebook:run-cell")
        expect(prompt).not_to_have_text(before)
        assert "Traceback" not in self.finish(cell)

    def show(self, code):
        """Run a cell that displays one widget, and return that widget's root."""
        widget = self.run(code).locator(".cutline")
        pages.handle(widget).wait_for()
        return widget

    def value(self, expression, after=""):
        """The value of an expression in the kernel, which must be a Python literal."""
        reply = self.page.evaluate(
            f"""async ([code, value]) => {{
              const request = {{ code, silent: true, user_expressions: {{ value }} }};
              const late = new Promise((_, fail) => setTimeout(fail, 90_000, "No answer"));
              return (await Promise.race([{_KERNEL}.requestExecute(request).done, late])).content;
            }}""",
            [dedent(after), f"repr({expression})"],
        )
        result = reply.get("user_expressions", {}).get("value", reply)
        assert result["status"] == "ok", result
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def until(self, read, expected):
        deadline = time.monotonic() + 60
        while (found := read()) != expected and time.monotonic() < deadline:
            self.page.wait_for_timeout(50)
        assert found == expected

    def expect(self, expression, expected):
        self.until(lambda: self.value(expression), expected)

    def expect_point(self, widget, name="w"):
        """Python arrives at the page's threshold and counts."""
        shown = pages.cells(widget) | {"threshold": pages.threshold(widget)}
        self.expect(f"{{key: getattr({name}.point, key) for key in {list(shown)}}}", shown)
        assert self.value(f"{name}.threshold") == shown["threshold"]

    def sleep(self, first=""):
        """Start a cell that runs `first` and then sleeps until `wake`. Returns it."""
        self._alarm = self.server.folder / f"asleep{next(_numbers)}"
        cell = self.start(
            f"""
            {first}
            alarm = pathlib.Path({self._alarm.name!r})
            alarm.touch()
            while alarm.exists():
                time.sleep(0.05)
            """
        )
        self.until(self._alarm.exists, True)
        return cell

    def wake(self):
        if self._alarm:
            self._alarm.unlink(missing_ok=True)

    @contextmanager
    def watching(self, widget, selector):
        """Asserts that `selector` appears in the widget during the block, however briefly."""
        seen = widget.evaluate_handle(
            """(root, selector) => {
              const seen = { once: false };
              new MutationObserver(() => (seen.once ||= !!root.querySelector(selector)))
                .observe(root, { childList: true, subtree: true });
              return seen;
            }""",
            selector,
        )
        yield
        assert seen.json_value()["once"], f"{selector} never appeared"
