/** One number: exact, or visibly pending. */
import type { Unit } from "../model/wire";
import { show } from "../plot/format";

export const reading = (value: number, unit: Unit, pending: boolean) =>
  pending ? "…" : show(value, unit);

/** The unrounded number for programs that read the page. */
export const exactly = (value: number, pending = false) => ({
  "data-value": pending ? undefined : String(value),
});
