"""A link on `threshold` between widgets of many classes never mixes their classes."""

import ipywidgets
import pytest
import traitlets

from tests.widgets.test_classes import NAMES, explorer


def pair():
    first = explorer(thresholds=dict(zip(NAMES, [0.1, 0.2, 0.3, 0.4], strict=True)))
    return first, explorer(thresholds=dict(zip(NAMES, [0.1, 0.6, 0.7, 0.8], strict=True)))


@pytest.mark.parametrize("names", [["threshold"], ["threshold", "focus"], ["focus", "threshold"]])
@pytest.mark.parametrize("from_page", [False, True])
def test_a_click_changes_no_class_and_a_drag_changes_its_own(names, from_page):
    first, second = pair()
    for name in names:
        traitlets.link((first, name), (second, name))
    before = dict(first.thresholds), dict(second.thresholds)

    def change(widget, name, value):
        widget.set_state({name: value}) if from_page else setattr(widget, name, value)

    change(first, "focus", "dog")
    change(second, "focus", "eel")
    assert (first.thresholds, second.thresholds) == before
    assert first.focus == second.focus == "eel"
    change(first, "threshold", 0.55)
    assert (first.thresholds, second.thresholds) == tuple(b | {"eel": 0.55} for b in before)


def test_a_jslink_keeps_both_on_one_class():
    first, second = pair()
    link = ipywidgets.jslink((first, "threshold"), (second, "threshold"))
    second.focus = "fox"
    link.close()
    assert (first.focus, first.thresholds["cat"]) == ("fox", 0.1)
