/** Looking things up among the stops. */
import { bisectCenter, bisectLeft } from "d3-array";
import type { Scope } from "./formulas";
import type { Data, Metric, StopTable, Sums } from "./wire";

export interface Limit {
  metric: Metric;
  sign: 1 | -1;
  bound: number;
}

export function indexIn(table: StopTable | null, threshold: number): number {
  const index = table ? bisectLeft(table.thresholds, threshold) : -1;
  return table?.thresholds[index] === threshold ? index : -1;
}

export const nearestStop = (data: Data, threshold: number) =>
  bisectCenter(data.stops.thresholds, threshold);

const NEARBY = 0.03;

/** An export leaves some stops of a small sample out. This finds one nearby that it kept, or -1. */
export function nearestKnown(sums: Sums, index: number): number {
  const column = sums.pos_weight_below as Float64Array;
  for (let reach = 0; index >= 0 && reach <= Math.max(1, NEARBY * column.length); reach++) {
    const found = [index - reach, index + reach].find((place) => column[place] >= 0);
    if (found !== undefined) return found;
  }
  return -1;
}

/** The highest value's index; of equals, the one that flags fewest. -1 if none is defined. */
function highest(values: Float64Array, data: Data): number {
  const finite = values.filter(Number.isFinite);
  const size = finite.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const top = finite.reduce((most, value) => Math.max(most, value), -Infinity);
  const isBest = (value: number) => value >= top - data.rounding.tie * size;
  return data.higher_is === "positive" ? values.findLastIndex(isBest) : values.findIndex(isBest);
}

/** The best stop within a limit, or the stop that comes nearest to the limit. */
export function bestStop(data: Data, stops: Scope, metric: Metric, limit?: Limit) {
  const merit = stops.column(metric.tree, data.stops.thresholds.length).map((v) => v * metric.sign);
  if (!limit) return { index: highest(merit, data), reached: true };
  const margin = stops
    .column(limit.metric.tree)
    .map((value, index) => limit.sign * (value - limit.bound) + 0 * merit[index]);
  const slack = data.rounding.limit * (Math.abs(limit.bound) || 1);
  const index = highest(
    merit.map((value, place) => (margin[place] >= -slack ? value : Number.NaN)),
    data,
  );
  return { index: index < 0 ? highest(margin, data) : index, reached: index >= 0 };
}
