"""Each act on the decision is one step for Undo, with a kernel and in a file."""

import pytest
from playwright.sync_api import expect

import cutline as cl
from tests import pages
from tests.browser.samples import NOT_A_STOP, simulated
from tests.pages import button
from tests.widgets.test_classes import explorer

y, s = simulated()
PAYOFF = {"tn": 1, "fn": -5}


def hold_a_key(root):
    pages.handle(root).focus()
    for _ in range(5):
        root.page.keyboard.down("ArrowRight")
        pages.drawn(root.page)
    root.page.keyboard.up("ArrowRight")


def find_a_goal(root):
    button(root, "Goal").click()
    button(root, "Find").click()


def slide_the_base_rate(root):
    box = root.get_by_role("slider", name="Base rate").bounding_box()
    mouse, middle = root.page.mouse, box["y"] + box["height"] / 2
    mouse.move(box["x"] + 20, middle)
    mouse.down()
    mouse.move(box["x"] + 110, middle, steps=4)
    mouse.up()


def drag_a_segment(root):
    root.locator('[data-row="1"]').click()
    pages.drag(root, 60)


ACTS = {
    "drag": lambda root: pages.drag(root, 60),
    "typing": lambda root: pages.type_threshold(root, NOT_A_STOP),
    "a held key": hold_a_key,
    "best": lambda root: root.locator('[data-best="f1"]').click(),
    "goal": find_a_goal,
    "base rate": slide_the_base_rate,
}


def decision(w):
    return w.policy, w.point, w.policy.goal, w.higher_is, w.base_rate


def check_one_step(bridge, act):
    w, undo = bridge.widget, button(bridge.root, "Undo")
    before = decision(w)
    expect(undo).to_have_count(0)
    act(bridge.root)
    bridge.settle()
    after = decision(w)
    assert after != before
    undo.click()
    bridge.settle()
    assert decision(w) == before
    expect(undo).to_have_count(0)
    for keys, expected in (("Control+Shift+Z", after), ("Meta+z", before), ("Control+z", before)):
        bridge.page.keyboard.press(keys)
        bridge.settle()
        assert decision(w) == expected


@pytest.mark.parametrize("act", ACTS)
def test_an_act_is_one_step(connect, act):
    check_one_step(connect(cl.ROCExplorer(y, s, 0.123456)), ACTS[act])


@pytest.mark.parametrize(
    ("options", "act"),
    [
        ({}, lambda root: root.get_by_role("button", name="Review band").click()),
        ({"review_threshold": 0.1}, lambda r: r.get_by_role("button", name="Review band").click()),
        ({"segments": (s * 1e4).astype(int) % 2, "thresholds": {}}, drag_a_segment),
        (
            {"higher_is": "negative", "review_threshold": 1},
            lambda root: root.get_by_role("button", name="Flip").click(),
        ),
    ],
    ids=["band on", "band off", "segment", "flip"],
)
def test_an_act_on_a_policy_is_one_step(connect, options, act):
    check_one_step(connect(cl.KSCutoffPicker(y, s, 0.5, payoff=PAYOFF, **options)), act)


def test_a_file_goes_back_act_by_act(export):
    root = export(cl.ROCExplorer(y, s, 0.5))
    seen = []
    for act in ("drag", "best", "typing", "a held key"):
        seen.append(pages.threshold(root))
        ACTS[act](root)
    for threshold in reversed(seen):
        button(root, "Undo").click()
        pages.expect_threshold(root, threshold)
    expect(button(root, "Undo")).to_have_count(0)


def test_undo_returns_to_the_model_that_the_act_was_on(connect):
    w = cl.KSCutoffPicker(y, {"a": s, "b": 100 * s + 500}, 1.0, review_threshold=0.5)
    bridge, before = connect(w), w.policy
    pages.drag(bridge.root, 60)
    button(bridge.root, "Focus on b").click()
    bridge.settle()
    assert w.focus == "b"
    button(bridge.root, "Undo").click()
    bridge.settle()
    assert (w.focus, w.policy) == ("a", before)
    assert pages.threshold(bridge.root) == 1


def test_a_later_change_from_a_cell_is_undone_first(connect):
    bridge = connect(w := cl.ROCExplorer(y, s, 0.5))
    pages.type_threshold(bridge.root, 1)
    bridge.settle()
    w.threshold = 2
    for expected in (1, 0.5):
        bridge.settle()
        bridge.page.keyboard.press("Control+z")
        bridge.settle()
        assert w.threshold == expected


def test_unfinished_typing_keeps_the_keys(connect):
    bridge = connect(w := cl.ROCExplorer(y, s, 0.5))
    pages.type_threshold(bridge.root, 1)
    bridge.page.keyboard.type("7")
    bridge.page.keyboard.press("Control+z")
    bridge.settle()
    assert w.threshold == 1


def test_set_every_class_leaves_those_set_by_hand_unless_asked(connect):
    bridge = connect(w := explorer(thresholds={"fox": 0.111}))
    root, steps = bridge.root, [dict(w.thresholds)]
    best = {}
    for name in w.thresholds:
        best[name] = explorer(focus=name).evaluation.best("f1").threshold

    def after(act):
        act()
        bridge.settle()
        return dict(w.thresholds)

    steps.append(after(lambda: pages.type_threshold(root, 0.222)))
    after(button(root, "dog").click)
    steps.append(after(root.locator('[data-best="classes"]').click))
    assert steps[-1] == best | {"cat": 0.222, "fox": 0.111}
    expect(root).to_contain_text("Left as set by hand: cat, fox.")
    assert after(button(root, "Set them too").click) == best
    for expected in reversed(steps):
        assert after(button(root, "Undo").click) == expected
    assert w.focus == "cat"


def test_long_work_that_fails_says_why_and_can_be_retried(connect, monkeypatch):
    bridge = connect(w := cl.ROCExplorer(y[:500], s[:500]))
    with monkeypatch.context() as patch:
        patch.setattr("cutline.scene.tasks.Task.advance", lambda _: {}["gone"])
        button(bridge.root, "Intervals").click()
        bridge.settle()
    expect(bridge.root.get_by_role("alert")).to_contain_text("KeyError: 'gone'")
    dragged = pages.drag(bridge.root, 40)[-1]
    button(bridge.root, "Retry").click()
    bridge.settle()
    expect(bridge.root.locator("[data-progress]")).to_have_count(0)
    assert w.threshold == dragged
