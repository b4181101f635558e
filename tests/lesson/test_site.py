"""What `cutline-lesson --live` publishes. tests/hosts/test_jupyterlite.py runs such a site."""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cutline.lesson.command import main
from cutline.lesson.handout import Handout

CODE = """\
import helpers
open("loans.csv"), Path("data") / "2024 book.csv", "../above.csv", ".env", "data", "."
"""
NOTES = {"tags": ["remove-cell"]}


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    (folder / "data").mkdir(parents=True)
    names = "loans.csv,data/2024 book.csv,data/other.csv,data/.key,marks.csv,helpers.py,a b.png"
    for name in [*names.split(","), ".env", "../above.csv"]:
        (folder / name).write_text(name)
    write(folder / "exam.ipynb")
    write(folder / "next.ipynb", new_markdown_cell("[Back](week%201.ipynb#top)"))
    return write(
        folder / "week 1.ipynb",
        new_markdown_cell("![](a%20b.png) See [the next](next.ipynb)."),
        new_markdown_cell("Set [the exam](exam.ipynb) on Friday.", metadata=NOTES),
        new_code_cell(CODE, outputs=[new_output("stream", text="a private row")]),
    )


def test_students_get_the_files_that_are_named_and_no_others(course):
    handout = Handout([course], [])
    assert {place.as_posix() for place in handout.places} == {
        *("week 1.ipynb", "next.ipynb", "loans.csv", "data/2024 book.csv", "helpers.py", "a b.png")
    }
    assert [warning.split()[2] for warning in handout.warnings] == ["../above.csv", ".env"]
    more = Handout([course], [course.parent / "data"])
    assert set(more.places) - set(handout.places) == {Path("data/other.csv")}
    above = Handout([course], [course.parents[1] / "above.csv"])
    assert above.first == Path("course/week 1.ipynb")
    assert Path("above.csv") in above.places


def test_a_site_is_built_with_no_network_and_replaces_only_an_earlier_site(course, tmp_path):
    site = tmp_path / "site"
    for left in ("pypi/cutline-0.1.0-py3-none-any.whl", "files/withdrawn.csv", "CNAME"):
        (site / left).parent.mkdir(exist_ok=True, parents=True)
        (site / left).touch()
    before = sorted(course.parent.rglob("*"))
    main([str(course), "--live", "-o", str(site)])
    assert sorted(course.parent.rglob("*")) == before
    assert (site / "CNAME").exists()
    assert not (site / "files/withdrawn.csv").exists()
    assert (site / "files/data/2024 book.csv").read_text() == "data/2024 book.csv"
    published = (site / "files/week 1.ipynb").read_text()
    assert "private row" not in published
    assert "Friday" not in published
    assert "url=lab/index.html?path=week%201.ipynb" in (site / "index.html").read_text()

    (wheel,) = site.glob("pypi/cutline-*.whl")
    assert "cutline/static/widget.js" in zipfile.ZipFile(wheel).namelist()
    config = json.loads((site / "jupyter-lite.json").read_text())["jupyter-config-data"]
    assert len(config["federated_extensions"]) == 3
    (kernel,) = config["litePluginSettings"].values()
    assert "pyodideUrl" not in kernel, "the default is Pyodide's own distribution"
    assert "scipy" not in kernel["loadPyodideOptions"]["packages"]


def test_what_cannot_be_a_site_is_refused_and_nothing_is_lost(course, tmp_path):
    before = sorted(tmp_path.rglob("*"))
    for arguments, words in [
        (["-o", course.parent], "holds the notebooks themselves"),
        (["-o", course.parent / "data"], "holds something else"),
        (["-o", course.parent / "marks.csv"], "holds something else"),
        (["-o", tmp_path / "absent" / "site"], "not a folder"),
        (["--include", tmp_path / "absent.csv"], "does not exist"),
        (["--pyodide", tmp_path], "pyodide.mjs"),
        ([course.parent / "marks.csv"], "not a Jupyter notebook"),
    ]:
        with pytest.raises(SystemExit, match=words):
            main(["--live", str(course), *map(str, arguments)])
    assert sorted(tmp_path.rglob("*")) == before
