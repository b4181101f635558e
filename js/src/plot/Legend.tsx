/** A legend that covers no mark: in a free part of the plot, or else below it. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { View } from "../host/schema";
import type { Frame } from "./frame";

export interface LegendEntry {
  label: string;
  /** The classes of the line that it stands for. */
  look: string;
}

type Point = [x: number, y: number];

const ROW = 15;
const LONGEST = 26;
const CLEARANCE = 7;
/** Shares of the room across and down: the corners, then the middles of the sides. */
const PLACES = [
  [1, 1],
  [1, 0],
  [0, 0],
  [0, 1],
  [1, 0.5],
  [0, 0.5],
  [0.5, 1],
  [0.5, 0],
];

/** Pixels along every line and dot that is drawn beside the legend, and on today's rule. */
function inkAround(legend: SVGGElement): Point[] {
  const ink: Point[] = [];
  const marks = "circle, .cl-line, .cl-whiskers, .cl-band";
  for (const mark of legend.parentElement?.querySelectorAll(marks) ?? []) {
    if (legend.contains(mark)) continue;
    const [cx, cy, d] = ["cx", "cy", "d"].map((name) => mark.getAttribute(name));
    let [x, y] = [0, 0];
    for (const [, move, first, second] of (d ?? `M${cx},${cy}`).matchAll(
      /([MLHV])([-\d.e]+),?([-\d.e]*)/g,
    )) {
      const [toX, toY] = move === "V" ? [x, +first] : [+first, move === "H" ? y : +second];
      const steps = move === "M" ? 1 : Math.min(Math.hypot(toX - x, toY - y) / CLEARANCE, 2000);
      for (let step = 0; step < steps; step++)
        ink.push([toX + ((x - toX) * step) / steps, toY + ((y - toY) * step) / steps]);
      [x, y] = [toX, toY];
    }
  }
  for (const today of legend.ownerSVGElement?.querySelectorAll<SVGGElement>(".cl-today") ?? []) {
    const { e, f } = today.transform.baseVal.consolidate()?.matrix ?? { e: 0, f: 0 };
    const { x, y, width, height } = today.getBBox();
    ink.push([e + x, f + y + height - 8], [e + x + width, f + y + height - 8]);
  }
  return ink;
}

/** Long labels lose their middles, or what they share, so that "…_v1" and "…_v2" stay apart. */
function shortenedApart(labels: string[]): string[] {
  const short = labels.map((label) =>
    label.length > LONGEST ? `${label.slice(0, 15)}…${label.slice(16 - LONGEST)}` : label,
  );
  return labels.map((label, place) => {
    const twins = labels.filter((other, at) => other !== label && short[at] === short[place]);
    if (!twins.length) return short[place];
    let shared = 0;
    while (twins.every((twin) => twin[shared] === label[shared])) shared++;
    return `${label.slice(0, 8)}…${label.slice(shared - 4, shared + 12)}…`;
  });
}

interface Props {
  frame: Frame;
  /** The place that is tried first. */
  corner?: View["legend"];
  entries: LegendEntry[];
}

/** Put it in one memoized group with the marks that it must avoid, so that a drag never moves it. */
export function Legend({ frame, corner = "bottom right", entries }: Props) {
  const group = useRef<SVGGElement | null>(null);
  const [inside, setInside] = useState<Point | undefined>([0, 0]);
  const labels = shortenedApart(entries.map((entry) => entry.label));
  const widths = labels.map(
    (label) => 26 + 6.5 * label.length + 6 * (label.match(/[\u2e80-\uffff]/g)?.length ?? 0),
  );

  let [across, down] = [0, 0];
  const flowed = widths.map((width): Point => {
    if (across && across + width > frame.width) [across, down] = [0, down + ROW];
    across += width + 8;
    return [across - width - 8, down];
  });

  useLayoutEffect(() => {
    const { x, y, reserved } = frame;
    const [width, height] = [Math.max(0, ...widths), ROW * entries.length];
    const [wide, high] = [x.end - x.start - width - 12, y.start - y.end - height - 10];
    const ink = inkAround(group.current as SVGGElement);
    // Coming back in takes more room than staying in, or the two could alternate for ever.
    const clear = CLEARANCE + (reserved ? 3 : 0);
    const free = [[+corner.endsWith("right"), +corner.startsWith("bottom")], ...PLACES]
      .map(([right, below]): Point => [x.start + 8 + wide * right, y.end + 5 + high * below])
      .find(
        ([left, top]) =>
          Math.min(wide, high) > 0 &&
          !ink.some(
            ([px, py]) =>
              px > left - clear &&
              px < left + width + clear &&
              py > top - clear + 3 &&
              py < top + height + clear - 3,
          ),
      );
    setInside(free);
    frame.reserve(free || !entries.length ? 0 : down + ROW + 4);
  }, [frame, entries]);
  useLayoutEffect(() => () => frame.reserve(0), []);

  const [left, top] = inside ?? [down ? 0 : (frame.width - across) / 2, frame.height - down - ROW];
  return (
    <g
      ref={group}
      data-legend={inside ? "inside" : "below"}
      data-height={frame.reserved}
      transform={`translate(${left},${top + ROW / 2})`}
    >
      {entries.map((entry, row) => (
        <g transform={`translate(${inside ? [0, ROW * row] : flowed[row]})`}>
          <path class={entry.look} d="M0,0h17" />
          <text class="cl-label" x={22} y={4} data-full={entry.label}>
            {labels[row]}
          </text>
        </g>
      ))}
    </g>
  );
}
