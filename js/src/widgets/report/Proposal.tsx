/** What is proposed, and what it is expected to do. */

import { exactly, useReading } from "../../controls/reading";
import { CutoffTable } from "../../panels/decision/CutoffTable";
import { Verdict } from "../../panels/decision/VerdictLine";
import { capitalized, roughly, show } from "../../plot/format";
import { changeInWords } from "../../sentences/change";
import { findingInWords } from "../../sentences/history";
import { useSentence } from "../../sentences/rule";
import { useCurrent } from "../../state/current";
import { useData } from "../../state/data";
import { useDecision } from "../../state/decision";
import { useHost } from "../../state/host";
import { isBySegment } from "../../state/lookup";
import { useVerdict } from "../../state/verdict";
import { Section } from "./Section";

export function Proposal({ title }: { title: string }) {
  const data = useData();
  const { scene, main, words } = data;
  const { now, pending, cuts } = useDecision();
  const { currency, base_rate, step } = useHost().traits;
  const [{ rule, outcome }, today, read] = [useSentence(), useCurrent(), useReading()];
  const verdict = useVerdict();
  const changes = scene.parts.periods;
  const profit = now.figure("profit");
  const expected = scene.is_most_profitable ? scene.parts.outlook?.expected_profit : null;
  const score = scene.models.length > 1 ? main.name : scene.column;
  const { model, description = "" } = scene.parts.current ?? {};
  const rows = show(main.figures.rows + scene.unlabelled, "count");
  return (
    <Section title={title}>
      <p class="cl-decision">{rule}</p>
      {isBySegment(cuts) && <CutoffTable cuts={cuts} most={Infinity} />}
      {today && verdict && (
        <p class="cl-finding" data-verdict="change">
          <Verdict found={verdict} /> {verdict.method}
        </p>
      )}
      {!pending && (
        <dl data-expectations>
          {score !== "score" && (
            <>
              <dt>Score</dt>
              <dd>{score}</dd>
            </>
          )}
          <dt>
            On {rows} {words.rows}
            {base_rate && `, at a base rate of ${show(base_rate, "percent")}`}
          </dt>
          <dd>{outcome}</dd>
          {!Number.isNaN(profit.value) && (
            <>
              <dt>
                Profit
                {scene.unlabelled > 0 &&
                  !scene.outcomes_note &&
                  `, on the ${show(main.figures.rows, "count")} with an outcome`}
              </dt>
              <dd>
                <b {...exactly(profit)}>{read(profit, "money")}</b>
                {scene.is_most_profitable &&
                  `, the most of any cutoff${step ? ` that is a multiple of ${step}` : ""}`}
                .
                {expected != null && (
                  <>
                    {" "}
                    Expect about <b>{read(roughly(expected), "money")}</b> on as many new{" "}
                    {words.rows}.
                  </>
                )}
              </dd>
            </>
          )}
          {today && (
            <>
              <dt>Today</dt>
              <dd>
                {model && description.startsWith(`${model} at `)
                  ? description
                  : capitalized(description)}
                .
              </dd>
              <dt>Against today</dt>
              <dd>{capitalized(changeInWords(data, now, today, currency))}</dd>
            </>
          )}
          {changes && changes.findings.length > 0 && (
            <>
              <dt>Over time</dt>
              <dd data-over-time={changes.findings[0].measure}>
                {findingInWords(changes.findings[0], changes.unit)} The figures above are of all{" "}
                {changes.unit}s together.
              </dd>
            </>
          )}
        </dl>
      )}
    </Section>
  );
}
