"""Markdown tables, and their places in docs/performance.md."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from .timing import fastest_peer

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "scors",
    "rapidstats",
    "polars-ds",
    "fairlearn",
    "matplotlib",
    "jupyterlab",
    "duckdb",
)


def figure(value):
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e6)} µs"


def durations(times):
    return {name: duration(seconds) for name, seconds in times.items()}


class Result(NamedTuple):
    """A row of docs/performance.md. What else a section yields is text, which is only printed."""

    work: str
    cutline: str
    beside: str
    target: str
    met: bool | None
    leading: bool = False
    """Whether it is one of the ten that open the page."""

    def record(self):
        met = {True: "yes", False: "**no**", None: "–"}[self.met]
        headings = ("work", "cutline", "times as fast as", "target", "met")
        return dict(zip(headings, (*self[:4], met), strict=True))


def ahead(work, times, bound=None, leading=False):
    """cutline beside its fastest peer, and beside scikit-learn if that is another."""
    ours, (fastest, seconds) = times["cutline"], fastest_peer(times)
    peers = dict.fromkeys([fastest, *(["scikit-learn"] if "scikit-learn" in times else [])])
    leads = ", ".join(f"{figure(times[peer] / ours)}× {peer}" for peer in peers)
    if bound is None:
        return Result(work, duration(ours), leads, "–", None, leading)
    target, met = f"{round(bound, 2):,}×", bool(seconds / ours >= bound)
    return Result(work, duration(ours), leads, target, met, leading)


def at_most(work, value, bound, unit, leading=False):
    measured = f"{figure(value)}{unit}"
    return Result(work, measured, "–", f"{bound:,}{unit}", bool(value <= bound), leading)


def table(records):
    names = list(dict.fromkeys(name for record in records for name in record))
    rows = [names, ["---"] * len(names), *([r.get(n, "–") for n in names] for r in records)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def machine():
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}. "
        f"Load average at the start: {os.getloadavg()[0]:.1f}.\n{libraries}."
    )


def rewrite(described, by_block):
    """Between each block's markers, replace the rows that were measured and add any new ones."""
    text = PAGE.read_text("utf-8")
    for name in ("machine", *by_block):
        opening = f"<!-- {name} -->"
        start, end = text.index(opening) + len(opening), text.index(f"<!-- /{name} -->")
        if name == "machine":
            block = described
        else:
            measured = table([row.record() for row in by_block[name]])
            lines = [*text[start:end].strip().splitlines(), *measured.splitlines()]
            block = "\n".join({line.split("|")[1]: line for line in lines}.values())
        text = f"{text[:start]}\n\n{block}\n\n{text[end:]}"
    PAGE.write_text(text, "utf-8")
