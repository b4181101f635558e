/** The rule in production. */
import { useMemo } from "preact/hooks";
import type { Scope } from "../formulas/scope";
import type { SeriesInfo } from "../host/schema";
import type { Data } from "./data";
import { useData } from "./data";

/** Formulas under that rule: of a segment's rows, or else of all. Null if there is no such rule. */
export function todayOf({ scene, main, scopeOf }: Data, series: SeriesInfo = main): Scope | null {
  const { current } = scene.parts;
  const rows = series.role === "segment" ? series : main;
  const own = current?.sums[rows.key];
  return own ? scopeOf(rows, own.sums, current.reviewing, own.shifted) : null;
}

export function useCurrent(): Scope | null {
  const data = useData();
  return useMemo(() => todayOf(data), [data]);
}
