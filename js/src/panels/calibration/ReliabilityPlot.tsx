/** Observed against predicted rates, before and after a repair. */

import { bisectLeft } from "d3-array";
import { useMemo } from "preact/hooks";
import type { CalibrationPart, Curves } from "../../host/schema";
import { Axes } from "../../plot/Axes";
import { capitalized, show } from "../../plot/format";
import type { Frame } from "../../plot/frame";
import { useFrame } from "../../plot/frame";
import { pathThrough } from "../../plot/marks";
import { Plot } from "../../plot/Plot";
import { clamp, makeScale } from "../../plot/scale";
import { repairedText } from "../../sentences/rule";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { useRepair } from "../../state/repair";
import { PointHandles, useDragToNearest } from "../curves/handle";
import { ScoreMarks } from "../curves/marks";
import { isSelected } from "../curves/overlays";

/** A file fits its repairs to its steps, so their probabilities are estimates. */
export const MANY_BINS = 40;
const ROW = 16;

type Key = [label: string, look: string];

/** In rows above the plot, where no key can cover a point. */
function placeKeys(keys: Key[], { x, width }: Frame) {
  let [left, row] = [x.start, 0];
  return keys.map(([label, look]) => {
    const size = 34 + 6.1 * label.length;
    if (left > x.start && left + size > width + 12) [left, row] = [x.start, row + 1];
    left += size;
    return { label, look, left: left - size, top: 8 + ROW * row };
  });
}

/** The height of the line through the dots. */
function heightAt(frame: Frame, { predicted, observed }: Curves["bins"], x: number) {
  const xs = Array.from(predicted, frame.x);
  if (!xs.length) return frame.y.start; // a file of a very few rows has no dots
  const after = bisectLeft(xs, x);
  const [from, to] = [Math.max(after - 1, 0), Math.min(after, xs.length - 1)];
  const share = clamp((x - xs[from]) / (xs[to] - xs[from]) || 0, 0, 1);
  return frame.y(observed[from]) * (1 - share) + frame.y(observed[to]) * share;
}

interface Props {
  calibration: CalibrationPart;
  main: boolean;
  binFree?: boolean;
}

export function ReliabilityPlot({ calibration, main, binFree }: Props) {
  const { x: xAxis, y: yAxis, raw, repairs } = calibration;
  const { traits } = useHost();
  const { scene } = useData();
  const { handles } = useDecision();
  const map = useRepair();
  const method = traits.method as string;
  const selected = scene.series.find((series) => isSelected(series, traits));
  const whole = useFrame(xAxis, yAxis);
  const repair = repairs[method]?.curves;
  const shown = repair ?? raw;
  const segment =
    selected && calibration.segment?.[0] === selected.name ? calibration.segment[1] : null;

  const [frame, backdrop] = useMemo(() => {
    const series: [Curves, ...Key][] = [
      [raw, repair ? "Raw" : "Observed", repair ? "cl-before" : "cl-main"],
    ];
    if (repair) series.push([repair, `${capitalized(method)}, held out`, "cl-main"]);
    if (segment) series.push([segment, `${selected?.label}, raw`, "cl-segment"]);
    const isOff = ({ predicted, observed }: Curves["bins"], bin: number) =>
      predicted[bin] !== clamp(predicted[bin], xAxis.low, xAxis.high) ||
      observed[bin] !== clamp(observed[bin], yAxis.low, yAxis.high);
    // A file knows the outcomes of all the rows at each step, but not a segment's, nor any weight.
    const mark = (look: string) =>
      scene.pooling && (scene.weighted || look === "cl-segment") ? "≈" : "";
    const keys = series.map(([, label, look]): Key => [label, `cl-line ${look}`]);
    keys.push(["Range if true", "cl-consistent"]);
    if (binFree) keys.push(["Bin-free curve", "cl-line cl-corp"]);
    if (series.some(([{ bins }]) => bins.rows.some((_, bin) => isOff(bins, bin))))
      keys.push(["Off the scale", "cl-off-key"]);
    const placed = placeKeys(keys, whole);
    const top = placed[placed.length - 1].top + ROW;
    const frame = { ...whole, y: makeScale(yAxis, whole.y.start, top) };

    const { predicted, low, high } = shown.bins;
    const { lower, upper, observed } = shown.corp;
    const ends = [Math.max(xAxis.low, yAxis.low), Math.min(xAxis.high, yAxis.high)];
    const around = (out: Float64Array, back: Float64Array) => [...out, ...[...back].reverse()];
    return [
      frame,
      <g>
        <path
          class="cl-consistent"
          data-band
          d={pathThrough(frame, around(predicted, predicted), around(low, high)).replace(
            /.$/,
            "$&Z",
          )}
        />
        <path class="cl-line cl-chance" d={pathThrough(frame, ends, ends)} />
        {binFree && (
          <path
            class="cl-line cl-corp"
            d={pathThrough(
              frame,
              [...lower].flatMap((start, block) => [start, upper[block]]),
              [...observed].flatMap((rate) => [rate, rate]),
            )}
          />
        )}
        {series.map(([{ bins }, , look]) => (
          <g class={`cl-bins ${look}`} data-bins={bins.rows.length}>
            <path class="cl-line cl-thin" d={pathThrough(frame, bins.predicted, bins.observed)} />
            {Array.from(bins.predicted, (p, bin) => (
              <circle
                class={isOff(bins, bin) ? "cl-off" : undefined}
                cx={frame.x(p)}
                cy={frame.y(bins.observed[bin])}
                r={bins.rows.length > MANY_BINS ? 2 : 4}
              >
                <title>
                  {`${show(bins.rows[bin], "count")} rows: ${scene.weighted ? mark(look) : ""}${show(p, "percent")} predicted, ${mark(look)}${show(bins.observed[bin], "percent")} observed`}
                </title>
              </circle>
            ))}
          </g>
        ))}
        {placed.map(({ label, look, left, top }) => (
          <g data-key transform={`translate(${left},${top})`}>
            <path
              class={look}
              d={
                {
                  "cl-consistent": "M1,-4h14v8h-14Z",
                  "cl-off-key": "M4.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0",
                }[look] ?? "M0,0h16"
              }
            />
            <text class="cl-label" x={21} y={4}>
              {label}
            </text>
          </g>
        ))}
      </g>,
    ] as const;
  }, [whole, calibration, repair, segment, binFree]);

  // A threshold is a raw score. On a repaired curve it lies at its repaired probability.
  const mapped = repair && (scene.stops.sums.main[method] as Float64Array);
  const probability = (cut: number) => (map && !Number.isNaN(cut) ? map.at(cut).value : cut);
  const place = (cut: number) => frame.x(probability(cut));
  const drag = useDragToNearest((stop, x) => {
    const places = mapped ?? scene.stops.thresholds;
    if (x < frame.x.start - 2) return 100 * stop;
    if (x > frame.x.end + 2) return 100 * (places.length - stop);
    return Math.abs(frame.x(places[stop]) - x);
  });
  const at = (cut: number): [number, number] => [
    place(cut),
    heightAt(frame, shown.bins, place(cut)),
  ];
  const [[, threshold]] = handles;
  const [x, y] = at(threshold);
  const bent = xAxis.kind === "linear" ? "" : `, ${xAxis.kind} scale`;
  const text = map ? `repaired ${repairedText(map, threshold)}` : show(threshold, "percent");
  return (
    <Plot frame={frame} label="Reliability diagram" kind="score" drag={drag}>
      <Axes
        frame={frame}
        x={{ label: `Predicted${bent}`, unit: "percent", mark: { pixel: x, text } }}
        y={{ label: "Observed", unit: "percent" }}
      />
      <ScoreMarks frame={frame} place={place} />
      {backdrop}
      <path class="cl-guide" d={`M${x},${y}V${frame.y.start}`} />
      <PointHandles main={main} at={at} />
    </Plot>
  );
}
