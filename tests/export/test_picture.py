"""The still picture in a widget's output."""

import base64
import io

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbconvert import HTMLExporter
from PIL import Image

import cutline as cl
from cutline.export import picture
from cutline.export.raster import Sheet

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MONEY = {"amount": "amount", "payoff_per_amount": {"tn": 0.12, "fn": -0.45}}


def png(widget):
    return widget._repr_mimebundle_()[0]["image/png"]


@pytest.fixture
def written(monkeypatch):
    """Every text that is written on a picture."""
    texts, write = [], Sheet.write

    def recording(self, x, y, text, *look, **more):
        texts.append(text)
        write(self, x, y, text, *look, **more)

    monkeypatch.setattr(Sheet, "write", recording)
    return texts


def test_it_holds_the_sentence_and_the_matrix_and_says_that_it_is_still(loans, written):
    y, s = np.asarray(loans["bad"]), np.asarray(loans["pd_logit"])
    w = cl.KSCutoffPicker(y, s, 0.41234, review_threshold=0.25)
    assert Image.open(io.BytesIO(base64.b64decode(png(w)))).format == "PNG"
    zones = (s >= 0.41234, (s >= 0.25) & (s < 0.41234), s < 0.25)
    counts = [str((zone & (y == label)).sum()) for zone in zones for label in (1, 0)]
    start = written.index("Declined")
    assert [text for text in written[start:] if text.isdigit()][:6] == counts
    assert written[0] == "Approve below 0.25; decline 0.41234 and above; review the rest"
    assert written[1].startswith(f"{zones[2].mean():.1%} approved")
    assert "A still picture" in written[-1]


def test_cutoffs_by_segment_and_a_hypothetical_base_rate_are_applied(loans, written):
    options = {"segments": "housing", "thresholds": {"rent": 0.1}, "base_rate": 0.2}
    png(w := cl.ROCExplorer("bad", "pd_logit", 0.3, data=loans, **options))
    assert written[0].endswith("Cutoffs: rent 0.1, any other 0.3")
    assert written[written.index("TP") + 1] == f"{w.point.tp:.0f}"
    assert "Hypothetical base rate of 20%; observed 30%" in written


def test_it_tells_no_more_than_the_saved_scene():
    y, s = cl.simulate(400, base_rate=0.4)
    order = np.argsort(s)

    def pictures(labels):
        return [png(cl.ROCExplorer(labels, s, 0.5, min_group=least)) for least in (100, 1)]

    # Two pairs of neighbours swap outcomes in opposite ways, which keeps every whole-sample figure.
    steps = np.diff(y[order].astype(int))[:60]
    up = np.flatnonzero(steps > 0)[0]
    down = next(place for place in np.flatnonzero(steps < 0) if abs(place - up) > 1)
    swapped = y.copy()
    for place in (up, down):
        swapped[order[[place, place + 1]]] = y[order[[place + 1, place]]]
    (guarded, whole), (guarded_after, whole_after) = pictures(y), pictures(swapped)
    assert guarded == guarded_after
    assert whole != whole_after


def test_a_cut_that_sets_a_few_rows_apart_shows_estimates(loans, written):
    s = np.asarray(loans["pd_logit"])
    png(cl.ROCExplorer(loans["bad"], s, np.sort(s)[-2]))
    assert written[1].startswith("0.2% flagged, ≈")
    assert [written[written.index(cell) + 1][0] for cell in ("TP", "FP", "FN", "TN")] == ["≈"] * 4


def test_a_tiny_sample_gets_a_reason_in_place_of_a_misleading_curve(written):
    png(cl.ROCExplorer([0, 0, 1, 1], [1, 2, 3, 4]))
    assert any(text.startswith("Too few rows") for text in written)
    assert "Recall" not in written


def test_it_is_drawn_once_for_each_state(loans, monkeypatch):
    calls, draw = [], picture.picture_of
    monkeypatch.setattr(picture, "picture_of", lambda *given: calls.append(1) or draw(*given))
    w = cl.ROCExplorer("bad", "pd_logit", data=loans)
    seen = {png(w), png(w)}
    for name, value in {"threshold": 0.6, "view": "pr", "title": "Loans"}.items():
        setattr(w, name, value)
        seen |= {png(w), png(w)}
    assert len(seen) == len(calls) == 4


def test_every_view_has_one_under_50_kb_however_crowded(loans):
    rng = np.random.default_rng(0)
    noisy = {f"{'model ' * 9}{n}": rng.beta(1, 2, 1000) for n in range(11)}
    models = {"logit": loans["pd_logit"], **noisy}
    words = {"title": "中文 $a_$\n" * 30, "class_names": ("x" * 40, "y" * 40)}
    options = {"review_threshold": 0.2, "current": 0.5, "min_group": 1, **MONEY, **words}
    w = cl.Workbench("bad", models, 0.4, data=loans, **options)
    for view in w._views:
        w.view = view
        assert 5_000 < len(png(w)) < 50_000


@pytest.mark.parametrize(
    "scores",
    [
        np.full(40, 0.3),
        np.arange(40) % 2,
        np.linspace(0, 1, 40) ** 30,
        np.append(np.arange(39) * 1e-9 + 1e6, 1e100),
        pd.Categorical(list("abcd") * 10, ordered=True),
    ],
    ids=["constant", "perfect", "tiny", "outlier", "grades"],
)
@pytest.mark.parametrize("min_group", [1, 100])
def test_odd_scores_and_extreme_cuts_are_drawn(scores, min_group):
    w = cl.Workbench(np.arange(40) % 2, scores, min_group=min_group, payoff={"fn": -1})
    for cut in (w.threshold, 1e6 if isinstance(scores, np.ndarray) else "a"):
        w.threshold = cut
        for view in w._state.scene["views"]:
            w.view = view["name"]
            assert png(w)


def test_the_widget_shows_even_if_its_picture_fails(loans, monkeypatch):
    monkeypatch.setattr(picture, "picture_of", None)
    with pytest.warns(RuntimeWarning, match="still picture"):
        data, _ = cl.ROCExplorer("bad", "pd_logit", data=loans)._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data


def test_nbconvert_shows_it(loans):
    data, metadata = cl.ROCExplorer("bad", "pd_logit", data=loans)._repr_mimebundle_()
    output = nbformat.v4.new_output("display_data", data, metadata=metadata)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("w", outputs=[output])])
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    assert data["image/png"] in page
