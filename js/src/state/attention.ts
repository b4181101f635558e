/** What the user is looking at. None of it changes the decision. */

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Cell, Unlabelled } from "../formulas/printer";
import { cellsUsed } from "../formulas/printer";
import type { Scope } from "../formulas/scope";
import type { MetricInfo } from "../host/schema";

export interface Attention {
  /** The metric whose formula is showing. */
  explained: MetricInfo | null;
  explain(metric: MetricInfo | null): void;
  dimmed(cell: Cell): boolean;
  /** The cell whose rows are listed. */
  inspected: Cell | Unlabelled | null;
  inspect(cell: Cell | Unlabelled | null): void;
}

export const AttentionContext = createContext(null as unknown as Attention);
export const useAttention = () => useContext(AttentionContext);

export function useAttentionState(now: Scope): Attention {
  const [explained, explain] = useState<MetricInfo | null>(null);
  const [inspected, inspect] = useState<Attention["inspected"]>(null);
  const lit = explained && cellsUsed(explained.tree, now);
  return { explained, explain, dimmed: (cell) => !!lit && !lit.includes(cell), inspected, inspect };
}
