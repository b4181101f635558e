/** Warnings that what is on screen is probably not what was meant. */

import type { Cell } from "../../formulas/printer";
import { pooledBy } from "../../sentences/cases";
import { sentenceFor } from "../../sentences/rule";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { useProposal } from "../../state/proposal";
import { useRepair } from "../../state/repair";

export function KernelNotice() {
  if (useHost().kernel.status !== "lost") return null;
  return (
    <div class="cl-notice" role="alert" data-notice="kernel">
      The kernel that made this widget has stopped, so nothing that you do here reaches Python. Run
      its cell again.
    </div>
  );
}

export function DirectionNotice() {
  const { scene, words, upward } = useData();
  const { set, kernel } = useHost();
  if (!scene.reversed) return null;
  const flip = () => set({ review_threshold: null, higher_is: upward ? "negative" : "positive" });
  return (
    <div class="cl-notice cl-row cl-wrap" role="note">
      These scores run the other way: {words.positives} score {upward ? "lower" : "higher"}, so AUC
      is below 0.5.
      {kernel.live && scene.can_flip && (
        <button type="button" onClick={flip}>
          Flip: {words.flag.name} {upward ? "low" : "high"} scores
        </button>
      )}
    </div>
  );
}

export function SmallSampleNotice() {
  const { scene } = useData();
  const { pooling } = scene;
  const { traits, kernel } = useHost();
  if (!pooling?.too_small || (kernel.status !== "none" && !traits._offline)) return null;
  return (
    <div class="cl-notice" role="note" data-notice="small">
      This sample is too small to show in detail: the page holds{" "}
      {pooledBy(scene, pooling.min_group)}. If the rows are not private, pass min_group=1.
    </div>
  );
}

export function PayoffNotice() {
  const { stops, hasPayoff } = useData();
  // At one extreme a cell holds its whole class, and at the other nothing.
  const whole = (cell: Cell) => {
    const money = stops.column(`${cell}_money`, 1);
    return money[0] + money[money.length - 1];
  };
  if (!hasPayoff || !(whole("fn") > whole("tp") || whole("fp") > whole("tn"))) return null;
  return (
    <div class="cl-notice" role="note">
      These payoffs reward a mistake more than the right decision. Write costs as negative numbers.
    </div>
  );
}

/** In a file, what the reader has changed is never taken for the author's. */
export function ProposalNote() {
  const { scene } = useData();
  const { now } = useDecision();
  const { settings, name, moved, edited } = useProposal();
  const repair = useRepair();
  if (!settings._offline) return null;
  const proposed = {
    ...settings,
    thresholds: scene.series[0].pieces.length ? settings.thresholds : null,
  };
  return (
    <p class="cl-caption cl-warning cl-proposed" data-proposal>
      {moved && `Moved from the ${name}: ${sentenceFor(scene, proposed, now, repair).inFull}. `}
      {edited.length > 0 && `You have changed the author’s ${edited.join(" and ")}. `}
    </p>
  );
}
