"""What the page is sent. `js/src/host/schema.ts` is generated from these types."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ..core.counts.counts import Quantity
from ..core.metrics.catalog import Unit
from ..core.metrics.formulas import Tree
from ..core.metrics.views import View
from ..core.search.separation import CutName
from ..core.types import Floats, HigherIs
from .axis import Axis
from .series import Doubt, Overlay, Relation
from .wording.sentence import Phrase
from .wording.words import Words

Columns: TypeAlias = dict[str, float | Floats]
"""Totals, and one running sum for each threshold of a table."""
Definitions: TypeAlias = dict[str, Tree]


@dataclass(frozen=True)
class StopTable:
    """Everything that moves with a threshold, at each of some ascending thresholds."""

    thresholds: Floats
    literals: dict[str, str]
    """The rule's literal, by index, wherever the page would not spell it the same way."""
    sums: dict[str, Columns]
    """By the key of each series and piece. `rivals.py` says what a rival's hold."""


@dataclass(frozen=True)
class Headline:
    rows: int
    base_rate: float
    """As observed, whatever base rate is assumed."""
    auc: float
    auc_low: float
    auc_high: float
    gini: float
    gini_low: float
    gini_high: float
    ks: float
    error_bound: float
    doubt: float = 0.0
    """How far off AUC and KS may be if they had to be estimated."""


@dataclass(frozen=True)
class Contrast:
    """The main score's AUC less that of another on the same rows."""

    difference: float
    interval: tuple[float, float]
    p_value: float
    test: str
    sentence: str


@dataclass(frozen=True)
class Shift:
    """How far the scores of other rows have moved from the main sample's."""

    psi: float
    sentence: str


@dataclass(frozen=True)
class SeriesInfo:
    key: str
    role: str
    name: str
    label: str
    relation: Relation
    partition: str
    higher_is: HigherIs
    grades: tuple[str, ...] | None
    overlay: Overlay
    selected_by: str | None
    look: str
    base_rate: float | None
    """A base rate of its own that it is reweighted to."""
    segment: str | None
    """The segment whose cutoff holds for all of its rows."""
    pieces: list[tuple[str, str]]
    """Under cutoffs by segment: each segment's name, and the key of this series' rows in it."""
    figures: Headline
    average_precision: float | None
    """Only where a precision-recall curve always shows the series."""
    curve: Columns | None
    """Sums at cuts of its own, if its scores are on another scale."""
    contrast: Contrast | None
    shift: Shift | None
    doubt: Doubt | None


@dataclass(frozen=True)
class MetricInfo:
    name: str
    label: str
    unit: Unit
    sign: Literal[1, -1]
    tree: Tree
    cuts: list[CutName]
    """Those that move it, when there is a review band."""


Need: TypeAlias = Literal["band", "no band", "payoffs", "cutoffs by segment"]
"""Something that the page can switch on and off with no kernel."""
Layout: TypeAlias = Literal["plain", "band", "payoffs", "band and payoffs"]
LAYOUTS: tuple[Layout, ...] = ("plain", "band", "payoffs", "band and payoffs")


@dataclass(frozen=True)
class Source:
    """Some series' rows together: under the policy on screen, today's, or one threshold."""

    series: tuple[str, ...] | None
    """None stands for the reference segment, which the user chooses."""
    under: Literal["proposed", "today"] | float = "proposed"


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in `w.tables()`."""
    label: str
    unit: Unit | Literal["rough", "cut", "text", "yes or no"]
    formula: Tree
    """On a row's sums. `sample_auc` and the like are its series' headline figures."""
    needs: Need | None = None
    shown_in: tuple[Layout, ...] = LAYOUTS
    """Where the page has room for it. `w.tables()` has it everywhere."""
    interval: tuple[str, str] | None = None
    """The keys of the columns that hold its interval's ends."""
    moves: bool = True
    """Whether it follows a drag."""


@dataclass(frozen=True)
class Row:
    name: str
    source: Source | None
    """None for a row with nothing to count, such as a month with no rows."""
    label: str = ""
    """In the page, if not its name."""
    note: str = ""
    values: Definitions = field(default_factory=dict)
    """Numbers and formulas of its own."""
    texts: dict[str, str] = field(default_factory=dict)
    borrowed: dict[str, tuple[Source, Tree]] = field(default_factory=dict)
    """Values that it takes from other rows, or from its own under another rule."""
    needs: Need | None = None


@dataclass(frozen=True)
class TableView:
    """A table as formulas. The page, its CSV and `w.tables()` are all filled from it."""

    name: str
    key: str | None
    """The name in `w.tables()` of the column that holds each row's name."""
    heading: str
    columns: list[Column]
    rows: list[Row]
    formulas: tuple[Definitions, Definitions] = ({}, {})
    """What its columns need beyond the metrics: without a review band, and with one."""
    quantities: tuple[Quantity, ...] = ()
    """What they need summed, beyond weights and amounts."""
    partition: str | None = None
    """The column of segments that it lists. Only the one that is chosen shows."""
    reference: str | None = None
    """The row that others are set against, unless the `reference` trait names one.

    A formula's `is_reference` is 1 in that row, and 0 in the others.
    """


@dataclass(frozen=True)
class CodeSlot:
    """The place of a cut in a rule's code. `core/policy/template.py` says how it is filled."""

    cut: str
    segment: str | None
    grades: tuple[str, ...] | None
    typed: bool


@dataclass(frozen=True)
class SqlColumn:
    """A column that the rule's SQL reads."""

    setting: Literal["column", "segment_column"]
    name: str
    must_hold: str | None
    """Said only of a stand-in, which is a name that the user's table may not have."""


@dataclass(frozen=True)
class PolicyForm:
    """All that differs between a policy with a review band and one without."""

    formulas: dict[str, Definitions]
    """By direction. Those of a rival's direction are only the ones that differ."""
    rule: list[Phrase]
    rule_by_segment: list[Phrase]
    outcome: list[Phrase]
    code: dict[str, list[str | CodeSlot]]
    """By language: "python", and each SQL dialect."""
    columns: list[SqlColumn]


@dataclass(frozen=True)
class Resampled:
    fpr: Floats
    low: Floats
    high: Floats
    cutoff: tuple[float, float]
    metric: str


@dataclass(frozen=True)
class Work:
    """Long work that Python has yet to finish, and the change of settings that drops it."""

    label: str
    stop: dict[str, Any]


@dataclass(frozen=True)
class Pooling:
    """How the rows were grouped for a file or a saved notebook."""

    min_group: int
    too_small: bool
    """Whether that leaves the handle next to nowhere to go."""


@dataclass(frozen=True)
class Scene:
    serial: int
    """A later scene of the same widget has a higher one."""
    computed_for: dict[str, Any]
    """The settings that it holds for."""
    stops: StopTable
    complete: bool
    """Whether every split of the rows is a stop."""
    scores: Floats | None
    """The score in each step between stops, when there are few enough to draw one by one."""
    grades: tuple[str, ...] | None
    precision: str
    tie_rounding: float
    limit_rounding: float
    axis: Axis
    series: list[SeriesInfo]
    """The main one comes first."""
    plain: PolicyForm
    reviewing: PolicyForm
    """Its formulas are only those that differ from `plain`'s."""
    languages: dict[str, str]
    column: str
    models: list[str]
    views: list[View]
    tables: list[TableView]
    words: Words
    terms: dict[str, str]
    """In a file that is a paper: what its terms mean."""
    metrics: list[MetricInfo]
    chosen_metrics: list[str] | None
    average_precision: float
    reversed: bool
    can_flip: bool
    dropped: int
    unlabelled: int
    estimated: bool
    """Whether the rows with an outcome stand for others too."""
    unknown: int
    """How many of the unlabelled lie in a stretch of scores with no outcomes."""
    outcomes_note: str
    weighted: bool
    groups: int | None
    """How many groups the rows with an outcome are in, if `groups=` was given."""
    has_amounts: bool
    """Amounts are sent only once a payoff or a metric uses them."""
    could_have_amounts: bool
    resampled: Resampled | None
    work: Work | None
    remarks: list[str]
    parts: dict[str, Any]
    """What each feature adds, by its name."""
    pooling: Pooling | None = None
    optima: dict[str, dict[str, float]] = field(default_factory=dict)
    """In a file, by metric: the stops nearest to Python's best cuts, from the proposal."""
    is_most_profitable: bool = False
    """In a file: whether no other cutoff earns more, or no other multiple of `step`."""
