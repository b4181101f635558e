import { useMemo } from "preact/hooks";
import { useHost } from "../state/host";
import type { Unit } from "./format";
import { shortened, tickLabel, withCurrency } from "./format";
import type { Frame } from "./frame";
import { Tag } from "./marks";
import { clamp } from "./scale";

export interface Title {
  label: string;
  unit?: Unit;
  /** A value to point out on the axis. Ticks make way for it. */
  mark?: { pixel: number; text: string };
}

/** Grid, ticks and titles. Without `y`, only the horizontal axis. */
export function Axes({ frame, x, y }: { frame: Frame; x: Title; y?: Title }) {
  const { traits } = useHost();
  const currency = y?.unit === "money" ? traits.currency : "";
  // A sign such as € fits before each tick. A code such as EUR goes into the title.
  const sign = currency.length === 1 ? currency : "";
  const code = currency === sign ? "" : `, ${currency}`;
  const { start: left, end: right } = frame.x;
  const { start: bottom, end: top } = frame.y;
  const [xTicks, yTicks, grid] = useMemo(() => {
    const label = (tick: number) => frame.x.names?.[tick] ?? tickLabel(tick, x.unit);
    const longest = Math.max(...frame.x.ticks(70).map((tick) => label(tick).length));
    const xs = frame.x
      .ticks(Math.max(frame.x.names ? 40 : 70, 11 * longest))
      .map((tick) => ({ pixel: frame.x(tick), text: label(tick) }));
    const ys = (y ? frame.y.ticks(50) : []).map((tick) => ({
      pixel: frame.y(tick),
      text: withCurrency(tickLabel(tick, y?.unit), sign),
    }));
    const lines = [
      ...xs.map(({ pixel }) => `M${pixel},${y ? top : bottom}V${bottom + 4}`),
      ...ys.map(({ pixel }) => `M${left},${pixel}H${right}`),
    ];
    return [xs, ys, lines.join("")];
  }, [frame, x.unit, y?.unit, sign]);
  const near = (title: Title | undefined, pixel: number, reach: number) =>
    title?.mark && Math.abs(title.mark.pixel - pixel) < reach ? "hidden" : undefined;

  return (
    <g class="cl-axes">
      <path class="cl-grid" d={grid} />
      <path class="cl-baseline" d={`M${left},${bottom}H${right}`} />
      {xTicks.map(({ pixel, text }) => (
        <text
          x={clamp(pixel, 3.4 * text.length, frame.width - 3.4 * text.length)}
          y={bottom + 17}
          visibility={near(x, pixel, Math.max(40, 3.65 * (x.mark?.text.length ?? 0) + 20))}
        >
          {text}
        </text>
      ))}
      {yTicks.map(({ pixel, text }) => (
        <text class="cl-end" x={left - 8} y={pixel + 4} visibility={near(y, pixel, 15)}>
          {text}
        </text>
      ))}
      <text class="cl-axis-title" x={(left + right) / 2} y={bottom + 37} data-full={x.label}>
        {shortened(x.label, 50)}
      </text>
      {y && (
        <text
          class="cl-axis-title"
          transform={`translate(10,${(top + bottom) / 2})rotate(-90)`}
          data-full={y.label + code}
        >
          {shortened(y.label, 36) + code}
        </text>
      )}
      {x.mark && frame.x.shows(x.mark.pixel) && (
        <Tag frame={frame} x={x.mark.pixel} y={bottom + 16} text={x.mark.text} />
      )}
      {y?.mark && frame.y.shows(y.mark.pixel) && (
        <Tag frame={frame} x={left - 5} y={y.mark.pixel} text={y.mark.text} beside />
      )}
    </g>
  );
}
