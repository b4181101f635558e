"""Quarto's reveal.js slides, which hold the widgets' saved state and have no kernel."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import pages
from tests.hosts import checks
from tests.servers import serve

pytestmark = pytest.mark.slow

SLIDES = f"""\
---
title: Cutoffs
format: revealjs
---

## Where would you cut?

```{{python}}
{checks.DATA}
cl.ROCExplorer(y, p, panels=["plot", "matrix", "metrics"])
```

## The widest gap

```{{python}}
cl.KSCutoffPicker(y, p, panels=["plot", "matrix"])
```
"""


def quarto(*arguments, cwd):
    """conda-forge's Quarto finds its parts through variables that `micromamba run` sets."""
    own = ["micromamba", "run", "--prefix", Path(sys.prefix) / "quarto", "quarto"]
    command = ["quarto"] if shutil.which("quarto") else own
    env = os.environ | {"QUARTO_PYTHON": sys.executable}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    subprocess.run([*command, *arguments], cwd=cwd, env=env, check=True)


def test_slides_drag_and_keep_the_arrow_keys(page, tmp_path):
    (tmp_path / "slides.qmd").write_text(SLIDES)
    quarto("render", "slides.qmd", "--no-execute-daemon", cwd=tmp_path)
    # The page pins the hash of a minified RequireJS, and npm has only the plain one.
    slides = tmp_path / "slides.html"
    slides.write_text(re.sub(r' integrity="[^"]*"', "", slides.read_text("utf-8")), "utf-8")
    page.set_viewport_size({"width": 1280, "height": 720})  # reveal.js scales a slide to fit
    command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", "{port}"]
    with serve(command, tmp_path) as address:
        page.goto(f"{address}/slides.html#/1")
        turns = {"ROCExplorer": "ArrowRight", "KSCutoffPicker": "ArrowLeft"}
        for visit, kind in enumerate([*turns, "ROCExplorer"]):
            widget = checks.find(page.locator("section.present"), kind)
            expect(page.locator("section.present img")).to_be_hidden()
            expect(widget).to_be_in_viewport(ratio=0.999)
            checks.check_drag(widget)
            if visit:  # the keys leave the handle at one end
                checks.check_keys(widget)
            page.locator("section.present h2").click()
            expect(pages.handle(widget)).not_to_be_focused()
            page.keyboard.press(turns[kind])
