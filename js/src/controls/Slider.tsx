import { bisectCenter } from "d3-array";
import type { ComponentChildren } from "preact";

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
  return (
    <span class="cl-slider">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        min={0}
        max={steps.length - 1}
        value={bisectCenter(steps, value)}
        onInput={(event) => onChange(steps[event.currentTarget.valueAsNumber])}
      />
      {children ?? <b>{text}</b>}
    </span>
  );
}
