/** What changed over time and when, with the most important finding first. */

import { useState } from "preact/hooks";
import type { PeriodsPart } from "../../host/schema";
import { findingInWords } from "../../sentences/history";

const SHOWN_AT_FIRST = 3;

export function PeriodFindings({ part }: { part: PeriodsPart }) {
  const { findings, unit, is_baseline_given, judges_outcomes } = part;
  const [showsAll, showAll] = useState(false);
  const shown = showsAll ? findings : findings.slice(0, SHOWN_AT_FIRST);
  return (
    <div class="cl-period-findings" data-verdict="periods">
      {!findings.length && (
        <p>
          <b>
            No {unit} stands out from the {is_baseline_given ? "baseline" : "rest"}.
          </b>
        </p>
      )}
      {shown.map((finding, place) => (
        <p data-over-time={finding.measure}>
          <span class={finding.verdict === "better" ? "cl-better" : "cl-warning"} aria-hidden>
            ◆{" "}
          </span>
          {place ? findingInWords(finding, unit) : <b>{findingInWords(finding, unit)}</b>}{" "}
          {place === shown.length - 1 && findings.length > SHOWN_AT_FIRST && (
            <button type="button" class="cl-link" onClick={() => showAll(!showsAll)}>
              {showsAll ? "Fewer changes" : "More changes"}
            </button>
          )}
        </p>
      ))}
      {is_baseline_given && !judges_outcomes && (
        <p>The baseline’s outcomes are not known, so only the scores are judged against it.</p>
      )}
    </div>
  );
}
