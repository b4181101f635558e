import { useMemo } from "preact/hooks";
import type { Unit } from "../model/wire";
import { shortened, tickLabel } from "./format";
import type { Frame } from "./frame";
import { clamp } from "./scale";

export interface Title {
  label: string;
  unit?: Unit;
}

/** Grid, ticks and titles. Without `y`, only the horizontal axis. */
export function Axes({ frame, x, y }: { frame: Frame; x: Title; y?: Title }) {
  return useMemo(() => {
    const { start: left, end: right } = frame.x;
    const { start: bottom, end: top } = frame.y;
    const longest = Math.max(...frame.x.ticks(70).map((tick) => tickLabel(tick, x.unit).length));
    return (
      <g class="cl-axes">
        {frame.x.ticks(Math.max(70, 11 * longest)).map((tick) => {
          const text = tickLabel(tick, x.unit);
          const reach = 3.4 * text.length;
          return (
            <>
              <path class="cl-grid" d={`M${frame.x(tick)},${y ? top : bottom}V${bottom + 4}`} />
              <text x={clamp(frame.x(tick), reach, frame.width - reach)} y={bottom + 16}>
                {text}
              </text>
            </>
          );
        })}
        {y &&
          frame.y.ticks(50).map((tick) => (
            <>
              <path class="cl-grid" d={`M${left},${frame.y(tick)}H${right}`} />
              <text class="cl-end" x={left - 7} y={frame.y(tick) + 4}>
                {tickLabel(tick, y.unit)}
              </text>
            </>
          ))}
        <path class="cl-baseline" d={`M${left},${bottom}H${right}`} />
        <text class="cl-axis-title" x={(left + right) / 2} y={bottom + 33}>
          {shortened(x.label, 50)}
        </text>
        {y && (
          <text class="cl-axis-title" transform={`translate(11,${(top + bottom) / 2})rotate(-90)`}>
            {shortened(y.label, 36)}
          </text>
        )}
      </g>
    );
  }, [frame, x.label, x.unit, y?.label, y?.unit]);
}
