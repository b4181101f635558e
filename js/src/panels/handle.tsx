/** The threshold's handle: its two looks, and how pointer and keys move it. */
import { bisectLeft, bisectRight } from "d3-array";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Session } from "../model/session";
import type { Frame } from "../plot/frame";
import type { Drag } from "../plot/Plot";
import { clamp } from "../plot/scale";
import { decision } from "./wording";

/** Moves the threshold for a key, and says whether the key was one of ours. */
export function moveByKey(s: Session, { key, shiftKey }: KeyboardEvent): boolean {
  const { thresholds } = s.data.stops;
  const count = thresholds.length;
  const step = shiftKey ? 1 : Math.ceil(count / 200);
  const leap = Math.ceil(count / 20);
  const moves: Record<string, number> = {
    ArrowRight: step,
    ArrowUp: step,
    ArrowLeft: -step,
    ArrowDown: -step,
    PageUp: leap,
    PageDown: -leap,
    End: count,
    Home: -count,
  };
  if (!(key in moves)) return false;
  const from =
    moves[key] > 0 ? bisectRight(thresholds, s.threshold) - 1 : bisectLeft(thresholds, s.threshold);
  s.moveToStop(clamp(from + moves[key], 0, count - 1));
  return true;
}

/** Among stops within a pixel or two, one digit fewer is worth this many pixels. */
const PIXELS_PER_DIGIT = 1;

/** Dragging to the stop at the least distance, with a slight liking for round numbers. */
export function dragToNearest(
  s: Session,
  distance: (stop: number, x: number, y: number) => number,
): Drag {
  function move(x: number, y: number) {
    let [nearest, least] = [-1, Infinity];
    s.data.stops.thresholds.forEach((threshold, stop) => {
      const away = distance(stop, x, y);
      const cost = away < least ? away + PIXELS_PER_DIGIT * String(threshold).length : away;
      if (cost < least) [nearest, least] = [stop, cost];
    });
    if (nearest >= 0) s.moveToStop(nearest);
  }
  return { hold: s.hold, move };
}

/** Dragging along a score axis. Past either end lies that extreme, outliers included. */
export function useDragAlong(
  s: Session,
  frame: Frame,
  place: (threshold: number) => number = frame.x,
): Drag {
  const { thresholds } = s.data.stops;
  const places = useMemo(() => thresholds.map((stop) => place(stop)), [thresholds, frame]);
  const drag = dragToNearest(s, (stop, x) => Math.abs(places[stop] - x));
  function move(x: number, y: number) {
    if (x < frame.x.start - 2) s.moveToStop(0);
    else if (x > frame.x.end + 2) s.moveToStop(thresholds.length - 1);
    else drag.move(x, y);
  }
  return { ...drag, move };
}

interface Props {
  s: Session;
  x: number;
  y: number;
  /** The one handle that keys and screen readers reach. */
  main: boolean;
}

function Handle({ s, x, y, main, children }: Props & { children: ComponentChildren }) {
  const { thresholds } = s.data.stops;
  const { rule, outcome } = decision(s);
  const slider = main && {
    role: "slider" as const,
    tabindex: 0,
    "data-handle": "threshold",
    "aria-label": "Threshold",
    "aria-valuenow": s.threshold,
    "aria-valuemin": Math.min(thresholds[0], s.threshold),
    "aria-valuemax": Math.max(thresholds[thresholds.length - 1], s.threshold),
    "aria-valuetext": `${rule}: ${outcome}`,
  };
  return (
    <g class="cl-handle" transform={`translate(${x},${y})`} {...slider}>
      <circle class="cl-halo" r={17} />
      {children}
    </g>
  );
}

export const PointHandle = (props: Props) => (
  <Handle {...props}>
    <circle class="cl-grip" r={8} />
  </Handle>
);

export const LineHandle = (props: Props & { top: number; bottom: number }) => (
  <>
    <path class="cl-cut" d={`M${props.x},${props.top}V${props.bottom}`} />
    <Handle {...props}>
      <circle class="cl-grip" r={11} />
      <path class="cl-arrows" d="M-2.5,-3.5l-3.5,3.5l3.5,3.5M2.5,-3.5l3.5,3.5l-3.5,3.5" />
    </Handle>
  </>
);
