// Generated from src/cutline/scene by `make bundle`. Do not edit.
import type { Tree } from "../formulas/scope";

export interface Scene {
  serial: number;
  computed_for: Record<string, unknown>;
  stops: StopTable;
  complete: boolean;
  scores: Float64Array | null;
  grades: string[] | null;
  precision: string;
  tie_rounding: number;
  limit_rounding: number;
  axis: Axis;
  series: SeriesInfo[];
  plain: PolicyForm;
  reviewing: PolicyForm;
  languages: Record<string, string>;
  column: string;
  models: string[];
  views: View[];
  tables: TableView[];
  words: Words;
  terms: Record<string, string>;
  metrics: MetricInfo[];
  chosen_metrics: string[] | null;
  average_precision: number;
  reversed: boolean;
  can_flip: boolean;
  dropped: number;
  unlabelled: number;
  estimated: boolean;
  unknown: number;
  outcomes_note: string;
  weighted: boolean;
  groups: number | null;
  has_amounts: boolean;
  could_have_amounts: boolean;
  resampled: Resampled | null;
  work: Work | null;
  remarks: string[];
  parts: Parts;
  pooling: Pooling | null;
  optima: Record<string, Record<string, number>>;
  is_most_profitable: boolean;
}

export interface StopTable {
  thresholds: Float64Array;
  literals: Record<string, string>;
  sums: Record<string, Record<string, number | Float64Array>>;
}

export interface Axis {
  kind: "linear" | "log" | "logit";
  low: number;
  high: number;
}

export interface SeriesInfo {
  key: string;
  role: string;
  name: string;
  label: string;
  relation: "main" | "part" | "same" | "other";
  partition: string;
  higher_is: "positive" | "negative";
  grades: string[] | null;
  overlay: "always" | "faint" | "selected" | "never";
  selected_by: string | null;
  look: string;
  base_rate: number | null;
  segment: string | null;
  pieces: [string, string][];
  figures: Headline;
  average_precision: number | null;
  curve: Record<string, number | Float64Array> | null;
  contrast: Contrast | null;
  shift: Shift | null;
  doubt: Doubt | null;
}

export interface Headline {
  rows: number;
  base_rate: number;
  auc: number;
  auc_low: number;
  auc_high: number;
  gini: number;
  gini_low: number;
  gini_high: number;
  ks: number;
  error_bound: number;
  doubt: number;
}

export interface Contrast {
  difference: number;
  interval: [number, number];
  p_value: number;
  test: string;
  sentence: string;
}

export interface Shift {
  psi: number;
  sentence: string;
}

export interface Doubt {
  shifts: Record<string, number>;
  exact: Record<string, number[][]>;
}

export interface PolicyForm {
  formulas: Record<string, Record<string, Tree>>;
  rule: Phrase[];
  rule_by_segment: Phrase[];
  outcome: Phrase[];
  code: Record<string, (string | CodeSlot)[]>;
  columns: SqlColumn[];
}

export interface Phrase {
  before: string;
  value: string | null;
  after: string;
  needs: Tree | null;
  unit: "percent" | "count";
}

export interface CodeSlot {
  cut: string;
  segment: string | null;
  grades: string[] | null;
  typed: boolean;
}

export interface SqlColumn {
  setting: "column" | "segment_column";
  name: string;
  must_hold: string | null;
}

export interface View {
  name: string;
  group: "cutoff" | "ranking" | "calibration";
  tab: string;
  title: string;
  x: string;
  lines: Line[];
  references: Line[];
  y_label: string;
  y_unit: "percent" | "ratio" | "times" | "count" | "money" | "number";
  y_most: number | null;
  settled_from: number;
  stepped: boolean;
  log_x: "never" | "offered" | "if rare";
  legend: "top left" | "top right" | "bottom left" | "bottom right";
  figures: string[];
  summary: "auc" | "average_precision" | "gini" | "ks" | null;
  needs: "payoffs" | "probabilities" | null;
  listed: boolean;
  panel: "curve" | "lines" | "gap" | "profit" | "gains" | "pairs" | "reliability";
  of_known_rows: boolean;
}

export interface Line {
  label: string;
  y: Tree;
  look: "main" | "pos" | "neg" | "chance" | "perfect" | "listed";
}

export interface TableView {
  name: string;
  key: string | null;
  heading: string;
  columns: Column[];
  rows: Row[];
  formulas: [Record<string, Tree>, Record<string, Tree>];
  quantities: ("weight" | "amount" | "squares" | "rows" | "score")[];
  partition: string | null;
  reference: string | null;
}

export interface Column {
  key: string;
  label: string;
  unit: "percent" | "ratio" | "times" | "count" | "money" | "number" | "rough" | "cut" | "text" | "yes or no";
  formula: Tree;
  needs: "band" | "no band" | "payoffs" | "cutoffs by segment" | null;
  shown_in: ("plain" | "band" | "payoffs" | "band and payoffs")[];
  interval: [string, string] | null;
  moves: boolean;
}

export interface Row {
  name: string;
  source: Source | null;
  label: string;
  note: string;
  values: Record<string, Tree>;
  texts: Record<string, string>;
  borrowed: Record<string, [Source, Tree]>;
  needs: "band" | "no band" | "payoffs" | "cutoffs by segment" | null;
}

export interface Source {
  series: string[] | null;
  under: "proposed" | "today" | number;
}

export interface Words {
  positive: string;
  negative: string;
  positives: string;
  negatives: string;
  flag: Action;
  let_pass: Action;
  review: Action;
  subject: "flagged" | "passed";
  rows: string;
  row: string;
  synonyms: string[];
}

export interface Action {
  name: string;
  done: string;
  heading: string;
  order: string;
  is_verb: boolean;
}

export interface MetricInfo {
  name: string;
  label: string;
  unit: "percent" | "ratio" | "times" | "count" | "money" | "number";
  sign: 1 | -1;
  tree: Tree;
  cuts: ("threshold" | "review_threshold")[];
}

export interface Resampled {
  fpr: Float64Array;
  low: Float64Array;
  high: Float64Array;
  cutoff: [number, number];
  metric: string;
}

export interface Work {
  label: string;
  stop: Record<string, unknown>;
}

export interface Pooling {
  min_group: number;
  too_small: boolean;
}

export interface Answer {
  cuts: Record<string, unknown>;
  reached: boolean;
  chance: number | null;
  expected: number | null;
  searched: string | null;
  error: string | null;
}

export interface ClassesAnswer {
  thresholds: Record<string, number>;
  missed: string[];
  error: string | null;
}

export interface RowsAnswer {
  columns: string[];
  rows: string[][];
  total: number;
  left_out: number;
  error: string | null;
}

export interface CurrentPart {
  description: string;
  model: string | null;
  place: number | null;
  review_place: number | null;
  reviewing: boolean;
  by_segment: boolean;
  sums: Record<string, TodaySums>;
}

export interface TodaySums {
  sums: Record<string, number | Float64Array>;
  shifted: Record<string, number | Float64Array> | null;
}

export interface VerdictsPart {
  against: Record<string, Judged>;
}

export interface Judged {
  verdict: "better" | "worse" | "cannot tell";
  lead: string;
  reason: string;
  method: string;
  low: number;
  high: number;
  error: string | null;
}

export interface PeriodsPart {
  unit: string;
  psi_limit: number;
  marks: Record<string, string>;
  charts: string[];
  baseline: [string, string];
  is_baseline_given: boolean;
  judges_outcomes: boolean;
  findings: Finding[];
}

export interface Finding {
  measure: "psi" | "base_rate" | "gini";
  kind: "step" | "drift" | "odd";
  since: string;
  is_running: boolean;
  now: Level;
  before: Level;
  way: "up" | "down" | null;
  verdict: "better" | "worse" | null;
}

export interface Level {
  first: string;
  last: string;
  value: number;
  doubt: number;
}

export interface ClassesPart {
  names: string[];
  thresholds: Float64Array;
  figures: Record<string, Float64Array>;
  averages: Record<string, Record<string, Tree>>;
  doubts: Float64Array;
  is_rough: boolean[];
}

export interface RowsPart {
  a_page: number;
}

export interface SlidersPart {
  sliders: SliderInfo[];
}

export interface SliderInfo {
  name: string;
  label: string;
  steps: number[];
}

export interface OutlookPart {
  expected_profit: number | null;
  expected_ks: number | null;
  near_best: [number, number] | null;
}

export interface CalibrationPart {
  x: Axis;
  y: Axis;
  verdict: Verdict;
  figures: Record<string, number>;
  raw: Curves;
  repairs: Record<string, RepairInfo>;
  errors: Record<string, string>;
  backtest: BackTestInfo | null;
  auc_test: AucTest | null;
  segment: [string, Curves] | null;
}

export interface Verdict {
  finding: "miscalibrated" | "well calibrated" | "cannot tell";
  reason: string;
  on_average: string;
  p_value: number;
}

export interface Curves {
  bins: Record<string, Float64Array>;
  corp: Record<string, Float64Array>;
  ece: number;
  ece_by_chance: number;
}

export interface RepairInfo {
  curves: Curves;
  figures: Record<string, number>;
  changes: Record<string, [number, number]>;
  verdict: string;
  measured_on: string;
  cross_fitted: boolean;
}

export interface BackTestInfo {
  grades: string[];
  lights: string[];
  columns: Record<string, Float64Array>;
  doubts: Float64Array;
  verdict: [string, string];
  axis: Axis;
  concentration: number;
  empty: number;
  largest: [string, number];
}

export interface AucTest {
  reference: number;
  verdict: string;
  p_value: number;
}

export interface OriginPart {
  from_file: string | null;
  then: Record<string, number>;
  usual: UsualThreshold | null;
  sought: boolean;
}

export interface UsualThreshold {
  threshold: number;
  reason: "classifier" | "profit" | "ks";
}

export interface Parts {
  current?: CurrentPart;
  verdicts?: VerdictsPart;
  periods?: PeriodsPart;
  classes?: ClassesPart;
  rows?: RowsPart;
  sliders?: SlidersPart;
  outlook?: OutlookPart;
  calibration?: CalibrationPart;
  origin?: OriginPart;
}
