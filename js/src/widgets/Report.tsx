/** An exported Workbench, for a committee: the rule and assumptions first, the tables after. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { CELLS } from "../model/printer";
import type { Session } from "../model/session";
import type { Payoff } from "../model/wire";
import { ruleCode } from "../panels/CopyRule";
import { CurvePlot } from "../panels/CurvePlot";
import { Verdict } from "../panels/calibration";
import { CURVES, cutoffRates, strategyCurve } from "../panels/curves";
import { detailPanels } from "../panels/Details";
import { GainsTable } from "../panels/GainsTable";
import { sampleNotes } from "../panels/Notes";
import { ProfitPlot } from "../panels/ProfitPlot";
import { ReliabilityPlot } from "../panels/ReliabilityPlot";
import { decision, outcomeName } from "../panels/wording";
import { inFull } from "../plot/format";

function assumptions(s: Session): string[] {
  const { words, data, traits } = s;
  const payoffs = (label: string, payoff: Payoff) => {
    const terms = CELLS.flatMap((cell) =>
      payoff[cell] ? `${outcomeName(s, cell)} ${inFull(payoff[cell])}` : [],
    );
    return terms.length ? [`${label}: ${terms.join("; ")}`] : [];
  };
  return [
    ...sampleNotes(s),
    `Higher scores${data.rivals.length ? ` of ${data.name}` : ""} mean ${data.higher_is === "positive" ? words.positive : words.negative}`,
    ...payoffs("Payoff per row", traits.payoff),
    ...payoffs("Payoff per unit of amount", traits.payoff_per_amount),
    "Intervals are at 95%",
  ];
}

const Section = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="cl-section">
    <h2>{title}</h2>
    {children}
  </div>
);

export function Report({ s, children }: { s: Session; children: ComponentChildren }) {
  const calibration = s.traits._calibration;
  const [proposed] = useState({ threshold: s.threshold, rule: decision(s).rule });
  const plots = Object.entries({
    Strategy: <CurvePlot s={s} view={strategyCurve(s)} main={false} />,
    "ROC curve": <CurvePlot s={s} view={CURVES.roc} main={false} />,
    Profit: s.hasPayoff && <ProfitPlot s={s} main={false} />,
    Calibration: calibration && (
      <div class="cl-captioned">
        <ReliabilityPlot s={s} calibration={calibration} main={false} />
        <Verdict s={s} calibration={calibration} />
      </div>
    ),
  }).filter(([, plot]) => plot);
  const { column } = s.data;
  return (
    <>
      <div class="cl-gallery" data-report>
        <Section title={column === "score" ? "Rule" : `Rule on ${column}`}>
          <p class="cl-decision">{decision(s).rule}</p>
          <p class="cl-caption">The rows to {s.words.flag}, in SQL:</p>
          <code>{ruleCode(s, "SQL")}</code>
          <p class="cl-caption cl-warning cl-proposed">
            {s.threshold !== proposed.threshold && (
              <>
                Moved from the proposal: {proposed.rule}.{" "}
                <button type="button" class="cl-link" onClick={() => s.type(proposed.threshold)}>
                  Go back
                </button>
              </>
            )}
          </p>
        </Section>
        <Section title="Assumptions">
          <ul>
            {assumptions(s).map((assumption) => (
              <li>{assumption}</li>
            ))}
          </ul>
        </Section>
      </div>
      {children}
      <div class="cl-gallery">
        {plots.map(([title, plot]) => (
          <Section title={title}>
            <div class="cl-main-plot">{plot}</div>
          </Section>
        ))}
      </div>
      <Section title="Gains table">
        <GainsTable s={s} />
      </Section>
      {detailPanels(s, cutoffRates(s)).map(([title, panel]) => (
        <Section title={title}>{panel}</Section>
      ))}
    </>
  );
}
