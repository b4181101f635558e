"""What each table should hold, as {row: {column: value}}.

Each function is given the table as it was found, for the few things that the widget is free to
choose, such as the edges of the bands. It checks those choices where it can.
"""

import math
import re

import numpy as np

from tests.walk import brute
from tests.walk.books import CLASSES, GRADES
from tests.walk.brute import FLAGGED, PASSED, REVIEWED, Rule, ratio
from tests.walk.printed import ANY, CUT, Between, Counted, mean_of
from tests.walk.probabilities import Probabilities, holm
from tests.walk.truth import Series, read_cut

_ZONES = {"flagged": FLAGGED, "reviewed": REVIEWED, "passed": PASSED}


def _over(top, bottom):
    return top / bottom if isinstance(top, Counted) else ratio(top, bottom)


def segments(truth, found):
    parts = truth.parts(truth.segment_column)
    return {name: part.but(threshold=truth.rule.cut_for(name)) for name, part in parts.items()}


def affected(truth, found):
    parts = truth.parts(truth.segment_column)
    largest = max(parts, key=lambda name: len(parts[name].zones))
    against = parts.get(truth.reference, parts[largest])

    def row(part):
        value = _over(part["approval_rate"], against["approval_rate"])
        more = {"low": Between(0, value), "high": Between(value, math.inf, or_undefined=True)}
        if truth.today:
            rates = (each.as_today()["approval_rate"] for each in (part, against))
            more["approval_ratio_today"] = _over(*rates)
        return part.but(approval_ratio=value, rows=len(part.zones), **more)

    return {name: row(part) for name, part in parts.items()}


def holdouts(truth, found):
    def row(name):
        psi = truth.psi(truth.book.rows(truth.focus, truth.book.holdouts[name]))
        return Series(truth, truth.rows_of(truth.focus, name), psi=psi)

    later = {name: row(name) for name in truth.book.holdouts}
    return {"First sample": truth.main.but(psi=math.nan), **later}


def folds(truth, found):
    return truth.parts("fold")


def periods(truth, found):
    first, last = truth.book.keywords["baseline"]

    def row(name, part):
        more = {"psi": truth.psi_against_baseline(part.members), "baseline": first <= name <= last}
        return part.but(rows=len(part.zones), marked=ANY, **more)

    return {name: row(name, part) for name, part in truth.parts("day").items()}


def today(truth, found):
    return {"today": truth.today, "proposed": truth.main}


def swaps(truth, found):
    """Every move between two actions that either rule takes."""
    moves = {}
    for start, before in _ZONES.items():
        for end, after in _ZONES.items():
            can_start = before != REVIEWED or (truth.today.zones == REVIEWED).any()
            if start == end or not can_start or (after == REVIEWED and truth.rule.review is None):
                continue
            rows = truth.rows.where((truth.today.zones == before) & (truth.main.zones == after))
            was, now, passed = (
                Series(truth, rows, np.full(len(rows.y), zone)) for zone in (before, after, PASSED)
            )
            moves[f"{start} to {end}"] = {
                "rows": passed["approved"],
                "bad_rate": passed["bad_rate"],
                "profit_change": now["profit"] - was["profit"],
                "profit_if_approved": passed["profit"],
            }
    names = {"flagged to passed": "in", "passed to flagged": "out"}
    return {names.get(name, name): row for name, row in moves.items()}


def _matching(rival, rows, cut, leeway=0):
    """The rival's thresholds that flag the share nearest to `cut`'s; of two, the smaller share."""
    cuts = rival.candidates()
    away = np.abs(rival.flags(cuts[:, None]) @ rows.weight - rows.flags(cut) @ rows.weight)
    near = cuts[away <= away.min() + leeway + 1e-9][: None if leeway else 1]
    return Between(rival.score[rival.score < near.min()].max(initial=-math.inf) + 1e-7, near.max())


def _leeway(truth):
    """A file has only its steps to match a rival on, and chooses them with no look at weights."""
    return 0.04 * truth.rows.weight.sum() * truth.is_file


def matched_cut(truth, model, cut, segment=None, exactly=False):
    """A segment's own cutoff is matched on its rows, and the common one on the other rows."""
    rows = truth.rows
    among = ~np.isin(rows.segment, list(truth.rule.own))
    among = rows.segment == segment if segment else among if among.any() else ~among
    leeway = 0 if exactly else _leeway(truth)
    return _matching(truth.rows_of(model).where(among), rows.where(among), cut, leeway)


def _rival(truth, model, found):
    rule, rows = truth.rule, truth.rows_of(model)
    if model == truth.focus:
        return truth.main, rule
    if truth.book.today_rule and truth.book.today_rule[0] == model:
        return Series(truth, rows, truth.book.today), truth.book.today_rule[1]
    own = {n: matched_cut(truth, model, cut, n, exactly=True).high for n, cut in rule.own.items()}
    zones = rows.zones(
        Rule(found["threshold"], found.get("review_threshold"), own | found.get("own", {}))
    )
    # A file matches them to within a step, and lists them only for the rival that is compared.
    is_roughly_known = truth.is_file and bool(own) and "own" not in found
    review = rule.review
    review = None if review is None else _matching(rows, truth.rows, review, _leeway(truth))
    series = Series(truth, rows, zones, is_roughly_known=is_roughly_known)
    return series, Rule(matched_cut(truth, model, rule.threshold), review)


def models(truth, found):
    def row(series, rule):
        review = math.nan if rule.review is None else rule.review
        return series.but(threshold=rule.threshold, review_threshold=review)

    return {name: row(*_rival(truth, name, found[name])) for name in truth.book.forms}


def swap_sets(truth, found_models):
    each, moves = models(truth, found_models), {}
    for rival in set(each) - {truth.focus}:
        for one, other in ((truth.focus, rival), (rival, truth.focus)):
            alone = (each[one].zones == FLAGGED) & (each[other].zones != FLAGGED)
            rows = truth.rows.where(alone & (truth.rows.y >= 0))
            moved = Series(truth, rows, np.full(len(rows.y), FLAGGED))
            moves[f"{one} against {other}"] = {
                "rows": moved["flagged"],
                "bad_rate": moved["precision"],
            }
    return moves


def band_of(name):
    """From a band's name, such as "480 to 520", "below 480" or "C"."""
    ends = [read_cut(end) for end in re.findall(f"-?inf|{CUT}", name)]
    if name[0] in GRADES:
        return ends[0], ends[-1] + 1
    if len(ends) == 2:
        return ends
    if not ends:
        return -math.inf, math.inf
    return (-math.inf, ends[0]) if name.startswith("below") else (ends[0], math.inf)


def gains(truth, found):
    rows, bands, covered = truth.rows, {}, 0
    for name in found:
        low, high = band_of(name)
        inside = (rows.score >= low) & (rows.score < high)
        own = Series(truth, rows.where(inside), np.full(inside.sum(), PASSED))
        so_far = Series(truth, rows, rows.zones(Rule(low if rows.upward else high)))
        covered += inside.sum()
        assert covered == (so_far.zones == FLAGGED).sum(), f"{name} does not follow the last band"
        bands[name] = {
            "lower": low,
            "upper": high,
            "rows": own["approved"],
            "labelled": own["labelled"],
            "bads": own["fn"],
            "bad_rate": own["bad_rate"],
            "lift": own["bad_rate"] / so_far["base_rate"],
            "exposure": own["approved_amount"],
            "profit": own["profit"],
            "cumulative_rows": so_far["flag_rate"],
            "cumulative_bads": so_far["recall"],
            "cumulative_goods": so_far["fpr"],
            "cumulative_lift": so_far["lift"],
            "ks": so_far["ks_gap"],
            "profit_at_cutoff": so_far["profit"],
        }
    assert covered == len(rows.y), "The bands leave rows out"
    return bands


def _ece(truth, rows):
    own = Probabilities(rows)
    return truth.rounded(own.ece(own.bins(10, "quantile")))


def classes(truth, found):
    def row(name):
        cuts = truth.settings["thresholds"] | {truth.focus: truth.rule.threshold}
        rows, cut = truth.rows_of(name), cuts[name]
        series = Series(truth, rows, rows.zones(Rule(cut)), threshold=cut)
        return series.but(support=series["positives"], ece=_ece(truth, rows))

    return {name: row(name) for name in CLASSES}


def class_averages(truth, found):
    each = list(classes(truth, found).values())
    pooled = brute.Rows(
        *(np.concatenate([getattr(s.rows, name) for s in each]) for name in brute.COLUMNS), True
    )
    micro = Series(truth, pooled, np.concatenate([series.zones for series in each]))
    macro = {}
    for key in ("precision", "recall", "f1", "auc", "average_precision", "ece"):
        defined = [series[key] for series in each if not math.isnan(series[key])]
        macro[key] = mean_of(defined)
    macro["support"] = micro["positives"]
    return {"macro": macro, "micro": micro.but(support=micro["positives"], ece=_ece(truth, pooled))}


def expected_and_observed(truth, found):
    rows, found = truth.observed, {"expected": {}, "observed": {}}
    cells = Series(truth, rows, truth.main.zones)
    columns = {"flagged": "tp", "reviewed": "review_pos", "approved": "fn"}
    for zone, (name, cell) in zip(brute.ZONES, columns.items(), strict=True):
        total = (rows.weight * (cells.zones == zone) * (rows.y >= 0)) @ rows.score
        # A file knows each step's mean score to three digits.
        rounding, error = 0.002 * total * truth.is_file, getattr(cells[name], "error", 0)
        found["expected"][name] = Counted(total, error, rounding)
        found["observed"][name] = cells[cell]
    return found


def before_and_after(truth, found):
    raw = truth.probabilities
    repairs = {method: raw.held_out(method) for method in found if method != "raw"}
    # Beside a repair, Gini is the mean of the folds'.
    return {
        "raw": truth.calibration_figures | ({"gini": Between(-1, 1)} if repairs else {}),
        **repairs,
    }


def reliability(truth, found):
    """Held-out predictions come from cutline's own folds, so only their totals are known."""
    raw = truth.probabilities
    if truth.is_repaired:
        totals = [sum(row[key] for row in found.values()) for key in ("rows", "positives")]
        assert totals == [len(raw.y), raw.y.sum()], "The repaired bins do not hold every row once"
        return found
    labels = raw.bins(truth.settings["bins"], truth.settings["strategy"])
    ends = dict.fromkeys(["lower", "upper"], Between(0, 1))
    return {str(place): row | ends for place, row in enumerate(raw.groups(labels).values())}


def accuracy(truth, found):
    now = truth.now
    values = {
        "sensitivity": now["recall"],
        "specificity": now["specificity"],
        "ppv": now["precision"],
        "npv": now["npv"],
        "lr_pos": _over(now["recall"], now["fpr"]),
        "lr_neg": _over(now["fnr"], now["specificity"]),
    }

    def row(value, most):
        low, high = (ANY, ANY) if math.isnan(value) else (Between(0, value), Between(value, most))
        return {"value": value, "low": low, "high": high, "value_low": low, "value_high": high}

    return {name: row(value, math.inf if "lr" in name else 1) for name, value in values.items()}


def back_test(truth, found):
    raw = truth.probabilities
    rows = raw.groups(truth.grades) | {"Portfolio": raw.group(np.ones(len(raw.y), bool))}
    adjusted = holm([found[name]["binomial_p"] for name in rows])

    def light(p):
        return ["red", "amber", "green"][(p > 0.01) * 1 + (p > 0.05)]

    def alone(name):
        return light(found[name]["jeffreys_p"] if rows[name]["positives"] else 1)

    return {
        name: row | {"adjusted_p": p, "light": light(p), "light_alone": alone(name)}
        for (name, row), p in zip(rows.items(), adjusted, strict=True)
    }


SHEETS = {
    "Segments": segments,
    "Who is affected": affected,
    "Holdout": holdouts,
    "Folds": folds,
    "Over time": periods,
    "Today and proposed": today,
    "Swaps": swaps,
    "Models": models,
    "Gains table": gains,
    "Classes": classes,
    "Class averages": class_averages,
    "Expected and observed": expected_and_observed,
    "Before and after": before_and_after,
    "Reliability": reliability,
    "Back-test": back_test,
    "Test accuracy": accuracy,
}
