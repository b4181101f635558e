"""The random walk. A failure prints its seed: `pytest tests/walk -m "" -k seed7` repeats it."""

import pytest

from tests.browser.lab import Lab, lab_server
from tests.walk.hosts import File, Notebook, Wired
from tests.walk.walk import walk


def seeds(first, count):
    return pytest.mark.parametrize("seed", range(first, first + count), ids="seed{}".format)


@seeds(0, 10)
def test_a_short_walk(page, seed):
    walk(Wired(page), seed, acts=20)


@pytest.mark.slow
@seeds(100, 100)
def test_a_long_walk(page, seed):
    walk(Wired(page), seed, acts=50)


@pytest.mark.slow
def test_a_walk_in_jupyterlab(page, tmp_path):
    with lab_server(tmp_path) as server:
        lab = Lab(page, server)
        # Requests then keep their order, so the page is at rest once a later one is answered.
        lab.use_subshells("disabled")
        lab.open()
        for seed in (0, 1):
            walk(Notebook(lab), seed, acts=15)


@seeds(0, 5)
def test_a_short_walk_over_files(page, tmp_path, seed):
    walk(File(page, tmp_path), seed, acts=10)


@pytest.mark.slow
@seeds(200, 30)
def test_a_long_walk_over_files(page, tmp_path, seed):
    walk(File(page, tmp_path), seed, acts=30)
