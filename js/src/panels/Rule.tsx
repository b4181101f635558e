/** The rule with its typed threshold, and a button for each optimum. */
import { NumberBox } from "../controls/NumberBox";
import type { Session } from "../model/session";
import { capitalized } from "../plot/format";
import { operator } from "./wording";

export function Rule({ s }: { s: Session }) {
  const optima = [
    ["ks", "KS"],
    ["f1", "F1"],
    s.hasPayoff ? ["profit", "Profit"] : ["accuracy", "Accuracy"],
  ];
  return (
    <div class="cl-rule">
      <span class="cl-row">
        {capitalized(s.words.flag)} when score {operator(s)}
        <NumberBox label="Threshold value" value={s.threshold} onCommit={s.type} size={8} />
      </span>
      <span class="cl-row cl-optima">
        <span class="cl-faint">Best</span>
        {optima.map(([name, label]) => (
          <button
            type="button"
            data-best={name}
            aria-pressed={s.found?.metric.name === name && !s.found.limit}
            onClick={() => s.seek(s.metric(name))}
          >
            {label}
          </button>
        ))}
      </span>
    </div>
  );
}
