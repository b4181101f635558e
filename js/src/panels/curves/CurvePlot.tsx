/** One metric against another, with the handles riding the curve. */

import { max, nice } from "d3-array";
import { curveLinear, curveStepAfter, curveStepBefore } from "d3-shape";
import { useMemo } from "preact/hooks";
import { reading } from "../../controls/reading";
import type { Scope } from "../../formulas/scope";
import type { SeriesInfo, View } from "../../host/schema";
import { Axes } from "../../plot/Axes";
import { useFrame, within } from "../../plot/frame";
import { Legend } from "../../plot/Legend";
import { between, Clipped, pathThrough } from "../../plot/marks";
import { Plot } from "../../plot/Plot";
import { linear } from "../../plot/scale";
import { useCurrent } from "../../state/current";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { nearestStop } from "../../state/stops";
import { PointHandles, useDragToNearest } from "./handle";
import { TodayPoint } from "./marks";
import { legendOf, referenceLook, referencePath, useOverlays } from "./overlays";

const FEW_POINTS = 30;
/** Below this base rate, the flag rates that matter would be lost at a linear axis's edge. */
const RARE = 0.01;

export interface ViewProps {
  view: View;
  /** Whether its handles are the ones that keys reach. */
  main: boolean;
}

/** Where the curve is undefined, it takes the height of the nearest point that is not. */
const filled = (ys: Float64Array) =>
  ys.map((y, stop) => (Number.isNaN(y) ? (ys[stop - 1] ?? ys[stop + 1]) : y));

export function CurvePlot({ view, main }: ViewProps) {
  const { scene, stops, metric, upward, main: whole } = useData();
  const { handles, isPlain, now, of, alone, pending } = useDecision();
  const { traits, set } = useHost();
  const [overlays, today] = [useOverlays(view), useCurrent()];
  const [{ y: height }] = view.lines;
  const [xs, ys] = [stops.column(view.x), stops.column(height)];
  const top = useMemo(() => {
    const settled = (curve: Scope) => {
      const along = curve.column(view.x);
      return max(curve.column(height).filter((_, stop) => along[stop] >= view.settled_from));
    };
    const highest = max([stops, ...overlays.map((overlay) => overlay.curve)], settled) || 1;
    return Math.min(nice(0, highest * 1.02, 5)[1], view.y_most ?? Infinity);
  }, [overlays, view]);
  const { base_rate: observedRate, rows } = whole.figures;
  const isLog = traits.log_x[view.name] ?? (view.log_x === "if rare" && observedRate < RARE);
  const low = 10 ** Math.floor(Math.log10(Math.min(Math.max(observedRate / 100, 1 / rows), 0.01)));
  const frame = useFrame(isLog ? { kind: "log", low, high: 1 } : linear(0, 1), {
    ...linear(0, top),
    open: true,
  });
  const band = view.x === "fpr" && traits.intervals && scene.resampled;
  /** A handle stays at the top of the axis while the curve is above it. */
  const held = (value: number) => frame.y(Math.min(value, top));

  // A traced curve starts where nobody is flagged, and ends at the handle.
  const reached = traits.trace ? nearestStop(scene, handles[0][1]) : null;
  const drawn = (column: Float64Array) =>
    reached === null ? column : upward ? column.subarray(reached) : column.subarray(0, reached + 1);

  const [backdrop, pixels] = useMemo(() => {
    const shape = view.stepped ? (upward ? curveStepAfter : curveStepBefore) : curveLinear;
    const through = (curve: Scope, part = (column: Float64Array) => column) => {
      const heights = part(curve.column(height));
      return pathThrough(
        frame,
        part(curve.column(view.x)),
        view.stepped ? filled(heights) : heights,
        shape,
      );
    };
    const path = through(stops, drawn);
    const [drawnXs, drawnYs] = [drawn(xs), drawn(ys)];
    const defined = drawnXs.filter((_, stop) => view.stepped || !Number.isNaN(drawnYs[stop]));
    const floor = pathThrough(frame, [defined[defined.length - 1], defined[0]], [0, 0]);
    const entries = [
      ...(overlays.length
        ? [
            {
              label:
                scene.models.length > 1 || scene.parts.classes
                  ? whole.name
                  : `All ${scene.words.rows}`,
              look: "cl-line cl-main",
            },
          ]
        : []),
      ...legendOf(overlays),
      ...(band ? [{ label: "95% band", look: "cl-line cl-band-key" }] : []),
      ...view.references.map((line) => ({ label: line.label, look: referenceLook(line) })),
    ];
    const drawing = (
      <g>
        <Clipped frame={frame}>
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
          {view.references.map((line) => (
            <path class={referenceLook(line)} d={referencePath(frame, line, stops)} />
          ))}
          {overlays.map(({ look, curve, label }) => (
            <path class={look} data-curve={label} d={through(curve)} />
          ))}
          <path class="cl-line cl-main" d={path} />
          {xs.length <= FEW_POINTS &&
            Array.from(
              drawnXs,
              (x, stop) =>
                drawnYs[stop] >= 0 && (
                  <circle class="cl-vertex" cx={frame.x(x)} cy={frame.y(drawnYs[stop])} r={3} />
                ),
            )}
        </Clipped>
        <Legend
          frame={frame}
          corner={isLog && height === "recall" ? "top left" : view.legend}
          entries={entries}
        />
      </g>
    );
    return [drawing, { x: xs.map(frame.x), y: filled(ys).map(held) }];
  }, [frame, overlays, view, band, reached]);

  const pixelsOf = (scope: Scope): [number, number] => [
    frame.x(scope.number(view.x)),
    held(scope.number(height)),
  ];
  function at(threshold: number): [number, number] {
    const [[x, y], stop] = [pixelsOf(alone(threshold)), nearestStop(scene, threshold)];
    return Number.isNaN(x + y)
      ? [pixels.x[stop] || frame.x.start, pixels.y[stop] || frame.y.start]
      : [x, y];
  }
  // The guides lead to what the whole policy comes to, which a band or segments take off a handle.
  const isPlaced = !isPlain && !Number.isNaN(now.number(view.x) + now.number(height));
  const [x, y] = isPlaced ? pixelsOf(now) : at(handles[0][1]);
  const drag = useDragToNearest((i, px, py) => Math.hypot(pixels.x[i] - px, pixels.y[i] - py));
  const inView = ([px, py]: number[]) => frame.x.shows(px) && frame.y.shows(py);
  const isRunning = ({ role, name }: SeriesInfo) =>
    role === "rival" && name === scene.parts.current?.model;
  const xMetric = metric(view.x);

  return (
    <Plot
      frame={frame}
      label={view.title}
      kind="curve"
      drag={drag}
      focus={at(handles[0][1])}
      tool={
        view.log_x !== "never" && (
          <button
            type="button"
            aria-pressed={isLog}
            onClick={() => set({ log_x: { ...traits.log_x, [view.name]: !isLog } })}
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
          label: xMetric.label + (isLog ? ", log scale" : ""),
          mark: { pixel: x, text: reading(now.figure(view.x), xMetric.unit, pending) },
        }}
        y={{
          label: view.y_label,
          unit: view.y_unit,
          mark: { pixel: y, text: reading(now.figure(height), view.y_unit, pending) },
        }}
      />
      {backdrop}
      <Clipped frame={frame}>
        <path class="cl-guide" d={`M${frame.x.start},${y}H${x}V${frame.y.start}`} />
        {overlays.map(({ series, look }) => {
          const there = isRunning(series) && today ? today : of(series);
          const [ox, oy] = [frame.x(there.number(view.x)), frame.y(there.number(height))];
          return (
            series.overlay !== "faint" &&
            ox + oy >= 0 && <circle class={`${look} cl-marker`} cx={ox} cy={oy} r={4} />
          );
        })}
      </Clipped>
      {today && inView(pixelsOf(today)) && (
        <TodayPoint frame={frame} x={pixelsOf(today)[0]} y={pixelsOf(today)[1]} />
      )}
      <PointHandles main={main} at={(cut) => within(frame, at(cut))} />
      {isPlaced && inView([x, y]) && <circle class="cl-grip" cx={x} cy={y} r={4} />}
    </Plot>
  );
}
