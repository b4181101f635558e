"""What a widget shows where it cannot run: GitHub, an untrusted notebook, a terminal."""

import math

from ..core.decision import Decision
from ..core.policy.policy import Policy
from ..core.ranking.summaries import headline
from ..core.table import Table, readable
from ..scene.decision import point_of
from ..scene.stage import Stage
from ..scene.wording.sentence import percent
from ..scene.wording.words import metric_labels


def summary_text(title: str, stage: Stage, cuts: Decision, policy: Policy) -> str:
    sample, words, point = stage.sample, stage.words, point_of(stage, cuts)
    figures, dropped = headline(sample), sample.source.dropped
    auc, low, high, gini, ks = (figures[n] for n in ("auc", "auc_low", "auc_high", "gini", "ks"))
    interval = "" if math.isnan(low) else f" ({low:.3f}–{high:.3f})"
    rows = f"{sample.rows:,} {words.rows}" + (f", {dropped:,} dropped" if dropped else "")
    assumed = " (hypothetical)" if sample.target_rate else ""
    columns = {
        "": [words.positive, words.negative],
        words.flag.done: [f"TP {readable(point.tp)}", f"FP {readable(point.fp)}"],
    }
    if cuts.review_threshold is not None:
        columns[f" {words.review.done}"] = [readable(point.review_pos), readable(point.review_neg)]
    columns[f"{words.let_pass.done} "] = [f"FN {readable(point.fn)} ", f"TN {readable(point.tn)} "]
    labels = metric_labels(words)
    rates = [
        f"{labels[m]} {percent(getattr(point, m))}" for m in ("precision", "recall", "flag_rate")
    ]
    if sample.payoffs.given:
        rates.append(f"Profit {readable(point.profit)}")
    matrix = [*(line.rstrip() for line in repr(Table(columns)).splitlines()), ", ".join(rates)]
    ranking = f"AUC {auc:.3f}{interval}, Gini {gini:.3f}, KS {ks:.3f}"
    heading = f"{title}: {rows}, base rate {percent(sample.base_rate)}{assumed}"
    return "\n".join([heading, ranking, str(policy), *matrix])
