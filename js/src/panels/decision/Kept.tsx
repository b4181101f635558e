/** What came with the decision: its goal's limits, its figures when it was chosen, and its file. */
import { exactly, useReading } from "../../controls/reading";
import { show } from "../../plot/format";
import { usualRates } from "../../sentences/rule";
import { boundInWords, lowered, objectiveInWords } from "../../sentences/search";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { classesOf, hasLimits, limitsIn, metricIn } from "../../state/goal";
import { useHost } from "../../state/host";
import type { Limit } from "../../state/stops";
import { marginOf } from "../../state/stops";

function Standing({ limit, here }: { limit: Limit; here: string }) {
  const data = useData();
  const { now, pending } = useDecision();
  const read = useReading();
  const figure = now.figure(limit.metric.tree);
  const meets = [-2, 2].map((by) => marginOf(data, limit, figure.value + by * figure.doubt) >= 0);
  const isUnsure = pending || Number.isNaN(figure.doubt) || meets[0] !== meets[1];
  const standing = isUnsure ? "unsure" : meets[0] ? "met" : "broken";
  return (
    <span class="cl-standing" data-limit={limit.metric.name} data-standing={standing}>
      {{ met: `✓ Met${here}: `, broken: "✕ Broken: ", unsure: "" }[standing]}
      <b {...exactly(figure, pending)}>{read(figure, limit.metric.unit)}</b>
    </span>
  );
}

export function GoalLine() {
  const data = useData();
  const { traits, set } = useHost();
  const read = useReading();
  const { goal } = traits;
  const classes = data.scene.parts.classes?.names;
  if (!goal || !hasLimits(goal)) return null;
  if (classes && !classesOf(goal, classes).includes(traits.focus)) return null;
  const metric = metricIn(goal, goal.metric, data);
  const sure = goal.confidence && `, at ${+(100 * goal.confidence).toFixed(4)}% confidence`;
  return (
    <p class="cl-kept" data-goal>
      <span class="cl-faint">Goal{sure}:</span>{" "}
      {objectiveInWords({ ...metric, sign: goal.sign ?? metric.sign })}{" "}
      {limitsIn(goal, data).map((limit, place) => (
        <>
          <span class="cl-limit">
            {place ? "and" : "with"} {boundInWords(limit, read)}{" "}
            <Standing limit={limit} here={goal.confidence ? " here" : ""} />
          </span>{" "}
        </>
      ))}
      <button type="button" class="cl-link" onClick={() => set({ goal: null })}>
        Drop goal
      </button>
    </p>
  );
}

/** What `policy=` did on the rows that it was chosen on, beside the policy on screen. */
export function ThenAndNow() {
  const { scene, metric, words } = useData();
  const { now, pending } = useDecision();
  const read = useReading();
  const then = scene.parts.origin?.then ?? {};
  const usual = [...usualRates(words).slice(0, 3), "review_rate"].filter((name) => name in then);
  const names = usual.length ? usual : Object.keys(then);
  if (!names.length) return null;
  return (
    <p class="cl-kept" data-then>
      <span class="cl-faint">When it was chosen, and now:</span>
      {names.map((name) => (
        <span class="cl-then" data-rate={name}>
          {lowered(metric(name).label)} {show(then[name], "percent")} →{" "}
          <b {...exactly(now.figure(name), pending)}>{read(now.figure(name), "percent")}</b>
        </span>
      ))}
    </p>
  );
}

export function OpenedFrom() {
  const line = useData().scene.parts.origin?.from_file;
  return line ? (
    <p class="cl-notes cl-opened" data-remembered>
      {line}
    </p>
  ) : null;
}

const REASONS = {
  classifier: "the classifier’s own threshold",
  profit: "the most profitable cutoff",
  ks: "the KS cutoff, which best separates the classes",
};

/** Shown until the handle moves, or something changes that would have opened it elsewhere. */
export function WhyOpened() {
  const data = useData();
  const { cuts, opening, isPlain } = useDecision();
  const { goal } = useHost().traits;
  const { origin } = data.scene.parts;
  const isUnmoved = cuts.threshold === opening.threshold;
  if (!origin || !isPlain) return null;
  if (origin.usual?.threshold === opening.threshold) {
    // It keeps its room, so that a narrow page does not jump as a drag begins.
    return (
      <span data-opened style={{ visibility: isUnmoved ? undefined : "hidden" }}>
        Opened at {REASONS[origin.usual.reason]}.
      </span>
    );
  }
  // A goal with limits has a line of its own. One with none is dropped when the handle moves.
  if (!isUnmoved || !origin.sought || !goal || hasLimits(goal) || data.scene.serial > 1)
    return null;
  const metric = metricIn(goal, goal.metric, data);
  const aim = objectiveInWords({ ...metric, sign: goal.sign ?? metric.sign });
  return <span data-opened>Opened at its goal: the {aim}.</span>;
}
