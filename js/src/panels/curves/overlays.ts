/** The other series that a plot carries, whatever their roles. */

import { useMemo } from "preact/hooks";
import type { Sums } from "../../formulas/scope";
import { Scope } from "../../formulas/scope";
import type { Line, SeriesInfo, View } from "../../host/schema";
import type { Traits } from "../../host/settings";
import type { Frame } from "../../plot/frame";
import type { LegendEntry } from "../../plot/Legend";
import { pathThrough } from "../../plot/marks";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";

export interface Overlay extends LegendEntry {
  series: SeriesInfo;
  curve: Scope;
  /** Why the view has nothing of it to draw, if so. */
  excuse?: string;
}

export const lookOf = ({ look, relation, overlay }: SeriesInfo) =>
  `cl-${look}${relation === "same" ? " cl-thin" : ""}${overlay === "faint" ? " cl-faint-line" : ""}`;

export function isSelected(series: SeriesInfo, traits: Traits): boolean {
  const inColumn = series.selected_by !== "segment" || series.partition === traits.segment_by;
  return inColumn && !!series.selected_by && traits[series.selected_by] === series.name;
}

function excuseFor({ figures }: SeriesInfo, curve: Scope, view: View) {
  const xs = curve.column(view.x);
  const isDrawn = view.lines.some(({ y }) =>
    curve.column(y, xs.length).some((height, stop) => ![xs[stop], height].includes(Number.NaN)),
  );
  if (isDrawn) return;
  if (figures.rows === 0) return "no outcomes";
  return figures.base_rate % 1 === 0 ? "one class" : "unknown";
}

/** Along the score axis they follow the whole policy, as the main curve does. */
export function useOverlays(view: View): Overlay[] {
  const data = useData();
  const { trace } = useDecision();
  const curveOf = view.x === "threshold" ? trace : data.curveOf;
  const { traits } = useHost();
  const shown = data.scene.series
    .slice(1)
    .filter((series) => ["always", "faint"].includes(series.overlay) || isSelected(series, traits));
  return useMemo(
    () =>
      shown.map((series) => ({
        series,
        label: series.label,
        look: `cl-line ${lookOf(series)}`,
        curve: curveOf(series),
        excuse: excuseFor(series, curveOf(series), view),
      })),
    [curveOf, view, JSON.stringify(shown.map(({ key }) => key))],
  );
}

/** Series that share a label, as folds do, share one entry. */
export function legendOf(overlays: Overlay[]): LegendEntry[] {
  const entries = overlays.map(({ label, look, excuse }) =>
    excuse ? { label: `${label}: ${excuse}`, look: "" } : { label, look },
  );
  return [...new Map(entries.map((entry) => [entry.label + entry.look, entry])).values()];
}

export const referenceLook = ({ look }: Line) => `cl-line cl-${look}`;

/** The path of one of a view's reference lines. */
export function referencePath(frame: Frame, line: Line, stops: Scope): string {
  const count = Math.max(2, Math.ceil((frame.x.end - frame.x.start) / 2) + 1);
  const x = Float64Array.from({ length: count }, (_, step) =>
    frame.x.invert(frame.x.start + 2 * step),
  );
  const known: Sums = { x, base_rate: stops.at(0).number("base_rate") };
  return pathThrough(frame, x, new Scope((name) => known[name]).column(line.y, count));
}
