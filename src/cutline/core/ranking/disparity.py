"""How a threshold treats each segment, beside a reference segment."""

from collections.abc import Mapping
from typing import Any

from ..checks import suggestion
from ..metrics.formulas import Scope, Symbol, Tree, apply
from ..metrics.rate_intervals import Estimate, least_ratio
from ..sample import Sample
from ..table import Table
from .summaries import interval_scope

REFERENCE_VALUES = ("approval_rate", "approval_rate_low", "approval_rate_high")
"""The formulas read each of these, for the reference segment, as `reference_<name>`."""

_OWN, _REFERENCE = Estimate.named("approval_rate"), Estimate.named("reference_approval_rate")
_UNDEFINED = 0 * Symbol("approval_ratio")
DISPARITY_FORMULAS: dict[str, Tree] = {
    "approval_ratio": (_OWN.value / _REFERENCE.value).tree,
    "approval_ratio_low": (apply("otherwise", least_ratio(_OWN, _REFERENCE), 0) + _UNDEFINED).tree,
    "approval_ratio_high": (1 / least_ratio(_REFERENCE, _OWN)).tree,
}
RATES = ("approval_rate", "fpr", "fnr", "precision", "bad_rate", "base_rate")


def reference_segment(parts: Mapping[Any, Sample], reference: Any = None) -> Any:
    """The segment that `reference` names, or else the first of those with most rows."""
    if reference is None:
        return max(parts, key=lambda name: parts[name].rows + parts[name].unlabelled)

    def spelt(name: Any) -> str:
        return str(name).strip().casefold()

    for name in parts:
        if spelt(name) == spelt(reference) or (name == reference) is True:
            return name
    raise ValueError(
        f"reference: no segment is called {reference!r}. {suggestion(reference, parts)}"
    )


def disparity_table(
    parts: Mapping[Any, Sample], threshold: float, reference: Any = None, level: float = 0.95
) -> Table:
    scopes = {name: interval_scope(part, threshold, level) for name, part in parts.items()}
    chosen = reference_segment(parts, reference)
    beside = {f"reference_{name}": scopes[chosen][name] for name in REFERENCE_VALUES}

    def record(name: Any, own: Scope) -> dict[str, Any]:
        scope = Scope({**own.definitions, **DISPARITY_FORMULAS}, own.values | beside)
        ratio = float(scope["approval_ratio"])
        # The reference equals itself with no doubt at all.
        ends = {
            end: ratio if name is chosen else float(scope[f"approval_ratio_{end}"])
            for end in ("low", "high")
        }
        rates = {rate: float(scope[rate]) for rate in RATES}
        rows = parts[name].rows + parts[name].unlabelled
        return {"segment": str(name), "approval_ratio": ratio, **ends, **rates, "rows": rows}

    return Table.from_records(record(name, scope) for name, scope in scopes.items())
