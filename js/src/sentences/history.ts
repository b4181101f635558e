/** What changed over time, in words. */

import { reading } from "../controls/reading";
import type { Finding, Level } from "../host/schema";

export const stretch = (first: string, last: string) =>
  first === last ? first : `${first} to ${last}`;

/** Such as "Since 2023-09, the base rate has been 12.6%, up from 8.3%". */
export function findingInWords(finding: Finding, unit: string): string {
  const { measure, kind, since, is_running, now, before, way, verdict } = finding;
  const figure = (level: Level) =>
    reading(level, measure === "base_rate" ? "percent" : "ratio", false);
  const named = (name: string) => (unit === "period" ? `period ${name}` : name);
  const [value, usual] = [figure(now), figure(before)];
  const lasts = is_running && kind !== "odd";
  const when = lasts
    ? `Since ${named(since)}`
    : kind === "odd"
      ? `In ${named(since)}${is_running ? "" : " alone"}`
      : `From ${named(since)} to ${now.last}`;
  const latest = stretch(named(now.first), now.last);

  function ofScores() {
    if (kind === "drift")
      return `scores have drifted${way ? ` ${way}` : ""}, to a PSI of ${value} in ${latest}`;
    const how = way ? { up: "higher", down: "lower" }[way] : "spread differently";
    return `scores ${lasts ? "have been" : "were"} ${how}, with a PSI of ${value}`;
  }
  function ofOutcomes() {
    const subject = measure === "gini" ? "Gini" : "the base rate";
    if (kind === "drift")
      return `${subject} has drifted ${way ?? "away"} from ${usual}, to ${value} in ${latest}`;
    const isMean = measure === "gini" && kind === "step";
    const verb = isMean ? `${lasts ? "has " : ""}averaged` : lasts ? "has been" : "was";
    const against = kind === "odd" ? "against the usual" : way ? `${way} from` : "against";
    return `${subject} ${verb} ${value}, ${against} ${usual}`;
  }
  const judged = verdict
    ? `: ${kind === "odd" ? `${verdict} than usual` : `a change for the ${verdict}`}`
    : "";
  const open =
    is_running && kind === "odd" ? " It is too soon to tell whether that will last." : "";
  return `${when}, ${measure === "psi" ? ofScores() : ofOutcomes()}${judged}.${open}`;
}
