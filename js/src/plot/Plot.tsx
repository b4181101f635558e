/** The surface that every plot draws on. Pressing or dragging anywhere on it reports the pointer. */
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Frame } from "./frame";
import { savePlot } from "./save";

export interface Drag {
  hold(holding: boolean): void;
  move(x: number, y: number): void;
}

interface Props {
  frame: Frame;
  label: string;
  kind: "curve" | "score" | "still";
  drag?: Drag;
  /** One more button, beside those that save the plot. */
  tool?: ComponentChildren;
  children: ComponentChildren;
}

export function Plot({ frame, label, kind, drag, tool, children }: Props) {
  const svg = useRef<SVGSVGElement | null>(null);
  const pointer = useRef<number | null>(null);

  function follow(event: PointerEvent) {
    if (event.pointerId !== pointer.current) return;
    const box = (svg.current as SVGElement).getBoundingClientRect();
    const zoom = box.width / frame.width;
    drag?.move((event.clientX - box.left) / zoom, (event.clientY - box.top) / zoom);
  }

  function press(event: PointerEvent) {
    const target = event.target as Element;
    if (!drag || event.button || pointer.current !== null || target.closest("[role=button]"))
      return;
    event.preventDefault();
    pointer.current = event.pointerId;
    svg.current?.setPointerCapture(event.pointerId);
    const root = target.closest(".cutline");
    root?.querySelector<SVGElement>("[data-handle]")?.focus({ preventScroll: true });
    drag.hold(true);
    // Taking hold of the handle must not nudge a threshold that lies between stops.
    if (!target.closest(".cl-handle")) follow(event);
  }

  function release(event: PointerEvent) {
    if (event.pointerId !== pointer.current) return;
    pointer.current = null;
    drag?.hold(false);
  }

  return (
    <div class={`cl-plot cl-plot-${kind}`} ref={frame.ref} data-plot={label}>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset cannot hold a drawing */}
      <svg
        ref={svg}
        role="group"
        aria-label={label}
        viewBox={`0 0 ${frame.width} ${frame.height}`}
        onPointerDown={press}
        onPointerMove={follow}
        onPointerUp={release}
        onPointerCancel={release}
        onLostPointerCapture={release}
      >
        {children}
      </svg>
      <div class="cl-save">
        {tool}
        {(["svg", "png"] as const).map((type) => (
          <button
            type="button"
            aria-label={`Save ${label} as ${type.toUpperCase()}`}
            onClick={() => savePlot(svg.current as SVGSVGElement, label, type)}
          >
            {type.toUpperCase()}
          </button>
        ))}
      </div>
    </div>
  );
}
