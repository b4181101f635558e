"""The small tables in calibration's drawer."""

from ....core.calibration.figures import Figures
from ....core.calibration.repair import Repair
from ....core.metrics.catalog import cell_sum
from ....core.sample import sample_of
from ....core.table import Table
from ...schema import Column, Definitions, Row, Source, TableView
from ...series import MAIN
from ...wording.words import Words, capitalized

CHANGES = ("brier", "log_loss", "gini")
_CELLS = {"flagged": "tp fp", "reviewed": "review_pos review_neg", "approved": "fn tn"}
_AS_OBSERVED: Definitions = {"pos_scale": 1.0, "neg_scale": 1.0}


def expected_table(words: Words) -> TableView:
    """The positives that the raw probabilities expect under each action, and those observed."""
    actions = words.flag, words.review, words.let_pass
    columns = [
        Column(key, action.heading, "count", f"in_{key}", "band" if key == "reviewed" else None)
        for key, action in zip(_CELLS, actions, strict=True)
    ]
    expected = {f"in_{key}": cell_sum(cells, "_expected").tree for key, cells in _CELLS.items()}
    observed = {f"in_{key}": cells.split()[0] for key, cells in _CELLS.items()}
    main = Source((MAIN,))
    rows = [
        Row("expected", main, "Expected from raw scores", values={**_AS_OBSERVED, **expected}),
        Row("observed", main, "Observed", values={**_AS_OBSERVED, **observed}),
    ]
    heading = capitalized(words.positives)
    return TableView(
        "Expected and observed", "positives", heading, columns, rows, quantities=("score",)
    )


def scores_table(raw: Figures, fix: Repair | None) -> Table:
    if fix is None:
        scores = raw.brier, raw.log_loss, 2 * sample_of(raw).ranks.auc - 1
        columns = {name: [score] for name, score in zip(CHANGES, scores, strict=True)}
        return Table({"probabilities": ["raw"], **columns})
    changes = {name: list(getattr(fix, name)) for name in CHANGES}
    return Table({"probabilities": ["raw", fix.method], **changes})
