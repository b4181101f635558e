/** One number: exact, marked as an estimate, or visibly pending. */
import type { Figure } from "../formulas/scope";
import type { Unit } from "../plot/format";
import { compact, estimate, show, withCurrency } from "../plot/format";
import { useDecision } from "../state/decision";
import { useHost } from "../state/host";

/** One that could be anything is unknown. */
function known(given: Figure | number): Figure {
  if (typeof given === "number") return { value: given, doubt: 0 };
  return Number.isNaN(given.doubt + given.value) ? { value: Number.NaN, doubt: 0 } : given;
}

export function reading(given: Figure | number, unit: Unit, pending: boolean): string {
  const { value, doubt } = known(given);
  return pending ? "…" : doubt ? estimate(value, doubt, unit) : show(value, unit);
}

/** Like `reading`, with the widget's currency. Money longer than `room` is shortened, never cut. */
export function useReading(room = 16) {
  const { currency } = useHost().traits;
  const { pending } = useDecision();
  return (given: Figure | number, unit: Unit, waiting = pending) => {
    const text = withCurrency(reading(given, unit, waiting), unit === "money" ? currency : "");
    if (unit !== "money" || text.length <= room) return text;
    const { value, doubt } = known(given);
    return withCurrency((doubt ? "≈" : "") + compact(value, 1e3), currency);
  };
}

/** The unrounded number for programs that read the page. */
export function exactly(given: Figure | number, pending = false) {
  const { value, doubt } = known(given);
  return {
    "data-value": pending ? undefined : String(value),
    "data-estimate": !pending && doubt ? "" : undefined,
  };
}
