/** The two classes' scores, cut by the threshold into the four outcomes. */
import { bisectLeft } from "d3-array";
import { useMemo } from "preact/hooks";
import type { Session } from "../model/session";
import type { Axis, Cell, Sums } from "../model/wire";
import { Axes } from "../plot/Axes";
import { inFull, shortened } from "../plot/format";
import { MARGIN, useFrame } from "../plot/frame";
import { Tag } from "../plot/marks";
import { Plot } from "../plot/Plot";
import { clamp, linear } from "../plot/scale";
import { LineHandle, useDragAlong } from "./handle";
import { selectedSegment } from "./overlays";
import { bars, barWidth, dots, histogram, scoreAxis, styleOf } from "./shapes";

export interface Pair {
  pos: number;
  neg: number;
}

interface Props {
  s: Session;
  /** To line up under another plot, that plot's axis. */
  under?: Axis;
  /** Two scores to point out. */
  pair?: Pair;
}

export function Distributions({ s, under, pair }: Props) {
  const { data, words } = s;
  const { scores } = data;
  const style = styleOf(data);
  const margin = { ...MARGIN, top: 24, bottom: 20 };
  const frame = useFrame(under ?? scoreAxis(data), linear(0, 1), margin);
  const { x, y } = frame;
  const clip = useMemo(() => `cl-${Math.random().toString(36).slice(2)}`, []);
  const segment = selectedSegment(s);

  const lanes = useMemo(() => {
    const pitch = (y.start - y.end) / 2;
    return (["neg", "pos"] as const).map((side, row) => {
      const lane = { floor: y.end + pitch * (row + 1), height: pitch - 5 };
      const running = (sums: Sums) => sums[`${side}_weight_below`] as Float64Array;
      const outline = (sums: Sums, rows: number) =>
        scores && style !== "histogram"
          ? bars(running(sums), scores, x, lane)
          : histogram(running(sums), data.stops.thresholds, x, lane, rows);
      const rare = Math.min(data.figures.base_rate, 1 - data.figures.base_rate);
      return {
        side,
        ...lane,
        path: style === "dots" ? "" : outline(data.stops.main, data.figures.rows * rare),
        dots:
          scores && style === "dots"
            ? dots(running(data.stops.main), scores, x, lane, data.figures.rows)
            : [],
        segment: segment && outline(segment.sums, segment.figures.rows * rare),
      };
    });
  }, [data, frame, segment?.sums]);

  const halfBar = useMemo(
    () => (scores && style === "bars" ? barWidth(scores, x) / 2 + 3 : 0),
    [data, frame],
  );
  const compared = (threshold: number) => (data.float32 ? Math.fround(threshold) : threshold);
  /** A threshold that equals a bar's score is drawn beside the bar, which it does not split. */
  function place(threshold: number) {
    if (!scores || !halfBar) return x(threshold);
    const above = bisectLeft(scores, compared(threshold));
    const least = above > 0 ? x(scores[above - 1]) + halfBar : x.start;
    const most = above < scores.length ? x(scores[above]) - halfBar : x.end;
    return least < most ? clamp(x(threshold), least, most) : (least + most) / 2;
  }

  const cut = place(s.threshold);
  const upward = data.higher_is === "positive";
  const cellsOf = (side: string): Cell[] => {
    const cells: Cell[] = side === "pos" ? ["fn", "tp"] : ["tn", "fp"];
    return upward ? cells : cells.reverse();
  };
  const look = (cell: Cell) => `cl-region cl-${cell}${s.dimmed(cell) ? " cl-dimmed" : ""}`;
  const sides = (upward ? [words.passed, words.flagged] : [words.flagged, words.passed]).map(
    (word) => shortened(word, 20),
  );
  const names = { pos: words.positives, neg: words.negatives };
  const tag = inFull(s.threshold);
  const reach = 3.45 * tag.length + 13;
  const cutoff = s.settled && s.traits.intervals && s.traits._resampled?.cutoff;

  return (
    <Plot
      frame={frame}
      label="Score distributions"
      kind="score"
      drag={useDragAlong(s, frame, place)}
    >
      <clipPath id={`${clip}-0`}>
        <rect width={cut} height={frame.height} />
      </clipPath>
      <clipPath id={`${clip}-1`}>
        <rect x={cut} width={frame.width} height={frame.height} />
      </clipPath>
      <Axes frame={frame} x={{ label: "", unit: under && "percent" }} />
      {cutoff && (
        <g data-range="cutoff">
          <rect
            class="cl-range"
            x={place(cutoff[0])}
            y={y.end - 2}
            width={Math.max(2, place(cutoff[1]) - place(cutoff[0]))}
            height={y.start - y.end + 2}
          />
          <path class="cl-cut" d={`M${place(cutoff[0])},${y.start - 4}v4H${place(cutoff[1])}v-4`} />
        </g>
      )}
      {lanes.map((lane) => (
        <g>
          {cellsOf(lane.side).map((cell, upper) => (
            <g class={look(cell)} data-region={cell}>
              <path d={lane.path} clip-path={`url(#${clip}-${upper})`} />
              {lane.dots
                .filter((dot) => dot.score >= compared(s.threshold) === !!upper)
                .map((dot) => (
                  <circle class={`cl-ink-${lane.side}`} cx={dot.x} cy={dot.y} r={dot.radius} />
                ))}
            </g>
          ))}
          <path class="cl-baseline" d={`M${x.start},${lane.floor}H${x.end}`} />
          {lane.segment && <path class="cl-line cl-segment cl-thin" d={lane.segment} />}
          <text
            class={`cl-label cl-strong cl-ink-${lane.side}`}
            x={2}
            y={lane.floor - (names[lane.side].length > 10 ? lane.height - 9 : 3)}
          >
            {shortened(names[lane.side], 28)}
          </text>
        </g>
      ))}
      {cut - reach > 6.5 * sides[0].length + 14 && (
        <text class="cl-label cl-end" x={cut - reach} y={15}>
          ← {sides[0]}
        </text>
      )}
      {frame.width - cut - reach > 6.5 * sides[1].length + 14 && (
        <text class="cl-label" x={cut + reach} y={15}>
          {sides[1]} →
        </text>
      )}
      <LineHandle
        s={s}
        main
        x={cut}
        y={(y.start + y.end) / 2 + (style === "dots" ? 12 : 0)}
        top={18}
        bottom={y.start}
      />
      <Tag frame={frame} x={cut} y={11} text={tag} />
      {pair && (
        <g class="cl-pair" data-pair>
          <path d={`M${lanes.map((lane) => [x(pair[lane.side]), lane.floor - 10]).join("L")}`} />
          {lanes.map((lane) => (
            <circle
              class={`cl-ink-${lane.side}`}
              cx={x(pair[lane.side])}
              cy={lane.floor - 10}
              r={8}
            />
          ))}
        </g>
      )}
    </Plot>
  );
}
