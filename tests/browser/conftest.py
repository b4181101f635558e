import itertools

import pytest
from playwright.sync_api import expect

from tests.browser.bridge import Bridge
from tests.browser.lab import Lab, lab_server
from tests.pages import drawn

expect.set_options(timeout=30_000)


@pytest.fixture
def page(page):
    """A page with no network. A request, an exception or a console error fails the test."""
    problems = []
    page.context.set_offline(True)
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("request", lambda sent: sent.url.startswith("http") and problems.append(sent.url))
    yield page
    assert problems == []


@pytest.fixture
def export(page, tmp_path):
    """Opens a widget's exported file, and returns the locator of its root."""
    numbers = itertools.count()

    def opened(widget, **options):
        page.goto(widget.to_html(tmp_path / f"{next(numbers)}.html", **options).as_uri())
        drawn(page)
        return page.locator(".cutline")

    return opened


@pytest.fixture
def connect(page):
    """Shows a widget in the page, wired to Python, and returns the `Bridge`."""
    widgets = []

    def connected(widget, **options):
        widgets.append(widget)
        return Bridge(page, widget, **options)

    yield connected
    for widget in widgets:
        widget.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with lab_server(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture(scope="module")
def shared_lab(browser, server):
    context = browser.new_context(
        viewport={"width": 1280, "height": 1000}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(60_000)
    lab = Lab(context.new_page(), server)
    yield lab
    lab.close()
    context.close()


@pytest.fixture
def lab(shared_lab):
    """An empty notebook. Its kernel has `cl`, `np`, and `y, s` from `samples.simulated`."""
    shared_lab.reset()
    yield shared_lab
    shared_lab.wake()
    assert shared_lab.problems == []
