/** Finding things among the stops. */

import { bisectCenter, bisectLeft } from "d3-array";
import type { Scope } from "../formulas/scope";
import type { MetricInfo, Scene, StopTable } from "../host/schema";
import type { Data } from "./data";

export interface Limit {
  metric: MetricInfo;
  sign: 1 | -1;
  bound: number;
}

export function indexIn(table: StopTable, threshold: number): number {
  const index = bisectLeft(table.thresholds, threshold);
  return table.thresholds[index] === threshold ? index : -1;
}

export const nearestStop = ({ stops }: Scene, threshold: number) =>
  bisectCenter(stops.thresholds, threshold);

/** The stop nearest to a threshold. */
export const onStop = (scene: Scene, threshold: number) =>
  scene.stops.thresholds[nearestStop(scene, threshold)];

/** The highest value's index; of equals, the one that flags fewest. -1 if none is defined. */
function highest(values: Float64Array, { scene, upward }: Data): number {
  const finite = values.filter(Number.isFinite);
  const size = finite.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const top = finite.reduce((most, value) => Math.max(most, value), -Infinity);
  const isBest = (value: number) => value >= top - scene.tie_rounding * size;
  return upward ? values.findLastIndex(isBest) : values.findIndex(isBest);
}

/** How far inside a limit a value is, relative to the bound. Below zero, it breaks the limit. */
export const marginOf = ({ scene }: Data, { sign, bound }: Limit, value: number) =>
  (sign * (value - bound)) / (Math.abs(bound) || 1) + scene.limit_rounding;

/** The best stop within some limits, or else the one that comes nearest to them. */
export function bestStop(data: Data, stops: Scope, metric: MetricInfo, limits: Limit[] = []) {
  const count = data.scene.stops.thresholds.length;
  const merit = stops.column(metric.tree, count).map((value) => value * metric.sign);
  const nearness = merit.map((value) => 0 * value);
  for (const limit of limits) {
    stops.column(limit.metric.tree, count).forEach((value, stop) => {
      nearness[stop] += Math.min(marginOf(data, limit, value), 0);
    });
  }
  const allowed = merit.map((value, stop) => (nearness[stop] === 0 ? value : Number.NaN));
  const reached = allowed.some(Number.isFinite);
  const values = reached ? allowed : nearness;
  const index = highest(values, data);
  return { index, reached, worth: values[index] };
}
