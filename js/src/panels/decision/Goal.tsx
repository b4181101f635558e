/** The best threshold for one metric, within a limit on another. */
import type { Options } from "../../controls/choices";
import { Select } from "../../controls/choices";
import { NumberBox } from "../../controls/NumberBox";
import { useReading } from "../../controls/reading";
import type { MetricInfo } from "../../host/schema";
import { goalInWords } from "../../sentences/search";
import type { Sought } from "../../state/best";
import { useCurrent } from "../../state/current";
import type { Data } from "../../state/data";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import type { GoalForm } from "../../state/search";
import { useSearch } from "../../state/search";

const RATES = ["recall", "precision", "approval_rate", "bad_rate", "flag_rate", "fpr"];
const SHARES = ["approval_rate", "flag_rate", "review_rate"];
/** Flagging and reviewing are work, so less of them is what people look for. */
const EFFORT = ["flag_rate", "flagged", "review_rate", "reviewed"];

export type UsualGoal = Pick<GoalForm, "best" | "limited" | "side" | "bound">;

const usualSign = (metric: MetricInfo) => (EFFORT.includes(metric.name) ? -1 : metric.sign);

function Outcome({ goal }: { goal: GoalForm }) {
  const { found } = useSearch();
  const data = useData();
  const { now, pending } = useDecision();
  const { kernel } = useHost();
  const read = useReading();
  if (!found?.limit) return <output />;
  const { metric, sign, bound } = found.limit;
  const sought = [
    found.metric.name,
    found.metric.sign,
    metric.name,
    sign > 0 ? "least" : "most",
    bound,
    !!found.confident,
    found.capacity,
  ];
  if (
    `${sought}` !==
    `${[goal.best, goal.sign, goal.limited, goal.side, goal.bound, goal.confident, goal.capacity]}`
  )
    return <output />;
  const [met, words] = goalInWords(found, data, pending ? null : now, kernel.live, read);
  return (
    <output class={met ? "" : "cl-warning"} data-chance={found.chance ?? undefined}>
      {words}
    </output>
  );
}

export function useGoal(usual: UsualGoal): [GoalForm, Sought] {
  const { metric } = useData();
  const goal = useSearch().goal ?? {
    ...usual,
    sign: usualSign(metric(usual.best)),
    capacity: 1,
    confident: false,
  };
  return [goal, soughtBy(goal, metric)];
}

export const soughtBy = (goal: GoalForm, metric: Data["metric"]): Sought => ({
  metric: { ...metric(goal.best), sign: goal.sign },
  limit: { metric: metric(goal.limited), sign: goal.side === "least" ? 1 : -1, bound: goal.bound },
  capacity: goal.capacity,
  confident: goal.confident,
});

export function Goal({ usual }: { usual: UsualGoal }) {
  const { scene, metric, hasPayoff } = useData();
  const rates = [
    ...RATES.filter((name) => !(scene.parts.classes && /^(approval|bad)_/.test(name))),
    ...(scene.chosen_metrics ?? []).filter((name) => name === "specificity"),
  ];
  const { now, cuts } = useDecision();
  const { seek, setGoal } = useSearch();
  const { kernel } = useHost();
  const [[goal], today] = [useGoal(usual), useCurrent()];
  const band = cuts.review_threshold === null ? [] : ["review_rate", "reviewed"];
  const own = scene.metrics.filter(({ name, tree }) => tree !== name).map(({ name }) => name);
  const options = (names: string[], chosen: string): Options =>
    [...new Set([...names, ...(hasPayoff ? ["profit"] : []), ...own, chosen])].map((name) => [
      name,
      metric(name).label,
    ]);
  const isPercent = metric(goal.limited).unit === "percent";
  const edit = (changes: Partial<GoalForm>) => setGoal({ ...goal, ...changes });

  function pursue(changes: Partial<GoalForm>) {
    edit(changes);
    seek(soughtBy({ ...goal, ...changes }, metric));
  }

  function find(event: Event) {
    const refused = (event.currentTarget as Element).parentElement?.querySelector<HTMLElement>(
      '[aria-invalid="true"]',
    );
    if (refused) refused.focus();
    else pursue({});
  }

  const usualSide = (name: string) => (usualSign(metric(name)) < 0 ? "most" : "least");
  function limit(limited: string) {
    const bound = Number((now.number(limited) || 0).toPrecision(2));
    edit({
      limited,
      capacity: band.includes(limited) ? 1 : goal.capacity,
      side: usualSide(limited),
      bound,
      confident: goal.confident && metric(limited).unit === "percent",
    });
  }
  const [most, least] =
    SHARES.includes(goal.best) || metric(goal.best).unit === "count"
      ? ["Most", "Fewest"]
      : ["Most", "Least"];

  return (
    <div class="cl-stack" data-panel="goal">
      <div class="cl-row cl-wrap">
        <Select
          label="Most or fewest"
          options={[
            ["1", most],
            ["-1", least],
          ]}
          value={`${goal.sign}`}
          onChoose={(sign) => edit({ sign: Number(sign) as 1 | -1 })}
        />
        <Select
          label="Metric to make best"
          options={options([...rates, "f1"], goal.best)}
          value={goal.best}
          onChoose={(best) => edit({ best, sign: usualSign(metric(best)) })}
        />
        with
        <Select
          label="Metric to limit"
          options={options([...rates, "flagged", ...band], goal.limited)}
          value={goal.limited}
          onChoose={limit}
        />
        <Select
          label="Kind of limit"
          options={[
            ["least", "at least"],
            ["most", "at most"],
          ]}
          value={goal.side}
          onChoose={(side) => edit({ side })}
        />
        <NumberBox
          label="Limit"
          unit={metric(goal.limited).unit}
          size={isPercent ? 6 : 11}
          digits={5}
          value={goal.bound}
          refuse={(bound) => isPercent && bound > 1 && "A rate is at most 100%."}
          onCommit={(bound) => pursue({ bound })}
        />
        {today && !Number.isNaN(today.number(goal.limited)) && (
          <button
            type="button"
            onClick={() =>
              pursue({ bound: today.number(goal.limited), side: usualSide(goal.limited) })
            }
          >
            No worse than now
          </button>
        )}
        <button type="button" onClick={find}>
          Find
        </button>
      </div>
      <div class="cl-row cl-wrap">
        {band.length > 0 && !band.includes(goal.limited) && (
          <>
            and {metric("review_rate").label.toLowerCase()} at most
            <NumberBox
              label="Review capacity"
              unit="percent"
              digits={5}
              value={goal.capacity}
              refuse={(share) => (share < 0 || share > 1) && "A rate is from 0 to 100%."}
              onCommit={(capacity) => pursue({ capacity })}
            />
          </>
        )}
        {kernel.live && isPercent && (
          <label class="cl-check">
            <input
              type="checkbox"
              checked={goal.confident}
              onChange={(event) => pursue({ confident: event.currentTarget.checked })}
            />
            Hold on new data
          </label>
        )}
        <Outcome goal={goal} />
      </div>
    </div>
  );
}
