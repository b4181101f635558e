/** The cuts on screen, and the ways in which people move them. */

import { createContext } from "preact";
import { useContext, useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Scope } from "../formulas/scope";
import type { SeriesInfo } from "../host/schema";
import type { Cuts, Goal } from "../host/settings";
import type { Data } from "./data";
import { hasLimits } from "./goal";
import type { Host } from "./host";
import type { CutName, Lookup } from "./lookup";
import { cutFor, isBySegment, lookUp, withMoved } from "./lookup";
import { onStop } from "./stops";

export interface Decision extends Lookup {
  cuts: Cuts;
  /** The segment whose own cutoff the first handle moves, if any. */
  segment: string | null;
  /** Where each handle stands, the threshold's first. */
  handles: [cut: CutName, value: number][];
  /** The cuts that the page opened with. */
  opening: Cuts;
  /** Whether the policy is one threshold for all rows. */
  isPlain: boolean;
  /** A series under the whole policy, with the first handle at every stop in turn. */
  trace(series?: SeriesInfo): Scope;
  move(cut: CutName, value: number): void;
  /** With no kernel to count at a typed number, it moves to a stop, and `snapped` holds it. */
  type(cut: CutName, value: number): void;
  snapped: number | null;
  /** While the pointer holds a handle, cuts from elsewhere are ignored. */
  hold(holding: boolean): void;
  dragging: boolean;
  /** Changes that name the same `act` are undone together. A search gives its `goal`. */
  adopt(cuts: Partial<Cuts>, act?: object, goal?: Goal | null): void;
}

export const DecisionContext = createContext(null as unknown as Decision);
export const useDecision = () => useContext(DecisionContext);

export function useDecisionState(
  { traits, set, undo, kernel, latest }: Host,
  data: Data,
): Decision {
  const { scene, upward, outdated } = data;
  const held = useRef<Cuts | null>(null);
  const [dragging, setDragging] = useState(false);
  const [snapped, setSnapped] = useState<{ typed: number; stop: number } | null>(null);

  // With many classes, `thresholds` is theirs, and Python keeps it in step with `threshold`.
  const segments = scene.series.flatMap((series) => series.segment ?? []);
  const cuts: Cuts = held.current ?? {
    threshold: traits.threshold,
    review_threshold: traits.review_threshold,
    thresholds: segments.length ? traits.thresholds : null,
  };
  const isCutColumn = scene.series.some(
    (s) => s.segment !== null && s.partition === traits.segment_by,
  );
  const segment =
    cuts.thresholds && isCutColumn && segments.includes(traits.segment as string)
      ? traits.segment
      : null;
  const lookup = lookUp(data, kernel.exact, cuts);
  const [opening] = useState(cuts);
  const isPlain = cuts.review_threshold === null && !isBySegment(cuts) && segment === null;
  // What a plot draws stays the same, and is not drawn again, while the first handle moves.
  const others = withMoved(cuts, segment === null ? "threshold" : { segment }, 0, upward);
  const heldCuts = JSON.stringify([
    { ...others, review_threshold: cuts.review_threshold },
    segment,
  ]);
  const trace = useMemo(() => {
    const traces = new Map<SeriesInfo, Scope>();
    return (series = data.main) => {
      if (isPlain || series.relation === "same") return data.curveOf(series);
      if (!traces.has(series))
        traces.set(series, lookup.along(segment === null ? "threshold" : { segment }, series));
      return traces.get(series) as Scope;
    };
  }, [data, isPlain || heldCuts, isPlain || kernel.exact]);
  const waiting = outdated || lookup.pending;
  useEffect(() => void (waiting && kernel.probe()), [waiting]);

  function adopt(changes: Partial<Cuts>, act?: object, sought?: Goal | null) {
    // These stops are on the scale of the model that is losing the focus.
    if (latest("focus") !== scene.computed_for.focus && kernel.live) return;
    setSnapped(null);
    if (held.current) held.current = { ...held.current, ...changes };
    // Cuts that are set by hand end a goal that has no limit to watch.
    const kept = latest("goal");
    const goal = sought !== undefined ? sought : hasLimits(kept) ? kept : null;
    set({ ...changes, ...(goal !== kept && { goal }), _dragging: !!held.current }, act);
  }

  function move(cut: CutName, value: number) {
    const { threshold, review_threshold: review, thresholds } = held.current ?? cuts;
    const [inner, outer] = upward ? [Math.min, Math.max] : [Math.max, Math.min];
    if (cut === "review_threshold") adopt({ review_threshold: inner(value, threshold) });
    else if (segment !== null) adopt({ thresholds: { ...thresholds, [segment]: value } });
    else adopt({ threshold: outer(value, review ?? value) });
  }

  async function type(cut: CutName, typed: number) {
    const stop = onStop(scene, typed);
    if (kernel.live || stop === typed) return move(cut, typed);
    move(cut, stop);
    setSnapped({ typed, stop });
    const act = undo.last();
    // The kernel may only have been busy since the widget appeared.
    await kernel.ask({ ask: "hello" });
    if (latest(cut) === stop) set({ [cut]: typed }, act);
  }

  function hold(holding: boolean) {
    const last = held.current;
    held.current = holding ? cuts : null;
    setDragging(holding);
    if (holding || !last) return;
    const { thresholds, ...numbers } = last;
    const isMine = latest("focus") === scene.computed_for.focus;
    set({ ...(isMine && numbers), ...(isMine && thresholds && { thresholds }), _dragging: false });
  }

  const handles: Decision["handles"] = [["threshold", cutFor(cuts, segment)]];
  if (cuts.review_threshold !== null) handles.push(["review_threshold", cuts.review_threshold]);
  const isSnapped = snapped && handles.some(([, value]) => value === snapped.stop);
  return {
    ...lookup,
    opening,
    isPlain,
    trace,
    cuts,
    segment,
    handles,
    move,
    type,
    snapped: isSnapped ? snapped.typed : null,
    hold,
    dragging,
    adopt,
  };
}
