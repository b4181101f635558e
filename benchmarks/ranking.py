"""AUC, average precision and KS from raw arrays, beside every peer."""

import numpy as np

import cutline as cl

from .document import at_least, at_most, duration, durations, figure, table
from .peers import FIGURES, ranking_calls
from .samples import MILLION, SIZES, sample, weights
from .timing import fastest_peer, race


def measure(case, y, s, w=None):
    """Records for the two tables, each figure's lead, and the times of all figures together."""
    records, leads, peers = [], {}, 0.0
    for name, calls in ranking_calls(y, s, w).items():
        times = race(calls)
        _, peer = fastest_peer(times)
        leads[name], peers = peer / times["cutline"], peers + peer
        lead = {"lead": f"{figure(leads[name])}×"}
        records.append({"rows": case, "figure": FIGURES[name]} | lead | durations(times))

    def together():
        ev = cl.Evaluation(y, s, sample_weight=w)
        return [getattr(ev, name) for name in leads]

    times = race({"cutline": together, "np.sort": lambda: np.sort(s)}, None)
    return records, leads, times | {"fastest peers, summed": peers}


def run():
    cases = {f"{rows:,}": (rows, 0.05, False) for rows in SIZES}
    cases |= {"1,000,000 balanced": (MILLION, 0.5, False)}
    cases |= {f"{rows:,} weighted": (rows, 0.05, True) for rows in SIZES[:-1]}
    singles, sums, leads, times = [], [], {}, {}
    for case, (rows, base_rate, weighted) in cases.items():
        w = weights(rows) if weighted else None
        records, leads[case], times[case] = measure(case, *sample(rows, base_rate), w)
        leads[case]["all"] = times[case]["fastest peers, summed"] / times[case]["cutline"]
        singles += records
        sums.append(
            {"rows": case, "lead": f"{figure(leads[case]['all'])}×"}
            | {name: duration(seconds) for name, seconds in times[case].items()}
        )
    yield "One figure, from raw arrays:"
    yield table(singles)
    yield "All three from one `Evaluation` (with weights, AUC and AP):"
    yield table(sums)

    sorts = {case: found["cutline"] / found["np.sort"] for case, found in times.items()}
    yield at_least(
        "AUC, AP and KS: lead on the fastest peers, summed", leads["1,000,000"]["all"], 7
    )
    yield at_least("The same, with balanced classes", leads["1,000,000 balanced"]["all"], 5)
    yield at_most("AUC, AP and KS: time over one `np.sort`", sorts["1,000,000"], 3)
    for case in (f"{rows:,}" for rows in SIZES[1:]):
        yield at_least(f"AUC alone, {case} rows: lead", leads[case]["auc"], 2)
    weighted = leads["1,000,000 weighted"]
    yield at_least("Weighted AUC and AP: lead on the fastest peers, summed", weighted["all"], 2)
    for name in ("auc", "average_precision"):
        yield at_least(f"Weighted {FIGURES[name]} alone: lead", weighted[name], 2)
    growth = sorts["10,000,000"] / sorts["1,000,000"]
    yield at_most("Growth in time from 1 to 10 million rows, over `np.sort`'s", growth, 1)
