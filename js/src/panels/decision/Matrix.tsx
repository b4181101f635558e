/** The confusion matrix. Colour says which outcome a cell is, never how large. */
import { exactly, useReading } from "../../controls/reading";
import type { Cell, Unlabelled } from "../../formulas/printer";
import { CELLS } from "../../formulas/printer";
import { capitalized } from "../../plot/format";
import { actionOf, cellLetters, outcomeName } from "../../sentences/rule";
import { useAttention } from "../../state/attention";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";

function MatrixCell({ name, brief }: { name: Cell; brief: boolean }) {
  const { scene, words, metric, hasPayoff } = useData();
  const { now, pending } = useDecision();
  const { dimmed, inspected, inspect } = useAttention();
  const { kernel, traits } = useHost();
  const [read, inFull] = [useReading(brief ? 0 : Infinity), useReading(Infinity)];
  const [value, worth] = [now.figure(name), now.figure(`${name}_money`)];
  const money = worth.value;
  const label = CELLS.includes(name) ? metric(name).label.toLowerCase() : outcomeName(words, name);
  const figure = <b>{read(value, "count")}</b>;
  const hasRows = kernel.live && !traits.present && "rows" in scene.parts;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: keys press the button inside, whose click arrives here
    <td
      class={`cl-cell cl-${name}${dimmed(name) ? " cl-dimmed" : ""}${hasRows ? " cl-openable" : ""}`}
      data-cell={name}
      onClick={() => hasRows && inspect(inspected === name ? null : name)}
      {...exactly(value, pending)}
    >
      <span class="cl-cell-name" title={label}>
        <b>{cellLetters(name) || "\u200b"}</b> <span>{label}</span>
      </span>
      <span class="cl-cell-figures">
        {hasRows ? (
          <button type="button" title={`List the ${label}`} aria-expanded={inspected === name}>
            {figure}
          </button>
        ) : (
          figure
        )}
        {hasPayoff && (
          <span
            data-money={name}
            title={`Profit from this cell: ${inFull(worth, "money")}`}
            {...exactly(worth, pending)}
          >
            {money > 0 && !worth.doubt && "+"}
            {money === 0 ? "\u00a0" : read(worth, "money")}
          </span>
        )}
      </span>
    </td>
  );
}

function UnlabelledCell({ name }: { name: Unlabelled }) {
  const { scene, words } = useData();
  const { now, pending } = useDecision();
  const { inspected, inspect } = useAttention();
  const hasRows = useHost().kernel.live && "rows" in scene.parts;
  const value = now.figure(scene.estimated ? `${name}_observed` : name);
  const figure = <b>{useReading(Infinity)(value, "count")}</b>;
  const title = `List the ${words.rows} ${actionOf(words, name).done} that have no outcome`;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: keys press the button inside, whose click arrives here
    <td
      class={`cl-cell cl-${name}${hasRows ? " cl-openable" : ""}`}
      data-unlabelled={name}
      onClick={() => hasRows && inspect(inspected === name ? null : name)}
      {...exactly(value, pending)}
    >
      <span class="cl-cell-figures">
        {hasRows ? (
          <button type="button" title={title} aria-expanded={inspected === name}>
            {figure}
          </button>
        ) : (
          figure
        )}
      </span>
    </td>
  );
}

export function Matrix() {
  const { scene, main, words, hasPayoff } = useData();
  const classes = main.figures.rows || !scene.unknown ? [words.positive, words.negative] : [];
  const inFull = useReading(Infinity);
  const { now, pending, handles } = useDecision();
  const hypothetical = useHost().traits.base_rate !== null;
  const three = handles.length > 1;
  const columns: [Cell, Cell][] = [
    ["tp", "fp"],
    ["fn", "tn"],
  ];
  if (three) columns.splice(1, 0, ["review_pos", "review_neg"]);
  const brief =
    hasPayoff &&
    columns
      .flat()
      .some((cell) => inFull(now.figure(`${cell}_money`), "money").length > (three ? 9 : 14));
  return (
    <table
      class={`cl-matrix${three ? " cl-three-way" : ""}`}
      aria-label="Confusion matrix"
      aria-busy={pending}
    >
      <thead>
        <tr>
          <td>{hypothetical && <span class="cl-badge">Hypothetical</span>}</td>
          {columns.map(([cell]) => (
            <th scope="col" title={actionOf(words, cell).heading}>
              {actionOf(words, cell).heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {classes.map((name, row) => (
          <tr>
            <th scope="row" class={row ? "cl-ink-neg" : "cl-ink-pos"}>
              {capitalized(name)}
            </th>
            {columns.map((cells) => (
              <MatrixCell key={cells[row]} name={cells[row]} brief={brief} />
            ))}
          </tr>
        ))}
        {scene.unlabelled > 0 && (
          <tr class="cl-unlabelled">
            <th scope="row">No outcome</th>
            <UnlabelledCell name="flagged_unlabelled" />
            {three && <UnlabelledCell name="reviewed_unlabelled" />}
            <UnlabelledCell name="approved_unlabelled" />
          </tr>
        )}
      </tbody>
    </table>
  );
}
