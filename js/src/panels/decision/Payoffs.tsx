/** What each outcome earns or costs. */
import { NumberBox } from "../../controls/NumberBox";
import { CELLS, REVIEW_CELLS } from "../../formulas/printer";
import { capitalized } from "../../plot/format";
import { outcomeName } from "../../sentences/rule";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";

export function Payoffs() {
  const { scene, words } = useData();
  const { traits, set, kernel } = useHost();
  const cells = useDecision().handles.length > 1 ? [...CELLS, ...REVIEW_CELLS] : CELLS;
  const kinds: ["payoff" | "payoff_per_amount", string][] = [["payoff", `Payoff per ${words.row}`]];
  if (scene.has_amounts || (scene.could_have_amounts && kernel.live))
    kinds.push(["payoff_per_amount", "Per unit of amount"]);
  return (
    <div class="cl-stack" data-panel="payoffs">
      <p class="cl-caption">What each outcome earns. Costs are negative.</p>
      <div class="cl-row cl-wrap cl-payoffs">
        {kinds.length > 1 && (
          <span class="cl-payoff">
            {kinds.map(([, label]) => (
              <span class="cl-payoff-kind">{label}</span>
            ))}
          </span>
        )}
        {cells.map((cell) => {
          const name = capitalized(outcomeName(words, cell));
          return (
            <span class="cl-payoff">
              <b class={`cl-chip cl-${cell}`}>{name}</b>
              {kinds.map(([trait, label]) => (
                <NumberBox
                  label={`${name}, ${label.toLowerCase()}`}
                  unit={trait === "payoff" ? "money" : undefined}
                  value={traits[trait][cell] ?? 0}
                  onCommit={(value) => set({ [trait]: { ...traits[trait], [cell]: value } })}
                />
              ))}
            </span>
          );
        })}
      </div>
    </div>
  );
}
