/** What Python sends. `widgets/wire.py` is the other end. */
import type { Tree, Value } from "./formulas";

export type Direction = "positive" | "negative";
export type Cell = "tp" | "fp" | "fn" | "tn";
export type Unit = "percent" | "ratio" | "rough" | "fine" | "times" | "count" | "money" | "number";
export type Payoff = Partial<Record<Cell, number>>;
export type Method = "raw" | "logistic" | "isotonic";
export type Definitions = Record<string, Tree>;

/** Totals, and one running sum for each threshold of a table. */
export type Sums = Record<string, Value>;

export interface Axis {
  kind: "linear" | "log" | "logit";
  low: number;
  high: number;
  /** Values to mark, in place of round ones. */
  ticks?: number[];
}

export interface StopTable {
  thresholds: Float64Array;
  literals: Record<number, string>;
  main: Sums;
  rivals: { sums: Sums; swaps: Sums[] }[];
  segments: Sums[];
  holdout: Sums | null;
}

export interface Figures {
  rows: number;
  /** As observed, whatever base rate is assumed. */
  base_rate: number;
  auc: number;
  auc_low: number;
  auc_high: number;
  gini: number;
  gini_low: number;
  gini_high: number;
  ks: number;
  rough: boolean;
  error_bound: number;
}

export interface Rival {
  name: string;
  higher_is: Direction;
  figures: Figures;
  curve: Sums;
  difference: number;
  interval: [number, number];
  p_value: number;
  test: string;
  sentence: string;
}

export interface Data {
  stops: StopTable;
  /** Whether every split of the rows is a stop. */
  complete: boolean;
  /** The score in each step between stops, when there are few enough to draw one by one. */
  scores: Float64Array | null;
  float32: boolean;
  /** How close two values are equally good, and how close to a limit meets it. */
  rounding: { tie: number; limit: number };
  edges: Float64Array;
  axis: Axis;
  higher_is: Direction;
  formulas: { shared: Definitions } & Record<
    "observed" | "reweighted",
    Record<Direction, Definitions>
  >;
  /** By language, the code before and after the threshold. */
  rule: Record<string, [string, string]>;
  column: string;
  figures: Figures;
  average_precision: number;
  computed_for: Pick<Settings, "base_rate" | "payoff" | "payoff_per_amount" | "simulation">;
  reversed: boolean;
  dropped: number;
  weighted: boolean;
  /** Amounts are sent only once a payoff or a metric uses them. */
  has_amounts: boolean;
  could_have_amounts: boolean;
  name: string;
  models: string[];
  rivals: Rival[];
  segments: { name: string; figures: Figures }[];
  holdout: { figures: Figures; psi: number } | null;
  notes: string[];
}

export interface Metric {
  name: string;
  label: string;
  unit: Unit;
  sign: 1 | -1;
  tree: Tree;
}

export interface Curves {
  verdict: string;
  bins: Record<"rows" | "predicted" | "observed" | "low" | "high", Float64Array>;
  corp: Record<"lower" | "upper" | "observed", Float64Array>;
}

export type Repair = Curves &
  Record<"brier" | "log_loss" | "gini", [before: number, after: number]> & {
    figures: Record<"slope" | "intercept" | "ece", number>;
    change: string;
    measured_on: string;
  };

export interface Calibration {
  axis: Axis;
  figures: Record<
    | "brier"
    | "log_loss"
    | "gini"
    | "ece"
    | "miscalibration"
    | "discrimination"
    | "uncertainty"
    | "slope"
    | "intercept"
    | "spiegelhalter_p"
    | "certain_and_wrong",
    number
  >;
  raw: Curves;
  repairs: Partial<Record<Method, Repair>>;
  errors: Partial<Record<Method, string>>;
  segment: (Curves & { name: string }) | null;
  computed_for: Pick<Settings, "bins" | "strategy">;
}

export type Words = Record<
  "positive" | "negative" | "positives" | "negatives" | "flag" | "pass" | "flagged" | "passed",
  string
>;

/** The public traits, which the page may set. */
export interface Settings {
  threshold: number;
  higher_is: Direction;
  base_rate: number | null;
  payoff: Payoff;
  payoff_per_amount: Payoff;
  intervals: boolean;
  focus: string;
  segment: string | null;
  simulation: Record<string, number> | null;
  panels: string[] | null;
  view: string;
  title: string;
  theme: "auto" | "light" | "dark";
  present: boolean;
  method: Method;
  bins: number | number[];
  strategy: string;
}

export interface Traits extends Settings {
  _kind: "ROCExplorer" | "KSCutoffPicker" | "CalibrationWidget" | "Workbench";
  _data: Data;
  _exact: StopTable | null;
  _words: Words;
  _metrics: { known: Metric[]; chosen: string[] | null };
  _resampled: {
    band?: Record<"fpr" | "low" | "high", Float64Array>;
    cutoff?: [number, number];
    metric?: string;
    error?: string;
  } | null;
  _calibration: Calibration | null;
  /** The name of long work that Python has yet to finish. */
  _busy: string | null;
  _offline?: boolean;
}

const ARRAYS = { u2: Uint16Array, u4: Uint32Array, f4: Float32Array, f8: Float64Array };

/** A copy, since a host's view may start at an offset that a typed array cannot. */
function bytesOf(data: string | ArrayBuffer | ArrayBufferView): Uint8Array<ArrayBuffer> {
  if (typeof data === "string") return Uint8Array.from(atob(data), (char) => char.charCodeAt(0));
  if (!ArrayBuffer.isView(data)) return new Uint8Array(data);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
}

export function decode(value: unknown): unknown {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(decode);
  if ("$type" in value) {
    const { $type, data } = value as { $type: keyof typeof ARRAYS | "number"; data: string };
    if ($type === "number") return Number(data);
    return Float64Array.from(new ARRAYS[$type](bytesOf(data).buffer));
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item)]));
}
