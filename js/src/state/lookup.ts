/** Any series' sums under a whole policy. This is the page's mirror of `core/decision.py`. */
import type { Sums, Value } from "../formulas/scope";
import { Scope } from "../formulas/scope";
import type { SeriesInfo, StopTable } from "../host/schema";
import type { Cuts } from "../host/settings";
import type { Data } from "./data";
import { shiftedBy } from "./doubt";
import { indexIn } from "./stops";

export type CutName = "threshold" | "review_threshold";
/** A common cut, or one segment's own cutoff. */
export type Handle = CutName | { segment: string };

export interface Lookup {
  /** True while only Python knows the counts at one of the cuts. Every figure is then NaN. */
  pending: boolean;
  /** Formulas of the main series under the whole policy. */
  now: Scope;
  of(series: SeriesInfo, policy?: Cuts): Scope;
  /** Formulas of a series at one threshold, as if it were the whole policy. */
  alone(threshold: number, series?: SeriesInfo): Scope;
  /** Formulas of a series with one handle at every stop in turn, and the rest of a policy held. */
  along(handle: Handle, series?: SeriesInfo, held?: Cuts): Scope;
  /** A rival's cutoff for a segment that has its own, on the rival's scale. */
  matchedCut(rival: SeriesInfo, segment: string): number;
  /** The table that holds a threshold, and its place there: -1 if none does. */
  locate(threshold: number): [table: StopTable, index: number];
}

export const hasOwn = (cuts: Cuts, segment: string | null) =>
  segment !== null && Object.hasOwn(cuts.thresholds ?? {}, segment);

export const isBySegment = (cuts: Cuts) => Object.keys(cuts.thresholds ?? {}).length > 0;

/** A segment's threshold, which is the common one unless it has its own. */
export const cutFor = (cuts: Cuts, segment: string | null) =>
  hasOwn(cuts, segment) ? (cuts.thresholds?.[segment as string] as number) : cuts.threshold;

/** With one handle moved. A common cut that meets the other pushes it along. */
export function withMoved(cuts: Cuts, handle: Handle, value: number, upward: boolean): Cuts {
  if (typeof handle === "object")
    return { ...cuts, thresholds: { ...cuts.thresholds, [handle.segment]: value } };
  const [more, fewer] = upward ? [Math.min, Math.max] : [Math.max, Math.min];
  const { threshold, review_threshold: review } = cuts;
  return handle === "threshold"
    ? { ...cuts, threshold: value, review_threshold: review === null ? null : more(review, value) }
    : { ...cuts, threshold: fewer(threshold, value), review_threshold: value };
}

/** Where a cut is with a handle at the lowest stop and at the highest. A held cut has one place. */
type Reach = [low: number, high: number];

/** The sums that add up over groups of rows. */
const ADDS = /^(pos|neg|unlabelled|labelled|unknown)_(?!scale)/;
/** `scene/rivals.py` says what a rival's sums hold under these endings. */
const [OWN, REVIEW] = [":own", ":review"];

function added(values: Value[]): Value {
  const columns = values.filter((value) => typeof value !== "number");
  let rest = 0;
  for (const value of values) if (typeof value === "number") rest += value;
  if (!columns.length) return rest;
  const total = new Float64Array(columns[0].length).fill(rest);
  for (const column of columns) for (let at = 0; at < total.length; at++) total[at] += column[at];
  return total;
}

/** The rows of several series as one. */
export const together = (scopes: Scope[]) =>
  scopes.length === 1
    ? scopes[0]
    : Scope.from(scopes, (each) => (name) => {
        const found = each[0].find(name);
        return typeof found === "number" && ADDS.test(name)
          ? added(each.map((scope) => scope.number(name)))
          : found;
      });

export function lookUp(data: Data, exact: StopTable | null, cuts: Cuts): Lookup {
  const { scene, main, upward } = data;
  const { thresholds } = scene.stops;
  const flaggingMore = upward ? Math.min : Math.max;

  function locate(threshold: number): [StopTable, number] {
    const index = indexIn(scene.stops, threshold);
    return index < 0 && exact ? [exact, indexIn(exact, threshold)] : [scene.stops, index];
  }

  function sumsAt(key: string, [low, high]: Reach): Sums {
    if (low < high) {
      const [first, last] = [low, high].map((end) => sumsAt(key, [end, end]));
      const sums: Sums = { threshold: thresholds, ...scene.stops.sums[key] };
      if (low === -Infinity && high === Infinity) return sums;
      for (const [name, column] of Object.entries(sums)) {
        if (typeof column === "number") continue;
        sums[name] = column.map((sum, stop) =>
          thresholds[stop] < low
            ? (first[name] as number)
            : thresholds[stop] > high
              ? (last[name] as number)
              : sum,
        );
      }
      return sums;
    }
    const [[table, index], sums] = [locate(low), { threshold: low } as Sums];
    const found = table.sums[key] ?? scene.stops.sums[key];
    for (const name in found) {
      const sum = found[name];
      sums[name] = typeof sum === "number" ? sum : (sum[index] ?? Number.NaN);
    }
    return sums;
  }

  /** Under a policy that runs from `first` to `last` as a handle moves. */
  function under(series: SeriesInfo, first: Cuts, last = first): Scope {
    const reviewing = first.review_threshold !== null;
    const review = [first.review_threshold, last.review_threshold] as Reach;
    const isRival = series.relation === "same";

    const rivalsReview = (key: string) =>
      sumsAt(key + REVIEW in scene.stops.sums ? key + REVIEW : key, review);

    /** One group's sums at its cutoff, and at its review threshold. */
    function counted(key: string, segment: string | null): [Sums, Sums] {
      const reach: Reach = [cutFor(first, segment), cutFor(last, segment)];
      const outer = sumsAt(isRival && hasOwn(first, segment) ? key + OWN : key, reach);
      if (!reviewing) return [outer, outer];
      // A segment's cutoff that lies past the review threshold leaves its band empty.
      if (!isRival)
        return [outer, sumsAt(key, reach.map((end, at) => flaggingMore(end, review[at])) as Reach)];
      const inner = rivalsReview(key);
      const isPast = outer.threshold < inner.threshold === (series.higher_is === "positive");
      return [outer, isPast ? outer : inner];
    }

    const whole = counted(series.key, series.segment);
    const isInPieces = isBySegment(first) && series.segment === null;
    const groups = isInPieces ? series.pieces.map(([name, key]) => counted(key, name)) : [whole];
    const sums = { ...whole[0] };
    // At a cut that all its pieces share, a file knows the main rows better than their pieces.
    const isShared = (side: number) =>
      series.relation === "main" &&
      !scene.estimated && // or else its pieces may not add up to it
      first === last &&
      groups.every((both) => both[side].threshold === whole[side].threshold);
    const sources = [0, 1].map((side) => (isShared(side) ? [whole] : groups));
    const total = (name: string, side: number) =>
      groups.length ? added(sources[side].map((both) => both[side][name] ?? 0)) : Number.NaN;
    for (const name in whole[0]) {
      const isBelow = name.endsWith("_below");
      if (isInPieces && ADDS.test(name) && (isBelow || groups.length)) sums[name] = total(name, 0);
      if (reviewing && isBelow) sums[`${name}_review`] = total(name, 1);
    }
    // A rival's may lie past its common cutoff, and still hold for the segments that have their own.
    if (reviewing)
      sums.review_threshold = (isRival ? rivalsReview(series.key) : whole[1]).threshold;
    const places = (side: number) => sources[side].map((both) => both[side].threshold as number);
    const { doubt } = series;
    const shifted =
      doubt && first === last ? shiftedBy(doubt, sums, [0, 1].map(places), first.threshold) : null;
    return data.scopeOf(series, sums, reviewing, shifted);
  }

  const lone = (threshold: number) => ({ threshold, review_threshold: null, thresholds: null });
  const { threshold, review_threshold: review, thresholds: own } = cuts;
  const numbers = [threshold, review ?? threshold, ...Object.values(own ?? {})];
  const pending =
    numbers.some((cut) => locate(cut)[1] < 0) || (isBySegment(cuts) && !main.pieces.length);
  return {
    pending,
    now: under(main, pending ? { ...lone(Number.NaN), review_threshold: review } : cuts),
    of: (series, policy = cuts) => under(series, policy),
    alone: (threshold, series = main) => under(series, lone(threshold)),
    along: (handle, series = main, held = cuts) =>
      under(
        series,
        withMoved(held, handle, -Infinity, upward),
        withMoved(held, handle, Infinity, upward),
      ),
    matchedCut(rival, segment) {
      const [[, key] = [], cut] = [
        rival.pieces.find(([n]) => n === segment),
        cutFor(cuts, segment),
      ];
      return key ? (sumsAt(key + OWN, [cut, cut]).threshold as number) : Number.NaN;
    },
    locate,
  };
}
