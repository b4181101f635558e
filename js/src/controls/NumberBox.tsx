/** A box for a typed number. It commits on Enter or on leaving, and explains a refusal. */
import { useState } from "preact/hooks";
import type { Unit } from "../model/wire";
import { parse } from "../plot/format";

interface Props {
  label: string;
  value: number;
  onCommit(value: number): void;
  unit?: Unit;
  /** The message for a number that cannot be taken. */
  refuse?(value: number): string | false;
  /** In characters. Longer text is set smaller, so that the box never moves its neighbours. */
  size?: number;
}

export function NumberBox({ label, value, onCommit, unit, refuse, size = 6 }: Props) {
  const percent = unit === "percent";
  const [draft, setDraft] = useState<{ text: string; over: number; error?: string } | null>(null);
  const typing = draft && Object.is(draft.over, value) ? draft : null;
  if (draft && !typing) setDraft(null);
  const text = typing?.text ?? String(percent ? Number((100 * value).toPrecision(12)) : value);

  function commit() {
    if (!typing) return;
    // The page itself writes counts as 5,000, and a count has no decimals to confuse that with.
    const grouped = unit === "count" && /^\s*\d{1,3}(,\d{3})+\s*$/.test(text);
    const typed = parse(
      grouped ? text.replaceAll(",", "") : percent ? text.replace(/%\s*$/, "") : text,
    );
    const number = percent ? Number((typed / 100).toPrecision(15)) : typed;
    const error = Number.isFinite(number)
      ? refuse?.(number)
      : `Type a plain number such as ${percent ? "2.5" : unit === "count" ? "500" : "0.31"}, with no comma or unit.`;
    setDraft(error ? { ...typing, error } : null);
    if (!error) onCommit(number);
  }

  return (
    <span class="cl-box">
      <input
        type="text"
        aria-label={label}
        aria-invalid={!!typing?.error}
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
          if (event.key === "Escape") setDraft(null);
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
