/** What each outcome earns or costs. */
import { NumberBox } from "../controls/NumberBox";
import { CELLS } from "../model/printer";
import type { Session } from "../model/session";
import { outcomeName } from "./wording";

export const takesAmounts = ({ data, kernel }: Session) =>
  data.has_amounts || (data.could_have_amounts && kernel.live);

export function Payoffs({ s }: { s: Session }) {
  const row = (trait: "payoff" | "payoff_per_amount", label: string) => (
    <div class="cl-row cl-wrap">
      <span class="cl-payoff-kind">{label}</span>
      {CELLS.map((cell) => (
        <span class="cl-row" title={outcomeName(s, cell)}>
          <b class={`cl-chip cl-${cell}`}>{cell.toUpperCase()}</b>
          <NumberBox
            label={`${cell.toUpperCase()} ${label.toLowerCase()}`}
            value={s.traits[trait][cell] ?? 0}
            onCommit={(value) => s.set(trait, { ...s.traits[trait], [cell]: value })}
          />
        </span>
      ))}
    </div>
  );
  return (
    <div class="cl-stack" data-panel="payoffs">
      <p class="cl-caption">
        Costs are negative.{" "}
        {CELLS.map((cell) => `${cell.toUpperCase()}: ${outcomeName(s, cell)}`).join(" · ")}
      </p>
      {row("payoff", "Payoff per row")}
      {takesAmounts(s) && row("payoff_per_amount", "Per unit of amount")}
    </div>
  );
}
