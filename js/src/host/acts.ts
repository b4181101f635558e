/** Where one act of the user's ends. A drag is one act, and so is a key that is held down. */

import { useEffect, useRef } from "preact/hooks";

const EVENTS = ["keydown", "keyup", "pointerdown", "pointerup", "pointercancel", "blur"];

type Held = "key" | "slider" | null;

function heldBy(event: Event): Held {
  if (event.type === "keydown") return (event as KeyboardEvent).repeat ? "key" : null;
  const target = event.composedPath()[0] as HTMLInputElement;
  return event.type === "pointerdown" && target.type === "range" ? "slider" : null;
}

/** Whether a key is repeating or a slider is held. Plots say so themselves, with `_dragging`. */
export function useHeld(onRelease: () => void): { current: Held } {
  const [held, release] = [useRef<Held>(null), useRef(onRelease)];
  release.current = onRelease;
  useEffect(() => {
    function watch(event: Event) {
      if (event.type === "blur" && event.target !== window) return;
      const was = held.current;
      held.current = heldBy(event);
      if (was && !held.current) release.current();
    }
    // On the window, since a pointer or a key may be let go anywhere.
    for (const name of EVENTS) window.addEventListener(name, watch, true);
    return () => {
      for (const name of EVENTS) window.removeEventListener(name, watch, true);
    };
  }, []);
  return held;
}
