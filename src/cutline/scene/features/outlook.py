"""What the optima that the cutoff views mark will be worth on new data, as a feature."""

from dataclasses import dataclass

from ...core.search.search import near_best_range
from ..decision import NEAR_BEST
from ..goals import expected_if_lower
from ..series import MAIN
from ..stage import Feature, Stage


@dataclass(frozen=True)
class OutlookPart:
    expected_profit: float | None
    """What the most profitable cutoff should earn on new data, if that is much less."""
    expected_ks: float | None
    near_best: tuple[float, float] | None


class Outlook(Feature):
    name = "outlook"
    part_type = OutlookPart

    def part(self, stage: Stage) -> OutlookPart | None:
        if not stage.sample.ranks.defined:
            return None
        sample, step = stage.sample, stage.settings["step"]
        expected = stage.headline(lambda live: live.once(Outlook, lambda: _expected(live)), MAIN)
        if not sample.payoffs.given:
            return OutlookPart(*expected, None)
        near = stage.once(NEAR_BEST, lambda: near_best_range(sample, NEAR_BEST, step))
        return OutlookPart(*expected, near)


def _expected(stage: Stage) -> tuple[float | None, float | None]:
    sample, step, observed = stage.sample, stage.settings["step"], stage.model.sample
    ks = stage.model.once(
        "expected KS", lambda: expected_if_lower(observed, "ks", observed.ranks.ks)
    )
    if not sample.payoffs.given:
        return None, ks
    profit = expected_if_lower(sample, "profit", sample.at(stage.optima[0]).profit, step=step)
    return profit, ks
