/** What a search claims. Each claim is made of the cuts and figures that are on screen. */
import type { reading } from "../controls/reading";
import type { Scope } from "../formulas/scope";
import type { MetricInfo } from "../host/schema";
import { shortened, show } from "../plot/format";
import type { Data } from "../state/data";
import { isBySegment } from "../state/lookup";
import type { Found } from "../state/search";
import type { Limit } from "../state/stops";
import { marginOf } from "../state/stops";

const listed = (items: string[]) =>
  items.length > 2 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join(" and ");

/** Which cuts it moved, where the policy has several. */
export function whatMoved({ from, cuts }: Found, { words }: Data, now: Scope): string {
  const hasBand = cuts.review_threshold !== null;
  if (!hasBand && !isBySegment(cuts)) return "";
  const own = Object.entries(cuts.thresholds ?? {});
  const changed = own.filter(([name, cut]) => from.thresholds?.[name] !== cut);
  const moved = [
    changed.length > 1
      ? "the segments’ cutoffs"
      : changed.length > 0 && `the cutoff for ${shortened(changed[0][0], 24)}`,
    cuts.threshold !== from.threshold && `the ${own.length ? "common " : ""}cutoff`,
    cuts.review_threshold !== from.review_threshold && "the review threshold",
  ].filter((each) => typeof each === "string");
  const held = own.length > 0 && !changed.length ? " The segments keep their own." : "";
  const emptied =
    hasBand && now.number("reviewed") === 0 ? ` No ${words.row} is ${words.review.done}.` : "";
  return `${moved.length ? `Moved ${listed(moved)}.${held}` : "Nothing moved."}${emptied}`;
}

/** How far it looked, if Python has not vouched for it. */
export function howFound({ searched, by, needsPython }: Found, { scene }: Data): string {
  const stops = `the ${show(scene.stops.thresholds.length, "count")} cutoffs in this page`;
  if (needsPython && by !== "python") return "";
  return {
    python: searched ?? "",
    "every split": "",
    stops: `This is the best of ${stops}.`,
    estimates: `By its estimates, this is the best of ${stops}.`,
    turns: `This is the best that was found among ${stops}.`,
    "nearest stop": `Of ${stops}, this is the nearest to the best one.`,
  }[by];
}

function chanceInWords(chance: number): string {
  const share =
    chance > 0.99
      ? "over 99%"
      : chance < 0.01
        ? "under 1%"
        : `about ${Math.round(20 * chance) * 5 || 1}%`;
  return `The chance that it holds on new data is ${share.replace("100", "99")}.`;
}

/** Whether a goal is met, and the sentence that says so. `now` is null while it is pending. */
export function goalInWords(
  found: Found,
  data: Data,
  now: Scope | null,
  live: boolean,
  read: typeof reading,
): [met: boolean, words: string] {
  const { limits, by, confident, chance, error } = found;
  if (error) return [false, error];
  if (!now || (found.needsPython && by !== "python")) return [false, "Waiting for Python."];
  const figures = listed(
    limits.map(
      ({ metric: { label, tree, unit } }) =>
        `${label.toLowerCase()} ${read(now.figure(tree), unit, false)}`,
    ),
  );
  const isMet = limits.every((limit) => marginOf(data, limit, now.number(limit.metric.tree)) >= 0);
  if (found.reached && isMet) {
    if (confident)
      return [true, `Met, with ${figures} here: it holds on new data, with 95% confidence.`];
    const caution =
      live || limits[0].metric.unit !== "percent"
        ? ""
        : `That is on these ${data.words.rows}; new data may miss a limit that is only just met.`;
    return [true, `Met, with ${figures}. ${chance == null ? caution : chanceInWords(chance)}`];
  }
  if (confident) {
    const advice = "Nothing moved. Loosen the limit, or use more rows.";
    return [false, `These rows cannot promise that for new data, with 95% confidence. ${advice}`];
  }
  const isCertain = by === "python" || by === "every split";
  const verdict = isCertain ? "Out of reach" : "No cutoff that was tried reaches that";
  return [false, `${verdict}. The nearest is ${figures}.`];
}

export const lowered = (label: string) => label.replace(/^.[a-z]/, (start) => start.toLowerCase());

export const objectiveInWords = ({ label, sign, unit }: MetricInfo) =>
  `${sign > 0 ? "most" : unit === "count" ? "fewest" : "least"} ${lowered(label)}`;

export const boundInWords = ({ metric, sign, bound }: Limit, read: typeof reading) =>
  `${lowered(metric.label)} at ${sign > 0 ? "least" : "most"} ${read(bound, metric.unit, false)}`;
