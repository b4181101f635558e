import re
from pathlib import Path

import pytest

from tests.hosts.checks import PATIENCE

MODULES = Path(__file__).parent / "node_modules"
ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
LOCAL_COPIES = {
    r"/require\.min\.js$": "requirejs/require.js",
    r"/html-manager@[^/]*/dist/(.+)$": r"@jupyter-widgets/html-manager/dist/\1",
    r"/anywidget@[^/]*/dist/(.+)$": r"anywidget/dist/\1",
}


def answer_locally(route):
    for pattern, copy in LOCAL_COPIES.items():
        if match := re.search(pattern, route.request.url):
            return route.fulfill(path=MODULES / match.expand(copy))
    return route.abort()


@pytest.fixture
def page(page, tmp_path):
    """A page that cannot reach the network, tall enough that no host leaves a cell undrawn."""
    page.context.route(ELSEWHERE, answer_locally)
    page.context.set_default_timeout(PATIENCE)
    page.set_viewport_size({"width": 1280, "height": 3000})
    yield page
    page.screenshot(path=tmp_path / "page.png")
