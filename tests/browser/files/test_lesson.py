"""A notebook as one offline page, used as a student would."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

import cutline as cl
from cutline.export.html import SCRIPT
from cutline.lesson.command import main
from tests import pages
from tests.pages import button

LECTURE = Path(__file__).parents[3] / "notebooks" / "lecture.ipynb"
PORTFOLIO = {"n": 50_000, "base_rate": 0.05, "separation": 1.5, "seed": 0}

TOO_WIDE = """[document.documentElement, ...document.querySelectorAll("main *:not(svg *)")]
    .filter((e) => e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 20)
    .filter((e) => !e.parentElement || getComputedStyle(e).overflowX === "auto")
    .map((e) => e.innerText.slice(0, 40))"""

OWN = """\
import ipywidgets
import cutline as cl
y, s = cl.simulate(300, base_rate=0.3)
hidden = cl.ROCExplorer(y, s, title="Never shown")
left, right = (cl.ROCExplorer(y, s, title=t, panels=["plot", "matrix"]) for t in ("</script>", "b"))
ipywidgets.link((left, "threshold"), (right, "threshold"))
print("a < b")
ipywidgets.VBox([ipywidgets.HBox([left, right]), ipywidgets.IntSlider()])
"""


def write_notebook(folder, *cells):
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), folder / "own.ipynb")
    return str(folder / "own.ipynb")


def assert_counts(widget, y, s):
    flagged, positive = s >= pages.threshold(widget), y == 1
    masks = (flagged & positive, flagged & ~positive, ~flagged & positive, ~flagged & ~positive)
    assert list(pages.cells(widget).values()) == [mask.sum() for mask in masks]


def test_any_notebook_keeps_its_prose_and_linked_widgets_and_nothing_else(page, tmp_path, capsys):
    prose, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    notebook = write_notebook(
        tmp_path,
        prose("# Odds & ends\n$x^2$, see [the next](next.ipynb) and [above](#Odds-&-ends)."),
        code(OWN),
        code("print('For the teacher'); hidden", metadata={"tags": ["remove-cell"]}),
        code("display(hidden); hidden.close()"),
        code("left"),
    )
    main([notebook])
    assert "Cell 2: widgets that are not cutline's" in capsys.readouterr().err
    text = (tmp_path / "own.html").read_text("utf-8")
    assert text.count(SCRIPT) == 1
    assert not re.search("Never shown|For the teacher|IntSlider|next.ipynb", text)

    page.goto((tmp_path / "own.html").as_uri())
    assert page.title() == "Odds & ends"
    expect(page.locator("math msup")).to_be_visible()
    expect(page.get_by_role("link")).to_have_text(["above"])
    expect(page.locator("pre")).to_have_text("a < b")
    expect(page.get_by_text("Part of this needs Python")).to_be_visible()
    left, right, again = widgets = page.locator(".cutline").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    opening = pages.threshold(left)
    for dragged in (right, again):
        before = pages.threshold(dragged)
        after = pages.drag(dragged, 50)[-1]
        assert [pages.threshold(widget) for widget in widgets] == [after] * 3 != [before] * 3
    assert_counts(right, *cl.simulate(300, base_rate=0.3))
    pages.handle(left).press("Home")
    pages.handle(left).press("Shift+ArrowRight")
    cells = pages.cells(left)
    assert cells["fn"] + cells["tn"] >= 10, "a step tells of fewer rows than a file's would"

    page.get_by_role("button", name="Reset this figure").last.click()
    assert [pages.threshold(widget) for widget in widgets] == [opening] * 3
    assert pages.drag(left, 50)[-1] == pages.threshold(right) != opening


def test_folds_tags_and_wide_outputs_on_a_phone(page, tmp_path):
    prose, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    wide = "import cutline as cl; cl.Table({f'column_{n}': [n, -n] for n in range(12)})"
    notebook = write_notebook(
        tmp_path,
        prose("Ask. <!-- page only: Tap *here*. --> <!-- a note -->"),
        prose("Run it.", metadata={"tags": ["needs-python"]}),
        prose("## Solution\n\nFirst.", metadata={"jp-MarkdownHeadingCollapsed": True}),
        prose("### Within\n\n$$" + " + ".join("abcdefghijklm") + "$$"),
        code(f"print('word ' * 40, 'x' * 200); {wide}"),
        prose("Last.\n\n## Next"),
    )
    main([notebook])
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto((tmp_path / "own.html").as_uri())
    assert page.locator("main").inner_text().split() == ["Ask.", "Tap", "here.", "Solution", "Next"]
    page.get_by_text("Solution").click()
    expect(page.get_by_text("Last.")).to_be_visible()
    expect(page.get_by_text("-11", exact=True)).to_have_attribute("data-heading", "column_11")
    assert page.evaluate(TOO_WIDE) == []


def test_what_cannot_be_a_lesson_is_refused_in_words(tmp_path):
    failing = write_notebook(tmp_path, nbformat.v4.new_code_cell("1 / 0"))
    (tmp_path / "rows.csv").write_text("a,b")
    for arguments, words in [
        ([failing], r"(?s)Cell 1 of .*own.ipynb failed.*ZeroDivisionError"),
        ([failing, "-o", "page.pdf"], "must end in .html"),
        ([failing, "-o", f"{tmp_path}/absent/page.html"], "not a folder"),
        ([f"{tmp_path}/rows.csv"], "not a Jupyter notebook"),
        ([f"{tmp_path}/absent.ipynb"], "No such file"),
    ]:
        with pytest.raises(SystemExit, match=words):
            main(arguments)
    assert not list(tmp_path.glob("*.html"))


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "lecture.html"
    main([str(LECTURE), "--output", str(path)])
    return path


def slide(widget, label, text):
    """Move a slider a step at a time, from its low end, until it reads `text`."""
    slider = widget.get_by_role("slider", name=label, exact=True)
    for step in range(int(slider.get_attribute("max")) + 1):
        slider.fill(str(step))
        if slider.get_attribute("aria-valuetext") == text:
            return expect(widget.locator("[data-pending]")).to_have_count(0)
    pytest.fail(f"{label} never reads {text}")


def press_until(widget, key, reached):
    for _ in range(200):
        if reached():
            return
        pages.handle(widget).press(key)
    pytest.fail("The handle never got there")


def ten_loans(widget):
    assert widget.locator(".cl-distributions circle:not(.cl-halo, .cl-grip)").count() >= 10
    press_until(widget, "ArrowLeft", lambda: pages.cells(widget)["tp"] == 4)
    assert pages.cells(widget)["fp"] == 3


def the_walk(widget):
    bads = []
    for step in range(10):
        assert pages.vertices(widget) == step + 1
        pages.handle(widget).press("ArrowLeft")
        bads.append(pages.cells(widget)["tp"])
    assert bads == [1, 2, 2, 3, 3, 3, 4, 4, 4, 4]
    widget.locator('[data-metric="recall"]').click()
    expect(widget.locator(".cl-formula")).to_contain_text("TP")


def random_pairs(widget):
    tally = widget.locator("[data-pairs]")
    for _ in range(10):
        button(widget, "Draw a pair").click()
    expect(tally).to_have_attribute("data-pairs", "10")
    button(widget, "Keep drawing").click()
    expect(tally).to_have_attribute("data-pairs", re.compile(r"\d{3}"))
    button(widget, "Keep drawing").click()
    assert float(tally.get_attribute("data-value")) == pytest.approx(0.856, abs=0.08)


def riskiest_fifth(widget):
    pages.drag(widget, -8)
    press_until(widget, "ArrowLeft", lambda: pages.metric(widget, "flag_rate") >= 0.2)
    press_until(widget, "ArrowRight", lambda: pages.metric(widget, "flag_rate") <= 0.2)
    assert pages.metric(widget, "recall") == pytest.approx(0.71, abs=0.02)
    chosen = pages.threshold(widget)
    for separation in (0, 4, 1.5):
        slide(widget, "Separation", f"{separation:.2f}")
        y, s = cl.simulate(**PORTFOLIO | {"separation": separation})
        assert_counts(widget, y, s)
        assert pages.values(widget, "figure")["auc"] == pytest.approx(roc_auc_score(y, s))
    assert pages.threshold(widget) == chosen


def wandering_cutoff(widget):
    assert pages.drag(widget, 30)[-1] > -0.5
    for n, cutoff in [(2_000, 0.6), (100, 2.2)]:
        slide(widget, "Sample size", f"{n:,}")
        y, s = cl.simulate(**PORTFOLIO | {"n": n})
        ks, at = map(float, re.search(r"KS ([\d.]+) at ([\d.]+)", widget.inner_text()).groups())
        assert ks == pytest.approx(ks_2samp(s[y == 1], s[y == 0]).statistic, abs=0.0005)
        assert at == pytest.approx(cutoff, abs=0.05)
        assert at == cl.Evaluation(y, s).ks_threshold


def fewer_bads(widget):
    for rate, precision in [("10.0%", 0.27), ("2.0%", 0.065)]:
        slide(widget, "Base rate", rate)
        assert pages.metric(widget, "precision") == pytest.approx(precision, abs=0.005)
        assert pages.metric(widget, "baseline_accuracy") > pages.metric(widget, "accuracy")


def overconfidence(widget):
    auc = pages.values(widget, "figure")["auc"]
    for times in (1, 3, 1.5):
        slide(widget, "Overconfidence", f"{times:.2f}")
        figures = pages.values(widget, "figure")
        assert (figures["auc"], figures["slope"]) == (auc, pytest.approx(1 / times, rel=0.02))
    pages.tab(widget, "Isotonic").click()
    expect(widget).to_contain_text("Isotonic recalibration is")
    assert pages.values(widget, "figure")["ece"] < figures["ece"] / 5


def next_month(widget):
    def bad_rates():
        rates = widget.locator('.cl-details [data-rate="bad_rate"]')
        return rates.evaluate_all("(all) => all.map((cell) => +cell.dataset.value)")

    ours, holdout = bad_rates()
    assert ours <= 0.025 < holdout
    press_until(widget, "ArrowLeft", lambda: bad_rates()[1] <= 0.025)
    y, s = cl.simulate(**PORTFOLIO)
    assert bad_rates()[1] == pytest.approx(np.mean(y[s < pages.threshold(widget)]))


PROMPTS = (
    *(ten_loans, the_walk, random_pairs, riskiest_fifth),
    *(wandering_cutoff, fewer_bads, overconfidence, next_month),
)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 900), (360, 640)], ids=["laptop", "phone"])
def test_every_prompt_of_the_lecture_works_offline(page, lecture, size):
    assert lecture.stat().st_size < 3_000_000
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    page.goto(lecture.as_uri())
    expect(page.get_by_text("Try it.", exact=True)).to_have_count(len(PROMPTS))
    expect(page.locator("main")).not_to_contain_text(re.compile(r"import |\$|run all cells"))
    for follow, widget in zip(PROMPTS, page.locator(".cutline").all(), strict=True):
        follow(widget)
    expect(page.locator("main")).not_to_contain_text("Hold on new data")
    assert page.evaluate(TOO_WIDE) == []


class Finger:
    """Real touches, which the browser is free to take for a scroll."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)

    def touch(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        pages.drawn(self.page)

    def drag(self, widget, step, until):
        """From the handle, by `step` pixels at a time, with the page standing still."""
        pages.handle(widget).evaluate("(handle) => handle.scrollIntoView({ block: 'center' })")
        self.page.wait_for_timeout(500)  # a touch that stops a scroll moves nothing
        box, scrolled = pages.handle(widget).bounding_box(), self.page.evaluate("scrollY")
        start = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
        self.touch("touchStart", start)
        for moves in range(1, 300):
            self.touch("touchMove", start + moves * np.array(step))
            if until():
                self.touch("touchEnd")
                assert self.page.evaluate("scrollY") == scrolled
                return
        pytest.fail("The handle never got there")


@pytest.mark.slow
def test_every_exercise_can_be_worked_by_touch_on_a_phone(browser, tmp_path):
    main([str(LECTURE.with_stem("exercises")), "-o", str(path := tmp_path / "exercises.html")])
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    page = browser.new_page(**phone)
    page.goto(path.as_uri())
    finger = Finger(page)
    alarms, lender_a, lender_b, gain, whole, thin, past, later, _ = page.locator(".cutline").all()
    expect(page.locator("details[open]")).to_have_count(0)
    expect(page.get_by_text("The precision-recall curve warns you.")).to_be_hidden()

    finger.drag(alarms, (0, -8), lambda: pages.metric(alarms, "recall") > 0.4)  # straight up
    finger.drag(alarms, (3, -3), lambda: pages.metric(alarms, "recall") >= 0.8)
    assert pages.cells(alarms)["fp"] / pages.cells(alarms)["tp"] == pytest.approx(15, abs=2)

    def profits():
        books = {"A": lender_a, "B": lender_b}
        return [pages.metric(book, f"{name}'s profit per 100") for name, book in books.items()]

    finger.drag(lender_a, (12, 0), lambda: pages.threshold(lender_a) > 6)
    assert profits()[0] == pytest.approx(0.86, abs=0.005)
    finger.drag(lender_a, (-12, 0), lambda: pages.threshold(lender_a) <= -6)
    assert profits()[1] == pytest.approx(1.75, abs=0.005)
    finger.drag(lender_a, (4, 0), lambda: pages.threshold(lender_a) == 0)
    assert profits()[0] > 0 > profits()[1]

    def disagree():
        return float(gain.locator("[data-swap]").first.get_attribute("data-value"))

    start = pages.threshold(gain)
    finger.drag(gain, (0, 8), lambda: pages.threshold(gain) > start + 0.3)
    on_the_tweak = disagree()
    button(gain, "Compare with rebuild").tap()
    assert disagree() > 3 * on_the_tweak

    for widget, leader in [(whole, "new"), (thin, "old")]:
        finger.drag(widget, (6, -6), lambda widget=widget: pages.threshold(widget) < 0.08)
        models = pages.rows(widget, "Models")
        assert max(models, key=lambda name: models[name]["recall"]) == leader

    finger.drag(past, (4, 0), lambda: pages.metric(past, "profit") > 360)
    finger.drag(past, (3, 0), lambda: pages.metric(past, "bad_rate") > 0.098)
    page.locator("summary", has_text="The next 200,000").tap()
    assert pages.threshold(later) == pages.threshold(past)
    assert pages.rows(later, "Holdout")["Later"]["bad_rate"] > 0.1
    page.get_by_role("button", name="Reset this figure").nth(4).tap()
    assert pages.threshold(later) == pages.threshold(past) == -1

    for solution in page.locator("summary").all()[1:]:
        solution.tap()
    prose = " ".join(page.locator("main :is(p, li):not(.cutline *)").all_inner_texts())
    assert not re.search("Shift|cell|slider|Python|Goal", prose)
    assert page.evaluate(TOO_WIDE) == []
    page.close()
