/** The scene under the page's own base rate and payoffs. It stays still during a drag. */

import { createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { Sums, Tree } from "../formulas/scope";
import { Scope } from "../formulas/scope";
import { alike } from "../host/alike";
import type { MetricInfo, Scene, SeriesInfo, Words } from "../host/schema";
import type { Traits } from "../host/settings";
import type { Host } from "./host";

export interface Data {
  scene: Scene;
  words: Words;
  main: SeriesInfo;
  /** Whether higher scores are the flagged ones. */
  upward: boolean;
  hasPayoff: boolean;
  /** Whether Python's figures are for the base rate and payoffs on screen. */
  settled: boolean;
  /** Whether the scene is from before a change that needs Python. */
  outdated: boolean;
  /** Formulas of the main series at every stop, each as a lone threshold. */
  stops: Scope;
  curveOf(series: SeriesInfo): Scope;
  /** Formulas on any sums of a series, reweighted as its relation to the main rows calls for. */
  scopeOf(series: SeriesInfo, sums: Sums, reviewing?: boolean, shifted?: Sums | null): Scope;
  metric(name: string): MetricInfo;
}

export const DataContext = createContext(null as unknown as Data);
export const useData = () => useContext(DataContext);

export { alike };

/** The page applies these by itself, or they touch only the rule's code. */
const OWN = ["base_rate", "payoff", "payoff_per_amount"];
const CODE_ONLY = ["column", "thresholds"];

function isOutdated(scene: Scene, traits: Traits): boolean {
  const lacksAmounts = !scene.has_amounts && Object.keys(traits.payoff_per_amount).length > 0;
  const waitsFor = Object.keys(scene.computed_for).filter(
    (n) => ![...OWN, ...CODE_ONLY].includes(n),
  );
  return lacksAmounts || waitsFor.some((name) => !alike(scene.computed_for[name], traits[name]));
}

export function useDataState({ traits, kernel: { scene } }: Host): Data {
  const { base_rate, payoff, payoff_per_amount } = traits;
  const outdated = isOutdated(scene, traits);
  return useMemo(() => {
    const [main] = scene.series;
    const hasPayoff = Object.keys({ ...payoff, ...payoff_per_amount }).length > 0;
    const money: Record<string, number | undefined> = { unpriced: hasPayoff ? 0 : Number.NaN };
    for (const cell in payoff) money[`${cell}_payoff`] = payoff[cell];
    for (const cell in payoff_per_amount)
      money[`${cell}_payoff_per_amount`] = payoff_per_amount[cell];

    const merged = new Map<string, Record<string, Tree | undefined>>();
    function formulas(way: string, reviewing: boolean) {
      const key = `${way} ${reviewing}`;
      const forms = reviewing ? [scene.plain, scene.reviewing] : [scene.plain];
      const layers = [main.higher_is, way].flatMap((each) =>
        forms.map((form) => form.formulas[each]),
      );
      if (!merged.has(key)) merged.set(key, Object.assign({}, ...layers, money));
      return merged.get(key) as Record<string, Tree | undefined>;
    }

    const towards = (rate: number | null): Sums =>
      rate ? { target_rate: rate } : { pos_scale: 1, neg_scale: 1 };
    const withScales = (way: string, sums: Sums, scales: Sums, reviewing = false) => {
      const named = formulas(way, reviewing);
      return new Scope((name) => sums[name] ?? scales[name] ?? named[name]);
    };
    const whole = withScales(main.higher_is, scene.stops.sums.main, towards(base_rate));
    const scales = { pos_scale: whole.number("pos_scale"), neg_scale: whole.number("neg_scale") };
    function scopeOf(series: SeriesInfo, sums: Sums, reviewing = false, shifted?: Sums | null) {
      const own = series.relation === "part" ? scales : towards(series.base_rate ?? base_rate);
      const scope = (given: Sums) => withScales(series.higher_is, given, own, reviewing);
      return shifted ? new Scope(scope(sums).find, scope(shifted)) : scope(sums);
    }

    const curves = new Map<SeriesInfo, Scope>();
    function curveOf(series: SeriesInfo) {
      const sums = () => ({ threshold: scene.stops.thresholds, ...scene.stops.sums[series.key] });
      if (!curves.has(series)) curves.set(series, scopeOf(series, series.curve ?? sums()));
      return curves.get(series) as Scope;
    }

    const metrics = new Map(scene.metrics.map((metric) => [metric.name, metric]));
    return {
      scene,
      words: scene.words,
      main,
      upward: main.higher_is === "positive",
      hasPayoff,
      settled: OWN.every((name) => alike(scene.computed_for[name], traits[name])),
      outdated,
      stops: curveOf(main),
      curveOf,
      scopeOf,
      metric: (name) => metrics.get(name) as MetricInfo,
    };
  }, [scene, base_rate, payoff, payoff_per_amount, outdated]);
}
