/** Magnifies a plot about its handle. Near a corner, that is the corner. */

import { useLayoutEffect } from "preact/hooks";
import { useHost } from "../state/host";
import type { Frame } from "./frame";
import { WHOLE } from "./frame";
import type { Scale } from "./scale";

/** The handle's pixel. Without a height, only the horizontal axis is magnified. */
export type Focus = [x: number, y?: number];

const STEPS = [1, 3, 10];
/** A handle that is let go this near to an edge brings more of the plot into view. */
const EDGE = 8;

const isWellInside = (scale: Scale, pixel?: number) =>
  pixel === undefined || (scale.shows(pixel - EDGE) && scale.shows(pixel + EDGE));

/** Each view's zoom is a setting, so that `w.plot()` has it too. */
export function useZoom(
  frame: Frame,
  view: string,
  focus: Focus | undefined,
  isHeld: () => boolean,
) {
  const { traits, set } = useHost();
  const times = (focus && traits.zoom[view]) || 1;
  const [x, y] = focus ?? [0];
  function zoomTo(by: number) {
    // Rounded, so that centring again on the same point changes nothing.
    const middle = (scale: Scale, pixel = 0) => +scale.share(pixel).toFixed(4) || 0;
    const yTimes = y === undefined ? 1 : by;
    frame.setZoom(by > 1 ? [by, yTimes, middle(frame.x, x), middle(frame.y, y)] : WHOLE);
  }
  function keepInView() {
    if (times > 1 && !isHeld() && !(isWellInside(frame.x, x) && isWellInside(frame.y, y)))
      zoomTo(times);
  }
  useLayoutEffect(keepInView, [x, y]);
  useLayoutEffect(() => zoomTo(times), [view, times]);
  const next = () =>
    set({ zoom: { ...traits.zoom, [view]: STEPS[STEPS.indexOf(times) + 1] ?? 1 } });
  return { times, keepInView, next };
}
