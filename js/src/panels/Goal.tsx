/** The best threshold for one metric, within a limit on another. */
import { useState } from "preact/hooks";
import { type Options, Select } from "../controls/choices";
import { NumberBox } from "../controls/NumberBox";
import type { Session } from "../model/session";
import { show } from "../plot/format";

export interface Wish {
  best: string;
  limited: string;
  side: "least" | "most";
  bound: number;
}

const RATES = ["recall", "precision", "approval_rate", "bad_rate", "flag_rate", "fpr"];

function outcome({ found, now }: Session, wish: Wish): string {
  if (!found?.limit) return "";
  const { metric, sign, bound } = found.limit;
  const sought = [found.metric.name, metric.name, sign > 0 ? "least" : "most", bound];
  if (`${sought}` !== `${[wish.best, wish.limited, wish.side, wish.bound]}`) return "";
  const reached = `${metric.label.toLowerCase()} ${show(now.number(metric.tree), metric.unit)}`;
  if (found.reached) return `Met, with ${reached}.`;
  return `${found.exact ? "Out of reach" : "No stop reaches that"}. The nearest is ${reached}.`;
}

export function Goal({ s, usual }: { s: Session; usual: Wish }) {
  const [wish, setWish] = useState(usual);
  const options = (names: string[]): Options =>
    [...names, ...(s.hasPayoff ? ["profit"] : [])].map((name) => [name, s.metric(name).label]);
  const isPercent = (name: string) => s.metric(name).unit === "percent";

  function seek({ best, limited, side, bound } = wish) {
    s.seek(s.metric(best), { metric: s.metric(limited), sign: side === "least" ? 1 : -1, bound });
  }

  function find(event: Event) {
    const row = (event.currentTarget as Element).parentElement;
    const refused = row?.querySelector<HTMLElement>('[aria-invalid="true"]');
    if (refused) refused.focus();
    else seek();
  }

  function limit(limited: string) {
    const bound = Number((s.now.number(limited) || 0).toPrecision(2));
    const side = s.metric(limited).sign < 0 || limited.startsWith("flag") ? "most" : "least";
    setWish({ ...wish, limited, side, bound });
  }

  return (
    <div class="cl-row cl-wrap" data-panel="goal">
      Best
      <Select
        label="Metric to make best"
        options={options([...RATES, "f1"])}
        value={wish.best}
        onChoose={(best) => setWish({ ...wish, best })}
      />
      with
      <Select
        label="Metric to limit"
        options={options([...RATES, "flagged"])}
        value={wish.limited}
        onChoose={limit}
      />
      <Select
        label="Kind of limit"
        options={[
          ["least", "at least"],
          ["most", "at most"],
        ]}
        value={wish.side}
        onChoose={(side) => setWish({ ...wish, side })}
      />
      <NumberBox
        label="Limit"
        unit={s.metric(wish.limited).unit}
        value={wish.bound}
        refuse={(bound) => isPercent(wish.limited) && bound > 1 && "A rate is at most 100%."}
        onCommit={(bound) => {
          setWish({ ...wish, bound });
          seek({ ...wish, bound });
        }}
      />
      <button type="button" onClick={find}>
        Find
      </button>
      <output class={s.found?.reached ? "" : "cl-warning"}>{outcome(s, wish)}</output>
    </div>
  );
}
