/** Observed against predicted rates, before and after a repair. */
import { useMemo } from "preact/hooks";
import type { Session } from "../model/session";
import type { Calibration, Curves } from "../model/wire";
import { Axes } from "../plot/Axes";
import { capitalized } from "../plot/format";
import { type Frame, useFrame } from "../plot/frame";
import { Legend, type LegendEntry, pathThrough } from "../plot/marks";
import { Plot } from "../plot/Plot";
import { PointHandle, useDragAlong } from "./handle";
import { segmentLabel } from "./overlays";

const MANY_BINS = 40;

function Bins({ frame, curves: { bins }, look }: { frame: Frame; curves: Curves; look: string }) {
  const xs = Array.from(bins.predicted, frame.x);
  const whiskers = xs.map(
    (x, bin) => `M${x},${frame.y(bins.low[bin] || 0)}V${frame.y(bins.high[bin] || 0)}`,
  );
  return (
    <g class={`cl-bins ${look}`} data-bins={xs.length}>
      <path class="cl-whiskers" d={whiskers.join("")} />
      <path class="cl-line cl-thin" d={pathThrough(frame, bins.predicted, bins.observed)} />
      {xs.map((x, bin) => (
        <circle cx={x} cy={frame.y(bins.observed[bin])} r={xs.length > MANY_BINS ? 2 : 4} />
      ))}
    </g>
  );
}

export function ReliabilityPlot({
  s,
  calibration,
  main,
}: {
  s: Session;
  calibration: Calibration;
  main: boolean;
}) {
  const { axis, raw, repairs } = calibration;
  const { method } = s.traits;
  const frame = useFrame(axis, axis);
  const repair = repairs[method];
  const segment = calibration.segment?.name === s.traits.segment ? calibration.segment : null;

  const backdrop = useMemo(() => {
    const { corp } = repair ?? raw;
    const xs = Array.from(corp.lower).flatMap((lower, block) => [lower, corp.upper[block]]);
    const ys = Array.from(corp.observed).flatMap((rate) => [rate, rate]);
    const series: (LegendEntry & { curves: Curves })[] = [
      {
        label: repair ? "Raw" : "Bins, 95% intervals",
        look: repair ? "cl-before" : "cl-main",
        curves: raw,
      },
    ];
    if (repair)
      series.push({ label: `${capitalized(method)}, held out`, look: "cl-main", curves: repair });
    if (segment)
      series.push({
        label: `${segmentLabel(s, segment.name)}, raw`,
        look: "cl-segment",
        curves: segment,
      });
    const { predicted, observed } = raw.bins;
    const mostlyAbove =
      observed.filter((rate, bin) => rate > predicted[bin]).length > 0.7 * observed.length;
    const entries = [
      ...series.map(({ label, look }) => ({ label, look: `cl-line ${look}` })),
      { label: "Bin-free curve", look: "cl-line cl-corp" },
      { label: "Perfect", look: "cl-line cl-chance" },
    ];
    return (
      <g>
        <path class="cl-line cl-chance" d={pathThrough(frame, [0, 1], [0, 1])} />
        <path class="cl-line cl-corp" d={pathThrough(frame, xs, ys)} />
        {series.map(({ curves, look }) => (
          <Bins frame={frame} curves={curves} look={look} />
        ))}
        <Legend
          frame={frame}
          corner={mostlyAbove ? "bottom right" : "top left"}
          entries={entries}
        />
      </g>
    );
  }, [frame, calibration, repair, segment]);

  const x = frame.x(s.threshold);
  const bent = axis.kind === "linear" ? "" : `, ${axis.kind} scale`;
  return (
    <Plot frame={frame} label="Reliability diagram" kind="score" drag={useDragAlong(s, frame)}>
      <Axes
        frame={frame}
        x={{ label: `Predicted${bent}`, unit: "percent" }}
        y={{ label: "Observed", unit: "percent" }}
      />
      <path class="cl-guide" d={`M${x},${frame.y.end}V${frame.y.start}`} />
      {backdrop}
      <PointHandle s={s} main={main} x={x} y={frame.y.start - 6} />
    </Plot>
  );
}
