"""A stage's views, in the user's words, and which of them can be drawn."""

from dataclasses import replace

from ..core.checks import check_choice
from ..core.metrics.catalog import ALL_METRICS, Unit
from ..core.metrics.views import STRATEGY_OF_FLAGS, VIEWS, Line, View
from .metric_list import chosen_names
from .stage import Stage
from .wording.words import capitalized, metric_labels

_USUAL_LINES = ("precision", "recall", "f1", "flag_rate")


def _unit(name: str) -> Unit:
    return ALL_METRICS[name].unit if name in ALL_METRICS else "number"


def _listed_metrics(stage: Stage, view: View, labels: dict[str, str]) -> View:
    """Shares and ratios go on one axis. Without any, those of the first metric's unit do."""
    names = chosen_names(stage.settings["metrics"]) or _USUAL_LINES
    bounded = [name for name in names if _unit(name) in ("percent", "ratio", "number")]
    names = bounded or [name for name in names if _unit(name) == _unit(names[0])]
    units = {_unit(name) for name in names}
    return replace(
        view,
        lines=tuple(Line(labels.get(n, n), stage.own_metrics.get(n, n), "listed") for n in names),
        y_label="Value",
        y_unit=units.pop() if len(units) == 1 else "ratio",
        y_most=1.0 if bounded and not stage.own_metrics else None,
    )


def resolve(stage: Stage, name: str) -> View:
    words, labels = stage.words, metric_labels(stage.words)
    view = STRATEGY_OF_FLAGS if name == "strategy" and words.subject == "flagged" else VIEWS[name]
    if view.panel == "lines" and not view.lines:
        return _listed_metrics(stage, view, labels)
    names = {"pos": capitalized(words.positives), "neg": capitalized(words.negatives)}
    view = replace(
        view, lines=tuple(replace(n, label=names.get(n.look, n.label)) for n in view.lines)
    )
    if view.lines and isinstance(metric := view.lines[0].y, str):
        view = replace(view, y_label=labels[metric], y_unit=_unit(metric))
    if view.of_known_rows and stage.sample.unknown:
        view = replace(view, y_label=f"{view.y_label} (known outcomes)")
    return view


def offered_views(stage: Stage) -> list[View]:
    """One that needs payoffs is sent without them, since the page can add payoffs by itself."""
    return [
        resolve(stage, name)
        for name in stage.views
        if VIEWS[name].needs != "probabilities" or stage.shows_probabilities
    ]


def _why_not_drawn(stage: Stage, view: View) -> str | None:
    if view.panel == "gains":
        return 'is a table, which w.tables() gives. Try view="strategy"'
    if view.panel == "pairs":
        return 'is an animation. Try view="roc"'
    if view.needs == "payoffs" and not stage.sample.payoffs.given:
        return "needs payoffs. Set payoff or payoff_per_amount first"
    if view.needs == "probabilities" and not stage.shows_probabilities:
        return "needs scores that are probabilities of the positive class"
    if view.panel == "reliability" and view.name not in stage.views:
        return "needs a CalibrationWidget or a Workbench"
    return None


def drawn_view(stage: Stage, name: str) -> View:
    """A view that was asked for by name, of any widget, unless it is no plot of this stage."""
    check_choice("view", name, VIEWS)
    view = resolve(stage, name)
    if reason := _why_not_drawn(stage, view):
        raise ValueError(f"view={name!r} cannot be drawn: it {reason}.")
    return view


def nearest_plot(stage: Stage, name: str) -> View:
    """The view, or in place of a table or an animation, the first of its group."""
    if not stage.sample.rows:  # of its lines, those of volumes need no outcomes
        return resolve(stage, "metrics")
    view = resolve(stage, name)
    if _why_not_drawn(stage, view):
        return resolve(stage, "roc" if view.group == "ranking" else "ks")
    return view
