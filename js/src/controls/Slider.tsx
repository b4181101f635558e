import { bisectCenter } from "d3-array";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { intent, SLOP } from "./touch";

interface Props {
  label: string;
  /** The values that it can take, ascending. */
  steps: number[];
  value: number;
  text: string;
  onChange(value: number): void;
  children?: ComponentChildren;
}

export function Slider({ label, steps, value, text, onChange, children }: Props) {
  const index = bisectCenter(steps, value);
  // Browsers move a slider as soon as it is touched. Here that waits for a drag or a tap.
  const finger = useRef<{ start: PointerEvent; scrolls?: boolean; at?: number } | null>(null);

  function accept() {
    const at = finger.current?.at;
    finger.current = null;
    if (at !== undefined) onChange(steps[at]);
  }

  function follow(event: PointerEvent) {
    if (!finger.current) return;
    const meant = intent(finger.current.start, event, 2 * SLOP);
    finger.current.scrolls ||= meant === "scroll";
    if (meant === "drag" && !finger.current.scrolls) accept();
  }

  function input({ currentTarget: slider }: { currentTarget: HTMLInputElement }) {
    if (!finger.current) return onChange(steps[slider.valueAsNumber]);
    finger.current.at = slider.valueAsNumber;
    slider.valueAsNumber = index;
  }

  return (
    <span class="cl-slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        min={0}
        max={steps.length - 1}
        value={index}
        onPointerDown={(start) => {
          finger.current = start.pointerType === "touch" ? { start } : null;
        }}
        onPointerMove={follow}
        onTouchStart={({ cancelable }) => {
          // A touch that stops the page from scrolling cannot be cancelled.
          if (finger.current) finger.current.scrolls = !cancelable;
        }}
        onPointerUp={() => finger.current?.scrolls || accept()}
        onKeyDown={() => {
          finger.current = null;
        }}
        onInput={input}
      />
      {children ?? <b>{text}</b>}
    </span>
  );
}
