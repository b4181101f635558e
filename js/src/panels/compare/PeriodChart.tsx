/** One figure along the periods. However many there are, it is a handful of paths. */

import { extent, least, max, range as upTo } from "d3-array";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Finding, Level } from "../../host/schema";
import type { Unit } from "../../plot/format";
import { shortened, tickLabel } from "../../plot/format";
import type { Frame } from "../../plot/frame";
import { useFrame } from "../../plot/frame";
import { Tag } from "../../plot/marks";
import { Plot } from "../../plot/Plot";
import { clamp, linear } from "../../plot/scale";
import type { Period, Track } from "./periods";

const MARGIN = { top: 24, right: 8, bottom: 20, left: 40 };

/** Where the periods stand. Those with no place, or no value, leave a gap. */
export function pen({ x, y }: Frame, periods: Period[]) {
  const step = x(0.5) - x(-0.5);
  const [bottom, top] = [y.invert(y.start), y.invert(y.end)];
  const at = (i: number, value: number, shift = 0) =>
    `${(x(periods[i].place as number) + shift).toFixed(1)},${y(value).toFixed(1)}`;
  const defined = (values: Float64Array) =>
    upTo(periods.length).filter((i) => periods[i].place !== null && !Number.isNaN(values[i]));
  const indexOf = (name: string) => periods.findIndex(({ row }) => row.name === name);
  const isOff = (value: number) => value > top + 1e-9 || value < bottom - 1e-9;
  const each = (values: Float64Array, draw: (i: number) => string) =>
    defined(values).map(draw).join("");
  return {
    /** Every run opens with a dot, so that a period between two gaps still shows. */
    line(values: Float64Array) {
      let last = Number.NaN;
      return each(values, (i) => {
        if (isOff(values[i])) return "";
        const joins = periods[i].place === last + 1;
        last = periods[i].place as number;
        return joins ? `L${at(i, values[i])}` : `M${at(i, values[i], -0.5)}h1`;
      });
    },
    /** An arrow for each value that lies off the scale. */
    beyond: (values: Float64Array) =>
      each(values, (i) =>
        isOff(values[i]) ? `M${at(i, values[i])}l3,${values[i] > top ? 5 : -5}h-6Z` : "",
      ),
    boxes(low: Float64Array | null, high: Float64Array, share = 1) {
      const width = step * share;
      const floor = (i: number) => y(low ? low[i] : 0).toFixed(1);
      return each(high, (i) => `M${at(i, high[i], -width / 2)}h${width}V${floor(i)}h${-width}Z`);
    },
    /** A level line over the periods from one to another. */
    level: ({ first, last, value }: Level) =>
      `M${at(indexOf(first), value, -step / 2)}L${at(indexOf(last), value, step / 2)}`,
    /** A ring for each value that is over the limit and yet has no mark. */
    rings: (values: Float64Array, name: string, limit: number) =>
      each(values, (i) =>
        values[i] > limit && !periods[i].marks.includes(name)
          ? `M${at(i, values[i], -2.5)}a2.5,2.5 0 1 1 0,0.01Z`
          : "",
      ),
    marks: (values: Float64Array, { measure, since, now }: Finding) =>
      each(values, (i) =>
        i >= indexOf(since) && i <= indexOf(now.last) && periods[i].marks.includes(measure)
          ? `M${at(i, values[i], -4)}l4,4l4,-4l-4,-4Z`
          : "",
      ),
  };
}

export type Pen = ReturnType<typeof pen>;

/** A line in its intervals. Periods that depart get a diamond, and a step shows its two levels. */
export function lineOf(draw: Pen, [values, low, high]: Track, look: string, found: Finding[] = []) {
  const steps = found.filter(({ kind, measure }) => kind === "step" && measure !== "psi");
  const levels = new Set(steps.flatMap(({ before, now }) => [before, now].map(draw.level)));
  return (
    <g class={look}>
      {low && high && <path class="cl-period-band" d={draw.boxes(low, high)} />}
      <path class="cl-line" d={draw.line(values)} />
      <path class="cl-period-bars" d={draw.beyond(values)} />
      {levels.size > 0 && <path class="cl-period-level" d={[...levels].join("")} />}
      {found.map((own) => (
        <path
          class={`cl-period-marks cl-${own.verdict ?? "neither"}`}
          d={draw.marks(values, own)}
        />
      ))}
    </g>
  );
}

interface Props {
  column: string;
  title: string;
  unit: Unit;
  domain: [low: number, high: number];
  periods: Period[];
  /** The period that is pointed at or selected, and its figure in ever fewer words. */
  shown?: Period;
  readings?: string[];
  /** Whether it has room to say what the tinted stretch is. */
  namesBaseline?: boolean;
  /** What stays still during a drag, drawn again only when `fixedFor` changes. */
  fixed?(draw: Pen, frame: Frame): ComponentChildren;
  fixedFor: unknown;
  moving?(draw: Pen): ComponentChildren;
  onPoint(period?: Period): void;
  onSelect(period?: Period): void;
}

export function PeriodChart(props: Props) {
  const { title, unit, domain, periods, shown, readings, onPoint, onSelect } = props;
  const last = max(periods, ({ place }) => place) ?? 0;
  const frame = useFrame(linear(-0.5, last + 0.5), linear(...domain), MARGIN);
  const { x, y } = frame;
  const draw = useMemo(() => pen(frame, periods), [frame, periods]);
  const placed = useMemo(() => periods.filter(({ place }) => place !== null), [periods]);

  const backdrop = useMemo(() => {
    const names = placed.map(({ series }) => shortened(series.name, 12));
    const half = 3.3 * (max(names, (name) => name.length) ?? 0);
    const fit = ((last + 1) * (2 * half + 12)) / (x.end - x.start);
    const stride = [1, 2, 3, 4, 6, 12].find((n) => n >= fit) ?? 12 * Math.ceil(fit / 12);
    let [next, reached] = [0, -Infinity];
    const labels = placed.flatMap(({ place }, i) => {
      const pixel = x(place as number);
      const centre = clamp(pixel, half, frame.width - half);
      if ((place as number) < next || centre - half < reached) return [];
      [next, reached] = [(place as number) + stride, centre + half + 6];
      return { pixel, centre, name: names[i], full: placed[i].series.name };
    });
    const ticks = y.ticks(34);
    const [from = 0, to = 0] = extent(placed, (p) => (p.isBaseline ? p.place : null));
    const [left, right] = [x(from - 0.5), x(to + 0.5)];
    return (
      <>
        {placed.some(({ isBaseline }) => !isBaseline) && (
          <>
            <path
              class="cl-period-baseline"
              d={`M${left},${y.start}V${y.end}H${right}V${y.start}Z`}
            />
            {props.namesBaseline && (
              <text x={Math.min(left + 4, x.end - 50)} y={y.end + 13}>
                baseline
              </text>
            )}
          </>
        )}
        <path class="cl-grid" d={ticks.map((t) => `M${x.start},${y(t)}H${x.end}`).join("")} />
        <path
          class="cl-baseline"
          d={`M${x.start},${y.start}H${x.end}${labels.map((l) => `M${l.pixel},${y.start}v4`).join("")}`}
        />
        {ticks.map((tick) => (
          <text class="cl-end" x={x.start - 6} y={y(tick) + 4}>
            {tickLabel(tick, unit)}
          </text>
        ))}
        {labels.map(({ centre, name, full }) => (
          <text class="cl-middle cl-period-name" x={centre} y={y.start + 16} data-full={full}>
            {name}
          </text>
        ))}
        {props.fixed?.(draw, frame)}
      </>
    );
  }, [draw, props.fixedFor]);

  function nearest({ currentTarget, clientX }: MouseEvent) {
    const box = (currentTarget as Element).getBoundingClientRect();
    const place = ((clientX - box.left) / box.width) * (last + 1) - 0.5;
    return least(placed, (period) => Math.abs((period.place as number) - place));
  }

  return (
    <Plot frame={frame} label={`${title} over time`} kind="still">
      <text class="cl-strong" x={0} y={12} data-full={title} data-charted={props.column}>
        {shortened(title, Math.floor(x.end / 6.6))}
      </text>
      <text class="cl-end" x={x.end} y={12}>
        {readings?.find((text) => 7.4 * title.length + 6.3 * text.length < x.end)}
      </text>
      <g class={shown ? "cl-pointing" : ""}>{backdrop}</g>
      {props.moving?.(draw)}
      {shown && shown.place !== null && (
        <>
          <path class="cl-line cl-segment" d={`M${x(shown.place)},${y.start}V${y.end}`} />
          <Tag
            frame={frame}
            x={x(shown.place)}
            y={y.start + 11}
            text={shortened(shown.series.name, 24)}
          />
        </>
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the list of periods does the same */}
      <rect
        class="cl-period-target"
        x={x.start}
        y={y.end}
        width={Math.max(x.end - x.start, 0)}
        height={y.start - y.end}
        onPointerMove={(event) => event.pointerType !== "touch" && onPoint(nearest(event))}
        onPointerLeave={() => onPoint()}
        onClick={(event) => onSelect(nearest(event))}
      />
    </Plot>
  );
}
