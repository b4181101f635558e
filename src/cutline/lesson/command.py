"""`cutline-lesson notebook.ipynb`, with or without `--live`."""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ..export.html import check_path

_FOR_A_PAGE = ("ipykernel", "latex2mathml", "nbconvert")
_FOR_A_SITE = ("jupyter_server", "jupyterlite_pyodide_kernel")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cutline-lesson",
        description="Run a notebook, and write it as one page that needs no Python and no network.",
    )
    parser.add_argument("notebooks", metavar="NOTEBOOK", type=Path, nargs="+")
    parser.add_argument(
        "-o", "--output", help="the page, or the site's folder; by default, beside the notebook"
    )
    live = parser.add_argument_group("a site in which students run Python")
    live.add_argument(
        "--live",
        action="store_true",
        help="build a JupyterLite site of the notebooks and the files that they name",
    )
    live.add_argument(
        "--include",
        metavar="PATH",
        type=Path,
        action="append",
        default=[],
        help="another file or folder for the site; may be repeated",
    )
    live.add_argument(
        "--pyodide",
        metavar="FOLDER",
        type=Path,
        help="a Pyodide distribution to put in the site; by default, browsers fetch Pyodide's own",
    )
    return parser


def _write_page(given: argparse.Namespace) -> tuple[str, list[str]]:
    from .page import lesson_page
    from .running import run

    (notebook,) = given.notebooks
    target = check_path(given.output or notebook.with_suffix(".html"))
    if not target.parent.is_dir():
        raise ValueError(f"--output is in {target.parent}, which is not a folder.")
    page, warnings = lesson_page(run(notebook), notebook)
    target.write_text(page, "utf-8")
    return f"Wrote {target} ({target.stat().st_size / 1e6:.1f} MB)", warnings


def _build_site(given: argparse.Namespace) -> tuple[str, list[str]]:
    from .handout import Handout
    from .site import build

    first = given.notebooks[0]
    target = Path(given.output or first.with_name(f"{first.stem}-site")).expanduser()
    handout = Handout(given.notebooks, given.include)
    build(handout, target, given.pyodide)
    lines = [
        f"Wrote {target}. Anyone with its link can read:",
        *(f"  {place}" for place in handout.places),
        f"To try it: python -m http.server --bind 127.0.0.1 --directory {target}",
    ]
    return "\n".join(lines), handout.warnings


def main(arguments: Sequence[str] | None = None) -> None:
    given = (parser := _parser()).parse_args(arguments)
    if not given.live and (given.include or given.pyodide or len(given.notebooks) > 1):
        parser.error("--include, --pyodide and several notebooks are for a site. Add --live.")
    needed = _FOR_A_SITE if given.live else _FOR_A_PAGE
    if missing := [name.replace("_", "-") for name in needed if find_spec(name) is None]:
        sys.exit(f"A lesson needs more packages. Run: pip install {' '.join(missing)}")
    try:
        report, warnings = _build_site(given) if given.live else _write_page(given)
    except (OSError, ValueError) as refusal:
        sys.exit(str(refusal))
    for warning in warnings:
        print(warning, file=sys.stderr)
    print(report)
