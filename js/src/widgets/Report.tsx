/** An exported Workbench, as a short paper: the proposal, the evidence, then SQL and method. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { BackTest } from "../panels/calibration/BackTest";
import { ProposalNote } from "../panels/chrome/Notices";
import { detailsOf } from "../panels/compare/Details";
import { GainsTable } from "../panels/tables/GainsTable";
import { useData } from "../state/data";
import { useHost } from "../state/host";
import { useProposal } from "../state/proposal";
import { InReport } from "./Layout";
import { AsProposed } from "./report/AsProposed";
import { Charts } from "./report/Charts";
import { Method, Sql } from "./report/Method";
import { Proposal } from "./report/Proposal";
import { Section } from "./report/Section";
import { Terms } from "./report/Terms";

const inWords = (date: string) =>
  new Date(date).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

export function Report({ children }: { children: ComponentChildren }) {
  const { scene } = useData();
  const { notes, view, _offline: made } = useHost().traits;
  const { moved, edited, name } = useProposal();
  const [isFull, setFull] = useState(false);
  const { parts } = scene;
  const mark = moved || edited.length > 0 ? ", after your changes" : "";
  return (
    <div class="cl-report">
      {made && <time dateTime={made.date}>{inWords(made.date)}</time>}
      {parts.calibration?.backtest && (
        <Section title="Back-test">
          <BackTest calibration={parts.calibration} />
        </Section>
      )}
      <div data-report>
        <AsProposed>
          <Proposal title={made?.proposes ? "Proposal" : "A starting cutoff, for reference"} />
        </AsProposed>
        {scene.outcomes_note && <p class="cl-caption">{scene.outcomes_note}</p>}
        {notes && <p class="cl-authors-notes">{notes}</p>}
      </div>
      <Section title="The cutoff">
        <p class="cl-caption cl-invitation">
          Drag the handle to try another. The {name} above stays as it is.{" "}
          <button
            type="button"
            class="cl-link"
            aria-expanded={isFull}
            onClick={() => setFull(!isFull)}
          >
            {isFull ? "Fewer figures" : "More figures and views"}
          </button>
        </p>
        <div
          class={isFull ? "cl-stack" : "cl-stack cl-calm"}
          data-own-metrics={!!scene.chosen_metrics}
        >
          <InReport.Provider value={true}>{children}</InReport.Provider>
        </div>
        <ProposalNote />
      </Section>
      <Charts />
      {view !== "gains" && (
        <Section title="Gains table">
          <GainsTable />
        </Section>
      )}
      {detailsOf(scene).map(([title, , Panel]) => (
        <Section key={title} title={title + mark}>
          <Panel />
        </Section>
      ))}
      <AsProposed>
        <Sql />
        <Method />
      </AsProposed>
      <Terms />
    </div>
  );
}
