/** The arrangement that the three widgets share. `panels=` leaves parts of it out. */

import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { ClassChoice } from "../panels/chrome/ClassChoice";
import { Controls } from "../panels/chrome/Controls";
import { EstimateNote, Notes } from "../panels/chrome/Notes";
import {
  DirectionNotice,
  PayoffNotice,
  ProposalNote,
  SmallSampleNotice,
} from "../panels/chrome/Notices";
import { Simulation } from "../panels/chrome/Simulation";
import { Details } from "../panels/compare/Details";
import { CellRows } from "../panels/decision/CellRows";
import type { UsualGoal } from "../panels/decision/Goal";
import { GoalLine, OpenedFrom, ThenAndNow } from "../panels/decision/Kept";
import { Matrix } from "../panels/decision/Matrix";
import { Metrics } from "../panels/decision/Metrics";
import { Rule } from "../panels/decision/Rule";
import { Sentence } from "../panels/decision/Sentence";
import { useData } from "../state/data";
import { useHost } from "../state/host";

interface Props {
  tabs: ComponentChildren;
  figures: ComponentChildren;
  plot: ComponentChildren;
  distributions: ComponentChildren;
  /** The metrics to list when the user has not chosen. */
  metrics: string[];
  controls?: ComponentChildren;
  drawers?: Record<string, ComponentChildren>;
  forPolicy?: boolean;
  goal?: UsualGoal;
  /** The metrics that have a Best button. */
  optima?: string[];
  /** The plot is about no one cutoff, so the rule, matrix and metrics are left out. */
  aboutRanking?: boolean;
  verdict?: ComponentChildren;
  /** More beside the plot. The distributions then sit under the plot, not across the page. */
  aside?: ComponentChildren;
}

/** A report sets out the proposal and the comparison tables in places of its own. */
export const InReport = createContext(false);

function PresentButton() {
  const { traits, set } = useHost();
  return (
    <button
      type="button"
      class="cl-quiet cl-present-button"
      aria-label="Present"
      title={traits.present ? "Leave present mode (Esc)" : "Present"}
      aria-pressed={traits.present}
      onClick={() => set({ present: !traits.present })}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path
          d={traits.present ? "M3,3l10,10M13,3l-10,10" : "M2,6V2h4M10,2h4v4M14,10v4h-4M6,14H2v-4"}
        />
      </svg>
    </button>
  );
}

export function Layout(parts: Props) {
  const { shows } = useHost();
  const inReport = useContext(InReport);
  const { outdated } = useData();
  const hasSide = !parts.aboutRanking && ["rule", "matrix", "metrics"].some(shows);
  const columns =
    shows("plot") && hasSide ? (parts.aside ? "cl-stacked" : "cl-paired") : "cl-single";
  const arrangement = parts.aside && shows("plot") ? `${columns} cl-aligned` : columns;
  return (
    <div class="cl-layout" aria-busy={outdated}>
      <div class="cl-head">
        {shows("tabs") && parts.tabs}
        {shows("tabs") && <ClassChoice />}
        <div class="cl-figures">{shows("figures") && parts.figures}</div>
        <PresentButton />
      </div>
      <DirectionNotice />
      <SmallSampleNotice />
      <PayoffNotice />
      {shows("figures") && parts.verdict}
      {hasSide && (shows("rule") || shows("metrics")) && <Sentence />}
      <div class={`cl-body ${arrangement}`}>
        {shows("plot") && <div class="cl-main-plot">{parts.plot}</div>}
        {hasSide && (
          <div class="cl-side">
            {shows("rule") && <Rule optima={parts.optima ?? ["ks", "f1", "accuracy"]} />}
            {shows("matrix") && <Matrix />}
            {shows("metrics") && <Metrics usual={parts.metrics} />}
            {shows("metrics") && parts.aside}
          </div>
        )}
        {shows("distributions") && <div class="cl-distributions">{parts.distributions}</div>}
      </div>
      <CellRows />
      {(shows("simulation") || shows("controls")) && <Simulation />}
      {shows("controls") && (
        <Controls goal={parts.goal} drawers={parts.drawers} forPolicy={parts.forPolicy}>
          {parts.controls}
        </Controls>
      )}
      {shows("rule") && <GoalLine />}
      {shows("rule") && <ThenAndNow />}
      {shows("details") && !inReport && <Details />}
      <Notes />
      <OpenedFrom />
      <EstimateNote />
      {!inReport && <ProposalNote />}
    </div>
  );
}
