/** The tables under the plots. Each appears when its argument is given. */

import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { Tabs } from "../../controls/choices";
import type { Scene } from "../../host/schema";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";
import { ACCURACY, Accuracy } from "./Accuracy";
import { Classes } from "./Classes";
import { Disparity } from "./Disparity";
import { Folds } from "./Folds";
import { Holdouts } from "./Holdouts";
import { Models } from "./Models";
import { OverTime } from "./OverTime";
import { Segments } from "./Segments";
import { Swaps } from "./Swaps";

/** Each tab, the table that it shows if Python declares it, and its panel. */
const DETAILS: [title: string, table: string, Panel: ComponentType][] = [
  ["Against today", "Swaps", Swaps],
  ["Classes", "Classes", Classes],
  ["Over time", "Over time", OverTime],
  ["Models", "Models", Models],
  ["Segments", "Segments", Segments],
  ["Who is affected", "Who is affected", Disparity],
  ["Holdout", "Holdout", Holdouts],
  ["Folds", "Folds", Folds],
  [ACCURACY, ACCURACY, Accuracy],
];

export const detailsOf = ({ tables, parts }: Scene) =>
  DETAILS.filter(([, table]) =>
    table === "Classes" ? parts.classes : tables.some(({ name }) => name === table),
  );

export function Details() {
  const { traits } = useHost();
  const [chosen, choose] = useState(traits.segment === null ? "" : "Segments");
  const details = detailsOf(useData().scene);
  if (!details.length) return null;
  const [title, , Panel] = details.find(([name]) => name === chosen) ?? details[0];
  return (
    <div class="cl-details">
      {details.length > 1 && (
        <Tabs
          label="Comparisons"
          options={details.map(([name]) => [name, name])}
          value={title}
          onChoose={choose}
        />
      )}
      <Panel />
    </div>
  );
}
