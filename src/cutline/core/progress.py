"""Long work is a generator, so that its caller can show progress, pause it or drop it."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Job: TypeAlias = Generator[float, None, T]
"""Yields the share that is done, and returns the result."""


def finish(job: Job[T], label: str) -> T:
    """Run a job to its end, with a progress bar once it has taken a second."""
    from tqdm import tqdm

    with tqdm(total=1.0, desc=label, delay=1, leave=False, bar_format="{l_bar}{bar}|") as bar:
        while True:
            try:
                bar.update(next(job) - bar.n)
            except StopIteration as end:
                result: T = end.value
                return result
