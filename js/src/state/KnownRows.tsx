/** AUC and its curves leave out a stretch of scores that has no outcomes. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Scope } from "../formulas/scope";
import { DataContext, useData } from "./data";
import { DecisionContext, useDecision } from "./decision";

const made = new WeakMap<Scope, Scope>();

/** `core/metrics/cells.py` has this switch as `OF_KNOWN_ROWS`. */
function known(scope: Scope): Scope {
  if (!made.has(scope)) made.set(scope, scope.with({ counts_unknown: 0 }));
  return made.get(scope) as Scope;
}

const giving =
  <A extends unknown[]>(find: (...given: A) => Scope) =>
  (...given: A) =>
    known(find(...given));

/** Every figure inside it is of the other rows. */
export function KnownRows({ children }: { children: ComponentChildren }) {
  const [all, decision] = [useData(), useDecision()];
  const data = useMemo(
    () => ({
      ...all,
      stops: known(all.stops),
      curveOf: giving(all.curveOf),
      scopeOf: giving(all.scopeOf),
    }),
    [all],
  );
  const trace = useMemo(() => giving(decision.trace), [decision.trace]);
  const { now, of, alone, along } = decision;
  const scopes = { now: known(now), of: giving(of), alone: giving(alone), along: giving(along) };
  return (
    <DataContext.Provider value={data}>
      <DecisionContext.Provider value={{ ...decision, ...scopes, trace }}>
        {children}
      </DecisionContext.Provider>
    </DataContext.Provider>
  );
}
