/** The metric list. Pointing at a metric, or focusing it, explains it. */
import { exactly, reading } from "../controls/reading";
import type { Session } from "../model/session";
import type { Metric } from "../model/wire";
import { range } from "../plot/format";
import { clamp } from "../plot/scale";

function Tile({ s, metric }: { s: Session; metric: Metric }) {
  const value = s.now.number(metric.tree);
  // An assumed base rate has no sampling error.
  const assumed = s.traits.base_rate && metric.name.startsWith("base");
  const hasInterval =
    s.traits.intervals &&
    !assumed &&
    metric.tree === metric.name &&
    s.now.find(`${metric.name}_low`);
  const [low, high] = ["low", "high"].map((end) => s.now.number(`${metric.name}_${end}`));
  const bounded = metric.unit === "percent" || metric.unit === "ratio";
  const [point, leave] = [() => s.explain(metric), () => s.explain(null)];
  return (
    <button
      type="button"
      class="cl-metric"
      data-metric={metric.name}
      {...exactly(value, s.pending)}
      onPointerEnter={point}
      onPointerLeave={(event) => event.pointerType === "mouse" && leave()}
      onFocus={point}
      onBlur={leave}
    >
      <span class="cl-metric-name">{metric.label}</span>
      <b>{reading(value, metric.unit, s.pending)}</b>
      {hasInterval ? (
        <span class="cl-faint" data-interval={`${low} ${high}`}>
          {low >= 0 && range(low, high, metric.unit)}
        </span>
      ) : (
        bounded && <span class="cl-meter" style={{ "--cl-share": clamp(value || 0, 0, 1) }} />
      )}
    </button>
  );
}

export function Metrics({ s, usual }: { s: Session; usual: string[] }) {
  return (
    <div class="cl-metrics">
      {(s.traits._metrics.chosen ?? usual).map((name) => (
        <Tile key={name} s={s} metric={s.metric(name)} />
      ))}
    </div>
  );
}
