/** What a saved plot must say, having left the page that says it. */

import { sentenceFor } from "../sentences/rule";
import { useData } from "../state/data";
import { useDecision } from "../state/decision";
import { useHost } from "../state/host";
import { range, show } from "./format";

export function useCaption(label: string): () => string[] {
  const [{ scene, main }, { cuts, now, pending }, { traits }] = [
    useData(),
    useDecision(),
    useHost(),
  ];
  return () => {
    const { auc, auc_low, auc_high, base_rate } = main.figures;
    const { rule, outcome } = sentenceFor(scene, cuts, now, pending);
    const interval = auc_low >= 0 ? ` (${range(auc_low, auc_high, "ratio")})` : "";
    const what = scene.parts.classes ? `${label}, ${main.name} vs. the rest` : label;
    return [
      traits.title ? `${traits.title}: ${what}` : what,
      auc >= 0 ? `AUC ${show(auc, "ratio")}${interval}` : "",
      `${rule}: ${outcome}`,
      traits.base_rate === null
        ? ""
        : `Hypothetical base rate of ${show(traits.base_rate, "percent")}; observed ${show(base_rate, "percent")}.`,
    ];
  };
}
