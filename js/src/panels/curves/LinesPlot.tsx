/** Any formulas against the threshold. */

import { bisectLeft, extent, nice, range } from "d3-array";
import { curveStepAfter } from "d3-shape";
import { useMemo } from "preact/hooks";
import { reading } from "../../controls/reading";
import type { Scope, Sums } from "../../formulas/scope";
import type { Scene } from "../../host/schema";
import { Axes } from "../../plot/Axes";
import { cutName } from "../../plot/format";
import type { Frame } from "../../plot/frame";
import { useFrame, within } from "../../plot/frame";
import { Legend } from "../../plot/Legend";
import { Clipped, pathThrough } from "../../plot/marks";
import { Plot } from "../../plot/Plot";
import { linear } from "../../plot/scale";
import type { Data } from "../../state/data";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useRepair } from "../../state/repair";
import type { ViewProps } from "./CurvePlot";
import { PointHandles, useDragAlong, useNear, useSteady } from "./handle";
import { ScoreMarks } from "./marks";
import type { Overlay } from "./overlays";
import { legendOf, referenceLook, referencePath, useOverlays } from "./overlays";
import { scoreAxis } from "./shapes";

/** A column at every stop as a path. With the scores at hand, each jump is at its own score. */
export function alongScores(frame: Frame, scene: Scene, heights: Float64Array) {
  if (!scene.scores) return pathThrough(frame, scene.stops.thresholds, heights);
  const xs = [-Infinity, ...scene.scores, Infinity];
  return pathThrough(frame, xs, [...heights, heights[heights.length - 1]], curveStepAfter);
}

/** Between two scores the counts stand still, but a formula of the threshold does not. */
function atEveryPixel({ scene: { scores, stops }, main, scopeOf }: Data, { x }: Frame) {
  if (!scores) return null;
  const threshold = Float64Array.from(range(x.start, x.end + 1), x.invert);
  const sums: Sums = {};
  for (const [name, sum] of Object.entries(stops.sums.main))
    sums[name] = typeof sum === "number" ? sum : threshold.map((t) => sum[bisectLeft(scores, t)]);
  return scopeOf(main, { ...sums, threshold });
}

/** Another model shares the axis only if its scores are probabilities too. */
const isProbability = ({ series, curve }: Overlay) =>
  series.higher_is === "positive" &&
  !series.grades &&
  !curve
    .column("threshold")
    .slice(1, -1)
    .some((cut) => cut < 0 || cut > 1);

export function LinesPlot({ view, main }: ViewProps) {
  const data = useData();
  const repair = useRepair();
  const { scene, main: whole } = data;
  const { handles, trace, isPlain, now, pending } = useDecision();
  const stops = trace();
  const [near, overlays] = [useNear(), useOverlays(view)];
  const many = view.lines.length > 1;
  const [low = 0, high = 1] = useMemo(
    () =>
      extent(view.lines.flatMap((line) => [...stops.column(line.y, 1).filter(Number.isFinite)])),
    [stops, view],
  );
  // Beside reference lines, a little below zero is enough to show that a line has crossed it.
  // A handle that is let go beyond that brings the axes to where it is.
  const cuts = handles.map(([, cut]) => cut);
  const heights = cuts.map((cut) => near(cut).number(view.lines[0].y)).filter(Number.isFinite);
  const least = Math.min(view.references.length ? -0.15 * high : Math.min(low, 0), ...heights);
  const [bottom, top] = nice(least, high > 0 ? high : +!least, 5);
  const axis = useSteady({ ...linear(bottom, Math.min(top, view.y_most ?? Infinity)), open: true });
  const across = view.needs && scene.axis.kind === "logit" ? linear(0, 1) : scoreAxis(scene);
  const reached = cuts.filter((cut) => cut > 0 || across.kind === "linear");
  const possible = useSteady(
    view.needs && {
      low: Math.max(Math.min(across.low, ...reached), 0),
      high: Math.min(Math.max(across.high, ...reached), 1),
    },
  );
  const frame = useFrame({ ...across, ...possible }, axis);
  const lookOfLine = (place: number) =>
    `cl-listed-${place % 4} cl-dashes-${(+(place % 4 > 2) + (place >> 2)) % 3}`;

  const backdrop = useMemo(() => {
    const others = overlays.filter(
      (overlay) =>
        !many && (overlay.series.relation !== "same" || (view.needs && isProbability(overlay))),
    );
    const path = (scope: Scope, place = 0, onItsOwnScale = isPlain) => {
      const xs = onItsOwnScale ? scope.column("threshold") : scene.stops.thresholds;
      return pathThrough(frame, xs, scope.column(view.lines[place].y, xs.length));
    };
    const own = (isPlain && atEveryPixel(data, frame)) || stops;
    const name =
      scene.models.length > 1 || scene.parts.classes
        ? whole.name
        : others.length
          ? `All ${scene.words.rows}`
          : "Model";
    const entries = [
      ...view.lines.map((line, place) => ({
        label: line.look === "listed" ? line.label : name,
        look: `cl-line ${lookOfLine(place)}`,
      })),
      ...legendOf(others),
      ...view.references.map((line) => ({ label: line.label, look: referenceLook(line) })),
    ];
    return (
      <g>
        <Clipped frame={frame}>
          {view.references.map((line) => (
            <path
              class={referenceLook(line)}
              data-reference={line.label}
              d={referencePath(frame, line, data.stops)}
            />
          ))}
          {others.map(({ look, curve, label, series }) => (
            <path class={look} data-curve={label} d={path(curve, 0, series.relation === "same")} />
          ))}
          {view.lines.map((line, place) => (
            <path class={entries[place].look} data-line={line.label} d={path(own, place)} />
          ))}
        </Clipped>
        <Legend frame={frame} corner={view.legend} entries={entries} />
      </g>
    );
  }, [frame, stops, overlays, view]);

  const [[, threshold]] = handles;
  const at = (cut: number): [number, number] => [
    frame.x(cut),
    frame.y(Math.max(near(cut).number(view.lines[0].y), axis.low)) || frame.y.start,
  ];
  const [[x, y], here] = [at(threshold), near(threshold)];
  const height = {
    pixel: within(frame, [x, y])[1],
    text: reading(now.figure(view.lines[0].y), view.y_unit, pending),
  };
  return (
    <Plot
      frame={frame}
      label={view.title}
      kind="score"
      drag={useDragAlong(frame)}
      focus={many ? [x] : [x, y]}
    >
      <Axes
        frame={frame}
        x={{
          label: repair ? "Threshold, raw" : "Threshold",
          mark: { pixel: x, text: cutName(threshold, scene.grades) },
        }}
        y={{ label: view.y_label, unit: view.y_unit, mark: many ? undefined : height }}
      />
      <ScoreMarks frame={frame} />
      {backdrop}
      <path class="cl-guide" d={`M${x},${frame.y.end}V${frame.y.start}`} />
      {view.lines.map((line, place) => {
        const cy = frame.y(here.number(line.y));
        return (
          frame.y.shows(cy) && (
            <circle class={`cl-drawn ${lookOfLine(place)}`} cx={x} cy={cy} r={4.5} />
          )
        );
      })}
      <PointHandles main={main} at={(cut) => within(frame, at(cut))} />
    </Plot>
  );
}
