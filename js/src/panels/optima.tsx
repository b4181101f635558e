/** The KS cutoff and the most profitable one, and their marks on a score axis. */
import { useMemo } from "preact/hooks";
import type { Session } from "../model/session";
import { bestStop } from "../model/stops";
import { inFull } from "../plot/format";
import type { Frame } from "../plot/frame";

/** Python puts both among the stops, so the best stop is the true optimum once it has caught up. */
export function useOptima(s: Session) {
  return useMemo(() => {
    const find = (name: string) => {
      const { index } = bestStop(s.data, s.stops, s.metric(name));
      return index < 0
        ? null
        : { name, threshold: s.data.stops.thresholds[index], there: s.stops.at(index) };
    };
    const exact = s.data.complete || (s.settled && !s.traits._offline);
    const ks = find("ks");
    // An export may have merged the KS cutoff away.
    const isKS = !!ks && ks.there.number("ks") > s.data.figures.ks - 1e-9;
    return { ks, isKS, profit: s.hasPayoff ? find("profit") : null, exact };
  }, [s.stops]);
}

interface Props {
  s: Session;
  frame: Frame;
  marks: [optimum: { name: string; threshold: number } | null, label: string][];
}

/** A dashed line for each optimum, with a label above the plot that moves the threshold there. */
export function OptimumMarks({ s, frame, marks }: Props) {
  const shown = marks.flatMap(([optimum, label]) =>
    optimum
      ? {
          ...optimum,
          x: frame.x(optimum.threshold),
          text: `${label} at ${inFull(optimum.threshold)}`,
        }
      : [],
  );
  const leftward = shown.some(({ x, text }) => x + 6.6 * text.length + 8 > frame.width);
  // The label that would cross the other's line goes above it.
  shown.sort((a, b) => (leftward ? b.x - a.x : a.x - b.x));
  return shown.map(({ name, x, text }, row) => {
    const y = 11 + 14 * row;
    const flipped = leftward && x > 6.6 * text.length;
    const go = () => s.seek(s.metric(name));
    return (
      <g key={name} class={`cl-optimum cl-optimum-${name}`} data-optimum={name}>
        <path d={`M${x},${y - 9}V${frame.y.start}`} />
        {/* biome-ignore lint/a11y/useSemanticElements: SVG has no button element */}
        <text
          class={`cl-label cl-strong${flipped ? " cl-end" : ""}`}
          role="button"
          tabindex={0}
          x={x + (flipped ? -5 : 5)}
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
