/**
 * A file's estimates. Each figure is computed twice, the second time with every estimated sum moved
 * by its typical error. If the two differ, the figure is an estimate, and about that far off.
 */
import type { Sums } from "../formulas/scope";
import type { Doubt } from "../host/schema";

/** Unlike factors, so that the errors of a total and of two cuts cannot cancel. */
const [OF_TOTAL, OF_CUT, OF_REVIEW] = [0.37, 1, -0.6];
const SIDES = ["pos", "neg", "unlabelled"];

const same = (first: number[], second: number[]) =>
  first.length === second.length && first.every((cut, at) => cut === second[at]);

/** Each cut has a factor of its own too, or a band between two estimates would seem exact. */
const unevenly = (shareBelow: number) => 1 + Math.sin(1000 * shareBelow) / 2;

/**
 * `outer` and `inner` are each group's cutoff and review threshold. `common` is the cutoff of the
 * model in focus. Null if all is exact.
 */
export function shiftedBy(
  doubt: Doubt,
  sums: Sums,
  [outer, inner]: number[][],
  common: number,
): Sums | null {
  const shifts: Sums = {};
  const weight = (end: string) =>
    SIDES.reduce((sum, side) => sum + ((sums[`${side}_weight${end}`] as number) ?? 0), 0);
  for (const [total, shift] of Object.entries(doubt.shifts)) {
    const exact = doubt.exact[total.slice(total.indexOf("_") + 1)] ?? [];
    function move(name: string, cuts: number[], factor: number) {
      if (name in sums && !exact.some((known) => same(known, cuts)))
        shifts[name] = (sums[name] as number) + factor * shift;
    }
    // Below a cut that no row is below there is nothing, and past the last row, the total.
    function moveBelow(end: string, cuts: number[], factor: number) {
      if (weight(end) === weight("")) move(total + end, [], OF_TOTAL);
      else if (weight(end) !== 0 || Number.isNaN(shift))
        move(total + end, cuts, factor * unevenly(weight(end) / weight("")));
    }
    // What only one of two models flags has no total, and moves with the cutoff.
    if (total.includes("_only_")) move(total, [common], OF_CUT);
    else move(total, [], OF_TOTAL);
    moveBelow("_below", outer, OF_CUT);
    moveBelow("_below_review", inner, same(inner, outer) ? OF_CUT : OF_REVIEW);
  }
  return Object.keys(shifts).length ? { ...sums, ...shifts } : null;
}
