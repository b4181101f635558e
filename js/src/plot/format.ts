/** Numbers as people write them. An undefined one is a dash. */

import { format } from "d3-format";
import type { MetricInfo } from "../host/schema";

export type Unit = MetricInfo["unit"] | "rough" | "fine";

const BY_DECIMALS = Array.from({ length: 9 }, (_, decimals) => format(`,.${decimals}f`));
const fixed = (value: number, decimals: number) => BY_DECIMALS[decimals](value);

/** Enough decimals that something small does not read as zero. */
const decimalsFor = (size: number, usual: number, digits = 2) =>
  size > 0 ? Math.min(Math.max(usual, digits - 1 - Math.floor(Math.log10(size) + 1e-9)), 8) : usual;

const FORMATS: Record<Unit, (value: number) => string> = {
  percent(value) {
    const margin = 100 * Math.min(Math.abs(value), Math.abs(1 - value));
    if (margin < 1e-10) return `${fixed(100 * value, 0)}%`;
    return `${fixed(100 * value, decimalsFor(margin, 1, value < 0.5 ? 2 : 1))}%`;
  },
  ratio: (value) => fixed(value, 3),
  rough: (value) => fixed(value, 2),
  fine: (value) => fixed(value, decimalsFor(Math.abs(value), 4, 3)),
  times: (value) => `${fixed(value, value < 100 ? 2 : 0)}×`,
  count(value) {
    const size = Math.abs(value);
    return fixed(value, size >= 100 || Number.isInteger(value) ? 0 : decimalsFor(size, 1));
  },
  money: (value) =>
    fixed(
      value,
      Math.abs(value) >= 100 || Number.isInteger(value) ? 0 : decimalsFor(Math.abs(value), 2),
    ),
  number: (value) => (Math.abs(value) >= 1000 ? fixed(value, 0) : format(".4~g")(value)),
};

export function show(value: number, unit: Unit): string {
  if (Number.isNaN(value)) return "–";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  return FORMATS[unit](value);
}

/** Such as "≈12%": rounded to the power of ten that is nearest to how far off it may be. */
export function estimate(value: number, doubt: number, unit: Unit): string {
  const size = Math.floor(Math.log10(Math.abs(value) || 1));
  const whole = unit === "count" ? 0 : -8;
  // No finer than three digits, and no coarser than one, or than a whole percent. A Gini of
  // 0.04 that may be 0.1 off has not even that one.
  const finest = Math.max(unit === "count" ? 0 : size - 2, whole);
  const coarsest = Math.max(unit === "percent" ? -2 : size, finest, unit === "ratio" ? -1 : -8);
  const power = Math.min(Math.max(Math.round(Math.log10(doubt)), finest), coarsest);
  const rounded = Math.round(value / 10 ** power) * 10 ** power + 0;
  if (unit === "percent")
    return `≈${fixed(100 * Math.min(Math.max(rounded, 0), 1), Math.max(-2 - power, 0))}%`;
  const text = fixed(unit === "count" ? Math.max(rounded, 0) : rounded, Math.max(-power, 0));
  return `≈${text}${unit === "times" ? "×" : ""}`;
}

/** A threshold in full: retyping it gives the same counts. */
export const inFull = (threshold: number) => String(threshold).replace(/^-/, "−");

/** With grades, the lowest one on the threshold's upper side. */
export const cutName = (threshold: number, grades: string[] | null) =>
  grades
    ? (grades[Math.max(Math.ceil(threshold), 0)] ?? `beyond ${grades[grades.length - 1]}`)
    : inFull(threshold);

/** Money with its currency: a sign such as $ goes before, and a code such as EUR after. */
export function withCurrency(text: string, currency: string): string {
  if (!currency || !/\d/.test(text)) return text;
  return /\p{L}$/u.test(currency)
    ? `${text}\u00a0${currency}`
    : text.replace(/\d/, (digit) => currency + digit);
}

/** A large amount as people say it, such as 1.2M. */
export const compact = (value: number, from = 1e6) =>
  Math.abs(value) >= from ? format(".3~s")(value).replace("G", "B") : show(value, "money");

export function tickLabel(value: number, unit?: Unit): string {
  if (unit === "percent")
    return value && value < 1e-6 ? `${format(".3~e")(100 * value)}%` : format(".8~p")(value);
  const size = Math.abs(value);
  if (size >= 1e15 || (size && size < 1e-4)) return format(".6~e")(value);
  if (unit && size >= 1e4) return format("~s")(value).replace("G", "B");
  return format(size >= 1e7 ? ".12~g" : ",.12~g")(value) + (unit === "times" ? "×" : "");
}

export function range(low: number, high: number, unit: Unit): string {
  return `${show(low, unit)}${low < 0 ? " to " : "–"}${show(high, unit)}`;
}

export const pValue = (p: number) => (p < 0.001 ? "p < 0.001" : `p = ${show(p, "ratio")}`);
export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const shortened = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** A typed number, or NaN. A comma is refused: 1,200 could mean two things. */
export function parse(text: string): number {
  const plain = text.trim().replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

/** An estimate, without the digits that it cannot know. */
export const roughly = (value: number) => Number(value.toPrecision(3));
