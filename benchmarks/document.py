"""Markdown tables, and their places in docs/performance.md."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "scors",
    "rapidstats",
    "polars-ds",
    "polars",
    "pandas",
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


def _target(work, goal, value, unit, met):
    measured = f"{figure(value)}{unit}"
    return {"work": work, "target": goal, "measured": measured, "met": "yes" if met else "**no**"}


def at_least(work, value, bound, unit="×"):
    return _target(work, f"at least {bound:,}{unit}", value, unit, value >= bound)


def at_most(work, value, bound, unit="×"):
    return _target(work, f"at most {bound:,}{unit}", value, unit, value <= bound)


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


def rewrite(blocks, targets):
    """Replace what lies between each block's markers. Targets that were not run keep their rows."""
    text = PAGE.read_text("utf-8")

    def span(name):
        opening = f"<!-- {name} -->"
        return text.index(opening) + len(opening), text.index(f"<!-- /{name} -->")

    if targets:
        lines = text[slice(*span("targets"))].strip().splitlines() + table(targets).splitlines()
        by_first_cell = {line.split("|")[1]: line for line in lines}
        blocks = blocks | {"targets": "\n".join(by_first_cell.values())}
    for name, block in blocks.items():
        start, end = span(name)
        text = f"{text[:start]}\n\n{block}\n\n{text[end:]}"
    PAGE.write_text(text, "utf-8")
