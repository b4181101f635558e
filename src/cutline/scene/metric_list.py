"""The metrics that a widget lists: built-in ones by name, and the user's own."""

from collections.abc import Mapping

from ..core.metrics.catalog import ALL_METRICS, SYNONYMS
from ..core.metrics.choices import Choice
from ..core.metrics.formulas import Tree, is_of_amounts
from ..core.search.separation import cuts_that_move
from .schema import MetricInfo
from .wording.words import Words, metric_labels


def uses_amounts(tree: Tree) -> bool:
    if isinstance(tree, list):
        return any(map(uses_amounts, tree[1:]))
    return isinstance(tree, str) and is_of_amounts(tree)


def chosen_names(choices: list[Choice] | None) -> list[str] | None:
    """As the catalog has them. `Words.synonyms` keeps the user's own word for each."""
    names = (SYNONYMS.get(c, c) if isinstance(c, str) else c[0] for c in choices or ())
    return None if choices is None else list(dict.fromkeys(names))


def synonyms_in(choices: list[Choice] | None) -> tuple[str, ...]:
    return tuple(c for c in choices or () if isinstance(c, str) and c in SYNONYMS)


def speaks_of_a_test(choices: list[Choice] | None) -> bool:
    return any(c in ("sensitivity", "specificity", "lr_pos", "lr_neg") for c in choices or ())


def describe_metrics(own: Mapping[str, Tree], words: Words) -> list[MetricInfo]:
    labels = metric_labels(words)
    built_in = [
        MetricInfo(
            name,
            labels[name],
            metric.unit,
            -1 if metric.lower_is_better else 1,
            name,
            cuts_that_move(name),
        )
        for name, metric in ALL_METRICS.items()
    ]
    return built_in + [
        MetricInfo(name, name, "number", 1, tree, cuts_that_move(tree))
        for name, tree in own.items()
    ]
