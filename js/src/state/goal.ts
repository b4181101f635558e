/** The goal that is kept with the decision, from a search and back to its limits. */
import type { MetricInfo } from "../host/schema";
import type { Goal, Traits } from "../host/settings";
import type { Sought } from "./best";
import type { Data } from "./data";
import type { Limit } from "./stops";

const CONFIDENCE = 0.95;

export const hasLimits = (goal: Goal | null) => !!(goal?.at_least || goal?.at_most);

/** A formula that Python was given with the goal need not be among the listed metrics. */
export function metricIn(goal: Goal, name: string, data: Data): MetricInfo {
  const tree = goal.formulas?.[name];
  if (tree === undefined) return data.metric(name);
  return { name, label: name, unit: "number", sign: 1, tree, cuts: [] } as MetricInfo;
}

export function limitsIn(goal: Goal, data: Data): Limit[] {
  const side = (bounds: Goal["at_least"], sign: 1 | -1) =>
    Object.entries(bounds ?? {}).map(([name, bound]) => ({
      metric: metricIn(goal, name, data),
      sign,
      bound,
    }));
  return [...side(goal.at_least, 1), ...side(goal.at_most, -1)];
}

/** `segment` is the one whose own cutoff the search moves. */
export function goalOf(
  { metric, confident, only, bySegment }: Sought,
  limits: Limit[],
  segment: string | null,
  { step, review_threshold }: Traits,
  data: Data,
): Goal {
  function bounds(key: string, side: number) {
    const own = limits.filter(({ sign }) => sign === side);
    return own.length && { [key]: Object.fromEntries(own.map((n) => [n.metric.name, n.bound])) };
  }
  return {
    metric: metric.name,
    ...bounds("at_least", 1),
    ...bounds("at_most", -1),
    ...(confident && { confidence: CONFIDENCE }),
    ...(step && { step }),
    ...(metric.sign !== data.metric(metric.name).sign && { sign: metric.sign as 1 | -1 }),
    ...(bySegment ? { each_segment: true } : segment !== null && { segment }),
    ...(only && review_threshold !== null && { only }),
  };
}

/** The classes that a goal is for, as the page names them. */
export function classesOf(goal: Goal, every: string[]): string[] {
  const listed = goal.classes?.map((name) => String(name).toLowerCase());
  return every.filter((name) => listed?.includes(name.toLowerCase()) ?? true);
}

/** The goal once `sought` has set some classes. A bare optimum leaves the others their limits. */
export function withClasses(kept: Goal | null, sought: Goal, set: string[], every: string[]) {
  const gist = ({ classes, formulas, ...rest }: Goal) => JSON.stringify(rest);
  const before = kept ? classesOf(kept, every) : [];
  const others = before.filter((name) => !set.includes(name));
  const [goal, names] =
    kept && gist(kept) === gist(sought)
      ? [kept, [...others, ...set]]
      : kept && hasLimits(kept) && !hasLimits(sought) && others.length
        ? [kept, others]
        : [sought, set];
  if (!names.length) return kept;
  const { classes, ...whole } = goal;
  return names.length === every.length ? whole : { ...whole, classes: names };
}
