"""The bundle, and the single offline page that holds it."""

import base64
import json
from html import escape
from importlib.resources import files
from typing import Any

_STATIC = files("cutline") / "static"
SCRIPT = (_STATIC / "widget.js").read_text("utf-8")
STYLE = (_STATIC / "widget.css").read_text("utf-8")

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


def standalone_page(title: str, state: dict[str, Any]) -> str:
    text = json.dumps(
        state, default=lambda data: base64.b64encode(data).decode(), separators=(",", ":")
    )
    # With no "<" left, no name of the user's can close the script.
    quoted = text.replace("<", "\\u003c")
    return _PAGE.format(title=escape(title), style=STYLE, script=SCRIPT, state=quoted)
