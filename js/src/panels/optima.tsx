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
    return { ks: find("ks"), profit: s.hasPayoff ? find("profit") : null, exact };
  }, [s.stops]);
}

interface Props {
  s: Session;
  frame: Frame;
  optimum: { name: string; threshold: number };
  label: string;
  row: number;
}

/** A dashed line with a label above the plot, which moves the threshold there. */
export function OptimumMark({ s, frame, optimum, label, row }: Props) {
  const x = frame.x(optimum.threshold);
  const y = 11 + 15 * row;
  const text = `${label} at ${inFull(optimum.threshold)}`;
  const flipped = x + 6.6 * text.length + 8 > frame.width;
  const go = () => s.seek(s.metric(optimum.name));
  return (
    <g class={`cl-optimum cl-optimum-${optimum.name}`} data-optimum={optimum.name}>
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
}
