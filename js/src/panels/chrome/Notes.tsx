/** What a reader must know about the figures: their sample, and anything pending or amiss. */

import type { ComponentChildren } from "preact";
import { useReading } from "../../controls/reading";
import { REVIEW_CELLS } from "../../formulas/printer";
import { cutName, inFull, roughly, show } from "../../plot/format";
import { groupCount, pooledBy } from "../../sentences/cases";
import { howFound, whatMoved } from "../../sentences/search";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { useSearch } from "../../state/search";
import { onStop } from "../../state/stops";
import { WhyOpened } from "../decision/Kept";
import { Progress } from "./Progress";
import { UndoButton } from "./Undo";

export function useSampleNotes(): string[] {
  const { scene, main, words } = useData();
  const { base_rate } = useHost().traits;
  const { figures } = main;
  const rows = (count: number) => `${show(count, "count")} ${count === 1 ? words.row : words.rows}`;
  const inGroups = scene.groups === null ? "" : ` in ${groupCount(scene.groups)}`;
  const rate = `${show(figures.base_rate, "percent")} ${words.positive}${scene.weighted ? " by weight" : ""}`;
  const notes = [
    scene.outcomes_note
      ? `${rows(figures.rows)} with an outcome${inGroups}`
      : `${rows(figures.rows)}${inGroups}, ${rate}`,
    scene.unlabelled > 0 &&
      !scene.outcomes_note &&
      `${show(scene.unlabelled, "count")} more with no outcome yet count in volumes only`,
    scene.dropped > 0 && `${rows(scene.dropped)} dropped`,
    base_rate && `Counts are hypothetical, at a base rate of ${show(base_rate, "percent")}`,
    figures.error_bound > 0 &&
      `Scores are binned: AUC and KS are within ${figures.error_bound.toExponential(1)}`,
    ...scene.remarks,
  ];
  return notes.filter((note) => typeof note === "string");
}

const Warning = ({ children }: { children: ComponentChildren }) => (
  <span class="cl-warning">{children}</span>
);

function Pending() {
  const { scene } = useData();
  const { handles, cuts, locate, adopt } = useDecision();
  const { kernel } = useHost();
  const toStop = (cut: number) => (locate(cut)[1] < 0 ? onStop(scene, cut) : cut);
  const own = Object.entries(cuts.thresholds ?? {});
  const unknown = [...handles, ...own].map(([, cut]) => cut).find((cut) => locate(cut)[1] < 0);
  const stops = {
    threshold: toStop(cuts.threshold),
    review_threshold: cuts.review_threshold === null ? null : toStop(cuts.review_threshold),
    ...(own.length && {
      thresholds: Object.fromEntries(own.map(([name, cut]) => [name, toStop(cut)])),
    }),
  };
  return (
    <span class="cl-warning" data-pending>
      {kernel.live ? "Waiting for Python to count" : "It takes Python to count"}
      {unknown !== undefined && ` at ${inFull(unknown)}`}.{" "}
      {unknown !== undefined && (
        <button type="button" class="cl-link" onClick={() => adopt(stops)}>
          Use {inFull(toStop(unknown))} instead
        </button>
      )}
    </span>
  );
}

function Status() {
  const data = useData();
  const { scene, outdated, settled, hasPayoff, words } = data;
  const { pending, snapped, cuts, now } = useDecision();
  const { traits, kernel } = useHost();
  const { found } = useSearch();
  const read = useReading();
  const { thresholds } = scene.stops;
  if (kernel.notice) return <Warning>{kernel.notice}</Warning>;
  if (outdated) {
    return (
      <span class="cl-warning cl-belated" data-pending>
        {kernel.live ? "Waiting for Python." : "Python is not running."} The figures are from before
        your change.
      </span>
    );
  }
  if (pending) return <Pending />;
  if (snapped !== null)
    return (
      <Warning>
        Moved to the nearest cutoff here: counting at {inFull(snapped)} needs Python.
      </Warning>
    );
  if (cuts.threshold < thresholds[0] || cuts.threshold > thresholds[thresholds.length - 1])
    return <Warning>{inFull(cuts.threshold)} lies outside the range of the scores.</Warning>;
  if (found?.error) return <Warning>{found.error}</Warning>;
  const isPriced = (cell: string) => cell in traits.payoff || cell in traits.payoff_per_amount;
  const isUnpriced = hasPayoff && cuts.review_threshold !== null && !REVIEW_CELLS.some(isPriced);
  const unpriced = isUnpriced && (
    <Warning>
      Profit counts each {words.row} {words.review.done} as 0. Give those a value under Payoffs.
    </Warning>
  );
  const isWaiting = found?.needsPython && found.by !== "python";
  const claims = found && !isWaiting ? [whatMoved(found, data, now), howFound(found, data)] : [];
  if (unpriced || claims.some(Boolean) || found?.expected != null) {
    return (
      <>
        {claims.join(" ")}{" "}
        {found?.expected != null && (
          <span data-expected={found.metric.name} data-value={found.expected}>
            {found.metric.label} {read(now.figure(found.metric.tree), found.metric.unit)} here;
            expect about {read(roughly(found.expected), found.metric.unit)} on new data.
          </span>
        )}{" "}
        {unpriced}
      </>
    );
  }
  if (kernel.status === "busy") return "Python is busy, and will catch up.";
  if (kernel.status === "none" && !traits._offline)
    return "Shown as it was saved. Run its cell for every control.";
  const resampled = traits.intervals && settled && scene.resampled;
  if (!resampled) return <WhyOpened />;
  const [from, to] = resampled.cutoff.map((cut) => cutName(cut, scene.grades));
  return `Bracket: the ${resampled.metric === "ks" ? "KS" : "most profitable"} cutoff falls from ${from} to ${to} in 95% of resamples.`;
}

/** Style shows it only while some figure in the page is an estimate. */
export function EstimateNote() {
  const { scene } = useData();
  const { pooling, estimated } = scene;
  return (
    pooling &&
    !estimated && (
      <p class="cl-caption cl-estimate-note">
        Figures marked ≈ are estimates: this page holds {pooledBy(scene, pooling.min_group)}, so
        that no single one can be worked out.
      </p>
    )
  );
}

export function Notes() {
  const { work, outcomes_note, groups } = useData().scene;
  const { kernel, shows } = useHost();
  return (
    <div class="cl-spread cl-notes">
      <span data-notes>
        {[...useSampleNotes().slice(outcomes_note && groups === null ? 1 : 0), outcomes_note]
          .filter(Boolean)
          .join(" · ")}
      </span>
      <output>
        <Status />
      </output>
      {work && kernel.live && <Progress key={work.label} work={work} />}
      {!shows("controls") && <UndoButton />}
    </div>
  );
}
