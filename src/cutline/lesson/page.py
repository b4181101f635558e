"""A notebook's prose, results and widgets as one page, with one copy of the bundle."""

# mypy: allow-untyped-calls

import base64
import re
from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from nbconvert.filters.ansi import strip_ansi

from ..export import html
from .in_kernel import shown_widget
from .notebook import text_for_the_page
from .prose import prose
from .running import Run

_OWN = files("cutline.lesson")
_NEEDS_PYTHON = '<p class="absent">Part of this needs Python. Run the notebook to use it.</p>'
_RESET = '<button type="button" class="reset">Reset this figure</button>'
_HEADING = re.compile(r"<h([1-6])\b.*?</h\1>", re.DOTALL)
_FETCHED = re.compile(r"<(?:img|script|iframe|video|audio)\b[^>]*\bsrc=[\"']?(?!data:)([^\"' >]+)")

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}
</style>
</head>
<body>
<main class="lesson">
{body}
</main>
<script>
{script}
startLesson({states}, {links});
</script>
</body>
</html>
"""


def _leaves(outline: Mapping[str, Any]) -> Iterator[str | None]:
    """The id of each of cutline's widgets, and None for any other."""
    for inner in outline.get("inside", ()):
        yield from _leaves(inner)
    if "inside" not in outline:
        yield outline.get("live")


def _widget(outline: Mapping[str, Any]) -> str:
    if "live" in outline:
        return f'<div data-widget="{outline["live"]}"></div>'
    inside = "".join(map(_widget, outline.get("inside", ())))
    return inside and f'<div class="{"row" if outline["row"] else "column"}">{inside}</div>'


def _text(text: str) -> str:
    return f'<pre class="result">{escape(strip_ansi(text).rstrip())}</pre>'


def _result(output: Any, folder: Path, problems: list[str]) -> str:
    if output.output_type == "stream":
        return _text(output.text) if output.name == "stdout" and output.text.strip() else ""
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}")
    if "cutline" in output.metadata:  # a still picture of the widget that follows it
        return ""
    data = output.data
    if "text/html" in data:
        return f'<div class="result" tabindex="0">{data["text/html"]}</div>'
    for kind in ("image/svg+xml", "image/png", "image/jpeg"):
        if image := data.get(kind):
            coded = base64.b64encode(image.encode()).decode() if "svg" in kind else image
            return f'<img src="data:{kind};base64,{coded}" alt="A figure">'
    if marked := data.get("text/markdown") or data.get("text/latex"):
        return prose(marked, folder, None, problems)
    return _text(data["text/plain"]) if "text/plain" in data else ""


def _cell(cell: Any, run: Run, folder: Path, problems: list[str]) -> Iterator[str]:
    if cell.cell_type == "markdown":
        yield prose(text_for_the_page(cell), folder, cell.get("attachments"), problems)
    for output in cell.outputs:
        if key := shown_widget(output):
            if drawn := _widget(outline := run.widgets["outlines"][key]):
                yield f'<div class="figure">{drawn}{_RESET}</div>'
            if None in _leaves(outline):
                problems.append("widgets that are not cutline's need Python, and are left out")
                yield _NEEDS_PYTHON
        else:
            yield _result(output, folder, problems)


def _folded(cells: list[Any], parts: list[str]) -> Iterator[str]:
    """A heading that is collapsed in Jupyter hides all up to the next of its rank, here too."""
    open_ranks: list[int] = []
    for cell, part in zip(cells, parts, strict=True):
        heading = _HEADING.search(part) if cell.cell_type == "markdown" else None
        if heading is None:
            yield part
            continue
        yield part[: heading.start()]
        while open_ranks and open_ranks[-1] >= int(heading[1]):
            open_ranks.pop()
            yield "</details>"
        if cell.metadata.get("jp-MarkdownHeadingCollapsed"):
            open_ranks.append(int(heading[1]))
            yield f'<details class="folded"><summary>{heading[0]}</summary>{part[heading.end() :]}'
        else:
            yield part[heading.start() :]
    yield "</details>" * len(open_ranks)


def lesson_page(run: Run, notebook: Path) -> tuple[str, list[str]]:
    """The page, and a line for each thing that it could not keep."""
    parts, warnings = [], []
    for number, cell in run.cells:
        problems: list[str] = []
        parts.append("\n".join(_cell(cell, run, notebook.parent, problems)))
        problems += [
            f"{source} is not inside the page, which takes only images in the notebook's folder"
            for source in _FETCHED.findall(parts[-1])
        ]
        warnings += [f"Cell {number}: {problem}." for problem in dict.fromkeys(problems)]
    body = "\n".join(filter(None, _folded([cell for _, cell in run.cells], parts)))
    heading = re.search(r"<h1\b[^>]*>(.*?)</h1>", body, re.DOTALL)
    page = _PAGE.format(
        title=re.sub("<[^>]*>|¶|&#182;", "", heading[1]) if heading else escape(notebook.stem),
        style=html.STYLE + (_OWN / "page.css").read_text("utf-8"),
        body=body,
        script=html.SCRIPT + (_OWN / "page.js").read_text("utf-8"),
        states=html.as_script(run.widgets["states"]),
        links=html.as_script(run.widgets["links"]),
    )
    return page, warnings
