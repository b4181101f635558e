/** Optima and goals: the page moves to its best stop at once, and Python then refines it. */

import { createContext } from "preact";
import { useContext, useRef, useState } from "preact/hooks";
import type { Answer } from "../host/schema";
import type { Cuts, Goal } from "../host/settings";
import type { Best, Sought } from "./best";
import { bestOfStops, limitsOf } from "./best";
import type { Data } from "./data";
import { alike } from "./data";
import type { Decision } from "./decision";
import { goalOf, limitsIn, withClasses } from "./goal";
import type { Host } from "./host";
import { askedUnder } from "./host";
import type { Limit } from "./stops";

/** The outcome of a search. It holds while the cuts stay where it led. */
export interface Found extends Sought, Best, Partial<Omit<Answer, keyof Best>> {
  /** The cuts that it started from. */
  from: Cuts;
  limits: Limit[];
  /** Makes the first move and Python's refinement one step for Undo. */
  act: object;
  /** The cuts then wait for its answer. */
  needsPython?: boolean;
}

/** What the Goal drawer's boxes hold. */
export interface GoalForm {
  best: string;
  sign: 1 | -1;
  limited: string;
  side: "least" | "most";
  bound: number;
  capacity: number;
  confident: boolean;
}

export interface Search {
  found: Found | null;
  seek(sought: Sought): void;
  /** The kept goal's until it is edited. It outlasts its drawer and its tab. */
  goal: GoalForm | null;
  setGoal(goal: GoalForm): void;
}

export const SearchContext = createContext(null as unknown as Search);
export const useSearch = () => useContext(SearchContext);

const sameCuts = (first: Cuts, second: Cuts) =>
  first.threshold === second.threshold &&
  first.review_threshold === second.review_threshold &&
  alike(first.thresholds, second.thresholds);

/** The drawer's boxes for a goal, if they can hold it. */
function formOf(goal: Goal | null, data: Data): GoalForm | null {
  if (!goal || !data.metric(goal.metric)) return null;
  const limits = limitsIn(goal, data);
  const capacity = limits.length > 1 ? goal.at_most?.review_rate : undefined;
  const [limit, ...more] = limits.filter(
    (n) => capacity === undefined || n.metric.name !== "review_rate",
  );
  if (!limit || more.length || !data.metric(limit.metric.name)) return null;
  return {
    best: goal.metric,
    sign: goal.sign ?? data.metric(goal.metric).sign,
    limited: limit.metric.name,
    side: limit.sign > 0 ? "least" : "most",
    bound: limit.bound,
    capacity: capacity ?? 1,
    confident: !!goal.confidence,
  };
}

export function useSearchState(
  { traits, kernel, latest }: Host,
  data: Data,
  decision: Decision,
): Search {
  const [found, setFound] = useState<(Found & { under: string }) | null>(null);
  const [goal, setGoal] = useState<GoalForm | null>(null);
  // An optimum holds only for the settings that it was sought under.
  const under = JSON.stringify([askedUnder(traits), decision.segment]);
  const holds = found?.under === under && sameCuts(found.cuts, decision.cuts);
  const current = useRef({ found, holds, decision });
  current.current = { found, holds, decision };
  // Once the user has moved on, coming back to the same place does not revive a search.
  if (found && !holds) setFound(null);

  /** A search that could not move the cuts leaves the goal as it was. */
  function goalAfter(result: Found) {
    const kept = latest("goal");
    if (result.error || (result.confident && !result.reached)) return kept;
    const sought = goalOf(result, result.limits, decision.segment, traits, data);
    const classes = data.scene.parts.classes?.names;
    return classes ? withClasses(kept, sought, [traits.focus], classes) : sought;
  }

  function show(result: Found) {
    const { thresholds, ...numbers } = result.cuts;
    const shown = { ...result, under };
    current.current.decision.adopt(
      thresholds ? result.cuts : numbers,
      result.act,
      goalAfter(result),
    );
    setFound(shown);
    return shown;
  }

  async function seek(sought: Sought) {
    if (data.outdated) return;
    const { metric, confident, only } = sought;
    const { cuts: from, segment } = decision;
    const limits = limitsOf(data, sought, from);
    const first = show({
      ...sought,
      ...bestOfStops(data, decision, sought, kernel.live),
      ...(confident && { cuts: from, reached: false, needsPython: true }),
      from,
      limits,
      act: {},
    });
    const bounds = (side: number) =>
      Object.fromEntries(
        limits.filter(({ sign }) => sign === side).map((each) => [each.metric.name, each.bound]),
      );
    const reply = await kernel.ask<Answer>({
      ask: "best",
      settings: askedUnder(traits),
      ...from,
      metric: metric.name,
      sign: metric.sign,
      at_least: bounds(1),
      at_most: bounds(-1),
      confident,
      segment,
      only,
      by_segment: sought.bySegment,
    });
    if (current.current.found !== first || !current.current.holds) return;
    show({ ...first, ...reply, cuts: { ...first.cuts, ...reply.cuts }, by: "python" });
  }

  return { found: holds ? found : null, seek, goal: goal ?? formOf(traits.goal, data), setGoal };
}
