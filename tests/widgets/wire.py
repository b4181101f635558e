"""Read what a widget sends, as the page would."""

import base64
import json
import re

import numpy as np


def decode(value):
    if isinstance(value, list | tuple):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "$type" not in value:
        return {key: decode(item) for key, item in value.items()}
    if value["$type"] == "number":
        return float(value["data"])
    data = value["data"]
    data = base64.b64decode(data) if isinstance(data, str) else data
    return np.frombuffer(data, "<" + value["$type"]).astype(float)


def sent(widget, trait="_data"):
    return decode(widget.get_state(trait)[trait])


def exported(widget, folder, **options):
    text = widget.to_html(folder / "export.html", **options).read_text("utf-8")
    state = re.search(r"cl-export\"\), (\{.*\})\);\n</script>", text)[1]
    return decode(json.loads(state))


def saved_size(widget):
    """Bytes that the widget takes in a saved notebook."""
    return len(json.dumps(widget._get_embed_state()))


def ask(widget, **request):
    """Put one of the page's questions to the widget, and return its reply."""
    replies = []
    widget.send = replies.append
    widget._handle_custom_msg(request, [])
    del widget.send
    return replies[0]
