/** Stands in for the host's model, and for the little of Python that a file can hold. */

import { bisectCenter } from "d3-array";
import { decode } from "./codec";
import type { Model } from "./model";
import type { StopTable } from "./schema";

type Plain = Record<string, unknown>;

/** The other end of `export/positions.py`. */
function patched(old: unknown, changes: unknown): unknown {
  const changed = (changes as { $changed?: Plain } | null)?.$changed;
  if (!changed) return changes;
  const result = { ...(old as Plain) };
  for (const key in changed) result[key] = patched(result[key], changed[key]);
  return result;
}

const thresholdsOf = (scene: unknown) =>
  decode((scene as { stops: StopTable }).stops.thresholds) as Float64Array;

export function offlineModel(state: Plain): Model {
  const events = new EventTarget();
  const { _saved: opening, _positions: positions, threshold, review_threshold } = state;
  /** The cuts as they were asked for. Each scene shows its nearest stops to them. */
  const asked: Plain = { threshold, review_threshold };
  let stops = thresholdsOf(opening);
  const nearest = (cut: unknown) => (cut === null ? cut : stops[bisectCenter(stops, Number(cut))]);

  function set(name: string, value: unknown) {
    const changes = { [name]: value };
    if (name in asked) {
      asked[name] = value;
      changes[name] = nearest(value);
    } else if (name === "simulation") {
      const found = (positions as [Plain, unknown][]).find(([at]) =>
        Object.keys(at).every((slider) => at[slider] === (value as Plain)[slider]),
      );
      if (!found) return;
      changes._saved = patched(opening, found[1]);
      stops = thresholdsOf(changes._saved);
      for (const cut in asked) changes[cut] = nearest(asked[cut]);
    }
    Object.assign(state, changes);
    for (const changed in changes) events.dispatchEvent(new Event(`change:${changed}`));
  }

  return {
    get: (name) => state[name],
    set,
    on: (event, listener) => events.addEventListener(event, listener),
    off: (event, listener) => events.removeEventListener(event, listener),
    save_changes() {},
    send() {},
  };
}
