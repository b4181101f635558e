/** A box for a typed number. It commits on Enter or on leaving, and explains a refusal. */

import { useState } from "preact/hooks";
import type { Unit } from "../plot/format";
import { parse, show } from "../plot/format";

interface Props {
  label: string;
  value: number;
  onCommit(value: number): void;
  unit?: Unit;
  /** The message for a number that cannot be taken. */
  refuse?(value: number): string | false;
  /** In characters. Longer text is set smaller, so that the box never moves its neighbours. */
  size?: number;
  /** The most digits to show of a percentage. */
  digits?: number;
}

export function NumberBox({ label, value, onCommit, unit, refuse, size = 6, digits = 12 }: Props) {
  const percent = unit === "percent";
  const isWhole = unit === "count" || unit === "money";
  const written = (number: number) =>
    isWhole && Number.isInteger(number)
      ? show(number, "count")
      : String(percent ? Number((100 * number).toPrecision(digits)) : number);
  const [draft, setDraft] = useState<{ text: string; over: number; error?: string } | null>(null);
  const typing = draft && Object.is(draft.over, value) ? draft : null;
  if (draft && !typing) setDraft(null);
  const text = typing?.text ?? written(value);

  function commit() {
    if (!typing) return;
    // The page itself writes counts and money as 5,000.
    const grouped = isWhole && /^\s*[-−+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\s*$/.test(text);
    const typed = parse(
      grouped ? text.replaceAll(",", "") : percent ? text.replace(/%\s*$/, "") : text,
    );
    const number = percent ? Number((typed / 100).toPrecision(15)) : typed;
    const error = Number.isFinite(number)
      ? refuse?.(number)
      : `Type a plain number such as ${percent ? "2.5" : isWhole ? "1,500" : "0.31"}, with a decimal point and no unit.`;
    setDraft(error ? { ...typing, error } : null);
    if (!error) onCommit(number);
  }

  return (
    <span class="cl-box">
      <input
        type="text"
        aria-label={label}
        aria-invalid={!!typing?.error}
        data-committed={typing ? undefined : ""}
        autocomplete="off"
        style={{
          width: `${size * 8.5 + 14}px`,
          fontSize: `${Math.max(0.75, Math.min(1, size / text.length))}em`,
        }}
        value={text}
        onInput={(event) => setDraft({ text: event.currentTarget.value, over: value })}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.key === "Enter") commit();
          if (event.key === "Escape" && typing) {
            setDraft(null);
            event.stopPropagation(); // it was meant for the box, and must not end a presentation
          }
        }}
      />
      {percent && "%"}
      {typing?.error && (
        <span class="cl-refusal" role="alert">
          {typing.error}
        </span>
      )}
    </span>
  );
}
