/** With many classes, the one in focus. Their table may be far below. */

import { Select } from "../../controls/choices";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";

export function ClassChoice() {
  const { classes } = useData().scene.parts;
  const { traits, set, kernel } = useHost();
  return classes && kernel.live ? (
    <span class="cl-class-choice">
      <Select
        label="Class"
        options={classes.names.map((name) => [name, name])}
        value={traits.focus}
        onChoose={(focus) => set({ focus, _handover: Math.random() })}
      />
    </span>
  ) : null;
}
