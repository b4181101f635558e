"""Pages made from a notebook's saved widget state, which have no kernel behind them."""

import re
import subprocess
import sys

import nbformat
import pytest
from ipywidgets.embed import dependency_state, embed_minimal_html
from playwright.sync_api import expect

from tests import pages
from tests.hosts import checks
from tests.hosts.checks import KINDS, PATIENCE
from tests.servers import serve

pytestmark = pytest.mark.slow


def check_page(page, folder, name):
    command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", "{port}"]
    with serve(command, folder) as address:
        page.goto(f"{address}/{name}")
        for widget in [checks.find(page, kind) for kind in KINDS]:
            checks.check_layout(widget)
            checks.check_drag(widget)
            checks.check_keys(widget)

            # Once no kernel has answered, its controls go, and a typed threshold takes a stop.
            expect(widget.get_by_role("button", name="Intervals")).to_be_hidden(timeout=PATIENCE)
            pages.type_threshold(widget, 0.27182818)
            checks.check_counts(widget)
            assert pages.threshold(widget) == pytest.approx(0.27182818, abs=0.01)


def test_nbconvert(page, tmp_path):
    sources = [checks.DATA, *(f"cl.{kind}(y, p)" for kind in KINDS)]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "three.ipynb")
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to=html", "three.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True)
    check_page(page, tmp_path, "three.html")


def test_embed_minimal_html(page, tmp_path):
    widgets, path = [checks.build(kind) for kind in KINDS], tmp_path / "three.html"
    embed_minimal_html(path, views=widgets, state=dependency_state(widgets))
    # The page pins the hash of a minified RequireJS, and npm has only the plain one.
    path.write_text(re.sub(r' integrity="[^"]*"', "", path.read_text("utf-8"), count=1), "utf-8")
    check_page(page, tmp_path, path.name)
