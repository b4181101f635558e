/** The shapes of one class's score distribution: dots, bars or a histogram. */

import { max, min, pairs, sum, transpose } from "d3-array";
import type { Scene } from "../../host/schema";
import type { Scale, TickedAxis } from "../../plot/scale";
import { clamp, linear } from "../../plot/scale";

export interface Lane {
  floor: number;
  height: number;
}

const MOST_DOTS = 150;
const MOST_BARS = 40;
const MOST_DOTS_A_SCORE = 6;
const MOST_GRADES = 12;

export function styleOf({
  scores,
  weighted,
  series: [{ figures }],
}: Scene): "dots" | "bars" | "histogram" {
  const fewRows = scores && figures.rows <= Math.min(MOST_DOTS, MOST_DOTS_A_SCORE * scores.length);
  if (fewRows && !weighted) return "dots";
  return scores && scores.length <= MOST_BARS ? "bars" : "histogram";
}

/** Whether many rows have the axis's highest score, as probabilities of exactly 1 do. */
function isHeapedAtEnd({ axis, stops }: Scene): boolean {
  const end = stops.thresholds.indexOf(axis.high);
  const running = stops.sums.main.pos_weight_below as Float64Array;
  return end >= 0 && running[end] < 0.98 * running[running.length - 1];
}

/** The score axis. Bars and dots need room beyond the outermost scores. */
export function scoreAxis(scene: Scene): TickedAxis {
  const { axis, scores, grades: names } = scene;
  if (names) return { ...linear(-0.6, names.length - 0.2), ticks: [...names.keys()], names };
  const share = { dots: 0.03, bars: 0.6 / Math.max(scores?.length ?? 0, 3), histogram: 0 }[
    styleOf(scene)
  ];
  const top = share || (isHeapedAtEnd(scene) ? 0.04 : 0);
  const span = axis.high - axis.low;
  const grades = scores && scores.length <= MOST_GRADES && scores.every(Number.isInteger);
  if (axis.kind === "linear") {
    return {
      ...linear(axis.low - span * share, axis.high + span * top),
      ticks: grades ? [...scores] : undefined,
    };
  }
  const ratio = axis.high / axis.low;
  const high = axis.high * (axis.kind === "log" ? ratio ** top : 1);
  return { ...axis, low: axis.low / ratio ** share, high };
}

/** The weight in each step between two stops. */
const steps = (running: Float64Array) => pairs(running, (from, to) => to - from);

/** `groups` are the running sums of the rows that share a cutoff. */
export function dots(
  groups: Float64Array[],
  scores: Float64Array,
  x: Scale,
  lane: Lane,
  rows: number,
) {
  const radius = clamp(26 / Math.sqrt(rows), 3.2, 6.5);
  const placed: { score: number; group: number; x: number; level: number }[] = [];
  const counts = groups.map(steps);
  for (const [step, score] of scores.entries()) {
    for (const [group, own] of counts.entries()) {
      for (let row = 0.5; row < own[step]; row++) {
        const dot = { score, group, x: x(score), level: 0 };
        const near = placed.filter((other) => dot.x - other.x < 2 * radius);
        while (near.some((other) => other.level === dot.level)) dot.level++;
        placed.push(dot);
      }
    }
  }
  const rise = Math.min(
    2 * radius + 0.5,
    (lane.height - 2 * radius) / (max(placed, (dot) => dot.level) || 1),
  );
  return placed.map((dot) => ({ ...dot, radius, y: lane.floor - radius - 1 - dot.level * rise }));
}

export function barWidth(scores: Float64Array, x: Scale): number {
  const closest = min(pairs(scores, (a, b) => x(b) - x(a) || Infinity)) ?? Infinity;
  return clamp(0.7 * closest, 3, 44);
}

/** A bar or a bin, in pixels, with the height of each group's rows in it. */
export interface Bar {
  left: number;
  right: number;
  heights: number[];
}

/** Each group's share of a bar's height. */
const shared = (weights: number[], height: number) =>
  weights.map((weight) => (height * weight) / (sum(weights) || 1));

export function bars(groups: Float64Array[], scores: Float64Array, x: Scale, lane: Lane): Bar[] {
  const half = barWidth(scores, x) / 2;
  const weights = transpose<number>(groups.map(steps));
  const tallest = max(weights, (own) => sum(own)) || 1;
  return Array.from(scores, (score, step) => ({
    left: x(score) - half,
    right: x(score) + half,
    heights: shared(weights[step], Math.max(1, (lane.height * sum(weights[step])) / tallest)),
  }));
}

/** Spreads each step evenly between its stops, so that whole-number scores leave no comb. */
export function histogram(
  groups: Float64Array[],
  thresholds: Float64Array,
  x: Scale,
  lane: Lane,
  rows: number,
): Bar[] {
  const count = Math.round(clamp(5 * Math.cbrt(rows), 14, (x.end - x.start) / 6));
  const width = (x.end - x.start) / count;
  const places = thresholds.map((stop) => (x(stop) - x.start) / width);
  const weights = Array.from({ length: count }, () => groups.map(() => 0));
  // What lies past an end of the axis is drawn at that end, but does not set the scale.
  const beyond = new Float64Array(count);
  for (const [group, running] of groups.entries()) {
    for (let step = 0; step + 1 < running.length; step++) {
      const [start, end] = [places[step], places[step + 1]];
      const [weight, first] = [running[step + 1] - running[step], Math.min(start | 0, count - 1)];
      if (start === end && (start === 0 || first === count - 1)) beyond[first] += weight;
      if (end <= first + 1) weights[first][group] += weight;
      else
        for (let bin = first; bin < Math.min(end, count); bin++) {
          const share = (Math.min(end, bin + 1) - Math.max(start, bin)) / (end - start);
          weights[bin][group] += weight * share;
        }
    }
  }
  const tallest = max(weights, (own, bin) => sum(own) - beyond[bin]) || 1;
  return weights.map((own, bin) => ({
    left: x.start + bin * width,
    right: x.start + (bin + 1) * width,
    heights: shared(own, clamp((lane.height * sum(own)) / tallest, 0.75, lane.height)),
  }));
}

const tenths = (pixels: number) => Math.round(10 * pixels) / 10;

/** The line along the tops of some bars. */
export const outline = (all: Bar[], { floor }: Lane) =>
  all
    .map(({ left, right, heights }, at) => {
      const start = at && all[at - 1].right === left ? "" : `M${tenths(left)},${floor}`;
      const end = all[at + 1]?.left === right ? "" : `V${floor}`;
      return `${start}V${tenths(floor - sum(heights))}H${tenths(right)}${end}`;
    })
    .join("");

/**
 * A path for each zone, from the lowest scores to the highest. `cuts` are each group's, in pixels.
 * Where groups' cuts differ, a bar holds rows of several zones, one above the other.
 */
export function zonePaths(all: Bar[], cuts: number[][], { floor }: Lane): string[] {
  const fences = [...new Set(cuts.flat())].sort((a, b) => a - b);
  const paths = ["", ...cuts[0].map(() => "")];
  for (const { left, right, heights } of all) {
    const edges = [left, ...fences.filter((at) => left < at && at < right), right];
    for (const [from, to] of pairs(edges)) {
      const stack = paths.map(() => 0);
      for (const [group, own] of cuts.entries())
        stack[own.filter((cut) => cut <= from).length] += heights[group];
      let base = floor;
      for (const [zone, height] of stack.entries()) {
        if (!(height > 0)) continue;
        const top = tenths(base - height);
        paths[zone] += `M${tenths(from)},${base}V${top}H${tenths(to)}V${base}Z`;
        base = top;
      }
    }
  }
  return paths;
}

export const scoreTitle = ({ models, series, grades }: Scene, isRaw: boolean) =>
  (models.length > 1 ? series[0].name : grades ? "Grade" : "Score") + (isRaw ? ", raw" : "");

/** A threshold in the scores' own precision, as Python compares it with them. */
export function inPrecision(threshold: number, precision: string): number {
  if (precision !== "float16") return precision === "float32" ? Math.fround(threshold) : threshold;
  const unit = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(threshold))), -14) - 10);
  const units = threshold / unit;
  return unit * (Math.abs(units % 1) === 0.5 ? 2 * Math.round(units / 2) : Math.round(units));
}
