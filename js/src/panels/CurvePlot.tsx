/** One metric against another, with the handle riding the curve. */
import { max, nice, range } from "d3-array";
import { curveLinear, curveStepAfter, curveStepBefore } from "d3-shape";
import { useMemo, useState } from "preact/hooks";
import { reading } from "../controls/reading";
import type { Session } from "../model/session";
import { nearestStop } from "../model/stops";
import { Axes } from "../plot/Axes";
import { useFrame } from "../plot/frame";
import { between, Legend, pathThrough } from "../plot/marks";
import { Plot } from "../plot/Plot";
import { linear } from "../plot/scale";
import type { CurveView } from "./curves";
import { dragToNearest, PointHandle } from "./handle";
import { atThreshold, useOverlays } from "./overlays";

const FEW_POINTS = 30;
/** Below this base rate, the flag rates that matter would be lost at a linear axis's edge. */
const RARE = 0.01;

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
  const { base_rate: observedRate, rows } = data.figures;
  const [logs, setLogs] = useState<Record<string, boolean>>({ flag_rate: observedRate < RARE });
  const canBend = view.x === "flag_rate" || view.x === "fpr";
  const low = 10 ** Math.floor(Math.log10(Math.min(Math.max(observedRate / 100, 1 / rows), 0.01)));
  const frame = useFrame(
    logs[view.x] ? { kind: "log", low, high: 1 } : linear(0, 1),
    linear(0, top),
  );
  const band = view.x === "fpr" && s.traits.intervals && s.traits._resampled?.band;

  const [backdrop, pixels] = useMemo(() => {
    const baseRate = stops.at(0).number("base_rate");
    const along = range(frame.x.start, frame.x.end + 2, 2).map(frame.x.invert);
    const reference = (height: CurveView["chance"]) =>
      pathThrough(
        frame,
        along,
        along.map((x) => height(x, baseRate)),
      );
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
        <path class="cl-line cl-chance" d={reference(view.chance)} />
        {view.perfect && <path class="cl-line cl-perfect" d={reference(view.perfect)} />}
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
        <Legend
          frame={frame}
          corner={logs[view.x] && view.y === "recall" ? "top left" : view.legend}
          entries={entries}
        />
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
    <Plot
      frame={frame}
      label={view.label}
      kind="curve"
      drag={drag}
      tool={
        canBend && (
          <button
            type="button"
            aria-pressed={!!logs[view.x]}
            onClick={() => setLogs({ ...logs, [view.x]: !logs[view.x] })}
          >
            Log
          </button>
        )
      }
    >
      <Axes
        frame={frame}
        x={{
          ...xMetric,
          label: xMetric.label + (logs[view.x] ? ", log scale" : ""),
          mark: { pixel: x, text: reading(xNow, xMetric.unit, s.pending) },
        }}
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
