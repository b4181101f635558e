/** The handles: their two looks, and how pointer and keys move them. */

import { bisectLeft, bisectRight } from "d3-array";
import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Frame } from "../../plot/frame";
import type { Drag } from "../../plot/Plot";
import { clamp } from "../../plot/scale";
import { useSentence } from "../../sentences/rule";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import type { CutName } from "../../state/lookup";
import { nearestStop } from "../../state/stops";

/** Returns what moves a handle for a key, and says whether the key was one of ours. */
export function useKeys() {
  const { thresholds } = useData().scene.stops;
  const { handles, move } = useDecision();
  return (cut: string | undefined, { key, shiftKey }: KeyboardEvent): boolean => {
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
    const [name, value] = handles.find(([each]) => each === cut) ?? handles[0];
    const from =
      moves[key] > 0 ? bisectRight(thresholds, value) - 1 : bisectLeft(thresholds, value);
    move(name, thresholds[clamp(from + moves[key], 0, count - 1)]);
    return true;
  };
}

/** Among stops within a pixel or two, one digit fewer is worth this many pixels. */
const PIXELS_PER_DIGIT = 1;

/** Dragging to the stop at the least distance, with a slight liking for round numbers. */
export function useDragToNearest(distance: (stop: number, x: number, y: number) => number): Drag {
  const { scene, upward } = useData();
  const { handles, move, hold } = useDecision();
  const { thresholds } = scene.stops;
  const grabbed = useRef<CutName | null>(null);
  return {
    grab(x, y, handle) {
      const [first, second] = handles.map(([, value]) => distance(nearestStop(scene, value), x, y));
      const together = handles[0][1] === handles[1]?.[1];
      // Close handles' halos overlap, so the one that was hit only breaks a tie.
      const nearer = first === second && handle ? handle : handles[second < first ? 1 : 0][0];
      grabbed.current = together ? null : (nearer as CutName);
      hold(true);
    },
    move(x, y) {
      let [nearest, least] = [Number.NaN, Infinity];
      for (let stop = 0; stop < thresholds.length; stop++) {
        const away = distance(stop, x, y);
        const cost =
          away < least ? away + PIXELS_PER_DIGIT * String(thresholds[stop]).length : away;
        if (cost < least) [nearest, least] = [thresholds[stop], cost];
      }
      if (Number.isNaN(nearest) || (!grabbed.current && nearest === handles[0][1])) return;
      // Of two handles in one place, the one that is free to go that way comes along.
      grabbed.current ??= nearest > handles[0][1] === upward ? "threshold" : "review_threshold";
      move(grabbed.current, nearest);
    },
    release: () => hold(false),
  };
}

/** Dragging along a score axis. Past either end lies that extreme, outliers included. */
export function useDragAlong(frame: Frame, place: (threshold: number) => number = frame.x): Drag {
  const { thresholds } = useData().scene.stops;
  const places = useMemo(() => thresholds.map((stop) => place(stop)), [thresholds, frame]);
  return useDragToNearest((stop, x) => {
    if (x < frame.x.start - 2) return 100 * stop;
    return x > frame.x.end + 2 ? 100 * (places.length - stop) : Math.abs(places[stop] - x);
  });
}

interface Props {
  cut: CutName;
  x: number;
  y: number;
  /** Whether this plot's are the handles that keys and screen readers reach. */
  main: boolean;
}

function Handle({ cut, x, y, main, children }: Props & { children: ComponentChildren }) {
  const { thresholds } = useData().scene.stops;
  const { handles } = useDecision();
  const { inFull, outcome } = useSentence();
  const [, value] = handles.find(([name]) => name === cut) ?? handles[0];
  const slider = main && {
    role: "slider" as const,
    tabindex: 0,
    "data-handle": cut,
    "aria-label": cut === "threshold" ? "Threshold" : "Review threshold",
    "aria-valuenow": value,
    "aria-valuemin": Math.min(thresholds[0], value),
    "aria-valuemax": Math.max(thresholds[thresholds.length - 1], value),
    "aria-valuetext": `${inFull}: ${outcome}`,
  };
  return (
    <g
      class={`cl-handle${cut === "threshold" ? "" : " cl-second"}`}
      data-cut={cut}
      transform={`translate(${x},${y})`}
      {...slider}
    >
      <circle class="cl-halo" r={17} />
      {children}
    </g>
  );
}

/** Each handle as a dot, at the place that `at` gives for its threshold. */
export function PointHandles({
  main,
  at,
}: {
  main: boolean;
  at(threshold: number, cut: CutName): [number, number];
}) {
  return useDecision().handles.map(([cut, value]) => {
    const [x, y] = at(value, cut);
    return (
      <Handle key={cut} cut={cut} x={x} y={y} main={main}>
        <circle class="cl-grip" r={8} />
      </Handle>
    );
  });
}

export const LineHandle = (props: Props & { top: number; bottom: number }) => (
  <>
    <path
      class={`cl-cut${props.cut === "threshold" ? "" : " cl-second"}`}
      d={`M${props.x},${props.top}V${props.bottom}`}
    />
    <Handle {...props}>
      <circle class="cl-grip" r={11} />
      <path class="cl-arrows" d="M-2.5,-3.5l-3.5,3.5l3.5,3.5M2.5,-3.5l3.5,3.5l-3.5,3.5" />
    </Handle>
  </>
);

/** Returns the whole policy with its first handle at a threshold, or at the nearest stop. */
export function useNear() {
  const { scene } = useData();
  const { now, pending, handles, trace } = useDecision();
  return (threshold: number) =>
    threshold === handles[0][1] && !pending ? now : trace().at(nearestStop(scene, threshold));
}

/** A plot's scale, which stays as it is while a drag changes the curve. */
export function useSteady<T>(value: T): T {
  const kept = useRef(value);
  if (!useDecision().dragging) kept.current = value;
  return kept.current;
}
