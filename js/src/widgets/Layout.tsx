/** The arrangement that the three widgets share. `panels=` leaves parts of it out. */
import type { ComponentChildren } from "preact";
import type { Session } from "../model/session";
import { Controls } from "../panels/Controls";
import { Details } from "../panels/Details";
import type { Wish } from "../panels/Goal";
import { Matrix } from "../panels/Matrix";
import { Metrics } from "../panels/Metrics";
import { Notes } from "../panels/Notes";
import { DirectionNotice, PayoffNotice } from "../panels/Notices";
import { Rule } from "../panels/Rule";
import { Sentence } from "../panels/Sentence";
import { Simulation } from "../panels/Simulation";

interface Props {
  s: Session;
  tabs: ComponentChildren;
  figures: ComponentChildren;
  plot: ComponentChildren;
  distributions: ComponentChildren;
  /** The metrics to list when the user has not chosen, and the rates for comparison tables. */
  metrics: string[];
  rates: string[];
  controls?: ComponentChildren;
  wish?: Wish;
  verdict?: ComponentChildren;
  /** More beside the plot. The distributions then sit under the plot, not across the page. */
  aside?: ComponentChildren;
}

const PresentButton = ({ s: { traits, set } }: { s: Session }) => (
  <button
    type="button"
    class="cl-quiet cl-present-button"
    aria-label="Present"
    title={traits.present ? "Leave present mode (Esc)" : "Present"}
    aria-pressed={traits.present}
    onClick={() => set("present", !traits.present)}
  >
    <svg viewBox="0 0 16 16" aria-hidden="true">
      <path
        d={traits.present ? "M3,3l10,10M13,3l-10,10" : "M2,6V2h4M10,2h4v4M14,10v4h-4M6,14H2v-4"}
      />
    </svg>
  </button>
);

export function Layout({ s, ...parts }: Props) {
  const { shows } = s;
  const hasSide = ["rule", "matrix", "metrics"].some(shows);
  const columns =
    shows("plot") && hasSide ? (parts.aside ? "cl-stacked" : "cl-paired") : "cl-single";
  const arrangement = parts.aside && shows("plot") ? `${columns} cl-aligned` : columns;
  return (
    <div class="cl-layout" aria-busy={s.outdated}>
      <div class="cl-head">
        {shows("tabs") && parts.tabs}
        <div class="cl-figures">{shows("figures") && parts.figures}</div>
        <PresentButton s={s} />
      </div>
      <DirectionNotice s={s} />
      <PayoffNotice s={s} />
      {shows("figures") && parts.verdict}
      {(shows("rule") || shows("metrics")) && <Sentence s={s} />}
      <div class={`cl-body ${arrangement}`}>
        {shows("plot") && <div class="cl-main-plot">{parts.plot}</div>}
        {hasSide && (
          <div class="cl-side">
            {shows("rule") && <Rule s={s} />}
            {shows("matrix") && <Matrix s={s} />}
            {shows("metrics") && <Metrics s={s} usual={parts.metrics} />}
            {shows("metrics") && parts.aside}
          </div>
        )}
        {shows("distributions") && <div class="cl-distributions">{parts.distributions}</div>}
      </div>
      {(shows("simulation") || shows("controls")) && <Simulation s={s} />}
      {shows("controls") && (
        <Controls s={s} wish={parts.wish}>
          {parts.controls}
        </Controls>
      )}
      {shows("details") && <Details s={s} rates={parts.rates} />}
      <Notes s={s} />
    </div>
  );
}
