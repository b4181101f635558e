/** Defines each term that the paper prints, once. */
import { useEffect, useRef, useState } from "preact/hooks";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { Section } from "./Section";

function isPrinted(term: string, text: string) {
  const escaped = term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  // "KS" is a term, and so is "Recall" in mid-sentence, but the end of "weeks" is not.
  const flags = /^\p{Lu}\p{Ll}/u.test(term) ? "iu" : "u";
  return new RegExp(`(?<!\\p{L})${escaped}s?(?!\\p{L})`, flags).test(text);
}

export function Terms() {
  const { terms } = useData().scene;
  const { dragging } = useDecision();
  const ref = useRef<HTMLDListElement | null>(null);
  const [shown, setShown] = useState<string[]>([]);
  useEffect(() => {
    if (dragging) return;
    const own = ref.current?.closest(".cl-section");
    const others = [...(own?.parentElement?.children ?? [])].filter((part) => part !== own);
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text is not printed
    const text = others.map((part) => (part as HTMLElement).innerText).join("\n");
    const printed = Object.keys(terms).filter((term) => isPrinted(term, text));
    // A definition may use another term, as that of Gini uses AUC.
    const all = [text, ...printed.map((term) => terms[term])].join("\n");
    const found = Object.keys(terms).filter((term) => isPrinted(term, all));
    if (`${found}` !== `${shown}`) setShown(found);
  });
  return (
    <Section title="Terms">
      <dl class="cl-terms" ref={ref}>
        {shown.map((term) => (
          <div key={term}>
            <dt>{term.replace(" =", "")}</dt> <dd>{terms[term]}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
