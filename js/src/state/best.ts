/** The page's own answer to a goal, among its stops. `core/search/whole_policy.py` is exact. */
import { greatest, range } from "d3-array";
import type { Tree } from "../formulas/scope";
import type { MetricInfo, SeriesInfo } from "../host/schema";
import type { Cuts } from "../host/settings";
import type { Data } from "./data";
import { alike } from "./data";
import type { Decision } from "./decision";
import type { CutName, Handle } from "./lookup";
import { cutFor, hasOwn, isBySegment, withMoved } from "./lookup";
import type { Limit } from "./stops";
import { bestStop } from "./stops";

export interface Sought {
  /** Its `sign` says whether the most or the least is wanted. */
  metric: MetricInfo;
  limit?: Limit;
  /** The most that may be reviewed, as a share. */
  capacity?: number;
  /** Whether the limit must hold on new data. */
  confident?: boolean;
  /** Whether every segment's own cutoff is wanted. */
  bySegment?: boolean;
  /** The one common cut that may move. */
  only?: CutName;
}

export interface Best {
  cuts: Cuts;
  reached: boolean;
  /** What was tried. */
  by: "python" | "every split" | "stops" | "estimates" | "turns" | "nearest stop";
  error?: string | null;
}

/** For a pair of cuts: how many review thresholds are tried, with Python to follow and without. */
const TRIED = { live: 24, alone: 500 };

/** Its limit, and beside a review band the reviewers' capacity. */
export function limitsOf({ metric }: Data, { limit, capacity = 1 }: Sought, cuts: Cuts): Limit[] {
  const isCapped = cuts.review_threshold !== null && capacity < 1;
  const reviewers: Limit = { metric: metric("review_rate"), sign: -1, bound: capacity };
  return [...(limit ? [limit] : []), ...(isCapped ? [reviewers] : [])];
}

/** In a file: the stops nearest to Python's optimum, while the rest is as it was then. */
export function keptOptimum(data: Data, decision: Decision, name: string): Partial<Cuts> | null {
  const { cuts, opening, segment } = decision;
  const isAsThen =
    data.settled &&
    segment === null &&
    (cuts.review_threshold === null) === (opening.review_threshold === null) &&
    alike(cuts.thresholds ?? {}, opening.thresholds ?? {});
  return isAsThen ? (data.scene.optima[name] ?? null) : null;
}

/** The common cuts that a goal depends on. */
function freeCuts({ main }: Data, cuts: Cuts, sought: Sought, limits: Limit[]): CutName[] {
  const moving = [sought, ...limits].flatMap(({ metric }) => metric.cuts);
  const wanted: CutName[] = sought.only
    ? [sought.only]
    : cuts.review_threshold === null || !moving.length
      ? ["threshold"]
      : [...new Set(moving)].toSorted().toReversed();
  const eachHasOne = isBySegment(cuts) && main.pieces.every(([name]) => hasOwn(cuts, name));
  return wanted.filter((cut) => cut !== "threshold" || !eachHasOne);
}

export function bestOfStops(data: Data, decision: Decision, sought: Sought, live: boolean): Best {
  const { scene, main, upward, metric: named } = data;
  const { thresholds } = scene.stops;
  const { cuts: start, segment } = decision;
  const { metric } = sought;
  const limits = limitsOf(data, sought, start);

  function best(cuts: Cuts, handle: Handle, series: SeriesInfo = main) {
    const found = bestStop(data, decision.along(handle, series, cuts), metric, limits);
    const value = thresholds[found.index];
    return { ...found, cuts: found.index < 0 ? cuts : withMoved(cuts, handle, value, upward) };
  }

  function forEachSegment(): Cuts {
    const segments = scene.series.filter((series) => series.segment !== null);
    const turn = (held: Cuts) =>
      segments.reduce((cuts, own) => best(cuts, { segment: own.name }, own).cuts, held);
    const cuts = turn(start);
    // Until Python has sent the segments' pieces, the whole policy cannot be counted.
    if (start.review_threshold === null || !main.pieces.length) return cuts;
    return turn(best(cuts, "review_threshold").cuts);
  }

  function ofPair(stride: number) {
    const stops = range(0, thresholds.length, stride);
    const each = (upward ? stops.reverse() : stops).map((stop) =>
      best(withMoved(start, "review_threshold", thresholds[stop], upward), "threshold"),
    );
    const met = each.filter(({ reached }) => reached);
    const found = greatest(met.length ? met : each, ({ worth }) => worth) ?? each[0];
    return stride > 1 ? best(best(found.cuts, "review_threshold").cuts, "threshold") : found;
  }

  function ofSegment(name: string) {
    const found = best(start, { segment: name });
    const review = start.review_threshold;
    const counts = [sought, ...limits].some((each) => each.metric.cuts.includes("threshold"));
    // Short of the review threshold, a segment's cutoff has no say in who is let through.
    const fewer = upward ? Math.max : Math.min;
    const cut = cutFor(found.cuts, name);
    if (review === null || counts || fewer(cut, review) !== cut) return found;
    const kept = fewer(cutFor(start, name), review);
    return { ...found, cuts: withMoved(start, { segment: name }, kept, upward) };
  }

  if (sought.bySegment) return { cuts: forEachSegment(), reached: true, by: "turns" };
  const free = freeCuts(data, start, sought, limits);
  const isPlain = !limits.length && metric.sign === named(metric.name).sign;
  const kept = isPlain && !(sought.only && start.review_threshold !== null) && !scene.complete;
  const optimum = kept && keptOptimum(data, decision, metric.name);
  if (optimum) {
    const moves = Object.entries(optimum) as [CutName, number][];
    const cuts = moves.reduce((held, [cut, value]) => withMoved(held, cut, value, upward), start);
    return { cuts, reached: true, by: "nearest stop" };
  }
  if (segment === null && !free.length) {
    const error = "Every segment has a cutoff of its own. Select the one to move.";
    return { cuts: start, reached: false, by: "stops", error };
  }
  const isPair = segment === null && free.length > 1;
  const stride = isPair ? Math.ceil(thresholds.length / (live ? TRIED.live : TRIED.alone)) : 1;
  const handle = segment === null ? free[0] : { segment };
  const { cuts, reached, index } =
    segment !== null ? ofSegment(segment) : isPair ? ofPair(stride) : best(start, free[0]);
  // The proposal may be exact where all around it is not, so a stop beside the answer tells.
  const beside = withMoved(cuts, handle, thresholds[Math.max(index - 1, 1)], upward);
  const isRough = (tree: Tree) =>
    [cuts, beside].some((each) => decision.of(main, each).figure(tree).doubt !== 0);
  const trees = [sought, ...limits].map((each) => each.metric.tree);
  const isEstimated = trees.some((tree) => isRough(tree));
  const whole = isEstimated ? "estimates" : scene.complete ? "every split" : "stops";
  const error = index < 0 ? `${metric.label} is undefined at every threshold.` : null;
  return { cuts, reached, by: stride > 1 ? "turns" : whole, error };
}
