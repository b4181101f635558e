/** Models, segments and the holdout. Each appears when its argument is given. */
import { useState } from "preact/hooks";
import { Tabs } from "../controls/choices";
import type { Session } from "../model/session";
import type { Sums } from "../model/wire";
import { Models } from "./Models";
import { Holdout, Segments } from "./samples";

export function detailPanels(s: Session, rates: string[]) {
  const { data } = s;
  const withProfit = (sums: Sums, profit = "profit") =>
    s.hasPayoff && (!data.has_amounts || "pos_amount" in sums)
      ? [...rates.slice(0, 3), profit]
      : rates;
  return Object.entries({
    Models: data.rivals.length > 0 && <Models s={s} rates={withProfit(data.stops.main)} />,
    Segments: data.segments.length > 0 && (
      <Segments s={s} rates={withProfit(data.stops.segments[0])} />
    ),
    Holdout: data.holdout && (
      <Holdout s={s} rates={withProfit(data.stops.holdout as Sums, "profit_per_row")} />
    ),
  }).filter(([, panel]) => panel);
}

export function Details({ s, rates }: { s: Session; rates: string[] }) {
  const [chosen, choose] = useState(s.traits.segment === null ? "" : "Segments");
  const panels = detailPanels(s, rates);
  if (!panels.length) return null;
  const [name, panel] = panels.find(([name]) => name === chosen) ?? panels[0];
  return (
    <div class="cl-details">
      {panels.length > 1 && (
        <Tabs
          label="Comparisons"
          options={panels.map(([key]) => [key, key])}
          value={name}
          onChoose={choose}
        />
      )}
      {panel}
    </div>
  );
}
