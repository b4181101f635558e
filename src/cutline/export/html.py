"""The bundle, and the single offline page that holds it."""

import base64
import json
import re
from html import escape
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any
from zlib import crc32

_SUFFIXES = (".html", ".htm")
_STATIC = files("cutline") / "static"
SCRIPT = (_STATIC / "widget.js").read_text("utf-8")
STYLE = (_STATIC / "widget.css").read_text("utf-8")
MODULE = f"""const bundle = globalThis["cutline {crc32(SCRIPT.encode())}"] ??= (() => {{
{SCRIPT}
return cutline;
}})();
export default bundle.widget();"""
"""A host loads this anew for each widget. All run the first copy, which is compiled by then."""

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
body:has(>.cl-export){{margin:0;padding:clamp(0px,2vw,24px);background:#fff}}
.cl-export{{max-width:940px;margin:auto}}
@page{{margin:12mm 10mm}}
@media print{{body:has(>.cl-export){{padding:0}}.cl-export{{width:940px;zoom:.76}}}}
@media screen and (prefers-color-scheme:dark)
{{body:has(>.cl-export){{background:#16191e;color:#eee}}}}
{style}
</style>
</head>
<body>
<main class="cl-export"></main>
<script>
{script}
cutline.mount(document.currentScript.parentElement.querySelector(".cl-export"), {state});
</script>
</body>
</html>
"""


def check_path(path: str | PathLike[str]) -> Path:
    target = Path(path).expanduser()
    if re.fullmatch(r"\.[A-Za-z]{2,7}", target.suffix) and target.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"path must end in .html, not {target.suffix}. For a PDF, print it.")
    return target if target.suffix.lower() in _SUFFIXES else target.with_name(f"{target.name}.html")


def as_script(value: Any) -> str:
    """JSON, with buffers in base 64. With no "<" left, no name of the user's can close a script."""
    text = json.dumps(
        value, default=lambda data: base64.b64encode(data).decode(), separators=(",", ":")
    )
    return text.replace("<", "\\u003c")


def write_page(target: Path, state: dict[str, Any]) -> Path:
    title = escape(state["title"] or state["_kind"])
    page = _PAGE.format(title=title, style=STYLE, script=SCRIPT, state=as_script(state))
    target.write_text(page, "utf-8")
    return target
