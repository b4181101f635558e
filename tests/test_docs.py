import re
from pathlib import Path

import pytest

import cutline as cl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def samples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(samples, PAGES)), ids=lambda page: page.name)
def test_code_samples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for sample in samples(page):
        exec(compile(sample, page.name, "exec"), namespace)
    assert namespace["cl"] is cl


@pytest.mark.parametrize(
    "manual", sorted((ROOT / "tests/released").glob("*.md")), ids=lambda m: m.stem
)
def test_a_released_manuals_samples_still_run(manual, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for sample in samples(manual):
        exec(compile(sample, manual.name, "exec"), namespace := {})
        assert namespace["cl"] is cl


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_api_page_lists_every_public_name():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    inherited = set(dir(cl.ROCExplorer.__mro__[2]))
    members = {*dir(cl.Evaluation), *dir(cl.Calibration), *dir(cl.Workbench)} - inherited
    public = [name for name in (*cl.__all__, *members) if not name.startswith("_")]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", text)] == []
