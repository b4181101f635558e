/** The row of controls under the plots, and the drawer that some of them open. */

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { Toggle } from "../../controls/choices";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";
import { CopyRule } from "../decision/CopyRule";
import type { UsualGoal } from "../decision/Goal";
import { Goal } from "../decision/Goal";
import { Payoffs } from "../decision/Payoffs";
import { ReviewToggle } from "../decision/Rule";
import { UndoButton } from "./Undo";

interface Props {
  goal?: UsualGoal;
  /** Drawers of the widget's own, by name. They come first. */
  drawers?: Record<string, ComponentChildren>;
  /** Whether payoffs and a review band are offered before they are asked for. */
  forPolicy?: boolean;
  children: ComponentChildren;
}

export function Controls({ goal, drawers: own, forPolicy, children }: Props) {
  const { traits, set, kernel } = useHost();
  const { scene, hasPayoff } = useData();
  const [chosen, choose] = useState<string | null>(null);
  const hadBand = useRef(false);
  hadBand.current ||= traits.review_threshold !== null;
  const drawers = Object.entries({
    ...own,
    Goal: goal && <Goal usual={goal} />,
    Payoffs: (hasPayoff || forPolicy || scene.could_have_amounts) && <Payoffs />,
    "Copy rule": !traits.present && <CopyRule />,
  }).filter(([, panel]) => panel);
  const drawer = drawers.find(([name]) => name === chosen)?.[1];
  return (
    <div class="cl-controls">
      <div class="cl-spread">
        <div class="cl-row cl-wrap">{children}</div>
        <div class="cl-row cl-wrap cl-tools">
          <UndoButton />
          {drawers.map(([name]) => (
            <Toggle label={name} on={name === chosen} onToggle={(on) => choose(on ? name : null)} />
          ))}
          {(forPolicy || hadBand.current) && scene.models.length > 0 && <ReviewToggle />}
          {kernel.live && (
            <Toggle
              label="Intervals"
              on={traits.intervals}
              onToggle={(intervals) => set({ intervals })}
            />
          )}
        </div>
      </div>
      {drawer && <div class="cl-drawer">{drawer}</div>}
    </div>
  );
}
