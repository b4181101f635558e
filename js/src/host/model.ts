/** The glue to anywidget's model: traits in, and traits out. */

import { useEffect, useReducer, useRef } from "preact/hooks";
import { useHeld } from "./acts";
import type { Settings, Traits } from "./settings";

// biome-ignore lint/suspicious/noExplicitAny: each event has its own arguments
type Listener = (...args: any[]) => void;

export interface Model {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  save_changes(): void;
  on(event: string, listener: Listener): void;
  off(event: string, listener: Listener): void;
  send(message: unknown): void;
}

export type Setter = (changes: Partial<Settings>) => void;

export function useTraits(model: Model): [Traits, Setter] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const names = [...(model.get("_names") as string[]), "_kind", "_offline", "_saved"];
  useEffect(() => {
    const listener = () => redraw(0);
    for (const name of names) model.on(`change:${name}`, listener);
    listener(); // a change may have come between the first drawing and now
    return () => {
      for (const name of names) model.off(`change:${name}`, listener);
    };
  }, [model]);
  const traits = Object.fromEntries(names.map((name) => [name, model.get(name)])) as Traits;
  return [traits, useSetter(model)];
}

const alike = (first: unknown, second: unknown) => JSON.stringify(first) === JSON.stringify(second);

function quietly(send: () => void) {
  try {
    send();
  } catch {
    // The kernel has gone, which `useKernel` finds out and says.
  }
}

/**
 * Hosts hold back changes of traits while Python is busy, so a cell that is run after a drag would
 * overtake it. Messages are never held back, so each finished act is sent as one too, first.
 */
function useSetter(model: Model): Setter {
  const act = useRef({ changes: {} as Partial<Settings>, dragging: false }).current;
  const held = useHeld(finish);
  function finish() {
    const { changes, dragging } = act;
    if (dragging || held.current || !Object.keys(changes).length) return;
    act.changes = {};
    quietly(() => model.send({ act: changes }));
  }
  return (changes) => {
    act.dragging = changes._dragging ?? act.dragging;
    for (const [name, value] of Object.entries(changes)) {
      if (!alike(model.get(name), value)) act.changes[name] = value;
      model.set(name, value);
    }
    finish();
    quietly(() => model.save_changes());
  };
}
