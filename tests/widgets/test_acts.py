"""What the page does reaches Python in order, and what goes wrong reaches the page in words."""

import pytest

import cutline as cl
from tests.widgets.wire import ask

y, s = cl.simulate(2_000, 0.2)


def act(widget, **changes):
    widget._handle_custom_msg({"act": changes}, [])


def test_the_traits_of_an_act_do_not_undo_a_later_cell():
    w = cl.ROCExplorer(y, s, 0.8)
    act(w, threshold=2.5)
    assert "2.5" in w.to_sql()
    w.threshold = 1
    w.set_state({"threshold": 2.5, "view": "pr"})
    assert (w.threshold, w.view) == (1, "pr")
    w.set_state({"threshold": 2.5})
    assert w.threshold == 2.5


def test_a_drag_that_began_after_an_act_is_followed():
    w = cl.ROCExplorer(y, s, 0.8)
    act(w, threshold=2.5)
    w.set_state({"threshold": 2.25, "_dragging": True})
    assert w.threshold == 2.25


def test_a_refused_act_is_put_back_and_explained(monkeypatch):
    w, sent = cl.ROCExplorer(y, s, 0.8), []
    monkeypatch.setattr(w, "_send", lambda data, buffers: sent.append(data))
    with pytest.raises(ValueError, match="base_rate"):
        w._act({"base_rate": 5})
    assert sent[-2]["state"] == {"base_rate": None}
    assert "write 0.05" in sent[-1]["content"]["notice"]


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (KeyError("text"), "Python raised KeyError: 'text'"),
        (MemoryError(), "Python raised MemoryError."),
        (KeyboardInterrupt(), "Python was interrupted."),
        (ValueError("No such row \ud83d"), "No such row \ufffd"),
    ],
    ids=["key", "memory", "interrupt", "refusal"],
)
def test_any_failure_of_a_request_is_answered(monkeypatch, error, words):
    def fail(*_):
        raise error

    w = cl.ROCExplorer(y, s, 0.8)
    monkeypatch.setattr("cutline.widgets.live.answer", fail)
    assert ask(w, ask="best") == {"error": words}
    monkeypatch.setattr("cutline.scene.stage.Stage.tasks", fail)
    assert ask(w, ask="work") == {"error": words}


def test_a_column_that_was_deleted_gets_an_answer(loans):
    frame = loans.to_pandas()
    w = cl.ROCExplorer("bad", "pd_gbm", data=frame)
    del frame["pd_gbm"]
    reply = ask(w, ask="rows", cell="fp", order="confident", start=0)
    assert "no column 'pd_gbm'" in reply["error"]
