"""What every widget shares: its arguments, its traits, and ways to take the decision away."""

import inspect
from collections.abc import Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack

import traitlets

from ..core.checks import check_count
from ..core.direction import read_direction
from ..core.estimators.classifiers import to_classifier
from ..core.estimators.estimators import predicts_many, scored_class_samples
from ..core.evaluation import Cut, Evaluation
from ..core.metrics.point import OperatingPoint
from ..core.policy.cell_rows import Order
from ..core.policy.policy import Policy
from ..core.sample import face_of
from ..core.signatures import check_keywords, documented, with_section
from ..core.table import Table
from ..core.types import Column, Flags
from ..export import figures, html
from ..export.linked_bqplot import linked_figure
from ..export.reader import SceneReader
from ..export.text import summary_text
from ..scene.features.cell_list import rows_in
from ..scene.features.current import current_point
from ..scene.features.origin import Origin
from ..scene.features.shared import SHARED_FEATURES
from ..scene.features.simulated import read_simulation, simulated_model
from ..scene.model import Model
from ..scene.settings import SETTINGS
from ..scene.stage import Feature, Setting
from ..scene.tables import page_tables
from . import keywords
from .given import Classes, read_models
from .keywords import Keywords, Settings, takes_settings
from .live import LiveWidget, offline_state
from .opening import open_plan
from .remember.keeping import Keeper
from .remember.reopening import reopened
from .starting import start_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@documented
class ThresholdWidget(LiveWidget):
    """A threshold on one or more models' scores, shared by the page and Python.

    Pass labels and scores with `Evaluation`'s keywords, or one `Evaluation`. `y_score` may be a
    dict of named models, and then `higher_is` and `holdout` may be dicts too. `policy` opens it at
    a saved decision, and `remember` keeps the decision in a file. Any other keyword sets the trait
    of that name.
    """

    _views: ClassVar[tuple[str, ...]]
    _own_features: ClassVar[tuple[type[Feature], ...]] = ()
    _own_settings: ClassVar[Mapping[str, Setting]] = {}
    _usual: ClassVar[Mapping[str, Any]] = {}
    _fixed: ClassVar[tuple[str, ...]] = ()
    """Settings that this kind of widget keeps at their defaults."""
    _takes_one_class: ClassVar[bool] = False

    threshold: float
    review_threshold: float | None
    goal: dict[str, Any] | None
    point: OperatingPoint
    policy: Policy

    if TYPE_CHECKING:  # the other traits are made from the settings, which no checker can follow

        def __getattr__(self, name: str) -> Any: ...

    def __init_subclass__(cls, **options: Any):
        super().__init_subclass__(**options)
        if "_views" in vars(cls):
            features = (*SHARED_FEATURES, *cls._own_features)
            added = {name: s for feature in features for name, s in feature.settings.items()}
            cls._declare(SETTINGS | added | dict(cls._own_settings))
            cls._kind = traitlets.Unicode(cls.__name__).tag(sync=True)
            cls._kind.class_init(cls, "_kind")
            cls.__doc__ = with_section(cls.__doc__, cls.__init__.__doc__)

    @takes_settings
    def __init__(
        self,
        y_true: Column | Evaluation,
        y_score: Column | Mapping[str, Column] = None,
        threshold: Cut | None = None,
        **options: Unpack[Keywords],
    ):
        self._open(y_true, y_score, threshold, dict(options))

    def _open(
        self, y_true: Column, y_score: Column, threshold: Cut | None, given: dict[str, Any]
    ) -> None:
        kinds = (*SHARED_FEATURES, *self._own_features)
        own = [*self._declared, *(keyword for kind in kinds for keyword in kind.keywords)]
        known = [*own, *keywords.FIXED, "policy", "remember", "layout"]
        check_keywords(type(self).__name__, given, known)
        data, higher_is, segments, holdout, policy, remember = (
            given.pop(name, None)
            for name in ("data", "higher_is", "segments", "holdout", "policy", "remember")
        )
        per_row = {n: v for n in keywords.PER_EVALUATION if (v := given.pop(n, None)) is not None}
        if isinstance(y_true, Model):
            models, usual = (
                {y_true.name: y_true},
                {"simulation": given.pop("simulation"), "min_group": 1},
            )
        else:
            usual = {}
            models = read_models(
                y_true, y_score, data, higher_is, segments, holdout, per_row, self._takes_one_class
            )
        self._check_models(models)
        features = [
            kind.read(models, data, **{k: given.pop(k) for k in kind.keywords if k in given})
            for kind in kinds
        ]
        layout = {"layout": box} if (box := given.pop("layout", None)) is not None else {}
        given = {name: value for name, value in given.items() if value is not None}
        if threshold is not None:
            given["threshold"] = threshold
        start, keeper = start_of(policy, models, given), None
        if remember is not None:
            keeper = Keeper(remember, type(self).__name__)
            defaults = {n: s.default for n, s in self._declared.items() if n not in self._fixed}
            start = reopened(keeper, start, models, defaults | dict(self._usual))
        present = tuple(feature for feature in (*features, start.origin) if feature)
        usual = {**self._usual, **usual}
        plan = start.plan(partial(open_plan, models, self._declared, self._views, present, usual))
        super().__init__(plan, keeper, **layout)

    def _check_models(self, models: Mapping[str, Model]) -> None:
        """Refuse scores that this kind of widget cannot show."""

    @classmethod
    @takes_settings
    def from_estimator(
        cls,
        model: Any,
        X: Any,
        y: Column,
        *,
        response_method: str | None = None,
        cv: Any = None,
        params: Mapping[str, Any] | None = None,
        threshold: Cut | None = None,
        **options: Unpack[Keywords],
    ) -> Self:
        """From a fitted classifier, or a dict of them. See `Evaluation.from_estimator`.

        >>> from sklearn.linear_model import LogisticRegression
        >>> X, y = loans["points"].reshape(-1, 1), loans["bad"]
        >>> w = cl.ROCExplorer.from_estimator(LogisticRegression(), X, y, cv=5)
        """
        fitting = {"response_method": response_method, "cv": cv, "params": params}
        return cls._of_estimator(model, X, y, {"threshold": threshold, **fitting, **options})

    @classmethod
    def _of_estimator(cls, model: Any, X: Any, y: Column, options: dict[str, Any]) -> Self:
        known = inspect.signature(cls.from_estimator).parameters
        check_keywords(f"{cls.__name__}.from_estimator", options, known)
        scoring = (*keywords.PER_EVALUATION, "higher_is", "response_method", "cv", "params")
        shared = {name: v for name in scoring if (v := options.pop(name, None)) is not None}
        shared["data"] = options.get("data")
        if not isinstance(model, Mapping):
            if "pos_label" not in shared and predicts_many(model, y, shared["data"]):
                direction = read_direction(shared.pop("higher_is", "positive"))
                samples = scored_class_samples(model, X, y, direction, **shared)
                return cls(
                    Classes({c: face_of(Evaluation, s) for c, s in samples.items()}), **options
                )
            return cls(Evaluation.from_estimator(model, X, y, **shared), **options)
        way = shared.pop("higher_is", "positive")
        ways = way if isinstance(way, Mapping) else dict.fromkeys(model, way)
        by_name = {
            name: Evaluation.from_estimator(
                each, X, y, higher_is=ways.get(name, "positive"), **shared
            )
            for name, each in model.items()
        }
        return cls(by_name, higher_is=ways, **options)  # so that a misspelt name is refused

    @classmethod
    @takes_settings
    def simulated(
        cls,
        n: int = 50_000,
        base_rate: float = 0.05,
        separation: float = 1.5,
        seed: int = 0,
        *,
        threshold: float | None = None,
        **options: Unpack[Settings],
    ) -> Self:
        """On `simulate()`'s data, with sliders. The random draws stay fixed as they move.

        >>> cl.ROCExplorer.simulated(n=1_000, base_rate=0.2).evaluation.rows
        1000
        """
        sliders = {"n": n, "base_rate": base_rate, "separation": separation, "seed": seed}
        return cls._of_simulation(sliders, {"threshold": threshold, **options})

    @classmethod
    def _of_simulation(cls, sliders: dict[str, float], options: dict[str, Any]) -> Self:
        if clash := {*keywords.FIXED, "higher_is"} & set(options):
            raise TypeError(f"simulated() makes its own rows, so it takes no {clash.pop()}=.")
        known = inspect.signature(cls.simulated).parameters
        check_keywords(f"{cls.__name__}.simulated", options, known)
        simulation = read_simulation(sliders, options.pop("simulation", None) or {}) or {}
        return cls(simulated_model(simulation), simulation=simulation, **options)

    # Taking the decision away

    @property
    def evaluation(self) -> Evaluation:
        """The model in focus, with the widget's direction, base rate and payoffs."""
        stage = self._state.plan.stage
        return stage.once(Evaluation, lambda: face_of(Evaluation, stage.sample))

    @property
    def current_point(self) -> OperatingPoint | None:
        """The matrix under `current`, the rule in production."""
        return current_point(self._state.plan.stage)

    def flag(self, scores: Column, segments: Column = None, *, data: Any = None) -> Flags:
        """True for each score that the current policy flags.

        >>> w.threshold = 0.5
        >>> w.flag([0.2, 0.5]).tolist()
        [False, True]
        """
        return self.policy.flag(scores, segments, data=data)

    def to_sql(self, column: str | None = None, dialect: str | None = None) -> str:
        """A predicate that is true for flagged rows, and NULL where the score is NULL or NaN.

        `column` defaults to the name that the scores were given by, or else `score`. With a review
        band there are three actions, and `w.policy.to_sql_case()` names each row's.

        >>> print(w.to_sql("pd", dialect="mysql"))
        CAST(pd AS CHAR) + 0e0 >= 0.3
        """
        plan = self._state.plan
        policy = (
            self.policy.for_class(plan.stage.model.label) if self.policy.classes else self.policy
        )
        name = plan.stage.column if column is None else column
        return policy.to_sql(name, dialect or plan.settings["dialect"])

    def to_classifier(self, model: Any, X: Any = None, response_method: str | None = None) -> Any:
        """A fitted scikit-learn classifier. It needs `X` unless this came from `from_estimator`."""
        return to_classifier(self._state.plan.stage.sample, self.policy, model, X, response_method)

    def rows_in(self, cell: str, *, order: Order = "confident", data: Any = None) -> Any:
        """A cell's rows of `data=` under the whole policy, or their positions if there is none.

        "confident" starts furthest from the threshold, and "nearest" beside it.

        >>> import cutline as cl
        >>> cl.ROCExplorer([0, 0, 1, 0], [0.1, 0.6, 0.7, 0.9], 0.5).rows_in("fp").tolist()
        [3, 1]
        """
        plan = self._state.plan
        return rows_in(plan.stage, plan.cuts, cell, order, data)

    def tables(self) -> dict[str, Table]:
        """Every table that the page shows, by its name there.

        >>> list(cl.KSCutoffPicker("bad", "pd_gbm", data=loans).tables())
        ['Gains table']
        """
        plan = self._state.plan
        return page_tables(plan.stage.changed(plan.settings), plan.cuts)

    def plot(self, view: str | None = None, ax: Any = None) -> "Figure":
        """A matplotlib Figure of a view, by default the one that is showing, on `ax` if given.

        >>> import cutline as cl
        >>> cl.ROCExplorer(*cl.simulate(1_000)).plot("pr").axes[0].get_ylabel()
        'Precision'
        """
        plan = self._state.plan
        return figures.plot(plan.stage, plan.cuts, plan.settings, view, ax)

    def to_bqplot(self) -> Any:
        """A bqplot Figure of the view that is showing, with a handle linked to `threshold`."""
        return linked_figure(self, lambda: self._state.plan.stage)

    def to_html(self, path: str | PathLike[str], min_group: int | None = None) -> Path:
        """Write one page that drags with no kernel and no network.

        Each step of its handle holds `min_group` rows, by default the widget's.

        >>> w.to_html("cutoff.html").name
        'cutoff.html'
        """
        target = html.check_path(path)
        floor = None if min_group is None else check_count("min_group", min_group)
        return html.write_page(target, offline_state(self, floor))

    def __repr__(self) -> str:
        if "_state" not in vars(self):
            return f"<{type(self).__name__}, not built>"
        plan = self._state.plan
        title, origin = plan.settings["title"] or self._kind, plan.stage.feature(Origin)
        reader = SceneReader(self._state.saved, plan.cuts, plan.settings)
        summary = summary_text(title, reader, plan.stage.words, self.policy)
        return f"{summary}\n{origin.from_file}" if origin and origin.from_file else summary
