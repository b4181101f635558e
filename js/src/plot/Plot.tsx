/** The surface that every plot draws on. Pressing or dragging anywhere on it reports the pointer. */

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { intent, SLOP, travel } from "../controls/touch";
import { useData } from "../state/data";
import { useHost } from "../state/host";
import { useCaption } from "./caption";
import type { Frame } from "./frame";
import { savePlot } from "./save";
import { clamp } from "./scale";
import type { Focus } from "./zoom";
import { useZoom } from "./zoom";

export interface Drag {
  /** Takes hold of the handle that is named, or else of the one nearest to the pointer. */
  grab(x: number, y: number, handle?: string): void;
  move(x: number, y: number): void;
  release(): void;
}

/** How far a finger that began away from the handles goes sideways before it takes one. */
const REACH = 32;
const STEEP = 0.6;

interface Pointer {
  start: PointerEvent;
  handle?: string;
  holds: boolean;
  scrolls?: boolean;
  /** The last act before this one. */
  earlier?: object;
}

interface Props {
  frame: Frame;
  label: string;
  kind: "curve" | "score" | "still";
  drag?: Drag;
  /** One more button, for another way to look at the plot. */
  tool?: ComponentChildren;
  /** Given this, the plot can be zoomed. Its marks must then be `Clipped`. */
  focus?: Focus;
  children: ComponentChildren;
}

export function Plot({ frame, label, kind, drag, tool, focus, children }: Props) {
  const svg = useRef<SVGSVGElement | null>(null);
  const pointer = useRef<Pointer | null>(null);
  const tap = useRef<Pointer | null>(null);
  const view = useData().scene.views.find(({ title }) => title === label);
  const { times, next, keepInView } = useZoom(
    frame,
    view?.name ?? "",
    focus,
    () => !!pointer.current,
  );
  const aboveLegend = { marginBottom: `${frame.reserved}px` };
  const caption = useCaption(label, view);
  const { undo } = useHost();

  function place({ clientX, clientY }: PointerEvent): [number, number] {
    const box = (svg.current as SVGElement).getBoundingClientRect();
    const zoom = box.width / frame.width;
    const [x, y] = [(clientX - box.left) / zoom, (clientY - box.top) / zoom];
    // Past the end of a zoomed axis there is more of it, and not the extreme.
    return [times > 1 ? clamp(x, frame.x.start, frame.x.end) : x, y];
  }

  function takeHold() {
    if (!pointer.current || pointer.current.holds) return;
    const { start, handle } = pointer.current;
    pointer.current.holds = true;
    const focused = `[data-handle="${handle ?? "threshold"}"]`;
    svg.current
      ?.closest(".cutline")
      ?.querySelector<SVGElement>(focused)
      ?.focus({ preventScroll: true });
    drag?.grab(...place(start), handle);
    // Taking hold of a handle must not nudge a threshold that lies between stops.
    if (!handle) drag?.move(...place(start));
  }

  function press(event: PointerEvent) {
    const target = event.target as Element;
    tap.current = null;
    if (!drag || event.button || pointer.current || target.closest("[role=button]")) return;
    event.preventDefault();
    const handle = target.closest<SVGElement>("[data-cut]")?.dataset.cut;
    pointer.current = { start: event, handle, holds: false, earlier: undo.last() };
    svg.current?.setPointerCapture(event.pointerId);
    if (event.pointerType !== "touch") takeHold();
  }

  /** A finger on a handle never scrolls. Safari ignores `touch-action` inside a drawing. */
  function keepTouch(event: TouchEvent) {
    if (pointer.current?.handle && event.cancelable) event.preventDefault();
  }

  function follow(event: PointerEvent) {
    if (event.pointerId !== pointer.current?.start.pointerId) return;
    const { start, handle } = pointer.current;
    const meant = intent(start, event, REACH);
    pointer.current.scrolls ||= meant === "scroll";
    const drags = meant === "drag" && !pointer.current.scrolls;
    const [across, down] = travel(start, event);
    const pulls = Math.hypot(across, kind === "curve" ? down : 0) > SLOP;
    if (handle ? pulls : drags) takeHold();
    if (!pointer.current.holds) return;
    const curved =
      !handle && start.pointerType === "touch" && down > Math.max(REACH, STEEP * across);
    if (!curved) return drag?.move(...place(event));
    // It set off level like a drag, but has turned out to be a thumb that scrolls.
    Object.assign(pointer.current, { holds: false, scrolls: true });
    drag?.release();
    if (undo.last() !== pointer.current.earlier) undo.back();
  }

  function release(event: PointerEvent) {
    if (event.pointerId !== pointer.current?.start.pointerId) return;
    if (pointer.current.holds) drag?.release();
    else tap.current = pointer.current;
    pointer.current = null;
    keepInView();
  }

  /** Browsers make a click of a tap, but not of a touch that stops the page from scrolling. */
  function click() {
    if (!tap.current) return;
    [pointer.current, tap.current] = [tap.current, null];
    takeHold();
    release(pointer.current.start);
  }

  return (
    <div class={`cl-plot cl-plot-${kind}`} ref={frame.ref} data-plot={label}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the keys are the handle's */}
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset cannot hold a drawing */}
      <svg
        ref={svg}
        role="group"
        aria-label={label}
        viewBox={`0 0 ${frame.width} ${frame.height}`}
        onPointerDown={press}
        onTouchStart={keepTouch}
        onClick={click}
        onPointerMove={follow}
        onPointerUp={release}
        onPointerCancel={release}
        onLostPointerCapture={release}
      >
        {children}
      </svg>
      {(tool || focus) && (
        <div class={`cl-save cl-lens${times > 1 ? " cl-zoomed" : ""}`} style={aboveLegend}>
          {focus && (
            <button type="button" aria-pressed={times > 1} onClick={next}>
              Zoom{times > 1 && ` ${times}×`}
            </button>
          )}
          {tool}
        </div>
      )}
      <div class="cl-save" style={aboveLegend}>
        {(["svg", "png"] as const).map((type) => (
          <button
            type="button"
            aria-label={`Save ${label} as ${type.toUpperCase()}`}
            onClick={() => savePlot(svg.current as SVGSVGElement, label, caption(), type)}
          >
            {type.toUpperCase()}
          </button>
        ))}
      </div>
    </div>
  );
}
