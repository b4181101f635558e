/** Tells a finger that drags sideways from one that scrolls the page. */

/** In pixels. A finger that has moved less than this is still at rest. */
export const SLOP = 7;

export const travel = (start: PointerEvent, now: PointerEvent) =>
  [now.clientX - start.clientX, now.clientY - start.clientY].map(Math.abs);

/** A thumb that scrolls sets off sideways and curves, so a drag must stay level for `reach` px. */
export function intent(start: PointerEvent, now: PointerEvent, reach: number) {
  const [across, down] = travel(start, now);
  if (down > Math.max(SLOP, across / 3)) return "scroll";
  return across > reach ? "drag" : "unsure";
}
