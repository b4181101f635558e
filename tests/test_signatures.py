"""What `?`, Tab and a static checker show of the public functions."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest
from IPython.core.completer import provisionalcompleter
from IPython.core.interactiveshell import InteractiveShell

import cutline as cl
from cutline.scene.features.shared import SHARED_FEATURES
from cutline.widgets.keywords import FIXED

WIDGETS = [cl.ROCExplorer, cl.KSCutoffPicker, cl.CalibrationWidget, cl.Workbench]
CLASSES = [*WIDGETS, cl.Evaluation, cl.Calibration, cl.Policy, cl.Recalibrator]
NOT_FOR_USERS = {
    "get_state",
    "set_state",
    "notify_change",
    "set_fit_request",
    "set_predict_request",
}
Y, S = [0, 0, 1, 1, 0], [0.1, 0.3, 0.3, 0.8, 0.6]


def public_functions():
    found = {"simulate": cl.simulate, "summary": cl.summary, "compute": cl.OperatingPoint.compute}
    for kind in CLASSES:
        found[kind.__name__] = kind
        for name in set(dir(kind)) - NOT_FOR_USERS:
            member = inspect.getattr_static(kind, name)
            function = getattr(member, "__func__", member)
            is_ours = inspect.isfunction(function) and function.__module__.startswith("cutline")
            if is_ours and not name.startswith("_"):
                found[f"{kind.__name__}.{name}"] = getattr(kind, name)
    del found["Policy.of"]
    return found


def keywords_of(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


@pytest.mark.parametrize("widget", WIDGETS)
def test_a_widget_declares_exactly_the_keywords_that_it_takes(widget):
    features = (*SHARED_FEATURES, *widget._own_features)
    taken = {*widget._declared, *FIXED, *(name for f in features for name in f.keywords)}
    declared = set(keywords_of(widget)) - {"y_true", "y_score", "y_prob"}
    assert declared == taken | {"policy", "remember", "layout"}, "see widgets/keywords.py"
    assert declared < set(keywords_of(widget.from_estimator))


@pytest.mark.parametrize("widget", WIDGETS)
def test_passing_the_defaults_that_are_shown_changes_nothing(widget):
    shown = {p.name: p.default for p in inspect.signature(widget).parameters.values()}
    plain, spelt = widget(Y, S), widget(**shown | {"y_true": Y, "y_score": S})
    assert {n: getattr(spelt, n) for n in widget._declared} == {
        n: getattr(plain, n) for n in widget._declared
    }


def test_every_parameter_is_named_and_described():
    undescribed = {
        name: missing
        for name, function in public_functions().items()
        if (missing := [k for k in keywords_of(function) if f"\n{k} : " not in function.__doc__])
    }
    assert undescribed == {}, "see core/glossary.py"


def test_a_docstring_is_laid_out_as_scikit_learns():
    doc = cl.KSCutoffPicker.__doc__
    assert re.findall(r"^(\w+)\n-+$", doc, re.M) == ["Parameters", "Examples"]
    assert "\ntheme : {'auto', 'light', 'dark'}, default='auto'\n    \"auto\" follows" in doc


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.ROCExplorer(Y, S, segmnts=S), "ROCExplorer .* mean 'segments' or 'segment'"),
        (lambda: cl.ROCExplorer(Y, S, xyzzy=1), r"'xyzzy'\. Its docstring lists them\.$"),
        (lambda: cl.Workbench.simulated(seperation=2), "mean 'separation'"),
        (lambda: cl.ROCExplorer.from_estimator(None, S, Y, parms={}), "mean 'params'"),
        (lambda: cl.Evaluation(Y, S, weights=S), r"mean 'sample_weight'\?"),
        (lambda: cl.Evaluation.per_class(Y, S, logit=True), "per_class .* mean 'logits'"),
        (lambda: cl.Evaluation(Y, S).best(atleast={}), "Evaluation.best .* mean 'at_least'"),
        (lambda: cl.Policy(cutoff=1), r"mean 'threshold'\?"),
        (lambda: cl.simulate(random_state=1), r"mean 'seed'\?"),
    ],
)
def test_a_misspelt_keyword_gets_its_nearest_matches(call, message):
    with pytest.raises(TypeError, match=message):
        call()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cl.KSCutoffPicker(y, s, review_", "review_threshold="),
        ("cl.Workbench.simulated(strat", "strategy="),
        ("cl.Evaluation.per_class(y, s, sample_", "sample_weight="),
        ("cl.Evaluation(y, s, pos_", "pos_label="),
    ],
)
def test_tab_completes_keywords_in_ipython(typed, offered):
    shell = InteractiveShell(user_ns={"cl": cl, "y": Y, "s": S})
    with provisionalcompleter():
        assert offered in [found.text for found in shell.Completer.completions(typed, len(typed))]


@pytest.mark.slow
def test_a_static_checker_knows_the_keywords(tmp_path):
    pytest.importorskip("mypy")
    right = ["cl.KSCutoffPicker([], [], title='A', bands=5)", "cl.Workbench([], [], bins=5)"]
    wrong = ["cl.KSCutoffPicker([], [], titel='A')", "cl.ROCExplorer([], [], bins=5)"]
    wrong += ["cl.Workbench.simulated(theme='blue')"]
    script = tmp_path / "script.py"
    script.write_text("\n".join(["import cutline as cl", *right, *wrong]))
    command = [sys.executable, "-m", "mypy", "src", script]
    said = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert re.findall(r"script.py:(\d+): error", said.stdout) == ["4", "5", "6"]
