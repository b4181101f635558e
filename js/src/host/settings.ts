/** The traits that Python and the page share. `scene/settings.py` checks each. */

import type { Tree } from "../formulas/scope";

export type Payoff = Record<string, number | undefined>;

export interface Cuts {
  threshold: number;
  review_threshold: number | null;
  /** By segment, or by class. */
  thresholds: Record<string, number> | null;
}

/** `core/policy/goal.py` says what each key means. */
export interface Goal {
  metric: string;
  at_least?: Record<string, number>;
  at_most?: Record<string, number>;
  confidence?: number;
  step?: number;
  sign?: 1 | -1;
  segment?: string;
  each_segment?: true;
  only?: string;
  classes?: unknown[];
  formulas?: Record<string, Tree>;
}

export interface Settings extends Cuts {
  goal: Goal | null;
  higher_is: "positive" | "negative";
  base_rate: number | null;
  payoff: Payoff;
  payoff_per_amount: Payoff;
  step: number | null;
  intervals: boolean;
  focus: string;
  segment: string | null;
  segment_by: string | null;
  reference: string | null;
  simulation: Record<string, number> | null;
  column: string | null;
  segment_column: string | null;
  dialect: string;
  /** By view. */
  log_x: Record<string, boolean>;
  zoom: Record<string, number>;
  panels: string[] | null;
  view: string;
  title: string;
  notes: string;
  currency: string;
  theme: "auto" | "light" | "dark";
  present: boolean;
  trace: boolean;
  /** While true, Python puts off what it does once a change has settled. */
  _dragging: boolean;
  /** Changes with a new focus, to say that any cuts sent along with it are the old model's. */
  _handover: number;
  /** A feature's own settings. */
  [name: string]: unknown;
}

export interface Traits extends Settings {
  _kind: "ROCExplorer" | "KSCutoffPicker" | "CalibrationWidget" | "Workbench";
  /** Only in a file. */
  _offline?: { date: string; version: string; proposes: boolean };
}
