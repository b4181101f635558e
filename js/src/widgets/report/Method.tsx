/** The end of a report: the rule as SQL, and how the figures were made. */

import type { Cell } from "../../formulas/printer";
import { CELLS, REVIEW_CELLS } from "../../formulas/printer";
import type { Payoff } from "../../host/settings";
import { RankingFigures } from "../../panels/chrome/Figures";
import { useSampleNotes } from "../../panels/chrome/Notes";
import { OnRawScores, StandIns, useRuleCode, useSqlMeaning } from "../../panels/decision/CopyRule";
import { capitalized, inFull, withCurrency } from "../../plot/format";
import { casesCounted } from "../../sentences/cases";
import { outcomeName } from "../../sentences/rule";
import { useData } from "../../state/data";
import { useHost } from "../../state/host";
import { useProposal } from "../../state/proposal";
import { Section } from "./Section";

export function Sql() {
  const [code, meaning] = [useRuleCode()(useHost().traits.dialect), useSqlMeaning()];
  const { name } = useProposal();
  return (
    code && (
      <Section title={`The ${name} in SQL`}>
        <code>{code}</code>
        <div class="cl-caption">
          <p>{capitalized(meaning)}.</p>
          <OnRawScores />
          <StandIns />
        </div>
      </Section>
    )
  );
}

export function Method() {
  const { scene, words, upward } = useData();
  const { payoff, payoff_per_amount, currency, _offline } = useHost().traits;
  const terms = (given: Payoff, worth: (value: number) => string) =>
    [...CELLS, ...REVIEW_CELLS].flatMap((cell: Cell) =>
      given[cell] ? `${worth(given[cell])} for each ${outcomeName(words, cell)}` : [],
    );
  const signed = (value: number) => (value > 0 ? "+" : "") + inFull(Number(value.toPrecision(12)));
  const money = [
    ...terms(payoff, (value) => withCurrency(signed(value), currency)),
    ...terms(payoff_per_amount, (value) => `${signed(100 * value)}% of the amount`),
  ];
  const notes = useSampleNotes();
  return (
    <Section title="Method">
      <ul>
        <li>The sample: {notes.join(". ")}.</li>
        <li>
          A {upward ? "higher" : "lower"} score is read as more likely {words.positive}. It ranks
          with <RankingFigures names={["gini", "ks"]} />
        </li>
        {money.length > 0 && <li>Profit counts {money.join(", ")}.</li>}
        <li>Intervals are at 95%. {casesCounted(scene)}</li>
        <li>Made with cutline {_offline?.version}.</li>
      </ul>
    </Section>
  );
}
