/** How a policy differs from the rule in production, in words. */
import { reading } from "../controls/reading";
import { CELLS, REVIEW_CELLS } from "../formulas/printer";
import type { Figure, Tree } from "../formulas/scope";
import { Scope } from "../formulas/scope";
import type { Unit } from "../plot/format";
import { compact, withCurrency } from "../plot/format";
import type { Data } from "../state/data";

/** Less than this is rounding, and no change. */
const ROUNDING = 1e-9;

export const changeOf = (now: Scope, today: Scope, tree: Tree): Figure =>
  Scope.from([now, today], (both) => () => both[0].number(tree) - both[1].number(tree)).figure(
    "change",
  );

function sizeOf({ value, doubt }: Figure, unit: Unit, currency: string): string {
  const size = { value: Math.abs(value), doubt };
  if (unit !== "money") return reading(size, unit, false);
  return withCurrency(doubt ? reading(size, unit, false) : compact(size.value), currency);
}

/** Such as "+4.1 pts". */
export function changeInBrief(change: Figure, unit: Unit, currency: string): string {
  if (Number.isNaN(change.value + change.doubt)) return "";
  if (Math.abs(change.value) < 1e-12 && !change.doubt) return "as today";
  const text = sizeOf(change, unit, currency).replace("%", " pts");
  return text.replace(/^≈?/, (mark) => mark + (change.value < 0 ? "−" : "+"));
}

/** The rates that the sentence speaks of, with their names in it. */
function ratesOf({ words, metric }: Data, reviews: boolean): string[][] {
  const named = (name: string) => [name, metric(name).label.replace(/^./, (c) => c.toLowerCase())];
  const rates =
    words.subject === "passed"
      ? [named("approval_rate"), ["bad_rate", `${words.positive} rate`]]
      : [named("flag_rate"), named("precision")];
  return reviews ? [...rates, named("review_rate")] : rates;
}

/** Such as "approval rate up from 67.1%, bad rate as today, profit up by €1.2M." */
export function changeInWords(data: Data, now: Scope, today: Scope, currency: string): string {
  const change = (name: string) => changeOf(now, today, name);
  const isSame = ({ value, doubt }: Figure) => Math.abs(value) < ROUNDING && !doubt;
  const money = change("profit");
  if (Number.isNaN(change("flag_rate").value)) return "…";
  const counts = [...CELLS, ...REVIEW_CELLS, "flagged", "approved"].map(change);
  if (counts.every(isSame) && !(Math.abs(money.value) > 1e-6)) return "the same totals.";

  function beside([name, label]: string[]) {
    const [here, there] = [now, today].map((s) => reading(s.figure(name), "percent", false));
    const moved = change(name);
    const how = isSame(moved)
      ? "as today"
      : here === there
        ? "about as today"
        : `${moved.value > 0 ? "up" : "down"} from ${there}`;
    return !Number.isNaN(moved.value) && `${label} ${how}`;
  }

  const reviews = now.number("reviewed") > 0 || today.number("reviewed") > 0;
  const parts = [
    ...ratesOf(data, reviews).map(beside),
    data.hasPayoff &&
      !Number.isNaN(money.value) &&
      (Math.abs(money.value) < 1e-6 && !money.doubt
        ? "profit as today"
        : `profit ${money.value < 0 ? "down" : "up"} by ${sizeOf(money, "money", currency)}`),
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

/** As long as that sentence can get, to hold its room during a drag. */
export function widestChange(data: Data, reviews: boolean, currency: string) {
  const rates = ratesOf(data, reviews).map(([, label]) => `${label} down from 00.0%, `);
  return `${rates.join("")}${data.hasPayoff ? `profit down by 000,000 ${currency}` : ""} 00`;
}
