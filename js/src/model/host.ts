/** The glue to anywidget's model: traits in, traits out, and questions for the kernel. */
import { useEffect, useMemo, useReducer, useState } from "preact/hooks";
import { decode, type Settings, type Traits } from "./wire";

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

const NAMES = `threshold higher_is base_rate payoff payoff_per_amount intervals focus segment
  simulation panels view title theme present method bins strategy _kind _data _exact _words _metrics
  _resampled _calibration _busy _offline`.split(/\s+/);

const decoded = new WeakMap<object, unknown>();

/** Decodes each value once, so that an unchanged trait keeps its identity. */
function read(model: Model, name: string): unknown {
  const value = model.get(name);
  if (value === null || typeof value !== "object") return value;
  if (!decoded.has(value)) decoded.set(value, decode(value));
  return decoded.get(value);
}

export type Setter = <Name extends keyof Settings>(name: Name, value: Settings[Name]) => void;

export function useTraits(model: Model): [Traits, Setter] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const listener = () => redraw(0);
    for (const name of NAMES) model.on(`change:${name}`, listener);
    listener(); // a change may have come between the first drawing and now
    return () => {
      for (const name of NAMES) model.off(`change:${name}`, listener);
    };
  }, [model]);
  const traits = Object.fromEntries(NAMES.map((name) => [name, read(model, name)]));
  const set: Setter = (name, value) => {
    model.set(name, value);
    model.save_changes();
  };
  return [traits as unknown as Traits, set];
}

export interface Reply {
  share?: number;
  threshold?: number;
  reached?: boolean;
  error?: string;
}

export interface Kernel {
  /** False in an exported file, and in a saved notebook that no kernel answers for. */
  live: boolean;
  ask(request: object): Promise<Reply>;
}

const PATIENCE_MS = 3000;

export function useKernel(model: Model, offline: boolean): Kernel {
  const [live, setLive] = useState(!offline);
  const waiting = useMemo(() => new Map<number, (reply: Reply) => void>(), []);
  const ask = (request: object) =>
    new Promise<Reply>((resolve) => {
      // Every view of the widget hears every reply, so a counter would not tell them apart.
      const id = Math.random();
      waiting.set(id, resolve);
      try {
        model.send({ ...request, id });
      } catch {
        setLive(false); // the kernel was restarted or shut down
      }
    });
  useEffect(() => {
    if (offline) return;
    const giveUp = setTimeout(() => setLive(false), PATIENCE_MS);
    const listener = (reply: Reply & { id: number }) => {
      clearTimeout(giveUp);
      setLive(true);
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    };
    model.on("msg:custom", listener);
    ask({ ask: "hello" });
    return () => {
      clearTimeout(giveUp);
      model.off("msg:custom", listener);
    };
  }, [model]);
  return { live, ask };
}

/** Stands in for the host's model in an exported file. */
export function offlineModel(state: Record<string, unknown>): Model {
  const events = new EventTarget();
  return {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      events.dispatchEvent(new Event(`change:${name}`));
    },
    on: (event, listener) => events.addEventListener(event, listener),
    off: (event, listener) => events.removeEventListener(event, listener),
    save_changes() {},
    send() {},
  };
}
