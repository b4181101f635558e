/** An exported Workbench, for a committee: the rule and assumptions first, the tables after. */
import type { ComponentChildren } from "preact";
import { CELLS } from "../model/printer";
import type { Session } from "../model/session";
import type { Payoff } from "../model/wire";
import { ruleCode } from "../panels/CopyRule";
import { CURVES, CurvePlot } from "../panels/CurvePlot";
import { Verdict } from "../panels/calibration";
import { detailPanels } from "../panels/Details";
import { GainsTable } from "../panels/GainsTable";
import { sampleNotes } from "../panels/Notes";
import { ProfitPlot } from "../panels/ProfitPlot";
import { ReliabilityPlot } from "../panels/ReliabilityPlot";
import { decision } from "../panels/wording";
import { inFull } from "../plot/format";
import { CUTOFF_RATES } from "./KSCutoffPicker";

function assumptions(s: Session): string[] {
  const { words, data, traits } = s;
  const outcomes = {
    tp: `${words.positive} ${words.flagged}`,
    fn: `${words.positive} ${words.passed}`,
    fp: `${words.negative} ${words.flagged}`,
    tn: `${words.negative} ${words.passed}`,
  };
  const payoffs = (label: string, payoff: Payoff) => {
    const terms = CELLS.flatMap((cell) =>
      payoff[cell] ? `${outcomes[cell]} ${inFull(payoff[cell])}` : [],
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
  const plots = [
    <CurvePlot key="strategy" s={s} view={CURVES.strategy} main={false} />,
    <CurvePlot key="roc" s={s} view={CURVES.roc} main={false} />,
    s.hasPayoff && <ProfitPlot key="profit" s={s} main={false} />,
    calibration && (
      <div key="reliability" class="cl-captioned">
        <ReliabilityPlot s={s} calibration={calibration} main={false} />
        <Verdict s={s} calibration={calibration} />
      </div>
    ),
  ];
  return (
    <>
      <div class="cl-gallery" data-report>
        <Section title="Rule">
          <p class="cl-decision">{decision(s).rule}</p>
          <p class="cl-caption">The rows to {s.words.flag}, in SQL:</p>
          <code>{ruleCode(s, "SQL")}</code>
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
      <Section title="Curves">
        <div class="cl-gallery">
          {plots.map((plot) => plot && <div class="cl-main-plot">{plot}</div>)}
        </div>
      </Section>
      <Section title="Gains table">
        <GainsTable s={s} />
      </Section>
      {detailPanels(s, CUTOFF_RATES).map(([title, panel]) => (
        <Section title={title}>{panel}</Section>
      ))}
    </>
  );
}
