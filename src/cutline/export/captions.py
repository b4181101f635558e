"""The words of a figure, from the same scene as its marks."""

import math

from ..core.metrics.views import View
from ..core.table import readable
from ..scene.wording.sentence import Phrase, cut_name, filled, percent, rule_in_words
from ..scene.wording.words import Action, Words, capitalized
from .reader import Info, SceneReader

_SUMMARIES = {"auc": "AUC", "average_precision": "AP", "gini": "Gini", "ks": "KS"}


def shortened(text: str, most: int) -> str:
    """The middle gives way, since names often differ only at the end, as in "..._v2"."""
    text, end = " ".join(text.split()), most // 3
    return text if len(text) <= most else f"{text[: most - end - 1]}…{text[len(text) - end :]}"


def cut_label(reader: SceneReader, band: bool = False, common: bool = False) -> str:
    """In a legend: the review band, the common threshold, or else the whole policy."""
    (threshold, review, by_segment), grades = reader.cuts, reader.scene["grades"]
    if band and review is not None:
        low, high = (cut_name(cut, grades) for cut in sorted([threshold, review]))
        return f"Review band, {low} to {high}{scale_of_cuts(reader)}"
    if by_segment and not common:
        return "Thresholds by segment"
    name = "Common threshold" if by_segment else "Threshold"
    return f"{name} {cut_name(threshold, grades)}{scale_of_cuts(reader)}"


def figure_of(reader: SceneReader, view: View, series: Info) -> str:
    """What follows a curve's name: the figure that the curve stands for."""
    known = {**series["figures"], "average_precision": series["average_precision"]}
    is_traced = view.x == "threshold" and reader.cuts.thresholds  # and so not the score's own curve
    if view.summary is None or known[view.summary] is None or is_traced:
        return ""
    name, value = _SUMMARIES[view.summary], known[view.summary]
    shown = f"≈{value:.2f}" if series["figures"]["doubt"] else f"{value:.3f}"
    shown += " where outcomes are known" * bool(
        series["figures"]["rows"] and reader.scene["unknown"]
    )
    return f", {name} {shown}" if math.isfinite(value) else ""


def ranking_figures(reader: SceneReader) -> str:
    figures = reader.main["figures"]
    auc, low, high, gini, ks = (figures[n] for n in ("auc", "auc_low", "auc_high", "gini", "ks"))
    interval = "" if math.isnan(low) else f" ({low:.3f}–{high:.3f})"
    if figures["doubt"] and not math.isnan(auc):
        return f"AUC ≈{auc:.2f}, Gini ≈{gini:.2f}, KS ≈{ks:.2f}"
    return "" if math.isnan(auc) else f"AUC {auc:.3f}{interval}, Gini {gini:.3f}, KS {ks:.3f}"


def assumption(reader: SceneReader) -> str:
    if reader.base_rate is None:
        return ""
    observed = percent(reader.main["figures"]["base_rate"])
    return f"Hypothetical base rate of {percent(reader.base_rate)}; observed {observed}"


def repair_shown(reader: SceneReader) -> str | None:
    method: str | None = reader.settings.get("method")
    part = reader.scene["parts"].get("calibration")
    return method if part and method in part["repairs"] else None


def scale_of_cuts(reader: SceneReader) -> str:
    return " before the repair" if repair_shown(reader) else ""


def both_scales(reader: SceneReader) -> str:
    """Such as "raw scores; 0.42 is 31.2% after repair". Empty while there is no repair."""
    if (method := repair_shown(reader)) is None:
        return ""
    is_exact = not reader.scene["pooling"] or reader.scene["complete"]

    def repaired(cut: float) -> str:
        value = float(reader.alone(cut)[method])
        return percent(value) if is_exact else "≈" + percent(float(f"{value:.2g}"))

    cuts = (cut for cut in reader.cuts[:2] if cut is not None)
    each = " and ".join(f"{cut_name(cut, None)} is {repaired(cut)}" for cut in cuts)
    return f"raw scores; {each} after repair"


def sentence(reader: SceneReader) -> tuple[str, str]:
    """The rule, and what it comes to."""
    cuts, now, grades = reader.cuts, reader.now, reader.scene["grades"]

    form = reader.scene["plain" if cuts.review_threshold is None else "reviewing"]
    phrases = [Phrase(**phrase) for phrase in form["outcome"]]
    said = (phrase for phrase in phrases if not phrase.needs or now[phrase.needs] != 0)
    words = reader.scene["words"]
    actions = {name: Action(**words[name]) for name in ("flag", "let_pass", "review")}
    rule = rule_in_words(Words(**words | actions), reader.direction, cuts, grades)
    if scales := both_scales(reader):
        rule += f" ({scales})"
    counts = {phrase.value for phrase in phrases if phrase.unit == "count"}
    return rule, filled(
        said, lambda name: reader.said(name, readable if name in counts else percent)
    )


def heading(reader: SceneReader, view: View) -> tuple[str, str]:
    """A picture's two lines. Above a reliability diagram, the verdict comes before the cutoff."""
    rule, outcome = sentence(reader)
    if view.panel == "reliability":
        part = reader.scene["parts"]["calibration"]
        verdict = f"{capitalized(part['verdict']['finding'])}: {part['verdict']['reason']}"
        if repair := part["repairs"].get(method := reader.settings["method"]):
            verdict += f". After {method} repair: {repair['verdict']}"
        first = " ".join(part["backtest"]["verdict"]) if part["backtest"] else verdict
        rule, outcome = first, f"{rule}: {outcome}"
    title = shortened(reader.settings["title"] or "", 60)
    return (f"{title}. {rule}" if title else rule), outcome
