/** The metric list. Pointing at a metric, or focusing it, explains it. */
import { extent } from "d3-array";
import { exactly, useReading } from "../../controls/reading";
import type { Scope } from "../../formulas/scope";
import type { MetricInfo } from "../../host/schema";
import { range, withCurrency } from "../../plot/format";
import { clamp } from "../../plot/scale";
import { aboutInterval } from "../../sentences/cases";
import { changeInBrief, changeOf } from "../../sentences/change";
import { useAttention } from "../../state/attention";
import { useCurrent } from "../../state/current";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { ReportedInterval, reportedRow } from "../compare/Accuracy";

function Spread({ metric, folds }: { metric: MetricInfo; folds: Scope[] }) {
  // With any fold still to be counted, the others would understate the spread.
  const counted = folds.every((fold) => fold.number("tp") + fold.number("tn") >= 0);
  const [low, high] = extent(counted ? folds : [], (fold) => fold.number(metric.tree));
  const mark = folds.some((fold) => fold.figure(metric.tree).doubt) ? "≈" : "";
  const { currency } = useHost().traits;
  const priced = (text: string) =>
    metric.unit === "money" ? text.replace(/[\d,.]+/g, (sum) => withCurrency(sum, currency)) : text;
  const adds = ["count", "money"].includes(metric.unit) && metric.name !== "profit_per_row";
  return (
    <span
      class="cl-faint cl-fold-spread"
      data-spread={low === undefined ? undefined : `${low} ${high}`}
    >
      {low !== undefined &&
        `${mark}${priced(range(low, high as number, metric.unit))} ${adds ? "per fold" : "across folds"}`}
    </span>
  );
}

function Tile({ metric, folds }: { metric: MetricInfo; folds: Scope[] }) {
  const { scene } = useData();
  const { now, pending } = useDecision();
  const { traits } = useHost();
  const { explain } = useAttention();
  const today = useCurrent();
  const read = useReading(today ? 10 : 14);
  const figure = now.figure(metric.tree);
  // A base rate fixes the classes' sizes, which calls for other formulas than the observed one.
  const fits = (traits.base_rate === null) === (scene.computed_for.base_rate === null);
  const hasInterval =
    traits.intervals && fits && metric.tree === metric.name && now.find(`${metric.name}_low`);
  const [low, high] = ["low", "high"].map((end) => now.number(`${metric.name}_${end}`));
  const reported = traits.intervals && reportedRow(scene, metric.name);
  const bounded = metric.unit === "percent" || metric.unit === "ratio";
  const change = today && changeOf(now, today, metric.tree);
  const [point, leave] = [() => explain(metric), () => explain(null)];
  return (
    <button
      type="button"
      class="cl-metric"
      data-metric={metric.name}
      {...exactly(figure, pending)}
      onPointerEnter={point}
      onPointerLeave={(event) => event.pointerType === "mouse" && leave()}
      onFocus={point}
      onBlur={leave}
    >
      <span class="cl-metric-name">{metric.label}</span>
      <b>{read(figure, metric.unit)}</b>
      <span class="cl-metric-notes">
        {change && (
          <span class="cl-faint" data-change={change.value} title="Change from today’s rule">
            {changeInBrief(change, metric.unit, traits.currency)}
          </span>
        )}
        {reported && <ReportedInterval row={reported} />}
        {hasInterval && !reported && (
          <span class="cl-faint" data-interval={`${low} ${high}`} title={aboutInterval(scene)}>
            {low >= 0 && (figure.doubt ? "≈" : "") + range(low, high, metric.unit)}
          </span>
        )}
        {bounded && !today && !hasInterval && !reported && (
          <span class="cl-meter" style={{ "--cl-share": clamp(figure.value || 0, 0, 1) }} />
        )}
      </span>
      {folds.length > 0 && <Spread metric={metric} folds={folds} />}
    </button>
  );
}

export function Metrics({ usual }: { usual: string[] }) {
  const { scene, metric } = useData();
  const { of, handles } = useDecision();
  const scopes = scene.series.filter(({ role }) => role === "fold").map((fold) => of(fold));
  // The review rate takes the place of the least used of the usual ones.
  const names =
    handles.length > 1 ? usual.toSpliced(Math.min(usual.length, 4), 1, "review_rate") : usual;
  return (
    <div class="cl-metrics">
      {(scene.chosen_metrics ?? names).map((name) => (
        <Tile key={name} metric={metric(name)} folds={scopes} />
      ))}
    </div>
  );
}
