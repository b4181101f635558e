/** The row of controls under the plots, and the drawer that some of them open. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Toggle } from "../controls/choices";
import type { Session } from "../model/session";
import { CopyRule } from "./CopyRule";
import { Goal, type Wish } from "./Goal";
import { Payoffs, takesAmounts } from "./Payoffs";

export function Controls({
  s,
  wish,
  children,
}: {
  s: Session;
  wish?: Wish;
  children: ComponentChildren;
}) {
  const [chosen, choose] = useState<string | null>(null);
  const drawers = Object.entries({
    Goal: wish && <Goal s={s} usual={wish} />,
    Payoffs: (s.hasPayoff || takesAmounts(s)) && <Payoffs s={s} />,
    "Copy rule": !s.traits.present && <CopyRule s={s} />,
  }).filter(([, panel]) => panel);
  const drawer = drawers.find(([name]) => name === chosen)?.[1];
  return (
    <div class="cl-controls">
      <div class="cl-spread">
        <div class="cl-row cl-wrap">{children}</div>
        <div class="cl-row cl-wrap cl-tools">
          {drawers.map(([name]) => (
            <Toggle label={name} on={name === chosen} onToggle={(on) => choose(on ? name : null)} />
          ))}
          {s.kernel.live && (
            <Toggle
              label="Intervals"
              on={s.traits.intervals}
              onToggle={(on) => s.set("intervals", on)}
            />
          )}
        </div>
      </div>
      {drawer && <div class="cl-drawer">{drawer}</div>}
    </div>
  );
}
