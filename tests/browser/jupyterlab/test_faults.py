"""When the kernel sleeps, dies or raises, nothing stale is shown as current."""

import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages, reference
from tests.browser.samples import NOT_A_STOP, assert_counts, close_to, simulated
from tests.pages import button

pytestmark = pytest.mark.slow

y, s = simulated()


def assert_pending(widget):
    expect(widget.locator("[data-pending]")).to_be_visible()
    expect(widget.locator(":is([data-cell], [data-metric])[data-value]")).to_have_count(0)


@pytest.fixture
def subshells(request, shared_lab):
    """With "disabled", Lab's default, a busy cell leaves Python unable to answer at all."""
    if request.param != "disabled":
        shared_lab.use_subshells(request.param)
        shared_lab.open()
    yield request.param
    if request.param != "disabled":
        shared_lab.use_subshells("disabled")
        shared_lab.open()


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"], indirect=True)
def test_dragging_needs_no_answer_from_the_kernel(subshells, lab):
    heard = lab.server.folder / f"heard-{subshells}"
    widget = lab.show(
        f"""
        w = cl.ROCExplorer(y, s, threshold=-1, segments=np.arange(len(y)) % 2)
        w.observe(lambda _: pathlib.Path({heard.name!r}).touch(), "threshold")
        w
        """
    )
    curve = widget.locator('[data-plot="ROC curve"] svg')
    shown = pages.record_thresholds(widget)
    cell = lab.sleep()
    for _ in range(3):
        drawing = curve.inner_html()
        threshold = pages.drag(widget, 70)[-1]
        expected = reference.metrics(assert_counts(widget, y, s))
        metrics = pages.values(widget, "metric")
        assert metrics == close_to({name: expected[name] for name in metrics})
        odd = reference.metrics(reference.cells(y[1::2], s[1::2], threshold))
        assert pages.rows(widget, "Segments")["1"]["recall"] == close_to(odd["recall"])
        expect(widget.locator("[data-sentence]")).to_contain_text(f"{abs(threshold):g}")
        assert curve.inner_html() != drawing

    if subshells == "disabled":  # with subshells, Python may or may not have heard by now
        assert not heard.exists()
    lab.wake()
    lab.finish(cell)
    lab.expect_point(widget)
    assert shown() == sorted(shown())
    assert shown()[-1] == threshold


def test_a_threshold_typed_while_the_kernel_sleeps_waits_visibly(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    lab.sleep()
    pages.type_threshold(widget, NOT_A_STOP)
    assert_pending(widget)
    lab.wake()
    assert_counts(widget, y, s)
    lab.expect("w.threshold", NOT_A_STOP)


def test_a_widget_shown_by_a_busy_cell_gets_its_controls_once_python_answers(lab):
    lab.value("1", after="w = cl.ROCExplorer(y, s)")
    widget = lab.sleep(first="display(w)").locator(".cutline")
    pages.drag(widget, 40)
    assert_counts(widget, y, s)
    expect(button(widget, "Intervals")).to_have_count(0)
    lab.wake()
    expect(button(widget, "Intervals")).to_be_visible()
    lab.expect_point(widget)


def test_an_observer_that_raises_leaves_page_and_python_in_step(lab):
    widget = lab.show(
        """
        w = cl.ROCExplorer(y, s)
        w.observe(lambda change: 1 / 0, ["threshold", "point", "base_rate"])
        w
        """
    )
    pages.drag(widget, 60)
    lab.expect_point(widget)
    pages.type_threshold(widget, NOT_A_STOP)
    pages.expect_threshold(widget, NOT_A_STOP)
    assert_counts(widget, y, s)
    lab.expect_point(widget)

    assert "ZeroDivisionError" in lab.finish(lab.start("w.threshold = 0.1234567"))
    pages.expect_threshold(widget, 0.1234567)
    assert "ZeroDivisionError" in lab.finish(lab.start("w.base_rate = 0.5"))
    expect(widget).to_contain_text("Hypothetical")
    shown = assert_counts(widget, y, s, base_rate=0.5)
    assert lab.value("w.point.tp") == close_to(shown["tp"])


def test_an_interrupted_computation_leaves_the_widget_usable(lab):
    widget = lab.show("w = cl.CalibrationWidget(y, 1 / (1 + np.exp(-s))); w")
    started = lab.server.folder / "fitting"
    cell = lab.start(
        f"""
        from unittest import mock

        def endless(*_, **__):
            pathlib.Path({started.name!r}).touch()
            while True:
                time.sleep(0.01)
                yield 0.5

        with mock.patch("cutline.scene.features.calibration.feature.repair", endless):
            w.method = "isotonic"
        """
    )
    lab.until(started.exists, True)
    lab.interrupt()
    assert "KeyboardInterrupt" in lab.finish(cell)
    assert lab.value("w.method") == "raw"
    expect(pages.tab(widget, "Raw")).to_have_attribute("aria-selected", "true")
    pages.drag(widget, 40)
    lab.expect_point(widget)
    pages.tab(widget, "Isotonic").click()
    button(widget, "Details").click()
    expect(widget.locator('[data-row="after"] [data-value]')).to_have_count(3)


def test_closed_widgets_leave_the_page_and_the_kernel(lab):
    cell = lab.run(
        """
        import gc, weakref
        many = [cl.ROCExplorer(y[::40], s[::40]) for _ in range(12)]
        display(*many)
        """
    )
    expect(pages.handle(cell)).to_have_count(12, timeout=90_000)
    lab.run(
        """
        alive = weakref.WeakSet(many)
        while many:
            many.pop().close()
        for _ in range(200):
            alive.add(brief := cl.ROCExplorer([0, 1, 0, 1], [1, 2, 3, 4]))
            brief.close()
        del brief
        """
    )
    expect(lab.page.locator(".cutline")).to_have_count(0)
    lab.expect("(gc.collect(), len(alive))[1]", 0)
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    pages.drag(widget, 40)
    lab.expect_point(widget)


def test_a_reloaded_page_shows_pythons_state(lab):
    widget = lab.show("w = cl.ROCExplorer(y, s); w")
    pages.type_threshold(widget, NOT_A_STOP)
    pages.tab(widget, "CAP").click()
    lab.expect("(w.threshold, w.view)", (NOT_A_STOP, "cap"))

    lab.reload()

    widget = lab.page.locator(".cutline")
    assert pages.threshold(widget) == NOT_A_STOP
    assert_counts(widget, y, s)
    expect(pages.tab(widget, "CAP")).to_have_attribute("aria-selected", "true")
    assert pages.drag(widget, 50)[-1] > NOT_A_STOP
    lab.expect_point(widget)


def test_after_a_restart_what_needs_python_says_so_or_is_gone(lab):
    widget = lab.show("w = cl.ROCExplorer.simulated(n=20_000, base_rate=0.1, seed=4); w")

    lab.restart()

    pages.drag(widget, 60)
    assert_counts(widget, y, s)
    pages.type_threshold(widget, NOT_A_STOP)
    expect(widget).to_contain_text(f"counting at {NOT_A_STOP} needs Python")
    assert_counts(widget, y, s)
    widget.locator('[data-best="f1"]').click()
    expect(widget).to_contain_text("best of the")
    expect(widget.get_by_role("slider", name="Separation")).to_have_count(0)
    expect(button(widget, "Intervals")).to_have_count(0)
    assert pages.values(widget, "figure")["auc"] == close_to(cl.Evaluation(y, s).auc)

    fresh = lab.show("import cutline as cl; w = cl.ROCExplorer.simulated(n=500); w")
    pages.drag(fresh, 40)
    lab.expect_point(fresh)
