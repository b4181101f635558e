/** What a saved plot must say, having left the page that says it. */

import { reading, useReading } from "../controls/reading";
import type { SeriesInfo, View } from "../host/schema";
import { isSelected } from "../panels/curves/overlays";
import { sentenceFor } from "../sentences/rule";
import { useData } from "../state/data";
import { useDecision } from "../state/decision";
import { useHost } from "../state/host";
import { isBySegment } from "../state/lookup";
import { useRepair } from "../state/repair";
import { range, show } from "./format";

const NAMES = { auc: "AUC", gini: "Gini", ks: "KS", average_precision: "Average precision" };

/** The figure that a series' whole curve stands for, if it is known. */
function summaryOf({ figures, average_precision }: SeriesInfo, name: keyof typeof NAMES): string {
  const value = name === "average_precision" ? (average_precision ?? Number.NaN) : figures[name];
  const [low, high] =
    name === "auc" || name === "gini" ? [figures[`${name}_low`], figures[`${name}_high`]] : [];
  const interval = low !== undefined && high !== undefined && low <= high;
  return Number.isNaN(value)
    ? ""
    : `${NAMES[name]} ${reading({ value, doubt: figures.doubt }, "ratio", false)}` +
        (interval ? ` (${range(low, high, "ratio")})` : "");
}

export function useCaption(label: string, view?: View): () => string[] {
  const { scene, main, metric } = useData();
  const { cuts, now, of, pending } = useDecision();
  const repair = useRepair();
  const [{ traits }, read] = [useHost(), useReading(Infinity)];

  /** The view's own figure. Without one for the whole curve, its height under the policy. */
  function figureOf(series: SeriesInfo, { summary, lines, x, y_label, y_unit }: View): string {
    const isStale = scene.computed_for.base_rate !== traits.base_rate;
    // Under cutoffs by segment, the KS plot's curves are not the score's own.
    if (summary && x === "threshold" && isBySegment(cuts))
      return `Gap ${read(of(series).figure(summary), "ratio")}`;
    if (summary)
      return summary === "average_precision" && isStale ? "" : summaryOf(series, summary);
    if (lines.length !== 1 || (series !== main && x === "threshold")) return "";
    return `${y_label} ${read(of(series).figure(lines[0].y), y_unit)}`;
  }

  function figures(view: View): string[] {
    const drawn = scene.series.filter(
      (series) =>
        (series.overlay === "always" || isSelected(series, traits)) &&
        (series.relation !== "same" || view.x !== "threshold"),
    );
    const said = drawn.map((series) => figureOf(series, view));
    const name = (series: SeriesInfo) =>
      series === main && scene.models.length < 2 ? "All rows" : series.label;
    const named = drawn.map((series, at) => said[at] && `${name(series)}: ${said[at]}`);
    if (view.panel !== "curve") return drawn.length > 1 ? named : said;
    const { label: across, unit } = metric(view.x);
    const point = `${across} ${read(now.figure(view.x), unit)}, ${view.y_label.toLowerCase()} ${read(now.figure(view.lines[0].y), view.y_unit)}`;
    return [...(drawn.length > 1 ? named : view.summary ? said : []), point];
  }

  return () => {
    const { inFull, outcome } = sentenceFor(scene, cuts, now, repair, pending);
    const what = scene.parts.classes ? `${label}, ${main.name} vs. the rest` : label;
    return [
      traits.title ? `${traits.title}: ${what}` : what,
      ...(view ? figures(view) : []),
      `${inFull}: ${outcome}`,
      traits.base_rate === null
        ? ""
        : `Hypothetical base rate of ${show(traits.base_rate, "percent")}; observed ${show(main.figures.base_rate, "percent")}.`,
    ];
  };
}
