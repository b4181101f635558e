/** What counts as one case, in an interval and in a file: a row, or a group of rows. */

import type { Scene } from "../host/schema";
import { capitalized, show } from "../plot/format";

export const groupCount = (groups: number) =>
  `${show(groups, "count")} ${groups === 1 ? "group" : "groups"}`;

export const casesCounted = ({ groups, words }: Scene) =>
  groups === null
    ? `Each ${words.row} counts as a separate case.`
    : `${capitalized(words.rows)} of one group are not counted as separate cases.`;

/** An interval's tooltip. */
export const aboutInterval = (scene: Scene) =>
  `95% interval. ${casesCounted(scene)}${scene.groups === null ? " If several belong together, pass groups=." : ""}`;

/** How coarsely a file holds its rows. */
export const pooledBy = ({ groups, words }: Scene, least: number) =>
  groups === null
    ? `${words.rows} only in groups of ${least} or more`
    : `${words.rows} only in sums over ${least} or more of their groups`;
