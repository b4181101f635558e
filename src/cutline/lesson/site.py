"""Notebooks as a static JupyterLite site, in which Python runs in the student's browser."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from .handout import Handout
from .wheels import pack

_PACKED = ("cutline", "anywidget", "ipywidgets", "psygnal", "comm")
"""What Pyodide's distribution lacks."""
_FROM_PYODIDE = ("micropip", "ipython", "jedi", "numpy", "narwhals", "tqdm", "typing-extensions")
_CALIBRATES = r"Calibration[W(.]|Recalibrator|Workbench"
_LARGE = {
    "scipy": f"{_CALIBRATES}|confidence|Hold on new data",
    "scikit-learn": _CALIBRATES,
    "matplotlib": r"\.plot\(",
}
"""Pyodide loads what a cell imports, but not what cutline imports for it. So each of these is
loaded at the start if the notebooks have the words. Otherwise cutline says what to install."""
_WITH_EXTENSIONS = ("jupyterlite-pyodide-kernel", "jupyterlab-widgets", "anywidget")
"""Not every extension that the lecturer has installed: students would wait for them all."""
_KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
_WHEELS_FROM_KERNEL = "../../../../pypi"
"""Pyodide counts a wheel's address from the kernel's script, in extensions/@scope/name/static."""

# JupyterLite's apps read the script element of the site's first page.
_FIRST_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>{title}</title>
<script id="jupyter-config-data" type="application/json" data-jupyter-lite-root=".">{{}}</script>
</head>
<body><a href="{address}">{title}</a></body>
</html>
"""


def _extensions() -> Iterator[str]:
    for name in _WITH_EXTENSIONS:
        for file in distribution(name).files or ():
            if "labextensions" in file.parts and file.name == "package.json":
                yield str(Path(str(file.locate())).resolve().parent)


def _packages(handout: Handout, pyodide: Path | None) -> list[str]:
    large = [name for name, words in _LARGE.items() if re.search(words, handout.text)]
    if pyodide is None:
        return [*_FROM_PYODIDE, *large]
    lock = pyodide / "pyodide-lock.json"
    if not (lock.is_file() and (pyodide / "pyodide.mjs").is_file()):
        raise ValueError(f"--pyodide must be a folder with pyodide.mjs and {lock.name} in it.")
    listed = json.loads(lock.read_text("utf-8"))["packages"]
    held = {name for name, about in listed.items() if (pyodide / about["file_name"]).is_file()}
    if missing := [name for name in _FROM_PYODIDE if name not in held]:
        raise ValueError(f"The Pyodide in {pyodide} lacks {', '.join(missing)}. Take a full one.")
    return [*_FROM_PYODIDE, *(name for name in large if name in held)]


def _check_target(target: Path, handout: Handout) -> None:
    if not target.parent.is_dir():
        raise ValueError(f"--output is in {target.parent}, which is not a folder.")
    if handout.root.resolve().is_relative_to(target.resolve()):
        raise ValueError(f"{target} holds the notebooks themselves. Name another folder.")
    is_free = not target.exists() or (target.is_dir() and not any(target.glob("[!.]*")))
    if not (is_free or any(target.glob("pypi/cutline-*.whl"))):
        raise ValueError(f"{target} holds something else. Name a new or an empty folder.")


def _run_jupyterlite(folder: Path, kernel: dict[str, Any], pyodide: Path | None) -> Path:
    site = {"jupyter-config-data": {"litePluginSettings": {_KERNEL: kernel}}}
    (folder / "jupyter-lite.json").write_text(json.dumps(site | {"jupyter-lite-schema-version": 0}))
    build = {
        "apps": ["lab"],
        "output_dir": "site",
        "federated_extensions": list(_extensions()),
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    (folder / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
    if pyodide:
        shutil.copytree(pyodide, folder / "static" / "pyodide")
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(f"JupyterLite could not build the site.\n{done.stderr[-4000:]}")
    return folder / "site"


def build(handout: Handout, target: Path, pyodide: Path | None) -> None:
    """An earlier site in `target` is replaced, once the new one is whole."""
    _check_target(target, handout)
    packages = _packages(handout, pyodide)
    with TemporaryDirectory() as name:
        folder = Path(name)
        handout.write(folder / "files")
        (folder / "pypi").mkdir()
        packages += [f"{_WHEELS_FROM_KERNEL}/{pack(n, folder / 'pypi').name}" for n in _PACKED]
        site = _run_jupyterlite(folder, {"loadPyodideOptions": {"packages": packages}}, pyodide)
        address = f"lab/index.html?path={quote(handout.first.as_posix())}"
        page = _FIRST_PAGE.format(address=address, title=escape(handout.first.stem))
        (site / "index.html").write_text(page, "utf-8")
        for part in site.iterdir():
            if (target / part.name).is_dir():
                shutil.rmtree(target / part.name)
        shutil.copytree(site, target, dirs_exist_ok=True)
