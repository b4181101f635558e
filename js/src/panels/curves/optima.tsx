/** The KS cutoff and the most profitable one, and their marks on a score axis. */

import { useMemo } from "preact/hooks";
import type { Scope } from "../../formulas/scope";
import type { SeriesInfo } from "../../host/schema";
import { cutName } from "../../plot/format";
import type { Frame } from "../../plot/frame";
import { keptOptimum } from "../../state/best";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { isBySegment, withMoved } from "../../state/lookup";
import { useProposal } from "../../state/proposal";
import { useSearch } from "../../state/search";
import { bestStop } from "../../state/stops";

/**
 * The best places for the first handle, with the rest of the policy held. For one threshold Python
 * puts both among the stops, and a file has the stops that are nearest to them.
 */
export function useOptima() {
  const data = useData();
  const { scene } = data;
  const decision = useDecision();
  const { trace, isPlain, cuts, segment, of, now, handles, pending } = decision;
  const proposed = useProposal().settings.threshold;
  const found = useMemo(() => {
    function find(name: string, isLone: boolean): Optimum | null {
      const kept = isLone && !scene.complete && keptOptimum(data, decision, name)?.threshold;
      const { index } = bestStop(data, trace(), data.metric(name));
      if (index < 0) return null;
      const isKept = typeof kept === "number";
      const threshold = isKept ? kept : scene.stops.thresholds[index];
      const handle = segment === null ? "threshold" : { segment };
      const there = of(data.main, withMoved(cuts, handle, threshold, data.upward));
      const isExact = scene.complete
        ? !there.figure(name).doubt && !(scene.pooling && !isLone)
        : isLone && data.settled && !scene.pooling;
      const isProposed = name === "profit" && scene.is_most_profitable && kept === proposed;
      return {
        name,
        threshold,
        there,
        is: isExact || isProposed ? "at" : isKept ? "near" : "shown",
      };
    }
    // A review band has no say in the gap. Under cutoffs by segment, the widest is no model's KS.
    const isModels = !isBySegment(cuts) && segment === null;
    return {
      ks: isModels ? find("ks", true) : null,
      profit: data.hasPayoff ? find("profit", isPlain) : null,
    };
  }, [trace]);
  // Python's search may have put the handle between two stops, where it beats them all.
  const { profit } = found;
  return profit?.is === "shown" && !pending && now.number("profit") > profit.there.number("profit")
    ? { ...found, profit: { ...profit, threshold: handles[0][1], there: now } }
    : found;
}

/** Whether a gap is the model's KS. With round cutoffs it may fall short of that. */
export const isWidestOfAll = (gap: Optimum | null, { figures }: SeriesInfo) =>
  // A file's headline figures have three decimals.
  !!gap && (gap.is === "near" || gap.there.number("ks") > figures.ks - 5.001e-4);

export interface Optimum {
  name: string;
  threshold: number;
  there: Scope;
  /** The very best cutoff, the stop nearest to it, or only the best of the stops. */
  is: "at" | "near" | "shown";
}

interface Props {
  frame: Frame;
  marks: [optimum: Optimum | null, label: string, after?: string][];
}

/** A dashed line for each optimum, with a label above the plot that moves the threshold there. */
export function OptimumMarks({ frame, marks }: Props) {
  const { scene, metric } = useData();
  const { seek } = useSearch();
  const shown = marks.flatMap(([optimum, label, after = ""]) =>
    optimum && frame.x.shows(frame.x(optimum.threshold))
      ? {
          ...optimum,
          x: frame.x(optimum.threshold),
          text: `${label} ${{ at: "at", near: "near", shown: "shown at" }[optimum.is]} ${cutName(optimum.threshold, scene.grades)}${after}`,
        }
      : [],
  );
  const leftward = shown.some(({ x, text }) => x + 6.6 * text.length + 8 > frame.width);
  // The label that would cross the other's line goes above it.
  shown.sort((a, b) => (leftward ? b.x - a.x : a.x - b.x));
  return shown.map(({ name, x, text }, row) => {
    const y = 11 + 14 * row;
    const flipped = leftward && x > 6.6 * text.length;
    const start = flipped ? x - 5 : Math.max(0, Math.min(x + 5, frame.width - 6.2 * text.length));
    const go = () => seek({ metric: metric(name), only: "threshold" });
    return (
      <g key={name} class={`cl-optimum cl-optimum-${name}`} data-optimum={name}>
        <path d={`M${x},${y - 9}V${frame.y.start}`} />
        {/* biome-ignore lint/a11y/useSemanticElements: SVG has no button element */}
        <text
          class={`cl-label cl-strong${flipped ? " cl-end" : ""}`}
          role="button"
          tabindex={0}
          x={start}
          y={y}
          onClick={go}
          onKeyDown={(event) => event.key === "Enter" && go()}
        >
          {text}
        </text>
      </g>
    );
  });
}
