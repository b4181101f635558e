"""Present mode where the whole screen is refused, and keys that never fall through to the host."""

import html

from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.browser.bridge import PLAIN
from tests.pages import button

y, s = cl.simulate(2_000, base_rate=0.2)


def test_in_a_tall_frame_with_no_fullscreen_it_presents_in_place(page, tmp_path):
    inner = html.escape(cl.KSCutoffPicker(y, s).to_html(tmp_path / "w.html").read_text("utf-8"))
    size = 'width="1200" height="11200"'
    page.set_content(f'<iframe allow="fullscreen \'none\'" {size} srcdoc="{inner}"></iframe>')
    root = page.frame_locator("iframe").locator(".cutline")
    button(root, "Present").click()
    expect(pages.handle(root)).to_be_focused()
    expect(root).to_be_in_viewport(ratio=0.999)
    expect(root.locator(".cl-notes")).to_be_in_viewport(ratio=0.999)
    assert pages.drag(root, 60)[-1] > 1
    button(root, "Present").click()
    expect(root).not_to_have_attribute("data-present", "true")


def test_a_control_that_disables_itself_hands_on_the_keys(export):
    root = export(cl.ROCExplorer(y, s, base_rate=0.5, view="pairs"))
    button(root, "Draw a pair").click()
    button(root, "Reset").click()
    expect(pages.handle(root)).to_be_focused()
    button(root, "Start over").press("Enter")
    expect(pages.handle(root)).to_be_focused()


def test_a_slide_with_no_handle_keeps_the_keys_from_the_notebook(page, connect):
    bridge = connect(cl.ROCExplorer(y, s, panels=["matrix"]), body=f"{PLAIN}<textarea></textarea>")
    w, root, cell = bridge.widget, bridge.root, page.locator("textarea")
    before, w.present = w.threshold, True
    bridge.settle()
    expect(root).to_be_focused()
    cell.focus()  # as Shift+Enter does
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    bridge.settle()
    assert w.threshold > before
    assert not w.present
    cell.focus()
    expect(cell).to_be_focused()


def test_escape_in_a_number_box_leaves_only_the_box(page, export):
    root = export(cl.ROCExplorer(y, s, threshold=1))
    box = root.get_by_label("Threshold value")
    button(root, "Present").click()
    expect(pages.handle(root)).to_be_focused()
    # A real browser takes Esc on the whole screen, and tells the page only that it has left it.
    ways = (lambda: box.press("Escape"), lambda: page.evaluate("document.exitFullscreen()"))
    for escape in ways:
        box.fill("2")
        escape()
        expect(pages.handle(root)).to_be_focused()
        expect(box).to_have_value("1")
        pages.drawn(page)
        assert root.bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    page.keyboard.press("Escape")
    expect(root).not_to_have_attribute("data-present", "true")


def test_after_a_click_on_a_slider_arrows_still_move_the_cutoff(page, export):
    root = export(cl.ROCExplorer(y, s, threshold=1))
    button(root, "Present").click()
    slider = root.get_by_role("slider", name="Base rate", exact=True)
    slider.click()
    expect(pages.handle(root)).to_be_focused()
    before = slider.input_value(), pages.threshold(root)
    page.keyboard.press("ArrowRight")
    assert slider.input_value() == before[0]
    assert pages.threshold(root) > before[1]


def test_a_slide_fits_720_pixels_with_its_goal_open(page, connect):
    page.set_viewport_size({"width": 1280, "height": 720})
    holdout = cl.Evaluation(*cl.simulate(2_000, base_rate=0.2, seed=1))
    root = connect(cl.ROCExplorer(y, s, holdout=holdout, title="A title", present=True)).root
    button(root, "Goal").click()
    button(root, "Find").click()
    expect(root.locator(".cl-notes")).to_be_in_viewport(ratio=0.999)
    expect(root.locator("h1")).to_be_in_viewport(ratio=0.999)


def test_on_a_slide_a_cell_opens_no_list_of_rows(connect):
    bridge = connect(cl.ROCExplorer(y, s))
    cell, rows = bridge.root.locator("[data-cell=tp]"), bridge.root.locator("[data-panel=rows]")
    cell.click()
    expect(rows).to_be_visible()
    button(bridge.root, "Present").click()
    expect(rows).to_have_count(0)
    expect(cell.get_by_role("button")).to_have_count(0)


def test_a_traced_curve_ends_at_the_handle_in_either_direction(export):
    for sign, way in [(1, "positive"), (-1, "negative")]:
        scores = [sign * score for score in range(1, 7)]
        options = {"higher_is": way, "threshold": sign * 4.5, "trace": True}
        root = export(cl.ROCExplorer([0, 0, 1, 0, 1, 1], scores, **options), min_group=1)
        assert pages.vertices(root) == 3
        assert root.locator("path.cl-main").first.evaluate("(path) => path.getBBox().width") == 0


def test_the_pairs_view_leaves_out_what_is_about_one_cutoff(export):
    root = export(cl.ROCExplorer(y, s, view="pairs"))
    expect(button(root, "Draw a pair")).to_be_visible()
    expect(root.locator("[data-cell], [data-metric], [data-sentence]")).to_have_count(0)
    pages.tab(root, "ROC").click()
    expect(root.locator("[data-cell]")).to_have_count(4)
