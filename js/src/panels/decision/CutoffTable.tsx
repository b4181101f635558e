/** The segments' own cutoffs, as a small table that wraps. */

import type { SeriesInfo } from "../../host/schema";
import type { Cuts } from "../../host/settings";
import { capitalized, cutName, shortened } from "../../plot/format";
import { cutoffsOf, repairedText } from "../../sentences/rule";
import { useData } from "../../state/data";
import { useRepair } from "../../state/repair";

interface Props {
  cuts: Cuts;
  /** The rival whose cutoffs they are, if not those of the model in focus. */
  model?: SeriesInfo;
  /** With more segments than this, only their range is given. */
  most?: number;
}

export function CutoffTable({ cuts, model, most = 8 }: Props) {
  const { scene } = useData();
  const inFocus = useRepair();
  const repair = model ? null : inFocus;
  const { grades } = model ?? scene;
  const column = scene.series.find(({ segment }) => segment !== null)?.partition ?? "segment";
  return (
    <table class="cl-cutoffs" aria-label="Cutoffs by segment" data-cutoffs={model?.name ?? ""}>
      <tbody>
        <tr class="cl-faint">
          <th scope="col">{capitalized(shortened(column, 24))}</th>
          <th scope="col">
            {model ? `${shortened(model.name, 24)} cutoff` : repair ? "Raw cutoff" : "Cutoff"}
          </th>
          {repair && <th scope="col">After repair</th>}
        </tr>
        {cutoffsOf(scene, cuts, most).map(([name, ...ends]) => (
          <tr key={name} data-row={name}>
            <th scope="row" title={name}>
              {shortened(name, 24)}
            </th>
            <td data-value={ends.length > 1 ? undefined : ends[0]}>
              {ends.map((cut) => (Number.isNaN(cut) ? "…" : cutName(cut, grades))).join(" to ")}
            </td>
            {repair && (
              <td data-repaired>{ends.map((cut) => repairedText(repair, cut)).join(" to ")}</td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
