"""A site from `cutline-lesson --live`, used as a student would. No request leaves the machine."""

import gzip
import json
import re
import sys
import time
from contextlib import contextmanager
from urllib.parse import unquote

import nbformat
import pytest
from playwright.sync_api import expect

from cutline.lesson.command import main
from tests import pages
from tests.hosts import checks
from tests.hosts.checks import PATIENCE
from tests.hosts.local_pyodide import FOLDER
from tests.servers import serve

pytestmark = pytest.mark.slow

FIRST = f"{checks.DATA}w = cl.ROCExplorer(y, p)\nw"
FROM_A_FILE = """\
loans = np.genfromtxt("loans.csv", delimiter=",", names=True)
picker = cl.KSCutoffPicker(loans["bad"], loans["pd"], review_threshold=0.05, threshold=0.3)
picker"""
CSV = "bad,pd\n" + "".join(f"{y},{p}\n" for y, p in zip(checks.y, checks.p, strict=True))
DROP = """(listing, [name, text]) => {
    const file = new File([text], name);
    const entry = { name, isFile: true, file: (use) => use(file) };
    const items = [{ kind: "file", webkitGetAsEntry: () => entry }];
    const drop = new Event("drop", { bubbles: true, cancelable: true });
    listing.dispatchEvent(Object.assign(drop, { dataTransfer: { items, files: [file] } }));
}"""


@contextmanager
def site(folder, sources, *options):
    """The link to a site that is not at its server's root."""
    (folder / "loans.csv").write_text(CSV)
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "week 1.ipynb")
    main([f"{folder}/week 1.ipynb", "--live", "-o", f"{folder}/course", *options])
    command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", "{port}"]
    with serve(command, folder) as address:
        yield f"{address}/course/"


def downloaded(folder):
    """The gzipped size of the files that the server in `folder` has sent so far."""
    log = (folder / ".home" / "server.log").read_text()
    sent = {folder / unquote(path) for path in re.findall(r'GET /([^? ]+)\S* \S+" 200', log)}
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in sent if path.is_file())


def follow(page, link):
    page.goto(link)
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.get_by_text("Python (Pyodide) |").wait_for()


def run(page, code):
    """Type in the last cell, which is always empty, and give its output."""
    cell = page.locator(".jp-CodeCell").nth(page.locator(".jp-CodeCell").count() - 1)
    cell.locator(".cm-content").fill(code)
    page.keyboard.press("Shift+Enter")
    output = cell.locator(".jp-OutputArea-output:visible").first
    output.wait_for()
    return output


def test_a_student_follows_one_link(page, tmp_path):
    with site(tmp_path, [FIRST, FROM_A_FILE, ""], f"--pyodide={FOLDER}") as link:
        start = time.monotonic()
        follow(page, link)
        page.keyboard.press("Shift+Enter")
        widget = checks.find(page, "ROCExplorer")
        seconds, size = time.monotonic() - start, downloaded(tmp_path)
        print(f"First handle after {seconds:.1f} s and {size / 1e6:.1f} MB, gzipped")
        assert size < 21e6

        page.keyboard.press("Shift+Enter")
        picker = checks.find(page, "KSCutoffPicker")
        checks.check_layout(widget)
        checks.check_keys(widget)
        pages.type_threshold(widget, 0.27182818)  # only Python can count between stops
        pages.expect_threshold(widget, 0.27182818)
        checks.check_counts(widget)
        checks.check_drag(widget)
        point = run(page, "print([int(getattr(w.point, c)) for c in ('tp', 'fp', 'fn', 'tn')])")
        assert json.loads(point.inner_text()) == list(pages.cells(widget).values())

        # None reaches the page, and null reaches Python.
        expect(pages.handle(picker, "review_threshold")).to_be_visible()
        run(page, "picker.review_threshold = None; w.base_rate = 0.5; 'set'")
        expect(pages.handle(picker, "review_threshold")).to_have_count(0)
        checks.check_drag(picker)
        pages.button(widget, "Reset").click()
        expect(run(page, "w.base_rate is None")).to_have_text("True")

        pages.button(widget, "Intervals").click()
        expect(widget.locator(".cl-band").first).to_be_visible(timeout=PATIENCE)
        many = "cl.Evaluation(*cl.simulate(1_000_000, base_rate=0.5))"
        expect(run(page, f"round({many}.expected_best('ks'), 2)")).to_have_text("0.55")
        expect(page.locator("[data-mime-type*=stderr]")).to_have_count(0)
        expect(page.locator(".jp-Notebook")).not_to_contain_text("undefined")

        page.locator(".jp-DirListing-content").evaluate(DROP, ["own.csv", "1,9\n0,1\n0,5\n1,4\n"])
        page.locator(".jp-DirListing").get_by_text("own.csv").wait_for()
        own = run(page, "cl.ROCExplorer(*np.loadtxt('own.csv', delimiter=',').T, threshold=5)")
        assert pages.cells(own) == {"tp": 1, "fp": 1, "fn": 1, "tn": 1}
        expect(run(page, "cl.CalibrationWidget(y, p)")).to_contain_text("%pip install scipy")


def test_run_all_on_the_default_site(page, tmp_path):
    """Pyodide's own address is answered from the local copy."""
    page.context.route(
        "**/pyodide/v*/full/*",
        lambda route: route.fulfill(
            path=FOLDER / route.request.url.rpartition("/")[2],
            headers={"Access-Control-Allow-Origin": "*"},
        ),
    )
    busy = "import time\nend = time.time() + 8\nwhile time.time() < end: pass"
    with site(tmp_path, [FIRST, busy]) as link:
        follow(page, link)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        widget = checks.find(page, "ROCExplorer")
        expect(widget).to_have_attribute("data-kernel", "busy", timeout=PATIENCE)
        checks.check_drag(widget)
        expect(widget).to_have_attribute("data-kernel", "live", timeout=PATIENCE)
