/** The curves that CurvePlot can draw. */
import type { Session } from "../model/session";
import type { Corner } from "../plot/marks";

type Reference = (x: number, baseRate: number) => number;

export interface CurveView {
  label: string;
  x: string;
  y: string;
  legend: Corner;
  /** What random scores would give, and what perfect ones would. */
  chance: Reference;
  perfect?: Reference;
  /** Precision holds between recalls, as average precision counts it. */
  stepped?: boolean;
}

const diagonal: Reference = (x) => x;
const level: Reference = (_, baseRate) => baseRate;

export const CURVES: Record<string, CurveView> = {
  roc: { label: "ROC curve", x: "fpr", y: "recall", legend: "bottom right", chance: diagonal },
  pr: {
    label: "Precision-recall curve",
    x: "recall",
    y: "precision",
    legend: "top right",
    chance: level,
    stepped: true,
  },
  cap: {
    label: "CAP curve",
    x: "flag_rate",
    y: "recall",
    legend: "bottom right",
    chance: diagonal,
    perfect: (x, baseRate) => Math.min(x / baseRate, 1),
  },
  lift: { label: "Lift curve", x: "flag_rate", y: "lift", legend: "top right", chance: () => 1 },
};

const APPROVALS: CurveView = {
  label: "Strategy curve",
  x: "approval_rate",
  y: "bad_rate",
  legend: "bottom right",
  chance: level,
};
const ALERTS: CurveView = { ...APPROVALS, x: "flag_rate", y: "precision", legend: "top right" };

/** Lenders think of whom they approve; everyone else of what they flag. */
export const isLending = (s: Session) => s.words.pass === "approve";

export const strategyCurve = (s: Session) => (isLending(s) ? APPROVALS : ALERTS);

export const cutoffRates = (s: Session) =>
  isLending(s)
    ? ["approval_rate", "bad_rate", "recall", "precision"]
    : ["flag_rate", "precision", "recall", "fpr"];
