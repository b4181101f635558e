"""Every table: in the page, in its CSV and in `w.tables()`."""

import csv
import math

from tests.walk import sheets
from tests.walk.checks.verdicts import judged
from tests.walk.printed import agrees
from tests.walk.screen import find, text_of
from tests.walk.truth import Series, read_cut

_MONTH = r"\d{4}-\d\d"
_TEXTS = {"against", "departs_in", "change", "lowest_grade", "highest_grade"}
"""Columns of `w.tables()` that hold no figure."""


def records_of(name, table):
    """One of `w.tables()` as {row: {column: value}}."""
    records = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
    if name == "Gains table":
        return {f"{row['lower']} to {row['upper']}": row for row in records}
    if name == "Reliability":
        return {str(place): row for place, row in enumerate(records)}
    named = [(str(row.pop(next(iter(table)))), row) for row in records]
    return {f"{n} against {row['against']}" if "against" in row else n: row for n, row in named}


def in_python(screen, truth, python):
    tables = {name: records_of(name, table) for name, table in python["tables"].items()}
    for name, found in tables.items():
        if name == "Swap sets":
            expected = sheets.swap_sets(truth, tables["Models"])
        else:
            expected = sheets.SHEETS[name](truth, found)
        if set(found) != set(expected):
            screen.fault(f"w.tables()[{name!r}] has {list(found)}, not {list(expected)}")
            continue
        for row, record in found.items():
            for key in record.keys() - _TEXTS:
                value, right = record[key], expected[row][key]
                if not (value == right if isinstance(value, str) else agrees(value, right)):
                    screen.fault(f"w.tables()[{name!r}] > {row} > {key} is {value}, not {right}")


def rows_on_page(section):
    """Each row's element, and the numbers that it holds."""
    elements = {row.get("data-row"): row for row in find(section, "tbody tr[data-row]")}
    if section.get("aria-label") == "Before and after":
        # A repair that is refused has a row of dashes.
        filled = (row for row in elements.values() if not find(row, "[data-value=NaN]"))
        elements = {text_of(row[0]).lower(): row for row in filled}
        for cell in find(section, "[data-row=after] [data-value=NaN]"):
            del cell.attrib["data-value"]
    return elements, {
        name: {c.get("data-column"): float(c.get("data-value")) for c in find(row, "[data-value]")}
        for name, row in elements.items()
    }


def _cell(piece, truth, name, expected):
    key = piece.get("data-column")
    if key.endswith("threshold"):
        value = float(piece.get("data-value"))
        piece.holds(expected[key])
        model = name if name in truth.book.forms else None
        if not math.isnan(value):
            piece.says("@", truth.cut(value, model))
        return
    if piece.get("data-interval"):
        ends = [f"{key}_low", f"{key}_high"] if key != "approval_ratio" else ["low", "high"]
        ends = [expected[end] for end in (ends if key != "interval" else ["low", "high"])]
        piece.holds(ends, "data-interval")
        piece.may_say(r"\(?#(?:–| to )#\)?", *ends)
    if key != "interval":
        piece.shows(expected[key])


def _rows(screen, truth, elements, expected):
    for name, element in elements.items():
        for piece in screen.take("[data-value], [data-interval]", element):
            _cell(piece, truth, name, expected[name])
        if light := element.get("data-light"):
            right, alone = expected[name]["light"], expected[name]["light_alone"]
            right = f"{alone} alone" if right == "green" != alone else right
            screen.require(light == right, f"{name}'s light is not {light}")


def _same_in_python(screen, name, found, python):
    if name not in python["tables"]:
        return screen.fault(f"w.tables() lacks {name}")
    records = records_of(name, python["tables"][name])
    if len(records) != len(found):
        return screen.fault(f"w.tables()[{name!r}] has {list(records)}, the page {list(found)}")
    for place, (row, cells) in enumerate(found.items()):
        record = records.get(row) or list(records.values())[place]
        for key, value in cells.items():
            if key not in record or not agrees(value, record[key]):
                screen.fault(f"{name} > {row} > {key}: {value}, but {record.get(key)} in Python")
    return None


def _same_in_csv(screen, name, section):
    """Each line must hold its row's numbers, unrounded and in order."""
    lines = list(csv.reader(screen.files[name].lstrip("\ufeff").splitlines()))[1:]
    rows = find(section, "tbody tr[data-row], tfoot tr")
    for line, row in zip(lines, rows, strict=True):
        cells = [cell for cell in row if not cell.get("data-text")]
        texts = (cell.get(each, "") for cell in cells for each in ("data-value", "data-interval"))
        numbers = [n for text in texts for n in text.split() if math.isfinite(float(n))]
        written = [field for field in line[1:] if field[:1].isdigit() or field[:1] == "-"]
        if written != numbers and not find(section, "[data-text][data-value]"):
            screen.fault(f"The CSV of {name} has {written}, the page {numbers}")


def _add_rivals_cutoffs(screen, truth, found):
    for table in screen.find('[data-cutoffs]:not([data-cutoffs=""])'):
        rows = {row.get("data-row"): row for row in find(table, "[data-row]")}
        found[table.get("data-cutoffs")]["own"] = {
            name: float(find(rows[name], "td")[0].get("data-value")) for name in truth.rule.own
        }


def on_page(screen, truth, python):
    for section in screen.find(".cl-grid-table:not([aria-label=Rows])"):
        name = section.get("aria-label")
        elements, found = rows_on_page(section)
        _same_in_csv(screen, name, section)
        if not truth.is_file:
            _same_in_python(screen, name, found, python)
        if name == "Models":
            _add_rivals_cutoffs(screen, truth, found)
        expected = sheets.SHEETS[name](truth, found)
        if set(found) != set(expected):
            screen.fault(f"{name} has the rows {list(found)}, not {list(expected)}")
            continue
        _rows(screen, truth, elements, expected)
        if name in _AROUND:
            _AROUND[name](screen, truth, section, elements, found, expected)


def _gains(screen, truth, section, elements, found, expected):
    for name, element in elements.items():
        low, high = sheets.band_of(name)
        zones = truth.main.zones[(truth.rows.score >= low) & (truth.rows.score < high)]
        looks = element.get("class", "")
        is_wrong = zones.any() if "cl-flagged" in looks else not zones.any()
        if len(zones) and is_wrong and "cl-partly" not in looks:
            screen.fault(f"Gains table > {name} is shaded “{looks}”, with zones {set(zones)}")
        for piece in screen.take("th button", element):
            piece.require(
                piece.text in (name, "lowest") or read_cut(piece.text) == low, f"is {name}"
            )
            piece.require(piece.element.attrib.pop("title") == name, f"is {name}")
            piece.left = ""


def _affected(screen, truth, section, elements, found, expected):
    for piece in screen.take("thead svg", section):
        piece.says(r"^0\.54/511\.251\.5$")
    for name, element in elements.items():
        for piece in screen.take(".cl-actions.cl-live", element):
            piece.may_say("#–#", expected[name]["low"], expected[name]["high"])


def _classes(screen, truth, section, elements, found, expected):
    averages = {
        row.get("data-average").split()[0].lower(): row for row in find(section, "tfoot tr")
    }
    _rows(screen, truth, averages, sheets.class_averages(truth, found))
    for piece in screen.take("thead", section):
        piece.says("# classes", len(expected))
        piece.strike("ECE, 10 bins")


def _models(screen, truth, section, elements, found, expected):
    rival = next((n for n, row in elements.items() if "cl-selected" in row.get("class", "")), None)
    rival = rival or next(name for name in elements if name != truth.focus)
    moves = sheets.swap_sets(truth, found)
    for element in screen.find("[data-swap]"):
        one = element.get("data-swap")
        move = moves[f"{one} against {rival if one == truth.focus else truth.focus}"]
        for piece in screen.take("b[data-value]", element):
            piece.shows(move["bad_rate"])
        screen.piece(element).shows(move["rows"])
    for row in screen.find(f'[data-cutoffs="{rival}"] [data-row]'):
        segment = None if row.get("data-row") == "any other" else row.get("data-row")
        for piece in screen.take("td", row):
            piece.says("@", truth.cut(float(piece.get("data-value")), rival))
            piece.holds(sheets.matched_cut(truth, rival, truth.rule.cut_for(segment), segment))
    for line in screen.find("[data-verdict=money]"):
        judged(screen, line, expected[truth.focus], expected[rival])
    for piece in screen.take("[data-verdict=models]"):
        _comparison(piece, expected[truth.focus]["auc"] - expected[rival]["auc"])


def _comparison(piece, difference):
    piece.says("AUC difference #", difference)
    low, high = piece.numbers(r"\(#(?:–| to )#\)")
    (p_value,) = piece.numbers("p [=<] #")
    piece.require(not (low - 6e-4 > difference or high + 6e-4 < difference), "lies outside")
    if "statistically significant" in piece.text:
        way = "ranks better" if difference > 0 else "ranks worse"
        piece.require(p_value <= 0.05 and low * high >= 0 and way in piece.text, "is not shown")
    else:
        piece.require(not p_value < 0.05, "p says that they differ")


def _holdouts(screen, truth, section, elements, found, expected):
    for piece, name in zip(screen.take("[data-figure=psi]"), truth.book.holdouts, strict=True):
        psi = expected[name]["psi"]
        if side := piece.strike(r"\((over|under) (0\.1|0\.25)\)"):
            is_over = float(piece.get("data-value")) >= float(side[1])
            piece.require(is_over == (side[0] == "over"), f"PSI is {psi}")
        piece.shows(psi)


def _accuracy(screen, truth, section, elements, found, expected):
    for piece in screen.take("thead", section):
        piece.strike("0 to 100%")
    for name, element in elements.items():
        for piece in screen.take(".cl-range", element):
            piece.may_say("#–#", expected[name]["low"], expected[name]["high"])


_AROUND = {
    "Test accuracy": _accuracy,
    "Gains table": _gains,
    "Who is affected": _affected,
    "Classes": _classes,
    "Models": _models,
    "Holdout": _holdouts,
}
"""Checks of what a panel shows beside its table's cells."""


def period_charts(screen, truth, python):
    plots = screen.find(".cl-periods [data-plot]")
    shown = sheets.periods(truth, None).get(truth.settings["selected_period"]) if plots else None
    for plot in plots:
        key = screen.take("[data-charted]", plot)[0].get("data-charted")
        reading, *ticks = screen.take("text.cl-end", plot)
        for tick in ticks:
            tick.says("^#$", sheets.ANY)
        if shown and reading.text:
            reading.says("#", shown[key])
            if "(" in reading.text:
                reading.says(r"\(#(?:–| to )#\)", shown[f"{key}_low"], shown[f"{key}_high"])
    for piece in screen.take("[data-key=periods]"):
        piece.strike(r"only above (0\.025|0\.05|0\.1)\b")
        named = piece.strike(f"baseline, ({_MONTH})(?: to ({_MONTH}))?")
        given = truth.book.keywords["baseline"]
        piece.require(not named or (named[0], named[1] or named[0]) == given, f"it is {given}")
    findings = screen.take("[data-over-time]")
    if plots and not truth.is_file:
        marks = python["tables"]["Over time"]["marked"]
        screen.require(bool(findings) == any(marks), f"the marks are {marks}")
    for piece in findings:
        _finding(piece, truth)


def _finding(piece, truth):
    """Its figures must be those of the months that it names, and of the baseline."""
    named = piece.strike(f"(Since|From|In) ({_MONTH})(?: to ({_MONTH}))?")
    latest = piece.strike(f" in ({_MONTH}) to ({_MONTH})")
    span = latest or (named[1], named[2] or ("9999" if named[0] == "Since" else named[1]))
    members = truth.in_months(*span), truth.in_months(*truth.book.keywords["baseline"])
    if piece.get("data-over-time") == "psi":
        return piece.says("PSI of #", truth.psi_against_baseline(members[0]))
    now, before = (
        Series(truth, truth.rows.where(own))["base_rate"]
        if piece.get("data-over-time") == "base_rate"
        else sheets.Between(-1, 1)
        for own in members
    )
    piece.says("(?:from|usual) #", before)
    return piece.says("#", now)


CHECKS = [on_page, period_charts]
