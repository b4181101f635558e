"""A widget on 200 million rows that DuckDB makes afresh on each pass."""

import json
import re
import resource
from pathlib import Path
from time import perf_counter

from .document import at_most, duration, figure, table
from .timing import in_new_process

QUERY = """
    SELECT y, u / (u + (1 - u) * CASE WHEN y THEN 4 ELSE 20 END) AS s
    FROM (
        SELECT hash(i + 200000000) % 20 = 0 AS y, hash(i)::DOUBLE / 18446744073709551616e0 AS u
        FROM range(200000000) t(i)
    )
"""


def peak_megabytes():
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, getrusage would count the parent's peak too
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def measure():
    """Runs in a process of its own, so that the peak is this work's alone."""
    import duckdb

    import cutline as cl

    rows = duckdb.connect().sql(QUERY)
    start = perf_counter()
    widget = cl.ROCExplorer("y", "s", data=rows)
    opened = perf_counter()
    widget.threshold = 0.123456789
    moved = perf_counter()
    counted = rows.aggregate("count_if(y AND s >= 0.123456789), count_if(s >= 0.123456789)")
    assert counted.fetchall() == [(widget.point.tp, widget.point.tp + widget.point.fp)]
    times = {
        "opening ROCExplorer": opened - start,
        "a threshold between stops": moved - opened,
        "one plain SQL count at that threshold": perf_counter() - moved,
    }
    print(json.dumps([times, peak_megabytes(), widget.evaluation.error_bound]))


def run():
    printed = in_new_process("from benchmarks.warehouse import measure; measure()")
    times, peak, bound = json.loads(printed.splitlines()[-1])
    figures = {work: duration(seconds) for work, seconds in times.items()}
    figures["peak resident memory"] = f"{figure(peak)} MB"
    figures["`error_bound` on AUC and KS"] = f"{bound:.1e}"
    yield table([{"200 million rows": name, "measured": text} for name, text in figures.items()])
    yield at_most("A widget on 200 million rows in DuckDB: peak memory", peak, 2_000, " MB")
