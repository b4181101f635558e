"""Markdown as HTML that needs no network: images inside it, and mathematics as MathML."""

import re
from html import escape
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

_STILL_WORKS = re.compile(r"#|[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_TABLE = re.compile(r"<table>.*?</table>", re.DOTALL)


class _Renderer(IPythonRenderer):
    def __init__(self, problems: list[str], **options: Any):
        super().__init__(escape=False, embed_images=True, **options)
        self.problems = problems

    def _math(self, latex: str, display: str) -> str:
        try:
            return convert(latex, display=display)
        except Exception:  # its errors have no common base
            self.problems.append(f"the formula {latex.strip()} is left as LaTeX")
            return f"<code>{escape(latex)}</code>"

    def inline_math(self, body: str) -> str:
        return self._math(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{self._math(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        # The page travels alone, so a link to a file beside the notebook would lead nowhere.
        return super().link(text, url, title) if _STILL_WORKS.match(url) else text


def prose(source: str, folder: Path, attachments: Any, problems: list[str]) -> str:
    """What could not be kept is added to `problems`."""
    renderer = _Renderer(problems, path=str(folder), attachments=attachments)
    html: str = MarkdownWithMath(renderer=renderer).render(source)
    return _TABLE.sub(r'<div class="result">\g<0></div>', html)
