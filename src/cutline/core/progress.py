"""Long work is a generator, so that its caller can show progress, pause it or drop it."""

import sys
from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Job: TypeAlias = Generator[float, None, T]
"""Yields the share that is done, and returns the result."""

_BAR = "{l_bar}{bar}| {remaining} left"


def as_part(job: Job[T], start: float, size: float) -> Job[T]:
    """A job that makes up `size` of a larger one, of which `start` is already done."""
    while True:
        try:
            yield start + size * next(job)
        except StopIteration as end:
            result: T = end.value
            return result


def finish(job: Job[T], label: str) -> T:
    """Run a job to its end, with a progress bar once it has taken a few seconds."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # its monitor is a thread, and Pyodide has none

    # Notebooks paint stderr as a warning, and would keep the empty strip.
    with Bar(
        total=1.0, desc=label, delay=3, miniters=0, leave=False, bar_format=_BAR, file=sys.stdout
    ) as bar:
        while True:
            try:
                bar.update(next(job) - bar.n)
            except StopIteration as end:
                result: T = end.value
                return result
