/** The two cumulative distributions, with the gap between them drawn at the handle. */
import { curveLinear, curveStepAfter, curveStepBefore } from "d3-shape";
import { useMemo } from "preact/hooks";
import { reading } from "../controls/reading";
import type { Scope } from "../model/formulas";
import type { Session } from "../model/session";
import { nearestStop } from "../model/stops";
import { Axes } from "../plot/Axes";
import { capitalized, show } from "../plot/format";
import { MARGIN, useFrame } from "../plot/frame";
import { between, Legend, pathThrough, Tag } from "../plot/marks";
import { Plot } from "../plot/Plot";
import { linear } from "../plot/scale";
import { PointHandle, useDragAlong } from "./handle";
import { OptimumMarks, useOptima } from "./optima";
import { useOverlays } from "./overlays";
import { scoreAxis } from "./shapes";
import { scoreTitle } from "./wording";

const SIDES = ["pos", "neg"] as const;

export function CumulativePlot({ s, main }: { s: Session; main: boolean }) {
  const { data, words } = s;
  const { ks, isKS, profit, exact } = useOptima(s);
  const frame = useFrame(scoreAxis(data), linear(0, 1), { ...MARGIN, top: profit ? 34 : 20 });
  const overlays = useOverlays(s);

  const backdrop = useMemo(() => {
    const { thresholds } = data.stops;
    // With the scores at hand, each jump is drawn at its own score.
    const xs = data.scores ? Float64Array.of(-Infinity, ...data.scores, Infinity) : thresholds;
    const shares = (scope: Scope, side: string) => {
      const below = scope.column(`${side}_share_below`);
      return data.scores ? Float64Array.of(...below, 1) : below;
    };
    const [forward, backward] = data.scores
      ? [curveStepAfter, curveStepBefore]
      : [curveLinear, curveLinear];
    const path = (scope: Scope, side: string) =>
      pathThrough(frame, xs, shares(scope, side), forward);
    const back = pathThrough(frame, xs.toReversed(), shares(s.stops, "neg").toReversed(), backward);
    const others = overlays.filter((overlay) => overlay.sameScale);
    const classes = SIDES.map((side) => ({
      label: capitalized(side === "pos" ? words.positives : words.negatives),
      look: `cl-line cl-class cl-ink-${side}`,
    }));
    return (
      <g>
        <path class="cl-area" d={between(path(s.stops, "pos"), back)} />
        {others.map(({ look, curve, label }) => (
          <path
            class={`${look} cl-thin`}
            data-curve={label}
            d={path(curve, "pos") + path(curve, "neg")}
          />
        ))}
        {SIDES.map((side, place) => (
          <path class={classes[place].look} d={path(s.stops, side)} />
        ))}
        <Legend frame={frame} corner="bottom right" entries={[...classes, ...others]} />
      </g>
    );
  }, [frame, overlays, words]);

  const here = s.pending ? s.stops.at(nearestStop(data, s.threshold)) : s.now;
  const [pos, neg] = SIDES.map((side) => frame.y(here.number(`${side}_share_below`)));
  const x = frame.x(s.threshold);
  const widest = ks?.there.number("ks") ?? 0;
  const middle = (pos + neg) / 2;
  const gap = `gap ${reading(s.now.number("ks"), "ratio", s.pending)}`;

  return (
    <Plot frame={frame} label="Cumulative distributions" kind="score" drag={useDragAlong(s, frame)}>
      <Axes
        frame={frame}
        x={{ label: scoreTitle(s) }}
        y={{ label: "Share of the class below", unit: "percent" }}
      />
      {backdrop}
      <OptimumMarks
        s={s}
        frame={frame}
        marks={[
          [ks, `${isKS ? "KS" : "Best stop: gap"} ${show(widest, "ratio")}`],
          [profit, exact ? "Most profit" : "Best stop for profit"],
        ]}
      />
      <path class="cl-guide" d={`M${x},${frame.y.end}V${frame.y.start}`} />
      <path class="cl-cut cl-gap" d={`M${x},${pos}V${neg}`} />
      <circle class="cl-drawn cl-ink-pos" cx={x} cy={pos} r={4.5} />
      <circle class="cl-drawn cl-ink-neg" cx={x} cy={neg} r={4.5} />
      <Tag
        frame={frame}
        x={x > frame.x.start + 100 ? x - 12 : x + 92}
        y={Math.min(middle, frame.y.start - 12)}
        text={gap}
        beside
      />
      <PointHandle s={s} main={main} x={x} y={middle} />
    </Plot>
  );
}
