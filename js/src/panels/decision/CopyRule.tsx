/** The rule as code, to copy. */

import { useState } from "preact/hooks";
import { Select } from "../../controls/choices";
import type { CodeSlot } from "../../host/schema";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { cutFor, isBySegment } from "../../state/lookup";
import { useRepair } from "../../state/repair";

/** Returns the code in a language for the cuts on screen, or null while only Python knows it. */
export function useRuleCode() {
  const { scene, outdated } = useData();
  const { cuts, locate } = useDecision();
  const { column, segment_column } = useHost().traits;
  const written = scene.computed_for;
  const owners = (names: unknown) => JSON.stringify(((names ?? []) as string[]).toSorted());
  const isCurrent =
    !outdated &&
    written.column === column &&
    written.segment_column === segment_column &&
    owners(written.thresholds) === owners(Object.keys(cuts.thresholds ?? {}));

  function filled({ cut, segment, grades, typed }: CodeSlot): string | null {
    const value = cut === "threshold" ? cutFor(cuts, segment) : (cuts.review_threshold as number);
    if (grades) {
      const upper = grades.slice(Math.max(Math.ceil(value), 0));
      return typed ? (upper[0] ?? grades[grades.length - 1]) : upper.join(", ") || "NULL";
    }
    const [table, index] = locate(value);
    return typed ? String(value) : index < 0 ? null : (table.literals[index] ?? String(value));
  }

  return (language: string): string | null => {
    const template = (cuts.review_threshold === null ? scene.plain : scene.reviewing).code[
      language
    ];
    const pieces = template?.map((piece) => (typeof piece === "string" ? piece : filled(piece)));
    return isCurrent && pieces && !pieces.includes(null) ? pieces.join("") : null;
  };
}

/** What the SQL gives, in words. */
export function useSqlMeaning(): string {
  const { words } = useData();
  return useDecision().cuts.review_threshold === null
    ? `true for the ${words.rows} ${words.flag.done}, and NULL for a missing score`
    : `each ${words.row}’s action, and NULL for a missing score`;
}

function Code({ label, code }: { label: string; code: string | null }) {
  const { live } = useHost().kernel;
  const [last, setLast] = useState({ code, note: "" });
  async function copy() {
    try {
      // An older rule must not stay on the clipboard, to be pasted as this one.
      await navigator.clipboard.writeText(code ?? "");
      setLast({ code, note: code ? "Copied" : "Nothing copied: the clipboard is now empty." });
    } catch {
      setLast({ code, note: "This page may not use the clipboard. Select the text instead." });
    }
  }
  return (
    <>
      <button type="button" onClick={copy}>
        Copy {label}
      </button>
      <div class="cl-stack">
        <code data-rule={label}>
          {code ?? (live ? "Waiting for Python…" : "Writing this rule needs Python.")}
        </code>
        {last.code === code && last.note && <output class="cl-faint">{last.note}</output>}
      </div>
    </>
  );
}

/** Says which names in the SQL are ours, and what the user's columns must hold. */
export function StandIns() {
  const standIns = useData().scene.plain.columns.filter(({ must_hold }) => must_hold);
  const { live } = useHost().kernel;
  return standIns.length ? (
    <p data-stand-ins>
      {standIns.map(({ name, must_hold }) => (
        <>
          <b>{name}</b> is a stand-in for your column that holds {must_hold}.{" "}
        </>
      ))}
      {live && `Type ${standIns.length > 1 ? "their names" : "its name"} above.`}
    </p>
  ) : null;
}

/** Says which scores the rule reads, since a repair gives each row a second one. */
export function OnRawScores() {
  const repair = useRepair();
  return (
    repair && (
      <p data-raw-scale>
        <b>The rule reads raw scores.</b> Apply the {repair.method} repair beside it, to report
        probabilities, and never before it.
      </p>
    )
  );
}

const bothInPython = (given: string) =>
  `actions = policy.decide(${given})  # the model's raw scores
probabilities = recalibrator.predict(scores)  # w.recalibrator, saved with pickle`;

const BOXES = { column: "Column", segment_column: "Segments’ column" };

export function CopyRule() {
  const { scene } = useData();
  const { traits, set, kernel } = useHost();
  const [code, repair] = [useRuleCode(), useRepair()];
  const given = isBySegment(useDecision().cuts) ? "scores, segments" : "scores";
  return (
    <div class="cl-stack" data-panel="rule">
      <div class="cl-row cl-wrap">
        <Select
          label="SQL dialect"
          options={Object.entries(scene.languages)}
          value={traits.dialect}
          onChoose={(dialect) => set({ dialect })}
        />
        {kernel.live &&
          scene.plain.columns.map(({ setting, name }) => (
            <input
              type="text"
              class="cl-column-box"
              aria-label={BOXES[setting]}
              title={BOXES[setting]}
              placeholder={name}
              defaultValue={traits[setting] ?? ""}
              key={`${setting} ${traits[setting]}`}
              onChange={(event) => set({ [setting]: event.currentTarget.value.trim() || null })}
            />
          ))}
        <span class="cl-caption">The SQL is {useSqlMeaning()}.</span>
      </div>
      <StandIns />
      <OnRawScores />
      <div class="cl-code">
        <Code label="SQL" code={code(traits.dialect)} />
        <Code label="Python" code={code("python")} />
        {repair && <Code label="with repair" code={bothInPython(given)} />}
      </div>
    </div>
  );
}
