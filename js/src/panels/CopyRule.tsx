/** The rule as code, to copy. */
import { useState } from "preact/hooks";
import type { Session } from "../model/session";

export function ruleCode(s: Session, language: string): string {
  const literal = s.pending ? "…" : (s.table.literals[s.index] ?? String(s.threshold));
  return s.data.rule[language].join(literal);
}

export function CopyRule({ s }: { s: Session }) {
  const [last, setLast] = useState({ code: "", note: "" });
  const copy = async (code: string) => {
    try {
      await navigator.clipboard.writeText(code);
      setLast({ code, note: "Copied" });
    } catch {
      setLast({ code, note: "This page may not use the clipboard. Select the text instead." });
    }
  };
  return (
    <div class="cl-stack" data-panel="rule">
      {Object.keys(s.data.rule).map((language) => {
        const code = ruleCode(s, language);
        return (
          <div class="cl-row cl-wrap">
            <button type="button" class="cl-copy" disabled={s.pending} onClick={() => copy(code)}>
              Copy {language}
            </button>
            <code data-rule={language}>{code}</code>
            <output class="cl-faint">{last.code === code && last.note}</output>
          </div>
        );
      })}
    </div>
  );
}
