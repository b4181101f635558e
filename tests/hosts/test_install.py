"""Each way of installing gives a working widget, with no Node and no checkout."""

import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.hosts import checks
from tests.hosts.environments import ROOT, UV, Environment, run

pytestmark = pytest.mark.slow

FIRST_USE = f"""\
{checks.DATA}
import json, shutil
assert shutil.which("node") is None
cl.datasets.german_credit()
w = cl.ROCExplorer(y, p)
w.to_html("widget.html")
try:
    w.to_bqplot()
except ImportError as error:
    print(json.dumps({{"location": cl.__file__, "without_bqplot": str(error)}}))
"""


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(*UV, "build", "--sdist", "--wheel", "--out-dir", folder, ROOT)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{ROOT.as_uri()}"}


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_a_clean_install_renders_a_widget(source, sources, page, tmp_path):
    environment = Environment(tmp_path)
    environment.pip("install", "--refresh-package=cutline", sources[source])
    seen = json.loads(environment.python("-c", FIRST_USE))
    assert Path(seen["location"]).is_relative_to(tmp_path)
    assert 'pip install "bqplot' in seen["without_bqplot"]
    page.goto((tmp_path / "widget.html").as_uri())
    checks.check_drag(checks.find(page, "ROCExplorer"))


def test_the_wheel_carries_its_types_and_notices(sources):
    with zipfile.ZipFile(sources["wheel"]) as wheel:
        names = wheel.namelist()
        notices = wheel.read("cutline/static/NOTICES.txt").decode()
    assert {"cutline/py.typed", "cutline/lesson/page.css", "cutline/lesson/page.js"} <= {*names}
    licences = {Path(name).name for name in names if ".dist-info/licenses/" in name}
    assert licences == {"LICENSE", "NOTICES.txt"}
    for library in json.loads((ROOT / "js" / "package.json").read_text())["dependencies"]:
        assert f"\n{library}\n" in notices


def test_the_sdist_carries_the_front_end_source_and_no_installed_packages(sources):
    with tarfile.open(sources["sdist"]) as sdist:
        names = [name.partition("/")[2] for name in sdist.getnames()]
    assert {"js/src/index.tsx", "js/package-lock.json", "src/cutline/static/widget.js"} <= {*names}
    assert not [name for name in names if "node_modules" in name]


def test_make_refuses_too_old_a_python_and_leaves_nothing_behind(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    old = tmp_path / "python3.9"
    old.write_text(f'#!/bin/sh\n{sys.executable} -c "import sys; sys.version_info = 3, 9; $2"')
    old.chmod(0o755)
    command = ["make", "demo", f"PYTHON={old}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "needs Python 3.11 or later" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_the_lesson_extra_is_enough_for_both_lessons(sources, tmp_path):
    environment = Environment(tmp_path)
    environment.pip("install", "--refresh-package=cutline", f"{sources['wheel']}[lesson]")
    command = ("-m", "cutline.lesson", ROOT / "notebooks" / "exercises.ipynb")
    environment.python(*command, "-o", "exercises.html")
    assert "Solution 5" in (tmp_path / "exercises.html").read_text("utf-8")
    environment.python(*command, "--live", "-o", "site")
    assert (tmp_path / "site" / "files" / "lecture.ipynb").is_file()
