"""The widgets' keywords, as static checkers, Tab and `?` see them.

A new setting, or a new keyword of a feature, needs one line here. Its meaning is written beside its
type, unless `core/glossary.py` has it. `tests/test_signatures.py` fails until the line is there.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Annotated, Any, Literal, TypedDict

from ..core.evaluation import Cut, Evaluation
from ..core.inputs.time.dates import Every
from ..core.metrics.formulas import Formula
from ..core.metrics.payoffs import Payoff
from ..core.policy.policy import Policy
from ..core.ranking.bands import CountOrEdges
from ..core.signatures import DATA_DEFAULTS, Public, describe, nearest_names
from ..core.types import Column, DataKeywords, HigherIs
from ..scene.features.calibration.feature import Calibrating
from ..scene.settings import SETTINGS


class Settings(TypedDict, total=False):
    """The keywords that need no rows of the user's, so that `simulated()` takes them too."""

    review_threshold: Cut | None
    thresholds: Mapping[Any, Cut] | None
    current: Annotated[
        Cut | Policy | Mapping[str, Cut | Policy] | None,
        "The rule in use today, to compare with. A dict names the model that it is on.",
    ]
    goal: Mapping[str, Any] | None
    policy: Annotated[Policy | None, "A saved decision to open at."]
    remember: Annotated[
        str | PathLike[str] | None, "A JSON file that keeps the decision when the cell runs again."
    ]
    step: float | None
    payoff: Payoff | None
    payoff_per_amount: Payoff | None
    intervals: Annotated[bool, "Whether to show confidence intervals."]
    metrics: Sequence[str | tuple[str, Formula]] | None
    bands: CountOrEdges
    focus: Annotated[str | int | None, "The model or class that the handle moves."]
    segment: Annotated[object, "The segment that is selected."]
    segment_by: Annotated[str | None, "Which of several columns of segments is showing."]
    reference: object
    selected_period: Annotated[str | None, "The period that is laid over the curves."]
    class_names: Annotated[
        Sequence[str] | None, 'Your words for positives and negatives, such as ("ill", "well").'
    ]
    action_names: Sequence[str] | None
    speak_of: Annotated[
        Literal["flagged", "passed"] | None, "Which side the summary sentence describes."
    ]
    row_name: Annotated[str, 'What the rows are, such as "loans".']
    title: Annotated[str, "A heading for the widget and its file."]
    notes: Annotated[str, "The author's notes, for the file that `to_html` writes."]
    currency: Annotated[str, 'The sign for money, such as "$".']
    view: Annotated[str | None, 'The tab to open on, such as "pr" or "profit".']
    log_x: Annotated[Mapping[str, bool] | None, 'Log axes by view, such as {"roc": True}.']
    zoom: Annotated[Mapping[str, int] | None, 'A zoom of 1, 3 or 10 by view, such as {"roc": 3}.']
    panels: Annotated[Sequence[str] | None, 'The only panels to show, such as ["plot", "matrix"].']
    theme: Annotated[Literal["auto", "light", "dark"], '"auto" follows the notebook.']
    present: Annotated[bool, "Whether to open in present mode, for a projector."]
    trace: Annotated[bool, "Whether the curve is drawn only as the handle passes, for teaching."]
    simulation: Annotated[
        Mapping[str, float] | None, 'The sliders of `simulated()`, such as {"separation": 2}.'
    ]
    column: str | None
    segment_column: str | None
    dialect: str
    min_group: int
    layout: Annotated[object, "An ipywidgets Layout, for the widget's size and margins."]


class Columns(DataKeywords, total=False):
    """The keywords that say what the rows are."""

    pos_label: object
    classes: Sequence[object] | None
    higher_is: HigherIs | Mapping[str, HigherIs] | None
    segments: Column
    holdout: Any
    period: Column
    every: Every | None
    baseline: object
    folds: Column
    base_rate: Annotated[float | None, "Reweight the rows so that this share is positive."]


class Keywords(Columns, Settings, total=False):
    pass


class CalibrationSettings(Settings, total=False):
    method: Annotated[Literal["raw", "logistic", "isotonic"], "How to recalibrate the scores."]
    bins: CountOrEdges
    strategy: Literal["quantile", "uniform", "grades"]
    fit_on: Evaluation | None
    reference_auc: Annotated[float | None, "The AUC at development, for the back-test."]


class CalibrationKeywords(Columns, CalibrationSettings, total=False):
    grades: Column


PER_EVALUATION = ("pos_label", "sample_weight", "amount", "groups", "missing", "classes", "logits")
FIXED = (*PER_EVALUATION, "data", "segments", "holdout", "period", "every", "baseline")
"""The keywords that say what the rows are. They have no trait."""


_DEFAULTS = DATA_DEFAULTS | {
    name: setting.default
    for name, setting in {**SETTINGS, **Calibrating.settings}.items()
    # The others depend on the kind of widget or on its data, and None leaves them to it.
    if isinstance(setting.default, str | int) and name not in ("higher_is", "speak_of")
}


def takes_settings(constructor: Public) -> Public:
    """Show the keywords behind its `**options`, with their defaults and meanings."""
    describe(constructor, "widget", _DEFAULTS)
    return constructor


def check_attribute(name: str, traits: list[str]) -> None:
    """Catch `w.treshold = 1`, which would do nothing. A name unlike any of ours is allowed."""
    if name in FIXED:
        raise AttributeError(f"{name} cannot be changed. Make a new widget with {name}=.")
    if close := nearest_names(name, traits, cutoff=0.8):
        raise AttributeError(f"The widget has no trait {name!r}. Did you mean {close[0]!r}?")
