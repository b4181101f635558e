"""What a widget shows where it cannot run: GitHub, an untrusted notebook, a terminal."""

import math

from ..core.policy.policy import Policy
from ..core.table import Table, readable
from ..scene.wording.sentence import percent
from ..scene.wording.words import Words, metric_labels
from .captions import both_scales, ranking_figures
from .reader import SceneReader

_TOO_SMALL = "Too few rows to show without telling of single ones. min_group=1 shows them."


def summary_text(title: str, reader: SceneReader, words: Words, policy: Policy) -> str:
    """A notebook saves this text, so it is read from the scene that the notebook saves."""
    scene, doubt = reader.scene, reader.main["doubt"]
    rows, dropped = f"{reader.main['figures']['rows']:,} {words.rows}", scene["dropped"]
    rows += f", {dropped:,} dropped" if dropped else ""
    if doubt and any(map(math.isnan, doubt["shifts"].values())) and reader.main["figures"]["rows"]:
        return "\n".join([f"{title}: {rows}", str(policy), _TOO_SMALL])

    def counts(*cells: str) -> list[str]:
        return [f"{cell.upper()} {reader.said(cell, readable)}" for cell in cells]

    columns = {"": [words.positive, words.negative], words.flag.done: counts("tp", "fp")}
    if reader.cuts.review_threshold is not None:
        reviewed = [reader.said(cell, readable) for cell in ("review_pos", "review_neg")]
        columns[f" {words.review.done}"] = reviewed
    columns[f"{words.let_pass.done} "] = [f"{count} " for count in counts("fn", "tn")]
    labels = metric_labels(words)
    rates = [f"{labels[m]} {reader.said(m, percent)}" for m in ("precision", "recall", "flag_rate")]
    if scene["computed_for"]["payoff"] or scene["computed_for"]["payoff_per_amount"]:
        rates.append(f"Profit {reader.said('profit', readable)}")
    matrix = [*(line.rstrip() for line in repr(Table(columns)).splitlines()), ", ".join(rates)]
    assumed = " (hypothetical)" if reader.base_rate else ""
    heading = f"{title}: {rows}, base rate {reader.said('base_rate', percent)}{assumed}"
    scales = both_scales(reader)
    rule = [str(policy), scales and f"The rule reads {scales}."]
    if not reader.main["figures"]["rows"] and scene["unknown"]:
        heading, matrix = title, [f"{labels['flag_rate']} {reader.said('flag_rate', percent)}"]
    lines = [heading, ranking_figures(reader), *rule, *matrix, scene["outcomes_note"]]
    return "\n".join(filter(None, lines))
