/** One metric against another, with the handle riding the curve. */
import { max, nice } from "d3-array";
import { curveLinear, curveStepAfter, curveStepBefore } from "d3-shape";
import { useMemo } from "preact/hooks";
import { reading } from "../controls/reading";
import type { Session } from "../model/session";
import { nearestStop } from "../model/stops";
import { Axes } from "../plot/Axes";
import { useFrame } from "../plot/frame";
import { between, type Corner, Legend, pathThrough } from "../plot/marks";
import { Plot } from "../plot/Plot";
import { linear } from "../plot/scale";
import { dragToNearest, PointHandle } from "./handle";
import { atThreshold, useOverlays } from "./overlays";

type Line = [xs: number[], ys: number[]];

export interface CurveView {
  label: string;
  x: string;
  y: string;
  legend: Corner;
  /** What random scores would give, and what perfect ones would. */
  chance(baseRate: number): Line;
  perfect?(baseRate: number): Line;
  /** Precision holds between recalls, as average precision counts it. */
  stepped?: boolean;
}

const level = (y: number): Line => [
  [0, 1],
  [y, y],
];
const diagonal = (): Line => [
  [0, 1],
  [0, 1],
];

export const CURVES: Record<string, CurveView> = {
  roc: { label: "ROC curve", x: "fpr", y: "recall", legend: "bottom right", chance: diagonal },
  pr: {
    label: "Precision-recall curve",
    x: "recall",
    y: "precision",
    legend: "top right",
    chance: level,
    stepped: true,
  },
  cap: {
    label: "CAP curve",
    x: "flag_rate",
    y: "recall",
    legend: "bottom right",
    chance: diagonal,
    perfect: (baseRate) => [
      [0, baseRate, 1],
      [0, 1, 1],
    ],
  },
  lift: {
    label: "Lift curve",
    x: "flag_rate",
    y: "lift",
    legend: "top right",
    chance: () => level(1),
  },
  strategy: {
    label: "Strategy curve",
    x: "approval_rate",
    y: "bad_rate",
    legend: "bottom right",
    chance: level,
  },
};

const FEW_POINTS = 30;

export function CurvePlot({ s, view, main }: { s: Session; view: CurveView; main: boolean }) {
  const { data, stops } = s;
  const overlays = useOverlays(s);
  const [xs, ys] = [stops.column(view.x), stops.column(view.y)];
  const top = useMemo(() => {
    // The first few rows of a rate are noise, which must not set the scale.
    const settled = (x: Float64Array, y: Float64Array) =>
      max(y.filter((_, stop) => view.y !== "bad_rate" || x[stop] >= 0.05)) ?? 0;
    const curves = [stops, ...overlays.map((overlay) => overlay.curve)];
    const highest = max(curves, (c) => settled(c.column(view.x), c.column(view.y))) || 1;
    const rounded = nice(0, highest * 1.02, 5)[1];
    return view.y === "lift" ? rounded : Math.min(rounded, 1);
  }, [overlays, view]);
  const frame = useFrame(linear(0, 1), linear(0, top));
  const band = view === CURVES.roc && s.traits.intervals && s.traits._resampled?.band;

  const [backdrop, pixels] = useMemo(() => {
    const baseRate = stops.at(0).number("base_rate");
    const stepped = data.higher_is === "positive" ? curveStepAfter : curveStepBefore;
    const shape = view.stepped ? stepped : curveLinear;
    const path = pathThrough(frame, xs, ys, shape);
    const defined = xs.filter((_, stop) => !Number.isNaN(ys[stop]));
    const floor = pathThrough(frame, [defined[defined.length - 1], defined[0]], [0, 0]);
    const entries = [
      ...(overlays.length
        ? [{ label: data.rivals.length ? data.name : "All rows", look: "cl-line cl-main" }]
        : []),
      ...overlays,
      ...(band ? [{ label: "95% band", look: "cl-line cl-band-key" }] : []),
      ...(view.perfect ? [{ label: "Perfect", look: "cl-line cl-perfect" }] : []),
      { label: "Random", look: "cl-line cl-chance" },
    ];
    const drawing = (
      <g>
        {band ? (
          <path
            class="cl-band"
            data-band="roc"
            d={between(
              pathThrough(frame, band.fpr, band.high),
              pathThrough(frame, band.fpr.toReversed(), band.low.toReversed()),
            )}
          />
        ) : (
          <path class="cl-area" d={between(path, floor)} />
        )}
        <path class="cl-line cl-chance" d={pathThrough(frame, ...view.chance(baseRate))} />
        {view.perfect && (
          <path class="cl-line cl-perfect" d={pathThrough(frame, ...view.perfect(baseRate))} />
        )}
        {overlays.map(({ look, curve, label }) => (
          <path
            class={look}
            data-curve={label}
            d={pathThrough(frame, curve.column(view.x), curve.column(view.y), shape)}
          />
        ))}
        <path class="cl-line cl-main" d={path} />
        {xs.length <= FEW_POINTS &&
          Array.from(
            xs,
            (x, stop) =>
              ys[stop] >= 0 && (
                <circle class="cl-vertex" cx={frame.x(x)} cy={frame.y(ys[stop])} r={3} />
              ),
          )}
        <Legend frame={frame} corner={view.legend} entries={entries} />
      </g>
    );
    // Where the curve is undefined, the handle waits beside its nearest defined point.
    const heights = ys.map((y, stop) => (Number.isNaN(y) ? (ys[stop - 1] ?? ys[stop + 1]) : y));
    return [drawing, { x: xs.map(frame.x), y: heights.map(frame.y) }];
  }, [frame, overlays, view, band]);

  const [xMetric, yMetric] = [s.metric(view.x), s.metric(view.y)];
  const [xNow, yNow] = [s.now.number(view.x), s.now.number(view.y)];
  const stop = nearestStop(data, s.threshold);
  const [x, y] = Number.isNaN(xNow + yNow)
    ? [pixels.x[stop], pixels.y[stop] || frame.y.start]
    : [frame.x(xNow), frame.y(yNow)];
  const drag = dragToNearest(s, (i, px, py) => Math.hypot(pixels.x[i] - px, pixels.y[i] - py));

  return (
    <Plot frame={frame} label={view.label} kind="curve" drag={drag}>
      <Axes
        frame={frame}
        x={{ ...xMetric, mark: { pixel: x, text: reading(xNow, xMetric.unit, s.pending) } }}
        y={{ ...yMetric, mark: { pixel: y, text: reading(yNow, yMetric.unit, s.pending) } }}
      />
      {backdrop}
      <path class="cl-guide" d={`M${frame.x.start},${y}H${x}V${frame.y.start}`} />
      {overlays.map((overlay) => {
        const there = atThreshold(s, overlay);
        const [ox, oy] = [frame.x(there.number(view.x)), frame.y(there.number(view.y))];
        return ox + oy >= 0 && <circle class={`${overlay.look} cl-marker`} cx={ox} cy={oy} r={4} />;
      })}
      <PointHandle s={s} main={main} x={x} y={y} />
    </Plot>
  );
}
