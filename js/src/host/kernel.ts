/** Messages to and from Python, and whether it is there. */

import { useEffect, useMemo, useReducer } from "preact/hooks";
import { decode } from "./codec";
import type { Model } from "./model";
import { enter } from "./presence";
import type { Scene, StopTable } from "./schema";
import type { Traits } from "./settings";

export interface Kernel {
  /** `none` is a file, or a saved notebook that no kernel has ever spoken for. */
  status: "live" | "busy" | "lost" | "none";
  /** Whether what needs Python is worth offering: it will answer, if not at once. */
  live: boolean;
  /** The whole scene, once Python has sent it; until then, the one that is saved. */
  scene: Scene;
  /** The sums at cuts that are not stops. */
  exact: StopTable | null;
  /** Something that went wrong in Python after a change in the page, until the next touch. */
  notice: string | null;
  /** A request that fails in Python is answered with `{ error }`, in words. */
  ask<Reply>(request: object): Promise<Reply>;
  /** Finds out whether Python is still there. */
  probe(): void;
}

interface Message {
  id?: number;
  reply?: unknown;
  serial?: number;
  scene?: Scene;
  exact?: StopTable | null;
  notice?: string;
}

const PATIENCE_MS = 2500;

export function useKernel(model: Model, traits: Traits): Kernel {
  const offline = !!traits._offline;
  const saved = useMemo(() => decode(traits._saved) as Scene, [traits._saved]);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const link = useMemo(
    () => ({
      last: {} as Message,
      waiting: new Map<number, (reply: unknown) => void>(),
      timer: 0,
      heard: false,
      answered: false,
      late: false,
      lost: false,
      probing: false,
    }),
    [model],
  );
  const note = (changes: Partial<typeof link>) => redraw(void Object.assign(link, changes));

  function ask<Reply>(request: object) {
    return new Promise<Reply>((resolve) => {
      if (offline) return;
      // Every view of the widget hears every reply, so a counter would not tell them apart.
      const id = Math.random();
      try {
        model.send({ ...request, id });
      } catch {
        return note({ lost: true, probing: false }); // the kernel was restarted or shut down
      }
      link.waiting.set(id, resolve as (reply: unknown) => void);
      link.timer ||= setTimeout(() => note({ late: true }), PATIENCE_MS);
    });
  }

  async function probe(again = false) {
    if (link.probing && !again) return;
    link.probing = true;
    await ask({ ask: "hello", serial: link.last.scene?.serial });
    link.probing = false;
  }

  useEffect(() => {
    if (offline) return;
    function hear(encoded: unknown, buffers: DataView[]) {
      const message = decode(encoded, buffers) as Message;
      const resolve = link.waiting.get(message.id as number);
      if (resolve) {
        clearTimeout(link.timer);
        link.waiting.delete(message.id as number);
        Object.assign(link, { timer: 0, answered: true, late: false });
        resolve(message.reply);
      }
      note({ heard: true, lost: false, last: { ...link.last, ...message } });
    }
    // Jupyter's own models tell of a restart. Other hosts are found out at the next touch.
    const recheck = () => setTimeout(() => probe(true), 50);
    model.on("msg:custom", hear);
    model.on("comm_live_update", recheck);
    const leave = enter(model, hear);
    probe();
    return () => {
      leave();
      clearTimeout(link.timer);
      model.off("msg:custom", hear);
      model.off("comm_live_update", recheck);
    };
  }, [model]);

  const { last, heard, answered, late, lost } = link;
  const whole = last.scene && last.scene.serial >= saved.serial ? last.scene : null;
  const silent = heard ? "busy" : "none";
  return {
    status: offline ? "none" : lost ? "lost" : late ? silent : "live",
    live: !offline && !lost && (answered || !late),
    scene: whole ?? saved,
    exact: whole && last.serial === whole.serial ? (last.exact ?? null) : null,
    notice: last.notice ?? null,
    ask,
    probe() {
      if (link.last.notice) note({ last: { ...link.last, notice: undefined } });
      probe(link.late);
    },
  };
}
