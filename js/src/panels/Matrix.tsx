/** The confusion matrix. Colour says which outcome a cell is, never how large. */
import { exactly, reading } from "../controls/reading";
import type { Session } from "../model/session";
import type { Cell } from "../model/wire";
import { capitalized } from "../plot/format";

export function Matrix({ s }: { s: Session }) {
  const { words, pending } = s;
  const hypothetical = s.traits.base_rate !== null;

  function cell(name: Cell) {
    const value = s.now.number(name);
    const money = s.now.number(`${name}_money`);
    const { label } = s.metric(name);
    return (
      <td
        class={`cl-cell cl-${name}${s.dimmed(name) ? " cl-dimmed" : ""}`}
        data-cell={name}
        {...exactly(value, pending)}
      >
        <span class="cl-cell-name" title={label}>
          <b>{name.toUpperCase()}</b> <span>{label.toLowerCase()}</span>
        </span>
        <span class="cl-cell-figures">
          <b>{reading(value, "count", pending)}</b>
          {s.hasPayoff && (
            <span data-money={name} title="Profit from this cell" {...exactly(money, pending)}>
              {money > 0 && "+"}
              {money === 0 ? "\u00a0" : reading(money, "money", pending)}
            </span>
          )}
        </span>
      </td>
    );
  }

  return (
    <table class="cl-matrix" aria-label="Confusion matrix" aria-busy={pending}>
      <thead>
        <tr>
          <td>{hypothetical && <span class="cl-badge">Hypothetical</span>}</td>
          <th scope="col">{capitalized(words.flagged)}</th>
          <th scope="col">{capitalized(words.passed)}</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row" class="cl-ink-pos">
            {capitalized(words.positive)}
          </th>
          {cell("tp")}
          {cell("fn")}
        </tr>
        <tr>
          <th scope="row" class="cl-ink-neg">
            {capitalized(words.negative)}
          </th>
          {cell("fp")}
          {cell("tn")}
        </tr>
      </tbody>
    </table>
  );
}
