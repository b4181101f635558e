/** Everything that panels read and do. One is made for each drawing. */
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Scope } from "./formulas";
import { type Kernel, type Model, type Setter, useKernel, useTraits } from "./host";
import { CELLS, cellsUsed } from "./printer";
import { bestStop, indexIn, type Limit, nearestStop } from "./stops";
import type { Cell, Data, Direction, Metric, StopTable, Sums, Traits, Words } from "./wire";

/** The outcome of asking for an optimum. It holds while the threshold stays where it led. */
export interface Found {
  metric: Metric;
  limit?: Limit;
  threshold: number;
  reached: boolean;
  exact: boolean;
  error?: string;
}

export interface Session {
  traits: Traits;
  set: Setter;
  kernel: Kernel;
  data: Data;
  words: Words;
  threshold: number;
  /** True while only Python knows the counts at this threshold. Its figures are then NaN. */
  pending: boolean;
  /** The table that holds the threshold, and its place there (-1 while pending). */
  table: StopTable;
  index: number;
  /** Formulas at the threshold, and over all the stops. */
  now: Scope;
  stops: Scope;
  /** Formulas on another sample's sums, reweighted to the same base rate. */
  sample(sums: Sums, higherIs?: Direction): Scope;
  /** Formulas on a part of the rows, which keeps the whole sample's reweighting. */
  part(sums: Sums): Scope;
  metric(name: string): Metric;
  shows(panel: string): boolean;
  hasPayoff: boolean;
  /** Whether Python's figures are for the base rate and payoffs on screen. */
  settled: boolean;
  /** Whether the page still shows the data from before a change that needs Python. */
  outdated: boolean;
  /** With no kernel to count at a typed threshold, it moves to a stop, and `snapped` holds it. */
  type(threshold: number): void;
  snapped: number | null;
  moveToStop(index: number): void;
  /** While the pointer holds the handle, thresholds from elsewhere are ignored. */
  hold(holding: boolean): void;
  seek(metric: Metric, limit?: Limit): void;
  found: Found | null;
  explained: Metric | null;
  explain(metric: Metric | null): void;
  dimmed(cell: Cell): boolean;
}

function useScopes({ _data: data, base_rate, payoff, payoff_per_amount }: Traits) {
  return useMemo(() => {
    const hasPayoff = Object.keys({ ...payoff, ...payoff_per_amount }).length > 0;
    const unset = hasPayoff ? 0 : Number.NaN;
    const settings: Sums = base_rate ? { target_rate: base_rate } : { pos_scale: 1, neg_scale: 1 };
    for (const cell of CELLS) {
      settings[`${cell}_payoff`] = payoff[cell] ?? unset;
      settings[`${cell}_payoff_per_amount`] = payoff_per_amount[cell] ?? unset;
      if (!payoff_per_amount[cell] && !data.has_amounts) settings[`${cell}_amount`] = 0;
    }
    const { formulas } = data;
    const sample = (sums: Sums, higherIs = data.higher_is) => {
      const cells = formulas[base_rate ? "reweighted" : "observed"][higherIs];
      return new Scope(
        (name) => sums[name] ?? settings[name] ?? cells[name] ?? formulas.shared[name],
      );
    };
    const stops = sample(data.stops.main);
    const scales = { pos_scale: stops.number("pos_scale"), neg_scale: stops.number("neg_scale") };
    const was = data.computed_for;
    const settled =
      was.base_rate === base_rate &&
      CELLS.every(
        (cell) =>
          was.payoff[cell] === payoff[cell] &&
          was.payoff_per_amount[cell] === payoff_per_amount[cell],
      );
    return { stops, sample, part: (sums: Sums) => sample(sums).with(scales), hasPayoff, settled };
  }, [data, base_rate, payoff, payoff_per_amount]);
}

function isOutdated({ _data: data, _calibration: calibration, ...traits }: Traits): boolean {
  const differs = (asked: Record<string, unknown> | null, shown: Record<string, unknown> | null) =>
    Object.entries(shown ?? {}).some(([name, value]) => `${asked?.[name]}` !== `${value}`);
  const lacksAmounts = !data.has_amounts && Object.keys(traits.payoff_per_amount).length > 0;
  return (
    lacksAmounts ||
    differs(traits, {
      focus: data.name,
      higher_is: data.higher_is,
      ...calibration?.computed_for,
    }) ||
    differs(traits.simulation, data.computed_for.simulation)
  );
}

export function useSession(model: Model): Session {
  const [traits, set] = useTraits(model);
  const kernel = useKernel(model, !!traits._offline);
  const scopes = useScopes(traits);
  const [explained, explain] = useState<Metric | null>(null);
  const [found, setFound] = useState<Found | null>(null);
  const [snapped, setSnapped] = useState<{ typed: number; stop: number } | null>(null);
  const held = useRef<number | null>(null);
  const latestSearch = useRef<object | null>(null);

  const data = traits._data;
  const threshold = held.current ?? traits.threshold;
  const table = (indexIn(data.stops, threshold) < 0 && traits._exact) || data.stops;
  const index = indexIn(table, threshold);
  const now = scopes.sample(table.main).at(index);
  const outdated = isOutdated(traits);
  const waiting = outdated || index < 0;
  // This is when it matters whether the kernel is still there.
  useEffect(() => void (waiting && kernel.ask({ ask: "hello" })), [waiting]);
  const lit = explained && cellsUsed(explained.tree, now);

  function moveTo(target: number) {
    // These stops are on the scale of the model that is losing the focus.
    if (traits.focus !== data.name && kernel.live) return;
    latestSearch.current = null;
    setSnapped(null);
    if (held.current !== null) held.current = target;
    set("threshold", target);
  }

  async function type(typed: number) {
    const stop = data.stops.thresholds[nearestStop(data, typed)];
    if (kernel.live || stop === typed) return moveTo(typed);
    moveTo(stop);
    setSnapped({ typed, stop });
    // The kernel may only have been busy since the widget appeared.
    await kernel.ask({ ask: "hello" });
    if (model.get("threshold") === stop) moveTo(typed);
  }

  function hold(holding: boolean) {
    const last = held.current;
    held.current = holding ? threshold : null;
    if (!holding && last !== null && model.get("threshold") !== last) set("threshold", last);
  }

  async function seek(metric: Metric, limit?: Limit) {
    const best = bestStop(data, scopes.stops, metric, limit);
    const first = data.stops.thresholds[best.index] ?? threshold;
    const error = best.index < 0 ? `${metric.label} is undefined at every stop.` : undefined;
    const search = {
      metric,
      limit,
      threshold: first,
      reached: best.reached,
      exact: data.complete,
      error,
    };
    moveTo(first);
    setFound(search);
    if (data.complete) return;
    latestSearch.current = search;
    const bound = (sign: number) =>
      limit?.sign === sign ? { [limit.metric.name]: limit.bound } : null;
    const reply = await kernel.ask({
      ask: "best",
      metric: metric.name,
      at_least: bound(1),
      at_most: bound(-1),
    });
    if (latestSearch.current !== search || model.get("threshold") !== first) return;
    moveTo(reply.threshold ?? first);
    setFound({ ...search, ...reply, exact: true });
  }

  // An optimum holds only for the settings that it was sought under.
  const { base_rate, payoff, payoff_per_amount, simulation, focus, higher_is } = traits;
  const asked = JSON.stringify([
    base_rate,
    payoff,
    payoff_per_amount,
    simulation,
    focus,
    higher_is,
  ]);
  const lastAsked = useRef(asked);
  if (lastAsked.current !== asked) {
    lastAsked.current = asked;
    latestSearch.current = null;
    setFound(null);
  }

  return {
    ...scopes,
    traits,
    set,
    kernel,
    data,
    words: traits._words,
    threshold,
    pending: index < 0,
    outdated,
    table,
    index,
    now,
    metric: (name) => traits._metrics.known.find((metric) => metric.name === name) as Metric,
    shows: (panel) => traits.panels?.includes(panel) ?? true,
    type,
    snapped: snapped?.stop === threshold ? snapped.typed : null,
    moveToStop: (stop) => moveTo(data.stops.thresholds[stop]),
    hold,
    seek,
    found: found?.threshold === threshold ? found : null,
    explained,
    explain,
    dimmed: (cell) => !!lit && !lit.includes(cell),
  };
}
