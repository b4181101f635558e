/** The glue to anywidget's model: traits in, and traits out. */

import { useEffect, useMemo, useReducer, useRef } from "preact/hooks";
import { useHeld } from "./acts";
import { alike } from "./alike";
import { History } from "./history";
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

/** Changes that name the same `act`, such as a search and its refinement, are undone together. */
export type Setter = (changes: Partial<Settings>, act?: object) => void;

export interface Undo {
  /** The act that would be taken back, if any. */
  last(): object | undefined;
  back(): void;
  again(): void;
}

export function useTraits(model: Model): [Traits, Setter, Undo] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const names = [...(model.get("_names") as string[]), "_kind", "_offline", "_saved", "_automatic"];
  useEffect(() => {
    const listener = () => redraw(0);
    for (const name of names) model.on(`change:${name}`, listener);
    listener(); // a change may have come between the first drawing and now
    return () => {
      for (const name of names) model.off(`change:${name}`, listener);
    };
  }, [model]);
  const traits = Object.fromEntries(names.map((name) => [name, model.get(name)])) as Traits;
  return [traits, ...useActs(model)];
}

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
function useActs(model: Model): [Setter, Undo] {
  const history = useMemo(() => new History(model), [model]);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const now = useRef({ changes: {} as Partial<Settings>, dragging: false }).current;
  const held = useHeld(finish);

  function finish() {
    const { changes, dragging } = now;
    if (dragging || held.current || !Object.keys(changes).length) return;
    now.changes = {};
    quietly(() => model.send({ act: changes }));
    redraw(0);
  }

  function change(changes: Partial<Settings>) {
    for (const [name, value] of Object.entries(changes)) {
      // A new focus moves the cuts, so those that come with it are sent even if they look the same.
      if ("focus" in changes || !alike(model.get(name), value)) now.changes[name] = value;
      model.set(name, value);
    }
  }

  function send() {
    finish();
    quietly(() => model.save_changes());
  }

  const set: Setter = (changes, given) => {
    // A key starts to repeat only after its first press has been taken for an act.
    const act = given ?? (held.current === "key" ? history.last : undefined) ?? now.changes;
    now.dragging = changes._dragging ?? now.dragging;
    history.record(act, Object.keys(changes), () => change(changes));
    send();
  };

  function travel(way: "undo" | "redo") {
    const changes = now.dragging ? undefined : history[way]();
    if (!changes) return;
    change(changes);
    send();
    redraw(0);
  }

  return [
    set,
    { last: () => history.last, back: () => travel("undo"), again: () => travel("redo") },
  ];
}
