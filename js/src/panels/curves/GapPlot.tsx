/** The two cumulative distributions, with the gap between them drawn at the handle. */

import { curveLinear, curveStepBefore } from "d3-shape";
import { useMemo } from "preact/hooks";
import { reading } from "../../controls/reading";
import type { Scope } from "../../formulas/scope";
import type { Line } from "../../host/schema";
import { Axes } from "../../plot/Axes";
import { show } from "../../plot/format";
import { MARGIN, useFrame, within } from "../../plot/frame";
import { Legend } from "../../plot/Legend";
import { between, Clipped, pathThrough, Tag } from "../../plot/marks";
import { Plot } from "../../plot/Plot";
import { linear } from "../../plot/scale";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { isBySegment } from "../../state/lookup";
import { useRepair } from "../../state/repair";
import type { ViewProps } from "./CurvePlot";
import { PointHandles, useDragAlong, useNear } from "./handle";
import { alongScores } from "./LinesPlot";
import { ScoreMarks } from "./marks";
import { isWidestOfAll, OptimumMarks, useOptima } from "./optima";
import { legendOf, useOverlays } from "./overlays";
import { scoreAxis, scoreTitle } from "./shapes";

export function GapPlot({ view, main }: ViewProps) {
  const { scene, main: whole } = useData();
  const repair = useRepair();
  const { handles, now, trace, pending, cuts, segment } = useDecision();
  const stops = trace();
  const isInPieces = isBySegment(cuts) || segment !== null;
  const { ks, profit: mostProfit } = useOptima();
  // This plot leaves out the unknown rows, so its best profit could lie where none is known.
  const profit = scene.unknown ? null : mostProfit;
  const frame = useFrame(scoreAxis(scene), linear(0, 1), { ...MARGIN, top: profit ? 34 : 20 });
  const [overlays, near] = [useOverlays(view), useNear()];

  const backdrop = useMemo(() => {
    const count = scene.stops.thresholds.length;
    const path = (scope: Scope, line: Line) =>
      alongScores(frame, scene, scope.column(line.y, count));
    const [upper, lower] = view.lines;
    const { scores } = scene;
    const xs = scores ? Float64Array.of(-Infinity, ...scores, Infinity) : scene.stops.thresholds;
    const below = stops.column(lower.y, count);
    const ys = scores ? Float64Array.of(...below, below[count - 1]) : below;
    const back = pathThrough(
      frame,
      xs.toReversed(),
      ys.toReversed(),
      scores ? curveStepBefore : curveLinear,
    );
    // While the handle moves one segment's cutoff, the whole policy's two curves are enough.
    const others = overlays.filter(
      ({ series }) => series.relation !== "same" && (segment === null || series.role !== "segment"),
    );
    const classes = view.lines.map(({ label, look }) => ({
      label,
      look: `cl-line cl-class cl-ink-${look}`,
    }));
    return (
      <g>
        <Clipped frame={frame}>
          <path class="cl-area" d={between(path(stops, upper), back)} />
          {others.map(({ look, curve, label }) => (
            <path
              class={`${look} cl-thin`}
              data-curve={label}
              d={path(curve, upper) + path(curve, lower)}
            />
          ))}
          {view.lines.map((line, place) => (
            <path class={classes[place].look} d={path(stops, line)} />
          ))}
        </Clipped>
        <Legend frame={frame} corner={view.legend} entries={[...classes, ...legendOf(others)]} />
      </g>
    );
  }, [frame, stops, overlays, view]);

  const heights = (threshold: number) =>
    view.lines.map((line) => frame.y(near(threshold).number(line.y)) || frame.y.start);
  function at(threshold: number): [number, number] {
    const [pos, neg] = heights(threshold);
    return [frame.x(threshold), (pos + neg) / 2];
  }
  const [[, threshold]] = handles;
  const [[pos, neg], [x, middle]] = [heights(threshold), at(threshold)];
  const expected = scene.parts.outlook?.expected_ks;
  // Only where chance accounts for much of it.
  const later =
    expected != null && expected < 0.9 * (ks?.there.number("ks") ?? 0)
      ? `; about ${show(expected, "rough")} on new data`
      : "";
  const widest =
    ks?.is === "near"
      ? { value: whole.figures.ks, doubt: whole.figures.doubt }
      : (ks?.there.figure("ks") ?? 0);
  const isKS = ks?.is !== "shown" && isWidestOfAll(ks, whole);

  return (
    <Plot frame={frame} label={view.title} kind="score" drag={useDragAlong(frame)} focus={[x]}>
      <Axes
        frame={frame}
        x={{ label: scoreTitle(scene, !!repair) }}
        y={{
          label: isInPieces ? "Share below their cutoffs" : view.y_label,
          unit: view.y_unit,
        }}
      />
      <ScoreMarks frame={frame} />
      {backdrop}
      <OptimumMarks
        frame={frame}
        marks={[
          [ks, `${isKS ? "KS" : "Widest gap"} ${reading(widest, "ratio", false)}`, later],
          [profit, "Most profit"],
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
        text={`gap ${reading(now.figure("ks"), "ratio", pending)}`}
        beside
      />
      <PointHandles main={main} at={(cut) => within(frame, at(cut))} />
    </Plot>
  );
}
